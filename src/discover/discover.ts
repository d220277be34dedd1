import { ranked, spread } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { Example } from "../induce/types.ts";
import { mentions } from "../lexicon/index.ts";
import type { Mark } from "../locate/mark.ts";
import { inBoilerplate, regionOf } from "../page/boilerplate.ts";
import { lineOf, ownSize, withinAny } from "../page/content.ts";
import { headlineOf } from "../page/headline.ts";
import { labelledValuesOn } from "../page/labels.ts";
import { embeddedList } from "./declared.ts";
import { detailsOf, titleOf } from "./details.ts";
import { dataOf, marksOf, type Field, type Fields } from "./field.ts";
import { jsonPageExample } from "./json-page.ts";
import { freeName } from "./names.ts";
import { listName } from "./naming.ts";
import { asLastPage, nextPageOf } from "./next-page.ts";
import type { Records } from "./records.ts";
import { isShell, study, type Study } from "./study.ts";
import { MAX_ITEMS } from "./value-lists.ts";

/** So many pages are looked at. */
const MAX_STUDIED = 3;
/** The fields without a label that one page of a template may have and another lack. */
const OPTIONAL = new Set(["rating", "reviews", "availability", "author"]);

/** The pages in an order of their own, the longest first, so that the order in which they were given changes nothing. */
export function inOwnOrder(pages: readonly Page[]): Page[] {
  const compare = (one: string, other: string): number => Number(one > other) - Number(one < other);
  return pages.toSorted((a, b) => b.source.length - a.source.length || compare(a.source, b.source) || compare(a.url ?? "", b.url ?? ""));
}

function nextLink({ shown, records }: Study): Mark | undefined {
  return nextPageOf(shown, records?.roots);
}

/** The address of the page that follows a list page. */
export function nextPageAddress(page: Page): string | undefined {
  return nextLink(study(page))?.value.toString();
}

/** Each page shows its link to the next, or that it is the last. If none is, the first is also shown without its link. */
function pagingExamples(studies: readonly Study[]): Example[] {
  const links = studies.map(nextLink);
  const examples = studies.map(({ page }, at) => ({ page, data: { next_page: links[at] ?? null } }));
  const [first] = links;
  const isOpen = first && links.every(Boolean) && first.element.page === studies[0]?.page;
  return links.some(Boolean) ? [...examples, ...(isOpen ? [{ page: asLastPage(first), data: { next_page: null } }] : [])] : [];
}

function listExample({ page, shown }: Study, { roots, columns, extent, isComplete }: Records): Example {
  const title = titleOf(shown);
  // A list may come from a page's hidden markup, while its heading still waits for a script.
  const isWaiting = shown !== page && mentions(String(title?.value), "loading");
  const isHeadline = title && !isWaiting && regionOf(title.element) === "content" && !withinAny(shown, extent)(title.element);
  return { page, data: { ...(isHeadline && { title }), [listName(roots)]: dataOf(columns, roots) }, complete: isComplete };
}

/** A second save of a page would make all its content look like the template's. */
function isSameSave(one: Page, other: Page): boolean {
  const [ours, theirs] = [one, other].map(headlineOf).map((headline) => headline && lineOf(headline));
  return one.source === other.source || (ours !== undefined && ours === theirs && one.url !== undefined && one.url === other.url);
}

/** What is not a page's own subject: the records that are a field of their own, or are teasers for other pages. */
function recordsApart({ records, areField }: Study): readonly Element[] {
  const { linked, pictured, priced } = records?.features ?? {};
  return records && (areField || priced || (linked && pictured)) ? records.roots : [];
}

/**
 * What another page adds to the known fields: those that the first lacks, and its prices if only one of the two is on sale.
 * It also shows a field to be absent if only its teasers have the label.
 */
