import { sum } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";

export type Range = readonly [from: number, to: number];

/** A part of a Python regex, with the flags that hold at its place already applied. */
export type RegexNode =
  /** `classes` holds the letters of `\d`, `\W` and their like. A literal is a set of one. */
  | { readonly type: "set"; readonly negated: boolean; readonly ranges: readonly Range[]; readonly classes: string; readonly flags: string }
  | {
      readonly type: "anchor";
      readonly at: "start" | "end" | "last-line-end" | "line-start" | "line-end" | "b" | "B";
      readonly flags: string;
    }
  | { readonly type: "sequence" | "choice"; readonly parts: readonly RegexNode[] }
  | { readonly type: "group"; readonly number: number; readonly body: RegexNode }
  | { readonly type: "look"; readonly kind: "=" | "!" | "<=" | "<!"; readonly body: RegexNode }
  | { readonly type: "atomic"; readonly body: RegexNode }
  | { readonly type: "repeat"; readonly min: number; readonly max: number; readonly lazy: boolean; readonly body: RegexNode }
  | { readonly type: "reference"; readonly number: number; readonly body: RegexNode; readonly flags: string };

export interface RegexTree {
  readonly root: RegexNode;
  readonly groups: number;
  readonly names: ReadonlyMap<string, number>;
}

const MAX_DEPTH = 100;
export const CONTROL_ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

export function invalidRegex(source: string, reason: string): SelbyError {
  return new SelbyError("regex-invalid", `${JSON.stringify(source)} is not a valid regex: ${reason}`, {
    hint: "Regexes are written as in Python's re module.",
  });
}

/** The number of characters that a node always matches, or NaN. */
function widthOf(node: RegexNode): number {
  if (node.type === "set") return 1;
  if (node.type === "anchor" || node.type === "look") return 0;
  if ("parts" in node) {
    const widths = node.parts.map(widthOf);
    if (node.type === "sequence") return sum(widths, (width) => width);
    return new Set(widths).size === 1 ? widths[0]! : NaN;
  }
  const width = widthOf(node.body);
  if (node.type !== "repeat" || width === 0) return width;
  return node.min === node.max ? node.min * width : NaN;
}

class Parser {
  readonly names = new Map<string, number>();
  /** By number from 1; a group that is still open has no body yet. */
  readonly groups: (RegexNode | undefined)[] = [];
  private readonly source: string;
  private at = 0;
  private depth = 0;
  private flags = "";

  constructor(source: string) {
    this.source = source;
  }

  parse(): RegexNode {
    for (let flags; (flags = this.take(/\s*\(\?([aimsux]+)\)/y));) this.flags += flags[1]!;
    const root = this.choice();
    return this.at < this.source.length ? this.fail("a ) has no (") : root;
  }

