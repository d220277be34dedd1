import { memo } from "../../dom/memo.ts";
import { contains, type Element } from "../../dom/tree.ts";
import type { ExampleValue } from "../../locate/occurrences.ts";
import type { PatternDistance } from "../../page/value-pattern.ts";
import type { Op } from "../../schema/tree.ts";
import type { Matches } from "../../search/search.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { inRecords, scopesOf, type Task } from "../rule.ts";
import { missingFeatures, valueFeatures, type Read } from "./unlabelled.ts";

/** What a selector matches in each of a task's scopes, and how a match is read. */
export interface Selected {
  readonly task: Task<ExampleValue | null>;
  readonly matches: Matches;
  /** The element that is read on the first example. */
  readonly goal: Element;
  readonly ops: readonly Op[];
  readonly read: Read;
}

/** Records often lack a field for good reasons, so their gaps are weighed as if this many more had it. */
const ASSUMED_FILLED = 3;
/** A page may well lack a field, so finding nothing there says little against a candidate. */
const PAGE_GAP = 1 / 4;
/** Fewer unlabelled scopes than this cannot show that a value is rare. */
const MIN_FOR_RARITY = 6;
const MAX_LATER_MATCHES = 7;

const recordsOf = memo((task: Task<unknown>): ReadonlySet<Element> => new Set(inRecords(task) ? scopesOf(task) : []));

/** Whether a match stands in a record that is nested in its own, as a reply is in a comment. */
function borrows({ task, matches }: Selected): boolean {
  const records = recordsOf(task);
  const isBorrowed = (element: Element, scope: Element): boolean => {
    for (let above = element.parent; above && above.index > scope.index; above = above.parent) if (records.has(above)) return true;
    return false;
  };
  return [...records].some((scope, at) => matches[at]?.some((element) => isBorrowed(element, scope)));
}

/** What the matches after the first say: one of them would be read where the first is missing. */
export function laterMatchFeatures(selected: Selected): Feature[] {
  const { task, matches, goal, ops, read } = selected;
  const isCrowded = (list: readonly Element[]): boolean =>
    list.length > 1 &&
    new Set(list.slice(0, MAX_LATER_MATCHES + 1).flatMap((element, at) => read(ops, element) ?? (at > 0 ? [] : ""))).size > 1;
  const features = borrows(selected) ? [feature("borrowing")] : [];
  if (matches.slice(0, task.examples.length).some(isCrowded)) {
    return [...features, feature(inRecords(task) ? "crowdedInRecord" : "crowded")];
  }
  const isRepeated = !inRecords(task) && !contains(goal, matches[0]?.at(-1) ?? goal);
  return isRepeated || matches.some(isCrowded) ? [...features, feature("crowdedElsewhere")] : features;
}

/** What the unlabelled pages or records say. An `optional` field is known to be absent at times. */
export function unlabelledFeatures({ task, matches, goal, ops, read }: Selected, distance: PatternDistance, optional: boolean): Feature[] {
  const count = task.unlabelled.length;
  const found = matches.slice(task.examples.length).flatMap(([first]) => (first && read(ops, first) !== undefined ? first : []));
  const importance = inRecords(task) ? count / (count + ASSUMED_FILLED) / 2 : PAGE_GAP;
  return [
    ...missingFeatures(count - found.length, count, optional ? importance / 4 : importance),
    ...(!optional && count >= MIN_FOR_RARITY && found.length < count / 4 ? [feature("rare")] : []),
    ...valueFeatures(found, ops, goal, distance, read),
  ];
}
