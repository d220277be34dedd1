import { groupBy } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, contains, type Element } from "../dom/tree.ts";
import { seriesOf, slotOf } from "../page/alignment.ts";
import { repeatsHolding } from "../page/repeats.ts";
import { hasOtherSignature, similarity } from "../page/similarity.ts";
import { LIKELY_ALIKE } from "../weights/similarity.ts";
import { parseSelector } from "../selector/parse.ts";
import { withTag } from "./match.ts";
import { searchSelectors, type RankedSelector, type SelectorQuery } from "./select.ts";

export interface AlikeSelector extends RankedSelector {
  /** How many nodes it selects on the goals' pages. */
  readonly count: number;
}

function cellAround(element: Element): Element | undefined {
  return [element, ...ancestors(element)].find(isCell);
}

/** Sets of nodes that could be all those like some goals of one page, the likeliest first: the same place in each record, then the same looks. */
function* setsAround(first: Element, goals: readonly Element[]): Generator<Element[]> {
  // Two cells of one column stand for that column, and not for every cell.
  const isOneColumn = goals.every((goal) => cellAround(goal)?.position === cellAround(first)?.position);
  for (const records of repeatsHolding(first)) {
    const isParted = goals.length === 1 || !records.some((record) => goals.every((goal) => contains(record, goal)));
    if (!isParted || (isOneColumn && records.some(isCell))) continue;
    yield [...slotOf(first, records).values()];
    yield [...seriesOf(first, records).values()].flat();
  }
  yield withTag(first.page, first.tag).filter((element) => goals.some((goal) => similarity(element, goal) >= LIKELY_ALIKE));
}

function nodesLike(goals: readonly Element[], excluded: ReadonlySet<Element>): readonly Element[] {
  const [first] = goals;
  for (const nodes of first ? setsAround(first, goals) : []) {
    // A column's heading stands at the same place as its cells.
    const kept = nodes.filter((node) => !excluded.has(node) && goals.some(({ tag }) => tag === node.tag));
    if (goals.every((goal) => kept.includes(goal))) return kept;
  }
  return goals;
}

/** For two or more like goals on a page, the best selector for all the nodes like them. Nothing if there are no more. */
export async function selectorForAlike(query: SelectorQuery): Promise<AlikeSelector | undefined> {
  const byPage = [...groupBy(new Set(query.goals), ({ page }) => page).values()];
  const areAlike = ([first, ...rest]: readonly Element[]): boolean =>
    first !== undefined && rest.length > 0 && rest.every((goal) => goal.tag === first.tag && !hasOtherSignature(goal, first));
  if (!byPage.some(areAlike)) return undefined;
  const excluded = new Set(query.exclude);
  const goals = byPage.flatMap((own) => nodesLike(own, excluded)).sort((a, b) => a.index - b.index);
  if (goals.length === byPage.flat().length) return undefined;
  // A list of one path for each node would not hold for the next page's nodes.
  const best = (await searchSelectors({ ...query, goals })).find(({ css }) => parseSelector(css).length === 1);
  return best && { ...best, count: goals.length };
}
