import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, attribute, descendants, overlaps, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText } from "../page/boilerplate.ts";
import { hasText, isHeading, lineOf, linkShare, sizeOf } from "../page/content.ts";
import { labelOf } from "../page/labels.ts";
import { withoutNested } from "../page/repeats.ts";
import { isBare, kindOf } from "../page/similarity.ts";
import { LENGTH, scoreBy, SHARE, VALUE_LIST_WEIGHTS } from "../weights/discovery.ts";
import { marksOf, pageField, type Field } from "./field.ts";
import { textMark } from "./marks.ts";
import { microdataName } from "./names.ts";
import { givenListName, namesOf, PROSE } from "./naming.ts";

const MAX_LISTS = 5;
/** The inducer finds the rest of a longer list from its first items. */
export const MAX_ITEMS = 200;
/** An item with more elements than this is a record or a section. */
const MAX_ITEM = 60;

function isItem(element: Element): boolean {
  if (/^(?:li|p|tr)$/.test(element.tag)) return true;
  const hasTwin = [element.previous, element.next].some((sibling) => sibling && kindOf(sibling) === kindOf(element));
  const isMarkedUp = !isBare(element) || (element.tag === "a" && labelAround(element) !== undefined);
  return hasTwin && isMarkedUp && !isHeading(element) && !isCell(element);
}

/** Items of one list share a key, also where subheadings split the list. */
function listKey(item: Element): string {
  const holder = ancestors(item).find((above) => !isBare(above) || attribute(above, "id") !== undefined);
  const property = microdataName(item) ?? (item.tag === "a" ? labelAround(item) : undefined);
  return property ? `${item.tag} ${property}` : `${holder && kindOf(holder)} ${item.parent?.tag} ${kindOf(item)}`;
}

function labelAround({ parent }: Element): string | undefined {
  return parent && sizeOf(parent) < 2 * LENGTH.paragraph ? labelOf(parent) : undefined;
}

/** Links alone are a menu or a table of contents, unless they are as short as tags. */
function isMenu(items: readonly Element[]): boolean {
  const jumps = (item: Element): boolean => [item, ...descendants(item)].some((link) => attribute(link, "href")?.startsWith("#"));
  const areLinks = share(items, (item) => linkShare(item) > SHARE.nearlyAll) > SHARE.nearlyAll;
  return areLinks && (sum(items, sizeOf) > LENGTH.word * items.length || items.every(jumps));
}

/** A list that every page has word for word is the site's. */
function isList(items: readonly Element[], others: readonly Page[]): boolean {
  const [first, second] = items;
  if (!first || !second || (first.tag === "p" && sum(items, sizeOf) <= LENGTH.phrase)) return false;
  const holdsOneValue = (item: Element): boolean =>
    item.end - item.index < MAX_ITEM && !descendants(item).some(({ tag }) => /^(?:li|time|h[12]|table|article)$/.test(tag));
  return (
    share(items, holdsOneValue) > SHARE.most &&
    new Set(items.map(lineOf)).size > SHARE.half * items.length &&
    share(items, (item) => isTemplateText(lineOf(item), others)) < SHARE.most &&
    !isMenu(items)
  );
}

/** What counts or sets off an item, such as `Step 2`, `2.` or a bullet. A bare number may be an amount. Its figure is the first group. */
const COUNTER = /^(?!\d+ )(?:(?:\p{L}+ )?(\d+)(?:[.:)](?!\d))?|[·•]) ?(?=\p{Lu}|(?<= ))/u;

/** The items' texts, without the bullets or the running numbers that all of them start with. */
function itemMarks(items: readonly Element[]): Mark[] {
  const counters = items.map((item) => COUNTER.exec(lineOf(item)));
  const areCounted = items.length > 2 && counters.every((counter, at) => counter && Number(counter[1] ?? at + 1) === at + 1);
  return items.flatMap((item, at) => textMark(item, lineOf(item).slice(areCounted ? counters[at]?.[0].length : 0)) ?? []);
}

function scoreOf(list: Field): number {
  const items = marksOf(list).map(({ element }) => element);
  return scoreBy(VALUE_LIST_WEIGHTS, {
    text: Math.log2(Math.min(sum(items, sizeOf), LENGTH.passage)),
    count: Math.log2(Math.min(items.length, 8)),
    microdata: microdataName(list.first.element) !== undefined,
    listItems: list.first.element.tag === "li",
    named: givenListName(list) !== undefined,
    links: sum(items, linkShare) / items.length,
  });
}

/** A page has one running text, and the wrappers of a list's items are no second list. */
function repeats(list: Field, better: Field): boolean {
  const isNested = overlaps(list.first.element, better.first.element) && marksOf(list).length === marksOf(better).length;
  return isNested || [list, better].every((own) => namesOf(own)[0] === PROSE);
}

/** The best lists of values in a page's content, such as features, steps, tags and paragraphs, in page order. */
export function valueLists(page: Page, others: readonly Page[], skips: (element: Element) => boolean): Field[] {
  const candidates = page.elements.filter((element) => hasText(element) && !inBoilerplate(element) && !skips(element) && isItem(element));
  const groups = [...groupBy(candidates, listKey).values()].map(withoutNested);
  const lists = groups
    .filter((items) => isList(items, others))
    .flatMap((items) => pageField(itemMarks(items.slice(0, MAX_ITEMS)), { label: items[0] && labelAround(items[0]) }));
  const kept: Field[] = [];
  for (const list of ranked(lists, scoreOf)) if (kept.length < MAX_LISTS && !kept.some((better) => repeats(list, better))) kept.push(list);
  return ranked(kept, ({ first }) => -first.element.index);
}
