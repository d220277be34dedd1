import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parsePage } from "../src/dom/parse.ts";
import { alignChildren, counterparts, positionsIn, seriesOf, slotOf } from "../src/page/alignment.ts";
import { isAdvert, isTemplateText, regionOf } from "../src/page/boilerplate.ts";
import { lineOf, linkShare, ownLine, sizeOf } from "../src/page/content.ts";
import { headlineOf, headlineText } from "../src/page/headline.ts";
import { labelledValuesOn, labelOf } from "../src/page/labels.ts";
import { fieldNamedBy, means, mentions } from "../src/lexicon/index.ts";
import { recordsAround, repeatsHolding, repeatsOn, scatteredRepeatsOn } from "../src/page/repeats.ts";
import { kindOf, overlap, structureOf } from "../src/page/similarity.ts";
import { patternOf, typeOf } from "../src/page/value-types.ts";

/** A page, and the innermost element that has a given text. */
function read(html: string) {
  const page = parsePage(html);
  const at = (text: string) => page.elements.findLast((element) => lineOf(element) === text)!;
  return { page, at, all: (tag: string) => page.elements.filter((element) => element.tag === tag) };
}

const texts = (elements) => [...elements].map(lineOf);

test("the lexicon knows a concept in any of its languages, whatever the letter case and punctuation", () => {
  for (const text of ["Sponsored", "ANZEIGE", "(publicité)", "広告"]) assert.ok(means(text, "advert"), text);
  assert.ok(!means("Sponsored walk for charity", "advert"));
  assert.ok(mentions("Das könnte Sie auch interessieren", "related"));
  assert.ok(!mentions("Unrelated", "related"));
  assert.deepEqual(["cost", "preis", "categories", "kettle"].map(fieldNamedBy), ["price", "price", "tag", undefined]);
});

test("sizes count what a reader sees", () => {
  const { all } = read(`<p>ab <a href="/">cd</a> | <script>code()</script><select><option>x</select></p>`);
  const [paragraph] = all("p");
  assert.deepEqual([sizeOf(paragraph), linkShare(paragraph), ownLine(paragraph)], [5, 0.4, "ab"]);
});

test("a kind ignores state and numbers, and structures overlap as far as they agree", () => {
  const { all } = read(`<li class="card active post-812"><b>a</b></li><li class="post-77 card"><b>b</b><i>c</i></li>`);
  const [one, other] = all("li");
  assert.equal(kindOf(one), kindOf(other));
  assert.equal(overlap(structureOf(one), structureOf(other)), 4 / 5);
});

test("menus, teasers and hidden parts are no content, but a wrapper that is named after them may hold it", () => {
  const { at } = read(`<nav>Menu</nav><div class="layout-sidebar"><h1>Tea</h1><p>Body</p><div class="card-footer">Foot</div>
    <div class="share-bar"><a href="/s">Share</a></div><p hidden>Draft</p><h2>Produits similaires</h2><ul><li><a href="/c">Coffee</a></ul></div>`);
  const regions = ["Menu", "Body", "Foot", "Share", "Draft", "Coffee"].map((text) => regionOf(at(text)));
  assert.deepEqual(regions, ["boilerplate", "content", "content", "boilerplate", "hidden", "boilerplate"]);
});

test("an advert is known by its class or its label", () => {
  const { all } = read(`<li class="result-ad">a</li><li><i>Gesponsert</i> b</li><li class="add">Sponsored walks</li>`);
  assert.deepEqual(all("li").map(isAdvert), [true, true, false]);
});

test("a text that all other pages have is the template's", () => {
  const others = ["<p>Free returns</p><p>Oak</p>", "<p>Free returns</p><p>Ash</p>"].map((html) => parsePage(html));
  assert.deepEqual(
    [isTemplateText("Free returns", others), isTemplateText("Oak", others), isTemplateText("Oak", [])],
    [true, false, false],
  );
});

test("the headline names the page and not the site, without its badge", () => {
  const { page } = read(`<title>Oak Board | Shop</title><header><nav>Menu</nav><h1>Shop</h1></header><h2>Oak Board <i>New</i></h2>`);
  assert.equal(headlineText(headlineOf(page)!), "Oak Board");
});

test("texts have types, and those of one field a pattern", () => {
  const types = {
    "£1,299.00": "price",
    "1.600 €": "price",
    "12 March 2024": "date",
    "vor 3 Tagen": "date",
    "4.5 out of 5": "rating",
    "31 reviews": "count",
    "(12)": "count",
    "186.39": "number",
    "9:30 pm": "time",
    "Sold out": "availability",
    "00123": undefined,
    "3 Little Pigs": undefined,
  };
  assert.deepEqual(Object.fromEntries(Object.keys(types).map((text) => [text, typeOf(text)])), types);
  assert.equal(patternOf("1 room"), patternOf("2.5 rooms"));
});

