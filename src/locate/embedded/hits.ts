import { decodeHTML } from "entities/decode";
import { holdsMarkup, type MarkupKind } from "../../dom/embedded/markup.ts";
import { originOf } from "../../dom/embedded/reveal.ts";
import { squash } from "../../dom/fold.ts";
import { normalizeSpace } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { hides, revealedFor } from "./hidden-markup.ts";
import { lineTo } from "./json-nodes.ts";
import { jsonOccurrences, mayHold } from "./json-occurrences.ts";
import { jsonSourcesIn, nodesOf } from "./json-sources.ts";
import { sourceTexts } from "./source-text.ts";

const MAX_HITS = 200;

/** Where a value stands that the page's tree does not show. */
export interface Embedding {
  /** `data` is JSON or a script's literal, and `code` any other part of a script or a style sheet. */
  readonly kind: MarkupKind | "data" | "code";
  /** For data, its keys. */
  readonly path?: string;
}

/** A text in what an element hides. To mark it, mark the element with this value. */
export interface EmbeddedHit {
  readonly element: Element;
  readonly value: string;
  readonly embedded: Embedding;
}

/** The values in a page's data that are the wanted one or spell it out, shortest first. */
function dataHits(page: Page, wanted: string | number): EmbeddedHit[] {
  const hits = new Map<string, EmbeddedHit>();
  const isPartOf = (text: string): boolean => typeof wanted === "string" && squash(decodeHTML(text)).includes(squash(wanted));
  for (const source of jsonSourcesIn(page.document, mayHold(wanted), () => true)) {
    const { element, name } = source;
    for (const { node, text, whole } of jsonOccurrences(nodesOf(source), wanted, page)) {
      if (hits.size >= MAX_HITS || node.hops > 0 || !(whole || isPartOf(text))) continue;
      const steps = lineTo(node).flatMap(({ step }) => step ?? []);
      const value = holdsMarkup(text) ? String(wanted) : normalizeSpace(decodeHTML(text, 1));
      // A script's JSON is found both as JSON and under its variable's name.
      const key = JSON.stringify([element.index, steps.slice(-2), text]);
      const path = [...(name ? [name] : []), ...steps].join(".");
      if (!hits.has(key)) hits.set(key, { element, value, embedded: { kind: "data", path } });
    }
  }
  return [...hits.values()].sort((a, b) => a.value.length - b.value.length);
}

/** The hits for a text in hidden markup, in data and, failing those, in the rest of the source. `find` searches a page's tree. */
export function embeddedHits(page: Page, text: string, find: (page: Page) => readonly Omit<EmbeddedHit, "embedded">[]): EmbeddedHit[] {
  const view = revealedFor(page.document, text)?.page;
  const inMarkup = (view ? find(view) : []).flatMap(({ element, value }): EmbeddedHit[] => {
    const origin = originOf(element);
    // An element that was opened is the page's own, but its text was hidden.
    const kind = origin?.kind ?? (element.isOpen && (element.tag === "noscript" ? "noscript" : "template"));
    return origin && kind ? [{ element: origin.host, value, embedded: { kind } }] : [];
  });
  const isNew = ({ element, value }: EmbeddedHit): boolean => value !== text || !inMarkup.some((hit) => hit.element === element);
  const found = [...inMarkup.slice(0, MAX_HITS), ...dataHits(page, text).filter(isNew)];
  if (found.length > 0) return found;
  const holding = sourceTexts(page.document).filter((source) => source.text.includes(text));
  return holding
    .slice(0, MAX_HITS)
    .map(({ element, kind }) => ({ element, value: text, embedded: { kind: kind === "comment" ? kind : "code" } }));
}

/** Whether a page's source holds a value anywhere outside its tree. */
export function isEmbedded(wanted: string | number, page: Page): boolean {
  const written = String(wanted);
  if (written.length > 3 && page.source.includes(written)) return true;
  const alone = new RegExp(`(?<![\\p{L}\\p{N}.])${escapeRegex(written.slice(0, 500))}(?![\\p{L}\\p{N}]|\\.\\d)`, "u");
  return (
    sourceTexts(page.document).some(({ text }) => alone.test(text)) || hides(page.document, wanted) || dataHits(page, wanted).length > 0
  );
}
