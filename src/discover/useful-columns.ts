import { ranked } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import type { Element } from "../dom/tree.ts";
import { firstMarks, valuesOf, type Column } from "./column.ts";
import { columnsOf } from "./columns.ts";
import { isWorded } from "./values.ts";

const MAX_COLUMNS = 24;

function repeats(column: Column, earlier: Column): boolean {
  const same = [...column.marks].filter(([record, [mark]]) => earlier.marks.get(record)?.[0]?.value === mark!.value);
  return same.length >= 0.9 * column.marks.size && column.reads === earlier.reads;
}

/** A table's cell is data even when all rows agree; elsewhere such a text is a label or a button, unless few records have it. */
function informs(column: Column, records: number): boolean {
  const values = valuesOf(column);
  if (!values.some(isWorded)) return false;
  if (new Set(values).size > 1) return true;
  if (column.reads !== "text") return false;
  const { element } = firstMarks(column)[0]!;
  const isPlainCell = isCell(element) && element.end === element.index + 1;
  const isBadge = values.length <= 0.7 * records && ![element, element.parent!].some(({ tag }) => tag === "a" || tag === "button");
  return column.label !== undefined || isPlainCell || isBadge || /\d/.test(values[0]!);
}

/** The columns that say something, each once. */
export function usefulColumns(roots: readonly Element[]): Column[] {
  const all = columnsOf(roots).filter((column) => informs(column, roots.length));
  const kept: Column[] = [];
  for (const column of ranked(all, ({ marks }) => marks.size)) {
    if (kept.length < MAX_COLUMNS && !kept.some((earlier) => repeats(column, earlier))) kept.push(column);
  }
  return all.filter((column) => kept.includes(column));
}
