import { regionOf } from "../../page/boilerplate.ts";
import { childElements, commonAncestor, contains, descendants, type Element } from "../../dom/tree.ts";
import { shapeOf } from "../../schema/shape.ts";
import { withTag } from "../../search/match.ts";
import { innermost, isHeading, withWrappers } from "../../page/content.ts";
import { roleNames } from "../../page/names.ts";
import { textLength } from "../../page/text-index.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import type { Occurrence } from "../../locate/occurrences/text.ts";
import { feature, type Feature } from "../../weights/features.ts";

const MAX_OCCURRENCES = 40;

/** What it costs to read an element that stands outside the page's content. */
export function placeFeatures(element: Element, scope: Element): Feature[] {
  const region = regionOf(element);
  return (region === "boilerplate" || region === "hidden") && !(scope.parent && regionOf(scope) === region) ? [feature(region)] : [];
}

/** Whole values in the content come first, so that a common word's many places can be cut short. */
export function likeliest(occurrences: readonly Occurrence[], scope: Element): Occurrence[] {
  const rank = ({ element, whole }: Occurrence): number => 2 * Number(!whole) + placeFeatures(element, scope).length;
  return occurrences.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_OCCURRENCES);
}

/** A value that stands before the main heading, and again nearer to it, is a teaser's. */
function isRemote(element: Element, places: readonly Element[], scope: Element): boolean {
  const [heading] = withTag(scope.page, "h1");
  if (scope.parent || !heading || regionOf(element) !== "content" || element.end > heading.index) return false;
  const distance = (place: Element): number => {
    const { index, end } = commonAncestor([heading, place]);
    return end - index;
  };
  return places.some((place) => regionOf(place) === "content" && distance(place) < distance(element));
}

/** Whether one child holds all of an element's text, beside pictures or buttons that may gain a caption. */
function isBox(element: Element): boolean {
  const holder = childElements(element).find((child) => textLength(child) > 0 && textLength(child) === textLength(element));
  return holder !== undefined && descendants(element).some((inner) => !contains(holder, inner) && /^(?:img|svg|a|button)$/.test(inner.tag));
}

/** Whether an element holds nothing but a heading, whose text may follow it on the next page. A link or a box with the field's name will not. */
function wrapsHeading(element: Element, vocabulary: Vocabulary): boolean {
  const holdsHeading = withWrappers(innermost(element), element).some((inner) => inner !== element && isHeading(inner));
  return holdsHeading && element.tag !== "a" && !vocabulary.coverage(roleNames(element));
}

export interface Rivalry {
  readonly value: string | number;
  /** Every element that holds the value. */
  readonly places: readonly Element[];
  readonly vocabulary: Vocabulary;
}

/** What it costs to choose this one of the elements that hold a value. */
export function choiceFeatures(element: Element, scope: Element, { value, places, vocabulary }: Rivalry): Feature[] {
  // Someone who types a text saw it on the page; an address or a number is the same wherever it stands.
  const isUnseen = regionOf(element) === "head" && shapeOf(value) === "text";
  return [
    ...placeFeatures(element, scope),
    ...(isUnseen ? [feature("unseen")] : []),
    ...(isBox(element) ? [feature("box")] : []),
    ...(wrapsHeading(element, vocabulary) ? [feature("aroundHeading")] : []),
    ...(isRemote(element, places, scope) ? [feature("remote")] : []),
  ];
}
