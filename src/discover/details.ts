import { memo } from "../dom/memo.ts";
import { ancestors, attribute, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../values/mark.ts";
import { inFrame, lineOf, linkShare, ownSize, sizeOf, withinAny, withWrappers } from "./content.ts";
import { factsIn } from "./facts.ts";
import { valueLists } from "./lists.ts";
import { linkedDataFields, metaFields, type Field } from "./metadata.ts";
import { classWord, freeName, microdataName, ROLES, snakeCase } from "./names.ts";
import { isStruck } from "./prices.ts";
import { groupBy, ranked, share } from "./tally.ts";
import { addressMark, attributeMark, imageMark, textMark, typeOf } from "./values.ts";
import { signatureOf, wordsOf } from "./words.ts";

const MAX_LISTS = 6;
const MAX_LOOSE_FIELDS = 9;
const MAX_TEXT = 1200;

const DISCUSSION = /^(comments?|reviews|respond|replies)$/;

/** The short texts and the kinds of element that a page has. */
const inventoryOf = memo((page: Page) => {
  const texted = page.elements.filter((element) => sizeOf(element) > 0 && sizeOf(element) <= MAX_TEXT);
  return { texts: new Set(texted.filter((element) => ownSize(element) > 0 || element.tag === "li").map(lineOf)), kinds: new Set(texted.map(signatureOf)) };
});

/** Whether all other pages have the element's text too, which makes it the template's. */
function isFixed(element: Element, others: readonly Page[]): boolean {
  return others.length > 0 && others.every((page) => inventoryOf(page).texts.has(lineOf(element)));
}

export function headlineOf(page: Page): Element | undefined {
  const headings = page.elements.filter((element) => element.tag === "h1" && sizeOf(element) > 0);
  const title = page.elements.find(({ tag }) => tag === "title");
  return ranked(headings, (heading) => Number(!inFrame(heading)) + Number(linkShare(heading) < 1) + Number(title !== undefined && title.children.some((text) => text.type === "text" && text.data.trim().startsWith(lineOf(heading)))))[0];
}

/** The fields that a page labels itself, so that they are the same field on any page that has them. */
export function labelledFields(page: Page, records: readonly Element[] = []): Field[] {
  const skips = withinAny(page, [...records, ...discussionsOf(page)]);
  const facts = factsIn(page.document).filter(({ labelElement }) => !skips(labelElement) && !inFrame(labelElement) && !isInSentence(labelElement));
  return [...groupBy(facts, ({ label }) => snakeCase(label))].flatMap(([name, [fact, ...more]]): Field[] => (name && more.length < 2 ? [[name, fact!.mark]] : []));
}

/** A bold lead-in to a paragraph or a tip is the writer's, not the template's. */
function isInSentence(label: Element): boolean {
  return ownSize(label.parent!) > 70 && !label.parent!.children.some((node) => node.type === "element" && node.tag === "br") || (/^(p|h[1-6])$/.test(label.tag) && signatureOf(label) === label.tag);
}

function discussionsOf(page: Page): Element[] {
  const headline = headlineOf(page)?.index ?? 0;
  return page.elements.filter((element) => element.index > headline && wordsOf(element).some((word) => DISCUSSION.test(word)) && sizeOf(element) > 60);
}

function microdataMark(element: Element): Mark | undefined {
  if (element.tag === "img") return imageMark(element);
  return element.tag === "link" ? addressMark(element, "href") : (textMark(element) ?? attributeMark(element, "content"));
}

interface Loose {
  readonly name: string;
  readonly mark: Mark;
  readonly score: number;
}

function looseField(element: Element, headline: Element | undefined, others: readonly Page[]): Loose | undefined {
  const property = attribute(element, "itemscope") === undefined ? microdataName(element) : undefined;
  const mark = property ? microdataMark(element) : textMark(element);
  if (!mark) return undefined;
  const chain = withWrappers(element);
  const near = [...chain, ...ancestors(chain.at(-1)!).slice(0, 1).filter((above) => sizeOf(above) < sizeOf(element) + 25)];
  const type = chain.some(({ tag }) => tag === "time") ? "date" : typeOf(`${mark.value}`);
  const byline = /author/.test(`${attribute(element, "rel")} ${attribute(element, "href")}`) ? "author" : undefined;
  const role = byline ?? near.flatMap((above) => wordsOf(above).toReversed()).filter((word) => ROLES.has(word)).find((word, _, words) => word !== "name" || words.length === 1);
  const fixed = isFixed(element, others);
  const varies = others.length > 0 && !fixed && others.every((page) => inventoryOf(page).kinds.has(signatureOf(element)));
  const worded = classWord(chain);
  const isByline = role === "author" || role === "byline";
  const evidence = 2 * Number(property !== undefined) + 2 * Number(type !== undefined) + Number(role !== undefined) * (isByline ? 3 : 1.5) + Number(varies) * (worded ? 1.5 : 0.8) + 0.5 * Number(worded !== undefined);
  if (evidence < 0.8 || (fixed && !property && !isByline && !type)) return undefined;
  const owner = property === "name" ? ancestors(element).map(microdataName).find(Boolean) : undefined;
  const name = type === "price" && isStruck(element) ? "old_price" : (owner ?? property ?? type ?? (isByline ? "author" : (worded ?? role)) ?? "text");
  const distance = Math.abs(element.index - (headline?.index ?? element.index)) * (element.index < (headline?.index ?? 0) ? 4 : 1);
  return { name, mark, score: evidence - Math.log10(10 + distance) / 2 };
}

/** Single values that no label names: those with microdata, a telling class or type, or a text that differs between pages. */
function looseFields(page: Page, others: readonly Page[], skips: (element: Element) => boolean): Field[] {
  const headline = headlineOf(page);
  const units = page.elements.filter((element) =>
    !skips(element) && !inFrame(element) && sizeOf(element) <= MAX_TEXT && element.tag !== "label" && (ownSize(element) > 0 || attribute(element, "itemprop") !== undefined));
  const kinds = groupBy(units, (element) => withWrappers(element).map(signatureOf).join(" ") + signatureOf(element.parent!));
  const found = [...kinds.values()].filter(({ length }) => length <= 3).flat().flatMap((element) => looseField(element, headline, others) ?? []);
  const best = [...groupBy(ranked(found, ({ score }) => score), ({ mark }) => mark.value).values()].map(([first]) => first!);
  const varied = [...groupBy(best, ({ name }) => name)].flatMap(([name, same]) => same.slice(0, name === "text" ? 4 : /price|date/.test(name) ? 1 : 2));
  return ranked(varied, ({ score }) => score).slice(0, MAX_LOOSE_FIELDS).sort((a, b) => a.mark.element.index - b.mark.element.index).map(({ name, mark }) => [name, mark]);
}

function leadImage(page: Page): Field[] {
  const from = (headlineOf(page)?.index ?? 0) - 30;
  const image = page.elements.find((element) => element.tag === "img" && element.index > from && !inFrame(element) && !/logo|avatar|icon/i.test(element.attrs.map(({ value }) => value).join()) && imageMark(element));
  return image ? [["image", imageMark(image)!]] : [];
}

/** Adds the fields that say something new, each under a name of its own. */
function distinct(fields: readonly Field[]): Map<string, Field[1]> {
  const kept = new Map<string, Field[1]>();
  const seen = new Map<string, string>();
  for (const [name, value] of fields) {
    const text = JSON.stringify([value].flat().map((mark) => `${mark.value}`));
    // Two short values may agree by chance, as a width and a height do.
    if (seen.has(text) && (text.length > 16 || seen.get(text) === name)) continue;
    seen.set(text, name);
    kept.set(freeName(name, kept), value);
  }
  return kept;
}

/** The fields of a page about one thing. `others` are pages of its template; `records` are read apart. */
export function detailFields(page: Page, others: readonly Page[], records: readonly Element[]): Map<string, Field[1]> {
  const headline = headlineOf(page);
  const title = headline && !isFixed(headline, others) ? textMark(headline) : undefined;
  const facts = labelledFields(page, records);
  const labels = factsIn(page.document).flatMap(({ labelElement, mark }) => [labelElement, ...(facts.some(([, value]) => value === mark) ? [mark.element] : [])]);
  const read = [...records, ...discussionsOf(page), ...(title ? [title.element] : [])];
  const factElements = facts.flatMap(([, value]) => [value].flat().map(({ element }) => element));
  const factRows = new Set(factElements.flatMap((element) => [element, element.parent!]));
  const skips = withinAny(page, read);
  const lists = valueLists(page, skips).filter(({ items }) => share(items, (item) => isFixed(item, others)) < 0.8 && share(items, (item) => factRows.has(item)) < 0.6).slice(0, MAX_LISTS);
  const loose = looseFields(page, others, withinAny(page, [...read, ...labels, ...factElements, ...lists.flatMap(({ items }) => items).filter((item) => sizeOf(item.parent!) > 200)]));
  const meta = metaFields(page);
  const hasImage = [...meta, ...loose].some(([name]) => name === "image");
  const listed = lists.sort((a, b) => a.items[0]!.index - b.items[0]!.index).map(({ name, items }): Field => [name, items.flatMap((item) => textMark(item) ?? [])]);
  const visible = [...(title ? [["title", title] as const] : []), ...loose, ...facts, ...listed, ...(hasImage ? [] : leadImage(page))];
  const hidden = [...linkedDataFields(page), ...meta].map(([name, value]): Field => [visible.some(([other]) => other === name) ? `meta_${name}` : name, value]);
  return distinct([...visible, ...hidden].filter(([, value]) => [value].flat().length > 0));
}
