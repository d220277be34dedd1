import { share } from "../../common/collections.ts";
import { addressOf } from "../../dom/address.ts";
import { memo } from "../../dom/memo.ts";
import { classNames, type Element, type Page } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { headlineOf } from "../../page/headline.ts";
import { signatureOf } from "../../page/similarity.ts";
import type { Trace } from "../../runtime/trace.ts";

/** A page of the same design keeps this share of an old page's class names. */
const SAME_DESIGN = 0.6;

const namesOn = memo((page: Page) => new Set(page.elements.filter((element) => classNames(element).length > 0).flatMap(signatureOf)));

const differsFrom = memo((old: Page) =>
  memo((page: Page) => namesOn(old).size > 0 && share([...namesOn(old)], (name) => namesOn(page).has(name)) < SAME_DESIGN),
);

/** Whether a page has the design of none of the old scopes' pages. */
export function isRedesigned(page: Page, oldScopes: readonly Element[]): boolean {
  return oldScopes.every((scope) => differsFrom(scope.page)(page));
}

function pathOf(page: Page): string {
  const address = addressOf(page);
  const url = address === undefined ? undefined : new URL(address);
  return url ? url.pathname.replace(/\/$/, "") + url.search : "";
}

function headlineTextOf(page: Page): string | undefined {
  const headline = headlineOf(page);
  return headline && lineOf(headline);
}

/**
 * Tells which new pages are later saves of old ones. They have the same address or, since addresses move, the same headline.
 * A headline that the schema does not read, or that several new pages share, may be the site's name, and shows nothing.
 */
export function samePageTest(old: readonly Trace[], pages: readonly Page[]): (old: Page, page: Page) => boolean {
  const saves = old.map(({ page: before, readings }): [Page, Set<Page>] => {
    const [path, headline] = [pathOf(before), headlineTextOf(before)];
    const isRead = [...readings.values()].flat().some(({ value }) => headline !== undefined && String(value as string).trim() === headline);
    const namesakes = isRead ? pages.filter((page) => headlineTextOf(page) === headline) : [];
    const atAddress = pages.filter((page) => path !== "" && pathOf(page) === path);
    return [before, new Set([...atAddress, ...(namesakes.length === 1 ? namesakes : [])])];
  });
  const known = new Map(saves);
  return (before, page) => known.get(before)?.has(page) ?? false;
}
