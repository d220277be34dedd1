import { groupBy, ranked } from "../../../common/collections.ts";
import { isList, isRecord, member } from "../../../common/json.ts";
import { localName, typesOf } from "../../../dom/embedded/linked-data.ts";
import { byId } from "../../../dom/embedded/references.ts";
import { keysOf, setMember } from "../../../dom/embedded/values.ts";
import { jsonSourceOf, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import { lineTo, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { AS_IT_IS, mayHold, wholeReader } from "../../../locate/embedded/json-readers.ts";
import { isMap, type Route } from "../../../locate/embedded/json-routes.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { escapeKey } from "../../../schema/json-path.ts";
import { block, op, type Json, type Op } from "../../../schema/tree.ts";
import { cssName } from "../../../selector/print.ts";
import { costOf, feature } from "../../../weights/features.ts";
import { isExampleList, isExampleRecord, leavesOf } from "../../data.ts";
import { withFeatures, type Candidate } from "../../candidate.ts";
import type { InductionContext } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { candidateOf, routesIn, valuesInJson, wildcardsIn, type JsonExample, type JsonTask } from "./json-values.ts";

const MAX_ANCHORS = 3;
const MAX_HOLDERS = 8;
/** A store repeats a value in many places. These bound the places, the objects round them, and the routes to each of those. */
const MAX_PLACES = 60;
const MAX_ITEMS = 6;
const MAX_ROUTES = 5;

/** A candidate for the records of a list in JSON. */
export interface JsonList {
  readonly candidate: Candidate;
  readonly source: JsonSource;
}

/** A record's values that are least likely to stand anywhere by chance. */
export function anchorsOf(record: ExampleData): (string | number)[] {
  const values = leavesOf(record).map(valueOf);
  const strength = (value: string | number): number => Math.min(12, String(value).length);
  return values.toSorted((a, b) => strength(b) - strength(a)).slice(0, MAX_ANCHORS);
}

function nodesHolding(source: JsonSource, record: ExampleData, { page }: JsonExample, { site }: InductionContext): JsonNode[] {
  return anchorsOf(record).flatMap((anchor) => {
    const whole = source.nodes.filter(({ value }) => wholeReader(value, anchor, page, site));
    const holds = mayHold(anchor);
    const isPart = ({ value }: JsonNode): boolean =>
      typeof value === "string" && typeof anchor === "string" && holds(value) && value.includes(anchor);
    return (whole.length > 0 ? whole : source.nodes.filter(isPart)).slice(0, MAX_PLACES);
  });
}

/** The route with other last steps in its path. */
function withEnd(step: Op, from: RegExp, to: string): string {
  return String(step.args[0]).replace(from, () => to);
}

/** Where a map's keys are data, each record is `{key, value}`. */
function withKeys(route: Route): Route[] {
  const last = route.ops.at(-1);
  if (!last || !String(last.args[0]).endsWith("{*}")) return [];
  const zip = {
    ...block("json-zip", op("key", withEnd(last, /\{\*\}$/, "{key}")), op("value", String(last.args[0]))),
    ...(last.props && { props: last.props }),
  };
  return [{ ...route, ops: [...route.ops.slice(0, -1), zip], features: [...route.features, feature("jsonKey")] }];
}

/** A store keeps all its records by id, and says in a list of ids which of them the page shows, in which order. */
function idLists(source: JsonSource, item: JsonNode, itemCount: number, given: JsonTask, context: InductionContext): Route[] {
  const collection = item.parent;
  const name = collection?.step;
  if (typeof name !== "string") return [];
  const members = byId(collection?.value);
  const isId = (id: Json): boolean => typeof id !== "object" && members.has(String(id));
  const lists = source.nodes.filter(({ value, hops }) => !hops && isList(value) && value.length > itemCount && value.every(isId));
  return lists.slice(0, MAX_HOLDERS).flatMap((parent) => {
    const first: JsonNode = { value: member(parent.value, "0") ?? null, parent, step: 0 };
    // The ids must stay in the same text as the records, so the path is one operation.
    const routes = routesIn(source, first, true, given, context).filter(({ ops }) => ops.length === 1);
    return routes.map((route) => ({
      ...route,
      ops: route.ops.map((step) => ({ ...step, args: [withEnd(step, /$/, `.>${escapeKey(name)}`)] })),
      label: `${route.label}.>${name}`,
      features: [...route.features.filter((own) => own.name !== "unnamed"), feature("listedIds")],
    }));
  });
}

/** Things of one type that stand side by side in a graph, or each in a script of its own. */
function everyOfType(item: JsonNode): Route[] {
  const [type] = typesOf(item.value);
  if (
    type === undefined ||
    lineTo(item)
      .slice(0, -1)
      .some(({ value }) => typesOf(value).length > 0)
  ) {
    return [];
  }
  const path = `**.[@type=${escapeKey(localName(type))}]`;
  return [{ ops: [op("json-get-all", path)], label: path, features: [feature("jsonKey", 2)], names: [] }];
}

/**
 * The nodes that may be the first record, likeliest first: those with a sibling that holds the second record,
 * then those that hold more of the first record's values, and hold them nearer.
 */
function likelyItems(first: readonly JsonNode[], second: readonly JsonNode[], isItem: (node: JsonNode) => boolean): JsonNode[] {
  const secondsUnder = groupBy(new Set(second.flatMap(lineTo)), ({ parent }) => parent);
  const within = groupBy(
    first.flatMap((holder) => lineTo(holder).map((node, at, line) => ({ node, value: holder.value, distance: line.length - at }))),
    ({ node }) => node,
  );
  const items = [...within].filter(([node]) => isItem(node));
  const scoreOf = ([node, held]: (typeof items)[number]): number => {
    const hasSecond = secondsUnder.get(node.parent)?.some((sibling) => sibling !== node) ?? false;
    return 4 * Number(hasSecond) + new Set(held.map(({ value }) => value)).size - Math.min(...held.map(({ distance }) => distance));
  };
  return ranked(items, scoreOf)
    .slice(0, MAX_ITEMS)
    .map(([node]) => node);
}

/** The lists whose members hold the first record's values. */
function collections(source: JsonSource, model: JsonExample, given: JsonTask, context: InductionContext): JsonList[] {
  const records = isExampleList(model.data) ? model.data : [];
  const [record = null, next = null] = records;
  const texts = new Set(leavesOf(record).map((leaf) => String(valueOf(leaf))));
  const hasWantedKey = ({ step, parent }: JsonNode): boolean => typeof step === "string" && texts.has(step) && isRecord(parent?.value);
  const isItem = (node: JsonNode): boolean => {
    const holder = node.parent?.value;
    if (typeof node.value !== "object") return hasWantedKey(node);
    return holder === undefined || isList(holder) || (isRecord(holder) && (isMap(holder) || keysOf(holder).length > 1));
  };
  const items = likelyItems(nodesHolding(source, record, model, context), nodesHolding(source, next, model, context), isItem);
  const routes = items.flatMap((item) => {
    const own = ranked(routesIn(source, item, true, given, context), ({ features }) => -costOf(features)).slice(0, MAX_ROUTES);
    const others = given.inRecord ? [] : [...everyOfType(item), ...idLists(source, item, records.length, given, context)];
    return [...(typeof item.value === "object" ? own : []), ...(hasWantedKey(item) ? own.flatMap(withKeys) : []), ...others];
  });
  return routes.map((route) => ({ source, candidate: candidateOf(source, route, AS_IT_IS) }));
}

/** Arrays that stand in separate variables, or in separate attributes of one element, as one source. */
function joinedSources(sources: readonly JsonSource[]): JsonSource[] {
  const named = sources.filter(({ name, findOps }) => name && findOps.at(-1)?.name === "script-data" && findOps[0]?.args[0] === "script");
  const [first] = named;
  const object: Record<string, Json> = {};
  for (const { name = "", roots } of named) if (!Object.hasOwn(object, name)) setMember(object, name, roots[0] ?? null);
  const names = keysOf(object);
  const variables = first && {
    ...first,
    selector: "script",
    name: undefined,
    findOps: [op("css-all", "script"), op("script-data", ...names)],
  };

  const inAttributes = sources.filter(({ findOps, roots }) => findOps.at(-1)?.name === "attr" && isList(roots[0]));
  const together = inAttributes.filter(({ element }) => element === inAttributes[0]?.element);
  const attributes = together.map(({ findOps }) => String(findOps.at(-1)?.args[0]));
  const selector = attributes.map((name) => `[${cssName(name)}]`).join("");
  const findOps = [op("css", selector), op("attr", ...attributes), op("join", ","), op("fmt", "[{{}}]")];
  return [
    ...(variables && names.length > 1 ? [jsonSourceOf(variables, [object])] : []),
    ...(together[0] && together.length > 1
      ? [jsonSourceOf({ ...together[0], selector, findOps }, [together.map(({ roots }) => roots[0] ?? null)])]
      : []),
  ];
}

/** Each field as a list of its own, where the records are the places of parallel arrays. */
function zipped(source: JsonSource, model: JsonExample, given: JsonTask, context: InductionContext): JsonList[] {
  const records = (isExampleList(model.data) ? model.data : []).filter(isExampleRecord);
  const columns = [...new Set(records.flatMap((record) => Object.keys(record)))].flatMap((key) => {
    const data = records.flatMap((record) => leavesOf(record[key] ?? null).slice(0, 1));
    const example = { ...model, data, complete: false };
    const column = { ...given, task: { ...given.task, name: key }, examples: [example], unlabelled: [] };
    const found = data.length > 0 ? valuesInJson([source], example, true, column, context) : [];
    const best = found.find(
      (one) =>
        one.readOps[0]?.name === "json-get-all" && wildcardsIn(one) === 1 && /(?:^|\.)\*(?:\.|$)/.test(String(one.readOps[0].args[0])),
    );
    return best?.readOps[0] ? { key, best, step: best.readOps[0] } : [];
  });
  const [first] = columns;
  const arrays = new Set(columns.map(({ step }) => String(step.args[0]).replace(/\*[^*]*$/, "")));
  if (!first || arrays.size < 2 || columns.some(({ step }) => step.props?.type !== first.step.props?.type)) return [];
  const zip = {
    ...block("json-zip", ...columns.map(({ key, step }) => op(key, String(step.args[0])))),
    ...(first.step.props && { props: first.step.props }),
  };
  const route = { ops: [zip], label: columns.map(({ step }) => step.args[0]).join(" + "), features: [], names: [] };
  // Only the variables that hold a column are named.
  const isUsed = (name: unknown): boolean =>
    columns.some(({ step }) => `${String(step.args[0])}.`.startsWith(`${escapeKey(String(name))}.`));
  const findOps = source.findOps.map((step) =>
    step.name === "script-data" && step.args.filter(isUsed).length > 1 ? { ...step, args: step.args.filter(isUsed) } : step,
  );
  const candidate = { ...candidateOf(source, route, AS_IT_IS), findOps };
  return [{ source, candidate: withFeatures(candidate, [feature("parallelArrays", columns.length)]) }];
}

/** The lists that may have the model's records, cheapest first. */
export function listsInJson(sources: readonly JsonSource[], model: JsonExample, given: JsonTask, context: InductionContext): JsonList[] {
  const lists = sources.flatMap((source) => collections(source, model, given, context));
  const distinct = new Map(lists.map((list) => [JSON.stringify([list.candidate.findOps, list.candidate.readOps]), list]));
  return [...distinct.values()].sort((a, b) => a.candidate.cost - b.candidate.cost);
}

/** The same for records that are kept column by column. */
export function zipsInJson(sources: readonly JsonSource[], model: JsonExample, given: JsonTask, context: InductionContext): JsonList[] {
  const [record = null] = isExampleList(model.data) ? model.data : [];
  // Reading every column of a large store is slow, so only a source in which a value is itself the member of an array is tried.
  const inArray = (source: JsonSource): boolean =>
    leavesOf(record).some((leaf) =>
      source.nodes.some(({ value, parent }) => Array.isArray(parent?.value) && wholeReader(value, valueOf(leaf), model.page, context.site)),
    );
  const holding = sources.filter(inArray).slice(0, MAX_HOLDERS);
  return [...holding, ...joinedSources(holding)].flatMap((source) => zipped(source, model, given, context));
}
