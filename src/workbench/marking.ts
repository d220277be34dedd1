import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { isList } from "../schema/tree.ts";
import { overlaps, Records } from "./places.ts";
import { holderOf, readingOf, spotReading, withLikePart, withPart, type Pointing } from "./reading.ts";
import { cellsOf, rowsOf, type Cell, type Edit, type Moment, type Result, type Row } from "./result.ts";
import {
  checkName,
  fieldsOf,
  freeName,
  isRepeated,
  keyNamed,
  leadOf,
  requireField,
  requireKey,
  spotsOf,
  spotsOn,
  withKey,
  type Field,
  type Key,
  type List,
  type Spot,
  type ValueType,
  type Work,
} from "./work.ts";

/** So many of its values become the marks of a written field. */
const ADOPTED = 2;

const recordsIn = memo((rows: readonly Row[]) => new Records(rows));

/** The records of a list on a page, or the items of a list of values. */
export function recordsOf({ result }: Moment, key: Key, page: Page): Records {
  return recordsIn(rowsOf(result, key, page));
}

/** The list in whose records an element stands. A list of records comes before a list of values. */
export function listAround(moment: Moment, element: Element): Key | undefined {
  const holders = moment.work.keys.filter((key) => isRepeated(key) && recordsOf(moment, key, element.page).around(element));
  return holders.find(({ kind }) => kind === "list") ?? holders[0];
}

function newRecordNumber(list: List): number {
  return Math.max(-1, ...spotsOf(list).map(({ record }) => record ?? -1)) + 1;
}

/** The number of the record that an element stands in: that of the other spots there, or a new one. */
function recordNumber(list: List, records: Records, element: Element): number {
  const row = records.around(element);
  const neighbour = row && spotsOn(element.page, list.fields.flatMap(spotsOf)).find((spot) => records.around(spot.element) === row);
  return neighbour?.record ?? newRecordNumber(list);
}

/** A cell's first values, as marks. */
function marksIn(field: Field, { value, elements }: Cell): Spot[] {
  const values = isList(value) ? value : [value];
  return values.slice(0, ADOPTED).flatMap((item, at) => {
    const element = elements[at] ?? elements[0];
    return element ? { ...spotReading(field, element, item), implied: true } : [];
  });
}

/** An answer holds a page's whole value, so whatever the user then says about that page replaces it. */
function unanswered(work: Work, id: number, page: Page): Work {
  const { key, list = key } = requireKey(work, id);
  return list.answers ? withKey(work, list.id, { ...list, answers: list.answers.filter((answer) => answer.page !== page) }) : work;
}

/** The work with more marks for a field, each numbered by the record that it stands in. */
export function withSpots(moment: Moment, id: number, spots: readonly Spot[], to: "marks" | "rejected" = "marks"): Work {
  return spots.reduce((work, spot) => {
    const { key, list } = requireField(work, id);
    const record = list && (spot.record ?? recordNumber(list, recordsFor(moment.result, list, spot.element.page), spot.element));
    return withKey(work, id, { ...key, [to]: [...key[to], { ...spot, record }] });
  }, moment.work);
}

/** A list that has only just been made from a list of values has that list's items as its records. */
export function recordsFor(result: Result, list: List, page: Page): Records {
  const all = [list, ...list.fields].map((key) => recordsIn(rowsOf(result, key, page)));
  return all.find(({ rows }) => rows.length > 0) ?? new Records([]);
}

/** A field of a written schema has no marks. Before it is learnt again, its first values become its marks, except at `apart`. */
export function withMarks(moment: Moment, id: number, apart?: Element): Work {
  const { work, result } = moment;
  const { key, list } = requireKey(work, id);
  if (key.kind === "list" || key.marks.length > 0) return work;
  const refused = [...key.rejected, ...(list?.rejected ?? [])].map(({ element }) => element).concat(apart ?? []);
  const cells = work.pages.flatMap((page) => cellsOf(result, key, list, page));
  const sound = cells.filter(
    ({ elements }) => elements.length > 0 && !refused.some((other) => elements.some((own) => overlaps(own, other))),
  );
  const spots = sound.slice(0, ADOPTED).flatMap((cell) => marksIn(key, cell));
  return withSpots(moment, id, spots);
}

