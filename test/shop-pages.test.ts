import assert from "node:assert/strict";
import { test } from "node:test";
import { nextPageOf } from "../src/discover/next-page.ts";
import { parseHtml } from "../src/dom/parse.ts";
import { compile, infer } from "../src/index.ts";
import { locate } from "../src/locate/occurrences/occurrences.ts";
import { workspace } from "./support/cli.ts";
import { assertColumn, inElement, learnFrom, pageOf, recordsOf } from "./support/learning.ts";

async function discovered(samples: string[]) {
  const { schema } = await infer({ samples });
  const { program } = await compile(schema!);
  return Promise.all(samples.map(async (page) => JSON.parse(JSON.stringify((await program!.run(page)).value))));
}

function prices(now: number, was?: number) {
  return `<div>${was ? `<span class="line-through">$${was}.00</span> ` : ""}<span class="text-xl">$${now}.00</span></div>`;
}

/** A product's page, in utility classes, with teasers of which one is on sale. */
function product(name: string, now: number, was?: number, teaserWas: number | null = 70 + now) {
  const teaser = (title: string, price: string) => `<div class="p-2"><a href="/${title}">${title} with a long handle</a>${price}</div>`;
  return `<!doctype html><html lang="en"><title>${name}</title><div class="cookie">We use cookies</div>
    <div class="grid"><div><h1>${name}</h1>${prices(now, was)}<p>The ${name} is made of steel.</p></div></div>
    <h3>You may also like</h3><div class="flex">${teaser("Rake", prices(41))}${teaser("Hoe", prices(52, teaserWas ?? undefined))}</div>`;
}

test("a page that is not on sale does not take the prices of a teaser that is", async () => {
  const samples = [product("Fork", 21), product("Trowel", 9), product("Shears", 30, 35)];
  const { run } = await learnFrom(product("Spade", 18, 24, null), { price: 18, was: 24 }, { samples });
  assert.deepEqual(await Promise.all(samples.map(run)), [
    { price: 21, was: null },
    { price: 9, was: null },
    { price: 30, was: 35 },
  ]);
});

test("a discovered old price is the product's own", async () => {
  const found = await discovered([product("Long-handled digging fork", 21), product("Trowel", 9), product("Shears", 30, 35)]);
  assert.deepEqual(
    found.map(({ old_price }) => old_price),
    [null, null, 35],
  );
});

test("a price's text keeps raised cents apart", async () => {
  const cards = [9, 14, 120, 33, 7, 61].map(
    (whole) => `<a href="/p/${whole}">View</a><span class="cost"><sup>$</sup>${whole}<sup>95</sup></span>`,
  );
  const [{ items }] = await discovered([recordsOf(cards)]);
  assert.deepEqual([items[0].price, items[0].price_text], [9.95, "$9⁹⁵"]);
});

test("an icon that points forward leads to the next page, and a double one does not", () => {
  const link = (start: number, icon: string) => `<a href="?start=${start}"><svg><use href="#${icon}"/></svg></a>`;
  const nextOf = (pager: string) => nextPageOf(parseHtml(pageOf(pager), { name: "list", url: "https://shop.example/t?start=8" }))?.value;
  assert.equal(nextOf(link(0, "chevron-left") + link(80, "chevrons-right") + link(16, "chevron-right")), "https://shop.example/t?start=16");
  assert.equal(nextOf(link(0, "chevron-left")), undefined);
});

test("the menu of a page laid out with tables is not its list, and its bold title is found", async () => {
  const menu = ["Start", "Red wine", "White wine", "Sparkling", "Terms", "Imprint"].map(
    (word, at) => `<a href="x.php?k=${at}">${word}</a><br>`,
  );
  const wine = (name: string, maker: string) =>
    `<title>Cellar - ${name}</title><table><tr><td>${menu.join("")}<td><font size="5"><b>${name}</b></font>
    <p><b>Maker:</b> ${maker}<br><b>Delivery:</b> ${name.length} days</p></table>`;
  const [found] = await discovered([wine("Riesling", "Hof Kern"), wine("Silvaner 2020", "Gut Maas")]);
  assert.deepEqual([found.title, found.maker, found.items], ["Riesling", "Hof Kern", undefined]);
});

test("a key of a framework's data that holds the product's id serves other products", async () => {
  const page = (id: number, ean: string) =>
    pageOf(`<script type="application/json" id="state">${JSON.stringify({ data: { [`product-${id}x`]: { ean, stock: 3 } } })}</script>`);
  const { run } = await learnFrom(page(1, "040123400011"), { ean: "040123400011" });
  assert.deepEqual(await run(page(2, "040123400028")), { ean: "040123400028" });
});

