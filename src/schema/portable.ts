import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isPortableSelector } from "../selector/portable.ts";
import type { CheckedStruct, CheckedStructs } from "./check.ts";
import { selectorsOf } from "./operations/elements.ts";
import { textArgument } from "./operations/rule.ts";
import { OPERATIONS } from "./operations/table.ts";
import { allOps, isBare, isSpecial, special, type Field, type Op } from "./tree.ts";

type Finding = readonly [op: Pick<Op, "span">, message: string, hint: string];

const WITHOUT = "Do without it, or run the schema with selby only.";

function regexFindings(op: Op, source: string): Finding[] {
  const verbose = /^\s*\(\?[a-z]*x/.test(source);
  const stripped = verbose ? /\[[^\]]* [^\]]*\]/ : /^\s/;
  const where = verbose ? "inside a class of a verbose regex" : "at the start of a regex";
  return stripped.test(source) ? [[op, `ssc-gen strips the white space ${where}`, String.raw`Write \x20 or \s.`]] : [];
}

function selectorFindings(op: Op, css: string): Finding[] {
  const message = `ssc-gen's backends do not all read the selector ${JSON.stringify(css)} as selby does`;
  return isPortableSelector(css) ? [] : [[op, message, "docs/export.md lists the portable selectors."]];
}

function findingsOf(op: Op): Finding[] {
  const findings: Finding[] = [];
  const { name, args } = op;
  if (/^css(-all|-remove)?$/.test(name)) findings.push(...selectorsOf(op).flatMap((css) => selectorFindings(op, css)));
  if (/^(re|re-(all|any|sub)|(text|attr)-re)$/.test(name)) {
    findings.push(...regexFindings(op, textArgument(op, Number(name === "attr-re"))));
  }
  if (name === "css-remove") {
    findings.push([op, "ssc-gen's css-remove takes the elements from later fields too", "Move the field to the end of the last struct."]);
  }
  if (/^xpath(-all|-remove)?$/.test(name)) findings.push([op, `ssc-gen's bs4 backend cannot run ${name}`, "Use a CSS selector."]);
  if (name === "is-heading") findings.push([op, "ssc-gen has no is-heading", WITHOUT]);
  if (name === "or") findings.push([op, "ssc-gen reads or as and", "Write not { not { a }; not { b } }."]);
  if (name === "unique" && op.props?.["keep-order"] !== true) {
    findings.push([op, "ssc-gen's unique gives a random order", "Add keep-order=#true."]);
  }
  if ((name === "attr-eq" || name === "attr-re") && args[0] === "class") {
    findings.push([op, `ssc-gen's ${name} does not work on class`, "Use a selector."]);
  }
  return findings;
}

function pipelineFindings(ops: readonly Op[]): Finding[] {
  return ops.flatMap((op): Finding[] => {
    const operation = OPERATIONS.get(op.name);
    if (op.name.startsWith("@")) return [];
    const extension = !operation || (typeof operation.extension === "function" ? operation.extension(op) : operation.extension);
    if (extension) return [[op, `ssc-gen has no ${op.name === "text" ? `text ${textArgument(op)}` : op.name}`, WITHOUT]];
    const predicates = operation.block === "predicates" ? allOps(op.children ?? []) : [];
    return [op, ...predicates].flatMap(findingsOf);
  });
}

/** Whether ssc-gen accepts a pipeline without defines, and reads it as selby does. */
export function isPortable(ops: readonly Op[]): boolean {
  return pipelineFindings(ops).length === 0;
}

function structFindings(struct: CheckedStruct): Finding[] {
  const findings: Finding[] = [];
  if (struct.props?.absent === null) {
    findings.push([
      struct,
      "ssc-gen ignores absent=#null, and leaves out the key of a missing row",
      "Find each row with filter, in an item struct.",
    ]);
  }
  if (struct.props?.["skip-empty"] === true) findings.push([struct, "ssc-gen ignores skip-empty", "Narrow @split-doc with a filter."]);
  if (isBare(struct)) findings.push([struct, `ssc-gen has no @value in a ${struct.kind} struct`, "Give the value a field's name."]);
  if (struct.kind === "flat" && struct.props?.["keep-order"] !== true) {
    findings.push([struct, "ssc-gen's flat struct gives a random order", "Add keep-order=#true."]);
  }
  const value = struct.kind === "table" ? special(struct, "@value") : undefined;
  const valueType = value && struct.types.get(value);
  if (valueType && (valueType.base !== "string" || valueType.list)) {
    findings.push([value, "ssc-gen takes a table's @value for one string", "End it with text."]);
  }
  return findings;
}

/** A field that `runsLast` of all may remove what it likes. */
function fieldFindings(field: Field, runsLast: boolean): Finding[] {
  const { name, props, ops } = field;
  const findings: Finding[] = [];
  const last = ops.at(-1);
  if (props?.key !== undefined) {
    findings.push([field, "ssc-gen ignores key, and makes the output key from the name", "Use a snake_case key."]);
  }
  if (name === "@pre-validate" && last?.name === "css") {
    findings.push([last, "in ssc-gen a bare css with no match passes @pre-validate", 'Write assert { css "..." }.']);
  }
  if (name === "@guard") findings.push([field, "ssc-gen has no @guard", WITHOUT]);
  else if (name === "@init") findings.push(...ops.flatMap(({ children = [] }) => pipelineFindings(children)));
  else findings.push(...pipelineFindings(ops.map((op) => (runsLast && op.name === "css-remove" ? { ...op, name: "css" } : op))));
  return findings;
}

/** An error for each line that ssc-gen would reject or read differently. */
export function checkPortable(structs: CheckedStructs): Diagnostic[] {
  const all = [...structs.values()];
  const closing = all.at(-1)?.fields.findLast((field) => !isSpecial(field));
  return all
    .flatMap((struct) => [...structFindings(struct), ...struct.fields.flatMap((field) => fieldFindings(field, field === closing))])
    .map(([{ span }, message, hint]) => error("not-portable", message, { ...span, hint }));
}
