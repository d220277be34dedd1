import { commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { signatureOf } from "../../page/similarity.ts";
import { isPositional } from "../../search/path.ts";
import { costOf, feature, scaled } from "../../weights/features.ts";
import { placeFeatures } from "../features/occurrence.ts";
import type { Candidate, InductionContext, ListTask } from "../rule.ts";
import { itemCandidates, levelFeatures, type ItemSeed } from "./items.ts";
import { locatorOfAll } from "./locator.ts";

const MAX_KINDS = 3;
const WAYS_PER_KIND = 3;

function kindOf(element: Element): string {
  return [element.tag, ...signatureOf(element)].join(".");
}

function spanOf(elements: readonly Element[]): number {
  const { index, end } = commonAncestor(elements);
  return end - index;
}

/** For each item, the outermost of its elements that lies nearest to the item before. */
function likeliestItems({ goal, holders }: ItemSeed): Element[] | undefined {
  const items = [goal];
  for (const options of holders[0]!.slice(1)) {
    const last = items.at(-1)!;
    const [next] = [...options]
      .filter(({ index }) => index >= last.end)
      .sort((a, b) => spanOf([last, a]) - spanOf([last, b]) || a.index - b.index);
    if (!next) return undefined;
    items.push(next);
  }
  return items;
}

/** The candidates to the items at some places of the first example, as if they were a list of their own. */
async function candidatesToKind(
  task: ListTask,
  seed: ItemSeed,
  outermost: Element,
  places: readonly number[],
  context: InductionContext,
): Promise<Candidate[]> {
  const { scope, data, complete } = task.examples[0]!;
  const holders = places.map((at) => seed.holders[0]![at]!);
  const goals = [...holders[0]!].filter((holder) => contains(outermost, holder));
  const seeds = goals.map((goal): ItemSeed => ({
    ...seed,
    goal,
    features: levelFeatures(goal, false),
    narrowing: [],
    holders: [holders],
    memberFeatures: () => [],
  }));
  const part: ListTask = { ...task, examples: [{ scope, complete, data: places.map((at) => data[at]!) }], unlabelled: [] };
  // A kind of item that is only known by its place is no kind.
  return (await itemCandidates(part, seeds, false, context)).filter(({ paths }) => !paths.some(isPositional)).slice(0, WAYS_PER_KIND);
}

/** Items of several kinds, such as group headings between steps: a selector for each kind, joined by commas. */
export async function unionCandidates(task: ListTask, seeds: readonly ItemSeed[], context: InductionContext): Promise<Candidate[]> {
  // The first item may also stand far from the others, as a heading that repeats the page's title does.
  const options = seeds.flatMap((seed) =>
    [likeliestItems(seed) ?? []].filter(({ length }) => length > 1).map((items) => ({ seed, items })),
  );
  const [best] = options.sort((a, b) => spanOf(a.items) - spanOf(b.items) || a.seed.goal.index - b.seed.goal.index);
  const kinds = [...new Set(best?.items.map(kindOf))];
  if (!best || kinds.length < 2 || kinds.length > MAX_KINDS) return [];
  const { seed, items } = best;
  let unions: Candidate[][] = [[]];
  for (const kind of kinds) {
    const places = [...items.keys()].filter((at) => kindOf(items[at]!) === kind);
    const candidates = await candidatesToKind(task, seed, items[places[0]!]!, places, context);
    unions = unions.flatMap((union) => candidates.map((candidate) => [...union, candidate]));
  }
  return unions.map((union) => {
    const paths = union.flatMap((candidate) => candidate.paths);
    const shares = scaled(
      union.flatMap((candidate) => candidate.features),
      1 / union.length,
    );
    const features = [...seed.reader.features, ...placeFeatures(seed.goal, seed.scope), feature("union"), ...shares];
    return { ...union[0]!, ...locatorOfAll(paths, seed.scope, context), paths, features, cost: costOf(features) };
  });
}
