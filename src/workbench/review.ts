import { member } from "../common/json.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import { NO_REVIEW, type Review as Findings } from "../induce/review.ts";
import { reviewSchema } from "../library/questions.ts";
import { describeOptions } from "../output/question.ts";
import type { Json } from "../schema/tree.ts";
import { wholeLessonOf } from "./examples.ts";
import { samplesOf } from "./learning.ts";
import type { Moment } from "./result.ts";
import { allKeys, pathOf, spotsOf, type Key } from "./work.ts";

/** One thing that selby is unsure of. An answer gives the whole value of a top-level key on one page. */
export interface Question {
  readonly page: Page;
  /** The top-level key that an answer is for, and the field or the list within it that is in doubt. */
  readonly key: Key;
  readonly about: Key;
  readonly reason: string;
  /** The first is what the schema gives now. */
  readonly options: readonly { readonly value: Json; readonly text: string; readonly elements: readonly Element[] }[];
}

/** A reason to look at a field on a page, or without a key at the whole page. */
export interface Doubt {
  readonly page: Page;
  readonly key?: Key;
  readonly reason: string;
}

export interface Review {
  /** The most useful first. */
  readonly questions: readonly Question[];
  readonly doubts: readonly Doubt[];
}

/** So many of the unmarked pages are looked into. On the others, only the run's own warnings show. */
const MAX_REVIEWED = 50;
const MAX_QUESTIONS = 5;

/** A key that an edit leaves alone stays the same object, so it is not reviewed again. */
const reviewed = new WeakMap<Key, { readonly pages: readonly Page[]; readonly findings: Findings }>();

async function findingsOf({ work, result }: Moment, key: Key, signal: AbortSignal | undefined): Promise<Findings> {
  const known = reviewed.get(key);
  if (known?.pages === work.pages) return known.findings;
  if (!result.program || spotsOf(key).length === 0) return NO_REVIEW;
  try {
    const { examples, ...told } = wholeLessonOf(key, work.pages, result);
    const samples = samplesOf(work, examples, MAX_REVIEWED);
    const findings = await reviewSchema(result.program, examples, samples, { ...told, signal });
    reviewed.set(key, { pages: work.pages, findings });
    return findings;
  } catch (thrown) {
    // A mark on a page that has changed may have lost its value. That is for the next step on the field to say.
    if (thrown instanceof SelbyError) return NO_REVIEW;
    throw thrown;
  }
}

/** What selby is unsure of: the inducer's doubts about the marked fields, and the warnings of the run about any field. */
export async function reviewOf({ work, result }: Moment, signal?: AbortSignal): Promise<Review> {
  const keys = new Map(allKeys(work).map((located) => [pathOf(located), located.key]));
  const all: { key: Key; findings: Findings }[] = [];
  for (const key of work.keys) all.push({ key, findings: await findingsOf({ work, result }, key, signal) });
  const asked = all.flatMap(({ key, findings }) => findings.questions.map((question) => ({ key, ...question })));
  const questions = asked
    .sort((a, b) => b.doubt - a.doubt)
    .slice(0, MAX_QUESTIONS)
    .map(({ key, page, field, reason, options }): Question => {
      const texts = describeOptions(options.map(({ data }) => data));
      const valueIn = (data: Json): Json => (key.name === "" ? data : (member(data, key.name) ?? null));
      const told = options.map(({ data, elements }, at) => ({ value: valueIn(data), text: texts[at] ?? "", elements }));
      return { page, key, about: keys.get(field) ?? key, reason, options: told };
    });
  const doubted = all.flatMap(({ findings }) => findings.doubts.map(({ page, field, reason }) => ({ page, key: keys.get(field), reason })));
  const warned = [...result.extractions.values()].flatMap(({ page, diagnostics }) =>
    diagnostics.map(({ field, message }) => ({ page, key: field === undefined ? undefined : keys.get(field), reason: message })),
  );
  const isSettled = ({ page, key }: Doubt): boolean =>
    work.keys.some((top) => top.answers?.some((answer) => answer.page === page) && allKeys({ keys: [top] }).some((own) => own.key === key));
  return { questions, doubts: [...doubted, ...warned].filter((doubt) => !isSettled(doubt)) };
}
