import { isTraversal, SelectorType, type Selector } from "css-what";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { parseSelector } from "../selector/parse.ts";
import type { CheckedStruct, CheckedStructs } from "./check.ts";
import { selectorsOf } from "./operations/elements.ts";
import { textArgument } from "./operations/rule.ts";
import { OPERATIONS } from "./operations/table.ts";
import { allOps, isBare, isSpecial, special, type Field, type Op } from "./tree.ts";

const PLAIN_PSEUDOS = new Set("root contains first-child last-child only-child nth-child nth-last-child".split(" "));

function isCompound(tokens: readonly Selector[]): boolean {
  return !tokens.some(isTraversal);
}

/** cssselect is right only for `:has(tag)`, `:has(.c)`, `:has(tag.c)` and `:has(> tag)`. */
function isPlainHas(tokens: readonly Selector[]): boolean {
  const kinds = tokens.map((token) =>
    token.type === SelectorType.Attribute && token.name === "class" && token.ignoreCase === "quirks" ? "class" : token.type,
  );
  return ["tag", "class", "tag class", "child tag"].includes(kinds.join(" "));
}

/** `compound` is the tokens around this one, and `before` the combinator that leads to them. */
function isPortableToken(token: Selector, compound: readonly Selector[], before: Selector | undefined): boolean {
  if (token.type === SelectorType.Attribute) return token.ignoreCase === null || token.ignoreCase === "quirks";
  if (token.type === SelectorType.Tag) return token.name.toLowerCase() !== "tbody";
  if (token.type !== SelectorType.Pseudo) return true;
  const { name, data } = token;
  if (name.endsWith("-of-type")) return compound[0]?.type === SelectorType.Tag;
  if (!Array.isArray(data)) return PLAIN_PSEUDOS.has(name) && (name === "contains" || !data?.includes(" of "));
  if (name === "has") return data.length === 1 && isPlainHas(data[0]!) && before?.type !== SelectorType.Adjacent;
  const simple = data.every(
    (inner) =>
      isCompound(inner) && inner.every((each) => !("data" in each && Array.isArray(each.data)) && isPortableToken(each, inner, undefined)),
  );
  return simple && (name === "not" ? data.length === 1 : name === "is" && compound.length === 1);
}

function isPortableBranch(branch: readonly Selector[]): boolean {
  const [first, second] = branch;
  const scoped =
    first?.type === SelectorType.Pseudo &&
    first.name === "scope" &&
    (second?.type === SelectorType.Child || second?.type === SelectorType.Descendant);
  const compounds: { before?: Selector; tokens: Selector[] }[] = [{ tokens: [] }];
  for (const token of branch.slice(Number(scoped))) {
    if (isTraversal(token)) compounds.push({ before: token, tokens: [] });
    else compounds.at(-1)!.tokens.push(token);
  }
  return compounds.every(({ before, tokens }) => tokens.every((token) => isPortableToken(token, tokens, before)));
}

/** Whether all of ssc-gen's backends read the selector as selby does. Their parser implies no `tbody`, so naming one is not. */
export function isPortableSelector(css: string): boolean {
  try {
    return parseSelector(css).every(isPortableBranch);
  } catch (cause) {
    if (cause instanceof SelbyError) return false;
    throw cause;
  }
}

type Finding = readonly [op: Pick<Op, "span">, message: string, hint: string];

const WITHOUT = "Do without it, or run the schema with selby only.";

function regexFindings(op: Op, source: string): Finding[] {
  const verbose = /^\s*\(\?[a-z]*x/.test(source);
  if (verbose ? !/\[[^\]]* [^\]]*\]/.test(source) : !/^\s/.test(source)) return [];
  return [
    [
      op,
      `ssc-gen strips the white space ${verbose ? "inside a class of a verbose regex" : "at the start of a regex"}`,
      String.raw`Write \x20 or \s.`,
    ],
  ];
}

function findingsOf(op: Op): Finding[] {
  const findings: Finding[] = [];
  const { name, args } = op;
  if (/^css(-all|-remove)?$/.test(name)) {
    for (const css of selectorsOf(op)) {
      if (!isPortableSelector(css))
        findings.push([
          op,
          `ssc-gen's backends do not all read the selector ${JSON.stringify(css)} as selby does`,
          "docs/language.md lists the portable selectors.",
        ]);
    }
  }
  if (/^(re|re-(all|any|sub)|(text|attr)-re)$/.test(name))
    findings.push(...regexFindings(op, textArgument(op, Number(name === "attr-re"))));
  if (name === "css-remove")
    findings.push([op, "ssc-gen's css-remove takes the elements from later fields too", "Move the field to the end of the last struct."]);
  if (name === "or") findings.push([op, "ssc-gen reads or as and", "Write not { not { a }; not { b } }."]);
  if (name === "unique" && op.props?.["keep-order"] !== true)
    findings.push([op, "ssc-gen's unique gives a random order", "Add keep-order=#true."]);
  if ((name === "attr-eq" || name === "attr-re") && args[0] === "class")
    findings.push([op, `ssc-gen's ${name} does not work on class`, "Use a selector."]);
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

/** `closing` is the field that runs last of all, which may remove what it likes. */
function structFindings(struct: CheckedStruct, closing: Field | undefined): Finding[] {
  const findings: Finding[] = [];
  if (struct.props?.absent === null)
    findings.push([
      struct,
      "ssc-gen ignores absent=#null, and leaves out the key of a missing row",
      "Find each row with filter, in an item struct.",
    ]);
  if (struct.props?.["skip-empty"] === true) findings.push([struct, "ssc-gen ignores skip-empty", "Narrow @split-doc with a filter."]);
  if (isBare(struct)) findings.push([struct, `ssc-gen has no @value in a ${struct.kind} struct`, "Give the value a field's name."]);
  if (struct.kind === "flat" && struct.props?.["keep-order"] !== true)
    findings.push([struct, "ssc-gen's flat struct gives a random order", "Add keep-order=#true."]);
  const value = struct.kind === "table" ? special(struct, "@value") : undefined;
  const valueType = value && struct.types.get(value);
  if (valueType && (valueType.base !== "string" || valueType.list))
    findings.push([value, "ssc-gen takes a table's @value for one string", "End it with text."]);
  for (const field of struct.fields) {
    const last = field.ops.at(-1);
    if (field.props?.key !== undefined)
      findings.push([field, "ssc-gen ignores key, and makes the output key from the name", "Use a snake_case key."]);
    if (field.name === "@pre-validate" && last?.name === "css")
      findings.push([last, "in ssc-gen a bare css with no match passes @pre-validate", 'Write assert { css "..." }.']);
    if (field.name === "@guard") findings.push([field, "ssc-gen has no @guard", WITHOUT]);
    else if (field.name === "@init") findings.push(...field.ops.flatMap(({ children = [] }) => pipelineFindings(children)));
    else
      findings.push(
        ...pipelineFindings(field.ops.map((op) => (field === closing && op.name === "css-remove" ? { ...op, name: "css" } : op))),
      );
  }
  return findings;
}

/** An error for each line that ssc-gen would reject or read differently. */
export function checkPortable(structs: CheckedStructs): Diagnostic[] {
  const all = [...structs.values()];
  const closing = all.at(-1)?.fields.findLast((field) => !isSpecial(field));
  return all
    .flatMap((struct) => structFindings(struct, closing))
    .map(([{ span }, message, hint]) => error("not-portable", message, { ...span, hint }));
}
