import { html } from "parse5";
import { attribute } from "../../dom/tree.ts";
import { nameOf, rootOf, stringOf, WALKS, type XNode } from "./nodes.ts";

/** A node-set is in document order, with no node twice. */
export type XValue = readonly XNode[] | string | number | boolean;
export type XType = "nodes" | "string" | "number" | "boolean";

export interface Context {
  readonly node: XNode;
  readonly position: number;
  readonly size: number;
}

const NUMBER = /^[ \t\r\n]*-?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?[ \t\r\n]*$/;

export function asString(value: XValue): string {
  if (typeof value !== "object") return String(value);
  return value[0] ? stringOf(value[0]) : "";
}

export function asNumber(value: XValue): number {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = asString(value);
  return NUMBER.test(text) ? Number(text) : NaN;
}

export function asBoolean(value: XValue): boolean {
  return typeof value === "object" ? value.length > 0 : Boolean(value);
}

interface Values {
  nodes: readonly XNode[];
  string: string;
  number: number;
  boolean: boolean;
  any: XValue;
}

export interface XFunction {
  /** The arguments are converted to these types. One that is left out is the context node. */
  readonly takes: readonly (keyof Values)[];
  /** How many arguments it may get; by default, one for each type. The last type repeats. */
  readonly count?: readonly [least: number, most: number];
  readonly gives: XType;
  run(args: readonly XValue[], context: Context): XValue;
}

function define<const Takes extends readonly (keyof Values)[], Gives extends XType>(
  takes: Takes,
  gives: Gives,
  run: (args: { [At in keyof Takes]: Values[Takes[At]] }, context: Context) => Values[Gives],
  count?: XFunction["count"],
): XFunction {
  return { takes, gives, count, run: run as XFunction["run"] };
}

const OPTIONAL = [0, 1] as const;

function substring(text: string, start: number, length = Infinity): string {
  const [from, to] = [Math.round(start), Math.round(start) + Math.round(length)];
  return Array.from(text)
    .filter((_, at) => at + 1 >= from && at + 1 < to)
    .join("");
}

function translate(text: string, from: string, to: string): string {
  const [old, fresh] = [Array.from(from), Array.from(to)];
  return Array.from(text, (letter) => (old.includes(letter) ? (fresh[old.indexOf(letter)] ?? "") : letter)).join("");
}

/** HTML has no prefixes, so a colon is part of the name there. */
function localName(node: XNode): string {
  const { namespace } = node.type === "element" ? node : node.parent;
  return namespace === html.NS.HTML ? nameOf(node) : nameOf(node).replace(/^.*:/, "");
}

function withIds(value: XValue, node: XNode): XNode[] {
  const ids = new Set((typeof value === "object" ? value.map(stringOf).join(" ") : asString(value)).split(/\s+/));
  // Deleting an id that was found keeps later elements with the same id out.
  return [...WALKS.descendant(rootOf(node), true)].filter((found) => found.type === "element" && ids.delete(attribute(found, "id") ?? " "));
}

function hasLanguage(node: XNode, language: string): boolean {
  const declared = [...WALKS["ancestor-or-self"](node, true)].flatMap((above) =>
    above.type === "element" ? (attribute(above, "xml:lang") ?? []) : [],
  );
  return `${declared[0] ?? ""}-`.toLowerCase().startsWith(`${language.toLowerCase()}-`);
}

/** The core function library of XPath 1.0. */
export const FUNCTIONS: ReadonlyMap<string, XFunction> = new Map(
  Object.entries({
    last: define([], "number", (_, { size }) => size),
    position: define([], "number", (_, { position }) => position),
    count: define(["nodes"], "number", ([nodes]) => nodes.length),
    id: define(["any"], "nodes", ([value], { node }) => withIds(value, node)),
    name: define(["nodes"], "string", ([[node]]) => (node ? nameOf(node) : ""), OPTIONAL),
    "local-name": define(["nodes"], "string", ([[node]]) => (node ? localName(node) : ""), OPTIONAL),
    // As in lxml's HTML trees, no node has a namespace.
    "namespace-uri": define(["nodes"], "string", () => "", OPTIONAL),
    string: define(["string"], "string", ([text]) => text, OPTIONAL),
    concat: define(["string"], "string", (texts) => texts.join(""), [2, Infinity]),
    "starts-with": define(["string", "string"], "boolean", ([text, part]) => text.startsWith(part)),
    contains: define(["string", "string"], "boolean", ([text, part]) => text.includes(part)),
    "substring-before": define(["string", "string"], "string", ([text, part]) => text.slice(0, Math.max(0, text.indexOf(part)))),
    "substring-after": define(["string", "string"], "string", ([text, part]) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "",
    ),
    substring: define(["string", "number", "number"], "string", (args) => substring(...args), [2, 3]),
    "string-length": define(["string"], "number", ([text]) => Array.from(text).length, OPTIONAL),
    "normalize-space": define(["string"], "string", ([text]) => text.match(/[^ \t\r\n]+/g)?.join(" ") ?? "", OPTIONAL),
    translate: define(["string", "string", "string"], "string", (args) => translate(...args)),
    boolean: define(["boolean"], "boolean", ([value]) => value),
    not: define(["boolean"], "boolean", ([value]) => !value),
    true: define([], "boolean", () => true),
    false: define([], "boolean", () => false),
    lang: define(["string"], "boolean", ([language], { node }) => hasLanguage(node, language)),
    number: define(["number"], "number", ([value]) => value, OPTIONAL),
    sum: define(["nodes"], "number", ([nodes]) => nodes.reduce((sum, node) => sum + asNumber(stringOf(node)), 0)),
    floor: define(["number"], "number", ([value]) => Math.floor(value)),
    ceiling: define(["number"], "number", ([value]) => Math.ceil(value)),
    round: define(["number"], "number", ([value]) => Math.round(value)),
  }),
);
