import { groupBy } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { normalizeSpace } from "../dom/text.ts";
import type { Json } from "../schema/tree.ts";
import type { Row, Sheet } from "./csv-read.ts";
import { parseJsonValues, type Located } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";

interface Column {
  readonly path: readonly string[];
  read(row: Row): Json;
}

/** A dot that joins two keys, unlike those in "No.", "Avg. price" and "1.5 kg". */
const JOINING_DOT = /(?<=[^\s.\d])\.(?=[^\s.])|(?<=\d)\.(?=[^\s.\d])/;
/** The apostrophe that keeps a spreadsheet from reading a cell as a formula. */
const FORMULA_GUARD = /^'(?=[=+\-@\t\r＝＋－＠])/;

function invalid(message: string, { span }: Row, hint?: string): SelbyError {
  return new SelbyError("csv-invalid", message, { ...span, hint });
}

function textAt({ cells }: Row, column: number): string {
  return (cells[column] ?? "").trim().replace(FORMULA_GUARD, "");
}

function isJsonList(text: string): boolean {
  try {
    return text.startsWith("[") && Array.isArray(JSON.parse(text));
  } catch {
    return false;
  }
}

function columnAt({ header, rows }: Sheet, at: number): Column {
  const name = textAt(header, at);
  const path = name === "data.page" ? ["page"] : name.split(JOINING_DOT);
  if (path.length > LIMITS.nesting) {
    throw new SelbyError("limit-nesting", `a column is nested more than ${LIMITS.nesting} deep`, header.span);
  }
  const holdsLists = rows.every((row) => textAt(row, at) === "" || isJsonList(textAt(row, at)));
  // A column of codes may have some that look like numbers. A field has one type, so they are all text.
  const isTyped = rows.every((row) => textAt(row, at) === "" || row.typed?.[at] !== undefined);
  const read = (row: Row): Json => {
    const text = textAt(row, at);
    if (text === "") return null;
    if (isTyped) return row.typed?.[at] ?? text;
    return holdsLists ? parseJsonValues(text, "a cell").map(({ value }) => value) : text;
  };
  return { path, read };
}

function columnsOf(sheet: Sheet): Column[] {
  const { header, rows, pageColumn } = sheet;
  const stray = rows.find((row) => row.cells.some((_, at) => textAt(row, at) !== "" && textAt(header, at) === ""));
  if (stray) {
    throw invalid(
      "this row has a value in a column with no heading",
      stray,
      "Name the column, or put quotes around a value that contains the separator.",
    );
  }
  return header.cells.flatMap((_, at) => (at === pageColumn || textAt(header, at) === "" ? [] : [columnAt(sheet, at)]));
}

/** Builds the record of some rows. The columns below `listPath` make a list, with a record for each row. */
function recordOf(rows: readonly Row[], columns: readonly Column[], depth: number, listPath?: readonly string[]): Json {
  if (listPath?.length === depth) {
    return rows.filter((row) => columns.some((column) => column.read(row) !== null)).map((row) => recordOf([row], columns, depth));
  }
  const fields = [...groupBy(columns, ({ path }) => path[depth]!)].map(([key, group]): [string, Json] => [
    key,
    group[0]!.path.length === depth + 1
      ? group[0]!.read(rows[0]!)
      : recordOf(rows, group, depth + 1, listPath?.[depth] === key ? listPath : undefined),
  ]);
  return Object.fromEntries(fields);
}

/** Several rows for a page are a top-level list, unless all that differs between them lies under one dotted name. */
function listPathOf(pages: readonly Row[][], columns: readonly Column[]): string[] | undefined {
  if (pages.every((rows) => rows.length === 1)) return undefined;
  const varies = (column: Column): boolean =>
    pages.some((rows) => new Set(rows.map((row) => normalizeSpace(JSON.stringify(column.read(row))))).size > 1);
  const parents = columns.filter(varies).map(({ path }) => path.slice(0, -1));
  const [first = []] = parents;
  const split = first.findIndex((key, depth) => parents.some((parent) => parent[depth] !== key));
  return split < 0 ? first : first.slice(0, split);
}

function checkNames(columns: readonly Column[], header: Row): void {
  const leaves = new Set<string>();
  const branches = new Set(columns.flatMap(({ path }) => path.map((_, depth) => path.slice(0, depth).join("."))));
  for (const name of columns.map(({ path }) => path.join("."))) {
    if (leaves.has(name) || branches.has(name)) {
      throw invalid(`two columns are named ${JSON.stringify(name)}`, header, "Rename one of them.");
    }
    leaves.add(name);
  }
}

/** A sheet's rows as entries, one for each page. It undoes what CSV output does to nested keys and lists. */
export function examplesInSheet(sheet: Sheet): Located[] {
  const columns = columnsOf(sheet);
  if (columns.length === 0) throw invalid('the table has no column other than "page"', sheet.header, "Add a column for each field.");
  checkNames(columns, sheet.header);
  // A merged cell, or a page that was typed once, is saved in its first row only.
  let above = "";
  const pages = groupBy(sheet.rows, (row) => (above = textAt(row, sheet.pageColumn) || above));
  const listPath = listPathOf([...pages.values()], columns);
  return [...pages].map(([page, rows]) => ({ value: { page, data: recordOf(rows, columns, 0, listPath) }, span: rows[0]!.span }));
}

/** A sheet's `page` and `url` columns as entries. */
export function pagesInSheet({ header, rows, pageColumn }: Sheet): Located[] {
  const urlColumn = header.cells.findIndex((name) => name.trim().toLowerCase() === "url");
  return rows.map((row) => ({ value: { page: textAt(row, pageColumn), url: textAt(row, urlColumn) || null }, span: row.span }));
}
