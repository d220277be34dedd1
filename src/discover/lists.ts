import { ancestors, attribute, contains, type Element, type Page } from "../dom/tree.ts";
import { inFrame, lineOf, linkShare, sizeOf } from "./content.ts";
import { classWord, microdataName, plural, snakeCase } from "./names.ts";
import { groupBy, ranked, share, sum } from "./tally.ts";
import { signatureOf } from "./words.ts";

/** Like elements that each hold one value: features, steps, tags, paragraphs. */
export interface ValueList {
  readonly name: string;
  readonly items: readonly Element[];
}

const MIN_PROSE = 200;

function isHeading(element: Element): boolean {
  return /^h[2-6]$/.test(element.tag);
}

function isNamed(element: Element): boolean {
  return signatureOf(element) !== element.tag || attribute(element, "id") !== undefined;
}

/** The heading that an element stands under, looked for among its nearest neighbours only. */
function headingBefore(element: Element): Element | undefined {
  const { elements } = element.page;
  return elements.slice(Math.max(0, element.index - 30), element.index).findLast((before) => isHeading(before) && sizeOf(before) > 0 && !contains(before, element));
}

/** Items of one list share a key, also where subheadings split the list into several `ul`. */
function listKey(item: Element): string {
  if (attribute(item, "itemprop")) return `${item.tag} ${attribute(item, "itemprop")}`;
  const holder = ancestors(item).find(isNamed) ?? item.parent!;
  const place = `${signatureOf(holder)} ${item.parent!.tag} ${signatureOf(item)}`;
  // In running text, each list is its own subject.
  const inProse = item.tag === "li" && classWord([item]) === undefined && sizeOf(holder) > 0 && isProse(holder === item.parent ? holder.parent! : holder);
  return inProse ? `${place} ${item.parent!.index}` : place;
}

function isProse(holder: Element): boolean {
  return sum(holder.children, (child) => (child.type === "element" && child.tag === "p" ? sizeOf(child) : 0)) > 0.3 * sizeOf(holder);
}

function nameOf(items: readonly Element[]): string {
  const first = items[0]!;
  const heading = headingBefore(first);
  const title = heading && lineOf(heading).split(" ").length <= 3 ? snakeCase(lineOf(heading)) : undefined;
  const own = microdataName(first) ?? classWord([first]);
  const held = ancestors(first).slice(0, 3).map((above) => microdataName(above) ?? classWord([above])).find(Boolean);
  if (first.tag === "p" && !own) return items.some((item, at) => at > 0 && item.previous && isHeading(item.previous)) ? "paragraphs" : (title ?? "paragraphs");
  return own ? plural(own) : (title ?? held ?? "items");
}

/** A block with several blocks in it is a record or a section, not a value. */
function holdsOneValue(item: Element): boolean {
  const inner = item.page.elements.slice(item.index + 1, Math.min(item.end, item.index + 60));
  return item.end - item.index < 60 && !inner.some(({ tag }) => /^(li|time|h[12]|table|article)$/.test(tag));
}

function outermost(items: readonly Element[]): Element[] {
  const kept: Element[] = [];
  for (const item of items) if (kept.length === 0 || !contains(kept.at(-1)!, item)) kept.push(item);
  return kept;
}

function worth(items: readonly Element[]): number {
  const first = items[0]!;
  const marked = attribute(first, "itemprop") ? 3 : first.tag === "li" ? 2 : 1;
  return marked * Math.sqrt(Math.min(sum(items, sizeOf), 1000)) * Math.log2(Math.min(items.length, 8)) * (1.05 - sum(items, linkShare) / items.length);
}

/** The lists of values in a page's content, the most promising first. */
export function valueLists(page: Page, skips: (element: Element) => boolean): ValueList[] {
  const candidates = page.elements.filter((element) =>
    sizeOf(element) > 0 && !inFrame(element) && !skips(element) && !isHeading(element) && (element.tag === "li" || element.tag === "p" || (isNamed(element) && hasTwin(element))));
  const lists = [...groupBy(candidates, listKey).values()].map(outermost).filter((items) =>
    items.length > 1 && share(items, holdsOneValue) > 0.8 && new Set(items.map(lineOf)).size > 0.6 * items.length && (items[0]!.tag !== "p" || isNamed(items[0]!) || sum(items, sizeOf) > MIN_PROSE));
  return ranked(lists, worth).map((items) => ({ name: nameOf(items), items }));
}

function hasTwin(element: Element): boolean {
  return [element.previous, element.next].some((sibling) => sibling && signatureOf(sibling) === signatureOf(element)) && signatureOf(element) !== element.tag;
}
