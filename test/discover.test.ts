import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { discover } from "../src/discover/discover.ts";
import { parsePage } from "../src/dom/parse.ts";
import { compile, infer } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import {
  article,
  GOODS,
  HITS,
  PARAGRAPHS,
  productPage,
  searchResults,
  shopGrid,
  site,
  slug,
  STOVES,
  utilityGrid,
} from "./support/sites.ts";

type Data = Record<string, Record<string, unknown>[]>;

const url = "https://fernhill.example/kitchen";

/** Discovers a schema on the pages, and gives what it extracts from `on`. */
async function extracted(pages: string[], on = pages[0]!) {
  const { schema, diagnostics } = await infer({ samples: pages.map((html) => ({ html, url })) });
  assert.ok(schema, JSON.stringify(diagnostics));
  const { program } = await compile(schema);
  return (await program!.run({ html: on, url })).value as Data;
}

test("a shop's grid gives its products, with what one pays today apart from the struck price", async () => {
  const goods = GOODS.toReversed().slice(1);
  assert.deepEqual(await extracted([shopGrid()], shopGrid(goods)), {
    title: "Kitchen",
    products: goods.map(({ name, price, was, stars, badge }) => ({
      url: `https://fernhill.example/p/${slug(name)}`,
      image: `https://fernhill.example/img/${slug(name)}.jpg`,
      badge: badge ?? null,
      title: name,
      rating: stars ?? null,
      price: Number(price.slice(1)),
      price_text: price,
      old_price: was ? Number(was.slice(1)) : null,
    })),
    next_page: `${url}?page=2`,
  });
});

test("cards with utility classes only are named from their values", async () => {
  const { items } = await extracted([utilityGrid()]);
  assert.equal(items!.length, GOODS.length);
  const [link, image] = ["p/oak-bread-board", "img/oak-bread-board.jpg"].map((path) => `https://fernhill.example/${path}`);
  assert.deepEqual(items![1], { url: link, image, title: "Oak Bread Board", reviews: 5, price: 29, price_text: "£29.00", old_price: 42 });
});

test("search results come without their adverts, and highlighted words stay in their text", async () => {
  assert.deepEqual(await extracted([searchResults()]), {
    results: HITS.map(({ title, host, snippet, date }) => ({
      title,
      url: `https://${host}/${slug(title)}`,
      source: host,
      date: date ?? null,
      snippet: snippet.replace(/<\/?em>/g, ""),
    })),
  });
});

test("a table's columns take their headers' names, and its header and total are no records", async () => {
  const rows = ["Skerry", "Holm", "Ness", "North Haven"].map(
    (port, at) => `<tr><td><a href="/${at}">${port}</a><td>0${at}:15<td>${at + 2}<td>${at === 1 ? "–" : at}`,
  );
  const { rows: found } = await extracted([
    site(`<table><tr><td>Port<td>Départ<td>Berth #<td>Цена</tr>${rows.join("")}<tr><td colspan="4">4 sailings</table>`),
  ]);
  assert.equal(found!.length, 4);
  assert.deepEqual(found![1], { port: "Holm", url: "https://fernhill.example/1", depart: "01:15", berth_number: 3, цена: null });
});

test("a record may span siblings", async () => {
  const entries = ["Sundials", "Rope making", "Lost rivers", "Cooperage"].map(
    (title, at) =>
      `<h3 class="entry"><a href="/l/${at}">${title}</a></h3><p><span class="votes">${at + 7} votes</span> by <span class="author">user${at}</span></p>`,
  );
  const { items } = await extracted([site(`<div>${entries.join("")}</div>`)]);
  assert.deepEqual(items![3], { title: "Cooperage", url: "https://fernhill.example/l/3", votes: 10, author: "user3" });
});

test("labelled values in records follow their labels when they move", async () => {
  const facts = [["Pay: £30k", "Place: Leeds"], ["Place: York", "Pay: £41k"], ["Place: Hull"], ["Pay: £28k", "Place: Bath"]];
  const jobs = facts.map(
    (lines, at) =>
      `<div class="job"><h2><a href="/j/${at}">Cooper, grade ${at}</a></h2><ul>${lines.map((line) => `<li><b>${line.replace(":", ":</b>")}</li>`).join("")}</ul></div>`,
  );
  const found = await extracted([site(jobs.join(""))]);
  assert.deepEqual(
    found.jobs!.map(({ pay, place }) => [pay, place]),
    [
      ["£30k", "Leeds"],
      ["£41k", "York"],
      [null, "Hull"],
      ["£28k", "Bath"],
    ],
  );
});

