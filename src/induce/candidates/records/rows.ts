// Records that a page does not write as rows: the columns of a table, groups of cells side by side, and lines of text.
import { memo } from "../../../dom/memo.ts";
import { cellsIn, repeatsAfter } from "../../../dom/rows/grids.ts";
import { isPreformatted } from "../../../dom/rows/lines.ts";
import { columnHeadings } from "../../../dom/table.ts";
import { blockText, textOf } from "../../../dom/text.ts";
import { ancestors, contains, overlaps, type Element } from "../../../dom/tree.ts";
import { locate, valueOf } from "../../../locate/occurrences/occurrences.ts";
import { applyOps } from "../../../schema/apply.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { feature } from "../../../weights/features.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import type { InductionContext } from "../../task.ts";
import { itemsAmong } from "../lists/judge.ts";
import { listCandidates, type ListCandidate, type MemberSeed } from "../lists/members.ts";
import { holdersOf } from "./extents.ts";
import type { LocatedList, LocatedRecord, RecordsTask } from "./located.ts";

const MAX_BOXES = 3;
const WIDTHS = [2, 3, 4, 5, 6, 7, 8];
const SEPARATORS = ["|", "\t", ";", " · ", " • ", " – ", " — ", " - ", " / ", ", "];

function asRows(form: string, props?: Op["props"]): Op {
  return { ...op("as-rows", form), ...(props && { props }) };
}

function rowsIn(box: Element, ops: readonly Op[]): Element[] {
  return (applyOps(ops, box) ?? []) as Element[];
}

/** A row is a copy, so a marked value counts as typed. */
function holdsRecord(row: Element, record: LocatedRecord | undefined, { site }: InductionContext): boolean {
  return record?.every(({ wanted }) => locate(valueOf(wanted), row, site).length > 0) === true;
}

/** The rows that are the example's records, if each has one of its own. */
function exampleRowsIn(rows: readonly Element[], { records }: LocatedList, context: InductionContext): readonly Element[] | undefined {
  return rows.length > 1 ? itemsAmong(rows, records.length, (row, item) => holdsRecord(row, records[item], context)) : undefined;
}

/** The elements that could hold the records: the smallest that holds the first, and for a part of a table or a line also what is round it. */
function boxesOf({ records: [first = []], scope }: LocatedList): Element[] {
  const boxes = holdersOf(first, scope).flatMap((holder) => {
    const table = /^(?:tr|tbody|thead)$/.test(holder.tag) ? ancestors(holder).find(({ tag }) => tag === "table") : undefined;
    return table ?? [holder, ...ancestors(holder).slice(0, 1)];
  });
  return [...new Set(boxes)].filter((box) => box.index > scope.index).slice(0, 2 * MAX_BOXES);
}

function lineForms(box: Element, { records: [first = []] }: LocatedList): Op[] {
  if (!isPreformatted(box) && !box.children.some((child) => child.type === "element" && child.tag === "br")) return [];
  const values = first.map(({ wanted }) => String(valueOf(wanted)));
  const valuesIn = (line: string): number => values.filter((value) => line.includes(value)).length;
  const line = (isPreformatted(box) ? textOf(box) : blockText(box))
    .split("\n")
    .reduce((best, other) => (valuesIn(other) > valuesIn(best) ? other : best));
  const between = values.reduce((rest, value) => rest.replace(value, ""), line);
  const parts = (mark: string): number => between.split(mark).length;
  const separator = SEPARATORS.find((mark) => parts(mark) >= Math.max(2, values.length) && !values.some((value) => value.includes(mark)));
  return [...(separator === undefined ? [] : [asRows("lines", { separator })]), asRows("lines")];
}