test("health finds a price that a new instalment line has displaced, and names links without a URL as such", async () => {
  const list = recordsOf([12, 16, 20].map((price) => `<b>$${price}.00</b>`)) + `<a href="?page=2">Next</a>`;
  const { selby } = workspace({
    "shop.kdl": `(list)struct Item expect=one { @split-doc { css-all "li" }; price { css "b"; text; fallback #null } }`,
    "next.kdl": `struct Page { next { css "a"; attr "href"; resolve-url; fallback #null } }`,
    "old.html": list,
    "new.html": recordsOf([12, 16, 20].map((price) => `<b>$${price / 4}.00</b> a month, or <b>$${price}.00</b>`)),
  });
  assert.equal((await selby("health", "shop.kdl", "old.html", "--json", "-o", "base.json")).code, 0);
  const changed = await selby("health", "shop.kdl", "new.html", "--baseline", "base.json");
  assert.equal(changed.code, 1);
  assert.match(changed.stderr, /has several matches.*it had one match in the baseline/);
  assert.match((await selby("health", "next.kdl", "old.html")).stderr, /next is empty on every page, because its links are relative/);
});

test("a next link that is an icon is not confused with the one that points back", async () => {
  const link = (start: number, side: string) => `<a class="btn" href="/t?start=${start}"><svg><use href="#chevron-${side}"/></svg></a>`;
  const samples = [pageOf(link(0, "left") + link(16, "right")), pageOf(link(8, "left"))];
  const { run } = await learnFrom(pageOf(link(8, "right")), { next: "/t?start=8" }, { samples });
  assert.deepEqual(await Promise.all(samples.map(run)), [{ next: "/t?start=16" }, { next: null }]);
});

test("a number is not found in the escapes of a URL, or in a table's layout", () => {
  const { document } = parseHtml(
    `<table><tr><td colspan="2"></table><a href="/find?q=a%20%E2%80%93">past</a><a href="/list?p=2">more</a>`,
    { name: "links" },
  );
  assert.deepEqual(
    locate(2, document).map(({ element }) => element.attrs[0]?.value),
    ["/list?p=2"],
  );
});

test("no question offers a link that its page, for want of a URL, cannot give", async () => {
  const pager = (...starts: number[]) =>
    pageOf(starts.map((start) => `<a class="btn" href="?start=${start}">${start + 1}–${start + 8}</a>`).join(""));
  const { questions } = await infer({
    examples: [{ page: pager(8), url: "https://shop.example/t", data: { next: "https://shop.example/t?start=8" } }],
    samples: [pager(0, 16)],
  });
  assert.deepEqual(questions, []);
});

test("a sample without a URL does not count against a link", async () => {
  const page = (path: string) => pageOf(`<a class="maker" href="${path}">Maker</a>`);
  const { diagnostics, questions } = await infer({
    examples: [{ page: page("/m/1"), url: "https://shop.example/t", data: { maker: "https://shop.example/m/1" } }],
    samples: [page("/m/2"), page("/m/3")],
  });
  assert.deepEqual([diagnostics, questions], [[], []]);
});

test("a code that is cut from a text is taken whole, whatever its pattern on other records", async () => {
  const codes = ["CAR714", "NKZ702", "TM351E", "ZS276", "NKZ24EK", "ISO24GM2"];
  await assertColumn(inElement(codes.map((code) => [`Item no. ${code} in stock`, code])), { field: "code" });
});

test("a price learnt from one sale page is not a teaser's on a page without a sale", async () => {
  const prices = (now: number, was?: number) =>
    `<p class="price">${was ? `<del>$${was}.00</del> <ins>$${now}.00</ins>` : `$${now}.00`}</p>`;
  const teaser = (name: string, price: string) => `<div><a href="/${name}">${name} with a long handle</a>${price}</div>`;
  const page = (name: string, own: string, other: string) =>
    `<div><h1>${name}</h1>${own}<p>It is made of steel.</p></div><h3>More tools</h3><div>${teaser("Rake", prices(41))}${teaser("Hoe", other)}</div>`;
  const { run } = await learnFrom(page("Spade", prices(18, 24), prices(52)), { price: 18 });
  assert.deepEqual(await run(page("Fork", prices(21), prices(52, 70))), { price: 21 });
});

test("a breadcrumb trail does not take in the menu, which has its first step too", async () => {
  const links = (...names: string[]) => names.map((name) => `<a class="link" href="/${name}">${name}</a>`).join("");
  const page = (...trail: string[]) =>
    `<header><nav>${links("Offers", "Dairy", "Drinks")}</nav></header><main><nav class="trail">${links(...trail)}</nav><h1>Today</h1></main>`;
  const { run } = await learnFrom(page("Dairy", "Cheese"), { categories: ["Dairy", "Cheese"] });
  assert.deepEqual(await run(page("Drinks", "Tea", "Green")), { categories: ["Drinks", "Tea", "Green"] });
});
