import { memo } from "../../dom/memo.ts";
import { ancestors, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { inside, withTag } from "../../search/match.ts";
import { isRejected } from "./unlabelled.ts";
import { signatureWithin } from "../../page/similarity.ts";

/** How the elements of a page compare with a list's examples. */
export interface Likeness {
  /** How surely an element belongs to the same list as one that does, from 1 to -1. */
  weigh(element: Element, model: Element): number;
  /** How much of the list an element is: one record, or the length of a text. */
  mass(element: Element): number;
  /** Whether the schema drops this element after selecting it, as it does a blank one. */
  skips(element: Element): boolean;
}

/** What a selector selects in one scope. */
export interface Selected {
  readonly scope: Element;
  readonly list: readonly Element[];
  /** Those of the list that are the examples' items. */
  readonly taken: readonly Element[];
  /** For each of the examples' items, every element that shows it. */
  readonly seats: readonly ReadonlySet<Element>[];
}

/** Members that a selection gets wrong: how sure the surest of them is, and their share of the list. */
export interface Errors {
  readonly surest: number;
  readonly share: number;
}

/** How far a selection is from the set of elements that are like its first members. */
export interface Extent {
  readonly lost: Errors;
  readonly foreign: Errors;
  readonly mass: number;
  /** Whether it passes over items that nothing but their place tells from the examples'. */
  readonly skipsAlike: boolean;
}

/** From this weight on, an element is as good as an example. */
const ALIKE = 0.7;

/** Elements like a model that could continue its list, with their weights. */
export const kinOf = memo((likeness: Likeness) =>
  memo((model: Element) =>
    memo((scope: Element): ReadonlyMap<Element, number> => {
      const sameTag = inside(withTag(model.page, model.tag), scope).filter((element) => !likeness.skips(element));
      return new Map(sameTag.map((element) => [element, likeness.weigh(element, model)] as const).filter(([, weight]) => weight > 0));
    }),
  ),
);

/** The classes that all the passed-over elements carry or hold, and no shown one does. */
function sharedMarks(passed: readonly Element[], taken: readonly Element[]): string[] {
  const isOwn = (name: string): boolean =>
    passed.every((other) => signatureWithin(other).has(name)) && !taken.some((item) => signatureWithin(item).has(name));
  return passed[0] ? [...signatureWithin(passed[0])].filter(isOwn) : [];
}

/** Boxes in which the list starts over, as a breadcrumb below the page does, or a copy for small screens. */
function echoesOf({ taken, seats: [firsts, seconds] }: Selected): Element[] {
  if (!firsts || !seconds || !taken[1]) return [];
  const box = commonAncestor(taken.slice(0, 2));
  const depth = ancestors(taken[0]!).indexOf(box);
  const boxes = [...firsts].flatMap((first) =>
    contains(box, first) || first.tag !== taken[0]!.tag ? [] : (ancestors(first)[depth] ?? []),
  );
  return boxes.filter((other) => !contains(other, box) && [...seconds].some((second) => contains(other, second)));
}

function errorsOf(weights: readonly number[], of: number): Errors {
  const sum = weights.reduce((all, weight) => all + weight, 0);
  return { surest: weights.reduce((most, weight) => Math.max(most, weight), 0), share: sum === 0 ? 0 : sum / of };
}

/** Each member's weight. One inside another is part of it, unless the examples nest too. */
function memberWeights({ list, taken }: Selected, likeness: Likeness, isUnwanted: (element: Element) => boolean): number[] {
  const models = [...new Set([taken[0]!, taken[1] ?? taken[0]!, taken.at(-1)!])];
  const shown = new Set(taken);
  const nests = taken.some((element, at) => at > 0 && contains(taken[at - 1]!, element));
  let outer: Element | undefined;
  return list.map((element) => {
    const isInner = !nests && outer !== undefined && contains(outer, element);
    if (!isInner) outer = element;
    if (shown.has(element)) return 1;
    return isInner || isUnwanted(element) ? -1 : Math.max(...models.map((model) => likeness.weigh(element, model)));
  });
}

/** A header row is passed over too, and so is a first paragraph; several items, or one between the examples, are not by chance. */
function isSuspicious(passed: readonly Element[], [first]: readonly Element[]): boolean {
  return passed.some(({ index }) => index > first!.index) || (passed.length > 1 && first!.tag !== "tr");
}

/** With `isPrefix`, the examples are the list's first items, so look-alikes before or between them show where it does not reach. */
export function extentOf(selected: Selected, likeness: Likeness, isPrefix: boolean, rejected: readonly Element[]): Extent {
  const { scope, list, taken } = selected;
  const [model] = taken as [Element];
  const members = new Set(list);
  const kin = kinOf(likeness)(model)(scope);
  const left = [...kin.keys()].filter((element) => !members.has(element));
  const passed = isPrefix ? left.filter(({ index }) => index < taken.at(-1)!.index) : [];
  const passedBeside = passed.filter(({ parent }) => taken.some((element) => element.parent === parent));
  const [marks, echoes] = [sharedMarks(passedBeside, taken), echoesOf(selected)];
  const isUnwanted = (element: Element): boolean =>
    (marks.length > 0 && marks.every((name) => signatureWithin(element).has(name))) || echoes.some((echo) => contains(echo, element));

  const weights = memberWeights(selected, likeness, isUnwanted);
  const isFenced = passedBeside.length < passed.length;
  const lost = left.slice(passed.length).flatMap((element) => {
    const weight = kin.get(element)!;
    if (isUnwanted(element) || isRejected(element, rejected) || passed.slice(-3).some((other) => likeness.weigh(element, other) > weight)) {
      return [];
    }
    return isFenced && element.parent !== model.parent ? weight / 3 : weight;
  });
  return {
    lost: errorsOf(lost, list.length + lost.reduce((sum, weight) => sum + weight, 0)),
    foreign: errorsOf(
      weights.map((weight) => Math.max(0, -weight)),
      list.length,
    ),
    mass: list.reduce((sum, element, at) => sum + (weights[at]! >= 0 ? likeness.mass(element) : 0), 0),
    skipsAlike:
      marks.length === 0 &&
      isSuspicious(
        passedBeside.filter((element) => kin.get(element)! >= ALIKE),
        taken,
      ),
  };
}

/** When the examples show a whole list, nothing is lost, and every other member is foreign. */
export function extentOfComplete({ list, taken }: Selected, likeness: Likeness): Extent {
  const extra = list.slice(taken.length).map(() => 1);
  return {
    lost: { surest: 0, share: 0 },
    foreign: errorsOf(extra, list.length),
    mass: taken.reduce((sum, element) => sum + likeness.mass(element), 0),
    skipsAlike: false,
  };
}
