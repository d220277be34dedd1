import { getLocation, parse, type Node } from "@bgotink/kdl";
import type { Span } from "../../diagnostics/diagnostic.ts";
import { printField } from "../../schema/print.ts";
import type { Field } from "../../schema/tree.ts";

/** Puts `text` in place of a range of the source. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The text after edits that do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [edited, done] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    edited += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return edited + text.slice(done);
}

/** A struct, a field or an operation of the schema's tree. */
export interface Placed {
  readonly span?: Span;
}

const STRING_OR_COMMENT = /(#+)"[^]*?"\1|"""[^]*?"""|"(?:[^"\\]|\\[^])*"|(\/\/.*|\/\*[^]*?\*\/)/g;
const COMMENT_ABOVE = /(?:^|\n)[ \t]*(\/\/.*\r?\n[ \t]*)$/;
const PRINTED_INDENT = /^(?: {4})+/gm;

/** A schema's text, and edits to it that leave every other byte alone and follow its line ends and indentation. */
export class Source {
  readonly text: string;
  readonly #nodes = new Map<string, Node>();
  readonly #newline: string;
  readonly #unit: string;

  constructor(text: string) {
    this.text = text;
    this.#newline = /\r?\n/.exec(text)?.[0] ?? "\n";
    this.#unit = /\{\r?\n([ \t]+)\S/.exec(text)?.[1] ?? "    ";
    const pending = [...parse(text, { storeLocations: true }).nodes];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const { line, column } = getLocation(node)!.start;
      this.#nodes.set(`${line}:${column}`, node);
      for (const child of node.children?.nodes ?? []) pending.push(child);
    }
  }

  #node({ span }: Placed): Node {
    return this.#nodes.get(`${span!.line}:${span!.col}`)!;
  }

  #start(placed: Placed): number {
    return getLocation(this.#node(placed))!.start.offset;
  }

  /** The parser's own end takes in the space and comments after a node. */
  #end(placed: Placed): number {
    const { children, entries, name } = this.#node(placed);
    return children ? getLocation(children)!.end.offset + 1 : getLocation(entries.at(-1)?.value ?? name)!.end.offset;
  }

  #lineBefore(offset: number): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1, offset);
  }

  /** Text as the printer writes it, made fit to go on from `offset`. */
  #fitted(printed: string, offset: number): string {
    const indent = /^[ \t]*/.exec(this.#lineBefore(offset))![0];
    const lines = printed.replace(PRINTED_INDENT, (spaces) => this.#unit.repeat(spaces.length / 4)).split("\n");
    return lines.map((line, at) => (at > 0 && (line !== "" || at === lines.length - 1) ? indent + line : line)).join(this.#newline);
  }

  opensLine(placed: Placed): boolean {
    return this.#lineBefore(this.#start(placed)).trim() === "";
  }

  /** Replaces the nodes from `first` to `last`. Comments among them stay, ahead of the new text. */
  replace(first: Placed, last: Placed, printed: string): Edit {
    const [start, end] = [this.#start(first), this.#end(last)];
    const comments = [...this.text.slice(start, end).matchAll(STRING_OR_COMMENT)].flatMap((match) => match[2] ?? []);
    return { start, end, text: comments.map((comment) => comment + this.#fitted("\n", start)).join("") + this.#fitted(printed, start) };
  }

  /** Gives a field another name and other properties. */
  replaceHead(placed: Placed, head: Pick<Field, "name" | "props">): Edit {
    const text = printField({ ...head, ops: [] }, "").replace(/ \{\s*\}$/, "");
    return { start: this.#start(placed), end: this.addEntries(placed, "").start, text };
  }

  /** Where a node's text starts and ends, with the comment lines above it. */
  rangeOf(placed: Placed): { start: number; end: number } {
    return { start: this.addBefore(placed, "").start, end: this.#end(placed) };
  }

  /** Takes a node away, with its line if nothing else stands there. */
  remove(placed: Placed): Edit {
    const { start, end, text } = this.replace(placed, placed, "");
    const [rest, lineEnd] = /^[ \t]*;?[ \t]*(\r?\n)?/.exec(this.text.slice(end))!;
    if (lineEnd && text === "" && this.opensLine(placed)) {
      return { start: start - this.#lineBefore(start).length, end: end + rest.length, text };
    }
    return { start, end: end + rest.length - (lineEnd?.length ?? 0), text };
  }

  /** Puts text on both sides of the nodes from `first` to `last`, whose later lines move `depth` steps in. */
  wrap(first: Placed, last: Placed, before: string, after: string, depth: number): Edit {
    const [start, end] = [this.#start(first), this.#end(last)];
    const inner = this.text.slice(start, end);
    // Indentation is part of a multi-line string, and of a comment.
    const moved = /"""|\/\*/.test(inner) ? inner : inner.replace(/\n(?![\r\n])/g, `\n${this.#unit.repeat(depth)}`);
    return { start, end, text: this.#fitted(before, start) + moved + this.#fitted(after, start) };
  }

  /** Adds a node ahead of another, and of the comment lines that belong to that one. */
  addBefore(placed: Placed, printed: string): Edit {
    let start = this.#start(placed);
    if (!this.opensLine(placed)) return { start, end: start, text: this.#fitted(`${printed}; `, start) };
    const commentAbove = (): string | undefined => COMMENT_ABOVE.exec(this.text.slice(Math.max(0, start - 1000), start))?.[1];
    for (let comment = commentAbove(); comment; comment = commentAbove()) start -= comment.length;
    return { start, end: start, text: this.#fitted(`${printed}\n`, start) };
  }

  /** Adds a node at the end of a block. */
  addLast(parent: Placed, printed: string): Edit {
    const close = this.#end(parent) - 1;
    const before = this.#lineBefore(close);
    if (before.trim() === "") return { start: close, end: close, text: this.#fitted(`${printed.replace(/^/gm, "    ")}\n`, close) };
    const start = close - (before.length - before.trimEnd().length);
    return { start, end: start, text: this.#fitted(`${/[{;]$/.test(before.trimEnd()) ? "" : ";"} ${printed}`, close) };
  }

  /** Adds arguments or properties after a node's last one, or its name. */
  addEntries(placed: Placed, printed: string): Edit {
    const { entries, name } = this.#node(placed);
    const start = getLocation(entries.at(-1)?.value ?? name)!.end.offset;
    return { start, end: start, text: ` ${printed}` };
  }

  /** `css "a"` as `css { BEFORE "a" AFTER }`. */
  intoBlock(placed: Placed, before: string, after: string): Edit {
    const { start, end } = getLocation(this.#node(placed).entries[0]!.value)!;
    return { start: start.offset, end: end.offset, text: `{ ${before}${this.text.slice(start.offset, end.offset)}${after} }` };
  }

  /** Takes away what marks a struct as a table, which leaves an item struct. */
  untable(struct: Placed): Edit[] {
    const node = this.#node(struct);
    const properties = node.getPropertyEntries().filter((entry) => /^(?:type|absent)$/.test(entry.getName()!));
    return [
      { start: this.#start(struct), end: getLocation(node.name)!.start.offset, text: "" },
      ...properties.map((entry) => ({ start: getLocation(entry)!.start.offset, end: getLocation(entry)!.end.offset, text: "" })),
    ];
  }
}
