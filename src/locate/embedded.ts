import { memo } from "../dom/memo.ts";
import { textOf } from "../dom/text.ts";
import { attribute, type Element, type Page } from "../dom/tree.ts";
import { jsonValues } from "../dom/embedded/json.ts";
import { op, type Json, type Op } from "../schema/tree.ts";
import { cssAttribute, cssName } from "../selector/print.ts";
import { tokenKind } from "../page/names.ts";
import { isSameValue } from "../dom/fold.ts";
import { isIsoDate } from "./occurrences.ts";

/** A value somewhere in embedded JSON, and the way down to it. */
export interface JsonNode {
  readonly value: Json;
  readonly parent?: JsonNode;
  readonly step?: string | number;
}

/** A script, or an attribute, that holds JSON. */
export interface JsonSource {
  readonly element: Element;
  readonly selector: string;
  /** The operations that hand its text to `json-get`. */
  readonly findOps: readonly Op[];
  readonly isLinkedData: boolean;
  readonly nodes: readonly JsonNode[];
}

const MAX_NODES = 200_000;

/** Every value in some JSON, breadth first. */
export function nodesOf(roots: readonly Json[]): JsonNode[] {
  const nodes: JsonNode[] = roots.map((value) => ({ value }));
  for (const parent of nodes) {
    if (typeof parent.value !== "object" || parent.value === null || nodes.length > MAX_NODES) continue;
    for (const [key, value] of Object.entries(parent.value)) {
      nodes.push({ value, parent, step: Array.isArray(parent.value) ? Number(key) : key });
    }
  }
  return nodes;
}

function scriptSource(element: Element): JsonSource {
  const [type, id] = [attribute(element, "type"), attribute(element, "id")];
  const isLinkedData = /ld\+json/i.test(type ?? "");
  const byType = type && /json/i.test(type) ? cssAttribute("type", "=", type) : "";
  const name = !isLinkedData && id && tokenKind(id) === "word" ? `#${cssName(id)}` : byType;
  return {
    element,
    selector: `script${name}`,
    findOps: [op("css-all", `script${name}`)],
    isLinkedData,
    nodes: nodesOf(jsonValues(textOf(element))),
  };
}

export const jsonSources: (page: Page) => readonly JsonSource[] = memo((page) =>
  page.elements
    .flatMap((element) => {
      if (element.tag === "script") return scriptSource(element);
      return element.attrs
        .filter(({ name, value }) => /^[\w-]+$/.test(name) && /^\s*(?:\{\s*"|\[\s*[{"])/.test(value))
        .map(({ name, value }): JsonSource => {
          const selector = `[${cssName(name)}]`;
          return {
            element,
            selector,
            findOps: [op("css-all", selector), op("attr", name)],
            isLinkedData: false,
            nodes: nodesOf(jsonValues(value)),
          };
        });
    })
    .filter(({ nodes }) => nodes.length > 0),
);

/** The operations, after `json-get`, that turn a JSON value into the wanted one; nothing if it is another value. */
export function castTo(value: Json, wanted: string | number): Op[] | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  if (typeof wanted === "number") return value !== "" && Number(value) === wanted ? [op("to-float")] : undefined;
  const text = String(value);
  if (isIsoDate(wanted) && text.startsWith(wanted)) return [op("to-date")];
  if (text.length > 2 * wanted.length + 20 || (text.length * 2 + 10 < wanted.length && text[0] !== "/")) return undefined;
  if (text === wanted) return [];
  if (isSameValue(text, wanted)) return [op("normalize-space")];
  if (text.length > 1 && text.startsWith("/") && /^https?:/.test(wanted) && wanted.endsWith(text)) return [op("resolve-url")];
  return text.includes("&") && isSameValue(wanted, text) ? [op("unescape"), op("normalize-space")] : undefined;
}

export function isEmbedded(wanted: string | number, page: Page): boolean {
  return jsonSources(page).some(({ nodes }) => nodes.some(({ value }) => castTo(value, wanted)));
}
