import { regionOf } from "../../page/boilerplate.ts";
import { ancestors, classNames, contains, type Element } from "../../dom/tree.ts";
import { isAnchor } from "../../search/atom.ts";
import { searchPaths, type Found, type Matches, type Seed, type Verdict } from "../../search/search.ts";
import { compoundMatches } from "../../search/match.ts";
import { isPositional, type Path } from "../../search/path.ts";
import { tokenKind } from "../../page/names.ts";
import { isMarked, isRecord } from "../data.ts";
import { isRejected, missingFeatures, rejectedBy } from "../features/unlabelled.ts";
import { extentOf, extentOfComplete, kinOf, type Extent, type Likeness } from "../features/list-fit.ts";
import { isPortablePath, labelStep } from "./locator.ts";
import { inRecords, type InductionContext, type ListTask } from "../rule.ts";
import { costOf, feature, scaled, type Feature } from "../../weights/features.ts";

/** One guess at what a list's members are. */
export interface MemberSeed extends Seed, Likeness {
  /** For each example, and each item that it shows, the elements that could be that item. */
  readonly seats: readonly (readonly ReadonlySet<Element>[])[];
  /** What the members that nobody labelled say against the guess. */
  doubts(members: readonly Element[]): Feature[];
}

/** What leaving out half of a list costs. */
const MOST_LOST = 18;
const MAX_DOUBTED = 40;
const SLACK = 9;

/** The matches that are the examples' items; `too-wide` while others stand before or between them. */
function seated(
  list: readonly Element[],
  seats: readonly ReadonlySet<Element>[],
  isPrefix: boolean,
): Element[] | "too-narrow" | "too-wide" {
  if (seats.length === 0) return list.length === 0 ? [] : "too-wide";
  const taken: Element[] = [];
  for (const element of list) {
    if (seats[taken.length]!.has(element) && taken.push(element) === seats.length) break;
  }
  if (taken.length < seats.length) return "too-narrow";
  return !isPrefix || taken.every((element, at) => element === list[at]) ? taken : "too-wide";
}

function missedMembers({ lost }: Extent): Feature[] {
  return [feature("missedMember", lost.surest), feature("missedShare", lost.share)];
}

function extraMembers({ foreign }: Extent): Feature[] {
  return [feature("extraMember", foreign.surest), feature("extraShare", foreign.share)];
}

/** The worst of the examples, and half the mean of the samples. */
function overScopes(featuresOf: (extent: Extent) => Feature[], shown: readonly Extent[], sampled: readonly Extent[]): Feature[] {
  const worst = shown.map(featuresOf).reduce((most, features) => (costOf(features) > costOf(most) ? features : most));
  return [...worst, ...scaled(sampled.flatMap(featuresOf), 1 / (2 * sampled.length))];
}

/** The mass of the longest list that any seed could start. One typed value does not say that a longer list is the better one. */
function largestMass({ examples: [first] }: ListTask, seeds: readonly MemberSeed[]): number {
  const massOf = (seed: MemberSeed): number =>
    [...kinOf(seed)(seed.goal)(seed.scope)].reduce((sum, [element, weight]) => sum + (weight >= 0.5 ? seed.mass(element) : 0), 0);
  return first!.data.length > 1 || isRecord(first!.data[0]) ? Math.max(...seeds.map(massOf)) : 0;
}

type Judge = (matches: Matches, seed: MemberSeed) => Verdict<readonly Extent[]>;

