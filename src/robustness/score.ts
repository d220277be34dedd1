import { isDeepStrictEqual } from "node:util";
import { isExampleList, isExampleRecord, memberPath } from "../induce/data.ts";
import type { Json, Literal } from "../schema/tree.ts";
import { percentOf, sharesOf, verdictOf, type Shares, type Verdict } from "./shares.ts";

/** One field on one page. In a list it is the whole column, in order, with its nulls. */
export interface Cell {
  readonly verdict: Verdict;
  /** Part credit: the overlap of the wanted and the given values, from 0 to 1. */
  readonly f1: number;
}

export interface Score extends Shares {
  /** The cases whose every cell is right. */
  readonly whole: number;
  readonly f1: number;
}

/** From an output to its values in one field. */
export type Column = (data: Json) => Json;

function tidy(value: Json): Json {
  return typeof value === "string" ? value.replace(/\s+/g, " ").trim() || null : value;
}

function member(data: Json, key: string): Json {
  return isExampleRecord(data) && Object.hasOwn(data, key) ? ((data as Record<string, Json>)[key] ?? null) : null;
}

/** A lone value counts as a list of one. */
function items(data: Json): readonly Json[] {
  return data === null ? [] : ([data].flat() as Json[]);
}

function columnsIn(data: Json): [path: string[], column: Column][] {
  if (isExampleList(data)) {
    return items(data)
      .flatMap(columnsIn)
      .map(([path, inner]) => [["[]", ...path], (other) => items(other).map(inner)]);
  }
  if (!isExampleRecord(data)) return data === null ? [] : [[[], tidy]];
  return Object.keys(data).flatMap((key) =>
    columnsIn(member(data, key)).map(([path, inner]): [string[], Column] => [[key, ...path], (other) => inner(member(other, key))]),
  );
}

/** The fields that have a value in some of the data, by paths such as `teas[].name`. */
export function columnsOf(data: readonly Json[]): Map<string, Column> {
  const joined = (steps: readonly string[]): string =>
    steps.reduce((path, step) => (step === "[]" ? path + step : memberPath(path, step)), "");
  return new Map(data.flatMap(columnsIn).map(([steps, column]) => [joined(steps), column]));
}

/** A column's values, without its nesting and its nulls. */
export function valuesOf(column: Json): Literal[] {
  if (isExampleList(column)) return items(column).flatMap(valuesOf);
  const value = tidy(column) as Literal | null;
  return value === null ? [] : [value];
}

function overlap(wanted: readonly Literal[], got: readonly Literal[]): number {
  const unmatched = new Map<Literal, number>();
  for (const value of wanted) unmatched.set(value, (unmatched.get(value) ?? 0) + 1);
  let hits = 0;
  for (const value of got) {
    const left = unmatched.get(value) ?? 0;
    unmatched.set(value, left - 1);
    if (left > 0) hits++;
  }
  return wanted.length + got.length === 0 ? 1 : (2 * hits) / (wanted.length + got.length);
}

/** `got` is `undefined` when the page failed. */
export function cellOf(wanted: Json, got: Json | undefined): Cell {
  if (got === undefined) return { verdict: "missing", f1: 0 };
  const values = valuesOf(got);
  return { verdict: verdictOf(isDeepStrictEqual(wanted, got), values.length === 0), f1: overlap(valuesOf(wanted), values) };
}

/** The figures of some cases, each given by its cells. Nothing, when none has a cell. */
export function scoreOf(cases: readonly (readonly Cell[])[]): Score | undefined {
  const shares = sharesOf(cases);
  const whole = cases.filter((cells) => cells.length > 0 && cells.every(({ verdict }) => verdict === "right")).length;
  return shares && { ...shares, whole, f1: percentOf(cases, ({ f1 }) => f1) };
}
