import { share } from "../common/collections.ts";
import { lineOf } from "../discover/content.ts";
import { headlineOf } from "../discover/frame.ts";
import { kindClasses } from "../discover/markup.ts";
import { addressOf } from "../dom/address.ts";
import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";

/** A page of the same design keeps more of an old page's classes than this. */
const SAME_DESIGN = 0.6;

const classesOf = memo((page: Page) => new Set(page.elements.flatMap(kindClasses)));

export const isRestyled: (old: Page) => (page: Page) => boolean = memo((old) =>
  memo((page) => classesOf(old).size > 0 && share([...classesOf(old)], (name) => classesOf(page).has(name)) < SAME_DESIGN),
);

/** Whether a page has the design of none of the old scopes' pages. */
export function isNewDesign(page: Page, old: readonly Element[]): boolean {
  return old.every((scope) => isRestyled(scope.page)(page));
}

const identityOf = memo((page: Page) => {
  const [address, headline] = [addressOf(page), headlineOf(page)];
  const url = address === undefined ? undefined : new URL(address);
  return { path: url && url.pathname.replace(/\/$/, "") + url.search, headline: headline && lineOf(headline) };
});

/** Whether two pages are saves of one: they have the same address or, since addresses move, the same headline. */
export function isResave(old: Page, page: Page): boolean {
  const [one, other] = [identityOf(old), identityOf(page)];
  return (Boolean(one.path) && one.path === other.path) || (one.headline !== undefined && one.headline === other.headline);
}
