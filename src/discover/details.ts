import { groupBy } from "../common/collections.ts";
import type { Element, Page } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText } from "../page/boilerplate.ts";
import { hasText, isHeading, lineOf, linkShare, outermost, sizeOf, withinAny } from "../page/content.ts";
import { headlineOf, headlineText } from "../page/headline.ts";
import { labelledValuesIn, labelledValuesOn } from "../page/labels.ts";
import { fieldNamedBy, wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { typeOf, type ValueType } from "../page/value-types.ts";
import { escapeRegex } from "../schema/regex.ts";
import { linkedDataFields, metaFields, type DeclaredField } from "./declared.ts";
import { numberMark, spellingOf, textMark } from "./marks.ts";
import { freeName } from "./names.ts";
import { offerAmong, pricesOf } from "./prices.ts";
import { singleValues, type SingleValue } from "./single-values.ts";
import { valueLists } from "./value-lists.ts";

const MAX_LISTS = 5;
/** Values that no label names fill a page's fields up to this number, and get the least number in any case. */
const ROOM = 12;
const MIN_UNLABELLED = 3;
/** The best value for each of these is kept, however many others score higher. */
const USUAL_FIELDS = ["title", "author", "description", "date"];
const MAX_LABELLED = 40;
/** The inducer finds the rest of a longer list from its first items. */
export const MAX_ITEMS = 200;
/** The subject's price stands within so many elements of its headline. */
const PRICE_REACH = 600;
/** Two values as short as this may agree by chance, as a width and a height do. */
const MAX_COINCIDENCE = 6;

function discussionsOn(page: Page): Element[] {
  const start = headlineOf(page)?.index ?? 0;
  return page.elements.filter((element) => element.index > start && sizeOf(element) > 200 && hasRole(element, wordsFor("discussion")));
}

/** The headline or, where every page has the same one, the first heading that differs. */
export function titleOf(page: Page, others: readonly Page[] = []): Mark | undefined {
  const headline = headlineOf(page);
  const isOwn = (heading: Element): boolean => !inBoilerplate(heading) && !isTemplateText(lineOf(heading), others);
  const differing =
    others.length > 0 ? page.elements.find((element) => isHeading(element) && hasText(element) && isOwn(element)) : undefined;
  const title = headline && isOwn(headline) ? headline : (differing ?? headline);
  return title && textMark(title, headlineText(title));
}

/** A field, with the names that it may go by. */
export interface Detail {
  readonly names: readonly string[];
  readonly value: Mark | readonly Mark[];
  /** A number as the page spells it. */
  readonly spelt?: Mark;
  readonly label?: string | undefined;
}

/** A price, a rating or a count is given as a number. `type` is what its name says that it is. */
function detailOf(names: readonly string[], value: Detail["value"], type?: ValueType): Detail {
  const number = value instanceof Mark ? numberMark(value, type) : undefined;
  return number && value instanceof Mark ? { names, value: number, spelt: value } : { names, value };
}

function declaredDetail([name, value]: DeclaredField): Detail {
  const names = [name, `meta_${name}`];
  return /(?:price|rating_value|count)$/.test(name) ? detailOf(names, value, "number") : { names, value };
}

/** The subject's price, which is the first after its headline. Its text keeps the currency. */
function priceDetails(page: Page, skips: (element: Element) => boolean): Detail[] {
  const from = headlineOf(page)?.index ?? 0;
  const isSubjects = (element: Element): boolean => !inBoilerplate(element) && !skips(element) && linkShare(outermost(element)) < 1;
  const near = page.elements.slice(from, from + PRICE_REACH).filter((element) => hasText(element) && isSubjects(element));
  const { price, oldPrice } = pricesOf(offerAmong(near));
  if (!price) return [];
  return [
    detailOf(["price"], price),
    { names: ["price_text"], value: spellingOf(price) },
    ...(oldPrice ? [detailOf(["old_price"], oldPrice)] : []),
  ];
}

/** The best picture, the best logo, the labelled values, and as many others as there is room for. */
function bestOf(values: readonly SingleValue[], room: number): SingleValue[] {
  const images = values.filter(({ isImage }) => isImage);
  const pictures = [...groupBy(images, ({ names }) => names[0]).values()].flatMap((alike) => alike.slice(0, 1));
  const labelled = values.filter(({ label }) => label !== undefined).slice(0, MAX_LABELLED);
  // An amount that is neither the price nor labelled is an instalment, a saving or another thing's price.
  const others = values.filter(({ isImage, label, mark }) => !isImage && label === undefined && typeOf(String(mark.value)) !== "price");
  const namesField = (field: string, { names: [name = ""] }: SingleValue): boolean =>
    name.split("_").some((word) => fieldNamedBy(word) === field);
  const usual = USUAL_FIELDS.flatMap((field) => others.find((value) => namesField(field, value)) ?? []);
  const kept = new Set([...pictures, ...labelled, ...usual, ...others.slice(0, Math.max(MIN_UNLABELLED, room - labelled.length))]);
  return values.filter((value) => kept.has(value));
}

/** What a reader sees of the page's subject. */
function shownDetails(page: Page, others: readonly Page[], records: readonly Element[]): Detail[] {
  const apart = [...records, ...discussionsOn(page)];
  const isApart = withinAny(page, apart);
  const title = titleOf(page, others);
  const prices = priceDetails(page, isApart);
  const labels = labelledValuesOn(page).filter(({ isSure }) => isSure);
  const rows = new Set(labels.flatMap(({ labelElement: { parent } }) => (parent && parent.tag !== "p" ? outermost(parent) : [])));
  const lists = valueLists(page, others, (element) => isApart(element) || rows.has(element), MAX_LISTS);

  const listed = lists.flatMap(({ items }) => items).filter((item) => item.tag === "li" && labelledValuesIn(item).length === 0);
  // What a headline holds beside the title, such as a year, may be a field.
  const wholeTitle = title && title.value === lineOf(title.element) ? title : undefined;
  const read = [wholeTitle ?? [], ...prices.map(({ value }) => value)].flat().map(({ element }) => element);
  const values = singleValues(page, others, withinAny(page, [...apart, ...listed, ...read]));
  return [
    ...(title ? [{ names: ["title"], value: title }] : []),
    ...prices,
    ...bestOf(values, ROOM - 2 * lists.length).map(({ names, mark, label }) => ({
      ...detailOf(names, mark, names[0] === "rating" ? "rating" : undefined),
      label,
    })),
    ...lists.map(({ name, items }) => ({
      names: [name, `other_${name}`],
      value: items.slice(0, MAX_ITEMS).flatMap((item) => textMark(item) ?? []),
    })),
  ];
}

/** The fields of a page about one thing, by name. `others` are pages of its template, and `records` are read apart. */
export function detailsOf(page: Page, others: readonly Page[], records: readonly Element[]): Map<string, Detail> {
  const details = new Map<string, Detail>();
  const seen = new Map<string, string>();
  for (const detail of [...shownDetails(page, others, records), ...[...linkedDataFields(page), ...metaFields(page)].map(declaredDetail)]) {
    const text = JSON.stringify([detail.value].flat().map(({ value }) => value));
    const twin = seen.get(text);
    const isCopy = twin !== undefined && (twin === detail.names[0] || (text.length > MAX_COINCIDENCE + 4 && detail.label === undefined));
    const title = String([details.get("title")?.value].flat()[0]?.value);
    const isTitleAgain = detail.names[0] === "title" && new RegExp(`^\\["${escapeRegex(title)} [|–—-] `).test(text);
    if (isCopy || isTitleAgain || text === "[]") continue;
    const name = freeName(detail.names, details);
    seen.set(text, name);
    details.set(name, detail);
  }
  return details;
}
