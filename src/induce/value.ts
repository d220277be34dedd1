import type { Wanted } from "../locate/spots.ts";
import { chainOf } from "./chain.ts";
import { isAbsent } from "./data.ts";
import { embeddedWays } from "./embedded.ts";
import { listed, noSelector, notFound } from "./failures.ts";
import { isRight, layouts, MAX_SEARCHED, valueFirst } from "./layouts.ts";
import { shortlist, vote } from "./ranking.ts";
import { inRecords, readAlike, type Lesson, type Rule, type Task, type ValueRule, type Way } from "./rule.ts";
import { spread } from "./spread.ts";
import { standIns } from "./stand-ins.ts";
import type { ValueTask } from "./value-seeds.ts";
import { valueWays } from "./value-ways.ts";

const MAX_ROUNDS = 3;
/** One selector for all of a site's layouts is only preferred while it costs less than this. */
const DOUBTFUL = 16;
const PER_LAYOUT = 4;

/** Searches on a few examples, and takes in more of them for as long as the ways found fail on those. */
async function fittingWays(task: ValueTask, lesson: Lesson): Promise<Way[]> {
  let shown = spread(task.shown, MAX_SEARCHED, ({ scope }) => scope);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const some = { ...task, shown };
    const found = [...(await valueWays(some, lesson, false)), ...embeddedWays(some, lesson)].sort((a, b) => a.cost - b.cost);
    const ways = shortlist(found, (way) => task.shown.every((example) => isRight(way, example, lesson)));
    if (ways.length > 0 || !found[0]) return ways;
    const missed = task.shown.filter((example) => !shown.includes(example) && !isRight(found[0]!, example, lesson));
    if (missed.length === 0) break;
    shown = [...shown, ...missed.slice(0, 4)];
  }
  return [];
}

async function inLayouts(task: ValueTask, lesson: Lesson): Promise<ValueRule | undefined> {
  const chain = await layouts(task, lesson, (part) => valueWays(part, lesson, true));
  if (!chain[0] || (lesson.portable && !chain.every((way) => readAlike(way, chain[0]!)))) return undefined;
  const cost = Math.max(...chain.map((way) => way.cost)) + PER_LAYOUT * (chain.length - 1);
  return { kind: "value", task, ways: chain.slice(0, 1), chain, cost };
}

/** Learns a field that holds one string or number. */
export async function learnValue(given: Task, lesson: Lesson): Promise<Rule> {
  const shown = valueFirst(given.shown).map(({ scope, data }) => ({ scope, data: isAbsent(data) ? null : (data as Wanted) }));
  const task: ValueTask = { ...given, shown };
  const values = shown.flatMap(({ scope, data }) => (data === null ? [] : { scope, data }));
  const ways = vote(await fittingWays(task, lesson), task, lesson);
  const [best] = ways;
  const lost = best ? undefined : notFound(task, values, lesson);
  if (lost) return lost;

  const isDoubtful = !best || (best.cost > DOUBTFUL && !inRecords(task) && !lesson.chosen?.has(task.path));
  const several = isDoubtful && values.length > 1 ? await inLayouts(task, lesson) : undefined;
  if (several && (!best || several.cost < best.cost)) return several;
  if (!best) return noSelector(task, listed(values), lesson);
  return { kind: "value", task, ways, chain: [...chainOf(ways, task, lesson), ...standIns(best, task, lesson)], cost: best.cost };
}
