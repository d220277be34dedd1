import { groupBy } from "../../common/collections.ts";
import { columnsOf } from "../../discover/columns.ts";
import { linkedDataFields } from "../../discover/declared.ts";
import { detailsOf } from "../../discover/details.ts";
import { addressMark, attributeMark, imageMark, textMark } from "../../discover/marks.ts";
import { nameFields } from "../../discover/naming.ts";
import { isAbsoluteLink } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { childElements, elementsWithin, type Element, type Page } from "../../dom/tree.ts";
import { means } from "../../lexicon/index.ts";
import { Mark } from "../../locate/mark.ts";
import { hasText, lineOf, ownLine, ownSize, sizeOf } from "../../page/content.ts";
import { labelledValuesIn } from "../../page/labels.ts";
import { withoutNested } from "../../page/repeats.ts";
import { isBare, kindOf } from "../../page/similarity.ts";
import { shapeOf } from "../../schema/shape.ts";
import type { OldField } from "../diagnose/old-field.ts";
import { isSameText, isVariant, pageValue, type PageValue } from "../page-value.ts";
import { placeOf, wordsRound } from "./setting.ts";
import { intrudersIn } from "./traits.ts";
import { movedAttributes } from "./twins.ts";

const detailsOn = memo((page: Page) => detailsOf(page, [], []));

/** By scope, what discovery finds there, under the names that it gives: a page's fields, or the columns of records. */
const discoveredIn = memo((scopes: readonly Element[]) => {
  const values = [...groupBy(scopes, ({ page }) => page)].flatMap(([page, own]) =>
    [...(own[0]?.parent ? nameFields(columnsOf(own), own) : detailsOn(page))].flatMap(([role, { kind, marks }]) =>
      own.flatMap((scope, at) => pageValue(scope, kind === "list" ? marks.get(at) : marks.get(at)?.[0], { role })),
    ),
  );
  return groupBy(values, ({ scope }) => scope);
});

/** A value in one of some scopes, with the name that discovery gives it or its text elsewhere. */
export function withRole(value: PageValue, scopes: readonly Element[]): PageValue {
  const isSame = (other: PageValue): boolean =>
    (value.isList ? isVariant(value, other) : isSameText(value, other)) ||
    (value.attribute !== undefined && other.attribute === value.attribute && other.element === value.element);
  return { ...value, role: discoveredIn(scopes).get(value.scope)?.find(isSame)?.role };
}

/** The attributes that could hold a value. A page's own `data-` ones are mostly ids, so it takes the old values or the field's name. */
function attributeMarks(element: Element, { isLink, oldValues: [model], vocabulary }: OldField, moved: readonly string[]): Mark[] {
  if (isLink && element.tag === "img") return [imageMark(element) ?? []].flat();
  const usual = isLink ? ["href", "content"] : ["datetime", "content"];
  const isNamedFigure = (name: string): boolean =>
    name.startsWith("data-") && Boolean(vocabulary.coverage([name.slice(5)])) && model.texts.every((text) => /\d/.test(text));
  const names = element.attrs
    .map(({ name }) => name)
    .filter((name) => [...usual, ...moved, model.attribute].includes(name) || isNamedFigure(name));
  return names.flatMap((name) => attributeMark(element, name) ?? []);
}

/** An element's text, and the part that is its own where it holds other elements. */
function textMarks(element: Element): Mark[] {
  const [size, children] = [sizeOf(element), childElements(element)];
  if (children.some((child) => sizeOf(child) === size)) return [];
  const whole = children.some(isStruck) ? [] : [lineOf(element)];
  const own = ownSize(element) > 0 && ownSize(element) < size ? [ownLine(element)] : [];
  return [...whole, ...own].flatMap((text) => textMark(element, text) ?? []);
}

