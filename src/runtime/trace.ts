import { groupBy } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import type { Json } from "../schema/tree.ts";
import { isEmptyValue } from "./empty.ts";
import type { Program, RunResult } from "./program.ts";
import type { Reading } from "./reading.ts";

/** A program's run on one page, with every field's readings by path. */
export interface Trace extends Partial<RunResult> {
  readonly page: Page;
  readonly readings: ReadonlyMap<string, readonly Reading[]>;
  /** Why the page gives no value, if a field without a fallback failed. */
  readonly fault?: SelbyError;
}

/** Unlike `run`, it goes on when a field without a fallback fails. */
export function traceOn(page: Page, program: Program, struct?: string): Trace {
  const seen: Reading[] = [];
  const byPath = (): Trace["readings"] => groupBy(seen, ({ path }) => path);
  try {
    const result = program.run(page, { struct, trace: (reading) => seen.push(reading) });
    return { ...result, page, readings: byPath() };
  } catch (cause) {
    if (!(cause instanceof SelbyError) || cause.code !== "field-failed") throw cause;
    return { page, readings: byPath(), fault: cause };
  }
}

/** What a field gave, without blanks and fallback values. */
export function valuesAt(path: string, { readings }: Trace): Json[] {
  return (readings.get(path) ?? []).flatMap(({ value, caught }) => (value === undefined || caught || isEmptyValue(value) ? [] : [value]));
}

/** Whether a path is another, or that of a field inside it. */
export function isWithin(path: string, outer: string): boolean {
  return outer === "" || `${path}.`.startsWith(`${outer}.`);
}

/** Whether a field read anything, even if a fault inside it lost the value. */
export function isFilled(path: string, trace: Trace): boolean {
  return [...trace.readings.keys()].some((inner) => isWithin(inner, path) && valuesAt(inner, trace).length > 0);
}
