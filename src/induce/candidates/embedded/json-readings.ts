import { ranked } from "../../../common/collections.ts";
import { localName } from "../../../dom/embedded/linked-data.ts";
import { MARKUP, singular, wordsOf } from "../../../lexicon/index.ts";
import { keyAbove, lineTo, lookedUp, nodesFrom, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { jsonOccurrences, partReaders, surest } from "../../../locate/embedded/json-occurrences.ts";
import { routesTo } from "../../../locate/embedded/json-routes.ts";
import { nodesOf, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import type { Route } from "../../../locate/embedded/route.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { reader, type Reader } from "../../../locate/readers/reader.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { feature } from "../../../weights/features.ts";
import { isExampleList, leavesOf } from "../../data.ts";
import { readContext, type InductionContext, type Labelled, type Task } from "../../task.ts";

/** A way to an example's value, list of values or flag: a source, a route to a node in it, and a reader of that node. */
export interface Reading {
  readonly source: JsonSource;
  readonly route: Route;
  readonly reader: Reader;
}

/** How many nodes of a source are read for a value, and for a flag, which nearly any node could say. */
const MAX_VALUE_NODES = 8;
const MAX_FLAG_NODES = 30;
const MAX_IDS = 200;

function readingsAt(source: JsonSource, node: JsonNode, readers: readonly Reader[], many: boolean, vocabulary: Vocabulary): Reading[] {
  return readers.flatMap((own) => routesTo(source, node, many, vocabulary).map((route) => ({ source, route, reader: own })));
}

/** A small number stands in many places. Those under the field's name, or beside it, are the likeliest. */
function namedness(node: JsonNode, vocabulary: Vocabulary): number {
  const near = typeof node.step === "number" ? [node.parent, node.parent?.parent] : [node.parent];
  const beside = near.flatMap((holder) => Object.values(holder?.value ?? {}).slice(0, 6));
  const labels = beside.filter((label): label is string => typeof label === "string" && label.length < 40);
  return Math.sign(vocabulary.coverage([keyAbove(node), ...labels]) ?? 0) + (vocabulary.coverage([keyAbove(node)]) ?? 0);
}

/** The items of a list may share one string. */
function splitReaders(text: string): Reader[] {
  const separators = [",", ";", "|", "\n"].filter((separator) => text.includes(separator));
  return separators.map((separator) => reader([feature("split")], op("split", separator), op("trim"), block("filter", op("ne", ""))));
}

/** The nodes that a record's ids lead to, where its store has a value: `author: 7` to the seventh of `authors`. */
function nodesByIds(record: JsonSource, wanted: string | number, { site }: InductionContext): JsonNode[] {
  const occurrences = jsonOccurrences(record.store ? nodesOf(record.store) : [], wanted, record.element.page, site);
  // A value that is spelt in another way, as a date may be, is at none of the surest places.
  const stored = [...surest(occurrences, wanted), ...occurrences.slice(0, MAX_VALUE_NODES).map(({ node }) => node)];
  const ids = nodesOf(record).slice(0, MAX_IDS);
  const targets = [...new Set(stored.flatMap(lineTo))].flatMap((member) => {
    const collection = wordsOf(String(member.parent?.step)).map(singular);
    // A long id needs no name that says what it leads to.
    const isLikely = (id: JsonNode): boolean => {
      const words = wordsOf(keyAbove(id)).map(singular);
      return (
        words.some((word) => collection.includes(word)) || (keyAbove(id) !== "id" && (words.includes("id") || typeof id.value === "string"))
      );
    };
    return lookedUp(member, ids.filter(isLikely), record.references);
  });
  return nodesFrom(targets, record.references);
}

/** Where a value is looked for: in whole strings and numbers or in parts of them, and in a source itself or behind its ids. */
export interface Reach {
  readonly asPart?: boolean;
  readonly byIds?: boolean;
}

export function valueReadings(
  source: JsonSource,
  { scope, data }: Labelled,
  { asPart, byIds }: Reach,
  task: Task,
  context: InductionContext,
): Reading[] {
  const [wanted = ""] = leavesOf(data).map(valueOf);
  const [many, vocabulary] = [isExampleList(data), context.vocabulary(task.name)];
  const nodes = byIds ? nodesByIds(source, wanted, context) : nodesOf(source);
  const occurrences = jsonOccurrences(nodes, wanted, scope.page, context.site).filter(({ whole }) => asPart ?? whole);
  const likeliest = ranked(occurrences.slice(0, 500), ({ node }) => namedness(node, vocabulary)).slice(0, MAX_VALUE_NODES);
  return likeliest.flatMap(({ node, text, whole }) => {
    if (whole && !asPart) return readingsAt(source, node, [whole], many, vocabulary);
    const cuts = readingsAt(source, node, partReaders(text, wanted, scope.page, readContext(task, context)), many, vocabulary);
    return many ? [...cuts, ...readingsAt(source, node, splitReaders(text), false, vocabulary)] : cuts;
  });
}

/** The test that is true of a node's value if the flag is, with the word that it goes by. */
function flagTest({ value }: JsonNode, isTrue: boolean): { test: Op; word: string } | undefined {
  if (typeof value === "boolean") return { test: op("eq", String(value === isTrue)), word: "" };
  if (typeof value === "number") return (value !== 0) === isTrue ? { test: op("ne", "0"), word: "" } : undefined;
  if (typeof value !== "string" || !/^\S{1,60}(?: \S+){0,2}$/.test(value)) return undefined;
  const word = localName(value);
  if (/schema\.org\//.test(value) && (word === "InStock") === isTrue) return { test: op("ends", ...MARKUP.inStock), word: "InStock" };
  return isTrue ? { test: op(word === value ? "eq" : "ends", word), word } : undefined;
}

/** A flag is a JSON value that is true, not zero, or one word of several. */
export function flagReadings(source: JsonSource, model: Labelled, task: Task, context: InductionContext): Reading[] {
  const vocabulary = context.vocabulary(task.name);
  const showsBoth = new Set(task.examples.map(({ data }) => data === true)).size > 1;
  const tests = nodesOf(source).flatMap((node) => {
    const { test, word = "" } = flagTest(node, model.data === true) ?? {};
    const named = (test && vocabulary.coverage([keyAbove(node), word])) ?? 0;
    const isFlag = typeof node.value === "boolean";
    // Without the field's name, only examples of both kinds can tell a flag from any other key.
    const isLikely = named > 0.5 ? showsBoth || !isFlag || node.value === model.data : showsBoth && (named > 0 || isFlag);
    return test && isLikely ? { node, test, named } : [];
  });
  const likeliest = ranked(tests, ({ named }) => named).slice(0, MAX_FLAG_NODES);
  return likeliest.flatMap(({ node, test, named }) => {
    const testing = reader([feature("otherFlag", 1 - named)], block("assert", test), op("to-bool"));
    return readingsAt(source, node, [testing], false, vocabulary);
  });
}