function singleValues(scope: Element, field: OldField, isShown: (element: Element) => boolean, moved: readonly string[]): PageValue[] {
  const labelled = field.isLink ? [] : labelledValuesIn(scope);
  const inline = labelled.filter(({ element, text }) => text !== lineOf(element));
  const labels = labelled.filter(({ isSure }) => isSure).map(({ labelElement }) => labelElement);
  const skipped = new Set([...inline.map(({ element }) => element), ...labels]);
  const marks = elementsWithin(scope).flatMap((element) => [
    ...(isShown(element) && !skipped.has(element) ? textMarks(element) : []),
    ...attributeMarks(element, field, moved),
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

/** Like elements under like parents, those of one class anywhere, and those of one parent by themselves. */
function lists(scope: Element, field: OldField, isShown: (element: Element) => boolean, moved: readonly string[]): PageValue[] {
  const elements = elementsWithin(scope).filter((element) => element !== scope);
  const inAttributes = field.isLink || moved.length > 0 ? elements.flatMap((element) => attributeMarks(element, field, moved)) : [];
  const marks = [...elements.filter(isShown).flatMap((element) => textMark(element) ?? []), ...inAttributes];
  const byDescent = [...groupBy(marks, descentOf).values()];
  const byKind = [...groupBy(marks, ({ element, attribute }) => `${attribute} ${kindOf(element)}`).values()];
  const scattered = byKind.filter((all) => !all.some(({ element }) => isBare(element)) && new Set(all.map(descentOf)).size > 1);
  const wholes = [...byDescent, ...scattered].flatMap((all) => {
    const outer = new Set(withoutNested(all.map(({ element }) => element)));
    const items = all.filter(({ element }) => outer.has(element));
    return pageValue(scope, items);
  });
  const parts = byDescent.flatMap((all) =>
    [...groupBy(all, ({ element }) => element.parent).values()].filter(({ length }) => length > 1 && length < all.length),
  );
  return [...wholes, ...parts.flatMap((items) => pageValue(scope, items, { isPart: true }))];
}

function isPicture(value: PageValue): boolean {
  const isNamed = value.element.tag !== "a" && wordsRound(value)[0].some((word) => means(word, "image"));
  return value.element.tag === "img" || isNamed || value.texts.some((text) => /\.(?:jpe?g|png|gif|webp|avif)\b/i.test(text));
}

/** A text without the bullet, or the word for "by", that opens it. */
function withoutLeadIn(text: string, { vocabulary }: OldField): string {
  if (!vocabulary.coverage(["author"])) return text.replace(/^(?:[·•▢▪] ?|[–*-] )/, "");
  const words = text.split(" ");
  const count = [2, 1].find((length) => length < words.length && means(words.slice(0, length).join(" "), "by"));
  return words.slice(count).join(" ");
}

/** Spells a mark as the old values were spelt: an address absolute or not, a text without its lead-in, an item without its badge. */
const spellingOf = memo((field: OldField): ((mark: Mark) => Mark | undefined) => {
  const isAbsolute = field.texts.every(isAbsoluteLink);
  const dropsLeadIn = field.texts.every((text) => withoutLeadIn(text, field) === text);
  const isOwnPart = ({ element, value }: Mark): boolean => value === ownLine(element) && value !== lineOf(element);
  const dropsBadges = field.oldValues.some(({ isList, marks }) => isList && marks.some(isOwnPart));
  return (mark) => {
    const { element, attribute } = mark;
    const text = (dropsBadges && attribute === undefined && hasText(element) && ownLine(element)) || String(mark.value);
    if (!field.isLink) return new Mark(element, dropsLeadIn ? withoutLeadIn(text, field) : text, attribute);
    const isAddress = attribute === "href" || element.tag === "img" || shapeOf(text) === "url";
    if (!isAddress || /^(?:#|javascript:|data:)/.test(text)) return undefined;
    if (attribute === undefined || element.tag === "meta") return mark;
    return isAbsolute ? addressMark(element, attribute, text) : attributeMark(element, attribute);
  };
});

/** Every value in one of some scopes that could take a field's place, by a key that is equal for one place in all scopes of a template. */
export function candidatesIn(scope: Element, scopes: readonly Element[], field: OldField): Map<string, PageValue> {
  const [model] = field.oldValues;
  const longest = 6 * Math.max(...field.texts.map(({ length }) => length)) + 80;
  const isShown = (element: Element): boolean => !field.isLink && hasText(element) && sizeOf(element) <= longest;
  // A redesign often changes how addresses are spelt, but a picture stays a picture.
  const likeOld = (value: PageValue): PageValue[] => {
    if (field.isLink && isPicture(value) !== isPicture(model)) return [];
    const intruders = intrudersIn(value, field);
    const marks = value.marks.flatMap((mark) => (intruders.includes(mark) ? [] : (spellingOf(field)(mark) ?? [])));
    return pageValue(scope, model.isList ? marks : marks[0], value);
  };
  const declared = scope.parent ? [] : linkedDataFields(scope.page).flatMap(([label, found]) => pageValue(scope, found, { label }));
  const values = [
    ...(model.isList ? lists : singleValues)(scope, field, isShown, movedAttributes(field)(scopes)),
    ...declared.filter(({ isList }) => isList === model.isList),
  ];
  const byPlace = groupBy(values.flatMap(likeOld), placeOf);
  const placed = [...byPlace].flatMap(([place, same]) => same.map((value, at) => [`${place} #${at}`, withRole(value, scopes)] as const));
  // A discovered column follows a value through the states of a record, such as a sale, in which its place differs.
  const discovered = (discoveredIn(scopes).get(scope) ?? []).filter(
    (value) => (model.isList || !value.isList) && (field.isLink || shapeOf(value.texts[0] ?? "") !== "url"),
  );
  return new Map([...discovered.flatMap(likeOld).map((value) => [`column ${value.role}`, value] as const), ...placed]);
}
