import type { ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { representatives } from "../../page/representatives.ts";
import { RULE_WEIGHTS } from "../../weights/decisions.ts";
import { riskOf } from "../../weights/features.ts";
import { classVariants } from "../candidates/value/class-variants.ts";
import { embeddedCandidates } from "../candidates/embedded/embedded.ts";
import type { ValueTask } from "../candidates/value/seeds.ts";
import { valueCandidates } from "../candidates/value/value.ts";
import { isAbsent } from "../data.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { isRight } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { Rule, ValueRule } from "../rule.ts";
import { inRecords, type InductionContext, type Task } from "../task.ts";
import { listed, noSelector, notFound } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { joinedCandidates } from "./joined.ts";
import { layouts, MAX_SEARCHED, valueFirst } from "./layouts.ts";

const MAX_ROUNDS = 3;
/** One selector for all of a site's layouts is only preferred while its risk is below this. */
const DOUBTFUL = 16;

/** Searches on a few examples, and takes in more of them for as long as the candidates found fail on those. */
async function fittingCandidates(task: ValueTask, context: InductionContext): Promise<Candidate[]> {
  let searched = representatives(task.examples, MAX_SEARCHED, ({ scope }) => scope);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const some = { ...task, examples: searched };
    const found = [...(await valueCandidates(some, context, false)), ...embeddedCandidates(some, context)].sort((a, b) => a.cost - b.cost);
    const candidates = shortlist(found, (candidate) => task.examples.every((example) => isRight(candidate, example, context)));
    const [cheapest] = found;
    if (candidates.length > 0 || !cheapest) return candidates;
    const missed = task.examples.filter((example) => !searched.includes(example) && !isRight(cheapest, example, context));
    if (missed.length === 0) break;
    searched = [...searched, ...missed.slice(0, 4)];
  }
  return [];
}

async function inLayouts(task: ValueTask, context: InductionContext): Promise<ValueRule | undefined> {
  const alternatives = await layouts(task, context, (part) => valueCandidates(part, context, true));
  if (alternatives.length === 0) return undefined;
  const cost = Math.max(...alternatives.map((candidate) => candidate.cost)) + RULE_WEIGHTS.furtherLayout.weight * (alternatives.length - 1);
  return { kind: "value", task, candidates: alternatives.slice(0, 1), alternatives, cost };
}

/** Learns a field that holds one string or number. */
export async function learnValue(given: Task, context: InductionContext): Promise<Rule> {
  const examples = valueFirst(given.examples).map(({ scope, data }) => ({ scope, data: isAbsent(data) ? null : (data as ExampleValue) }));
  const task: ValueTask = { ...given, examples };
  const values = examples.flatMap(({ scope, data }) => (data === null ? [] : { scope, data }));
  const inOnePlace = await fittingCandidates(task, context);
  const candidates = rank(inOnePlace.length > 0 ? inOnePlace : await joinedCandidates(task, context), task, context);
  const [best] = candidates;
  const lost = best ? undefined : notFound(task, values, context);
  if (lost) return lost;

  const isDoubtful = !best || (riskOf(best.features) > DOUBTFUL && !inRecords(task) && !context.chosen?.has(task.path));
  const several = isDoubtful && values.length > 1 ? await inLayouts(task, context) : undefined;
  if (several && (!best || several.cost < best.cost)) return several;
  if (!best) return noSelector(task, listed(values), context);
  return {
    kind: "value",
    task,
    candidates,
    alternatives: [...withFallbacks(candidates, task, context), ...classVariants(best, task, context)],
    cost: best.cost,
  };
}
