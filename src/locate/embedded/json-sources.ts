import { groupBy } from "../../common/collections.ts";
import { isList, isRecord, type Json } from "../../common/json.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { isFlattened } from "../../dom/embedded/flattened.ts";
import { isFlightChunk } from "../../dom/embedded/flight.ts";
import { jsonDocuments, jsonValues } from "../../dom/embedded/json.ts";
import { isLinkedDataScript } from "../../dom/embedded/linked-data.ts";
import { isCodeOrData } from "../../dom/embedded/markup.ts";
import { References } from "../../dom/embedded/references.ts";
import { dataOf, scriptText, valuesNamed } from "../../dom/embedded/script-data.ts";
import { startsAsJson } from "../../dom/embedded/script.ts";
import { memo } from "../../dom/memo.ts";
import { attribute, classNames, elementsWithin, type Element, type Page } from "../../dom/tree.ts";
import { stemOf, tokenKind } from "../../page/names.ts";
import { applyOps } from "../../schema/apply.ts";
import { LINKED_DATA_SCRIPTS } from "../../schema/operations/embedded.ts";
import { op, type Op } from "../../schema/tree.ts";
import { cssAttribute, cssName } from "../../selector/print.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";
import { nodesOf, type JsonNode } from "./json-nodes.ts";
import { routesTo } from "./json-routes.ts";

/** Some JSON that a page holds: in a script, in an attribute, or encoded inside other JSON. */
export interface JsonSource {
  readonly element: Element;
  /** How it is found, for people. */
  readonly selector: string;
  /** The operations that hand its text to `json-get`. */
  readonly findOps: readonly Op[];
  /** What speaks for or against relying on it. */
  readonly features: readonly Feature[];
  readonly isLinkedData: boolean;
  /** The name that a script gives it. */
  readonly name?: string;
  readonly references: References;
  readonly roots: readonly Json[];
  readonly nodes: readonly JsonNode[];
}

/** Says of a script, an attribute or a string whether it is worth parsing. */
export type TextFilter = (text: string) => boolean;

