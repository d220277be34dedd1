import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "./support/cli.ts";
import {
  BLACK,
  FERRY,
  GREEN,
  KETTLE,
  listedFacts,
  newArticle,
  newGrid,
  oldArticle,
  oldFacts,
  oldGrid,
  ORCHARD,
  plain,
  refittedArticle,
  TEAPOT,
} from "./support/redesigns.ts";

/** A folder with an old page, a new one, and the schema that `infer` learns from the old. */
async function learnt(old: string, data: unknown, page: string) {
  const space = workspace({ "old.html": old, "new.html": page, "examples.json": JSON.stringify([{ page: "old.html", data }]) });
  assert.equal((await space.selby("infer", "--examples", "examples.json", "-o", "s.kdl")).code, 0);
  const value = async (name: string) => JSON.parse((await space.selby("run", "s.kdl", name)).stdout);
  const repair = () => space.selby("repair", "s.kdl", "new.html", "--examples", "examples.json", "-o", "s.kdl");
  const into = (name: string, ...fields: string[]) =>
    space.selby("infer", name, ...fields.flatMap((field) => ["--field", field]), "--into", "s.kdl", "-o", "s.kdl");
  return { ...space, value, repair, into };
}

const grid = () =>
  learnt(oldGrid("Green teas", GREEN), { title: "Green teas", teas: plain(GREEN).slice(0, 2) }, newGrid("Black teas", BLACK));

test("repair mends an inferred grid in place, and shows the difference with its evidence", async () => {
  const { repair, value } = await grid();
  const { code, stdout, stderr } = await repair();
  assert.deepEqual([code, stdout], [0, ""]);
  assert.match(stderr, /^s\.kdl:\d+\n- .*\n\+ /m);
  assert.match(stderr, /teas\[\]\.price: it is empty on the new pages\n {2}now .*9\.5\n {2}because /);
  assert.deepEqual(await value("new.html"), { title: "Black teas", teas: plain(BLACK) });
});

test("repair mends an inferred table", async () => {
  const { repair, value } = await learnt(oldFacts("Kettle", KETTLE), { maker: "Holloway", weight: 980 }, listedFacts("Teapot", TEAPOT));
  assert.equal((await repair()).code, 0);
  assert.deepEqual(await value("new.html"), { maker: "Brandt and Daughters", weight: 420 });
});

test("a field that stays broken exits 1, the rest is written, and infer --into settles it", async () => {
  const page = newArticle(ORCHARD).replaceAll("Credits-writer", "Credits-one");
  const { repair, value, into, read, write } = await learnt(oldArticle(FERRY), FERRY, page);
  write("s.kdl", `\ufeff// Kept by hand.\n${read("s.kdl")}`.replaceAll("\n", "\r\n").replaceAll("    ", "\t"));
  const { code, stderr } = await repair();
  assert.equal(code, 1);
  assert.match(stderr, /error\[repair-failed\]: author: /);
  assert.deepEqual(await value("new.html"), { ...ORCHARD, author: null });
  assert.equal((await into("new.html", "author=Tobias Wren")).code, 0);
  assert.deepEqual(await value("new.html"), ORCHARD);
  assert.match(read("s.kdl"), /^\ufeff\/\/ Kept by hand\.\r\n/);
  assert.doesNotMatch(read("s.kdl"), /[^\r]\n|\n\t* /);
});

test("repair needs pages and examples, and leaves a faulty schema as it is", async () => {
  const { selby, json, write, read } = await grid();
  assert.equal((await selby("repair", "s.kdl", "new.html")).code, 2);
  assert.equal((await selby("repair", "s.kdl", "--examples", "examples.json")).code, 2);
  write("s.kdl", "struct Page { title { txet } }");
  assert.equal((await json("repair", "s.kdl", "new.html", "--examples", "examples.json", "-o", "s.kdl")).ok, false);
  assert.equal(read("s.kdl"), "struct Page { title { txet } }");
});

const EDITED = `// The tea shop.
(list)struct Item {
  @split-doc { css-all ".product" } // one card
  name { css "h2"; text; upper }
}

// The whole page.
struct Shop { items { nested Item } }
`;

