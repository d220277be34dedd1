import { setImmediate } from "node:timers/promises";
import { ancestors, attribute, type Element, type Page } from "../dom/tree.ts";
import type { Example, ExampleData } from "../induce/types.ts";
import type { Mark } from "../values/mark.ts";
import { listName, nameColumns } from "./column-names.ts";
import { inFrame, lineOf, linkShare, ownSize, sizeOf, withinAny } from "./content.ts";
import { detailFields, headlineOf, labelledFields } from "./details.ts";
import { declaresSubject } from "./metadata.ts";
import { freeName } from "./names.ts";
import { firstOf, mainRecords, type Records } from "./records.ts";
import { ranked, spread, sum } from "./tally.ts";
import { addressMark, textMark } from "./values.ts";
import { wordsOf } from "./words.ts";

export interface DiscoverOptions {
  readonly signal?: AbortSignal;
}

type Standing = "list" | "field" | "none";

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
  const inRecords = withinAny(page, roots);
  const outside = sum(page.elements, (element) => (inRecords(element) || inFrame(element) || linkShare(element) === 1 ? 0 : ownSize(element)));
  return inside / (inside + outside);
}

/** Comments and carousels accompany a page's subject. */
function isAside({ roots }: Records): boolean {
  const first = firstOf(roots[0]!);
  return [first, ...ancestors(first).slice(0, 3)].flatMap(wordsOf).some((word) => /^(comments?|carousel|slider|swiper)$/.test(word));
}

/** What a page's records are to it: all that it is about, one of its fields, or nothing of note. */
function standingOf(page: Page, records: Records): Standing {
  const held = recordShare(page, records);
  const isRich = records.columns.length > 2;
  const isTable = isRich && records.roots.length > 3 && records.roots[0]!.tag === "tr";
  if (isAside(records)) return held > 0.8 ? "list" : "none";
  if (declaresSubject(page) && !isTable && !(isRich && held > 0.8)) return isRich && held > 0.25 ? "field" : "none";
  if (held > (isTable ? 0.25 : isRich ? 0.4 : 0.6)) return "list";
  return isTable || (isRich && held > 0.2) ? "field" : "none";
}

function listData(page: Page, records: Records): ExampleData {
  const headline = headlineOf(page);
  const title = headline && !withinAny(page, records.roots)(headline) ? textMark(headline) : undefined;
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
  const studied: { page: Page; records: Records | undefined; standing: Standing }[] = [];
  for (const page of spread(pages, MAX_STUDIED)) {
    await setImmediate();
    signal?.throwIfAborted();
    const records = mainRecords(page);
    studied.push({ page, records, standing: records ? standingOf(page, records) : "none" });
  }
  const listings = studied.filter(({ standing }) => standing === "list");
  if (listings.length > 0 && listings.length >= studied.length / 2) {
    const { page, records } = ranked(listings, (listing) => listing.records!.score)[0]!;
    return [{ page, data: listData(page, records!) }];
  }
  const [first] = studied;
  if (!first) return [];
  const others = studied.map(({ page }) => page).filter(({ source }) => source !== first.page.source);
  return detailExamples(first.page, others, first.standing === "none" ? undefined : first.records);
}
