import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { representatives } from "../page/representatives.ts";
import { contextOf } from "./context.ts";
import { isMarked } from "./data.ts";
import { learn } from "./decide/learn.ts";
import { structName } from "./emit/assemble.ts";
import { emit, type Emitted } from "./emit/emit.ts";
import { withExpectations } from "./emit/expectations.ts";
import { filledPaths, reportOf } from "./emit/report.ts";
import { addedUp, withoutLastAnswer } from "./entries.ts";
import { review } from "./review.ts";
import { fieldsIn, type Rule } from "./rule.ts";
import type { InductionContext } from "./task.ts";
import type { Example, InduceOptions, Induction } from "./types.ts";

/** More samples than this are only reviewed; an even spread of them takes part in the search. */
const MAX_SEARCHED_SAMPLES = 16;
const MAX_ANSWERS_SET_ASIDE = 4;

interface Attempt extends Emitted {
  readonly context: InductionContext;
  readonly warnings: readonly Diagnostic[];
}

function unlabelledPages(examples: readonly Example[], { samples = [] }: InduceOptions): Page[] {
  return samples.filter((sample) => !examples.some(({ page }) => page.source === sample.source));
}

/** Chooses an extractor for every field, before anything is written. */
export async function learnRule(examples: readonly Example[], options: InduceOptions): Promise<{ rule: Rule; context: InductionContext }> {
  const context = contextOf(examples, options);
  const labelled = examples.map(({ page, data, complete }) => ({ scope: page.document, data, complete }));
  const documents = unlabelledPages(examples, options).map(({ document }) => document);
  const unlabelled = representatives(documents, MAX_SEARCHED_SAMPLES, (document) => document);
  return { rule: await learn({ path: "", name: undefined, examples: labelled, unlabelled }, context), context };
}

async function attempt(entries: readonly Example[], options: InduceOptions): Promise<Attempt> {
  const examples = addedUp(entries);
  const { rule, context } = await learnRule(examples, options);
  return { ...emit(rule, examples, options.name === undefined ? "Page" : structName(options.name), context), context, warnings: [] };
}

/** An answer never costs a field: one that no schema can give together with the earlier examples is set aside, with a warning. */
async function keepingFields(entries: readonly Example[], options: InduceOptions, left = MAX_ANSWERS_SET_ASIDE): Promise<Attempt> {
  const first = await attempt(entries, options);
  for (const { task, diagnostic } of left > 0 ? first.failures : []) {
    const fewer = withoutLastAnswer(entries, task.path);
    if (!fewer || isMarked(fewer.answer.data)) continue;
    const second = await keepingFields(fewer.entries, options, left - 1);
    if (second.failures.length >= first.failures.length) break;
    const { name } = fewer.answer.page;
    const hint = `The schema keeps to the earlier examples. The cause: ${diagnostic.message}.`;
    const notice = warning("answer-not-learnt", `${task.path}: the answer for ${name} could not be learnt`, {
      hint,
      field: task.path,
      file: name,
    });
    return { ...second, warnings: [notice, ...second.warnings] };
  }
  return first;
}

/** Learns a schema that gives the examples back. Fields that cannot be learnt are left out of it, each with an error. */
export async function induce(examples: readonly Example[], options: InduceOptions = {}): Promise<Induction> {
  const { learnt, failures, warnings, context } = await keepingFields(examples, options);
  const diagnostics = [...failures.map(({ diagnostic }) => diagnostic), ...warnings];
  if (!learnt) return { fields: [], diagnostics };

  const { rule, program } = learnt;
  const filled = memo((page: Page) => filledPaths(program.run(page).value));
  const samples = unlabelledPages(examples, options);
  return {
    schema: withExpectations(program.schema, [...examples.map(({ page }) => page), ...samples]),
    fields: fieldsIn(rule).map((field) => reportOf(field, options.samples ?? [], (path, page) => filled(page).has(path))),
    diagnostics,
    review: (other, { pages = samples, ask = true } = {}) =>
      review({ rule, context, examples, samples: pages, program: other ?? program, isLearnt: other === undefined, ask }),
  };
}
