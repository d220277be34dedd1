import { stringify } from "csv-stringify/sync";
import { isList, isRecord, type Json } from "../schema/tree.ts";

/** All that has been seen at one place in the output. */
interface Shape {
  /** Of the objects here, or of the records of the lists here. */
  readonly fields: Map<string, Shape>;
  readonly kinds: Set<"object" | "records" | "value">;
}

type Path = readonly string[];

function newShape(): Shape {
  return { fields: new Map(), kinds: new Set() };
}

function addFields(shape: Shape, record: { readonly [key: string]: Json }): void {
  for (const [key, value] of Object.entries(record)) {
    if (!shape.fields.has(key)) shape.fields.set(key, newShape());
    widen(shape.fields.get(key)!, value);
  }
}

function widen(shape: Shape, value: Json): void {
  if (value === null) return;
  for (const item of isList(value) ? value : [value]) {
    if (isRecord(item)) {
      shape.kinds.add(item === value ? "object" : "records");
      addFields(shape, item);
    } else shape.kinds.add("value");
  }
}

function is(shape: Shape, kind: "object" | "records"): boolean {
  return shape.kinds.size === 1 && shape.kinds.has(kind);
}

function recordLists(shape: Shape, path: Path): { shape: Shape; path: Path }[] {
  if (is(shape, "records")) return [{ shape, path }];
  return is(shape, "object") ? [...shape.fields].flatMap(([key, inner]) => recordLists(inner, [...path, key])) : [];
}

function columnsOf(shape: Shape, path: Path, list: Shape | undefined): Path[] {
  return shape === list || is(shape, "object")
    ? [...shape.fields].flatMap(([key, inner]) => columnsOf(inner, [...path, key], list))
    : [path];
}

function valueAt(data: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

function cell(value: Json | undefined): string | number {
  if (value === undefined || value === null) return "";
  return typeof value === "string" || typeof value === "number" ? value : JSON.stringify(value);
}

function lines(rows: (string | number)[][]): string {
  return stringify(rows, { escape_formulas: true, quoted_match: /\r/ });
}

export interface CsvLayout {
  readonly header: string;
  rows(page: string, data: Json): string;
}

/** Finds the columns. Tables and dictionaries take their keys from the page, so it has to see every page's data first. */
export class CsvPlanner {
  readonly #shape: Shape = newShape();

  add(data: Json): void {
    widen(this.#shape, data);
  }

  layout(): CsvLayout {
    const lists = recordLists(this.#shape, []);
    const list = lists.length === 1 ? lists[0] : undefined;
    const columns = this.#shape.kinds.size === 0 ? [] : columnsOf(this.#shape, [], list?.shape);
    const inList = columns.map((path) => list?.path.every((key, depth) => path[depth] === key) ?? false);
    const names = columns.map((path) => (path.length === 0 ? "value" : path.join(".").replace(/^page$/, "data.page")));
    // A page with an empty list keeps a row for its outer fields.
    const withoutRecords = inList.includes(false) ? [null] : [];
    const rows = (page: string, data: Json): string => {
      const found = list && valueAt(data, list.path);
      const records = isList(found) && found.length > 0 ? found : withoutRecords;
      const outer = columns.map((path, at) => (inList[at] ? "" : cell(valueAt(data, path))));
      const cellsOf = (record: Json): (string | number)[] =>
        columns.map((path, at) => (inList[at] ? cell(valueAt(record, path.slice(list!.path.length))) : outer[at]!));
      return lines(records.map((record) => [page, ...cellsOf(record)]));
    };
    return { header: lines([["page", ...names]]), rows };
  }
}

/** Results that are all in memory, as CSV. A spreadsheet reads no cell of it as a formula. */
export function toCsv(entries: readonly { readonly page: string; readonly data: Json }[]): string {
  const planner = new CsvPlanner();
  for (const { data } of entries) planner.add(data);
  const layout = planner.layout();
  return layout.header + entries.map(({ page, data }) => layout.rows(page, data)).join("");
}
