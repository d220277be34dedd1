import { groupBy, sum } from "../../common/collections.ts";
import { isList } from "../../common/json.ts";
import { holdsMarkup } from "../../dom/embedded/markup.ts";
import type { Element } from "../../dom/tree.ts";
import { withInnerSources, type JsonSource } from "../../locate/embedded/json-sources.ts";
import { keyAbove, nodesFrom, type JsonNode } from "../../locate/embedded/json-nodes.ts";
import { mayHold } from "../../locate/embedded/json-readers.ts";
import { reader } from "../../locate/readers/reader.ts";
import { singular, wordsOf } from "../../lexicon/index.ts";
import { printOps } from "../../schema/print.ts";
import { allOps, op, type Op } from "../../schema/tree.ts";
import { LIST_MARGIN } from "../../weights/embedded.ts";
import { amountOf } from "../../weights/features.ts";
import { jsonTask, sourcesFor } from "../candidates/embedded/embedded.ts";
import { aligned, recordSource, recordText, type Aligned, type JsonSearch } from "../candidates/embedded/json-alignment.ts";
import { withOnlyRecords } from "../candidates/embedded/json-filters.ts";
import { flagsInJson } from "../candidates/embedded/json-flags.ts";
import { anchorsOf, listsInJson, zipsInJson, type JsonList } from "../candidates/embedded/json-lists.ts";
import {
  candidateOf,
  resultIn,
  routesIn,
  valuesInJson,
  type JsonExample,
  type JsonInput,
  type JsonTask,
} from "../candidates/embedded/json-values.ts";
import { isExampleList, isExampleRecord, leavesOf, memberPath, modelOf, withoutMarks } from "../data.ts";
import { opsOf, type Candidate } from "../candidate.ts";
import { failure, failuresIn, ruleOfFirst, type Learner, type RecordsRule, type Rule } from "../rule.ts";
import type { InductionContext, Task } from "../task.ts";
import { entered } from "./hidden-markup.ts";

/** How many lists are looked into, and in how many of them the fields are learnt. */
const MAX_LISTS = 60;
const MAX_ATTEMPTS = 4;

/** A record's source, with the records that its ids lead to: `author: 7` to the seventh of `authors`. A long id needs no such name. */
function withLookUps(own: JsonSource, { source }: JsonSearch): JsonSource {
  const collections = source.nodes.filter(({ value, step, hops }) => typeof step === "string" && typeof value === "object" && !hops);
  const names = [...new Set(collections.map(({ step }) => String(step)))].slice(0, 200);
  const targets = own.nodes.slice(0, 200).flatMap((parent) => {
    const words = wordsOf(keyAbove(parent) ?? "").map(singular);
    const isLikely = (name: string): boolean =>
      wordsOf(name).some((word) => words.includes(singular(word))) ||
      (keyAbove(parent) !== "id" && (words.includes("id") || typeof parent.value === "string"));
    return (isList(parent.value) ? [] : names.filter(isLikely)).flatMap((lookUp): JsonNode[] => {
      const value = source.references.lookUp(lookUp, parent.value);
      return value === undefined ? [] : [{ value, parent, lookUp }];
    });
  });
  return { ...own, nodes: nodesFrom(targets, own.references) };
}

