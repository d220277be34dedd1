import { squash } from "../../dom/fold.ts";
import { memo, memoByText } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { childElements, contains, elementsWithin, type Element, type Page } from "../../dom/tree.ts";
import { squashedText, textLength } from "../../page/text-index.ts";
import { MAX_PARTS, textOccurrences, withSameText, type Occurrence } from "./text.ts";

/** The ways in which a page may write one value. Texts are compared squashed. */
export interface Spelling {
  /** The value as it stands in a text. */
  readonly literal?: string | RegExp;
  /** Whether an element's text turns into the value, as `1.2k` does into 1200. */
  readonly converts?: (squashed: string, element: Element) => boolean;
  /** Whether the value is all of an attribute, or a part of it. */
  readonly inAttribute?: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined;
}

export const MAX_CONVERTED_LENGTH = 160;
const MAX_ATTRIBUTE_LENGTH = 4000;
const MAX_PRICE_BOX = 100;

/** Most values, such as the names of classes, come many times. */
const squashedValue = memoByText((value) => (value.length > MAX_ATTRIBUTE_LENGTH ? "" : squash(value)));
const squashedAttributes = memo((page: Page) => page.elements.map(({ attrs }) => attrs.map(({ value }) => squashedValue(value))));

/** Every attribute of a page in one string, of which one search tells whether a text stands in any. */
export const attributesOn: (page: Page) => string = memo((page) => [...new Set(squashedAttributes(page).flat())].join(" "));

function inAttributes(scope: Element, { inAttribute }: Spelling): Occurrence[] {
  if (!inAttribute) return [];
  const squashed = squashedAttributes(scope.page);
  const occurrences: Occurrence[] = [];
  let parts = 0;
  for (const element of elementsWithin(scope)) {
    element.attrs.forEach(({ name, value }, at) => {
      const fit = inAttribute(squashed[element.index]?.[at] ?? "", value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS)) {
        occurrences.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
      }
    });
  }
  return occurrences;
}

/** The innermost elements whose text converts, each with the wrappers that add no text. */
function convertedIn(scope: Element, { converts }: Spelling): Element[] {
  const isShort = (element: Element): boolean => textLength(element) > 0 && textLength(element) <= MAX_CONVERTED_LENGTH;
  const holders = converts ? elementsWithin(scope).filter((element) => isShort(element) && converts(squashedText(element), element)) : [];
  const innermost = holders.filter((element, at) => (holders[at + 1]?.index ?? Infinity) >= element.end);
  return innermost.flatMap((holder) => withSameText(holder, scope));
}

/** A sale price stands beside the struck-out one. The box round both is what holds the price when there is no sale. */
function priceBoxAround({ element, source, whole }: Occurrence, scope: Element, isNumber: boolean): Occurrence[] {
  const box = source === "text" && (whole || isNumber) ? element.parent : undefined;
  if (!box || !contains(scope, box) || textLength(box) > MAX_PRICE_BOX || isStruck(element)) return [];
  const removed = childElements(box).filter((child) => child !== element && (textLength(child) > 0 || isStruck(child)));
  return removed.some(isStruck) ? [{ element: box, source: "pruned", removed, whole: true }] : [];
}

/** Every place in a scope where a value is written in one of its ways. */
export function scan(scope: Element, spelling: Spelling): Occurrence[] {
  const { literal } = spelling;
  const spelt = literal === undefined ? [] : textOccurrences(scope, literal);
  const known = new Set(spelt.flatMap(({ element, source }) => (source === "text" ? element : [])));
  const converted = convertedIn(scope, spelling).filter((element) => !known.has(element));
  return [
    ...spelt.flatMap((found) => [found, ...priceBoxAround(found, scope, literal instanceof RegExp)]),
    ...converted.map((element): Occurrence => ({ element, source: "text", whole: true })),
    ...inAttributes(scope, spelling),
  ];
}
