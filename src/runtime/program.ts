import { didYouMean } from "../diagnostics/closest.ts";
import { error, hasErrors, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { checkSchema, type CheckedStruct, type CheckedStructs } from "../schema/check.ts";
import type { LoadOptions } from "../schema/load.ts";
import { textProperty } from "../schema/operations/rule.ts";
import { withOperations, type CustomOperation, type Operations } from "../schema/operations/table.ts";
import { fieldPaths, rootPath, type FieldPath } from "../schema/outline.ts";
import { checkPortable } from "../schema/portable.ts";
import type { Json, Schema } from "../schema/tree.ts";
import { isEmptyValue } from "./empty.ts";
import { planStructs, type Plan } from "./plan.ts";
import type { Reading } from "./reading.ts";
import { Cursor, PageRun, StructRun } from "./run.ts";

export interface RunOptions {
  /** By default, the last. */
  readonly struct?: string;
  /** Called for each field of each record, a field before those inside it. It is called for a page that fails, too. */
  readonly trace?: (reading: Reading) => void;
}

export interface RunResult {
  readonly value: Json;
  readonly warnings: Diagnostic[];
  /** Whether a fallback caught a failure. */
  readonly partial: boolean;
}

function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) for (const child of Object.values(Object.freeze(value))) deepFreeze(child);
  return value;
}

/** A checked schema, compiled. It keeps nothing from one page to the next. */
export class Program {
  /** Plain data, with imports spliced in: a worker thread can be sent it, and give it to `programOf`. */
  readonly schema: Schema;
  readonly structs: CheckedStructs;
  readonly #plans: ReadonlyMap<string, Plan>;

  constructor(schema: Schema, structs: CheckedStructs, operations: Operations) {
    this.schema = schema;
    this.structs = structs;
    this.#plans = planStructs(structs, operations);
    Object.freeze(this);
  }

  /** The struct of that name, or the last. Throws `struct-unknown`. */
  struct(name: string | undefined = this.schema.structs.at(-1)?.name): CheckedStruct {
    const struct = this.structs.get(name ?? "");
    if (struct) return struct;
    const names = [...this.structs.keys()];
    if (name === undefined) {
      throw new SelbyError("struct-unknown", "the schema has no struct", { hint: "Add one, or write a schema with selby infer." });
    }
    throw new SelbyError("struct-unknown", `the schema has no struct ${JSON.stringify(name)}`, {
      hint: didYouMean(name, names) ?? `It has ${names.join(", ")}.`,
    });
  }

  /** The paths that `trace` can report. One that two tries of a `first-of` share is listed for each. */
  fields(struct?: string): FieldPath[] {
    return fieldPaths(this.struct(struct), this.structs);
  }

  /** The address of the example that a struct was learnt from. */
  site(struct?: string): string | undefined {
    return textProperty(this.struct(struct), "url") ?? textProperty(this.struct(), "url");
  }

  /** Throws `field-failed` when a field without a fallback fails. */
  run(page: Page, { struct, trace }: RunOptions = {}): RunResult {
    const main = this.struct(struct);
    const run = new PageRun(page, this.#plans, trace !== undefined);
    const cursor = new Cursor(run, rootPath(main), this.site(struct));
    const value = cursor.nest(main.name, page.document) as Json | undefined;
    if (trace) for (const reading of cursor.readings(value)) trace(reading);
    if (value === undefined) throw cursor.error();
    const isEmpty = isEmptyValue(value);
    if (isEmpty && !run.warnings.has("other-page-kind")) {
      const hint = "If a script fills it, give its URL with --render. If the site has changed, mend the schema with selby repair.";
      run.warn("page-empty", "", "the page gives nothing at all", hint);
    }
    // One warning says that a page is empty, or why a field is.
    const explained = new Set(Array.from(run.warnings.values(), ({ field }) => field));
    const noticed = run.watch.warnings().filter(({ code, field }) => code !== "field-missing" || !(isEmpty || explained.has(field)));
    return { value, warnings: [...run.warnings.values(), ...noticed], partial: run.partial };
  }

  /** Throws `check-unknown` unless the struct has a `@check` of that name. */
  requireCheck(name: string, struct?: string): void {
    const main = this.struct(struct);
    const known = main.fields.filter((field) => field.name === "@check").map(({ args }) => String(args![0]));
    if (known.includes(name)) return;
    throw new SelbyError("check-unknown", `${main.name} has no @check ${JSON.stringify(name)}`, {
      hint: didYouMean(name, known) ?? `It has ${known.join(", ") || "none"}.`,
    });
  }

  /** Runs a `@check`. Throws `check-unknown`, or `field-failed`. */
  check(page: Page, name: string, { struct }: Pick<RunOptions, "struct"> = {}): boolean {
    this.requireCheck(name, struct);
    const main = this.struct(struct);
    const cursor = new Cursor(new PageRun(page, this.#plans, false), `@check ${name}`, this.site(struct));
    const run = new StructRun(this.#plans.get(main.name)!, cursor);
    const value = run.check(name, page.document);
    if (value === undefined) throw run.failure!.error();
    return value === true;
  }
}

export interface ProgramOptions {
  /** The caller's own operations, by name. */
  readonly operations?: Readonly<Record<string, CustomOperation>>;
  /** Make an error of each line that ssc-gen's bs4 backend would reject or read differently. */
  readonly portable?: boolean;
}

export interface Compilation {
  /** Missing if there is an error. */
  readonly program?: Program;
  readonly diagnostics: Diagnostic[];
}

/** By file and place, and each once: a define's fault is found at each of its uses. */
function inOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const files = [...new Set(diagnostics.map(({ file }) => file))];
  const distinct = new Map(diagnostics.map((each) => [JSON.stringify([each.file, each.line, each.col, each.message]), each]));
  return [...distinct.values()].sort(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0) || (a.col ?? 0) - (b.col ?? 0),
  );
}

/** Checks a tree and compiles it. The program has a copy of the tree. */
export function programOf(tree: Schema, options: ProgramOptions = {}): Compilation {
  const schema = deepFreeze(structuredClone(tree));
  const operations = withOperations(options.operations);
  const { structs, diagnostics: faults } = checkSchema(schema, operations);
  const diagnostics = inOrder([...faults, ...(options.portable ? checkPortable(structs) : [])]);
  return hasErrors(diagnostics) ? { diagnostics } : { program: new Program(schema, structs, operations), diagnostics };
}

/** Reads, checks and compiles a schema. Faults come back as diagnostics. */
export async function compileSchema(source: string | Uint8Array, options: LoadOptions & ProgramOptions = {}): Promise<Compilation> {
  options.signal?.throwIfAborted();
  // Loaded late, so that callers who already have a tree never wait for the KDL parser.
  const { loadSchema } = await import("../schema/load.ts");
  const { schema, diagnostics: faults } = await loadSchema(source, options);
  const { program, diagnostics: found } = schema ? programOf(schema, options) : { program: undefined, diagnostics: [] };
  const all = [...faults, ...found];
  if (schema?.structs.length === 0 && schema.defines.length === 0 && !schema.json && all.length === 0) {
    const hint = "Add a struct, or write a schema with selby infer.";
    all.push(error("schema-empty", "the schema is empty", { file: options.file, line: 1, col: 1, hint }));
  }
  const diagnostics = inOrder(all);
  return hasErrors(diagnostics) ? { diagnostics } : { program, diagnostics };
}
