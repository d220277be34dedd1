import type { Page } from "../dom/tree.ts";
import { holderOf, wholeText } from "../workbench/reading.ts";
import { extractionOf, itemsOf, readsOf, reportOf } from "../workbench/result.ts";
import { cellText, pathsOf, questionOf, tablesOf, type Table } from "../workbench/views.ts";
import { hasRecords, pathOf, spotsOn, type Field, type Group } from "../workbench/work.ts";
import type { Workbench } from "../workbench/workbench.ts";
import type { FieldView, FindingView, GroupView, State, TableView } from "./protocol.ts";

const MAX_CHOICES = 4;
const MAX_ROWS = 200;
const MAX_CELL_LENGTH = 300;

function findingView({ work, result }: Workbench, page: Page, name: string, path: string): FindingView {
  const report = reportOf(result, path);
  return {
    name,
    choices: report?.choices.slice(0, MAX_CHOICES).map(({ selector, cost, reasons }) => ({ selector, cost, reasons })) ?? [],
    matches: readsOf(result, path, page).map(({ index }) => index),
    count: readsOf(result, path, page).length,
    pages: work.pages.filter((each) => readsOf(result, path, each).length > 0).length,
    risks: report?.risks ?? [],
    problems: result.diagnostics.filter(({ field }) => field === path),
  };
}

function fieldView(bench: Workbench, page: Page, group: Group, field: Field): FieldView {
  const { name, type, attribute, spots, rejected } = field;
  const last = spots.at(-1)!;
  const offered = new Set(["href", "src", ...last.element.attrs.map((attr) => attr.name.toLowerCase())]);
  return {
    ...findingView(bench, page, name, pathOf(group, field)),
    type,
    attribute,
    attributes: [...offered].filter((source) => spots.every(({ element }) => holderOf(element, source))),
    example: last.part ?? wholeText(last.element, attribute),
    marks: spotsOn(page, spots).map(({ element }) => element.index),
    rejected: spotsOn(page, rejected).map(({ element }) => element.index),
  };
}

function groupView(bench: Workbench, page: Page, group: Group): GroupView {
  const count = itemsOf(group, extractionOf(bench.result, page)).items.length;
  const records = hasRecords(group) ? { ...findingView(bench, page, group.list.name, pathOf(group)), count } : undefined;
  return { records, fields: group.fields.map((field) => fieldView(bench, page, group, field)) };
}

/** The rows of the page that is shown come first. */
function tableView({ fields, rows }: Table, pages: readonly Page[], shown: Page): TableView {
  const sorted = rows.toSorted((a, b) => Number(b.page === shown) - Number(a.page === shown));
  return {
    columns: fields.map(({ name }) => name),
    rows: sorted.slice(0, MAX_ROWS).map(({ page, cells }) => ({
      page: pages.indexOf(page),
      cells: cells.map((cell) => (cell === null ? null : cellText(cell).slice(0, MAX_CELL_LENGTH))),
    })),
    total: rows.length,
  };
}

/** The pages' names without the folder that they all share. */
function shortNames(pages: readonly Page[]): string[] {
  let folder = pages[0]!.name.replace(/[^/\\]*$/, "");
  while (!pages.every(({ name }) => name.startsWith(folder) && name !== folder)) folder = folder.slice(0, -1).replace(/[^/\\]*$/, "");
  return pages.map(({ name }) => name.slice(folder.length));
}

/** The workbench as the client shows it, with the elements of one page. */
export function stateOf(bench: Workbench, page: Page): Omit<State, "frames" | "output"> {
  const { work, result, canUndo, canRedo, unsaved } = bench;
  const paths = new Set(pathsOf(work).map(({ path }) => path));
  return {
    pages: shortNames(work.pages),
    page: work.pages.indexOf(page),
    groups: work.groups.map((group) => groupView(bench, page, group)),
    tables: tablesOf(work, result).map((table) => tableView(table, work.pages, page)),
    kdl: result.kdl,
    problems: result.diagnostics.filter(({ field }) => field === undefined || !paths.has(field)),
    question: questionOf(work, result),
    canUndo,
    canRedo,
    unsaved,
  };
}
