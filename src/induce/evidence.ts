import { memo } from "../dom/memo.ts";
import { isStruck } from "../dom/prominence.ts";
import { normalizeSpace, ownText } from "../dom/text.ts";
import { ancestors, contains, descendants, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { op, type Op } from "../schema/tree.ts";
import type { Charge } from "../search/costs.ts";
import type { Oddness } from "../locate/oddness.ts";
import { textLength } from "../locate/text-index.ts";
import { looksOther } from "./kinship.ts";
import type { Lesson, Task } from "./rule.ts";

/** What it costs to find nothing on any unlabelled page. */
export const MISSING = 14;
/** What values unlike the examples cost: all of them together, and the worst one. */
const ODD = { share: 24, worst: 4 };
/** How odd a value is for standing in an element with other names than the example's. */
const OTHER_LOOKS = 0.4;
const GLUED: Charge = { cost: 1, reason: "" };
const OUTGROWN: Charge = { cost: 3, reason: "elsewhere it holds more than the link that the examples show" };
const BADGED: Charge = { cost: 7, reason: "elsewhere a badge stands beside the link" };
/** A larger element is no price and no link. */
const SMALL = 30;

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

function smallParts(element: Element): Element[] {
  return element.end - element.index < SMALL ? descendants(element) : [];
}

/** Whether a pipeline would read a struck-out figure here. */
function readsStruck(element: Element, ops: readonly Op[]): boolean {
  return [element, ...ancestors(element).slice(0, 2), ...(ops[0]?.name === "css-remove" ? [] : smallParts(element))].some(isStruck);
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
export function valueCharges(elements: readonly Element[], ops: readonly Op[], model: Element, oddness: Oddness, read: Read): Charge[] {
  if (elements.length === 0) return [];
  const struckIsOdd = /\d/.test(String(read(ops, model))) && !readsStruck(model, ops);
  const odd = elements.map((element) =>
    struckIsOdd && readsStruck(element, ops) ? 1 : Math.max(oddness(read(ops, element)), looksOther(element, model) ? OTHER_LOOKS : 0),
  );
  const [mean, worst] = [odd.reduce((sum, value) => sum + value, 0) / odd.length, odd.reduce((most, value) => Math.max(most, value))];
  // Plain `text` joins the words on both sides of a `<br>`.
  const glues = (element: Element): boolean => element.end - element.index > 1 && read(ops, element) !== read(withBlockText(ops), element);
  return [
    { cost: ODD.share * mean + ODD.worst * worst, reason: worst >= 0.8 ? "elsewhere it reads values unlike the examples" : "" },
    ...(isWholeLink(model) && elements.some(outgrowsLink)
      ? [elements.every((element) => normalizeSpace(ownText(element)) === "") ? BADGED : OUTGROWN]
      : []),
    ...(elements.some(glues) ? [GLUED] : []),
  ];
}

/** `weight` is the cost of finding nothing anywhere. */
export function missingCharge(missing: number, of: number, weight: number): Charge[] {
  return missing === 0
    ? []
    : [
        {
          cost: (weight * missing) / of,
          reason: `finds nothing in ${Math.round((100 * missing) / of)}% of the unlabelled pages or records`,
        },
      ];
}

export function rejectedBy({ path }: Task<unknown>, { rejected }: Lesson): readonly Element[] {
  return rejected?.get(path) ?? [];
}

export function isRejected(element: Element, rejected: readonly Element[]): boolean {
  return rejected.some((other) => other.page === element.page && (contains(element, other) || contains(other, element)));
}
