import { isAbsent, mismatches } from "./data.ts";
import { resultOf } from "./ranking.ts";
import type { Lesson, Shown, Task, Way } from "./rule.ts";
import { spread } from "./spread.ts";

/** The search sees this many examples; the others only check what it finds. */
export const MAX_SEARCHED = 12;
const MAX_LAYOUTS = 4;
const MAX_OPTIONS = 3;
const MAX_CHECKED = 8;

export function isRight(way: Way, { scope, data }: Shown, lesson: Lesson): boolean {
  return mismatches(data, resultOf(way, scope, lesson)).length === 0;
}

/** The search starts from an example that shows a value. */
export function valueFirst<S extends Shown>(shown: readonly S[]): S[] {
  return shown.toSorted((a, b) => Number(isAbsent(a.data)) - Number(isAbsent(b.data)));
}

/**
 * Ways to try in order, each of which is right where it finds anything and no earlier one did.
 * `search` gives ways that serve its task's first example, and are right or empty on the others.
 */
export async function layouts<Data extends Shown["data"]>(
  task: Task<Data>,
  lesson: Lesson,
  search: (task: Task<Data>) => Promise<Way[]>,
  isRightOn: typeof isRight = isRight,
): Promise<Way[]> {
  const serves = (way: Way, example: Shown): boolean => !isAbsent(example.data) && isRightOn(way, example, lesson);

  const nextLink = async (left: readonly Shown<Data>[]): Promise<Way | undefined> => {
    const isSafe = (way: Way): boolean =>
      left.every((example) => isRightOn(way, example, lesson) || isAbsent(resultOf(way, example.scope, lesson)));
    const options: Way[] = [];
    for (const first of left.filter(({ data }) => !isAbsent(data)).slice(0, MAX_SEARCHED)) {
      if (options.length >= MAX_OPTIONS || options.some((way) => serves(way, first))) continue;
      const rest = left.filter((example) => example !== first);
      const found = await search({ ...task, shown: [first, ...spread(rest, MAX_SEARCHED, ({ scope }) => scope)] });
      const way = found.slice(0, MAX_CHECKED).find((candidate) => serves(candidate, first) && isSafe(candidate));
      if (way) options.push(way);
    }
    return options.sort((a, b) => a.cost - b.cost)[0];
  };

  const chain: Way[] = [];
  for (let left = task.shown; left.some(({ data }) => !isAbsent(data));) {
    const link = chain.length < MAX_LAYOUTS ? await nextLink(left) : undefined;
    if (!link) return [];
    chain.push(link);
    left = left.filter((example) => !serves(link, example));
  }
  return chain;
}
