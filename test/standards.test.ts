import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { infer } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { extract, pipeline } from "./support/schema.ts";
import { CHROMIUM, CHROMIUM_FLAGS } from "./support/studio.ts";

const ROWS = `(list)struct Row {
    @split-doc { css-all "tr.r" }
    name { cell "Name"; text; fallback #null }
    price { cell "Price"; text; fallback #null }
}`;
const HEAD = "<thead><tr><th>Name<th>Price</thead>";
const [SENCHA, BANCHA] = ["<tr class=r><td>Sencha<td>12", "<tr class=r><td>Bancha<td>8"];

const TABLES: Record<string, [markup: string, rows: string]> = {
  "a foot before the body": [`${HEAD}<tfoot><tr><th>Total<th>20<tbody>${SENCHA}${BANCHA}`, "Sencha 12, Bancha 8"],
  "a head after the body": [`<tbody>${SENCHA}${BANCHA}${HEAD}`, "Sencha 12, Bancha 8"],
  "a subtotal in header cells": [`${HEAD}${SENCHA}<tr><th>Subtotal<th>$12.00${BANCHA}`, "Sencha 12, Bancha 8"],
  "a record with only its row header": [`${HEAD}${SENCHA}<tr class=r><th scope=row>Gyokuro<td>${BANCHA}`, "Sencha 12, Gyokuro , Bancha 8"],
  "the same without a scope or a head": [
    "<tr><th>Name<th>Price<tr class=r><th>Matcha<td><img alt=ask><tr class=r><th>Bancha<td>8",
    "Matcha , Bancha 8",
  ],
  "a group's title": [`${HEAD}<tr><th scope=rowgroup>Green<td>${SENCHA}<tr><th>Roasted<th>${BANCHA}`, "Sencha 12, Bancha 8"],
  "a row span to the group's end": [`${HEAD}<tr class=r><td rowspan=0>Sencha<td>12<tr class=r><td>8`, "Sencha 12, Sencha 8"],
  "a header row that starts with a data cell": ["<tr><td>#<th>Name<th>Price<tr class=r><td>1<td>Sencha<td>12", "Sencha 12"],
  "a second header with its columns swapped": [`${HEAD}${SENCHA}<tr><th>Price<th>Name<tr class=r><td>8<td>Bancha`, "Sencha 12, Bancha 8"],
  "a second header without the column": [`${HEAD}${SENCHA}<tr><th>Name<th>Stock${BANCHA}`, "Sencha 12, Bancha null"],
  "cells that name their headers": ["<tr><th id=n>Name<th id=p>Price<tr class=r><td headers=p>12", "null 12"],
};

for (const [name, [markup, expected]] of Object.entries(TABLES)) {
  test(`cell reads a table with ${name}`, async () => {
    const rows = await extract(ROWS, `<!doctype html><table>${markup}</table>`);
    assert.equal(rows.map((row) => `${row.name} ${row.price}`).join(", "), expected);
  });
}

const script = (json: unknown, type = "application/ld+json") =>
  `<script type="${type}">${typeof json === "string" ? json : JSON.stringify(json)}</script>`;
const TEA = { "@type": "Product", name: "Sencha", brand: { name: "Leaf" }, offers: { price: "12.50" } };
const OTHER = { "@type": "Product", name: "Bancha", brand: { name: "Other" }, offers: { price: "8.00" } };
const RELATED = { "@type": "ItemList", itemListElement: [{ "@type": "ListItem", item: OTHER }] };
const flawed = (flaw: string) => script(JSON.stringify({ ...TEA, isRelatedTo: [OTHER] }).replace('"name"', `${flaw}"name"`));
const WHOLE = ["Sencha", "12.50", "Leaf"];

