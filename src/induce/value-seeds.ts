import type { Element } from "../dom/tree.ts";
import type { Seed } from "../search/explore.ts";
import { exclusionAtoms } from "../search/narrowing.ts";
import { isSameValue } from "../locate/fold.ts";
import type { Reader } from "../locate/reader.ts";
import { readersOf } from "../locate/readers.ts";
import { valueOf, type Wanted } from "../locate/spots.ts";
import type { Spot } from "../locate/text-spots.ts";
import { rejectedBy, type Read } from "./evidence.ts";
import type { Origin } from "./origins.ts";
import { choiceFeatures, likeliest } from "./placement.ts";
import { readContext, type Lesson, type Task } from "./rule.ts";
import { costOf, type Feature } from "../weights/features.ts";

export type ValueTask = Task<Wanted | null>;

/** What one search for a value works with. */
export interface ValueSearch {
  readonly task: ValueTask;
  readonly lesson: Lesson;
  readonly origin: Origin;
  /** Where the origin leads on the first example. */
  readonly start: Element;
  /** By example, the places of its value, as seen from the origin. */
  readonly spots: readonly (readonly Spot[])[];
  /** Whether a way may find nothing on examples other than the first, which another way will have to serve. */
  readonly partial: boolean;
  readonly read: Read;
}

export interface ValueSeed extends Seed {
  readonly readers: readonly Reader[];
  /** The cost of its cheapest reader, which its features include so that the search takes seeds in a fair order. */
  readonly advance: readonly Feature[];
}

const MAX_SEEDS = 14;
const MAX_READERS = 10;
const MAX_LENDERS = 4;

function cheapest(readers: readonly Reader[]): Reader[] {
  return readers.toSorted((a, b) => costOf(a.features) - costOf(b.features)).slice(0, MAX_READERS);
}

/** A reader that the first example does not call for may still be the only one that fits them all. */
function borrowedReaders({ task, spots, lesson }: ValueSearch): Reader[] {
  return task.shown.slice(1, MAX_LENDERS).flatMap(({ data, scope }, at) => {
    const lenders = data === null ? [] : likeliest(spots[at + 1]!, scope).slice(0, MAX_LENDERS);
    return lenders.flatMap((spot) => cheapest(readersOf(spot, valueOf(data!), readContext(task, lesson))));
  });
}

/** The elements that hold the first example's value, each with the readers that give it back. */
export function valueSeeds(search: ValueSearch): ValueSeed[] {
  const { task, lesson, origin, start: scope, spots, read } = search;
  const value = valueOf(task.shown[0]!.data!);
  // Equal pipelines become one object, so that each element is read once by each.
  const pipelines = new Map<string, Reader["ops"]>();
  const shared = ({ ops, features }: Reader): Reader => {
    const key = JSON.stringify(ops);
    return { ops: pipelines.get(key) ?? pipelines.set(key, ops).get(key)!, features };
  };
  const borrowed = borrowedReaders(search).map(shared);
  const likely = likeliest(spots[0]!, scope);
  const places = [...new Set(likely.map(({ element }) => element))];

  const seeds = places.flatMap((goal): ValueSeed[] => {
    const own = likely.filter(({ element }) => element === goal).flatMap((spot) => readersOf(spot, value, readContext(task, lesson)));
    const all = [...cheapest(own).map(shared), ...borrowed.filter(({ ops }) => isSameValue(read(ops, goal), value))];
    const readers = all.filter((reader, at) => all.findIndex(({ ops }) => ops === reader.ops) === at);
    if (readers.length === 0) return [];
    const advance = cheapest(readers)[0]!.features;
    const features = [...origin.features, ...choiceFeatures(goal, scope, { value, places, claimed: task.claimed ?? [] }), ...advance];
    const narrowing = exclusionAtoms(goal, rejectedBy(task, lesson).slice(0, 8), lesson.vocabulary(task.name));
    return [{ goal, scope, features, readers, advance, narrowing, named: origin.named }];
  });
  return seeds.sort((a, b) => costOf(a.features) - costOf(b.features)).slice(0, MAX_SEEDS);
}
