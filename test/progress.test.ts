import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { infer } from "../src/index.ts";
import { CLI } from "./support/cli.ts";

const skip =
  !/util-linux/.test(spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "") &&
  "no util-linux `script` to make a terminal with";
const ERASE_LINE = "\r\x1b[K";

/** Starts `infer` at a terminal, on a page that arrives only when the test says so, and waits for the line of progress. */
async function slowInfer(t: TestContext) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const command = `exec "${process.execPath}" "${CLI}" infer ${address} --allow-private-hosts --field 'title=Onion tart'`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { env: { ...process.env, NO_COLOR: "1", TERM: "xterm" } });
  t.after(() => {
    child.kill();
    server.close().closeAllConnections();
  });
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
  const [, response] = await once(server, "request");
  while (!/infer \(\d+ s\): reading the pages/.test(screen)) await once(child.stdout, "data");
  return { child, response, lastLines: () => screen.slice(screen.lastIndexOf(ERASE_LINE) + ERASE_LINE.length) };
}

test("long work shows its step at a terminal, and the result takes that line's place", { skip, timeout: 60_000 }, async (t) => {
  const { child, response, lastLines } = await slowInfer(t);
  response.setHeader("content-type", "text/html").end("<h1>Onion tart</h1>");
  assert.deepEqual(await once(child, "close"), [0, null]);
  assert.match(lastLines(), /struct Page/);
  assert.doesNotMatch(lastLines(), /infer \(\d+ s\)/);
});

test("Ctrl-C stops the work and erases the line", { skip, timeout: 60_000 }, async (t) => {
  const { child, lastLines } = await slowInfer(t);
  child.stdin.write("\x03");
  assert.deepEqual(await once(child, "close"), [130, null]);
  assert.equal(lastLines(), "");
});

test("the library names each field as it begins to learn it", async () => {
  const steps: string[] = [];
  const example = { page: "<h1>Onion tart</h1><p class=time>40 minutes</p>", data: { title: "Onion tart", time: "40 minutes" } };
  await infer({ examples: [example], onStep: (step) => steps.push(step) });
  assert.deepEqual(steps, ["learning title", "learning time", "checking the fields on the samples"]);
});
