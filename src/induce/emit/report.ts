import type { Element, Page } from "../../dom/tree.ts";
import type { Json } from "../../schema/tree.ts";
import { isPositional } from "../../search/path.ts";
import { costOf, isAtLeast, reasonsOf } from "../../weights/features.ts";
import { isAbsent } from "../data.ts";
import { resultKey, resultOf } from "../results.ts";
import { opsOf, type Candidate, type InductionContext, type RecordsRule, type ValueRule } from "../rule.ts";
import type { Choice, Disagreement, FieldReport } from "../types.ts";

const MAX_CHOICES = 8;
/** A candidate this much dearer than the best still deserves a hearing. */
const GOOD_ENOUGH = 6;

function choiceOf(candidate: Candidate): Choice {
  return {
    selector: candidate.selector,
    ops: opsOf(candidate),
    cost: Math.round(candidate.cost * 10) / 10,
    reasons: reasonsOf(candidate.features),
  };
}

/** The place where the closest rival reads something else. */
function disagreementOf({ candidates, task, kind }: ValueRule | RecordsRule, context: InductionContext): Disagreement | undefined {
  const [best, ...rest] = candidates as [Candidate, ...Candidate[]];
  const shown = (candidate: Candidate, scope: Element): Json => {
    const result = resultOf(candidate, scope, context);
    return kind === "records" ? `${(result as unknown[]).length} records` : ((result as Json | undefined) ?? null);
  };
  const scopes = [...task.unlabelled, ...(kind === "records" || kind === "values" ? task.examples.map(({ scope }) => scope) : [])];
  const outcome = (candidate: Candidate, scope: Element): string =>
    kind === "records" && resultKey(candidate, scope, context)
      ? JSON.stringify(shown(candidate, scope))
      : resultKey(candidate, scope, context);
  // Where a label or a name is absent, a position finds something else: that is no disagreement.
  const isGood = ({ cost, paths }: Candidate): boolean =>
    cost <= best.cost + GOOD_ENOUGH && (!paths.some(isPositional) || best.paths.some(isPositional));
  for (const rival of rest.filter(isGood)) {
    const scope = scopes.find((other) => outcome(rival, other) !== "" && outcome(rival, other) !== outcome(best, other));
    if (scope) {
      return {
        page: scope.page.name,
        readings: [best, rival].map((candidate) => ({ selector: candidate.selector, value: shown(candidate, scope) })),
      };
    }
  }
  return undefined;
}

/** What may make the candidate fail after a redesign. */
function risksOf({ features }: Candidate): string[] {
  const notable = features.filter((each) => each.amount >= 0.5 && isAtLeast(each.name, "high"));
  return reasonsOf(notable.toSorted((a, b) => costOf([b]) - costOf([a])));
}

/** `hasValue` says whether the schema gives a field something on a page. */
export function reportOf(
  rule: ValueRule | RecordsRule,
  samples: readonly Page[],
  hasValue: (path: string, page: Page) => boolean,
  context: InductionContext,
): FieldReport {
  const {
    task: { path },
    candidates,
    alternatives,
  } = rule;
  const disagreement = disagreementOf(rule, context);
  const ranked = [alternatives[0]!, ...candidates];
  const others = ranked.filter((candidate, at) => ranked.findIndex(({ selector }) => selector === candidate.selector) === at);
  return {
    path,
    choices: others.slice(0, MAX_CHOICES).map(choiceOf),
    matched: samples.filter((page) => hasValue(path, page)).length,
    risks: risksOf(alternatives[0]!),
    ...(disagreement && { disagreement }),
  };
}

/** The paths at which an output holds something. */
export function filledPaths(value: unknown, path = "", found = new Set<string>()): Set<string> {
  if (!isAbsent(value)) found.add(path);
  if (Array.isArray(value)) for (const item of value) filledPaths(item, `${path}[]`, found);
  else if (typeof value === "object" && value !== null) {
    for (const [key, member] of Object.entries(value)) filledPaths(member, path ? `${path}.${key}` : key, found);
  }
  return found;
}
