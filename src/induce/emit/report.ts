import type { Page } from "../../dom/tree.ts";
import { costOf, isAtLeast, reasonsOf } from "../../weights/features.ts";
import { isAbsent, memberPath } from "../data.ts";
import { opsOf, type Candidate } from "../candidate.ts";
import type { FieldRule } from "../rule.ts";
import type { Choice, FieldReport } from "../types.ts";

const MAX_CHOICES = 8;

function choiceOf(candidate: Candidate): Choice {
  return {
    selector: candidate.selector,
    ops: opsOf(candidate),
    cost: Math.round(candidate.cost * 10) / 10,
    reasons: reasonsOf(candidate.features),
  };
}

/** What may make the candidate fail after a redesign. */
function risksOf({ features }: Candidate): string[] {
  const notable = features.filter((each) => each.amount >= 0.5 && isAtLeast(each.name, "high"));
  return reasonsOf(notable.toSorted((a, b) => costOf([b]) - costOf([a])));
}

/** `hasValue` says whether the schema gives a field something on a page. */
export function reportOf(rule: FieldRule, samples: readonly Page[], hasValue: (path: string, page: Page) => boolean): FieldReport {
  const { path } = rule.task;
  const ranked = [...rule.alternatives.slice(0, 1), ...rule.candidates];
  const distinct = ranked.filter((candidate, at) => ranked.findIndex(({ selector }) => selector === candidate.selector) === at);
  return {
    path,
    choices: distinct.slice(0, MAX_CHOICES).map(choiceOf),
    matched: samples.filter((page) => hasValue(path, page)).length,
    risks: rule.alternatives.slice(0, 1).flatMap(risksOf),
  };
}

/** The paths at which an output holds something. */
export function filledPaths(value: unknown, path = "", found = new Set<string>()): Set<string> {
  if (!isAbsent(value)) found.add(path);
  if (Array.isArray(value)) for (const item of value) filledPaths(item, `${path}[]`, found);
  else if (typeof value === "object" && value !== null) {
    for (const [key, member] of Object.entries(value)) filledPaths(member, memberPath(path, key), found);
  }
  return found;
}
