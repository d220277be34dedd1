import { ranked, spread } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import { revealed } from "../dom/embedded/reveal.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { Example, ExampleData } from "../induce/types.ts";
import { markupKinds } from "../locate/embedded/hidden-markup.ts";
import { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText, regionOf } from "../page/boilerplate.ts";
import { lineOf, ownSize, withinAny } from "../page/content.ts";
import { headlineOf, titlesOf } from "../page/headline.ts";
import { labelledValuesOn, type LabelledValue } from "../page/labels.ts";
import { mentions } from "../lexicon/index.ts";
import { LISTING_WEIGHTS, scoreBy } from "../weights/discovery.ts";
import { listName } from "./column-names.ts";
import { embeddedList, linkedDataFields } from "./declared.ts";
import { detailsOf, MAX_ITEMS, titleOf, type Detail } from "./details.ts";
import { jsonPageExample } from "./json-page.ts";
import { contentSize, listingFeatures, type ListingFeatures } from "./listing.ts";
import { freeName } from "./names.ts";
import { asLastPage, nextPageOf } from "./next-page.ts";
import { mainRecords, type Records } from "./records.ts";

/** What is known of a page before it is decided what kind the pages are. */
interface Study {
  readonly page: Page;
  readonly shown: Page;
  readonly records: Records | undefined;
  readonly next?: Mark | undefined;
  readonly features: ListingFeatures;
}

/** So many pages are looked at. */
const MAX_STUDIED = 3;
/** A page with less content than this has not been filled yet. */
const MIN_CONTENT = 200;

/** The pages in an order of their own, the longest first, so that the order in which they were given changes nothing. */
export function inOwnOrder(pages: readonly Page[]): Page[] {
  const compare = (one: string, other: string): number => Number(one > other) - Number(one < other);
  return pages.toSorted((a, b) => b.source.length - a.source.length || compare(a.source, b.source) || compare(a.url ?? "", b.url ?? ""));
}

/** `shown` is the page with some of its hidden markup put in place. Marks on its elements are examples for the page itself. */
function studyAs(page: Page, shown: Page): Study {
  const records = mainRecords(shown);
  const next = nextPageOf(shown, records?.roots);
  return { page, shown, records, next, features: records ? listingFeatures(shown, records, next !== undefined) : { base: true } };
}

function isListing({ features }: Study): boolean {
  return scoreBy(LISTING_WEIGHTS, features) > 0;
}

/** A page is studied as a browser shows it. If that is next to nothing, the markup that it holds for its scripts may be a list. */
function study(page: Page): Study {
  const kinds = markupKinds(page);
  const drawn = kinds.filter((kind) => kind === "shadow" || kind === "stream");
  const plain = studyAs(page, drawn.length > 0 ? revealed(page, drawn) : page);
  const opened = kinds.length > drawn.length && !isListing(plain) && isShell(plain) ? studyAs(page, revealed(page, kinds)) : undefined;
  return opened?.records ? { ...opened, features: { ...opened.features, held: 1, boilerplate: false } } : plain;
}

/** Links that pages with other titles have too are the site's menu, even if its markup does not say so. */
function withoutMenu(own: Study, studies: readonly Study[]): Study {
  const others = studies.map(({ shown }) => shown).filter((page) => titlesOf(page)[0] !== titlesOf(own.shown)[0]);
  const isFixed = (mark: Mark): boolean => mark.attribute !== undefined || isTemplateText(String(mark.value), others);
  const isMenu = own.features.narrow && own.records?.columns.every(({ marks }) => [...marks.values()].flat().every(isFixed));
  return isMenu && others.length > 0 ? { ...own, records: undefined, features: { base: true } } : own;
}

/** The address of the page that follows a list page. */
export function nextPageAddress(page: Page): string | undefined {
  return study(page).next?.value.toString();
}

function isShell({ shown }: Study): boolean {
  return contentSize(shown.elements) < MIN_CONTENT && linkedDataFields(shown).length === 0;
}

function recordData({ roots, columns }: Records): ExampleData[] {
  return roots.map((root, record) => {
    const cells = columns.map(({ name, reads, marks }) => {
      const own = (marks.get(record) ?? []).map(({ element, value, attribute }) => new Mark(element, value, attribute, root));
      return [name, reads === "list" ? own : (own[0] ?? null)] as const;
    });
    return Object.fromEntries(cells);
  });
}

/** Each page shows its link to the next, or that it is the last. If none is, the first is also shown without its link. */
function pagingExamples(studies: readonly Study[]): Example[] {
  const examples = studies.map(({ page, next }) => ({ page, data: { next_page: next ?? null } }));
  const [first] = studies;
  if (!first?.next) return studies.some(({ next }) => next) ? examples : [];
  const isOpen = studies.every(({ next }) => next) && first.shown === first.page;
  return isOpen ? [...examples, { page: asLastPage(first.next), data: { next_page: null } }] : examples;
}

