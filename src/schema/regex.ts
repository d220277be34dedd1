import { memoByText } from "../dom/memo.ts";
import { SPACE } from "../dom/text.ts";
import { CONTROL_ESCAPES, invalidRegex, parseRegex, regexNodes, type Range, type RegexNode, type RegexTree } from "./regex-syntax.ts";

/** A Python regex, translated. */
export interface Regex extends RegexTree {
  readonly source: string;
  readonly first: RegExp;
  /** Made when it is first needed, since few of the regexes that learning tries ever are. */
  readonly every: RegExp;
  /** Where each of Python's groups is in a match; atomic groups take places of their own. */
  readonly places: readonly number[];
}

type CharacterSet = Extract<RegexNode, { type: "set" }>;

const CLASSES: Readonly<Record<string, string>> = { d: "\\p{Nd}", w: "\\p{L}\\p{N}_", s: SPACE };
const ASCII_CLASSES: Readonly<Record<string, string>> = { d: "0-9", w: "a-zA-Z0-9_", s: "\\t-\\r " };
const ANCHORS = { start: "^", end: "$", "last-line-end": "(?=\\n?$)", "line-start": "(?<=^|\\n)", "line-end": "(?=\\n|$)" };

const MAX_LENGTH = 10_000;
const MAX_CACHED = 5000;

/** No letter above this has a case. */
const LAST_CASED = 0x1e943;

function printPoint(point: number): string {
  return /\w/.test(String.fromCodePoint(point)) ? String.fromCodePoint(point) : `\\u{${point.toString(16)}}`;
}

function classOf(letter: string, flags: string): string {
  return (flags.includes("a") ? ASCII_CLASSES : CLASSES)[letter.toLowerCase()]!;
}

function otherCases({ ranges, flags }: CharacterSet): Range[] {
  const found: Range[] = [];
  for (const [from, to] of ranges) {
    for (let point = from; point <= Math.min(to, flags.includes("a") ? 0x7f : LAST_CASED); point++) {
      const char = String.fromCodePoint(point);
      for (const other of [char.toLowerCase(), char.toUpperCase()]) {
        if (other !== char && other.length === char.length) found.push([other.codePointAt(0)!, other.codePointAt(0)!]);
      }
    }
  }
  return found;
}

function printSet(set: CharacterSet, spellCases: boolean): string {
  const ranges = spellCases && set.flags.includes("i") ? [...set.ranges, ...otherCases(set)] : set.ranges;
  const listed = ranges.map(([from, to]) => (from === to ? printPoint(from) : `${printPoint(from)}-${printPoint(to)}`)).join("");
  const inside = listed + (set.classes.match(/[dsw]/g) ?? []).map((letter) => classOf(letter, set.flags)).join("");
  const outside = (set.classes.match(/[DSW]/g) ?? []).map((letter) => classOf(letter, set.flags));
  if (outside.length === 0) return `[${set.negated ? "^" : ""}${inside}]`;
  if (outside.length === 1 && inside === "") return `[${set.negated ? "" : "^"}${outside[0]}]`;
  // A class cannot hold a negated one. A look-ahead, unlike a choice, leaves nothing to backtrack into.
  return `(?:(?${set.negated ? "!" : "="}[${inside}]|${outside.map((members) => `[^${members}]`).join("|")})[^])`;
}

function printBoundary(at: "b" | "B", flags: string): string {
  const word = `[${classOf("w", flags)}]`;
  const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
  return at === "b" ? `(?:${boundary})` : `(?!${boundary}|^$)`;
}

const ANY_IN_LINE = `[^${printPoint(0x0a)}]`;

/** Whether a pattern opens with `.*` or `.+`, perhaps in a group. */
function opensWithRestOfLine(node: RegexNode | undefined): boolean {
  if (node?.type === "sequence") return opensWithRestOfLine(node.parts[0]);
  if (node?.type === "group") return opensWithRestOfLine(node.body);
  return node?.type === "repeat" && node.max === Infinity && node.body.type === "set" && printSet(node.body, false) === ANY_IN_LINE;
}

