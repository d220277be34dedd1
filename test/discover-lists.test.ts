import assert from "node:assert/strict";
import { test } from "node:test";
import { discover } from "../src/discover/discover.ts";
import { dataOf } from "../src/discover/field.ts";
import { nextPageOf } from "../src/discover/next-page.ts";
import { mainRecords } from "../src/discover/records.ts";
import { parsePage } from "../src/dom/parse.ts";
import { compile, infer } from "../src/index.ts";
import type { Mark } from "../src/locate/mark.ts";
import { GOODS, productPage, shopGrid, site, slug, STOVES } from "./support/sites.ts";

const url = "https://fernhill.example/kitchen";

async function schemaFor(pages: string[]) {
  return (await infer({ samples: pages.map((html) => ({ html, url })) })).schema;
}

async function reader(pages: string[]) {
  const { program } = await compile((await schemaFor(pages))!);
  return async (html: string) => JSON.parse(JSON.stringify((await program!.run({ html, url })).value));
}

const cards = (inner = ({ price }) => `<b class="price">${price}</b>`) =>
  `<h1>Kitchen</h1><ul class="products">${GOODS.map((good) => `<li><h3><a href="/p/${slug(good.name)}">${good.name}</a></h3>${inner(good)}</li>`).join("")}</ul>`;

function columnsOf(html: string) {
  const { columns, roots } = mainRecords(parsePage(html))!;
  const records = dataOf(columns, roots) as Record<string, Mark | null>[];
  return Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((record) => record[name]?.value ?? null)]));
}

const link = (page: number, text: string | number, more = "") => `<a href="?page=${page}" ${more}>${text}</a>`;
const numbers = (page: number, current: string) => [1, 2, 3].map((n) => (n === page ? current.replaceAll("N", `${n}`) : link(n, n)));
const both = (page: number, back: string, on: string) => (page > 1 ? back : "") + (page < 3 ? on : "");

/** Each gives the pager of one of three pages. */
const PAGERS: Record<string, (page: number) => string> = {
  "numbers with a bare current one": (page) => `<p class="pages">${numbers(page, "<b>N</b>").join(" | ")}</p>`,
  "numbers with a marked current link": (page) =>
    `<ul class="pagination">${[1, 2, 3].map((n) => `<li class="${n === page ? "active" : ""}">${link(n, n)}</li>`).join("")}</ul>`,
  "words in German": (page) => `<p>${both(page, link(page - 1, "Zurück"), link(page + 1, "Weiter"))}</p>`,
  "arrows beside one to the last page": (page) =>
    `<p class="pager">${both(page, link(1, "«") + link(page - 1, "‹"), link(page + 1, "›") + link(3, "»"))}</p>`,
  "icons with labels": (page) =>
    `<nav>${both(page, link(page - 1, "<svg></svg>", `aria-label="Previous page"`), link(page + 1, "<svg></svg>", `aria-label="Next page"`))}</nav>`,
};

for (const [kind, pager] of Object.entries(PAGERS)) {
  test(`from the first page alone, next_page leads on and is null at the end: ${kind}`, async () => {
    const pages = [1, 2, 3].map((page) => site(cards() + pager(page)));
    const read = await reader([pages[0]]);
    const links = await Promise.all(pages.map(async (html) => (await read(html)).next_page));
    assert.deepEqual(links, [`${url}?page=2`, `${url}?page=3`, null]);
  });
}

test("a disabled link, a carousel's arrow and the next article are no next page", () => {
  const others = [
    `<li class="disabled"><a href="?page=3">Next</a></li>`,
    `<div class="carousel"><a class="next" href="/slide">›</a></div>`,
    `<a rel="next" href="/onion-tart">A tart of slow onions</a>`,
  ];
  for (const html of others) assert.equal(nextPageOf(parsePage(html)), undefined, html);
});

