import { pipelineCompiler, recovery } from "../schema/apply.ts";
import type { CheckedStruct, CheckedStructs } from "../schema/check.ts";
import { compileTests } from "../schema/operations/predicates.ts";
import type { Step, Test } from "../schema/operations/rule.ts";
import type { Operations } from "../schema/operations/table.ts";
import { outputsOf, type Output } from "../schema/outline.ts";
import { isSpecial, special, splitAtFallback, type Op } from "../schema/tree.ts";
import { expectationOf, type Expectation } from "./expectations.ts";

export interface FieldPlan extends Output {
  /** In a table, it starts at the row. */
  readonly run: Step;
  /** In a table, whether a label is this field's. */
  readonly matches: Test;
  /** Its fallback alone, if it has one. */
  readonly recover: Step | undefined;
  readonly expectation: Expectation;
}

/** A struct with every pipeline compiled, so that a page costs only the running. */
export interface Plan {
  readonly struct: CheckedStruct;
  readonly fields: readonly FieldPlan[];
  /** By name: `@split-doc`, `@check is-live`. */
  readonly specials: ReadonlyMap<string, Step>;
  readonly init: readonly (readonly [name: string, run: Step])[];
  readonly guard: { readonly frame: readonly string[]; readonly content: readonly string[] } | undefined;
  /** Whether a string that it is given is JSON to search, and not markup to parse. */
  readonly readsJson: boolean;
}

const NOT_PIPELINES = new Set(["@doc", "@request", "@init", "@guard"]);

function takesText([first]: readonly Op[]): boolean {
  if (first?.name === "first-of") return first.children!.every(({ children }) => takesText(children!));
  return /^(json-|script-data$|unflatten$|parse-html$|nested$|@)/.test(first?.name ?? "");
}

function planOf(struct: CheckedStruct, structs: CheckedStructs, compile: (ops: readonly Op[]) => Step): Plan {
  const opsOf = (name: string): readonly Op[] => special(struct, name)?.ops ?? [];
  const isTable = struct.kind === "table";
  const value = compile(opsOf("@value"));
  const fields = outputsOf(struct, structs).map((output): FieldPlan => {
    const { ops } = output.field;
    const { fallback } = splitAtFallback(ops);
    const own = compile(ops);
    const recover = fallback && recovery(fallback);
    const fromRow: Step = (row, scope) => {
      const cell = value(row, scope);
      return cell === undefined ? recover?.(row, scope) : own(cell, scope);
    };
    const matches = compileTests(isTable ? ops[0]!.children : []);
    return { ...output, run: isTable ? fromRow : own, matches, recover, expectation: expectationOf(output, struct, compile) };
  });
  const pipelines = struct.fields.filter((field) => isSpecial(field) && !NOT_PIPELINES.has(field.name));
  const guardLines = (name: string): string[] => opsOf("@guard").flatMap((line) => (line.name === name ? line.args.map(String) : []));
  const start = special(struct, "@split-doc") ?? special(struct, "@table");
  const entries = [...opsOf("@init").map(({ children }) => children!), ...(start ? [start.ops] : fields.map(({ field }) => field.ops))];
  return {
    struct,
    fields,
    specials: new Map(pipelines.map(({ name, args = [], ops }) => [[name, ...args].join(" "), compile(ops)])),
    init: opsOf("@init").map(({ name, children }) => [name, compile(children!)]),
    guard: special(struct, "@guard") && { frame: guardLines("frame"), content: guardLines("content") },
    readsJson: entries.every(takesText),
  };
}

export function planStructs(structs: CheckedStructs, operations: Operations): Map<string, Plan> {
  const compile = pipelineCompiler(operations);
  return new Map([...structs].map(([name, struct]) => [name, planOf(struct, structs, compile)]));
}
