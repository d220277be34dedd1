import { memo } from "../dom/memo.ts";
import { ancestors, childElements, classNames, contains, type Element } from "../dom/tree.ts";
import { classAtom, isAnchor, type Atom } from "../search/atom.ts";
import { total, type Charge } from "../search/costs.ts";
import { explore, type Found, type Matches, type Seed, type Verdict } from "../search/explore.ts";
import { compoundMatches, inside, withTag } from "../search/match.ts";
import { exclusionAtoms, wordingAtoms } from "../search/narrowing.ts";
import type { Path } from "../search/path.ts";
import { Mark } from "../values/mark.ts";
import { isMarked, isRecord, leavesOf } from "./data.ts";
import { isRejected, MISSING, missingCharge, rejectedBy } from "./evidence.ts";
import { isPortablePath, labelStep } from "./finding.ts";
import { advertClasses, looksWithin } from "./kinship.ts";
import { inRecords, type Lesson, type Task } from "./rule.ts";
import type { ExampleData } from "./types.ts";

export type ListTask = Task<readonly ExampleData[]>;

/** One guess at what a list's members are. */
export interface MemberSeed extends Seed {
  /** For each example, and each item that it shows, the elements that could be that item. */
  readonly seats: readonly (readonly ReadonlySet<Element>[])[];
  /** How surely an element belongs to the same list as one that does, from 1 to -1. */
  weigh(element: Element, model: Element): number;
  /** How much of the list an element is: one record, or the length of a text. */
  mass(element: Element): number;
  /** Whether the schema drops this element after selecting it, as it does a blank one. */
  skips(element: Element): boolean;
  /** What the members that nobody labelled say against the guess. */
  doubts(members: readonly Element[]): Charge[];
}

/** A list must be right as a whole, so one lost or foreign member already costs most of what many do. */
const LOST = { any: 11, share: 14 };
const FOREIGN = { any: 16, share: 14 };
const SHORTER = 6;
const HEADED: Charge = { cost: 3, reason: "what follows a heading may be only the first part of the list" };
const ROOMY = { perDoubling: 1, most: 4 };
const SLACK = 9;

/** The matches that are the examples' items; `loose` while others stand before or between them. */
function seated(list: readonly Element[], seats: readonly ReadonlySet<Element>[], anywhere: boolean): Element[] | "hopeless" | "loose" {
  const taken: Element[] = [];
  for (const element of list) {
    if (taken.length === seats.length) break;
    if (seats[taken.length]!.has(element)) taken.push(element);
  }
  if (taken.length < seats.length) return "hopeless";
  return (seats.length === 0 ? list.length === 0 : anywhere || taken.every((element, at) => element === list[at])) ? taken : "loose";
}

/** Elements like a model that could continue its list. Like ones that a typed list passes over show where it does not reach. */
const kinOf = memo((seed: MemberSeed) =>
  memo((model: Element) =>
    memo((scope: Element): ReadonlyMap<Element, number> => {
      const alike = inside(withTag(model.page, model.tag), scope).filter((element) => !seed.skips(element));
      return new Map(alike.map((element) => [element, seed.weigh(element, model)] as const).filter(([, weight]) => weight > 0));
    }),
  ),
);

interface Extent {
  readonly lost: number;
  readonly foreign: number;
  readonly mass: number;
}

/** A test for the classes that all the passed-over elements carry or hold, and no shown one does. */
function sharedMarks(passed: readonly Element[], taken: readonly Element[]): (element: Element) => boolean {
  const isOwn = (name: string): boolean =>
    passed.every((other) => looksWithin(other).has(name)) && !taken.some((item) => looksWithin(item).has(name));
  const marks = passed[0] ? [...looksWithin(passed[0])].filter(isOwn) : [];
  return (element) => marks.length > 0 && marks.every((name) => looksWithin(element).has(name));
}

