import { memo } from "./memo.ts";
import { blockText, normalizeSpace } from "./text.ts";
import { ancestors, attribute, childElements, descendants, type Element } from "./tree.ts";

/** Wider tables are cut here, so that a huge `colspan` costs nothing. */
const MAX_COLUMNS = 256;

interface Grid {
  /** For each row, the cell that covers each column, with row and column spans filled in. */
  readonly cells: ReadonlyMap<Element, readonly (Element | undefined)[]>;
  /** For each row, the nearest run of header rows above it. */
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

function isHeaderRow(row: Element): boolean {
  const cells = childElements(row).filter(isCell);
  return (
    row.parent?.tag === "thead" ||
    (cells.length > 1 && cells.every((cell) => isHeaderCell(cell) || normalizeSpace(blockText(cell)) === "") && cells.some(isHeaderCell))
  );
}

const gridOf: (table: Element) => Grid = memo((table) => {
  const cells = new Map<Element, (Element | undefined)[]>();
  for (const section of sectionsOf(table)) layOut(section).forEach((line, at) => cells.set(section[at]!, line));
  const rows = [...cells.keys()];
  // A table without `th` cells is headed by its first row that has several cells.
  const plainHeader = rows.some(isHeaderRow) ? undefined : rows.find((row) => childElements(row).length > 1);
  const headers = new Map<Element, Element[]>();
  let current: Element[] = [];
  rows.forEach((row, at) => {
    if (row !== plainHeader && !isHeaderRow(row)) headers.set(row, current);
    else if (current.length > 0 && current.at(-1) === rows[at - 1]) current.push(row);
    else current = [row];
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
    [...new Set(lines.map((line) => line[column]))].map((cell) => (cell ? normalizeSpace(blockText(cell)) : "")).filter(Boolean),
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

/** The row's cell in the first column that stands under all the given headings. */
export function cellUnder(row: Element, headings: readonly string[]): Element | undefined {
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
