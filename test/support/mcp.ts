import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI } from "./cli.ts";

/** The SDK's client, connected to the built command until the test ends. It holds every result to the tool's output schema. */
export async function agent(t: TestContext, cwd: string, ...args: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const strays: Error[] = [];
  client.onerror = (fault) => strays.push(fault);
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], cwd }));
  t.after(async () => {
    await client.close();
    assert.deepEqual(strays, []);
  });
  const { tools } = await client.listTools();
  const send = async (name: string, input: object, signal?: AbortSignal) => {
    const result = await client.callTool({ name, arguments: { ...input } }, undefined, { signal });
    return {
      structuredContent: result.structuredContent,
      isError: result.isError === true,
      text: (result.content as { text: string }[])[0].text,
    };
  };
  /** The result of a call that must not be a tool error. */
  const call = async (name: string, input: object) => {
    const { isError, text, structuredContent } = await send(name, input);
    assert.equal(isError, false, text);
    assert.deepEqual(JSON.parse(text), structuredContent);
    return JSON.parse(text);
  };
  /** The code of a call that must be a tool error. */
  const refusal = async (name: string, input: object) => {
    const { isError, text } = await send(name, input);
    assert.equal(isError, true, `${name} ${JSON.stringify(input)} gave ${text}`);
    return JSON.parse(text).error.code;
  };
  return { tools, send, call, refusal };
}
