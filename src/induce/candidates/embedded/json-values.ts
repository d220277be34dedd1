import { ranked } from "../../../common/collections.ts";
import { holdsMarkup } from "../../../dom/embedded/markup.ts";
import { isAbsoluteLink } from "../../../dom/fold.ts";
import type { Element, Page } from "../../../dom/tree.ts";
import { applyWithinLimits, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import { keyAbove, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { isWeak, mayHold, partReaders, wholeReader, WITHOUT_TAGS } from "../../../locate/embedded/json-readers.ts";
import { routesTo, type Route } from "../../../locate/embedded/json-routes.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { reader, type Reader } from "../../../locate/readers/reader.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { parseJsonPath } from "../../../schema/json-path.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { isExampleList, leavesOf, mismatches } from "../../data.ts";
import { hasFeature, opsOf, withFeatures, type Candidate } from "../../candidate.ts";
import { readContext, type InductionContext, type Task } from "../../task.ts";
import type { ExampleData } from "../../types.ts";

const MAX_HOLDERS = 8;
const MAX_TRIED = 60;
const MAX_CANDIDATES = 8;
const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]\w+);/i;
const NOT_BLANK = block("assert", op("ne", ""));

/** What a pipeline will be given: a scope of a page, or the text of a record that stands on that page. */
export interface JsonInput {
  readonly input: Element | string;
  readonly page: Page;
}

export interface JsonExample extends JsonInput {
  readonly data: ExampleData;
  readonly complete?: boolean | undefined;
}

/** A part of the output to learn from JSON. */
export interface JsonTask {
  readonly task: Task;
  readonly examples: readonly JsonExample[];
  readonly unlabelled: readonly JsonInput[];
  /** Whether the inputs are the records of a list in JSON. */
  readonly inRecord: boolean;
}

export function resultIn(ops: readonly Op[], { input, page }: JsonInput, { site }: InductionContext): unknown {
  return applyWithinLimits(ops, input, { site, page });
}

/** The routes from a source's own operations. `script-data` and `attr` give the roots themselves, as a list. */
export function routesIn(
  source: JsonSource,
  node: JsonNode,
  many: boolean,
  { task, inRecord }: JsonTask,
  context: InductionContext,
): Route[] {
  const vocabulary = context.vocabulary(task.name);
  const names = source.name?.split(".").slice(-1) ?? [];
  const isRoot = !node.parent && source.findOps.length > 0 && source.findOps.at(-1)?.name !== "css-all";
  const routes = node.parent ? routesTo(node, { many, vocabulary, inRecord, isLinkedData: source.isLinkedData }) : [];
  return [...routes, ...(isRoot ? [{ ops: many ? [] : [op("first")], label: "", features: [], names: [] }] : [])].map((route) => {
    // In a page's plain scripts, a path of one key or none fits many literals.
    const isLoose = source.selector === "script" && route.names.length < 2 && route.ops[0]?.props?.type === undefined;
    const all = [...names, ...route.names].slice(-2);
    const features = [
      ...route.features,
      ...(isLoose ? [feature("looseKey", 2 * (2 - route.names.length))] : []),
      ...(task.name === undefined
        ? []
        : [feature("unnamed", 1 - (vocabulary.coverage(all) ? 0.9 : 0) - 0.1 * (vocabulary.coverage(all) ?? 0))]),
    ];
    return { ...route, names: all, features };
  });
}

export function candidateOf(source: JsonSource, route: Route, { ops, features: own }: Reader): Candidate {
  const features = [...source.features, ...route.features, ...own];
  const selector = [source.selector, route.label].filter(Boolean).join(" ");
  return {
    selector,
    findOps: source.findOps,
    readOps: [...route.ops, ...ops],
    features,
    cost: costOf(features),
    paths: [],
    goal: source.element,
  };
}

/** A small number stands in many places. Those under the field's name, or beside it, come first. */
function namedFirst(nodes: readonly JsonNode[], vocabulary: Vocabulary): JsonNode[] {
  const isNamed = (node: JsonNode): boolean => {
    const holder = typeof node.step === "number" ? node.parent?.parent : node.parent;
    const labels = [node.parent, holder].flatMap((near) => Object.values(near?.value ?? {}).slice(0, 6));
    return (
      (vocabulary.coverage([
        keyAbove(node) ?? "",
        ...labels.filter((label) => typeof label === "string" && label.length < 40).map(String),
      ]) ?? 0) > 0
    );
  };
  return ranked(nodes.slice(0, 500), (node) => Number(isNamed(node)) + (vocabulary.coverage([keyAbove(node) ?? ""]) ?? 0)).slice(
    0,
    MAX_HOLDERS,
  );
}

interface Reading {
  readonly source: JsonSource;
  readonly route: Route;
  readonly reader: Reader;
}

