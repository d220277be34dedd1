import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { ancestors, attribute, contains, descendants, type Element, type Page } from "../dom/tree.ts";
import { inBoilerplate, isTemplateText } from "../page/boilerplate.ts";
import { childrenWithText, hasText, lineOf, linkShare, sizeOf } from "../page/content.ts";
import { headingsBefore } from "../page/headline.ts";
import { labelOf } from "../page/labels.ts";
import { containsAny, MARKUP } from "../lexicon/index.ts";
import { withoutNested } from "../page/repeats.ts";
import { isBare, kindOf } from "../page/similarity.ts";
import { scoreBy, VALUE_LIST_WEIGHTS } from "../weights/discovery.ts";
import { classWord, microdataName, plural, pluralAmong, snakeCase } from "./names.ts";

/** Like elements that each hold one value: features, steps, tags, paragraphs. */
export interface ValueList {
  readonly name: string;
  readonly items: Items;
}

type Items = readonly [Element, ...Element[]];

const PROSE = "paragraphs";
/** An item with more elements than this is a record or a section. */
const MAX_ITEM = 60;
const MAX_TAG = 20;

function isValueItem(element: Element): boolean {
  if (/^(?:li|p|tr)$/.test(element.tag)) return true;
  const hasTwin = [element.previous, element.next].some((sibling) => sibling && kindOf(sibling) === kindOf(element));
  const isMarkedUp =
    !isBare(element) || microdataName(element) !== undefined || (element.tag === "a" && labelAround(element) !== undefined);
  return hasTwin && isMarkedUp && !/^(?:h[1-6]|t[dh])$/.test(element.tag);
}

function labelAround({ parent }: Element): string | undefined {
  return parent && sizeOf(parent) < 400 ? labelOf(parent) : undefined;
}

const isRunningText = memo(
  (holder: Element) => sum(childrenWithText(holder), (child) => (child.tag === "p" ? sizeOf(child) : 0)) > 0.3 * sizeOf(holder),
);

/** Whether an item is in a list that the writer put between paragraphs. */
function isInRunningText(item: Element): boolean {
  const list = item.parent;
  return item.tag === "li" && list?.parent !== undefined && !classWord([item, list]) && isRunningText(list.parent);
}

/** Items of one list share a key, also where subheadings split the list. In running text, each list is a subject of its own. */
function listKey(item: Element): string {
  const { parent = item } = item;
  const property = microdataName(item) ?? (item.tag === "a" ? labelAround(item) : undefined);
  if (property) return `${item.tag} ${property}`;
  const holder = ancestors(item).find((above) => !isBare(above) || attribute(above, "id") !== undefined) ?? parent;
  return `${kindOf(holder)} ${parent.tag} ${kindOf(item)} ${isInRunningText(item) ? parent.index : ""}`;
}

/** Links alone are a menu or a table of contents, unless they are as short as tags. */
function isMenu(items: Items): boolean {
  const jumps = (item: Element): boolean => [item, ...descendants(item)].some((link) => attribute(link, "href")?.startsWith("#"));
  return share(items, (item) => linkShare(item) > 0.9) > 0.9 && (sum(items, sizeOf) > MAX_TAG * items.length || items.every(jumps));
}

function areValues(items: readonly Element[]): items is Items {
  const holdsOneValue = (item: Element): boolean =>
    item.end - item.index < MAX_ITEM && !descendants(item).some(({ tag }) => /^(?:li|time|h[12]|table|article)$/.test(tag));
  if (items.length < 2 || (items[0]?.tag === "p" && sum(items, sizeOf) <= 60)) return false;
  return share(items, holdsOneValue) > 0.8 && new Set(items.map(lineOf)).size > 0.6 * items.length;
}

/** A list that every page has word for word is the site's. One under a heading that no other page has is this page's alone. */
function isField(items: Items, others: readonly Page[]): boolean {
  const heading = isInRunningText(items[0]) && others.length > 0 ? headingsBefore(items[0]).at(-1) : undefined;
  const isShared = !heading || others.some((page) => isTemplateText(lineOf(heading), [page]));
  return isShared && !isMenu(items) && share(items, (item) => isTemplateText(lineOf(item), others)) < 0.8;
}

/** The nearest heading or, for a list in several parts, the one above its subheadings. */
function headingName(items: Items): string | undefined {
  const headings = headingsBefore(items[0])
    .filter(({ tag }) => tag !== "h1")
    .toReversed();
  const [heading] = items[0].parent === items.at(-1)?.parent ? headings : ranked(headings.slice(0, 2), ({ tag }) => -Number(tag[1]));
  return heading && lineOf(heading).split(" ").length <= 3 ? snakeCase(lineOf(heading)) : undefined;
}

/** What the markup or a label calls a list. */
function givenName([first]: Items): string | undefined {
  const around = [first, ...ancestors(first).slice(0, 3)];
  return snakeCase(labelAround(first) ?? "") ?? pluralAmong(around, MARKUP.item) ?? around.slice(0, 3).map(microdataName).find(Boolean);
}

function valueListName(items: Items): string {
  const [first] = items;
  const given = givenName(items);
  if (given) return containsAny(given, MARKUP.prose) ? PROSE : plural(given);
  if (first.tag !== "p") return headingName(items) ?? plural(classWord([first, first.parent ?? first]) ?? "item");
  const isOneSection = !first.page.elements.slice(first.index, items.at(-1)?.index).some(({ tag }) => tag === "h2");
  return (isOneSection ? headingName(items) : undefined) ?? PROSE;
}

function scoreOf(items: Items): number {
  return scoreBy(VALUE_LIST_WEIGHTS, {
    text: Math.log2(Math.min(sum(items, sizeOf), 1000)),
    count: Math.log2(Math.min(items.length, 8)),
    microdata: microdataName(items[0]) !== undefined,
    listItems: items[0].tag === "li",
    named: givenName(items) !== undefined,
    links: sum(items, linkShare) / items.length,
  });
}

function repeats({ name, items: [ours], items }: ValueList, better: ValueList): boolean {
  const [theirs] = better.items;
  const isNested = ours !== undefined && theirs !== undefined && (contains(ours, theirs) || contains(theirs, ours));
  return (name === PROSE && better.name === PROSE) || (isNested && items.length === better.items.length);
}

/** At most `count` lists of values in a page's content, in page order. */
export function valueLists(page: Page, others: readonly Page[], skips: (element: Element) => boolean, count: number): ValueList[] {
  const candidates = page.elements.filter(
    (element) => hasText(element) && !inBoilerplate(element) && !skips(element) && isValueItem(element),
  );
  const groups = [...groupBy(candidates, listKey).values()].map((items): readonly Element[] => withoutNested(items)).filter(areValues);
  const lists = ranked(groups, scoreOf)
    .slice(0, 8 * count)
    .filter((items) => isField(items, others))
    .map((items) => ({ name: valueListName(items), items }));
  const distinct = lists.filter((list, at) => !lists.slice(0, at).some((better) => repeats(list, better)));
  return distinct.slice(0, count).sort((a, b) => a.items[0].index - b.items[0].index);
}
