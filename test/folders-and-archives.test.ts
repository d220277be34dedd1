import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Diagnostic } from "../src/diagnostics/diagnostic.ts";
import { compile, readPages } from "../src/index.ts";
import { loadExamples, readEntries } from "../src/input/entries.ts";
import { loadSamples } from "../src/input/samples.ts";
import { CLI, workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { record, response } from "./support/warc.ts";
import { zip } from "./support/zip.ts";

type Files = Record<string, string | Uint8Array>;

const SCHEMA = 'struct T { title { css "h1, title, script"; text } }';
const html = (title: string) => `<!doctype html><h1>${title}</h1>`;
const url = (path: string) => `https://shop.example/${path}`;
const program = (await compile(SCHEMA)).program!;

/** Each page as `name: title` or `name: code`, and the warnings. */
async function read(files: Files, sources: string[], options = {}) {
  const { dir, path } = workspace(files);
  const short = (text: string) => text.replaceAll(`${dir}/`, "");
  const [pages, warnings]: string[][] = [[], []];
  const onDiagnostic = ({ message }: Diagnostic) => warnings.push(short(message));
  for await (const page of readPages(sources.map(path), { ...options, onDiagnostic })) {
    pages.push(`${short(page.name)}: ${page.error?.code ?? ((await program.run(page as never)).value as { title: string }).title}`);
  }
  return { pages, warnings };
}

const MIRROR: Files = {
  "index.html?page=2": html("2"),
  "c.php": "<h1>c</h1>",
  e: gzipSync(html("e")),
  "g.html.1": html("g"),
  "teas.html": html("teas"),
  "teas.html.orig": html("teas"),
  "teas_files/ad.html": html("ad"),
  "teas_files/a.css": "p {}",
  "README.md": "<h1>About these</h1>",
  "api.json": '{"a": 1}',
  ".DS_Store": "\0\0",
};
const inFolder = (files: Files) => Object.fromEntries(Object.entries(files).map(([name, content]) => [`site/${name}`, content]));

test("a folder and a zip file give every page, whatever its name, and count the rest", async () => {
  for (const files of [inFolder(MIRROR), { site: zip(MIRROR) }]) {
    const { pages, warnings } = await read(files, ["site"]);
    assert.deepEqual(pages, ["site/c.php: c", "site/e: e", "site/g.html.1: g", "site/index.html?page=2: 2", "site/teas.html: teas"]);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /2 other files \(site\/README.md, …\), 1 JSON document \(site\/api.json\), 1 saved frame/);
  }
});

test("a saved page's frames are no pages in a glob either, or where the shell expanded it", async () => {
  const files = { "s/teas.html": html("teas"), "s/teas_files/ad.html": html("ad"), "s/my_files/b.html": html("b") };
  for (const sources of [["s/**/*.html"], ["s/**"], ["s/my_files", "s/teas.html", "s/teas_files"]]) {
    assert.deepEqual((await read(files, sources)).pages, ["s/my_files/b.html: b", "s/teas.html: teas"]);
  }
  assert.deepEqual((await read(files, ["s/teas_files/ad.html"])).pages, ["s/teas_files/ad.html: ad"]);
});

test("a folder with no HTML gives its JSON, but not the examples beside it", async () => {
  const files = { "api/1.json": '{"page":1}', "api/2.json": "[]", "api/examples.json": '[{"page": "1.json", "data": 1}]' };
  assert.deepEqual((await read(files, ["api"])).pages, ['api/1.json: {"page":1}', "api/2.json: []"]);
  assert.deepEqual((await read({ "art/a.png": "\x89PNG\0" }, ["art"])).pages, ["art: no-pages"]);
});

