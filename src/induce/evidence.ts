import { memo } from "../dom/memo.ts";
import { isStruck, regionOf } from "../dom/prominence.ts";
import { ancestors, attribute, commonAncestor, contains, descendants, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { shapeOf } from "../schema/shape.ts";
import { op, type Op } from "../schema/tree.ts";
import { charge, type Charge } from "../search/costs.ts";
import { withTag } from "../search/match.ts";
import type { Oddness } from "../values/oddness.ts";
import { textLength } from "../values/text-index.ts";
import { looksOther } from "./kinship.ts";
import type { Lesson, Task } from "./rule.ts";

/** What unlabelled pages and records say against a candidate, at most. */
export const EVIDENCE = {
  missingOnPages: 14,
  /** Records often lack a field for good reasons. */
  missingInRecords: 7,
  oddShare: 24,
  oddest: 4,
} as const;

export function inRecords({ shown }: Task<unknown>): boolean {
  return shown[0]!.scope.parent !== undefined;
}

/** What it costs to read an element that stands outside the page's content. */
export function placeCharges(element: Element, scope: Element): Charge[] {
  const region = regionOf(element);
  return (region === "frame" || region === "hidden") && !(scope.parent && regionOf(scope) === region) ? [charge(region)] : [];
}

/** Someone who types a text saw it on the page; an address or a number is the same wherever it stands. */
export function unseenCharges(element: Element, value: string | number): Charge[] {
  return regionOf(element) === "head" && shapeOf(value) === "text" ? [charge("unseen")] : [];
}

/** Of several places that show a value, the one nearest to the main heading is the page's own; the others are teasers. */
export function remoteCharges(element: Element, places: readonly Element[], scope: Element): Charge[] {
  const [heading] = withTag(scope.page, "h1");
  if (scope.parent || !heading || regionOf(element) !== "content") return [];
  const spanOf = (place: Element): number => commonAncestor([heading, place]).end - commonAncestor([heading, place]).index;
  const isBefore = element.end <= heading.index;
  return isBefore && places.some((place) => regionOf(place) === "content" && spanOf(place) < spanOf(element))
    ? [{ cost: 4, reason: "it stands apart from the page's main heading" }]
    : [];
}

/** Fields with equal values in the examples have an element each, in the order of the fields. */
export function claimCharges(element: Element, { claimed = [] }: Task<unknown>): Charge[] {
  return claimed.some((other) => contains(other, element) || contains(element, other))
    ? [{ cost: 9, reason: "another field with the same value reads it" }]
    : [];
}

export type Read = (ops: readonly Op[], element: Element) => unknown;

/** Reads each element once for each pipeline. A blank or a failure is `undefined`. */
export function cachedRead({ site }: Lesson): Read {
  const readerFor = memo((ops: readonly Op[]) =>
    memo((element: Element) => {
      const value = applyOps(ops, element, { site });
      return value === "" || value === null ? undefined : value;
    }),
  );
  return (ops, element) => readerFor(ops)(element);
}

const SMALL = 30;

/** Whether a pipeline would read a struck-out figure here. */
function readsStruck(element: Element, ops: readonly Op[]): boolean {
  const within = ops[0]?.name !== "css-remove" && element.end - element.index < SMALL && descendants(element).some(isStruck);
  return within || isStruck(element) || ancestors(element).slice(0, 2).some(isStruck);
}

/** Whether all of an element's text is one link. */
function isWholeLink(element: Element): boolean {
  return (
    element.end - element.index < SMALL &&
    descendants(element).some((inner) => inner.tag === "a" && textLength(inner) === textLength(element))
  );
}

const withBlockText = memo((ops: readonly Op[]) =>
  ops.map((step) => (step.name === "text" && step.args.length === 0 ? op("text", "block") : step)),
);

/** What the values that a pipeline reads on unlabelled elements say against it. `model` is an example's element. */
export function valueCharges(elements: readonly Element[], ops: readonly Op[], model: Element, oddness: Oddness, read: Read): Charge[] {
  if (elements.length === 0) return [];
  const struckIsOdd = /\d/.test(String(read(ops, model))) && !readsStruck(model, ops);
  const odd = elements.map((element) =>
    struckIsOdd && readsStruck(element, ops) ? 1 : Math.max(oddness(read(ops, element)), looksOther(element, model) ? 0.4 : 0),
  );
  const cost = (EVIDENCE.oddShare * odd.reduce((sum, value) => sum + value, 0)) / odd.length + EVIDENCE.oddest * Math.max(...odd);
  const glues =
    ops.some(({ name, args }) => name === "text" && args.length === 0) &&
    elements.some((element) => element.end - element.index > 1 && read(ops, element) !== read(withBlockText(ops), element));
  const outgrows =
    isWholeLink(model) &&
    model.tag !== "a" &&
    elements.some((element) => !isWholeLink(element) && descendants(element).some(({ tag }) => tag === "a"));
  return [
    ...(outgrows ? [{ cost: 3, reason: "" }] : []),
    { cost, reason: Math.max(...odd) >= 0.8 ? "elsewhere it reads values unlike the examples" : "" },
    ...(glues ? [{ cost: 1, reason: "" }] : []),
  ];
}

export function missingCharge(missing: number, of: number, weight: number, slack = 0): Charge[] {
  return missing === 0
    ? []
    : [{ cost: (weight * missing) / (of + slack), reason: `finds nothing in ${missing} of ${of} unlabelled places` }];
}

export function rejectedBy({ path }: Task<unknown>, { rejected }: Lesson): readonly Element[] {
  return rejected?.get(path) ?? [];
}

export function isRejected(element: Element, rejected: readonly Element[]): boolean {
  return rejected.some((other) => other.page === element.page && (contains(element, other) || contains(other, element)));
}

function structureOf(scope: Element): string {
  return scope.page.elements
    .slice(Math.max(0, scope.index), Math.min(scope.end, scope.index + 80))
    .map((element) => `${element.tag}.${attribute(element, "class")?.replace(/\d+/g, "") ?? ""}`)
    .join();
}

/** A few items that stand for many: the first, one of each structure, then an even spread. Their order is kept. */
export function spread<T>(items: readonly T[], most: number, scopeOf: (item: T) => Element): readonly T[] {
  if (items.length <= most) return items;
  const places = new Set([0]);
  const evenly = (from: readonly number[], count: number): void => {
    for (let step = 0; step < count; step++) places.add(from[Math.round((step * (from.length - 1)) / Math.max(1, count - 1))]!);
  };
  const firstOfKind = new Map(items.map((item, at) => [structureOf(scopeOf(item)), at]));
  evenly([...firstOfKind.values()], Math.min(firstOfKind.size, most >> 1));
  evenly([...items.keys()], most - places.size);
  return items.filter((_, at) => places.has(at));
}
