import { sum } from "../common/collections.ts";
import { squash } from "../dom/fold.ts";
import { memo } from "../dom/memo.ts";
import { overlaps, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";

/** A value, or a list of values, where it stands in a page or a record. */
export interface PageValue {
  readonly scope: Element;
  readonly isList: boolean;
  /** The first of `elements`. */
  readonly element: Element;
  readonly elements: readonly Element[];
  /** As they stand on the page, before the field's own operations. */
  readonly texts: readonly string[];
  readonly attribute: string | undefined;
  /** The label or the JSON key that comes with it. */
  readonly label?: string;
  /** The name that discovery gives it. */
  readonly role?: string;
  /** Whether like elements under other parents go on with the list. */
  readonly isPart?: boolean;
}

/** There is none without a mark. */
export function pageValue(scope: Element, found: Mark | readonly Mark[] | undefined, more: Partial<PageValue> = {}): PageValue[] {
  const marks = [found ?? []].flat();
  const [first] = marks;
  if (!first) return [];
  const [elements, texts] = [marks.map(({ element }) => element), marks.map(({ value }) => String(value))];
  return [{ scope, isList: !(found instanceof Mark), element: first.element, elements, texts, attribute: first.attribute, ...more }];
}

export function marksOf({ element, elements, texts, attribute, isList }: PageValue): Mark | Mark[] {
  if (!isList) return new Mark(element, texts.join(""), attribute);
  return texts.map((text, at) => new Mark(elements[at] ?? element, text, attribute));
}

/** A value's text in a form that two spellings of it share. */
export const foldedText: (value: PageValue) => string = memo(({ texts }) => texts.map(squash).join("\n"));

export function lengthOf({ texts }: PageValue): number {
  return sum(texts, ({ length }) => length);
}

const MAX_COMPARED_ITEMS = 20;

/** Whether one is the other with a little more, as a title is with the site's name after it, or a list with one more item. */
export function isVariant(one: PageValue, other: PageValue): boolean {
  const [less, more] = foldedText(one).length < foldedText(other).length ? [one, other] : [other, one];
  const [short, long] = [foldedText(less), foldedText(more)];
  if (short === long) return true;
  if (!one.isList) return short.length > 5 && short.length > 0.4 * long.length && long.includes(short);
  const isAlmostAsLong = short.length > 0.8 * long.length && less.texts.length > 0.7 * more.texts.length;
  return isAlmostAsLong && less.texts.slice(0, MAX_COMPARED_ITEMS).every((text) => long.includes(squash(text)));
}

/** Whether two values come from one element, read the same way. */
export function coincide(one: PageValue, other: PageValue): boolean {
  return one.scope === other.scope && one.attribute === other.attribute && overlaps(one.element, other.element) && isVariant(one, other);
}
