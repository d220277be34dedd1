import { columnHeadings, isCell } from "../dom/table.ts";
import { childElements, descendants, type Element, type Page } from "../dom/tree.ts";
import { columnsOf, valuesOf, type Column } from "./columns.ts";
import { inFrame, lineOf, sizeOf } from "./content.ts";
import { repeatedGroups } from "./groups.ts";
import { ranked, share, spread, sum } from "./tally.ts";
import { wordsOf } from "./words.ts";

export interface Records {
  readonly roots: readonly Element[];
  readonly columns: readonly Column[];
  readonly score: number;
}

/** So many groups get a close look, each through so many of its members. */
const FINALISTS = 14;
const SAMPLE = 40;
const MAX_COLUMNS = 24;
const ADVERT_WORDS = /^(ads?|advert|advertisement|sponsored|promoted)$/;
const ADVERT_LABELS = /^(ad|advertisement|sponsored|promoted|anzeige|gesponsert|annonce|sponsorisé|publicité|patrocinado|anuncio|реклама|广告|広告)$/i;

function isAdvert(root: Element): boolean {
  return wordsOf(root).some((word) => ADVERT_WORDS.test(word)) || descendants(root).some((inner) => sizeOf(inner) > 0 && sizeOf(inner) < 14 && !isCell(inner) && ADVERT_LABELS.test(lineOf(inner)));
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
  if (new Set(values).size > 1) return true;
  if (column.reads !== "text") return false;
  const { element } = [...column.marks.values()][0]![0]!;
  return column.label !== undefined || (isCell(element) && element.end === element.index + 1) || /\d/.test(values[0]!) || (values.length <= 0.7 * records && element.tag !== "a" && element.parent?.tag !== "a");
}

function usefulColumns(roots: readonly Element[]): Column[] {
  const all = columnsOf(roots).filter((column) => informs(column, roots.length));
  const kept: Column[] = [];
  for (const column of ranked(all, ({ marks }) => marks.size)) if (kept.length < MAX_COLUMNS && !kept.some((earlier) => repeats(column, earlier))) kept.push(column);
  return all.filter((column) => kept.includes(column));
}

/** Those that have at least half of what most have. The others are headings, totals and banners. */
function wellFilled(roots: readonly Element[], columns: readonly Column[]): Element[] {
  const usual = columns.filter(({ marks }) => marks.size >= 0.7 * roots.length);
  return roots.filter((_, record) => usual.length > 0 && share(usual, ({ marks }) => marks.has(record)) > 0.4);
}

/** Text counts for less as a record grows, so that two halves of a layout do not beat twenty short rows. */
function bulk(group: readonly Element[]): number {
  return sum(group, (member) => Math.min(sizeOf(member), 2000) ** 0.8 * (inFrame(member) ? 0.1 : 1)) * Math.log2(Math.min(group.length, 30)) ** 0.5;
}

/** How much the members read as records: several columns that vary, are well filled, and hold most of the text. */
function quality(group: readonly Element[]): number {
  const roots = spread(group, SAMPLE);
  const columns = usefulColumns(roots).filter((column) => new Set(valuesOf(column)).size > 1);
  const weight = (column: Column): number => (column.marks.size / roots.length) ** 2 * (column.reads === "link" ? 0.5 : 1);
  const width = sum(columns, weight);
  const read = sum(columns.filter(({ reads, marks }) => (reads === "text" || reads === "list") && marks.size >= roots.length / 2), (column) => valuesOf(column).join("").replace(/\s/g, "").length);
  return Math.min(width, 5) ** 1.5 * (width < 1.8 ? 0.3 : 1) * Math.min(1, read / sum(roots, sizeOf)) * (isCell(roots[0]!) ? 0.5 : 1);
}

/** The page's main list of records, if it repeats anything. */
export function mainRecords(page: Page): Records | undefined {
  const promise = (group: readonly Element[]): number => bulk(group) * Math.min(4, sum(group, ({ index, end }) => end - index) / group.length);
  const finalists = ranked(repeatedGroups(page), promise).slice(0, FINALISTS).map(genuine).filter(({ length }) => length > 1);
  const [best] = ranked(finalists.map((group) => ({ group, score: bulk(group) * quality(group) })), ({ score }) => score);
  if (!best?.score) return undefined;
  const found = usefulColumns(best.group);
  const roots = wellFilled(best.group, found);
  return roots.length < 2 ? undefined : { roots, columns: roots.length === best.group.length ? found : usefulColumns(roots), score: best.score };
}
