import { isEmbedded } from "../values/embedded.ts";
import { notFoundHint } from "../values/find.ts";
import { locate, valueOf, type Wanted } from "../values/spots.ts";
import { chainOf } from "./chain.ts";
import { isAbsent, mismatches } from "./data.ts";
import { embeddedWays } from "./embedded.ts";
import { spread } from "./evidence.ts";
import { resultOf, shortlist, vote } from "./ranking.ts";
import { failure, type Failure, type Lesson, type Rule, type Shown, type Task, type Way } from "./rule.ts";
import { standIns } from "./stand-ins.ts";
import { valueWays, type ValueTask } from "./value-ways.ts";

const MAX_SHOWN = 12;
const MAX_LAYOUTS = 4;
/** One selector for all layouts is only preferred while it costs less than this. */
const DOUBTFUL = 16;
const PER_LAYOUT = 4;

function isRight(way: Way, { scope, data }: Shown, lesson: Lesson): boolean {
  return mismatches(data, resultOf(way, scope, lesson)).length === 0;
}

/** The search starts from an example that shows a value. */
function valueFirst<S extends Shown>(shown: readonly S[]): S[] {
  return shown.toSorted((a, b) => Number(isAbsent(a.data)) - Number(isAbsent(b.data)));
}

/** Searches on a few examples, and takes in more of them for as long as the ways found fail on those. */
async function fittingWays(task: ValueTask, lesson: Lesson): Promise<Way[]> {
  let shown = spread(task.shown, MAX_SHOWN, ({ scope }) => scope);
  for (let round = 0; round < 3; round++) {
    const some = { ...task, shown };
    const found = [...(await valueWays(some, lesson, false)), ...embeddedWays(some, lesson)].sort((a, b) => a.cost - b.cost);
    const ways = shortlist(found, (way) => task.shown.every((example) => isRight(way, example, lesson)));
    const missed = found[0] ? task.shown.filter((example) => !shown.includes(example) && !isRight(found[0]!, example, lesson)) : [];
    if (ways.length > 0 || missed.length === 0) return ways;
    shown = [...shown, ...missed.slice(0, 4)];
  }
  return [];
}

export type PartialSearch<Data> = (task: Task<Data>) => Promise<Way[]>;

/** Ways to try in order, each of which is right where it finds anything and no earlier one did. */
export async function layouts<Data extends Shown["data"]>(
  task: Task<Data>,
  lesson: Lesson,
  search: PartialSearch<Data>,
  isRightOn = isRight,
): Promise<Way[]> {
  const chain: Way[] = [];
  let left = valueFirst(task.shown);
  while (chain.length < MAX_LAYOUTS && left[0] && !isAbsent(left[0].data)) {
    const remaining = left;
    const isSafe = (way: Way): boolean =>
      remaining.every((example) => isRightOn(way, example, lesson) || isAbsent(resultOf(way, example.scope, lesson)));
    const options: Way[] = [];
    const serves = (way: Way, example: Shown): boolean => !isAbsent(example.data) && isRightOn(way, example, lesson);
    for (const first of remaining.filter(({ data }) => !isAbsent(data))) {
      if (options.some((way) => serves(way, first))) continue;
      const shown = [
        first,
        ...spread(
          remaining.filter((example) => example !== first),
          MAX_SHOWN,
          ({ scope }) => scope,
        ),
      ];
      const way = (await search({ ...task, shown })).slice(0, 8).find((found) => serves(found, first) && isSafe(found));
      if (way) options.push(way);
      if (options.length >= 3 || remaining.indexOf(first) >= MAX_SHOWN) break;
    }
    const [best] = options.sort((a, b) => a.cost - b.cost);
    if (!best) return [];
    chain.push(best);
    left = remaining.filter((example) => !serves(best, example));
  }
  return left.every(({ data }) => isAbsent(data)) ? chain : [];
}

export function quoted(wanted: Wanted): string {
  const value = valueOf(wanted);
  return JSON.stringify(typeof value === "string" && value.length > 80 ? `${value.slice(0, 80)}…` : value);
}

/** The failure for the first value that stands nowhere on its page, if there is one. */
export function notFound(task: Task, values: readonly Shown<Wanted>[], lesson: Lesson): Failure | undefined {
  const lost = values.find(
    ({ scope, data }) => locate(data, scope.page.document, lesson.site).length === 0 && !isEmbedded(valueOf(data), scope.page),
  );
  if (!lost) return undefined;
  const { page } = lost.scope;
  return failure(
    task,
    "value-not-found",
    `${quoted(lost.data)} is not on ${page.name}`,
    notFoundHint(page.document, String(valueOf(lost.data))),
    lost.scope,
  );
}

export function noSelector(task: Task, what: string, lesson: Lesson): Failure {
  if (lesson.portable) {
    return failure(
      task,
      "field-not-portable",
      `nothing that ssc-gen runs the same gives ${what}`,
      "Leave out --portable, or check that the examples show the same thing.",
    );
  }
  return failure(
    task,
    "selector-not-found",
    `no one rule gives ${what}`,
    "Check that every example shows the same thing, spelt as on its page, and that a list shows its first items in order.",
  );
}

/** Learns a field that holds one string or number. */
export async function learnValue(given: Task, lesson: Lesson): Promise<Rule> {
  const task: ValueTask = {
    ...given,
    shown: valueFirst(given.shown).map(({ scope, data }) => ({ scope, data: isAbsent(data) ? null : (data as Wanted) })),
  };
  const values = task.shown.flatMap(({ scope, data }) => (data === null ? [] : { scope, data }));
  const ways = vote(await fittingWays(task, lesson), task, lesson);
  const lost = ways.length === 0 ? notFound(task, values.slice(0, 4 * MAX_SHOWN), lesson) : undefined;
  if (lost) return lost;

  const single = ways[0]?.cost ?? Infinity;
  const mayDiffer =
    single > DOUBTFUL && values.length > 1 && !lesson.chosen?.has(task.path) && (single === Infinity || !values[0]!.scope.parent);
  const several = mayDiffer ? await layouts(task, lesson, (part) => valueWays(part, lesson, true)) : [];
  const cost = Math.max(...several.map((way) => way.cost)) + PER_LAYOUT * (several.length - 1);
  const canChain =
    !lesson.portable ||
    several.every(({ finding, reading }) => finding.length === 1 && JSON.stringify(reading) === JSON.stringify(several[0]!.reading));
  if (several.length > 0 && cost < single && canChain) return { kind: "value", task, ways: several.slice(0, 1), chain: several, cost };
  if (ways.length > 0)
    return { kind: "value", task, ways, chain: [...chainOf(ways, task, lesson), ...standIns(ways[0]!, task, lesson)], cost: single };
  return noSelector(
    task,
    values
      .slice(0, 3)
      .map(({ data }) => quoted(data))
      .join(" and "),
    lesson,
  );
}
