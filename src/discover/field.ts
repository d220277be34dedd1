import { share } from "../common/collections.ts";
import type { Element } from "../dom/tree.ts";
import type { ExampleData } from "../induce/types.ts";
import { Mark } from "../locate/mark.ts";
import { regionOf } from "../page/boilerplate.ts";
import { typeOf } from "../page/value-types.ts";
import { isPlaceholder } from "../schema/values/placeholders.ts";
import { SHARE } from "../weights/discovery.ts";
import { numberMark, spellingOf } from "./marks.ts";
import { freeName } from "./names.ts";

/** The values at one place of some records. A page about one thing is a single record. */
export interface Field {
  readonly kind: "text" | "link" | "image" | "list";
  /** By record number. Only a list has more than one mark in a record. */
  readonly marks: ReadonlyMap<number, readonly Mark[]>;
  readonly first: Mark;
  /** What the page calls it. */
  readonly label?: string | undefined;
  /** What it is known to be, such as `price`. */
  readonly role?: string | undefined;
}

/** By name. */
export type Fields = ReadonlyMap<string, Field>;

type Cell = Mark | readonly Mark[] | undefined;

/** The field that `read` gives in some records, or none if it gives nothing. */
export function fieldOf<T>(about: Omit<Field, "marks" | "first">, records: Iterable<readonly [number, T]>, read: (at: T) => Cell): Field[] {
  const marks = new Map<number, readonly Mark[]>();
  let first: Mark | undefined;
  for (const [record, at] of records) {
    const cell = read(at) ?? [];
    const own = cell instanceof Mark ? [cell] : cell;
    if (own.length > 0) marks.set(record, own);
    first ??= own[0];
  }
  return first ? [{ ...about, marks, first }] : [];
}

/** A field of a page about one thing. */
export function pageField(cell: Cell, about: Partial<Field> = {}): Field[] {
  return fieldOf({ kind: cell instanceof Mark ? "text" : "list", ...about }, [[0, cell]], (own) => own);
}

export function marksOf({ marks }: Field): Mark[] {
  return [...marks.values()].flat();
}

/** One text for each record that has a value. */
export function textsOf({ marks }: Field): string[] {
  return [...marks.values()].map((cell) => cell.map(({ value }) => value).join("\n"));
}

export function distinctValues(field: Field): number {
  return new Set(textsOf(field)).size;
}

/** Whether a field is from the page's JSON-LD or its `meta` elements, which a reader does not see. */
export function isDeclared({ role, first }: Field): boolean {
  return role !== undefined && regionOf(first.element) === "head";
}

/** Prices, ratings and counts as numbers, if all can be read. A range among prices is null. */
function asNumbers(name: string, field: Field): Field | undefined {
  const named = (["price", "rating", "count"] as const).find((type) => name.replace(/_value$/, "").endsWith(type));
  // A title or a code is no number, even where it looks like one.
  if (field.kind !== "text" || (field.role !== undefined && !named)) return undefined;
  const read = (mark: Mark): Mark | undefined => numberMark(mark) ?? (named && numberMark(mark, named));
  const filled = marksOf(field).filter(({ value }) => !isPlaceholder(String(value)));
  const isEnough = share(filled, (mark) => read(mark) !== undefined) >= (field.role === "price" ? SHARE.half : 1);
  return isEnough ? fieldOf(field, field.marks, ([mark]) => mark && read(mark))[0] : undefined;
}

/** A number loses its currency, and the words such as "from" beside it, so the price is also given as the page spells it. */
function withNumbers(fields: Fields): [string, Field][] {
  return [...fields].flatMap(([name, field]): [string, Field][] => {
    const numbers = asNumbers(name, field);
    const isSpelt = numbers && name === "price" && textsOf(field).some((text) => typeOf(text) === "price");
    const [spelt] = isSpelt ? fieldOf(field, field.marks, (marks) => marks.map(spellingOf)) : [];
    return [[name, numbers ?? field], ...(spelt ? [[freeName("price_text", fields), spelt] satisfies [string, Field]] : [])];
  });
}

/** The fields as an example's data, for each of their records. */
export function dataOf(fields: Fields, roots: readonly (Element | undefined)[] = [undefined]): Record<string, ExampleData>[] {
  const typed = withNumbers(fields);
  return roots.map((root, record) => {
    const cells = typed.map(([name, { kind, marks }]) => {
      const own = (marks.get(record) ?? []).map(({ element, value, attribute }) => new Mark(element, value, attribute, root));
      return [name, kind === "list" ? own : (own[0] ?? null)] as const;
    });
    return Object.fromEntries(cells);
  });
}
