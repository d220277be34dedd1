import { ranked } from "../common/collections.ts";
import { ancestors, attribute, contains, descendants, type Element } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { isStruck } from "../dom/struck.ts";
import { regionOf } from "../page/boilerplate.ts";
import { childrenWithText, lineOf, linkShare, outermost, ownLine, ownSize, sizeOf, withWrappers } from "../page/content.ts";
import { mentions, wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { typeOf } from "../page/value-types.ts";
import { numberMark, textMark } from "./marks.ts";

/** What one pays today and, in a sale, what it was. Each is marked as the page spells it. */
export interface Prices {
  readonly price?: Mark | undefined;
  readonly oldPrice?: Mark | undefined;
}

const MAX_PRICE = 40;
const MAX_LABEL = 16;
const MAX_AMOUNTS = 24;
/** The words in a box this small speak of the amount in it. */
const MAX_PHRASE = 70;
/** The old price stands within so many elements of the new one. */
const NEAR = 20;

export function showsPrice(element: Element): boolean {
  return sizeOf(element) > 0 && sizeOf(element) < MAX_PRICE && typeOf(lineOf(element)) === "price";
}

/** The amounts of money among some elements, each at its innermost element. */
function amountsAmong(elements: readonly Element[]): Mark[] {
  const amounts = elements.flatMap((element) => {
    if (showsPrice(element)) return textMark(element) ?? [];
    const own = ownSize(element) > 0 && ownSize(element) < MAX_PRICE ? ownLine(element) : "";
    // The sign may stand outside the element that holds the figures.
    const [figures] = /^\p{Sc}$/u.test(own) ? childrenWithText(element) : [];
    const text = figures ? own + lineOf(figures) : own;
    return (typeOf(text) === "price" && textMark(element, text)) || [];
  });
  return amounts.filter(({ element }, at) => !showsPrice(element) || !amounts[at + 1] || !contains(element, amounts[at + 1]!.element));
}

/** An amount's text with the words that stand beside it, and beside no other amount. */
function phraseOf({ element, value }: Mark, amounts: readonly Mark[]): string {
  const box = outermost(element).parent;
  const isOwn = box && sizeOf(box) < MAX_PHRASE && amounts.every((other) => other.element === element || !contains(box, other.element));
  const { previous } = outermost(element);
  const label =
    previous && sizeOf(previous) < MAX_LABEL && linkShare(previous) === 0 && !/\d/.test(lineOf(previous)) ? lineOf(previous) : "";
  return isOwn && ownSize(box) > 0 ? lineOf(box) : `${label} ${value}`;
}

function near(element: Element): Element[] {
  return [...withWrappers(element), ...ancestors(outermost(element)).filter((above, at) => at < 2 && sizeOf(above) < sizeOf(element) + 20)];
}

function isCrossedOut({ element }: Mark): boolean {
  return near(element).some(isStruck);
}

function priceAmount(mark: Mark): number {
  return Number(numberMark(mark)?.value);
}

/** The amounts of money in a record or on a page. */
export interface Offer {
  /** Those that one might pay today: not an old price, a saving or a fee, and hidden only if all are. */
  readonly current: readonly Mark[];
  /** Those that are struck out or called old. */
  readonly former: readonly Mark[];
}

function isClose(one: Mark, other: Mark): boolean {
  return Math.abs(one.element.index - other.element.index) < NEAR;
}

/** A price that is drawn in large and small digits is hidden from screen readers, which get a plain copy. */
function isDrawn({ element }: Mark): boolean {
  const parts = descendants(element).filter((inner) => ownSize(inner) > 0 && /\d/.test(ownLine(inner)));
  return parts.length > 1 && withWrappers(element).some((above) => attribute(above, "aria-hidden") === "true");
}

export function offerAmong(elements: readonly Element[]): Offer {
  const all = amountsAmong(elements).slice(0, MAX_AMOUNTS);
  const amounts = all.every(isDrawn) ? all : all.filter((mark) => !isDrawn(mark));
  const isCalledOld = (mark: Mark): boolean =>
    near(mark.element).some((above) => hasRole(above, wordsFor("oldPrice"))) || mentions(phraseOf(mark, amounts), "oldPrice");
  const plain = amounts.filter((mark) => !isCrossedOut(mark) && !mentions(phraseOf(mark, amounts), "otherAmount"));
  const shown = plain.filter(({ element }) => regionOf(element) !== "hidden");
  const candidates = shown.length > 0 ? shown : plain;
  // "Regular price" also stands before the price of what is not on sale.
  const isUndercut = (mark: Mark): boolean => candidates.some((other) => isClose(mark, other) && priceAmount(other) < priceAmount(mark));
  return {
    current: candidates.filter((mark) => !(isCalledOld(mark) && isUndercut(mark))),
    former: amounts.filter((mark) => isCrossedOut(mark) || isCalledOld(mark)),
  };
}

/** The price is the first of an offer's current amounts, unless another is preferred. The old one stands near it, and is higher. */
export function pricesOf({ current, former }: Offer, preference: (amount: Mark) => number = () => 0): Prices {
  const [price] = ranked(current, preference);
  return { price, oldPrice: price && former.find((mark) => isClose(mark, price) && priceAmount(mark) > priceAmount(price)) };
}
