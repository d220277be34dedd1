import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { COMMANDS } from "../src/repl/commands.ts";
import { ROOT, workspace } from "./support/cli.ts";
import { shopPages, shopTeas } from "./support/studio.ts";

const MANUAL = readFileSync(join(ROOT, "docs/studio.md"), "utf8");
const NAMES = ["find Sencha", "mark 1 name", "find Dragon Well", "mark 1 name"];
const NO_ADVERT = ["find Cast-iron", "reject 1"];

function script(folder, lines: string[], ...args: string[]) {
  return folder.pipe(lines.join("\n"), "repl", ...args);
}

/** Runs a script that must succeed, and gives what it printed and the data of each page. */
async function session(files, lines: string[], ...pages: string[]) {
  const folder = workspace(typeof files === "string" ? { "a.html": files } : files);
  const { stdout } = await script(folder, lines, ...(pages.length > 0 ? pages : ["a.html"]), "--json");
  const { ok, diagnostics, transcript, schema, entries } = JSON.parse(stdout);
  assert.ok(ok, JSON.stringify(diagnostics));
  return { folder, transcript, schema, data: entries.map(({ data }) => data) };
}

test("the manual and help list every word", async () => {
  const { transcript } = await session("<p>", ["help", "help mark"]);
  for (const { name, syntax } of COMMANDS) {
    assert.ok(MANUAL.includes(`\`${`${name} ${syntax}`.trim()}\``), name);
    assert.match(transcript, new RegExp(`^${name} `, "m"));
  }
  assert.match(transcript, /^ {2}mark 1 link @href$/m);
});