test("replies are records like the comments that they answer", async () => {
  const comment = (name: string, replies = "") =>
    `<li class="comment"><a class="author" href="/u/${name}">${name}</a><p>Says ${name}.</p>${replies && `<ul>${replies}</ul>`}</li>`;
  const { comments } = await extracted([site(`<ul>${comment("russet", comment("codlin"))}${comment("bramley")}${comment("pippin")}</ul>`)]);
  assert.deepEqual(
    comments!.map(({ author }) => author),
    ["russet", "codlin", "bramley", "pippin"],
  );
});

test("product pages give what varies, the rows that any of them has and their JSON-LD, and no teaser or boilerplate", async () => {
  const pages = STOVES.map(productPage);
  assert.deepEqual(await extracted(pages, pages[1]), {
    title: "Hut Stove",
    price: 210,
    price_text: "£210.00",
    old_price: null,
    weight: "19 kg",
    fuel: "Wood",
    warranty: null,
    flue_size: "100 mm",
    features: STOVES[1]!.features,
    sku: "HS-220",
    brand: "Emberline",

    price_currency: "GBP",
    description: "Buy the Hut Stove at Fernhill.",
    image: "https://fernhill.example/img/hut-stove.jpg",
  });
});

test("a sale price is learnt when only a later page is on sale", async () => {
  const pages = STOVES.toReversed().map(productPage);
  const { price, old_price } = await extracted(pages, pages[2]);
  assert.deepEqual([price, old_price], [54, 69]);
});

test("one article is enough, and its comments are left out", async () => {
  assert.deepEqual(await extracted([article()]), {
    title: "The bell is back",
    author: "Ida Marsh",
    date: "12 March 2024",
    paragraphs: PARAGRAPHS,
    section: "Parish",
  });
});

test("a page that its scripts draw gives the list in its JSON", async () => {
  const products = GOODS.map(({ name, price }, at) => ({ __typename: "Product", productId: at + 1, name, price, currency: "GBP" }));
  const page = `<div id="app"></div><script id="state" type="application/json">${JSON.stringify({ props: { products } })}</script>`;
  assert.deepEqual(await extracted([page]), { products: GOODS.map(({ name, price }, at) => ({ product_id: at + 1, name, price })) });
});

test("broken JSON-LD costs only its own fields", async () => {
  assert.deepEqual(
    await extracted([site("<h1>Salt Pig</h1>", `<script type="application/ld+json">{"@type": "Product", "sku": </script>`)]),
    { title: "Salt Pig" },
  );
});

test("the command discovers when it has no examples, and says so when there is nothing", async () => {
  const { selby, json } = workspace({ "grid.html": shopGrid(), "blank.html": site("") });
  assert.equal((await selby("infer", "grid.html", "-o", "grid.kdl")).code, 0);
  assert.equal(JSON.parse((await selby("run", "grid.kdl", "grid.html")).stdout).products.length, GOODS.length);
  assert.equal((await json("infer", "blank.html")).error.code, "nothing-discovered");
});

test("a field that is found but cannot be learnt is left out with a warning, and the rest is kept", async () => {
  const html = `<h1>Oak</h1><script type="application/ld+json">{"@type": "Product", "sku": "A1", "size": 1e400}</script>`;
  const { schema, diagnostics } = await infer({ samples: [{ html }] });
  assert.deepEqual(
    diagnostics.map(({ level, code, field }) => [level, code, field]),
    [["warning", "discovery-left-out", "size"]],
  );
  const { program } = await compile(schema!);
  assert.deepEqual((await program!.run({ html })).value, { title: "Oak", sku: "A1" });
});

test("a signal stops discovery", async () => {
  await assert.rejects(discover([parsePage(shopGrid())], AbortSignal.abort()), { name: "AbortError" });
});

