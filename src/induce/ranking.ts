import { memo } from "../dom/memo.ts";
import type { Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { atomsOf } from "../search/path.ts";
import { fold } from "../locate/fold.ts";
import { isAbsent } from "./data.ts";
import { opsOf, type Lesson, type Task, type Way } from "./rule.ts";

const MAX_WAYS = 24;
const MAX_ALIKE = 2;
/** How quickly a dearer candidate's vote fades. */
const TEMPERATURE = 4;

const results = memo((way: Way) => ({ ops: opsOf(way), byScope: new Map<Element, unknown>() }));

/** What a way gives in a scope, through the runtime's own operations. */
export function resultOf(way: Way, scope: Element, { site }: Lesson): unknown {
  const { ops, byScope } = results(way);
  if (!byScope.has(scope)) byScope.set(scope, applyOps(ops, scope, { site }));
  return byScope.get(scope);
}

function isElement(value: unknown): value is Element {
  return (value as Element | undefined)?.type === "element";
}

/** A result as a string that is the same for the same result, and empty for none. */
export function resultKey(way: Way, scope: Element, lesson: Lesson): string {
  const result = resultOf(way, scope, lesson);
  if (Array.isArray(result) && isElement(result[0])) return (result as Element[]).map(({ index }) => index).join();
  return isAbsent(result) ? "" : JSON.stringify([result].flat().map((value) => (typeof value === "string" ? fold(value) : value)));
}

/** Ways are alike when they read the same element by the same kinds of anchor. */
function kindOf({ goal, paths, finding }: Way): string {
  return [goal.index, finding[0]?.name, ...paths.flatMap(atomsOf).map(({ kind }) => kind)].join();
}

/** The first few distinct ways that pass a test, with room left for those of other kinds. */
export function shortlist(ways: readonly Way[], fits: (way: Way) => boolean): Way[] {
  const kept: Way[] = [];
  const seen = new Set<string>();
  for (const way of ways) {
    const key = JSON.stringify(opsOf(way));
    if (kept.length >= MAX_WAYS || seen.size > 4 * MAX_WAYS) break;
    if (seen.has(key) || kept.filter((other) => kindOf(other) === kindOf(way)).length >= MAX_ALIKE) continue;
    seen.add(key);
    if (fits(way)) kept.push(way);
  }
  return kept;
}

/**
 * Ways that read different elements, and still agree on every unlabelled scope, vouch for each other.
 * A way that the user chose comes first whatever it costs.
 */
export function vote(ways: readonly Way[], task: Task<unknown>, lesson: Lesson): Way[] {
  const camps = new Map<string, Way[]>();
  for (const way of ways) {
    const keys = task.others.map((scope) => resultKey(way, scope, lesson));
    // Finding nothing is no agreement.
    const camp = keys.some(Boolean) ? keys.join("\n") : String(camps.size);
    camps.set(camp, [...(camps.get(camp) ?? []), way]);
  }
  const scores = new Map<Way, number>();
  for (const camp of camps.values()) {
    const voters = camp.filter((way, at) => camp.findIndex(({ goal }) => goal.index < way.goal.end && way.goal.index < goal.end) === at);
    const weight = voters.reduce((sum, { cost }) => sum + Math.exp((camp[0]!.cost - cost) / TEMPERATURE), 0);
    for (const way of camp) {
      scores.set(way, way.selector === lesson.chosen?.get(task.path) ? -Infinity : way.cost - TEMPERATURE * Math.log(weight));
    }
  }
  return ways.toSorted((a, b) => scores.get(a)! - scores.get(b)! || 0);
}