function withList(work: Work, name: string, values: Field, others: readonly Field[], recordsOn: (page: Page) => Records): Work {
  const numbered = values.marks.map((spot, record) => ({ ...spot, record }));
  const lead: Field = { ...values, many: false, marks: numbered, rejected: [], chosen: undefined, answers: undefined };
  // A rejected item beside a good one was a wrong value, and not a record of its own.
  const rejected = values.rejected.filter(({ element }) => !recordsOn(element.page).around(element));
  const list: List = { kind: "list", id: work.lastId + 1, name, fields: [lead], rejected };
  const fields = [...others, lead].sort((a, b) => a.id - b.id);
  const seated = others.reduce((growing, field): List => {
    // On another page each of these fields has one mark at most, and those are taken for one record.
    const seat = (spot: Spot): Spot => {
      const records = recordsOn(spot.element.page);
      return { ...spot, record: records.around(spot.element) ? recordNumber(growing, records, spot.element) : -1 };
    };
    const joined = { ...field, marks: field.marks.map(seat), rejected: [], chosen: undefined, answers: undefined };
    return { ...growing, fields: [...growing.fields, joined] };
  }, list);
  const ordered = fields.flatMap(({ id }) => seated.fields.filter((field) => field.id === id));
  const rest = others.reduce((next, { id }) => withKey(next, id), work);
  return { ...withKey(rest, values.id, { ...seated, fields: ordered }), lastId: list.id };
}

/** When a field has become a list, the single fields that were marked inside its items make records with it. A `name` asks for records anyway. */
function gathered(work: Work, id: number, page: Page, name?: string): Work {
  const { key: values } = requireField(work, id);
  const records = new Records(spotsOn(page, values.marks).map(({ element }) => ({ elements: [element], cells: new Map() })));
  const isInside = (key: Key): key is Field =>
    key.kind === "field" && !key.many && spotsOn(page, key.marks).some(({ element }) => records.around(element));
  const others = work.keys.filter(isInside);
  return others.length > 0 || name !== undefined ? withList(work, freeName(work, name ?? "items"), values, others, () => records) : work;
}

function spotAt({ element, part, value, implied }: Pointing, attribute: string | undefined, model?: Spot): Spot {
  const spot = { element: holderOf(element, attribute) ?? element, implied };
  if (value !== undefined) return { ...spot, part: value };
  return part === undefined ? withLikePart(spot, attribute, model) : withPart(spot, attribute, part);
}

export interface Start extends Pointing {
  readonly name: string;
  readonly type?: ValueType;
  /** The id of the list, of records or of values, whose records the field joins. Without it the field is the page's own. */
  readonly inside?: number;
  /** Makes it a list of values. */
  readonly many?: boolean;
  /** Makes that list one of records, under this name. */
  readonly records?: string;
  /** More places that hold its value: other items, or other records. */
  readonly others?: readonly Pointing[];
}

/** Starts a field. A list of values that it joins becomes a list of records. */
export function startField({ name, type, inside, many = false, records, others = [], ...pointing }: Start): Edit {
  return (moment) => {
    const { page } = pointing.element;
    const reading = readingOf(pointing);
    const first = spotAt(pointing, reading.attribute);
    const spots = [first, ...others.map((other) => spotAt(other, reading.attribute, first))];
    const id = moment.work.lastId + 1;
    const field: Field = { kind: "field", id, name, ...reading, ...(type && { type }), many, marks: [], rejected: [] };
    if (inside === undefined) {
      checkName(name, moment.work.keys);
      const work = { ...moment.work, keys: [...moment.work.keys, { ...field, marks: spots }], lastId: id };
      return many ? gathered(work, id, page, records) : work;
    }
    const prepared = { ...withMarks(moment, inside), lastId: id };
    const { key: home } = requireKey(prepared, inside);
    checkName(name, fieldsOf(home));
    const listed =
      home.kind === "list"
        ? prepared
        : withList(prepared, freeName(prepared, "items", name), home, [], (on) => recordsOf(moment, home, on));
    const { key, list = key } = requireKey(listed, inside);
    const work = list.kind === "list" ? withKey(listed, list.id, { ...list, fields: [...list.fields, field] }) : listed;
    return withSpots({ ...moment, work }, id, spots);
  };
}

