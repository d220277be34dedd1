import { groupBy, ranked } from "../../common/collections.ts";
import { scriptText } from "../../dom/embedded/script-data.ts";
import type { JsonSource } from "../../locate/embedded/json-sources.ts";
import { NO_ROUTE } from "../../locate/embedded/route.ts";
import { printOps } from "../../schema/print.ts";
import { allOps, op, type Op } from "../../schema/tree.ts";
import { LIST_MARGIN } from "../../weights/embedded.ts";
import { amountOf, costOf } from "../../weights/features.ts";
import { opsOf } from "../candidate.ts";
import { embeddedCandidates, sourcesFor } from "../candidates/embedded/embedded.ts";
import { aligned, withOnlyRecords, type AlignedList } from "../candidates/embedded/json-alignment.ts";
import { columnsInJson, rowsInJson, type JsonList } from "../candidates/embedded/json-lists.ts";
import { candidateOf } from "../candidates/embedded/json-values.ts";
import { isExampleList, isExampleRecord, leavesOf, modelOf } from "../data.ts";
import { admits } from "../portable.ts";
import { rank } from "../rank/rank.ts";
import { failure, failuresIn, ruleOfFirst, type Learner, type RecordsRule, type Rule } from "../rule.ts";
import type { InductionContext, Task } from "../task.ts";

/** How many lists are looked into, and in how many of them the fields are learnt. */
const MAX_LISTS = 60;
const MAX_ATTEMPTS = 4;
const MAX_VALUES = 12;

/** The sources that may hold the first record of a task's list. */
function sourcesOfList(task: Task): JsonSource[] {
  const model = modelOf(task.examples);
  return model && isExampleList(model.data)
    ? sourcesFor(model.scope, leavesOf(model.data[0] ?? null).slice(0, MAX_VALUES), () => true)
    : [];
}

/** The lists that have the examples' records: those that hold the most of their values first, then the cheapest. */
function fittingLists(lists: readonly JsonList[], task: Task, context: InductionContext): AlignedList[] {
  const distinct = new Map(lists.map((list) => [JSON.stringify(opsOf(list)), list]));
  const found: AlignedList[] = [];
  let ceiling = Infinity;
  for (const list of ranked([...distinct.values()], ({ cost }) => -cost).slice(0, MAX_LISTS)) {
    const own = list.cost <= ceiling ? aligned(list, task, context) : undefined;
    if (!own) continue;
    found.push(own);
    const isWhole = own.held === 1 && own.count > own.items.examples.length;
    if (isWhole) ceiling = Math.min(ceiling, list.cost + costOf(own.features.filter(({ name }) => name === "laterRecords")) + LIST_MARGIN);
  }
  return found.sort((a, b) => b.held - a.held || a.cost - b.cost);
}

/** Learns the fields in the best few lists that differ in their records. */
async function rulesFor(lists: readonly JsonList[], task: Task, context: InductionContext, learn: Learner): Promise<RecordsRule[]> {
  const found = fittingLists(lists, task, context);
  const alike = groupBy(found, ({ items, count }) => [count, ...items.examples.slice(0, 1).map(({ scope }) => scriptText(scope))].join());
  const rules: RecordsRule[] = [];
  for (const [list, twin] of [...alike.values()].slice(0, MAX_ATTEMPTS)) {
    if (!list) continue;
    const item = await learn(list.items, context);
    const best = withOnlyRecords(list, item, context);
    // A list of another length that holds the examples as well is worth a question.
    const rival = found.find(({ held, count }) => held === list.held && count !== list.count) ?? twin;
    rules.push({
      kind: "records",
      task,
      candidates: rival ? [best, rival] : [best],
      alternatives: [best],
      item,
      cost: best.cost + item.cost,
    });
  }
  return ranked(rules, ({ cost }) => -cost);
}

function cheaper(first: RecordsRule | undefined, second: RecordsRule | undefined): RecordsRule | undefined {
  return second && (!first || second.cost < first.cost) ? second : first;
}

/** A list of records that stands in embedded JSON, row by row or column by column. */
async function embeddedRecords(task: Task, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  const { scope, data } = modelOf(task.examples) ?? {};
  if (!scope || !isExampleList(data) || !admits([op("json-get", "")], context)) return undefined;
  const sources = sourcesOfList(task);
  const [rows] = await rulesFor(rowsInJson(sources, { scope, data }, task, context), task, context, learn);
  // A whole chart may pass for one record, whose fields are the first members of its arrays.
  if (rows?.alternatives.some(({ features }) => amountOf(features, "moreRecords") > 1) && failuresIn(rows).length === 0) return rows;
  const [columns] = await rulesFor(columnsInJson(sources, { scope, data }, task, context), task, context, learn);
  return cheaper(rows, columns);
}

/** What was learnt of a list from a page's elements or, where that lacks something that JSON could give, from JSON. */
export async function orInJson(
  visible: RecordsRule | undefined,
  task: Task,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const isWhole = visible && failuresIn(visible).every(({ diagnostic }) => diagnostic.code === "example-empty");
  return isWhole ? visible : cheaper(visible, await embeddedRecords(task, context, learn));
}

/** Learns a field of records that are JSON, in which no selector can find anything. */
export async function learnInJson(given: Task, context: InductionContext, learn: Learner): Promise<Rule> {
  const data = modelOf(given.examples)?.data;
  const task = isExampleList(data) ? { ...given, path: `${given.path}[]` } : given;
  const single = typeof data === "boolean" ? "flag" : "value";
  const rule =
    isExampleList(data) && data.some((item) => isExampleRecord(item) || isExampleList(item))
      ? await embeddedRecords(task, context, learn)
      : ruleOfFirst(isExampleList(data) ? "values" : single, task, rank(embeddedCandidates(task, context), task, context));
  const message = "no single selector gives this value from the JSON of each record";
  return rule ?? failure(task, "selector-not-found", message, "Correct the example, or leave the field out.");
}

/** Learns the fields of the JSON records that a schema's own operations give. Nothing, if those are not the examples' records. */
export async function learnInJsonRecords(
  split: readonly Op[],
  task: Task,
  context: InductionContext,
  learn: Learner,
): Promise<Rule | undefined> {
  const sources = admits(split, context) ? sourcesOfList(task) : [];
  const source = sources.findLast(({ route }) => printOps(split).startsWith(printOps(route.ops))) ?? sources[0];
  // Defines and `@init` mean nothing outside their schema.
  if (!source || allOps(split).some(({ name }) => /^[A-Z@]/.test(name))) return undefined;
  const list = { ...candidateOf({ ...source, route: NO_ROUTE }, { ops: split, features: [] }), source };
  const items = aligned(list, { ...task, path: `${task.path}[]` }, context)?.items;
  return items && learn(items, context);
}
