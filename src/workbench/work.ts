import { didYouMean } from "../diagnostics/closest.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { freeName as unusedName } from "../discover/names.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { EditOptions } from "../repair/edit/editor.ts";
import type { Json } from "../schema/tree.ts";

export const VALUE_TYPES = ["text", "number", "date", "datetime", "duration", "url", "flag", "markdown"] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** A place that the user pointed at. */
export interface Spot {
  readonly element: Element;
  /** The wanted text, when it is not the whole of the element's: a part of that, or a value in the data that it embeds. */
  readonly part?: string;
  /** The value itself, where discovery or the schema gave one that the field's type does not make of the text. */
  readonly value?: string | number;
  /** In a list, the spots of one page that share this number lie in one record. */
  readonly record?: number;
  /** Whether selby made this mark, from what an offer lit. It gives way to the user's own. */
  readonly implied?: boolean;
}

/** The whole value that the user chose for a key on one page, when selby asked. */
export interface Answer {
  readonly page: Page;
  readonly value: Json;
}

interface Named {
  /** It stays the same through renaming, reordering and saving. */
  readonly id: number;
  /** Empty when it is the schema's whole output, as a top-level list is. */
  readonly name: string;
  /** What must not be read: a field's wrong values, or a list's unwanted records. */
  readonly rejected: readonly Spot[];
  /** The selector that the user picked in place of the best one. */
  readonly chosen?: string;
  /** Only a top-level key has any. */
  readonly answers?: readonly Answer[];
}

export interface Field extends Named {
  readonly kind: "field";
  /** `other` is a form that only a written schema can have, such as an object. */
  readonly type: ValueType | "other";
  /** The attribute that holds the value, when the text does not. */
  readonly attribute?: string;
  /** Whether it is a list of values. */
  readonly many: boolean;
  /** Whether a crawl follows its addresses to the records' own pages. */
  readonly followed?: boolean;
  /** A field of an opened schema has none until the user touches it. */
  readonly marks: readonly Spot[];
}

/** A list of records. */
export interface List extends Named {
  readonly kind: "list";
  readonly fields: readonly Field[];
}

/** A top-level key of the output, or a field of a list's records. */
export type Key = Field | List;

/** All that the user has said about a schema. */
export interface Work {
  readonly pages: readonly Page[];
  readonly keys: readonly Key[];
  /** The highest id that was ever given. */
  readonly lastId: number;
  /** How the schema is compiled, if it came from a file: its imports and its main struct. */
  readonly origin: EditOptions;
}

export const NO_WORK: Work = { pages: [], keys: [], lastId: 0, origin: {} };

/** A field, a list, or a field with the list that it is in. */
export interface Located<K extends Key = Key> {
  readonly key: K;
  readonly list?: List;
}

/** Every key in the order of the output, a list before its fields. */
export function allKeys({ keys }: Pick<Work, "keys">): Located[] {
  return keys.flatMap((key): Located[] => [
    { key },
    ...(key.kind === "list" ? key.fields.map((field) => ({ key: field, list: key })) : []),
  ]);
}

export function allFields(work: Pick<Work, "keys">): Located<Field>[] {
  return allKeys(work).flatMap(({ key, list }) => (key.kind === "field" ? { key, list } : []));
}

/** A list's fields, or a field by itself. */
export function fieldsOf(key: Key): readonly Field[] {
  return key.kind === "list" ? key.fields : [key];
}

/** Whether a key gives several records or values. */
export function isRepeated(key: Key): boolean {
  return key.kind === "list" || key.many;
}

/** Every mark and rejection of a key and of its fields. */
export function spotsOf(key: Key): Spot[] {
  return key.kind === "list" ? [...key.fields.flatMap(spotsOf), ...key.rejected] : [...key.marks, ...key.rejected];
}

export function spotsOn(page: Page, spots: readonly Spot[]): Spot[] {
  return spots.filter(({ element }) => element.page === page).sort((a, b) => a.element.index - b.element.index);
}

