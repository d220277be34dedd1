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

export type Cell = string | number | boolean | null;

function cell(value: Json | undefined = null): Cell {
  return value !== null && typeof value === "object" ? JSON.stringify(value) : value;
}

/** How entries become the rows of a table. */
export interface Layout {
  readonly header: readonly string[];
  rows(page: string, data: Json): Cell[][];
}

/** A table that can be gone through more than once, a page's rows at a time. */
export interface Table {
  readonly header: readonly string[];
  pages(): AsyncIterable<Cell[][]>;
}

/** Finds the columns. Tables and dictionaries take their keys from the page, so it has to see every page's data first. */
export class ColumnPlanner {
  readonly #shape: Shape = newShape();

  add(data: Json): void {
    widen(this.#shape, data);
  }

  layout(): Layout {
    const lists = recordLists(this.#shape, []);
    const list = lists.length === 1 ? lists[0] : undefined;
    const paths = this.#shape.kinds.size === 0 ? [] : columnsOf(this.#shape, [], list?.shape);
    const columns = paths.map((path) => {
      const inList = list?.path.every((key, depth) => path[depth] === key);
      return { path, inRecord: list && inList ? path.slice(list.path.length) : undefined };
    });
    const names = paths.map((path) => (path.length === 0 ? "value" : path.join(".").replace(/^page$/, "data.page")));
    // A page with an empty list keeps a row for its outer fields.
    const withoutRecords = columns.some(({ inRecord }) => !inRecord) ? [null] : [];
    const rows = (page: string, data: Json): Cell[][] => {
      const found = list && valueAt(data, list.path);
      const records = isList(found) && found.length > 0 ? found : withoutRecords;
      const outer = columns.map(({ path, inRecord }) => (inRecord ? null : cell(valueAt(data, path))));
      return records.map((record) => [page, ...columns.map(({ inRecord }, at) => cell(inRecord ? valueAt(record, inRecord) : outer[at]))]);
    };
    return { header: ["page", ...names], rows };
  }
}
