import { representatives } from "../../page/representatives.ts";
import { isAbsent } from "../data.ts";
import { isRight, resultOf } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { InductionContext, Labelled, Task } from "../task.ts";

/** The search sees this many examples; the others only check what it finds. */
export const MAX_SEARCHED = 12;
const MAX_LAYOUTS = 4;
const MAX_OPTIONS = 3;
const MAX_CHECKED = 8;

/** The search starts from an example that shows a value. */
export function valueFirst<S extends Labelled>(examples: readonly S[]): S[] {
  return examples.toSorted((a, b) => Number(isAbsent(a.data)) - Number(isAbsent(b.data)));
}

/**
 * Candidates to try in order, each of which is right where it finds anything and no earlier one did.
 * `search` gives candidates that serve its task's first example, and are right or empty on the others.
 */
export async function layouts<Data extends Labelled["data"]>(
  task: Task<Data>,
  context: InductionContext,
  search: (task: Task<Data>) => Promise<Candidate[]>,
  isRightOn: typeof isRight = isRight,
): Promise<Candidate[]> {
  const serves = (candidate: Candidate, example: Labelled): boolean => !isAbsent(example.data) && isRightOn(candidate, example, context);

  const nextCandidate = async (left: readonly Labelled<Data>[]): Promise<Candidate | undefined> => {
    const isSafe = (candidate: Candidate): boolean =>
      left.every((example) => isRightOn(candidate, example, context) || isAbsent(resultOf(candidate, example.scope, context)));
    const options: Candidate[] = [];
    for (const first of left.filter(({ data }) => !isAbsent(data)).slice(0, Math.ceil(MAX_SEARCHED * (context.effort ?? 1)))) {
      if (options.length >= MAX_OPTIONS || options.some((candidate) => serves(candidate, first))) continue;
      const rest = left.filter((example) => example !== first);
      const found = await search({ ...task, examples: [first, ...representatives(rest, MAX_SEARCHED, ({ scope }) => scope)] });
      const candidate = found.slice(0, MAX_CHECKED).find((candidate) => serves(candidate, first) && isSafe(candidate));
      if (candidate) options.push(candidate);
    }
    return options.sort((a, b) => a.cost - b.cost)[0];
  };

  const alternatives: Candidate[] = [];
  for (let left = task.examples; left.some(({ data }) => !isAbsent(data));) {
    const next = alternatives.length < MAX_LAYOUTS ? await nextCandidate(left) : undefined;
    if (!next) return [];
    alternatives.push(next);
    left = left.filter((example) => !serves(next, example));
  }
  return alternatives;
}
