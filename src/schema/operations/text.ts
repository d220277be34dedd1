import { decodeHTMLStrict } from "entities/decode";
import { isLink, resolveLink } from "../../dom/address.ts";
import { normalizeSpace } from "../../dom/text.ts";
import { alwaysCaptures } from "../regex-syntax.ts";
import { compileRegex, parseReplacement, substitution } from "../regex.ts";
import { strip, templateParts, toFloat, toInt, unescapeText } from "../strings.ts";
import type { Op } from "../tree.ts";
import { isList, isString, mapping, textArgument, type Operation, type Scope, type Value } from "./rule.ts";

type Row = Pick<Operation, "usage" | "summary"> & Partial<Operation>;

/** An operation on one string, which also maps over a list of them. */
function onStrings(row: Row, prepare: (op: Op) => (text: string, scope: Scope) => Value | undefined): Operation {
  return { takes: ["string*"], gives: "string", compile: (op) => mapping(isString, prepare(op)), ...row };
}

function trimming(name: string, ends: "both" | "left" | "right", summary: string): Operation {
  return onStrings({ usage: `${name}, ${name} "characters"`, summary, args: ["text"], required: 0 }, (op) => {
    const characters = textArgument(op) || undefined;
    return (text) => strip(text, ends, characters);
  });
}

function withoutPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}

function withoutSuffix(text: string, suffix: string): string {
  return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
}

/** What `repl` replaces, in order. */
export function replacementsOf(op: Op): [from: string, to: string][] {
  return op.children?.map((pair) => [pair.name, textArgument(pair)]) ?? [[textArgument(op), textArgument(op, 1)]];
}

function needsOneGroup(op: Op): string | undefined {
  const { groups } = compileRegex(textArgument(op));
  return groups === 1
    ? undefined
    : `needs exactly one group, but this regex has ${groups}; write (?:...) for a group that is not the value`;
}

function resolveUrl(link: string, scope: Scope): string | undefined {
  if (link.trim() === "") return undefined;
  const address = resolveLink(link, scope.page, scope.site);
  if (address === undefined) scope.unresolved = link;
  return address;
}

const resolveEach = mapping(isString, resolveUrl);

function isWellFormed(link: Value): link is string {
  return !isString(link) || isLink(link);
}

export const TEXT_OPERATIONS: Readonly<Record<string, Operation>> = {
  trim: trimming("trim", "both", "Strips white space, or any of the characters, from both ends."),
  ltrim: trimming("ltrim", "left", "The same, from the start."),
  rtrim: trimming("rtrim", "right", "The same, from the end."),
  "normalize-space": onStrings(
    { usage: "normalize-space", summary: "Trims, and turns each run of white space into one space." },
    () => normalizeSpace,
  ),
  lower: onStrings({ usage: "lower", summary: "Lower case." }, () => (text) => text.toLowerCase()),
  upper: onStrings({ usage: "upper", summary: "Upper case." }, () => (text) => text.toUpperCase()),
  "rm-prefix": onStrings(
    { usage: 'rm-prefix "text"', summary: "Removes the text from the start, if it is there.", args: ["text"] },
    (op) => (text) => withoutPrefix(text, textArgument(op)),
  ),
  "rm-suffix": onStrings(
    { usage: 'rm-suffix "text"', summary: "Removes the text from the end, if it is there.", args: ["text"] },
    (op) => (text) => withoutSuffix(text, textArgument(op)),
  ),
  "rm-prefix-suffix": onStrings(
    { usage: 'rm-prefix-suffix "text"', summary: "Both of those.", args: ["text"] },
    (op) => (text) => withoutSuffix(withoutPrefix(text, textArgument(op)), textArgument(op)),
  ),
  repl: onStrings(
    {
      usage: 'repl "old" "new", repl { "a" "b"; "c" "d" }',
      summary: "Replaces every occurrence. A block's pairs apply one after another.",
      args: ["text", "text"],
      block: "pairs",
    },
    (op) => {
      const pairs = replacementsOf(op);
      return (text) => pairs.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
    },
  ),
  fmt: onStrings(
    {
      usage: 'fmt "before {{}} after"',
      summary: "Puts the value in place of `{{}}`. Other braces are doubled.",
      args: ["text"],
      fault: (op) => (templateParts(textArgument(op)) ? undefined : "needs a {{}} for the value, and every other brace doubled"),
    },
    (op) => {
      const parts = templateParts(textArgument(op));
      return (text) => parts?.join(text);
    },
  ),
  unescape: onStrings(
    {
      usage: "unescape, unescape entities",
      summary:
        "Decodes HTML entities, then `\\uHHHH`, `\\xHH`, `\\n` and their like. Extension: `entities` decodes only those that end in `;`.",
      args: [["entities"]],
      required: 0,
      extension: ({ args }) => args.length > 0,
    },
    ({ args }) => (args.length > 0 ? (text) => decodeHTMLStrict(text) : unescapeText),
  ),
  re: onStrings(
    {
      usage: 're "regex"',
      summary: "The regex's single group, in the first match; no match fails. An optional group that does not match gives null.",
      args: ["regex"],
      fault: needsOneGroup,
      refine: (op, type) => ({ ...type, nullable: !alwaysCaptures(compileRegex(textArgument(op)).root) }),
    },
    (op) => {
      const { first, places } = compileRegex(textArgument(op));
      return (text) => {
        const match = first.exec(text);
        return match ? (match[places[1]!] ?? null) : undefined;
      };
    },
  ),
  "re-all": {
    usage: 're-all "regex"',
    summary: "The regex's single group, in every match.",
    args: ["regex"],
    takes: ["string"],
    gives: "string[]",
    fault: needsOneGroup,
    compile(op) {
      const { every, places } = compileRegex(textArgument(op));
      return (input) => (isString(input) ? Array.from(input.matchAll(every), (match) => match[places[1]!] ?? "") : undefined);
    },
  },
  "re-sub": onStrings(
    {
      usage: 're-sub "regex" "replacement"',
      summary: "Replaces every match. The replacement may hold `\\1` and `\\g<name>`.",
      args: ["regex", "text"],
      fault: (op) => void parseReplacement(textArgument(op, 1), compileRegex(textArgument(op))),
    },
    (op) => substitution(compileRegex(textArgument(op)), textArgument(op, 1)),
  ),
  split: {
    usage: 'split "separator"',
    summary: "The parts between the separators, empty ones too.",
    args: ["text"],
    takes: ["string"],
    gives: "string[]",
    fault: (op) => (textArgument(op) === "" ? "needs a separator that is not empty" : undefined),
    compile: (op) => (input) => (isString(input) ? input.split(textArgument(op)) : undefined),
  },
  "to-int": onStrings(
    { usage: "to-int", summary: "A whole number such as `-12`. `1,234`, `1.0` and numbers beyond 2^53 fail.", gives: "int" },
    () => toInt,
  ),
  "to-float": onStrings(
    { usage: "to-float", summary: "A number such as `12.5` or `1e3`. `1,5` and `nan` fail.", gives: "float" },
    () => toFloat,
  ),
  "resolve-url": {
    usage: "resolve-url",
    summary: "The link's absolute URL. A link that is empty or cannot be resolved fails; a list leaves out empty and malformed ones.",
    takes: ["string*"],
    gives: "string",
    extension: true,
    compile: () => (input, scope) => resolveEach(isList(input) ? (input as readonly Value[]).filter(isWellFormed) : input, scope),
  },
};
