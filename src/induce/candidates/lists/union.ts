import { groupBy } from "../../../common/collections.ts";
import { commonAncestor, contains, type Element } from "../../../dom/tree.ts";
import { kindOf } from "../../../page/similarity.ts";
import { isPositional } from "../../../search/path.ts";
import { costOf, feature, scaled } from "../../../weights/features.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import type { Candidate } from "../../candidate.ts";
import type { InductionContext, ListTask } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { hasListTag, itemCandidates, levelFeatures, listReading, type ItemSeed } from "./items.ts";
import { locatorOfAll } from "../locator.ts";

const MAX_KINDS = 3;
const CANDIDATES_PER_KIND = 3;

/** One of an example's items, and the element that most likely is it. */
interface Item {
  readonly data: ExampleData;
  readonly element: Element;
  readonly holders: ReadonlySet<Element>;
}

function spanOf(elements: readonly Element[]): number {
  const { index, end } = commonAncestor(elements);
  return end - index;
}

/** For each item, the outermost of its elements that lies nearest to the item before. */
function likeliestItems({ goal, holders: [byItem = []] }: ItemSeed, data: readonly ExampleData[]): Item[] {
  const items: Item[] = [];
  for (const [at, holders] of byItem.entries()) {
    const last = items.at(-1)?.element;
    // The only item of a group also fills its list.
    const later = last ? [...holders].filter((element) => element.index >= last.end && !hasListTag(element)) : [goal];
    const [element] = later.sort((a, b) => spanOf([last ?? a, a]) - spanOf([last ?? b, b]) || a.index - b.index);
    if (!element) return [];
    items.push({ data: data[at] ?? null, element, holders });
  }
  return items;
}

/** Candidates for the items of one kind, as if they were a list of their own. */
async function candidatesForKind(items: readonly Item[], seed: ItemSeed, task: ListTask, context: InductionContext): Promise<Candidate[]> {
  const [[example], [first]] = [task.examples, items];
  if (!example || !first) return [];
  const seeds = [...first.holders]
    .filter((goal) => contains(first.element, goal))
    .map((goal): ItemSeed => ({
      ...seed,
      goal,
      features: levelFeatures(goal, false),
      narrowing: [],
      holders: [items.map(({ holders }) => holders)],
      memberFeatures: () => [],
    }));
  const part: ListTask = { ...task, examples: [{ ...example, data: items.map(({ data }) => data) }], unlabelled: [] };
  // A kind of item that is only known by its place is no kind.
  const found = await itemCandidates(part, seeds, false, context);
  return found.filter(({ paths }) => !paths.some(isPositional)).slice(0, CANDIDATES_PER_KIND);
}

/** Items of several kinds, such as group headings between steps: a selector for each kind, joined by commas. */
export async function unionCandidates(task: ListTask, seeds: readonly ItemSeed[], context: InductionContext): Promise<Candidate[]> {
  // The first item may also stand far from the others, as a heading that repeats the page's title does.
  const spanOfItems = (items: readonly Item[]): number => spanOf(items.map(({ element }) => element));
  const [best] = seeds
    .map((seed) => ({ seed, items: likeliestItems(seed, task.examples[0]?.data ?? []) }))
    .filter(({ items }) => items.length > 1)
    .sort((a, b) => spanOfItems(a.items) - spanOfItems(b.items) || a.seed.goal.index - b.seed.goal.index);
  const kinds = groupBy(best?.items ?? [], ({ element }) => kindOf(element));
  if (!best || kinds.size < 2 || kinds.size > MAX_KINDS) return [];

  const { seed } = best;
  let unions: Candidate[][] = [[]];
  for (const items of kinds.values()) {
    const candidates = await candidatesForKind(items, seed, task, context);
    unions = unions.flatMap((union) => candidates.map((candidate) => [...union, candidate]));
  }
  return unions.map((union) => {
    const paths = union.flatMap((candidate) => candidate.paths);
    const shares = scaled(
      union.flatMap((candidate) => candidate.features),
      1 / union.length,
    );
    const features = [...seed.reader.features, ...placeFeatures(seed.goal, seed.scope), feature("union"), ...shares];
    return {
      ...locatorOfAll(paths, seed.scope, context),
      readOps: listReading(seed.reader),
      goal: seed.goal,
      paths,
      features,
      cost: costOf(features),
    };
  });
}
