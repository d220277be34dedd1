// Lists of values and lists of records are found alike: by a selector whose matches hold the examples' items, and end where their like do.
import { ranked, sum } from "../../../common/collections.ts";
import { memo } from "../../../dom/memo.ts";
import type { Element } from "../../../dom/tree.ts";
import { regionOf } from "../../../page/boilerplate.ts";
import { firstOf, withoutNested } from "../../../page/repeats.ts";
import type { Op } from "../../../schema/tree.ts";
import type { Path } from "../../../search/path.ts";
import { searchPaths, type Matches, type Seed, type Verdict } from "../../../search/search.ts";
import { costOf, feature, riskOf, scaled, type Feature } from "../../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import type { Candidate } from "../../candidate.ts";
import { isExampleRecord, isMarked } from "../../data.ts";
import { expectedList, listFit, wholeList, type Items, type ListFit } from "../../features/list-fit.ts";
import { listSelectorFeatures } from "../../features/list-selector.ts";
import { haveSamePath, likelyAlike, type Likeness } from "../../features/look-alikes.ts";
import { isInsert, isReply, passingTest } from "../../features/passed-over.ts";
import { claimFeatures, isRejected, missingFeatures, rejectedBy } from "../../features/unlabelled.ts";
import { admitsPath } from "../../portable.ts";
import { inRecords, scopesOf, type InductionContext, type ListTask } from "../../task.ts";
import { labelStepOf, locatorOfAll } from "../locator.ts";
import { excludingAtoms } from "./exclusions.ts";

/** One guess at what a list's members are. */
export interface MemberSeed extends Seed {
  /** For each example, and each item that it shows, the elements that could be that item. */
  readonly holders: readonly (readonly ReadonlySet<Element>[])[];
  readonly likeness: Likeness;
  /** Whether the items take a value from their group, which shows that the list goes through all the groups. */
  readonly spansGroups?: boolean;
  /** The operations that follow a selector with these matches. */
  readOps(matches: Matches): readonly Op[];
  /** Whether those operations drop an element, as they do a blank one. */
  drops?(element: Element): boolean;
  /** How much of the list an element is, if not one: the length of its text. */
  size?(element: Element): number;
  /** What the values of the members say against the guess. */
  memberFeatures?(members: readonly Element[]): Feature[];
}

export interface ListCandidate extends Candidate {
  /** Whether one of its members can be the given item of the given example. */
  isExampleItem(member: Element, example: number, item: number): boolean;
}

const MAX_READ_MEMBERS = 40;

/** The members that are an example's `count` items, in order; nothing if one of them is not among the members. */
export function itemsAmong(
  members: readonly Element[],
  count: number,
  isItem: (member: Element, item: number) => boolean,
): Items | undefined {
  const items: Element[] = [];
  for (const member of members) if (items.length < count && isItem(member, items.length)) items.push(member);
  const [first, ...rest] = items;
  return first && items.length === count ? [first, ...rest] : undefined;
}

function withoutDropped(elements: readonly Element[], seed: MemberSeed): readonly Element[] {
  return elements.filter((element) => !seed.drops?.(element));
}

function sizeOf(members: readonly Element[], seed: MemberSeed): number {
  return sum(members, (member) => seed.size?.(member) ?? 1);
}

/** What is dropped cannot be missed. */
const likenessOf = memo((seed: MemberSeed): Likeness => {
  return (element, model, floor) => (seed.drops?.(element) ? 0 : seed.likeness(element, model, floor));
});

/** The size of the longest list that any seed could start. One typed value does not say that a longer list is the better one. */
function largestSize({ examples: [first] }: ListTask, seeds: readonly MemberSeed[]): number {
  if (!first || (first.data.length < 2 && !isExampleRecord(first.data[0]))) return 0;
  return Math.max(...seeds.map((seed) => sizeOf(likelyAlike(likenessOf(seed), seed.goal, seed.scope), seed)));
}

/** The worst of the examples, and a part of the mean of the unlabelled scopes. */
function overScopes(side: "missed" | "extra", labelled: readonly ListFit[], unlabelled: readonly ListFit[], part: number): Feature[] {
  const [worst] = ranked(labelled, (fit) => riskOf(fit[side]));
  return [...(worst?.[side] ?? []), ...unlabelled.flatMap((fit) => scaled(fit[side], part / unlabelled.length))];
}

/** What one seed's items say in one scope. It is worked out when first needed, and serves all selectors with those items. */
interface Reading {
  isPassedOver(element: Element): boolean;
  fit(members: readonly Element[], nests: boolean): ListFit;
}

