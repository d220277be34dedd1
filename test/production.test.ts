import assert from "node:assert/strict";
import { test } from "node:test";
import { health, type HealthOptions } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import { programFor } from "./support/schema.ts";

const SHOP = `
  (list)struct Tea expect=one {
    @split-doc { css-all "li" }
    name { css { "b"; "strong" }; text; fallback #null }
    price shape=number { css "i"; text; fallback #null }
    grams expect=optional { css "u"; text; to-int; fallback #null }
  }
  struct Page expect=one { title { css "h1"; text; fallback #null }; teas { nested Tea } }`;

const tea = (name: string, price: string, more = "") => `<li><b>${name}</b>${price && `<i>${price}</i>`}${more}`;
const page = (title: string, ...teas: string[]) => `<h1>${title}</h1><ul>${teas.join("")}</ul>`;
const teas = (count: number, price = (at: number) => `$${at + 5}.50`) =>
  Array.from({ length: count }, (_, at) => tea(`Tea no. ${at}`, price(at), `<u>${50 + at}</u>`));

async function warnings(html: string, schema = SHOP) {
  return (await (await programFor(schema)).run(html)).warnings.map(({ code, field }) => `${code} ${field ?? ""}`.trim());
}

async function verdicts(pages: string[], options: HealthOptions = {}) {
  const { diagnostics } = await health(await programFor(SHOP), pages, options);
  return diagnostics.map(({ level, code, field }) => `${level} ${code} ${field}`);
}

test("run is silent on a page like the examples, also where some records lack a field or use a later selector", async () => {
  assert.deepEqual(await warnings(page("Greens", tea("Sencha", "$5"), tea("Bancha", ""), "<li><strong>Matcha</strong>")), []);
});

test("run warns once for a field of a value of another shape", async () => {
  const html = page("Greens", tea("Sencha", "$5"), tea("Bancha", "Add to basket"), tea("Matcha", "Add to basket"));
  assert.deepEqual(await warnings(html), ["field-odd teas[].price"]);
});

test("run warns of a second match with another value, unless the field expects to take the first", async () => {
  const sale = page("Greens", tea("Sencha", "$9", "<i>$5</i>"));
  assert.deepEqual(await warnings(sale), ["field-ambiguous teas[].price"]);
  assert.deepEqual(await warnings(page("Greens", tea("Sencha", "$5", "<i>$5</i>"))), []);
  assert.deepEqual(await warnings(sale, SHOP.replace("shape=number", "expect=first")), []);
  assert.deepEqual(await warnings(sale, SHOP.replaceAll(" expect=one", "")), []);
});

test("run warns where only a fallback selector matches", async () => {
  assert.deepEqual(await warnings(page("Greens", "<li><strong>Sencha</strong><i>$5</i>")), ["field-later-link teas[].name"]);
});

test("run warns of an expected field or list that the page lacks, and of an empty page only once", async () => {
  assert.deepEqual(await warnings(page("", tea("Sencha", ""))), ["field-missing title", "field-missing teas[].price"]);
  assert.deepEqual(await warnings(page("Greens")), ["field-missing teas[]"]);
  assert.deepEqual(await warnings("<p>Gone</p>"), ["page-empty"]);
});

test("run warns of a number that it could not convert, but not of a placeholder", async () => {
  assert.deepEqual(await warnings(page("Greens", tea("Sencha", "$5", "<u>2 x 50</u>"))), ["field-unreadable teas[].grams"]);
  assert.deepEqual(await warnings(page("Greens", tea("Sencha", "$5", "<u>n/a</u>"))), []);
});

test("health doubts a constant column, and calls it broken if the examples vary", async () => {
  const constant = [page("Greens", ...teas(4, () => "$5"))];
  const examples = [{ page: page("Greens", ...teas(2)), data: { teas: [{ price: "$5.50" }, { price: "$6.50" }] } }];
  assert.deepEqual(await verdicts(constant), ["warning field-constant teas[].price"]);
  assert.deepEqual(await verdicts(constant, { examples }), ["error field-constant teas[].price"]);
});

test("health does not take saves of one page for constant fields", async () => {
  const program = await programFor('struct Page { title { css "h1"; text }; name { css "b"; text } }');
  const html = page("Greens", ...teas(1));
  assert.deepEqual((await health(program, [html, html, html])).diagnostics, []);
});

test("health sees a column that copies another", async () => {
  const html = page("Greens", ...["$1", "$2", "$3"].map((price, at) => tea(price, price, `<u>${at}</u>`)));
  const examples = [{ page: page("Greens", ...teas(1)), data: { teas: [{ name: "Tea no. 0", price: "$5.50" }] } }];
  assert.deepEqual(await verdicts([html]), ["warning field-copy teas[].price"]);
  assert.ok((await verdicts([html], { examples })).includes("error field-copy teas[].price"));
});

test("a baseline fails on clear drops of records, fill rates and shapes, and lets small ones pass", async () => {
  const baseline = await health(await programFor(SHOP), [page("Greens", ...teas(20))]);
  const against = (...items: string[]) => verdicts([page("Greens", ...items)], { baseline });
  assert.deepEqual(await against(...teas(17, (at) => (at === 3 ? "" : `$${at}`))), []);
  assert.deepEqual(await against(...teas(40)), []);
  assert.deepEqual(await against(...teas(10)), ["error field-dropped teas[]"]);
  assert.deepEqual(await against(...teas(20, (at) => (at % 2 ? "" : `$${at}`))), ["error field-dropped teas[].price"]);
  assert.deepEqual(await against(...teas(20, () => "$5")), ["error field-constant teas[].price"]);
  assert.deepEqual(await against(...teas(20).map((item) => item.replace("Tea no. ", "/teas/"))), ["error field-dropped teas[].name"]);
});

test("a health report on no pages keeps a copy of the report that it replaces", async () => {
  const { selby, read } = workspace({ "s.kdl": SHOP, "a.html": page("Greens", ...teas(3)) });
  await selby("health", "s.kdl", "a.html", "--json", "-o", "base.json");
  const baseline = read("base.json");
  assert.equal((await selby("health", "s.kdl", "gone.html", "--json", "-o", "base.json")).code, 1);
  assert.equal(read("base.json.bak"), baseline);
});

test("health --baseline reads an earlier --json, and refuses any other file", async () => {
  const { selby, json, write } = workspace({ "s.kdl": SHOP, "a.html": page("A", ...teas(12)), "b.html": page("B", ...teas(3)) });
  write("base.json", (await selby("health", "s.kdl", "a.html", "--json")).stdout);
  assert.equal((await selby("health", "s.kdl", "a.html", "--baseline", "base.json")).code, 0);
  const { code, stderr } = await selby("health", "s.kdl", "b.html", "--baseline", "base.json");
  assert.equal(code, 1);
  assert.match(stderr, /teas\[\] has 3 items on average, against 12 in the baseline/);
  write("other.json", '{"entries": []}');
  assert.equal((await json("health", "s.kdl", "a.html", "--baseline", "other.json")).error.code, "baseline-invalid");
});
