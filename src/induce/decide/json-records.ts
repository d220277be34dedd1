import { groupBy, share, spread, sum } from "../../common/collections.ts";
import { isList as isArray, isRecord as isObject, member, type Json } from "../../common/json.ts";
import { jsonValues } from "../../dom/embedded/json.ts";
import { holdsMarkup } from "../../dom/embedded/markup.ts";
import { keysOf } from "../../dom/embedded/values.ts";
import type { Element } from "../../dom/tree.ts";
import { sourceOf, withInnerSources, type JsonSource } from "../../locate/embedded.ts";
import { keyOf, nodesFrom, type JsonNode } from "../../locate/json-nodes.ts";
import { isWeak, mayHold, wholeReader } from "../../locate/json-readers.ts";
import { valueOf } from "../../locate/occurrences.ts";
import { reader } from "../../locate/reader.ts";
import { singular, wordsOf } from "../../page/lexicon/index.ts";
import { escapeKey } from "../../schema/json-path.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { amountOf, feature } from "../../weights/features.ts";
import { sourcesFor } from "../candidates/embedded.ts";
import { anchorsOf, listsInJson, zipsInJson, type JsonList } from "../candidates/json-lists.ts";
import {
  candidateOf,
  flagsInJson,
  modelOf,
  resultIn,
  routesIn,
  valuesInJson,
  type JsonExample,
  type JsonInput,
  type JsonTask,
} from "../candidates/json-values.ts";
import { isAbsent, isList, isRecord, leavesOf, memberPath } from "../data.ts";
import {
  failure,
  opsOf,
  rulesIn,
  withFeatures,
  type Candidate,
  type InductionContext,
  type Learner,
  type RecordsRule,
  type Rule,
  type Task,
} from "../rule.ts";
import type { ExampleData } from "../types.ts";
import { entered, withoutMarks } from "./hidden-markup.ts";

/** How many lists are looked into, and in how many of them the fields are learnt. */
const MAX_LISTS = 24;
const MAX_ATTEMPTS = 4;
/** Once a list holds all the examples, one that costs this much more is not looked into. */
const MARGIN = 6;
/** How many of the records that may be an example's are read. */
const MAX_COMPARED = 500;
const MAX_UNLABELLED = 48;
const MAX_EXAMPLES = 48;
/** The keys that say what kind of thing a record is. */
const KIND_KEYS = ["__typename", "@type", "type", "kind"];

/** What stays the same while the fields of a list in JSON are learnt. */
interface Search {
  readonly source: JsonSource;
  readonly context: InductionContext;
  readonly learn: Learner;
}

function textOf({ input }: JsonInput): string {
  return typeof input === "string" ? input : "";
}

/** A record's own text, as a source. */
function recordSource(input: JsonInput, { source: { element, references, isLinkedData } }: Search): JsonSource {
  const roots = jsonValues(textOf(input), true).slice(0, 1);
  return sourceOf({ element, selector: "", findOps: [], features: [], references, isLinkedData }, roots);
}

/** The same, with the records that its ids lead to: `author: 7` to the seventh of `authors`. A long id needs no such name. */
function withLookUps(own: JsonSource, { source }: Search): JsonSource {
  const collections = source.nodes.filter(({ value, step, hops }) => typeof step === "string" && typeof value === "object" && !hops);
  const names = [...new Set(collections.map(({ step }) => String(step)))].slice(0, 200);
  const targets = own.nodes.slice(0, 200).flatMap((parent) => {
    const words = wordsOf(keyOf(parent) ?? "").map(singular);
    const isLikely = (name: string): boolean =>
      wordsOf(name).some((word) => words.includes(singular(word))) ||
      (keyOf(parent) !== "id" && (words.includes("id") || typeof parent.value === "string"));
    return (isArray(parent.value) ? [] : names.filter(isLikely)).flatMap((lookUp): JsonNode[] => {
      const value = source.references.lookUp(lookUp, parent.value);
      return value === undefined ? [] : [{ value, parent, lookUp }];
    });
  });
  return { ...own, nodes: nodesFrom(targets, own.references) };
}