function additions(other: Study, first: Page, known: Fields): { added: Fields; absent: string[] } {
  const own = detailsOf(other.shown, [first], recordsApart(other));
  const isApart = withinAny(other.shown, recordsApart(other));
  const labelledAs = ({ label }: Field, page: Page): Element[] =>
    labelledValuesOn(page).flatMap((value) => (value.label === label ? value.element : []));
  const isNew = (name: string, field: Field): boolean =>
    !known.has(name) &&
    field.kind === "text" &&
    (labelledAs(field, other.shown).length > 0 ? labelledAs(field, first).length === 0 : OPTIONAL.has(name));
  const isOnlyApart = (values: Element[]): boolean => values.length > 0 && values.every((value) => isApart(value) || inBoilerplate(value));
  const saleDiffers = own.has("price") && known.has("price") && own.has("old_price") !== known.has("old_price");
  const lacking = [...known].filter(([name]) => !own.has(name));
  return {
    added: new Map([...own].filter(([name, field]) => isNew(name, field) || (saleDiffers && /^(?:old_)?price$/.test(name)))),
    absent: lacking.flatMap(([name, field]) =>
      isOnlyApart(labelledAs(field, other.shown)) || (saleDiffers && name === "old_price") ? name : [],
    ),
  };
}

function detailExamples(first: Study, rest: readonly Study[]): Example[] {
  const others = rest.filter(({ page }) => !isSameSave(page, first.page));
  const records = first.areField ? first.records : undefined;
  const pages = others.map(({ shown }) => shown);
  const known = new Map(detailsOf(first.shown, pages, recordsApart(first)));
  if (known.size === 0 && !records) return [];
  const data = {
    ...dataOf(known)[0],
    ...(records && { [freeName(listName(records.roots), known)]: dataOf(records.columns, records.roots) }),
  };
  const complete = records?.isComplete !== false && [...known.values()].every((field) => marksOf(field).length < MAX_ITEMS);
  const examples: Example[] = [{ page: first.page, data, complete }];
  for (const other of others) {
    const { added, absent } = additions(other, first.shown, known);
    for (const [name, field] of added) known.set(name, field);
    const nulls = Object.fromEntries(absent.map((name) => [name, null]));
    if (added.size + absent.length > 0) examples.push({ page: other.page, data: { ...nulls, ...dataOf(added)[0] } });
  }
  // If the first page is not on sale, an old price that it has elsewhere is another product's.
  if (known.has("old_price")) data.old_price ??= null;
  return records ? [...examples, ...pagingExamples([first, ...others])] : examples;
}

/** A page that its scripts have yet to fill gives the list in their data. Its title and its "Loading…" are nothing. */
function shellExamples({ page, shown }: Study): Example[] | undefined {
  const list = embeddedList(page);
  if (list) return [{ page, data: { [list.name]: list.records }, complete: true }];
  const texts = shown.elements.filter((element) => ownSize(element) > 0 && regionOf(element) === "content");
  return texts.length === 0 || texts.some((element) => mentions(lineOf(element), "loading")) ? [] : undefined;
}

/**
 * Finds what pages of one template are about, and gives it as examples for the inducer:
 * the records of a list page, or the fields of a page about one thing. Pages with no data give no example.
 */
export async function discover(pages: readonly Page[], signal?: AbortSignal): Promise<Example[]> {
  const studied = spread(inOwnOrder(pages), MAX_STUDIED);
  const answer = studied.map(jsonPageExample).find(Boolean);
  if (answer) return [answer];
  const studies: Study[] = [];
  for (const page of studied) {
    await pause(signal);
    studies.push(study(page, studied));
  }
  await pause(signal);
  const listings = studies.filter(({ isListing }) => isListing);
  // The page whose records have the most columns shows the optional ones too, such as an old price.
  const [best] = ranked(listings, ({ records }) => (records ? records.score + records.columns.size / 2 : 0));
  if (best?.records && listings.length >= studies.length / 2) return [listExample(best, best.records), ...pagingExamples(studies)];
  const [first, ...rest] = studies;
  return first ? ((isShell(first.shown) ? shellExamples(first) : undefined) ?? detailExamples(first, rest)) : [];
}
