import { groupBy } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { childElements, contains, descendants, lineage, overlaps, type Element } from "../../dom/tree.ts";
import type { ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { inBoilerplate, regionOf } from "../../page/boilerplate.ts";
import { lineOf, outermost } from "../../page/content.ts";
import { fieldNamedBy, wordsOf } from "../../lexicon/index.ts";
import { kindOf } from "../../page/similarity.ts";
import { textLength } from "../../page/text-index.ts";
import type { PatternDistance } from "../../page/value-pattern.ts";
import type { Op } from "../../schema/tree.ts";
import type { Matches } from "../../search/search.ts";
import { feature, scaled, type Feature } from "../../weights/features.ts";
import { VALUE_FACTORS } from "../../weights/values.ts";
import { inRecords, scopesOf, type Task } from "../task.ts";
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

/** An element's place in its record: the kinds of element that lead down to it. */
const placeIn = memo((record: Element) => memo((element: Element) => lineage(element, record).map(kindOf).join(" ")));

const MAX_RECORD_SIZE = 400;

/** The places in the first example's record of everything that is not the goal, round it or in it. */
const neighbourPlaces = memo((record: Element) =>
  memo((goal: Element): ReadonlySet<string> => {
    const parts = groupBy(descendants(record).slice(0, MAX_RECORD_SIZE), (part) => overlaps(part, goal));
    const own = new Set(parts.get(true)?.map(placeIn(record)));
    return new Set(
      parts
        .get(false)
        ?.filter((part) => textLength(part) > 0)
        .map(placeIn(record))
        .filter((place) => !own.has(place)),
    );
  }),
);

/** Whether, in records that lack the value, a selector reads an element that the example has too, beside its value. */
function neighbourFeatures({ task, matches, goal, ops, read }: Selected): Feature[] {
  const record = task.examples[0]?.scope;
  if (!record?.parent || !contains(record, goal)) return [];
  const places = neighbourPlaces(record)(goal);
  const isNeighbour = (scope: Element, at: number): boolean => {
    const first = matches[at]?.[0];
    return first !== undefined && contains(scope, first) && places.has(placeIn(scope)(first)) && read(ops, first) !== undefined;
  };
  if (task.examples.some(({ scope }, at) => isNeighbour(scope, at))) return [];
  const taken = task.unlabelled.filter((scope, at) => isNeighbour(scope, task.examples.length + at)).length;
  return taken === 0 ? [] : [feature("neighbour", (1 + taken / task.unlabelled.length) / 2)];
}

/** Whether, on pages that lack the value, a selector reads that of a teaser or a sidebar, while the example's is in the content. */
function strayFeatures({ task, goal }: Selected, found: readonly Element[]): Feature[] {
  const strays = inRecords(task) || regionOf(goal) !== "content" ? 0 : found.filter(inBoilerplate).length;
  return strays === 0 ? [] : [feature("stray", (1 + strays / task.unlabelled.length) / 2)];
}

/** A reduced price often has an element of its own, which a record at its usual price lacks. */
function saleFeatures({ task, matches, goal }: Selected): Feature[] {
  const standsByStruck = (element: Element): boolean => {
    const box = outermost(element).parent;
    return box !== undefined && childElements(box).some((other) => !contains(other, element) && isStruck(other));
  };
  const isPrice =
    /\d/.test(lineOf(goal)) &&
    wordsOf(task.name ?? "")
      .map(fieldNamedBy)
      .join() === "price";
  const isReduced = ([first]: readonly Element[]): boolean => first === undefined || standsByStruck(first);
  return isPrice && !isStruck(goal) && matches.every(isReduced) ? [feature("onlyReduced")] : [];
}

/** What the unlabelled pages or records say. An `optional` field is known to be absent at times. */
export function unlabelledFeatures(selected: Selected, distance: PatternDistance, optional: boolean): Feature[] {
  const { task, matches, goal, ops, read } = selected;
  const count = task.unlabelled.length;
  const found = matches.slice(task.examples.length).flatMap(([first]) => (first && read(ops, first) !== undefined ? first : []));
  // An element that is there with a text, which the reader fails on, is no absence.
  const unreadable = matches
    .slice(task.examples.length)
    .filter(([first]) => first && textLength(first) > 0 && read(ops, first) === undefined).length;
  const importance = inRecords(task) ? (VALUE_FACTORS.gapInRecord * count) / (count + ASSUMED_FILLED) : VALUE_FACTORS.gapOnPage;
  const weight = optional ? importance * VALUE_FACTORS.optionalGap : importance;
  return [
    ...missingFeatures(count - found.length - unreadable, count, weight),
    ...(unreadable > 0 ? [feature("unreadable", (weight * unreadable) / count)] : []),
    ...(!optional && count >= MIN_FOR_RARITY && found.length < count / 4 ? [feature("rare")] : []),
    ...(!optional && (count === 0 || found.length < count) ? saleFeatures(selected) : []),
    ...neighbourFeatures(selected),
    ...strayFeatures(selected, found),
    ...scaled(valueFeatures(found, ops, goal, distance, read), inRecords(task) ? 1 : VALUE_FACTORS.oddityOnPage),
  ];
}
