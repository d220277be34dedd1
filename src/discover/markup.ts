import { memo } from "../dom/memo.ts";
import { attribute, classNames, type Element } from "../dom/tree.ts";
import { isStyledHash } from "../search/names.ts";
import { lastingName, stemOf, tokenKind, wordsOf } from "../page/names.ts";

/** The classes that say what an element is, rather than which one it is or what state it is in. */
export const kindClasses: (element: Element) => string[] = memo((element) =>
  classNames(element)
    .filter((name) => tokenKind(name) !== "state")
    .flatMap((name) => (tokenKind(name) === "perPage" ? (stemOf(name) ?? []) : name))
    .sort(),
);

/** Equal for elements that a template writes at one place. */
export const signatureOf: (element: Element) => string = memo((element) =>
  [element.tag, attribute(element, "itemprop"), attribute(element, "data-testid")?.replace(/\d+/g, ""), ...kindClasses(element)]
    .filter(Boolean)
    .join("."),
);

/** Whether a tag is all that tells the element from others. */
export function isBare(element: Element): boolean {
  return signatureOf(element) === element.tag;
}

/** The test id, classes and id that say something about an element's role. */
export const roleNames: (element: Element) => string[] = memo((element) =>
  [
    attribute(element, "data-testid"),
    ...classNames(element).filter((name) => !isStyledHash(name, element)),
    attribute(element, "id"),
  ].flatMap((name) => (name ? (lastingName(name) ?? []) : [])),
);

export const roleWords: (element: Element) => string[] = memo((element) => roleNames(element).flatMap(wordsOf));

export function isHeading({ tag }: Element): boolean {
  return /^h[1-6]$/.test(tag);
}

export function hasRole(element: Element, words: RegExp): boolean {
  return roleWords(element).some((word) => words.test(word));
}
