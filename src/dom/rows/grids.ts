import { isRow, MAX_COLUMNS, rowCells, tableOf } from "../table.ts";
import { normalizeSpace, textOf } from "../text.ts";
import { childElements, descendants, type Element } from "../tree.ts";
import type { CellContent, Sheet } from "./build.ts";

type Line = readonly (Element | undefined)[];

/** A larger cell that spans columns is copied into its first one only, so that a copy stays about as large as its table. */
const MAX_REPEATED = 50;

/** A table's cells by row and column. Any other box is read as a table whose rows are its children. A title that spans a row is left out. */
export function cellsIn(box: Element): Line[] {
  const rows = descendants(box).filter((row) => isRow(row) && tableOf(row) === box);
  const lines = rows.length > 0 ? rows.map(rowCells) : childElements(box).map((row) => childElements(row).slice(0, MAX_COLUMNS));
  return lines.filter((line) => new Set(line).size > 1);
}

function contentAt(line: Line, column: number): CellContent {
  const cell = line[column];
  return !cell || (cell === line[column - 1] && cell.end - cell.index > MAX_REPEATED) ? [] : [cell];
}

function textIn(cell: Element | undefined): string {
  return cell ? normalizeSpace(textOf(cell)) : "";
}

function isFilled(row: readonly CellContent[]): boolean {
  const shows = (cell: Element): boolean => textIn(cell) !== "" || [cell, ...descendants(cell)].some(({ tag }) => tag === "img");
  return row.flat().some((node) => node.type === "element" && shows(node));
}

/** Each column as a row. With `labels`, the first column gives the headings. */
export function columnSheet(box: Element, labels: boolean): Sheet {
  const lines = cellsIn(box).slice(0, MAX_COLUMNS);
  const width = Math.max(0, ...lines.map(({ length }) => length));
  // A row of names above the columns may have no cell above the labels.
  const aligned = lines.map((line, at) =>
    labels && at === 0 && line.length === width - 1 && textIn(line[0]) ? [undefined, ...line] : line,
  );
  const columns = Array.from({ length: width }, (_, column) => aligned.map((line) => contentAt(line, column)));
  return { headings: labels ? (columns[0] ?? []) : [], rows: columns.slice(Number(labels)).filter(isFilled) };
}

/** Whether a row has the same texts again after every `width` cells, as the headings of records that stand side by side do. */
export function repeatsAfter(line: Line, width: number): boolean {
  const texts = line.map(textIn);
  const isWorded = new Set(texts.slice(0, width).filter((text) => /\p{L}/u.test(text))).size > 1;
  return isWorded && texts.length >= 2 * width - 1 && texts.every((text, column) => text === texts[column % width]);
}

/** Every `width` cells of a row as a row of their own: across the table or, with `down`, one block of columns after another. */
export function groupSheet(box: Element, width: number, down: boolean): Sheet {
  const all = cellsIn(box);
  const heading = all.find((line) => repeatsAfter(line, width));
  const isHeading = (line: Line): boolean =>
    (heading !== undefined && line.every((cell, column) => textIn(cell) === textIn(heading[column]))) ||
    line.every((cell) => cell?.tag === "th");
  const groupsOf = (line: Line): { block: number; cells: CellContent[] }[] =>
    Array.from({ length: Math.ceil(line.length / width) }, (_, block) => ({
      block,
      cells: line.slice(block * width, (block + 1) * width).map((__, at) => contentAt(line, block * width + at)),
    }));
  const groups = all.filter((line) => !isHeading(line)).flatMap(groupsOf);
  if (down) groups.sort((a, b) => a.block - b.block);
  return { headings: groupsOf(heading ?? [])[0]?.cells ?? [], rows: groups.map(({ cells }) => cells).filter(isFilled) };
}
