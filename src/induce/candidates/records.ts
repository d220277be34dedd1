import type { Element } from "../../dom/tree.ts";
import { similarity } from "../../page/similarity.ts";
import { op } from "../../schema/tree.ts";
import { costOf, feature } from "../../weights/features.ts";
import { isMarked } from "../data.ts";
import { placeFeatures } from "../features/occurrence.ts";
import type { Candidate, InductionContext, ListTask } from "../rule.ts";
import { excludingAtoms } from "./exclusions.ts";
import { locatorOfAll } from "./locator.ts";
import { findMembers, type MemberSeed } from "./members.ts";
import { ownLeaves, sequences, type Leaves, type Plan } from "./record-layouts.ts";
import { probesOf } from "./record-probes.ts";
import { rootsOf, type Core, type Layout } from "./segmentation.ts";

const MAX_SEEDS = 12;

/** For each record, every element that some likely sequence allows. */
function holdersOf(found: readonly Core[][], count: number, scope: Element, layout: Layout): Set<Element>[] {
  return Array.from({ length: count }, (_, at) => new Set(found.flatMap((sequence) => rootsOf(sequence, at, scope, layout))));
}

function seedsOf(task: ListTask, leaves: Leaves, plan: Plan, context: InductionContext): MemberSeed[] {
  const found = task.examples.map(({ scope }, at) => sequences(leaves[at]!, scope, plan));
  const holders = task.examples.map(({ scope, data }, at) => holdersOf(found[at]!, data.length, scope, plan.layout));
  const { scope, data } = task.examples[0]!;
  const seeds = new Map<Element, MemberSeed>();
  for (const sequence of found[0]!) {
    const roots = rootsOf(sequence, 0, scope, plan.layout);
    const tags = new Set(sequence.length > 1 ? rootsOf(sequence, 1, scope, plan.layout).map(({ tag }) => tag) : []);
    roots.forEach((goal, level) => {
      if (seeds.has(goal) || seeds.size >= MAX_SEEDS) return;
      const { fill, atoms } = probesOf(goal, ownLeaves(leaves[0]![0]!, plan), context);
      // The outermost element also holds the fields that the examples happen to lack. One typed record does not say where that is.
      const isLone = sequence.length === 1 && !isMarked(data);
      const loneDepth = /^(?:li|tr|article)$/.test(goal.tag) ? 0 : level + 1;
      const depth = isLone ? loneDepth : Math.min(3, roots.length - 1 - level);
      seeds.set(goal, {
        goal,
        scope,
        holders,
        mixed: plan.layout === "wrapped" && tags.size > 0 && !tags.has(goal.tag),
        features: [
          ...plan.features,
          ...placeFeatures(goal, scope),
          feature("innerRecord", depth),
          ...(tags.size === 0 || tags.has(goal.tag) ? [] : [feature("mixedTags")]),
        ],
        narrowing: [...atoms, ...excludingAtoms(goal, holders, task, context)],
        likeness: (element, model) => similarity(element, model, fill && (() => fill(element))),
        size: () => 1,
        drops: () => false,
        memberFeatures: () => [],
      });
    });
  }
  return [...seeds.values()];
}

/** A candidate to the records, and for each example the elements that may be its records. */
export interface RecordCandidate extends Candidate {
  readonly holders: MemberSeed["holders"];
}

export async function recordCandidates(
  task: ListTask,
  leaves: Leaves,
  plan: Plan,
  partial: boolean,
  context: InductionContext,
): Promise<RecordCandidate[]> {
  return (await findMembers(task, seedsOf(task, leaves, plan, context), partial, context)).map(({ seed, path, features }) => ({
    ...locatorOfAll([path], task.examples[0]!.scope, context),
    readOps: plan.layout === "siblings" ? [op("with-siblings")] : [],
    features,
    cost: costOf(features),
    paths: [path],
    goal: seed.goal,
    holders: seed.holders,
  }));
}
