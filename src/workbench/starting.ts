import type { Page } from "../dom/tree.ts";
import { Records } from "./places.ts";
import { readingOf, type Pointing } from "./reading.ts";
import type { Edit } from "./result.ts";
import { recordNumber, recordsOf, spotAt, withMarks, withSpots } from "./spots.ts";
import {
  checkName,
  fieldsOf,
  freeName,
  requireField,
  requireKey,
  spotsOn,
  withKey,
  type Field,
  type Key,
  type List,
  type Spot,
  type ValueType,
  type Work,
} from "./work.ts";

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
export function gathered(work: Work, id: number, page: Page, name?: string): Work {
  const { key: values } = requireField(work, id);
  const records = new Records(spotsOn(page, values.marks).map(({ element }) => ({ elements: [element], cells: new Map() })));
  const isInside = (key: Key): key is Field =>
    key.kind === "field" && !key.many && spotsOn(page, key.marks).some(({ element }) => records.around(element));
  const others = work.keys.filter(isInside);
  return others.length > 0 || name !== undefined ? withList(work, freeName(work, name ?? "items"), values, others, () => records) : work;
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
