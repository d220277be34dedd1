import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { lineOf, ownSize, sizeOf } from "./content.ts";
import { signatureOf } from "./markup.ts";

/** Longer texts are not compared between pages. */
export const MAX_TEXT = 1200;

const inventoryOf = memo((page: Page) => {
  const texted = page.elements.filter((element) => sizeOf(element) > 0 && sizeOf(element) <= MAX_TEXT);
  return {
    texts: new Set(texted.filter((element) => ownSize(element) > 0 || element.tag === "li").map(lineOf)),
    kinds: new Set(texted.map(signatureOf)),
  };
});

/** Whether all other pages have the element's text too, which makes it the template's. */
export function isFixed(element: Element, others: readonly Page[]): boolean {
  return others.length > 0 && sizeOf(element) <= MAX_TEXT && others.every((page) => inventoryOf(page).texts.has(lineOf(element)));
}

/** Whether all other pages have such an element, and not all with this text. */
export function varies(element: Element, others: readonly Page[]): boolean {
  return others.length > 0 && !isFixed(element, others) && others.every((page) => inventoryOf(page).kinds.has(signatureOf(element)));
}