/** How far a selection is from the set of elements that are like its first members. */
function extentOf(
  list: readonly Element[],
  taken: readonly Element[],
  scope: Element,
  seed: MemberSeed,
  anywhere: boolean,
  rejected: readonly Element[],
): Extent {
  const models = [...new Set([taken[0]!, taken[Math.min(1, taken.length - 1)]!, taken.at(-1)!])];
  const [selected, shown] = [new Set(list), new Set(taken)];
  const nests = taken.some((element, at) => at > 0 && contains(taken[at - 1]!, element));
  const kin = kinOf(seed)(models[0]!)(scope);
  const passedOver = new Set(
    anywhere ? [] : [...kin.keys()].filter((element) => element.index < taken.at(-1)!.index && !selected.has(element)),
  );
  const isMarkedLikePassed = sharedMarks(
    [...passedOver].filter(({ parent }) => parent === models[0]!.parent),
    taken,
  );
  let [worst, against, mass] = [0, 0, 0];
  let outer: Element | undefined;
  for (const element of list) {
    const isInner = !nests && outer !== undefined && contains(outer, element);
    if (!isInner) outer = element;
    const weight = shown.has(element)
      ? 1
      : isInner || isMarkedLikePassed(element)
        ? -1
        : Math.max(...models.map((model) => seed.weigh(element, model)));
    worst = Math.max(worst, -weight);
    against += Math.max(0, -weight);
    if (weight >= 0) mass += seed.mass(element);
  }
  const lastPassed = [...passedOver].slice(-3);
  const isFenced = [...passedOver].some(({ parent }) => !taken.some((element) => element.parent === parent));
  let [surest, missed] = [0, 0];
  for (const [element, weight] of kin) {
    if (selected.has(element) || passedOver.has(element) || isMarkedLikePassed(element) || isRejected(element, rejected)) continue;
    const isLikePassed = lastPassed.some((other) => seed.weigh(element, other) > weight);
    const counted = isLikePassed ? 0 : isFenced && element.parent !== models[0]!.parent ? weight / 3 : weight;
    surest = Math.max(surest, counted);
    missed += counted;
  }
  return {
    lost: LOST.any * surest + (LOST.share * missed) / (missed + list.length),
    foreign: FOREIGN.any * worst + (FOREIGN.share * against) / list.length,
    mass,
  };
}

/** When the examples show a whole list, nothing is lost, and every other member is foreign. */
function extentOfComplete(list: readonly Element[], taken: readonly Element[], seed: MemberSeed): Extent {
  const extra = 1 - taken.length / list.length;
  return {
    lost: 0,
    foreign: extra > 0 ? FOREIGN.any + FOREIGN.share * extra : 0,
    mass: taken.reduce((sum, element) => sum + seed.mass(element), 0),
  };
}

function judgeOf(
  task: ListTask,
  seeds: readonly MemberSeed[],
  partial: boolean,
  lesson: Lesson,
): (matches: Matches, seed: MemberSeed) => Verdict<undefined> {
  const { shown, others } = task;
  const rejected = rejectedBy(task, lesson);
  const anywhere = isMarked(shown[0]!.data);
  const massOf = (seed: MemberSeed): number =>
    [...kinOf(seed)(seed.goal)(seed.scope)].reduce((sum, [element, weight]) => sum + (weight >= 0.5 ? seed.mass(element) : 0), 0);
  // One typed value does not say that a longer list elsewhere is the better one.
  const largest = shown[0]!.data.length > 1 || isRecord(shown[0]!.data[0]) ? Math.max(...seeds.map(massOf)) : 0;
  const missingWeight = inRecords(task) || partial ? MISSING / 4 : MISSING;

  return (matches, seed) => {
    const lists = matches.map((list) => list.filter((element) => !seed.skips(element)));
    const seatings = shown.map((_, at) =>
      partial && at > 0 && lists[at]!.length === 0 ? [] : seated(lists[at]!, seed.seats[at]!, anywhere),
    );
    if (seatings.some((seating, at) => seating === "hopeless" && (!partial || at === 0))) return "hopeless";
    if (
      seatings.some((seating) => typeof seating === "string") ||
      lists.some((list) => list.some((element) => isRejected(element, rejected)))
    )
      return "loose";
    const extents = (seatings as Element[][]).flatMap((taken, at) => {
      if (taken.length === 0) return [];
      return lesson.complete
        ? extentOfComplete(lists[at]!, taken, seed)
        : extentOf(lists[at]!, taken, shown[at]!.scope, seed, anywhere, rejected);
    });
    const elsewhere = lists.slice(shown.length);
    // On a sample, the first member stands in for the examples.
    const sampled = elsewhere.flatMap((list, at) =>
      list.length > 0 ? extentOf(list, list.slice(0, 1), others[at]!, seed, false, rejected) : [],
    );
    const worst = (side: "lost" | "foreign"): number =>
      Math.max(...extents.map((extent) => extent[side])) +
      sampled.reduce((sum, extent) => sum + extent[side], 0) / (2 * Math.max(1, sampled.length));
    const charges = [
      { cost: worst("lost"), reason: worst("lost") > 4 ? "leaves out elements that look like the examples" : "" },
      { cost: worst("foreign"), reason: worst("foreign") > 4 ? "takes in elements that look unlike the examples" : "" },
      { cost: SHORTER * Math.max(0, Math.log(largest / extents[0]!.mass)), reason: "" },
      ...missingCharge(elsewhere.length - sampled.length, elsewhere.length, missingWeight),
      ...seed.doubts(lists.flatMap((list) => list.slice(0, 40))),
    ];
    return { charges, result: undefined };
  };
}

