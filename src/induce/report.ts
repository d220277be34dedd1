import type { Element, Page } from "../dom/tree.ts";
import type { Json } from "../schema/tree.ts";
import { atomsOf, isPositional } from "../search/path.ts";
import { isAbsent } from "./data.ts";
import { resultKey, resultOf } from "./ranking.ts";
import { opsOf, type Lesson, type RecordsRule, type ValueRule, type Way } from "./rule.ts";
import type { Choice, Disagreement, FieldReport } from "./types.ts";
import { costOf, reasonsOf, WEIGHTS } from "../weights/features.ts";

const MAX_CHOICES = 8;
/** A candidate this much dearer than the best still deserves a hearing. */
const GOOD_ENOUGH = 6;
/** A single charge this high is worth telling. */
const NOTABLE = 5;

function choiceOf(way: Way): Choice {
  return { selector: way.selector, ops: opsOf(way), cost: Math.round(way.cost * 10) / 10, reasons: reasonsOf(way.features) };
}

/** The place where the closest rival reads something else. */
function disagreementOf({ ways, task, kind }: ValueRule | RecordsRule, lesson: Lesson): Disagreement | undefined {
  const [best, ...rest] = ways as [Way, ...Way[]];
  const shown = (way: Way, scope: Element): Json => {
    const result = resultOf(way, scope, lesson);
    return kind === "records" ? `${(result as unknown[]).length} records` : ((result as Json | undefined) ?? null);
  };
  const scopes = [...task.others, ...(kind === "records" || kind === "values" ? task.shown.map(({ scope }) => scope) : [])];
  const outcome = (way: Way, scope: Element): string =>
    kind === "records" && resultKey(way, scope, lesson) ? JSON.stringify(shown(way, scope)) : resultKey(way, scope, lesson);
  // Where a label or a name is absent, a position finds something else: that is no disagreement.
  const isGood = ({ cost, paths }: Way): boolean =>
    cost <= best.cost + GOOD_ENOUGH && (!paths.some(isPositional) || best.paths.some(isPositional));
  for (const rival of rest.filter(isGood)) {
    const scope = scopes.find((other) => outcome(rival, other) !== "" && outcome(rival, other) !== outcome(best, other));
    if (scope) {
      return { page: scope.page.name, readings: [best, rival].map((way) => ({ selector: way.selector, value: shown(way, scope) })) };
    }
  }
  return undefined;
}

function risksOf({ features }: Way): string[] {
  const notable = features.filter((each) => costOf([each]) >= NOTABLE && !["none", "slight", "low"].includes(WEIGHTS[each.name].risk));
  return reasonsOf(notable.toSorted((a, b) => costOf([b]) - costOf([a])));
}

/** `hasValue` says whether the schema gives a field something on a page. */
export function reportOf(
  rule: ValueRule | RecordsRule,
  samples: readonly Page[],
  hasValue: (path: string, page: Page) => boolean,
  lesson: Lesson,
): FieldReport {
  const {
    task: { path },
    ways,
    chain,
  } = rule;
  const disagreement = disagreementOf(rule, lesson);
  const ranked = [chain[0]!, ...ways];
  const others = ranked.filter((way, at) => ranked.findIndex(({ selector }) => selector === way.selector) === at);
  return {
    path,
    choices: others.slice(0, MAX_CHOICES).map(choiceOf),
    matched: samples.filter((page) => hasValue(path, page)).length,
    risks: risksOf(chain[0]!),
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
