import { share } from "../../common/collections.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { isPositional } from "../../search/path.ts";
import { amountOf, feature, type Feature, type FeatureName } from "../../weights/features.ts";
import { resultKey } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import { inRecords, type InductionContext, type Task } from "../task.ts";

/** Candidates are compared over at least so many unlabelled records, which are many enough to tell. */
const MIN_RECORDS = 4;
const SUSPECT: readonly FeatureName[] = ["neighbour", "crowdedInRecord", "borrowing", "claimed", "otherGroup"];
/** Above this, a candidate has read a value of another kind somewhere. */
const UNLIKE = 0.3;

function isSound({ features }: Candidate): boolean {
  return SUSPECT.every((name) => amountOf(features, name) === 0) && amountOf(features, "unlikeValue") < UNLIKE;
}

function readsVisibleText({ features, readOps, goal }: Candidate): boolean {
  return readOps[0]?.name === "text" && regionOf(goal) === "content" && amountOf(features, "cut") === 0;
}

/** What a record's other candidates say against one: it lacks values that they find, or it reads a hidden copy that differs from the text. */
export function comparisonFeatures(
  candidate: Candidate,
  all: readonly Candidate[],
  task: Task<unknown>,
  context: InductionContext,
): Feature[] {
  if (!inRecords(task) || task.path.endsWith("[]") || task.unlabelled.length < MIN_RECORDS) return [];
  const keysOf = (one: Candidate): string[] => task.unlabelled.map((scope) => resultKey(one, scope, context));
  const own = keysOf(candidate);
  const rivals = all.filter((rival) => rival !== candidate && isSound(rival));

  // A value that most records repeat in two places is there in the others too.
  const hasFewGaps = own.includes("") && share(own, Boolean) >= 2 / 3;
  const fillsGaps = (rival: Candidate): boolean =>
    rival.goal !== candidate.goal &&
    !rival.paths.some(isPositional) &&
    keysOf(rival).every((key, at) => key !== "" && (own[at] === "" || own[at] === key));
  const isHiddenCopy = regionOf(candidate.goal) === "hidden";
  const showsOther = (rival: Candidate): boolean =>
    readsVisibleText(rival) && keysOf(rival).some((key, at) => key !== "" && own[at] !== "" && key !== own[at] && !key.includes("..."));
  return [
    ...(hasFewGaps && rivals.some(fillsGaps) ? [feature("needlessGaps")] : []),
    ...(isHiddenCopy && rivals.some(showsOther) ? [feature("unfaithfulCopy")] : []),
  ];
}
