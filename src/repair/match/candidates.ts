import { groupBy } from "../../common/collections.ts";
import { linkedDataFields } from "../../discover/declared.ts";
import { addressMark, attributeMark, imageMark, textMark } from "../../discover/marks.ts";
import { isStruck } from "../../dom/struck.ts";
import { childElements, elementsWithin, type Element } from "../../dom/tree.ts";
import type { Mark } from "../../locate/mark.ts";
import { hasText, lineOf, ownLine, ownSize, sizeOf } from "../../page/content.ts";
import { labelledValuesIn } from "../../page/labels.ts";
import { means } from "../../lexicon/index.ts";
import { withoutNested } from "../../page/repeats.ts";
import { isBare, kindOf } from "../../page/similarity.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { coincide, foldedText, isVariant, pageValue, type PageValue } from "../page-value.ts";
import { surroundingsOf } from "./surroundings.ts";

/** What sort of value could take an old one's place. */
export interface ValueSort {
  readonly isList: boolean;
  /** For an address, how the old page spelt it. */
  readonly link: "absolute" | "relative" | undefined;
  readonly attribute: string | undefined;
  /** The words for the field. */
  readonly vocabulary: Vocabulary;
  readonly hasDigits: boolean;
  /** The most characters that one value may have. */
  readonly longest: number;
  /** Whether the old items were read without the badges inside them. */
  readonly isOwnText: boolean;
  /** Whether the old values had no bullet or "By" before them. */
  readonly dropsLeadIn: boolean;
}

/** A text without the bullet, or the word for "by", that opens it. */
export function withoutLeadIn(text: string, vocabulary: Vocabulary): string {
  if (!vocabulary.coverage(["author"])) return text.replace(/^(?:[·•▢▪] ?|[–*-] )/, "");
  const words = text.split(" ");
  const count = [2, 1].find((length) => length < words.length && means(words.slice(0, length).join(" "), "by"));
  return words.slice(count).join(" ");
}

/** The attributes that could hold a value. Of a page's own `data-` ones, which are mostly ids, only figures that are named like the field. */
function attributeNames(element: Element, { link, attribute, vocabulary, hasDigits }: ValueSort): (string | undefined)[] {
  const names = element.attrs.map(({ name }) => name);
  if (element.tag === "meta") return ["content", attribute];
  if (link) return element.tag === "img" ? [imageMark(element)?.attribute] : ["href", attribute];
  const named = names.filter((name) => name.startsWith("data-") && vocabulary.coverage([name.slice(5)]));
  return ["datetime", "content", attribute, ...(hasDigits ? named : [])];
}

function attributeMarks(element: Element, sort: ValueSort): Mark[] {
  const markOf = sort.link === "absolute" && element.tag !== "meta" ? addressMark : attributeMark;
  return [...new Set(attributeNames(element, sort))].flatMap((name) => (name === undefined ? [] : (markOf(element, name) ?? [])));
}

function textIn(element: Element, { isOwnText, dropsLeadIn, vocabulary }: ValueSort): string {
  const text = (isOwnText && ownLine(element)) || lineOf(element);
  return dropsLeadIn ? withoutLeadIn(text, vocabulary) : text;
}

/** An element's text, and the part that is its own where it holds other elements. */
function textMarks(element: Element, sort: ValueSort): Mark[] {
  const [size, children] = [sizeOf(element), childElements(element)];
  if (size === 0 || size > sort.longest || children.some((child) => sizeOf(child) === size)) return [];
  const whole = children.some(isStruck) ? [] : [textIn(element, sort)];
  const own = ownSize(element) > 0 && ownSize(element) < size ? [ownLine(element)] : [];
  return [...whole, ...own].flatMap((text) => textMark(element, text) ?? []);
}

function singleValues(scope: Element, sort: ValueSort): PageValue[] {
  const labelled = sort.link ? [] : labelledValuesIn(scope);
  const inline = labelled.filter(({ element, text }) => text !== lineOf(element));
  const skipped = new Set([
    ...inline.map(({ element }) => element),
    ...labelled.filter(({ isSure }) => isSure).map(({ labelElement }) => labelElement),
  ]);
  const marks = elementsWithin(scope).flatMap((element) => [
    ...(sort.link || skipped.has(element) ? [] : textMarks(element, sort)),
    ...attributeMarks(element, sort),
  ]);
  return [
    ...marks.flatMap((mark) => pageValue(scope, mark)),
    ...inline.flatMap(({ element, text, label }) => pageValue(scope, textMark(element, text), { label })),
  ];
}

