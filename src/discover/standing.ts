import { sum } from "../common/collections.ts";
import { ancestors, type Element, type Page } from "../dom/tree.ts";
import { lineOf, linkShare, ownSize, sizeOf, withinAny } from "./content.ts";
import { linkedDataFields } from "./embedded.ts";
import { factsIn } from "./facts.ts";
import { headingsBefore, headlineOf, inFrame } from "./frame.ts";
import { firstOf } from "./groups.ts";
import { hasRole } from "./markup.ts";
import { declaresSubject } from "./metadata.ts";
import type { Records } from "./records.ts";
import { typeOf } from "./values.ts";

/** What a page's records are to it: all that it is about, one of its fields, or nothing of note. */
export type Standing = "list" | "field" | "none";

/** How much of a page's text records must hold, by what they look like, to be its list or one of its fields. */
const NEEDED = {
  table: { list: 0.25, field: 0 },
  rich: { list: 0.4, field: 0.2 },
  plain: { list: 0.5, field: 0.6 },
} as const;

function ownContent(elements: readonly Element[]): number {
  return sum(elements, (element) => (inFrame(element) || linkShare(element) === 1 ? 0 : ownSize(element)));
}

/** The records' part of the page's text, without its frame and its loose links. */
function heldBy({ extent }: Records, page: Page): number {
  const isWithin = withinAny(page, extent);
  const inside = sum(extent, sizeOf);
  return inside / (inside + ownContent(page.elements.filter((element) => !isWithin(element))));
}

/** Comments and carousels accompany a page's subject. */
function isAside(first: Element): boolean {
  return [first, ...ancestors(first).slice(0, 3)].some((element) => hasRole(element, /^(comments?|carousel|slider|swiper)$/));
}

/** Whether the page describes a thing before its records begin: by a price, some facts, or a text that a new heading ends. */
function opensWithSubject(first: Element): boolean {
  const { page } = first;
  const start = headlineOf(page)?.index;
  const lead = page.elements.slice(start, first.index).filter((element) => !inFrame(element));
  const facts = factsIn(page.document).filter(
    ({ labelElement }) => labelElement.index > (start ?? 0) && labelElement.index < first.index && !inFrame(labelElement),
  );
  const isPriced = lead.some((element) => sizeOf(element) < 20 && linkShare(element) === 0 && typeOf(lineOf(element)) === "price");
  const isDescribed = ownContent(lead) > 200 && headingsBefore(first).some(({ tag }) => tag !== "h1");
  return facts.length > 3 || (start !== undefined && (isPriced || isDescribed));
}

/** Whether a page shows next to nothing until its scripts have run, and names no subject. */
export function isShell(page: Page): boolean {
  return ownContent(page.elements) < 200 && !declaresSubject(page);
}

export function standingOf(records: Records): Standing {
  const first = firstOf(records.roots[0]!);
  const held = heldBy(records, first.page);
  const isRich = records.columns.length > 2;
  const isTable = isRich && records.roots.length > 3 && first.tag === "tr";
  if (isAside(first)) return held > 0.6 && !opensWithSubject(first) && !declaresSubject(first.page) ? "list" : "none";
  const mayBeSections = /^(p|h[2-6])$/.test(first.tag) || (first !== records.roots[0] && first.tag !== "tr") || records.roots.length < 4;
  if (mayBeSections && declaresSubject(first.page)) return "none";
  if (isRich && held > 0.85 && linkedDataFields(first.page).length === 0) return "list";
  const hasSubject = opensWithSubject(first) || (!isTable && declaresSubject(first.page));
  const needed = isTable ? NEEDED.table : NEEDED[isRich ? "rich" : "plain"];
  if (!hasSubject && held > needed.list) return "list";
  return held > needed.field ? "field" : "none";
}
