import { groupBy } from "../common/collections.ts";
import { member } from "../common/json.ts";
import { commonAncestor, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { leavesOf } from "../induce/data.ts";
import type { Example, ExampleData } from "../induce/types.ts";
import { Mark } from "../locate/mark.ts";
import { innermost } from "../page/content.ts";
import { isList } from "../schema/tree.ts";
import { recordsFor } from "./spots.ts";
import { membersAround, type Records } from "./places.ts";
import { markOf } from "./reading.ts";
import { isBlank, rowsOf, type Result, type Row } from "./result.ts";
import { allKeys, pathOf, spotsOf, spotsOn, type Answer, type Field, type Key, type List, type Spot } from "./work.ts";

/** What the inducer is told about one top-level key. */
export interface Lesson {
  readonly examples: readonly Example[];
  readonly rejected: ReadonlyMap<string, readonly Element[]>;
  readonly signs: ReadonlyMap<string, readonly Element[]>;
  readonly chosen: ReadonlyMap<string, string>;
  readonly relearn: ReadonlySet<string>;
}

/** A key, what has changed in it, and what the schema gave before that. */
export interface Revision {
  readonly key: Key;
  /** The ids of the key and of those of its fields that are to be learnt again. */
  readonly changed: ReadonlySet<number>;
  readonly pages: readonly Page[];
  readonly earlier: Result;
  /** Whether to tell the inducer where the page model sees the records. */
  readonly isGuided?: boolean;
}

type Values = Record<string, ExampleData>;

/** A list is learnt from at least so many records, and a flag from so many places without it. */
const ENOUGH = 2;

/** What the user has said of a field in one record or on one page. A rejection without a mark says that there is no value. */
function said(field: Field, isHere: (spot: Spot) => boolean): ExampleData | undefined {
  const marks = field.marks.filter(isHere).sort((a, b) => a.element.index - b.element.index);
  const isRejected = field.rejected.some(isHere);
  if (field.type === "flag") return marks.length > 0 || (isRejected ? false : undefined);
  const values = marks.map((spot) => markOf(field, spot));
  if (field.many) return values.length > 0 ? values : undefined;
  return values[0] ?? (isRejected ? null : undefined);
}

function lacks(row: Row | undefined, field: Field): boolean {
  const cell = row?.cells.get(field.id);
  return cell !== undefined && isBlank(cell.value);
}

/** What the schema reads for a field in a record, as if the user had marked it. */
function reading(field: Field, row: Row): ExampleData | undefined {
  const { value = null, elements = [] } = row.cells.get(field.id) ?? {};
  const values = isList(value) ? value : [value];
  const marks = values.flatMap((item, at) => {
    const element = elements[at] ?? elements[0];
    const isOwn = element && row.elements.some((own) => contains(own, element));
    return isOwn && (typeof item === "string" || typeof item === "number") ? new Mark(element, item, field.attribute) : [];
  });
  return field.many && marks.length > 0 ? marks : marks[0];
}

function fieldExamples({ pages, earlier }: Revision, field: Field): Example[] {
  const told = pages.flatMap((page) => {
    const data = said(field, ({ element }) => element.page === page);
    return data === undefined ? [] : { page, data };
  });
  const isUntold = (page: Page): boolean => !told.some((example) => example.page === page);
  const unset = field.type === "flag" ? pages.filter((page) => isUntold(page) && lacks(rowsOf(earlier, field, page)[0], field)) : [];
  return [...told, ...unset.slice(0, ENOUGH).map((page) => ({ page, data: false }))];
}

function markedRecords(list: List, page: Page): Spot[][] {
  return [...groupBy(spotsOn(page, list.fields.flatMap(spotsOf)), ({ record }) => record).values()];
}

/** Whether each marked record is one of the schema's, so that these can stay as they are. */
function keepsRecords(revision: Revision, list: List): boolean {
  const fits = (page: Page): boolean => {
    const records = recordsFor(revision.earlier, list, page);
    const rows = markedRecords(list, page).map((spots) => new Set(spots.map(({ element }) => records.holding(element))));
    return rows.every((own) => own.size === 1 && !own.has(undefined)) && new Set(rows.flatMap((own) => [...own])).size === rows.length;
  };
  return !revision.changed.has(list.id) && revision.pages.every(fits);
}

/** The examples of a list's records on one page. */
class RecordExamples {
  readonly #revision: Revision;
  readonly #list: List;
  readonly #page: Page;
  readonly #records: Records;
  readonly #keeps: boolean;

  constructor(revision: Revision, list: List, page: Page, keeps: boolean) {
    this.#revision = revision;
    this.#list = list;
    this.#page = page;
    this.#records = recordsFor(revision.earlier, list, page);
    this.#keeps = keeps;
  }

  /** While the records stay, only the changed fields are shown, so that the others cannot change. */
  get #shown(): readonly Field[] {
    return this.#list.fields.filter(({ id }) => !this.#keeps || this.#revision.changed.has(id));
  }

  /**
   * Values that the schema reads in a record, to stand beside what the user said. One says which record is meant and where it starts.
   * When the records are learnt again, fields without marks have nothing else to be checked against.
   */
  #anchors(row: Row | undefined): Values {
    const settled = this.#list.fields.filter(({ id }) => !this.#revision.changed.has(id));
    const read = settled.flatMap((field) => {
      const data = row && reading(field, row);
      return data === undefined ? [] : { field, data };
    });
    const needed = read.filter(({ field }, at) => at === 0 || (!this.#keeps && field.marks.length === 0));
    return Object.fromEntries(needed.map(({ field, data }) => [field.name, data]));
  }

  #marked(): { row?: Row; start: number; data: Values }[] {
    const all = markedRecords(this.#list, this.#page).map((spots) => ({ spots, row: spots[0] && this.#records.around(spots[0].element) }));
    return all.flatMap(({ spots, row }) => {
      const told = this.#shown.flatMap((field) => {
        const data = said(field, (spot) => spots.includes(spot));
        return data === undefined ? [] : [[field.name, data] as const];
      });
      // A row that holds two marked records was wrong, and so are its values.
      const isSound = all.filter((other) => other.row === row).length === 1;
      const data = { ...this.#anchors(isSound ? row : undefined), ...Object.fromEntries(told) };
      return told.length > 0 ? { row, start: spots[0]?.element.index ?? 0, data } : [];
    });
  }

  /** In page order. `wanted` asks for at least so many, even if the user has marked fewer. */
  items(wanted: number): Values[] {
    const items = this.#marked();
    const rejected = spotsOn(this.#page, this.#list.rejected).map(({ element }) => this.#records.around(element));
    const add = (row: Row, data: Values): void => {
      const [known, anchors] = [items.find((item) => item.row === row), this.#anchors(row)];
      if (known) known.data = { ...data, ...known.data };
      else if (Object.keys(anchors).length > 0) items.push({ row, start: row.elements[0]?.index ?? 0, data: { ...anchors, ...data } });
    };
    const rows = this.#records.rows.filter((row) => !rejected.includes(row));
    for (const flag of this.#shown.filter(({ type }) => type === "flag" && items.length > 0)) {
      for (const row of rows.filter((each) => lacks(each, flag)).slice(0, ENOUGH)) add(row, { [flag.name]: false });
    }
    for (const row of rows) if (items.length < wanted) add(row, {});
    return items.sort((a, b) => a.start - b.start).map(({ data }) => data);
  }
}

/** A few marks do not show how far their record reaches, so each is given its record, where one repeat of the page holds them all. */
function guided(items: readonly Values[]): readonly Values[] {
  const marksOf = (item: Values): Mark[] => leavesOf(item).filter((leaf) => leaf instanceof Mark);
  const members = membersAround(items.flatMap((item) => marksOf(item).slice(0, 1)).map(({ element }) => element));
  const within = (item: Values, member: Element | undefined): Values[] => {
    const elements = marksOf(item).map(({ element }) => element);
    if (!member || elements.length === 0 || !elements.every((element) => contains(member, element))) return [];
    // The wrappers round a record's content stay open to the inducer.
    const record = isStandIn(member) ? member : commonAncestor([innermost(member), ...elements]);
    const placed = (data: ExampleData): ExampleData =>
      data instanceof Mark ? new Mark(data.element, data.value, data.attribute, record) : data;
    return [Object.fromEntries(Object.entries(item).map(([name, data]) => [name, Array.isArray(data) ? data : placed(data)]))];
  };
  const placed = items.flatMap((item, at) => within(item, members[at]));
  return placed.length === items.length ? placed : items;
}

function listExamples(revision: Revision, list: List, keeps: boolean): Example[] {
  const touched = revision.pages.filter((page) => spotsOn(page, spotsOf(list)).length > 0);
  const pages = touched.length > 0 ? touched : revision.pages.filter((page) => rowsOf(revision.earlier, list, page).length > 0).slice(0, 1);
  return pages.flatMap((page) => {
    const data = new RecordExamples(revision, list, page, keeps).items(keeps ? 0 : ENOUGH);
    return data.length > 0 ? { page, data: revision.isGuided && !keeps ? guided(data) : data } : [];
  });
}

/**
 * The answers that bear on a revision. One about a list says nothing of a field that was added later, so for such a field
 * the marks on its page count in its place.
 */
function answersFor({ key, changed }: Revision, keeps: boolean): readonly Answer[] {
  if (key.kind === "field") return key.answers ?? [];
  const fields = key.fields.filter(({ id }) => changed.has(id));
  return (key.answers ?? []).filter(({ page, value }) => {
    const tellsOf = ({ name }: Field): boolean => isList(value) && value.some((record) => member(record, name) !== undefined);
    const isOvertaken = fields.some((field) => !tellsOf(field) && spotsOn(page, field.marks).length > 0);
    return !isOvertaken && (!keeps || fields.some(tellsOf));
  });
}

/** The marks, rejections, answers and choices of a key, as the inducer takes them. Throws when a mark has no value of its field's type. */
export function lessonOf(revision: Revision): Lesson {
  const { key, changed } = revision;
  const keeps = key.kind === "list" && keepsRecords(revision, key);
  const answered = answersFor(revision, keeps).map(({ page, value }): Example => ({ page, data: value, complete: true }));
  const marked = key.kind === "list" ? listExamples(revision, key, keeps) : fieldExamples(revision, key);
  const examples = [...marked.filter(({ page }) => !answered.some((answer) => answer.page === page)), ...answered];
  const all = allKeys({ keys: [key] }).map((located) => ({ ...located.key, path: pathOf(located) }));
  return {
    examples: examples.map((example) => (key.name === "" ? example : { ...example, data: { [key.name]: example.data } })),
    rejected: new Map(all.map(({ path, rejected }) => [path, rejected.map(({ element }) => element)])),
    signs: new Map(all.map((each) => [each.path, each.kind === "field" ? each.marks.map(({ element }) => element) : []])),
    chosen: new Map(all.flatMap(({ path, chosen }) => (chosen === undefined ? [] : [[path, chosen]]))),
    relearn: new Set(all.filter(({ id, kind }) => (kind === "list" ? !keeps : changed.has(id))).map(({ path }) => path)),
  };
}

/** All that has been said about a key, as if it were to be learnt anew. */
export function wholeLessonOf(key: Key, pages: readonly Page[], earlier: Result): Lesson {
  return lessonOf({ key, changed: new Set([key.id]), pages, earlier, isGuided: true });
}

/** The lessons of several keys as one. Entries for one page add up. */
export function joined(lessons: readonly Lesson[]): Lesson {
  return {
    examples: lessons.flatMap(({ examples }) => examples),
    rejected: new Map(lessons.flatMap(({ rejected }) => [...rejected])),
    signs: new Map(lessons.flatMap(({ signs }) => [...signs])),
    chosen: new Map(lessons.flatMap(({ chosen }) => [...chosen])),
    relearn: new Set(lessons.flatMap(({ relearn }) => [...relearn])),
  };
}