function translate(source: string): Regex {
  if (source.length > MAX_LENGTH) throw invalidRegex(`${source.slice(0, 40)}…`, `it is longer than ${MAX_LENGTH} characters`);
  const tree = parseRegex(source);
  // JavaScript's flag holds for a whole regex, so one that ignores case only in part lists both cases.
  const ignoreCase = regexNodes(tree.root).every((node) => !("flags" in node) || (node.flags.includes("i") && !node.flags.includes("a")));
  const places = [0];
  let count = 0;
  const print = (node: RegexNode, behind: boolean): string => {
    switch (node.type) {
      case "set":
        return printSet(node, !ignoreCase);
      case "anchor":
        return node.at === "b" || node.at === "B" ? printBoundary(node.at, node.flags) : ANCHORS[node.at];
      case "sequence":
        return node.parts.map((part) => print(part, behind)).join("");
      case "choice":
        return `(?:${node.parts.map((part) => print(part, behind)).join("|")})`;
      case "group":
        places[node.number] = ++count;
        return `(${print(node.body, behind)})`;
      case "look":
        return `(?${node.kind}${print(node.body, node.kind.startsWith("<"))})`;
      case "atomic": {
        // A look-behind has a fixed width, so there is nothing to give back in it.
        if (behind) return print(node.body, behind);
        const place = ++count;
        return `(?=(${print(node.body, behind)}))(?:\\${place})`;
      }
      case "repeat":
        return `(?:${print(node.body, behind)}){${node.min},${node.max === Infinity ? "" : node.max}}${node.lazy ? "?" : ""}`;
      case "reference":
        return `(?:\\${places[node.number]})`;
    }
  };
  const translated = print(tree.root, false);
  const flags = ignoreCase ? "iu" : "u";
  // Such a pattern's first match can only start a line. Trying it from every character would take quadratic time.
  const startsLine = opensWithRestOfLine(tree.root) && regexNodes(tree.root).every(({ type }) => type !== "reference");
  let every: RegExp | undefined;
  return {
    ...tree,
    source,
    places,
    first: new RegExp(startsLine ? ANCHORS["line-start"] + translated : translated, flags),
    get every() {
      return (every ??= new RegExp(translated, `g${flags}`));
    },
  };
}

/** Throws `regex-invalid` for what Python would reject. */
export const compileRegex: (source: string) => Regex = memoByText(translate, MAX_CACHED);

/** A replacement as texts and group numbers. Throws `regex-invalid`. */
export function parseReplacement(template: string, { groups, names }: RegexTree): (string | number)[] {
  const pieces = template.matchAll(/\\(0[0-7]{0,2}|[0-3][0-7]{2})|\\(\d\d?)|\\g<([^>]*)>|\\([^]?)|[^\\]+/g);
  return Array.from(pieces, ([text, octal, number, name, escaped]) => {
    if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
    const reference = number ?? name;
    if (reference !== undefined) {
      const group = /^\d+$/.test(reference) ? Number(reference) : names.get(reference);
      if (group === undefined || group > groups) throw invalidRegex(template, `the pattern has no group ${reference}`);
      return group;
    }
    if (escaped === undefined || /[^a-zA-Z]/.test(escaped)) return escaped === "\\" ? escaped : text;
    if (!CONTROL_ESCAPES[escaped]) throw invalidRegex(template, `${text} is not a known escape in a replacement`);
    return String.fromCharCode(CONTROL_ESCAPES[escaped]);
  });
}

/** Python's `re.sub`, for one pattern and one replacement. */
export function substitution(regex: Regex, template: string): (text: string) => string {
  const pieces = parseReplacement(template, regex);
  // Two digits, so that a digit after a group is not read as part of its number.
  const group = (number: number): string => (number === 0 ? "$&" : `$${String(regex.places[number]).padStart(2, "0")}`);
  const replacement = pieces.map((piece) => (typeof piece === "number" ? group(piece) : piece.replaceAll("$", "$$$$"))).join("");
  return (text) => text.replace(regex.every, replacement);
}

/** A regex that matches just this text. ssc-gen strips white space from the ends of a pattern, so none is left bare there. */
export function escapeRegex(text: string): string {
  return text
    .replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")
    .replace(/(?! )[\p{Cc}\p{Z}\ufeff]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/^ | $/g, "[ ]");
}
