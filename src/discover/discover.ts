import { setImmediate } from "node:timers/promises";
import { attribute, type Element, type Page } from "../dom/tree.ts";
import type { Example, ExampleData } from "../induce/types.ts";
import type { Mark } from "../values/mark.ts";
import { inFrame, lineOf, linkShare, ownSize, sizeOf } from "./content.ts";
import { detailFields, headlineOf, labelledFields } from "./details.ts";
import { freeName, listName, nameColumns } from "./names.ts";
import { mainRecords, type Records } from "./records.ts";
import { ranked, share, spread, sum } from "./tally.ts";
import { addressMark, textMark } from "./values.ts";
import { wordsOf } from "./words.ts";

export interface DiscoverOptions {
  readonly signal?: AbortSignal;
}

/** So many pages are looked at, and so many become examples. */
const MAX_STUDIED = 6;
const MAX_EXAMPLES = 3;

function recordData({ roots, columns }: Records): ExampleData[] {
  const named = [...nameColumns(columns, roots)];
  return roots.map((_, record) => Object.fromEntries(named.map(([name, { reads, marks }]) => [name, reads === "list" ? (marks.get(record) ?? []) : (marks.get(record)?.[0] ?? null)])));
}

function nextPage(page: Page): Mark | undefined {
  const isNext = (link: Element): boolean => /\bnext\b/i.test(attribute(link, "rel") ?? "") || /^next( page)?\W*$/i.test(attribute(link, "aria-label") ?? lineOf(link));
  return page.elements.filter((element) => element.tag === "a" && isNext(element)).map((link) => addressMark(link, "href")).find(Boolean);
}

/** The part of a page's own text, outside its frame and its links, that the records hold. */
function recordShare(page: Page, { roots }: Records): number {
  const inside = sum(roots, sizeOf);
  const inRecords = new Uint8Array(page.elements.length);
  for (const root of roots) inRecords.fill(1, root.index, root.end);
  const outside = sum(page.elements, (element) => (inRecords[element.index] || inFrame(element) || linkShare(element) === 1 ? 0 : ownSize(element)));
  return inside / (inside + outside);
}

function isAside({ roots }: Records): boolean {
  return share(roots, (root) => inFrame(root) || wordsOf(root).includes("comment")) > 0.5;
}

function listData(page: Page, records: Records): ExampleData {
  const headline = headlineOf(page);
  const title = headline && !records.roots.some(({ index, end }) => headline.index >= index && headline.index < end) ? textMark(headline) : undefined;
  const next = nextPage(page);
  const name = freeName(listName(records.roots), new Set(["title", "next_page"]));
  return { ...(title && { title }), [name]: recordData(records), ...(next && { next_page: next }) };
}

function detailExamples(page: Page, others: readonly Page[], records: Records | undefined): Example[] {
  const fields = new Map<string, ExampleData>(detailFields(page, others, records?.roots ?? []));
  if (records) fields.set(freeName(listName(records.roots), fields), recordData(records));
  const examples = fields.size > 0 ? [{ page, data: Object.fromEntries(fields) }] : [];
  // Rows that the first page lacks are learnt from the pages that have them.
  const known = new Set([...fields.keys(), ...labelledFields(page).map(([name]) => name)]);
  for (const other of others) {
    const added = labelledFields(other).filter(([name]) => !known.has(name));
    for (const [name] of added) known.add(name);
    if (added.length > 0) examples.push({ page: other, data: Object.fromEntries(added) });
  }
  return examples.slice(0, MAX_EXAMPLES);
}

/**
 * Finds what pages of one template are about, and gives it as examples for the inducer:
 * the records of a list page, or the fields of a page about one thing. Pages with no data give no example.
 */
export async function discover(pages: readonly Page[], { signal }: DiscoverOptions = {}): Promise<Example[]> {
  const studied: { page: Page; records: Records | undefined; held: number }[] = [];
  for (const page of spread(pages, MAX_STUDIED)) {
    await setImmediate();
    signal?.throwIfAborted();
    const records = mainRecords(page);
    studied.push({ page, records, held: records ? recordShare(page, records) : 0 });
  }
  const listings = studied.filter(({ records, held }) => records && held >= 0.5 && !(isAside(records) && held < 0.9));
  if (listings.length > 0 && listings.length >= studied.length / 2) {
    const { page, records } = ranked(listings, (listing) => listing.records!.score)[0]!;
    return [{ page, data: listData(page, records!) }];
  }
  const [first] = studied;
  if (!first) return [];
  const others = studied.map(({ page }) => page).filter(({ source }) => source !== first.page.source);
  return detailExamples(first.page, others, first.records && first.held >= 0.25 && first.records.columns.length > 2 && !isAside(first.records) ? first.records : undefined);
}