function listExamples({ page, shown }: Study, records: Records, studies: readonly Study[]): Example[] {
  const found = titleOf(shown);
  // A list may come from a page's hidden markup, while its heading still waits for a script.
  const title = found && shown !== page && mentions(lineOf(found.element), "loading") ? undefined : found;
  const isHeadline = title && regionOf(title.element) === "content" && !withinAny(shown, records.extent)(title.element);
  const list = { [listName(records.roots)]: recordData(records) };
  return [{ page, data: isHeadline ? { title, ...list } : list, complete: records.isComplete }, ...pagingExamples(studies)];
}

/** Records are a field of a page about one thing if they are a table, or hold a fair part of it. */
function recordsField({ records, features }: Study): Records | undefined {
  const { held = 0, table, teasers, priced, subject, published, sections, discussion, boilerplate } = features;
  const isApart = boilerplate || sections || discussion || ((subject || published) && teasers && !table);
  return !isApart && (table || ((teasers || priced) && Number(held) > (features.carousel || features.few ? 0.6 : 0.28)))
    ? records
    : undefined;
}

/** A second save of a page would make all its content look like the template's. */
function isSameSave(one: Page, other: Page): boolean {
  const [ours, theirs] = [one, other].map(headlineOf).map((headline) => headline && lineOf(headline));
  return one.source === other.source || (ours !== undefined && ours === theirs && one.url !== undefined && one.url === other.url);
}

/** What is not a page's own subject: the records that are a field of their own, or are teasers for other pages. */
function recordsApart(study: Study): readonly Element[] {
  const { linked, pictured, priced } = study.records?.features ?? {};
  return recordsField(study) || priced || (linked && pictured) ? (study.records?.roots ?? []) : [];
}

/**
 * What another page adds to the fields of the first: those that the first lacks, its prices if only one of the two is on sale,
 * and a null for a label that only its teasers have.
 */
function additions(other: Study, first: Study, known: ReadonlyMap<string, Detail>): Map<string, Detail | null> {
  const own = detailsOf(other.shown, [first.shown], recordsApart(other));
  const labels = new Set(labelledValuesOn(other.shown).map(({ label }) => label));
  const firstLabels = new Set(labelledValuesOn(first.shown).map(({ label }) => label));
  const added = new Map<string, Detail | null>();
  for (const [name, detail] of own) {
    const isNew = detail.label === undefined ? /^(?:rating|reviews|availability|author)$/.test(name) : !firstLabels.has(detail.label);
    if (isNew && !known.has(name)) added.set(name, detail);
  }
  const isApart = withinAny(other.shown, recordsApart(other));
  for (const [name, { label }] of known) {
    const isElsewhere = (value: LabelledValue): boolean => value.label !== label || isApart(value.element) || inBoilerplate(value.element);
    if (label !== undefined && labels.has(label) && !own.has(name) && labelledValuesOn(other.shown).every(isElsewhere)) {
      added.set(name, null);
    }
  }
  if (own.has("price_text") && known.has("price_text") && own.has("old_price") !== known.has("old_price")) {
    for (const name of ["price", "price_text", "old_price"]) added.set(name, own.get(name) ?? null);
  }
  return added;
}

function dataOf(details: ReadonlyMap<string, Detail | null>): Record<string, ExampleData> {
  return Object.fromEntries([...details].map(([name, detail]) => [name, detail?.value ?? null]));
}

function detailExamples(first: Study, rest: readonly Study[]): Example[] {
  const others = rest.filter(({ page }) => !isSameSave(page, first.page));
  const records = recordsField(first);
  const details = detailsOf(
    first.shown,
    others.map(({ shown }) => shown),
    recordsApart(first),
  );
  if (details.size === 0 && !records) return [];
  const data = { ...dataOf(details), ...(records && { [freeName(listName(records.roots), details)]: recordData(records) }) };
  const complete = records?.isComplete !== false && [...details.values()].every(({ value }) => [value].flat().length < MAX_ITEMS);
  const examples: Example[] = [];
  for (const other of others) {
    const added = additions(other, first, details);
    for (const [name, detail] of added) if (detail) details.set(name, detail);
    if (added.size > 0) examples.push({ page: other.page, data: dataOf(added) });
  }
  // The first page is not on sale, so an old price that it has elsewhere is another product's.
  const lacksOldPrice = details.has("old_price") && !("old_price" in data);
  examples.unshift({ page: first.page, data: lacksOldPrice ? { ...data, old_price: null } : data, complete });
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
  const alone: Study[] = [];
  for (const page of studied) {
    await pause(signal);
    alone.push(study(page));
  }
  const studies = alone.map((own) => withoutMenu(own, alone));
  await pause(signal);
  const listings = studies.filter(isListing);
  // The page whose records have the most columns shows the optional ones too, such as an old price.
  const [best] = ranked(listings, ({ records }) => (records ? records.score + records.columns.length / 2 : 0));
  if (best?.records && listings.length >= studies.length / 2) return listExamples(best, best.records, studies);
  const [first, ...rest] = studies;
  return first ? ((isShell(first) ? shellExamples(first) : undefined) ?? detailExamples(first, rest)) : [];
}
