import { chainOf } from "./chain.ts";
import { isAbsent, leavesOf } from "./data.ts";
import { embeddedWays } from "./embedded.ts";
import { listed, noSelector, notFound, onlyPart } from "./failures.ts";
import { itemSeeds, itemWays } from "./items.ts";
import { isRight, layouts } from "./layouts.ts";
import { shortlist, vote } from "./ranking.ts";
import type { Lesson, ListTask, Rule, Way } from "./rule.ts";
import { splitWays } from "./split.ts";
import { unionWays } from "./union.ts";

async function listWays(task: ListTask, lesson: Lesson): Promise<Way[]> {
  const seeds = itemSeeds(task, lesson);
  const ways = [
    ...(await itemWays(task, seeds, false, lesson)),
    ...(await unionWays(task, seeds, lesson)),
    ...(await splitWays(task, lesson)),
    ...embeddedWays(task, lesson),
  ];
  return ways.sort((a, b) => a.cost - b.cost);
}

/** Learns a list of strings or numbers. Its first example must show an item. */
export async function learnValueList(given: ListTask, lesson: Lesson): Promise<Rule> {
  const task = { ...given, shown: given.shown.map(({ scope, data }) => ({ scope, data: data.filter((item) => !isAbsent(item)) })) };
  const fits = (way: Way): boolean => task.shown.every((example) => isRight(way, example, lesson));
  const ways = vote(shortlist(await listWays(task, lesson), fits), task, lesson);
  if (ways[0]) return { kind: "values", task, ways, chain: chainOf(ways, task, lesson), cost: ways[0].cost };
  const items = task.shown.flatMap(({ scope, data }) => leavesOf(data).map((item) => ({ scope, data: item })));
  const lost = notFound(task, items, lesson);
  if (lost) return lost;
  const chain =
    lesson.portable || task.shown.length < 2
      ? []
      : await layouts(task, lesson, (part) => itemWays(part, itemSeeds(part, lesson), true, lesson));
  if (chain.length > 0) return { kind: "values", task, ways: chain.slice(0, 1), chain, cost: Math.max(...chain.map(({ cost }) => cost)) };
  return onlyPart(task, items, lesson) ?? noSelector(task, `a list that starts with ${listed(items)}`, lesson);
}
