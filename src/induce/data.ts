import { isSameValue } from "../dom/fold.ts";
import { Mark } from "../locate/mark.ts";
import { valueOf, type ExampleValue } from "../locate/occurrences.ts";
import type { ExampleData } from "./types.ts";

export type ExampleRecord = { readonly [key: string]: ExampleData };

export function isList(data: unknown): data is readonly ExampleData[] {
  return Array.isArray(data);
}

export function isRecord(data: unknown): data is ExampleRecord {
  return typeof data === "object" && data !== null && !isList(data) && !(data instanceof Mark);
}

/** Null, a blank string, or a list or record of nothing else. */
export function isAbsent(data: unknown): boolean {
  if (isList(data)) return data.length === 0;
  if (isRecord(data)) return Object.values(data).every(isAbsent);
  return data === null || data === undefined || (typeof data === "string" && data.trim() === "");
}

/** Every value in the data that should stand on the page. */
export function leavesOf(data: ExampleData): ExampleValue[] {
  if (isList(data)) return data.flatMap(leavesOf);
  if (isRecord(data)) return Object.values(data).flatMap(leavesOf);
  return data === null || typeof data === "boolean" || isAbsent(data) ? [] : [data];
}

/** A list of marks may show any of its items; a typed list shows the first ones. */
export function isMarked(data: ExampleData): boolean {
  return leavesOf(data)[0] instanceof Mark;
}

export function memberPath(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}

export interface Mismatch {
  readonly path: string;
  readonly wanted: unknown;
  readonly got: unknown;
}

function listMismatches(wanted: readonly ExampleData[], got: readonly unknown[], path: string): Mismatch[] {
  if (wanted.length === 0 || got.length < wanted.length) {
    return got.length === wanted.length ? [] : [{ path, wanted: `${wanted.length} items`, got: `${got.length} items` }];
  }
  if (!isMarked(wanted)) return wanted.flatMap((item, at) => mismatches(item, got[at], path));
  let next = 0;
  return wanted.flatMap((item, at) => {
    let best: Mismatch[] | undefined;
    const last = got.length - (wanted.length - at);
    for (let place = next; place <= last && best?.length !== 0; place++) {
      const found = mismatches(item, got[place], path);
      if (!best || found.length < best.length) [best, next] = [found, place + 1];
    }
    return best!;
  });
}

/** Where an output differs from the example. */
export function mismatches(wanted: ExampleData, got: unknown, path = ""): Mismatch[] {
  if (isList(wanted)) return listMismatches(wanted, isList(got) ? got : [], `${path}[]`);
  if (isRecord(wanted)) {
    return Object.entries(wanted).flatMap(([key, value]) =>
      mismatches(value, isRecord(got) && Object.hasOwn(got, key) ? got[key] : null, memberPath(path, key)),
    );
  }
  const value = wanted === null || typeof wanted === "boolean" ? wanted : valueOf(wanted);
  return isSame(got, value) ? [] : [{ path, wanted: value, got: got ?? null }];
}

function isSame(got: unknown, value: string | number | boolean | null): boolean {
  if (value === null || isAbsent(value)) return isAbsent(got) || got === false;
  return typeof value === "boolean" ? got === value : isSameValue(got, value);
}
