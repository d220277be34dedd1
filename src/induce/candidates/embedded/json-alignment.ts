import { spread, sum } from "../../../common/collections.ts";
import { isList, member, membersOf, type Json } from "../../../common/json.ts";
import { scriptText } from "../../../dom/embedded/script-data.ts";
import type { Element } from "../../../dom/tree.ts";
import { MARKUP } from "../../../lexicon/index.ts";
import { isWeak, jsonOccurrences, mayHold, presenceAt } from "../../../locate/embedded/json-occurrences.ts";
import { nodesOf, recordScope, recordSource } from "../../../locate/embedded/json-sources.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { escapeKey } from "../../../schema/json-path.ts";
import { block, op } from "../../../schema/tree.ts";
import { feature } from "../../../weights/features.ts";
import { withFeatures, type Candidate } from "../../candidate.ts";
import { isAbsent, isExampleList, isMarked, leavesOf, withoutMarks } from "../../data.ts";
import { fillOf, resultOf } from "../../results.ts";
import type { Rule } from "../../rule.ts";
import type { InductionContext, Labelled, Task } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { anchorsOf, type JsonList } from "./json-lists.ts";

/** How many of the records that may be an example's are read, and how many of the example's values are looked for in each. */
const MAX_COMPARED = 500;
const MAX_VALUES = 12;
const MAX_RECORDS = 48;

/** A list with the examples' records found in it. */
export interface AlignedList extends JsonList {
  /** The task of learning one record. */
  readonly items: Task;
  readonly count: number;
  /** The share of the examples' values that their records hold. */
  readonly held: number;
}

/** How many of an example's values its record holds. */
function valuesHeld({ scope, data }: Labelled, { site }: InductionContext): number {
  const source = recordSource(scope);
  const values = leavesOf(data).slice(0, MAX_VALUES).map(valueOf);
  return source ? sum(values, (value) => presenceAt(jsonOccurrences(nodesOf(source), value, scope.page, site), value)) : 0;
}

/** The places of an example's records in a list: each is the first after the one before it that holds the most of its values. */
function placesOf(records: readonly ExampleData[], list: readonly Element[], context: InductionContext): number[] | undefined {
  const places: number[] = [];
  let usual = 0;
  for (const data of records) {
    const filters = anchorsOf(data)
      .filter((anchor, at) => at === 0 || !isWeak(anchor))
      .map(mayHold);
    // A record that is only a reference has none of its values in its own text.
    const isLikely = (text: string): boolean => filters.some((holds) => holds(text)) || /"(?:@id|__ref|type":"id)"/.test(text);
    const enough = Math.min(usual || MAX_VALUES, leavesOf(data).length);
    let best = { place: -1, held: 0 };
    for (
      let place = (places.at(-1) ?? -1) + 1, compared = 0;
      place < list.length && best.held < enough && compared < MAX_COMPARED;
      place++
    ) {
      const scope = list[place];
      if (!scope || !isLikely(scriptText(scope))) continue;
      compared++;
      const held = valuesHeld({ scope, data }, context);
      if (held > best.held) best = { place, held };
    }
    if (best.place < 0) return undefined;
    usual = Math.max(usual, best.held);
    places.push(best.place);
  }
  return places;
}

function recordsOf(list: JsonList, scope: Element, context: InductionContext): Element[] {
  const texts = [resultOf(list, scope, context)].flat().filter((text) => typeof text === "string");
  return texts.map(recordScope(list.source)(scope));
}

/** Nothing, if the list is not one of records, or lacks an example's. */
export function aligned(list: JsonList, task: Task, context: InductionContext): AlignedList | undefined {
  const examples: Labelled[] = [];
  let others: Element[] = [];
  let passed = 0;
  for (const { scope, data, complete } of task.examples) {
    const found = recordsOf(list, scope, context);
    const records = (isExampleList(data) ? data : []).filter((record) => !isAbsent(record)).slice(0, MAX_RECORDS);
    const places = found.every((one) => records.length > 0 && /^[{[]/.test(scriptText(one))) && placesOf(records, found, context);
    if (!places) return undefined;
    for (const [at, own] of found.filter((_, place) => places.includes(place)).entries()) {
      const record = records[at] ?? null;
      // A mark points at the script, and says no more of where in a record its value is.
      examples.push({ scope: own, data: withoutMarks(record), complete: complete && !isMarked(record) });
    }
    others = others.concat(found.filter((_, place) => !places.includes(place)));
    const [start = 0] = places;
    passed += Number(start > 0) + 2 * Number(places.some((place, at) => place !== start + at));
  }
  const count = examples.length + others.length;
  const features = [
    feature("laterRecords", passed / task.examples.length),
    feature("moreRecords", Math.log2(Math.max(1, count))),
    feature("repeatedRecords", (others.length - new Set(others).size) / Math.max(1, others.length)),
  ];
  const unlabelled = spread([...others, ...task.unlabelled.flatMap((scope) => recordsOf(list, scope, context))], MAX_RECORDS);
  const first = examples.slice(0, 3);
  const held = sum(first, (one) => valuesHeld(one, context)) / sum(first, ({ data }) => Math.min(MAX_VALUES, leavesOf(data).length));
  return { ...withFeatures(list, features), items: { path: task.path, name: task.name, examples, unlabelled }, count, held };
}

function valueIn(record: Element): Json | undefined {
  return recordSource(record)?.roots[0];
}

/** A list without the members that look like records and are none. `item` is what was learnt of a record. */
export function withOnlyRecords(list: AlignedList, item: Rule, context: InductionContext): Candidate {
  const { readOps, items } = list;
  const fill = (record: Element): number => {
    const [filled, fields] = fillOf(item, record, context);
    // One field that some records lack says nothing of what they are.
    return fields > 1 ? filled / fields : 1;
  };
  // Rows of cells may start with a row that names all the columns.
  const [row] = items.unlabelled
    .slice(0, 1)
    .filter((first) => fill(first) < 1)
    .map(valueIn);
  const isNarrower = (cells: readonly Json[]): boolean =>
    items.examples.some(({ scope }) => cells.length < membersOf(valueIn(scope)).length);
  if (isList(row) && !isNarrower(row) && row.every((cell) => typeof cell === "string" && !/^\d/.test(cell))) {
    const isHeading = op("starts", JSON.stringify(row.slice(0, 1)).slice(0, -1));
    return { ...list, readOps: [...readOps, block("filter", block("not", isHeading))] };
  }
  // Members that say that they are of another kind than the examples, and that lack the fields, are adverts or the like.
  const [test] = MARKUP.kindKeys.flatMap((key) => {
    const [kind, second] = new Set(items.examples.map(({ scope }) => member(valueIn(scope), key)));
    const others = items.unlabelled.filter((record) => member(valueIn(record), key) !== kind);
    const areStrangers = second === undefined && others.length > 0 && others.every((record) => fill(record) <= 1 / 2);
    return typeof kind === "string" && areStrangers ? `[${key}=${escapeKey(kind)}]` : [];
  });
  const last = readOps.at(-1);
  if (test === undefined || last?.name !== "json-get-all") return list;
  return { ...list, readOps: readOps.with(-1, { ...last, args: [`${String(last.args[0])}.${test}`] }) };
}
