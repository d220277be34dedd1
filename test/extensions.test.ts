import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePage } from "../src/dom/parse.ts";
import { compileSchema } from "../src/runtime/program.ts";
import type { Reading } from "../src/runtime/reading.ts";
import { readDate } from "../src/schema/dates.ts";
import { shapeOf } from "../src/schema/shape.ts";
import { extract, pipeline, programFor } from "./support/schema.ts";

test("text reads an element's own text, its lines, or what follows a label", async () => {
  const html = "<h2>Sencha <b>new</b></h2><div>a<br>b<p>c</p></div><p class=i><b>Weight:</b> 100 g<br><b>Origin:</b> Uji</p>";
  assert.equal(await pipeline('css "h2"; text own; trim', html), "Sencha");
  assert.equal(await pipeline('css "div"; text block; normalize-space', html), "a b c");
  assert.deepEqual(await pipeline('css-all ".i b"; text after; trim', html), ["100 g", "Uji"]);
});

test("resolve-url uses the page's address, and the stored one only for links from the root", async () => {
  const program = await programFor(`
    (list)struct Link { @split-doc { css-all "a" }; to { attr "href"; resolve-url; fallback #null } }
    struct Page url="https://shop.example/teas/green" { links { nested Link } }`);
  const html = '<a href="/a">1</a><a href="../b">2</a><a href="">3</a>';
  const known = await program.run({ html, url: "https://other.example/x/y/z" });
  assert.deepEqual(
    [known.value, known.warnings],
    [{ links: [{ to: "https://other.example/a" }, { to: "https://other.example/x/b" }, { to: null }] }, []],
  );
  const unknown = await program.run(html);
  assert.deepEqual(unknown.value, { links: [{ to: "https://shop.example/a" }, { to: null }, { to: null }] });
  assert.deepEqual(
    unknown.warnings.map(({ code, field }) => [code, field]),
    [["url-unresolved", "links[].to"]],
  );
});

test("closest and preceding step outside a record, and preceding skips its ancestors", async () => {
  const schema = `(list)struct Dish {
    @split-doc { css-all "li" }
    menu { closest "section"; attr "id" }
    course { preceding "h2"; text; fallback #null }
    before { preceding "ul"; attr "id"; fallback #null }
  }`;
  assert.deepEqual(await extract(schema, "<section id=m><ul id=u><li>Bread</ul><h2>Soups</h2><ul id=v><li>Leek</ul></section>"), [
    { menu: "m", course: null, before: null },
    { menu: "m", course: "Soups", before: "u" },
  ]);
});

test("cell finds a column by its headings or its number, across spans", async () => {
  const html = `<table><tr><th rowspan=2>Town<th colspan=2>Price<tr><th>Net<th>Gross
    <tr><td rowspan=2>Uji<td>1<td>2<tr><td>3<td>4</table>`;
  const schema =
    '(list)struct Row { @split-doc { css-all "tr:has(> td)" }; town { cell 1; text }; gross { css "td"; cell "Price" "Gross"; text; to-int } }';
  assert.deepEqual(await extract(schema, html), [
    { town: "Uji", gross: 2 },
    { town: "Uji", gross: 4 },
  ]);
});

test("with-siblings makes a record of each heading and what follows it", async () => {
  const schema =
    '(list)struct Part { @split-doc { css-all "h2"; with-siblings until="hr" }; title { css "h2"; text }; notes { css-all "p"; text } }';
  assert.deepEqual(await extract(schema, "<h2>A</h2><p>1<p>2<h2>B</h2><h2>C</h2><p>3<hr><p>footer"), [
    { title: "A", notes: ["1", "2"] },
    { title: "B", notes: [] },
    { title: "C", notes: ["3"] },
  ]);
});

test("first-of passes over failures and empty results, and more operations may follow it", async () => {
  const html = '<i></i><b data-n="7">x</b>';
  assert.equal(
    await pipeline('first-of { try { css "u"; text }; try { css "i"; text }; try { css "b"; attr "data-n" } }; to-int', html),
    7,
  );
  assert.deepEqual(await pipeline('first-of { try { css-all "u" }; try { css-all "s" } }; text', html), []);
  assert.equal(await pipeline('first-of { try { css "i"; text } }; fallback "none"', html), "none");
});

test("json-get reads JSON-LD as sites write it", async () => {
  const html = `<script type="application/ld+json">{"@type": "WebSite", "name": "Shop"}</script>
    <script type="application/ld+json">/*<![CDATA[*/ {"@graph": [{"@type": ["Thing", "Product"], "name": "Sen\ncha", "a.b": true, "sku": null,
      "id": 12345678901234567890, "brand": {"name": "Uji"}, "offers": [{"url": "/"}, {"price": 12.5},],}]} /*]]>*/</script>`;
  const get = (path: string) => pipeline(`css-all "script"; json-get #"${path}"# type="Product"; fallback #null`, html);
  const expected = {
    name: "Sen\ncha",
    "offers.price": "12.5",
    "offers.1.price": "12.5",
    "a\\.b": "true",
    sku: null,
    constructor: null,
    id: "12345678901234567890",
    brand: '{"name":"Uji"}',
    "brand.*.name": "Uji",
  };
  for (const [path, value] of Object.entries(expected)) assert.equal(await get(path), value, path);
});

test("records and their nested lists come from a literal in a script", async () => {
  const schema = `
    (list)struct Size { @split-doc { json-get-all "sizes.*" }; grams { json-get "g"; to-int } }
    (list)struct Tea { @split-doc { css "script"; json-get-all "teas.*" }; name { json-get "name" }; sizes { nested Size } }`;
  const html =
    '<script>(function () { var open = "{"; a[0] = {"teas": [{"name": "<b>A</b>", "sizes": [{"g": 50}]}, {"name": "B"}]}; })()</script>';
  assert.deepEqual(await extract(schema, html), [
    { name: "<b>A</b>", sizes: [{ grams: 50 }] },
    { name: "B", sizes: [] },
  ]);
});

