import { isSameValue } from "../../dom/fold.ts";
import { ancestors, contains, type Element } from "../../dom/tree.ts";
import { Mark } from "../../locate/mark.ts";
import { valueOf } from "../../locate/occurrences.ts";
import type { Reader } from "../../locate/reader.ts";
import { patternDistanceTo, type PatternDistance } from "../../page/value-pattern.ts";
import type { Op } from "../../schema/tree.ts";
import type { Matches, Verdict } from "../../search/search.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";
import type { ValueSearch, ValueSeed } from "../candidates/value-seeds.ts";
import { inRecords } from "../rule.ts";
import { isRejected, missingFeatures, rejectedBy, valueFeatures } from "./unlabelled.ts";

/** Records often lack a field for good reasons, so their gaps are weighed as if this many more had it. */
const ASSUMED_FILLED = 3;

/** Decides whether a selector's first matches give the examples' values, and with which reader at what cost. */
export class ValueJudge {
  readonly #search: ValueSearch;
  readonly #holders: readonly ReadonlySet<Element>[];
  readonly #distance: PatternDistance;
  readonly #scopes: readonly Element[];
  readonly #records: ReadonlySet<Element>;

  constructor(search: ValueSearch) {
    const { task, occurrences } = search;
    this.#search = search;
    this.#holders = occurrences.map((found) => new Set(found.map(({ element }) => element)));
    this.#distance = patternDistanceTo(task.examples.flatMap(({ data }) => (data === null ? [] : valueOf(data))));
    this.#scopes = [...task.examples.map(({ scope }) => scope), ...task.unlabelled];
    this.#records = new Set(inRecords(task) ? this.#scopes : []);
  }

  verdict(matches: Matches, { goal, readers }: ValueSeed): Verdict<Reader> {
    const { task, context, partial } = this.#search;
    const required = partial ? task.examples.slice(0, 1) : task.examples;
    if (required.some(({ data }, at) => data !== null && !matches[at]!.some((element) => this.#holders[at]!.has(element)))) {
      return "too-narrow";
    }
    // Another element with the same value is judged as a seed of its own.
    if (matches[0]![0] !== goal || matches.some(([first]) => first && isRejected(first, rejectedBy(task, context)))) return "too-wide";
    const fits = readers.flatMap((reader) => {
      const unserved = this.#unserved(matches, reader.ops);
      if (unserved === undefined) return [];
      const own = [feature("unserved", unserved / task.examples.length), ...reader.features];
      return { features: [...own, ...this.#crowding(matches, reader.ops), ...this.#elsewhere(matches, reader.ops)], result: reader };
    });
    return fits.sort((a, b) => costOf(a.features) - costOf(b.features))[0] ?? "too-wide";
  }

  /** On how many examples a pipeline finds nothing where it may; `undefined` if it gets one wrong. */
  #unserved(matches: Matches, ops: readonly Op[]): number | undefined {
    const { task, partial, read } = this.#search;
    let unserved = 0;
    for (const [at, { data }] of task.examples.entries()) {
      const first = matches[at]![0];
      const value = first && read(ops, first);
      if (data === null) {
        if (value !== undefined) return undefined;
      } else if (first === undefined && partial && at > 0) unserved++;
      else if (!isSameValue(value, valueOf(data)) || (data instanceof Mark && !this.#holders[at]!.has(first!))) return undefined;
    }
    return unserved;
  }

  /** What the matches after the first cost: one of them would be read where the first is missing. */
  #crowding(matches: Matches, ops: readonly Op[]): Feature[] {
    const { task, read } = this.#search;
    const isCrowded = (list: readonly Element[]): boolean =>
      list.slice(1, 8).some((element) => ![undefined, read(ops, list[0]!)].includes(read(ops, element)));
    const inInnerRecord = (element: Element, scope: Element): boolean =>
      ancestors(element).some((above) => above.index > scope.index && this.#records.has(above));
    const borrows = inRecords(task) && matches.some((list, at) => list.some((element) => inInnerRecord(element, this.#scopes[at]!)));
    const features = borrows ? [feature("borrowing")] : [];

    if (matches.slice(0, task.examples.length).some(isCrowded)) {
      return [...features, feature(inRecords(task) ? "crowdedInRecord" : "crowded")];
    }
    const isRepeated = !inRecords(task) && !contains(matches[0]![0]!, matches[0]!.at(-1)!);
    return isRepeated || matches.some(isCrowded) ? [...features, feature("crowdedElsewhere")] : features;
  }

  /** What the unlabelled scopes say. */
  #elsewhere(matches: Matches, ops: readonly Op[]): Feature[] {
    const { task, partial, read } = this.#search;
    const count = task.unlabelled.length;
    const found = matches.slice(task.examples.length).flatMap(([first]) => (first && read(ops, first) !== undefined ? first : []));
    const isOptional = partial || task.examples.some(({ data }) => data === null);
    const weight = (inRecords(task) ? 0.5 * (count / (count + ASSUMED_FILLED)) : 1) / (isOptional ? 4 : 1);
    return [
      ...missingFeatures(count - found.length, count, weight),
      ...(!isOptional && count >= 6 && found.length < count / 4 ? [feature("rare")] : []),
      ...valueFeatures(found, ops, matches[0]![0]!, this.#distance, read),
    ];
  }
}
