import { memo } from "../../dom/memo.ts";
import { ancestors, attribute, type Element } from "../../dom/tree.ts";
import { isStruck } from "../../dom/struck.ts";
import { inBoilerplate, regionOf } from "../../page/boilerplate.ts";
import { hasText, innermost, lineOf, withWrappers } from "../../page/content.ts";
import { headingsBefore } from "../../page/headline.ts";
import { directionOf, headingsOver, isMarkedLabel, labelOf, readsAsLabel } from "../../page/labels.ts";
import { means } from "../../lexicon/index.ts";
import { roleWords, tokenKind, wordsOf } from "../../page/names.ts";
import { kindOf } from "../../page/similarity.ts";
import type { PageValue } from "../page-value.ts";

/** What can be said of a value without a selector, and so may outlast a redesign. */
export interface Surroundings {
  /** The tags of the element and of the wrappers that hold nothing else. */
  readonly tags: readonly string[];
  /** The words in their names. */
  readonly words: readonly string[];
  /** The words of each of the next ancestors, nearest first. */
  readonly outerWords: readonly (readonly string[])[];
  /** Its label, its column's heading, the heading above a list, or the direction of a pager's link. In lower case. */
  readonly label: string | undefined;
  /** A key that is equal for the values that one template writes at one place. */
  readonly place: string;
  readonly isBoilerplate: boolean;
  readonly isHidden: boolean;
  readonly isStruck: boolean;
  readonly isCaption: boolean;
}

const OUTER_LEVELS = 4;
const NAMING_ATTRIBUTES = ["itemprop", "property", "name", "rel", "data-field", "data-component"];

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

/** Records of a name and one value look like a sheet of labelled values, so in a record the markup must say that a text is a label. */
function ownLabel(element: Element, scope: Element): string | undefined {
  const { previous } = element;
  if (previous && isMarkedLabel(previous) && readsAsLabel(lineOf(previous))) return lineOf(previous);
  return scope.parent ? headingsOver(element).findLast(readsAsLabel) : labelOf(element);
}

function listHeading(element: Element): string | undefined {
  const heading = headingsBefore(element).findLast(({ tag }) => tag !== "h1");
  return heading && readsAsLabel(lineOf(heading)) ? lineOf(heading) : undefined;
}

/** A pager's link is known by its words, not by its place or address: the Previous of one page leads where the Next of another did. */
function pagerDirection({ scope, element, attribute: source }: PageValue): string | undefined {
  if (scope.parent || source !== "href" || element.tag !== "a") return undefined;
  const text = lineOf(element);
  return (
    (["next", "previous"] as const).find((direction) => means(text, direction)) ?? (means(text, "nextPage") ? "next" : directionOf(text))
  );
}

function placeOf(element: Element, scope: Element): string {
  if (element === scope) return ":scope";
  if (element.tag === "h1" || regionOf(element) === "head") return [element.tag, ...declaredNames(element)].join(" ");
  return `${element.parent && element.parent.index > scope.index ? kindOf(element.parent) : ""} > ${kindOf(element)}`;
}

export const surroundingsOf: (value: PageValue) => Surroundings = memo((value) => {
  const { scope, element, attribute: source, isList } = value;
  const inner = hasText(element) ? innermost(element) : element;
  const own = hasText(element) ? withWrappers(inner, scope) : [element];
  const inHead = regionOf(element) === "head";
  const isOuter = ({ index, tag }: Element): boolean => !inHead && index > scope.index && tag !== "body" && tag !== "html";
  const outer = ancestors(own.at(-1) ?? element)
    .filter(isOuter)
    .slice(0, OUTER_LEVELS);
  const near = [...own, ...outer.slice(0, 1)];
  const given = inHead ? undefined : (value.label ?? pagerDirection(value) ?? near.map((holder) => ownLabel(holder, scope)).find(Boolean));
  const dataWords = source?.startsWith("data-") ? wordsOf(source).slice(1) : [];
  const isCaption = (above: Element): boolean => above.tag === "figcaption" || roleWords(above).includes("caption");
  return {
    tags: [...new Set(own.map(({ tag }) => tag))],
    words: inHead && value.label !== undefined ? wordsOf(value.label) : [...new Set([...own.flatMap(namesOf), ...dataWords])],
    outerWords: outer.map(namesOf),
    label: (given ?? (isList ? listHeading(element) : undefined))?.replace(/\s*[:：]$/, "").toLowerCase(),
    place: [placeOf(isList ? element : inner, scope), source, (given ?? value.label)?.toLowerCase()].filter(Boolean).join(" "),
    isBoilerplate: !inHead && inBoilerplate(element) && !inBoilerplate(scope),
    isHidden: regionOf(element) === "hidden" && regionOf(scope) !== "hidden",
    isStruck: near.some(isStruck),
    isCaption: near.some(isCaption) || outer.slice(0, 2).some(({ tag }) => tag === "figure"),
  };
});
