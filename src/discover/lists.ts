import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { ancestors, attribute, contains, descendants, type Element, type Page } from "../dom/tree.ts";
import { lineOf, linkShare, sizeOf } from "./content.ts";
import { isFixed } from "./contrast.ts";
import { headingsBefore, inFrame } from "./frame.ts";
import { isBare, roleWords, signatureOf } from "./markup.ts";
import { classWord, microdataName, plural, snakeCase } from "./names.ts";

/** Like elements that each hold one value: features, steps, tags, paragraphs. */
interface ValueList {
  readonly name: string;
  readonly items: readonly Element[];
}

const PROSE = "paragraphs";
/** Class words that name a list better than the heading above it does. */
const ITEM_WORDS =
  /^(feature|highlight|benefit|tag|genre|author|ingredient|instruction|direction|step|note|requirement|skill|answer|question)s?$/;
/** An item with more elements than this is a record or a section. */
const MAX_ITEM = 60;

function isNamed(element: Element): boolean {
  return !isBare(element) || attribute(element, "id") !== undefined;
}

function isItem(element: Element): boolean {
  if (/^(li|p|tr)$/.test(element.tag)) return true;
  const hasTwin = [element.previous, element.next].some((sibling) => sibling && signatureOf(sibling) === signatureOf(element));
  return hasTwin && !isBare(element) && !/^(h[1-6]|t[dh])$/.test(element.tag);
}

const isRunningText: (holder: Element) => boolean = memo(
  (holder) => sum(holder.children, (child) => (child.type === "element" && child.tag === "p" ? sizeOf(child) : 0)) > 0.3 * sizeOf(holder),
);

/** Whether an item is in a list that the writer put between paragraphs. */
function isInRunningText(item: Element): boolean {
  return item.tag === "li" && !classWord([item, item.parent!]) && isRunningText(item.parent!.parent!);
}

/** A list that every page has word for word is the site's. One under a heading that no other page has is this page's alone. */
function isField(items: readonly Element[], others: readonly Page[]): boolean {
  const heading = isInRunningText(items[0]!) && others.length > 0 ? headingsBefore(items[0]!).at(-1) : undefined;
  return share(items, (item) => isFixed(item, others)) < 0.8 && (!heading || others.some((page) => isFixed(heading, [page])));
}

/** Items of one list share a key, also where subheadings split the list into several. In running text, each list is a subject of its own. */
function listKey(item: Element): string {
  const parent = item.parent!;
  if (attribute(item, "itemprop")) return `${item.tag} ${attribute(item, "itemprop")}`;
  const holder = ancestors(item).find(isNamed) ?? parent;
  return `${signatureOf(holder)} ${parent.tag} ${signatureOf(item)} ${isInRunningText(item) ? parent.index : ""}`;
}

/** The nearest heading; for a list in several parts, the one above its subheadings. */
function headingName(items: readonly Element[]): string | undefined {
  const headings = headingsBefore(items[0]!)
    .filter(({ tag }) => tag !== "h1")
    .toReversed();
  const [heading] = items[0]!.parent === items.at(-1)!.parent ? headings : ranked(headings.slice(0, 2), ({ tag }) => -Number(tag[1]));
  return heading && lineOf(heading).split(" ").length <= 3 ? snakeCase(lineOf(heading)) : undefined;
}

function nameOf(items: readonly Element[]): string {
  const first = items[0]!;
  const near = [first, ...ancestors(first).slice(0, 3)];
  const property = near
    .slice(0, 3)
    .filter((element) => attribute(element, "itemscope") === undefined)
    .map(microdataName)
    .find(Boolean);
  const word = near.flatMap((element) => roleWords(element).toReversed()).find((candidate) => ITEM_WORDS.test(candidate));
  const given = word ?? property;
  if (given) return /body|text|article/.test(given) ? PROSE : plural(given);
  if (first.tag !== "p") return headingName(items) ?? plural(classWord(near.slice(0, 2)) ?? "item");
  const isOneSection = !first.page.elements.slice(first.index, items.at(-1)!.index).some(({ tag }) => tag === "h2");
  return (isOneSection ? headingName(items) : undefined) ?? PROSE;
}

/** Links alone are a menu or a table of contents, unless they are as short as tags. */
function isMenu(items: readonly Element[]): boolean {
  const jumps = (item: Element): boolean => [item, ...descendants(item)].some((link) => attribute(link, "href")?.startsWith("#"));
  return share(items, (item) => linkShare(item) > 0.9) > 0.9 && (sum(items, sizeOf) > 20 * items.length || items.every(jumps));
}

function holdsOneValue(item: Element): boolean {
  return item.end - item.index < MAX_ITEM && !descendants(item).some(({ tag }) => /^(li|time|h[12]|table|article)$/.test(tag));
}

function outermost(items: readonly Element[]): Element[] {
  const kept: Element[] = [];
  for (const item of items) if (kept.length === 0 || !contains(kept.at(-1)!, item)) kept.push(item);
  return kept;
}

function worth(items: readonly Element[]): number {
  const first = items[0]!;
  const markup = attribute(first, "itemprop") ? 3 : 1 + Number(first.tag === "li");
  const size = Math.sqrt(Math.min(sum(items, sizeOf), 1000)) * Math.log2(Math.min(items.length, 8));
  return markup * size * (1.1 - sum(items, linkShare) / items.length);
}

function areValues(items: readonly Element[]): boolean {
  if (items.length < 2 || (items[0]!.tag === "p" && sum(items, sizeOf) <= 60)) return false;
  return share(items, holdsOneValue) > 0.8 && new Set(items.map(lineOf)).size > 0.6 * items.length && !isMenu(items);
}

function repeats(list: ValueList, better: ValueList): boolean {
  const [ours, theirs] = [list.items[0]!, better.items[0]!];
  if (list.name === PROSE && better.name === PROSE) return true;
  return (contains(ours, theirs) || contains(theirs, ours)) && list.items.length === better.items.length;
}

/** The lists of values in a page's content, the most promising first. */
export function valueLists(page: Page, others: readonly Page[], skips: (element: Element) => boolean, count: number): ValueList[] {
  const candidates = page.elements.filter((element) => sizeOf(element) > 0 && !inFrame(element) && !skips(element) && isItem(element));
  const groups = [...groupBy(candidates, listKey).values()].map(outermost).filter(areValues);
  const lists = ranked(groups, worth)
    .slice(0, 4 * count)
    .filter((items) => isField(items, others))
    .map((items) => ({ name: nameOf(items), items }));
  return lists.filter((list, at) => !lists.slice(0, at).some((better) => repeats(list, better))).slice(0, count);
}
