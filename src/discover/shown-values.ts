import { groupBy } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { blockText, isBlock, normalizeSpace } from "../dom/text.ts";
import { ancestors, attribute, contains, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import {
  childrenWithText,
  hasText,
  innermost,
  isWorded,
  lineOf,
  outermost,
  ownLine,
  ownSize,
  sizeOf,
  visibleChildren,
  withWrappers,
} from "../page/content.ts";
import { shownLine } from "../page/headline.ts";
import { labelledValuesOn, readsAsLabel, type LabelledValue } from "../page/labels.ts";
import { roleNames } from "../page/names.ts";
import { isBare, kindOf } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { addressMark, attributeMark, imageMark, ratingMark, textMark } from "./marks.ts";
import { showsPrice } from "./prices.ts";

/** The links and stressed words in a longer text are no values of their own. */
export const MAX_LINE = 100;
const MAX_TEXT = 1200;
/** More values than this in one place are a list's. */
export const MAX_ALIKE = 3;

/** One value on a page. */
export interface Value {
  readonly mark: Mark;
  readonly isImage?: boolean;
  readonly labelled?: LabelledValue | undefined;
  /** The words before it in its line, such as "By" or "Item no.", which may be a label. */
  readonly lead?: string | undefined;
}

/** A value that an element has in an attribute: microdata, or a rating drawn as stars. */
function attributeValue(element: Element): Mark | undefined {
  if (attribute(element, "itemprop") === undefined) return ratingMark(element);
  return element.tag === "link" ? addressMark(element, "href") : attributeMark(element, "content");
}

/** The text of an element with words of its own. A date on its first line, or beside its children, is read alone. */
function readingOf(element: Element): Mark | undefined {
  if (sizeOf(element) > MAX_TEXT) return undefined;
  const [firstLine = ""] = blockText(element).split("\n").map(normalizeSpace).filter(Boolean);
  const isApart = (part: string): boolean => typeOf(part) === "date" && /\d{4}/.test(part);
  return textMark(element, [firstLine, ownLine(element)].filter(isApart).sort((a, b) => a.length - b.length)[0] ?? shownLine(element));
}

/** Every value that a page shows, in page order. */
export const valuesOn = memo((page: Page): Value[] => {
  const labelled = labelledValuesOn(page);
  const labels = new Set(
    labelled.filter(({ isSure, labelElement, element }) => isSure && labelElement !== element).map(({ labelElement }) => labelElement),
  );
  // A label before a box of several unlike things is its heading.
  const isBox = (element: Element): boolean =>
    ownSize(innermost(element)) === 0 && !showsPrice(element) && new Set(childrenWithText(innermost(element)).map(kindOf)).size > 1;
  const byElement = groupBy(
    labelled.filter(({ element, labelElement }) => contains(element, labelElement) || !isBox(element)),
    ({ element }) => element,
  );
  const values: Value[] = [];
  const pending: { element: Element; lead?: string | undefined }[] = [{ element: page.document }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { element, lead } = next;
    const own = ownSize(element) > 0 ? ownLine(element) : "";
    const [first] = childrenWithText(element);
    const isLead = first !== undefined && readsAsLabel(own) && lineOf(element).startsWith(own);
    const picture = imageMark(element);
    const isImage = picture !== undefined && !/\.(?:svg|gif)(?:\?|$)/i.test(String(picture.value));
    const isText = (isWorded(own) && !byElement.has(element)) || showsPrice(element);
    const found = [
      { mark: isImage ? picture : undefined, isImage },
      { mark: isImage || hasText(element) ? undefined : attributeValue(element) },
      { mark: isText ? readingOf(element) : undefined, lead },
      ...(byElement.get(element) ?? []).map((value) => ({ mark: textMark(element, value.text), labelled: value })),
    ];
    for (const { mark, ...rest } of found) if (mark) values.push({ mark, ...rest });
    const isSentence = showsPrice(element) || (isWorded(own) && ownSize(element) > MAX_LINE / 2 && sizeOf(element) > MAX_LINE);
    for (const child of visibleChildren(element).toReversed()) {
      const childLead = child === first && (isLead ? own : sizeOf(child) === sizeOf(element) && lead);
      if (!labels.has(child) && (!isSentence || isBlock(child) || child.tag === "img")) {
        pending.push({ element: child, lead: childLead || undefined });
      }
    }
  }
  return values;
});

/** The same on all pages of a template. */
export function placeOf({ mark: { element, attribute: source }, labelled }: Value): string {
  if (labelled) return labelled.label;
  const around = [...withWrappers(element).slice(0, 3), ...ancestors(outermost(element)).slice(0, isBare(element) ? 2 : 1)];
  return [source, ...around.map(kindOf)].join(" ");
}

/** The same where a page's own state or styles change the markup round a value. */
function roughPlaceOf(value: Value): string {
  const { element } = value.mark;
  const named = [element, ...ancestors(element).slice(0, 3)].find((above) => roleNames(above).length > 0);
  return value.labelled?.label ?? `${element.tag} ${named ? roleNames(named)[0] : element.parent?.tag}`;
}

export const placesOn = memo((page: Page) => groupBy(valuesOn(page), placeOf));
const roughPlacesOn = memo((page: Page) => groupBy(valuesOn(page), roughPlaceOf));

/** The value that stands on another page where a value does on its own. */
export function counterpartOn(other: Page, value: Value): Value | undefined {
  const among = (places: typeof placesOn, place: string): Value | undefined => {
    const rank = places(value.mark.element.page).get(place)?.indexOf(value) ?? 0;
    return rank <= MAX_ALIKE ? places(other).get(place)?.[rank] : undefined;
  };
  return among(placesOn, placeOf(value)) ?? among(roughPlacesOn, roughPlaceOf(value));
}