  private fail(reason: string): never {
    throw invalidRegex(this.source, reason);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private skipComments(): void {
    while (this.take(/\(\?#[^)]*\)/y) || (this.flags.includes("x") && this.take(/[\t-\r ]+|#(?:[^\n\\]|\\[^])*/y)));
  }

  private choice(): RegexNode {
    const parts = [this.sequence()];
    while (this.take(/\|/y)) parts.push(this.sequence());
    return parts.length === 1 ? parts[0]! : { type: "choice", parts };
  }

  private sequence(): RegexNode {
    const parts: RegexNode[] = [];
    for (this.skipComments(); !this.take(/(?=[|)]|$)/y); this.skipComments()) parts.push(this.repeated());
    return { type: "sequence", parts };
  }

  private bounds(): [min: number, max: number] | undefined {
    const [sign, min, comma, max] = this.take(/[*+?]|\{(?!\})(\d*)(,?)(\d*)\}/y) ?? [];
    if (min === undefined) return sign === undefined ? undefined : [Number(sign === "+"), sign === "?" ? 1 : Infinity];
    if (!comma) return [Number(min), Number(min)];
    return [Number(min), max ? Number(max) : Infinity];
  }

  private repeated(): RegexNode {
    if (this.bounds()) this.fail("there is nothing to repeat");
    const body = this.atom();
    this.skipComments();
    const [min, max = 0] = this.bounds() ?? [];
    if (min === undefined) return body;
    if (body.type === "anchor") this.fail("there is nothing to repeat");
    if (min > max || (max === Infinity ? min : max) >= 2 ** 31) this.fail("the bounds of a repeat are wrong");
    const mode = this.take(/[?+]/y)?.[0];
    const repeat: RegexNode = { type: "repeat", min, max, lazy: mode === "?", body };
    return mode === "+" ? { type: "atomic", body: repeat } : repeat;
  }

  private atom(): RegexNode {
    const { flags } = this;
    const lines = flags.includes("m");
    if (this.take(/\(/y)) return this.group();
    if (this.take(/\[/y)) return this.set();
    if (this.take(/\./y)) return { type: "set", negated: true, ranges: flags.includes("s") ? [] : [[10, 10]], classes: "", flags };
    const anchor = this.take(/[$^]|\\[AZbB]/y)?.[0].at(-1);
    const anchors = {
      "^": lines ? "line-start" : "start",
      $: lines ? "line-end" : "last-line-end",
      A: "start",
      Z: "end",
      b: "b",
      B: "B",
    } as const;
    if (anchor) return { type: "anchor", at: anchors[anchor as keyof typeof anchors], flags };
    const number = this.take(/\\(?![0-7]{3})([1-9]\d?)/y)?.[1];
    if (number) return this.reference(Number(number));
    const item = this.item();
    return {
      type: "set",
      negated: false,
      ranges: typeof item === "number" ? [[item, item]] : [],
      classes: typeof item === "string" ? item : "",
      flags,
    };
  }

  private reference(number: number | undefined): RegexNode {
    const body = this.groups[(number ?? 0) - 1] ?? this.fail("it refers to a group that is not closed before");
    return { type: "reference", number: number!, body, flags: this.flags };
  }

  /** A code point, or the letter of a class such as `\d`. */
  private item(): number | string {
    const hex = this.take(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4}))/y);
    if (hex) return Number.parseInt(hex[1] ?? hex[2] ?? hex[3]!, 16);
    const octal = this.take(/\\([0-7]{1,3})/y)?.[1];
    if (octal) return Number.parseInt(octal, 8) <= 0xff ? Number.parseInt(octal, 8) : this.fail(`\\${octal} is out of range`);
    const [, escaped, char = ""] = this.take(/(\\?)([^])/uy) ?? this.fail("a [ has no ]");
    if (!escaped && char === "\\") this.fail("it ends in a backslash");
    if (!escaped || !/[a-zA-Z\d]/.test(char)) return char.codePointAt(0)!;
    return "dDsSwW".includes(char) ? char : (CONTROL_ESCAPES[char] ?? this.fail(`\\${char} is not a known escape`));
  }

  private set(): RegexNode {
    const negated = this.take(/\^/y) !== null;
    const ranges: Range[] = [];
    let classes = "";
    do {
      const from = this.item();
      const to = this.take(/-(?!\])/y) ? this.item() : undefined;
      if (typeof from === "string" && to === undefined) classes += from;
      else if (typeof from === "string" || typeof to === "string" || from > (to ?? from)) this.fail("a range of characters is wrong");
      else ranges.push([from, to ?? from]);
    } while (!this.take(/\]/y));
    return { type: "set", negated, ranges, classes, flags: this.flags };
  }

  private body(flags: string = this.flags): RegexNode {
    if (++this.depth > MAX_DEPTH) this.fail(`its groups nest more than ${MAX_DEPTH} deep`);
    const outer = this.flags;
    this.flags = flags;
    const body = this.choice();
    this.flags = outer;
    this.depth--;
    return this.take(/\)/y) ? body : this.fail("a ( has no )");
  }

  private group(): RegexNode {
    const kind = this.take(/\?(<?[=!]|>)/y)?.[1] as "=" | "!" | "<=" | "<!" | ">" | undefined;
    if (kind) {
      const body = this.body();
      if (kind.startsWith("<") && Number.isNaN(widthOf(body))) this.fail("a look-behind must have a fixed width");
      return kind === ">" ? { type: "atomic", body } : { type: "look", kind, body };
    }
    const [scoped, on, off = ""] = this.take(/\?([aimsux]*)(?:-([imsx]+))?:/y) ?? [];
    if (scoped) {
      return this.body(this.flags.replace(/./g, (flag) => (off.includes(flag) || (flag === "a" && on!.includes("u")) ? "" : flag)) + on!);
    }
    const repeated = this.take(/\?P=(\w+)\)/y)?.[1];
    if (repeated) return this.reference(this.names.get(repeated));
    const name = this.take(/\?P<([\p{L}_][\p{L}\p{N}_]*)>/uy)?.[1];
    if (name === undefined && this.take(/\?/y)) this.failOnGroup();
    const number = this.groups.push(undefined);
    if (name !== undefined && this.names.has(name)) this.fail(`two groups are named ${name}`);
    if (name !== undefined) this.names.set(name, number);
    return { type: "group", number, body: (this.groups[number - 1] = this.body()) };
  }

  private failOnGroup(): never {
    if (this.take(/</y)) this.fail("a named group is written (?P<name>...)");
    if (this.take(/\(/y)) this.fail("conditional groups are not supported");
    this.fail(this.take(/[aimsux]+\)/y) ? "flags must stand at the start" : "it has an unknown kind of group");
  }
}

/** Reads a regex as Python 3.11 does. Throws `regex-invalid`. */
export function parseRegex(source: string): RegexTree {
  const parser = new Parser(source);
  return { root: parser.parse(), groups: parser.groups.length, names: parser.names };
}

/** The node and all that it holds. */
export function regexNodes(node: RegexNode): RegexNode[] {
  if ("parts" in node) return [node, ...node.parts.flatMap(regexNodes)];
  return "body" in node && node.type !== "reference" ? [node, ...regexNodes(node.body)] : [node];
}

/** Whether every match of the node sets a group. */
export function alwaysCaptures(node: RegexNode): boolean {
  if ("parts" in node) return node.type === "choice" ? node.parts.every(alwaysCaptures) : node.parts.some(alwaysCaptures);
  if (node.type === "repeat") return node.min > 0 && alwaysCaptures(node.body);
  if (node.type === "look") return node.kind.endsWith("=") && alwaysCaptures(node.body);
  return node.type === "group" || (node.type === "atomic" && alwaysCaptures(node.body));
}
