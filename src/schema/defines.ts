import { error, SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { PREDICATES } from "./operations/predicates.ts";
import type { ArgumentKind, Signature } from "./operations/rule.ts";
import type { Operations } from "./operations/table.ts";
import { allOps, type Define, type Literal, type Op, type Schema, type Struct } from "./tree.ts";

/** The kinds of argument for which a scalar define may stand. */
const DEFINABLE: ReadonlySet<ArgumentKind | undefined> = new Set(["selector", "xpath", "regex", "text"]);
/** Defines that use each other twice over grow exponentially, so their expansion is bounded. */
export const MAX_OPERATIONS = 100_000;
export const MAX_NESTING = 64;
const MAX_TEXT = 100_000;

export function schemaTooLarge(what: string, span: Op["span"]): SelbyError {
  return new SelbyError("limit-schema", `the schema ${what}`, { ...span });
}

function isBlock(value: Define["value"]): value is readonly Op[] {
  return Array.isArray(value);
}

/** The kind of the argument at a place. */
export function kindAt({ args = [], repeats }: Signature, at: number): ArgumentKind | undefined {
  return args[at] ?? (repeats && args.at(-1));
}

class Expander {
  readonly diagnostics: Diagnostic[] = [];
  readonly used = new Set<string>();
  private readonly scalars = new Map<string, string>();
  private readonly blocks = new Map<string, readonly Op[]>();
  private readonly operations: Operations;
  private size = 0;

  constructor(operations: Operations) {
    this.operations = operations;
  }

  add({ name, value, span }: Define): void {
    if (this.scalars.has(name) || this.blocks.has(name)) {
      this.diagnostics.push(error("name-duplicate", `${name} is defined twice`, { ...span, hint: "Rename or remove one of them." }));
    }
    if (isBlock(value) && !/^[A-Z_][A-Z0-9_-]*$/.test(name)) {
      const hint = `Write ${name.toUpperCase()}.`;
      this.diagnostics.push(error("name-invalid", `the name of a block define is in capitals, unlike ${name}`, { ...span, hint }));
    }
    if (isBlock(value)) this.blocks.set(name, value);
    else this.scalars.set(name, this.interpolate(String(value), span));
  }

  private interpolate(text: string, span: Op["span"]): string {
    let length = text.length;
    return text.replace(/\{\{([A-Z_][A-Z0-9_-]*)\}\}/g, (reference, name: string) => {
      const value = this.scalars.get(name);
      if (value === undefined) {
        const hint = "Define it above this line.";
        this.diagnostics.push(warning("name-unknown", `${reference} names no earlier define, and stays as it is`, { ...span, hint }));
      }
      if ((length += value?.length ?? 0) > MAX_TEXT) throw schemaTooLarge(`has a define of more than ${MAX_TEXT} characters`, span);
      this.used.add(name);
      return value ?? reference;
    });
  }

  private scalar<T extends Literal>(value: T, kind: ArgumentKind | undefined): T | string {
    if (typeof value !== "string" || !this.scalars.has(value) || !DEFINABLE.has(kind)) return value;
    this.used.add(value);
    return this.scalars.get(value)!;
  }

  /** `within` is the defines and blocks that lead here. */
  expand(ops: readonly Op[], rules: ReadonlyMap<string, Signature> = this.operations, within: readonly string[] = []): Op[] {
    return ops.flatMap((op) => {
      if (++this.size > MAX_OPERATIONS) throw schemaTooLarge(`has more than ${MAX_OPERATIONS} operations`, op.span);
      if (within.length > MAX_NESTING) throw schemaTooLarge(`nests more than ${MAX_NESTING} deep`, op.span);
      const body = this.blocks.get(op.name);
      if (!body) return this.substitute(op, rules.get(op.name) ?? {}, [...within, ""]);
      this.used.add(op.name);
      if (op.args.length > 0 || op.children) {
        this.diagnostics.push(
          error("argument-invalid", `the define ${op.name} takes no arguments`, { ...op.span, hint: "Put ; after its name." }),
        );
      }
      if (!within.includes(op.name)) return this.expand(body, rules, [...within, op.name]);
      this.diagnostics.push(error("define-cycle", `the define ${op.name} uses itself`, { ...op.span, hint: "Write its operations out." }));
      return [];
    });
  }

  private substitute(op: Op, signature: Signature, within: readonly string[]): Op {
    const args = op.args.map((arg, at) => this.scalar(arg, kindAt(signature, at)));
    const props =
      op.props && Object.fromEntries(Object.entries(op.props).map(([key, value]) => [key, this.scalar(value, signature.props?.[key])]));
    let { children } = op;
    if (signature.block === "selectors") children &&= children.map((child) => ({ ...child, name: this.scalar(child.name, "selector") }));
    if (signature.block === "predicates") children &&= this.expand(children, PREDICATES, within);
    if (signature.block === "tries") {
      children &&= children.map((child) => ({ ...child, children: this.expand(child.children ?? [], this.operations, within) }));
    }
    return { ...op, args, props, children };
  }
}

export const GUARD_LINES: ReadonlyMap<string, Signature> = new Map(
  ["frame", "content"].map((name) => [name, { args: ["selector"], repeats: true }]),
);

/** The structs with every define written out. Throws `limit-schema`. */
export function expandDefines(schema: Schema, operations: Operations): { structs: Struct[]; diagnostics: Diagnostic[] } {
  const expander = new Expander(operations);
  for (const define of schema.defines) expander.add(define);
  for (const { name } of allOps(schema.json?.flatMap(({ body }) => body) ?? [])) expander.used.add(name);
  const structs = schema.structs.map((struct) => ({
    ...struct,
    fields: struct.fields.map((field) => {
      if (field.name === "@init") {
        return { ...field, ops: field.ops.map((entry) => ({ ...entry, children: expander.expand(entry.children ?? []) })) };
      }
      return { ...field, ops: expander.expand(field.ops, field.name === "@guard" ? GUARD_LINES : operations) };
    }),
  }));
  // An imported file may hold defines for other schemas too.
  const file = schema.structs.at(-1)?.span?.file;
  const unused = schema.defines.filter(({ name, span }) => !expander.used.has(name) && span?.file === file && structs.length > 0);
  const warnings = unused.map(({ name, span }) =>
    warning("define-unused", `the define ${name} is never used`, { ...span, hint: "Use it or remove it." }),
  );
  return { structs, diagnostics: [...expander.diagnostics, ...warnings] };
}
