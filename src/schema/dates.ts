import { normalizeSpace } from "../dom/text.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";

/** Where two languages share a word for different months, the earlier one has it. */
const LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro tr el ru uk bg id ca hi ar he".split(" ");
const ENGLISH = "january february march april may june july august september october november december".split(" ");

function fold(word: string): string {
  return word
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f.]/g, "")
    .replace(/^(de |d['’])/, "");
}

const englishMonths = new Map(
  ENGLISH.flatMap((name, at) => [name, name.slice(0, 3), name.slice(0, 4)].map((word) => [word, at + 1] as const)),
);
let otherMonths: Map<string, number> | undefined;

/** Each month alone and beside a day, since many languages then use the genitive. */
function readMonthNames(): Map<string, number> {
  const months = new Map<string, number>([
    ["janner", 1],
    ["maerz", 3],
    ["mrz", 3],
    ["setiembre", 9],
  ]);
  const styles = [{ month: "long" }, { month: "long", day: "numeric" }, { month: "short" }, { month: "short", day: "numeric" }] as const;
  for (const language of LANGUAGES) {
    for (const style of styles) {
      const format = new Intl.DateTimeFormat(language, { ...style, calendar: "gregory", timeZone: "UTC" });
      for (let month = 1; month <= 12; month++) {
        const word = fold(format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === "month")?.value ?? "");
        if (!months.has(word)) months.set(word, month);
      }
    }
  }
  return months;
}

function monthNumber(word: string): number | undefined {
  if (/^\d/.test(word)) return Number(word);
  return englishMonths.get(fold(word)) ?? (otherMonths ??= readMonthNames()).get(fold(word));
}

const START = String.raw`(?<!\d|\d[.:])`;
const ORDINAL = String.raw`(?:st|nd|rd|th|er|[eº°ªo]|\.º|-?го)?`;
const DAY = String.raw`(?<day>\d\d?)${ORDINAL}`;
const LAST_DAY = String.raw`(?:\.? ?[-–] ?\d\d?${ORDINAL})?`;
const MONTH = String.raw`(?<![\p{L}\p{M}])(?<month>[\p{L}\p{M}]{3,12})(?![\p{L}\p{M}])`;
const GAP = "[-/., ]{0,3}";
/** Two digits are a year only where they cannot be an hour or the start of `10 comments`. */
const YEAR = String.raw`['’]?(?<year>[12]\d{3}(?!\d)|(?<=['’/-])\d\d(?![\d:])|(?<=\D)\d\d(?=$|[,;)]|\.(?!\d)| \d\d?:))`;
const TIME = String.raw`(?:\d\d:\d\d:\d\d (?:[a-z]{3,4} |[+-]\d{4} )?)?`;

const SPELLINGS = [
  String.raw`${START}(?<year>\d{4})(?<mark>[-./]) ?(?<month>\d\d?)\k<mark> ?(?<day>\d\d?)(?!\d)`,
  String.raw`^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)(?=$|T\d)`,
  String.raw`(?<!\d)(?<year>\d{4}|\d\d) ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?)(?!\d)`,
  String.raw`${START}(?<!\d[/-])(?<first>\d\d?) ?(?<mark>[-./]) ?(?<second>\d\d?) ?\k<mark> ?(?<third>\d{4}|\d\d)(?!\d|\k<mark>\d)`,
  String.raw`${START}${DAY}${LAST_DAY}${GAP}(?:(?:day )?of |de |d['’])?${MONTH}${GAP}(?:del? )?${YEAR}`,
  String.raw`${MONTH}${GAP}(?:the )?${DAY}(?:${LAST_DAY}(?=,? \d{4}))?(?!\d)${GAP}${TIME}${YEAR}`,
  String.raw`${START}(?<year>[12]\d{3})${GAP}${MONTH}${GAP}(?<day>\d\d?)(?![\d:])`,
];
let patterns: RegExp[] | undefined;

/** Two digits follow POSIX's rule. */
function fullYear(text: string): number {
  if (text.length > 2) return Number(text);
  return Number(text) + (Number(text) < 69 ? 2000 : 1900);
}

function isoDate(yearText: string, month: number, day: number): string | undefined {
  const year = fullYear(yearText);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? date.toISOString().slice(0, 10)
    : undefined;
}

function numericDate({ first = "", second, third = "", mark }: Record<string, string>, order?: DateOrder): string | undefined {
  if (order === "ymd" && third.length === 2) return isoDate(first, Number(second), Number(third));
  const dmy = isoDate(third, Number(second), Number(first));
  const mdy = isoDate(third, Number(first), Number(second));
  if (order === "dmy" || order === "mdy") return { dmy, mdy }[order];
  return dmy && mdy && dmy !== mdy && mark !== "." ? undefined : (dmy ?? mdy);
}

/** The first spelling of a date in a text whose white space is normalised, whether or not that day exists. */
export function findDate(text: string): RegExpExecArray | undefined {
  if (!/\d\d/.test(text)) return undefined;
  let earliest: RegExpExecArray | undefined;
  for (const pattern of (patterns ??= SPELLINGS.map((source) => new RegExp(source, "giu")))) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match && match.index < (earliest?.index ?? Infinity); match = pattern.exec(text)) {
      if (match.groups!.month === undefined || monthNumber(match.groups!.month) !== undefined) earliest = match;
      pattern.lastIndex = match.index + (text.codePointAt(match.index)! > 0xffff ? 2 : 1);
    }
  }
  return earliest;
}

/**
 * The first date in a text, as `yyyy-mm-dd`. Nothing when there is none, when the day does not exist,
 * or when it is like `03/04/2024` and no `order` says which number is the month.
 */
export function readDate(text: string, order?: DateOrder): string | undefined {
  const parts = findDate(normalizeSpace(text.normalize("NFKC")))?.groups;
  if (!parts) return undefined;
  return parts.month === undefined ? numericDate(parts, order) : isoDate(parts.year!, monthNumber(parts.month)!, Number(parts.day));
}
