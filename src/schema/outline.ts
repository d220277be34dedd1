import { isArray } from "./check-pipeline.ts";
import type { CheckedStruct, CheckedStructs } from "./check.ts";
import { keyOf } from "./keys.ts";
import { isBare, isSpecial, type Field } from "./tree.ts";
import type { Type } from "./types.ts";

/** A field, as it stands in its struct's output. */
export interface Output {
  readonly field: Field;
  readonly type: Type;
  readonly key: string;
  readonly isList: boolean;
  /** The last step of its path: `title` or `teas[]`. A dict's values are `*`. */
  readonly step: string;
}

export function outputsOf(struct: CheckedStruct, structs: CheckedStructs): Output[] {
  const bare = isBare(struct);
  const valueKey = bare ? "" : "*";
  return struct.fields
    .filter((field) => (struct.kind === "dict" || bare ? field.name === "@value" : !isSpecial(field)))
    .map((field) => {
      const type = struct.types.get(field)!;
      const key = field.name === "@value" ? valueKey : keyOf(field);
      const isList = isArray(type, structs);
      return { field, type, key, isList, step: isList ? `${key}[]` : key };
    });
}

export function joinPath(path: string, step: string): string {
  return path === "" || step === "" || step === "[]" ? path + step : `${path}.${step}`;
}

/** The path of the main struct itself. */
export function rootPath(struct: CheckedStruct): string {
  return struct.isList ? "[]" : "";
}

export interface FieldPath {
  /** `title`, `steps[]`, `teas[]` for the records of a list, `teas[].name`; a top-level list is `[]`. */
  readonly path: string;
  /** The struct that has the field. */
  readonly struct: string;
  /** With its defines written out. A top-level list has none. */
  readonly field?: Field;
  /** Whether its value is made by a struct, whose fields have paths of their own. */
  readonly nests: boolean;
}

/** Every field that a struct's output can hold, each before those inside it. */
export function fieldPaths(main: CheckedStruct, structs: CheckedStructs): FieldPath[] {
  const below = (struct: CheckedStruct, above: string): FieldPath[] =>
    outputsOf(struct, structs).flatMap(({ field, step, type: { structs: inner = [] } }) => {
      const path = joinPath(above, step);
      return [{ path, struct: struct.name, field, nests: inner.length > 0 }, ...inner.flatMap((name) => below(structs.get(name)!, path))];
    });
  return [...(main.isList ? [{ path: rootPath(main), struct: main.name, nests: true }] : []), ...below(main, rootPath(main))];
}
