import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { CLI, workspace } from "./support/cli.ts";

const FILES = { "s.kdl": 'struct S {\n  title { css "h1"; text }\n}', "a.html": "<h1>Tea</h1>", out: "old" };

/** Runs the command with a script loaded before it, in each of its threads. */
function runAfter(script: string, ...flags: string[]) {
  const place = workspace({ ...FILES, "before.cjs": script });
  const args = ["--require", place.path("before.cjs"), CLI, "run", "s.kdl", "a.html", "-o", "out", "--json", ...flags];
  return { ...spawnSync(process.execPath, args, { cwd: place.dir, encoding: "utf8" }), out: place.read("out") };
}

test("a signal that comes while the commands are still loading gives its exit code and its document", () => {
  const { status, stdout, out } = runAfter(`process.on("newListener", (name) => {
    if (name === "SIGTERM") process.nextTick(() => process.kill(process.pid, "SIGTERM"));
  });`);
  assert.deepEqual([status, JSON.parse(stdout).error.code, out], [143, "interrupted", "old"]);
});

test("no thread requires an ES module, since Node aborts the process if a thread is ended in the middle of that", () => {
  const { status, stderr } = runAfter(
    `const Module = require("node:module");
    const load = Module.prototype.require;
    Module.prototype.require = function (name) {
      const loaded = load.call(this, name);
      if (/worker/.test(name) && !name.startsWith("node:")) require("node:fs").writeSync(2, require("node:util").types.isModuleNamespaceObject(loaded) ? "[esm]" : "[cjs]");
      return loaded;
    };`,
    "--workers",
    "2",
  );
  assert.deepEqual([status, stderr.includes("[cjs]"), stderr.includes("[esm]")], [0, true, false]);
});