const LINKED_DATA: Record<string, [markup: string, values?: unknown[]]> = {
  "related products in an earlier script": [script(RELATED) + script(TEA)],
  "another product before the one in the heading": [`${script(OTHER)}${script(TEA)}<h1>Sencha</h1>`],
  "no offer, and related products that have one": [script({ ...TEA, offers: undefined }) + script(RELATED), ["Sencha", null, "Leaf"]],
  "no offer, and another product that has one": [script({ ...TEA, offers: undefined }) + script(OTHER), ["Sencha", null, "Leaf"]],
  "nothing but related products": [script(RELATED), [null, null, null]],
  "its offer in a script of its own": [script({ ...TEA, offers: undefined }) + script({ "@type": "Product", offers: TEA.offers })],
  "a stub with the same id": [
    script({
      "@graph": [
        { "@type": "Product", "@id": "#p" },
        { ...TEA, "@id": "#p" },
      ],
    }),
  ],
  "references across scripts": [
    script({ ...TEA, brand: { "@id": "#b" }, offers: [{ "@id": "#o" }] }) +
      script([
        { "@id": "#b", name: "Leaf" },
        { "@id": "#o", price: "12.50" },
      ]),
  ],
  "value objects, arrays of one, and a text for a thing": [
    script({ ...TEA, name: { "@value": "Sencha", "@language": "en" }, brand: "Leaf", offers: [{ price: ["12.50"] }] }),
  ],
  "a prefixed type and property": [script({ ...TEA, "@type": "schema:product", name: undefined, "schema:name": "Sencha" })],
  "another type of the same family": [script({ ...TEA, "@type": "ProductGroup" })],
  "a charset in its media type": [script(TEA, "application/ld+json; charset=utf-8")],
  "a line comment": [flawed("// the product\n")],
  "a block comment": [flawed("/* the product */")],
  "a quote that is not escaped": [flawed('"description":"a 5" tin, "loose"",')],
  "a cut end": [script(JSON.stringify({ ...TEA, isRelatedTo: [OTHER] }).slice(0, -2)), [null, null, null]],
};

for (const [name, [markup, expected = WHOLE]] of Object.entries(LINKED_DATA)) {
  test(`json-get keeps to the page's subject in JSON-LD with ${name}`, async () => {
    const get = (path: string) =>
      pipeline(`css-all #"script[type="application/ld+json"]"#; json-get "${path}" type="Product"; fallback #null`, markup);
    assert.deepEqual(await Promise.all(["name", "offers.price", "brand.name"].map(get)), expected);
  });
}

const SRCSETS = {
  "/s.jpg 400w,/m.jpg 800w,/l.jpg 1600w": "/l.jpg",
  "/l.jpg 1600w, /s.jpg 400w, /m.jpg 800w": "/l.jpg",
  "\n  /s.jpg 400w,\n  /l.jpg 1600w,\n": "/l.jpg",
  "/l.jpg": "/l.jpg",
  "/s.jpg, /l.jpg 1.5x": "/l.jpg",
  "/w_400,c_fill/g.jpg 400w, /w_1600,c_fill/g.jpg 1600w": "/w_1600,c_fill/g.jpg",
  "/s.jpg 400w, /bad.jpg 900w 2x, /worse.jpg 1000px, /odd.jpg (a, b) 999w": "/s.jpg",
};

test("srcset parses as the HTML standard does, and picks by size", async () => {
  const pick = (size: string, srcset: string) => pipeline(`css "img"; attr "srcset"; srcset "${size}"`, `<img srcset="${srcset}">`);
  for (const [srcset, largest] of Object.entries(SRCSETS)) assert.equal(await pick("largest", srcset), largest, srcset);
  assert.equal(await pick("smallest", "/l.jpg 1600w, /s.jpg 400w, /m.jpg 800w"), "/s.jpg");
  assert.equal(await pick("750w", "/l.jpg 1600w, /s.jpg 400w, /m.jpg 800w"), "/m.jpg");
});

test("an image that is learnt from a srcset is the one of that size, however the next page writes it", async () => {
  const url = "https://shop.example/p";
  const page = (srcset: string) => `<h1>Tea</h1><img class=hero src="/blank.gif" srcset="${srcset}">`;
  const learn = async (image: string) => {
    const html = page("/a-400.jpg 400w, /a-800.jpg 800w, /a-1600.jpg 1600w");
    return (await infer({ examples: [{ page: { html, url }, data: { image: `https://shop.example/${image}` } }] })).schema!;
  };
  const [largest, middle] = [await learn("a-1600.jpg"), await learn("a-800.jpg")];
  for (const [srcset, image] of Object.entries(SRCSETS)) {
    assert.deepEqual(await extract(largest, page(srcset), url), { image: `https://shop.example${image}` }, srcset);
  }
  assert.deepEqual(await extract(middle, page("/m.jpg 800w,/l.jpg 1600w,/s.jpg 400w"), url), { image: "https://shop.example/m.jpg" });
});

