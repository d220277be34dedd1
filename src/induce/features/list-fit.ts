// What some items say about the rest of their list, and how far a selector's matches are from that.
import { sum } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { ancestors, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { withoutNested } from "../../page/repeats.ts";
import { signatureWithin } from "../../page/similarity.ts";
import { feature, type Feature, type FeatureName } from "../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../weights/lists.ts";
import { lookAlikes, type Likeness } from "./look-alikes.ts";
import { namesApart } from "./passed-over.ts";
import { isRejected } from "./unlabelled.ts";

/** Elements that are known to be in a list, in order. */
export type Items = readonly [Element, ...Element[]];

/** What is known of the list in one scope. */
export interface Evidence {
  readonly scope: Element;
  readonly items: Items;
  /** For each item, every element that shows the same. */
  readonly holders: readonly ReadonlySet<Element>[];
  readonly rejected: readonly Element[];
  isPassedOver(element: Element): boolean;
}

/** The list that the evidence points to. */
export interface ExpectedList {
  /** The elements that should be members, each with the certainty of that. */
  readonly wanted: ReadonlyMap<Element, number>;
  /** How surely an element should be no member, from 0 to 1. */
  oddness(element: Element): number;
  /** Whether the evidence leaves an element out on purpose. */
  isPassedOver(element: Element): boolean;
}

/** Boxes in which the list starts over, as a breadcrumb below the page does, or a copy for small screens. */
function copiesOf({ items: [first, second], holders: [firsts, seconds] }: Evidence): Element[] {
  if (!firsts || !seconds || !second) return [];
  const box = commonAncestor([first, second]);
  const depth = ancestors(first).indexOf(box);
  const boxes = [...firsts].flatMap((other) => (contains(box, other) || other.tag !== first.tag ? [] : (ancestors(other)[depth] ?? [])));
  return boxes.filter((other) => !contains(other, box) && [...seconds].some((holder) => contains(other, holder)));
}

/** The items' look-alikes, without those that are like what was passed over or rejected. */
export function expectedList(evidence: Evidence, likeness: Likeness): ExpectedList {
  const { scope, items, rejected, isPassedOver } = evidence;
  const [model] = items;
  const alike = lookAlikes(likeness)(model)(scope);
  const [given, parents] = [new Set(items), new Set(items.map(({ parent }) => parent))];
  const passed = [...alike.keys()].filter(isPassedOver);
  const passedBeside = passed.filter(({ parent }) => parents.has(parent));
  const refused = [...alike.keys()].filter((element) => isRejected(element, rejected));

  const [marks, copies] = [namesApart([...passedBeside, ...refused], items, signatureWithin), copiesOf(evidence)];
  const skipsAdverts = [...passed, ...refused].some(isAdvert);
  const excluded = new Set([...passed, ...refused]);
  const isUnwanted = (element: Element): boolean =>
    excluded.has(element) ||
    (marks.length > 0 && marks.every((name) => signatureWithin(element).has(name))) ||
    (skipsAdverts && isAdvert(element)) ||
    copies.some((copy) => contains(copy, element));

  const certainty = (element: Element, amount: number): number => {
    if (isUnwanted(element) || passed.slice(-3).some((other) => likeness(element, other) > amount)) return 0;
    // Look-alikes in an earlier box were passed over, so those in a later box may well be another list too.
    return passedBeside.length < passed.length && element.parent !== model.parent ? amount * LIST_THRESHOLDS.laterBox : amount;
  };
  const models = [...new Set([...items.slice(0, 2), ...items.slice(-1)])];
  return {
    isPassedOver,
    wanted: new Map([...alike].map(([element, amount]) => [element, certainty(element, amount)])),
    oddness: memo((element) => {
      if (given.has(element)) return 0;
      if (isUnwanted(element)) return 1;
      return alike.has(element) ? 0 : Math.max(0, -Math.max(...models.map((each) => likeness(element, each))));
    }),
  };
}

/** Where an example shows its whole list, nothing can be missed, and every other element is odd. */
export function wholeList(items: readonly Element[]): ExpectedList {
  const given = new Set(items);
  return { wanted: new Map(), oddness: (element) => Number(!given.has(element)), isPassedOver: () => false };
}

/** How far a selector's members are from the expected list. */
export interface ListFit {
  readonly missed: readonly Feature[];
  readonly extra: readonly Feature[];
  /** The members that are not odd. */
  readonly sound: readonly Element[];
}

/** One wrong member spoils a list, so both the surest error and the share of errors count. */
function errorFeatures(surest: FeatureName, part: FeatureName, certainties: readonly number[], of: number): Feature[] {
  const most = certainties.reduce((known, certainty) => Math.max(known, certainty), 0);
  return most === 0 ? [] : [feature(surest, most), feature(part, sum(certainties, Number) / of)];
}

/** A member inside another is a part of it, unless the list `nests`. */
export function listFit(members: readonly Element[], { wanted, oddness }: ExpectedList, nests: boolean): ListFit {
  const selected = new Set(members);
  const outer = nests ? selected : new Set(withoutNested(members));
  const missed = [...wanted].flatMap(([element, certainty]) => (selected.has(element) ? [] : certainty));
  const extra = members.map((member) => (outer.has(member) ? oddness(member) : 1));
  return {
    missed: errorFeatures("missedMember", "missedShare", missed, members.length + sum(missed, Number)),
    extra: errorFeatures("extraMember", "extraShare", extra, members.length),
    sound: members.filter((_, at) => extra[at] === 0),
  };
}
