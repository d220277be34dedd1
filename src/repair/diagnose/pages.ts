import { share } from "../../common/collections.ts";
import { addressOf } from "../../dom/address.ts";
import { memo } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import { classNames, type Element, type Page } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { headlineOf, titlesOf } from "../../page/headline.ts";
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

function titlesOn(page: Page): string[] {
  const headline = headlineOf(page);
  return [...(headline ? [lineOf(headline)] : []), ...titlesOf(page)];
}

/**
 * Tells which new pages are later saves of old ones. They have the same address or, since addresses move, the same title.
 * A title that the schema does not read, or that several new pages share, may be the site's name, and shows nothing.
 */
export function samePageTest(old: readonly Trace[], pages: readonly Page[]): (old: Page, page: Page) => boolean {
  const saves = new Map<Page, Page[]>();
  for (const { page: before, readings } of old) {
    const texts = [...readings.values()].flatMap(([first]) => (typeof first?.value === "string" ? normalizeSpace(first.value) : []));
    const titles = titlesOn(before).filter((title) => texts.includes(title));
    const namesakes = pages.filter((page) => titlesOn(page).some((title) => titles.includes(title)));
    const atAddress = pages.filter((page) => pathOf(before) !== "" && pathOf(page) === pathOf(before));
    saves.set(before, [...atAddress, ...(namesakes.length === 1 ? namesakes : [])]);
  }
  return (before, page) => saves.get(before)?.includes(page) ?? false;
}
