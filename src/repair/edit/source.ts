import { getLocation, parse, type Node } from "@bgotink/kdl";
import type { Span } from "../../diagnostics/diagnostic.ts";
import { printField } from "../../schema/print.ts";
import type { Field } from "../../schema/tree.ts";

interface Range {
  readonly start: number;
  readonly end: number;
}

/** Puts `text` in place of a range of the source. */
export interface Edit extends Range {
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
const COMMENTS_ABOVE = /(?<=(?:^|\n)[ \t]*)(?:\/\/.*\r?\n[ \t]*)+$/;
const PRINTED_INDENT = /^(?: {4})+/gm;

function offsetsOf(part: Parameters<typeof getLocation>[0]): Range {
  const location = getLocation(part);
  return { start: location?.start.offset ?? 0, end: location?.end.offset ?? 0 };
}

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
    const nodes = [...parse(text, { storeLocations: true }).nodes];
    for (const node of nodes) {
      const start = getLocation(node)?.start;
      this.#nodes.set(`${start?.line}:${start?.column}`, node);
      for (const child of node.children?.nodes ?? []) nodes.push(child);
    }
  }

  /** `head` is where its name and entries end. The parser's own end takes in the space and comments after a node. */
  #find({ span }: Placed): Range & { node: Node; head: number } {
    const node = this.#nodes.get(`${span?.line}:${span?.col}`);
    if (!node) throw new RangeError("this part of the schema is not written in its text");
    const head = offsetsOf(node.entries.at(-1)?.value ?? node.name).end;
    return { node, head, start: offsetsOf(node).start, end: node.children ? offsetsOf(node.children).end + 1 : head };
  }

  #lineBefore(offset: number): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1, offset);
  }

  /** Text as the printer writes it, made fit to go on from `offset`. */
  #fitted(printed: string, offset: number): string {
    const indent = this.#lineBefore(offset).replace(/[^ \t][^]*/, "");
    const lines = printed.replace(PRINTED_INDENT, (spaces) => this.#unit.repeat(spaces.length / 4)).split("\n");
    return lines.map((line, at) => (at > 0 && (line !== "" || at === lines.length - 1) ? indent + line : line)).join(this.#newline);
  }

  #insert(printed: string, start: number): Edit {
    return { start, end: start, text: this.#fitted(printed, start) };
  }

  opensLine(placed: Placed): boolean {
    return this.#lineBefore(this.#find(placed).start).trim() === "";
  }

  /** Where a node's text starts and ends, with the comment lines above it. */
  rangeOf(placed: Placed): Range {
    const { start, end } = this.#find(placed);
    return { start: COMMENTS_ABOVE.exec(this.text.slice(0, start))?.index ?? start, end };
  }

  /** Replaces the nodes from `first` to `last`. Comments among them stay, ahead of the new text. */
  replace(first: Placed, last: Placed, printed: string): Edit {
    const [{ start }, { end }] = [this.#find(first), this.#find(last)];
    const comments = [...this.text.slice(start, end).matchAll(STRING_OR_COMMENT)].flatMap((match) => match[2] ?? []);
    return { start, end, text: comments.map((comment) => comment + this.#fitted("\n", start)).join("") + this.#fitted(printed, start) };
  }

  /** Gives a field another name and other properties. */
  replaceHead(placed: Placed, field: Pick<Field, "name" | "props">): Edit {
    const { start, head } = this.#find(placed);
    return { start, end: head, text: printField({ ...field, ops: [] }, "").replace(/ \{\s*\}$/, "") };
  }

  /** Takes a node away, with its line if nothing else stands there. */
  remove(placed: Placed): Edit {
    const { start, end, text } = this.replace(placed, placed, "");
    const [, rest = "", lineEnd = ""] = /^([ \t]*;?[ \t]*)(\r?\n)?/.exec(this.text.slice(end)) ?? [];
    if (lineEnd === "" || text !== "" || !this.opensLine(placed)) return { start, end: end + rest.length, text };
    return { start: start - this.#lineBefore(start).length, end: end + rest.length + lineEnd.length, text };
  }

  /** Puts text on both sides of the nodes from `first` to `last`, whose later lines move `depth` steps in. */
  wrap(first: Placed, last: Placed, before: string, after: string, depth: number): Edit {
    const [{ start }, { end }] = [this.#find(first), this.#find(last)];
    const inner = this.text.slice(start, end);
    // Indentation is part of a multi-line string, and of a comment.
    const moved = /"""|\/\*/.test(inner) ? inner : inner.replace(/\n(?![\r\n])/g, `\n${this.#unit.repeat(depth)}`);
    return { start, end, text: this.#fitted(before, start) + moved + this.#fitted(after, start) };
  }

  /** Adds a node ahead of another, and of the comment lines that belong to that one. */
  addBefore(placed: Placed, printed: string): Edit {
    return this.#insert(printed + (this.opensLine(placed) ? "\n" : "; "), this.rangeOf(placed).start);
  }

  /** Adds a node at the end of a block. */
  addLast(parent: Placed, printed: string): Edit {
    const close = this.#find(parent).end - 1;
    const before = this.#lineBefore(close);
    if (before.trim() === "") return this.#insert(`${printed.replace(/^/gm, "    ")}\n`, close);
    return this.#insert(`${/[{;]\s*$/.test(before) ? "" : ";"} ${printed}`, close - (before.length - before.trimEnd().length));
  }

  /** Adds arguments or properties after a node's last one, or its name. */
  addEntries(placed: Placed, printed: string): Edit {
    return this.#insert(` ${printed}`, this.#find(placed).head);
  }

  /** `css "a"` as `css { BEFORE "a" AFTER }`. */
  intoBlock(placed: Placed, before: string, after: string): Edit {
    const { node } = this.#find(placed);
    const { start, end } = offsetsOf(node.entries[0]?.value ?? node.name);
    return { start, end, text: `{ ${before}${this.text.slice(start, end)}${after} }` };
  }

  /** Takes away what marks a struct as a table, which leaves an item struct. */
  untable(struct: Placed): Edit[] {
    const { node, start } = this.#find(struct);
    const properties = node.getPropertyEntries().filter((entry) => /^(?:type|absent)$/.test(entry.getName() ?? ""));
    return [{ start, end: offsetsOf(node.name).start }, ...properties.map(offsetsOf)].map((range) => ({ ...range, text: "" }));
  }
}
