import assert from "node:assert/strict";
import { test } from "node:test";
import { readEntries } from "../src/input/entries.ts";
import { workspace } from "./support/cli.ts";
import { zip } from "./support/zip.ts";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A workbook with these sheets, each given as its cells by reference. */
function workbook(...sheets: Record<string, string | number>[]) {
  const cell = ([at, value]: [string, string | number]) =>
    typeof value === "number" ? `<c r="${at}"><v>${value}</v></c>` : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const rows = (cells: Record<string, string | number>) =>
    [...new Set(Object.keys(cells).map((at) => at.replace(/\D+/, "")))].map(
      (row) =>
        `<row r="${row}">${Object.entries(cells)
          .filter(([at]) => at.replace(/\D+/, "") === row)
          .map(cell)
          .join("")}</row>`,
    );
  const listed = sheets.map((_, at) => `<sheet name="S${at}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const related = sheets.map((_, at) => `<Relationship Id="r${at}" Type="${RELATION}/worksheet" Target="worksheets/s${at}.xml"/>`);
  return zip({
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATION}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${related.join("")}</Relationships>`,
    ...Object.fromEntries(
      sheets.map((cells, at) => [
        `xl/worksheets/s${at}.xml`,
        `<worksheet ${MAIN}><sheetData>${rows(cells).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}

const examplesIn = async (bytes: Uint8Array) =>
  (await readEntries(workspace({ "e.xlsx": bytes }).path("e.xlsx"), "examples")).map(({ ref, data, span }) => [ref.name, data, span.line]);

test("finds the table on any sheet and below a title; numbers stay numbers unless their column has text", async () => {
  const table = {
    B1: "Spring prices",
    B3: "Page",
    C3: "price",
    D3: "code",
    B4: "a.html",
    C4: 0.1 + 0.2,
    D4: 1042,
    B6: "b.html",
    D6: "B-7",
  };
  assert.deepEqual(await examplesIn(workbook({ A1: "Notes" }, table)), [
    ["a.html", { price: 0.3, code: "1042" }, 4],
    ["b.html", { price: null, code: "B-7" }, 6],
  ]);
});

test("a workbook that cannot serve is refused with the cause", async () => {
  await assert.rejects(examplesIn(workbook({ A1: "name" })), { code: "csv-invalid", message: /no sheet with a "page" column/ });
  await assert.rejects(examplesIn(workbook({ A1: "page" }).subarray(0, 300)), { code: "csv-invalid", message: /damaged/ });
  await assert.rejects(examplesIn(Buffer.from("d0cf11e0a1b11ae1", "hex")), { code: "csv-invalid", message: /another kind than .xlsx/ });
  await assert.rejects(examplesIn(workbook({ A1: "page", XFD1048576: 1 })), { code: "limit-file-size" });
});

test("the workbook that run writes teaches a schema that gives the same data", async () => {
  const page = (name: string, price: string, day: string) =>
    `<main><h1>${name}</h1><p class="price">$${price}</p><time>${day} March 2025</time></main>`;
  const { selby, json } = workspace({ "a.html": page("Sencha", "12.50", "14"), "b.html": page("Bancha", "8.25", "21") });
  await selby("infer", "a.html", "--field", "name=Sencha", "--field", "price:=12.5", "--field", "date=2025-03-14", "-o", "first.kdl");
  await selby("run", "first.kdl", "a.html", "-o", "out.xlsx");
  await selby("infer", "--examples", "out.xlsx", "-o", "second.kdl");
  assert.deepEqual((await json("run", "second.kdl", "b.html")).entries[0].data, { name: "Bancha", price: 8.25, date: "2025-03-21" });
});

test("a no-break space in one copy of an outer field does not change the data's shape", async () => {
  const table = {
    A1: "page",
    B1: "title",
    C1: "teas.name",
    A2: "a.html",
    B2: "Black teas",
    C2: "Assam",
    B3: "Black\u00a0teas",
    C3: "Keemun",
  };
  assert.deepEqual(await examplesIn(workbook(table)), [
    ["a.html", { title: "Black teas", teas: [{ name: "Assam" }, { name: "Keemun" }] }, 2],
  ]);
});
