import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, health, type CustomOperation } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import { faults, programFor } from "./support/schema.ts";

const TITLE = 'struct Page { @check has-title { css "h1"; to-bool }; title { css "h1"; text; fallback #null } }';

test("one program runs many pages at once, from strings and bytes", async () => {
  const program = await programFor(TITLE);
  const latin = Buffer.from('<meta charset="iso-8859-1"><h1>Thé</h1>', "latin1");
  const results = await Promise.all(["<h1>A</h1>", latin, "<p>"].map((page) => program.run(page)));
  assert.deepEqual(
    results.map(({ value, partial, warnings }) => [value, partial, warnings.map(({ code }) => code)]),
    [
      [{ title: "A" }, false, []],
      [{ title: "Thé" }, false, []],
      [{ title: null }, true, ["page-empty"]],
    ],
  );
  assert.ok(Object.isFrozen(program));
});

test("a check answers yes or no, and an unknown name gets a hint", async () => {
  const program = await programFor(TITLE);
  assert.deepEqual([await program.check("<h1>A</h1>", "has-title"), await program.check("<p>", "has-title")], [true, false]);
  await assert.rejects(program.check("<p>", "has-titel"), { code: "check-unknown" });
  await assert.rejects(program.run("<p>", { struct: "Pge" }), ({ diagnostic }) => diagnostic.hint === 'Did you mean "Page"?');
});

test("imports load only through the caller's loader, each file once, and never in a cycle", async () => {
  const files: Record<string, string> = {
    a: 'import "c"',
    b: 'import "c"',
    c: "define CLEAN { text; trim }",
    loop: 'import "main"',
    main: "",
  };
  const loader = async (path: string) => ({ file: path, source: files[path] });
  const source = 'import "a"\nimport "b"\nstruct Page { all { CLEAN } }';
  assert.deepEqual(await faults(source, { loader }), []);
  assert.deepEqual(await faults(source), ["1 import-failed", "2 import-failed"]);
  assert.deepEqual(await faults('import "loop"', { loader, file: "main" }), ["1 import-cycle"]);
});

test("a caller's operations are typed, map over lists, and fail into a fallback", async () => {
  const operations: Record<string, CustomOperation> = {
    cents: {
      input: "float",
      output: "int",
      args: ["integer"],
      run: (amount, scale: number) => (amount < 0 ? undefined : Math.round(amount * scale)),
    },
    liar: { input: "string", output: "int", run: (text) => text },
  };
  const source = 'struct Page { all { css-all "li"; text; to-float; cents 100; fallback {} } }';
  const program = await programFor(source, { operations });
  assert.deepEqual([(await program.run("<li>1.5<li>2")).value, (await program.run("<li>-1")).value], [{ all: [150, 200] }, { all: [] }]);
  assert.deepEqual(await faults(source), ["1 operation-unknown"]);
  assert.deepEqual(await faults("struct Page {\na { text; cents 1 }\nb { text; to-float; cents } }", { operations }), [
    "2 type-mismatch",
    "3 argument-invalid",
  ]);
  await assert.rejects((await programFor("struct Page { a { text; liar } }", { operations })).run("x"), { code: "operation-invalid" });
  await assert.rejects(compile(source, { operations: { trim: operations.liar } }), { code: "operation-invalid" });
});

test("a signal stops compiling, running and a health check of endless pages", async () => {
  const program = await programFor(TITLE);
  const signal = AbortSignal.abort();
  await assert.rejects(compile(TITLE, { signal }), { name: "AbortError" });
  await assert.rejects(program.run("<p>", { signal }), { name: "AbortError" });
  function* endless() {
    for (;;) yield "<h1>A</h1>";
  }
  await assert.rejects(health(program, endless(), { signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
});

test("a runaway regex fails its page only", async () => {
  const program = await programFor('struct Page { a { text; re #"^((?:a+)+)b"# } }');
  await assert.rejects(program.run("a".repeat(60), { pageTimeout: 0.1 }), { code: "limit-time" });
  assert.deepEqual((await program.run("aab")).value, { a: "aa" });
});

test("selby check shows each fault with its place, its line and a hint, for a whole folder", async () => {
  const { selby, json, pipe } = workspace({
    "all/a.kdl": 'struct Page {\n    title { css "h1"; txet }\n}\n',
    "all/deep/B.KDL": "struct {",
    "ok.kdl": "struct Page { a { text own } }",
  });
  const { code, stdout, stderr } = await selby("check", "all");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(
    stderr,
    /all\/a\.kdl:2:23: error\[operation-unknown\].*\n +2 \| +title \{ css "h1"; txet \}\n.*\^\n +hint: Did you mean "text"\?\nall\/deep\/B\.KDL:1:\d+: error\[kdl-syntax\]/,
  );
  assert.deepEqual(await json("check", "ok.kdl"), { ok: true, diagnostics: [] });
  assert.equal((await json("check", "ok.kdl", "--portable")).error.code, "not-portable");
  assert.equal((await pipe(`define SPARE="x"\n${TITLE}`, "check", "-")).code, 0);
});
