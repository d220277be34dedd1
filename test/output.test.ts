import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { toCsv } from "../src/output/csv-write.ts";
import { CLI, workspace } from "./support/cli.ts";
import { agent } from "./support/mcp.ts";

const SCHEMA = '// Mine.\nstruct S {\n  title { css "h1"; text; fallback #null }\n}\n';
const FILES = { "s.kdl": SCHEMA, "a.html": "<h1>Tea</h1><h2>Green</h2>", "pound.html": "<h1>£5</h1>", "other.html": "<p>Closed</p>" };
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const copiesIn = (place) => readdirSync(place.dir).filter((file) => file.endsWith(".bak"));

test("a page, an edited schema or a file of examples is copied before -o replaces it", async () => {
  const files = { ...FILES, saved: "\n<!doctype html><p>Saved", "teas.examples.json": "[]" };
  for (const [file, ...args] of [
    ["s.kdl", "run", "s.kdl", "a.html"],
    ["s.kdl", "infer", "a.html", "--field", "title=Tea"],
    ["s.kdl", "export", "s.kdl:S", "--to", "typescript"],
    ["a.html", "infer", "a.html", "--field", "title=Tea"],
    ["other.html", "version"],
    ["saved", "run", "s.kdl", "a.html"],
    ["teas.examples.json", "run", "s.kdl", "a.html"],
  ]) {
    const place = workspace(files);
    const result = await place.json(...args, "-o", file);
    assert.deepEqual([result.ok, codes(result).at(-1), place.read(`${file}.bak`)], [true, "output-copied", files[file]], args.join(" "));
    assert.notEqual(place.read(file), files[file]);
  }
});

test("bench --html copies a page that it replaces, but not its own report", async () => {
  const place = workspace(FILES);
  for (const seed of ["1", "2"]) await place.selby("bench", "s.kdl", "a.html", "--rounds", "1", "--seed", seed, "--html", "other.html");
  assert.deepEqual([copiesIn(place), place.read("other.html.bak")], [["other.html.bak"], FILES["other.html"]]);
});

test("selby's own schema is learnt again without a copy until it is edited, and no copy replaces another", async () => {
  const place = workspace(FILES);
  const learn = (field: string) => place.selby("infer", "a.html", "--field", field, "-o", "own.kdl");
  await learn("title=Tea");
  await learn("kind=Green");
  assert.deepEqual([copiesIn(place), /kind/.test(place.read("own.kdl"))], [[], true]);
  for (const name of ["first", "second"]) {
    place.write("own.kdl", place.read("own.kdl").replace("kind", name));
    await learn("kind=Green");
  }
  assert.match(place.read("own.kdl.bak") + place.read("own.kdl.2.bak"), /first[^]*second/);
});

test("--into and repair edit a schema in place, and it still counts as edited afterwards", async () => {
  const place = workspace({ ...FILES, "e.json": '{"page": "a.html", "data": {"title": "Tea"}}' });
  assert.equal((await place.selby("infer", "a.html", "--field", "kind=Green", "--into", "s.kdl:S", "-o", "./s.kdl")).code, 0);
  assert.equal((await place.selby("repair", "s.kdl", "a.html", "--examples", "e.json", "-o", "s.kdl")).code, 0);
  assert.deepEqual(copiesIn(place), []);
  await place.selby("infer", "a.html", "--field", "title=Tea", "-o", "s.kdl");
  assert.match(place.read("s.kdl.bak"), /Mine[^]*kind/);
});

test("a read-only file is refused", async () => {
  const place = workspace(FILES);
  chmodSync(place.path("s.kdl"), 0o444);
  const { error } = await place.json("infer", "a.html", "--field", "title=Tea", "-o", "s.kdl");
  assert.deepEqual([error.code, place.read("s.kdl"), copiesIn(place)], ["file-unwritable", SCHEMA, []]);
});

test("good data stays when no page gives a value, is copied when some pages fail, and is replaced otherwise", async () => {
  const place = workspace({ ...FILES, "good.csv": "yesterday" });
  await place.selby("run", "s.kdl", "a.html", "-o", "good.csv");
  const good = "page,title\na.html,Tea\n";
  assert.equal((await place.json("run", "s.kdl", "other.html", "-o", "good.csv")).error.code, "output-kept");
  assert.deepEqual([place.read("good.csv"), readdirSync(place.dir).length], [good, Object.keys(FILES).length + 1]);
  assert.equal((await place.selby("run", "s.kdl", "gone.html", "pound.html", "-o", "good.csv")).code, 1);
  assert.equal(place.read("good.csv.bak"), good);
  assert.equal((await place.selby("run", "s.kdl", "other.html", "-o", "new.csv")).code, 0);
});