test("the order of the pages changes nothing", async () => {
  for (const pages of [STOVES.map(productPage), [shopGrid(), shopGrid(GOODS.slice(2))]]) {
    assert.equal(await schemaFor(pages), await schemaFor(pages.toReversed()));
  }
});

test("a page that only says that it is loading gives nothing", async () => {
  const head = `<title>Fernhill</title><meta name="description" content="Things for the kitchen.">`;
  for (const body of ["<h1>Loading…</h1>", "<h1>Kitchen</h1><p>Wird geladen …</p>", `<div id="app"></div>`]) {
    assert.equal(await schemaFor([head + body]), undefined, body);
  }
});

test("a price is not a saving, and a range is no number", () => {
  const { price, price_text } = columnsOf(
    cards(({ price: amount }) => `<p>Save <i>£1.00</i></p><b class="price">${amount === "£29.00" ? "£29.00 – £40.00" : amount}</b>`),
  );
  assert.deepEqual(price.slice(0, 3), [18, null, 9.5]);
  assert.equal(price_text[1], "£29.00 – £40.00");
});

test("a caption under a figure names it, also where a record lacks one", () => {
  const tile = (value: string | number, caption: string) => `<div><div>${value}</div><div>${caption}</div></div>`;
  const { sizes, stars } = columnsOf(
    cards(
      ({ name, stars: count }) => `<div>${count ? tile(count, "Stars") : ""}${tile(name.length, "Sizes")}${tile("2 kg", "Weight")}</div>`,
    ),
  );
  assert.deepEqual(
    [sizes.slice(2, 5), stars.slice(2, 5)],
    [
      [15, 10, 8],
      [3, null, 4],
    ],
  );
});

test("a feed's tags, a JSON answer's keys and a template's markup give records", async () => {
  const feed = `<?xml version="1.0"?><rss><channel><title>Fernhill</title>${GOODS.map(
    ({ name }, at) => `<item><title>${name}</title><link>${url}/${at}</link><pubDate>1${at} May 2024</pubDate></item>`,
  ).join("")}</channel></rss>`;
  assert.deepEqual((await (await reader([feed]))(feed)).items[1], { title: "Oak Bread Board", url: `${url}/1`, pubdate: "11 May 2024" });
  const answer = JSON.stringify({ goods: GOODS.map(({ name, price }, id) => ({ id, name, price })) });
  assert.deepEqual((await (await reader([answer]))(answer)).goods[1], { id: 1, name: "Oak Bread Board", price: "£29.00" });
  const hidden = `<div id="app"></div><noscript>${cards()}</noscript>`;
  assert.equal((await (await reader([hidden]))(hidden)).products[1].price, 29);
});

const table = (rows: number) =>
  `<table><tr><th>Boat<th>Berth<th>Built${Array.from({ length: rows }, (_, at) => `<tr><td><a href="/b/${at}">Boat ${at}</a><td>B-${at}<td>${1900 + (at % 99)}`).join("")}</table>`;

test("a long table gives the inducer no more examples than a short one, and the schema reads all its rows", async () => {
  const shown = async (rows: number) => ((await discover([parsePage(table(rows))]))[0].data as { rows: unknown[] }).rows.length;
  assert.equal(await shown(4000), await shown(1000));
  const { rows } = await (await reader([table(4000)]))(table(4000));
  assert.deepEqual([rows.length, rows[3999].berth], [4000, "B-3999"]);
});

test("a signal stops discovery on a long table while it runs", async () => {
  const controller = new AbortController();
  const learning = infer({ samples: [table(4000)], signal: controller.signal });
  setImmediate(() => controller.abort());
  await assert.rejects(learning, { name: "AbortError" });
});

test("a list of 150,000 items does not overflow the stack", async () => {
  const html = `<h1>Words</h1><ul>${Array.from({ length: 150_000 }, (_, at) => `<li>word ${at}`).join("")}</ul>`;
  assert.equal((await (await reader([html]))(html)).items.length, 150_000);
});
