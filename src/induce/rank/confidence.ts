import { ranked, spread, sum } from "../../common/collections.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { DOUBT_WEIGHTS, PRIOR_WEIGHTS } from "../../weights/doubts.ts";
import type { Weight } from "../../weights/weight.ts";
import { isAbsent } from "../data.ts";
import { elementsOf } from "../results.ts";
import type { FieldRule, Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import { priorSignals, signalsOf, type Signals } from "./signals.ts";

/** How sure selby is of one field on one page. */
export interface Assessment {
  readonly rule: FieldRule;
  readonly page: Page;
  /** The page itself, or those of its records that no example settles. */
  readonly scopes: readonly Element[];
  readonly signals: Signals;
  /** The chance that the field is not right there, from 0 to 1. */
  readonly doubt: number;
  readonly reason: string;
}

/** A logistic model: the chance that some signs give under a table of weights. */
function chanceOf(signals: Signals<string>, weights: Readonly<Record<string, Pick<Weight, "weight">>>): number {
  const logOdds = sum(Object.entries(weights), ([name, { weight }]) => weight * (signals[name] ?? 0));
  return 1 / (1 + Math.exp(-logOdds));
}

/** The chance that a field is not right on a page that selby has not seen. */
export function priorDoubt(rule: FieldRule): number {
  return chanceOf(priorSignals(rule), PRIOR_WEIGHTS);
}

function strongestReason(signals: Signals<string>): string {
  const [strongest] = ranked(Object.entries(DOUBT_WEIGHTS), ([name, { weight }]) =>
    name === "always" ? Number.EPSILON : weight * (signals[name] ?? 0),
  );
  return strongest?.[1].because ?? "";
}

/** A page can have very many records, and this many tell as much. */
const MAX_RECORDS = 600;

/** Every field that the examples leave open on a page. `scopes` are the page's document or, further in, its records. */
export function assess(rule: Rule, page: Page, context: InductionContext, scopes: readonly Element[] = [page.document]): Assessment[] {
  if (rule.kind === "failure") return [];
  if (rule.kind === "object") return [...rule.members.values()].flatMap((member) => assess(member, page, context, scopes));
  const isList = rule.kind === "records" || rule.kind === "values";
  const settled = new Set(
    rule.task.examples
      .filter(({ complete, data }) => complete || !isList || isAbsent(data))
      .map(({ scope }) => scope.page === page && scope.index),
  );
  const open = scopes.filter((scope) => !settled.has(scope.index));
  const signals = open.length > 0 ? signalsOf(rule, open, context) : undefined;
  const own = signals
    ? [{ rule, page, scopes: open, signals, doubt: chanceOf(signals, DOUBT_WEIGHTS), reason: strongestReason(signals) }]
    : [];
  if (rule.kind !== "records") return own;
  const records = scopes.flatMap((scope) => elementsOf(rule, scope, context));
  return [...own, ...assess(rule.item, page, context, spread(records, MAX_RECORDS))];
}
