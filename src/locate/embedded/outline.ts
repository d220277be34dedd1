import { ranked } from "../../common/collections.ts";
import { isList, isRecord } from "../../common/json.ts";
import { counted } from "../../common/words.ts";
import { typesOf } from "../../dom/embedded/linked-data.ts";
import { holdsMarkup, markupInStrings, parseMarkup } from "../../dom/embedded/markup.ts";
import { childrenOf, keysOf } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { blockText, normalizeSpace } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import type { Embedding } from "./hits.ts";
import { jsonSources, type JsonSource } from "./json-sources.ts";
import { hiddenMarkupOn } from "./hidden-markup.ts";
import { lineTo } from "./json-nodes.ts";
import { isMap } from "./json-routes.ts";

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

/** A source's type or keys, and its longest list of records. */
function summaryOf({ name, roots, nodes }: JsonSource): string {
  const lists = nodes.filter(
    ({ value, hops }) =>
      !hops && (isList(value) || (isRecord(value) && isMap(value))) && childrenOf(value).length > 1 && childrenOf(value).every(isRecord),
  );
  const [list] = ranked(lists, ({ value }) => childrenOf(value).length);
  const keys = (value: (typeof roots)[number] | undefined): string =>
    isRecord(value) ? `{${keysOf(value).slice(0, MAX_KEYS).join(", ")}}` : "";
  const types = [...new Set(nodes.slice(0, 40).flatMap(({ value }) => typesOf(value)))].slice(0, 3);
  const path =
    list &&
    lineTo(list)
      .flatMap(({ step }) => step ?? [])
      .slice(-3)
      .join(".");
  const records =
    list && `${path ? `${path}: ` : ""}${counted(childrenOf(list.value).length, "record")} ${keys(childrenOf(list.value)[0])}`;
  return [name, types.join(", "), records ?? keys(roots[0])].filter(Boolean).join(" ");
}

/** What a page holds outside its tree: the largest pieces, in the page's order. */
export const embeddedOutline: (page: Page) => readonly OutlineEntry[] = memo((page) => {
  const data = jsonSources(page)
    .filter(({ nodes, isLinkedData }) => isLinkedData || nodes.length > MIN_VALUES)
    .map((source) => ({ element: source.element, kind: "data" as const, size: source.nodes.length, summary: () => summaryOf(source) }));
  const markup = hiddenMarkupOn(page).flatMap(({ element, kind, text }) => {
    const written = kind === "script" ? markupInStrings(element) : text;
    const summary = (): string => {
      const { document, elements } = parseMarkup(written.slice(0, MAX_SAMPLED).split("<", 400).join("<"), page);
      return (
        normalizeSpace(blockText(document)) ||
        elements
          .slice(0, 3)
          .map(({ tag }) => `<${tag}>`)
          .join(" ")
      );
    };
    return holdsMarkup(written) ? { element, kind, size: written.length / 20, summary } : [];
  });
  const largestFirst = ranked([...data, ...markup], ({ size }) => size);
  return largestFirst
    .filter(
      (entry, at) =>
        at < 4 * MAX_ENTRIES && largestFirst.findIndex(({ element, kind }) => element === entry.element && kind === entry.kind) === at,
    )
    .slice(0, MAX_ENTRIES)
    .sort((a, b) => a.element.index - b.element.index)
    .map(({ element, kind, summary }) => ({ element, kind, summary: summary().slice(0, MAX_SUMMARY) }));
});
