import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element } from "../dom/tree.ts";
import { RULE_WEIGHTS } from "../weights/decisions.ts";
import type { Candidate } from "./candidate.ts";
import type { InductionContext, Task } from "./task.ts";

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
