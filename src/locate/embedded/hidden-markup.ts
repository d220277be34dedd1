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
import { revealedKinds } from "../../dom/embedded/reveal.ts";
import { scriptText } from "../../dom/embedded/script-data.ts";
import { streamsOf } from "../../dom/embedded/streams.ts";
import { innerHtml } from "../../dom/html.ts";
import { memo } from "../../dom/memo.ts";
import { attribute, type Element, type Page } from "../../dom/tree.ts";
import { op } from "../../schema/tree.ts";
import { feature } from "../../weights/features.ts";
import { locate } from "../occurrences/occurrences.ts";
import { isWeak, mayHold } from "./json-occurrences.ts";
import type { TextFilter } from "./json-sources.ts";
import { applyWithinLimits, type Route } from "./route.ts";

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
  const kinds = kindsHolding(page, (text) => text !== "").flat();
  return MARKUP_KINDS.filter((kind) => (kind === "stream" ? isStreamed(page) : kinds.includes(kind)));
}

/** The route that puts some kinds of hidden markup in place. A browser shows shadow roots and streams, so those cost nothing. */
export function revealing(wanted: readonly MarkupKind[]): Route {
  const kinds = MARKUP_KINDS.filter((kind) => wanted.includes(kind));
  const unseen = kinds.filter((kind) => kind !== "shadow" && kind !== "stream");
  return { ops: [op("reveal", ...kinds)], features: [feature("hiddenMarkup", unseen.length)] };
}

/** The markup that a route leads to from a scope. */
export function scopeBehind(scope: Element, { ops }: Route): Element | undefined {
  return applyWithinLimits(ops, scope) as Element | undefined;
}

/** A copy of a scope that shows all the hidden markup that may hold a value. */
export function revealedFor(scope: Element, value: string | number): Element | undefined {
  const kinds = revealedKinds(scope.page).length > 0 ? [] : kindsHolding(scope.page, mayHold(value), !isWeak(value)).flat();
  return kinds.length > 0 ? scopeBehind(scope, revealing(kinds)) : undefined;
}

/** Whether a value stands in the markup that a scope hides. */
export function hides(scope: Element, value: string | number, site?: string): boolean {
  const inner = revealedFor(scope, value);
  return inner !== undefined && locate(value, inner, site).length > 0;
}
