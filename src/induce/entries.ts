import type { Page } from "../dom/tree.ts";
import { isExampleList, isExampleRecord, isMarked } from "./data.ts";
import type { Example, ExampleData } from "./types.ts";

/** The key of the output under which a path lies, or nothing where the output is a list. */
function topKeyOf(path: string, data: ExampleData): string | undefined {
  return isExampleRecord(data)
    ? Object.keys(data).find((key) => path === key || path.startsWith(`${key}.`) || path.startsWith(`${key}[]`))
    : undefined;
}

function withoutKeys(example: Example, isDropped: (key: string) => boolean): Example[] {
  if (!isExampleRecord(example.data)) return [example];
  const kept = Object.entries(example.data).filter(([key]) => !isDropped(key));
  return kept.length === 0 && Object.keys(example.data).length > 0 ? [] : [{ ...example, data: Object.fromEntries(kept) }];
}

function isSamePage(one: Page, other: Page): boolean {
  return one === other || (one.source === other.source && (one.url ?? other.url) === (other.url ?? one.url));
}

/** Entries for one page add up, and where two give the same key, the later stands. */
export function addedUp(entries: readonly Example[]): Example[] {
  return entries.flatMap((entry, at) => {
    const later = entries.slice(at + 1).filter(({ page }) => isSamePage(page, entry.page));
    if (later.length === 0) return entry;
    if (!isExampleRecord(entry.data)) return later.some(({ data }) => !isExampleRecord(data)) ? [] : entry;
    return withoutKeys(entry, (key) => later.some(({ data }) => isExampleRecord(data) && Object.hasOwn(data, key)));
  });
}

/** The entries without the answers at their end. Where every entry is complete, they are all examples. */
export function beforeAnswers(entries: readonly Example[]): readonly Example[] {
  const last = entries.findLastIndex(({ complete, data }) => !complete || isMarked(data));
  return last < 0 ? entries : entries.slice(0, last + 1);
}

/** The entries without the last answer about a field, and that answer. An answer is a complete entry that follows another for the same key. */
export function withoutLastAnswer(entries: readonly Example[], path: string): { entries: Example[]; answer: Example } | undefined {
  const about = entries.filter(({ data }) => isExampleList(data) || topKeyOf(path, data) !== undefined);
  const answer = about.slice(1).findLast(({ complete }) => complete);
  if (!answer) return undefined;
  const rest = isExampleList(answer.data) ? [] : withoutKeys(answer, (key) => key === topKeyOf(path, answer.data));
  return { entries: entries.flatMap((entry) => (entry === answer ? rest : entry)), answer };
}