test("a script of endless brackets gives nothing, and does not hide the literal after it", async () => {
  const html = `<script>${"[".repeat(200_000)}; x = {"a": 1}</script>`;
  assert.equal(await pipeline('css "script"; json-get "a"', html), "1");
  assert.equal(
    await pipeline('css "script"; json-get "a"; fallback #null', `<script>${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}</script>`),
    null,
  );
});

test("to-date reads the usual spellings of a day", () => {
  const spellings = [
    "2024-03-05",
    "2024-03-05T23:30:00-08:00",
    "2024/3/5",
    "20240305",
    "5.3.2024",
    "05.03.24",
    "Posted Tuesday, March 5th, 2024 at 10:00",
    "Mar. 5, '24",
    "the 5th of March 2024",
    "05-MAR-24",
    "Tue, 05 Mar 2024 10:00:00 GMT",
    "Tue Mar 5 10:00:00 UTC 2024",
    "5. März 2024",
    "5 mars 2024",
    "5 de marzo de 2024",
    "5 de março de 2024",
    "5 марта 2024 г.",
    "5 marca 2024",
    "5. maaliskuuta 2024",
    "2024. március 5.",
    "5 Μαρτίου 2024",
    "2024年3月5日",
    "2024년 3월 5일",
    "March 5-7, 2024",
    "5–7 March 2024",
    "5 March 2024, updated 2024-04-01",
    "Room 12, March 5, 2024",
  ];
  for (const text of spellings) assert.equal(readDate(text), "2024-03-05", text);
});

test("to-date fails rather than guess", async () => {
  for (const text of [
    "03/05/2024",
    "30 February 2024",
    "2024-13-01",
    "March 2024",
    "5 March 10 comments",
    "1.2.3",
    "10.11.12.13",
    "5 apples 2024",
  ]) {
    assert.equal(readDate(text), undefined, text);
  }
  assert.deepEqual(
    [readDate("25/03/2024"), readDate("03/25/99"), readDate("25/03/2024", { order: "mdy" }), readDate("24/03/05", { order: "ymd" })],
    ["2024-03-25", "1999-03-25", undefined, "2024-03-05"],
  );
  assert.equal(await pipeline('css "p"; text; to-date order="mdy"', "<p>03/05/2024"), "2024-03-05");
});

test("a value's shape is an address, a date, an amount or text", () => {
  const shapes = {
    url: ["https://a.example", "/t/1", "../x", "item.php?id=1", "docs/a.pdf"],
    date: ["2024-03-05", "03/05/2024", "Tuesday, March 5, 2024"],
    number: [12, "$12.50", "310 g", "1 234,50 €", "45%", "20240305"],
    text: ["Onion tart", "and/or", "N/A", "2 cups of flour", "#1", ""],
  };
  for (const [shape, values] of Object.entries(shapes)) for (const value of values) assert.equal(shapeOf(value), shape, String(value));
});

test("a guard blanks a page that has the frame and no content, and spares a restyled one", async () => {
  const program = await programFor(
    'struct Page { @guard { frame "nav"; content ".price" ".sku" }; title { css "h1"; text }; tags { css-all "li"; text } }',
  );
  const wall = await program.run("<nav><li>Home</nav><h1>Sign in</h1>");
  assert.deepEqual([wall.value, wall.warnings.map(({ code }) => code)], [{ title: null, tags: [] }, ["other-page-kind"]]);
  assert.deepEqual((await program.run("<h1>Sencha</h1>")).value, { title: "Sencha", tags: [] });
  assert.deepEqual((await program.run("<nav></nav><h1>Sencha</h1><p class=sku>")).value, { title: "Sencha", tags: [] });
});

test("a table with absent=#null has every key, in field order, even without its table", async () => {
  const schema = `(table)struct Facts absent=#null {
    @table { css "table" }; @rows { css-all "tr" }; @match { css "th"; text }; @value { css "td"; text }
    a key="Sale Price" { match { eq "A" }; to-int }; b key="__proto__" { match { eq "B" } }
  }`;
  assert.equal(JSON.stringify(await extract(schema, "<table><tr><th>B<td>x<tr><th>A<td>1</table>")), '{"Sale Price":1,"__proto__":"x"}');
  assert.equal(JSON.stringify(await extract(schema, "<p>")), '{"Sale Price":null,"__proto__":null}');
});

test("a trace names each field's elements, its link and its fallback", async () => {
  const { program } = await compileSchema(`
    (list)struct Tea { @split-doc { css-all { ".gone"; "li" } }; name { css "b"; css-remove "i"; text; fallback #null } }
    struct Page { title { first-of { try { css "h2"; text }; try { css "h1"; text } } }; teas { nested Tea } }`);
  const page = parsePage("<h1>T</h1><ul><li><b>A<i>new</i></b><li></ul>");
  const readings: Reading[] = [];
  program!.run(page, { trace: (reading) => readings.push(reading) });
  assert.deepEqual(
    readings.map(({ path, elements, link, caught }) => [path, elements.map(({ tag }) => tag).join(), link, caught]),
    [
      ["title", "h1", 1, false],
      ["teas[]", "li,li", 1, false],
      ["teas[].name", "b", undefined, false],
      ["teas[].name", "", undefined, true],
    ],
  );
  assert.ok(readings.flatMap(({ elements }) => elements).every((element) => page.elements.includes(element)));
});
