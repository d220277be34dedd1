import { decodeHTMLStrict } from "entities/decode";
import { html, parseFragment, type TreeAdapter } from "parse5";
import { createAdapter, draft, type DraftTypes } from "../adapter.ts";
import { baseOf } from "../address.ts";
import { limited } from "../limits.ts";
import { attribute, indexTree, type Element, type Node, type Page } from "../tree.ts";
import { isFlightChunk } from "./flight.ts";
import { dataOf, scriptText } from "./script-data.ts";

/** The places where a page keeps markup that its tree does not show. */
export const MARKUP_KINDS = ["shadow", "stream", "template", "noscript", "comment", "attribute", "script", "feed"] as const;
export type MarkupKind = (typeof MARKUP_KINDS)[number];

const TAG = /<[a-z][\w:-]*(?:\s[^<>]*)?\/?>/i;
const CODE_OR_DATA = /^$|script|module|json|importmap|speculationrules/i;

export function holdsMarkup(text: string): boolean {
  return TAG.test(text);
}

/** Markup as a `template` would hold it, so that a lone row or cell keeps its tag. */
export function markupNodes(markup: string, treeAdapter: TreeAdapter<DraftTypes>): readonly Node[] {
  return parseFragment(markup, { treeAdapter }).children;
}

/** Markup that a page held as text, as a page of its own. Its links lead where the page's would. */
export function parseMarkup(markup: string, outer: Page): Page {
  const document = draft("#document");
  document.children = parseFragment(markup, { treeAdapter: limited(createAdapter(), outer.name, markup.length) }).children;
  const elements: Element[] = [];
  const page: Page = { ...outer, url: baseOf(outer), source: markup, document, elements };
  indexTree(document, page, elements);
  return page;
}

/** `shadowmode` is how Chromium saves a shadow root in MHTML. */
export function isShadowRoot(element: Element): boolean {
  return (
    element.tag === "template" && ["shadowrootmode", "shadowroot", "shadowmode"].some((name) => attribute(element, name) !== undefined)
  );
}

/** Whether an element is a script that a browser runs, or one that holds JSON. */
export function isCodeOrData(element: Element): boolean {
  return element.tag === "script" && CODE_OR_DATA.test(attribute(element, "type")?.trim() ?? "");
}

/** The kind of the markup that an element may hold as its text. */
export function textKind(element: Element): MarkupKind | undefined {
  // RSS and Atom keep an item's HTML as escaped text or CDATA.
  if (element.namespace === html.NS.XML) return element.end === element.index + 1 ? "feed" : undefined;
  if (element.tag === "noscript") return "noscript";
  if (isCodeOrData(element)) return "script";
  return ["script", "textarea", "xmp"].includes(element.tag) ? "template" : undefined;
}

/** The markup that an element holds as its text. A page that was saved from a browser may have it escaped once more. */
export function markupInText(element: Element): string {
  const text = scriptText(element);
  return !text.includes("<") && text.includes("&lt;") ? decodeHTMLStrict(text) : text;
}

/** The markup in a script's strings, in order. A string that is JSON has its quotes escaped once more, and is left out. */
export function markupInStrings(script: Element): string {
  if (!/<|\\u003c|\\x3c/i.test(scriptText(script))) return "";
  if (dataOf(script).named.some(([, value]) => isFlightChunk(value))) return "";
  const strings = dataOf(script).angled.filter((text) => !/^\s*(?:[\da-f]*:)?[{[]/.test(text));
  return strings.some(holdsMarkup) ? strings.join("") : "";
}

/** The attributes that hold markup, such as a frame's `srcdoc` or a tooltip's content. */
export function markupAttributes({ attrs }: Element): readonly { name: string; value: string }[] {
  return attrs.filter(
    ({ name, value }) => value.includes("<") && !name.startsWith("on") && !/^\s*(?:[{[]|data:)/.test(value) && holdsMarkup(value),
  );
}
