import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "kdljs";
import { compile, infer, type InferOptions, type Json } from "../src/index.ts";
import { workspace } from "./support/cli.ts";

/** Learns from one page, and gives the schema and a way to run it on others. */
async function learn(page: string, data: Json, options: InferOptions = {}) {
  const { schema, diagnostics, fields, questions } = await infer({ examples: [{ page, data }], ...options });
  assert.ok(schema, diagnostics[0]?.message);
  const { program } = await compile(schema, { portable: options.portable });
  return { schema, diagnostics, fields, questions, run: async (other: string) => (await program!.run(other)).value };
}

async function faultOf(page: string, data: Json, options: InferOptions = {}) {
  const { schema, diagnostics } = await infer({ examples: [{ page, data }], ...options });
  assert.equal(schema, undefined);
  return diagnostics[0];
}

const list = (...items: string[]) => `<ul class="teas">${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
const tea = (name: string, price: string) => `<h3>${name}</h3><b class="price">${price}</b>`;
const facts = (rows: Record<string, string>) =>
  `<table class="facts">${Object.entries(rows)
    .map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`)
    .join("")}</table>`;

test("labelled rows become a table struct, in which an absent row is null", async () => {
  const { schema, run } = await learn(facts({ Weight: "310 g", Colour: "Grey" }), { weight: "310 g", colour: "Grey" });
  assert.match(schema, /^\(table\)struct/m);
  assert.deepEqual(await run(facts({ "Shipping weight": "1 kg", "Colour:": "Red" })), { weight: null, colour: "Red" });
});

test("a label holds when its year changes", async () => {
  const { run } = await learn(facts({ Area: "9", "Population (2020)": "12,300" }), { population: 12300 });
  assert.deepEqual(await run(facts({ "Population (2021)": "800", Area: "4" })), { population: 800 });
});

test("a list of lists, and a list with no name, keep their shape and their repeats", async () => {
  const page = `<div class="grid"><p class="row"><i>a</i><i>b</i></p><p class="row"><i>c</i><i>c</i><i>d</i></p><p class="row"><i>e</i></p></div>`;
  assert.deepEqual(
    await (
      await learn(page, {
        rows: [
          ["a", "b"],
          ["c", "c"],
        ],
      })
    ).run(page),
    { rows: [["a", "b"], ["c", "c", "d"], ["e"]] },
  );
  assert.deepEqual(await (await learn(page, ["a", "b"])).run(page), ["a", "b", "c", "c", "d", "e"]);
});

for (const [text, wanted] of [
  ["1,045 minutes", 1045],
  ["1 hour 10 minutes", 70],
  ["2 hours", 120],
  ["1½ minutes", 1.5],
  ["2 months", null],
  ["5 - 10 minutes", null],
] as const) {
  test(`a number learnt from "45 minutes" reads "${text}" as ${wanted}`, async () => {
    const { run } = await learn('<p class="time">45 minutes</p>', { time: 45 });
    assert.deepEqual(await run(`<p class="time">${text}</p>`), { time: wanted });
  });
}

test("a number under several labels is read from the one that is the field's name", async () => {
  const page = (fat: number, cook: number) =>
    `<ul class="nutrition"><li>Fat: <b>${fat}</b></li></ul><div><p>Cook time: <span>${cook}</span> in all</p><p>Serves: <span>4</span></p></div>`;
  assert.deepEqual(await (await learn(page(15, 15), { cook: 15 })).run(page(3, 20)), { cook: 20 });
});

test("two fields with one value in one text each take the place after their own name", async () => {
  const page = (prep: string, cook: string) => `<p class="times">Prep: ${prep} + standing Cook: ${cook}</p>`;
  const { run } = await learn(page("20 min.", "20 min."), { prep: "20 min.", cook: "20 min." });
  assert.deepEqual(await run(page("10 min.", "5 min.")), { prep: "10 min.", cook: "5 min." });
});

test("a schema never quotes an example's value, however short", async () => {
  const page = list(
    "<i>600</i> <strong>g</strong> <span>flour</span>",
    "<i>2</i> <span>eggs</span>",
    "<i>1</i> <strong>tsp</strong> <span>salt</span>",
  );
  const { run } = await learn(page, [
    { unit: "g", name: "flour" },
    { unit: null, name: "eggs" },
  ]);
  assert.deepEqual(((await run(page)) as Json[])[2], { unit: "tsp", name: "salt" });
  assert.doesNotMatch((await learn("<table><tr><th>Servings: 6 to 8</th></tr></table>", { servings: "6 to 8" })).schema, /6/);
});

test("a price under another class on sale cards is still the price", async () => {
  const sale = '<h3>Keemun</h3><b class="price-old">$9</b><b class="price-sale">$7</b>';
  const page = list(
    ...["Sencha $5", "Assam $6"].map((item) => tea(...(item.split(" ") as [string, string])).replace("price", "price-regular")),
    sale,
  );
  const { run } = await learn(page, [
    { name: "Sencha", price: "$5" },
    { name: "Assam", price: "$6" },
  ]);
  assert.deepEqual(((await run(page)) as Json[])[2], { name: "Keemun", price: "$7" });
});

test("a pager row that the example's table lacked is no record", async () => {
  const table = (extra: string) =>
    `<table><tr><th>Case</th><th>Judge</th></tr><tr><td>A v. B</td><td>Ash</td></tr><tr><td>C v. D</td><td>Elm</td></tr>${extra}</table>`;
  const cases = [
    { case: "A v. B", judge: "Ash" },
    { case: "C v. D", judge: "Elm" },
  ];
  assert.deepEqual(await (await learn(table(""), cases)).run(table('<tr><td colspan="2">1 2 3</td></tr>')), cases);
});

test("a list that the page shows twice is read once", async () => {
  const crumbs = '<ol class="crumbs"><li>Forum</li><li>Hardware</li><li>Memory</li></ol>';
  const page = `<div class="top">${crumbs}</div><p>Posts</p><div class="end">${crumbs}</div>`;
  assert.deepEqual(await (await learn(page, { crumbs: ["Forum", "Hardware"] })).run(page), { crumbs: ["Forum", "Hardware", "Memory"] });
});

test("a fallback gives the value after a restyling", async () => {
  const head = (name: string) => `<meta name="author" content="${name}">`;
  const { run } = await learn(`${head("Ann Ash")}<p class="byline-author">Ann Ash</p>`, { author: "Ann Ash" });
  assert.deepEqual(await run(`${head("Bo Elm")}<p class="x1">By Bo Elm</p>`), { author: "Bo Elm" });
});

test("a root-relative link is resolved by the typed address alone", async () => {
  const { run } = await learn('<a class="next" href="/page/2">On</a>', { next: "https://shop.example/page/2" });
  assert.deepEqual(await run('<a class="next" href="/page/3">On</a>'), { next: "https://shop.example/page/3" });
});

test("the stored address keeps no query and no password", async () => {
  const { schema } = await infer({
    examples: [{ page: { html: "<h1>Tea</h1>", url: "https://me:secret@shop.example/a?token=secret" }, data: { title: "Tea" } }],
  });
  assert.match(schema!, /url="https:\/\/shop\.example\/a"/);
});

test("where good candidates disagree on a sample, selby asks", async () => {
  const page = (name: string, brand: string) => `<p class="maker">${name}</p><p class="vendor">${brand}</p>`;

  const { questions } = await learn(
    page("Halden", "Halden"),
    { brand: "Halden" },
    { samples: [{ html: page("Veld", "Orrin"), name: "b.html" }] },
  );
  assert.deepEqual(
    questions.map(({ page: name, field, options }) => [name, field, options]),
    [["b.html", "brand", [{ brand: "Veld" }, { brand: "Orrin" }, { brand: null }]]],
  );
});

test("examples may be any items of their list", async () => {
  const page = list(...Array.from("ABCDEFGHI", (letter, at) => tea(`Tea ${letter}`, `$${at}`)));
  const { run } = await learn(page, [
    { name: "Tea C", price: "$2" },
    { name: "Tea F", price: "$5" },
  ]);
  assert.deepEqual(((await run(page)) as { name: string }[]).map(({ name }) => name.at(-1)).join(""), "ABCDEFGHI");
});

test("values of two records are not taken for one", async () => {
  const page = `<div class="shop">${list(tea("Sencha", "$5"), tea("Assam", "$6"), tea("Keemun", "$7"))}</div>`;
  assert.equal(
    (
      await faultOf(page, [
        { name: "Keemun", price: "$5" },
        { name: "Keemun", price: "$6" },
      ])
    ).level,
    "error",
  );
});

for (const [title, data, code, hint] of [
  ["a mistyped value gets the closest text", { name: "Senchaa green" }, "value-not-found", /"Sencha green"/],
  ["a value that is nowhere gets a hint about scripts", { name: "Zzyzx" }, "value-not-found", /script/],
  [
    "the start of a paragraph is no item",
    { body: ["The first flush is picked early in the spring, before the rains come, and"] },
    "selector-not-found",
    /whole item/,
  ],
  ["a field that is only ever null cannot be learnt", { name: null }, "example-empty", /Add an example/],
  ["a list cannot mix values and records", { teas: ["Sencha green", { price: "$19.50" }] }, "examples-disagree", /same form/],
] as const) {
  test(title, async () => {
    const page =
      "<h1>Sencha green</h1><b>$19.50</b><p>The first flush is picked early in the spring, before the rains come, and steamed at once.</p>";
    const fault = await faultOf(page, data as Json);
    assert.equal(fault.code, code);
    assert.match(fault.hint!, hint);
  });
}

test("a portable schema passes the portable check, and names the field that it cannot state", async () => {
  const page = `${facts({ Weight: "1,310 g", Sown: "5 March 2024" })}${list(tea("Sencha", "$5"), tea("Assam", "$6"))}`;
  const data = { weight: 1310, teas: [{ name: "Sencha" }, { name: "Assam" }] };
  assert.deepEqual(await (await learn(page, data, { portable: true })).run(page), data);
  const { code, field } = await faultOf(page, { sown: "2024-03-05" }, { portable: true });
  assert.deepEqual({ code, field }, { code: "field-not-portable", field: "sown" });
});

test("a signal stops the search", async () => {
  const controller = new AbortController();
  const work = infer({ examples: [{ page: list(tea("Sencha", "$5")), data: [{ name: "Sencha" }] }], signal: controller.signal });
  controller.abort();
  await assert.rejects(work, { name: "AbortError" });
});

test("the command names each field that fails, keeps the old file, and with --partial writes the rest", async () => {
  const { selby, read } = workspace({ "p.html": "<h1>Sencha</h1>", "s.kdl": "old" });
  const args = ["infer", "p.html", "--field", "title=Sencha", "--field", "price=$5", "--field", "origin=Uji", "-o", "s.kdl"];
  const failed = await selby(...args);
  assert.equal(failed.code, 1);
  assert.match(failed.stderr, /value-not-found\]: price: "\$5" is not on p\.html[^]*origin: "Uji"/);
  assert.equal(read("s.kdl"), "old");
  const partial = await selby(...args, "--partial");
  assert.equal(partial.code, 0);
  assert.match(partial.stderr, /^title +h1/m);
  assert.deepEqual(JSON.parse((await selby("run", "s.kdl", "p.html")).stdout), { title: "Sencha" });
});

