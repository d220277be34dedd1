import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readLiteral, readScript } from "../src/dom/embedded/script.ts";
import { MARKUP_KINDS } from "../src/dom/embedded/markup.ts";
import { revealed } from "../src/dom/embedded/reveal.ts";
import { parsePage } from "../src/dom/parse.ts";
import { infer } from "../src/index.ts";
import { induce } from "../src/induce/induce.ts";
import { embeddedOutline } from "../src/locate/embedded/outline.ts";
import { findText } from "../src/locate/find.ts";
import { Mark } from "../src/locate/mark.ts";
import { printSchema } from "../src/schema/print.ts";
import { selectAll } from "../src/selector/query.ts";
import { workspace } from "./support/cli.ts";
import { extract, pipeline } from "./support/schema.ts";

const RUNS = { seed: 7, numRuns: 300 * Number(process.env.FUZZ ?? 1) };
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

const SCRIPTS: [code: string, value: unknown][] = [
  ["x = { a: !0, b: void 0, c: -.5, d: 0x10, 'e f': `g`, 7: [1,,2,], }", { a: true, b: null, c: -0.5, d: 16, "e f": "g", 7: [1, null, 2] }],
  ["var n = 'Ida', x = { n, m: n + ' Marsh', id: 12345678901234567890 }", { n: "Ida", m: "Ida Marsh", id: "12345678901234567890" }],
  [
    "x = { a: 2 * 3, b: f(1), c: y ? 1 : 2, d: `${y}`, e: function () { return 1 }, f() {}, g: 1 + 2 }",
    { a: null, b: null, c: null, d: null, e: null, g: null },
  ],
  ["x = [1, a ? b : c, () => {}, -y, 2]", [1, null, null, null, 2]],
  ["s.replace(/['\"{[]/g, '') // it's\n/* x = [0] */ window.x = [1]", [1]],
  ["var x = new Array(); x[0] = new Pin('a', 1); x.push({ at: new Date('2024-03-05') })", [["a", 1], { at: "2024-03-05" }]],
  [`(window[Symbol.for("x")] ??= []).push({ a: undefined, b: 1 })`, [{ a: null, b: 1 }]],
  ["x = {}; x.a = {}; x.a['b c'] = 1; x.self = x", undefined],
  [`x = JSON.parse(atob("${Buffer.from('{"é":1}').toString("base64")}"))`, { é: 1 }],
  ['x = {"__proto__": {"polluted": 1}, "a": "\\x41\\u{1F375}\\\n"}', JSON.parse('{"__proto__": {"polluted": 1}, "a": "A🍵"}')],
];

test("script-data gives what a script says, and null for what it would compute", async () => {
  for (const [code, value = { a: { "b c": 1 }, self: null }] of SCRIPTS) {
    assert.deepEqual(JSON.parse(await pipeline('css-all "script"; script-data "x"; first', `<script>${code}</script>`)), value, code);
  }
  assert.equal({}.polluted, undefined);
});

test("a literal that is cut short gives nothing, and not its start", async () => {
  assert.deepEqual(await pipeline('css-all "script"; script-data "x"', "<script>x = [{a: 1}, {a: 2</script>"), []);
});

test("any JSON is read as JSON.parse reads it, alone or in a script", () => {
  fc.assert(
    fc.property(
      fc.dictionary(
        fc.string(),
        fc.jsonValue().filter((value) => !/\d{16}/.test(JSON.stringify(value))),
        { minKeys: 1 },
      ),
      fc.boolean(),
      (value, isIndented) => {
        const text = JSON.stringify(value, null, isIndented ? 1 : 0);
        assert.deepEqual(plain(readLiteral(text)), JSON.parse(text));
        assert.deepEqual(
          plain(readScript(`if (a) { f(/"/); window.x = ${text}; }`).named.find(([name]) => name === "x")[1]),
          JSON.parse(text),
        );
      },
    ),
    RUNS,
  );
});

test("no text makes the reader of scripts throw", () => {
  const pieces = `{ } [ ] ( ) , : ; = . ? + ! / \\ ' " \` \n a x 1 function return new push JSON.parse // /* => <!--`.split(" ");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, " "), { maxLength: 60, size: "max" }), (parts) => {
      assert.ok(Array.isArray(readScript(parts.join("")).named));
    }),
    RUNS,
  );
});

test("endless nesting in a script gives nothing, and does not hide what follows", async () => {
  for (const opening of ["[", "{a:", "(", "!", "a=", "a?", "new ", "return ", "function(){"]) {
    const code = `${opening.repeat(20_000)}1${"}])".repeat(600)};\nx = [1]`;
    assert.deepEqual(await pipeline('css-all "script"; script-data "x"', `<script>${code}</script>`), ["[1]"], opening);
  }
});

test("data that holds itself does not hide its values from infer", async () => {
  const html = (sku: string) =>
    `<script>var item = { "@id": "#a", sku: '${sku}', parts: [] }; item.self = item; item.parts.push(item.parts)</script>`;
  const { schema } = await infer({ examples: [{ page: html("AB-1207"), data: { sku: "AB-1207" } }] });
  assert.deepEqual(await extract(schema, html("ZZ-9")), { sku: "ZZ-9" });
});

test("a payload that unfolds without end is refused by run, and passed over by infer", async () => {
  const bomb = JSON.stringify([...Array.from({ length: 40 }, (_, at) => [at + 1, at + 1]), "Borlotti"]);
  const html = `<h1>Beans</h1><script type="application/json">${bomb}</script>`;
  const { json } = workspace({ "p.html": html, "s.kdl": 'struct Page { name { css "script"; unflatten; json-get "0" } }' });
  assert.equal((await json("run", "s.kdl", "p.html")).entries[0].error.code, "limit-embedded-data");
  const { diagnostics } = await infer({ examples: [{ page: html, data: { name: "Borlotti" } }] });
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ["selector-not-found"],
  );
});

