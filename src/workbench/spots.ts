import { memo } from "../dom/memo.ts";
import { overlaps, type Element, type Page } from "../dom/tree.ts";
import { isList } from "../schema/tree.ts";
import { Records } from "./places.ts";
import { holderOf, spotReading, withLikePart, withPart, type Pointing } from "./reading.ts";
import { cellsOf, rowsOf, type Cell, type Moment, type Result, type Row } from "./result.ts";
import {
  isRepeated,
  requireField,
  requireKey,
  spotsOf,
  spotsOn,
  withKey,
  type Field,
  type Key,
  type List,
  type Spot,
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

export function newRecordNumber(list: List): number {
  return Math.max(-1, ...spotsOf(list).map(({ record }) => record ?? -1)) + 1;
}

/** The number of the record that an element stands in: that of the other spots there, or a new one. */
export function recordNumber(list: List, records: Records, element: Element): number {
  const row = records.around(element);
  const neighbour = row && spotsOn(element.page, list.fields.flatMap(spotsOf)).find((spot) => records.around(spot.element) === row);
  return neighbour?.record ?? newRecordNumber(list);
}

/** A cell's first values, as marks. */
export function marksIn(field: Field, { value, elements }: Cell): Spot[] {
  const values = isList(value) ? value : [value];
  return values.slice(0, ADOPTED).flatMap((item, at) => {
    const element = elements[at] ?? elements[0];
    return element ? { ...spotReading(field, element, item), implied: true } : [];
  });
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

/** The spot that a field takes where the user points. Without a part of its own, it takes the part that answers to that of `model`. */
export function spotAt({ element, part, value, implied }: Pointing, attribute: string | undefined, model?: Spot): Spot {
  const spot = { element: holderOf(element, attribute) ?? element, implied };
  if (value !== undefined) return { ...spot, part: value };
  return part === undefined ? withLikePart(spot, attribute, model) : withPart(spot, attribute, part);
}
