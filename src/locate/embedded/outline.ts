import { groupBy, ranked } from "../../common/collections.ts";
import { isRecord, type Json } from "../../common/json.ts";
import { counted } from "../../common/words.ts";
import { typesOf } from "../../dom/embedded/linked-data.ts";
import { holdsMarkup, markupInStrings, parseMarkup } from "../../dom/embedded/markup.ts";
import { childrenOf, keysOf } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { blockText, normalizeSpace } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { hiddenMarkupOn } from "./hidden-markup.ts";
import type { Embedding } from "./hits.ts";
import { isCollection, lineTo } from "./json-nodes.ts";
import { jsonSources, nodesOf, type JsonSource } from "./json-sources.ts";

const MAX_ENTRIES = 40;
const MAX_KEYS = 8;
const MAX_SUMMARY = 160;
const MAX_SAMPLED = 4000;
/** A source with fewer values is a setting, and not worth a line. */
const MIN_VALUES = 4;

/** One line of an outline, for an element that hides markup or data. */
export interface OutlineEntry {
  readonly element: Element;
  readonly kind: Embedding["kind"];
  readonly summary: string;
}

function keysIn(value: Json | undefined): string {
  return isRecord(value) ? `{${keysOf(value).slice(0, MAX_KEYS).join(", ")}}` : "";
}

/** A source's name and types, and its longest list of records or else its keys. */
function dataSummary(source: JsonSource): string {
  const nodes = nodesOf(source);
  const types = [...new Set(nodes.slice(0, 40).flatMap(({ value }) => typesOf(value)))].slice(0, 3);
  const lists = nodes.filter(
    ({ value, hops }) => !hops && childrenOf(value).length > 1 && childrenOf(value).every(isRecord) && isCollection(value),
  );
  const [list] = ranked(lists, ({ value }) => childrenOf(value).length);
  const records = childrenOf(list?.value ?? null);
  const path = (list ? lineTo(list) : []).flatMap(({ step }) => step ?? []).slice(-3);
  const opening = [source.name, types.join(", "), path.length > 0 && `${path.join(".")}:`, list && counted(records.length, "record")];
  return [...opening, keysIn(records[0] ?? source.roots[0])].filter(Boolean).join(" ");
}

/** The first words of some markup, or else its first tags. */
function markupSummary(markup: string, page: Page): string {
  const { document, elements } = parseMarkup(markup.slice(0, MAX_SAMPLED).split("<", 400).join("<"), page);
  const tags = elements.slice(0, 3).map(({ tag }) => `<${tag}>`);
  return normalizeSpace(blockText(document)) || tags.join(" ");
}

/** What a page holds outside its tree: the largest pieces, in the page's order. */
export const embeddedOutline: (page: Page) => readonly OutlineEntry[] = memo((page) => {
  const data = jsonSources(page)
    .filter((source) => source.isLinkedData ?? nodesOf(source).length > MIN_VALUES)
    .map((source) => ({
      element: source.element,
      kind: "data" as const,
      size: nodesOf(source).length,
      summary: () => dataSummary(source),
    }));
  const markup = hiddenMarkupOn(page).flatMap(({ element, kind, text }) => {
    const written = kind === "script" ? markupInStrings(element) : text;
    return holdsMarkup(written) ? { element, kind, size: written.length / 20, summary: () => markupSummary(written, page) } : [];
  });
  const largestFirst = ranked([...data, ...markup], ({ size }) => size);
  return [...groupBy(largestFirst, ({ element, kind }) => `${element.index} ${kind}`).values()]
    .flatMap((pieces) => pieces.slice(0, 1))
    .slice(0, MAX_ENTRIES)
    .sort((a, b) => a.element.index - b.element.index)
    .map(({ element, kind, summary }) => ({ element, kind, summary: summary().slice(0, MAX_SUMMARY) }));
});