test("any text in a page, a label, a class or a key stays text in the schema", async () => {
  const text = fc.oneof(
    fc.constantFrom('"#', "\\", "{{}}", "a}b", "(?i)", "$1", "/*", "[x", "NUMBER", "__proto__", "\u200e"),
    fc.string({ unit: "grapheme", maxLength: 6 }),
  );
  const html = (raw: string) => raw.replace(/[&<"]/g, (special) => `&#${special.charCodeAt(0)};`);
  const property = fc.asyncProperty(text, text, text, text, async (label, name, key, before) => {
    const page = (value: string) =>
      `<dl><dt>Other</dt><dd>else</dd><dt>L${html(label)}:</dt><dd class="${html(name)}">${html(before)}: ${value}</dd></dl>`;
    const { schema, run } = await learn(page("Quillwort"), { [key]: "Quillwort" });
    assert.deepEqual(parse(schema).errors, []);
    assert.doesNotMatch(schema, /Quillwort/);
    assert.deepEqual(await run(page("Sedge")), { [key]: "Sedge" });
  });
  await fc.assert(property, { seed: 11, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 120) });
});

test("the first two records give the whole list, and a gap never shifts a value", async () => {
  const record = fc.record({
    price: fc.option(fc.integer({ min: 1, max: 99_999 })),
    origin: fc.option(fc.constantFrom("Uji", "Assam", "Yunnan")),
  });
  const property = fc.asyncProperty(fc.array(record, { maxLength: 8 }), async (rest) => {
    const teas = [{ price: 1200, origin: "Uji" }, { price: 7, origin: "Nilgiri" }, ...rest].map((fields, at) => ({
      name: `Tea ${"ABCDEFGHIJ"[at]}`,
      ...fields,
    }));
    const page = list(
      ...teas.map(
        ({ name, price, origin }) =>
          `<h3>${name}</h3>${price ? `<p class="price">$${price.toLocaleString("en")}</p>` : ""}${origin ? `<p class="origin">${origin}</p>` : ""}`,
      ),
    );
    assert.deepEqual(await (await learn(page, teas.slice(0, 2))).run(page), teas);
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 60) });
});

