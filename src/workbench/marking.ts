import { contains, type Element, type Page } from "../dom/tree.ts";
import { dropField } from "./edits.ts";
import { holderOf, readingOf, withLikePart, withPart } from "./reading.ts";
import { recordOf, recordsOn, regroup, settle, type Extent } from "./records.ts";
import {
  checkNewName,
  fieldNamed,
  fieldsOf,
  freeName,
  hasRecords,
  lookUp,
  spotsOn,
  withField,
  withGroup,
  type Edit,
  type Field,
  type Group,
  type Matches,
  type Spot,
  type Work,
} from "./work.ts";

export interface Marking {
  readonly element: Element;
  readonly name: string;
  readonly attribute?: string;
  readonly part?: string;
  /** Makes a list at once, without waiting for a second mark. */
  readonly asList?: boolean;
}

/** A choice of selector was made for the old shape of the data. */
function unchosen(fields: readonly Field[]): Field[] {
  return fields.map((field) => ({ ...field, chosen: undefined }));
}

function pagesOf(fields: readonly Field[]): Page[] {
  return [...new Set(fields.flatMap(({ spots, rejected }) => [...spots, ...rejected].map(({ element }) => element.page)))];
}

/** Adds a field to the list whose records hold its marks, if there is one. */
export function joinList(work: Work, matches: Matches, field: Field): Work | undefined {
  for (const group of work.groups.filter(({ list }) => list)) {
    const records = new Map(pagesOf([field]).map((page) => [page, recordsOn(page, group, matches)]));
    if (!field.spots.every(({ element }) => recordOf(records.get(element.page)!, element) >= 0)) continue;
    const grown = hasRecords(group)
      ? group
      : { list: { ...group.list!, name: freeName(work, group.list!.name, field.name) }, fields: unchosen(group.fields) };
    let joined: Group = { ...grown, fields: [...grown.fields, field] };
    for (const page of records.keys()) joined = settle(joined, page, matches);
    return withGroup(work, group, joined);
  }
  return undefined;
}

/** Makes a list of a single field. Single fields that were marked inside its records join it. */
function startList(work: Work, name: string, page: Page): Work {
  const { group } = lookUp(work, name);
  const list = { name: freeName(work, "items"), lead: name };
  const recordsAt = (on: Page): Extent[] => recordsOn(on, { ...group, list }, () => []);
  const records = recordsAt(page);
  const isInside = ({ spots }: Field): boolean => spotsOn(page, spots).some(({ element }) => recordOf(records, element) >= 0);
  const members = work.groups.filter((other) => other === group || (!other.list && isInside(other.fields[0]!)));
  const joined: Group = { list, fields: unchosen(members.flatMap(({ fields }) => fields)) };
  // On any other page each of these fields has one mark at most, and those are taken for one record.
  const others = joined.fields.map((field) => ({
    ...field,
    spots: field.spots.map((spot) => (spot.element.page === page ? spot : { ...spot, record: 0 })),
  }));
  const placed = regroup({ list, fields: others }, page, records);
  const groups = work.groups.filter((other) => !members.slice(1).includes(other));
  return withGroup({ ...work, groups }, members[0]!, placed);
}

function addField(work: Work, matches: Matches, { element, name, attribute, part, asList }: Marking): Work {
  checkNewName(work, name);
  const reading = readingOf(element, attribute);
  const spot: Spot = { element: holderOf(element, reading.attribute) ?? element };
  const field: Field = { name, ...reading, spots: [part === undefined ? spot : withPart(spot, reading.attribute, part)], rejected: [] };
  const alone: Work = { ...work, groups: [...work.groups, { fields: [field] }] };
  return asList ? startList(alone, name, element.page) : (joinList(work, matches, field) ?? alone);
}

/** Changes a field's spots on a page, and sorts those of its list into records again. */
function respot(work: Work, matches: Matches, name: string, page: Page, change: (field: Field) => Partial<Field>): Work {
  const changed = withField(work, name, change);
  const { group } = lookUp(changed, name);
  return group.list ? withGroup(changed, group, settle(group, page, matches)) : changed;
}

function overlaps(element: Element): (spot: Spot) => boolean {
  return (spot) => spot.element.page === element.page && (contains(spot.element, element) || contains(element, spot.element));
}

function addSpot(work: Work, matches: Matches, { element: pointed, name, part, asList }: Marking): Work {
  const { attribute, spots } = fieldNamed(work, name);
  const element = holderOf(pointed, attribute) ?? pointed;
  const spot = part === undefined ? withLikePart({ element }, attribute, spots.at(-1)) : withPart({ element }, attribute, part);
  const isApart = (other: Spot): boolean => !overlaps(element)(other);
  const changed = respot(work, matches, name, element.page, ({ rejected }) => ({
    spots: [...spots.filter(isApart).map((other) => (other.part === undefined ? withLikePart(other, attribute, spot) : other)), spot],
    rejected: rejected.filter(isApart),
  }));
  const { group, field } = lookUp(changed, name);
  return !group.list && (asList || spotsOn(element.page, field!.spots).length > 1) ? startList(changed, name, element.page) : changed;
}

/**
 * One mark is a single value, and a second under the same name on the same page makes a list.
 * A new name inside a record of a list, marked or only matched, joins that list.
 */
export function mark(marking: Marking): Edit {
  return (work, matches) => (fieldsOf(work).some(({ name }) => name === marking.name) ? addSpot : addField)(work, matches, marking);
}

function unmark(work: Work, name: string, spot: Spot): Work {
  if (fieldNamed(work, name).spots.length === 1) return dropField(work, name);
  const changed = withField(work, name, ({ spots }) => ({ spots: spots.filter((other) => other !== spot) }));
  const { group } = lookUp(changed, name);
  const [field, ...others] = group.fields;
  const isSingle = others.length === 0 && pagesOf(group.fields).every((page) => spotsOn(page, field!.spots).length < 2);
  return isSingle ? withGroup(changed, group, { fields: unchosen(group.fields) }) : changed;
}

/** Says that a field must not read an element, or a list not hold it. On one of the field's own marks, it takes the mark back. */
export function reject(fieldOrList: string, element: Element): Edit {
  return (work, matches) => {
    const { group, field } = lookUp(work, fieldOrList);
    const name = field?.name ?? group.list!.lead;
    const marked = fieldNamed(work, name).spots.find(overlaps(element));
    if (marked) return unmark(work, name, marked);
    return respot(work, matches, name, element.page, ({ rejected }) => ({ rejected: [...rejected, { element }], chosen: undefined }));
  };
}