/** A value that stands in an element of some markup that the record holds as a string. */
async function inMarkup(own: JsonSource, model: JsonExample, given: JsonTask, { context, learn }: JsonSearch): Promise<Rule | undefined> {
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

async function learnObject(given: JsonTask, search: JsonSearch): Promise<Rule> {
  const members = new Map<string, Rule>();
  for (const key of new Set(given.examples.flatMap(({ data }) => (isExampleRecord(data) ? Object.keys(data) : [])))) {
    const examples = given.examples.flatMap(({ data, ...input }) =>
      isExampleRecord(data) && Object.hasOwn(data, key) ? { ...input, data: data[key] ?? null } : [],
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
async function learnWithin(given: JsonTask, search: JsonSearch): Promise<Rule> {
  const { context } = search;
  const model = modelOf(given.examples);
  const fail = (task: Task, code: string, message: string, hint: string): Rule => failure(task, code, message, hint, search.source.element);
  if (!model) return fail(given.task, "example-empty", "no example shows a value", "Add an example of a page, or a record, that has one.");
  if (isExampleRecord(model.data)) return learnObject(given, search);
  const listed = isExampleList(model.data) ? { ...given, task: { ...given.task, path: `${given.task.path}[]` } } : given;
  const own = recordSource(model, search);
  const sources = withInnerSources(own, model.input, () => true);
  const single = typeof model.data === "boolean" ? "flag" : "value";
  const kind = isExampleList(model.data) ? "values" : single;
  const isNested = isExampleList(model.data) && model.data.some((item) => isExampleRecord(item) || isExampleList(item));
  const find = (among: readonly JsonSource[], inText: boolean): Candidate[] => {
    if (isNested) return [];
    return kind === "flag" ? flagsInJson(among, model, listed, context) : valuesInJson(among, model, inText, listed, context);
  };
  const ruleOf = (candidates: readonly Candidate[]): Rule | undefined => ruleOfFirst(kind, listed.task, candidates);
  const hasMarkup = own.nodes.some(({ value }) => typeof value === "string" && holdsMarkup(value));
  return (
    (isNested ? await recordsFrom(sources, listed, context, search.learn) : undefined) ??
    ruleOf(find(sources, !hasMarkup)) ??
    (hasMarkup && kind !== "flag" ? ((await inMarkup(own, model, given, search)) ?? ruleOf(find(sources, true))) : undefined) ??
    ruleOf(find([withLookUps(own, search)], true)) ??
    fail(
      listed.task,
      "selector-not-found",
      "no single selector gives this value from the JSON of each record",
      "Correct the example, or leave the field out.",
    )
  );
}

async function recordsFrom(
  sources: readonly JsonSource[],
  given: JsonTask,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const model = modelOf(given.examples);
  if (!model) return undefined;
  const searchOf = ({ source }: JsonList): JsonSearch => ({ source, context, learn });
  const bestOf = async (lists: readonly JsonList[]): Promise<RecordsRule | undefined> => {
    const found: Aligned[] = [];
    let ceiling = Infinity;
    for (const list of lists.slice(0, MAX_LISTS)) {
      const own = list.candidate.cost <= ceiling ? aligned(list, given, searchOf(list)) : undefined;
      if (own) found.push(own);
      const opensWithExamples = own?.held === 1 && amountOf(own.candidate.features, "laterRecords") === 0;
      if (opensWithExamples && own.count > own.items.examples.length) ceiling = Math.min(ceiling, list.candidate.cost + LIST_MARGIN);
    }
    const distinct = groupBy(
      found.sort((a, b) => b.held - a.held || a.candidate.cost - b.candidate.cost),
      ({ items, count }) => `${count} ${items.examples.slice(0, 1).map(recordText).join()}`,
    );
    let best: RecordsRule | undefined;
    for (const [list, ...alike] of [...distinct.values()].slice(0, MAX_ATTEMPTS)) {
      if (!list) continue;
      const item = await learnWithin(list.items, searchOf(list));
      const candidate = withOnlyRecords(list, item, searchOf(list));
      // A list of another length that holds the examples as well is worth a question.
      const rival = found.find((other) => other.held === list.held && other.count !== list.count) ?? alike[0];
      const candidates = rival ? [candidate, rival.candidate] : [candidate];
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
  const hasSeveral = (rule: RecordsRule): boolean => rule.alternatives.some((one) => amountOf(one.features, "moreRecords") > 1);
  const isSound = rows && hasSeveral(rows) && failuresIn(rows).length === 0;
  const columns = isSound ? undefined : await bestOf(zipsInJson(sources, model, given, context));
  return columns && (!rows || columns.cost < rows.cost) ? columns : rows;
}

/** The sources that may hold the first record of a task's list. */
function sourcesOfList(task: Task, context: InductionContext): JsonSource[] {
  const model = modelOf(task.examples);
  const [record = null] = isExampleList(model?.data) ? model.data : [];
  return model ? sourcesFor(model.scope, leavesOf(record).slice(0, 12), true, context) : [];
}

/** A list of records that stands in embedded JSON. */
export function embeddedRecords(task: Task, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  return recordsFrom(sourcesOfList(task, context), jsonTask(task), context, learn);
}

/** Learns the fields of the JSON records that a schema's own operations give. Nothing, if those are not the examples' records. */
export async function learnInJsonRecords(
  split: readonly Op[],
  task: Task,
  context: InductionContext,
  learn: Learner,
): Promise<Rule | undefined> {
  const sources = sourcesOfList(task, context);
  const startsSplit = ({ findOps }: JsonSource): boolean => printOps(split).startsWith(printOps(findOps));
  const source = sources.findLast(startsSplit) ?? sources[0];
  // Defines and `@init` mean nothing outside their schema.
  if (!source || allOps(split).some(({ name }) => /^[A-Z@]/.test(name))) return undefined;
  const candidate = { selector: "", findOps: [], readOps: split, features: [], cost: 0, paths: [], goal: source.element };
  const search = { source, context, learn };
  const list = aligned({ source, candidate }, jsonTask({ ...task, path: `${task.path}[]` }), search);
  return list && learnWithin(list.items, search);
}
