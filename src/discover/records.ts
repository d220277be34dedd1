import { regionOf } from "../dom/prominence.ts";
import { columnHeadings, isCell } from "../dom/table.ts";
import { childElements, descendants, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { firstMarks, valuesOf, type Column } from "./column.ts";
import { columnsOf } from "./columns.ts";
import { lineOf, linkShare, sizeOf, withinAny } from "./content.ts";
import { areFactRows } from "./facts.ts";
import { inFrame } from "./frame.ts";
import { repeatedGroups } from "./groups.ts";
import { hasRole, signatureOf } from "./markup.ts";
import { ranked, share, spread, sum } from "./tally.ts";
import { isWorded, typeOf } from "./values.ts";

export interface Records {
  readonly roots: readonly Element[];
  readonly columns: readonly Column[];
  /** The records with the adverts, headers and totals among them. */
  readonly extent: readonly Element[];
  readonly score: number;
}

interface Rated {
  readonly all: readonly Element[];
  readonly group: readonly Element[];
  readonly quality: number;
}

/** So many groups get a close look, each through so many of its members. */
const FINALISTS = 14;
const SAMPLE = 40;
const MAX_COLUMNS = 24;
/** More labelled rows than this are a glossary, whose terms are data. */
const MAX_FACTS = 80;
/** What is left of a score for each sign of a menu or a layout: bare links, short ones, submenus or inputs, cells, a hidden panel. */
const DOUBT = 0.35;
const ADVERT_WORDS = /^(ads?|advert|advertisement|sponsored|promoted)$/;
const ADVERT_LABELS = /^(ad|advertisement|sponsored|promoted|anzeige|gesponsert|annonce|sponsorisé|publicité|patrocinado|anuncio|реклама|广告|広告)$/i;

/** A record, or the head of one that spans siblings. */
export function firstOf(root: Element): Element {
  return isStandIn(root) ? childElements(root)[0]! : root;
}

function isAdvert(root: Element): boolean {
  return hasRole(root, ADVERT_WORDS) || descendants(root).some((inner) => sizeOf(inner) > 0 && sizeOf(inner) < 14 && !isCell(inner) && ADVERT_LABELS.test(lineOf(inner)));
}

/** A first row of plain cells is a header when it has no digit and no link, and the rows below do. */
function isHeader(row: Element): boolean {
  if (row.tag !== "tr") return false;
  const cells = childElements(row).filter((cell) => sizeOf(cell) > 0);
  if (row.parent?.tag !== "tbody" || cells.every(({ tag }) => tag === "th")) return true;
  const hasData = (other: Element): boolean => /\d/.test(lineOf(other));
  return row.next !== undefined && columnHeadings(row.next).flat().includes(cells[0] ? lineOf(cells[0]) : "") && !hasData(row) && hasData(row.next);
}

/** Where every member looks like an advert, adverts are what the page lists. */
function genuine(group: readonly Element[]): readonly Element[] {
  const members = group.filter((member) => !isHeader(member));
  const plain = members.filter((member) => !isAdvert(member));
  return plain.length >= members.length / 3 ? plain : members;
}

function repeats(column: Column, earlier: Column): boolean {
  const same = [...column.marks].filter(([record, [mark]]) => earlier.marks.get(record)?.[0]?.value === mark!.value);
  return same.length >= 0.9 * column.marks.size && column.reads === earlier.reads;
}

/** A table's cell is data even when all rows agree; elsewhere such a text is a label or a button, unless few records have it. */
function informs(column: Column, records: number): boolean {
  const values = valuesOf(column);
  if (!values.some(isWorded)) return false;
  if (new Set(values).size > 1) return true;
  if (column.reads !== "text") return false;
  const { element } = firstMarks(column)[0]!;
  return column.label !== undefined || (isCell(element) && element.end === element.index + 1) || /\d/.test(values[0]!) || (values.length <= 0.7 * records && ![element, element.parent!].some(({ tag }) => tag === "a" || tag === "button"));
}

function usefulColumns(roots: readonly Element[]): Column[] {
  const all = columnsOf(roots).filter((column) => informs(column, roots.length));
  const kept: Column[] = [];
  for (const column of ranked(all, ({ marks }) => marks.size)) if (kept.length < MAX_COLUMNS && !kept.some((earlier) => repeats(column, earlier))) kept.push(column);
  return all.filter((column) => kept.includes(column));
}

/** Those that have a fair part of what most have. The others are headings, totals and banners. */
function wellFilled(roots: readonly Element[], columns: readonly Column[]): Element[] {
  const usual = columns.filter(({ marks }) => marks.size >= 0.7 * roots.length);
  return roots.filter((_, record) => usual.filter(({ marks }) => marks.has(record)).length > Math.min(1, 0.4 * usual.length));
}

/** Text counts for less as a record grows, so that two halves of a layout do not beat twenty short rows. */
function bulk(group: readonly Element[]): number {
  return sum(group, (member) => Math.min(sizeOf(member), 2000) ** 0.8) * Math.log2(Math.min(group.length, 30)) ** 0.5;
}

/** Paragraphs and the sections of an article repeat too, but have no link, date or price in the same place each time. */
function isProse(roots: readonly Element[], steady: readonly Column[]): boolean {
  const first = firstOf(roots[0]!);
  const anchored = steady.some((column) => column.reads === "link" || column.label !== undefined || share(valuesOf(column), (value) => typeOf(value) !== undefined) > 0.7);
  return !anchored && first.tag !== "tr" && (first.tag === "p" || sum(roots, sizeOf) / roots.length > (roots[0] === first && roots.length > 3 ? 600 : 150));
}

function isFormRow(root: Element): boolean {
  return linkShare(root) === 0 && descendants(root).some(({ tag }) => tag === "label");
}

function isSubmenu(root: Element): boolean {
  return share(descendants(root).filter(({ tag }) => tag === "li"), (item) => linkShare(item) > 0.9) > 0.7 && linkShare(root) > 0.6;
}

/** How much the members read as records: several columns that vary, are well filled, and hold most of the text. */
function quality(group: readonly Element[]): number {
  const roots = spread(group, SAMPLE);
  const columns = usefulColumns(roots).filter((column) => new Set(valuesOf(column)).size > 1);
  const steady = columns.filter(({ marks }) => marks.size >= 0.75 * roots.length);
  if (steady.length < 2 || isProse(roots, steady) || (group.length < MAX_FACTS && areFactRows(roots))) return 0;
  const texts = columns.filter(({ reads, marks }) => (reads === "text" || reads === "list") && marks.size >= roots.length / 2);
  const width = sum(columns, ({ reads, marks }) => (marks.size / roots.length) ** 2 * (reads === "text" ? 1 : 0.5));
  const read = Math.min(1, sum(texts, (column) => valuesOf(column).join("").replace(/\s/g, "").length) / sum(roots, sizeOf));
  const doubts = [width < 1.8, width < 1.8 && sum(roots, sizeOf) / roots.length < 20, share(roots, (root) => isSubmenu(root) || isFormRow(root)) > 0.3, isCell(roots[0]!), regionOf(firstOf(roots[0]!)) === "hidden"];
  return (Math.min(width, 5) * read) ** 1.5 * DOUBT ** doubts.filter(Boolean).length;
}

function isContent(group: readonly Element[]): boolean {
  return share(spread(group, SAMPLE), (member) => inFrame(firstOf(member))) < 0.8;
}

/** Replies within a comment are records like it. */
function withNested(roots: readonly Element[]): readonly Element[] {
  const kinds = new Set(roots.map(signatureOf).filter((signature) => signature.includes(".")));
  const isReply = (inner: Element, root: Element): boolean => kinds.has(signatureOf(inner)) && inner.children.length > 1 && signatureOf(childElements(inner)[0] ?? inner) === signatureOf(childElements(root)[0]!);
  return roots.flatMap((root) => [root, ...descendants(root).filter((inner) => isReply(inner, root))]);
}

/** A row of a grid has several columns too, but its cards are the records. */
function wraps(outer: Rated, inner: Rated): boolean {
  if (inner.group.length < 1.5 * outer.group.length || inner.quality < 0.45 * Math.min(outer.quality, 8)) return false;
  const isWithin = withinAny(outer.group[0]!.page, outer.group);
  return sum(inner.group.filter((member) => isWithin(firstOf(member))), sizeOf) > 0.8 * sum(outer.group, sizeOf);
}

/** The page's main list of records, if it has one. */
export function mainRecords(page: Page): Records | undefined {
  const promise = (group: readonly Element[]): number => bulk(group) * Math.min(4, sum(group, ({ index, end }) => end - index) / group.length);
  const rated = ranked(repeatedGroups(page).filter(isContent), promise).slice(0, FINALISTS).flatMap((all): Rated[] => {
    const group = withNested(genuine(all));
    return group.length > 1 ? [{ all, group, quality: quality(group) }] : [];
  }).filter((candidate) => candidate.quality > 0);
  const scoreOf = (candidate: Rated): number => bulk(candidate.group) * candidate.quality;
  const [best] = ranked(rated.filter((outer) => !rated.some((inner) => wraps(outer, inner))), scoreOf);
  if (!best) return undefined;
  const found = usefulColumns(best.group);
  const roots = wellFilled(best.group, found);
  const columns = roots.length === best.group.length ? found : usefulColumns(roots);
  return roots.length > 1 && columns.length > 0 ? { roots, columns, extent: best.all, score: scoreOf(best) } : undefined;
}
