import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { toCsv } from "../src/output/csv-write.ts";
import { loadExamples, readEntries } from "../src/input/entries.ts";
import { workspace } from "./support/cli.ts";

const folder = workspace({ "pages/a.html": "<h1>A</h1>" });

async function examplesIn(name: string, content: string | Uint8Array) {
  folder.write(name, content);
  return (await readEntries(folder.path(name), "examples")).map(({ ref, data }) => ({ page: ref.name, data }));
}

const TEAS = [
  { page: "a.html", data: { "Sale Price": "€ 1,50", Thé: "Crème; brûlée" } },
  { page: "b.html", data: { "Sale Price": null, Thé: 'Say "when"' } },
];
const [A, B] = TEAS.map((entry) => JSON.stringify(entry));
const CSV = 'page,Sale Price,Thé\na.html,"€ 1,50",Crème; brûlée\nb.html,,"Say ""when"""\n';
const SEMICOLONS = 'page;Sale Price;Thé\r\na.html;€ 1,50;"Crème; brûlée"\r\nb.html;;"Say ""when"""\r\n';
const FORMS: [string, string, string | Uint8Array][] = [
  ["a JSON array", "e.json", JSON.stringify(TEAS, null, 2)],
  ["JSON with a BOM, comments and trailing commas", "e.json", `\ufeff// teas\n[${A}, /* next */ ${B},]`],
  ["JSON Lines with empty lines", "e.jsonl", `${A}\r\n\r\n${B}\r\n`],
  ["JSON in UTF-16", "e.txt", Buffer.from(`\ufeff${A}\n${B}`, "utf16le")],
  ["lines of output, with warnings", "e.jsonl", TEAS.map((entry) => JSON.stringify({ ...entry, warnings: [] })).join("\n")],
  ["CSV", "e.csv", CSV],
  ["CSV with semicolons", "e.csv", SEMICOLONS],
  ["CSV with a sep= line", "e.csv", `\ufeffsep=;\r\n${SEMICOLONS}`],
  ["CSV in Windows-1252", "e.csv", Buffer.from(CSV.replace("€", "\x80"), "latin1")],
  ["CSV with old Mac line ends", "e.csv", CSV.replaceAll("\n", "\r")],
  ["CSV under a title, with empty rows and columns", "e.csv", `Teas, by shop;;;\n;;;\n${SEMICOLONS.replaceAll("\r\n", ";\n;;;\n")}`],
  ["CSV with a capital in the header and padded cells", "e.csv", CSV.replace("page,", " Page , ").replace("a.html", "a.html ")],
  [
    "a spreadsheet's Unicode text",
    "e.txt",
    Buffer.from('\ufeffpage\tSale Price\tThé\r\na.html\t€ 1,50\tCrème; brûlée\r\nb.html\t\tSay "when"\r\n', "utf16le"),
  ],
];
for (const [title, name, content] of FORMS) {
  test(`reads examples from ${title}`, async () => assert.deepEqual(await examplesIn(name, content), TEAS));
}

test("several rows for one page are a top-level list, on every page", async () => {
  assert.deepEqual(await examplesIn("e.csv", "page,цена,No.,1.5 kg\na,1,x,y\na,2,x,y\nb,3,x,y"), [
    { page: "a", data: ["1", "2"].map((цена) => ({ цена, "No.": "x", "1.5 kg": "y" })) },
    { page: "b", data: [{ цена: "3", "No.": "x", "1.5 kg": "y" }] },
  ]);
});

test("CSV output comes back as the data that made it", async () => {
  const teas = [
    { name: "Sencha", change: "-5" },
    { name: "=Bancha", change: null },
  ];
  const entries = [
    { page: "a", data: { page: "1", shop: { name: "Two\nlines" }, tags: ["x", "y"], teas } },
    { page: "b", data: { page: "2", shop: { name: null }, tags: [], teas: [] } },
  ];
  assert.deepEqual(await examplesIn("e.csv", toCsv(entries)), entries);
});