test("a mark prints a selector of each family, and the value on every page", async () => {
  const page = (title) => `<div id=content><h1 class=title>${title}</h1></div>`;
  const { transcript, data } = await session(
    { "a.html": page("Onion tart"), "b.html": page("Leek pie") },
    ["find onion", "mark 1 title", "selectors title"],
    "a.html",
    "b.html",
  );
  assert.match(transcript, /relative .* h1\n +absolute .* html > body > div > h1\n +id-anchored .* html > body > div#content > h1\n/);
  assert.match(transcript, /b\.html +Leek pie/);
  assert.match(transcript, /\/html\/body\//);
  assert.deepEqual(data, [{ title: "Onion tart" }, { title: "Leek pie" }]);
});

test("two marks make a list of values, and marks in records that were only matched join it", async () => {
  const values = await session(shopPages, [...NAMES, ...NO_ADVERT], "green.html");
  assert.deepEqual(values.data, [{ name: shopTeas["green.html"].map(({ name }) => name) }]);
  const more = ["find Uji", "mark 1 origin", "find £8.40", "mark 1 price", "type price number", "find Hojicha", "mark 1 url @href"];
  const records = await session(shopPages, [...NAMES, ...more, ...NO_ADVERT], "green.html", "black.html");
  assert.deepEqual(records.data, [{ items: shopTeas["green.html"] }, { items: shopTeas["black.html"] }]);
});

test("fields marked before the list existed join it, and those outside its records do not", async () => {
  const { data } = await session(
    shopPages,
    ["mark h1 title", "mark .origin origin", "find Iron Goddess", "mark 1 name", "find Dong Ding", "mark 1 name"],
    "oolong.html",
  );
  assert.deepEqual(data, [{ title: "Oolong teas", items: shopTeas["oolong.html"].map(({ origin, name }) => ({ origin, name })) }]);
});

test("marks in different rows of a grid give its cards as records", async () => {
  const card = (n) => `<div class=card><h3>Tea ${n}</h3><b class=price>${n}.50</b></div>`;
  const page = [
    [1, 2],
    [3, 4],
    [5, 6],
  ]
    .map((row) => `<div class=row>${row.map(card).join("")}</div>`)
    .join("");
  const { data } = await session(page, ["find Tea 1", "mark 1 name", "find Tea 4", "mark 1 name", "find 2.50", "mark 1 price"]);
  assert.deepEqual(
    data[0].items,
    [1, 2, 3, 4, 5, 6].map((n) => ({ name: `Tea ${n}`, price: `${n}.50` })),
  );
});

test("two cells of a column give that column, and not the whole table", async () => {
  const rows = ["Sencha", "Keemun", "Assam"].map((name, at) => `<tr><td class=cell>T-${at}<td class=cell>${name}<td class=cell>${at}.50`);
  const { data } = await session(`<table><tr><th>Code<th>Tea<th>Price${rows.join("")}</table>`, [
    "find Sencha",
    "mark 1 name",
    "find Keemun",
    "mark 1 name",
  ]);
  assert.deepEqual(data, [{ name: ["Sencha", "Keemun", "Assam"] }]);
});

test("under row spans a marked column gives its rows as records, each with the cells that reach into it", async () => {
  const page = `<table><tr><th>Zone<th>Service<th>Days<tr><th rowspan=2>Inland<td>Letter<td>2<tr><td>Card<td>3<tr><th>Islands<td>Box<td>8</table>`;
  const marks = ["find Letter", "mark 1 service", "find Card", "mark 1 service", "find 2", "mark 1 days", "find Inland", "mark 1 zone"];
  const column = await session(page, marks.slice(0, 4));
  assert.deepEqual(Object.values(column.data[0]), [["Letter", "Card", "Box"]]);
  const { data } = await session(page, marks);
  assert.deepEqual(data[0].items, [
    { service: "Letter", days: "2", zone: "Inland" },
    { service: "Card", days: "3", zone: "Inland" },
    { service: "Box", days: "8", zone: "Islands" },
  ]);
});

test("a record may span siblings, and hold a list of its own", async () => {
  const entry = (name, ...tags) => `<dt>${name}</dt><dd>${tags.map((tag) => `<i class=tag>${tag}</i>`).join(" ")}</dd>`;
  const page = `<dl>${entry("Sencha", "green", "steamed")}${entry("Keemun", "black")}${entry("Dong Ding", "oolong", "roasted", "rolled")}</dl>`;
  const single = await session(page, ["try dt", "mark 1 name", "mark 2 name", "find oolong", "mark 1 kind"]);
  assert.deepEqual(
    single.data[0].items.map(({ kind }) => kind),
    ["green", "black", "oolong"],
  );
  const { data } = await session(page, ["try dt", "mark 1 name", "mark 2 name", "try .tag", "mark 1 tags", "mark 2 tags"]);
  assert.deepEqual(
    data[0].items.map(({ tags }) => tags),
    [["green", "steamed"], ["black"], ["oolong", "roasted", "rolled"]],
  );
});

test("a field can be a part, a date, an attribute or a parent, under any name and in any order", async () => {
  const page = "<meta name=sku content=T-17><p class=weight>Net weight: 100 g</p><time>3 March 2024</time><h1><b>Sencha</b> tea</h1>";
  const lines = [
    "find T-17",
    "mark 1 __proto__",
    'mark \'<p class="weight">\' "Net Weight"',
    'part "Net Weight" 100 g',
    "mark time day",
    "type day date",
    "mark b title",
    "widen title",
    "move title up",
    "mark h1 extra",
    "drop extra",
  ];
  assert.equal(
    JSON.stringify((await session(page, lines)).data),
    '[{"__proto__":"T-17","Net Weight":"100 g","title":"Sencha tea","day":"2024-03-03"}]',
  );
});

test("a field can be a duration, a date with its time, Markdown, or a value of embedded data", async () => {
  const page = (cook, day, venue) => `<script type="application/ld+json">{"@type": "Event", "location": {"name": "${venue}"}}</script>
    <p class=cook>${cook}</p><p class=starts>${day} March 2024, 19:30</p><div class=about>At <b>${day}</b></div>`;
  const files = { "a.html": page("1 hr 30 min", 3, "Granary Hall"), "b.html": page("45 min", 17, 'Caf\\u00e9 \\"Lock\\"') };
  const types = { cook: "duration", starts: "datetime", about: "markdown" };
  const lines = Object.entries(types).flatMap(([name, type]) => [`mark .${name} ${name}`, `type ${name} ${type}`]);
  const { transcript, data } = await session(files, [...lines, "outline", "find Granary", "mark 1 venue"], "a.html", "b.html");
  assert.match(transcript, /script +data +.*Event[^]*Granary Hall +in .*location/);
  assert.deepEqual(data[1], { cook: 45, starts: "2024-03-17T19:30", about: "At **17**", venue: 'Café "Lock"' });
});

test("two values of one embedded list make a list", async () => {
  const page = `<script type="application/json">${JSON.stringify({ teas: ["Sencha", "Bancha", "Assam"].map((name, id) => ({ id, name })) })}</script>`;
  const { data } = await session(page, ["find Sencha", "mark 1 name", "find Bancha", "mark 1 name"]);
  assert.deepEqual(data, [{ name: ["Sencha", "Bancha", "Assam"] }]);
});

test("looking round numbers the nodes, and any of them can be marked", async () => {
  const { transcript, data } = await session(
    shopPages,
    ["outline", "find Sencha", "parent 1", "children 2", "children 2", "show 1", "mark 2 link"],
    "green.html",
  );
  assert.match(transcript, /… 10 more li\.card/);
  assert.deepEqual(data, [{ link: "https://tea.example/teas/sencha" }]);
});

test("a doubt is put as a question, which an answer or a mark on that page settles", async () => {
  const files = {
    "a.html": "<p class=lead>Fresh</p><p class='price amount'>12 euros</p>",
    "b.html": "<p class=lead>Old</p><p class=price>8 euros</p><p class=amount>9 euros</p>",
  };
  const answered = await session(files, ["mark .price cost", "answer 2", "save s.kdl", "load s.kdl", "questions"], "a.html", "b.html");
  assert.match(answered.transcript, /What is cost on b\.html \(page 2\)\?.*\n +1 +"8 euros" +now\n +2 +"9 euros"\n[^]*Nothing is in doubt/);
  assert.deepEqual(answered.data, [{ cost: "12 euros" }, { cost: "9 euros" }]);
  assert.deepEqual(JSON.parse(answered.folder.read("s.examples.json"))[1], { page: "b.html", data: { cost: "9 euros" }, complete: true });
  const settled = await session(files, ["mark .price cost", "page 2", "mark .amount cost"], "a.html", "b.html");
  assert.deepEqual(settled.data, [{ cost: "12 euros" }, { cost: "9 euros" }]);
});

test("why lists candidates, pick takes one, and undo and redo retrace it", async () => {
  const page = "<main><p class=title itemprop=name>Onion tart</p><p>Serves four</p></main>";
  const [plain, picked, undone, redone] = await Promise.all(
    [["why title"], ["pick title 2"], ["pick title 2", "undo"], ["pick title 2", "undo", "redo"]].map((lines) =>
      session(page, ["mark p title", ...lines]),
    ),
  );
  assert.equal(/css \{? ?#?"(.*?)"#?(?:;| \}|\n)/.exec(picked.schema)![1], /^2 {2}(.*) {2}\(cost/m.exec(plain.transcript)![1]);
  assert.notEqual(picked.schema, plain.schema);
  assert.deepEqual([undone.schema, redone.schema], [plain.schema, picked.schema]);
});

test("suggestions can be accepted, some now and some later", async () => {
  const { transcript, data } = await session(shopPages, ["suggest", "accept origin", "accept url"], "oolong.html");
  assert.match(transcript, /origin .*Anxi, China/);
  assert.deepEqual(Object.values(data[0]), [shopTeas["oolong.html"].map(({ origin, url }) => ({ origin, url }))]);
});

test("a mistake names its line, changes nothing, and makes the exit code 1", async () => {
  const mistakes = {
    "fnd Sencha": "repl-usage",
    "mark 1": "repl-usage",
    "mark 9 name": "node-missing",
    "find Nothing": "node-missing",
    "try p[": "selector-invalid",
    "why nme": "field-unknown",
    "mark h1 a.b": "field-name-invalid",
    "type title number": "mark-type",
    "mark br line": "mark-empty",
    "part title Leek": "mark-part-missing",
    "open gone.html": "file-not-found",
    redo: "history-empty",
    "save gone/s.kdl": "file-unwritable",
  };
  const lines = ["# a comment", "mark h1 title", ...Object.keys(mistakes), "preview", "quit", "fnd"];
  const { code, stdout, stderr } = await script(workspace({ "a.html": "<h1>Onion tart</h1><br>" }), lines, "a.html");
  assert.equal(code, 1);
  const reported = [...stderr.matchAll(/^-:(\d+):1: error\[(.*?)\]/gm)].map(([, line, name]) => [lines[Number(line) - 1], name]);
  assert.deepEqual(reported, Object.entries(mistakes));
  assert.match(stdout, /title\nOnion tart\n$/);
});

test("page text cannot steer the terminal", async () => {
  const { stdout } = await script(
    workspace({ "a.html": '<h1 class="a\x1b[2J">Tart\x1b[31m\x07</h1>' }),
    ["find Tart", "show 1", "mark h1 title", "outline", "why title", "preview", "schema"],
    "a.html",
  );
  assert.match(stdout, /Tart/);
  assert.doesNotMatch(stdout, /[\x07\x1b]/);
});

test("saved examples show a list's first items, and teach infer the same", async () => {
  const lines = ["find Kukicha", "mark 1 name", "find Hojicha", "mark 1 name", "find £29.00", "mark 1 price", ...NO_ADVERT, "save s.kdl"];
  const { folder, data } = await session(shopPages, lines, "green.html");
  assert.deepEqual(JSON.parse(folder.read("s.examples.json"))[0].data.items, data[0].items.slice(0, 9));
  await folder.selby("infer", "--examples", "s.examples.json", "-o", "again.kdl");
  assert.deepEqual(JSON.parse((await folder.selby("run", "again.kdl", "green.html")).stdout), data[0]);
  assert.equal((await folder.selby("health", "s.kdl", "black.html", "--examples", "s.examples.json")).code, 0);
});

test("saved work is loaded exactly, from any folder, and can be carried on", async () => {
  const { folder, schema } = await session(
    { ...shopPages, "out/.keep": "" },
    [...NAMES, ...NO_ADVERT, "pick name 2", "save out/s.kdl"],
    "green.html",
    "black.html",
  );
  const saved = folder.read("out/s.examples.json");
  assert.equal(JSON.parse((await script(folder, ["load out/s.kdl", "save"], "--json")).stdout).schema, schema);
  assert.equal(folder.read("out/s.examples.json"), saved);
  assert.equal((await script(folder, ["load out/s.examples.json", "mark h1 title", "save"])).code, 0);
  assert.match(folder.read("out/s.kdl"), /title/);
  folder.write("green.html", `<p>New</p>${shopPages["green.html"]}`);
  assert.equal((await script(folder, ["load out/s.kdl"])).stderr, "");
});

test("a page that has moved or changed costs only the marks that find no place on it", async () => {
  const page = (title, by) => `<h1>${title}</h1><p class=by>${by}</p>`;
  const files = { "old/a.html": page("Tart", "Desk"), "old/b.html": page("Pie", "Guest") };
  const { folder, schema } = await session(files, ["mark h1 title", "mark p by", "page 2", "mark p by", "save s.kdl"], "old");
  renameSync(folder.path("old"), folder.path("new"));
  folder.write("new/b.html", page("Pie", "Someone else"));
  const { diagnostics, ...loaded } = JSON.parse((await script(folder, ["load s.kdl", "page", "save"], "new", "--json")).stdout);
  assert.deepEqual([loaded.ok, loaded.schema, diagnostics.map(({ code }) => code)], [true, schema, ["work-stale"]]);
  assert.match(loaded.transcript, /new\/a\.html \* +2 marks\n2 +new\/b\.html\n/);
  assert.equal(JSON.parse(folder.read("s.examples.json"))[0].page, "new/a.html");
});

test("a written schema opens with its own examples, which saving keeps, and fields names the pages where one is empty", async () => {
  const files = {
    "a.html": "<h1>Tart</h1><p class=by>Desk</p>",
    "b.html": "<h1>Pie</h1>",
    "s.kdl": '// Mine.\nstruct Recipe {\n  title { css "h1"; text }\n}\n',
    "s.examples.json": '[{"page": "b.html", "data": {"title": "Pie"}}]',
  };
  const { folder, transcript } = await session(
    files,
    ["load s.kdl", "mark p by", "save", "load s.kdl", "save", "fields"],
    "a.html",
    "b.html",
  );
  assert.match(transcript, /^by +text +\.by +1 of 2 pages +2$/m);
  assert.ok(folder.read("s.kdl").startsWith(files["s.kdl"].slice(0, -2)));
  assert.deepEqual(
    JSON.parse(folder.read("s.examples.json")).map(({ data }) => data),
    [{ title: "Pie" }, { by: "Desk" }],
  );
});

test("any node of a record rejects it, restore brings it back, and a badge can be a flag", async () => {
  const lines = [...NAMES, "find Sale", "mark 1 sale", "type sale flag", "find From our partners", "reject 1 items"];
  const rejected = await session(shopPages, lines, "green.html");
  assert.deepEqual(
    rejected.data[0].items.slice(0, 4),
    ["Sencha", "Dragon Well", "Genmaicha", "Gyokuro"].map((name) => ({ name, sale: name === "Genmaicha" })),
  );
  const restored = await session(shopPages, [...lines, "restore 1"], "green.html");
  assert.equal(restored.data[0].items[3].name, "Cast-iron teapot");
});

test("saving keeps an edit that it has loaded, and replaces someone else's file only when forced", async () => {
  const { folder } = await session("<h1>Tart</h1><p class=by>Desk</p>", ["mark h1 title", "save s.kdl"]);
  folder.write("s.kdl", `// mine\n${folder.read("s.kdl")}`);
  folder.write("u.kdl", "// mine\n");
  const { stderr } = await script(folder, ["load s.kdl", "mark p by", "save", "save u.kdl"]);
  assert.equal(stderr.match(/save-would-overwrite/g)?.length, 1);
  assert.match(folder.read("s.kdl"), /^\/\/ mine\n[^]*by \{/);
  assert.deepEqual([folder.read("u.kdl"), existsSync(folder.path("u.examples.json"))], ["// mine\n", false]);
  assert.equal((await script(folder, ["load s.kdl", "save u.kdl --force"])).code, 0);
  assert.deepEqual([folder.read("u.kdl"), folder.read("u.kdl.bak")], [folder.read("s.kdl"), "// mine\n"]);
});

test("a page without a file of its own is saved beside the schema", async (t) => {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(Buffer.from("<meta charset=windows-1252><h1>Caf\xe9</h1>", "latin1")),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const { folder } = await session(
    {},
    ["mark h1 title", "save s.kdl"],
    `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    "--allow-private-hosts",
  );
  assert.deepEqual(JSON.parse((await script(folder, ["load s.kdl"], "--json")).stdout).entries[0].data, { title: "Café" });
});

test("a step on a very long list shows its values, and leaves the families to selectors", async () => {
  const page = `<ul class="teas">${Array.from({ length: 301 }, (_, n) => `<li>Tea ${n}`).join("")}</ul>`;
  const { transcript } = await session(page, ["mark li teas[]"]);
  assert.match(transcript, /301 nodes; selectors teas .*\n.*301 values/);
  assert.doesNotMatch(transcript, /absolute/);
});
