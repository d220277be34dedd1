import { isHeadingLike } from "../../dom/heading.ts";
import type { Element } from "../../dom/tree.ts";
import { embeddedCandidates } from "../candidates/embedded/embedded.ts";
import { itemCandidates, itemSeeds } from "../candidates/lists/items.ts";
import { splitCandidates } from "../candidates/lists/split.ts";
import { unionCandidates } from "../candidates/lists/union.ts";
import { isAbsent, leavesOf } from "../data.ts";
import { admits } from "../portable.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { elementsRead, isRight, WITHOUT_HEADINGS } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { Rule } from "../rule.ts";
import { inRecords, type InductionContext, type ListTask } from "../task.ts";
import { listed, noSelector, notFound, onlyPart } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { layouts } from "./layouts.ts";

/** A list is searched from its first example. So many others take that place in turn, if nothing fits them all. */
const MAX_STARTS = 3;

async function listCandidates(task: ListTask, partial: boolean, context: InductionContext): Promise<Candidate[]> {
  const seeds = itemSeeds(task, context);
  const candidates = [...(await itemCandidates(task, seeds, partial, context)), ...(await unionCandidates(task, seeds, context))];
  if (!partial) candidates.push(...(await splitCandidates(task, context)), ...embeddedCandidates(task, context));
  return candidates.sort((a, b) => a.cost - b.cost);
}

/** Lists often have group headings among their items on other pages. Unless an example shows one as an item, they are left out. */
function withoutHeadings<C extends Candidate>(candidate: C, task: ListTask, context: InductionContext): C {
  const { goal, findOps, readOps, paths } = candidate;
  if (inRecords(task) || paths.length !== 1 || findOps.at(-1)?.name !== "css-all" || readOps[0] === WITHOUT_HEADINGS) return candidate;
  const hasHeadings = (scope: Element): boolean => elementsRead(candidate, scope).some(isHeadingLike);
  if (goal.tag !== "li" && !task.unlabelled.some(hasHeadings)) return candidate;
  const filtered = { ...candidate, readOps: [WITHOUT_HEADINGS, ...readOps] };
  return task.examples.some(({ scope }) => hasHeadings(scope)) || !admits(filtered.readOps, context) ? candidate : filtered;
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
    const found = shortlist(await listCandidates(started, false, context), fits).map((candidate) =>
      withoutHeadings(candidate, task, context),
    );
    const candidates = rank(found, started, context);
    const [best] = candidates;
    if (best) {
      return { kind: "values", task: started, candidates, alternatives: withFallbacks(candidates, started, context), cost: best.cost };
    }
  }

  const items = task.examples.flatMap(({ scope, data }) => leavesOf(data).map((item) => ({ scope, data: item })));
  const lost = notFound(task, items, context);
  if (lost) return lost;
  const alternatives = task.examples.length < 2 ? [] : await layouts(task, context, (part) => listCandidates(part, true, context));
  if (alternatives.length === 0) return onlyPart(task, items, context) ?? noSelector(task, `a list that holds ${listed(items)}`, context);
  return {
    kind: "values",
    task,
    candidates: alternatives.slice(0, 1),
    alternatives,
    cost: Math.max(...alternatives.map(({ cost }) => cost)),
  };
}