test("any text under any plain key survives CSV", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1é,;\t"\n=-@ |'.split("")), minLength: 1 }).filter((value) => value === value.trim());
  const key = fc.oneof(text, fc.constantFrom("__proto__", "constructor", "Page", "url"));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(key, text), { minLength: 1 }), async (pairs) => {
      const entries = [{ page: "a", data: Object.fromEntries(pairs) }];
      assert.deepEqual(await examplesIn("e.csv", toCsv(entries)), entries);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("__proto__ stays a key in JSON", async () => {
  const [{ data }] = await examplesIn("e.json", '{"page": "a", "data": {"__proto__": {"x": 1}}}');
  assert.equal(JSON.stringify(data), '{"__proto__":{"x":1}}');
});

test("a page's path starts at the file, and may have Windows' backslashes", async () => {
  folder.write("examples/e.csv", "page,title\n..\\pages\\a.html,A");
  const [{ page }] = await loadExamples(folder.path("examples/e.csv"));
  assert.deepEqual([page.name, page.source], ["..\\pages\\a.html", "<h1>A</h1>"]);
});

test("a list of pages may be entries, names, a table or plain lines", async () => {
  for (const content of ['{"page": "a"}\n{"page": "b"}', '["a", "b"]', "Page;URL\na;https://shop.example/\nb;", "a\r\n\r\nb\r\n"]) {
    folder.write("list", content);
    assert.deepEqual(
      (await readEntries(folder.path("list"), "pages")).map(({ ref }) => ref.name),
      ["a", "b"],
    );
  }
});

const FAULTS: [string, string, string | Uint8Array, string, number | undefined][] = [
  ["a missing comma", "e.json", '[\n{"page": "a"\n "data": 1}]', "json-invalid", 3],
  ["a file that breaks off", "e.jsonl", '{"page": "a", "data": 1}\n{"page": "b", "da', "json-invalid", 2],
  ["a repeated key", "e.json", '{"page": "a",\n"data": {"x": 1, "x": 2}}', "json-invalid", 2],
  ["deep nesting", "e.json", `{"page": "a", "data": ${"[".repeat(100_000)}`, "limit-nesting", 1],
  ["an entry without data", "e.json", '[{"page": "a", "data": 1},\n{"page": "b"}]', "entry-invalid", 2],
  ["an address that is not whole", "e.json", '{"page": "a", "url": "/teas", "data": 1}', "entry-invalid", 1],
  ["a table in Windows-1251", "e.csv", Buffer.from("page;\xf6\xe5\xed\xe0\na;1", "latin1"), "file-encoding", undefined],
  ["an empty file", "e.csv", "", "entry-invalid", undefined],
  ["a table without a page column", "e.csv", "file,title\na,A", "csv-invalid", undefined],
  ["an unquoted separator", "e.csv", 'page,price\na,"1\n2"\nb,1,50', "csv-invalid", 4],
  ["an unclosed quote", "e.csv", 'page,title\na,"A\nb,B', "csv-invalid", 2],
  ["two columns with one name", "e.csv", "page,x,x\na,1,2", "csv-invalid", 1],
];
for (const [title, name, content, code, line] of FAULTS) {
  test(`refuses ${title} with ${code}`, () =>
    assert.rejects(examplesIn(name, content), ({ diagnostic }: SelbyError) => {
      assert.deepEqual([diagnostic.code, diagnostic.file, diagnostic.line], [code, folder.path(name), line]);
      return true;
    }));
}

test("any text gives entries or a coded error", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]:,;"\n\\ /*.1'.split(""), '"page"', '"data"', "page", "null", "a") });
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom("e.json", "e.csv"), async (content, name) => {
      await examplesIn(name, content).catch((thrown) => assert.ok(thrown instanceof SelbyError, thrown));
    }),
    { seed: 4, numRuns: 1500 },
  );
});

test("an empty page cell means the page above", async () => {
  assert.deepEqual(await examplesIn("e.csv", "page,name\na,Sencha\n,Bancha\nb,Assam"), [
    { page: "a", data: [{ name: "Sencha" }, { name: "Bancha" }] },
    { page: "b", data: [{ name: "Assam" }] },
  ]);
});
