// The stages that find records, each by itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePage } from "../src/dom/parse.ts";
import { normalizeSpace, textOf } from "../src/dom/text.ts";
import { childElements } from "../src/dom/tree.ts";
import { compile } from "../src/index.ts";
import { nonRecordFilter, nonRecordTest } from "../src/induce/candidates/records/non-records.ts";
import { placementsOf, rootsOf } from "../src/induce/candidates/records/extents.ts";
import { located as locatedTask } from "../src/induce/candidates/records/located.ts";
import { segmentationsOf } from "../src/induce/candidates/records/segmentation.ts";
import { contextOf } from "../src/induce/context.ts";
import { applyOps } from "../src/schema/apply.ts";
import { op } from "../src/schema/tree.ts";
import { selectAll } from "../src/selector/query.ts";

const text = (element) => normalizeSpace(textOf(element));
const located = (html, data) =>
  locatedTask({ path: "", name: undefined, examples: [{ scope: parsePage(html).document, data }], unlabelled: [] }, contextOf([], {}))
    .examples[0];
const TEAS = [
  { name: "Sencha", land: "Japan" },
  { name: "Assam", land: "India" },
];

test("a record's roots reach up to the box that it shares with the next record", () => {
  const card = ({ name, land }) => `<section><div><b>${name}</b><i>${land}</i></div></section>`;
  const { records, scope } = located(`<div>${TEAS.map(card).join("")}</div>`, TEAS);
  const [placement] = placementsOf(records, scope, "element");
  assert.deepEqual(
    rootsOf(placement, 0, scope, "element").map(({ tag }) => tag),
    ["div", "section"],
  );
});

test("a list that holds several like items is no root, though the next example stands in another list", () => {
  const item = ({ name, land }) => `<li><b>${name}</b><i>${land}</i></li>`;
  const { records, scope } = located(`<ul>${item(TEAS[0])}${item({ name: "Bancha", land: "Korea" })}</ul><ul>${item(TEAS[1])}</ul>`, TEAS);
  const [placement] = placementsOf(records, scope, "element");
  assert.deepEqual(
    rootsOf(placement, 0, scope, "element").map(({ tag }) => tag),
    ["li"],
  );
});

test("records without an element of their own are offered as runs of siblings", () => {
  const list = located(`<dl>${TEAS.map(({ name, land }) => `<dt>${name}<dd>${land}`).join("")}</dl>`, TEAS);
  assert.deepEqual(segmentationsOf(list)[0], { form: "siblings", inherited: [] });
});

test("a value that two records share, above them, is offered as inherited", () => {
  const data = ["Sencha", "Bancha"].map((name) => ({ land: "Japan", name }));
  const list = located("<h2>Japan</h2><ul><li>Sencha<li>Bancha</ul>", data);
  assert.ok(segmentationsOf(list).some(({ form, inherited }) => form === "element" && inherited.join() === "land"));
});

test("the filter for totals keeps a record whose name starts with the word", () => {
  const rows = selectAll(parsePage("<table><tr><td>Total Wine<td>4<tr><td>Acme<td>5<tr><td>Total<td>9</table>").document, "tr");
  const filter = nonRecordFilter(rows, nonRecordTest(rows[0], []));
  assert.deepEqual(applyOps(filter, rows).map(text), ["Total Wine4", "Acme5"]);
  assert.deepEqual(nonRecordFilter(rows, nonRecordTest(rows[0], [new Set([rows[2]])])), [], "an example may show the totals as a record");
});

const ROWS: [title: string, form: string, props: Record<string, string | number>, html: string, wanted: string[]][] = [
  [
    "a cell that spans columns is in each of them",
    "columns",
    {},
    "<table><tr><th>Model<td>A<td>B<tr><th>Poles<td colspan=2>Steel</table>",
    ["A|Steel", "B|Steel"],
  ],
  [
    "a padded group is left out",
    "groups",
    { width: 2 },
    "<table><tr><td>a<td>1<td>b<td>2<tr><td>c<td>3<td><td></table>",
    ["a|1", "b|2", "c|3"],
  ],
  [
    "a missing value leaves its cell empty",
    "lines",
    {},
    "<pre>Ann Roe   Kelby   36\nBen Hay           41\nCy Orr    Dale    44</pre>",
    ["Ann Roe|Kelby|36", "Ben Hay||41", "Cy Orr|Dale|44"],
  ],
  [
    "a value that fills its column stays apart from the next",
    "lines",
    {},
    "<pre>Ann Roe   Kelby   36\nBen Hayes Dale    41\nCy Orr    Dale    44</pre>",
    ["Ann Roe|Kelby|36", "Ben Hayes|Dale|41", "Cy Orr|Dale|44"],
  ],
  ["a line end in the source is no line outside pre", "lines", { separator: ";" }, "<p>a;\n1<br>b; 2</p>", ["a|1", "b|2"]],
];
for (const [title, form, props, html, wanted] of ROWS) {
  test(`as-rows ${form}: ${title}`, () => {
    const rows = applyOps([op("css", "body > *"), { ...op("as-rows", form), props }], parsePage(html).document);
    assert.deepEqual(
      rows.map((row) => childElements(row).map(text).join("|")),
      wanted,
    );
  });
}

test("as-rows is checked for the properties of its form", async () => {
  for (const [call, message] of [
    ["as-rows groups", /needs a width/],
    ["as-rows lines width=2", /takes no width/],
  ]) {
    const { diagnostics } = await compile(`(list)struct Rows { @split-doc { ${call} }; all { text } }`);
    assert.match(diagnostics[0].message, message);
  }
});

test("fill-down takes no heading, and nothing from above a title row", () => {
  const html = "<table><tr><th>Day<th>Ship<tr><td><td>a<tr><td>Mon<td>b<tr><td><td>c<tr><td colspan=2>July<tr><td><td>d</table>";
  const cells = selectAll(parsePage(html).document, "td:first-child:not([colspan])");
  assert.deepEqual(
    cells.map((cell) => applyOps([op("fill-down"), op("text")], cell)),
    [undefined, "Mon", "Mon", undefined],
  );
});
