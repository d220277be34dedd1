import type { CheckedStruct, CheckedStructs } from "../schema/check.ts";
import { outputsOf } from "../schema/outline.ts";
import { isBare, isList, special } from "../schema/tree.ts";
import type { Type } from "../schema/types.ts";

/** One thing that a value can be. A value's full description is a list of them. */
export type Form =
  | { readonly kind: "string" | "integer" | "number" | "boolean" | "null" | "json" | "empty-array" }
  | { readonly kind: "array" | "map"; readonly of: readonly Form[] }
  | { readonly kind: "object"; readonly members: readonly Member[] }
  | { readonly kind: "struct"; readonly name: string };

export interface Member {
  readonly key: string;
  readonly forms: readonly Form[];
  readonly optional: boolean;
  readonly comment: string | undefined;
}

const SCALARS = { string: "string", int: "integer", float: "number", bool: "boolean", json: "json", element: "json" } as const;
const NULL: Form = { kind: "null" };

function distinct(forms: readonly Form[]): Form[] {
  return [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
}

function formsOf({ base, list, structs = [], nullable, fallbacks = [] }: Type, isArray: boolean): Form[] {
  const one: Form[] = base === "struct" ? structs.map((name) => ({ kind: "struct", name })) : [{ kind: SCALARS[base] }];
  if (nullable) one.push(NULL);
  const empty: Form[] = !isArray && fallbacks.some(isList) ? [{ kind: "empty-array" }] : [];
  return distinct([...(list ? [{ kind: "array", of: one } as const] : one), ...empty, ...(fallbacks.includes(null) ? [NULL] : [])]);
}

/** What a value adds to a flat struct: a list adds its members. */
function flattened(form: Form, structs: CheckedStructs): readonly Form[] {
  if (form.kind === "struct" && structs.get(form.name)!.isList) {
    return resultForms(structs.get(form.name)!, structs).flatMap((inner) => flattened(inner, structs));
  }
  if (form.kind === "array") return form.of;
  return form.kind === "empty-array" ? [] : [form];
}

/** What a struct's result can be. */
export function resultForms(struct: CheckedStruct, structs: CheckedStructs): readonly Form[] {
  const absentIsNull = struct.props?.absent === null;
  const canBeBlank = absentIsNull || (special(struct, "@guard") !== undefined && !struct.isList && struct.kind !== "dict");
  const members = outputsOf(struct, structs).map(({ key, type, isList: isArray, field }) => ({
    key,
    forms: distinct([...formsOf(type, isArray), ...(canBeBlank && !isArray ? [NULL] : [])]),
    optional: struct.kind === "table" && !absentIsNull,
    comment: field.comment,
  }));
  if (struct.kind === "dict") return [{ kind: "map", of: members[0]!.forms }];
  if (struct.kind === "flat") {
    return [{ kind: "array", of: distinct(members.flatMap(({ forms }) => forms).flatMap((form) => flattened(form, structs))) }];
  }
  const one: readonly Form[] = isBare(struct) ? members[0]!.forms : [{ kind: "object", members }];
  return struct.isList ? [{ kind: "array", of: one }] : one;
}

/** The structs that can appear in the main one's result, in written order; the main one is last. */
export function structsUsedBy(main: CheckedStruct, structs: CheckedStructs): CheckedStruct[] {
  const used = new Set([main.name]);
  for (const name of used) {
    for (const { type } of outputsOf(structs.get(name)!, structs)) for (const inner of type.structs ?? []) used.add(inner);
  }
  return [...structs.values()].filter(({ name }) => used.has(name));
}

export function docOf(struct: CheckedStruct): string | undefined {
  return special(struct, "@doc")?.args?.[0] as string | undefined;
}
