import type { Page } from "../../dom/tree.ts";
import { costOf, isAtLeast, reasonsOf } from "../../weights/features.ts";
import { isAbsent } from "../data.ts";
import { opsOf, type Candidate, type RecordsRule, type ValueRule } from "../rule.ts";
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
export function reportOf(
  rule: ValueRule | RecordsRule,
  samples: readonly Page[],
  hasValue: (path: string, page: Page) => boolean,
): FieldReport {
  const {
    task: { path },
    candidates,
    alternatives,
  } = rule;
  const ranked = [alternatives[0]!, ...candidates];
  const others = ranked.filter((candidate, at) => ranked.findIndex(({ selector }) => selector === candidate.selector) === at);
  return {
    path,
    choices: others.slice(0, MAX_CHOICES).map(choiceOf),
    matched: samples.filter((page) => hasValue(path, page)).length,
    risks: risksOf(alternatives[0]!),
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
