import { overlaps, type Element } from "../dom/tree.ts";
import { addMark, rejectRecord, rejectValue, unmark, type Relation } from "./marking.ts";
import type { Pointing } from "./reading.ts";
import type { Edit, Moment } from "./result.ts";
import { listAround, recordsOf } from "./spots.ts";
import { startField } from "./starting.ts";
import { keyNamed, leadOf, requireField, requireKey, spotsOn, type Spot } from "./work.ts";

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
