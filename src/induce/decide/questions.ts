import { groupBy, ranked } from "../../common/collections.ts";
import { member } from "../../common/json.ts";
import type { Element, Page } from "../../dom/tree.ts";
import type { Json } from "../../schema/tree.ts";
import { OPTION_EFFORT } from "../../weights/decisions.ts";
import { isAbsent, isExampleRecord, memberPath, mismatches } from "../data.ts";
import type { Assessment } from "../rank/confidence.ts";
import { elementsOf, lacksAddress, outputOf } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import { failuresIn, fieldsIn, rulesIn, type Rule } from "../rule.ts";
import { inRecords, type InductionContext } from "../task.ts";
import type { Example } from "../types.ts";
import { learn } from "./learn.ts";
import { variantsOf, type Variant } from "./options.ts";

interface Option {
  readonly data: Json;
  readonly elements: readonly Element[];
}

/** A question, with the elements behind each of its options for a surface that can show them. */
export interface OpenQuestion {
  readonly page: Page;
  readonly field: string;
  readonly reason: string;
  /** The chance that the first option is not right. */
  readonly doubt: number;
  /** The first is what the schema gives now. */
  readonly options: readonly Option[];
}

/** One top-level key of the output, or the whole output where that is a list. An answer gives all of it. */
interface OutputPart {
  readonly key: string | undefined;
  readonly rule: Rule;
}

const MAX_OPTIONS = 4;
const MAX_QUESTIONS = 5;
/** Below this doubt, a question costs more of the user's time than it is worth. */
export const WORTH_ASKING = 0.07;
/** An answer about one page also says much about the others. */
const DOUBT_AFTER_ANSWER = 0.5;

function outputParts(root: Rule): OutputPart[] {
  return root.kind === "object" ? [...root.members].map(([key, rule]) => ({ key, rule })) : [{ key: undefined, rule: root }];
}

/** The chance that at least one of some fields is not right. */
function jointDoubt(assessments: readonly Assessment[]): number {
  return 1 - assessments.reduce((sure, { doubt }) => sure * (1 - doubt), 1);
}

function isSameOutput(one: Json, other: Json): boolean {
  return mismatches(one, other, "", true).length === 0 && mismatches(other, one, "", true).length === 0;
}

/** The fields whose links cannot be resolved for want of the page's address. An answer must say nothing of them. */
function unresolvedLinks(root: Rule, page: Page): Set<string> {
  const isUnresolved = ({ readOps }: Candidate): boolean => lacksAddress(readOps, page);
  return new Set(
    fieldsIn(root).flatMap(({ kind, task, alternatives }) =>
      kind === "value" && inRecords(task) && alternatives.some(isUnresolved) ? task.path : [],
    ),
  );
}

function withoutFields(data: Json, paths: ReadonlySet<string>, path = ""): Json {
  if (typeof data !== "object" || data === null || paths.size === 0) return data;
  if (Array.isArray(data)) return data.map((item: Json) => withoutFields(item, paths, `${path}[]`));
  const kept = Object.entries(data).filter(([key]) => !paths.has(memberPath(path, key)));
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutFields(value, paths, memberPath(path, key))]));
}

/** The scopes in which a field stands on a page. */
function scopesFor(field: Rule, rule: Rule, scopes: readonly Element[], context: InductionContext): readonly Element[] {
  if (rule === field) return scopes;
  if (rule.kind === "object") return [...rule.members.values()].flatMap((member) => scopesFor(field, member, scopes, context));
  return rule.kind === "records"
    ? scopesFor(
        field,
        rule.item,
        scopes.flatMap((scope) => elementsOf(rule, scope, context)),
        context,
      )
    : [];
}

/** Words and orders the questions about one learnt rule. */
export class Questioner {
  readonly #root: Rule;
  readonly #context: InductionContext;
  readonly #examples: readonly Example[];
  readonly #output: (page: Page) => Json;

  /** `output` is what the schema gives on a page, and `examples` are the entries as they were given. */
  constructor(root: Rule, examples: readonly Example[], output: (page: Page) => Json, context: InductionContext) {
    this.#root = root;
    this.#examples = examples;
    this.#output = output;
    this.#context = context;
  }

