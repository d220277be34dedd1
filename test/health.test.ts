import assert from "node:assert/strict";
import { test } from "node:test";
import { health, type HealthOptions, type Json } from "../src/index.ts";
import { workspace } from "./support/cli.ts";
import { programFor } from "./support/schema.ts";

const SCHEMA = `
  (list)struct Tea {
    @split-doc { css-all "li" }
    name { css { "b"; "strong" }; text; fallback #null }
    price shape=number { css "i"; text; fallback #null }
  }
  struct Page { title { css "h1"; text }; teas { nested Tea } }`;
const GOOD = "<h1>Greens</h1><li><b>Sencha</b><i>$12.50</i><li><b>Bancha</b>";

async function verdicts(pages: string[], examples?: HealthOptions["examples"]) {
  const { diagnostics } = await health(await programFor(SCHEMA), pages, { examples });
  return diagnostics.map(({ level, code, field }) => `${level} ${code} ${field}`);
}

test("counts each field's pages, empty values and fallbacks, and lets an optional field be", async () => {
  const report = await health(await programFor(SCHEMA), [GOOD, Buffer.from("<h1>None</h1>")]);
  assert.deepEqual(
    report.fields.map(({ path, status, matched, readings, empty, fallbacks }) => [path, status, matched, readings, empty, fallbacks]),
    [
      ["title", "ok", 2, 2, 0, 0],
      ["teas[]", "ok", 1, 2, 1, 0],
      ["teas[].name", "ok", 1, 2, 0, 0],
      ["teas[].price", "ok", 1, 2, 1, 1],
    ],
  );
  assert.deepEqual([report.pages, report.diagnostics], [2, []]);
});

test("a field that is empty everywhere is broken, and a list without records is named alone", async () => {
  assert.deepEqual(await verdicts(["<h1>A</h1><li><b>Sencha</b>"]), ["error field-broken teas[].price"]);
  assert.deepEqual(await verdicts(["<h1>A</h1>"]), ["error field-broken teas[]"]);
});

test("one page without an optional field is no proof that it is broken, but several are", async () => {
  const program = await programFor(`struct Page { title { css "h1"; text }; next expect=optional { css "a"; text; fallback #null } }`);
  const statuses = async (...pages: string[]) => (await health(program, pages)).fields.map(({ status }) => status);
  assert.deepEqual(await statuses("<h1>Last</h1>"), ["ok", "doubtful"]);
  assert.deepEqual(await statuses("<h1>One</h1>", "<h1>Two</h1>"), ["ok", "broken"]);
});

test("values of another shape warn when few, and break the field when most", async () => {
  const odd = "<h1>A</h1><li><b>Assam</b><i>Add to basket</i>";
  assert.deepEqual(await verdicts([GOOD, GOOD, odd]), ["warning field-odd teas[].price"]);
  assert.deepEqual(await verdicts([GOOD, odd, odd]), ["error field-broken teas[].price"]);
});

test("a field that fails a page does not hide the others", async () => {
  assert.deepEqual(await verdicts(["<li><strong>Sencha</strong><i>1</i>"]), [
    "error field-broken title",
    "warning field-later-link teas[].name",
  ]);
});

test("examples are replayed, and say what shape a field has", async () => {
  const data: Json = { title: "Greens", teas: [{ name: "Sencha" }, { price: null }] };
  assert.deepEqual(await verdicts([GOOD], [{ page: GOOD, data }]), []);
  assert.deepEqual(await verdicts([GOOD.replace("Greens", "2024-03-05")], [{ page: GOOD, data }]), ["error field-broken title"]);
  assert.deepEqual(await verdicts([GOOD], [{ page: GOOD, data: { teas: [{ name: "Matcha" }], sku: "a" } }]), [
    "error example-differs sku",
    "error example-differs teas[].name",
  ]);
});

test("selby health prints a table, goes on past a bad page, and exits with 1 for a broken field", async () => {
  const examples = JSON.stringify({ page: "good.html", data: { title: "Greens" } });
  const { selby, json } = workspace({
    "s.kdl": SCHEMA,
    "good.html": GOOD,
    "new.html": "<h1>A</h1><li><b>B</b>",
    "examples.json": examples,
  });
  const fine = await selby("health", "s.kdl", "good.html", "--examples", "examples.json");
  assert.equal(fine.code, 0);
  assert.match(fine.stdout, /^teas\[\]\.price +ok +1\/1 +1\/2 +1 /m);
  const broken = await selby("health", "s.kdl", "new.html");
  assert.equal(broken.code, 1);
  assert.match(broken.stderr, /s\.kdl:5:5: error\[field-broken\]: teas\[\]\.price is empty on every page/);
  const { error, pages } = await json("health", "s.kdl", "gone.html", "good.html");
  assert.deepEqual([error.code, pages], ["file-not-found", 1]);
});
