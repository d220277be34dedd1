import { escapeRegex } from "../regex.ts";
import { op, type Define, type Op } from "../tree.ts";
import { isUnitName } from "./amounts.ts";
import type { DecimalMark } from "./language.ts";
import type { NumberOptions } from "./number.ts";
import { spellingsOf } from "./units.ts";

/**
 * `to-number` in plain regexes, for ssc-gen and scrape-kdl. It lists what may stand beside the figures, so it reads fewer
 * spellings than the operation does, and never another value. It uses no look-around, which scrape-kdl lacks.
 */
const CURRENCY = "(?:[A-Z]{0,2}[$€£¥₹₽₩₺₪]|USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|CZK|INR|JPY|Rs\\.?|kr\\.?|zł|Kč|円)";
const LETTER = "[A-Za-zÀ-ɏЀ-ӿ]";
/** Words and a colon, or the capitalised words of a phrase such as "From". A dash or a bracket there might be a sign. */
const LABEL = String.raw`(?:${LETTER}[^\d(<>]*: ?|[A-ZÀ-ÞА-Я]${LETTER}*\.? (?:${LETTER}+\.? )*)?`;

const GROUPS = {
  ".": String.raw`(?:[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d{1,15})(?:\.\d+)?|\.\d+`,
  ",": String.raw`(?:[1-9]\d{0,2}(?:[.'’ ]\d{3})+|\d{1,15})(?:,\d+)?`,
  // Without a known mark, only figures that can be read one way.
  none: String.raw`\d{1,15}(?:\.\d\d?)?`,
} as const;

function patternOps(mark: DecimalMark | "none"): readonly Op[] {
  const decimal = mark === "," ? "," : ".";
  // `1.299 €` is in the other convention, and `$1,299` too where the decimal mark is the comma.
  const otherConvention = mark === "." ? String.raw`^\d{1,3}\.\d{3} ?\D.*` : String.raw`^\D*[$£¥₹] ?\d{1,3},\d{3}$`;
  return [
    ...(mark === "none" ? [] : [op("re-sub", otherConvention, "")]),
    op("re-sub", `^${LABEL}([-−]?)${CURRENCY}? ?([-−]?[\\d.])`, String.raw`\1\2`),
    op("re", String.raw`^([-−]?(?:${GROUPS[mark]}))(?:[.,]-)?(?: ?${CURRENCY})?\*?$`),
    op("re-sub", `[^\\d${decimal}−-]`, ""),
    op("re", String.raw`^([-−]?\d{0,15}(?:[.,]\d+)?)$`),
    op("repl", "−", "-"),
    ...(decimal === "," ? [op("repl", ",", ".")] : []),
    op("to-float"),
  ];
}

const PATTERNS = { ".": patternOps("."), ",": patternOps(","), none: patternOps("none") } as const;

/** The pipelines that a portable schema states once, as defines. */
export const NUMBER_DEFINES: readonly (Define & { readonly value: readonly Op[] })[] = [
  { name: "POINT-NUMBER", value: PATTERNS["."] },
  { name: "COMMA-NUMBER", value: PATTERNS[","] },
  { name: "SHORT-NUMBER", value: PATTERNS.none },
];

/** A word that says what is counted or what a price is for. Short words, and those that start like a scale or a measure, are not such. */
const COUNTED_WORD = [
  op(
    "re-sub",
    String.raw`(?i)\d ?(?:[mbt]r?il|m[lr]|trl|thou|hundr|lakh|lacs|cror|cent|pence|perc|hour|mins|minu|sec|days|week|month|year|gram|kilo|pound|ounce|inch|feet|met|lit|t[ua]u?s|tuh|tis|tys|ezer|juta|ribu|duiz).*`,
    "0 0",
  ),
  op("re-sub", String.raw`(\d)(?: [A-Za-z]{4,}| ?/ ?[A-Za-z]+)[A-Za-z .]*$`, String.raw`\1`),
];

function unitOps(unit: string | undefined): Op[] {
  if (!isUnitName(unit)) return [];
  const spellings = spellingsOf(unit).map((spelling) => escapeRegex(spelling.replace(/(?<=\p{L}{3})s$/u, "")));
  return [op("re", String.raw`(?i)^(\D*\d[\d.,'’ ]*?) ?(?:${[...new Set(spellings)].join("|")})s?(?:[ .,/]\D*)?$`)];
}

function bracketOps(brackets: NumberOptions["brackets"]): Op[] {
  return brackets ? [op("re-sub", String.raw`^\((.*)\)$`, brackets === "minus" ? String.raw`-\1` : String.raw`\1`)] : [];
}

/**
 * The regexes that stand in for `to-number` on a text with normalised spaces, or nothing if the options need the operation.
 * `anyWord` lets a word follow the number where no unit is named.
 */
export function numberPattern(options: NumberOptions, anyWord = false): Op[] | undefined {
  const { decimal, thousands, unit, brackets, range, words, before, after, index } = options;
  if (words || (range ?? before ?? after ?? index) !== undefined) return undefined;
  const mark = decimal ?? (thousands && (thousands === "," ? "." : ",")) ?? "none";
  // A known mark for thousands does not prove that `1.250` has decimals.
  const doubtful =
    decimal === undefined && mark !== "none" ? [op("re-sub", String.raw`^\D*[1-9]\d{0,2}${escapeRegex(mark)}\d{3}(?:\D.*)?$`, "")] : [];
  const units = unitOps(unit);
  return [...doubtful, ...bracketOps(brackets), ...(anyWord && units.length === 0 ? COUNTED_WORD : units), ...PATTERNS[mark]];
}
