import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMANDS } from "../src/cli/commands/index.ts";
import { CLI, workspace } from "./support/cli.ts";

const FILES = {
  "s.kdl": 'struct S {\n  title { css "h1"; text }\n}',
  "bad.kdl": 'struct S {\n  title { css "h1"; txet }\n}',
  "runaway.kdl": 'struct S {\n  title { css "h1"; text; re "^(a+)+$" }\n}',
  "a.html": "<h1>Tea</h1>",
  "long.html": `<h1>${"a".repeat(60)}!</h1>`,
  out: "old",
};
const TEA = '{\n  "title": "Tea"\n}\n';

test("the result goes to standard output, and what is for people to standard error, without colour", async () => {
  const { code, stdout, stderr } = await workspace(FILES).selby("run", "s.kdl", "a.html", "missing.html", "--format", "value");
  assert.deepEqual([code, stdout], [1, TEA]);
  assert.match(stderr, /^error\[file-not-found\]: missing.html does not exist\n/);
  assert.doesNotMatch(stderr, /[\x1b\r]/);
});

test("-o may be an input, keeps the file's mode, writes through a link and leaves only a copy of that input behind", async () => {
  const folder = workspace(FILES);
  chmodSync(folder.path("a.html"), 0o600);
  symlinkSync("a.html", folder.path("link"));
  const { code, stdout } = await folder.selby("run", "s.kdl", "a.html", "-o", "link");
  assert.deepEqual([code, stdout, folder.read("a.html")], [0, "", TEA]);
  assert.equal(statSync(folder.path("a.html")).mode & 0o777, 0o600);
  assert.ok(lstatSync(folder.path("link")).isSymbolicLink());
  assert.deepEqual(readdirSync(folder.dir).sort(), [...Object.keys(FILES), "link", "link.bak"].sort());
});

test("-o keeps its old content when there is no result", async () => {
  const folder = workspace(FILES);
  for (const args of [
    ["bad.kdl", "a.html"],
    ["s.kdl", "missing.html", "--format", "json"],
    ["s.kdl", "--pages", "missing.json"],
  ]) {
    assert.equal((await folder.selby("run", ...args, "-o", "out")).code, 1);
    assert.equal(folder.read("out"), "old");
  }
  assert.equal(readdirSync(folder.dir).length, Object.keys(FILES).length);
});

test("-o into a missing folder is a coded error", async () => {
  assert.equal((await workspace(FILES).json("run", "s.kdl", "a.html", "-o", "no/out")).error.code, "file-unwritable");
});

test("--json prints one document on success, beside the -o file", async () => {
  const folder = workspace(FILES);
  const { ok, entries, diagnostics } = await folder.json("run", "s.kdl", "a.html", "-o", "out");
  assert.deepEqual([ok, entries, diagnostics, folder.read("out")], [true, [{ page: "a.html", data: { title: "Tea" } }], [], TEA]);
});

test("--json prints one document on failure, with the diagnostics' keys in a fixed order", async () => {
  const { ok, error, diagnostics } = await workspace(FILES).json("run", "bad.kdl", "a.html");
  assert.deepEqual([ok, error], [false, { code: diagnostics[0].code, message: diagnostics[0].message }]);
  assert.deepEqual(Object.keys(diagnostics[0]).slice(0, 7), ["code", "level", "message", "hint", "file", "line", "col"]);
});

test("a fault in a schema shows its place and its line, also from standard input", async () => {
  const { stderr } = await workspace(FILES).pipe(FILES["bad.kdl"], "run", "-", "a.html");
  assert.match(stderr, /^-:2:21: error\[[a-z-]+\]: .*\n {2}2 \| {3}title \{ css "h1"; txet \}\n {4}\| {21}\^\n {2}hint: .*"text"/);
});

test("a command on a thread of its own reads standard input, and quotes the files that it read", async () => {
  const folder = workspace({ ...FILES, "e.json": '{"page": "a.html"\n "data": 1}' });
  assert.match((await folder.pipe(FILES["a.html"], "infer", "-", "--field", "title=Tea")).stdout, /css "h1"/);
  assert.match((await folder.selby("infer", "--examples", "e.json")).stderr, /^e.json:2:2: error\[json-invalid\].*\n {2}2 \| {2}"data"/);
});

