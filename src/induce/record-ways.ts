import type { Element } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { isMarked } from "./data.ts";
import { findingAll } from "./finding.ts";
import { kinship } from "./kinship.ts";
import { findMembers, type MemberSeed } from "./members.ts";
import { passingAtoms } from "./passing.ts";
import { placeFeatures } from "./placement.ts";
import { ownLeaves, sequences, type Leaves, type Plan } from "./plans.ts";
import { probesOf } from "./probes.ts";
import type { Lesson, ListTask, Way } from "./rule.ts";
import { rootsOf, type Core, type Layout } from "./seating.ts";
import { costOf, feature } from "../weights/features.ts";

const MAX_SEEDS = 12;

/** For each record, every element that some likely sequence allows. */
function seatsOf(found: readonly Core[][], count: number, scope: Element, layout: Layout): Set<Element>[] {
  return Array.from({ length: count }, (_, at) => new Set(found.flatMap((sequence) => rootsOf(sequence, at, scope, layout))));
}

function seedsOf(task: ListTask, leaves: Leaves, plan: Plan, lesson: Lesson): MemberSeed[] {
  const found = task.shown.map(({ scope }, at) => sequences(leaves[at]!, scope, plan));
  const seats = task.shown.map(({ scope, data }, at) => seatsOf(found[at]!, data.length, scope, plan.layout));
  const { scope, data } = task.shown[0]!;
  const seeds = new Map<Element, MemberSeed>();
  for (const sequence of found[0]!) {
    const roots = rootsOf(sequence, 0, scope, plan.layout);
    const tags = new Set(sequence.length > 1 ? rootsOf(sequence, 1, scope, plan.layout).map(({ tag }) => tag) : []);
    roots.forEach((goal, level) => {
      if (seeds.has(goal) || seeds.size >= MAX_SEEDS) return;
      const { fill, atoms } = probesOf(goal, ownLeaves(leaves[0]![0]!, plan), lesson);
      // The outermost element also holds the fields that the examples happen to lack. One typed record does not say where that is.
      const isLone = sequence.length === 1 && !isMarked(data);
      const loneDepth = /^(?:li|tr|article)$/.test(goal.tag) ? 0 : level + 1;
      const depth = isLone ? loneDepth : Math.min(3, roots.length - 1 - level);
      seeds.set(goal, {
        goal,
        scope,
        seats,
        mixed: plan.layout === "wrapped" && tags.size > 0 && !tags.has(goal.tag),
        features: [
          ...plan.features,
          ...placeFeatures(goal, scope),
          feature("innerRecord", depth),
          ...(tags.size === 0 || tags.has(goal.tag) ? [] : [feature("mixedTags")]),
        ],
        narrowing: [
          ...atoms,
          ...passingAtoms(
            goal,
            sequence.map(({ first }) => first),
            task,
            lesson,
          ),
        ],
        weigh: (element, model) => kinship(element, model, fill && (() => fill(element))),
        mass: () => 1,
        skips: () => false,
        doubts: () => [],
      });
    });
  }
  return [...seeds.values()];
}

/** A way to the records, and for each example the elements that may be its records. */
export interface RecordWay extends Way {
  readonly seats: MemberSeed["seats"];
}

export async function recordWays(task: ListTask, leaves: Leaves, plan: Plan, partial: boolean, lesson: Lesson): Promise<RecordWay[]> {
  return (await findMembers(task, seedsOf(task, leaves, plan, lesson), partial, lesson)).map(({ seed, path, features }) => ({
    ...findingAll([path], task.shown[0]!.scope, lesson),
    reading: plan.layout === "siblings" ? [op("with-siblings")] : [],
    features,
    cost: costOf(features),
    paths: [path],
    goal: seed.goal,
    seats: seed.seats,
  }));
}
