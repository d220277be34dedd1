import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element } from "../dom/tree.ts";
import type { Op } from "../schema/tree.ts";
import type { Path } from "../search/path.ts";
import type { Vocabulary } from "../search/vocabulary.ts";
import type { ReadContext } from "../locate/reader.ts";
import type { ExampleData, InduceOptions } from "./types.ts";
import { amountOf, type Feature, type FeatureName } from "../weights/features.ts";

/** What one induction knows throughout. */
export interface Lesson extends Omit<ReadContext, "vocabulary">, Pick<InduceOptions, "rejected" | "chosen" | "signal"> {
  /** The examples' lists show all their items. */
  readonly complete: boolean;
  vocabulary(name: string | undefined): Vocabulary;
}

/** What the user showed of one page, or of one record. */
export interface Shown<Data = ExampleData> {
  readonly scope: Element;
  readonly data: Data;
}

/** One part of the output to learn: a field, a list or a record. */
export interface Task<Data = ExampleData> {
  readonly path: string;
  readonly name: string | undefined;
  readonly shown: readonly Shown<Data>[];
  /** Scopes of the same kind that nobody labelled: sample pages, and a list's other records. */
  readonly others: readonly Element[];
  /** Elements that hold this value too, and that belong to other fields. */
  readonly claimed?: readonly Element[];
}

export type ListTask = Task<readonly ExampleData[]>;

/** What the readers of a task's values need to know. */
export function readContext({ name }: Task<unknown>, lesson: Lesson): ReadContext {
  return { site: lesson.site, portable: lesson.portable, vocabulary: lesson.vocabulary(name) };
}

export function inRecords({ shown }: Task<unknown>): boolean {
  return shown[0]!.scope.parent !== undefined;
}

/** One way to get a value, a list of values or the records of a list. */
export interface Way {
  /** How the elements are found, for people. */
  readonly selector: string;
  /** The operations that find the elements, then those that read them. */
  readonly finding: readonly Op[];
  readonly reading: readonly Op[];
  readonly features: readonly Feature[];
  readonly cost: number;
  /** The selectors that `finding` is made of. */
  readonly paths: readonly Path[];
  /** The element that it reads on the first example. */
  readonly goal: Element;
}

export function opsOf({ finding, reading }: Way): Op[] {
  return [...finding, ...reading];
}

export function pays({ features }: Way, name: FeatureName): boolean {
  return amountOf(features, name) >= 1;
}

/** Whether two ways differ only in their one selector, and so can share a block of selectors. */
export function readAlike(way: Way, other: Way): boolean {
  const isOneSelector = way.finding.length === 1 && other.finding.length === 1 && way.finding[0]!.name.startsWith("css");
  return isOneSelector && way.finding[0]!.name === other.finding[0]!.name && JSON.stringify(way.reading) === JSON.stringify(other.reading);
}

interface Ranked {
  readonly task: Task;
  /** All fit the examples; best first. */
  readonly ways: readonly Way[];
  /** The ways that the schema tries, in order. */
  readonly chain: readonly Way[];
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

/** What was learnt of one part of the output. */
export type Rule = ValueRule | RecordsRule | ObjectRule | Failure;

export type Learner = (task: Task, lesson: Lesson) => Promise<Rule>;

/** More than any selector costs, so that a reading of a list that explains every field wins. */
const FAILURE_COST = 100;

export function failure(task: Task, code: string, message: string, hint: string, scope?: Element): Failure {
  const field = task.path || undefined;
  const file = (scope ?? task.shown[0]?.scope)?.page.name;
  return {
    kind: "failure",
    task,
    cost: FAILURE_COST,
    diagnostic: error(code, field ? `${field}: ${message}` : message, { hint, file, field }),
  };
}

/** A rule and all the rules inside it, in the order of the output. */
export function rulesIn(rule: Rule): Rule[] {
  if (rule.kind === "object") return [rule, ...[...rule.members.values()].flatMap(rulesIn)];
  return rule.kind === "records" ? [rule, ...rulesIn(rule.item)] : [rule];
}
