import type { Element, Page } from "../dom/tree.ts";
import type { Example, ExampleData, InduceOptions } from "../induce/types.ts";
import { markOf } from "./reading.ts";
import {
  hasRecords,
  keyOf,
  marksOf,
  pathOf,
  repeatsInRecord,
  shareRecord,
  spotsOn,
  type Field,
  type Group,
  type Spot,
  type Work,
} from "./work.ts";

type Entry = [key: string, data: ExampleData];

function entryOf(field: Field, spots: readonly Spot[], isList: boolean): Entry[] {
  const marks = spots.map((spot) => markOf(field, spot));
  return marks[0] ? [[field.name, isList ? marks : marks[0]]] : [];
}

function entriesOn(page: Page, group: Group): Entry[] {
  const { fields, list } = group;
  if (!hasRecords(group)) return entryOf(fields[0]!, spotsOn(page, fields[0]!.spots), list !== undefined);
  const numbers = new Set(spotsOn(page, marksOf(fields)).map(({ record }) => record));
  const spotsIn = (number: number | undefined, { spots }: Field): Spot[] => spotsOn(page, spots).filter(({ record }) => record === number);
  const records = [...numbers].map((number) =>
    Object.fromEntries(fields.flatMap((field) => entryOf(field, spotsIn(number, field), repeatsInRecord(field)))),
  );
  return records.length > 0 ? [[keyOf(group), records]] : [];
}

/** The marks as the inducer takes them. Throws when one has no value of its field's type. */
export function examplesOf({ pages, groups }: Work): Example[] {
  const all = pages.map((page) => ({ page, entries: groups.flatMap((group) => entriesOn(page, group)) }));
  return all.filter(({ entries }) => entries.length > 0).map(({ page, entries }) => ({ page, data: Object.fromEntries(entries) }));
}

/** A rejection of the leading field leaves out its whole record, unless something in that record is marked. */
function rejectedPath(group: Group, field: Field, spot: Spot): string {
  const isMarked = marksOf(group.fields).some((other) => shareRecord(spot, other));
  return pathOf(group, field.name === group.list?.lead && !isMarked ? undefined : field);
}

/** The user's rejections and choices, by path. */
export function constraintsOf({ groups }: Work): Pick<InduceOptions, "rejected" | "chosen"> {
  const rejected = new Map<string, Element[]>();
  const chosen = new Map<string, string>();
  for (const group of groups) {
    if (hasRecords(group) && group.list.chosen !== undefined) chosen.set(pathOf(group), group.list.chosen);
    for (const field of group.fields) {
      if (field.chosen !== undefined) chosen.set(pathOf(group, field), field.chosen);
      for (const spot of field.rejected) {
        const path = rejectedPath(group, field, spot);
        rejected.set(path, [...(rejected.get(path) ?? []), spot.element]);
      }
    }
  }
  return { rejected, chosen };
}
