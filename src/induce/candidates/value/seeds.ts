import { isSameValue } from "../../../dom/fold.ts";
import type { Element } from "../../../dom/tree.ts";
import { valueOf, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import type { Reader } from "../../../locate/readers/reader.ts";
import { readersOf } from "../../../locate/readers/readers.ts";
import type { Occurrence } from "../../../locate/occurrences/text.ts";
import { exclusionAtoms } from "../../../search/narrowing.ts";
import type { Seed } from "../../../search/search.ts";
import { costOf, riskOf } from "../../../weights/features.ts";
import { choiceFeatures, likeliest } from "../../features/occurrence.ts";
import { rejectedBy, type Read } from "../../features/unlabelled.ts";
import { readContext, type InductionContext, type Task } from "../../task.ts";
import type { Start } from "./starts.ts";

export type ValueTask = Task<ExampleValue | null>;

/** What one search for a value works with. */
export interface ValueSearch {
  readonly task: ValueTask;
  readonly context: InductionContext;
  readonly start: Start;
  /** Where the start leads on the first example. */
  readonly scope: Element;
  /** By example, the places of its value, as seen from the start. */
  readonly occurrences: readonly (readonly Occurrence[])[];
  /** Whether a candidate may find nothing on examples other than the first, which another candidate will have to serve. */
  readonly partial: boolean;
  readonly read: Read;
}

export interface ValueSeed extends Seed {
  readonly readers: readonly Reader[];
}

const MAX_SEEDS = 14;
const MAX_READERS = 10;
const MAX_LENDERS = 4;

function cheapest(readers: readonly Reader[]): Reader[] {
  return readers.toSorted((a, b) => costOf(a.features) - costOf(b.features)).slice(0, MAX_READERS);
}

/** A reader that the first example does not call for may still be the only one that fits them all. */
function borrowedReaders({ task, occurrences, context }: ValueSearch): Reader[] {
  return task.examples.slice(1, MAX_LENDERS).flatMap(({ data, scope }, at) => {
    if (data === null) return [];
    const lenders = likeliest(occurrences[at + 1] ?? [], scope).slice(0, MAX_LENDERS);
    return lenders.flatMap((occurrence) => cheapest(readersOf(occurrence, valueOf(data), readContext(task, context))));
  });
}

/** The elements that hold the first example's value, each with the readers that give it back. */
export function valueSeeds(search: ValueSearch): ValueSeed[] {
  const { task, context, start, scope, occurrences, read } = search;
  const data = task.examples[0]?.data ?? null;
  if (data === null) return [];
  const value = valueOf(data);
  const vocabulary = context.vocabulary(task.name);
  // Equal pipelines become one object, so that each element is read once by each.
  const pipelines = new Map<string, Reader["ops"]>();
  const shared = ({ ops, features }: Reader): Reader => {
    const key = JSON.stringify(ops);
    const known = pipelines.get(key) ?? ops;
    pipelines.set(key, known);
    return { ops: known, features };
  };
  const borrowed = borrowedReaders(search).map(shared);
  const likely = likeliest(occurrences[0] ?? [], scope);
  const places = [...new Set(likely.map(({ element }) => element))];

  const seeds = places.flatMap((goal): ValueSeed[] => {
    const own = likely
      .filter(({ element }) => element === goal)
      .flatMap((occurrence) => readersOf(occurrence, value, readContext(task, context)));
    const all = [...cheapest(own).map(shared), ...borrowed.filter(({ ops }) => isSameValue(read(ops, goal), value))];
    const readers = all.filter((reader, at) => all.findIndex(({ ops }) => ops === reader.ops) === at);
    if (readers.length === 0) return [];
    const expectedRisk = Math.min(...readers.map((reader) => riskOf(reader.features)));
    const features = [...start.features, ...choiceFeatures(goal, scope, { value, places, vocabulary })];
    const narrowing = exclusionAtoms(goal, rejectedBy(task, context).slice(0, 8), vocabulary);
    return [{ goal, scope, features, readers, expectedRisk, narrowing, named: start.named }];
  });
  return seeds.sort((a, b) => riskOf(a.features) + (a.expectedRisk ?? 0) - riskOf(b.features) - (b.expectedRisk ?? 0)).slice(0, MAX_SEEDS);
}
