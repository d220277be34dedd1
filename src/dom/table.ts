import { memo } from "./memo.ts";
import { blockText, normalizeSpace } from "./text.ts";
import { ancestors, attribute, childElements, descendants, type Element } from "./tree.ts";

/** Wider tables are cut here, so that a huge `colspan` costs nothing. */
export const MAX_COLUMNS = 256;

/** The cell that covers each column of a row, with row and column spans filled in. */
type Line = readonly (Element | undefined)[];

interface Grid {
  readonly cells: ReadonlyMap<Element, Line>;
  /** For each row of data, the nearest run of header rows above it. Titles and totals in header cells have none. */
  readonly headers: ReadonlyMap<Element, readonly Element[]>;
}

export function isCell(element: Element): boolean {
  return element.tag === "td" || isHeaderCell(element) || hasRole(element, /^(?:grid)?cell$/);
}

function hasRole(element: Element, roles: RegExp): boolean {
  return element.attrs.length > 0 && roles.test(attribute(element, "role") ?? "");
}

function isHeaderCell(element: Element): boolean {
  return element.tag === "th" || hasRole(element, /^(?:column|row)header$/);
}

/** Tables made of other elements count too, where ARIA roles say what they are. */
export function isRow(element: Element): boolean {
  return element.tag === "tr" || hasRole(element, /^row$/);
}

export function tableOf(row: Element): Element | undefined {
  return ancestors(row).find((above) => (row.tag === "tr" ? above.tag === "table" : hasRole(above, /^(?:table|grid|treegrid)$/)));
}

/** A table's own rows, by the group that a row span cannot leave. */
function sectionsOf(table: Element): Element[][] {
  if (table.tag === "table") return childElements(table).map((section) => childElements(section).filter(isRow));
  return [descendants(table).filter((row) => isRow(row) && tableOf(row) === table)];
}

function span(cell: Element, name: string): number {
  const count = Number.parseInt(attribute(cell, name) ?? attribute(cell, `aria-${name}`) ?? "", 10);
  if (count === 0 && name === "rowspan") return Infinity;
  return count > 0 ? count : 1;
}

function layOut(rows: readonly Element[]): (Element | undefined)[][] {
  const hanging: { cell: Element; until: number }[] = [];
  return rows.map((row, line) => {
    const cells = Array.from(hanging, (above) => (above && above.until > line ? above.cell : undefined));
    let column = 0;
    for (const cell of childElements(row).filter(isCell)) {
      while (cells[column]) column++;
      for (const end = Math.min(column + span(cell, "colspan"), MAX_COLUMNS); column < end; column++) {
        cells[column] = cell;
        hanging[column] = { cell, until: line + span(cell, "rowspan") };
      }
    }
    return cells;
  });
}

function textIn(cell: Element | undefined): string {
  return cell ? normalizeSpace(blockText(cell)) : "";
}

/** What a header cell says that it heads, by `scope` or by its role. */
function scopeOf(cell: Element): string | undefined {
  if (!isHeaderCell(cell)) return undefined;
  if (hasRole(cell, /^rowheader$/)) return "row";
  return hasRole(cell, /^columnheader$/) ? "col" : attribute(cell, "scope")?.toLowerCase();
}

/**
 * What a row's own cells say of it. `labels` has text in header cells only, and may be headings or totals.
 * `label` has that in its first cell alone, and may also be a group's title or a record that has only a name.
 */
type RowKind = "headings" | "labels" | "label" | "data";

function kindOf(row: Element): RowKind {
  if (row.parent?.tag === "thead") return "headings";
  const cells = childElements(row).filter(isCell);
  if (cells.length < 2 || !cells.some(isHeaderCell)) return "data";
  const scopes = cells.map(scopeOf);
  const hasData = cells.some((cell) => !isHeaderCell(cell) && textIn(cell) !== "");
  // Some pages give `scope="col"` to the first cell of every record.
  if (scopes.slice(hasData ? 1 : 0).some((scope) => scope === "col" || scope === "colgroup") && !scopes.includes("row")) {
    return hasData && cells.filter(isHeaderCell).length * 2 <= cells.length ? "data" : "headings";
  }
  if (hasData) return "data";
  if (cells.slice(1).some((cell) => textIn(cell) !== "")) return "labels";
  return scopes[0] === "row" ? "data" : "label";
}

const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** Figures under headings that are words, as in "Subtotal, 12" under "Name, Price". */
function isTotals(line: Line, headings: Line): boolean {
  const pairs = line.map((cell, column) => [textIn(cell), textIn(headings[column])] as const).slice(1);
  const figures = pairs.filter(([text, heading]) => FIGURE.test(text) && !FIGURE.test(heading));
  return figures.length > 0 && figures.length * 2 >= pairs.filter(([text]) => text !== "").length;
}

/** The sections in the order in which a browser shows them: the first `thead` on top, and each `tfoot` last. */
function inShownOrder(sections: readonly Element[][]): Element[][] {
  const head = sections.find(([row]) => row?.parent?.tag === "thead");
  const place = (section: Element[]): number => (section === head ? 0 : 1 + Number(section[0]?.parent?.tag === "tfoot"));
  return sections.toSorted((a, b) => place(a) - place(b));
}