test("hidden markup is seen only by the fields that reveal it", async () => {
  const schema = `struct Page {
    plain { css-all "p"; text }
    revealed { reveal "template" "comment"; css-all "p"; text }
    after { css-all "p"; text }
  }`;
  const html = "<p>A</p><template><p>B</p></template><!-- <p>C</p> --><noscript><p>D</p></noscript>";
  assert.deepEqual(await extract(schema, html), { plain: ["A"], revealed: ["A", "B", "C"], after: ["A"] });
});

test("a shadow root's slots take their host's children, or keep their own", async () => {
  const root = '<template shadowrootmode="open"><slot name="a">1</slot><slot name="b">2</slot><slot>3</slot></template>';
  assert.equal(await pipeline('reveal "shadow"; css "x-y"; text', `<x-y>${root}rest<i slot="a">first </i></x-y>`), "first 2rest");
});

test("revealing any markup gives a sound tree, with all that the page showed", () => {
  const pieces = [
    ...`<template> </template> <noscript> </noscript> <!-- --> <p> <tr><td> <slot> </div> text <textarea> </textarea>`.split(" "),
    '<template shadowrootmode="open">',
    '<div id="a">',
    '<div hidden id="b">',
    '<template for="a">',
    "<script>f('a','b')</script>",
    '<i title="<b>x</b>">',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: "max" }), (parts) => {
      const view = revealed(parsePage(`<h1>Top</h1>${parts.join("")}`), MARKUP_KINDS);
      assert.ok(
        view.elements.every((element, at) => element.index === at && element.page === view && element.parent.children.includes(element)),
      );
      assert.equal(selectAll(view.document, "h1").length, 1);
    }),
    RUNS,
  );
});

const NOTICES = (first: string, second: string, sku: string) => `<h1>Notices</h1>
  <noscript><ul><li><h3>${first}</h3></li><li><h3>${second}</h3></li><li><h3>Seed swap</h3></li></ul></noscript>
  <script>var shop = { item: { sku: '${sku}' }, pins: [{ at: 1, by: 2 }, { at: 3, by: 4 }] }</script>`;

test("a search finds embedded text, and its hits can be marked", async () => {
  const page = parsePage(NOTICES("Lost tabby", "Roof appeal", "AB-1207"));
  const [[tabby], [roof], [sku]] = ["lost tab", "Roof appeal", "ab-12"].map((text) => findText(page, text));
  assert.deepEqual([tabby.element.tag, tabby.value, tabby.embedded], ["noscript", "Lost tabby", { kind: "noscript" }]);
  assert.deepEqual([sku.element.tag, sku.value, sku.embedded], ["script", "AB-1207", { kind: "data", path: "shop.item.sku" }]);
  const mark = ({ element, value }) => new Mark(element, value);
  const { schema } = await induce([{ page, data: { notices: [mark(tabby), mark(roof)], sku: mark(sku) } }]);
  assert.deepEqual(await extract(printSchema(schema), NOTICES("A", "B", "ZZ-9")), { notices: ["A", "B", "Seed swap"], sku: "ZZ-9" });
});

test("marks on a revealed page are examples of the page itself", async () => {
  const page = parsePage(NOTICES("Lost tabby", "Roof appeal", "AB-1207"));
  const [first, second] = selectAll(revealed(page, ["noscript"]).document, "h3");
  const { schema } = await induce([{ page, data: [{ title: new Mark(first, "Lost tabby") }, { title: new Mark(second, "Roof appeal") }] }]);
  assert.deepEqual(await extract(printSchema(schema), NOTICES("A", "B", "C")), [{ title: "A" }, { title: "B" }, { title: "Seed swap" }]);
});

test("an outline says what a page embeds", () => {
  assert.deepEqual(
    embeddedOutline(parsePage(NOTICES("Lost tabby", "Roof appeal", "AB-1207"))).map(({ element, kind, summary }) => [
      element.tag,
      kind,
      summary,
    ]),
    [
      ["noscript", "noscript", "Lost tabby Roof appeal Seed swap"],
      ["script", "data", "shop pins: 2 records {at, by}"],
    ],
  );
});

test("infer --into adds a column from a template in each record, and to a list in a script or a noscript", async () => {
  const people = [
    ["Lena Brook", "Hydrologist"],
    ["Omar Teller", "Farmer"],
    ["Pia Lund", "Planner"],
  ];
  const { selby, json } = workspace({
    "markup.html": `<ul>${people.map(([name, role]) => `<li><h3>${name}</h3><template><p class="role">${role}</p></template></li>`).join("")}</ul>`,
    "hidden.html": `<noscript><ul>${people.map(([name, role]) => `<li><h3>${name}</h3><p class="role">${role}</p></li>`).join("")}</ul></noscript>`,
    "data.html": `<script>var people = [${people.map(([name, role]) => `{ name: '${name}', role: '${role}' }`).join()}]</script>`,
  });
  for (const page of ["markup.html", "data.html", "hidden.html"]) {
    await selby("infer", page, "--field", "people[].name=Lena Brook", "--field", "people[].name=Omar Teller", "-o", `${page}.kdl`);
    const { stderr, code } = await selby("infer", page, "--into", `${page}.kdl`, "--field", "people[].role=Farmer", "-o", `${page}.kdl`);
    assert.equal(code, 0, stderr);
    assert.deepEqual((await json("run", `${page}.kdl`, page)).entries[0].data, { people: people.map(([name, role]) => ({ name, role })) });
  }
});
