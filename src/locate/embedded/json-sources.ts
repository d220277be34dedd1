import { groupBy } from "../../common/collections.ts";
import type { Json } from "../../common/json.ts";
import { isFlattened } from "../../dom/embedded/flattened.ts";
import { isFlightChunk } from "../../dom/embedded/flight.ts";
import { isOnlyJson, jsonValues } from "../../dom/embedded/json.ts";
import { isLinkedDataScript } from "../../dom/embedded/linked-data.ts";
import { isCodeOrData } from "../../dom/embedded/markup.ts";
import { References } from "../../dom/embedded/references.ts";
import { dataOf, documentsIn, scriptText, valuesIn, valuesNamed } from "../../dom/embedded/script-data.ts";
import { startsAsJson } from "../../dom/embedded/script.ts";
import { memo, memoByText } from "../../dom/memo.ts";
import { attribute, classNames, contains, type Element, type Page } from "../../dom/tree.ts";
import { stemOf, tokenKind } from "../../page/names.ts";
import { LINKED_DATA_SCRIPTS } from "../../schema/operations/embedded.ts";
import { op, type Op } from "../../schema/tree.ts";
import { cssAttribute, cssName } from "../../selector/print.ts";
import { feature } from "../../weights/features.ts";
import { joined } from "../readers/reader.ts";
import { nodesFrom, type JsonNode } from "./json-nodes.ts";
import { routesTo } from "./json-routes.ts";
import { applyWithinLimits, cheapest, NO_ROUTE, type Route } from "./route.ts";

/** Some JSON that a scope holds: in a script, in an attribute, encoded inside other JSON, or as one record of a list. */
export interface JsonSource {
  readonly element: Element;
  /** From the scope to the text that `json-get` is given. */
  readonly route: Route;
  readonly roots: readonly Json[];
  readonly references: References;
  readonly isLinkedData?: boolean | undefined;
  /** The name that a script gives it. */
  readonly name?: string | undefined;
  /** For a record, the source that its list is in. */
  readonly store?: JsonSource | undefined;
}

/** Says of a script, an attribute or a string whether it is worth parsing. */
export type TextFilter = (text: string) => boolean;

/** A text that may be JSON or JavaScript, and the operations that find it. */
interface Holder {
  readonly element: Element;
  readonly text: string;
  readonly ops: readonly Op[];
}

