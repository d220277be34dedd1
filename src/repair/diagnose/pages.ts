import { share } from "../../common/collections.ts";
import { addressOf } from "../../dom/address.ts";
import { squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import { attribute, classNames, type Element, type Page } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { headlineOf, titlesOf } from "../../page/headline.ts";
import { signatureOf } from "../../page/similarity.ts";
import type { Trace } from "../../runtime/trace.ts";
import { REPAIR_SHARES } from "../../weights/repair.ts";

/** A page with fewer links may have no menu. */
const MIN_LINKS = 15;

const namesOn = memo((page: Page) => new Set(page.elements.filter((element) => classNames(element).length > 0).flatMap(signatureOf)));

const differsFrom = memo((old: Page) =>
  memo((page: Page) => namesOn(old).size > 0 && share([...namesOn(old)], (name) => namesOn(page).has(name)) < REPAIR_SHARES.sameDesign),
);

/** Whether a page has the design of none of the old scopes' pages. */
export function isRedesigned(page: Page, oldScopes: readonly Element[]): boolean {
  return oldScopes.every((scope) => differsFrom(scope.page)(page));
}

function urlOf(page: Page): URL | undefined {
  const address = addressOf(page);
  return address === undefined ? undefined : new URL(address);
}

/** A page's host without its subdomain. A short label is taken for a part of a suffix, as in `co.uk`. */
function domainOf(page: Page): string | undefined {
  return urlOf(page)
    ?.hostname.replace(/^www\./, "")
    .replace(/^.*\.(?=[^.]{4,}\.)/, "");
}

/** What a page calls its site: its domain and its declared name or, without an address, the parts of its title. */
function siteNames(page: Page): string[] {
  const domain = domainOf(page);
  const declared = page.elements.filter((meta) => meta.tag === "meta" && attribute(meta, "property") === "og:site_name");
  const parts = titlesOf(page)[0]?.split(/ [|•·–—-] /) ?? [];
  const names = [domain, ...declared.map((meta) => attribute(meta, "content")), ...(!domain && parts.length > 1 ? parts : [])];
  return names.flatMap((name) => (name ? name.toLowerCase() : []));
}

const linkTexts = memo((page: Page) => new Set(page.elements.filter(({ tag }) => tag === "a").map((link) => squash(lineOf(link)))));

/** Whether two pages of unlike design show that they are of two sites: neither mentions the other's name, or their menus differ. */
export function isOtherSite(page: Page, old: Page): boolean {
  if ((namesOn(old).size > 0 && !differsFrom(old)(page)) || (domainOf(page) && domainOf(page) === domainOf(old))) return false;
  const isUnknownTo = (one: Page, other: Page): boolean => {
    const [names, text] = [siteNames(one), [addressOf(other), ...titlesOf(other), other.source].join().toLowerCase()];
    return names.length > 0 && !names.some((name) => text.includes(name));
  };
  const sharesFewLinks = (one: Page, other: Page): boolean =>
    linkTexts(one).size >= MIN_LINKS && share([...linkTexts(one)], (text) => linkTexts(other).has(text)) < REPAIR_SHARES.sameSite;
  return [isUnknownTo, sharesFewLinks].some((differs) => differs(old, page) && differs(page, old));
}

function pathOf(page: Page): string {
  const url = urlOf(page);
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
