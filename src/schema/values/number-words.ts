import { memoByText } from "../../dom/memo.ts";
import { wordsOfLanguage } from "../../lexicon/index.ts";

/** The value of each number word on a page in a language. The English ones count on every page. */
const valuesIn = memoByText((language): ReadonlyMap<string, number> => {
  const counting = (list: string | undefined, first: number, step: number): [string, number][] =>
    list?.split(" ").flatMap((spellings, at) => spellings.split("|").map((word): [string, number] => [word, first + at * step])) ?? [];
  const languages = [language, "en"].map(wordsOfLanguage);
  return new Map(languages.flatMap((words) => [...counting(words?.numbers, 0, 1), ...counting(words?.tens, 20, 10)]));
});

/** The words that a page may write for a whole number, or that open a larger one. */
export function numberWordsFor(value: number, language: string = "en"): string[] {
  const opening = value < 20 ? value : value - (value % 10);
  return [...valuesIn(language)].flatMap(([word, worth]) => (worth === opening ? word : []));
}

/** The text with figures in place of its number words: `four and a half` is `4.5`. Names such as `star-Three` fall into their words. */
export function withFigures(text: string, language: string = "en"): string {
  const words = text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .split(/[\s_-]+/);
  const figures = words.map((word) => word.replace(/\p{L}+/gu, (letters) => String(valuesIn(language).get(letters) ?? letters)));
  if (figures.every((figure, at) => figure === words[at])) return text;
  // Beside a number word, the digits of a name such as `col-4` are no rival.
  return figures
    .filter((_, at) => !/^\d+$/.test(words[at] ?? ""))
    .join(" ")
    .replace(/\b([2-9])0 ([1-9])\b/g, "$1$2")
    .replace(/(?<=\d) (?:and a |and )?half\b/, "½");
}