/** How many times over JSON may be encoded inside other JSON, and how many such places are opened in one source. */
const MAX_LEVELS = 2;
const MAX_INNER = 12;
const STARTS_AS_DATA = /^\s*(?:\{\s*["'\w$]|\[\s*[{["'\d-])/;

export function sourceOf(element: Element, route: Route, roots: readonly Json[]): JsonSource {
  return { element, route, roots, references: new References(() => roots) };
}

/** Every value in a source. */
export const nodesOf: (source: JsonSource) => readonly JsonNode[] = memo(({ roots, references }) => {
  const starts = roots.map((value) => ({ value, hops: 0 }));
  return nodesFrom(starts, references);
});

function scriptSelector(script: Element): string {
  const [type, id] = [attribute(script, "type"), attribute(script, "id")];
  if (isLinkedDataScript(script)) return LINKED_DATA_SCRIPTS;
  if (id && (tokenKind(id) === "word" || /^__[A-Z_]+$/.test(id))) return `script#${cssName(id)}`;
  return type && /json/i.test(type) ? `script${cssAttribute("type", "=", type)}` : "script";
}

/** JSON that is all that an element holds: as its text, as a comment, or as a template's content. */
function contentHolders(element: Element): Holder[] {
  const { children } = element.content ?? element;
  const [only, other] = children.length > 3 ? [] : children.filter((node) => node.type === "element" || node.data.trim() !== "");
  if (!only || only.type === "element" || other || !only.data.includes('":') || !startsAsJson(only.data)) return [];
  const id = attribute(element, "id");
  const name = classNames(element).find((token) => tokenKind(token) === "word");
  const selector = cssName(element.tag) + (id && tokenKind(id) === "word" ? `#${cssName(id)}` : (name && `.${cssName(name)}`) || "");
  const inTemplate = element.content ? [op("raw", "inner"), op("unescape", "entities")] : [op("text")];
  return [{ element, text: only.data, ops: [op("css-all", selector), ...(only.type === "comment" ? [op("raw", "inner")] : inTemplate)] }];
}

const holdersOn = memo((page: Page) =>
  page.elements.flatMap((element): Holder[] => {
    if (element.tag === "script") return [{ element, text: scriptText(element), ops: [op("css-all", scriptSelector(element))] }];
    const inAttributes = element.attrs
      .filter(({ name, value }) => (STARTS_AS_DATA.test(value) || (name.startsWith("on") && value.includes("("))) && /^[\w-]+$/.test(name))
      .map(({ name, value }) => ({ element, text: value, ops: [op("css-all", `[${cssName(name)}]`), op("attr", name)] }));
    return [...inAttributes, ...contentHolders(element)];
  }),
);

const linkedReferences = memo((page: Page) => new References(() => page.elements.filter(isLinkedDataScript).flatMap(documentsIn)));

/** A text's strict JSON, which is the quickest to read. */
const strictSource = memo(({ element, text, ops }: Holder): JsonSource => {
  const route = { ops, features: [feature(isLinkedDataScript(element) ? "linkedData" : "scriptData")] };
  if (!isLinkedDataScript(element)) return sourceOf(element, route, valuesIn(element.tag === "script" ? element : text, false));
  return { element, route, roots: documentsIn(element), references: linkedReferences(element.page), isLinkedData: true };
});

/** A name with a number or a hash in it is made for one page. */
function variablePattern(name: string): string {
  const isMade = (part: string): boolean => /\d{3}/.test(part) || (/\d/.test(part) && tokenKind(part) !== "word" && part.length > 6);
  return name.replace(/[^.]+/g, (part) => (isMade(part) ? `${stemOf(part) ?? part.replace(/\d.*/, "")}*` : part));
}

/** The rows of a stream are cut anywhere, so its scripts are read together, as one source at the first of them. */
const streamsOn = memo((_: Page) => new Map<string, JsonSource>());

/** What JavaScript gives its variables and functions, as one source for each name. */
const namedSources = memo(({ element, text, ops }: Holder): JsonSource[] => {
  const isScript = element.tag === "script";
  if ((isScript && !isCodeOrData(element)) || isLinkedDataScript(element) || isOnlyJson(text)) return [];
  return [...groupBy(dataOf(isScript ? element : text).named, ([name]) => variablePattern(name))].map(([name, given]) => {
    const isMinified = /^(?:.{1,2}|return)$/.test(name);
    const route = {
      ops: name === "" ? [...ops, op("script-data")] : [...(isScript ? [op("css-all", "script")] : ops), op("script-data", name)],
      features: [feature("scriptData"), feature("scriptSyntax"), ...(isMinified ? [feature("madeName", 1, name)] : [])],
    };
    const values = given.map(([, value]) => value);
    if (!isScript || !values.some(isFlightChunk)) return { ...sourceOf(element, route, values), name };
    const streams = streamsOn(element.page);
    const scripts = (): Element[] => element.page.elements.filter(({ tag }) => tag === "script");
    const stream = streams.get(name) ?? { ...sourceOf(element, route, valuesNamed(scripts(), name)), name };
    streams.set(name, stream);
    return stream;
  });
});

/** The nodes that encode more JSON, in a string or as a flattened payload. */
const encodedIn = memo((source: JsonSource) =>
  nodesOf(source).filter(({ value, hops }) => !hops && (typeof value === "string" ? STARTS_AS_DATA.test(value) : isFlattened(value))),
);

/** The JSON that a node encodes. `scope` is where the outer source's route starts. */
function decoded(outer: JsonSource, node: JsonNode, scope: Element): JsonSource[] {
  const text = typeof node.value === "string" ? node.value : JSON.stringify(node.value);
  const decoding = { ops: jsonValues(text).some(isFlattened) ? [op("unflatten")] : [], features: [] };
  const json = applyWithinLimits(decoding.ops, text, { page: scope.page });
  if (typeof json !== "string") return [];
  const paths = node.parent ? cheapest(routesTo(outer, node, false), MAX_INNER).map((path) => joined(outer.route, path)) : [outer.route];
  const route = paths.map((path) => joined(path, decoding)).find(({ ops }) => [applyWithinLimits(ops, scope)].flat().includes(json));
  return route ? [{ ...sourceOf(outer.element, route, jsonValues(json)), store: outer.store }] : [];
}

const decodedOnce = memo((outer: JsonSource) => memo((scope: Element) => memo((node: JsonNode) => decoded(outer, node, scope))));

function withInnerSources(source: JsonSource, scope: Element, holds: TextFilter, level = 0): JsonSource[] {
  const encoded = level < MAX_LEVELS ? encodedIn(source).filter(({ value }) => typeof value !== "string" || holds(value)) : [];
  const inner = encoded.slice(0, MAX_INNER).flatMap(decodedOnce(source)(scope));
  // The places in a flattened payload are no data, and differ from page to page.
  return [...(source.roots.every(isFlattened) ? [] : [source]), ...inner.flatMap((one) => withInnerSources(one, scope, holds, level + 1))];
}

const listsOfRecords = new WeakMap<Element, JsonSource>();

/**
 * A record of a list in JSON as a scope, so that its fields are learnt like any others: a stand-in that holds the record's text
 * and no element. `outer` is the scope in which the list was found.
 */
export const recordScope: (list: JsonSource) => (outer: Element) => (text: string) => Element = memo((list) =>
  memo((outer) =>
    memoByText((data) => {
      const scope: Element = { ...outer, tag: "#json", attrs: [], children: [{ type: "text", data }], parent: outer, end: outer.index + 1 };
      listsOfRecords.set(scope, list);
      return scope;
    }),
  ),
);

/** The JSON that a scope is, if it is such a record. */
export const recordSource: (scope: Element) => JsonSource | undefined = memo((scope) => {
  const list = listsOfRecords.get(scope);
  return list && { ...list, route: NO_ROUTE, roots: valuesIn(scope, false).slice(0, 1), name: undefined, store: list.store ?? list };
});

/**
 * The JSON in a scope. Only the texts that pass `holds` are parsed, and only the scripts that also pass `readsCode`
 * are read as JavaScript, which is slower.
 */
export function jsonSourcesIn(scope: Element, holds: TextFilter, readsCode: TextFilter): JsonSource[] {
  const record = recordSource(scope);
  if (record) return withInnerSources(record, scope, holds);
  const sources = holdersOn(scope.page).flatMap((holder) => {
    const { element, text } = holder;
    if (!contains(scope, element)) return [];
    const mayHold = holds(text);
    // A value may be cut in two between the chunks of a stream.
    const isCode = (mayHold || text.slice(0, 200).includes(".push([1,")) && (element.tag !== "script" || readsCode(text));
    const own = [...(mayHold ? [strictSource(holder)] : []), ...(isCode ? namedSources(holder) : [])];
    // A record's own attribute is out of reach of a selector inside it.
    return element === scope ? own.map((source) => ({ ...source, route: { ...source.route, ops: source.route.ops.slice(1) } })) : own;
  });
  return [...new Set(sources)].flatMap((source) => withInnerSources(source, scope, holds));
}

/** All the JSON on a page. */
export const jsonSources: (page: Page) => readonly JsonSource[] = memo((page) => {
  const always = (): boolean => true;
  return jsonSourcesIn(page.document, always, always);
});
