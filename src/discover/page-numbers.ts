import { memoByText } from "../dom/memo.ts";
import { anyOf, wordsFor } from "../lexicon/index.ts";

/** A regex for the word "page" in a URL. */
export const PAGE_WORD = anyOf(wordsFor("page"));
const NUMBER_KEY = new RegExp(`^(?:p|pg|pn|paged|${PAGE_WORD}|(?:current_?)?page(?:_?(?:no|nr|num|number|index))?)$`, "i");
const NUMBER_IN_PATH = new RegExp(String.raw`[/_-]${PAGE_WORD}[-_/]?(\d+)(?=/|\.\w+$|$)`, "i");

/** An address as the list that it belongs to, and its page number there. One that has no number is the first page. */
const placeOf = memoByText((address: string): { list: string; number: number } | undefined => {
  if (!URL.canParse(address)) return undefined;
  const { host, pathname, searchParams } = new URL(address);
  const pairs = [...searchParams].filter(([, value]) => value !== "");
  const numbered = pairs.find(([key, value]) => NUMBER_KEY.test(key) && /^\d+$/.test(value));
  const path = pathname.replace(NUMBER_IN_PATH, "").replace(/(?:\/index)?\.\w+$|\/+$/, "");
  const query = pairs.flatMap((pair) => (pair === numbered ? [] : pair.join("="))).sort();
  return { list: [host, path, ...query].join(" "), number: Number(numbered?.[1] ?? NUMBER_IN_PATH.exec(pathname)?.[1] ?? 1) };
});

/** Whether an address is another with its page number raised by one, as `/teas?page=2` is to `/teas`. */
export function isPageAfter(address: string | undefined, before: string | undefined): boolean {
  const theirs = placeOf(before ?? "");
  const ours = theirs && placeOf(address ?? "");
  return ours !== undefined && ours.list === theirs?.list && ours.number === theirs.number + 1;
}
