import { ranked, spread } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import { attribute, type Element, type Page } from "../dom/tree.ts";
import type { Example, ExampleData } from "../induce/types.ts";
import type { Mark } from "../locate/mark.ts";
import { listName, nameColumns } from "./column-names.ts";
import { lineOf, withinAny } from "./content.ts";
import { detailFields, labelledValues, isStrayLabel } from "./details.ts";
import { embeddedList } from "./embedded.ts";
import type { Fact } from "./facts.ts";
import { headlineOf, shownLine } from "./frame.ts";
import { jsonPageExample } from "./json-page.ts";
import { freeName } from "./names.ts";
import { mainRecords, type Records } from "./records.ts";
import { isShell, standingOf, type Standing } from "./standing.ts";
import { addressMark, textMark } from "./values.ts";

interface Studied {
  readonly page: Page;
  readonly records: Records | undefined;
  readonly standing: Standing;
}

/** So many pages are looked at, and so many become examples. */
const MAX_STUDIED = 6;
const MAX_EXAMPLES = 3;

function recordData({ roots, columns }: Records): ExampleData[] {
  const named = [...nameColumns(columns, roots)];
  return roots.map((_, record) =>
    Object.fromEntries(
      named.map(([name, { reads, marks }]) => [name, reads === "list" ? (marks.get(record) ?? []) : (marks.get(record)?.[0] ?? null)]),
    ),
  );
}

function nextPage(page: Page): Mark | undefined {
  const isNext = (link: Element): boolean =>
    ["rel", "class"].some((name) => /(^|\s)next(\s|$)/i.test(attribute(link, name) ?? "")) ||
    /^next( page)?\W*$/i.test(attribute(link, "aria-label") ?? lineOf(link));
  return page.elements
    .filter((element) => element.tag === "a" && isNext(element))
    .map((link) => addressMark(link, "href"))
    .find(Boolean);
}

function listData(page: Page, records: Records): ExampleData {
  const headline = headlineOf(page);
  const title = headline && !withinAny(page, records.roots)(headline) ? textMark(headline, shownLine(headline)) : undefined;
  const next = nextPage(page);
  return { ...(title && { title }), [listName(records.roots)]: recordData(records), ...(next && { next_page: next }) };
}

/** What another page adds to the first: rows that the first lacks, and how a price looks in and out of a sale. */
function additions(other: Page, first: Page, known: ReadonlyMap<string, ExampleData>): Map<string, ExampleData> {
  const added = new Map<string, ExampleData>(
    [...labelledValues(other, [first])].flatMap(([name, { mark }]) => (known.has(name) ? [] : [[name, mark]])),
  );
  const fields = known.has("price") ? detailFields(other, [first], []) : undefined;
  const price = fields?.get("price");
  if (fields && price && fields.has("old_price") !== known.has("old_price")) {
    added.set("price", price).set("old_price", fields.get("old_price") ?? null);
  }
  return added;
}

/** A null for each of the first page's labels that, on another page, only something else carries. */
function absences({ page, records }: Studied, labelled: ReadonlyMap<string, Fact>): [string, null][] {
  return [...labelled].filter(([, { label }]) => isStrayLabel(label, page, records?.roots ?? [])).map(([name]) => [name, null]);
}

function detailExamples(page: Page, others: readonly Studied[], records: Records | undefined): Example[] {
  const pages = others.map((other) => other.page);
  const fields = new Map<string, ExampleData>(detailFields(page, pages, records?.roots ?? []));
  if (records) fields.set(freeName(listName(records.roots), fields), recordData(records));
  if (fields.size === 0) return [];
  const examples = [{ page, data: Object.fromEntries(fields), complete: true }];
  const labelled = new Map([...labelledValues(page, pages, records?.roots)].filter(([name]) => fields.has(name)));
  for (const other of others) {
    if (examples.length === MAX_EXAMPLES) break;
    const added = [...additions(other.page, page, fields), ...absences(other, labelled)];
    if (added.length > 0) examples.push({ page: other.page, data: Object.fromEntries(added), complete: true });
    for (const [name, value] of added) if (value !== null) fields.set(name, value);
  }
  return examples;
}

/** A second save of a page would make all its content look like the template's. */
function isSamePage(one: Page, other: Page): boolean {
  const [ours, theirs] = [one, other].map(headlineOf).map((headline) => headline && lineOf(headline));
  return one.source === other.source || (ours !== undefined && ours === theirs && one.url !== undefined && one.url === other.url);
}

/**
 * Finds what pages of one template are about, and gives it as examples for the inducer:
 * the records of a list page, or the fields of a page about one thing. Pages with no data give no example.
 */
export async function discover(pages: readonly Page[], signal?: AbortSignal): Promise<Example[]> {
  const answer = pages.map(jsonPageExample).find(Boolean);
  if (answer) return [answer];
  const studied: Studied[] = [];
  for (const page of spread(pages, MAX_STUDIED)) {
    await pause(signal);
    const records = mainRecords(page);
    studied.push({ page, records, standing: records ? standingOf(records) : "none" });
  }
  const listings = studied.filter(({ standing }) => standing === "list");
  if (listings.length > 0 && listings.length >= studied.length / 2) {
    const { page, records } = ranked(listings, (listing) => listing.records!.score)[0]!;
    return [{ page, data: listData(page, records!), complete: true }];
  }
  const [first] = studied;
  if (!first) return [];
  const drawn = first.standing === "none" && isShell(first.page) ? embeddedList(first.page) : undefined;
  if (drawn) return [{ page: first.page, data: { [drawn.name]: drawn.records }, complete: true }];
  const others = studied.filter(({ page }) => !isSamePage(page, first.page));
  return detailExamples(first.page, others, first.standing === "none" ? undefined : first.records);
}