/** A value that stands in an element of some markup that the record holds as a string. */
async function inMarkup(own: JsonSource, model: JsonExample, given: JsonTask, { context, learn }: Search): Promise<Rule | undefined> {
  const [anchor = ""] = anchorsOf(model.data);
  const holds = mayHold(anchor);
  const holders = own.nodes.filter(({ value }) => typeof value === "string" && holds(value) && holdsMarkup(value));
  for (const node of holders.slice(0, 3)) {
    const [candidate] = routesIn(own, node, false, given, context)
      .map((route) => candidateOf(own, route, reader([], op("parse-html"))))
      .sort((a, b) => a.cost - b.cost);
    if (!candidate) continue;
    const documentOf = (input: JsonInput): Element | undefined => resultIn(opsOf(candidate), input, context) as Element | undefined;
    const examples = given.examples.flatMap(({ data, ...input }) =>
      [documentOf(input) ?? []].flat().map((scope) => ({ scope, data: withoutMarks(data) })),
    );
    const task = { ...given.task, examples, unlabelled: given.unlabelled.flatMap((input) => documentOf(input) ?? []) };
    const rule = entered(await learn(task, context), { ops: opsOf(candidate), label: candidate.selector, features: candidate.features });
    // The record's text is no scope, so nothing may run the rule's operations on those of its task.
    if (rule.kind !== "failure" && rule.kind !== "object") return { ...rule, task: { ...rule.task, examples: [], unlabelled: [] } };
  }
  return undefined;
}

async function learnObject(given: JsonTask, search: Search): Promise<Rule> {
  const members = new Map<string, Rule>();
  for (const key of new Set(given.examples.flatMap(({ data }) => (isRecord(data) ? Object.keys(data) : [])))) {
    const examples = given.examples.flatMap(({ data, ...input }) =>
      isRecord(data) && Object.hasOwn(data, key) ? { ...input, data: data[key] ?? null } : [],
    );
    members.set(
      key,
      await learnWithin({ ...given, task: { ...given.task, path: memberPath(given.task.path, key), name: key }, examples }, search),
    );
  }
  return {
    kind: "object",
    task: given.task,
    members,
    cost: sum([...members.values()], ({ cost, kind }) => (kind === "failure" ? cost : cost / members.size)),
  };
}

/** Learns a part of a record from the record's text. */
async function learnWithin(given: JsonTask, search: Search): Promise<Rule> {
  const { context } = search;
  const model = modelOf(given.examples);
  const fail = (task: Task, code: string, message: string, hint: string): Rule => failure(task, code, message, hint, search.source.element);
  if (!model) return fail(given.task, "example-empty", "no example shows a value", "Add an example of a page, or a record, that has one.");
  if (isRecord(model.data)) return learnObject(given, search);
  const listed = isList(model.data) ? { ...given, task: { ...given.task, path: `${given.task.path}[]` } } : given;
  const own = recordSource(model, search);
  const sources = withInnerSources(own, model.input, () => true);
  const single = typeof model.data === "boolean" ? "flag" : "value";
  const kind = isList(model.data) ? "values" : single;
  const isNested = isList(model.data) && model.data.some((item) => isRecord(item) || isList(item));
  const find = (among: readonly JsonSource[], inText: boolean): Candidate[] => {
    if (isNested) return [];
    return kind === "flag" ? flagsInJson(among, model, listed, context) : valuesInJson(among, model, inText, listed, context);
  };
  const ruleOf = (candidates: readonly Candidate[]): Rule | undefined =>
    candidates[0] && { kind, task: listed.task, candidates, alternatives: candidates.slice(0, 1), cost: candidates[0].cost };
  const hasMarkup = own.nodes.some(({ value }) => typeof value === "string" && holdsMarkup(value));
  return (
    (isNested ? await recordsFrom(sources, listed, context, search.learn) : undefined) ??
    ruleOf(find(sources, !hasMarkup)) ??
    (hasMarkup && kind !== "flag" ? ((await inMarkup(own, model, given, search)) ?? ruleOf(find(sources, true))) : undefined) ??
    ruleOf(find([withLookUps(own, search)], true)) ??
    fail(
      listed.task,
      "selector-not-found",
      "no one rule gives this value from the JSON of each record",
      "Correct the example, or leave the field out.",
    )
  );
}

