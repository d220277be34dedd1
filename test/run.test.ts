import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { CLI, workspace } from "./support/cli.ts";

const TITLE = 'struct Title {\n  title { css "h1"; text }\n}\n';
const SHOP = `(list)struct Tea {
  @split-doc { css-all "li" }
  name { css "b"; text }
  price { css "i"; text; to-float; fallback #null }
}
struct Shop {
  @check has-teas { css-all "li"; to-bool }
  title { css "h1"; text; fallback #null }
  tags { css-all "em"; text }
  teas { nested Tea }
}`;
const FILES = {
  "title.kdl": TITLE,
  "shop.kdl": SHOP,
  "a.html": '<h1>Green, "fresh"</h1><em>new</em><li><b>Sencha</b><i>-1.5</i><li><b>=cmd()</b>',
  "b.html": "<h1>Closed</h1>",
  "blank.html": "",
};
const lines = (stdout: string) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const outcomes = (entries) => entries.map(({ page, data, error }) => `${page} ${error?.code ?? data.title}`);

test("one page gives its bare value, and a count of empty fields", async () => {
  const { code, stdout, stderr } = await workspace(FILES).selby("run", "shop.kdl", "a.html");
  const teas = [
    { name: "Sencha", price: -1.5 },
    { name: "=cmd()", price: null },
  ];
  assert.deepEqual([code, JSON.parse(stdout)], [0, { title: 'Green, "fresh"', tags: ["new"], teas }]);
  assert.equal(stderr, "1 page; 1 of 6 fields empty: teas[].price (1)\n");
});

test("a page that fails is an entry, and stops no other", async () => {
  const folder = workspace(FILES);
  const args = ["run", "title.kdl", "blank.html", "gone.html", "b.html"];
  const [jsonl, json] = [await folder.selby(...args), await folder.selby(...args, "--format", "json")];
  assert.deepEqual(
    [jsonl.code, outcomes(lines(jsonl.stdout))],
    [1, ["blank.html field-failed", "gone.html file-not-found", "b.html Closed"]],
  );
  assert.deepEqual(JSON.parse(json.stdout), lines(jsonl.stdout));
});

test("a page that gives nothing at all has a warning", async () => {
  const { code, stdout, stderr } = await workspace(FILES).selby("run", "shop.kdl", "blank.html", "--format", "jsonl");
  assert.deepEqual([code, lines(stdout)[0].warnings[0].code], [0, "page-empty"]);
  assert.match(stderr, /^blank.html: warning\[page-empty\]/);
});

test("CSV has a row for each record, and no formula", async () => {
  const { stdout } = await workspace(FILES).selby("run", "shop.kdl", "b.html", "a.html", "--format", "csv");
  const outer = 'a.html,"Green, ""fresh""","[""new""]"';
  assert.equal(stdout, `page,title,tags,teas.name,teas.price\nb.html,Closed,[],,\n${outer},Sencha,-1.5\n${outer},'=cmd(),\n`);
});

test(":Struct picks a struct, and a top-level list has plain columns", async () => {
  const folder = workspace(FILES);
  assert.equal(
    (await folder.selby("run", "shop.kdl:Tea", "a.html", "b.html", "--format", "csv")).stdout,
    "page,name,price\na.html,Sencha,-1.5\na.html,'=cmd(),\n",
  );
  assert.equal((await folder.pipe(SHOP, "run", "-:Tea", "b.html")).stdout, "[]\n");
  assert.equal((await folder.json("run", "shop.kdl:Tee", "a.html")).error.code, "struct-unknown");
});

test("--check runs a @check instead of the fields", async () => {
  const folder = workspace(FILES);
  const { entries } = await folder.json("run", "shop.kdl", "a.html", "b.html", "--check", "has-teas");
  assert.deepEqual(
    entries.map(({ data }) => data),
    [true, false],
  );
  assert.equal((await folder.json("run", "shop.kdl", "a.html", "--check", "has-tea")).error.code, "check-unknown");
});

test("folders, globs, gzip, lists and standard input give their pages, named as given", async () => {
  const folder = workspace({
    ...FILES,
    "site/z.HTM": "<h1>z",
    "site/in/a (1).html.gz": gzipSync("<h1>a"),
    "site/m.xhtml": "<h1>m",
    "site/._m.xhtml": "\0",
    "site/list.json": '[{"page": "z.HTM"}]',
    "site/odd[1].txt": "<h1>odd",
    "none/notes.txt": "",
    "cut.html.gz": gzipSync("<h1>cut</h1>").subarray(0, 20),
  });
  const args = ["./site", "site/*.xhtml", "site/odd[1].txt", "-", "none", "*.htm", "cut.html.gz", "--pages", "site/list.json"];
  assert.deepEqual(outcomes(lines((await folder.pipe(gzipSync("<h1>piped"), "run", "title.kdl", ...args)).stdout)), [
    "./site/in/a (1).html.gz a",
    "./site/m.xhtml m",
    "./site/z.HTM z",
    "site/m.xhtml m",
    "site/odd[1].txt odd",
    "- piped",
    "none no-pages",
    "*.htm no-pages",
    "cut.html.gz file-unreadable",
    "z.HTM z",
  ]);
});

