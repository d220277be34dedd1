import { squash } from "../dom/fold.ts";
import { memo } from "../dom/memo.ts";
import { overlaps, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";

/** A value, or a list of values, where it stands in a page or a record. */
export interface PageValue {
  readonly scope: Element;
  readonly isList: boolean;
  readonly marks: readonly Mark[];
  /** The marks' texts, as they stand on the page before the field's own operations. */
  readonly texts: readonly string[];
  /** Those of the first mark. */
  readonly element: Element;
  readonly attribute: string | undefined;
  /** The label or the JSON key that comes with it. */
  readonly label?: string;
  /** The name that discovery gives it. */
  readonly role?: string;
  /** Whether like elements under other parents go on with the list. */
  readonly isPart?: boolean;
}

export type Notes = Pick<PageValue, "label" | "role" | "isPart">;

/** There is none without a mark. */
export function pageValue(scope: Element, found: Mark | readonly Mark[] | undefined, notes: Notes = {}): PageValue[] {
  const marks = [found ?? []].flat();
  const [first] = marks;
  if (!first) return [];
  const texts = marks.map(({ value }) => String(value));
  return [{ ...notes, scope, isList: !(found instanceof Mark), marks, texts, element: first.element, attribute: first.attribute }];
}

/** A value's text in a form that two spellings of it share. */
export const foldedText: (value: PageValue) => string = memo(({ texts }) => texts.map(squash).join("\n"));

export function isSameText(one: PageValue, other: PageValue): boolean {
  return foldedText(one) === foldedText(other);
}

const MAX_COMPARED_ITEMS = 20;
const PICTURE_SIZE = /-\d+x\d+(?=\.\w{3,4}$)/;

/** Whether one is the other with a little more, as a title with the site's name, a picture with its size, or a longer list. */
export function isVariant(one: PageValue, other: PageValue): boolean {
  const [less, more] = foldedText(one).length < foldedText(other).length ? [one, other] : [other, one];
  const [short, long] = [foldedText(less), foldedText(more)];
  if (short.replace(PICTURE_SIZE, "") === long.replace(PICTURE_SIZE, "")) return true;
  if (!one.isList) return short.length > 5 && short.length > 0.4 * long.length && long.includes(short);
  const isAlmostAsLong = short.length > 0.8 * long.length && less.texts.length > 0.7 * more.texts.length;
  return isAlmostAsLong && less.texts.slice(0, MAX_COMPARED_ITEMS).every((text) => long.includes(squash(text)));
}

/** Whether two values come from one element, read the same way. */
export function coincide(one: PageValue, other: PageValue): boolean {
  return one.scope === other.scope && one.attribute === other.attribute && overlaps(one.element, other.element) && isVariant(one, other);
}
