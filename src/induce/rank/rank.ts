import { overlaps, type Element } from "../../dom/tree.ts";
import { printOps } from "../../schema/print.ts";
import { atomsOf, isPositional } from "../../search/path.ts";
import { amountOf, feature, isAtLeast, type Feature } from "../../weights/features.ts";
import { hasFeature, opsOf, withFeatures, type Candidate } from "../candidate.ts";
import { resultKey } from "../results.ts";
import { inRecords, type InductionContext, type Task } from "../task.ts";
import { comparisonFeatures } from "./comparison.ts";

const MAX_CANDIDATES = 24;
const MAX_ALIKE = 2;
/** A candidate that costs this much more than another is taken to be e times less likely. */
export const TEMPERATURE = 4;

/** Candidates are alike when they read the same element in the same way, by the same kinds of anchor. */
function likenessKey({ goal, paths, findOps, readOps }: Candidate): string {
  return [goal.index, findOps[0]?.name, printOps(readOps), ...paths.flatMap(atomsOf).map(({ kind }) => kind)].join();
}

/** The first few distinct candidates that pass a test, with room left for those of other kinds. */
export function shortlist<C extends Candidate>(candidates: readonly C[], fits: (candidate: C) => boolean): C[] {
  const kept: C[] = [];
  const seen = new Set<string>();
  const kinds = new Map<string, number>();
  for (const candidate of candidates.toSorted((a, b) => a.cost - b.cost)) {
    if (kept.length >= MAX_CANDIDATES || seen.size > 4 * MAX_CANDIDATES) break;
    const key = JSON.stringify(opsOf(candidate));
    const alike = kinds.get(likenessKey(candidate)) ?? 0;
    if (seen.has(key) || alike >= MAX_ALIKE) continue;
    seen.add(key);
    if (!fits(candidate)) continue;
    kept.push(candidate);
    kinds.set(likenessKey(candidate), alike + 1);
  }
  return kept;
}

/** Whether the candidate finds its element by the field's own name, in a class, a label or a key. */
function isNamed({ features, paths }: Candidate): boolean {
  const isPassing = paths.flatMap(atomsOf).some(({ kind }) => isAtLeast(kind, "high"));
  return amountOf(features, "unnamed") < 1 && !isPassing && !paths.some(isPositional);
}

/** Where the element that bears the field's name is not there, the field is absent. That is an answer, and no fault of the candidate. */
function absenceFeatures(candidate: Candidate, task: Task<unknown>, context: InductionContext): Feature[] {
  // A selector that no other page answers to may well name this page alone.
  const isFound = (scope: Element): boolean => resultKey(candidate, scope, context) !== "";
  if (!inRecords(task) && task.unlabelled.length > 1 && !task.unlabelled.some(isFound)) return [];
  const { features } = candidate;
  const gaps = amountOf(features, "missing") + amountOf(features, "rare") / 2;
  return gaps > 0 && isNamed(candidate) ? [feature("fairAbsence", gaps)] : [];
}

/** A short value stands under several labels by chance. Where one of them says the field's name, the others are something else. */
function misnamingFeatures(candidate: Candidate, labelled: readonly Candidate[]): Feature[] {
  const isElsewhere = labelled.length > 0 && !labelled.some((other) => overlaps(other.goal, candidate.goal));
  return isElsewhere && hasFeature(candidate, "unnamed") ? [feature("misnamed")] : [];
}

/** Adds the features that only show when candidates are compared, and puts the best first. The user's own choice goes before all. */
export function rank<C extends Candidate>(candidates: readonly C[], task: Task<unknown>, context: InductionContext): C[] {
  const vocabulary = context.vocabulary(task.name);
  const hasNamedLabel = ({ paths }: Candidate): boolean =>
    paths.flatMap(atomsOf).some(({ label }) => label && vocabulary.named(label.text).length > 0);
  const labelled = task.path.endsWith("[]") ? [] : candidates.filter(hasNamedLabel);
  const isChosen = ({ selector }: Candidate): number => Number(selector === context.chosen?.get(task.path));
  return candidates
    .map((candidate) =>
      withFeatures(candidate, [
        ...absenceFeatures(candidate, task, context),
        ...misnamingFeatures(candidate, labelled),
        ...comparisonFeatures(candidate, candidates, task, context),
      ]),
    )
    .sort((a, b) => isChosen(b) - isChosen(a) || a.cost - b.cost);
}
