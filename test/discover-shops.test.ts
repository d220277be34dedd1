import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, workspace } from "./support/cli.ts";

/** Discovers a schema on the pages of a case of the corpus, and gives what it extracts from each. */
async function discovered(name: string) {
  const { selby } = workspace({});
  const pages = join(ROOT, "corpus", name, "pages");
  assert.equal((await selby("infer", pages, "-o", "found.kdl")).code, 0);
  const { stdout } = await selby("run", "found.kdl", pages, "--format", "jsonl");
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).data);
}

function column(records, name: string) {
  return records.slice(0, 3).map((record) => record[name]);
}

test("a price with a sign and a code is told from the struck one, and a title loses its words for screen readers", async () => {
  const [{ title, products }] = await discovered("shop-hosted-theme");
  assert.equal(title, "Hats");
  assert.deepEqual(column(products, "price"), [72, 36.95, 108.99]);
  assert.deepEqual(column(products, "price_text"), ["$72.00 USD", "$36.95 USD", "$108.99 USD"]);
  assert.deepEqual(column(products, "old_price"), [95, null, null]);
});

test("a price that is drawn again in large and small digits is read once", async () => {
  const [{ items }] = await discovered("search-marketplace");
  assert.deepEqual(column(items, "price"), [31.5, 21.95, 22]);
  assert.deepEqual(column(items, "old_price"), [null, 30, null]);
  assert.ok(!Object.values(items[0]).includes("$3150"));
});

test("more cards under a heading of their own are left out, and a background is a record's image", async () => {
  const [{ items }] = await discovered("search-classifieds");
  assert.equal(items.length, 20);
  assert.deepEqual(column(items, "image"), ["https://img.rastro.example/cqtTb4.jpg", "https://img.rastro.example/wLaXfH.jpg", null]);
});

test("a record's footer gives its date and tags, however few it holds", async () => {
  const [{ items }] = await discovered("search-docs-instant");
  assert.deepEqual(column(items, "date"), ["Updated 27 May 2030", "Updated 23 Jun 2030", null]);
  assert.deepEqual(column(items, "chips"), [["setup", "howto"], ["legacy", "api"], []]);
});

test("a value loses its label for screen readers, and a random class names nothing", async () => {
  const [, { items }] = await discovered("search-jobs-styled");
  assert.deepEqual(Object.keys(items[0]), ["text", "title", "url", "company_name", "location", "salary", "note"]);
  assert.equal(items[0].note, "Today");
});

test("a link with the class next leads to the next page", async () => {
  const [{ next_page }] = await discovered("shop-enterprise-catalogue");
  assert.equal(next_page, "https://werkbank.example/sagen.html?p=2");
});

test("a price in parts is found, and a fact that a page lacks is not taken from the cards below", async () => {
  const pages = await discovered("shop-detail-grocery");
  assert.deepEqual(column(pages, "price"), [5.49, 2.15, 13.9]);
  assert.deepEqual(column(pages, "origine"), ["Pyrénées", null, "Pérou"]);
});

test("an instalment is not the price, nor a teaser's old price the product's", async () => {
  const pages = await discovered("shop-detail-tabs");
  assert.ok(!Object.values(pages[0]).includes(72.25));
  assert.deepEqual(column(pages, "price"), [289, 1249.95, 64.5]);
  assert.deepEqual(column(pages, "old_price"), [349.5, null, 80]);
  assert.deepEqual(column(pages, "rating"), [4.6, null, 3.9]);
});
