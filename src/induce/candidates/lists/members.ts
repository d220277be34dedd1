import { ranked, sum } from "../../../common/collections.ts";
import type { Element } from "../../../dom/tree.ts";
import { regionOf } from "../../../page/boilerplate.ts";
import { LIKELY_ALIKE } from "../../../page/similarity.ts";
import type { Path } from "../../../search/path.ts";
import { searchPaths, type Found, type Matches, type Seed, type Verdict } from "../../../search/search.ts";
import { costOf, feature, riskOf, scaled, type Feature } from "../../../weights/features.ts";
import { isExampleRecord, isMarked } from "../../data.ts";
import { completeListFit, itemsNest, listFit, lookAlikes, passingTest, type ListFit, type Membership } from "../../features/list-fit.ts";
import { listSelectorFeatures } from "../../features/list-selector.ts";
import { claimFeatures, isRejected, missingFeatures, rejectedBy } from "../../features/unlabelled.ts";
import { admitsPath } from "../../portable.ts";
import { inRecords, scopesOf, type InductionContext, type Labelled, type ListTask } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { labelStepOf } from "../locator.ts";

/** One guess at what a list's members are. */
export interface MemberSeed extends Seed, Membership {
  /** For each example, and each item that it shows, the elements that could be that item. */
  readonly holders: readonly (readonly ReadonlySet<Element>[])[];
  /** What the values of the members say against the guess. */
  memberFeatures(members: readonly Element[]): Feature[];
}

const MAX_READ_MEMBERS = 40;
const SLACK = 9;

/** The members that are an example's items, in order; nothing if one of them is not among the members. */
export function itemsAmong<T>(members: readonly T[], holders: readonly { has(member: T): boolean }[]): T[] | undefined {
  const items: T[] = [];
  for (const member of members) {
    if (items.length === holders.length) break;
    if (holders[items.length]?.has(member)) items.push(member);
  }
  return items.length === holders.length ? items : undefined;
}

/** The size of the longest list that any seed could start. One typed value does not say that a longer list is the better one. */
function largestSize({ examples: [first] }: ListTask, seeds: readonly MemberSeed[]): number {
  if (!first || (first.data.length < 2 && !isExampleRecord(first.data[0]))) return 0;
  const listSize = (seed: MemberSeed): number =>
    sum([...lookAlikes(seed)(seed.goal)(seed.scope)], ([element, likeness]) => (likeness >= LIKELY_ALIKE ? seed.size(element) : 0));
  return Math.max(...seeds.map(listSize));
}

/** The worst of the examples, and a part of the mean of the unlabelled scopes. */
function overScopes(side: "missed" | "extra", labelled: readonly ListFit[], unlabelled: readonly ListFit[], part: number): Feature[] {
  const [worst = []] = ranked(
    labelled.map((fit) => fit[side]),
    riskOf,
  );
  return [
    ...worst,
    ...scaled(
      unlabelled.flatMap((fit) => fit[side]),
      part / unlabelled.length,
    ),
  ];
}

/** Decides whether what a selector matches is the examples' list, and how well it ends where the look-alikes do. */
class ListJudge {
  readonly #task: ListTask;
  readonly #partial: boolean;
  readonly #largest: number;
  readonly #rejected: readonly Element[];

  constructor(task: ListTask, seeds: readonly MemberSeed[], partial: boolean, context: InductionContext) {
    this.#task = task;
    this.#partial = partial;
    this.#largest = largestSize(task, seeds);
    this.#rejected = rejectedBy(task, context);
  }