/** Records stand side by side where the headings repeat, or where one row holds two of the examples' records. */
function groupForms(box: Element, { records: [first = [], second] }: LocatedList): Op[] {
  const lines = cellsIn(box);
  const isIn = (line: (typeof lines)[number], record: LocatedRecord): boolean =>
    record.every(({ elements }) => elements.some((element) => line.some((cell) => cell && contains(cell, element))));
  const own = lines.find((line) => isIn(line, first)) ?? [];
  const headed = WIDTHS.filter((width) => lines.slice(0, 3).some((line) => repeatsAfter(line, width)));
  // The last group may lack the empty cell that parts the others.
  const fitting = WIDTHS.filter((width) => own.length > width && [0, width - 1].includes(own.length % width));
  const widths = headed.length === 0 && box.tag === "table" && second && isIn(own, second) ? fitting : headed.slice(0, 1);
  return widths.flatMap((width) => [asRows("groups", { width }), asRows("groups", { width, down: true })]);
}

/** Records are columns only where a record has its values in several rows. */
function columnForms(box: Element, { records: [first = []], scope }: LocatedList): Op[] {
  const isAcrossRows = holdersOf(first, scope).every((holder) => holder === box || /^(?:tbody|thead)$/.test(holder.tag));
  return isAcrossRows && cellsIn(box).length > 1 ? [asRows("columns"), asRows("columns", { labels: false })] : [];
}

/** Lines above the records that have no figure, where those all have one, are an introduction or a link back. */
function withoutIntroduction(form: Op, rows: readonly Element[], exampleRows: readonly Element[]): Op[] {
  const hasFigure = (row: Element | undefined): boolean => row !== undefined && /\d/.test(textOf(row));
  const isIntroduced = form.args[0] === "lines" && exampleRows.every(hasFigure) && !hasFigure(rows[0]);
  return isIntroduced ? [form, block("filter", op("text-re", "\\d"))] : [form];
}

/** The operations that turn a box into the example's records. Of several forms, one that puts the examples first is preferred. */
function readingOf(box: Element, list: LocatedList, context: InductionContext): Op[] | undefined {
  const readings = [...lineForms(box, list), ...groupForms(box, list), ...columnForms(box, list)].flatMap((form) => {
    const rows = rowsIn(box, [form]);
    const exampleRows = exampleRowsIn(rows, list, context);
    return exampleRows
      ? { ops: withoutIntroduction(form, rows, exampleRows), opensList: exampleRows.every((row, at) => row === rows[at]) }
      : [];
  });
  return (readings.find(({ opensList }) => opensList) ?? readings[0])?.ops;
}

/** The boxes are a list of their own, of which each example shows one. It goes on in another box only if that has the same headings. */
async function candidatesIn(box: Element, ops: Op[], task: RecordsTask, context: InductionContext): Promise<ListCandidate[]> {
  const headingsOf = memo((element: Element) => rowsIn(element, ops).slice(0, 1).flatMap(columnHeadings).flat().join());
  const boxesIn = (list: LocatedList): Element[] => boxesOf(list).filter((other) => exampleRowsIn(rowsIn(other, ops), list, context));
  const scope = task.examples[0]?.scope ?? box.page.document;
  const seed: MemberSeed = {
    goal: box,
    scope,
    features: [feature("builtRows"), ...placeFeatures(box, scope)],
    holders: task.examples.map((list, at) => (list.records.length === 0 ? [] : [new Set(at === 0 ? [box] : boxesIn(list))])),
    likeness: (other, model) => (!overlaps(other, model) && headingsOf(model) !== "" && headingsOf(other) === headingsOf(model) ? 1 : -1),
    readOps: () => ops,
  };
  const ofBoxes = { ...task, examples: task.examples.map((list) => ({ scope: list.scope, data: [] })) };
  // What the user rejected is a row, and no reason to leave out its box.
  const found = await listCandidates(ofBoxes, [seed], { ...context, rejected: undefined });
  return found.map((candidate) => ({
    ...candidate,
    isExampleItem: (row, example, item) => holdsRecord(row, task.examples[example]?.records[item], context),
  }));
}

/** Candidates that find the box round the records, and build rows from it. */
export async function builtRowCandidates(task: RecordsTask, context: InductionContext): Promise<ListCandidate[]> {
  const [list] = task.examples;
  // Records of one value each do not show whether they are rows or columns.
  if (!list || (list.records[0]?.length ?? 0) < 2) return [];
  for (const box of boxesOf(list)) {
    const ops = readingOf(box, list, context);
    if (ops) return candidatesIn(box, ops, task, context);
  }
  return [];
}