test("any tag soup gives the same examples twice", async () => {
  const piece = fc.constantFrom(
    ..."<table> <tr> <td> <th> </table> <ul> <li> </ul> <dl> <dt> <dd> <p> <br> <h1> <h2> </h2> <b> </b> <del> </del> <div> </div> </a> Size: __proto__: £5 £7 tea jam 12".split(
      " ",
    ),
    `<div class="card">`,
    `<a href="/a">`,
    `<a href="/b">`,
    `<img src="i.png">`,
    `<td colspan="2">`,
    `<span itemprop="name">`,
    "\u00a0",
    "\u0085",
  );
  const run = fc
    .tuple(fc.array(piece, { maxLength: 12 }), fc.integer({ min: 1, max: 4 }))
    .map(([pieces, times]) => Array.from({ length: times }, (_, at) => pieces.join("").replace(/tea|12|\/a(?=")/g, `$&${at}`)).join(""));
  const spelt = async (pages: string[]) =>
    JSON.stringify(
      (await discover(pages.map((html) => parsePage(html)))).map(({ data }) => data),
      (key, value) => (key === "element" || key === "record" ? value?.index : value),
    );
  const pages = fc.array(
    fc.array(run, { maxLength: 6 }).map((runs) => runs.join("")),
    { minLength: 1, maxLength: 2 },
  );
  await fc.assert(
    fc.asyncProperty(pages, async (soup) => assert.equal(await spelt(soup), await spelt(soup))),
    { seed: 6, numRuns: 150 },
  );
});

test("a page without an h1 is titled by the heading that opens its title, and a labelled price loses its remark", async () => {
  const book = (title: string, price: number) => `<title>${title} | Books</title><div><h2>Just in</h2></div>
    <div class="details"><h2>${title}<span class="subtitle"> (Paperback)</span></h2><table>
    <tr><td>Shop Price: $${price + 1}.50</td></tr><tr><td class="club-price">Club Price: $${price}.25<br>(Save ${price}%)</td></tr></table></div>
    <div class="formats">${title} is also to be had in these other formats, which are sent on their own <h4>eBook</h4><p>Club Price: $3.00</p><h4>Audio</h4><p>Club Price: $4.00</p></div>`;
  const { title, club_price, summary } = await extracted([book("Salt Roads", 6), book("The Weir", 9)], book("Low Tide", 14));
  assert.deepEqual({ title, club_price, summary }, { title: "Low Tide", club_price: 14.25, summary: undefined });
});

test("a list that cannot be learnt with its optional fields is learnt without them", async () => {
  const clip = (n: number) => `<div class="clip"><img src="/c/${n}.jpg"><a href="/c/${n}">A film about canal number ${n}</a></div>`;
  const story = (n: number) => `<article><h3><a href="/s/${n}">Vote ${n} is delayed</a></h3><p>Read story ${n}</p></article>`;
  const page = `<main><h1>Today</h1><div class="feed">${clip(1)}${story(2)}${clip(3)}${clip(4)}${story(5)}</div></main>`;
  const [records] = Object.values(await extracted([page])).filter(Array.isArray);
  assert.ok(records.length >= 3);
  assert.ok(Object.values(records[0]).includes("https://fernhill.example/c/1"));
});

test("items lose their running numbers and bullets, but not the amounts that they start with", async () => {
  const steps = ["Warm the pot.", "Add the leaves.", "Pour after 3 minutes."];
  const needs = ["1 pot", "2 spoons of tea", "3 cups"];
  const read = async (items: string[]) =>
    (await extracted([site(`<h1>Tea</h1><ul class="steps">${items.map((item) => `<li>${item}</li>`).join("")}</ul>`)])).steps;
  assert.deepEqual(await read(steps.map((step, at) => `${at + 1}. ${step}`)), steps);
  assert.deepEqual(await read(steps.map((step) => `· ${step}`)), steps);
  assert.deepEqual(await read(needs), needs);
});

test("a value takes as its label the words that stand before it on every page", async () => {
  const boat = (name: string, yard: string) => site(`<h1>${name}</h1><p>Built by <a href="/yards">${yard}</a></p>`);
  const { built_by } = await extracted([boat("Skua", "Fairlie"), boat("Tern", "Sandbank")], boat("Gannet", "Rosneath"));
  assert.equal(built_by, "Rosneath");
});

test("a comment does not take the labelled values of its replies", async () => {
  const comment = (name: string, votes: number, replies = "") =>
    `<details class="comment"><summary><cite>${name}</cite> <small>${votes} pts</small></summary><blockquote>Says ${name}.</blockquote>${replies}</details>`;
  const thread = comment("russet", 12, comment("codlin", 3, comment("pippin", 1))) + comment("bramley", 7);
  const { comments } = await extracted([site(`<div>${thread}</div>`)]);
  assert.deepEqual(
    comments!.map(({ source }) => source),
    ["russet", "codlin", "pippin", "bramley"],
  );
});