/** The field that began a list, and so stands for its records: the one with marks in the most of them. */
export function leadOf({ fields }: List): Field | undefined {
  const marked = ({ marks }: Field): number => new Set(marks.map(({ record }) => record)).size;
  return fields.toSorted((a, b) => marked(b) - marked(a) || a.id - b.id)[0];
}

/** What the inducer and the runtime call a key: `title`, `steps[]`, `teas[]`, `teas[].name`. */
export function pathOf({ key, list }: Located): string {
  const step = isRepeated(key) ? `${key.name}[]` : key.name;
  return list ? `${list.name}[].${step}` : step;
}

/** What people call a key. */
export function labelOf({ name, kind }: Key): string {
  return name || (kind === "list" ? "records" : "value");
}

export function namesOf(work: Work): string[] {
  return allKeys(work).map(({ key }) => labelOf(key));
}

export function keyWithId(work: Pick<Work, "keys">, id: number): Located | undefined {
  return allKeys(work).find(({ key }) => key.id === id);
}

export function requireKey(work: Work, id: number): Located {
  const found = keyWithId(work, id);
  if (!found) throw new SelbyError("field-unknown", "that field has been deleted");
  return found;
}

export function requireField(work: Work, id: number): Located<Field> {
  const { key, list } = requireKey(work, id);
  if (key.kind === "field") return { key, list };
  const hint = `Name one of its fields: ${key.fields.map(({ name }) => name).join(", ")}.`;
  throw new SelbyError("field-unknown", `${JSON.stringify(labelOf(key))} is a list of records, not a field`, { hint });
}

/** The key with a name. A written schema may use a name twice: the top-level key then has it, and the other is `teas.name`. */
export function keyNamed(work: Work, name: string): Located | undefined {
  const all = allKeys(work);
  const isNamed = ({ key, list }: Located): boolean => (list ? `${labelOf(list)}.${key.name}` : labelOf(key)) === name;
  return all.find(isNamed) ?? all.find(({ key }) => key.name === name);
}

export function requireNamed(work: Work, name: string): Located {
  const found = keyNamed(work, name);
  if (found) return found;
  const names = namesOf(work);
  const hint = didYouMean(name, names) ?? (names.length > 0 ? `The fields are ${names.join(", ")}.` : "Mark a node first.");
  throw new SelbyError("field-unknown", `there is no field called ${JSON.stringify(name)}`, { hint });
}

/** `stem`, or else the first of `stem_2`, `stem_3`… that is not in use, nor among `also`. */
export function freeName(work: Work, stem: string, ...also: string[]): string {
  return unusedName(stem, new Set([...namesOf(work), ...also]));
}

/** Throws unless a field or a list may have this name beside its `siblings`. */
export function checkName(name: string, siblings: readonly Key[]): void {
  if (!/^[^\s.[\]\p{Cc}]([^.[\]\p{Cc}]*[^\s.[\]\p{Cc}])?$/u.test(name)) {
    throw new SelbyError("field-name-invalid", `the name ${JSON.stringify(name)} cannot be used`, {
      hint: "Use a word or two, without dots or brackets.",
    });
  }
  if (siblings.some((sibling) => sibling.name === name)) {
    throw new SelbyError("field-name-taken", `the name ${JSON.stringify(name)} is in use`, { hint: "Choose another." });
  }
}

/** The work with other keys, or none, in place of one. A list that loses its last field goes too. */
export function withKey(work: Work, id: number, ...replacements: Key[]): Work {
  const keys = work.keys.flatMap((key): Key[] => {
    if (key.id === id) return replacements;
    if (key.kind === "field" || !key.fields.some((field) => field.id === id)) return [key];
    const fields = key.fields.flatMap((field) => (field.id === id ? replacements.flatMap(fieldsOf) : field));
    return fields.length > 0 ? [{ ...key, fields }] : [];
  });
  return { ...work, keys };
}
