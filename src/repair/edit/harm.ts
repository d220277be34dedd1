import { isWithin, valuesAt, type Trace } from "../../runtime/trace.ts";
import type { FieldPath } from "../../schema/outline.ts";

/** A field that an edit was not meant to change, and did. */
export interface Harm {
  readonly path: string;
  readonly page: string;
}

/** A field's whole column, so that a lost or added record shows too. */
function columnOf(path: string, { readings }: Trace): string {
  return JSON.stringify(readings.get(path)?.map(({ value }) => value));
}

/**
 * The first field outside the `edited` paths that gives something else after an edit than before it, on the same pages.
 * A field that gave nothing may start to give values, as when its list is found again.
 */
export function harmOf(
  outputs: readonly FieldPath[],
  edited: readonly string[],
  before: readonly Trace[],
  after: readonly Trace[],
): Harm | undefined {
  const others = outputs.filter(({ path, nests }) => !nests && !edited.some((outer) => isWithin(path, outer)));
  for (const [at, old] of before.entries()) {
    const now = after[at] ?? old;
    const changed = others.find(({ path }) => valuesAt(path, old).length > 0 && columnOf(path, old) !== columnOf(path, now));
    if (changed) return { path: changed.path, page: old.page.name };
  }
  return undefined;
}