test("a subfolder that may not be read is an error, and the rest is read", () => {
  const { dir, path } = workspace({ "t.kdl": SCHEMA, "p/a.html": html("a"), "p/closed/b.html": html("b") });
  chmodSync(path("p/closed"), 0);
  // Root reads any folder, unless it gives up that right.
  const [command, ...start] = [
    ...(process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : []),
    process.execPath,
  ];
  const { status, stdout } = spawnSync(command, [...start, CLI, "run", "t.kdl", "p"], { cwd: dir, encoding: "utf8" });
  chmodSync(path("p/closed"), 0o755);
  assert.equal(status, 1);
  assert.match(stdout, /"p\/a.html","data".*\n.*"p\/closed","error":\{"code":"file-unreadable"/);
});

test("a damaged or oversized file in a zip file fails alone, and a name is only a name", async () => {
  const archive = zip(
    { "../a.html": html("a"), "b.html": html("bad"), "c.html": html("c".repeat(500)), "é.html": html("é") },
    { stored: true },
  );
  archive[archive.indexOf("bad")]++;
  assert.deepEqual((await read({ "p.zip": archive }, ["p.zip"], { maxPageSize: 200 })).pages, [
    "p.zip/../a.html: a",
    "p.zip/b.html: page-damaged",
    "p.zip/c.html: limit-page-size",
    "p.zip/é.html: é",
  ]);
  assert.deepEqual((await read({ "p.zip": archive.subarray(0, 200) }, ["p.zip"])).pages, ["p.zip: page-damaged"]);
  assert.deepEqual((await read({ "a.docx": zip({ "[Content_Types].xml": "<a/>" }) }, ["a.docx"])).pages, ["a.docx: page-unsupported"]);
});

test("a WACZ file gives the pages of its WARC files", async () => {
  const warc = gzipSync(response(url("a"), html("a")));
  const files = { "c.wacz": zip({ "archive/data.warc.gz": warc, "datapackage.json": "{}", "pages/pages.jsonl": '{"id": 1}' }) };
  assert.deepEqual(await read(files, ["c.wacz"]), { pages: [`${url("a")}: a`], warnings: [] });
});

test("a WARC file's pages are read as any crawler wrote them, and its revisits are counted", async () => {
  const HTML = "Content-Type: text/html\r\n";
  const warc = Buffer.concat([
    response(url("1"), `Notice: x${html("1")}`, { headers: `${HTML}Content-Encoding: gzip\r\n` }),
    response(url("2"), gzipSync(html("2")), { headers: "Content-Encoding: gzip\r\n" }),
    response(url("3"), Buffer.concat([gzipSync(html("3")), Buffer.from("<!-- cached -->")]), {
      headers: `${HTML}Content-Encoding: gzip\r\n`,
    }),
    record("response", url("4"), `HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/2 200\r\n${HTML}\r\n${html("4")}`),
    response(url("5"), Buffer.from(html("\xde\xc1\xca"), "latin1"), { headers: `Content-Type: text/html; charset=koi8-r\r\n${HTML}` }),
    record("revisit", url("6"), `HTTP/1.1 200 OK\r\n${HTML}\r\n`),
  ]);
  const { pages, warnings } = await read({ "c.warc": warc }, ["c.warc"]);
  assert.deepEqual(pages, [...[1, 2, 3, 4].map((n) => `${url(`${n}`)}: ${n}`), `${url("5")}: чай`]);
  assert.match(warnings[0], /1 revisit record/);
});

const entry = (path: string, content: object, status = 200) => ({ request: { url: url(path) }, response: { status, content } });
const har = (...entries: object[]) => JSON.stringify({ log: { version: "1.2", entries } });
const LOG = har(
  entry("a", { mimeType: "text/html; charset=koi8-r", text: html("чай") }),
  entry("b", { mimeType: "text/html; charset=koi8-r", encoding: "base64", text: btoa(html("\xde\xc1\xca")) }),
  entry("moved", { mimeType: "text/html" }, 302),
  entry("forgotten", { mimeType: "text/html", size: 900 }),
  entry("gone", { mimeType: "text/html", text: html("Gone") }, 404),
  entry("a.png", { mimeType: "image/png", text: "" }),
  entry("api", { mimeType: "application/json", text: "[1]" }),
);

test("a HAR file gives its HTML, or with pageType its JSON", async () => {
  const { pages, warnings } = await read({ "n.har": LOG }, ["n.har"]);
  assert.deepEqual(pages, ["a: чай", "b: чай", "forgotten: page-damaged", "gone: http-status"].map(url));
  assert.match(warnings[0], /: 1 JSON document/);
  assert.deepEqual((await read({ log: gzipSync(LOG) }, ["log"], { pageType: "json" })).pages, [url("api: [1]")]);
  assert.deepEqual((await read({ "n.har": LOG.slice(0, 200) }, ["n.har"])).pages, ["n.har: page-damaged"]);
});

test("the command reads an archive from a pipe and from a URL, and warns of what it leaves out", async (t) => {
  const archive = zip({ "a.html": html("a"), "a.css": "p {}" });
  const { origin } = await serve(t, (_, answer) => answer.end(archive));
  const { pipe, json } = workspace({ "t.kdl": SCHEMA });
  const piped = await pipe(archive, "run", "t.kdl", "-");
  assert.equal(piped.stdout, '{"page":"-/a.html","data":{"title":"a"}}\n');
  assert.match(piped.stderr, /files-left-out/);
  const { entries } = await json("run", "t.kdl", `${origin}/p.zip`, "--allow-private-hosts");
  assert.deepEqual(entries, [{ page: `${origin}/p.zip/a.html`, data: { title: "a" } }]);
});

test("an example may name a page inside an archive", async () => {
  const { path, write } = workspace({
    "p.zip": zip({ "a.html": html("a"), "d/b.html": html("b") }),
    "one.zip": zip({ c: html("c") }),
    "n.har": LOG,
  });
  const sourceOf = async (example: object) => {
    write("e.json", JSON.stringify({ ...example, data: 1 }));
    return (await loadExamples(path("e.json")))[0].page.source;
  };
  assert.equal(await sourceOf({ page: "p.zip/d/b.html" }), html("b"));
  assert.equal(await sourceOf({ page: "one.zip" }), html("c"));
  assert.equal(await sourceOf({ page: "n.har", url: url("api") }), "[1]");
  await assert.rejects(sourceOf({ page: "p.zip" }), { code: "page-unsupported", message: /several pages/ });
  await assert.rejects(sourceOf({ page: "p.zip/z.html" }), { code: "file-not-found" });
});

test("paths and globs may have backslashes, and a list may have quotes, comments and folders", async () => {
  const files = { "p/a.html": html("a"), "p/b c.html": html("b"), "list.txt": '# Teas\r\n"p\\b c.html"\r\n\r\n  p  \r\n' };
  assert.deepEqual((await read(files, ["p\\a*.html", "p\\a.html"])).pages, ["p/a.html: a", "p\\a.html: a"]);
  const { json } = workspace({ ...files, "t.kdl": SCHEMA });
  const { entries } = await json("run", "t.kdl", "--pages", "list.txt");
  assert.deepEqual(
    entries.map(({ data }: { data: { title: string } }) => data.title),
    ["b", "a", "b"],
  );
});

test("a table with only a url column is a list of pages", async () => {
  const { path } = workspace({ "l.csv": `name;URL\nSencha;${url("a")}\n` });
  assert.deepEqual(
    (await readEntries(path("l.csv"), "pages")).map(({ ref }) => ref.name),
    [url("a")],
  );
});

test("entries for one page keep their order and their complete flag, and share the page and its address", async () => {
  const entries = [
    { page: "a.html", url: url("a"), data: { title: "a" } },
    { page: "./a.html", data: { tags: [], note: null }, complete: true },
  ];
  const { path } = workspace({
    "a.html": html("a"),
    "e.json": JSON.stringify(entries),
    "bad.json": '{"page": "a.html", "data": 1, "complete": "no"}',
  });
  const [first, second] = await loadExamples(path("e.json"));
  assert.deepEqual([first.complete, second.complete, second.data], [undefined, true, entries[1].data]);
  assert.equal(first.page, second.page);
  await assert.rejects(loadExamples(path("bad.json")), { code: "entry-invalid" });
});

test("large samples are thinned evenly, with a warning", async () => {
  const page = gzipSync(`<script>${"x".repeat(7 * 2 ** 20)}</script>`);
  const { dir } = workspace(Object.fromEntries(Array.from("01234567", (digit) => [`${digit}.html.gz`, page])));
  const reported: Diagnostic[] = [];
  const pages = await loadSamples([dir], {}, { report: (diagnostic) => reported.push(diagnostic) });
  assert.equal(pages.map(({ name }) => name.at(-".html.gz".length - 1)).join(""), "0246");
  assert.deepEqual(
    reported.map(({ code }) => code),
    ["samples-limited"],
  );
});

test("examples that were copied with their Markdown fence read as without it", async () => {
  const { path } = workspace({ "e.json": '```json\n{"page": "a.html", "data": {"n": "1"}}\n```\n', "e.csv": "```\npage,n\na.html,1\n```" });
  for (const file of ["e.json", "e.csv"]) {
    assert.deepEqual(
      (await readEntries(path(file), "examples")).map(({ ref, data }) => [ref.name, data]),
      [["a.html", { n: "1" }]],
    );
  }
});
