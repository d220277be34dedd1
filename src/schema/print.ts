import { isSpecial, type Define, type Field, type Literal, type Op, type Schema, type Struct } from "./tree.ts";

const INDENT = "    ";
const LINE_WIDTH = 110;
const OPS_PER_LINE = 3;

/** What KDL forbids in a file, and what a reader could not see. */
const UNPRINTABLE = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Nodes whose argument is a name or a keyword, which reads better bare. */
const TAKES_NAME = new Set(["nested", "jsonify", "raw", "text", "@check"]);
/** Nodes whose children are named by text, which reads better quoted. */
const HOLDS_TEXT = new Set(["css", "css-all", "xpath", "xpath-all", "repl"]);

export function escapeUnprintable(text: string): string {
  // KDL has no spelling for half of a surrogate pair.
  return text
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(UNPRINTABLE, (char) => SHORT_ESCAPES[char] ?? `\\u{${char.codePointAt(0)!.toString(16)}}`);
}

function printString(text: string): string {
  // Three quotes in a row would open a multi-line string.
  const raw = /["\\]/.test(text) && !/^"("|$)/.test(text) && text.search(UNPRINTABLE) < 0;
  if (!raw) return `"${escapeUnprintable(text.replace(/["\\]/g, "\\$&"))}"`;
  const hashes = "#".repeat((text.match(/"#*/g) ?? []).reduce((most, { length }) => Math.max(most, length), 1));
  return `${hashes}"${text}"${hashes}`;
}

function printName(name: string): string {
  return /^[@A-Za-z_][\w-]*$/.test(name) && !/^(true|false|null|inf|nan)$/.test(name) ? name : printString(name);
}

function printLiteral(value: Literal, decimal = false): string {
  if (typeof value === "string") return printString(value);
  if (typeof value !== "number") return `#${value}`;
  return decimal && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
}

function printProps(props: Op["props"] = {}): string[] {
  return Object.entries(props).map(([key, value]) => `${printName(key)}=${printLiteral(value)}`);
}

function printHead({ name, args, props, decimal }: Op, parent?: Op): string {
  const printed = args.map((arg) => (typeof arg === "string" && TAKES_NAME.has(name) ? printName(arg) : printLiteral(arg, decimal)));
  return [parent && HOLDS_TEXT.has(parent.name) ? printString(name) : printName(name), ...printed, ...printProps(props)].join(" ");
}

function printInline(node: Op, head: string): string {
  if (!node.children) return head;
  return node.children.length === 0
    ? `${head} {}`
    : `${head} { ${node.children.map((child) => printInline(child, printHead(child, node))).join("; ")} }`;
}

function fitsOneLine({ name, children = [] }: Op): boolean {
  return name !== "first-of" && name !== "all-of" && children.length <= OPS_PER_LINE && children.every(fitsOneLine);
}

/** A node on one line if that reads well, else with a line for each child. */
function printNode(node: Op, head: string, indent: string): string {
  const line = indent + printInline(node, head);
  if (!node.children?.length || (line.length <= LINE_WIDTH && fitsOneLine(node))) return line;
  const lines = node.children.map((child) => printNode(child, printHead(child, node), indent + INDENT));
  return [`${indent}${head} {`, ...lines, `${indent}}`].join("\n");
}

/** A pipeline under a name that the user chose, which must not be taken for an operation's. */
function printPipeline(head: string, ops: readonly Op[], indent: string): string {
  return printNode({ name: "", args: [], children: ops }, head, indent);
}

/** A pipeline on one line, without braces. */
export function printOps(ops: readonly Op[]): string {
  return ops.map((step) => printInline(step, printHead(step))).join("; ");
}

/** A field with its comment. Each line starts with `indent`; the last has no line end. */
export function printField(field: Field, indent: string = INDENT): string {
  const comment = field.comment?.split(/\r?\n/).map((line) => `${indent}// ${escapeUnprintable(line)}`.trimEnd()) ?? [];
  const head = printHead({ name: field.name, args: field.args ?? [], props: field.props });
  return [...comment, field.ops.length === 0 && field.args?.length ? indent + head : printPipeline(head, field.ops, indent)].join("\n");
}

export function printStruct({ name, kind, props, fields }: Struct): string {
  const head = [kind === "item" ? "struct" : `(${kind})struct`, printName(name), ...printProps(props)].join(" ");
  const lines = fields.map((field, at) => (at > 0 && isSpecial(fields[at - 1]!) && !isSpecial(field) ? "\n" : "") + printField(field));
  return [`${head} {`, ...lines, "}"].join("\n");
}

export function printDefine({ name, value }: Define): string {
  if (typeof value === "object" && value !== null) return printPipeline(`define ${printName(name)}`, value, "");
  return `define ${printName(name)}=${printLiteral(value)}`;
}

export function printSchema({ doc, defines, json = [], structs }: Schema): string {
  const parts = [
    doc === undefined ? "" : `@doc ${printString(doc)}`,
    defines.map(printDefine).join("\n"),
    json.map(({ name, body }) => printPipeline(`json ${printName(name)}`, body, "")).join("\n"),
    ...structs.map(printStruct),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