test("check names the srcset regex of selby 0.1", async () => {
  const { json } = workspace({ "s.kdl": String.raw`struct Page { image { css "img"; attr "srcset"; re #"(\S+)\s+[\d.]+[wx]$"# } }` });
  const [{ code, level, hint }] = (await json("check", "s.kdl")).diagnostics;
  assert.deepEqual([code, level, hint], ["srcset-pattern-outdated", "warning", "Put srcset largest in its place."]);
});

const latin1 = (text: string) => Buffer.from(text, "latin1");
const LINKS: Record<string, [page: Buffer, links: string[]]> = {
  "cyrillic.html": [
    latin1('<meta charset=windows-1251><a href="/\xf7?q=\xf7\xe0\xe9 &eacute;#\xf7">'),
    ["/%D1%87?q=%F7%E0%E9%20%26%23233%3B#%D1%87"],
  ],
  "japanese.html": [latin1('<meta charset=shift_jis><a href="?q=\x92\x83">'), ["/p?q=%92%83"]],
  "script-base.html": [latin1('<base href="javascript:;"><a href="/a">'), ["/a"]],
  "unicode.html": [Buffer.from('<meta charset=utf-8><a href="/s?q=é">'), ["/s?q=%C3%A9"]],
  "western.html": [latin1('<meta charset=iso-8859-1><a href="/s?q=caf&eacute;">'), ["/s?q=caf%E9"]],
  "with-a-bad-link.html": [latin1('<a href="/a"></a><a href="http://"></a><a href="\\b"></a>'), ["/a", "/b"]],
};

test("links resolve as they do in a browser", async () => {
  const { selby } = workspace({
    "s.kdl": 'struct Page { links { css-all "a"; attr "href"; resolve-url; fallback #null } }',
    "pages.json": JSON.stringify(Object.keys(LINKS).map((page) => ({ page, url: "https://shop.example/p" }))),
    ...Object.fromEntries(Object.entries(LINKS).map(([name, [page]]) => [name, page])),
  });
  const entries = JSON.parse((await selby("run", "s.kdl", "--pages", "pages.json", "--format", "json")).stdout);
  assert.deepEqual(
    entries.map(({ data }) => data.links),
    Object.values(LINKS).map(([, links]) => links.map((link) => `https://shop.example${link}`)),
  );
});

test("Chromium agrees on those links, images and tables", { skip: !CHROMIUM && "needs Chromium" }, async (t) => {
  let body: Buffer | string = "";
  const { origin } = await serve(t, (_, response) => response.setHeader("content-type", "text/html").end(body));
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
  t.after(() => browser.close());
  // On so large a screen, a browser takes the largest image.
  const tab = await browser.newPage({ viewport: { width: 2000, height: 500 }, deviceScaleFactor: 2 });
  const read = async (page: Buffer | string, expression: string) => {
    body = page;
    await tab.goto(`${origin}/p`);
    return tab.evaluate(expression);
  };
  for (const [page, links] of Object.values(LINKS)) {
    const found = await read(page, "[...document.links].map((a) => a.href).filter((href) => URL.canParse(href))");
    assert.deepEqual(
      found,
      links.map((link) => origin + link),
    );
  }
  for (const [srcset, largest] of Object.entries(SRCSETS)) {
    assert.equal(await read(`<img srcset="${srcset}">`, "document.images[0].currentSrc"), origin + largest, srcset);
  }
  const topmost = "[...document.querySelectorAll('tr')].sort((a, b) => a.offsetTop - b.offsetTop)[0].textContent";
  assert.equal(await read(`<!doctype html><table>${TABLES["a head after the body"][0]}</table>`, topmost), "NamePrice");
});