/** The items of a list may share one string. */
function splitReadings(source: JsonSource, first: string, given: JsonTask, context: InductionContext): Reading[] {
  const holders = source.nodes.filter(({ value }) => typeof value === "string" && value.length < 2000 && value.includes(first));
  return holders.slice(0, MAX_HOLDERS).flatMap((node) =>
    [",", ";", "|", "\n"]
      .filter((separator) => typeof node.value === "string" && node.value.includes(separator))
      .map((separator) => reader([feature("split")], op("split", separator), op("trim"), block("filter", op("ne", ""))))
      .flatMap((split) => routesIn(source, node, false, given, context).map((route) => ({ source, route, reader: split }))),
  );
}

/** The nodes that are the value, or with `inText` those that hold it in another spelling or among other words. */
function readingsOf(source: JsonSource, model: JsonExample, inText: boolean, given: JsonTask, context: InductionContext): Reading[] {
  const [leaf = ""] = leavesOf(model.data);
  const [wanted, many] = [valueOf(leaf), isExampleList(model.data)];
  const holds = mayHold(wanted);
  const whole = (node: JsonNode): Reader | undefined => wholeReader(node.value, wanted, model.page, context.site);
  const likely = source.nodes.filter((node) => typeof node.value !== "object" && (inText ? holds(String(node.value)) : whole(node)));
  const readings = namedFirst(likely, context.vocabulary(given.task.name)).flatMap((node) => {
    const readers = inText ? partReaders(node.value, wanted, model.page, readContext(given.task, context)) : [whole(node) ?? []].flat();
    return readers.flatMap((found) => routesIn(source, node, many, given, context).map((route) => ({ source, route, reader: found })));
  });
  return inText && many && typeof wanted === "string" ? [...readings, ...splitReadings(source, wanted, given, context)] : readings;
}

/** The reader, with what the other values on its route call for: entities, tags, relative links and blanks. */
function withCleaning({ source, reader: own }: Reading, texts: readonly string[], model: JsonExample): Reader {
  const [leaf = ""] = leavesOf(model.data);
  const wanted = valueOf(leaf);
  if (typeof wanted !== "string" || own.ops.some(({ name }) => name !== "normalize-space")) return own;
  const isOne = !isExampleList(model.data);
  const filled = !texts.some((text) => text.trim() === "") ? [] : [isOne ? NOT_BLANK : block("filter", op("ne", ""))];
  if (isAbsoluteLink(wanted)) return { ...own, ops: texts.every(isAbsoluteLink) ? own.ops : [op("resolve-url")] };
  if (isOne && !holdsMarkup(wanted) && texts.some(holdsMarkup)) return { ...own, ops: [...WITHOUT_TAGS.ops, ...filled] };
  // The programs that write JSON-LD into a page's template very often escape it as HTML.
  const isEscaped = texts.some((text) => ENTITY.test(text)) || (source.isLinkedData && /^\p{L}.*\p{Ll}{2}/su.test(wanted));
  return { ...own, ops: [...(isEscaped && !ENTITY.test(wanted) ? [op("unescape", "entities")] : []), ...own.ops, ...filled] };
}

/** What the values of the other records or pages say against a route. */
function columnFeatures(column: readonly (string | undefined)[], { examples }: JsonTask): Feature[] {
  const texts = column.filter((text) => text !== undefined);
  const isCut = (text: string): boolean => /(?:…|\.\.\.)$/.test(text);
  const showsCut = examples.some(({ data }) => leavesOf(data).some((leaf) => isCut(String(valueOf(leaf)))));
  return [
    ...(texts.length > 2 && texts.length > examples.length && new Set(texts).size === 1 ? [feature("constantKey")] : []),
    ...(!showsCut && texts.some(isCut) ? [feature("lossyCopy")] : []),
  ];
}

/** Whether a value is what is left of another when it is cut short or rounded. */
function isLossy(copy: unknown, whole: unknown): boolean {
  if (typeof copy === "number" && typeof whole === "number") {
    return String(copy).length < String(whole).length && Math.abs(copy - whole) < 1;
  }
  return typeof copy === "string" && typeof whole === "string" && copy.length < whole.length && whole.startsWith(copy.replace(/\W+$/, ""));
}

/** Two keys may agree on the examples while one is only a shorter copy of the other. */
function withLosses(candidates: readonly Candidate[], given: JsonTask, context: InductionContext): Candidate[] {
  const columns =
    candidates.length > 1 ? candidates.map((one) => given.unlabelled.map((other) => resultIn(opsOf(one), other, context))) : [];
  return candidates.map((candidate, at) => {
    const own = columns[at] ?? [];
    const isCopyOf = (other: readonly unknown[]): boolean =>
      own.some((value, row) => value !== other[row]) && own.every((value, row) => value === other[row] || isLossy(value, other[row]));
    return !hasFeature(candidate, "lossyCopy") && columns.some(isCopyOf) ? withFeatures(candidate, [feature("lossyCopy")]) : candidate;
  });
}