test("infer --into adds fields to a page and to its records, and keeps every other byte", async () => {
  const { into, write, read, value } = await grid();
  write("s.kdl", EDITED);
  assert.equal((await into("old.html", "Page title=Green teas", "items[].price:=12.5", "items[].price:=8")).code, 0);
  assert.deepEqual(await value("old.html"), {
    "Page title": "Green teas",
    items: GREEN.map(({ name, price }) => ({ name: name.toUpperCase(), price })),
  });
  let at = 0;
  for (const line of EDITED.replace("Item } }", "Item }").split("\n")) assert.ok((at = read("s.kdl").indexOf(line, at)) >= 0, line);
});

test("infer --into leaves a field that already gives the example, and brings a new list's struct under a free name", async () => {
  const { into, write, read, value } = await grid();
  write("s.kdl", EDITED.replaceAll("Item", "Links"));
  await into("old.html", "items[].name=SENCHA");
  assert.equal(read("s.kdl"), EDITED.replaceAll("Item", "Links"));
  await into("old.html", "links[].label=Home", "links[].url=/", "links[].label=About us", "links[].url=/about");
  assert.match(read("s.kdl"), /struct Links2 [^]*\/\/ The whole page\.\nstruct Shop/);
  assert.equal((await value("old.html")).links.length, 3);
});

test("infer --into adds a row to a table, and refuses a value outside it", async () => {
  const { into, value, read } = await learnt(
    oldFacts("Kettle", KETTLE),
    { maker: "Holloway", colour: "Slate grey" },
    oldFacts("Teapot", TEAPOT),
  );
  assert.equal((await into("old.html", "weight:=980")).code, 0);
  assert.deepEqual(await value("new.html"), { maker: "Brandt and Daughters", colour: "Celadon", weight: 420 });
  const before = read("s.kdl");
  assert.match(before, /match \{ eq "Weight" \}[^]*\bto-number\b/);
  assert.match((await into("old.html", "title=Kettle")).stderr, /into-misfit/);
  assert.match((await into("old.html", "origin=Peru")).stderr, /value-not-found/);
  assert.equal(read("s.kdl"), before);
});

test("infer --into opens the guard to the page that it is shown", async () => {
  const { into, value } = await learnt(oldArticle(FERRY), FERRY, refittedArticle(ORCHARD));
  assert.equal((await into("new.html", "author=Tobias Wren")).code, 0);
  assert.equal((await value("new.html")).author, "Tobias Wren");
});

const CALLS = `<table><tr><th>Port<th>Ship<tr><td class="port">Leith<td>Marigold<tr><td class="port">Hull<td>Petrel</table>`;

test("infer --into keeps the records of a list that skips its empty ones", async () => {
  const schema =
    '(list)struct Calls skip-empty=#true {\n    @split-doc { css-all "tr" }\n    port { css ".port"; text; fallback #null }\n}\n';
  const { selby } = workspace({ "calls.html": CALLS, "s.kdl": schema });
  const { stdout } = await selby("infer", "calls.html", "--field", "[].ship=Marigold", "--into", "s.kdl");
  assert.ok(stdout.startsWith(`${schema.slice(0, -2)}    ship {`), stdout);
});

test("infer --into adds no field to a bare @value, but learns the field that leads to it again", async () => {
  const bare = '(list)struct Ports {\n    @split-doc { css-all ".port" }\n    @value { text }\n}\n';
  const { selby } = workspace({ "calls.html": CALLS, "bare.kdl": bare, "s.kdl": `${bare}struct Page { ports { nested Ports } }\n` });
  assert.match(
    (await selby("infer", "calls.html", "--field", "[].ship=Marigold", "--into", "bare.kdl")).stderr,
    /into-misfit[^]*bare @value/,
  );
  await selby(
    "infer",
    "calls.html",
    "--field",
    "ports[].ship=Marigold",
    "--field",
    "ports[].ship=Petrel",
    "--into",
    "s.kdl",
    "-o",
    "s.kdl",
  );
  assert.deepEqual(JSON.parse((await selby("run", "s.kdl", "calls.html")).stdout), { ports: [{ ship: "Marigold" }, { ship: "Petrel" }] });
});