test("the MCP server copies an edited schema that it was told to overwrite, and its tools' schemas name no dialect", async (t) => {
  const place = workspace(FILES);
  const { tools, call } = await agent(t, place.dir);
  const result = await call("infer", { examples: [{ page: "a.html", data: { title: "Tea" } }], output: "s.kdl", overwrite: true });
  assert.deepEqual([codes(result).at(-1), place.read("s.kdl.bak")], ["output-copied", SCHEMA]);
  assert.ok(tools.length > 0 && tools.every(({ inputSchema, outputSchema }) => inputSchema.properties && outputSchema?.properties));
  assert.doesNotMatch(JSON.stringify(tools), /\$schema|"definitions"/);
});

test("standard output that is cut short by a full disk is an error", { skip: process.platform === "win32" }, () => {
  const { dir } = workspace({ ...FILES, "long.html": `<h1>${"tea ".repeat(5000)}` });
  for (const flag of ["", "--json"]) {
    const script = `ulimit -f 4; "$0" "$1" run s.kdl long.html ${flag} > out.json`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd: dir, encoding: "utf8" });
    assert.deepEqual([status, /file-unwritable/.test(stderr)], [1, true]);
  }
});

test("CSV guards what a spreadsheet would work out, and nothing else", () => {
  const cellOf = (text: string) =>
    toCsv([{ page: "p", data: { text } }])
      .split("\n")[1]
      .slice(2);
  for (const text of ["-3", "+12%", "-$5.00", "+44 20 7946 0000", "+1 (555) 010-0100", "-", "£5"]) assert.equal(cellOf(text), text);
  for (const text of ["=1", "-1+2", "+1-555-0100", "-A1", "@SUM(1)", "+1 +cmd()", "＝1", "\t=1"]) assert.equal(cellOf(text), `'${text}`);
});

test("-o decides for CSV unless --format does, and only a file with text beyond ASCII gets a byte order mark", async () => {
  const place = workspace(FILES);
  await place.selby("run", "s.kdl", "pound.html", "-o", "out.CSV");
  await place.selby("run", "s.kdl", "pound.html", "-o", "json.csv", "--format", "jsonl");
  const { stdout } = await place.selby("run", "s.kdl", "pound.html", "--format", "csv");
  assert.deepEqual([stdout, place.read("out.CSV"), place.read("json.csv")[0]], ["page,title\npound.html,£5\n", `\uFEFF${stdout}`, "{"]);
});

const TYPED = `(list)struct Row {
  @split-doc { css-all "li" }
  text { css "b"; text }
  price { attr "data-price"; to-float; fallback #null }
  day { attr "data-day"; fallback #null }
  sale { css "i"; to-bool; fallback #false }
}`;
const TEXTS = ["=1+1", "007", "2024-03-05", " <£> & 'é' ", "_x0041_\x01", "x".repeat(40_000)];
const ROWS = TEXTS.map(
  (text, at) =>
    `<li ${at < 2 ? `data-price="${[-1.5, 2 ** 52][at]}" data-day="2024-02-2${8 + at}"` : ""}><b>${text.replace("<", "&lt;")}</b>${at === 0 ? "<i></i>" : ""}`,
);

test("xlsx has typed cells in which text stays text, and the same bytes in any time zone", async () => {
  const place = workspace({ "s.kdl": TYPED, "a.html": ROWS.join("") });
  assert.deepEqual(codes(await place.json("run", "s.kdl", "a.html", "-o", "out.xlsx")), ["limit-cell-size"]);
  const env = { ...process.env, TZ: "Asia/Tokyo" };
  const piped = spawnSync(process.execPath, [CLI, "run", "s.kdl", "a.html", "--format", "xlsx"], { cwd: place.dir, env });
  assert.ok(piped.stdout.equals(readFileSync(place.path("out.xlsx"))));
  const { readSheet } = await import("read-excel-file/node");
  const [header, first, second, ...rest] = await readSheet(place.path("out.xlsx"), { trim: false });
  assert.deepEqual(header, ["page", "text", "price", "day", "sale"]);
  assert.deepEqual(first, ["a.html", "=1+1", -1.5, new Date("2024-02-28"), true]);
  assert.deepEqual(second, ["a.html", "007", String(2 ** 52), new Date("2024-02-29"), false]);
  assert.deepEqual(
    rest.map((row) => row[1]),
    [...TEXTS.slice(2, -1), `${"x".repeat(32_766)}…`],
  );
});
