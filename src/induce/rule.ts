import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element } from "../dom/tree.ts";
import type { ReadContext } from "../locate/reader.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import type { Op } from "../schema/tree.ts";
import type { Path } from "../search/path.ts";
import { RULE_WEIGHTS } from "../weights/fallbacks.ts";
import { amountOf, costOf, type Feature, type FeatureName } from "../weights/features.ts";
import { admits } from "./portable.ts";
import type { ExampleData, InduceOptions } from "./types.ts";

/** What one induction knows throughout. */
export interface InductionContext
  extends Pick<ReadContext, "site">, Pick<InduceOptions, "rejected" | "signs" | "chosen" | "effort" | "signal" | "onStep"> {
  /** Whether only what ssc-gen runs the same may be used. */
  readonly portable: boolean;
  vocabulary(name: string | undefined): Vocabulary;
}

/** What the user showed of one page, or of one record. */
export interface Labelled<Data = ExampleData> {
  readonly scope: Element;
  readonly data: Data;
  /** Its lists show all their items. */
  readonly complete?: boolean | undefined;
}

/** One part of the output to learn: a field, a list or a record. */
export interface Task<Data = ExampleData> {
  readonly path: string;
  readonly name: string | undefined;
  readonly examples: readonly Labelled<Data>[];
  /** Scopes of the same kind that nobody labelled: sample pages, and a list's other records. */
  readonly unlabelled: readonly Element[];
  /** Elements from which another field of the struct reads the same. */
  readonly claimed?: readonly Element[];
}

export type ListTask = Task<readonly ExampleData[]>;

/** What the readers of a task's values need to know. */
export function readContext({ name, examples, unlabelled }: Task<unknown>, context: InductionContext): ReadContext {
  return {
    site: context.site,
    admits: (ops) => admits(ops, context),
    vocabulary: context.vocabulary(name),
    pages: [...new Set([...examples.map(({ scope }) => scope.page), ...unlabelled.map(({ page }) => page)])],
    showsCutText: examples.some(({ data }) => typeof data === "string" && /(?:\.\.\.|…)$/.test(data)),
    nullScopes: examples.filter(({ data }) => data === null).map(({ scope }) => scope),
  };
}

export function inRecords({ examples }: Task<unknown>): boolean {
  return examples[0]?.scope.parent !== undefined;
}

/** The examples' scopes, then the unlabelled ones. */
export function scopesOf({ examples, unlabelled }: Task<unknown>): Element[] {
  return [...examples.map(({ scope }) => scope), ...unlabelled];
}

/** An extractor that fits the examples: of a value, a list of values or the records of a list. */
export interface Candidate {
  /** How the elements are found, for people. */
  readonly selector: string;
  /** The operations that find the elements, then those that read them. */
  readonly findOps: readonly Op[];
  readonly readOps: readonly Op[];
  readonly features: readonly Feature[];
  readonly cost: number;
  /** The selectors that `findOps` is made of. */
  readonly paths: readonly Path[];
  /** The element that it reads on the first example. */
  readonly goal: Element;
}

export function opsOf({ findOps, readOps }: Candidate): Op[] {
  return [...findOps, ...readOps];
}

export function withFeatures<C extends Candidate>(candidate: C, added: readonly Feature[]): C {
  return { ...candidate, features: [...candidate.features, ...added], cost: candidate.cost + costOf(added) };
}

export function hasFeature({ features }: Candidate, name: FeatureName): boolean {
  return amountOf(features, name) >= 1;
}

export function isOneSelector({ findOps }: Candidate): boolean {
  return findOps.length === 1 && findOps.every(({ name }) => name.startsWith("css"));
}

/** Whether two candidates differ only in their one selector, and so can share a block of selectors. */
export function readAlike(candidate: Candidate, other: Candidate): boolean {
  return (
    isOneSelector(candidate) &&
    isOneSelector(other) &&
    candidate.findOps[0]?.name === other.findOps[0]?.name &&
    JSON.stringify(candidate.readOps) === JSON.stringify(other.readOps)
  );
}

interface Ranked {
  readonly task: Task;
  /** All fit the examples; best first. */
  readonly candidates: readonly Candidate[];
  /** The candidates that the schema tries, in order. */
  readonly alternatives: readonly Candidate[];
  readonly cost: number;
}

export interface ValueRule extends Ranked {
  readonly kind: "value" | "values" | "flag";
}

export interface RecordsRule extends Ranked {
  readonly kind: "records";
  readonly item: Rule;
}

export interface ObjectRule {
  readonly kind: "object";
  readonly task: Task;
  readonly members: ReadonlyMap<string, Rule>;
  readonly cost: number;
}

export interface Failure {
  readonly kind: "failure";
  readonly task: Task;
  readonly diagnostic: Diagnostic;
  readonly cost: number;
}

/** A rule that has candidates of its own. */
export type FieldRule = ValueRule | RecordsRule;

/** What was learnt of one part of the output. */
export type Rule = ValueRule | RecordsRule | ObjectRule | Failure;

export type Learner = (task: Task, context: InductionContext) => Promise<Rule>;

export function failure(task: Task, code: string, message: string, hint: string, scope?: Element): Failure {
  const field = task.path || undefined;
  const file = (scope ?? task.examples[0]?.scope)?.page.name;
  return {
    kind: "failure",
    task,
    cost: RULE_WEIGHTS.failure.weight,
    diagnostic: error(code, field ? `${field}: ${message}` : message, { hint, file, field }),
  };
}

/** The rule that takes the first of some candidates, with no fallback. */
export function ruleOfFirst(kind: ValueRule["kind"], task: Task, candidates: readonly Candidate[]): ValueRule | undefined {
  const [best] = candidates;
  return best && { kind, task, candidates, alternatives: [best], cost: best.cost };
}

export function failuresIn(rule: Rule): Failure[] {
  return rulesIn(rule).filter((inner) => inner.kind === "failure");
}

export function fieldsIn(rule: Rule): FieldRule[] {
  return rulesIn(rule).filter((inner) => inner.kind !== "object" && inner.kind !== "failure");
}

/** A rule and all the rules inside it, in the order of the output. */
export function rulesIn(rule: Rule): Rule[] {
  if (rule.kind === "object") return [rule, ...[...rule.members.values()].flatMap(rulesIn)];
  return rule.kind === "records" ? [rule, ...rulesIn(rule.item)] : [rule];
}
