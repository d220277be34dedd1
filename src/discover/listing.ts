import { share, sum } from "../common/collections.ts";
import { ancestors, childElements, type Element, type Page } from "../dom/tree.ts";
import { inBoilerplate, regionOf } from "../page/boilerplate.ts";
import { linkShare, ownSize, sizeOf, withinAny } from "../page/content.ts";
import { headlineOf } from "../page/headline.ts";
import { labelledValuesOn } from "../page/labels.ts";
import { wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { LISTING_WEIGHTS, type Amounts } from "../weights/discovery.ts";
import { isTypedAsSubject, linkedDataFields, metaFields } from "./declared.ts";
import { offerAmong, pricesOf } from "./prices.ts";
import type { Records } from "./records.ts";

export type ListingFeatures = Amounts<typeof LISTING_WEIGHTS>;

const LONG_TEXT = 200;
/** Text below a list is often written for search engines, and counts for this share. */
const AFTER_LIST = 0.5;

function isContent(element: Element): boolean {
  return regionOf(element) === "content" && linkShare(element) < 1;
}

/** How much text stands directly in some elements, without boilerplate and loose links. */
export function contentSize(elements: readonly Element[]): number {
  return sum(elements, (element) => (ownSize(element) > 0 && isContent(element) ? ownSize(element) : 0));
}

/** How the page describes one thing before its records begin. */
function introduction(first: Element): ListingFeatures {
  const start = headlineOf(first.page)?.index;
  const lead = first.page.elements.slice(start, first.index).filter(isContent);
  const inLead = new Set(lead);
  const facts = labelledValuesOn(first.page).filter(({ labelElement, isSure }) => isSure && inLead.has(labelElement));
  const text = contentSize(lead);
  const isFilter = (element: Element): boolean => ancestors(element).some(({ tag }) => tag === "a" || tag === "label");
  const { price } = pricesOf(offerAmong(lead));
  return {
    factsFirst: facts.length > 3,
    textFirst: start !== undefined && text > LONG_TEXT && Math.min(2, text / (2 * LONG_TEXT)),
    priceFirst: start !== undefined && price !== undefined && !isFilter(price.element),
  };
}

/** What speaks for and against a page being a list of its main records. */
export function listingFeatures(page: Page, { roots, columns, extent, features }: Records, paged: boolean): ListingFeatures {
  const [root = page.document] = roots;
  const first = firstOf(root);
  const isWithin = withinAny(page, extent);
  const inside = sum(extent, sizeOf);
  const outside = page.elements.filter((element) => !isWithin(element));
  const before = contentSize(outside.filter(({ index }) => index < first.index));
  const after = contentSize(outside) - before;
  const held = inside / (inside + before + AFTER_LIST * after);
  const isLoose = first.tag === "p" || (root !== first && first.tag !== "tr" && first.tag !== "dt");
  const isDiscussion = [first, ...ancestors(first).slice(0, 3)].some((element) => hasRole(element, wordsFor("discussion")));
  const table = first.tag === "tr" && roots.length > 3 && share(roots, (row) => childElements(firstOf(row)).length > 2) > 0.8;
  return {
    base: true,
    held,
    table,
    teasers: features.linked === true && roots.length > 5,
    priced: features.priced === true && features.linked === true && (features.carousel ? 0.5 : Math.min(1.5, 0.7 + roots.length / 15)),
    paged,
    narrow: columns.length < 3,
    few: roots.length < 5,
    sparse: share(columns, ({ marks }) => marks.size <= roots.length / 2),
    sections: Number(isLoose) * (features.linked ? 0.4 : 1),
    subject: linkedDataFields(page).length > 2,
    typed: isTypedAsSubject(page) && !table,
    ...introduction(first),
    published: metaFields(page).some(([name]) => name === "published") && !table,
    // A carousel that is nearly all of the page accompanies nothing.
    carousel: features.carousel === true && held < 0.8,
    discussion: isDiscussion && before > 0,
    boilerplate: inBoilerplate(first),
  };
}
