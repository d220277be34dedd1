import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePage } from "../src/dom/parse.ts";
import { textOf } from "../src/dom/text.ts";
import { select } from "../src/index.ts";
import { selectAll } from "../src/selector/query.ts";
import { pageWith } from "./support/records.ts";

const TEAS = ["Sencha", "Bancha", "Matcha", "Genmaicha"];
const each = (write, teas = TEAS) => teas.map(write).join("");
const textsOf = (page, css) => selectAll(parsePage(page).document, css).map(textOf);
const CARDS = pageWith(
  `${each((tea) => `<div class="card"><a class="name" href="/t">${tea}</a><a class="buy" href="/b">Buy</a></div>`)}
   <footer><a class="name" href="/">Our shop</a></footer>`,
);

const PAGES = {
  "titles of cards": CARDS,
  "items of a list": pageWith(
    `<ul class="teas">${each((tea) => `<li>${tea}</li>`)}</ul><aside><ul><li>Help</li><li>Terms</li></ul></aside>`,
  ),
  "cells of a column": pageWith(
    `<table><tr><th>No.</th><th>Tea</th><th>Land</th></tr>${each((tea, at) => `<tr><td>${at}</td><td>${tea}</td><td>Japan</td></tr>`)}</table>`,
  ),
  "items under several headings": pageWith(
    each(
      (pair) => `<section><h2>Teas</h2><ul>${each((tea) => `<li class="tea">${tea}</li>`, pair)}</ul></section>`,
      [TEAS.slice(0, 3), TEAS.slice(3)],
    ),
  ),
};

for (const [title, page] of Object.entries(PAGES)) {
  test(`two ${title} also give the selector for all of them`, async () => {
    const { candidates, alike } = await select({ pages: [page], text: ["Sencha", "Matcha"] });
    assert.deepEqual(textsOf(page, alike.css), TEAS);
    assert.equal(alike.count, 4);
    for (const { css } of candidates) assert.deepEqual(textsOf(page, css), ["Sencha", "Matcha"]);
  });
}

test("there is no such selector for one node, for unlike nodes, or for nodes that are all there are", async () => {
  for (const pointers of [{ text: ["Sencha"] }, { text: ["Sencha", "A page"] }, { css: [".card .name"] }]) {
    assert.equal((await select({ pages: [CARDS], ...pointers })).alike, undefined);
  }
});

test("the selector for all leaves out the nodes that are not meant", async () => {
  const page = pageWith(`<ul>${each((tea) => `<li class="tea${tea === "Bancha" ? " gift" : ""}">${tea}</li>`)}</ul>`);
  const { alike } = await select({ pages: [page], text: ["Sencha", "Matcha"], not: [".gift"] });
  assert.deepEqual(textsOf(page, alike.css), ["Sencha", "Matcha", "Genmaicha"]);
});
