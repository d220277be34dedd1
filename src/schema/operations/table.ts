import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { Literal } from "../tree.ts";
import { typeFrom } from "../types.ts";
import { CONVERSIONS } from "./conversions.ts";
import { ELEMENT_OPERATIONS } from "./elements.ts";
import { EMBEDDED_OPERATIONS } from "./embedded.ts";
import { ROW_OPERATIONS } from "./rows.ts";
import { isList, mapping, type Operation, type Value } from "./rule.ts";
import { TEXT_OPERATIONS } from "./text.ts";
import { VALUE_OPERATIONS } from "./values.ts";

export type Operations = ReadonlyMap<string, Operation>;

/** The one table that the checker, the runtime and the manual read. */
export const OPERATIONS: Operations = new Map(
  Object.entries({
    ...ELEMENT_OPERATIONS,
    ...ROW_OPERATIONS,
    ...TEXT_OPERATIONS,
    ...CONVERSIONS,
    ...EMBEDDED_OPERATIONS,
    ...VALUE_OPERATIONS,
  }),
);

interface Scalars {
  string: string;
  int: number;
  float: number;
  bool: boolean;
}

type Values = Scalars & { [Name in keyof Scalars as `${Name}[]`]: readonly Scalars[Name][] };

/** An operation of the caller's own. One from a scalar to a scalar also maps over a list. */
export type CustomOperation = {
  [Input in keyof Values]: {
    readonly input: Input;
    readonly output: keyof Values;
    readonly args?: readonly ("string" | "integer" | "boolean")[];
    /** It fails, so that a fallback takes over, by giving `undefined` or null, or by throwing. */
    run(input: Values[Input], ...args: never[]): Values[keyof Values] | null | undefined;
  };
}[keyof Values];

const IS_SCALAR: Readonly<Record<string, (value: unknown) => boolean>> = {
  string: (value) => typeof value === "string",
  int: Number.isSafeInteger,
  float: Number.isFinite,
  bool: (value) => typeof value === "boolean",
};

function hasType(value: Value, name: keyof Values): boolean {
  const { base, list } = typeFrom(name);
  return list ? isList(value) && value.every(IS_SCALAR[base]!) : IS_SCALAR[base]!(value);
}

function customRow(name: string, custom: CustomOperation): Operation {
  const { input, output, args = [] } = custom;
  if (OPERATIONS.has(name)) {
    throw new SelbyError("operation-invalid", `"${name}" is a built-in operation`, { hint: "Give yours another name." });
  }
  if (![input, output].every((type) => Object.hasOwn(IS_SCALAR, typeFrom(String(type) as typeof type).base))) {
    throw new SelbyError("operation-invalid", `"${name}" needs an input and an output type`, {
      hint: "The types are string, int, float and bool, each also with [].",
    });
  }
  const call = (value: Value, given: readonly Literal[]): Value | undefined => {
    let result;
    try {
      result = custom.run(value as never, ...(given as never[])) ?? undefined;
    } catch {
      return undefined;
    }
    if (result === undefined || hasType(result, output)) return result;
    throw new SelbyError("operation-invalid", `"${name}" gave a value that is not of its type ${output}`);
  };
  const maps = !input.endsWith("[]") && !output.endsWith("[]");
  const fits = (value: Value): value is Value => hasType(value, input);
  return {
    usage: [name, ...args].join(" "),
    summary: "",
    args,
    takes: [maps ? `${input as keyof Scalars}*` : input],
    gives: output,
    extension: true,
    compile: (op) => (maps ? mapping(fits, (value) => call(value, op.args)) : (value) => (fits(value) ? call(value, op.args) : undefined)),
  };
}

/** The table with a caller's operations in it. Throws `operation-invalid`. */
export function withOperations(custom: Readonly<Record<string, CustomOperation>> = {}): Operations {
  const rows = Object.entries(custom).map(([name, operation]) => [name, customRow(name, operation)] as const);
  return rows.length === 0 ? OPERATIONS : new Map([...OPERATIONS, ...rows]);
}
