import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { SelbyError, type Span } from "../diagnostics/diagnostic.ts";
import type { Json } from "../schema/tree.ts";
import { LIMITS } from "./limits.ts";

export interface Located {
  readonly value: Json;
  readonly span: Span;
}

/** Turns offsets into lines and columns. They must be asked for in rising order. */
function locator(text: string, file: string): (offset: number) => Span {
  const lineEnds = text.matchAll(/\r\n?|\n/g);
  let end = lineEnds.next().value;
  let [line, start] = [1, 0];
  return (offset) => {
    for (; end && end.index < offset; end = lineEnds.next().value) [line, start] = [line + 1, end.index + end[0].length];
    return { file, line, col: Math.max(1, offset - start + 1) };
  };
}

/** Where each outermost value starts and ends. It also checks the nesting, since the parser recurses. */
function* outermost(text: string, file: string): Generator<[start: number, end: number]> {
  const scanner = createScanner(text, true);
  let [depth, start] = [0, 0];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const first = text[offset];
    if (depth === 0) start = offset;
    if (first === "[" || first === "{") depth++;
    else if (depth > 0 && (first === "]" || first === "}")) depth--;
    if (depth > LIMITS.nesting) {
      throw new SelbyError("limit-nesting", `values are nested more than ${LIMITS.nesting} deep`, locator(text, file)(offset));
    }
    if (depth === 0 && first !== ",") yield [start, scanner.getPosition()];
  }
  if (depth > 0) yield [start, text.length];
}

type Reject = (message: string, offset: number) => never;

function valueOf(node: Node, reject: Reject): Json {
  const children = node.children ?? [];
  if (node.type === "array") return children.map((child) => valueOf(child, reject));
  if (node.type !== "object") return node.value as Json;
  const fields = new Map<string, Json>();
  for (const property of children) {
    const [{ value: key, offset }, value] = property.children as [Node & { value: string }, Node];
    if (fields.has(key as string)) reject(`the key ${JSON.stringify(key)} is there twice`, offset);
    fields.set(key as string, valueOf(value, reject));
  }
  return Object.fromEntries(fields);
}

/** `CommaExpected` becomes "comma expected". */
function inWords({ error, offset, length }: ParseError, text: string): string {
  const name = printParseErrorCode(error);
  if (name === "InvalidSymbol") {
    return `${text.slice(offset, offset + Math.min(length, 40))} is not a quoted text, a number, true, false or null`;
  }
  return name.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** Reads one JSON value or several in a row, with comments and trailing commas. An outermost array gives its items. */
export function parseJsonValues(text: string, file: string): Located[] {
  const locate = locator(text, file);
  return [...outermost(text, file)].flatMap(([start, end]) => {
    const reject: Reject = (message, offset) => {
      const hint = "Keys and text need straight double quotes, and a backslash is written twice.";
      throw new SelbyError("json-invalid", `this is not valid JSON: ${message}`, { ...locate(start + offset), hint });
    };
    const faults: ParseError[] = [];
    const root = parseTree(text.slice(start, end), faults, { allowTrailingComma: true });
    if (faults[0]) reject(inWords(faults[0], text.slice(start, end)), faults[0].offset);
    const nodes = root?.type === "array" ? root.children! : [root!];
    return nodes.map((node) => ({ span: locate(start + node.offset), value: valueOf(node, reject) }));
  });
}
