import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { representatives } from "../page/representatives.ts";
import { contextOf } from "./context.ts";
import { isMarked } from "./data.ts";
import { revised } from "./decide/answers.ts";
import { learn } from "./decide/learn.ts";
import { structName } from "./emit/assemble.ts";
import { emit, type Emitted } from "./emit/emit.ts";
import { withExpectations } from "./emit/expectations.ts";
import { filledPaths, reportOf } from "./emit/report.ts";
import { addedUp, beforeAnswers, withoutLastAnswer } from "./entries.ts";
import { review } from "./review.ts";
import { fieldsIn, type Rule } from "./rule.ts";
import type { InductionContext, Task } from "./task.ts";
import type { Example, InduceOptions, Induction } from "./types.ts";

/** More samples than this are only reviewed; an even spread of them takes part in the search. */
const MAX_SEARCHED_SAMPLES = 16;
const MAX_ANSWERS_SET_ASIDE = 4;

interface Attempt extends Emitted {
  readonly context: InductionContext;
  readonly warnings: readonly Diagnostic[];
}

interface Learnt {
  readonly rule: Rule;
  readonly context: InductionContext;
}

function unlabelledPages(examples: readonly Example[], samples: readonly Page[] = []): Page[] {
  return samples.filter((sample) => !examples.some(({ page }) => page.source === sample.source));
}

function rootTask(examples: readonly Example[], samples: readonly Page[] | undefined): Task {
  const labelled = examples.map(({ page, data, complete }) => ({ scope: page.document, data, complete }));
  const documents = unlabelledPages(examples, samples).map(({ document }) => document);
  const unlabelled = representatives(documents, MAX_SEARCHED_SAMPLES, (document) => document);
  return { path: "", name: undefined, examples: labelled, unlabelled };
}

/** Chooses an extractor for every field, before anything is written. */
export async function learnRule(examples: readonly Example[], options: InduceOptions): Promise<Learnt> {
  const context = contextOf(examples, options);
  return { rule: await learn(rootTask(examples, options.samples), context), context };
}

/** Learns from one set of samples. It keeps what the examples taught, so that a call that only adds answers is quick. */
export class Inducer {
  readonly #options: InduceOptions;
  #last: { readonly examples: readonly Example[]; readonly learnt: Learnt } | undefined;

  constructor(options: InduceOptions) {
    this.#options = options;
  }

  /** Learns a schema that gives the entries back. Fields that cannot be learnt are left out of it, each with an error. */
  async induce(entries: readonly Example[]): Promise<Induction> {
    const { learnt, failures, warnings, context } = await this.#keepingFields(entries, MAX_ANSWERS_SET_ASIDE);
    const diagnostics = [...failures.map(({ diagnostic }) => diagnostic), ...warnings];
    if (!learnt) return { fields: [], diagnostics };

    const { rule, program } = learnt;
    const { samples: given = [] } = this.#options;
    const filled = memo((page: Page) => filledPaths(program.run(page).value));
    const samples = unlabelledPages(entries, given);
    return {
      schema: withExpectations(program.schema, [...entries.map(({ page }) => page), ...samples]),
      fields: fieldsIn(rule).map((field) => reportOf(field, given, (path, page) => filled(page).has(path))),
      diagnostics,
      review: (other, { pages = samples, ask = true } = {}) =>
        review({ rule, context, examples: entries, samples: pages, program: other ?? program, isLearnt: other === undefined, ask }),
    };
  }

  async #learnt(examples: readonly Example[]): Promise<Learnt> {
    const last = this.#last;
    if (last?.examples.length === examples.length && last.examples.every((example, at) => example === examples[at])) return last.learnt;
    const learnt = await learnRule(addedUp(examples), this.#options);
    this.#last = { examples, learnt };
    return learnt;
  }

  async #attempt(entries: readonly Example[]): Promise<Attempt> {
    const { name, samples } = this.#options;
    const examples = beforeAnswers(entries);
    const all = addedUp(entries);
    const hasAnswers = examples.length < entries.length;
    const unanswered = await this.#learnt(examples);
    const context = hasAnswers ? contextOf(all, this.#options) : unanswered.context;
    const rule = hasAnswers ? await revised(unanswered.rule, rootTask(all, samples), context) : unanswered.rule;
    return { ...emit(rule, all, name === undefined ? "Page" : structName(name), context), context, warnings: [] };
  }

  /** An answer never costs a field: one that no schema can give together with the earlier examples is set aside, with a warning. */
  async #keepingFields(entries: readonly Example[], left: number): Promise<Attempt> {
    const first = await this.#attempt(entries);
    for (const { task, diagnostic } of left > 0 ? first.failures : []) {
      const fewer = withoutLastAnswer(entries, task.path);
      if (!fewer || isMarked(fewer.answer.data)) continue;
      const second = await this.#keepingFields(fewer.entries, left - 1);
      if (second.failures.length >= first.failures.length) break;
      const { name } = fewer.answer.page;
      const notice = warning("answer-not-learnt", `${task.path}: the answer for ${name} could not be learnt`, {
        hint: `The schema keeps to the earlier examples. The cause: ${diagnostic.message}.`,
        field: task.path,
        file: name,
      });
      return { ...second, warnings: [notice, ...second.warnings] };
    }
    return first;
  }
}

export function induce(examples: readonly Example[], options: InduceOptions = {}): Promise<Induction> {
  return new Inducer(options).induce(examples);
}
