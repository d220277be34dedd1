import { ranked } from "../../../common/collections.ts";
import { localName } from "../../../dom/embedded/linked-data.ts";
import { holdsMarkup } from "../../../dom/embedded/markup.ts";
import { isAbsoluteLink } from "../../../dom/fold.ts";
import type { Element } from "../../../dom/tree.ts";
import { MARKUP, singular, wordsOf } from "../../../lexicon/index.ts";
import { keyAbove, lineTo, lookedUp, nodesFrom, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { isWeak, jsonOccurrences, partReaders, WITHOUT_TAGS, type JsonOccurrence } from "../../../locate/embedded/json-occurrences.ts";
import { routesTo } from "../../../locate/embedded/json-routes.ts";
import { nodesOf, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import { applyWithinLimits, labelOf, type Route } from "../../../locate/embedded/route.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { joined, reader, type Reader } from "../../../locate/readers/reader.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { hasFeature, withFeatures, type Candidate } from "../../candidate.ts";
import { isExampleList, leavesOf, mismatches } from "../../data.ts";
import { isRight, resultOf } from "../../results.ts";
import { readContext, scopesOf, type InductionContext, type Labelled, type Task } from "../../task.ts";

const MAX_OCCURRENCES = 8;
const MAX_TRIED = 60;
const MAX_CANDIDATES = 8;
const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]\w+);/i;
const NOT_BLANK = op("ne", "");

/** A way to an example's value: a source, a route to a node in it, and a reader of that node. */
interface Reading {
  readonly source: JsonSource;
  readonly route: Route;
  readonly reader: Reader;
}

export function candidateOf({ element, route }: Pick<JsonSource, "element" | "route">, path: Route, own: Reader = reader([])): Candidate {
  const { ops, features } = joined(path, own);
  const all = [...route.features, ...features];
  const selector = labelOf([...route.ops, ...path.ops]);
  return { selector, findOps: route.ops, readOps: ops, features: all, cost: costOf(all), paths: [], goal: element };
}

/** The reader, with what the other values on its route call for: entities, tags, relative links and blanks. */
function withCleaning({ source, reader: own }: Reading, texts: readonly string[], { data }: Labelled): Reader {
  const [wanted] = leavesOf(data).map(valueOf);
  if (typeof wanted !== "string" || own.ops.some(({ name }) => name !== "normalize-space")) return own;
  if (isAbsoluteLink(wanted)) return texts.every(isAbsoluteLink) ? own : reader(own.features, op("resolve-url"));
  const filled = texts.some((text) => text.trim() === "") ? [block(isExampleList(data) ? "filter" : "assert", NOT_BLANK)] : [];
  if (!isExampleList(data) && !holdsMarkup(wanted) && texts.some(holdsMarkup)) return reader(own.features, ...WITHOUT_TAGS.ops, ...filled);
  // The programs that write JSON-LD into a page's template very often escape it as HTML.
  const isEscaped = texts.some((text) => ENTITY.test(text)) || (source.isLinkedData && /^\p{L}.*\p{Ll}{2}/su.test(wanted));
  return reader(own.features, ...(isEscaped && !ENTITY.test(wanted) ? [op("unescape", "entities")] : []), ...own.ops, ...filled);
}

/** The steps by which some operations take every member of a collection. */
export function wildcardsIn(ops: readonly Op[]): string[] {
  const paths = ops.filter(({ name }) => name === "json-get-all").map(({ args }) => String(args[0]));
  return paths.flatMap((path) => path.split(".")).filter((step) => step !== "**" && /(?<!\\)\*/.test(step));
}

/** What a list's other items say of a route: one that runs through several arrays has the examples' items among unrelated ones. */
function listFeatures(candidate: Candidate, { scope, data }: Labelled, context: InductionContext): Feature[] {
  const items = resultOf(candidate, scope, context);
  if (!isExampleList(data) || !Array.isArray(items)) return [];
  const place = items.slice(0, 200).findIndex((_, at) => mismatches(data, items.slice(at, at + data.length)).length === 0);
  const joinsSeries = typeof items[0] === "number" && wildcardsIn(candidate.readOps).length > 1;
  return [feature("laterRecords", place < 0 ? 3 : Math.min(1, place)), feature("looseKey", Number(joinsSeries))];
}

/** Whether a value is what is left of another when it is cut short or rounded. */
function isLossy(copy: unknown, whole: unknown): boolean {
  if (String(copy).length >= String(whole).length) return false;
  if (typeof copy === "number" && typeof whole === "number") return Math.abs(copy - whole) < 1;
  return typeof copy === "string" && typeof whole === "string" && whole.startsWith(copy.replace(/\W+$/, ""));
}

