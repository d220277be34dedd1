import { didYouMean } from "../diagnostics/closest.ts";
import { error, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { PREDICATES } from "./operations/predicates.ts";
import { textArgument, type Operation } from "./operations/rule.ts";
import type { Operations } from "./operations/table.ts";
import { fallbackValue } from "./operations/values.ts";
import { checkSignature } from "./signature.ts";
import type { Op, Schema } from "./tree.ts";
import { describePattern, describeType, fitsPattern, typeFrom, type Type, type TypePattern } from "./types.ts";

/** What a pipeline can name, and where its faults go. */
export interface Surroundings {
  readonly schema: Schema;
  readonly operations: Operations;
  /** The structs above this one. */
  readonly structs: ReadonlyMap<string, { readonly isList: boolean }>;
  /** The entries of `@init` so far. */
  readonly shared: ReadonlyMap<string, Type | undefined>;
  readonly diagnostics: Diagnostic[];
}

const FALLBACK_EXAMPLES: Readonly<Partial<Record<Type["base"], string>>> = {
  string: '"" or #null',
  int: "0 or #null",
  float: "0.0 or #null",
  bool: "#false",
};

function report(around: Surroundings, code: string, op: Op, message: string, hint: string | undefined): undefined {
  around.diagnostics.push(error(code, message, { ...op.span, hint }));
  return undefined;
}

function reportUnknown(around: Surroundings, op: Op, what: "operation" | "predicate"): undefined {
  const known = [...(what === "operation" ? around.operations : PREDICATES).keys(), ...around.schema.defines.map(({ name }) => name)];
  let hint = didYouMean(op.name, known) ?? `docs/language.md lists every ${what}.`;
  if (known.includes(op.name)) {
    hint = "This define is a value, so use it as an argument. Only a define with a { } block can be used as an operation.";
  } else if (PREDICATES.has(op.name)) hint = `${op.name} is a predicate: put it in filter { } or assert { }.`;
  const code = what === "operation" ? "operation-unknown" : "predicate-unknown";
  return report(around, code, op, `There is no ${what} ${JSON.stringify(op.name)}`, hint);
}

function fitsInput(around: Surroundings, op: Op, takes: readonly TypePattern[], input: Type | undefined): boolean {
  if (!input || takes.some((pattern) => fitsPattern(input, pattern))) return true;
  const wouldFit = (type: Type): boolean => takes.some((pattern) => fitsPattern(type, pattern));
  let hint = "Check the operations before it.";
  if (wouldFit({ ...input, list: !input.list })) {
    hint = input.list ? "Take one item with first, or use a list struct to read each item." : "Use css-all or split to get a list.";
  } else if (input.base === "element") hint = 'Read the element first, with text or attr "name".';
  report(around, "type-mismatch", op, `${op.name} needs ${takes.map(describePattern).join(" or ")}, but gets ${describeType(input)}`, hint);
  return false;
}

function checkPredicates(around: Surroundings, ops: readonly Op[], subject: Type | undefined, host: string): void {
  for (const op of ops) {
    const predicate = PREDICATES.get(op.name) ?? reportUnknown(around, op, "predicate");
    if (!predicate) continue;
    around.diagnostics.push(...checkSignature(op, predicate));
    if (predicate.assertOnly && host !== "assert") {
      report(around, "operation-misplaced", op, `${op.name} cannot be used in ${host}`, "It belongs in assert { }.");
    }
    // A number is compared with a length, which a list has too.
    else fitsInput(around, op, typeof op.args[0] === "number" ? ["string", "list"] : predicate.takes, subject);
    if (predicate.block) checkPredicates(around, op.children ?? [], subject, host);
  }
}

/** A `match` that starts a field of a table, whose subject is the row's label. */
export function checkMatch(around: Surroundings, op: Op, label: Type | undefined): void {
  around.diagnostics.push(...checkSignature(op, around.operations.get("match")!));
  checkPredicates(around, op.children ?? [], label, "match");
}

function checkReference(around: Surroundings, op: Op): boolean {
  const name = textArgument(op);
  const [kind, declared] = op.name === "nested" ? ["struct", around.schema.structs] : ["json", around.schema.json ?? []];
  const found = declared.find((node) => node.name === name);
  const jsonBelow = found?.span && op.span && found.span.file === op.span.file && found.span.line > op.span.line;
  if (found && (kind === "struct" ? around.structs.has(name) : !jsonBelow)) return true;
  if (found) {
    report(around, "name-unknown", op, `the ${kind} ${name} is not declared above its use`, "Move it up. A struct cannot nest itself.");
  } else {
    const names = declared.map((node) => node.name);
    const hint = didYouMean(name, names) ?? `Declare it above: ${kind} ${name} { }`;
    report(around, "name-unknown", op, `there is no ${kind} ${JSON.stringify(name)}`, hint);
  }
  return false;
}

/** Whether a value of the type is an array in the output. */
export function isArray(type: Type, structs: Surroundings["structs"]): boolean {
  return type.list || (type.structs?.every((name) => structs.get(name)?.isList) ?? false);
}

function fallbackFits(op: Op, { base, list }: Type): boolean {
  const value = fallbackValue(op);
  if (value === null) return ["string", "int", "float"].includes(base);
  if (Array.isArray(value)) return true;
  if (list) return false;
  if (typeof value === "number") return base === (op.decimal || !Number.isInteger(value) ? "float" : "int");
  return base === (typeof value === "boolean" ? "bool" : "string");
}

function checkFallback(around: Surroundings, op: Op, type: Type): Type {
  const example = (type.list ? undefined : FALLBACK_EXAMPLES[type.base]) ?? "{}";
  if (!fallbackFits(op, type)) {
    report(around, "fallback-type", op, `this fallback does not fit ${describeType(type)}`, `Write fallback ${example}.`);
  }
  return { ...type, fallbacks: [...(type.fallbacks ?? []), fallbackValue(op)] };
}

function checkTry(around: Surroundings, op: Op, input: Type | undefined): Type | undefined {
  if (op.name === "try" && op.args.length === 0 && op.children?.length) return checkPipeline(around, op.children, input);
  return report(
    around,
    "argument-invalid",
    op,
    "this block holds only try { operations }",
    "Put each alternative in a try { } of its own.",
  );
}

function checkTries(around: Surroundings, op: Op, input: Type | undefined): Type | undefined {
  const types = (op.children ?? []).map((attempt) => checkTry(around, attempt, input));
  const [first] = types;
  if (!first || !types.every((type) => type !== undefined)) return undefined;
  const kindOf = (type: Type): string => `${type.base} ${isArray(type, around.structs)}`;
  const odd = types.findIndex((type) => kindOf(type) !== kindOf(first));
  if (odd >= 0) {
    const message = `this try gives ${describeType(types[odd]!)}, unlike the first, which gives ${describeType(first)}`;
    return report(around, "type-mismatch", op.children![odd]!, message, "Make every try give the same type.");
  }
  return {
    ...first,
    structs: first.structs && [...new Set(types.flatMap(({ structs = [] }) => structs))],
    nullable: first.list && types.some(({ nullable }) => nullable),
    fallbacks: types.flatMap(({ fallbacks = [] }) => fallbacks).filter(Array.isArray),
  };
}

function checkParts(around: Surroundings, op: Op, input: Type | undefined): Type | undefined {
  const type = checkTries(around, op, input);
  if (!type || (type.base === "string" && !type.list)) return type && typeFrom("string[]");
  return report(
    around,
    "type-mismatch",
    op,
    `each try of all-of must give a string, not ${describeType(type)}`,
    "End each with text or attr.",
  );
}

function resultOf({ gives, takes }: Operation, input: Type | undefined): Type | undefined {
  if (gives === "same") return input;
  if (gives === "member") return input && { base: input.base, list: false, nullable: input.nullable };
  const maps = takes.some((pattern) => pattern.endsWith("*"));
  return maps ? input && { ...typeFrom(gives), list: input.list } : typeFrom(gives);
}

/** The use of an entry of `@init`, such as `@price`. */
function checkSharedUse(around: Surroundings, op: Op): Type | undefined {
  const name = op.name.slice(1);
  around.diagnostics.push(...checkSignature(op, {}));
  if (around.shared.has(name)) return around.shared.get(name);
  const known = Array.from(around.shared.keys(), (entry) => `@${entry}`);
  const hint = didYouMean(op.name, known) ?? `Declare it above: @init { ${name} { ... } }`;
  return report(around, "name-unknown", op, `there is no ${op.name} in an @init above`, hint);
}

function checkOp(around: Surroundings, op: Op, input: Type | undefined): Type | undefined {
  if (op.name.startsWith("@")) return checkSharedUse(around, op);
  const operation = around.operations.get(op.name) ?? reportUnknown(around, op, "operation");
  if (!operation) return undefined;
  if (op.name === "match") {
    return report(
      around,
      "operation-misplaced",
      op,
      "match can only be the first operation of a field in a table struct",
      "Use filter { } or assert { } here.",
    );
  }
  const faults = checkSignature(op, operation);
  around.diagnostics.push(...faults);
  if (op.name === "first-of") return checkTries(around, op, input);
  if (op.name === "all-of") return checkParts(around, op, input);
  const fits = fitsInput(around, op, operation.takes, input);
  if (operation.block === "predicates") {
    checkPredicates(around, op.children ?? [], fits && input ? { ...input, list: input.list && op.name !== "filter" } : undefined, op.name);
  }
  const type = resultOf(operation, fits ? input : undefined);
  if (faults.length > 0) return undefined;
  if ((op.name === "nested" || op.name === "jsonify") && !checkReference(around, op)) return undefined;
  if (op.name === "fallback") return type && checkFallback(around, op, type);
  return type && (operation.refine?.(op, type) ?? type);
}

/** The type of a pipeline's result. It is unknown after a fault, so that one mistake gives one error. */
export function checkPipeline(around: Surroundings, ops: readonly Op[], input: Type | undefined): Type | undefined {
  let type = input;
  const types = ops.map((op) => (type = checkOp(around, op, type)));
  const fallback = ops.findIndex(({ name }) => name === "fallback");
  const dead = fallback < 0 ? undefined : ops[fallback + 1];
  if (!dead) return type;
  around.diagnostics.push(
    warning("operation-unreachable", `${dead.name} never runs, because it comes after a fallback`, {
      ...dead.span,
      hint: "Put the fallback last.",
    }),
  );
  return types[fallback];
}