/** The elements that hold a mark of a list. */
const holdersOf = memo((data: readonly ExampleData[]): ReadonlySet<Element> => {
  const holders = new Set<Element>();
  for (const leaf of leavesOf(data))
    for (let above = leaf instanceof Mark ? leaf.element : undefined; above && !holders.has(above); above = above.parent)
      holders.add(above);
  return holders;
});

/** Atoms that leave out what stands before or between the examples' items, or what the user rejected. */
export function passingAtoms(goal: Element, shown: readonly Element[], task: ListTask, lesson: Lesson): Atom[] {
  const vocabulary = lesson.vocabulary(task.name);
  const earlier = goal.previous?.tag === goal.tag;
  const skipsFirst: Atom[] =
    earlier && goal.position <= 4
      ? [{ css: goal.position === 2 ? ":not(:first-child)" : `:nth-child(n+${goal.position})`, kind: "position" }]
      : [];
  const unmarked = lesson.complete
    ? childElements(goal.parent!).filter((sibling) => sibling.tag === goal.tag && !holdersOf(task.shown[0]!.data).has(sibling))
    : [];
  const isPassed = (sibling: Element): boolean =>
    sibling.tag === goal.tag && sibling.index < shown.at(-1)!.index && !shown.some((item) => contains(sibling, item));
  const passed = isMarked(task.shown[0]!.data) ? [] : childElements(goal.parent!).filter(isPassed);
  const rejected = [...rejectedBy(task, lesson), ...unmarked, ...passed].slice(0, 8).map((element) => {
    let like = element;
    while (like.parent && like.tag !== goal.tag) like = like.parent;
    return like.parent ? like : element;
  });
  const adverts = [...new Set((goal.parent ? childElements(goal.parent) : []).flatMap(advertClasses))]
    .filter((name) => !classNames(goal).includes(name))
    .slice(0, 4);
  const skipsAdverts: Atom[] =
    adverts.length > 1 ? [{ css: adverts.map((name) => `:not(${classAtom(name).css})`).join(""), kind: "not" }] : [];
  return [...skipsFirst, ...skipsAdverts, ...exclusionAtoms(goal, rejected, vocabulary), ...wordingAtoms(goal, rejected, vocabulary)];
}

/** A list's label is written as `:contains`, which also holds of every box round the label: only a heading is safe. */
function isHeadedSafely(path: Path): boolean {
  const step = path.steps[labelStep(path)];
  return !step || (step !== path.steps.at(-1) && /^(?:h[2-6]|dt|th|b|strong|span|p|label|legend|li|tr)$/.test(step.compound.atoms[0]!.css));
}

/** A plain tag under a far anchor also takes in whatever the next page adds to that wide box. */
function roominess(path: Path, members: readonly Element[]): Charge[] {
  const [anchor, target] = path.steps.slice(-2);
  if (!anchor || !target || anchor.combinator !== " " || target.compound.atoms.some(isAnchor)) return [];
  const boxes = new Set(compoundMatches(anchor.compound, members[0]!.page.document));
  const box = ancestors(members[0]!).findLast((above) => boxes.has(above));
  const held = members.reduce((sum, member) => sum + (box && contains(box, member) ? member.end - member.index : 0), 1);
  const cost = box ? Math.min(ROOMY.most, ROOMY.perDoubling * Math.max(0, Math.log2((box.end - box.index) / held) - 1)) : 0;
  return [{ cost, reason: cost > 2 ? "its anchor holds much more than the list" : "" }];
}

/** Selectors for a list whose first members are the examples' items, and which ends where the look-alikes do. */
export async function findMembers<S extends MemberSeed>(
  task: ListTask,
  seeds: readonly S[],
  partial: boolean,
  lesson: Lesson,
): Promise<Found<S, undefined>[]> {
  if (seeds.length === 0) return [];
  const found = await explore({
    seeds: seeds.toSorted((a, b) => total(a.charges) - total(b.charges)),
    scopes: [...task.shown.map(({ scope }) => scope), ...task.others],
    vocabulary: lesson.vocabulary(task.name),
    labels: true,
    judge: judgeOf(task, seeds, partial, lesson),
    allows: (path) => isHeadedSafely(path) && (!lesson.portable || isPortablePath(path)),
    slack: SLACK,
    signal: lesson.signal,
  });
  const priced = found.map((one) => ({
    ...one,
    charges: [...one.charges, ...roominess(one.path, one.matches[0]!), ...(labelStep(one.path) >= 0 ? [HEADED] : [])],
  }));
  return priced.map((one) => ({ ...one, cost: total(one.charges) })).sort((a, b) => a.cost - b.cost);
}