test("labels are found in tables, definition lists, lines, rows of two and tiles", () => {
  const { page } = read(`<table><tr><th>Weight<td>2 kg</table><dl><dt>Fuel<dd>Wood</dl><p><b>Size:</b> Large<br><b>Colour</b>: Red</p>
    <ul><li>Origin: Peru</li></ul>
    <div><div><i>Built</i><i>1958</i></div><div><i>Heating</i><i>Gas</i></div></div>
    <div><div><i>150 m²</i><i>Area</i></div><div><i>4</i><i>Rooms</i></div></div>`);
  assert.deepEqual(
    labelledValuesOn(page).map(({ label, text }) => `${label}=${text}`),
    ["Weight=2 kg", "Fuel=Wood", "Size=Large", "Colour=Red", "Origin=Peru", "Built=1958", "Heating=Gas", "Area=150 m²", "Rooms=4"],
  );
});

test("names with prices are not sure to be labels, and a cell's label is its column's heading", () => {
  const { page } = read(`<ul><li><i>Tea</i><i>£2</i><li><i>Coffee</i><i>£3</i></ul>`);
  assert.deepEqual(
    labelledValuesOn(page).map(({ isSure }) => isSure),
    [false, false],
  );
  assert.equal(labelOf(read("<table><tr><th>Port<th>Time<th>Berth<tr><td>Holm<td>9:15<td>2</table>").at("9:15")), "Time");
});

test("repeats cross the rows of a grid, span siblings, and may be scattered", () => {
  const card = (name: string) => `<div class="card">${name}</div>`;
  const grid = read(`<div class="row">${card("a")}${card("b")}</div><div class="row">${card("c")}</div>`);
  assert.deepEqual(repeatsHolding(grid.at("a")).map(texts), [
    ["a", "b", "c"],
    ["a b", "c"],
  ]);
  const terms = read("<dl><dt>a<dd>1<dt>b<dd>2</dl>");
  assert.ok(repeatsOn(terms.page).some((repeat) => texts(repeat).join() === "a 1,b 2"));
  assert.deepEqual(texts(recordsAround(terms.all("dt"))), ["a 1", "b 2"]);
  const front = read(`<section>${card("a")}</section><div><h2>More</h2>${card("b")}</div>`);
  assert.deepEqual(scatteredRepeatsOn(front.page).map(texts), [["a", "b"]]);
});

test("alignment joins variants, and leaves a gap where a record lacks one of several like siblings", () => {
  const { all, at } = read(`<li><b class="price">£1</b><i>Flat</i><i>2 rooms</i><i>50 m²</i></li>
    <li><b class="price price--sale">£2</b><i>House</i><i>90 m²</i></li><li><b class="price">£3</b><i>Barn</i><i>4 rooms</i><i>70 m²</i></li>`);
  const records = all("li");
  const slots = alignChildren(new Map(records.entries())).flatMap(positionsIn);
  assert.deepEqual(slots.map((slot) => texts(slot.values()).join()).sort(), [
    "2 rooms,4 rooms",
    "50 m²,90 m²,70 m²",
    "Flat,House,Barn",
    "£1,£2,£3",
  ]);
  assert.deepEqual(texts(slotOf(at("90 m²"), records).values()), ["50 m²", "90 m²", "70 m²"]);
  assert.deepEqual(texts(seriesOf(at("Flat"), records).get(1)!), ["House", "90 m²"]);
  assert.deepEqual(texts(counterparts(at("£1"), records[0], records[1])), ["£2"]);
});

test("positions keep a record's order, and hold each sibling at most once", () => {
  const record = fc.array(fc.constantFrom("£5", "3 beds", "York", "1 May 2020"), { minLength: 1, maxLength: 15 });
  const property = fc.property(fc.array(record, { minLength: 1, maxLength: 8 }), (records) => {
    const { all } = read(records.map((items) => `<li>${items.map((item) => `<i>${item}</i>`).join("")}</li>`).join(""));
    const slots = alignChildren(new Map(all("li").entries())).flatMap(positionsIn);
    for (const number of records.keys()) {
      const places = slots.flatMap((slot) => slot.get(number)?.index ?? []);
      assert.ok(places.length > 0 && places.every((place, at) => at === 0 || place > places[at - 1]));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});