  /** At most one question for each part of the output, the most useful first. */
  async questions(assessments: readonly Assessment[]): Promise<OpenQuestion[]> {
    const doubted = outputParts(this.#root).map((part) => ({ part, pages: this.#doubtedPages(part, assessments) }));
    const questions: OpenQuestion[] = [];
    for (const { part, pages } of ranked(doubted, ({ pages }) => pages[0]?.doubt ?? 0)) {
      for (const { doubt, fields } of questions.length < MAX_QUESTIONS ? pages.slice(0, 3) : []) {
        const question = await this.#question(part, fields, doubt);
        if (!question) continue;
        questions.push(question);
        break;
      }
    }
    return this.#samplesFirst(ranked(questions, ({ doubt }) => doubt));
  }

  /** An answer about a sample also shows selby a page that it has no values for. */
  #samplesFirst<T extends { readonly page: Page }>(items: readonly T[]): T[] {
    return ranked(items, ({ page }) => Number(!this.#examples.some((example) => example.page === page)));
  }

  /** The pages worth asking about. First comes the one whose answer settles most: its own doubt, and that of pages doubted for the same reason. */
  #doubtedPages({ key, rule }: OutputPart, assessments: readonly Assessment[]): { doubt: number; fields: Assessment[] }[] {
    const rules = new Set(rulesIn(rule));
    const answered = this.#examples.filter(
      ({ data, complete }) => complete && (key === undefined || (isExampleRecord(data) && Object.hasOwn(data, key))),
    );
    const open = assessments.filter(
      ({ rule: field, page }) => rules.has(field) && !answered.some((answer) => answer.page.source === page.source),
    );
    const pages = [...groupBy(open, ({ page }) => page)]
      .map(([page, fields]) => ({
        page,
        doubt: jointDoubt(fields) * DOUBT_AFTER_ANSWER ** answered.length,
        fields: ranked(fields, ({ doubt }) => doubt),
      }))
      .filter(({ doubt }) => doubt >= WORTH_ASKING);
    const byReason = groupBy(pages, ({ fields }) => fields[0]?.reason);
    const ordered = ranked(pages, ({ doubt, fields }) => doubt * Math.sqrt(byReason.get(fields[0]?.reason)?.length ?? 1));
    // The example's own records are as good a question as a sample's.
    return rule.kind === "records" ? ordered : this.#samplesFirst(ordered);
  }

  async #question({ key, rule }: OutputPart, fields: readonly Assessment[], doubt: number): Promise<OpenQuestion | undefined> {
    const context = this.#context;
    const [main] = fields;
    if (!main) return undefined;
    const { page } = main;
    const scopesOfField = (field: Rule): readonly Element[] => scopesFor(field, rule, [page.document], context);
    const whole = this.#output(page);
    const current = (key === undefined ? whole : member(whole, key)) ?? null;
    const learnt = outputOf(rule, page.document, context);
    // The link is there, but the page has no URL to resolve it with, so no schema could give any answer.
    const isUnresolved = rule.kind === "value" && rule.alternatives.some(({ readOps }) => lacksAddress(readOps, page));
    if (isUnresolved && current === null && learnt !== null) return undefined;
    const learntElements = scopesOfField(main.rule).flatMap((scope) => elementsOf(main.rule, scope, context));
    const isAsLearnt = unresolvedLinks(rule, page).size > 0 || isSameOutput(learnt, current);
    const options: Option[] = [{ data: current, elements: isAsLearnt ? learntElements : [] }];
    const offer = (data: Json, elements: readonly Element[]): void => {
      if (options.length < MAX_OPTIONS && !options.some((option) => isSameOutput(option.data, data))) options.push({ data, elements });
    };

    // A schema that was edited by hand may give something else than what was learnt from the examples.
    if (!isAsLearnt) offer(learnt, learntElements);
    const variants = fields.flatMap((field) =>
      variantsOf(field.rule, page, context).map((variant) => ({ variant, chance: field.doubt * variant.support })),
    );
    for (const { variant } of ranked(variants, ({ chance }) => chance)) {
      if (options.length === MAX_OPTIONS) break;
      const scopes = scopesOfField(variant.rule);
      if (!changes(variant, scopes, context)) continue;
      const data = outputOf(rule, page.document, context, variant);
      if (!isAsLearnt && isSameOutput(data, current)) options[0] = { data: current, elements: scopes.flatMap(variant.elements) };
      const isNew = !isAbsent(data) && !options.some((option) => isSameOutput(option.data, data));
      if (isNew && (variant.isCandidate || (await isLearnable(rule, page, data, context)))) offer(data, scopes.flatMap(variant.elements));
    }

    // A single value can be typed, but nobody types a list.
    if (options.length === 1 && rule.kind !== "value" && rule.kind !== "flag") return undefined;
    if (rule.kind === "flag") offer(current !== true, []);
    else if (rule.kind !== "object") offer(rule.kind === "value" ? null : [], []);
    const unresolved = unresolvedLinks(rule, page);

    const asEntries = options.map(({ data, elements }) => ({
      data: withoutFields(key === undefined ? data : { [key]: data }, unresolved),
      elements,
    }));
    return { page, field: main.rule.task.path, reason: main.reason, doubt, options: asEntries };
  }
}

/** Whether a variant gives anything that the schema does not. */
function changes(variant: Variant, scopes: readonly Element[], context: InductionContext): boolean {
  if (variant.rule.kind === "records") return true;
  return scopes.some(
    (scope) =>
      !isAbsent(variant.result(scope)) &&
      !isSameOutput(outputOf(variant.rule, scope, context), outputOf(variant.rule, scope, context, variant)),
  );
}

/** An option is only offered if choosing it would give a schema. Most are never chosen, so each gets only a short search. */
async function isLearnable({ task }: Rule, page: Page, data: Json, context: InductionContext): Promise<boolean> {
  const examples = [...task.examples.filter(({ scope }) => scope.page !== page), { scope: page.document, data, complete: true }];
  const rule = await learn(
    { ...task, path: task.path.replace(/\[\]$/, ""), examples, unlabelled: [] },
    { ...context, effort: OPTION_EFFORT },
  );
  return failuresIn(rule).length === 0;
}
