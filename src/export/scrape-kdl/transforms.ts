import type { Node } from "kdljs";
import { BLOCK_TAGS, SILENT_TAGS } from "../../dom/text.ts";
import { textArgument } from "../../schema/operations/rule.ts";
import { replacementsOf } from "../../schema/operations/text.ts";
import { alwaysCaptures } from "../../schema/regex-syntax.ts";
import { compileRegex, parseReplacement } from "../../schema/regex.ts";
import { templateParts } from "../../schema/strings.ts";
import type { Op } from "../../schema/tree.ts";
import { PLACEHOLDER_PATTERN } from "../../schema/values/placeholders.ts";
import { apply, refuse } from "./nodes.ts";
import { escapeRe2, toRe2 } from "./regex.ts";

export interface TransformContext {
  /** The text cannot end in a line end. */
  readonly trimmed: boolean;
  /** Nothing follows but `fallback #null`, so null and a failure come to the same. */
  readonly endsInNull: boolean;
  /** The address that links are resolved against. */
  base(): string;
}

function removing(pattern: string, replacement = ""): Node {
  return apply("regex-replace", { pattern, replacement });
}

function matching(pattern: string): Node {
  return apply("assert-matches", { pattern });
}

const NOT_EMPTY: Node = matching("[\\s\\S]");

/** In serialised HTML every attribute is in double quotes, and text has only these entities. */
const TAG_END = '(?:[^>"]|"[^"]*")*>';
const ENTITIES = { "&nbsp;": "\u00a0", "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** `text block`, from an element's inner HTML. */
export const BLOCK_TEXT: readonly Node[] = [
  removing(["<!--[\\s\\S]*?-->", ...[...SILENT_TAGS, "svg"].map((tag) => `<${tag}[ >][\\s\\S]*?</${tag}>`)].join("|")),
  removing(`<br(?:>| ${TAG_END})`, "\n\n"),
  removing(`</?(?:${[...BLOCK_TAGS].join("|")})(?:>| ${TAG_END})`, "\n"),
  removing(`<${TAG_END}`),
  ...Object.entries(ENTITIES).map(([old, text]) => apply("replace", { old, new: text })),
];

function stripping(op: Op, left: boolean, right: boolean): Node[] {
  const characters = textArgument(op);
  if (left && right && !characters) return [apply("trim")];
  const run = characters ? `[${escapeRe2(characters)}]+` : toRe2("\\s+", { trimmed: true, searched: false }).pattern;
  return [removing([...(left ? [`^${run}`] : []), ...(right ? [`${run}$`] : [])].join("|"))];
}

function capturing(op: Op, { trimmed, endsInNull }: TransformContext): Node[] {
  const regex = toRe2(textArgument(op), { trimmed, searched: true });
  const capture = apply("regex-capture", { ...regex, group: 1 });
  if (endsInNull) return [capture];
  if (!alwaysCaptures(compileRegex(textArgument(op)).root)) refuse("the group of its regex is optional");
  return [apply("assert-matches", regex), capture, apply("coalesce", { value: "" })];
}

function substituting(op: Op, { trimmed }: TransformContext): Node[] {
  const pieces = parseReplacement(textArgument(op, 1), compileRegex(textArgument(op)));
  const digitAt = (at: number): boolean => typeof pieces[at] === "string" && /^\d/.test(pieces[at]);
  if (pieces.some((piece, at) => typeof piece === "number" && digitAt(at + 1))) {
    refuse("scrape-kdl's replacements cannot put a digit after a group");
  }
  const replacement = pieces.map((piece) => (typeof piece === "number" ? `$${piece}` : piece.replaceAll("$", "$$$$"))).join("");
  return [apply("regex-replace", { ...toRe2(textArgument(op), { trimmed, searched: false }), replacement })];
}

function asserting(predicate: Op, { trimmed }: TransformContext): Node {
  const { name, args } = predicate;
  const texts = `(?:${args.map((text) => escapeRe2(String(text))).join("|")})`;
  if (name === "re") return apply("assert-matches", toRe2(textArgument(predicate), { trimmed, searched: true }));
  if (name === "eq" && typeof args[0] === "string") return apply("assert-enum", {}, ...args);
  if (name === "ne" && args.length === 1 && args[0] === "") return NOT_EMPTY;
  return matching({ starts: `^${texts}`, ends: `${texts}$`, contains: texts }[name] ?? refuse(`scrape-kdl cannot assert ${name}`));
}

function withoutPrefix(op: Op): Node {
  return removing(`^${escapeRe2(textArgument(op))}`);
}

function withoutSuffix(op: Op): Node {
  return removing(`${escapeRe2(textArgument(op))}$`);
}

/** The transforms that do to one string what an operation does. */
export const TRANSFORMS: Readonly<Record<string, (op: Op, context: TransformContext) => Node[]>> = {
  trim: (op) => stripping(op, true, true),
  ltrim: (op) => stripping(op, true, false),
  rtrim: (op) => stripping(op, false, true),
  "normalize-space": () => [apply("normalize-whitespace")],
  lower: () => [apply("lowercase")],
  upper: () => [apply("uppercase")],
  "rm-prefix": (op) => [withoutPrefix(op)],
  "rm-suffix": (op) => [withoutSuffix(op)],
  "rm-prefix-suffix": (op) => [withoutPrefix(op), withoutSuffix(op)],
  repl: (op) => replacementsOf(op).map(([old, text]) => apply("replace", { old, new: text })),
  fmt: (op) => templateParts(textArgument(op))!.flatMap((value, at) => (value ? apply(at === 0 ? "prepend" : "append", { value }) : [])),
  re: capturing,
  "re-sub": substituting,
  slice: ({ args }) => [apply("substring", { start: args[0]!, end: args[1]! })],
  split: (op) => [apply("split", { separator: textArgument(op) })],
  join: (op) => [apply("join", { separator: textArgument(op) })],
  "to-int": () => [apply("trim"), apply("parse-int", { as: "int" })],
  "to-float": () => [apply("trim"), apply("parse-float", { as: "float" })],
  "reject-placeholder": ({ args }) => [
    apply("regex-replace", { pattern: PLACEHOLDER_PATTERN, flags: "i", replacement: "" }),
    ...args.map((text) => removing(`^${escapeRe2(String(text))}$`)),
    NOT_EMPTY,
  ],
  "resolve-url": (_, { base }) => [apply("trim"), NOT_EMPTY, apply("url-resolve", { base: base() })],
  assert: ({ children = [] }, context) => children.map((predicate) => asserting(predicate, context)),
};

/** Whether the text cannot end in a line end after the operation. */
export function staysTrimmed(op: Op, before: boolean): boolean {
  if (op.name === "normalize-space") return true;
  return before && op.name !== "join" && !/\n|\\[nx0u]/.test(op.name === "re" ? "" : replacementsOf(op).flat().join(""));
}
