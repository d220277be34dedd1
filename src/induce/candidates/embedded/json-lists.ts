import { groupBy, ranked } from "../../../common/collections.ts";
import { isList, isRecord, type Json } from "../../../common/json.ts";
import { localName, typesOf } from "../../../dom/embedded/linked-data.ts";
import { keysOf, setMember } from "../../../dom/embedded/values.ts";
import { isCollection, lineTo, lookedUp, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { jsonOccurrences, surest } from "../../../locate/embedded/json-occurrences.ts";
import { routesTo } from "../../../locate/embedded/json-routes.ts";
import { nodesOf, sourceOf, type JsonSource } from "../../../locate/embedded/json-sources.ts";
import { cheapest, wildcardsIn, type Route } from "../../../locate/embedded/route.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { escapeKey } from "../../../schema/json-path.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { cssName } from "../../../selector/print.ts";
import { feature } from "../../../weights/features.ts";
import type { Candidate } from "../../candidate.ts";
import { isExampleRecord, leavesOf } from "../../data.ts";
import type { InductionContext, Labelled, Task } from "../../task.ts";
import type { ExampleData } from "../../types.ts";
import { candidateOf, valuesInJson } from "./json-values.ts";

const MAX_ANCHORS = 3;
const MAX_SOURCES = 8;
/** How many objects round the first record's values may be the record, and how many routes to each are tried. */
const MAX_ITEMS = 6;
const MAX_ROUTES = 5;

/** A candidate for the records of a list in JSON. */
export interface JsonList extends Candidate {
  readonly source: JsonSource;
}

type ListExample = Labelled<readonly ExampleData[]>;

/** A record's values that are least likely to stand anywhere by chance. */
export function anchorsOf(record: ExampleData): (string | number)[] {
  return ranked(leavesOf(record).map(valueOf), (value) => Math.min(12, String(value).length)).slice(0, MAX_ANCHORS);
}

function nodesHolding(source: JsonSource, record: ExampleData, { site }: InductionContext): JsonNode[] {
  return anchorsOf(record).flatMap((anchor) => surest(jsonOccurrences(nodesOf(source), anchor, source.element.page, site), anchor));
}

/**
 * The nodes that may be the first record, likeliest first: those with a sibling that holds the second record,
 * then those that hold more of the first record's values, and hold them nearer.
 */
function likelyItems(first: readonly JsonNode[], second: readonly JsonNode[]): JsonNode[] {
  const secondsUnder = groupBy(new Set(second.flatMap(lineTo)), ({ parent }) => parent);
  const within = groupBy(
    first.flatMap((holder) => lineTo(holder).map((node, at, line) => ({ node, value: holder.value, distance: line.length - at }))),
    ({ node }) => node,
  );
  const items = ranked([...within], ([node, held]) => {
    const hasSecond = secondsUnder.get(node.parent)?.some((sibling) => sibling !== node) ?? false;
    return 4 * Number(hasSecond) + new Set(held.map(({ value }) => value)).size - Math.min(...held.map(({ distance }) => distance));
  });
  return items.map(([node]) => node);
}

/** `json-zip` of some paths that start where an operation's does. */
function zipOf({ props }: Op, paths: readonly (readonly [name: string, path: string])[]): Op {
  return { ...block("json-zip", ...paths.map(([name, path]) => op(name, path))), ...(props && { props }) };
}

/** Where a map's keys are data, each record is `{key, value}`. */
function withKeys({ ops, features }: Route): Route[] {
  const last = ops.at(-1);
  const path = String(last?.args[0]);
  if (!last || !path.endsWith("{*}")) return [];
  const zip = zipOf(last, Object.entries({ key: path.replace(/\{\*\}$/, "{key}"), value: path }));
  return [{ ops: ops.with(-1, zip), features: [...features, feature("jsonKey")] }];
}

/** Things of one type that stand side by side in a graph, or each in a script of its own. */
function everyOfType(item: JsonNode): Route[] {
  const [type] = typesOf(item.value);
  if (type === undefined || lineTo(item).find(({ value }) => typesOf(value).length > 0) !== item) return [];
  return [{ ops: [op("json-get-all", `**.[@type=${escapeKey(localName(type))}]`)], features: [feature("jsonKey", 2)] }];
}

/** A store keeps all its records by id, and says in a list of ids which of them the page shows, in which order. */
function byListedIds(source: JsonSource, item: JsonNode, shown: number): Route[] {
  const ids = nodesOf(source).filter(({ value, step, hops }) => typeof step === "number" && typeof value !== "object" && hops === 0);
  const listed = lookedUp(item, ids, source.references).filter(({ parent, lookUp = "" }) => {
    const list = parent?.parent?.value;
    return isList(list) && list.length > shown && list.every((id) => typeof id !== "object" && source.references.lookUp(lookUp, id));
  });
  // The ids must stay in the same text as the records, so the path is one operation.
  const routes = listed.slice(0, MAX_SOURCES).flatMap((node) => routesTo(source, node, true).filter(({ ops }) => ops.length === 1));
  return routes.map(({ ops, features }) => ({ ops, features: [...features, feature("listedIds")] }));
}

/** The lists whose members hold the values of an example's first record. */
export function rowsInJson(sources: readonly JsonSource[], { data }: ListExample, task: Task, context: InductionContext): JsonList[] {
  const [record = null, next = null] = data;
  const texts = new Set(leavesOf(record).map((leaf) => String(valueOf(leaf))));
  const hasWantedKey = ({ step }: JsonNode): boolean => typeof step === "string" && texts.has(step);
  const isItem = (node: JsonNode): boolean => {
    const holder = node.parent?.value;
    if (typeof node.value !== "object") return hasWantedKey(node);
    return !isRecord(holder) || keysOf(holder).length > 1 || isCollection(holder);
  };
  return sources.flatMap((source) => {
    const first = nodesHolding(source, record, context);
    const items = first.length > 0 ? likelyItems(first, nodesHolding(source, next, context)).filter(isItem) : [];
    const routes = items.slice(0, MAX_ITEMS).flatMap((item) => {
      const own = cheapest(routesTo(source, item, true, context.vocabulary(task.name)), MAX_ROUTES);
      const others = source.store ? [] : [...everyOfType(item), ...byListedIds(source, item, data.length)];
      return [...(typeof item.value === "object" ? own : []), ...(hasWantedKey(item) ? own.flatMap(withKeys) : []), ...others];
    });
    return routes.map((route) => ({ ...candidateOf(source, route), source }));
  });
}

/** Arrays that stand in separate variables, or in separate attributes of one element, as one source. */
function joinedSources(sources: readonly JsonSource[]): JsonSource[] {
  const joining = ([first, second]: readonly JsonSource[], root: Json, ...ops: Op[]): JsonSource[] =>
    first && second ? [sourceOf(first.element, { ...first.route, ops }, [root])] : [];
  const variables = sources.filter(({ name, element }) => name && element.tag === "script");
  const object: Record<string, Json> = {};
  for (const { name = "", roots } of variables) if (!Object.hasOwn(object, name)) setMember(object, name, roots[0] ?? null);

  const inAttributes = sources.filter(({ route, roots }) => route.ops.at(-1)?.name === "attr" && isList(roots[0]));
  const together = inAttributes.filter(({ element }) => element === inAttributes[0]?.element);
  const names = together.map(({ route }) => String(route.ops.at(-1)?.args[0]));
  const arrays = together.map(({ roots }) => roots[0] ?? null);
  const selector = names.map((name) => `[${cssName(name)}]`).join("");
  return [
    ...joining(variables, object, op("css-all", "script"), op("script-data", ...keysOf(object))),
    ...joining(together, arrays, op("css", selector), op("attr", ...names), op("join", ","), op("fmt", "[{{}}]")),
  ];
}

/** Each field as a list of its own, where the records are the places of parallel arrays. */
function zipped(source: JsonSource, { scope, data }: ListExample, task: Task, context: InductionContext): JsonList[] {
  const records = data.filter(isExampleRecord);
  const columns = [...new Set(records.flatMap((record) => Object.keys(record)))].flatMap((name) => {
    const column = { scope, data: records.flatMap((record) => leavesOf(record[name] ?? null).slice(0, 1)) };
    const found =
      column.data.length > 0 ? valuesInJson([source], column, true, { ...task, name, examples: [column], unlabelled: [] }, context) : [];
    const [step] = found.find(({ readOps }) => readOps[0]?.name === "json-get-all" && wildcardsIn(readOps).join() === "*")?.readOps ?? [];
    return step ? { name, step, path: String(step.args[0]) } : [];
  });
  const [first] = columns;
  const arrays = new Set(columns.map(({ path }) => path.replace(/\*[^*]*$/, "")));
  if (!first || arrays.size < 2 || columns.some(({ step }) => step.props?.type !== first.step.props?.type)) return [];
  const zip = zipOf(
    first.step,
    columns.map(({ name, path }) => [name, path]),
  );
  return [{ ...candidateOf(source, { ops: [zip], features: [feature("parallelArrays", columns.length)] }), source }];
}

/** The lists that keep an example's records column by column. */
export function columnsInJson(sources: readonly JsonSource[], model: ListExample, task: Task, context: InductionContext): JsonList[] {
  // Reading every column of a large store is slow, so only a source in which a value is itself the member of an array is tried.
  const hasColumn = (source: JsonSource): boolean => {
    const members = nodesOf(source).filter(({ step }) => typeof step === "number");
    const values = leavesOf(model.data[0] ?? null).map(valueOf);
    return values.some((value) => jsonOccurrences(members, value, model.scope.page, context.site).some(({ whole }) => whole));
  };
  const holding = sources.filter(hasColumn).slice(0, MAX_SOURCES);
  return [...holding, ...joinedSources(holding)].flatMap((source) => zipped(source, model, task, context));
}
