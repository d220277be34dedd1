import { share, sum } from "../common/collections.ts";
import { revealed } from "../dom/embedded/reveal.ts";
import { ancestors, childElements, type Element, type Page } from "../dom/tree.ts";
import { wordsFor } from "../lexicon/index.ts";
import { markupKinds } from "../locate/embedded/hidden-markup.ts";
import { inBoilerplate, isTemplateText, regionOf } from "../page/boilerplate.ts";
import { linkShare, ownSize, sizeOf, withinAny } from "../page/content.ts";
import { headlineOf, titlesOf } from "../page/headline.ts";
import { labelledValuesOn } from "../page/labels.ts";
import { hasRole } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { LENGTH, LISTING_AMOUNTS, LISTING_WEIGHTS, RECORDS_FIELD_SHARE, scoreBy, SHARE, type Amounts } from "../weights/discovery.ts";
import { isTypedAsSubject, linkedDataFields, metaFields } from "./declared.ts";
import { marksOf } from "./field.ts";
import { nextPageOf } from "./next-page.ts";
import { priceFields } from "./prices.ts";
import { mainRecords, type Records } from "./records.ts";

/** A page with its main records, before it is decided what kind the pages are. */
export interface Study {
  readonly page: Page;
  /** The page with some of its hidden markup put in place. Marks on its elements are examples for the page itself. */
  readonly shown: Page;
  readonly records?: Records | undefined;
  /** Whether the records are what the page is for. */
  readonly isListing?: boolean;
  /** If the page is about one thing: whether they are a field of it. */
  readonly areField?: boolean;
}

type ListingFeatures = Amounts<typeof LISTING_WEIGHTS>;

function isContent(element: Element): boolean {
  return regionOf(element) === "content" && linkShare(element) < 1;
}

/** How much text stands directly in some elements, without boilerplate and loose links. */
function contentSize(elements: readonly Element[]): number {
  return sum(elements, (element) => (ownSize(element) > 0 && isContent(element) ? ownSize(element) : 0));
}

/** Whether a page has yet to be filled by its scripts. */
export function isShell(page: Page): boolean {
  return contentSize(page.elements) < LENGTH.paragraph && linkedDataFields(page).length === 0;
}

/** How the page describes one thing before its records begin. */
function introduction(first: Element): ListingFeatures {
  const start = headlineOf(first.page)?.index;
  const lead = first.page.elements.slice(start, first.index).filter(isContent);
  const inLead = new Set(lead);
  const facts = labelledValuesOn(first.page).filter(({ labelElement, isSure }) => isSure && inLead.has(labelElement));
  const text = contentSize(lead);
  const isFilter = (element: Element): boolean => ancestors(element).some(({ tag }) => tag === "a" || tag === "label");
  const [price] = priceFields([lead]);
  return {
    factsFirst: facts.length > 3,
    textFirst: start !== undefined && text > LENGTH.paragraph && Math.min(2, text / (2 * LENGTH.paragraph)),
    priceFirst: start !== undefined && price !== undefined && !isFilter(price.first.element),
  };
}

/** What speaks for and against a page being a list of its main records. */
function listingFeatures(page: Page, { roots, columns, extent, features }: Records): ListingFeatures {
  const [root = page.document] = roots;
  const first = firstOf(root);
  const isWithin = withinAny(page, extent);
  const inside = sum(extent, sizeOf);
  const outside = page.elements.filter((element) => !isWithin(element));
  const before = contentSize(outside.filter(({ index }) => index < first.index));
  // Text below a list is often written for search engines, and counts half.
  const held = inside / (inside + before + (contentSize(outside) - before) / 2);
  const isLoose = first.tag === "p" || (root !== first && first.tag !== "tr" && first.tag !== "dt");
  const isDiscussion = [first, ...ancestors(first).slice(0, 3)].some((element) => hasRole(element, wordsFor("discussion")));
  const table = first.tag === "tr" && roots.length > 3 && share(roots, (row) => childElements(firstOf(row)).length > 2) > SHARE.most;
  const { least, most, recordsForOne } = LISTING_AMOUNTS.priced;
  const priced = features.carousel ? LISTING_AMOUNTS.pricedCarousel : Math.min(most, least + roots.length / recordsForOne);
  return {
    base: true,
    held,
    table,
    teasers: features.linked === true && roots.length > 5,
    priced: features.priced === true && features.linked === true && priced,
    narrow: columns.size < 3 && !features.priced,
    few: roots.length < 5,
    sparse: share([...columns.values()], ({ marks }) => marks.size <= roots.length / 2),
    sections: Number(isLoose) * (features.linked ? LISTING_AMOUNTS.linkedSections : 1),
    subject: linkedDataFields(page).length > 2,
    typed: isTypedAsSubject(page) && !table,
    ...introduction(first),
    published: metaFields(page).some(({ role }) => role === "published") && !table,
    // A carousel that is nearly all of the page accompanies nothing.
    carousel: features.carousel === true && held < SHARE.nearlyAll,
    discussion: isDiscussion && before > 0,
    boilerplate: inBoilerplate(first),
  };
}

/** Records are a field of a page about one thing if they are a table, or hold a fair part of it. */
function areField(features: ListingFeatures): boolean {
  const { held = 0, table, teasers, priced, subject, published, sections, discussion, boilerplate, carousel, few } = features;
  const isApart = boilerplate || sections || discussion || ((subject || published) && teasers && !table);
  return !isApart && Boolean(table || ((teasers || priced) && Number(held) > RECORDS_FIELD_SHARE[carousel || few ? "extra" : "list"]));
}

/** Links that pages with other titles have too are the site's menu, even if its markup does not say so. */
function isMenu({ columns }: Records, page: Page, pages: readonly Page[]): boolean {
  const others = pages.filter((other) => titlesOf(other)[0] !== titlesOf(page)[0]);
  const marks = [...columns.values()].flatMap(marksOf);
  return others.length > 0 && marks.every(({ attribute, value }) => attribute !== undefined || isTemplateText(String(value), others));
}

/** `known` are features that need no looking for. */
function studyAs(page: Page, shown: Page, pages: readonly Page[], known?: ListingFeatures): Study {
  const records = mainRecords(shown);
  const features = records && { ...listingFeatures(shown, records), ...known };
  if (!features || (features.narrow && isMenu(records, page, pages))) return { page, shown };
  const scores = (paged: boolean): boolean => scoreBy(LISTING_WEIGHTS, { ...features, paged }) > 0;
  // The link to the next page is only looked for where it decides.
  const isListing = scores(false) || (scores(true) && nextPageOf(shown, records.roots) !== undefined);
  return { page, shown, records, isListing, areField: areField(features) };
}

/**
 * A page is studied as a browser shows it. If that is next to nothing, the markup that it holds for its scripts may be a list.
 * `pages` are of its template.
 */
export function study(page: Page, pages: readonly Page[] = []): Study {
  const kinds = markupKinds(page);
  const drawn = kinds.filter((kind) => kind === "shadow" || kind === "stream");
  const plain = studyAs(page, drawn.length > 0 ? revealed(page, drawn) : page, pages);
  const mayHideList = kinds.length > drawn.length && !plain.isListing && isShell(plain.shown);
  const opened = mayHideList ? studyAs(page, revealed(page, kinds), pages, { held: 1, boilerplate: false }) : undefined;
  return opened?.records ? opened : plain;
}
