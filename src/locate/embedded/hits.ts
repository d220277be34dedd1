import { decodeHTML } from "entities/decode";
import { holdsMarkup, type MarkupKind } from "../../dom/embedded/markup.ts";
import { originOf } from "../../dom/embedded/reveal.ts";
import { fold, squash } from "../../dom/fold.ts";
import { normalizeSpace } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { jsonSourcesIn } from "./json-sources.ts";
import { kindsHolding, revealWithinLimits, wasHidden } from "./hidden-markup.ts";
import { lineTo } from "./json-nodes.ts";
import { mayHold, wholeReader } from "./json-readers.ts";
import { locate } from "../occurrences/occurrences.ts";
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

/** The copy of a page that shows all the hidden markup that may hold a value. */
function revealedFor(page: Page, value: string | number): Page | undefined {
  const kinds = kindsHolding(page, mayHold(value)).flat();
  return kinds.length > 0 ? revealWithinLimits(page.document, kinds)?.page : undefined;
}

/** The hits for a text in hidden markup, in data and, failing those, in the rest of the source. `find` searches a page's tree. */
export function embeddedHits(
  page: Page,
  text: string,
  find: (page: Page) => readonly { element: Element; value: string }[],
): EmbeddedHit[] {
  const view = revealedFor(page, text);
  const inMarkup = (view ? find(view) : []).flatMap(({ element, value }): EmbeddedHit[] => {
    const origin = wasHidden(element) ? originOf(element) : undefined;
    const kind = origin?.kind ?? (element.tag === "noscript" ? "noscript" : "template");
    return origin ? [{ element: origin.host, value, embedded: { kind } }] : [];
  });
  const [holds, wanted] = [mayHold(text), fold(text).toLowerCase()];
  const isHit = (own: string): boolean =>
    holds(own) &&
    fold(own.includes("&") ? decodeHTML(own) : own)
      .toLowerCase()
      .includes(wanted);
  const seen = new Set<string>();
  const inData = jsonSourcesIn(page.document, holds, () => true).flatMap(({ element, name, nodes }) =>
    nodes.flatMap((node): EmbeddedHit[] => {
      const own = typeof node.value === "object" || node.hops ? "" : String(node.value);
      if (seen.size >= MAX_HITS || !isHit(own) || /^\s*[{[]["{[]/.test(own)) return [];
      if (holdsMarkup(own) && inMarkup.some((hit) => hit.element === element)) return [];
      const steps = lineTo(node).flatMap(({ step }) => step ?? []);
      // A script's JSON is found both as JSON and under its variable's name.
      const key = JSON.stringify([element.index, steps.slice(-2), own]);
      if (seen.has(key)) return [];
      seen.add(key);
      const value = holdsMarkup(own) ? text : normalizeSpace(decodeHTML(own, 1));
      return [{ element, value, embedded: { kind: "data", path: [...(name ? [name] : []), ...steps].join(".") } }];
    }),
  );
  const found = [...inMarkup.slice(0, MAX_HITS), ...inData.sort((a, b) => a.value.length - b.value.length)];
  const inSource = (found.length > 0 ? [] : sourceTexts(page.document)).filter((source) => source.text.includes(text));
  return [
    ...found,
    ...inSource
      .slice(0, MAX_HITS)
      .map(({ element, kind }): EmbeddedHit => ({ element, value: text, embedded: { kind: kind === "comment" ? kind : "code" } })),
  ];
}

/** Whether a page's source holds a value anywhere outside its tree. */
export function isEmbedded(wanted: string | number, page: Page): boolean {
  const holds = mayHold(wanted);
  const view = revealedFor(page, wanted);
  if (view && locate(wanted, view.document).length > 0) return true;
  const isPart = (text: string): boolean => holds(text) && squash(text).includes(squash(String(wanted)));
  const inData = jsonSourcesIn(page.document, holds, () => true).some(({ nodes }) =>
    nodes.some(
      ({ value }) => wholeReader(value, wanted, page) ?? (typeof value === "string" && typeof wanted === "string" && isPart(value)),
    ),
  );
  const escaped = String(wanted)
    .slice(0, 500)
    .replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
  const alone = new RegExp(`(?<![\\p{L}\\p{N}.])${escaped}(?![\\p{L}\\p{N}]|\\.\\d)`, "u");
  return (
    inData ||
    sourceTexts(page.document).some(({ text }) => alone.test(text)) ||
    (String(wanted).length > 3 && page.source.includes(String(wanted)))
  );
}
