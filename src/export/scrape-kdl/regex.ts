import { regexNodes, type RegexNode } from "../../schema/regex-syntax.ts";
import { compileRegex } from "../../schema/regex.ts";
import { refuse } from "./nodes.ts";

/** RE2's own `\d`, `\w` and `\s` know only ASCII. */
const CLASSES: Readonly<Record<string, string>> = { d: "\\p{Nd}", D: "\\P{Nd}", w: "\\p{L}\\p{N}_", s: "\\t-\\r\\x1c-\\x1f\\x85\\p{Z}" };
const ASCII_CLASSES: Readonly<Record<string, string>> = { d: "\\d", D: "\\D", w: "\\w", s: "\\s\\v" };
const MAX_REPEAT = 1000;

export function escapeRe2(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}-]/g, "\\$&").replace(/(?! )[\p{C}\p{Z}]/gu, (char) => `\\x{${char.codePointAt(0)!.toString(16)}}`);
}

function printSet({ negated, ranges, classes, flags }: Extract<RegexNode, { type: "set" }>): string {
  const known = flags.includes("a") ? ASCII_CLASSES : CLASSES;
  if (ranges.length === 0 && (classes === "S" || classes === "W")) return `[${negated ? "" : "^"}${known[classes.toLowerCase()]}]`;
  if ((ranges.length === 0 && classes === "") || /^(sS|Ss|wW|Ww)$/.test(classes)) {
    return negated === (classes === "") ? "[\\s\\S]" : "[^\\s\\S]";
  }
  const listed = ranges.map((range) => [...new Set(range)].map((point) => escapeRe2(String.fromCodePoint(point))).join("-"));
  const members = [
    ...listed,
    ...Array.from(classes, (letter) => known[letter] ?? refuse(`RE2 cannot put a Unicode \\${letter} in a class`)),
  ].join("");
  const single = classes === "" ? ranges.length === 1 && ranges[0]![0] === ranges[0]![1] : ranges.length === 0 && /^[dD]$/.test(classes);
  return single && !negated ? members : `[${negated ? "^" : ""}${members}]`;
}

function isWordLiteral(node: RegexNode | undefined): boolean {
  return node?.type === "set" && /^[\p{L}\p{N}_]$/u.test(printSet(node));
}

/** RE2's boundary knows only ASCII. At an end of the `parts` of a search, beside a letter, the neighbour can be consumed instead. */
function printBoundary(node: Extract<RegexNode, { type: "anchor" }>, parts: readonly RegexNode[]): string {
  if (node.flags.includes("a")) return `\\${node.at}`;
  if (node.at === "b" && node === parts[0] && isWordLiteral(parts[1])) return `(?:^|[^${CLASSES.w}])`;
  if (node.at === "b" && node === parts.at(-1) && isWordLiteral(parts.at(-2))) return `(?:[^${CLASSES.w}]|$)`;
  return refuse("RE2's word boundary knows only ASCII");
}

/**
 * A Python regex for RE2, as the properties of a transform. Python's `$` also matches before a last line end, and RE2 can
 * only consume that: so it needs a text that is `trimmed`, or to close a pattern whose match is `searched` for and not replaced.
 */
export function toRe2(source: string, { trimmed, searched }: { trimmed: boolean; searched: boolean }): { pattern: string; flags?: string } {
  const { root } = compileRegex(source);
  const cases = new Set(regexNodes(root).flatMap((node) => (node.type === "set" ? node.flags.includes("i") : [])));
  if (cases.size > 1) refuse("its regex ignores case only in part");
  const parts = searched && root.type === "sequence" ? root.parts : [];
  const print = (node: RegexNode): string => {
    switch (node.type) {
      case "set":
        return printSet(node);
      case "sequence":
        return node.parts.map((part) => (part.type === "choice" ? `(?:${print(part)})` : print(part))).join("");
      case "choice":
        return node.parts.map(print).join("|");
      case "group":
        return `(${print(node.body)})`;
      case "repeat": {
        const { min, max, body, lazy } = node;
        if ((max === Infinity ? min : max) > MAX_REPEAT) refuse(`RE2 repeats at most ${MAX_REPEAT} times`);
        const bounds = `{${min}${max === min ? "" : `,${max === Infinity ? "" : max}`}}`;
        const quantifier = { "{0,}": "*", "{1,}": "+", "{0,1}": "?" }[bounds] ?? bounds;
        return (body.type === "set" || body.type === "group" ? print(body) : `(?:${print(body)})`) + quantifier + (lazy ? "?" : "");
      }
      case "anchor":
        if (node.at === "b" || node.at === "B") return printBoundary(node, parts);
        if (node.at !== "last-line-end") return { start: "^", end: "$", "line-start": "(?m:^)", "line-end": "(?m:$)" }[node.at];
        if (trimmed) return "$";
        if (node === parts.at(-1)) return "\\n?$";
        return refuse("RE2 has no $ that also matches before a last line end; write \\Z, or trim first");
      default:
        return refuse("RE2 has no look-around, back-reference or atomic group");
    }
  };
  return { pattern: print(root), ...(cases.has(true) && { flags: "i" }) };
}
