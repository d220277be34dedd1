import { sum } from "../../common/collections.ts";
import { isHeadingLike } from "../../dom/heading.ts";
import { memo } from "../../dom/memo.ts";
import { columnHeadings, isCell, isRow } from "../../dom/table.ts";
import { ancestors, childElements, classNames, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { containsAny, mentions, MARKUP } from "../../lexicon/index.ts";
import { tokenKind } from "../../page/names.ts";
import { withoutNested } from "../../page/repeats.ts";
import { hasOtherSignature, isBare, kindOf, overlap, signatureOf, signatureWithin, structureOf } from "../../page/similarity.ts";
import { inside, withTag } from "../../search/match.ts";
import { feature, type Feature, type FeatureName } from "../../weights/features.ts";
import { isRejected } from "./unlabelled.ts";

/** How the elements of a page compare with a list's examples. */
export interface Membership {
  /** How surely an element belongs to the same list as one that does, from 1 to -1. Results up to `floor` need not be exact. */
  likeness(element: Element, model: Element, floor?: number): number;
  /** How much of the list an element is: one record, or the length of a text. */
  size(element: Element): number;
  /** Whether the schema drops this element after selecting it, as it does a blank one. */
  drops(element: Element): boolean;
  /** Whether the items take a value from their group, which shows that the list goes through all the groups. */
  readonly spansGroups?: boolean;
  /** Whether only adverts and headings count as passed over on purpose. */
  readonly isLenient?: boolean;
}

/** What a selector selects in one scope. */
export interface Selection {
  readonly scope: Element;
  readonly members: readonly Element[];
  /** Those of the members that are the example's items. */
  readonly items: readonly [Element, ...Element[]];
  /** For each of the example's items, every element that shows it. */
  readonly holders: readonly ReadonlySet<Element>[];
  /** Whether members may lie in one another, where the items cannot show that. */
  readonly nests?: boolean;
}

/** How far a selection is from the set of elements that are like the example's items. */
export interface ListFit {
  readonly missed: readonly Feature[];
  readonly extra: readonly Feature[];
  readonly size: number;
}

/** Below this likeness, an element that stands among the items is something else. */
const SAME_KIND = 0.2;
const SAME_KIND_ELSEWHERE = 0.5;
/** A comment also holds its replies, so it shares only this much of its structure with one that has none. */
const BUILT_ALIKE = 0.4;

/** The elements like a model that could be in its list, with their likeness. */
export const lookAlikes = memo((membership: Membership) =>
  memo((model: Element) =>
    memo((scope: Element): ReadonlyMap<Element, number> => {
      const found = new Map<Element, number>();
      for (const element of inside(withTag(model.page, model.tag), scope)) {
        const likeness = membership.drops(element) ? 0 : membership.likeness(element, model, 0);
        if (likeness > 0) found.set(element, likeness);
      }
      return found;
    }),
  ),
);

/** For each child of an element, the nearest heading among its earlier siblings. */
const runOpener = memo((parent: Element): ReadonlyMap<Element, Element | undefined> => {
  const openers = new Map<Element, Element | undefined>();
  let opener: Element | undefined;
  for (const child of childElements(parent)) {
    openers.set(child, opener);
    if (isHeadingLike(child)) opener = child;
  }
  return openers;
});

/** Whether two elements stand in one box, or in neighbouring rows of a grid, with no heading between paragraphs or rows. */
function inSameList(element: Element, item: Element): boolean {
  const [parent, other] = [element.parent, item.parent];
  if (!parent || !other) return false;
  if (parent === other) return element.tag !== "p" || runOpener(parent).get(element) === runOpener(parent).get(item);
  const box = parent.parent;
  if (isRow(element) && columnHeadings(element).length > 0) return columnHeadings(element) === columnHeadings(item);
  if (isCell(element) && childElements(element).length > 1) return box === other.parent;
  const isGridRow =
    signatureOf(element).length > 0 && !childElements(parent).some(isHeadingLike) && !childElements(other).some(isHeadingLike);
  return isGridRow && box !== undefined && box === other.parent && runOpener(box).get(parent) === runOpener(box).get(other);
}

/** Whether an element's class is that of every second sibling, and the item's that of the others. */
function isStripe(element: Element, item: Element): boolean {
  const sides = [
    [element.previous, element.previous?.previous],
    [element.next, element.next?.next],
  ];
  return sides.some(([near, far]) => near && far && kindOf(near) === kindOf(item) && kindOf(far) === kindOf(element));
}

/**
 * An example may show any items of its list. One that it passes over still belongs, also when it lacks a field, unless it is of another
 * kind: an advert, a heading, or something with other markup.
 */
function isOfSameKind(element: Element, items: readonly Element[], { likeness, isLenient }: Membership, inAnyBox = false): boolean {
  const isUnlike = (test: (element: Element) => boolean): boolean => test(element) && !items.some(test);
  if (isUnlike(isAdvert) || isUnlike(isHeadingLike)) return false;
  if (isLenient) return true;
  return items.some((item) => {
    const least = inSameList(element, item) ? SAME_KIND : SAME_KIND_ELSEWHERE;
    const isNamedAlike = !hasOtherSignature(element, item) || (isStripe(element, item) && likeness(element, item) >= SAME_KIND_ELSEWHERE);
    return (inAnyBox || least === SAME_KIND) && isNamedAlike && likeness(element, item) >= least;
  });
}

/** A class of its own that all the passed-over siblings carry and no item does, such as `partner`, names their kind. */
function namesOtherKind(passed: readonly Element[], items: readonly Element[]): boolean {
  const tellsKind = (name: string): boolean =>
    ((tokenKind(name) === "word" && !/\d/.test(name)) || mentions(name, "advert") || containsAny(name, MARKUP.pinned)) &&
    !mentions(name, "availability") &&
    !containsAny(name, MARKUP.offer);
  const isShared = (name: string): boolean =>
    passed.every((other) => classNames(other).includes(name)) && !items.some((item) => classNames(item).includes(name));
  return passed[0] !== undefined && classNames(passed[0]).some((name) => tellsKind(name) && isShared(name));
}

/** Whether an item stands inside another that is named and built like it, as a reply does in a comment. */
function isReply(item: Element): boolean {
  const isLike = (above: Element): boolean =>
    kindOf(above) === kindOf(item) && overlap(structureOf(above), structureOf(item)) >= BUILT_ALIKE;
  return !isBare(item) && childElements(item).length > 1 && ancestors(item).some(isLike);
}

/** Whether the first two items have a whole box of their like between them. */
function skipsBox([first, second]: readonly Element[], { likeness }: Membership): boolean {
  if (!first || !second || first.parent === second.parent) return false;
  const between = withTag(first.page, first.tag).filter((other) => other.index >= first.end && other.end <= second.index);
  return between.some((other) => likeness(other, first) === 1);
}

/** A test for whether an example left out an element before its last item on purpose. */
export function passingTest(items: readonly Element[], membership: Membership): (element: Element) => boolean {
  const given = new Set(items);
  const end = items.at(-1)?.index ?? 0;
  const siblings = [...new Set(items.flatMap(({ parent }) => parent ?? []))].flatMap(childElements);
  const passed = siblings.filter((other) => other.index < end && !given.has(other) && isOfSameKind(other, items, membership));
  const areStripes = passed.every((other) => other.tag === "tr" && items.some((item) => isStripe(other, item)));
  const isOtherKind = !membership.isLenient && !areStripes && namesOtherKind(passed, items);
  // Items that open their box and follow one another may be the start of the list. Any others say nothing of where it starts.
  const isSample =
    !isOtherKind && (passed.length > 0 || membership.spansGroups === true || items.some(isReply) || skipsBox(items, membership));
  return (element) => !given.has(element) && (isOtherKind || !isOfSameKind(element, items, membership, isSample));
}

/** The classes that all the passed-over elements carry or hold, and no item does. */
function sharedMarks(passed: readonly Element[], items: readonly Element[]): string[] {
  const isOwn = (name: string): boolean =>
    passed.every((other) => signatureWithin(other).has(name)) && !items.some((item) => signatureWithin(item).has(name));
  return passed[0] ? [...signatureWithin(passed[0])].filter(isOwn) : [];
}

/** Boxes in which the list starts over, as a breadcrumb below the page does, or a copy for small screens. */
function copiesOf({ items: [first, second], holders: [firsts, seconds] }: Selection): Element[] {
  if (!firsts || !seconds || !second) return [];
  const box = commonAncestor([first, second]);
  const depth = ancestors(first).indexOf(box);
  const boxes = [...firsts].flatMap((other) => (contains(box, other) || other.tag !== first.tag ? [] : (ancestors(other)[depth] ?? [])));
  return boxes.filter((other) => !contains(other, box) && [...seconds].some((holder) => contains(other, holder)));
}

/** One wrong member spoils a list, so both the surest error and the share of errors count. */
function errorFeatures(surest: FeatureName, part: FeatureName, certainties: readonly number[], of: number): Feature[] {
  const total = sum(certainties, (certainty) => certainty);
  if (total === 0) return [];
  return [
    feature(
      surest,
      certainties.reduce((most, certainty) => Math.max(most, certainty)),
    ),
    feature(part, total / of),
  ];
}

export function itemsNest(items: readonly Element[]): boolean {
  return withoutNested(items).length < items.length || items.some(isReply);
}

/** How surely each member belongs. One inside another is part of it, unless the examples nest too. */
function likenesses(selection: Selection, membership: Membership, isUnwanted: (element: Element) => boolean): number[] {
  const { members, items } = selection;
  const models = [...new Set([...items.slice(0, 2), ...items.slice(-1)])];
  const given = new Set(items);
  const nests = selection.nests ?? itemsNest(items);
  let outer: Element | undefined;
  return members.map((element) => {
    const isInner = !nests && outer !== undefined && contains(outer, element);
    if (!isInner) outer = element;
    if (given.has(element)) return 1;
    return isInner || isUnwanted(element) ? -1 : Math.max(...models.map((model) => membership.likeness(element, model)));
  });
}

/** `isPassedOver` says whether a look-alike before the last item was left out on purpose, which shows what the list does not take. */
export function listFit(
  selection: Selection,
  membership: Membership,
  isPassedOver: (element: Element) => boolean,
  rejected: readonly Element[],
): ListFit {
  const { scope, members, items } = selection;
  const [model] = items;
  const last = items.at(-1) ?? model;
  const selected = new Set(members);
  const left = [...lookAlikes(membership)(model)(scope)].filter(([element]) => !selected.has(element));
  const passed = left.map(([element]) => element).filter((element) => element.index < last.index && isPassedOver(element));
  const parents = new Set(items.map(({ parent }) => parent));
  const passedBeside = passed.filter(({ parent }) => parents.has(parent));
  const refused = left.map(([element]) => element).filter((element) => isRejected(element, rejected));
  const [marks, copies] = [sharedMarks([...passedBeside, ...refused], items), copiesOf(selection)];
  const skipsAdverts = [...passed, ...refused].some(isAdvert);
  const isUnwanted = (element: Element): boolean =>
    (marks.length > 0 && marks.every((name) => signatureWithin(element).has(name))) ||
    (skipsAdverts && isAdvert(element)) ||
    copies.some((copy) => contains(copy, element));

  // Look-alikes in an earlier box were passed over, so those in a later box may well be another list too.
  const isFenced = passedBeside.length < passed.length;
  const excused = new Set(passed);
  const missed = left.flatMap(([element, likeness]) => {
    const isLikePassed = (): boolean => passed.slice(-3).some((other) => membership.likeness(element, other) > likeness);
    if (excused.has(element) || isUnwanted(element) || isRejected(element, rejected) || isLikePassed()) return [];
    return isFenced && element.parent !== model.parent ? likeness / 3 : likeness;
  });
  const belonging = likenesses(selection, membership, isUnwanted);
  const extra = belonging.map((likeness) => Math.max(0, -likeness));
  return {
    missed: errorFeatures("missedMember", "missedShare", missed, members.length + sum(missed, (certainty) => certainty)),
    extra: errorFeatures("extraMember", "extraShare", extra, members.length),
    size: sum(
      members.filter((_, at) => extra[at] === 0),
      membership.size,
    ),
  };
}

/** When an example shows its whole list, nothing is missed, and every other member is extra. */
export function completeListFit({ members, items }: Selection, membership: Membership): ListFit {
  const extra = members.slice(items.length).map(() => 1);
  return { missed: [], extra: errorFeatures("extraMember", "extraShare", extra, members.length), size: sum(items, membership.size) };
}
