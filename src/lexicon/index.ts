import { memoByText } from "../dom/memo.ts";
import { GERMAN } from "./de.ts";
import { ENGLISH } from "./en.ts";
import { SPANISH } from "./es.ts";
import { FRENCH } from "./fr.ts";
import { ITALIAN } from "./it.ts";
import { FIELDS, type Concept, type Field, type Language } from "./language.ts";
import { DUTCH } from "./nl.ts";
import { OTHER_LANGUAGES } from "./others.ts";
import { POLISH } from "./pl.ts";
import { PORTUGUESE } from "./pt.ts";

export type { Concept, Field } from "./language.ts";
export { NAME_WORDS } from "./field-names.ts";
export { HIDING_CLASSES, MARKUP } from "./markup.ts";

/** By their codes. Most words count on every page, because a page often names its language wrongly, or mixes two. */
const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  Object.entries({
    en: ENGLISH,
    de: GERMAN,
    fr: FRENCH,
    es: SPANISH,
    it: ITALIAN,
    nl: DUTCH,
    pt: PORTUGUESE,
    pl: POLISH,
    ...OTHER_LANGUAGES,
  }),
);

/** The words of one language alone, by a tag such as `de-CH`. They are for what means something else in another, as `elf` and `once` do. */
export function wordsOfLanguage(tag: string | undefined): Language | undefined {
  return LANGUAGES.get(tag?.split("-")[0] ?? "");
}

/** The lower-case words of a name or a text, split at punctuation, digits and capitals. */
export const wordsOf: (name: string) => readonly string[] = memoByText((name) => {
  const parted = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return parted.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
});

export function singular(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : word;
}

/** Every language's words and phrases for a concept, with a space in place of any punctuation. */
export const wordsFor: (concept: Concept) => ReadonlySet<string> = memoByText((concept) => {
  const listed = [...LANGUAGES.values()].flatMap((language) => language[concept as Concept]?.split(",") ?? []);
  return new Set(listed.map((phrase) => phrase.trim().replace(/['/-]/g, " ")));
});

/** Whether a text is a phrase for the concept and no more, whatever its letter case and punctuation. */
export function means(text: string, concept: Concept): boolean {
  return wordsFor(concept).has(wordsOf(text).join(" "));
}

const LONGEST_PHRASE = 4;

/** Whether a text or a class name has a phrase for the concept among its words. */
export function mentions(text: string, concept: Concept): boolean {
  const words = wordsOf(text);
  const phrases = wordsFor(concept);
  return words.some((_, start) => {
    const following = words.slice(start, start + LONGEST_PHRASE);
    return following.some((__, last) => phrases.has(following.slice(0, last + 1).join(" ")));
  });
}

/** Whether one of some words is in a name, also as a part of a longer word. */
export function containsAny(name: string, words: ReadonlySet<string>): boolean {
  const lower = name.toLowerCase();
  for (const word of words) if (lower.includes(word)) return true;
  return false;
}

/** The part of a regex that matches any one of some phrases, however their words are parted. */
export function anyOf(phrases: ReadonlySet<string>): string {
  return `(?:${[...phrases].join("|").replaceAll(" ", String.raw`\W?`)})`;
}

/** The field that a word is one of the names of: `price` for "cost" and for "Preis". */
export function fieldNamedBy(word: string): Field | undefined {
  return FIELDS.find((field) => wordsFor(field).has(word) || wordsFor(field).has(singular(word)));
}
