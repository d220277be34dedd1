import { groupBy, ranked } from "../common/collections.ts";
import { ancestors, attribute, contains, descendants, type Element } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { isStruck } from "../dom/struck.ts";
import { regionOf } from "../page/boilerplate.ts";
import { childrenWithText, lineOf, linkShare, outermost, ownLine, ownSize, sizeOf, withWrappers } from "../page/content.ts";
import { mentions, wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { kindOf } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH } from "../weights/discovery.ts";
import { fieldOf, type Field } from "./field.ts";
import { numberMark, textMark } from "./marks.ts";

const MAX_AMOUNTS = 24;
/** The old price stands within so many elements of the new one. */
const NEAR = 20;

export function showsPrice(element: Element): boolean {
  return sizeOf(element) > 0 && sizeOf(element) < LENGTH.label && typeOf(lineOf(element)) === "price";
}

/** The amounts of money among some elements, each at its innermost element. */
function amountsAmong(elements: readonly Element[]): Mark[] {
  const amounts = elements.flatMap((element) => {
    if (showsPrice(element)) return textMark(element) ?? [];
    const own = ownSize(element) > 0 && ownSize(element) < LENGTH.label ? ownLine(element) : "";
    // The sign may stand outside the element that holds the figures.
    const [figures] = /^\p{Sc}$/u.test(own) ? childrenWithText(element) : [];
    const text = figures ? own + lineOf(figures) : own;
    return (typeOf(text) === "price" && textMark(element, text)) || [];
  });
  const holdsNext = ({ element }: Mark, next?: Mark): boolean =>
    next !== undefined && showsPrice(element) && contains(element, next.element);
  return amounts.filter((mark, at) => !holdsNext(mark, amounts[at + 1]));
}

/** An amount's text with the words that stand beside it, and beside no other amount. */
function phraseOf({ element, value }: Mark, amounts: readonly Mark[]): string {
  const box = outermost(element).parent;
  const isOwn = box && sizeOf(box) < LENGTH.phrase && amounts.every((other) => other.element === element || !contains(box, other.element));
  const { previous } = outermost(element);
  const label =
    previous && sizeOf(previous) < LENGTH.word && linkShare(previous) === 0 && !/\d/.test(lineOf(previous)) ? lineOf(previous) : "";
  return isOwn && ownSize(box) > 0 ? lineOf(box) : `${label} ${value}`;
}

function near(element: Element): Element[] {
  return [
    ...withWrappers(element),
    ...ancestors(outermost(element)).filter((above, at) => at < 2 && sizeOf(above) < sizeOf(element) + LENGTH.word),
  ];
}

function isCrossedOut({ element }: Mark): boolean {
  return near(element).some(isStruck);
}

function priceAmount(mark: Mark): number {
  return Number(numberMark(mark)?.value);
}

function isClose(one: Mark, other: Mark): boolean {
  return Math.abs(one.element.index - other.element.index) < NEAR;
}

/** A price that is drawn in large and small digits is hidden from screen readers, which get a plain copy. */
function isDrawn({ element }: Mark): boolean {
  const parts = descendants(element).filter((inner) => ownSize(inner) > 0 && /\d/.test(ownLine(inner)));
  return parts.length > 1 && withWrappers(element).some((above) => attribute(above, "aria-hidden") === "true");
}

/** The amounts that one might pay today, which are no saving or fee and hidden only if all are, and those that are struck out or called old. */
function offerAmong(elements: readonly Element[]): { current: Mark[]; former: Mark[] } {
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

/**
 * The price and the old price of some records, each given by its elements. A record on sale has other markup than the rest,
 * so these are found by what they are and not by their place. The old price stands near the price, and is higher.
 */
export function priceFields(records: readonly (readonly Element[])[]): Field[] {
  const offers = records.map(offerAmong);
  // Of two amounts that nothing tells apart, the price is the one that every record has.
  const kinds = offers.flatMap(({ current }) => [...new Set(current.map(({ element }) => kindOf(element)))]);
  const places = groupBy(kinds, (kind) => kind);
  const found = offers.map(({ current, former }) => {
    const [price] = ranked(current, ({ element }) => places.get(kindOf(element))?.length ?? 0);
    return { price, old: price && former.find((mark) => isClose(mark, price) && priceAmount(mark) > priceAmount(price)) };
  });
  return [
    ...fieldOf({ kind: "text", role: "price" }, found.entries(), ({ price }) => price),
    ...fieldOf({ kind: "text", role: "old_price" }, found.entries(), ({ old }) => old),
  ];
}
