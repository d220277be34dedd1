import { groupBy } from "../common/collections.ts";
import type { Element, Page } from "../dom/tree.ts";
import { headlineOf } from "../page/headline.ts";
import { holderOf, wholeText } from "../workbench/reading.ts";
import { isBlank, matchesOf, rowsOf, type Cell, type Moment } from "../workbench/result.ts";
import { cellText, coverageOf, selectorOf, tablesOf, type Table } from "../workbench/views.ts";
import {
  fieldsOf,
  isRepeated,
  labelOf,
  spotsOn,
  VALUE_TYPES,
  type Field,
  type Key,
  type List,
  type Located,
  type Spot,
} from "../workbench/work.ts";
import { crawlViewOf } from "./crawling.ts";
import type { CellView, FieldView, KeyView, ListView, PageView, RowView, Saving, State, TableView } from "./protocol.ts";
import type { Asked } from "./steps.ts";
import type { Studio } from "./studio.ts";

const MAX_CELL_LENGTH = 300;
/** The id of the table in which each row is a page. */
const PAGE_TABLE = 0;

export function nodesOf(elements: readonly Element[]): number[] {
  return elements.map(({ index }) => index);
}

function isOwn({ implied }: Spot): boolean {
  return !implied;
}

function nodesOn(page: Page | undefined, spots: readonly Spot[]): number[] {
  return page ? nodesOf(spotsOn(page, spots).map(({ element }) => element)) : [];
}

function keyView(moment: Moment, page: Page | undefined, located: Located): KeyView {
  const { key, list = key } = located;
  const { filled, total } = coverageOf(moment, located);
  return {
    id: key.id,
    name: labelOf(key),
    selector: selectorOf(moment, located),
    filled,
    total,
    table: isRepeated(list) ? list.id : PAGE_TABLE,
    matches: page ? nodesOf(matchesOf(moment.result, located, page)) : [],
    rejected: nodesOn(page, key.rejected.filter(isOwn)),
  };
}

function fieldView(moment: Moment, page: Page | undefined, field: Field, list?: List): FieldView {
  const { type, many, attribute, marks } = field;
  const read = marks.length > 0 || !page ? [] : matchesOf(moment.result, { key: field, list }, page);
  const spots = [...marks, ...read.slice(0, 1).map((element): Spot => ({ element }))];
  const last = spots.at(-1);
  const offered = new Set(["href", "src", attribute ?? [], last?.element.attrs.map(({ name }) => name.toLowerCase()) ?? []].flat());
  return {
    ...keyView(moment, page, { key: field, list }),
    kind: "field",
    type,
    many,
    attribute,
    attributes: [...offered].filter((name) => name === attribute || (last && spots.every(({ element }) => holderOf(element, name)))),
    example: last ? (last.part ?? wholeText(last.element, attribute)) : "",
    marks: nodesOn(page, marks.filter(isOwn)),
  };
}

function viewOfKey(moment: Moment, page: Page | undefined, key: Key): FieldView | ListView {
  if (key.kind === "field") return fieldView(moment, page, key);
  return { ...keyView(moment, page, { key }), kind: "list", fields: key.fields.map((field) => fieldView(moment, page, field, key)) };
}

/** The pages, named without the folder or the site that they all share. */
function pageViews(studio: Studio, { work: { pages, keys } }: Moment): PageView[] {
  let folder = pages[0]?.name.replace(/[^/\\]*$/, "") ?? "";
  while (folder !== "" && !pages.every(({ name }) => name.startsWith(folder) && name !== folder)) {
    folder = folder.slice(0, -1).replace(/[^/\\]*$/, "");
  }
  const marks = keys.flatMap(fieldsOf).flatMap((field) => field.marks.filter(isOwn));
  return pages.map((page) => ({ id: studio.idOf(page), name: page.name.slice(folder.length), marks: spotsOn(page, marks).length }));
}

/** Save writes both schemas, so the work is saved only when both are. */
function savingOf({ main, detail }: Studio): Saving {
  const pending = [main.saving, detail.saving].find(({ state }) => state === "conflict" || state === "unsaved");
  return pending?.state === "conflict" ? pending : { ...main.saving, state: pending?.state ?? main.saving.state };
}

/** The work as the client shows it, with the elements of one page. */
export function stateOf({ studio, desk, page }: Omit<Asked, "signal">): Omit<State, "frames"> {
  const { bench } = desk;
  const [list, detail] = studio.desks.map((each) => each.bench.work.pages[0]);
  return {
    revision: studio.revision,
    pages: pageViews(studio, bench),
    page: page && studio.idOf(page),
    headline: page && headlineOf(page)?.index,
    sides: list && detail && { list: studio.idOf(list), detail: studio.idOf(detail), shown: desk === studio.main ? "list" : "detail" },
    keys: bench.work.keys.map((key) => viewOfKey(bench, page, key)),
    types: VALUE_TYPES,
    tables: tablesOf(bench).map(({ list: key, rows }) => ({
      id: key?.id ?? PAGE_TABLE,
      name: key ? labelOf(key) : "Per page",
      rows: rows.length,
    })),
    kdl: bench.result.kdl,
    news: studio.news,
    canUndo: bench.canUndo,
    canRedo: bench.canRedo,
    saving: savingOf(studio),
    crawl: crawlViewOf(studio),
  };
}

function cellView({ value, elements }: Cell): CellView {
  return { text: isBlank(value) && value !== false ? null : cellText(value).slice(0, MAX_CELL_LENGTH), node: elements[0]?.index };
}

export function tableWithId(moment: Moment, id: number): Table | undefined {
  return tablesOf(moment).find(({ list }) => (list?.id ?? PAGE_TABLE) === id);
}

/** Every row of a table, and one without cells for each page that gives none. */
export function tableOf({ studio, desk: { bench } }: Asked, id: number): TableView {
  const { list, fields = [], rows = [] } = tableWithId(bench, id) ?? {};
  const byPage = groupBy(rows, ({ page }) => page);
  const rowsOn = (page: Page): RowView[] => {
    const records = list ? rowsOf(bench.result, list, page) : [];
    const own = byPage.get(page) ?? [{ cells: [] }];
    return own.map(({ cells }, at) => ({ page: studio.idOf(page), node: records[at]?.elements[0]?.index, cells: cells.map(cellView) }));
  };
  return { id, columns: fields.map((field) => field.id), rows: fields.length > 0 ? bench.work.pages.flatMap(rowsOn) : [] };
}
