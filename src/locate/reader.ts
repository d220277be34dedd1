import type { Op } from "../schema/tree.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { type Feature } from "../weights/features.ts";

/** Operations that turn an element or a text into a value, and what leaning on them costs. */
export interface Reader {
  readonly ops: readonly Op[];
  readonly features: readonly Feature[];
}

export interface ReadContext {
  /** An example's address. */
  readonly site: string | undefined;
  /** Whether only what ssc-gen runs the same may be used. */
  readonly portable: boolean;
  /** The field's. */
  readonly vocabulary: Vocabulary;
}

export function reader(features: readonly Feature[], ...ops: readonly Op[]): Reader {
  return { ops, features };
}

export function joined(first: Reader, second: Reader): Reader {
  return { ops: [...first.ops, ...second.ops], features: [...first.features, ...second.features] };
}
