import { memo } from "../dom/memo.ts";
import { contains, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { isAnchor } from "../search/atoms.ts";
import { COSTS } from "../search/costs.ts";
import { atomsOf, isAnchored } from "../search/path.ts";
import { isAbsent } from "./data.ts";
import { inRecords } from "./evidence.ts";
import { opsOf, type Lesson, type Task, type Way } from "./rule.ts";

const MAX_WAYS = 16;
const MAX_WAYS_PER_GOAL = 6;
/** How quickly a dearer candidate's vote fades. */
const TEMPERATURE = 4;
const MAX_LINKS = 3;
/** A fallback dearer than this is more often wrong than useful. */
const MAX_LINK_COST = 17;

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
  return isAbsent(result) ? "" : JSON.stringify(result);
}

/** The first few distinct ways that pass a test, with room left for those that read other elements. */
export function shortlist(ways: readonly Way[], fits: (way: Way) => boolean): Way[] {
  const kept: Way[] = [];
  const seen = new Set<string>();
  for (const way of ways) {
    const key = JSON.stringify(opsOf(way));
    if (kept.length >= MAX_WAYS || seen.size > 4 * MAX_WAYS) break;
    if (seen.has(key) || kept.filter(({ goal }) => goal === way.goal).length >= MAX_WAYS_PER_GOAL) continue;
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
    for (const way of camp) scores.set(way, way.selector === lesson.chosen?.get(task.path) ? -Infinity : way.cost - TEMPERATURE * Math.log(weight));
  }
  return ways.toSorted((a, b) => scores.get(a)! - scores.get(b)! || 0);
}

/** A link helps only where those before it match nothing, so it must fail rather than match something else. */
function isSafeLink(way: Way): boolean {
  const atoms = way.paths.flatMap(atomsOf);
  const isRisky = way.charges.some(({ reason }) => reason === COSTS.crowded.because || reason === COSTS.frame.because);
  return way.cost <= MAX_LINK_COST && !isRisky && way.paths.every(isAnchored) && atoms.every(({ kind }) => COSTS[kind].cost < COSTS.looseLabel.cost);
}

function isNamed({ charges, goal }: Way): boolean {
  return goal.tag !== "title" && charges.every(({ reason }) => reason !== COSTS.unnamed.because);
}

/** Whether `later` can match where `earlier` does not. */
function outlives(later: Way, earlier: Way): boolean {
  const own = later.paths.flatMap(atomsOf).map(({ css }) => css);
  const anchors = earlier.paths.flatMap(atomsOf).filter(isAnchor);
  return anchors.length === 0 || anchors.some(({ css }) => !own.includes(css));
}

/** The best way, then a few that give the same here and may survive a redesign that it does not. */
export function chainOf(ways: readonly Way[], task: Task, lesson: Lesson): Way[] {
  const chain = ways.slice(0, 1);
  const [best] = chain as [Way];
  const isPlain = ({ finding }: Way): boolean => finding.length === 1 && finding[0]!.name.startsWith("css");
  // Where absence is a right answer, a looser link would fill it with something else.
  if (inRecords(task) || !isPlain(best) || task.shown.some(({ data }) => isAbsent(data))) return chain;
  const scopes = [...task.shown.map(({ scope }) => scope), ...task.others];
  for (const way of ways.slice(1)) {
    const readsAlike = JSON.stringify(way.reading) === JSON.stringify(best.reading);
    // Another element may hold the same value by chance, unless its name says that it is the same thing.
    const isSameThing = contains(way.goal, best.goal) || contains(best.goal, way.goal) || (isNamed(way) && !task.claimed?.length);
    if (chain.length >= MAX_LINKS || !isSameThing || !isPlain(way) || !isSafeLink(way) || (lesson.portable && !readsAlike) || !chain.every((link) => outlives(way, link))) continue;
    const agrees = (scope: Element, at: number): boolean => {
      const [own, given] = [resultKey(way, scope, lesson), chain.map((link) => resultKey(link, scope, lesson)).find(Boolean)];
      return own === (given ?? own) || (at >= task.shown.length && own === "");
    };
    if (scopes.every(agrees)) chain.push(way);
  }
  return chain;
}