test("a page's address is its entry's, else --url, else its canonical link, else the example's for links from the root", async () => {
  const folder = workspace({
    "s.kdl":
      'struct S url="https://example.test/x/" {\n  near { css "a"; attr "href"; resolve-url; fallback #null }\n  root { css "b a"; attr "href"; resolve-url }\n}',
    "bare.html": '<a href="n"></a><b><a href="/r"></a>',
    "own.html": '<link rel="canonical" href="https://own.test/x/"><a href="n"></a><b><a href="/r"></a>',
    "list.json": '{"page": "own.html", "url": "https://entry.test/x/"}',
  });
  const given = await folder.json("run", "s.kdl", "own.html", "--pages", "list.json", "--url", "https://flag.test/x/");
  const found = await folder.json("run", "s.kdl", "own.html", "bare.html");
  assert.deepEqual(
    [...given.entries, ...found.entries].map(({ data }) => data.near),
    ["https://flag.test/x/n", "https://entry.test/x/n", "https://own.test/x/n", null],
  );
  assert.deepEqual([found.entries[1].data.root, found.entries[1].warnings[0].code], ["https://example.test/r", "url-unresolved"]);
});

test("a schema may be saved as Windows saves it", async () => {
  const text = 'struct S {\r\n  title { css "h1"; text; fmt "é{{}}" }\r\n}\r\n';
  for (const bytes of [Buffer.from(`\ufeff${text}`), Buffer.from(`\ufeff${text}`, "utf16le"), Buffer.from(text, "latin1")]) {
    assert.deepEqual(JSON.parse((await workspace(FILES).pipe(bytes, "run", "-", "b.html")).stdout), { title: "éClosed" });
  }
});

test("imports stay inside the schema's folder, links included, unless --import-root widens it", async () => {
  const folder = workspace({
    ...FILES,
    "s/inside.kdl": 'import "lib/a.kdl"',
    "s/lib/a.kdl": 'import "../b.kdl"',
    "s/b.kdl": TITLE,
    "s/up.kdl": 'import "../title.kdl"',
    "s/linked.kdl": 'import "link.kdl"',
    "s/loop.kdl": 'import "./loop.kdl"',
  });
  symlinkSync("../title.kdl", folder.path("s/link.kdl"));
  const codeOf = async (...args: string[]) => (await folder.json("run", ...args, "b.html")).error?.code;
  assert.deepEqual(
    await Promise.all([
      codeOf("s/inside.kdl"),
      codeOf("s/up.kdl"),
      codeOf("s/linked.kdl"),
      codeOf("./s/loop.kdl"),
      codeOf("s/linked.kdl", "--import-root", "."),
    ]),
    [undefined, "import-outside", "import-outside", "import-cycle", undefined],
  );
});

test("the output is the same, in order, for any number of workers", async () => {
  const pages = Array.from({ length: 60 }, (_, at) => [
    `p/${100 + at}.html`,
    at === 7 ? "" : `<h1>${at}</h1>${"<p>x".repeat(at % 5 === 0 ? 5000 : 1)}`,
  ]);
  const folder = workspace({ ...FILES, ...Object.fromEntries(pages) });
  const one = await folder.selby("run", "title.kdl", "p", "--workers", "1");
  assert.deepEqual(
    lines(one.stdout).map(({ page }) => page),
    pages.map(([name]) => name),
  );
  assert.deepEqual(await folder.selby("run", "title.kdl", "p", "--workers", "3"), one);
});

test("a page past a size limit fails alone", async () => {
  const big = "x".repeat(17 * 2 ** 20);
  const folder = workspace({ ...FILES, "big.html": big, "big.html.gz": gzipSync(big), "deep.html": "<div>".repeat(600), "big.kdl": big });
  const { stdout } = await folder.pipe(big, "run", "title.kdl", "big.html", "big.html.gz", "-", "deep.html", "b.html");
  assert.deepEqual(outcomes(lines(stdout)), [
    "big.html limit-page-size",
    "big.html.gz limit-page-size",
    "- limit-page-size",
    "deep.html limit-depth",
    "b.html Closed",
  ]);
  assert.equal((await folder.json("run", "shop.kdl", "big.html", "--max-page-size", "18M")).ok, true);
  assert.equal((await folder.json("run", "big.kdl", "b.html")).error.code, "limit-file-size");
});

test("a runaway regex or selector fails its page only", async () => {
  const folder = workspace({
    "s.kdl": 'struct S {\n  title { css "h1"; text; re "^(a+)+$" }\n  odd { css-all "p ~ li ~ li ~ li ~ li ~ li ~ li"; text }\n}',
    "regex.html": `<h1>${"a".repeat(60)}!`,
    "selector.html": `<h1>a</h1><ul>${"<li>".repeat(2000)}`,
    "fine.html": "<h1>a",
  });
  const { entries } = await folder.json("run", "s.kdl", "regex.html", "selector.html", "fine.html", "--page-timeout", "1");
  assert.deepEqual(outcomes(entries), ["regex.html limit-time", "selector.html limit-time", "fine.html a"]);
});

test("a page that blows up the heap, or its result, fails alone", async () => {
  const folder = workspace({
    "s.kdl": 'struct S {\n  title { css "h1"; text }\n  texts { css-all "div"; text; upper }\n}',
    "heap.html": `<h1>x</h1>${"<div>".repeat(500)}${"x".repeat(8_000_000)}`,
    "result.html": `<h1>x</h1>${"<div>".repeat(100)}${"x".repeat(1_000_000)}`,
    "fine.html": "<h1>a",
  });
  const { entries } = await folder.json("run", "s.kdl", "heap.html", "result.html", "fine.html", "--page-timeout", "120");
  assert.deepEqual(outcomes(entries), ["heap.html limit-memory", "result.html limit-result-size", "fine.html a"]);
});

test("CSV names a temporary folder that it cannot use, and keeps the old output", () => {
  const { dir, path, read } = workspace({ ...FILES, "out.csv": "old" });
  const args = [CLI, "run", "title.kdl", "a.html", "--format", "csv", "-o", "out.csv", "--json"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: dir, env: { ...process.env, TMPDIR: path("gone") }, encoding: "utf8" });
  assert.deepEqual([JSON.parse(stdout).error.code, read("out.csv")], ["file-unwritable", "old"]);
});
