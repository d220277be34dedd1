import { SelbyError } from "../../diagnostics/diagnostic.ts";
import {
  holdsMarkup,
  isShadowRoot,
  MARKUP_KINDS,
  markupAttributes,
  markupInStrings,
  markupInText,
  textKind,
  type MarkupKind,
} from "../../dom/embedded/markup.ts";
import { originOf, reveal, revealedKinds } from "../../dom/embedded/reveal.ts";
import { scriptText } from "../../dom/embedded/script-data.ts";
import { streamsOf } from "../../dom/embedded/streams.ts";
import { innerHtml } from "../../dom/html.ts";
import { memo } from "../../dom/memo.ts";
import { attribute, type Element, type Page } from "../../dom/tree.ts";
import type { TextFilter } from "./json-sources.ts";
import { mayHold } from "./json-readers.ts";
import { locate } from "../occurrences/occurrences.ts";

/** Some markup that a page's tree does not show, as it is written. */
export interface HiddenMarkup {
  /** The element that holds it. */
  readonly element: Element;
  readonly kind: MarkupKind;
  readonly text: string;
}

function markupIn(element: Element): HiddenMarkup[] {
  const own = textKind(element);
  const texts: [MarkupKind, string][] = markupAttributes(element).map(({ value }) => ["attribute", value]);
  for (const node of element.children) if (node.type === "comment" && holdsMarkup(node.data)) texts.push(["comment", node.data]);
  if (element.content) texts.push([isShadowRoot(element) ? "shadow" : "template", innerHtml(element)]);
  // A script's strings are only worked out for a script that may hold a wanted value.
  if (own === "script" && /<[a-z]|\\u003c|\\x3c/i.test(scriptText(element))) texts.push([own, scriptText(element)]);
  if (own && own !== "script" && holdsMarkup(markupInText(element))) texts.push([own, markupInText(element)]);
  return texts.flatMap(([kind, text]) => (text === "" ? [] : { element, kind, text }));
}

export const hiddenMarkupOn: (page: Page) => readonly HiddenMarkup[] = memo((page) => page.elements.flatMap(markupIn));

/** What hidden markup may hide in its turn. */
const NESTED: readonly (readonly [MarkupKind, RegExp])[] = [
  ["shadow", /<template[^<>]*shadow/],
  ["template", /<template(?![^<>]*shadow)/],
  ["noscript", /<noscript/],
];

/** The kinds of hidden markup on a page whose text passes a filter, each with the kinds that it holds. Scripts are slow to search. */
export function kindsHolding(page: Page, holds: TextFilter, inScripts = true): MarkupKind[][] {
  // A string of a JSON script has a path, which is a surer way to it.
  const isInString = (script: Element): boolean =>
    inScripts && !/json/i.test(attribute(script, "type") ?? "") && holds(markupInStrings(script));
  const holding = hiddenMarkupOn(page).filter(({ element, kind, text }) =>
    kind === "script" ? holds(text) && isInString(element) : holds(text),
  );
  return MARKUP_KINDS.flatMap((kind) => {
    const own = holding.filter((markup) => markup.kind === kind);
    const inner = NESTED.filter(([other, sign]) => other !== kind && own.some(({ text }) => sign.test(text))).map(([other]) => other);
    return own.length === 0 ? [] : [[kind, ...inner]];
  });
}

export function isStreamed(page: Page): boolean {
  return streamsOf(page).carriers.size > 0;
}

/** The kinds of hidden markup that a page has. */
export function markupKinds(page: Page): MarkupKind[] {
  const hidden = hiddenMarkupOn(page);
  const nested = kindsHolding(page, () => true, false).flat();
  const inStrings = (): boolean => hidden.some(({ element, kind }) => kind === "script" && markupInStrings(element) !== "");
  return MARKUP_KINDS.filter((kind) => {
    if (kind === "stream") return isStreamed(page);
    return kind === "script" ? inStrings() : nested.includes(kind);
  });
}

/** As `reveal`, but hidden markup that is past the limits stays hidden. */
export function revealWithinLimits(scope: Element, kinds: readonly MarkupKind[]): Element | undefined {
  try {
    return reveal(scope, kinds);
  } catch (cause) {
    if (cause instanceof SelbyError) return undefined;
    throw cause;
  }
}

/** Whether a value stands in the markup that a scope hides. */
export function hides(scope: Element, value: string | number, site?: string): boolean {
  const kinds = revealedKinds(scope.page).length > 0 ? [] : kindsHolding(scope.page, mayHold(value), false).flat();
  const inner = kinds.length > 0 ? revealWithinLimits(scope, kinds) : undefined;
  return inner !== undefined && locate(value, inner, site).length > 0;
}

/** Whether an element of a revealed page was hidden, or has text of its own that was. */
export function wasHidden(element: Element): boolean {
  return originOf(element)?.kind !== undefined || element.isOpen === true;
}
