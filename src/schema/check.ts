import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { StructChecker } from "./check-struct.ts";
import { expandDefines, MAX_NESTING, MAX_OPERATIONS, schemaTooLarge } from "./defines.ts";
import { textArgument } from "./operations/rule.ts";
import type { Operations } from "./operations/table.ts";
import { allOps, special, type Field, type Schema, type Struct } from "./tree.ts";
import type { Type } from "./types.ts";

/** A struct without defines, and with the type of each pipeline. */
export interface CheckedStruct extends Struct {
  /** Whether its result is an array. */
  readonly isList: boolean;
  readonly types: ReadonlyMap<Field, Type>;
}

export type CheckedStructs = ReadonlyMap<string, CheckedStruct>;

/** Structs that nest each other twice over make an output that grows exponentially. */
function checkSizes(structs: readonly Struct[]): void {
  const sizes = new Map<string, { count: number; depth: number }>();
  for (const { name, fields, span } of structs) {
    const ops = allOps(fields.flatMap((field) => field.ops));
    const inner = ops.flatMap((op) => (op.name === "nested" && sizes.get(textArgument(op))) || []);
    const size = {
      count: inner.reduce((sum, { count }) => sum + count, ops.length),
      depth: inner.reduce((most, { depth }) => Math.max(most, depth + 1), 0),
    };
    if (size.count > MAX_OPERATIONS || size.depth > MAX_NESTING) {
      throw schemaTooLarge(`nests more than ${MAX_NESTING} structs deep, or more than ${MAX_OPERATIONS} operations`, span);
    }
    sizes.set(name, size);
  }
}

/** Every fault of a schema, in one pass, and its structs ready to run if there is none. */
export function checkSchema(schema: Schema, operations: Operations): { structs: CheckedStructs; diagnostics: Diagnostic[] } {
  const structs = new Map<string, CheckedStruct>();
  let expanded;
  try {
    expanded = expandDefines(schema, operations);
    checkSizes(expanded.structs);
  } catch (cause) {
    if (cause instanceof SelbyError) return { structs, diagnostics: [cause.diagnostic] };
    throw cause;
  }
  const { diagnostics } = expanded;
  for (const struct of expanded.structs) {
    const { name, kind, span } = struct;
    if (structs.has(name)) {
      const hint = "Rename one of them; a schema and its imports share one set of names.";
      diagnostics.push(error("name-duplicate", `there are two structs named ${name}`, { ...span, hint }));
    }
    if (!/^[A-Za-z_][\w-]*$/.test(name)) {
      const hint = "Use a name such as ProductPage.";
      diagnostics.push(error("name-invalid", `${JSON.stringify(name)} is not a valid struct name`, { ...span, hint }));
    }
    const checker = new StructChecker(struct, { schema, operations, structs, diagnostics });
    checker.check();
    structs.set(name, {
      ...struct,
      types: checker.types,
      isList: kind === "flat" || (kind !== "dict" && special(struct, "@split-doc") !== undefined),
    });
  }
  return { structs, diagnostics };
}
