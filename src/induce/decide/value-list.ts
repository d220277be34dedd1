import { embeddedCandidates } from "../candidates/embedded/embedded.ts";
import { itemSeeds } from "../candidates/lists/items.ts";
import { listCandidates } from "../candidates/lists/members.ts";
import { splitCandidates } from "../candidates/lists/split.ts";
import { unionCandidates } from "../candidates/lists/union.ts";
import { isAbsent, leavesOf } from "../data.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { isRight } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { Rule } from "../rule.ts";
import type { InductionContext, ListTask } from "../task.ts";
import { listed, noSelector, notFound, onlyPart } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { layouts } from "./layouts.ts";

/** A list is searched from its first example. So many others take that place in turn, if nothing fits them all. */
const MAX_STARTS = 3;

async function valueListCandidates(task: ListTask, partial: boolean, context: InductionContext): Promise<Candidate[]> {
  const seeds = itemSeeds(task, context);
  const candidates = [...(await listCandidates(task, seeds, context, partial)), ...(await unionCandidates(task, seeds, context))];
  if (!partial) candidates.push(...(await splitCandidates(task, context)), ...embeddedCandidates(task, context));
  return candidates.sort((a, b) => a.cost - b.cost);
}

/** Learns a list of strings or numbers. Its first example must show an item. */
export async function learnValueList(given: ListTask, context: InductionContext): Promise<Rule> {
  const task = {
    ...given,
    examples: given.examples.map((example) => ({ ...example, data: example.data.filter((item) => !isAbsent(item)) })),
  };
  const fits = (candidate: Candidate): boolean => task.examples.every((example) => isRight(candidate, example, context));
  for (const first of task.examples.filter(({ data }) => data.length > 0).slice(0, MAX_STARTS)) {
    const started = { ...task, examples: [first, ...task.examples.filter((example) => example !== first)] };
    const candidates = rank(shortlist(await valueListCandidates(started, false, context), fits), started, context);
    const [best] = candidates;
    if (best) {
      return { kind: "values", task: started, candidates, alternatives: withFallbacks(candidates, started, context), cost: best.cost };
    }
  }

  const items = task.examples.flatMap(({ scope, data }) => leavesOf(data).map((item) => ({ scope, data: item })));
  const lost = notFound(task, items, context);
  if (lost) return lost;
  const alternatives = task.examples.length < 2 ? [] : await layouts(task, context, (part) => valueListCandidates(part, true, context));
  if (alternatives.length === 0) return onlyPart(task, items, context) ?? noSelector(task, `a list that holds ${listed(items)}`, context);
  return {
    kind: "values",
    task,
    candidates: alternatives.slice(0, 1),
    alternatives,
    cost: Math.max(...alternatives.map(({ cost }) => cost)),
  };
}
