import { didYouMean } from "../diagnostics/closest.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { joinPath } from "../schema/outline.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";

type Fields = Readonly<Record<string, Json>>;

function lastKey(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1).replace(/\[\]$/, "");
}

/** The path of the record that holds a field: `teas[]` for `teas[].url`. */
export function holderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(".")));
}

/**
 * The one of a schema's fields that a flag means. The last key alone serves if no other field has it.
 * Nobody can know what discovery will call a list, so for a discovered schema only the last key counts.
 */
export function fieldMeant(given: string, fields: readonly string[], flag: string, isDiscovered: boolean): string {
  const exact = fields.find((path) => path === given || path === `${given}[]`);
  const alike = isDiscovered || !given.includes(".") ? fields.filter((path) => lastKey(path) === lastKey(given)) : [];
  const meant = exact ?? (alike.length === 1 ? alike[0] : undefined);
  if (meant !== undefined && lastKey(meant) !== "") return meant;
  const problem =
    meant === undefined ? `the schema has no field ${given}` : "a top-level list of links has no records to add the pages' data to";
  const hint = (alike.length === 0 && didYouMean(given, fields)) || `Its fields are ${fields.join(", ")}.`;
  throw new SelbyError("usage", `${flag} ${given}: ${alike.length > 1 ? "several fields have that name" : problem}`, { hint });
}

/** Rebuilds data, with `change` applied to each record that holds the field at `path`. */
export function atField(data: Json, path: string, change: (record: Fields, value: Json, key: string) => Fields, above: string = ""): Json {
  if (isList(data)) return data.map((item) => atField(item, path, change, joinPath(above, "[]")));
  if (!isRecord(data)) return data;
  const entries = Object.entries(data);
  const field = entries.find(([key]) => joinPath(above, key) === path.replace(/\[\]$/, ""));
  if (field) return change(data, field[1], field[0]);
  const inner = ([key, value]: [string, Json]): [string, Json] => {
    const here = joinPath(above, key);
    return [key, path.startsWith(here) ? atField(value, path, change, here) : value];
  };
  return Object.fromEntries(entries.map(inner));
}

/** The values of a field, in order. A list gives its items. */
export function valuesAt(data: Json, path: string): Json[] {
  const values: Json[][] = [];
  atField(data, path, (record, value) => {
    values.push(isList(value) ? [...value] : [value]);
    return record;
  });
  return values.flat();
}

/** How many items the data's outermost lists have. */
export function itemsIn(data: Json): number {
  if (isList(data)) return data.length;
  return isRecord(data) ? Object.values(data).reduce<number>((count, value) => count + itemsIn(value), 0) : 0;
}
