import { share, spread, sum } from "../../../common/collections.ts";
import { jsonValues } from "../../../dom/embedded/json.ts";
import { jsonSourceOf, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import { isWeak, mayHold, wholeReader } from "../../../locate/embedded/json-readers.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { feature } from "../../../weights/features.ts";
import { isAbsent, isExampleList, leavesOf } from "../../data.ts";
import { opsOf, withFeatures } from "../../candidate.ts";
import type { Learner } from "../../rule.ts";
import type { InductionContext } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { anchorsOf, type JsonList } from "./json-lists.ts";
import { resultIn, type JsonExample, type JsonInput, type JsonTask } from "./json-values.ts";

/** How many of the records that may be an example's are read. */
const MAX_COMPARED = 500;
const MAX_UNLABELLED = 48;
const MAX_EXAMPLES = 48;

/** What stays the same while the fields of a list in JSON are learnt. */
export interface JsonSearch {
  readonly source: JsonSource;
  readonly context: InductionContext;
  readonly learn: Learner;
}

export function recordText({ input }: JsonInput): string {
  return typeof input === "string" ? input : "";
}

/** A record's own text, as a source. */
export function recordSource(input: JsonInput, { source: { element, references, isLinkedData } }: JsonSearch): JsonSource {
  const roots = jsonValues(recordText(input), true).slice(0, 1);
  return jsonSourceOf({ element, selector: "", findOps: [], features: [], references, isLinkedData }, roots);
}

/** How many of an example's values a record's text holds. */
function valuesHeld(record: ExampleData, input: JsonInput, search: JsonSearch): number {
  const { nodes } = recordSource(input, search);
  const holds = (wanted: string | number): number => {
    if (nodes.some(({ value }) => wholeReader(value, wanted, input.page, search.context.site))) return 1;
    return nodes.some(({ value }) => typeof value === "string" && value.includes(String(wanted))) ? 0.5 : 0;
  };
  return sum(leavesOf(record).slice(0, 12), (leaf) => holds(valueOf(leaf)));
}

/** The places of an example's records in a list: each is the first after the one before it that holds the most of its values. */
function placesOf(records: readonly ExampleData[], list: readonly JsonInput[], search: JsonSearch): number[] | undefined {
  const places: number[] = [];
  let usual = Infinity;
  for (const record of records.slice(0, MAX_EXAMPLES)) {
    const filters = anchorsOf(record)
      .filter((anchor, at) => at === 0 || !isWeak(anchor))
      .map(mayHold);
    // A record that is only a reference has none of its values in its own text.
    const isLikely = (text: string): boolean => filters.some((holds) => holds(text)) || /"(?:@id|__ref|type":"id)"/.test(text);
    const enough = Math.min(usual, leavesOf(record).length, 12);
    let best = { place: -1, held: 0 };
    let compared = 0;
    for (let place = (places.at(-1) ?? -1) + 1; place < list.length && best.held < enough && compared < MAX_COMPARED; place++) {
      const input = list[place];
      if (!input || !isLikely(recordText(input))) continue;
      compared++;
      const held = valuesHeld(record, input, search);
      if (held > best.held) best = { place, held };
    }
    if (best.place < 0) return undefined;
    usual = places.length === 0 ? best.held : Math.max(usual, best.held);
    places.push(best.place);
  }
  return places;
}

/** A list with its examples' records found in it. */
export interface Aligned extends JsonList {
  readonly items: JsonTask;
  readonly count: number;
  /** The share of the examples' values that their records hold. */
  readonly held: number;
}

/** Nothing, if the list is not one of records, or lacks an example's. */
export function aligned({ source, candidate }: JsonList, given: JsonTask, search: JsonSearch): Aligned | undefined {
  const listIn = (outer: JsonInput): JsonInput[] => {
    const texts = resultIn(opsOf(candidate), outer, search.context);
    return (Array.isArray(texts) ? texts : []).map((input: string) => ({ input, page: outer.page }));
  };
  const examples: JsonExample[] = [];
  const others: JsonInput[][] = [];
  let [count, passed] = [0, 0];
  for (const example of given.examples) {
    const [list, records] = [listIn(example), (isExampleList(example.data) ? example.data : []).filter((record) => !isAbsent(record))];
    const places = placesOf(records, list, search);
    if (
      !places ||
      (records.length === 0 && list.length > 0) ||
      share(list, (input) => /^[{[]/.test(recordText(input))) < Math.min(1, list.length)
    ) {
      return undefined;
    }
    places.forEach((place, at) =>
      examples.push({ page: example.page, input: list[place]?.input ?? "", data: records[at] ?? null, complete: example.complete }),
    );
    others.push(list.filter((_, place) => !places.includes(place)));
    count += list.length;
    passed += Number(places[0] !== undefined && places[0] > 0) + 2 * Number(places.some((place, at) => place !== (places[0] ?? 0) + at));
  }
  const unlabelled = spread([...others, ...given.unlabelled.map(listIn)].flat(), MAX_UNLABELLED);
  const first = examples.slice(0, 3);
  const held =
    sum(first, (example) => valuesHeld(example.data, example, search)) / sum(first, ({ data }) => Math.min(12, leavesOf(data).length));
  const repeated = 1 - new Set(others.flat().map(({ input }) => input)).size / Math.max(1, others.flat().length);
  const features = [
    feature("laterRecords", passed / given.examples.length),
    feature("moreRecords", Math.log2(Math.max(1, count))),
    ...(others.flat().length > 0 ? [feature("repeatedRecords", repeated)] : []),
  ];
  const task = { ...given.task, examples: [], unlabelled: [] };
  return { source, candidate: withFeatures(candidate, features), items: { task, examples, unlabelled, inRecord: true }, count, held };
}