/** Decides whether what a selector matches is the examples' list, and how well it ends where the look-alikes do. */
function listJudge(task: ListTask, seeds: readonly MemberSeed[], partial: boolean, context: InductionContext) {
  const { examples, unlabelled } = task;
  const [rejected, largest] = [rejectedBy(task, context), largestSize(task, seeds)];
  const readings = memo((_: MemberSeed) => new Map<string, Reading>());

  const newReading = (seed: MemberSeed, scope: Element, at: number, items: Items): Reading => {
    const example = examples[at];
    const isTyped = example !== undefined && !isMarked(example.data);
    if (example?.complete) {
      return { isPassedOver: () => false, fit: (members) => listFit(members, wholeList(isTyped ? members : items), true) };
    }
    // Marks are often a guess at the whole list, so they pass over nothing. On a sample, the list starts with its first member.
    const isPassedOver = isTyped
      ? passingTest(items, seed.likeness, seed.spansGroups === true)
      : ({ index }: Element): boolean => !example && index < items[0].index;
    const evidence = { scope, items, holders: seed.holders[at] ?? [], rejected, isPassedOver };
    const expected = memo((likeness: Likeness) => expectedList(evidence, likeness));
    return { isPassedOver, fit: (members, nests) => listFit(members, expected(likenessOf(seed)), nests) };
  };
  const readingOf = (seed: MemberSeed, scope: Element, at: number, items: Items): Reading => {
    const key = `${at} ${items[0].index} ${items.at(-1)?.index}`;
    const reading = readings(seed).get(key) ?? newReading(seed, scope, at, items);
    readings(seed).set(key, reading);
    return reading;
  };

  return (matches: Matches, seed: MemberSeed): Verdict<undefined> => {
    const lists = matches.map((list) => withoutDropped(list, seed));
    const shown: { members: readonly Element[]; items: Items; reading: Reading }[] = [];
    let isTooWide = lists.some((list) => rejected.length > 0 && list.some((element) => isRejected(element, rejected)));
    for (const [at, { scope, data, complete }] of examples.entries()) {
      const [members = [], holders = []] = [lists[at], seed.holders[at]];
      const items = itemsAmong(members, holders.length, (member, item) => holders[item]?.has(member) === true);
      const surplus = complete && !isMarked(data) ? members.length - data.length : 0;
      const mayBeEmpty = (partial && at > 0) || holders.length === 0;
      if (items && surplus === 0) shown.push({ members, items, reading: readingOf(seed, scope, at, items) });
      else if (!mayBeEmpty && (!items || surplus < 0)) return "too-narrow";
      else isTooWide ||= members.length > 0;
    }
    if (isTooWide) return "too-wide";

    // Examples from far apart also pass over spacers and notes, which no selector may be able to leave out.
    const isRuledOut = ({ members, items, reading }: (typeof shown)[number]): boolean =>
      members.some((member) => reading.isPassedOver(member) && (!haveSamePath(member, items[0]) || isInsert(member, items)));
    if (shown.some(isRuledOut)) return "too-wide";
    const keepsPassed = shown.some(({ members, reading }) => members.some((member) => reading.isPassedOver(member)));

    const nests = shown.some(({ items }) => withoutNested(items).length < items.length || items.some(isReply));
    const fits = shown.map(({ members, reading }) => reading.fit(members, nests));
    const elsewhere = unlabelled.flatMap((scope, place) => {
      const members = lists[examples.length + place] ?? [];
      return members[0] ? readingOf(seed, scope, examples.length + place, [members[0]]).fit(members, nests) : [];
    });
    const { onSamples, oddValueOnSamples, emptyRecord } = LIST_THRESHOLDS;
    const features = [
      ...(keepsPassed ? [feature("passedMember")] : []),
      ...overScopes("missed", fits, elsewhere, onSamples),
      ...overScopes("extra", fits, elsewhere, isExampleRecord(examples[0]?.data[0]) ? onSamples : oddValueOnSamples),
      feature("shorter", Math.max(0, Math.log(largest / Math.max(1, sizeOf(fits[0]?.sound ?? [], seed))))),
      ...missingFeatures(unlabelled.length - elsewhere.length, unlabelled.length, inRecords(task) || partial ? emptyRecord : onSamples),
      ...claimFeatures(lists, task),
      ...(seed.memberFeatures?.(lists.flatMap((list) => list.slice(0, MAX_READ_MEMBERS))) ?? []),
    ];
    return { features, result: undefined };
  };
}

/** A list's label is written as `:contains`, which also holds of every box round the label: only a heading is safe. */
function isHeadedSafely(path: Path): boolean {
  const step = labelStepOf(path);
  const tag = step?.compound.atoms[0]?.css ?? "";
  return !step || (step.at < path.steps.length - 1 && /^(?:h[2-6]|dt|th|b|strong|span|p|label|legend|li|tr)$/.test(tag));
}

/**
 * Candidates for a list that holds the examples' items. Cheapest first.
 * With `partial`, a candidate may find nothing on the examples after the first.
 */
export async function listCandidates(
  task: ListTask,
  seeds: readonly MemberSeed[],
  context: InductionContext,
  partial = false,
): Promise<ListCandidate[]> {
  if (seeds.length === 0) return [];
  const narrowed = seeds.map((seed) => ({ ...seed, narrowing: [...(seed.narrowing ?? []), ...excludingAtoms(seed, task, context)] }));
  const found = await searchPaths({
    seeds: narrowed,
    scopes: scopesOf(task),
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: listJudge(task, narrowed, partial, context),
    allows: (path) => isHeadedSafely(path) && admitsPath(path, context),
    slack: LIST_THRESHOLDS.slack,
    signal: context.signal,
  });
  const hasVisible = found.some(({ seed }) => regionOf(seed.goal) !== "hidden");
  const candidates = found.map(({ seed, path, matches, features: own }): ListCandidate => {
    const features = [
      ...own,
      ...listSelectorFeatures(path, seed.goal, matches[0] ?? []),
      ...(hasVisible && regionOf(seed.goal) === "hidden" ? [feature("hiddenCopy")] : []),
    ];
    return {
      ...locatorOfAll([path], seed.scope, context),
      readOps: seed.readOps(matches),
      features,
      cost: costOf(features),
      paths: [path],
      goal: seed.goal,
      isExampleItem: (member, example, item) => seed.holders[example]?.[item]?.has(firstOf(member)) === true,
    };
  });
  return candidates.sort((a, b) => a.cost - b.cost);
}