/** How many of an example's values a record's text holds. */
function valuesHeld(record: ExampleData, input: JsonInput, search: Search): number {
  const { nodes } = recordSource(input, search);
  const holds = (wanted: string | number): number => {
    if (nodes.some(({ value }) => wholeReader(value, wanted, input.page, search.context.site))) return 1;
    return nodes.some(({ value }) => typeof value === "string" && value.includes(String(wanted))) ? 0.5 : 0;
  };
  return sum(leavesOf(record).slice(0, 12), (leaf) => holds(valueOf(leaf)));
}

/** The places of an example's records in a list: each is the first after the one before it that holds the most of its values. */
function placesOf(records: readonly ExampleData[], list: readonly JsonInput[], search: Search): number[] | undefined {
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
      if (!input || !isLikely(textOf(input))) continue;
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
interface Aligned extends JsonList {
  readonly items: JsonTask;
  readonly count: number;
  /** The share of the examples' values that their records hold. */
  readonly held: number;
}

function aligned({ source, candidate }: JsonList, given: JsonTask, search: Search): Aligned | undefined {
  const listIn = (outer: JsonInput): JsonInput[] => {
    const texts = resultIn(opsOf(candidate), outer, search.context);
    return (Array.isArray(texts) ? texts : []).map((input: string) => ({ input, page: outer.page }));
  };
  const examples: JsonExample[] = [];
  const others: JsonInput[][] = [];
  let [count, passed] = [0, 0];
  for (const example of given.examples) {
    const [list, records] = [listIn(example), (isList(example.data) ? example.data : []).filter((record) => !isAbsent(record))];
    const places = placesOf(records, list, search);
    if (
      !places ||
      (records.length === 0 && list.length > 0) ||
      share(list, (input) => /^[{[]/.test(textOf(input))) < Math.min(1, list.length)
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
  const shown = examples.slice(0, 3);
  const held =
    sum(shown, (example) => valuesHeld(example.data, example, search)) / sum(shown, ({ data }) => Math.min(12, leavesOf(data).length));
  const repeated = 1 - new Set(others.flat().map(({ input }) => input)).size / Math.max(1, others.flat().length);
  const features = [
    feature("laterRecords", passed / given.examples.length),
    feature("moreRecords", Math.log2(Math.max(1, count))),
    ...(others.flat().length > 0 ? [feature("repeatedRecords", repeated)] : []),
  ];
  const task = { ...given.task, examples: [], unlabelled: [] };
  return { source, candidate: withFeatures(candidate, features), items: { task, examples, unlabelled, inRecord: true }, count, held };
}

/** The filter that leaves out the members that are no records: adverts, headings, or the names of the columns. */
function withoutStrangers({ candidate, items }: Aligned, item: Rule, { context }: Search): Candidate {
  const fields = rulesIn(item).filter(
    (rule) =>
      rule.kind === "value" && rule.task.path.startsWith(items.task.path) && !rule.task.path.slice(items.task.path.length).includes("[]"),
  );
  const fill = (input: JsonInput): number =>
    share(fields, (rule) => rule.kind === "value" && rule.alternatives.some((one) => !isAbsent(resultIn(opsOf(one), input, context))));
  const valueOfInput = (input: JsonInput): Json => jsonValues(textOf(input))[0] ?? null;
  const [first, last] = [items.unlabelled[0], candidate.readOps.at(-1)];
  if (fields.length === 0 || !first || !last) return candidate;
  const adding = (...ops: Op[]): Candidate => ({ ...candidate, readOps: [...candidate.readOps, ...ops] });
  const row = valueOfInput(first);
  if (isArray(row) && fill(first) < 1 && row.every((cell) => typeof cell === "string" && !/^\d/.test(cell))) {
    return adding(block("filter", block("not", op("starts", JSON.stringify(row.slice(0, 1)).slice(0, -1)))));
  }
  const kindIn = (input: JsonInput, key: string): Json | undefined => member(valueOfInput(input), key);
  for (const key of last.name === "json-get-all" ? KIND_KEYS : []) {
    const [own, other] = new Set(items.examples.map((example) => kindIn(example, key)));
    const kinds = [...groupBy(items.unlabelled, (input) => kindIn(input, key))].filter(([kind]) => kind !== own);
    if (typeof own !== "string" || other !== undefined || kinds.length === 0) continue;
    if (kinds.some(([, inputs]) => inputs.some((input) => fill(input) > 0.5))) break;
    return { ...candidate, readOps: candidate.readOps.with(-1, { ...last, args: [`${String(last.args[0])}.[${key}=${escapeKey(own)}]`] }) };
  }
  const empty = items.unlabelled.filter((input) => fill(input) === 0);
  const records = [...items.examples, ...items.unlabelled.filter((input) => !empty.includes(input))].map(valueOfInput);
  const [model] = records;
  const isSign = (key: string): boolean =>
    records.every((record) => member(record, key) !== undefined) && !empty.some((input) => textOf(input).includes(`"${key}":`));
  const sign = empty.length > 0 && isObject(model) ? keysOf(model).find(isSign) : undefined;
  return sign === undefined ? candidate : adding(block("filter", op("contains", `${JSON.stringify(sign)}:`)));
}

function failuresIn(rule: Rule): number {
  return rulesIn(rule).filter(({ kind }) => kind === "failure").length;
}

async function recordsFrom(
  sources: readonly JsonSource[],
  given: JsonTask,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const model = modelOf(given.examples);
  if (!model) return undefined;
  const searchOf = ({ source }: JsonList): Search => ({ source, context, learn });
  const bestOf = async (lists: readonly JsonList[]): Promise<RecordsRule | undefined> => {
    const found: Aligned[] = [];
    let ceiling = Infinity;
    for (const list of lists.slice(0, MAX_LISTS)) {
      const own = list.candidate.cost <= ceiling ? aligned(list, given, searchOf(list)) : undefined;
      if (own) found.push(own);
      if (own?.held === 1 && own.count > own.items.examples.length) ceiling = Math.min(ceiling, list.candidate.cost + MARGIN);
    }
    const distinct = groupBy(
      found.sort((a, b) => b.held - a.held || a.candidate.cost - b.candidate.cost),
      ({ items, count }) => `${count} ${items.examples.slice(0, 1).map(textOf).join()}`,
    );
    let best: RecordsRule | undefined;
    for (const [list, ...alike] of [...distinct.values()].slice(0, MAX_ATTEMPTS)) {
      if (!list) continue;
      const item = await learnWithin(list.items, searchOf(list));
      const candidate = withoutStrangers(list, item, searchOf(list));
      const candidates = [candidate, ...alike.slice(0, 1).map((other) => other.candidate)];
      const rule: RecordsRule = {
        kind: "records",
        task: given.task,
        candidates,
        alternatives: [candidate],
        item,
        cost: candidate.cost + item.cost,
      };
      if (!best || rule.cost < best.cost) best = rule;
    }
    return best;
  };
  const rows = await bestOf(listsInJson(sources, model, given, context));
  // A whole chart may pass for one record, whose fields are the first members of its arrays.
  const hasSeveral = (rule: RecordsRule): boolean => rule.candidates.some((one) => amountOf(one.features, "moreRecords") > 1);
  const isSound = rows && hasSeveral(rows) && failuresIn(rows) === 0;
  const columns = isSound ? undefined : await bestOf(zipsInJson(sources, model, given, context));
  return columns && (!rows || columns.cost < rows.cost) ? columns : rows;
}

/** A list of records that stands in embedded JSON. */
export function embeddedRecords(task: Task, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  const inputOf = (scope: Element): JsonInput => ({ input: scope, page: scope.page });
  const examples = task.examples.map(({ scope, data, complete }) => ({ ...inputOf(scope), data, complete }));
  const model = modelOf(task.examples);
  const [record = null] = isList(model?.data) ? model.data : [];
  const sources = model ? sourcesFor(model.scope, leavesOf(record).slice(0, 12), true, context) : [];
  return recordsFrom(sources, { task, examples, unlabelled: task.unlabelled.map(inputOf), inRecord: false }, context, learn);
}
