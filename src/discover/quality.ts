import { share, spread, sum } from "../common/collections.ts";
import { regionOf } from "../page/boilerplate.ts";
import { isCell } from "../dom/table.ts";
import { descendants, type Element } from "../dom/tree.ts";
import { valuesOf, type Column } from "./column.ts";
import { linkShare, sizeOf } from "./content.ts";
import { areFactRows } from "./facts.ts";
import { inFrame } from "./frame.ts";
import { firstOf } from "./groups.ts";
import { usefulColumns } from "./useful-columns.ts";
import { typeOf } from "./values.ts";

/** A group is judged by so many of its members. */
const SAMPLE = 40;
/** More labelled rows than this are a glossary, whose terms are data. */
const MAX_FACTS = 80;
/** What is left of a score for each sign of a menu or a layout: bare links, short ones, submenus or inputs, cells, a hidden panel. */
const DOUBT = 0.35;

export function isContent(group: readonly Element[]): boolean {
  return share(spread(group, SAMPLE), (member) => inFrame(firstOf(member))) < 0.8;
}

/** Text counts for less as a record grows, so that two halves of a layout do not beat twenty short rows. */
export function bulk(group: readonly Element[]): number {
  return sum(group, (member) => Math.min(sizeOf(member), 2000) ** 0.8) * Math.log2(Math.min(group.length, 30)) ** 0.5;
}

/** Paragraphs and the sections of an article repeat too, but have no link, date or price in the same place each time. */
function isProse(roots: readonly Element[], steady: readonly Column[]): boolean {
  const first = firstOf(roots[0]!);
  const anchored = steady.some(
    (column) =>
      column.reads === "link" || column.label !== undefined || share(valuesOf(column), (value) => typeOf(value) !== undefined) > 0.7,
  );
  if (anchored || first.tag === "tr") return false;
  const longest = roots[0] === first && roots.length > 3 ? 600 : 150;
  return first.tag === "p" || sum(roots, sizeOf) / roots.length > longest;
}

function isFormRow(root: Element): boolean {
  return linkShare(root) === 0 && descendants(root).some(({ tag }) => tag === "label");
}

function isSubmenu(root: Element): boolean {
  const items = descendants(root).filter(({ tag }) => tag === "li");
  return share(items, (item) => linkShare(item) > 0.9) > 0.7 && linkShare(root) > 0.6;
}

/** How much the members read as records: several columns that vary, are well filled, and hold most of the text. */
export function quality(group: readonly Element[]): number {
  const roots = spread(group, SAMPLE);
  const columns = usefulColumns(roots).filter((column) => new Set(valuesOf(column)).size > 1);
  const steady = columns.filter(({ marks }) => marks.size >= 0.75 * roots.length);
  if (steady.length < 2 || isProse(roots, steady) || (group.length < MAX_FACTS && areFactRows(roots))) return 0;
  const texts = columns.filter(({ reads, marks }) => (reads === "text" || reads === "list") && marks.size >= roots.length / 2);
  const width = sum(columns, ({ reads, marks }) => (marks.size / roots.length) ** 2 * (reads === "text" ? 1 : 0.5));
  const read = Math.min(1, sum(texts, (column) => valuesOf(column).join("").replace(/\s/g, "").length) / sum(roots, sizeOf));
  const doubts = [
    width < 1.8,
    width < 1.8 && sum(roots, sizeOf) / roots.length < 20,
    share(roots, (root) => isSubmenu(root) || isFormRow(root)) > 0.3,
    isCell(roots[0]!),
    regionOf(firstOf(roots[0]!)) === "hidden",
  ];
  return (Math.min(width, 5) * read) ** 1.5 * DOUBT ** doubts.filter(Boolean).length;
}
