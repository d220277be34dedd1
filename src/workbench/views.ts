import type { Page } from "../dom/tree.ts";
import { isList, type Json } from "../schema/tree.ts";
import { itemsOf, reportOf, valueAt, type Result } from "./result.ts";
import { hasRecords, keyOf, lookUp, pathOf, type Field, type Group, type Work } from "./work.ts";

/** Each field, and before them the records of each list, with its name and its path. */
export function pathsOf({ groups }: Work): { name: string; path: string }[] {
  return groups.flatMap((group) => [
    ...(hasRecords(group) ? [{ name: keyOf(group), path: pathOf(group) }] : []),
    ...group.fields.map((field) => ({ name: field.name, path: pathOf(group, field) })),
  ]);
}

/** Where good candidates read different values for a field or a list. */
interface Question {
  readonly name: string;
  /** An index into the open pages. */
  readonly page: number;
  readonly readings: readonly { readonly selector: string; readonly text: string }[];
}

const MAX_READING_LENGTH = 80;

/** Long lists often start alike, so a list is told by its length and by an item that another reading lacks. */
function readingText(value: Json, all: readonly Json[]): string {
  const brief = (part: Json): string => JSON.stringify(part).slice(0, MAX_READING_LENGTH);
  if (!isList(value)) return brief(value);
  const others = all.filter(isList).map((items) => new Set(items.map(cellText)));
  const own = value.find((item) => others.some((items) => !items.has(cellText(item))));
  return `${value.length} items${own === undefined ? "" : `, such as ${brief(own)}`}`;
}

/** The one question that is most worth the user's next mark. */
export function questionOf(work: Work, result: Result): Question | undefined {
  for (const { name, path } of pathsOf(work)) {
    const disagreement = reportOf(result, path)?.disagreement;
    if (!disagreement) continue;
    const { page, readings } = disagreement;
    // For the records of a list, the inducer has already put each reading into words.
    const holdsRecords = !lookUp(work, name).field;
    const values = readings.map(({ value }) => value);
    const told = readings.map(({ selector, value }) => ({ selector, text: holdsRecords ? cellText(value) : readingText(value, values) }));
    return { name, page: work.pages.findIndex((open) => open.name === page), readings: told };
  }
  return undefined;
}

export interface Table {
  readonly fields: readonly Field[];
  readonly rows: readonly { readonly page: Page; readonly cells: readonly Json[] }[];
}

/** A table of the single fields, with a row for each page, and one for each list, with a row for each item. */
export function tablesOf({ groups }: Work, { extractions }: Result): Table[] {
  const singles = groups.filter(({ list }) => !list).flatMap(({ fields }) => fields);
  const cellsOf = (fields: readonly Field[], data: Json): Json[] => fields.map(({ name }) => valueAt(data, name));
  const listTable = (group: Group): Table => ({
    fields: group.fields,
    rows: extractions.flatMap((extraction) =>
      itemsOf(group, extraction).items.map((item) => ({
        page: extraction.page,
        cells: hasRecords(group) ? cellsOf(group.fields, item) : [item],
      })),
    ),
  });
  const singleTable: Table = { fields: singles, rows: extractions.map(({ page, data }) => ({ page, cells: cellsOf(singles, data) })) };
  return [...(singles.length > 0 ? [singleTable] : []), ...groups.filter(({ list }) => list).map(listTable)];
}

/** A value as a table shows it. */
export function cellText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
