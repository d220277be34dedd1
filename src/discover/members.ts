import { columnHeadings, isCell } from "../dom/table.ts";
import { childElements, descendants, type Element } from "../dom/tree.ts";
import type { Column } from "./column.ts";
import { hasText, lineOf, sizeOf, withinAny } from "./content.ts";
import { inFrame } from "./frame.ts";
import { firstOf } from "./groups.ts";
import { hasRole, isHeading, signatureOf } from "./markup.ts";

const ADVERT_WORDS = /^(ads?|advert|advertisement|sponsored|promoted)$/;
const ADVERT_LABELS =
  /^(ad|advertisement|sponsored|promoted|anzeige|gesponsert|annonce|sponsorisé|publicité|patrocinado|anuncio|реклама|广告|広告)$/i;

function isAdvert(root: Element): boolean {
  return (
    hasRole(root, ADVERT_WORDS) ||
    descendants(root).some((inner) => hasText(inner) && sizeOf(inner) < 14 && !isCell(inner) && ADVERT_LABELS.test(lineOf(inner)))
  );
}

/** A first row of plain cells is a header when it has no digit, and the row below does. */
function isHeader(row: Element): boolean {
  if (row.tag !== "tr") return false;
  const cells = childElements(row).filter(hasText);
  if (row.parent?.tag !== "tbody" || cells.every(({ tag }) => tag === "th")) return true;
  const hasData = (other: Element): boolean => /\d/.test(lineOf(other));
  if (!row.next || hasData(row) || !hasData(row.next)) return false;
  return columnHeadings(row.next).flat().includes(lineOf(cells[0]!));
}

/** A few more of the same cards under a heading of their own, after a list that has none, are offered beside it. */
function withoutAppendix(members: readonly Element[]): readonly Element[] {
  const heads = members.map(firstOf);
  const start = heads.findIndex(
    (head, at) => at > heads.length / 2 && head.parent !== heads[at - 1]!.parent && head.parent === heads.at(-1)!.parent,
  );
  if (start < 0) return members;
  const { page } = heads[0]!;
  const heading = page.elements.slice(members[start - 1]!.end, heads[start]!.index).find(isHeading);
  const isMember = withinAny(page, members);
  const isPeer = (before: Element): boolean => before.tag === heading?.tag && !inFrame(before) && !isMember(before);
  const isSection = page.elements.slice(0, heads[start - 1]!.index).some(isPeer);
  return heading && !isSection ? members.slice(0, start) : members;
}

/** Where every member looks like an advert, adverts are what the page lists. */
export function genuine(group: readonly Element[]): readonly Element[] {
  const members = withoutAppendix(group.filter((member) => !isHeader(member)));
  const plain = members.filter((member) => !isAdvert(member));
  return plain.length >= members.length / 3 ? plain : members;
}

/** Replies within a comment are records like it. */
export function withNested(roots: readonly Element[]): readonly Element[] {
  const kinds = new Set(roots.map(signatureOf).filter((signature) => signature.includes(".")));
  const isReply = (inner: Element, root: Element): boolean =>
    kinds.has(signatureOf(inner)) &&
    inner.children.length > 1 &&
    signatureOf(childElements(inner)[0] ?? inner) === signatureOf(childElements(root)[0]!);
  return roots.flatMap((root) => [root, ...descendants(root).filter((inner) => isReply(inner, root))]);
}

/** Those that have a fair part of what most have. The others are headings, totals and banners. */
export function wellFilled(roots: readonly Element[], columns: readonly Column[]): Element[] {
  const usual = columns.filter(({ marks }) => marks.size >= 0.7 * roots.length);
  return roots.filter((_, record) => usual.filter(({ marks }) => marks.has(record)).length > Math.min(1, 0.4 * usual.length));
}
