import { sum } from "../common/collections.ts";
import { memoByText } from "../dom/memo.ts";
import { fieldNamedBy, singular, wordsFor, wordsOf } from "../lexicon/index.ts";
import { SYNONYM_SHARE } from "../weights/page.ts";

const MAX_SLUG = 200;

function synonymsOf(word: string): ReadonlySet<string> {
  const field = fieldNamedBy(word);
  return new Set([word, ...(field ? wordsFor(field) : [])]);
}

/** What the user's own words say about the tokens of a page. */
export interface Vocabulary {
  /** The words of a token that resemble the field's name. */
  named(token: string): readonly string[];
  isOwnWord(token: string): boolean;
  /** How much of the field's name some tokens cover, from 0 to 1; nothing when there is no name. */
  coverage(tokens: readonly string[]): number | undefined;
  /** Whether an example's value starts with a text, so that it is no label. */
  opensValue(text: string): boolean;
  /** Whether a text holds an example's value, however short, and so is no label. */
  repeatsValue(text: string): boolean;
  /** Whether a name repeats an example's value, and so is data. A number or a letter or two may be there by chance. */
  quotes(text: string): boolean;
}

/** `values` are those of all fields: no selector may rely on any of them. */
export function vocabularyOf(name: string | undefined, values: readonly string[]): Vocabulary {
  const own = wordsOf(name ?? "").map(singular);
  const senses = own.map(synonymsOf);
  const fits = (sense: ReadonlySet<string>, word: string): boolean =>
    sense.has(singular(word)) || [...sense].some((known) => known.length >= 6 && word.includes(known));
  const slug = (text: string): string => ` ${wordsOf(text).join(" ")} `;
  const everySlug = [...new Set(values.filter((value) => value.length <= MAX_SLUG).map(slug))].filter(
    (value) => /\S/.test(value) && !own.includes(value.trim()),
  );
  const longSlugs = everySlug.filter((value) => /\S{3}/.test(value) && !/^[\d ]+$/.test(value));
  const openings = values.map((value) => slug(value.slice(0, MAX_SLUG)));
  const repeatsAny = (slugs: readonly string[], text: string): boolean => {
    const words = slug(text);
    return slugs.some((value) => words.includes(value));
  };
  /** For each word of the name, how well a token says it. */
  const sharesIn = memoByText((token) =>
    senses.map((sense, at) => {
      if (wordsOf(token).some((word) => singular(word) === own[at])) return 1;
      return wordsOf(token).some((word) => fits(sense, word)) ? SYNONYM_SHARE : 0;
    }),
  );
  return {
    named: memoByText((token) => wordsOf(token).filter((word) => senses.some((sense) => fits(sense, word)))),
    isOwnWord: (token) => own.includes(singular(token)),
    coverage(tokens) {
      const best = senses.map((_, at) => Math.max(0, ...tokens.map((token) => sharesIn(token)[at] ?? 0)));
      return senses.length === 0 ? undefined : sum(best, (share) => share) / senses.length;
    },
    opensValue: memoByText(
      (text) => values.some((value) => value.startsWith(text)) || openings.some((opening) => opening.startsWith(slug(text))),
    ),
    repeatsValue: (text) => repeatsAny(everySlug, text),
    quotes: memoByText((text) => repeatsAny(longSlugs, text)),
  };
}
