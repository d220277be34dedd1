import { createInterface } from "node:readline";
import type { Prompt } from "./asking.ts";

/** A way to ask at the terminal, if both standard input and standard error are one. */
export function terminalPrompt(): Prompt | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  let lines: AsyncIterator<string, undefined> | undefined;
  return async (text) => {
    // The terminal's own line editing serves, and leaves Ctrl-C a signal.
    lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    process.stderr.write(text);
    process.stdin.ref();
    const { value } = await lines.next();
    process.stdin.unref();
    return value;
  };
}
