import { memo } from "../../dom/memo.ts";
import { normalizeSpace, ownText } from "../../dom/text.ts";
import { ancestors, descendants, overlaps, type Element } from "../../dom/tree.ts";
import { isTidyText } from "../../locate/readers/sources.ts";
import { isStruck } from "../../dom/struck.ts";
import { arrowIconOf } from "../../page/labels.ts";
import { hasOtherSignature } from "../../page/similarity.ts";
import { textLength } from "../../page/text-index.ts";
import type { PatternDistance } from "../../page/value-pattern.ts";
import { op, type Op } from "../../schema/tree.ts";
import type { Matches } from "../../search/search.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { VALUE_FACTORS } from "../../weights/values.ts";
import { readIn } from "../results.ts";
import type { InductionContext, Task } from "../task.ts";

/** A larger element is no price and no link. */
const SMALL = 30;

export type Read = (ops: readonly Op[], element: Element) => unknown;

/** Reads each element once for each pipeline. A blank or a failure is `undefined`. */
export function cachedRead({ site }: InductionContext): Read {
  const readerFor = memo((ops: readonly Op[]) =>
    memo((element: Element) => {
      const value = readIn(element, ops, site);
      return value === "" || value === null ? undefined : value;
    }),
  );
  return (ops, element) => readerFor(ops)(element);
}

function smallParts(element: Element): Element[] {
  return element.end - element.index < SMALL ? descendants(element) : [];
}

function leavesOutStruck([first]: readonly Op[]): boolean {
  return first !== undefined && (first.name === "css-remove" || isTidyText(first));
}

function liesInStruck(element: Element): boolean {
  return [element, ...ancestors(element).slice(0, 3)].some(isStruck);
}

/** Whether a pipeline would read a struck-out figure here. */
function readsStruck(element: Element, ops: readonly Op[]): boolean {
  return liesInStruck(element) || (!leavesOutStruck(ops) && smallParts(element).some(isStruck));
}

function isWholeLink(element: Element): boolean {
  return smallParts(element).some((inner) => inner.tag === "a" && textLength(inner) === textLength(element));
}

function outgrowsLink(element: Element): boolean {
  return !isWholeLink(element) && smallParts(element).some(({ tag }) => tag === "a");
}

const withBlockText = memo((ops: readonly Op[]) =>
  ops.map((step) => (step.name === "text" && step.args.length === 0 ? op("text", "block") : step)),
);

/** What the values that a pipeline reads on unlabelled elements say against it. `model` is an example's element. */
export function valueFeatures(
  elements: readonly Element[],
  ops: readonly Op[],
  model: Element,
  distance: PatternDistance,
  read: Read,
): Feature[] {
  if (elements.length === 0) return [];
  // Today's price is never the struck one, and the price before a sale is never another.
  const isFigure = /\d/.test(String(read(ops, model)));
  const [isOld, isCurrent] = [liesInStruck(model), !readsStruck(model, ops)];
  const isOtherPrice = (element: Element): boolean => (isOld ? !liesInStruck(element) : isCurrent && readsStruck(element, ops));
  const direction = arrowIconOf(model)?.direction;
  const pointsAway = (element: Element): boolean => direction !== undefined && (arrowIconOf(element)?.direction ?? direction) !== direction;
  const odd = elements.map((element) =>
    (isFigure && isOtherPrice(element)) || pointsAway(element)
      ? 1
      : Math.max(distance(read(ops, element)), hasOtherSignature(element, model) ? VALUE_FACTORS.otherLooks : 0),
  );
  const [mean, worst] = [odd.reduce((sum, value) => sum + value, 0) / odd.length, odd.reduce((most, value) => Math.max(most, value))];
  // Plain `text` joins the words on both sides of a `<br>`.
  const glues = (element: Element): boolean => element.end - element.index > 1 && read(ops, element) !== read(withBlockText(ops), element);
  return [
    feature("unlikeValues", mean),
    feature("unlikeValue", worst),
    ...(isWholeLink(model) && elements.some(outgrowsLink)
      ? [elements.every((element) => normalizeSpace(ownText(element)) === "") ? feature("badgedLink") : feature("outgrownLink")]
      : []),
    ...(elements.some(glues) ? [feature("gluedWords")] : []),
  ];
}

/** `importance` is 1 where every page should have the value. */
export function missingFeatures(missing: number, of: number, importance: number): Feature[] {
  return missing === 0 ? [] : [feature("missing", (importance * missing) / of)];
}

/** `read` are the elements that a candidate reads in each scope. One clash with another field says nearly as much as many. */
export function claimFeatures(read: Matches, { claimed }: Task<unknown>): Feature[] {
  if (!claimed?.length) return [];
  const clashing = read.filter((elements) => elements.some((element) => isRejected(element, claimed))).length;
  return clashing === 0 ? [] : [feature("claimed", 1 + clashing / read.length / 2)];
}

export function rejectedBy({ path }: Task<unknown>, { rejected }: InductionContext): readonly Element[] {
  return rejected?.get(path) ?? [];
}

export function isRejected(element: Element, rejected: readonly Element[]): boolean {
  return rejected.some((other) => overlaps(element, other));
}
