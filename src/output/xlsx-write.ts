import { Readable } from "node:stream";
import { escapeUTF8 } from "entities/escape";
import { ZipFile } from "yazl";
import { counted } from "../common/words.ts";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Cell, Table } from "./rows.ts";

/** Excel's limits. */
const MOST_ROWS = 1_048_576;
const MOST_COLUMNS = 16_384;
const LONGEST_TEXT = 32_767;
/** It keeps 15 digits of a number, so a longer whole number, such as an id, is written as text. */
const FIRST_ROUNDED = 1e15;

const DAY_MS = 86_400_000;
/** Spreadsheets count days from here. They disagree on the days before March 1900. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const FIRST_DAY = "1900-03-01";

const NARROWEST = 8;
const WIDEST = 60;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/** Places in the `cellXfs` of the styles below. The text format keeps a cell text even when it is edited. */
const STYLE = { header: 1, text: 2, date: 3 } as const;

function relationships(targets: Readonly<Record<string, string>>): string {
  const links = Object.entries(targets).map(
    ([type, to], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links.join("")}</Relationships>`;
}

/** The parts of a workbook of one sheet that do not depend on its data. */
const FIXED_PARTS: Readonly<Record<string, string>> = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${TYPES}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${TYPES}.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPES}.worksheet+xml"/>
</Types>`,
  "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
  "xl/_rels/workbook.xml.rels": relationships({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
  "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">
<bookViews><workbookView/></bookViews><sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets>
</workbook>`,
  "xl/styles.xml": `<styleSheet xmlns="${MAIN}">
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`,
};

const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';

interface Column {
  readonly name: string;
  /** A, B, …, Z, AA and so on. */
  readonly letters: string;
  longest: number;
  /** Whether every value is a day, as `to-date` gives them. Text that only happens to look like one stays text among its neighbours. */
  holdsDays: boolean;
  tooLong: number;
}

function lettersOf(column: number): string {
  return (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && text >= FIRST_DAY && (new Date(text).toJSON() ?? "").startsWith(text);
}

async function measure(table: Table): Promise<{ columns: Column[]; height: number }> {
  const columns = table.header.map((name, at) => ({ name, letters: lettersOf(at), longest: name.length, holdsDays: at > 0, tooLong: 0 }));
  let height = 1;
  for await (const rows of table.pages()) {
    height += rows.length;
    for (const [at, column] of columns.entries()) {
      for (const text of rows.map((row) => String(row[at] ?? "")).filter(Boolean)) {
        column.longest = Math.max(column.longest, text.length);
        column.holdsDays &&= isDay(text);
        if (text.length > LONGEST_TEXT) column.tooLong++;
      }
    }
  }
  return { columns, height };
}

/** The format spells what XML cannot hold as `_x001F_`, so text that looks like that is escaped too. */
const UNWRITABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Cs}]|_(?=x[\dA-Fa-f]{4}_)/gu;

function textCell(place: string, text: string, style: number): string {
  const kept = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1).replace(/\p{Cs}$/u, "")}…` : text;
  const spelt = kept.replace(UNWRITABLE, (char) => `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`);
  const xml = escapeUTF8(spelt).replaceAll("\r", "&#13;");
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${xml}</t></is></c>`;
}

function dataCell(place: string, value: Cell, { holdsDays }: Column): string {
  if (value === null || value === "") return "";
  if (typeof value === "boolean") return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
  if (typeof value === "number" && Math.abs(value) < FIRST_ROUNDED) return `<c r="${place}"><v>${value}</v></c>`;
  if (holdsDays) return `<c r="${place}" s="${STYLE.date}"><v>${(Date.parse(String(value)) - DAY_ZERO) / DAY_MS}</v></c>`;
  return textCell(place, String(value), STYLE.text);
}

async function* sheetXml(table: Table, columns: readonly Column[], height: number): AsyncGenerator<string> {
  const widths = columns.map(({ longest }, at) => {
    return `<col min="${at + 1}" max="${at + 1}" width="${Math.min(Math.max(longest + 2, NARROWEST), WIDEST)}" customWidth="1"/>`;
  });
  const extent = `<dimension ref="A1:${lettersOf(columns.length - 1)}${height}"/>`;
  yield `${XML}<worksheet xmlns="${MAIN}">${extent}${FROZEN_HEADER}<cols>${widths.join("")}</cols><sheetData>`;
  yield `<row r="1">${columns.map(({ letters, name }) => textCell(`${letters}1`, name, STYLE.header)).join("")}</row>`;
  let line = 1;
  const rowXml = (row: readonly Cell[]): string => {
    line++;
    return `<row r="${line}">${columns.map((column, at) => dataCell(`${column.letters}${line}`, row[at] ?? null, column)).join("")}</row>`;
  };
  for await (const rows of table.pages()) yield rows.map(rowXml).join("");
  yield "</sheetData></worksheet>";
}

/** A workbook of one sheet, piece by piece. It holds no formula and no time, so the same table gives the same bytes. */
export async function* xlsxOf(table: Table, warn: (diagnostic: Diagnostic) => void): AsyncGenerator<Uint8Array> {
  const { columns, height } = await measure(table);
  const hint = "CSV and JSON Lines have no such limit.";
  if (height > MOST_ROWS || columns.length > MOST_COLUMNS) {
    const size = `${counted(height, "row")} and ${counted(columns.length, "column")}`;
    throw new SelbyError("limit-sheet-size", `a spreadsheet cannot hold a table of ${size}`, { hint });
  }
  for (const { name, tooLong } of columns.filter((column) => column.tooLong > 0)) {
    const message = `in the column ${name}, ${counted(tooLong, "value")} had to be cut to the ${LONGEST_TEXT} characters that a cell holds`;
    warn(warning("limit-cell-size", message, { hint }));
  }
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  // A zip file's times are local, so this one is the same in every time zone.
  const timeless = { mtime: new Date(2000, 0, 1), forceDosTimestamp: true };
  for (const [name, xml] of Object.entries(FIXED_PARTS)) zip.addBuffer(Buffer.from(XML + xml), name, timeless);
  const sheet = Readable.from(sheetXml(table, columns, height), { objectMode: false }).on("error", (cause) => output.destroy(cause));
  zip.addReadStream(sheet, "xl/worksheets/sheet1.xml", timeless);
  zip.end();
  yield* output as AsyncIterable<Uint8Array>;
}
