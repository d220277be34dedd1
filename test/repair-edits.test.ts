import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "./support/cli.ts";

/** A folder with a page and the schema that `infer` learns from it. */
async function learnt(files: Record<string, string>, data: unknown) {
  const space = workspace({ ...files, "examples.json": JSON.stringify([{ page: "old.html", data }]) });
  assert.equal((await space.selby("infer", "--examples", "examples.json", "-o", "s.kdl")).code, 0);
  return {
    ...space,
    value: async (page: string) => JSON.parse((await space.selby("run", "s.kdl", page)).stdout),
    repair: () => space.json("repair", "s.kdl", "new.html", "--examples", "examples.json", "-o", "s.kdl"),
    into: (...fields: string[]) =>
      space.json("infer", "old.html", ...fields.flatMap((field) => ["--field", field]), "--into", "s.kdl", "-o", "s.kdl"),
  };
}

const LOTS = [
  { name: "Brass lamp", bid: "£14", ship: null },
  { name: "Oak stool", bid: "£32", ship: null },
  { name: "Tin robot", bid: "£58", ship: "Ships in two days" },
  { name: "Glass jug", bid: "£9", ship: null },
  { name: "Wall clock", bid: "£41", ship: "Collection only" },
];
const AUCTION = `<h1>Lots</h1><ul>${LOTS.map(
  ({ name, bid, ship }) => `<li class="lot"><h2>${name}</h2><b class="bid">${bid}</b>${ship ? `<i class="ship">${ship}</i>` : ""}</li>`,
).join(
  "",
)}</ul><div class="sold">${["Iron gate", "Silk fan"].map((name) => `<p><a href="/${name[0]}">${name}</a><em>${name[0]}7</em></p>`).join("")}</div>`;
const auction = () => learnt({ "old.html": AUCTION }, { lots: LOTS.slice(0, 2).map(({ name, bid }) => ({ name, bid })) });

test("--into adds a column that only later records have, and keeps every row", async () => {
  const { into, value } = await auction();
  assert.equal((await into("lots[].ship=Ships in two days")).ok, true);
  assert.deepEqual(await value("old.html"), { lots: LOTS });
});

test("--into refuses values that would change the other fields, and writes nothing", async () => {
  const { into, read } = await auction();
  const before = read("s.kdl");
  const { error } = await into("lots[].name=Iron gate", "lots[].name=Silk fan");
  assert.equal(error.code, "into-changes-field");
  assert.match(error.message, /lots\[\]\.bid/);
  assert.equal(read("s.kdl"), before);
});

const crate = (width: number, height: number) => `<h1>Crate</h1><div><span>${width}</span> by <span>${height}</span></div>`;

for (const steps of [[["width=10", "height=10"]], [["width=10"], ["height=10"]]]) {
  test(`--into gives two fields with one value an element each, in ${steps.length} step(s)`, async () => {
    const { into, value } = await learnt({ "old.html": crate(10, 10), "new.html": crate(3, 8) }, { title: "Crate" });
    for (const fields of steps) assert.equal((await into(...fields)).ok, true);
    assert.deepEqual(await value("new.html"), { title: "Crate", width: "3", height: "8" });
  });
}

test("run is silent on the pages that a schema was learnt from, and warns of a page that lacks a field", async () => {
  const { into, json, write } = await auction();
  await into("note=Iron gate");
  write("new.html", AUCTION.replaceAll('class="bid"', 'class="offer"'));
  const [old, changed] = (await json("run", "s.kdl", "old.html", "new.html")).entries;
  assert.equal(old.warnings, undefined);
  assert.deepEqual(
    changed.warnings.map(({ code, field }) => [code, field]),
    [["field-missing", "lots[].bid"]],
  );
});

