import { groupBy } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import type { Program } from "../runtime/program.ts";
import type { Reading } from "../runtime/reading.ts";
import type { Json } from "../schema/tree.ts";

/** A program's run on one page. */
export interface Trial {
  readonly page: Page;
  readonly readings: ReadonlyMap<string, readonly Reading[]>;
  readonly value?: Json;
  /** Why the page is lost, if a field without a fallback failed. */
  readonly fault?: SelbyError;
}

export function tryOn(page: Page, program: Program, struct: string): Trial {
  const seen: Reading[] = [];
  const readings = (): Trial["readings"] => groupBy(seen, ({ path }) => path);
  try {
    const { value } = program.run(page, { struct, trace: (reading) => seen.push(reading) });
    return { page, readings: readings(), value };
  } catch (cause) {
    if (!(cause instanceof SelbyError) || cause.code !== "field-failed") throw cause;
    return { page, readings: readings(), fault: cause };
  }
}

/** What a field gave, without blanks and fallbacks. */
export function valuesAt(path: string, { readings }: Trial): Json[] {
  return (readings.get(path) ?? []).flatMap(({ value, caught }) => (caught || isEmptyValue(value) ? [] : [value!]));
}

export function firstValue(path: string, trials: readonly Trial[]): Json | undefined {
  return trials.flatMap((trial) => valuesAt(path, trial).slice(0, 1))[0];
}

/** Whether a path is another, or that of a field inside it. */
export function isWithin(path: string, outer: string): boolean {
  return outer === "" || `${path}.`.startsWith(`${outer}.`);
}

/** Whether a field read anything, even if a fault inside it lost the value. */
export function isFilled(path: string, trials: readonly Trial[]): boolean {
  return trials.some((trial) => [...trial.readings.keys()].some((inner) => isWithin(inner, path) && valuesAt(inner, trial).length > 0));
}
