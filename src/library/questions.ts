import type { Page } from "../dom/tree.ts";
import type { OpenQuestion } from "../induce/decide/questions.ts";
import { induce } from "../induce/induce.ts";
import { NO_REVIEW, type Doubt, type Review } from "../induce/review.ts";
import type { Example, InduceOptions } from "../induce/types.ts";
import type { Json } from "../schema/tree.ts";
import type { Program } from "../runtime/program.ts";

/** Something that one more example would settle. The answer is the entry `{ page, data: OPTION, complete: true }`. */
export interface Question {
  /** The name of an example's or a sample's page. */
  readonly page: string;
  readonly field: string;
  readonly reason: string;
  /** Up to four. The first is what the schema gives now. */
  readonly options: readonly Json[];
}

/** A field that may be wrong on a page. */
export interface PlainDoubt extends Omit<Doubt, "page"> {
  readonly page: string;
}

export function rounded<Chance extends number | undefined>(chance: Chance): Chance {
  return (chance && Math.round(chance * 100) / 100) as Chance;
}

export function plainDoubt({ page, field, confidence, reason }: Doubt): PlainDoubt {
  return { page: page.name, field, confidence: rounded(confidence), reason };
}

export function plainQuestion({ page, field, reason, options }: OpenQuestion): Question {
  return { page: page.name, field, reason, options: options.map(({ data }) => data) };
}

/** How sure selby is of a schema that was learnt from some examples, and perhaps edited since, on pages that nobody labelled. */
export async function reviewSchema(
  program: Program,
  examples: readonly Example[],
  pages: readonly Page[],
  options: Pick<InduceOptions, "signal" | "rejected" | "chosen"> = {},
): Promise<Review> {
  const induction = await induce(examples, { ...options, samples: pages });
  return (await induction.review?.(program)) ?? NO_REVIEW;
}