test("repair does not take the old product in a teaser for the name, where the h1 is the site's name", async () => {
  const shop = (body: string) => `<title>Camp Supply</title><h1>Camp Supply</h1><main>${body}</main>`;
  const old = shop('<div class="product-name">Ridge Two Tent</div><p class="cost">£240.00</p>');
  const page = shop(`<h2 class="Item-title">Summit Gas Stove</h2><p class="cost">£55.00</p>
    <section><h3>Frequently bought together</h3><div class="Combo"><a href="/p/ridge"><span class="Combo-name">Ridge Two Tent</span></a></div></section>`);
  const { repair, value, write } = await learnt({ "old.html": old, "new.html": page }, { name: "Ridge Two Tent", price: "£240.00" });
  await repair();
  assert.ok([null, "Summit Gas Stove"].includes((await value("new.html")).name));
  write("s.kdl", 'struct Page { name { css "[class*=name]"; text } }');
  const { fields } = await repair();
  assert.ok(fields[0].status === "broken" || fields[0].value === "Summit Gas Stove", JSON.stringify(fields));
});

for (const caption of ["figcaption", 'p class="photo-caption"']) {
  test(`repair does not take captions (${caption}) for the body`, async () => {
    const lines = (topic: string, count: number) =>
      Array.from({ length: count }, (_, at) => `${topic} number ${at + 1} tells in plain words what happened at the harbour that day.`);
    const paragraphs = (texts: string[]) => texts.map((text) => `<p>${text}</p>`).join("");
    const old = `<h1>The ferry sails</h1><div class="story-body">${paragraphs(lines("Passage", 5))}</div>`;
    const photos = lines("Picture", 6).map((text) => `<figure><img src="/a.jpg"><${caption}>${text}</${caption.split(" ")[0]}></figure>`);
    const body = lines("Section", 3);
    const page = `<h1>The quay reopens</h1><div class="story-photos">${photos.join("")}</div><div class="Prose">${paragraphs(body)}</div>`;
    const { repair, value } = await learnt({ "old.html": old, "new.html": page }, { title: "The ferry sails", body: lines("Passage", 2) });
    await repair();
    const got = (await value("new.html")).body;
    assert.deepEqual(got, got.length === 0 ? [] : body);
  });
}

test("repair finds a list whose markup shares nothing with the old one, by the discovered columns", async () => {
  const rows = ["Walnut desk", "Pine shelf", "Birch bench", "Cherry chest"].map((name, at) => ({
    name,
    bid: `£${120 + 35 * at}`,
    url: `/item/${at + 1}.html?from=list`,
  }));
  const cards = rows.map(
    ({ name, bid, url }) =>
      `<div class="x1"><a href="${url}"><img src="/i${url.length}${bid}.jpg"></a><div><span>${bid}</span></div><a href="${url}">${name}</a></div>`,
  );
  const old = AUCTION.replace(/<h2>(\w+) (\w+)<\/h2>/g, '<h2><a href="/lots/$2">$1 $2</a></h2>');
  const shown = LOTS.slice(0, 2).map(({ name, bid }) => ({ name, bid, url: `/lots/${name.split(" ")[1]}` }));
  const { repair, value } = await learnt({ "old.html": old, "new.html": `<h1>Lots</h1><main>${cards.join("")}</main>` }, { lots: shown });
  assert.equal((await repair()).ok, true);
  assert.deepEqual(await value("new.html"), { lots: rows });
});

test("repair knows a column by its old values, on a page at another address", async () => {
  const teas = [
    { name: "Sencha", origin: "Shizuoka, Japan" },
    { name: "Keemun", origin: "Anhui, China" },
    { name: "Uva", origin: "Badulla, Sri Lanka" },
  ];
  const list = (inside: (origin: string) => string) =>
    `<ul>${teas.map(({ name, origin }, at) => `<li class="tea"><h2>${name}</h2>${inside(origin).replace("£", `<b>£${at + 5}</b>`)}</li>`).join("")}</ul>`;
  const files = {
    "old.html": list((origin) => `<p class="origin">${origin}</p>£`),
    "new.html": list((origin) => `£<div><em class="grown-in">${origin}</em></div>`),
  };
  const { repair, value } = await learnt(files, { teas: teas.slice(0, 2) });
  assert.equal((await repair()).ok, true);
  assert.deepEqual(await value("new.html"), { teas });
});
