import assert from "node:assert/strict";
import { test } from "node:test";
import { drop, rename, retype } from "../src/workbench/edits.ts";
import { accept, suggestionsFor, untaken } from "../src/workbench/suggestions.ts";
import { POSTS, THREAD } from "./support/forum.ts";
import { pagesOf, truthOf } from "./support/studio.ts";
import { benchOn } from "./support/workbench.ts";

/** A workbench on a case of the corpus, and the expected records of its first page. */
async function caseOf(name: string) {
  const { "a.html": first, ...others } = pagesOf(name);
  const bench = await benchOn(first, ...Object.values(others));
  const listIn = (data) => Object.values(data).find(Array.isArray)!;
  const columns = (records, ...names: string[]) => records.map((record) => names.map((key) => record[key]));
  return {
    ...bench,
    records: listIn(truthOf(name)["a.html"] ?? {}),
    /** Compares some fields with the truth, on both pages. */
    assertRight(...names: string[]) {
      const wanted = ["a.html", "b.html"].map((page) => columns(listIn(truthOf(name)[page]), ...names));
      assert.deepEqual(
        bench.data().map((data) => columns(listIn(data), ...names)),
        wanted,
      );
    },
  };
}

const labels = (offers) => offers.map(({ label }) => label);

test("the likeliest offer is a list for a record's value, and a single field for a headline or a labelled fact", async () => {
  const facts = "<table><tr><th>Origin<td>Japan<tr><th>Picked<td>Spring<tr><th>Leaf<td>Rolled</table>";
  assert.match(labels(await (await benchOn(THREAD)).offers(POSTS[1].text))[0], /^New list/);
  const { offers } = await benchOn(`<h1>Sencha</h1>${facts}`);
  for (const text of ["Sencha", "Spring"]) assert.equal(labels(await offers(text))[0], "New field from just this text");
});

test("a second click makes a list, also where the first post has other markup, and under row spans", async () => {
  const forum = await benchOn(THREAD);
  await forum.choose(POSTS[0].text, /just this/, "text");
  await forum.choose(POSTS[1].text);
  await forum.choose("Tobias", /./, "author");
  assert.deepEqual(forum.data(), [{ items: POSTS.map(({ text, author }) => ({ text, author })) }]);

  const table = await caseOf("table-rowspan");
  await table.choose("Letter", /just this/, "service");
  await table.choose("Card");
  assert.deepEqual(
    table.data()[0].service,
    table.records.map(({ service }) => service),
  );
});

test("a second tag in a record makes a list there, and not another column", async () => {
  const { choose, data } = await benchOn(THREAD);
  await choose("Tobias", /./, "author");
  await choose("solved", /New field in each record/, "tags");
  await choose("thanks");
  assert.deepEqual(
    Object.values(data()[0])[0],
    POSTS.map(({ author, tags }) => ({ author, tags })),
  );
});

test("a third value of a record that spans siblings is a new field", async () => {
  const { choose, assertRight } = await caseOf("two-row-records");
  await choose("On sorting socks", /./, "title");
  await choose("Computing", /./, "subjects");
  await choose("A linear method is given.", /./, "abstract");
  assertRight("title", "subjects", "abstract");
});

test("optional values and sale prices come out right from one click each", async () => {
  const { bench, choose, id, assertRight } = await caseOf("shop-utility-classes");
  await choose("56.95", /./, "price");
  await bench.apply(retype(id("price"), "number"));
  await choose(["4.2", "4.2"], /in each record/, "rating");
  await bench.apply(retype(id("rating"), "number"));
  await choose("Sold out", /in each record/, "badge");
  assertRight("price", "rating", "badge");
});

test("a price is the current one, also where the page spells out the old one beside it", async () => {
  const { bench, choose, id, records, assertRight } = await caseOf("shop-blog-plugin");
  await choose(records[0].name, /./, "name");
  await choose("19.99", /./, "price");
  await bench.apply(retype(id("price"), "number"));
  assertRight("name", "price");
});

test("a badge that shares its markup with others becomes a flag", async () => {
  const { choose, records, assertRight } = await caseOf("shop-hosted-theme");
  await choose(records[1].title, /./, "title");
  await choose(records[1].title, /this link/, "link");
  await choose("Sold out", /yes or no/, "soldOut");
  assertRight("title", "link", "soldOut");
});

test("a carousel with the markup of the list is left out by one click, which keeps every link", async () => {
  const cards = (...names: string[]) =>
    names.map((name) => `<li class=card><a class=name href="/${name}">${name}</a> <b class=price>£9</b>`).join("");
  const { choose, data } = await benchOn(
    `<div class=top><ul class=grid>${cards("Plaid", "Throw")}</ul></div><div class=all><ul class=grid>${cards("Beret", "Cap", "Hood", "Snood")}</ul></div>`,
  );
  await choose("Cap", /New list/, "name");
  await choose("Cap", /this link/, "link");
  await choose("Throw", /^Not these 2 records/);
  assert.deepEqual(
    Object.values(data()[0])[0],
    ["Beret", "Cap", "Hood", "Snood"].map((name) => ({ name, link: `/${name}` })),
  );
});

test("steps that are items on one page and paragraphs on the next are one field", async () => {
  const page = (steps: string) => `<h1>Tart</h1><p class=intro>Quick to make.</p><div class=preparation>${steps}</div>`;
  const { choose, data } = await benchOn(page("<ol><li>Slice.<li>Warm.<li>Bake.</ol>"), page("<p>Peel.<p>Boil.<p>Mash."));
  await choose("Slice.", /New list/, "steps");
  await choose("Peel.", /^Use as steps/);
  assert.deepEqual(data(), [{ steps: ["Slice.", "Warm.", "Bake."] }, { steps: ["Peel.", "Boil.", "Mash."] }]);
});

test("a mistaken mark can be replaced by starting its field again", async () => {
  const page = (n) => `<h1>Tart ${n}</h1><p class=by>Cook ${n}</p>`;
  const { choose, data } = await benchOn(page(1), page(2));
  await choose("Tart 1", /./, "by");
  await choose("Cook 2", /^Start by again/);
  assert.deepEqual(data(), [{ by: "Cook 1" }, { by: "Cook 2" }]);
});

test("a rejected record stays out when the first field is renamed or deleted", async () => {
  const { bench, choose, id, data } = await benchOn(pagesOf("tea-shop")["green.html"]);
  await choose("Sencha", /./, "name");
  await choose("£12.50", /./, "price");
  await choose("Cast-iron teapot");
  await bench.apply(rename(id("name"), "tea"));
  await bench.apply(drop(id("tea")));
  assert.deepEqual(
    Object.values(data()[0])[0].map(({ price }) => Number(price.slice(1))),
    truthOf("tea-shop")["green.html"].teas.map(({ price }) => price),
  );
});

test("taking one suggestion from embedded data leaves the others, and a lazy image is suggested by its real address", async () => {
  const event = await caseOf("value-in-json-ld");
  const all = await suggestionsFor(event.pages[0], event.pages);
  const embedded = all.filter(({ values }) => values[0].mark.element.tag === "script");
  await event.bench.apply(accept(embedded.slice(0, 1)));
  assert.deepEqual(untaken(event.bench, embedded), embedded.slice(1));
  assert.ok(embedded.length > 1);

  const shop = await caseOf("shop-utility-classes");
  await shop.bench.applyWhatFits(accept(await suggestionsFor(shop.pages[0], shop.pages)));
  shop.assertRight("image");
});