/** The same for like elements under like parents. Bare tags say so little that the grandparent counts too. */
function descentOf({ element, attribute }: Mark): string {
  const line = [element, element.parent ?? element];
  const grandparent = line.every(isBare) ? element.parent?.parent : undefined;
  return [attribute, ...[...line, grandparent ?? []].flat().map(kindOf)].join(" < ");
}

function withoutNestedMarks(marks: readonly Mark[]): Mark[] {
  const outer = new Set(withoutNested(marks.map(({ element }) => element)));
  return marks.filter(({ element }) => outer.has(element));
}

/** Like elements under like parents, those of one parent by themselves, and those of one class anywhere. */
function lists(scope: Element, sort: ValueSort): PageValue[] {
  const itemsOf = (element: Element): Mark | Mark[] => {
    if (sort.link) return attributeMarks(element, sort);
    return (hasText(element) && sizeOf(element) <= sort.longest && textMark(element, textIn(element, sort))) || [];
  };
  const marks = elementsWithin(scope).flatMap((element) => (element === scope ? [] : itemsOf(element)));
  const byDescent = [...groupBy(marks, descentOf).values()].map(withoutNestedMarks);
  const byParent = byDescent.flatMap((all) =>
    [...groupBy(all, ({ element }) => element.parent).values()].filter(({ length }) => length > 1 && length < all.length),
  );
  const named = marks.filter(({ element }) => !isBare(element));
  const byClass = [...groupBy(named, ({ element, attribute }) => `${attribute} ${kindOf(element)}`).values()]
    .filter((all) => new Set(all.map(descentOf)).size > 1)
    .map(withoutNestedMarks);
  return [
    ...[...byDescent, ...byClass].flatMap((items) => pageValue(scope, items)),
    ...byParent.flatMap((items) => pageValue(scope, items, { isPart: true })),
  ];
}

/** A discovered value as a field of this sort would read it. */
function asSort(value: PageValue, sort: ValueSort): PageValue[] {
  const { scope, element, elements, attribute, role } = value;
  if ((attribute !== undefined && element.tag !== "meta") || sort.link || (value.isList && !sort.isList)) return [];
  const texts = value.texts.map((text) => (sort.dropsLeadIn ? withoutLeadIn(text, sort.vocabulary) : text));
  return [{ scope, element, elements, attribute, role, texts, isList: sort.isList }];
}

/** The name that discovery gives a value, or its text elsewhere. */
export function roleOf(value: PageValue, discovered: readonly PageValue[]): string | undefined {
  const isSameLink = (other: PageValue): boolean =>
    value.attribute !== undefined && other.attribute === value.attribute && other.element === value.element;
  const isSameText = (other: PageValue): boolean => (value.isList ? isVariant(value, other) : foldedText(other) === foldedText(value));
  return discovered.find((other) => isSameText(other) || isSameLink(other))?.role;
}

/** Every value of a sort in a scope, by a key that is equal for one place in all scopes of a template. */
export function candidatesIn(scope: Element, sort: ValueSort, discovered: readonly PageValue[]): Map<string, PageValue> {
  const declared = scope.parent ? [] : linkedDataFields(scope.page).flatMap(([label, found]) => pageValue(scope, found, { label }));
  const values = [
    ...(sort.isList ? lists(scope, sort) : singleValues(scope, sort)),
    ...declared.filter(({ isList }) => isList === sort.isList),
  ];
  const byPlace = groupBy(
    values.map((value) => ({ ...value, role: roleOf(value, discovered) })),
    (value) => surroundingsOf(value).place,
  );
  const placed = [...byPlace].flatMap(([place, same]) => same.map((value, at): [string, PageValue] => [`${place} #${at}`, value]));
  // A discovered column follows a value through the states of a record, such as a sale, in which its place differs.
  const columns = discovered.flatMap((found): [string, PageValue][] => {
    const twin = placed.find(
      ([, value]) =>
        value.role === found.role && value.attribute === found.attribute && (value.element === found.element || coincide(value, found)),
    );
    const [value] = twin ? [twin[1]] : asSort(found, sort);
    return value ? [[`column ${found.role}`, value]] : [];
  });
  return new Map([...columns, ...placed]);
}