/** What the other records or pages say against a value's route: it is the same in all, or is cut short where another route's is not. */
function columnFeatures(candidate: Candidate, rivals: readonly Candidate[], task: Task, context: InductionContext): Feature[] {
  const columnOf = (one: Candidate): unknown[] => scopesOf(task).map((scope) => resultOf(one, scope, context));
  const own = columnOf(candidate);
  const values = own.filter((value) => value !== undefined);
  const isConstant = values.length > Math.max(2, task.examples.length) && new Set(values).size === 1;
  const isCopyOf = (other: readonly unknown[]): boolean =>
    own.some((value, at) => value !== other[at]) && own.every((value, at) => value === other[at] || isLossy(value, other[at]));
  const isCut =
    !readContext(task, context).showsCutText && values.some((value) => typeof value === "string" && /(?:…|\.\.\.)$/.test(value));
  return [
    feature("constantKey", Number(isConstant && hasFeature(candidate, "unnamed"))),
    feature("lossyCopy", Number(isCut || rivals.map(columnOf).some(isCopyOf))),
  ];
}

/** The cheapest few readings that give every example. */
function fitting(readings: readonly Reading[], model: Labelled, task: Task, context: InductionContext): Candidate[] {
  const distinct = new Map(readings.map((one) => [JSON.stringify([one.source.route.ops, one.route.ops, one.reader.ops]), one]));
  const costOfReading = ({ source, route, reader: own }: Reading): number =>
    costOf([...source.route.features, ...route.features, ...own.features]);
  const candidates: Candidate[] = [];
  for (const reading of ranked([...distinct.values()], (one) => -costOfReading(one)).slice(0, MAX_TRIED)) {
    const { ops } = joined(reading.source.route, reading.route);
    const textsIn = (scope: Element): string[] => [applyWithinLimits(ops, scope)].flat().filter((text) => typeof text === "string");
    if (candidates.length >= MAX_CANDIDATES || textsIn(model.scope).length === 0) continue;
    const candidate = candidateOf(reading.source, reading.route, withCleaning(reading, scopesOf(task).flatMap(textsIn), model));
    // A flag's test fails where the flag is false.
    const fits = (example: Labelled): boolean =>
      typeof model.data === "boolean"
        ? (resultOf(candidate, example.scope, context) === true) === (example.data === true)
        : isRight(candidate, example, context);
    if (task.examples.every(fits)) candidates.push(candidate);
  }
  return candidates;
}

/** Whether some candidates read different keys, so that weak evidence cannot choose among them. */
function readOtherKeys(candidates: readonly Candidate[]): boolean {
  return new Set(candidates.map(({ selector }) => selector.split(/[. ]/).at(-1))).size > 1;
}

/** A small number stands in many places. Those under the field's name, or beside it, come first. */
function namedFirst(occurrences: readonly JsonOccurrence[], vocabulary: Vocabulary): JsonOccurrence[] {
  const scoreOf = ({ node }: JsonOccurrence): number => {
    const near = typeof node.step === "number" ? [node.parent, node.parent?.parent] : [node.parent];
    const beside = near.flatMap((holder) => Object.values(holder?.value ?? {}).slice(0, 6));
    const labels = beside.filter((label): label is string => typeof label === "string" && label.length < 40);
    return Math.sign(vocabulary.coverage([keyAbove(node), ...labels]) ?? 0) + (vocabulary.coverage([keyAbove(node)]) ?? 0);
  };
  return ranked(occurrences.slice(0, 500), scoreOf).slice(0, MAX_OCCURRENCES);
}

/** The items of a list may share one string. */
function splitReaders(text: string): Reader[] {
  const separators = [",", ";", "|", "\n"].filter((separator) => text.includes(separator));
  return separators.map((separator) => reader([feature("split")], op("split", separator), op("trim"), block("filter", NOT_BLANK)));
}

/** The nodes that a record's ids lead to, where its store has a value: `author: 7` to the seventh of `authors`. */
function nodesByIds(record: JsonSource, wanted: string | number, { site }: InductionContext): JsonNode[] {
  const { store, element, references } = record;
  const stored = jsonOccurrences(store ? nodesOf(store) : [], wanted, element.page, site).filter(({ node }) => node.hops === 0);
  const members = new Set(
    ranked(stored, ({ whole }) => Number(whole !== undefined))
      .slice(0, MAX_TRIED)
      .flatMap(({ node }) => lineTo(node)),
  );
  // A long id needs no name that says what it leads to.
  const isLikely = ({ parent: id, lookUp = "" }: JsonNode): boolean => {
    const key = id ? keyAbove(id) : "";
    const words = wordsOf(key).map(singular);
    return (
      wordsOf(lookUp).some((word) => words.includes(singular(word))) ||
      (key !== "id" && (words.includes("id") || typeof id?.value === "string"))
    );
  };
  const ids = nodesOf(record).slice(0, 200);
  return nodesFrom([...members].flatMap((member) => lookedUp(member, ids, references)).filter(isLikely), references);
}

