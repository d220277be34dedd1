import { getLocation, InvalidKdlError, parse, type Node } from "@bgotink/kdl";
import { didYouMean } from "../diagnostics/closest.ts";
import { error, type Diagnostic, type Span } from "../diagnostics/diagnostic.ts";
import { STRUCT_KINDS } from "./check-struct.ts";
import { MAX_NESTING, schemaTooLarge } from "./defines.ts";
import type { Define, Field, JsonDeclaration, Literal, Op, Struct } from "./tree.ts";

/** A top-level node of a schema file. */
export type Declaration =
  | { readonly doc: string }
  | { readonly import: string; readonly span: Span }
  | { readonly define: Define }
  | { readonly json: JsonDeclaration }
  | { readonly struct: Struct };

const TOP_LEVEL = ["@doc", "import", "define", "json", "struct"];

function commentAbove({ leading = "" }: Node): string | undefined {
  const lines = leading
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => line.trim());
  const comment = lines.slice(lines.findLastIndex((line) => !line.startsWith("//")) + 1);
  return comment.length > 0 ? comment.map((line) => line.replace(/^\/\/ ?/, "")).join("\n") : undefined;
}

class Reader {
  readonly diagnostics: Diagnostic[] = [];
  private readonly file: string | undefined;

  constructor(file: string | undefined) {
    this.file = file;
  }

  span({ line, column }: { line: number; column: number }): Span {
    return { ...(this.file !== undefined && { file: this.file }), line, col: column };
  }

  private report(code: string, { span }: Op, message: string, hint: string): [] {
    this.diagnostics.push(error(code, message, { ...span, hint }));
    return [];
  }

  private op(node: Node, depth = 0): Op & { span: Span } {
    const span = this.span(getLocation(node)!.start);
    if (depth > MAX_NESTING) throw schemaTooLarge(`nests more than ${MAX_NESTING} deep`, span);
    const props = node.getPropertyEntries().map((entry): [string, Literal] => [entry.getName()!, entry.getValue()]);
    const args = node.getArgumentEntries().map(({ value }) => value);
    const decimal = args.some(
      ({ value, representation = "" }) => Number.isInteger(value) && /^[-+]?[\d_]+[.eE]/.test(representation) && !/e/.test(String(value)),
    );
    if (node.entries.some(({ value }) => typeof value.value === "number" && !Number.isFinite(value.value))) {
      this.diagnostics.push(error("argument-invalid", "JSON has no infinite number and no NaN", { ...span, hint: "Write #null." }));
    }
    return {
      name: node.getName(),
      args: args.map(({ value }) => value),
      ...(props.length > 0 && { props: Object.fromEntries(props) }),
      ...(node.children && { children: node.children.nodes.map((child) => this.op(child, depth + 1)) }),
      ...(decimal && { decimal }),
      span,
    };
  }

  private struct(node: Node, op: Op, name: string): Declaration[] {
    const { type, ...props } = op.props ?? {};
    const written = String(node.getTag() ?? type ?? "item");
    if (written === "rest") {
      return this.report("unsupported", op, "REST structs are not supported: selby reads HTML", "Move it to a file of its own.");
    }
    const kind = STRUCT_KINDS.find((each) => each === written);
    if (!kind) {
      const hint = didYouMean(written, STRUCT_KINDS) ?? `The kinds are ${STRUCT_KINDS.join(", ")}.`;
      return this.report("struct-invalid", op, `there is no kind of struct ${JSON.stringify(written)}`, hint);
    }
    const fields = (op.children ?? []).map(({ children: ops = [], args, decimal: _, ...rest }, at): Field => {
      const comment = commentAbove(node.children!.nodes[at]!);
      return { ...rest, ...(args.length > 0 && { args }), ops, ...(comment !== undefined && { comment }) };
    });
    return [{ struct: { name, kind, ...(Object.keys(props).length > 0 && { props }), fields, span: op.span } }];
  }

  private defines(op: Op): Declaration[] {
    const { args, props, children, span } = op;
    if (props && args.length === 0 && !children) return Object.entries(props).map(([name, value]) => ({ define: { name, value, span } }));
    if (!props && args.length === 1 && children) return [{ define: { name: String(args[0]), value: children, span } }];
    const hint = 'Write define NAME="value" or define NAME { operations }.';
    return this.report("argument-invalid", op, "define needs a name with a value or a block", hint);
  }

  declarations(node: Node): Declaration[] {
    const op = this.op(node);
    const [text] = op.args;
    if (op.name === "define") return this.defines(op);
    if (op.name === "fn") return this.report("unsupported", op, "fn is not supported", "Make it a field of a struct.");
    if (!TOP_LEVEL.includes(op.name)) {
      const hint = didYouMean(op.name, TOP_LEVEL) ?? "Fields stand inside struct Name { }.";
      return this.report("node-unknown", op, `${JSON.stringify(op.name)} cannot stand at the top of a schema`, hint);
    }
    if (typeof text !== "string" || op.args.length > 1) {
      const usage = op.name === "struct" || op.name === "json" ? "Name { ... }" : '"..."';
      return this.report("argument-invalid", op, `${op.name} needs one string`, `Write ${op.name} ${usage}.`);
    }
    if (op.name === "struct") return this.struct(node, op, text);
    if (op.name === "json") return [{ json: { name: text, body: op.children ?? [], span: op.span } }];
    return [op.name === "import" ? { import: text, span: op.span } : { doc: text }];
  }
}

function syntaxHint(message: string, line: string): string {
  if (/[“”‘’]|'[^"]*'/.test(line.replace(/"[^"]*"/g, ""))) return 'Strings take straight double quotes: "text".';
  if (/escape/i.test(message) || /\br#*"/.test(line)) return String.raw`Write a regex as a raw string: #"(\d+)"#.`;
  return "A schema is KDL 2: check the quotes and braces, and write #true, #false and #null.";
}

/** One file's top-level nodes, in order. They are missing if it is not KDL. Throws `limit-schema`. */
export function parseSchema(source: string, file?: string): { declarations?: Declaration[]; diagnostics: Diagnostic[] } {
  const reader = new Reader(file);
  try {
    const declarations = parse(source, { storeLocations: true }).nodes.flatMap((node) => reader.declarations(node));
    return { declarations, diagnostics: reader.diagnostics };
  } catch (cause) {
    if (!(cause instanceof InvalidKdlError)) throw cause;
    // The parser recurses, and wraps the overflow of its stack.
    if (cause.cause instanceof RangeError) throw schemaTooLarge(`nests more than ${MAX_NESTING} deep`, reader.span({ line: 1, column: 1 }));
    const lines = source.split("\n");
    const diagnostics = Array.from(cause.flat(), ({ message, start = { line: lines.length, column: 1 } }) =>
      error("kdl-syntax", message.replace(/ at (\d+:\d+|end of input)$/, ""), {
        ...reader.span(start),
        hint: syntaxHint(message, lines[start.line - 1] ?? ""),
      }),
    );
    return { diagnostics };
  }
}
