import { groupBy, ranked, sum } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { Program } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";
import { mismatches } from "./data.ts";
import { Questioner, WORTH_ASKING, type OpenQuestion } from "./decide/questions.ts";
import { assess, priorDoubt, type Assessment } from "./rank/confidence.ts";
import { outputOf } from "./results.ts";
import { fieldsIn, type FieldRule, type Rule } from "./rule.ts";
import type { InductionContext } from "./task.ts";
import type { Example } from "./types.ts";

/** A field that may be wrong on a page. */
export interface Doubt {
  readonly field: string;
  readonly page: Page;
  /** The chance that it is right there, from 0 to 1. */
  readonly confidence: number;
  readonly reason: string;
}

/** How sure selby is of a schema. */
export interface Review {
  /** By path, the chance that a field is right on a page that no example settles. */
  readonly confidence: ReadonlyMap<string, number>;
  /** By path, a few of the values that the field has there. */
  readonly values: ReadonlyMap<string, readonly Json[]>;
  /** The most doubtful first. */
  readonly doubts: readonly Doubt[];
  readonly questions: readonly OpenQuestion[];
  /** Every field on every page, for the program that fits the model. */
  readonly assessments: readonly Assessment[];
}

export const NO_REVIEW: Review = { confidence: new Map(), values: new Map(), doubts: [], questions: [], assessments: [] };

export interface ReviewOptions {
  /** In place of the samples that were learnt with. */
  readonly pages?: readonly Page[];
  /** Unless this is false, the questions are worked out too. */
  readonly ask?: boolean;
}

interface Reviewed {
  readonly rule: Rule;
  readonly context: InductionContext;
  /** The entries as they were given. */
  readonly examples: readonly Example[];
  readonly samples: readonly Page[];
  readonly program: Program;
  /** Whether the program was written from the rule, and not by hand or earlier. */
  readonly isLearnt: boolean;
  readonly ask: boolean;
}

const MAX_VALUES = 3;
const DIFFERS = { doubt: 0.5, reason: "The schema reads something else here than the examples suggest." };

/** What a schema gives on a page, or nothing if it fails there or takes the page for one of another kind. */
function outputOn(page: Page, program: Program): Json | undefined {
  try {
    const { value, warnings } = program.run(page);
    return warnings.some(({ code }) => code === "other-page-kind") ? undefined : value;
  } catch (fault) {
    if (fault instanceof SelbyError) return undefined;
    throw fault;
  }
}

/** Scores every field on the samples, and on the records of the examples that nobody labelled. */
export async function review({ rule, context, examples, samples, program, isLearnt, ask }: Reviewed): Promise<Review> {
  const outputs = new Map<Page, Json>();
  const assessments: Assessment[] = [];
  for (const page of new Set([...examples.map((example) => example.page), ...samples])) {
    await pause(context.signal);
    const output = outputOn(page, program);
    if (output === undefined) continue;
    outputs.set(page, output);
    const differing = new Set(isLearnt ? [] : mismatches(outputOf(rule, page.document, context), output, "", true).map(({ path }) => path));
    for (const found of assess(rule, page, context)) {
      assessments.push(differing.has(found.rule.task.path) && found.doubt < DIFFERS.doubt ? { ...found, ...DIFFERS } : found);
    }
  }

  const byRule = groupBy(assessments, (assessment) => assessment.rule);
  const confidenceOf = (field: FieldRule): number => {
    const doubts = byRule.get(field)?.map(({ doubt }) => doubt) ?? [];
    // Without samples, the example pages alone cannot speak for the rest of the site.
    if (samples.length === 0 || doubts.length === 0) doubts.push(priorDoubt(field));
    return 1 - sum(doubts, (doubt) => doubt) / doubts.length;
  };
  const valuesOf = (field: FieldRule): Json[] => {
    const seen = (byRule.get(field) ?? []).slice(-MAX_VALUES).flatMap(({ scopes }) => scopes.slice(0, MAX_VALUES));
    const values = field.kind === "records" ? [] : seen.flatMap((scope) => outputOf(field, scope, context) ?? []);
    return [...new Set(values)].slice(0, MAX_VALUES);
  };
  const doubted = assessments.filter(({ doubt }) => doubt >= WORTH_ASKING);
  return {
    confidence: new Map(fieldsIn(rule).map((field) => [field.task.path, confidenceOf(field)])),
    values: new Map(fieldsIn(rule).map((field) => [field.task.path, valuesOf(field)])),
    doubts: ranked(doubted, ({ doubt }) => doubt).map(({ rule: { task }, page, doubt, reason }) => ({
      field: task.path,
      page,
      confidence: 1 - doubt,
      reason,
    })),
    questions: ask ? await new Questioner(rule, examples, (page) => outputs.get(page) ?? null, context).questions(assessments) : [],
    assessments,
  };
}
