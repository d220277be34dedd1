import { groupBy } from "../../common/collections.ts";
import { columnHeadings, isCell, rowCells } from "../../dom/table.ts";
import { childElements, descendants, type Element } from "../../dom/tree.ts";
import { lineOf, ownSize } from "../../page/content.ts";
import { isMarkedLabel, readsAsLabel } from "../../page/labels.ts";
import type { Truth } from "../truth.ts";

/** Siblings that come and go together: an element alone, a label with its value, or a heading with what stands under it. */
export type Row = readonly Element[];

/** Parents whose children the parser, or a browser's layout, holds in one order. */
const FIXED = new Set(["html", "table", "tr", "colgroup", "select", "optgroup", "picture", "video", "audio", "ruby"]);

export function isHtml({ namespace }: Element): boolean {
  return namespace === "http://www.w3.org/1999/xhtml";
}

export function hasOwnText(element: Element): boolean {
  return ownSize(element) > 0;
}

/** Whether children can be added, moved and removed without changing a value or a sentence. */
export function isContainer(truth: Truth, parent: Element): boolean {
  return isHtml(parent) && !FIXED.has(parent.tag) && !truth.isInValue(parent) && !hasOwnText(parent);
}

function isLabel(element: Element): boolean {
  return readsAsLabel(lineOf(element)) && isMarkedLabel(element);
}

/** A heading that the schema reads is a value like any other, and heads nothing. */
export function rowsOf(truth: Truth, parent: Element): Row[] {
  const rows: Element[][] = [];
  let isHeaded = false;
  for (const child of childElements(parent)) {
    const heads = child.tag === "dt" || (/^h[2-6]$/.test(child.tag) && truth.countRead(child) === 0);
    if (!heads && (isHeaded || (child.previous && isLabel(child.previous)))) rows.at(-1)!.push(child);
    else rows.push([child]);
    isHeaded ||= heads;
  }
  return rows;
}

export function holdsValue(truth: Truth, row: Row): boolean {
  return row.some((element) => truth.countRead(element) > 0);
}

/** The lists, by path, that have a member in the row. Inside a record, its own list is not one of them. */
function listsIn(truth: Truth, row: Row): Set<string> {
  const pathsOf = (element: Element): string[] => truth.readers.get(element)?.map(({ path }) => path) ?? [];
  let record = "";
  for (let above = row[0]!.parent; above && !record; above = above.parent) {
    record = pathsOf(above).findLast((path) => path.endsWith("[]")) ?? "";
  }
  const inner = holdsValue(truth, row) ? row.flatMap((element) => [element, ...descendants(element)]).flatMap(pathsOf) : [];
  return new Set(inner.map((path) => (path.startsWith(record) ? path.slice(record.length) : path).replace(/\[\].*/s, "")));
}

/** The rows that are not items of one list. To move such an item, or to add one like it, would change the right answer. */
export function looseRows(truth: Truth, rows: readonly Row[]): Row[] {
  const lists = rows.map((row) => [...listsIn(truth, row)]);
  const counts = groupBy(lists.flat(), (list) => list);
  return rows.filter((_, at) => lists[at]!.every((list) => counts.get(list)!.length === 1));
}

/** The cells of each table that has headed columns, no spans and a value, line by line. */
export function columnTables(truth: Truth): Element[][][] {
  return truth.page.elements
    .filter((table) => table.tag === "table" && truth.countRead(table) > 0)
    .map((table) =>
      childElements(table)
        .flatMap(childElements)
        .filter(({ tag }) => tag === "tr"),
    )
    .filter((lines) => {
      const width = lines[0] ? rowCells(lines[0]).length : 0;
      const isPlain = (line: Element): boolean =>
        !truth.isInValue(line) && [rowCells(line), childElements(line).filter(isCell)].every(({ length }) => length === width);
      // Two columns with no header cells are labels and their values.
      const isHeaded = width > 2 || (width === 2 && rowCells(lines[0]!).every((cell) => cell?.tag === "th"));
      return isHeaded && lines.every(isPlain) && columnHeadings(lines.at(-1)!).length > 0;
    })
    .map((lines) => lines.map((line) => childElements(line).filter(isCell)));
}