test("wrong usage exits with 2, and is a document under --json", async () => {
  const folder = workspace(FILES);
  const run = ["run", "s.kdl", "a.html"];
  for (const args of [
    [],
    ["rnu"],
    ["run"],
    ["run", "s.kdl"],
    ["run", "-", "-"],
    [...run, "--nope"],
    [...run, "--format", "xml"],
    [...run, "--workers", "0"],
    [...run, "--url", "/a"],
  ]) {
    const { code, stdout } = await folder.pipe(FILES["s.kdl"], ...args, "--json");
    assert.deepEqual([code, JSON.parse(stdout).error.code], [2, "usage"], args.join(" "));
  }
});

test("every command fails as one document under --json, with nothing on standard error", async () => {
  const folder = workspace(FILES);
  const failing: Record<string, string> = {
    infer: "gone.html",
    select: "gone.html --text Tea",
    run: "s.kdl gone.html",
    crawl: "gone.html",
    check: "bad.kdl",
    health: "s.kdl gone.html",
    bench: "bad.kdl a.html",
    repair: "s.kdl a.html --examples gone.json",
    batch: "gone.html -o groups",
    worker: "--redis nowhere",
    repl: "gone.html",
    studio: "gone.html",
    mcp: "gone",
    export: "bad.kdl --to json",
    version: "-o no/out",
  };
  for (const { name } of COMMANDS) {
    const { code, stdout, stderr } = await folder.selby(name, ...failing[name].split(" "), "--json");
    const { ok, error } = JSON.parse(stdout);
    assert.deepEqual([ok, code, stderr], [false, error.code === "usage" ? 2 : 1, ""], name);
    assert.notEqual(error.code, "internal", name);
  }
});

test("-h shows an example for every command", async () => {
  for (const { name } of COMMANDS) {
    const { code, stdout } = await workspace().selby(name, "-h");
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`\\nExamples?:\\n.*selby ${name}\\b`));
  }
});

test("the help lists every command under a heading, and offers --json only where it works", async () => {
  const { selby } = workspace();
  const { stdout } = await selby("--help");
  for (const { name } of COMMANDS) assert.match(stdout, new RegExp(`^  ${name}  `, "m"));
  assert.match(stdout, /^Get data:\n {2}crawl /m);
  assert.doesNotMatch((await selby("mcp", "-h")).stdout, /--json/);
});

test("version gives its number and its formats", async () => {
  const { version, formats } = await workspace().json("version");
  assert.match(version, /^\d+\.\d+\.\d+/);
  assert.equal(formats.kdl, 2);
});

for (const [signal, code] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const) {
  for (const command of ["run", "health"]) {
    test(
      `${signal} ends ${command} with ${code} in the middle of a runaway regex, and -o keeps its old content`,
      { timeout: 60_000 },
      async () => {
        const folder = workspace(FILES);
        const { child, done } = folder.start(command, "runaway.kdl", "-", "--page-timeout", "600", "-o", "out", "--json");
        // More than a pipe holds: once it is written, the command is up and reading.
        await new Promise<void>((written) => child.stdin.end(FILES["long.html"] + " ".repeat(1_000_000), written));
        await sleep(700);
        child.kill(signal);
        const result = await done;
        assert.deepEqual([result.code, JSON.parse(result.stdout).error.code, folder.read("out")], [code, "interrupted", "old"]);
        assert.equal(readdirSync(folder.dir).length, Object.keys(FILES).length);
      },
    );
  }
}

test("a closed pipe ends the command quietly", async () => {
  const folder = workspace({ ...FILES, "big.html": `<h1>${"tea ".repeat(25_000)}`, list: "big.html\n".repeat(500) });
  const { child, done } = folder.start("run", "s.kdl", "--pages", "list");
  await once(child.stdout, "data");
  child.stdout.destroy();
  const { code, stderr } = await done;
  assert.deepEqual([code, stderr], [0, ""]);
});

test("the help ends quietly when its reader has gone", async () => {
  const child = spawn(process.execPath, [CLI, "infer", "--help"], { stdio: ["ignore", "pipe", "ignore"] });
  child.stdout.destroy();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
