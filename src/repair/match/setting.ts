import { memo } from "../../dom/memo.ts";
import { ancestors, attribute, type Element } from "../../dom/tree.ts";
import { means, wordsOf } from "../../lexicon/index.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { hasText, innermost, lineOf, withWrappers } from "../../page/content.ts";
import { headingsBefore } from "../../page/headline.ts";
import { directionOf, headingsOver, isMarkedLabel, labelOf, readsAsLabel } from "../../page/labels.ts";
import { roleWords, tokenKind } from "../../page/names.ts";
import { kindOf } from "../../page/similarity.ts";
import type { PageValue } from "../page-value.ts";

const OUTER_LEVELS = 4;
const NAMING_ATTRIBUTES = ["itemprop", "property", "name", "rel", "data-field", "data-component"];

/** The elements that hold an element's text and no other, from the inside out. */
export function holdersOf(element: Element, scope: Element): Element[] {
  return hasText(element) ? withWrappers(innermost(element), scope) : [element];
}

/** The nearest elements round those, within the scope. */
export function boxesOf(element: Element, scope: Element): Element[] {
  const isBox = ({ index, tag }: Element): boolean => index > scope.index && tag !== "body" && tag !== "html";
  const above = regionOf(element) === "head" ? [] : ancestors(holdersOf(element, scope).at(-1) ?? element);
  return above.filter(isBox).slice(0, OUTER_LEVELS);
}

function declaredNames(element: Element): string[] {
  return NAMING_ATTRIBUTES.flatMap((name) => attribute(element, name) ?? []);
}

/** The words by which the markup names an element. A link is also named by its folder, as in `/author/ann`. */
const namesOf = memo((element: Element): string[] => {
  const folder = element.tag === "a" ? /^(?:https?:\/\/[^/]+)?\/([a-z]+)\/./.exec(attribute(element, "href") ?? "")?.[1] : undefined;
  const tag = /-|^(?:article|time)$/.test(element.tag) ? element.tag : "";
  const words = [...roleWords(element), ...[...declaredNames(element), folder ?? "", tag].flatMap(wordsOf)];
  return [...new Set(words)].filter((word) => word.length > 2 && (tokenKind(word) === "word" || means(word, "body")));
});

/** The words that name a value, then those of each box round it. */
export const wordsRound = memo(({ scope, element, attribute: source, label }: PageValue): [readonly string[], ...string[][]] => {
  if (regionOf(element) === "head" && label !== undefined) return [wordsOf(label)];
  const dataWords = source?.startsWith("data-") ? wordsOf(source).slice(1) : [];
  return [[...new Set([...holdersOf(element, scope).flatMap(namesOf), ...dataWords])], ...boxesOf(element, scope).map(namesOf)];
});

/** Records of a name and one value look like a sheet of labelled values, so in a record the markup must say that a text is a label. */
function labelBeside(element: Element, scope: Element): string | undefined {
  const { previous } = element;
  if (previous && isMarkedLabel(previous) && readsAsLabel(lineOf(previous))) return lineOf(previous);
  return scope.parent ? headingsOver(element).findLast(readsAsLabel) : labelOf(element);
}

/** A pager's link is known by its words, not by its place or address: the Previous of one page leads where the Next of another did. */
function pagerDirection(link: Element): string | undefined {
  const text = lineOf(link);
  if (means(text, "next") || means(text, "nextPage")) return "next";
  return means(text, "previous") ? "previous" : directionOf(text);
}

const ownLabel = memo(({ scope, element, attribute: source, label }: PageValue): string | undefined => {
  const direction = !scope.parent && source === "href" && element.tag === "a" ? pagerDirection(element) : undefined;
  const near = regionOf(element) === "head" ? [] : [...holdersOf(element, scope), ...boxesOf(element, scope).slice(0, 1)];
  const found = label ?? direction ?? near.map((holder) => labelBeside(holder, scope)).find(Boolean);
  return found?.replace(/\s*[:：]$/, "").toLowerCase();
});

/** What a reader sees a value called: its label, its column's heading, the heading above a list, or a pager's direction. */
export const shownLabel = memo((value: PageValue): string | undefined => {
  if (regionOf(value.element) === "head") return undefined;
  const heading = value.isList ? headingsBefore(value.element).findLast(({ tag }) => tag !== "h1") : undefined;
  return ownLabel(value) ?? (heading && readsAsLabel(lineOf(heading)) ? lineOf(heading).toLowerCase() : undefined);
});

function markupKey(element: Element, scope: Element): string {
  if (element === scope) return ":scope";
  if (element.tag === "h1" || regionOf(element) === "head") return [element.tag, ...declaredNames(element)].join(" ");
  return `${element.parent && element.parent.index > scope.index ? kindOf(element.parent) : ""} > ${kindOf(element)}`;
}

/** A key that is equal for the values that one template writes at one place. */
export const placeOf = memo((value: PageValue): string => {
  const { scope, element, isList } = value;
  const inner = isList || value.attribute !== undefined || !hasText(element) ? element : innermost(element);
  return [markupKey(inner, scope), value.attribute, ownLabel(value)].filter(Boolean).join(" ");
});
