import { lineOf, sizeOf } from "../discover/content.ts";
import { roleWords } from "../discover/markup.ts";
import { memo } from "../dom/memo.ts";
import { classNames, descendants, type Element } from "../dom/tree.ts";
import { allOps, type Op } from "../schema/tree.ts";
import { wordsOf } from "../page/names.ts";

const MAX_WORD = 20;
const NEGATION = /:not\((.*)\)/;
const NAME_OR_TEXT = /(?<=[.#])[\w-]+|(?<=")[^"]+(?="[\])])/g;

/** The words in the names of a record's elements, and their texts where those are one word. */
function wordsIn(record: Element): string[] {
  return [record, ...descendants(record)].flatMap((element) => [
    ...classNames(element).flatMap(wordsOf),
    ...roleWords(element),
    ...(sizeOf(element) <= MAX_WORD ? [lineOf(element).toLowerCase()] : []),
  ]);
}

/**
 * Tells the elements that a list's selector was written to leave out, such as adverts among products,
 * by the words of its `:not()` that no old record has.
 */
export function outsiderTest(split: readonly Op[], old: readonly Element[]): (record: Element) => boolean {
  const selectors = allOps(split).flatMap(({ name, args }) => [name, ...args.map(String)]);
  const words = selectors.flatMap((css) => NEGATION.exec(css)?.[1]!.match(NAME_OR_TEXT) ?? []).flatMap(wordsOf);
  if (words.length === 0) return () => false;
  const usual = new Set(old.flatMap(wordsIn));
  const signs = new Set(words.filter((word) => !usual.has(word)));
  return memo((record: Element) => wordsIn(record).some((word) => signs.has(word)));
}
