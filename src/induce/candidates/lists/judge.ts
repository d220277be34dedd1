// Whether what a selector matches is the examples' list, and how well it ends where their look-alikes do.
import { ranked, sum } from "../../../common/collections.ts";
import { memo } from "../../../dom/memo.ts";
import type { Element } from "../../../dom/tree.ts";
import { withoutNested } from "../../../page/repeats.ts";
import type { Matches, Verdict } from "../../../search/search.ts";
import { feature, riskOf, scaled, type Feature } from "../../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import { isExampleRecord, isMarked } from "../../data.ts";
import { expectedList, listFit, wholeList, type ExpectedList, type Items, type ListFit } from "../../features/list-fit.ts";
import { haveSamePath, likelyAlike, type Likeness } from "../../features/look-alikes.ts";
import { isInsert, isReply, passingTest } from "../../features/passed-over.ts";
import { claimFeatures, isRejected, missingFeatures, rejectedBy } from "../../features/unlabelled.ts";
import { inRecords, type InductionContext, type ListTask } from "../../task.ts";
import type { MemberSeed } from "./members.ts";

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

/** What a selector selects in one scope, beside what it should. */
interface Selection {
  readonly members: readonly Element[];
  readonly items: Items;
  readonly expected: ExpectedList;
}

/** Examples from far apart also pass over spacers and notes, which no selector may be able to leave out. Anything else must go. */
function keepsStranger({ members, items, expected }: Selection): boolean {
  return members.some((member) => expected.isPassedOver(member) && (!haveSamePath(member, items[0]) || isInsert(member, items)));
}

export class ListJudge {
  readonly #task: ListTask;
  readonly #partial: boolean;
  readonly #largest: number;
  readonly #rejected: readonly Element[];
  /** Many selectors have the same items, and so the same expected list. */
  readonly #expected = memo((_: MemberSeed) => new Map<string, ExpectedList>());

  constructor(task: ListTask, seeds: readonly MemberSeed[], partial: boolean, context: InductionContext) {
    this.#task = task;
    this.#partial = partial;
    this.#largest = largestSize(task, seeds);
    this.#rejected = rejectedBy(task, context);
  }

  verdict(matches: Matches, seed: MemberSeed): Verdict<undefined> {
    const task = this.#task;
    const lists = matches.map((list) => list.filter((element) => !seed.drops?.(element)));
    const verdicts = task.examples.map((example, at) => this.#onExample(example, at, lists[at] ?? [], seed));
    if (verdicts.includes("too-narrow")) return "too-narrow";
    const holdsRejected = this.#rejected.length > 0 && lists.flat().some((element) => isRejected(element, this.#rejected));
    const shown = verdicts.filter((verdict) => typeof verdict === "object");
    if (verdicts.includes("too-wide") || holdsRejected || shown.some(keepsStranger)) return "too-wide";

    const nests = shown.some(({ items }) => withoutNested(items).length < items.length || items.some(isReply));
    const fits = shown.map(({ members, expected }) => listFit(members, expected, nests));
    // In an unlabelled scope, the first member takes the place of the example's items.
    const elsewhere = task.unlabelled.flatMap((scope, place) => {
      const at = task.examples.length + place;
      const members = lists[at] ?? [];
      return members[0] ? listFit(members, this.#expectedIn(scope, at, [members[0]], seed), nests) : [];
    });
    const { onSamples, oddValueOnSamples, emptyRecord } = LIST_THRESHOLDS;
    const empty = task.unlabelled.length - elsewhere.length;
    const features = [
      ...(shown.some(({ members, expected }) => members.some(expected.isPassedOver)) ? [feature("passedMember")] : []),
      ...overScopes("missed", fits, elsewhere, onSamples),
      ...overScopes("extra", fits, elsewhere, isExampleRecord(task.examples[0]?.data[0]) ? onSamples : oddValueOnSamples),
      feature("shorter", Math.max(0, Math.log(this.#largest / Math.max(1, sizeOf(fits[0]?.sound ?? [], seed))))),
      ...missingFeatures(empty, task.unlabelled.length, inRecords(task) || this.#partial ? emptyRecord : onSamples),
      ...claimFeatures(lists, task),
      ...(seed.memberFeatures?.(lists.flatMap((list) => list.slice(0, MAX_READ_MEMBERS))) ?? []),
    ];
    return { features, result: undefined };
  }

  #onExample(
    { scope, data, complete }: ListTask["examples"][number],
    at: number,
    members: readonly Element[],
    seed: MemberSeed,
  ): Selection | "too-narrow" | "too-wide" | "empty" {
    const holders = seed.holders[at] ?? [];
    const items = itemsAmong(members, holders.length, (member, item) => holders[item]?.has(member) === true);
    // Marks are often a guess at the whole list, so a member beyond them only costs. Typed values are held to.
    const isExact = complete === true && !isMarked(data);
    if (!items || (isExact && members.length < data.length)) {
      if (holders.length > 0 && !(this.#partial && at > 0)) return "too-narrow";
      return members.length === 0 ? "empty" : "too-wide";
    }
    if (isExact && members.length > data.length) return "too-wide";
    return { members, items, expected: complete ? wholeList(isExact ? members : items) : this.#expectedIn(scope, at, items, seed) };
  }

  #expectedIn(scope: Element, at: number, items: Items, seed: MemberSeed): ExpectedList {
    const key = `${at} ${items[0].index} ${items.at(-1)?.index}`;
    const known = this.#expected(seed).get(key);
    if (known) return known;
    const example = this.#task.examples[at];
    // Marks pass over nothing, and on a sample the list starts with its first member.
    const isPassedOver =
      example && !isMarked(example.data)
        ? passingTest(items, seed.likeness, seed.spansGroups === true)
        : ({ index }: Element): boolean => !example && index < items[0].index;
    const expected = expectedList(
      { scope, items, holders: seed.holders[at] ?? [], rejected: this.#rejected, isPassedOver },
      likenessOf(seed),
    );
    this.#expected(seed).set(key, expected);
    return expected;
  }
}
