import type { Page } from "../dom/tree.ts";
import type { Choice } from "../induce/types.ts";
import { printOps } from "../schema/print.ts";
import { allOps, isList, special, type Json, type Op } from "../schema/tree.ts";
import { cellsOf, isBlank, rowsOf, type Cell, type Moment } from "./result.ts";
import { fieldsOf, isRepeated, pathOf, type Field, type Key, type Located } from "./work.ts";

export interface Table {
  /** The list whose items are the rows. Without one, each row is a page. */
  readonly list?: Key;
  readonly fields: readonly Field[];
  readonly rows: readonly { readonly page: Page; readonly cells: readonly Cell[] }[];
}

const NO_CELL: Cell = { value: null, elements: [] };

/** A table for each list, with a row for each item, and before them one of the single fields, with a row for each page. */
export function tablesOf({ work, result }: Moment): Table[] {
  const singles = work.keys.filter((key) => !isRepeated(key)).flatMap(fieldsOf);
  const pageRows = work.pages.map((page) => ({
    page,
    cells: singles.map((field) => cellsOf(result, field, undefined, page)[0] ?? NO_CELL),
  }));
  const lists = work.keys.filter(isRepeated).map((list): Table => {
    const fields = fieldsOf(list);
    const rowsOn = (page: Page): Table["rows"] =>
      rowsOf(result, list, page).map(({ cells }) => ({ page, cells: fields.map(({ id }) => cells.get(id) ?? NO_CELL) }));
    return { list, fields, rows: work.pages.flatMap(rowsOn) };
  });
  return [...(singles.length > 0 ? [{ fields: singles, rows: pageRows }] : []), ...lists];
}

/** A value as a table shows it. */
export function cellText(value: Json): string {
  if (isList(value) && value.every((item) => typeof item !== "object")) return value.join(" | ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** How often a key has a value: a field of a list in its records, anything else on the pages. */
export function coverageOf({ work, result }: Moment, { key, list }: Located): { filled: number; total: number; emptyOn: Page[] } {
  const filledOn = (page: Page): boolean[] => {
    if (key.kind === "list" || (key.many && !list)) return [rowsOf(result, key, page).length > 0];
    return cellsOf(result, key, list, page).map(({ value }) => !isBlank(value));
  };
  const pages = work.pages.map((page) => ({ page, filled: filledOn(page) }));
  const all = pages.flatMap(({ filled }) => filled);
  const emptyOn = pages.filter(({ filled }) => !filled.includes(true)).map(({ page }) => page);
  return { filled: all.filter(Boolean).length, total: all.length, emptyOn };
}

/** The operations that give a field, or that find a list's records. */
function opsOf({ work, result: { program } }: Moment, located: Located): readonly Op[] {
  const { key } = located;
  const [member] = key.kind === "list" ? key.fields.map((field) => pathOf({ key: field, list: key })) : [];
  const output = program?.fields(work.origin.struct).find(({ path }) => path === (member ?? pathOf(located)));
  const field = program && output && member !== undefined ? special(program.struct(output.struct), "@split-doc") : output?.field;
  return field?.ops ?? [];
}

/** The first selector that some operations try, or else their first step. */
function firstSelector(ops: readonly Op[]): string {
  const step = allOps(ops).find(({ name }) => /^(css|xpath)/.test(name));
  return step ? String(step.args[0] ?? step.children?.[0]?.name) : printOps(ops.slice(0, 1));
}

/** How the schema finds a field or a list's records. */
export function selectorOf(moment: Moment, located: Located): string {
  return firstSelector(opsOf(moment, located));
}

/** Whether a candidate is the one that the schema uses. */
export function isInSchema(moment: Moment, located: Located, { selector, ops }: Choice): boolean {
  return located.key.chosen === undefined ? firstSelector(ops) === selectorOf(moment, located) : located.key.chosen === selector;
}