/** The candidates for a value, or for a list of values, that fit every example. `inText` also allows a part of a string. */
export function valuesInJson(
  sources: readonly JsonSource[],
  model: Labelled,
  inText: boolean,
  task: Task,
  context: InductionContext,
): Candidate[] {
  const values = new Set([model, ...task.examples].flatMap(({ data }) => leavesOf(data).map(valueOf)));
  const [wanted = ""] = values;
  const [{ page }, many, vocabulary] = [model.scope, isExampleList(model.data), context.vocabulary(task.name)];
  const inRecord = sources.some(({ store }) => store);
  const readingsAt = (source: JsonSource, { node, text, whole }: JsonOccurrence, asPart: boolean): Reading[] => {
    const by = (readers: readonly Reader[], toAll: boolean): Reading[] =>
      readers.flatMap((own) => routesTo(source, node, toAll, vocabulary).map((route) => ({ source, route, reader: own })));
    if (!asPart) return by(whole ? [whole] : [], many);
    return [...by(partReaders(text, wanted, page, readContext(task, context)), many), ...by(many ? splitReaders(text) : [], false)];
  };
  const isSmallNumber = values.size === 1 && isWeak(wanted) && /^[\d.]+$/.test(String(wanted));
  const isByChance = (candidate: Candidate, all: readonly Candidate[]): boolean => {
    const [isUnnamed, isInCents] = [hasFeature(candidate, "unnamed"), hasFeature(candidate, "minorUnits")];
    // A number that is a hundred times the value is a price in cents only under a price's name.
    if (isUnnamed && isInCents && task.examples.length < 2) return true;
    // A small number under another name than the field's is there by chance, unless it varies and no other key has it.
    return isSmallNumber && (isUnnamed || isInCents) && (hasFeature(candidate, "constantKey") || (!inRecord && readOtherKeys(all)));
  };
  const search = (nodesIn: (source: JsonSource) => readonly JsonNode[], asPart: boolean): Candidate[] => {
    const readings = sources.flatMap((source) => {
      const occurrences = jsonOccurrences(nodesIn(source), wanted, page, context.site).filter(({ whole }) => asPart || whole);
      return namedFirst(occurrences, vocabulary).flatMap((occurrence) => readingsAt(source, occurrence, asPart));
    });
    const found = fitting(readings, model, task, context).map((candidate, _, all) =>
      withFeatures(candidate, many ? listFeatures(candidate, model, context) : columnFeatures(candidate, all, task, context)),
    );
    return found.filter((candidate) => !isByChance(candidate, found));
  };
  const wholeOrPart = (nodesIn: (source: JsonSource) => readonly JsonNode[]): Candidate[] => {
    const whole = search(nodesIn, false);
    const isDoubtful = whole.every((candidate) => inRecord && hasFeature(candidate, "unnamed"));
    return inText && isDoubtful ? [...whole, ...search(nodesIn, true)] : whole;
  };
  const own = wholeOrPart(nodesOf);
  return (own.length === 0 && inRecord ? wholeOrPart((source) => nodesByIds(source, wanted, context)) : own).sort(
    (a, b) => a.cost - b.cost,
  );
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

/** The candidates for a flag: a JSON value that is true, not zero, or one word of several. */
export function flagsInJson(sources: readonly JsonSource[], model: Labelled, task: Task, context: InductionContext): Candidate[] {
  const vocabulary = context.vocabulary(task.name);
  const showsBoth = new Set(task.examples.map(({ data }) => data === true)).size > 1;
  const places = sources.flatMap((source) =>
    nodesOf(source).flatMap((node) => {
      const { test, word = "" } = flagTest(node, model.data === true) ?? {};
      const named = (test && vocabulary.coverage([keyAbove(node), word])) ?? 0;
      const isFlag = typeof node.value === "boolean";
      // Without the field's name, only examples of both kinds can tell a flag from any other key.
      const isLikely = named > 0.5 ? showsBoth || !isFlag || node.value === model.data : showsBoth && (named > 0 || isFlag);
      return test && isLikely
        ? { source, node, reader: reader([feature("otherFlag", 1 - named)], block("assert", test), op("to-bool")) }
        : [];
    }),
  );
  const readings = ranked(places, (place) => -costOf(place.reader.features))
    .slice(0, MAX_TRIED / 2)
    .flatMap((place) => routesTo(place.source, place.node, false, vocabulary).map((route) => ({ ...place, route })));
  const found = fitting(readings, model, task, context);
  return found.every((candidate) => hasFeature(candidate, "otherFlag")) && readOtherKeys(found) ? [] : found;
}