function fits(candidate: Candidate, { examples }: JsonTask, context: InductionContext): boolean {
  return examples.every(
    (example) => mismatches(example.data, resultIn(opsOf(candidate), example, context), "", example.complete).length === 0,
  );
}

/** What a list's other items say of a route: one that runs through several arrays has the examples' items among unrelated ones. */
function listFeatures(candidate: Candidate, model: JsonExample, context: InductionContext): Feature[] {
  const items = resultIn(opsOf(candidate), model, context);
  if (!isExampleList(model.data) || !Array.isArray(items)) return [];
  const { data } = model;
  const startsAt = (place: number): boolean => mismatches(data, items.slice(place, place + data.length)).length === 0;
  const place = items.slice(0, 200).findIndex((_, at) => startsAt(at));
  const joinsSeries = typeof items[0] === "number" && wildcardsIn(candidate) > 1;
  return [feature("laterRecords", place < 0 ? 3 : Math.min(1, place)), ...(joinsSeries ? [feature("looseKey")] : [])];
}

export function wildcardsIn({ readOps }: Candidate): number {
  const paths = readOps.filter(({ name }) => name === "json-get-all").map(({ args }) => String(args[0]));
  return paths.flatMap(parseJsonPath).filter(({ kind }) => kind === "members" || kind === "keys").length;
}

export function byCost(candidates: readonly Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => a.cost - b.cost);
}

function fitting(readings: readonly Reading[], model: JsonExample, given: JsonTask, context: InductionContext): Candidate[] {
  const inputs = [...given.examples, ...given.unlabelled];
  const costOfReading = ({ source, route, reader: own }: Reading): number =>
    costOf([...source.features, ...route.features, ...own.features]);
  const distinct = new Map(readings.map((one) => [JSON.stringify([one.source.findOps, one.route.ops, one.reader.ops]), one]));
  const candidates: Candidate[] = [];
  for (const reading of ranked([...distinct.values()], (one) => -costOfReading(one)).slice(0, MAX_TRIED)) {
    const { source, route } = reading;
    const raw = (input: JsonInput): string[] =>
      [resultIn([...source.findOps, ...route.ops], input, context)].flat().filter((text) => typeof text === "string");
    if (candidates.length >= MAX_CANDIDATES || raw(model).length === 0) continue;
    const column = inputs.map(raw);
    const candidate = candidateOf(source, route, withCleaning(reading, column.flat(), model));
    const isNamed = !hasFeature(candidate, "unnamed");
    const features = columnFeatures(isExampleList(model.data) ? [] : column.map(([text]) => text), given).filter(
      ({ name }) => !isNamed || name !== "constantKey",
    );
    if (fits(candidate, given, context)) {
      candidates.push(withFeatures(candidate, [...features, ...listFeatures(candidate, model, context)]));
    }
  }
  return candidates;
}

/** A small number under a key that has nothing of the field's name is there by chance, unless something else speaks for it. */
function isByChance(candidate: Candidate, rivals: readonly Candidate[], { examples, inRecord }: JsonTask): boolean {
  const values = new Set(examples.flatMap(({ data }) => leavesOf(data).map(valueOf)));
  const isFew = values.size === 1 && [...values].every((value) => isWeak(value) && /^[\d.]+$/.test(String(value)));
  if (!isFew || !(hasFeature(candidate, "unnamed") || hasFeature(candidate, "minorUnits"))) return false;
  const lastKey = ({ selector }: Candidate): string | undefined => /[^. ]*$/.exec(selector)?.[0];
  return hasFeature(candidate, "constantKey") || (!inRecord && rivals.some((rival) => lastKey(rival) !== lastKey(candidate)));
}

/** The candidates for a value, or for a list of values, that fit every example. `inText` also allows a part of a string. */
export function valuesInJson(
  sources: readonly JsonSource[],
  model: JsonExample,
  inText: boolean,
  given: JsonTask,
  context: InductionContext,
): Candidate[] {
  const search = (loosely: boolean): Candidate[] => {
    const readings = sources.flatMap((source) => readingsOf(source, model, loosely, given, context));
    const found = fitting(readings, model, given, context);
    // A number that is a hundred times the value is a price in cents only under a price's name.
    const likely = found.filter((one) => !(hasFeature(one, "minorUnits") && hasFeature(one, "unnamed") && given.examples.length < 2));
    return likely.filter((candidate) => !isByChance(candidate, likely, given));
  };
  const whole = search(false);
  const isDoubtful = whole.every((candidate) => hasFeature(candidate, "unnamed")) && given.inRecord;
  return byCost(withLosses(inText && (whole.length === 0 || isDoubtful) ? [...whole, ...search(true)] : whole, given, context));
}
