// An example may show any items of its list. What stands before its last item and is not shown was either skipped or left out on purpose.
import { isHeadingLike } from "../../dom/heading.ts";
import { memo } from "../../dom/memo.ts";
import { columnHeadings, isCell, isRow } from "../../dom/table.ts";
import { ancestors, childElements, classNames, type Element } from "../../dom/tree.ts";
import { containsAny, mentions, MARKUP } from "../../lexicon/index.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { tokenKind } from "../../page/names.ts";
import { hasOtherSignature, isBare, kindOf, overlap, structureOf } from "../../page/similarity.ts";
import { LIKELY_ALIKE, SURELY_ALIKE } from "../../weights/similarity.ts";
import { withTag } from "../../search/match.ts";
import { LIST_THRESHOLDS } from "../../weights/lists.ts";
import type { Likeness } from "./look-alikes.ts";

/** The other siblings of some items, with an item's tag, that start before `end`. */
export function siblingsBefore(items: readonly Element[], end: number): Element[] {
  const [given, tags] = [new Set(items), new Set(items.map(({ tag }) => tag))];
  const parents = new Set(items.flatMap(({ parent }) => parent ?? []));
  return [...parents].flatMap(childElements).filter((other) => other.index < end && tags.has(other.tag) && !given.has(other));
}

/** The names that all of some elements have, and no item does. */
export function namesApart(
  others: readonly Element[],
  items: readonly Element[],
  namesOf: (element: Element) => Iterable<string>,
): string[] {
  const taken = new Set(items.flatMap((item) => [...namesOf(item)]));
  const [first = [], ...rest] = others.map((other) => new Set(namesOf(other)));
  return [...first].filter((name) => !taken.has(name) && rest.every((names) => names.has(name)));
}

/** Whether an element is an advert or a heading, where no item is one. */
export function isInsert(element: Element, items: readonly Element[]): boolean {
  return [isAdvert, isHeadingLike].some((test) => test(element) && !items.some(test));
}

/** Whether an item stands inside another that is named and built like it, as a reply does in a comment. */
export function isReply(item: Element): boolean {
  const isLike = (above: Element): boolean =>
    kindOf(above) === kindOf(item) && overlap(structureOf(above), structureOf(item)) >= LIST_THRESHOLDS.reply;
  return !isBare(item) && childElements(item).length > 1 && ancestors(item).some(isLike);
}

/** For each child of an element, how many headings there are up to it. */
const headingCounts = memo((parent: Element): readonly number[] => {
  let count = 0;
  return childElements(parent).map((child) => (count += Number(isHeadingLike(child))));
});

function areUnderOneHeading(one: Element, other: Element): boolean {
  const counts = one.parent && one.parent === other.parent ? headingCounts(one.parent) : undefined;
  return counts !== undefined && counts[one.position - 1] === counts[other.position - 1];
}

/** Whether two elements stand in one box, or in neighbouring rows of a grid, with no heading between paragraphs or rows. */
function inSameBox(element: Element, item: Element): boolean {
  const [row, itemRow] = [element.parent, item.parent];
  if (!row || !itemRow) return false;
  if (row === itemRow) return element.tag !== "p" || areUnderOneHeading(element, item);
  if (isRow(element) && columnHeadings(element).length > 0) return columnHeadings(element) === columnHeadings(item);
  if (isCell(element) && childElements(element).length > 1) return row.parent === itemRow.parent;
  return !isBare(element) && areUnderOneHeading(row, itemRow) && [row, itemRow].every((each) => headingCounts(each).at(-1) === 0);
}

/** Whether an element's class is that of every second sibling, and the item's that of the others. */
function isStripe(element: Element, item: Element): boolean {
  const sides = [
    [element.previous, element.previous?.previous],
    [element.next, element.next?.next],
  ];
  return sides.some(([near, far]) => near && far && kindOf(near) === kindOf(item) && kindOf(far) === kindOf(element));
}

/** Whether a class, such as `partner`, says what kind an element is, and not only what state it is in. */
function namesKind(name: string): boolean {
  const isTelling = (tokenKind(name) === "word" && !/\d/.test(name)) || mentions(name, "advert") || containsAny(name, MARKUP.pinned);
  return isTelling && !mentions(name, "availability") && !containsAny(name, MARKUP.offer);
}

/** Whether the first two items have a whole box of their like between them. */
function skipsBox([first, second]: readonly Element[], likeness: Likeness): boolean {
  if (!first || !second || first.parent === second.parent) return false;
  const between = withTag(first.page, first.tag).filter((other) => other.index >= first.end && other.end <= second.index);
  // Where the items themselves stand in unlike wrappers, no more can be asked of the others.
  const least = likeness(second, first) < SURELY_ALIKE ? LIKELY_ALIKE : 1;
  return between.some((other) => likeness(other, first) >= least);
}

/**
 * A test for whether typed items leave out an element on purpose. A skipped one still belongs, also when it lacks a field, unless it is
 * of another kind. `spansGroups` says that the list is known to go through all the boxes of its kind.
 */
export function passingTest(items: readonly Element[], likeness: Likeness, spansGroups: boolean): (element: Element) => boolean {
  const [given, end] = [new Set(items), items.at(-1)?.index ?? 0];
  const isOfSameKind = (element: Element, inAnyBox: boolean): boolean => {
    const isLike = (item: Element): boolean => {
      const [isNear, isNamedAlike] = [inSameBox(element, item), !hasOtherSignature(element, item)];
      const least = isNear && isNamedAlike ? LIST_THRESHOLDS.skippedItem : LIKELY_ALIKE;
      return (isNear || inAnyBox) && (isNamedAlike || isStripe(element, item)) && likeness(element, item) >= least;
    };
    return items.some(isLike) && !isInsert(element, items);
  };
  const skipped = siblingsBefore(items, end).filter((other) => isOfSameKind(other, false));
  const areStripes = skipped.every((other) => isRow(other) && items.some((item) => isStripe(other, item)));
  const areOtherKind = !areStripes && namesApart(skipped, items, classNames).some(namesKind);
  // Items that open their box and follow one another may be the start of the list. Any others say nothing of where it starts.
  const isSample = skipped.length > 0 || spansGroups || items.some(isReply) || skipsBox(items, likeness);
  return memo((element) => element.index < end && !given.has(element) && (areOtherKind || !isOfSameKind(element, isSample)));
}
