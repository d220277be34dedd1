import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { atomsOf } from "../../search/path.ts";
import { fold } from "../../dom/fold.ts";
import { isAbsent } from "../data.ts";
import { opsOf, type InductionContext, type Task, type Candidate } from "../rule.ts";

const MAX_WAYS = 24;
const MAX_ALIKE = 2;
/** How quickly a dearer candidate's vote fades. */
const TEMPERATURE = 4;

const results = memo((candidate: Candidate) => ({ ops: opsOf(candidate), byScope: new Map<Element, unknown>() }));

/** What a candidate gives in a scope, through the runtime's own operations. */
export function resultOf(candidate: Candidate, scope: Element, { site }: InductionContext): unknown {
  const { ops, byScope } = results(candidate);
  if (!byScope.has(scope)) byScope.set(scope, applyOps(ops, scope, { site }));
  return byScope.get(scope);
}

function isElement(value: unknown): value is Element {
  return (value as Element | undefined)?.type === "element";
}

/** A result as a string that is the same for the same result, and empty for none. */
export function resultKey(candidate: Candidate, scope: Element, context: InductionContext): string {
  const result = resultOf(candidate, scope, context);
  if (Array.isArray(result) && isElement(result[0])) return (result as Element[]).map(({ index }) => index).join();
  return isAbsent(result) ? "" : JSON.stringify([result].flat().map((value) => (typeof value === "string" ? fold(value) : value)));
}

/** Candidates are alike when they read the same element by the same kinds of anchor. */
function kindOf({ goal, paths, findOps }: Candidate): string {
  return [goal.index, findOps[0]?.name, ...paths.flatMap(atomsOf).map(({ kind }) => kind)].join();
}

/** The first few distinct candidates that pass a test, with room left for those of other kinds. */
export function shortlist(candidates: readonly Candidate[], fits: (candidate: Candidate) => boolean): Candidate[] {
  const kept: Candidate[] = [];
  const seen = new Set<string>();
  for (const candidate of candidates) {
    const key = JSON.stringify(opsOf(candidate));
    if (kept.length >= MAX_WAYS || seen.size > 4 * MAX_WAYS) break;
    if (seen.has(key) || kept.filter((other) => kindOf(other) === kindOf(candidate)).length >= MAX_ALIKE) continue;
    seen.add(key);
    if (fits(candidate)) kept.push(candidate);
  }
  return kept;
}

/**
 * Candidates that read different elements, and still agree on every unlabelled scope, vouch for each other.
 * A candidate that the user chose comes first whatever it costs.
 */
export function vote(candidates: readonly Candidate[], task: Task<unknown>, context: InductionContext): Candidate[] {
  const camps = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const keys = task.unlabelled.map((scope) => resultKey(candidate, scope, context));
    // Finding nothing is no agreement.
    const camp = keys.some(Boolean) ? keys.join("\n") : String(camps.size);
    camps.set(camp, [...(camps.get(camp) ?? []), candidate]);
  }
  const scores = new Map<Candidate, number>();
  for (const camp of camps.values()) {
    const voters = camp.filter(
      (candidate, at) => camp.findIndex(({ goal }) => goal.index < candidate.goal.end && candidate.goal.index < goal.end) === at,
    );
    const weight = voters.reduce((sum, { cost }) => sum + Math.exp((camp[0]!.cost - cost) / TEMPERATURE), 0);
    for (const candidate of camp) {
      scores.set(
        candidate,
        candidate.selector === context.chosen?.get(task.path) ? -Infinity : candidate.cost - TEMPERATURE * Math.log(weight),
      );
    }
  }
  return candidates.toSorted((a, b) => scores.get(a)! - scores.get(b)! || 0);
}