const gridOf: (table: Element) => Grid = memo((table) => {
  const cells = new Map<Element, Line>();
  for (const section of inShownOrder(sectionsOf(table))) layOut(section).forEach((line, at) => cells.set(section[at]!, line));
  const rows = [...cells].map(([row, line]) => ({ row, line, kind: kindOf(row) }));
  const namesRecords = rows.some(({ kind, line: [first, ...rest] }) => {
    return kind === "data" && first && isHeaderCell(first) && rest.some((cell) => cell !== first);
  });
  // A table without header rows is headed by its first row that has several cells.
  const isHeaded = rows.some(({ row, kind }) => kind === "headings" || (kind === "labels" && row.parent?.tag !== "tfoot"));
  const plainHeader = isHeaded ? undefined : rows.find(({ row }) => childElements(row).length > 1)?.row;
  const headers = new Map<Element, Element[]>();
  let current: Element[] = [];
  let headings: Line | undefined;
  rows.forEach(({ row, line, kind }, at) => {
    const goesOn = current.length > 0 && current.at(-1) === rows[at - 1]?.row;
    const isFirst = headings === undefined && kind !== "data";
    const startsAnew = kind === "labels" && row.parent?.tag !== "tfoot" && (goesOn || !isTotals(line, headings ?? []));
    if (row === plainHeader || kind === "headings" || isFirst || startsAnew) {
      if (goesOn) current.push(row);
      else current = [row];
      headings = line;
    } else if (kind === "data" || (kind === "label" && namesRecords && scopeOf(line[0]!) !== "rowgroup")) headers.set(row, current);
  });
  return { cells, headers };
});

function gridAround(row: Element): Grid | undefined {
  const table = isRow(row) ? tableOf(row) : undefined;
  return table && gridOf(table);
}

/** The cells that cover a row, by column from 0. One that spans down from above is among them. */
export function rowCells(row: Element): readonly (Element | undefined)[] {
  return gridAround(row)?.cells.get(row) ?? [];
}

const headingsUnder = memo((headerRows: readonly Element[]): string[][] => {
  const lines = headerRows.map(rowCells);
  return Array.from({ length: Math.max(0, ...lines.map(({ length }) => length)) }, (_, column) =>
    [...new Set(lines.map((line) => line[column]))].map(textIn).filter(Boolean),
  );
});

/** For each column, the texts of the header cells above a row, outermost first. */
export function columnHeadings(row: Element): readonly (readonly string[])[] {
  const headerRows = gridAround(row)?.headers.get(row);
  return headerRows ? headingsUnder(headerRows) : [];
}

/** A heading without its letter case, its closing colon and its sort arrows. */
function headingKey(heading: string): string {
  return normalizeSpace(heading.replace(/[\u2190-\u21ff\u25b2-\u25c3]|[:：]\s*$/g, "")).toLowerCase();
}

const columnsByHeading = memo((columns: readonly (readonly string[])[]) => ({
  keys: columns.map((headings) => headings.map(headingKey)),
  known: new Map<string, number>(),
}));

const headingsById = memo((table: Element): ReadonlyMap<string | undefined, string> => {
  const named = descendants(table).filter((cell) => isCell(cell) && attribute(cell, "id"));
  return new Map(named.map((cell) => [attribute(cell, "id"), headingKey(textIn(cell))]));
});

/** The headings that a cell names in its `headers` attribute. By the HTML standard, they overrule its column. */
function namedHeadings(cell: Element, row: Element): string[] {
  const ids = attribute(cell, "headers")?.match(/\S+/g);
  const table = ids && tableOf(row);
  return table ? ids.flatMap((id) => headingsById(table).get(id) ?? []) : [];
}

/** The row's cell that stands under all the given headings. */
export function cellUnder(row: Element, headings: readonly string[]): Element | undefined {
  const inColumn = cellInColumn(row, headings);
  if (inColumn && attribute(inColumn, "headers") === undefined) return inColumn;
  const wanted = headings.map(headingKey);
  const named = [inColumn, ...rowCells(row)].find((cell) => cell && wanted.every((key) => namedHeadings(cell, row).includes(key)));
  if (named || !inColumn) return named;
  // A row that leaves a cell out shifts the later ones, which still name their own headings.
  const columns = columnsByHeading(columnHeadings(row)).keys.map((keys) => keys.at(-1));
  const own = columns[rowCells(row).indexOf(inColumn)];
  return namedHeadings(inColumn, row).some((key) => key !== own && columns.includes(key)) ? undefined : inColumn;
}

/** The row's cell in the first column that has all the headings. */
function cellInColumn(row: Element, headings: readonly string[]): Element | undefined {
  const { keys, known } = columnsByHeading(columnHeadings(row));
  const name = headings.join("\n");
  if (!known.has(name)) {
    const wanted = headings.map(headingKey);
    const column = keys.findIndex((above) => wanted.every((key) => above.includes(key)));
    known.set(name, column);
  }
  const cells = rowCells(row);
  // A cell as wide as the table is a title or a pager, and stands under no one heading.
  return cells.length > 1 && cells[0] === cells.at(-1) ? undefined : cells[known.get(name)!];
}
