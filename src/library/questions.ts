import { groupBy } from "../common/collections.ts";
import type { Page } from "../dom/tree.ts";
import type { OpenQuestion } from "../induce/decide/questions.ts";
import { induce } from "../induce/induce.ts";
import { NO_REVIEW, type Doubt, type Review, type ReviewOptions } from "../induce/review.ts";
import type { Example, InduceOptions } from "../induce/types.ts";
import type { Program } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";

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

/** So many pages are held at a time, and so many of the most doubtful stay when more arrive. */
const HELD_PAGES = { most: 16, kept: 8 };

/** Finds the questions about a schema on any number of pages, in bounded memory. */
export class QuestionFinder {
  readonly #review: (options: ReviewOptions) => Promise<Review>;
  readonly #examples: readonly Example[];
  #pages: Page[] = [];

  private constructor(review: (options: ReviewOptions) => Promise<Review>, examples: readonly Example[]) {
    this.#review = review;
    this.#examples = examples;
  }

  static async open(program: Program, examples: readonly Example[], signal?: AbortSignal): Promise<QuestionFinder> {
    const { review } = await induce(examples, { signal });
    return new QuestionFinder(async (options) => (await review?.(program, options)) ?? NO_REVIEW, examples);
  }

  async add(page: Page): Promise<void> {
    if (this.#examples.some((example) => example.page.source === page.source)) return;
    if (this.#pages.push(page) < HELD_PAGES.most) return;
    const { doubts } = await this.#review({ pages: this.#pages, ask: false });
    // The most doubtful page of each field comes before any field's second.
    const leading = [...groupBy(doubts, ({ field }) => field).values()].flatMap((own) => own.slice(0, 1));
    const doubted = new Set([...leading, ...doubts].map((doubt) => doubt.page));
    this.#pages = [...doubted].filter((one) => this.#pages.includes(one)).slice(0, HELD_PAGES.kept);
  }

  async questions(): Promise<Question[]> {
    return (await this.#review({ pages: this.#pages })).questions.map(plainQuestion);
  }
}
