import { counted } from "../common/words.ts";
import { isSameValue } from "../dom/fold.ts";
import { Mark } from "../locate/mark.ts";
import { valueOf, type ExampleValue } from "../locate/occurrences/occurrences.ts";
import { alignItems } from "../runtime/replay.ts";
import type { ExampleData } from "./types.ts";

export type ExampleRecord = { readonly [key: string]: ExampleData };

export function isExampleList(data: unknown): data is readonly ExampleData[] {
  return Array.isArray(data);
}

export function isExampleRecord(data: unknown): data is ExampleRecord {
  return typeof data === "object" && data !== null && !isExampleList(data) && !(data instanceof Mark);
}

/** Null, a blank string, or a list or record of nothing else. */
export function isAbsent(data: unknown): boolean {
  if (isExampleList(data)) return data.length === 0;
  if (isExampleRecord(data)) return Object.values(data).every(isAbsent);
  return data === null || data === undefined || (typeof data === "string" && data.trim() === "");
}

/** Every value in the data that should stand on the page. */
export function leavesOf(data: ExampleData): ExampleValue[] {
  if (isExampleList(data)) return data.flatMap(leavesOf);
  if (isExampleRecord(data)) return Object.values(data).flatMap(leavesOf);
  return data === null || typeof data === "boolean" || isAbsent(data) ? [] : [data];
}

/** Whether the data was pointed at, and not typed. */
export function isMarked(data: ExampleData): boolean {
  if (isExampleList(data)) return data.slice(0, 2).some(isMarked);
  return isExampleRecord(data) ? leavesOf(data)[0] instanceof Mark : data instanceof Mark;
}

export function mapMarks(data: ExampleData, change: (mark: Mark) => ExampleData): ExampleData {
  if (isExampleList(data)) return data.map((item) => mapMarks(item, change));
  if (isExampleRecord(data)) return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, mapMarks(item, change)]));
  return data instanceof Mark ? change(data) : data;
}

/** The data as if it had been typed. */
export function withoutMarks(data: ExampleData): ExampleData {
  return mapMarks(data, ({ value }) => value);
}

export function memberPath(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}

export interface Mismatch {
  readonly path: string;
  readonly wanted: unknown;
  readonly got: unknown;
}

function listMismatches(wanted: readonly ExampleData[], got: readonly unknown[], path: string, complete: boolean): Mismatch[] {
  // Marks are often a guess at the whole list, and are not held to it.
  const isWhole = wanted.length === 0 || (complete && !isMarked(wanted));
  if (got.length < wanted.length || (isWhole && got.length > wanted.length)) {
    return [{ path, wanted: counted(wanted.length, "item"), got: counted(got.length, "item") }];
  }
  return alignItems(
    wanted,
    got,
    (item, output) => mismatches(item, output, path, complete),
    ({ length }) => length,
  );
}

/** Where an output differs from an example. If that is `complete`, its lists are whole. */
export function mismatches(wanted: ExampleData, got: unknown, path = "", complete = false): Mismatch[] {
  if (isExampleList(wanted)) return listMismatches(wanted, isExampleList(got) ? got : [], `${path}[]`, complete);
  if (isExampleRecord(wanted)) {
    return Object.entries(wanted).flatMap(([key, value]) =>
      mismatches(value, isExampleRecord(got) && Object.hasOwn(got, key) ? got[key] : null, memberPath(path, key), complete),
    );
  }
  const value = wanted === null || typeof wanted === "boolean" ? wanted : valueOf(wanted);
  return isSame(got, value) ? [] : [{ path, wanted: value, got: got ?? null }];
}

function isSame(got: unknown, value: string | number | boolean | null): boolean {
  if (value === null || isAbsent(value)) return isAbsent(got) || got === false;
  return typeof value === "boolean" ? got === value : isSameValue(got, value);
}

/** The example that a search starts from: the first that shows something. A flag starts from one where it is true. */
export function modelOf<Example extends { readonly data: ExampleData }>(examples: readonly Example[]): Example | undefined {
  return examples.find(({ data }) => data === true) ?? examples.find(({ data }) => !isAbsent(data));
}