  verdict(matches: Matches, seed: MemberSeed): Verdict<undefined> {
    const { examples, unlabelled } = this.#task;
    const lists = matches.map((list) => list.filter((element) => !seed.drops(element)));
    const selections = examples.map((example, at) => this.#select(example, lists[at] ?? [], seed.holders[at] ?? [], seed, at === 0));
    if (selections.includes("too-narrow")) return "too-narrow";
    const holdsRejected = this.#rejected.length > 0 && lists.flat().some((element) => isRejected(element, this.#rejected));
    if (selections.includes("too-wide") || holdsRejected) return "too-wide";

    const fits = selections.flatMap((selection) => (typeof selection === "object" ? selection.fit() : []));
    const nests = itemsNest(itemsAmong(lists[0] ?? [], seed.holders[0] ?? []) ?? []);
    // In an unlabelled scope, the first member takes the place of the example's items.
    const elsewhere = unlabelled.flatMap((scope, at) => {
      const members = lists[examples.length + at] ?? [];
      return members[0] ? listFit({ scope, members, items: [members[0]], holders: [], nests }, seed, () => true, this.#rejected) : [];
    });
    // Plain items vary much from page to page, so an odd one there says less than an odd record does.
    const isOfRecords = isExampleRecord(examples[0]?.data[0]);
    const features = [
      ...overScopes("missed", fits, elsewhere, 1 / 2),
      ...overScopes("extra", fits, elsewhere, isOfRecords ? 1 / 2 : 1 / 8),
      feature("shorter", Math.max(0, Math.log(this.#largest / (fits[0]?.size ?? Infinity)))),
      ...missingFeatures(unlabelled.length - elsewhere.length, unlabelled.length, inRecords(this.#task) || this.#partial ? 1 / 4 : 1 / 2),
      ...claimFeatures(lists, this.#task),
      ...seed.memberFeatures(lists.flatMap((list) => list.slice(0, MAX_READ_MEMBERS))),
    ];
    return { features, result: undefined };
  }

  /** Tests the members against one example. Their fit takes longer to work out, so it is left until all examples have passed. */
  #select(
    { scope, data, complete }: Labelled<readonly ExampleData[]>,
    members: readonly Element[],
    holders: readonly ReadonlySet<Element>[],
    seed: MemberSeed,
    isFirst: boolean,
  ): "too-narrow" | "too-wide" | "empty" | { fit(): ListFit } {
    const mayMiss = this.#partial && !isFirst;
    if (members.length === 0 && (mayMiss || holders.length === 0)) return "empty";
    const [first, ...rest] = itemsAmong(members, holders) ?? [];
    if (!first) return mayMiss || holders.length === 0 ? "too-wide" : "too-narrow";

    const items = [first, ...rest] as const;
    const selection = { scope, members, items, holders };
    // Marks are often a guess at the whole list, so a member beyond them only costs. Typed values are held to.
    const isTyped = !isMarked(data);
    if (complete) return isTyped && members.length > items.length ? "too-wide" : { fit: () => completeListFit(selection, seed) };
    const isPassedOver = isTyped ? passingTest(items, seed) : (): boolean => false;
    if (members.slice(0, members.indexOf(rest.at(-1) ?? first)).some(isPassedOver)) return "too-wide";
    return { fit: () => listFit(selection, seed, isPassedOver, this.#rejected) };
  }
}

/** A list's label is written as `:contains`, which also holds of every box round the label: only a heading is safe. */
function isHeadedSafely(path: Path): boolean {
  const step = labelStepOf(path);
  const tag = step?.compound.atoms[0]?.css ?? "";
  return !step || (step.at < path.steps.length - 1 && /^(?:h[2-6]|dt|th|b|strong|span|p|label|legend|li|tr)$/.test(tag));
}

/**
 * Selectors for a list that holds the examples' items. Cheapest first.
 * With `partial`, a selector may find nothing on the examples after the first.
 */
export async function findMembers<S extends MemberSeed>(
  task: ListTask,
  seeds: readonly S[],
  partial: boolean,
  context: InductionContext,
): Promise<Found<S, undefined>[]> {
  if (seeds.length === 0) return [];
  const judge = new ListJudge(task, seeds, partial, context);
  const found = await searchPaths({
    seeds,
    scopes: scopesOf(task),
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: (matches, seed) => judge.verdict(matches, seed),
    allows: (path) => isHeadedSafely(path) && admitsPath(path, context),
    slack: SLACK,
    signal: context.signal,
  });
  const isHidden = ({ seed }: Found<S, undefined>): boolean => regionOf(seed.goal) === "hidden";
  const hasVisible = !found.every(isHidden);
  return found
    .map((one) => {
      const features = [
        ...one.features,
        ...listSelectorFeatures(one.path, one.seed.goal, one.matches[0] ?? []),
        ...(hasVisible && isHidden(one) ? [feature("hiddenCopy")] : []),
      ];
      return { ...one, features, cost: costOf(features) };
    })
    .sort((a, b) => a.cost - b.cost);
}