function judgeOf(task: ListTask, largest: number, partial: boolean, context: InductionContext): Judge {
  const { examples: shown, unlabelled: others } = task;
  const rejected = rejectedBy(task, context);
  const isPrefix = !isMarked(shown[0]!.data);

  return (matches, seed) => {
    const lists = matches.map((list) => list.filter((element) => !seed.skips(element)));
    const seatings = shown.map((_, at) =>
      partial && at > 0 && lists[at]!.length === 0 ? [] : seated(lists[at]!, seed.seats[at]!, isPrefix),
    );
    if (seatings.slice(0, partial ? 1 : undefined).includes("too-narrow")) return "too-narrow";
    if (!seatings.every(Array.isArray) || lists.some((list) => list.some((element) => isRejected(element, rejected)))) return "too-wide";
    const extents = seatings.flatMap((taken, at) => {
      const selected = { scope: shown[at]!.scope, list: lists[at]!, taken, seats: seed.seats[at]! };
      if (taken.length === 0) return [];
      return context.complete ? extentOfComplete(selected, seed) : extentOf(selected, seed, isPrefix, rejected);
    });
    // On a sample, the first member stands in for the examples.
    const sampled = others.flatMap((scope, at) => {
      const list = lists[shown.length + at]!;
      return list.length > 0 ? extentOf({ scope, list, taken: list.slice(0, 1), seats: [] }, seed, true, rejected) : [];
    });
    const features = [
      ...overScopes(missedMembers, extents, sampled),
      ...overScopes(extraMembers, extents, sampled),
      feature("shorter", Math.max(0, Math.log(largest / extents[0]!.mass))),
      ...missingFeatures(others.length - sampled.length, others.length, inRecords(task) || partial ? 1 / 4 : 1),
      ...seed.doubts(lists.flatMap((list) => list.slice(0, MAX_DOUBTED))),
    ];
    return { features, result: extents };
  };
}

/** A list's label is written as `:contains`, which also holds of every box round the label: only a heading is safe. */
function isHeadedSafely(path: Path): boolean {
  const step = path.steps[labelStep(path)];
  return !step || (step !== path.steps.at(-1) && /^(?:h[2-6]|dt|th|b|strong|span|p|label|legend|li|tr)$/.test(step.compound.atoms[0]!.css));
}

/** A plain tag under a far anchor also takes in whatever the next page adds to that wide box. */
function roominess(path: Path, members: readonly Element[]): Feature[] {
  const [anchor, target] = path.steps.slice(-2);
  if (!anchor || !target || anchor.combinator !== " " || target.compound.atoms.some(isAnchor)) return [];
  const boxes = new Set(compoundMatches(anchor.compound, members[0]!.page.document));
  const box = ancestors(members[0]!).findLast((above) => boxes.has(above));
  if (!box) return [];
  const held = members.reduce((sum, member) => sum + (contains(box, member) ? member.end - member.index : 0), 1);
  return [feature("wideAnchor", Math.min(1, Math.max(0, Math.log2((box.end - box.index) / held) - 1) / 4))];
}

function ignoresName({ steps }: Path, goal: Element): boolean {
  return !steps.at(-1)!.compound.atoms.some(isAnchor) && classNames(goal).some((name) => tokenKind(name) === "word");
}

/** Examples that are not a list's first items can be fitted by counting, or by leaving out most of the list. That gives a wrong list. */
function isForced({ path, result }: Found<MemberSeed, readonly Extent[]>): boolean {
  return result.some((extent) => extent.skipsAlike && (isPositional(path) || costOf(missedMembers(extent)) > MOST_LOST));
}

/** Selectors for a list whose first members are the examples' items, and which ends where the look-alikes do. Cheapest first. */
export async function findMembers<S extends MemberSeed>(
  task: ListTask,
  seeds: readonly S[],
  partial: boolean,
  context: InductionContext,
): Promise<Found<S, unknown>[]> {
  if (seeds.length === 0) return [];
  const found = await searchPaths({
    seeds,
    scopes: [...task.examples.map(({ scope }) => scope), ...task.unlabelled],
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: judgeOf(task, largestMass(task, seeds), partial, context),
    allows: (path) => isHeadedSafely(path) && (!context.portable || isPortablePath(path)),
    slack: SLACK,
    signal: context.signal,
  });
  const isHidden = ({ goal }: Seed): boolean => regionOf(goal) === "hidden";
  const priced = found
    .filter((one) => !isForced(one))
    .map((one) => {
      const features = [
        ...one.features,
        ...roominess(one.path, one.matches[0]!),
        ...(isHidden(one.seed) && !found.every(({ seed }) => isHidden(seed)) ? [feature("hiddenCopy")] : []),
        ...(labelStep(one.path) >= 0 ? [feature("underHeading")] : []),
        ...(ignoresName(one.path, one.seed.goal) ? [feature("ignoresName")] : []),
      ];
      return { ...one, features, cost: costOf(features) };
    });
  return priced.sort((a, b) => a.cost - b.cost);
}
