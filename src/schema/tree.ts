import type { Literal } from "../common/json.ts";
import type { Span } from "../diagnostics/diagnostic.ts";

export { isList, isRecord, type Json, type Literal } from "../common/json.ts";

/** One step of a pipeline, a predicate, or a line in the block of either. It mirrors its KDL node. */
export interface Op {
  readonly name: string;
  readonly args: readonly Literal[];
  readonly props?: Readonly<Record<string, Literal>>;
  /** `fallback {}` has an empty block. In `css { "a"; "b" }` each selector is the name of a child. */
  readonly children?: readonly Op[];
  /** Its whole number is written as a float: `fallback 0.0` fits `to-float`, and `fallback 0` does not. */
  readonly decimal?: true;
  readonly span?: Span;
}

export interface Field {
  /** The node's name: `price`, or a special field such as `@split-doc`. */
  readonly name: string;
  /** The name of a `@check`, or the text of a `@doc`. */
  readonly args?: readonly Literal[];
  /** `key` is the output key where the name cannot give it; `shape` is what the examples looked like. */
  readonly props?: Readonly<Record<string, Literal>>;
  readonly ops: readonly Op[];
  /** Printed on the line above. */
  readonly comment?: string;
  readonly span?: Span;
}

export type StructKind = "item" | "list" | "flat" | "table" | "dict" | "raw";

export interface Struct {
  readonly name: string;
  readonly kind: StructKind;
  /** `url` is an example's address; `absent=#null` gives a table's missing rows as null; `keep-order` is for `flat`. */
  readonly props?: Readonly<Record<string, Literal>>;
  /** Special and ordinary fields, as written. */
  readonly fields: readonly Field[];
  readonly span?: Span;
}

/** A named value, or a named block of operations. */
export interface Define {
  readonly name: string;
  readonly value: Literal | readonly Op[];
  readonly span?: Span;
}

/** A `json` node. `jsonify` needs its name; its body only gives ssc-gen type hints, and is kept without annotations. */
export interface JsonDeclaration {
  readonly name: string;
  readonly body: readonly Op[];
  readonly span?: Span;
}

/** A schema file as plain data. The last struct is the main one. */
export interface Schema {
  readonly doc?: string;
  readonly defines: readonly Define[];
  readonly json?: readonly JsonDeclaration[];
  readonly structs: readonly Struct[];
}

export function op(name: string, ...args: Literal[]): Op {
  return { name, args };
}

export function block(name: string, ...children: Op[]): Op {
  return { name, args: [], children };
}

/** Whether an item or list struct has `@value` in place of fields, and so gives that value in place of an object. */
export function isBare(struct: Struct): boolean {
  return (struct.kind === "item" || struct.kind === "list") && special(struct, "@value") !== undefined;
}

export function isSpecial(field: Field): boolean {
  return field.name.startsWith("@");
}

/** A struct's special field, such as `@split-doc`. */
export function special(struct: Struct, name: string): Field | undefined {
  return struct.fields.find((field) => field.name === name);
}

/** The operations and all that their blocks hold, in written order. */
export function allOps(ops: readonly Op[]): Op[] {
  return ops.flatMap((step) => [step, ...allOps(step.children ?? [])]);
}

/** A pipeline's fallback, and the operations before it. Those after it never run. */
export function splitAtFallback(ops: readonly Op[]): { steps: readonly Op[]; fallback: Op | undefined } {
  const at = ops.findIndex(({ name }) => name === "fallback");
  return { steps: at < 0 ? ops : ops.slice(0, at), fallback: ops[at] };
}

/** A replacer for `JSON.stringify` that leaves out a tree's places in its files. */
export function withoutSpans(key: string, value: unknown): unknown {
  return key === "span" && typeof value === "object" ? undefined : value;
}

/** What a schema's JSON form starts with. */
export const SCHEMA_FORMAT = { format: "selby-schema", version: 1 } as const;
