import type { Json } from "./tree.ts";

export type Base = "element" | "string" | "int" | "float" | "bool" | "json" | "struct";

/** What the checker knows of a value. */
export interface Type {
  readonly base: Base;
  readonly list: boolean;
  /** For `struct`, the ones that it may be. */
  readonly structs?: readonly string[];
  /** The value, or in a list each member, may be null: a regex group that takes no part. */
  readonly nullable?: boolean;
  /** What a fallback may put in its place. */
  readonly fallbacks?: readonly Json[];
}

export const ELEMENT: Type = { base: "element", list: false };
export const STRING: Type = { base: "string", list: false };

/** One value, a list of them, or with `*` either: the operation then maps over the list. */
export type TypePattern = Base | `${Base}[]` | `${Base}*` | "list" | "any";

export function typeFrom(pattern: Base | `${Base}[]`): Type {
  return { base: pattern.replace("[]", "") as Base, list: pattern.endsWith("[]") };
}

export function fitsPattern({ base, list }: Type, pattern: TypePattern): boolean {
  return pattern === "any" || pattern === `${base}*` || (list ? pattern === "list" || pattern === `${base}[]` : pattern === base);
}

const NOUNS: Readonly<Record<Base, readonly [one: string, many: string]>> = {
  element: ["an element", "elements"],
  string: ["a string", "strings"],
  int: ["an integer", "integers"],
  float: ["a float", "floats"],
  bool: ["a boolean", "booleans"],
  json: ["a JSON value", "JSON values"],
  struct: ["a struct's result", "structs' results"],
};

export function describeType({ base, list }: Type): string {
  return list ? `a list of ${NOUNS[base][1]}` : NOUNS[base][0];
}

export function describePattern(pattern: TypePattern): string {
  return pattern === "list" || pattern === "any" ? "a list" : describeType(typeFrom(pattern.replace("*", "") as Base));
}
