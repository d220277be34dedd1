import { didYouMean } from "../diagnostics/closest.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { freeName as unusedName } from "../discover/names.ts";
import type { Element, Page } from "../dom/tree.ts";

export const VALUE_TYPES = ["text", "number", "date", "url"] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** A place that the user pointed at. */
export interface Spot {
  readonly element: Element;
  /** The wanted part of the text or attribute, when it is not all of it. */
  readonly part?: string;
  /** In a list, the spots of one page that share this number lie in one record. */
  readonly record?: number;
}

export interface Field {
  /** Unique in the whole work, so that a name alone says which field is meant. */
  readonly name: string;
  readonly type: ValueType;
  /** The attribute that holds the value, when the text does not. */
  readonly attribute?: string;
  readonly spots: readonly Spot[];
  readonly rejected: readonly Spot[];
  /** The selector that the user picked in place of the best one. */
  readonly chosen?: string;
}

export interface List {
  /** The output key, once the list has records. */
  readonly name: string;
  /** The field that began the list. It occurs once in a record, so its marks say where records part. */
  readonly lead: string;
  readonly chosen?: string;
}

/** One key of the output: a single field, a list of one field's values, or a list of records. */
export interface Group {
  readonly fields: readonly Field[];
  readonly list?: List;
}

/** All that the user has said. The schema follows from this alone. */
export interface Work {
  readonly pages: readonly Page[];
  readonly groups: readonly Group[];
}

/** A step of the user's. It may look at what the work gives so far, to see which records were matched. */
export type Edit = (work: Work, matches: Matches) => Work;

/** One element for each item that was matched on a page, by the name of the field that leads the list. */
export type Matches = (lead: string, page: Page) => readonly Element[];

export function fieldsOf(work: Work): Field[] {
  return work.groups.flatMap(({ fields }) => fields);
}

export function namesOf(work: Work): string[] {
  return work.groups.flatMap((group) => [...(hasRecords(group) ? [group.list.name] : []), ...group.fields.map(({ name }) => name)]);
}

export function hasRecords(group: Group): group is Required<Group> {
  return group.list !== undefined && group.fields.length > 1;
}

export function leadOf({ fields, list }: Group): Field {
  return fields.find(({ name }) => name === list?.lead) ?? fields[0]!;
}

export function keyOf(group: Group): string {
  return hasRecords(group) ? group.list.name : group.fields[0]!.name;
}

export function marksOf(fields: readonly Field[]): Spot[] {
  return fields.flatMap(({ spots }) => spots);
}

export function spotsOn(page: Page, spots: readonly Spot[]): Spot[] {
  return spots.filter(({ element }) => element.page === page).sort((a, b) => a.element.index - b.element.index);
}

export function shareRecord(a: Spot, b: Spot): boolean {
  return a.element.page === b.element.page && a.record === b.record;
}

/** Whether some record holds several marks of the field, which makes it a list inside each record. */
export function repeatsInRecord({ spots }: Field): boolean {
  return spots.some((spot) => spots.some((other) => other !== spot && shareRecord(spot, other)));
}

/** What the inducer and the runtime call a field, or without one the group's list. */
export function pathOf(group: Group, field?: Field): string {
  if (!group.list) return keyOf(group);
  if (!field || !hasRecords(group)) return `${keyOf(group)}[]`;
  return `${group.list.name}[].${field.name}${repeatsInRecord(field) ? "[]" : ""}`;
}

function unknownName(work: Work, name: string): SelbyError {
  const names = namesOf(work);
  const hint = didYouMean(name, names) ?? (names.length > 0 ? `The fields are ${names.join(", ")}.` : "Mark a node first.");
  return new SelbyError("field-unknown", `there is no field called ${JSON.stringify(name)}`, { hint });
}

/** The field with this name and its group; for the name of a list of records, the group alone. */
export function lookUp(work: Work, name: string): { group: Group; field?: Field } {
  for (const group of work.groups) {
    const field = group.fields.find((member) => member.name === name);
    if (field || keyOf(group) === name) return { group, field };
  }
  throw unknownName(work, name);
}

export function fieldNamed(work: Work, name: string): Field {
  const { group, field } = lookUp(work, name);
  if (field) return field;
  const hint = `Name one of its fields: ${group.fields.map((member) => member.name).join(", ")}.`;
  throw new SelbyError("field-unknown", `${JSON.stringify(name)} is a list of records, not a field`, { hint });
}

/** `stem`, or else the first of `stem_2`, `stem_3`… that is not in use, nor among `also`. */
export function freeName(work: Work, stem: string, ...also: string[]): string {
  return unusedName(stem, new Set([...namesOf(work), ...also]));
}

/** Throws unless a new field or list may have this name. */
export function checkNewName(work: Work, name: string): void {
  if (!/^[^\s.[\]\p{Cc}]([^.[\]\p{Cc}]*[^\s.[\]\p{Cc}])?$/u.test(name)) {
    throw new SelbyError("field-name-invalid", `${JSON.stringify(name)} cannot name a field`, {
      hint: "Use a word or two, without dots or brackets.",
    });
  }
  if (namesOf(work).includes(name)) {
    throw new SelbyError("field-name-taken", `the name ${JSON.stringify(name)} is in use`, { hint: "Choose another." });
  }
}

export function withGroup(work: Work, old: Group, ...replacements: Group[]): Work {
  return { ...work, groups: work.groups.flatMap((group) => (group === old ? replacements : [group])) };
}

export function withField(work: Work, name: string, change: (field: Field) => Partial<Field>): Work {
  const field = fieldNamed(work, name);
  const { group } = lookUp(work, name);
  return withGroup(work, group, { ...group, fields: group.fields.with(group.fields.indexOf(field), { ...field, ...change(field) }) });
}
