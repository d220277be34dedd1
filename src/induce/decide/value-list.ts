import { withFallbacks } from "./fallbacks.ts";
import { isAbsent, leavesOf } from "../data.ts";
import { embeddedCandidates } from "../candidates/embedded.ts";
import { listed, noSelector, notFound, onlyPart } from "./failures.ts";
import { itemSeeds, itemCandidates } from "../candidates/items.ts";
import { isRight, layouts } from "./layouts.ts";
import { shortlist, vote } from "../rank/rank.ts";
import type { InductionContext, ListTask, Rule, Candidate } from "../rule.ts";
import { splitCandidates } from "../candidates/split.ts";
import { unionCandidates } from "../candidates/union.ts";

async function listCandidates(task: ListTask, context: InductionContext): Promise<Candidate[]> {
  const seeds = itemSeeds(task, context);
  const candidates = [
    ...(await itemCandidates(task, seeds, false, context)),
    ...(await unionCandidates(task, seeds, context)),
    ...(await splitCandidates(task, context)),
    ...embeddedCandidates(task, context),
  ];
  return candidates.sort((a, b) => a.cost - b.cost);
}

/** Learns a list of strings or numbers. Its first example must show an item. */
export async function learnValueList(given: ListTask, context: InductionContext): Promise<Rule> {
  const task = { ...given, examples: given.examples.map(({ scope, data }) => ({ scope, data: data.filter((item) => !isAbsent(item)) })) };
  const fits = (candidate: Candidate): boolean => task.examples.every((example) => isRight(candidate, example, context));
  const candidates = vote(shortlist(await listCandidates(task, context), fits), task, context);
  if (candidates[0])
    return { kind: "values", task, candidates, alternatives: withFallbacks(candidates, task, context), cost: candidates[0].cost };
  const items = task.examples.flatMap(({ scope, data }) => leavesOf(data).map((item) => ({ scope, data: item })));
  const lost = notFound(task, items, context);
  if (lost) return lost;
  const alternatives =
    context.portable || task.examples.length < 2
      ? []
      : await layouts(task, context, (part) => itemCandidates(part, itemSeeds(part, context), true, context));
  if (alternatives.length > 0)
    return {
      kind: "values",
      task,
      candidates: alternatives.slice(0, 1),
      alternatives,
      cost: Math.max(...alternatives.map(({ cost }) => cost)),
    };
  return onlyPart(task, items, context) ?? noSelector(task, `a list that starts with ${listed(items)}`, context);
}
