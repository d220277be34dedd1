import { groupBy } from "../../../common/collections.ts";
import { commonAncestor, contains, type Element } from "../../../dom/tree.ts";
import { kindOf } from "../../../page/similarity.ts";
import { isPositional } from "../../../search/path.ts";
import { costOf, feature, scaled } from "../../../weights/features.ts";
import type { Candidate } from "../../candidate.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import type { InductionContext, ListTask } from "../../task.ts";
import { locatorOfAll } from "../locator.ts";
import { hasListTag, levelFeatures, listReading, type ItemSeed } from "./items.ts";
import { listCandidates } from "./members.ts";

const MAX_KINDS = 3;
const CANDIDATES_PER_KIND = 3;

function spanOf(elements: readonly Element[]): number {
  const { index, end } = commonAncestor(elements);
  return end - index;
}

/** For each item, the outermost of its elements that lies nearest to the item before. The only item of a group also fills its list. */
function likeliestItems({ goal, holders: [byItem = []] }: ItemSeed): Element[] {
  const items = [goal];
  for (const holders of byItem.slice(1)) {
    const last = items.at(-1) ?? goal;
    const later = [...holders].filter((element) => element.index >= last.end && !hasListTag(element));
    const [element] = later.sort((a, b) => spanOf([last, a]) - spanOf([last, b]) || a.index - b.index);
    if (!element) return [];
    items.push(element);
  }
  return items;
}

/** Items of several kinds, such as group headings between steps: a selector for each kind, joined by commas. */
export async function unionCandidates(task: ListTask, seeds: readonly ItemSeed[], context: InductionContext): Promise<Candidate[]> {
  const [example] = task.examples;
  const placed = seeds.map((seed) => ({ seed, items: likeliestItems(seed) })).filter(({ items }) => items.length > 1);
  // The first item may also stand far from the others, as a heading that repeats the page's title does.
  const [best] = placed.sort((a, b) => spanOf(a.items) - spanOf(b.items) || a.seed.goal.index - b.seed.goal.index);
  const kinds = groupBy(best?.items ?? [], kindOf);
  if (!example || !best || kinds.size < 2 || kinds.size > MAX_KINDS) return [];

  const { seed, items } = best;
  let unions: Candidate[][] = [[]];
  for (const [kind, [first]] of kinds) {
    const isOfKind = (_: unknown, at: number): boolean => items[at] !== undefined && kindOf(items[at]) === kind;
    const holders = seed.holders[0]?.filter(isOfKind) ?? [];
    const goals = [...(holders[0] ?? [])].filter((goal) => first && contains(first, goal));
    const ofKind = goals.map((goal) => ({
      ...seed,
      goal,
      features: levelFeatures(goal, false),
      holders: [holders],
      memberFeatures: undefined,
    }));
    const part = { ...task, examples: [{ ...example, data: example.data.filter(isOfKind) }], unlabelled: [] };
    // A kind of item that is only known by its place is no kind.
    const found = (await listCandidates(part, ofKind, context)).filter(({ paths }) => !paths.some(isPositional));
    unions = unions.flatMap((union) => found.slice(0, CANDIDATES_PER_KIND).map((candidate) => [...union, candidate]));
  }
  return unions.map((union) => {
    const paths = union.flatMap((candidate) => candidate.paths);
    const shares = union.flatMap((candidate) => scaled(candidate.features, 1 / union.length));
    const features = [...seed.reader.features, ...placeFeatures(seed.goal, seed.scope), feature("union"), ...shares];
    const locator = locatorOfAll(paths, seed.scope, context);
    return { ...locator, readOps: listReading(seed.reader), goal: seed.goal, paths, features, cost: costOf(features) };
  });
}