test("a figure cut from a text is never cut at its own separator", async () => {
  const page = (count: string) => `<p class="reviews">Based on ${count} reviews</p>`;
  const { run } = await learn(page("839"), { reviews: "839" });
  assert.deepEqual(await run(page("1,234")), { reviews: "1,234" });
});

test("a short word is found among an element's classes", async () => {
  const book = (name: string, stars: string) => `<h3>${name}</h3><p class="star-rating ${stars}"></p>`;
  const { run } = await learn(list(book("Tides", "Two"), book("Moths", "One")), [{ name: "Tides", rating: "Two" }]);
  assert.deepEqual(await run(list(book("Ferns", "Three"))), [{ name: "Ferns", rating: "Three" }]);
});

test("a record's title is its heading's link, without a badge that later headings have", async () => {
  const hit = (badge: string, name: string) => `<h3>${badge}<a href="/${name}">${name}</a></h3><p class="note">On ${name}.</p>`;
  const page = list(hit("", "Tides"), hit("", "Moths"), hit("<span>[PDF]</span> ", "Ferns"));
  const { run } = await learn(
    page,
    ["Tides", "Moths"].map((title) => ({ title, note: `On ${title}.` })),
  );
  assert.deepEqual((await run(page)).at(-1), { title: "Ferns", note: "On Ferns." });
});

test("a price learnt on a sale is also found where there is no sale", async () => {
  const page = (price: string) => `<h1>Kettle</h1><p class="price">${price}</p>`;
  const { run } = await learn(page("<del>£110.00</del> <ins>£81.00</ins>"), { price: "£81.00" });
  assert.deepEqual(await run(page("£53.50")), { price: "£53.50" });
});

test("a price learnt where there is no sale leaves out a struck-out one", async () => {
  const page = (price: string) => `<h1>Kettle</h1><p class="price">${price}</p>`;
  const { run } = await learn(page("£53.50"), { price: "£53.50" });
  assert.deepEqual(await run(page("<s>£110.00</s> £81.00")), { price: "£81.00" });
});

test("a heading is read itself, and not the box round it, which holds more on other pages", async () => {
  const page = (more: string, firm: string) => `<h1>Baker</h1><h2>Apply</h2><div class="intro"><h2>${firm}</h2>${more}</div>`;
  const { run } = await learn(page("", "Veld"), { company: "Veld" });
  assert.deepEqual(await run(page("<p>Bakers since 1902.</p>", "Orrin")), { company: "Orrin" });
});
