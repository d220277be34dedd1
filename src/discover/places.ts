import { groupBy } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { blockText, isBlock, normalizeSpace } from "../dom/text.ts";
import { ancestors, contains, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import {
  childrenWithText,
  hasText,
  innermost,
  isWorded,
  outermost,
  ownLine,
  ownSize,
  sizeOf,
  visibleChildren,
  withWrappers,
} from "../page/content.ts";
import { shownLine } from "../page/headline.ts";
import { labelledValuesOn, type LabelledValue } from "../page/labels.ts";
import { roleNames } from "../page/names.ts";
import { isBare, kindOf } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH } from "../weights/discovery.ts";
import { imageMark, silentMark, textMark } from "./marks.ts";
import { showsPrice } from "./prices.ts";

/** More values than this in one place are a list's. */
export const MAX_ALIKE = 3;

/** One value on a page. */
export interface Value {
  readonly mark: Mark;
  readonly isImage?: boolean;
  readonly labelled?: LabelledValue;
}

/** The text of an element with words of its own. A date on its first line, or beside its children, is read alone. */
function wordsIn(element: Element): Mark | undefined {
  if (sizeOf(element) > LENGTH.passage) return undefined;
  const [firstLine = ""] = blockText(element).split("\n").map(normalizeSpace).filter(Boolean);
  const isApart = (part: string): boolean => typeOf(part) === "date" && /\d{4}/.test(part);
  return textMark(element, [firstLine, ownLine(element)].filter(isApart).sort((a, b) => a.length - b.length)[0] ?? shownLine(element));
}

/** A label before a box of several unlike things is its heading. */
function isOneValue({ element, labelElement }: LabelledValue): boolean {
  const box = innermost(element);
  return contains(element, labelElement) || ownSize(box) > 0 || showsPrice(element) || new Set(childrenWithText(box).map(kindOf)).size < 2;
}

/** Every value that a page shows, in page order. */
export const valuesOn: (page: Page) => readonly Value[] = memo((page) => {
  const all = labelledValuesOn(page);
  const labels = new Set(all.flatMap(({ isSure, labelElement, element }) => (isSure && labelElement !== element ? labelElement : [])));
  const byElement = groupBy(all.filter(isOneValue), ({ element }) => element);
  const values: Value[] = [];
  const add = (mark: Mark | undefined, about?: Partial<Value>): unknown => mark && values.push({ mark, ...about });
  const visit = (element: Element): void => {
    const picture = imageMark(element);
    const [isPrice, hasWords] = [showsPrice(element), ownSize(element) > 0 && isWorded(ownLine(element))];
    if (picture && !/\.(?:svg|gif)(?:\?|$)/i.test(String(picture.value))) add(picture, { isImage: true });
    else if (!hasText(element)) add(silentMark(element));
    if (isPrice || (hasWords && !byElement.has(element))) add(wordsIn(element));
    for (const labelled of byElement.get(element) ?? []) add(textMark(element, labelled.text), { labelled });
    // The links and stressed words in a longer text are no values of their own.
    const isSentence = isPrice || (hasWords && ownSize(element) > LENGTH.line / 2 && sizeOf(element) > LENGTH.line);
    const parts = visibleChildren(element).filter((child) => !isSentence || isBlock(child) || child.tag === "img");
    for (const part of parts) if (!labels.has(part)) visit(part);
  };
  visit(page.document);
  return values;
});

/** The same on all pages of a template. */
function placeOf({ mark: { element, attribute: source }, labelled }: Value): string {
  const around = [...withWrappers(element).slice(0, 3), ...ancestors(outermost(element)).slice(0, isBare(element) ? 2 : 1)];
  return labelled?.label ?? [source, ...around.map(kindOf)].join(" ");
}

/** The same where a page's own state or styles change the markup round a value. */
function roughPlaceOf({ mark: { element }, labelled }: Value): string {
  const [name = element.parent?.tag] = [element, ...ancestors(element).slice(0, 3)].flatMap(roleNames);
  return labelled?.label ?? `${element.tag} ${name}`;
}

/** Gives the values that stand at a value's place, on its own page or on another. */
function lookupBy(place: (value: Value) => string): (value: Value, page: Page) => readonly Value[] {
  const placesOn = memo((page: Page) => groupBy(valuesOn(page), place));
  return (value, page) => placesOn(page).get(place(value)) ?? [];
}

export const atPlaceOf = lookupBy(memo(placeOf));
const nearPlaceOf = lookupBy(memo(roughPlaceOf));

/** The value that stands on another page where a value does on its own. */
export function counterpartOn(other: Page, value: Value): Value | undefined {
  const among = (lookup: typeof atPlaceOf): Value | undefined => {
    const rank = lookup(value, value.mark.element.page)
      .slice(0, MAX_ALIKE + 1)
      .indexOf(value);
    return lookup(value, other)[rank];
  };
  return among(atPlaceOf) ?? among(nearPlaceOf);
}