/** How many times over JSON may be encoded inside other JSON, and how many such places are opened in one source. */
const MAX_LEVELS = 2;
const MAX_INNER = 12;
const STARTS_AS_DATA = /^\s*(?:\{\s*["'\w$]|\[\s*[{["'\d-])/;

type Description = Omit<JsonSource, "references" | "roots" | "nodes" | "isLinkedData"> &
  Partial<Pick<JsonSource, "references" | "isLinkedData">>;

export function jsonSourceOf(description: Description, roots: readonly Json[]): JsonSource {
  const { references = new References(() => roots), isLinkedData = false } = description;
  let nodes: JsonNode[] | undefined;
  return {
    ...description,
    isLinkedData,
    references,
    roots,
    get nodes(): JsonNode[] {
      return (nodes ??= nodesOf(roots, references));
    },
  };
}

/** What a pipeline gives, where data that unfolds past the limit is no data. */
export function applyWithinLimits(ops: readonly Op[], input: Element | string, context: { site?: string; page?: Page }): unknown {
  try {
    return applyOps(ops, input, context);
  } catch (cause) {
    if (cause instanceof SelbyError && cause.diagnostic.code.startsWith("limit-")) return undefined;
    throw cause;
  }
}

const scriptsOn = memo((page: Page) => page.elements.filter(({ tag }) => tag === "script"));

const linkedReferences = memo((page: Page) => {
  return new References(() => scriptsOn(page).filter(isLinkedDataScript).map(scriptText).flatMap(jsonDocuments));
});

function scriptSelector(script: Element): string {
  const [type, id] = [attribute(script, "type"), attribute(script, "id")];
  if (isLinkedDataScript(script)) return LINKED_DATA_SCRIPTS;
  if (id && (tokenKind(id) === "word" || /^__[A-Z_]+$/.test(id))) return `script#${cssName(id)}`;
  return type && /json/i.test(type) ? `script${cssAttribute("type", "=", type)}` : "script";
}

/** A script's strict JSON, which is the quickest to read. */
const literalSource = memo((element: Element): JsonSource => {
  const [selector, text, isLinkedData] = [scriptSelector(element), scriptText(element), isLinkedDataScript(element)];
  const description = {
    element,
    selector,
    findOps: [op("css-all", selector)],
    features: [feature(isLinkedData ? "linkedData" : "scriptData")],
  };
  if (!isLinkedData) return jsonSourceOf(description, jsonValues(text, true));
  return jsonSourceOf({ ...description, isLinkedData, references: linkedReferences(element.page) }, jsonDocuments(text));
});

/** A name with a number or a hash in it is made for one page. */
function variablePattern(name: string): string {
  const isMade = (part: string): boolean => /\d{3}/.test(part) || (/\d/.test(part) && tokenKind(part) !== "word" && part.length > 6);
  return name.replace(/[^.]+/g, (part) => (isMade(part) ? `${stemOf(part) ?? part.replace(/\d.*/, "")}*` : part));
}

function nameFeatures(name: string): Feature[] {
  const isMinified = name.length <= 2 || name === "return" || name === "*";
  return [feature("scriptData"), feature("scriptSyntax"), ...(isMinified && name !== "" ? [feature("madeName", 1, name)] : [])];
}

/** The rows of a stream are cut anywhere, so its scripts are read together, as one source at the first of them. */
const flightSource = memo((_: Page) => new Map<string, JsonSource>());

/** What a script gives its variables and functions, as one source for each name. */
const namedSources = memo((element: Element): JsonSource[] => {
  return [...groupBy(dataOf(element).named, ([name]) => variablePattern(name))].map(([name, given]) => {
    const selector = name === "" ? scriptSelector(element) : "script";
    const findOps = [op("css-all", selector), name === "" ? op("script-data") : op("script-data", name)];
    const description = { element, selector: `${selector} ${name}`.trim(), findOps, features: nameFeatures(name), name };
    const values = given.map(([, value]) => value);
    if (!values.some(isFlightChunk)) return jsonSourceOf(description, values);
    const streams = flightSource(element.page);
    const stream = streams.get(name) ?? jsonSourceOf(description, valuesNamed(scriptsOn(element.page), name));
    streams.set(name, stream);
    return stream;
  });
});

const jsonInAttributes = memo((element: Element): JsonSource[] =>
  element.attrs
    .filter(({ name, value }) => /^[\w-]+$/.test(name) && (STARTS_AS_DATA.test(value) || (name.startsWith("on") && value.includes("("))))
    .flatMap(({ name, value }) => {
      const selector = `[${cssName(name)}]`;
      const findOps = [op("css-all", selector), op("attr", name)];
      const [strict] = jsonValues(value, true);
      if (strict !== undefined && /^\s*(?:\{\s*"|\[)/.test(value)) {
        return jsonSourceOf({ element, selector, findOps, features: [feature("scriptData")] }, jsonValues(value, true));
      }
      return [...groupBy(dataOf(value).named, ([given]) => given)].map(([given, named]) => {
        const ops = [...findOps, given === "" ? op("script-data") : op("script-data", given)];
        const description = { element, selector: `${selector} ${given}`.trim(), findOps: ops, features: nameFeatures(given) };
        return jsonSourceOf(
          description,
          named.map(([, inner]) => inner),
        );
      });
    }),
);

/** JSON that is all that an element holds: as its text, as a comment, or as a template's content. */
const contentSources = memo((element: Element): JsonSource[] => {
  const [first, ...rest] = (element.content ?? element).children.filter((node) => node.type === "element" || node.data.trim() !== "");
  if (!first || first.type === "element" || rest.length > 0 || !startsAsJson(first.data)) return [];
  const id = attribute(element, "id");
  const name = classNames(element).find((token) => tokenKind(token) === "word");
  const selector = cssName(element.tag) + (id && tokenKind(id) === "word" ? `#${cssName(id)}` : (name && `.${cssName(name)}`) || "");
  const decoding = first.type === "text" ? [op("unescape", "entities")] : [];
  const findOps = [
    op("css-all", selector),
    ...(first.type === "comment" || element.content ? [op("raw", "inner"), ...decoding] : [op("text")]),
  ];
  return [jsonSourceOf({ element, selector, findOps, features: [feature("scriptData")] }, jsonValues(first.data, true))];
});

function mayHoldJson({ content, children }: Element, holds: TextFilter): boolean {
  const nodes = content?.children ?? children;
  return nodes.length <= 3 && nodes.some((node) => node.type !== "element" && node.data.includes('":') && holds(node.data));
}

const innerSource = memo((_: JsonNode) => ({ source: undefined as JsonSource | undefined, isKnown: false }));

/** The JSON that a node encodes, as a flattened payload or in a string. `input` is what the outer source's operations start at. */
function opened(outer: JsonSource, node: JsonNode, input: Element | string): JsonSource | undefined {
  const { value } = node;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const isFlat = jsonValues(text).some(isFlattened);
  const { page } = outer.element;
  const expected = isFlat ? applyWithinLimits([op("unflatten")], text, { page }) : text;
  if (typeof expected !== "string") return undefined;
  const routes = node.parent ? routesTo(node).sort((a, b) => costOf(a.features) - costOf(b.features)) : [];
  const tried = node.parent ? routes.slice(0, MAX_INNER) : [{ ops: [], label: "", features: [] }];
  const decoding = isFlat ? [op("unflatten")] : [];
  const route = tried.find(({ ops }) =>
    [applyWithinLimits([...outer.findOps, ...ops, ...decoding], input, { page })].flat().includes(expected),
  );
  return (
    route &&
    jsonSourceOf(
      {
        element: outer.element,
        selector: [outer.selector, route.label].filter(Boolean).join(" "),
        findOps: [...outer.findOps, ...route.ops, ...decoding],
        features: [...outer.features, ...route.features],
      },
      jsonValues(expected, true),
    )
  );
}

/** A source, and the JSON that is encoded inside it. */
export function withInnerSources(source: JsonSource, input: Element | string, holds: TextFilter, level = 0): JsonSource[] {
  const isEncoded = ({ value, hops }: JsonNode): boolean =>
    !hops && (typeof value === "string" ? STARTS_AS_DATA.test(value) && holds(value) : isFlattened(value));
  const encoded = level < MAX_LEVELS ? source.nodes.filter(isEncoded).slice(0, MAX_INNER) : [];
  const inner = encoded.flatMap((node) => {
    const known = innerSource(node);
    if (!known.isKnown) Object.assign(known, { source: opened(source, node, input), isKnown: true });
    return known.source ? withInnerSources(known.source, input, holds, level + 1) : [];
  });
  // The places in a flattened payload are no data, and differ from page to page.
  return source.roots.length > 0 && source.roots.every(isFlattened) ? inner : [source, ...inner];
}

/** Whether a script is nothing but strict JSON, so that reading it as JavaScript would find no more. */
function isOnlyJson(script: Element): boolean {
  const [first] = /json/i.test(attribute(script, "type") ?? "") ? jsonValues(scriptText(script)) : [];
  return isLinkedDataScript(script) || ((isList(first) || isRecord(first)) && jsonDocuments(scriptText(script))[0] === first);
}

/** A record's own attribute is out of reach of a selector inside it. */
function fromScope(source: JsonSource, scope: Element): JsonSource {
  return source.element === scope ? jsonSourceOf({ ...source, findOps: source.findOps.slice(1) }, source.roots) : source;
}

/**
 * The JSON in a scope. Only the texts that pass `holds` are parsed, and only the scripts that also pass `readsCode`
 * are read as JavaScript, which is slower.
 */
export function jsonSourcesIn(scope: Element, holds: TextFilter, readsCode: TextFilter): JsonSource[] {
  const elements = elementsWithin(scope);
  const sources = elements.flatMap((element) => {
    if (element.tag !== "script") {
      const mayBeData = element.attrs.some(({ value }) => /[{[(]/.test(value) && holds(value));
      const own = [...(mayBeData ? jsonInAttributes(element) : []), ...(mayHoldJson(element, holds) ? contentSources(element) : [])];
      return own.map((source) => fromScope(source, scope));
    }
    const text = scriptText(element);
    const isCode = (): boolean => isCodeOrData(element) && readsCode(text) && !isOnlyJson(element);
    if (holds(text)) return [literalSource(element), ...(isCode() ? namedSources(element) : [])];
    return /\.push\(\[1,/.test(text.slice(0, 200)) && isCode() ? namedSources(element) : [];
  });
  return [...new Set(sources)].flatMap((source) => (source.roots.length > 0 ? withInnerSources(source, scope, holds) : []));
}

/** All the JSON on a page. */
export const jsonSources: (page: Page) => readonly JsonSource[] = memo((page) => {
  const always = (): boolean => true;
  return jsonSourcesIn(page.document, always, always);
});
