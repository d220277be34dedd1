import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fingerprint, packFingerprint, unpackFingerprint } from "../src/discover/templates/fingerprint.ts";
import { groupByTemplate } from "../src/discover/templates/group.ts";
import { parsePage } from "../src/dom/parse.ts";
import { article, listing, product } from "./support/templates.ts";

const print = (html: string) => fingerprint(parsePage(html));

/** The groups, as the sorted labels of their pages. */
function grouped(pages: [label: string, html: string][]) {
  return groupByTemplate(pages.map(([, html]) => print(html))).map(({ members }) => members.map((at) => pages[at][0]).sort());
}

const labelled = (kind: string, make: (n: number) => string, count: number) =>
  Array.from({ length: count }, (_, n): [string, string] => [`${kind}${n}`, make(n)]);
const mixed = [...labelled("p", product, 5), ...labelled("l", listing, 4), ...labelled("a", article, 3)];

test("a site's list pages and detail pages fall apart, whatever their optional parts and lengths", () => {
  assert.deepEqual(grouped(mixed), [
    ["p0", "p1", "p2", "p3", "p4"],
    ["l0", "l1", "l2", "l3"],
    ["a0", "a1", "a2"],
  ]);
});

test("the kinds of page fall apart inside a frame that is far larger than their content", () => {
  const menu = Array.from(
    { length: 150 },
    (_, n) => `<div class="menu-${n.toString(26).replace(/\d/g, "z$&")}"><a>Shelf ${n}</a></div>`,
  ).join("");
  const framed = mixed.slice(0, 9).map(([label, html]): [string, string] => [label, html.replace("<main>", `<div>${menu}</div><main>`)]);
  assert.deepEqual(
    grouped(framed).map((group) => group.length),
    [5, 4],
  );
});

test("the order of the pages changes nothing", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray(mixed, { minLength: mixed.length }), (pages) => {
      assert.deepEqual(grouped(pages), grouped(mixed));
    }),
    { seed: 6, numRuns: 20 },
  );
});

test("a thousand templates that share their outline stay apart, and each finds its own pages", () => {
  const word = (n: number) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  const site = (n: number, page: number) =>
    `<body>${"abcdefgh"
      .split("")
      .map((part) => `<div class="${word(n)}-${part}">${part}${page}</div>`)
      .join("")}`;
  const groups = grouped([0, 1].flatMap((page) => Array.from({ length: 1000 }, (_, n): [string, string] => [word(n), site(n, page)])));
  assert.equal(groups.filter((group) => group.length === 2 && group[0] === group[1]).length, 1000);
});

test("an empty page has a group, and a fingerprint comes back from its packed form", () => {
  assert.deepEqual(
    grouped([
      ["a", ""],
      ["b", ""],
    ]),
    [["a", "b"]],
  );
  for (const html of ["", product(1)]) assert.deepEqual(unpackFingerprint(packFingerprint(print(html))), print(html));
});
