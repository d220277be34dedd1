import { groupBy } from "../../../common/collections.ts";
import { isSameValue } from "../../../dom/fold.ts";
import type { Element } from "../../../dom/tree.ts";
import { Mark } from "../../../locate/mark.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import type { Reader } from "../../../locate/readers/reader.ts";
import { patternDistanceTo, type PatternDistance } from "../../../page/value-pattern.ts";
import type { Op } from "../../../schema/tree.ts";
import type { Matches, Verdict } from "../../../search/search.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { laterMatchFeatures, unlabelledFeatures } from "../../features/matches.ts";
import { claimFeatures, isRejected, rejectedBy } from "../../features/unlabelled.ts";
import type { ValueSearch, ValueSeed } from "./seeds.ts";

/** A reader that fits the examples, and what is known of it together with a selector's matches. */
export interface FittingReader {
  readonly reader: Reader;
  readonly features: readonly Feature[];
}

/** The best reader first, then a few that read other values in the unlabelled scopes. */
export type FittingReaders = readonly [FittingReader, ...FittingReader[]];

const MAX_READERS = 3;

/** Decides whether a selector's first matches give the examples' values, and with which reader. */
export class ValueJudge {
  readonly #search: ValueSearch;
  /** By example, the elements that hold its value. */
  readonly #holders: readonly ReadonlySet<Element>[];
  readonly #distance: PatternDistance;

  constructor(search: ValueSearch) {
    const { task, occurrences } = search;
    this.#search = search;
    this.#holders = occurrences.map((found) => new Set(found.map(({ element }) => element)));
    this.#distance = patternDistanceTo(task.examples.flatMap(({ data }) => (data === null ? [] : valueOf(data))));
  }

  verdict(matches: Matches, { goal, readers }: ValueSeed): Verdict<FittingReaders> {
    const { task, context, partial, read } = this.#search;
    const required = partial ? task.examples.slice(0, 1) : task.examples;
    if (required.some(({ data }, at) => data !== null && !matches[at]?.some((element) => this.#holds(element, at)))) return "too-narrow";
    // Another element with the same value is judged as a seed of its own.
    const rejected = rejectedBy(task, context);
    if (matches[0]?.[0] !== goal || matches.some(([first]) => first && isRejected(first, rejected))) return "too-wide";

    const optional = partial || task.examples.some(({ data }) => data === null);
    const claims = claimFeatures(
      matches.map((list) => list.slice(0, 1)),
      task,
    );
    const verdicts = readers.flatMap((reader) => {
      const unserved = this.#unserved(matches, reader.ops);
      if (unserved === undefined) return [];
      const selected = { task, matches, goal, ops: reader.ops, read };
      const features = [
        feature("unserved", unserved / task.examples.length),
        ...reader.features,
        ...claims,
        ...laterMatchFeatures(selected),
        ...unlabelledFeatures(selected, this.#distance, optional),
      ];
      return { features, reader };
    });
    const outputOf = ({ reader }: FittingReader): string =>
      JSON.stringify(matches.slice(task.examples.length).map(([first]) => first && read(reader.ops, first)));
    const cheapestFirst = verdicts.sort((a, b) => costOf(a.features) - costOf(b.features));
    const [best, ...others] = [...groupBy(cheapestFirst, outputOf).values()].flatMap((same) => same.slice(0, 1));
    return best ? { features: best.features, result: [best, ...others.slice(0, MAX_READERS - 1)] } : "too-wide";
  }

  #holds(element: Element | undefined, example: number): boolean {
    return element !== undefined && this.#holders[example]?.has(element) === true;
  }

  /** On how many examples a reader finds nothing where it may; `undefined` if it gets one wrong. */
  #unserved(matches: Matches, ops: readonly Op[]): number | undefined {
    const { task, partial, read } = this.#search;
    let unserved = 0;
    for (const [at, { data }] of task.examples.entries()) {
      const first = matches[at]?.[0];
      const value = first && read(ops, first);
      if (data === null) {
        if (value !== undefined) return undefined;
      } else if (first === undefined && partial && at > 0) unserved++;
      else if (!isSameValue(value, valueOf(data)) || (data instanceof Mark && !this.#holds(first, at))) return undefined;
    }
    return unserved;
  }
}
