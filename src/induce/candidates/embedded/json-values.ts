import { ranked } from "../../../common/collections.ts";
import { holdsMarkup } from "../../../dom/embedded/markup.ts";
import { isAbsoluteLink } from "../../../dom/fold.ts";
import type { Element } from "../../../dom/tree.ts";
import { isWeak, WITHOUT_TAGS } from "../../../locate/embedded/json-occurrences.ts";
import type { JsonSource } from "../../../locate/embedded/json-sources.ts";
import { applyWithinLimits, labelOf, wildcardsIn, type Route } from "../../../locate/embedded/route.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { joined, reader, type Reader } from "../../../locate/readers/reader.ts";
import { block, op } from "../../../schema/tree.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { hasFeature, withFeatures, type Candidate } from "../../candidate.ts";
import { isExampleList, leavesOf, mismatches } from "../../data.ts";
import { isRight, resultOf } from "../../results.ts";
import { readContext, scopesOf, type InductionContext, type Labelled, type Task } from "../../task.ts";
import { flagReadings, valueReadings, type Reach, type Reading } from "./json-readings.ts";

const MAX_TRIED = 60;
const MAX_CANDIDATES = 8;
const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]\w+);/i;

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
  const filled = texts.some((text) => text.trim() === "") ? [block(isExampleList(data) ? "filter" : "assert", op("ne", ""))] : [];
  if (!isExampleList(data) && !holdsMarkup(wanted) && texts.some(holdsMarkup)) return reader(own.features, ...WITHOUT_TAGS.ops, ...filled);
  // The programs that write JSON-LD into a page's template very often escape it as HTML.
  const isEscaped = texts.some((text) => ENTITY.test(text)) || (source.isLinkedData && /^\p{L}.*\p{Ll}{2}/su.test(wanted));
  return reader(own.features, ...(isEscaped && !ENTITY.test(wanted) ? [op("unescape", "entities")] : []), ...own.ops, ...filled);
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
  // A flag's test gives nothing where the flag is false.
  const isConstant = values.length > Math.max(2, task.examples.length) && new Set(values).size === 1 && values[0] !== true;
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

/** Whether a candidate has too little for it: the examples' values could stand anywhere, and its key is not the field's name. */
function isByChance(candidate: Candidate, all: readonly Candidate[], { examples }: Task, inRecord: boolean): boolean {
  const hasRival = new Set(all.map(({ selector }) => selector.split(/[. ]/).at(-1))).size > 1;
  if (hasFeature(candidate, "otherFlag")) return hasRival;
  const [isUnnamed, isInCents] = [hasFeature(candidate, "unnamed"), hasFeature(candidate, "minorUnits")];
  if (isUnnamed && isInCents && examples.length < 2) return true;
  const [value = "", other] = new Set(examples.flatMap(({ data }) => leavesOf(data).map(valueOf)));
  const isSmallNumber = other === undefined && isWeak(value) && /^[\d.]+$/.test(String(value));
  return isSmallNumber && (isUnnamed || isInCents) && (hasFeature(candidate, "constantKey") || (hasRival && !inRecord));
}

/** The candidates for a value, a list of values or a flag that fit every example. `inText` also allows a part of a string. */
export function valuesInJson(
  sources: readonly JsonSource[],
  model: Labelled,
  inText: boolean,
  task: Task,
  context: InductionContext,
): Candidate[] {
  const inRecord = sources.some(({ store }) => store);
  const judged = (readings: readonly Reading[]): Candidate[] => {
    const found = fitting(readings, model, task, context).map((candidate, _, all) =>
      withFeatures(
        candidate,
        isExampleList(model.data) ? listFeatures(candidate, model, context) : columnFeatures(candidate, all, task, context),
      ),
    );
    return found.filter((candidate) => !isByChance(candidate, found, task, inRecord));
  };
  const within = (reach: Reach): Candidate[] => judged(sources.flatMap((source) => valueReadings(source, model, reach, task, context)));
  const wholeOrPart = (byIds: boolean): Candidate[] => {
    const whole = within({ byIds });
    const isDoubtful = whole.every((candidate) => inRecord && hasFeature(candidate, "unnamed"));
    return inText && isDoubtful ? [...whole, ...within({ byIds, asPart: true })] : whole;
  };
  const isFlag = typeof model.data === "boolean";
  const own = isFlag ? judged(sources.flatMap((source) => flagReadings(source, model, task, context))) : wholeOrPart(false);
  return ranked(own.length === 0 && inRecord && !isFlag ? wholeOrPart(true) : own, ({ cost }) => -cost);
}