/** What a mark says beside the value that its field has in that record or on that page: it is right `instead`, right `too`, or in `another` record. */
export type Relation = "instead" | "too" | "another";

/** Adds a mark to a field. */
export function addMark(id: number, pointing: Pointing, relation: Relation): Edit {
  return (moment) => {
    const { page } = pointing.element;
    const { key: old, list } = requireField(moment.work, id);
    const records = list && recordsOf(moment, list, page);
    const row = records ? records.around(pointing.element) : rowsOf(moment.result, old, page)[0];
    const cell = relation === "another" ? undefined : row?.cells.get(id);
    const isHere = ({ element }: Spot): boolean =>
      element.page === page && relation !== "another" && (!records || (row !== undefined && records.around(element) === row));
    const replaces = relation === "instead" && !old.many;
    // A written field that is being corrected may be wrong everywhere, so none of its values is taken for right.
    const adopting = replaces && cell && cell.elements.length > 0 ? moment.work : withMarks(moment, id);
    const { key } = requireField(adopting, id);
    const spot = spotAt(pointing, key.attribute, key.marks.at(-1));
    const isSame = (other: Spot): boolean =>
      overlaps(other.element, spot.element) &&
      (replaces || other.part === spot.part || other.part === undefined || spot.part === undefined);
    const kept = key.marks.filter((other) => !isSame(other) && !(replaces && isHere(other)));
    const becomesList = relation === "too" && !key.many;
    const present = becomesList && cell && !kept.some(isHere) ? marksIn(key, cell).filter((other) => !isSame(other)) : [];
    const field: Field = {
      ...key,
      type: key.type === "other" ? "text" : key.type,
      many: key.many || becomesList,
      // A part that the user drags shows what was meant in the earlier marks too.
      marks: kept.map((other) =>
        other.part === undefined && pointing.part !== undefined ? withLikePart(other, key.attribute, spot) : other,
      ),
      rejected: key.rejected.filter((other) => !overlaps(other.element, spot.element)),
      chosen: becomesList ? undefined : key.chosen,
    };
    const record = list && relation === "another" ? newRecordNumber(list) : undefined;
    const changed = unanswered(withKey(adopting, id, field), id, page);
    const work = withSpots({ ...moment, work: list ? takenBack(changed, list.id, spot.element) : changed }, id, [
      ...present,
      { ...spot, record },
    ]);
    return becomesList && !list ? gathered(work, id, page) : work;
  };
}

/** Forgets some of a field's marks, and then makes an edit. */
export function forgetting(id: number, isForgotten: (spot: Spot) => boolean, edit: Edit): Edit {
  return (moment) => {
    const { key } = requireField(moment.work, id);
    const work = edit(moment);
    const { key: now } = requireField(work, id);
    const isKept = (spot: Spot): boolean =>
      !isForgotten(spot) || (!spot.implied && !key.marks.some(({ element }) => element === spot.element));
    const rejected = now.rejected.filter((spot) => !isForgotten(spot));
    return withKey(work, id, { ...now, marks: now.marks.filter(isKept), rejected, chosen: undefined });
  };
}

/** An edit of a field, and the same without the marks that selby implied, in case those contradict it. */
export function overruling(id: number, edit: Edit): [Edit, Edit] {
  return [edit, forgetting(id, ({ implied }) => implied === true, edit)];
}

/** Says that a field must not read an element. Unless something else is marked there, that record or page has no value. */
export function rejectValue(id: number, element: Element, implied?: boolean): Edit {
  return (moment) => {
    const { key } = requireField(moment.work, id);
    const marks = key.marks.filter((spot) => !overlaps(spot.element, element));
    const unmarked = withKey(moment.work, id, { ...key, marks, chosen: undefined });
    const work = unanswered(withMarks({ ...moment, work: unmarked }, id, element), id, element.page);
    return withSpots({ ...moment, work }, id, [{ element, implied }], "rejected");
  };
}

