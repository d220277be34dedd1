import assert from "node:assert/strict";
import { test } from "node:test";
import { isPageAfter } from "../src/discover/page-numbers.ts";
import { crawl, type Diagnostic } from "../src/index.ts";
import { serve } from "./support/http.ts";

const NUMBERS = [1, 2, 3, 4, 5, 6];
const LAST = NUMBERS.length;
const WOODS =
  "Alder Birch Cedar Elm Fir Hazel Holly Juniper Larch Lime Maple Oak Pine Poplar Quince Rowan Spruce Teak Walnut Willow Yew Ash";
const MUGS = WOODS.split(" ").map((wood) => `${wood} mug`);

const address = (n: number) => `?page=${n}`;
const link = (n: number, text: string | number = n, attributes = "") => `<a href="${address(n)}" ${attributes}>${text}</a>`;

const PAGERS: Record<string, (p: number) => string> = {
  "a disabled link to # at each end": (p) =>
    `<ul class="pagination"><li class="page-item ${p === 1 ? "disabled" : ""}"><a class="page-link" href="${p === 1 ? "#" : address(p - 1)}">Previous</a></li>${NUMBERS.map((n) => `<li class="page-item ${n === p ? "active" : ""}">${link(n, n, 'class="page-link"')}</li>`).join("")}<li class="page-item ${p === LAST ? "disabled" : ""}"><a class="page-link" href="${p === LAST ? "#" : address(p + 1)}">Next</a></li></ul>`,
  "numbers that are all links, one with aria-current": (p) =>
    `<nav>${NUMBERS.map((n) => link(n, n, n === p ? 'aria-current="page"' : "")).join(" ")}</nav>`,
  "numbers that are all links, none marked": (p) => `<div class="pages">${NUMBERS.map((n) => link(n)).join(" ")}</div>`,
  "the current number as bare text": (p) => `<div class="pages">Page: ${NUMBERS.map((n) => (n === p ? n : link(n))).join(" ")}</div>`,
  "a moving window of numbers": (p) =>
    `<div class="pg">${p > 2 ? link(1) + "<span>…</span>" : ""}${NUMBERS.filter((n) => Math.abs(n - p) < 2)
      .map((n) => (n === p ? `<span>${n}</span>` : link(n)))
      .join("")}${p < LAST - 1 ? "<span>…</span>" + link(LAST) : ""}</div>`,
  "single and double arrows": (p) =>
    `<div class="pg">${p > 1 ? link(1, "«") + link(p - 1, "‹") : ""}<span>${p} / ${LAST}</span>${p < LAST ? link(p + 1, "›") + link(LAST, "»") : ""}</div>`,
  "older posts, whose class says previous": (p) =>
    `<div class="nav-links">${p < LAST ? `<div class="nav-previous">${link(p + 1, "← Older posts")}</div>` : ""}${p > 1 ? `<div class="nav-next">${link(p - 1, "Newer posts →")}</div>` : ""}</div>`,
  "a next link that stays on the last page": (p) =>
    `<div>${link(1, "首页")}${link(Math.max(1, p - 1), "上一页")}${link(Math.min(LAST, p + 1), "下一页")}${link(LAST, "尾页")}</div>`,
  "words that the lexicon lacks": (p) =>
    `<div class="pg">${p > 1 ? link(p - 1, "Ankstesnis") : ""} ${p < LAST ? link(p + 1, "Kitas") : ""}</div>`,
  "empty icons": (p) =>
    `<div class="pg">${p > 1 ? link(p - 1, '<i class="fa fa-chevron-left"></i>') : ""} ${p < LAST ? link(p + 1, '<i class="fa fa-chevron-right"></i>') : ""}</div>`,
};

for (const [kind, pager] of Object.entries(PAGERS)) {
  test(`a discovered crawl takes every page once, in order, through ${kind}`, async (t) => {
    const { origin } = await serve(t, ({ url = "" }, response) => {
      const page = Number(/\d+$/.exec(url)?.[0] ?? 1);
      const card = (name: string, at: number) => `<div><h3><a href="/mug/${name}">${name}</a></h3><b>$${page * 7 + at}.50</b></div>`;
      const cards = MUGS.slice(page * 4 - 4, page * 4).map(card);
      response.end(`<!DOCTYPE html><main><h1>Mugs</h1><section>${cards.join("")}</section>${pager(page)}</main>`);
    });
    const [names, diagnostics]: [string[], Diagnostic[]] = [[], []];
    const options = { allowPrivateHosts: true, delay: 0, onDiagnostic: (found: Diagnostic) => diagnostics.push(found) };
    for await (const entry of crawl(`${origin}/mugs`, options)) names.push(...(JSON.stringify(entry).match(/\w+ mug/g) ?? []));
    assert.deepEqual([names, diagnostics], [MUGS, []]);
  });
}

test("a page comes after another only if its page number, and nothing else, is one higher", () => {
  const follows = ([after, before]: string[]) => isPageAfter(`https://shop.example${after}`, `https://shop.example${before}`);
  const after = [
    ["/teas?page=2", "/teas"],
    ["/teas?sort=name&p=10&q=", "/teas?p=9&sort=name"],
    ["/teas/page/2/", "/teas/"],
    ["/teas/page-2.html", "/teas/index.html"],
    ["/teas?page=1", "/teas?page=0"],
  ];
  const others = [
    ["/teas?page=3", "/teas"],
    ["/teas?page=2&sort=price", "/teas"],
    ["/teas?per_page=2", "/teas"],
    ["/kind/13", "/kind/12"],
    ["/cups?page=2", "/teas"],
  ];
  assert.deepEqual([after.filter(follows), others.filter(follows)], [after, []]);
});
