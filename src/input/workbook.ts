import readWorkbook from "read-excel-file/node";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import { collect, tooLarge } from "../system/read.ts";
import { openZip } from "./archives/zip-file.ts";
import { sheetOf, type Row, type Sheet } from "./csv-read.ts";

const SIZE_LIMIT = {
  bytes: LIMITS.entriesBytes,
  code: "limit-file-size",
  hint: "Copy the sheet with the examples to a workbook of its own.",
};

/** The cells from A1 to the last row and column that a sheet mentions. The library makes all of them, even for one stray cell. */
function extentOf(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, letters = "", digits] of xml.matchAll(/\s(?:r=["']|ref=["'][A-Z]+\d+:)([A-Z]{0,9})(\d+)["']/g)) {
    const column = Array.from(letters).reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
    [rows, columns] = [Math.max(rows, Number(digits)), Math.max(columns, column)];
  }
  return rows * columns;
}

/** The library has no limits of its own, so each part is unpacked once before it gets them. */
async function refuseHuge(bytes: Buffer, file: string): Promise<void> {
  const zip = await openZip(bytes, file);
  const parts = zip.files.filter(({ path }) => /\.(xml|rels)$/.test(path));
  if (parts.reduce((sum, { size }) => sum + size, 0) > SIZE_LIMIT.bytes) throw tooLarge(file, SIZE_LIMIT);
  for (const part of parts) {
    // Formats and filters often cover whole columns, and come after the cells.
    const [cells = ""] = (await collect(part.open(), file, SIZE_LIMIT)).toString().split(/<\/(?:\w+:)?sheetData>/, 1);
    if (part.path.includes("worksheets/") && extentOf(cells) > LIMITS.sheetCells) {
      throw new SelbyError(SIZE_LIMIT.code, `a sheet of ${file} spans more than ${LIMITS.sheetCells} cells`, {
        file,
        hint: SIZE_LIMIT.hint,
      });
    }
  }
}

function textOfCell(cell: unknown): string {
  if (cell instanceof Date) return new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
  return typeof cell === "string" || typeof cell === "number" || typeof cell === "boolean" ? String(cell) : "";
}

function rowOf(cells: readonly unknown[], line: number, file: string): Row {
  const typed = cells.map((cell) => (typeof cell === "number" || typeof cell === "boolean" ? cell : undefined));
  return { cells: cells.map(textOfCell), typed, span: { file, line, col: 1 } };
}

/** A spreadsheet shows 15 digits, and stores the rounding errors of its arithmetic in the rest. */
function parseNumber(text: string): number {
  return /^-?\d+$/.test(text) ? Number(text) : Number(Number(text).toPrecision(15));
}

/** The first sheet of an .xlsx file that has one of the headings. Numbers stay numbers, and dates become ISO text. */
export async function sheetInWorkbook(bytes: Buffer, file: string, headings: readonly string[]): Promise<Sheet | undefined> {
  let sheets: { data: readonly (readonly unknown[])[] }[];
  try {
    await refuseHuge(bytes, file);
    sheets = await readWorkbook(bytes, { parseNumber });
  } catch (cause) {
    if (cause instanceof SelbyError && cause.code.startsWith("limit-")) throw cause;
    const hint = "Save the sheet as .xlsx or as CSV, with no password.";
    throw new SelbyError("csv-invalid", `${file} is damaged, or is a workbook of another kind than .xlsx`, { file, hint });
  }
  const tables = sheets.map(({ data }) =>
    data.map((cells, at) => rowOf(cells, at + 1, file)).filter(({ cells }) => cells.some((cell) => cell.trim() !== "")),
  );
  return headings.flatMap((heading) => tables.flatMap((rows) => sheetOf(rows, heading) ?? []))[0];
}