/** Leaves out the record that an element stands in, and forgets what was marked in it. */
export function rejectRecord(id: number, element: Element): Edit {
  return (moment) => {
    const { key: list } = requireKey(moment.work, id);
    const records = recordsOf(moment, list, element.page);
    const row = records.around(element);
    const root = row?.elements[0] ?? element;
    if (list.kind === "field") return rejectValue(id, root)(moment);
    const isElsewhere = (spot: Spot): boolean => !row || records.around(spot.element) !== row;
    const fields = list.fields.map((field) => {
      // A field whose only marks were there keeps its selector, and its other values stand for it.
      return { ...field, marks: field.marks.filter(isElsewhere), rejected: field.rejected.filter(isElsewhere) };
    });
    const rejected = [...list.rejected, { element: root }];
    const work = unanswered(withKey(moment.work, id, { ...list, fields, rejected, chosen: undefined }), id, element.page);
    return fields.reduce(
      (next, field, at) => (list.fields[at]?.marks.length ? withMarks({ ...moment, work: next }, field.id, root) : next),
      work,
    );
  };
}

function takenBack(work: Work, id: number, element: Element): Work {
  const { key } = requireKey(work, id);
  const rejected = key.rejected.filter((spot) => !overlaps(spot.element, element));
  return rejected.length < key.rejected.length ? withKey(work, id, { ...key, rejected }) : work;
}

/** Takes back the rejection of a value or a record. */
export function unreject(id: number, element: Element): Edit {
  return ({ work }) => takenBack(work, id, element);
}

/** Takes a mark back. A field that loses its last mark goes, and a list of values with one mark on each page is single again. */
export function unmark(id: number, element: Element): Edit {
  return ({ work }) => {
    const { key, list } = requireField(work, id);
    const marks = key.marks.filter((spot) => !overlaps(spot.element, element));
    if (marks.length === 0) return withKey(work, id);
    const hasCompany = (spot: Spot): boolean =>
      marks.some((other) => other !== spot && other.element.page === spot.element.page && (!list || other.record === spot.record));
    const many = key.many && marks.some(hasCompany);
    return withKey(work, id, { ...key, marks, many, chosen: many === key.many ? key.chosen : undefined });
  };
}

/** How a mark under a known name is meant. A second mark in one record, or on one page, makes a list. */
function relationOf(moment: Moment, id: number, { element, value }: Pointing): Relation {
  const { key, list } = requireField(moment.work, id);
  // The values of embedded data share their element.
  const isOther = (spot: Spot): boolean => !overlaps(spot.element, element) || (value !== undefined && spot.part !== value);
  const others = spotsOn(element.page, key.marks).filter((spot) => isOther(spot) && (!spot.implied || !list));
  if (!list) return others.length > 0 ? "too" : "instead";
  const records = recordsOf(moment, list, element.page);
  const row = records.around(element);
  const isTaken = others.some((spot) => records.around(spot.element) === row);
  // The field that began the list occurs once in a record, so a second one shows that two records were taken for one.
  if (!row || (isTaken && key === leadOf(list))) return "another";
  return isTaken ? "too" : "instead";
}

/** A mark that has only a name to say what it means. A new name inside a record of a list, marked or only matched, joins that list. */
export function mark({ name, asList, ...pointing }: Pointing & { readonly name: string; readonly asList?: boolean }): Edit {
  return (moment) => {
    const known = keyNamed(moment.work, name)?.key.id;
    if (known !== undefined) return addMark(known, pointing, asList ? "too" : relationOf(moment, known, pointing))(moment);
    const home = listAround(moment, pointing.element);
    return startField({ ...pointing, name, many: asList, inside: asList && home?.kind !== "list" ? undefined : home?.id })(moment);
  };
}

/** A rejection that has only a key to say what it means: a mark is taken back, and the field that began a list stands for its record. */
export function reject(id: number, element: Element): Edit {
  return (moment) => {
    const { key, list } = requireKey(moment.work, id);
    if (key.kind === "list") return rejectRecord(id, element)(moment);
    if (key.marks.some((spot) => !spot.implied && overlaps(spot.element, element))) return unmark(id, element)(moment);
    if (!list || key !== leadOf(list)) return rejectValue(id, element)(moment);
    const records = recordsOf(moment, list, element.page);
    const row = records.around(element);
    const isMarked = list.fields.some(({ marks }) => marks.some((spot) => !spot.implied && records.around(spot.element) === row));
    return (isMarked ? rejectValue(id, element) : rejectRecord(list.id, element))(moment);
  };
}
