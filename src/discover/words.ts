import { memo } from "../dom/memo.ts";
import { attribute, classNames, type Element } from "../dom/tree.ts";

export function splitWords(name: string): string[] {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The classes that say what an element is, rather than which one it is. */
export const kindClasses: (element: Element) => string[] = memo((element) =>
  classNames(element).filter((name) => !/\d{3}|^(odd|even|first|last|active|alt)$/.test(name)).sort());

export const namesOf: (element: Element) => string[] = memo((element) =>
  [attribute(element, "data-testid"), ...classNames(element), attribute(element, "id")].filter((name) => name !== undefined));

export const wordsOf: (element: Element) => string[] = memo((element) => namesOf(element).flatMap(splitWords));

/** Equal for elements that a template writes at one place. */
export const signatureOf: (element: Element) => string = memo((element) =>
  [element.tag, attribute(element, "itemprop"), attribute(element, "data-testid")?.replace(/\d+/g, ""), ...kindClasses(element)].filter(Boolean).join("."));

export function meaningfulNames(element: Element): string[] {
  return namesOf(element).filter((name) => !/\d|[:[/]|^(text|font|bg|flex|items|justify|[mp][trblxy]?|w|h|d|col|has|is)-/.test(name));
}
