import type { Op } from "../schema/tree.ts";
import type { Charge } from "../search/costs.ts";
import type { Vocabulary } from "../search/vocabulary.ts";

/** Operations that turn an element or a text into a value, and what leaning on them costs. */
export interface Reader {
  readonly ops: readonly Op[];
  readonly charges: readonly Charge[];
}

export interface ReadContext {
  /** An example's address. */
  readonly site: string | undefined;
  /** Whether only what ssc-gen runs the same may be used. */
  readonly portable: boolean;
  /** The field's. */
  readonly vocabulary: Vocabulary;
}

export function reader(cost: number, reason: string, ...ops: readonly Op[]): Reader {
  return { ops, charges: cost === 0 ? [] : [{ cost, reason }] };
}

export function joined(first: Reader, second: Reader): Reader {
  return { ops: [...first.ops, ...second.ops], charges: [...first.charges, ...second.charges] };
}
