import { memoByText } from "../dom/memo.ts";
import { anyOf, wordsFor } from "../lexicon/index.ts";
import { lazyRegex, plainCharacters } from "./values/characters.ts";
import { COMMON_LANGUAGES, dateOrderOf, hasOtherCalendar, isEnglish, type DateOrder } from "./values/language.ts";
import type { RangeEnd } from "./values/number.ts";

export interface DateOptions {
  /** Which number is the day in `03/04/2024`. Without it, such a date is refused. */
  readonly order?: DateOrder | undefined;
  /** Which end of a range to take; by default, the start. */
  readonly range?: RangeEnd | undefined;
  /** The page's. Its names of the months come before those of other languages. */
  readonly language?: string | undefined;
}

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
const OTHER_SPELLINGS = new Map(Object.entries({ janner: 1, maerz: 3, mrz: 3, setiembre: 9 }));
const MONTH_STYLES = [
  { month: "long" },
  { month: "long", day: "numeric" },
  { month: "short" },
  { month: "short", day: "numeric" },
] as const;

/** Each month alone and beside a day, since many languages then use the genitive. */
const monthsOfLanguage = memoByText((language) => {
  const months = new Map<string, number>();
  for (const style of MONTH_STYLES) {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: "gregory", timeZone: "UTC" });
    for (let month = 1; month <= 12; month++) {
      months.set(fold(format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === "month")?.value ?? ""), month);
    }
  }
  return months;
});

const monthInCommonLanguages = memoByText((word) => {
  for (const language of COMMON_LANGUAGES) if (monthsOfLanguage(language).has(word)) return monthsOfLanguage(language).get(word);
  return undefined;
});

function monthNumber(word: string, language: string | undefined): number | undefined {
  if (/^\d/.test(word)) return Number(word);
  const folded = fold(word);
  const own = language === undefined || isEnglish(language) ? undefined : monthsOfLanguage(language).get(folded);
  return own ?? englishMonths.get(folded) ?? OTHER_SPELLINGS.get(folded) ?? monthInCommonLanguages(folded);
}

const START = String.raw`(?<!\d|\d[.:])`;
const ORDINAL = String.raw`(?:st|nd|rd|th|er|[eº°ªo]|\.º|-?го)?`;
const DAY = String.raw`(?<day>\d\d?)${ORDINAL}`;
const UNTIL = `(?: ?[-–—~〜] ?| ${anyOf(wordsFor("until"))} )`;
const LAST_DAY = String.raw`(?:\.?${UNTIL}(?<lastDay>\d\d?)${ORDINAL})?`;
const LETTER = String.raw`[\p{L}\p{M}]`;
const MONTH = `(?<!${LETTER})(?<month>${LETTER}{3,12})(?!${LETTER})`;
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
  // In `March 5-12` the last number is a day, but in `Mar-5-12` it is the year.
  String.raw`${MONTH}(?! \d\d?${ORDINAL} ?[-–] ?\d\d(?!\d|${ORDINAL},? \d{4}))${GAP}(?:the )?${DAY}(?:${LAST_DAY}(?=,? \d{4}))?(?!\d)${GAP}${TIME}${YEAR}`,
  String.raw`${START}(?<year>[12]\d{3})${GAP}${MONTH}${GAP}(?<day>\d\d?)(?![\d:])`,
];
const SPELLINGS_IN_FIGURES = SPELLINGS.filter((source) => !source.includes(MONTH));
/** The class of all letters is slow to compile, and most texts have only Latin ones. */
const LATIN_SPELLINGS = SPELLINGS.map((source) => source.replaceAll(LETTER, "[A-Za-zªµºÀ-ÖØ-öø-ɏ]"));
const searchOf = memoByText((source) => new RegExp(source, "giu"));

function spellingsFor(text: string): readonly string[] {
  if (/[^\0-ɏ\u2000-\u206f€]/.test(text)) return SPELLINGS;
  return /[A-Za-zª-ɏ]{3}/.test(text) ? LATIN_SPELLINGS : SPELLINGS_IN_FIGURES;
}

/** The start of a range that leaves its year, and perhaps its month, to the end: `29 April –`, `Feb 28 -`, `29.04.–`. */
const OPEN_STARTS = [
  String.raw`${START}${DAY}${GAP}(?:of |de )?${MONTH}\.?`,
  String.raw`${MONTH}${GAP}${DAY}`,
  String.raw`${START}(?<!\d\. )(?<day>\d\d?)\.(?: ?(?<month>\d\d?)\.?)?`,
].map((source) => `${source}${UNTIL}$`);
/** The end of a range that leaves its year, and perhaps its month, to the start: `2025年3月14日～16日`. */
const OPEN_END = new RegExp(String.raw`^[日일]?(?:\(.\))?${UNTIL}(?:(?<month>\d\d?) ?[月월] ?)?(?<day>\d\d?) ?[日일]`, "u");
const JOINS_RANGE = new RegExp(String.raw`^(?:,? (?:at )?\d\d?:\d\d(?: ?[ap]m)?)?[日일.]?${UNTIL}`, "iu");

type Parts = Partial<Record<string, string>>;

/** Two digits from 50 to 68 may be a birth or a date far ahead, so they are no year. */
function fullYear(text: string): number {
  const year = Number(text);
  if (text.length > 2) return year;
  if (year < 50) return year + 2000;
  return year > 68 ? year + 1900 : NaN;
}

function isoDate(year: number, month: number | undefined, day: number): string | undefined {
  const date = new Date(Date.UTC(year, (month ?? NaN) - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() + 1 === month && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

/** What figures such as `03/04/24` mean in each order that gives a day that exists. */
function numericReadings({ first = "", second, third = "" }: Parts): Partial<Record<DateOrder, string | undefined>> {
  return {
    dmy: isoDate(fullYear(third), Number(second), Number(first)),
    mdy: isoDate(fullYear(third), Number(first), Number(second)),
    ymd: third.length === 2 && first.length === 2 ? isoDate(fullYear(first), Number(second), Number(third)) : undefined,
  };
}

function numericDate(parts: Parts, { order, language }: DateOptions): string | undefined {
  const readings = numericReadings(parts);
  const hasShortYear = parts.third?.length === 2;
  if (order !== undefined && (order !== "ymd" || hasShortYear)) return readings[order];
  if (hasShortYear && language !== undefined && dateOrderOf(language) === "ymd") return undefined;
  const { dmy, mdy } = readings;
  // No country writes the month first with points.
  return dmy && mdy && dmy !== mdy && parts.mark !== "." ? undefined : (dmy ?? mdy);
}

/** The first spelling of a date in a text whose white space is normalised, whether or not that day exists. */
export function findDate(text: string, language?: string): RegExpExecArray | undefined {
  if (!/\d\d/.test(text) || !/\d\D+\d|^\d{8}/.test(text)) return undefined;
  let earliest: RegExpExecArray | undefined;
  for (const source of spellingsFor(text)) {
    const pattern = searchOf(source);
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match && match.index < (earliest?.index ?? Infinity); match = pattern.exec(text)) {
      const month = match.groups?.month;
      if (month === undefined || monthNumber(month, language) !== undefined) earliest = match;
      pattern.lastIndex = match.index + ((text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1);
    }
  }
  return earliest;
}

/** The order that a date in figures proves, by being possible in that one alone: `25/03/2024`. */
export function provenOrder(text: string): DateOrder | undefined {
  const parts = /\d[-./] ?\d\d? ?[-./] ?\d\d/.test(text) ? findDate(text, "en")?.groups : undefined;
  if (parts?.first === undefined) return undefined;
  const [order, other] = Object.entries(numericReadings(parts)).filter(([, date]) => date !== undefined);
  return other ? undefined : (order?.[0] as DateOrder | undefined);
}

function dateOf(parts: Parts, options: DateOptions): string | undefined {
  const { year = parts.third ?? "", month, day } = parts;
  // The Thai year 2567, or 67, is 2024.
  if (!/^(?:19|20)\d\d$/.test(year) && options.language !== undefined && hasOtherCalendar(options.language)) return undefined;
  return month === undefined ? numericDate(parts, options) : isoDate(fullYear(year), monthNumber(month, options.language), Number(day));
}

/** The day of `parts` that is nearest before or after a known day, from which it borrows what it lacks. */
function borrowing(parts: Parts, known: string, side: RangeEnd, language: string | undefined): string | undefined {
  const year = Number(known.slice(0, 4));
  const month = parts.month === undefined ? Number(known.slice(5, 7)) : monthNumber(parts.month, language);
  const years = parts.month === undefined ? [year] : [year, year + (side === "start" ? -1 : 1)];
  const dates = years.map((each) => isoDate(each, month, Number(parts.day)));
  return dates.find((date) => date !== undefined && (side === "start" ? date <= known : date >= known));
}

const weekdaysOf = memoByText((language) => {
  const formats = (["long", "short"] as const).map((weekday) => new Intl.DateTimeFormat(language, { weekday, timeZone: "UTC" }));
  const names = formats.flatMap((format) => [1, 2, 3, 4, 5, 6, 7].map((day) => format.format(Date.UTC(2001, 0, day)).replace(/\.$/, "")));
  const words = names.filter((name) => name.length > 1 && monthNumber(name, language) === undefined);
  return new RegExp(String.raw`(?<![\p{L}\p{M}])(?:${words.join("|")})(?![\p{L}\p{M}])\.?,? ?`, "giu");
});

/** The names of the days stand between the two ends of a range. */
function withoutWeekdays(text: string, language: string | undefined): string {
  return /\D[-–—~〜]|[–—~〜]| (?:to|bis|au|al) /.test(text)
    ? text.replace(weekdaysOf(language ?? "en"), "").replace(/, ?(?=[–~])/g, " ")
    : text;
}

/** A day, and the rest of the text that may hold its time. */
export interface FoundDate {
  readonly date: string;
  readonly rest: string;
  /** Whether the text names another day for the range's other end. */
  readonly spansDays: boolean;
}

/** The first date in a text or, of a range, the end that is asked for. One date is both ends. */
export function locateDate(given: string, options: DateOptions = {}): FoundDate | undefined {
  const { range = "start", language } = options;
  const text = withoutWeekdays(plainCharacters(given.normalize("NFKC")), language);
  const match = findDate(text, language);
  const parts: Parts = match?.groups ?? {};
  const first = match && dateOf(parts, options);
  if (!match || first === undefined) return undefined;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const found = (date: string | undefined, rest: string): FoundDate | undefined =>
    date === undefined ? undefined : { date, rest, spansDays: true };

  if (parts.lastDay !== undefined) {
    const last = borrowing({ day: parts.lastDay }, first, "end", language);
    return last === undefined ? undefined : found(range === "start" ? first : last, `${before} ${after}`);
  }
  const openStarts = /\d/.test(before) ? OPEN_STARTS.map((source) => lazyRegex(source).exec(before.slice(-60))?.groups) : [];
  const openStart = openStarts.find((start) => start && (start.month === undefined || monthNumber(start.month, language) !== undefined));
  if (openStart) return found(range === "start" ? borrowing(openStart, first, "start", language) : first, after);
  if (range === "end") {
    const openEnd = OPEN_END.exec(after)?.groups;
    if (openEnd) return found(borrowing(openEnd, first, "end", language), "");
    const [joint] = JOINS_RANGE.exec(after) ?? [];
    const last = joint === undefined ? undefined : locateDate(after.slice(joint.length), { ...options, range: "start" });
    if (last) return found(last.date >= first ? last.date : undefined, last.rest);
    // A range that goes on in some other way has an end that is not known.
    const isTime = joint !== undefined && /^\d\d?(?:[:.]\d\d| ?[ap]m)/i.test(after.slice(joint.length));
    if (
      ((joint !== undefined || /^\D{0,20}[–~〜]/.test(after)) && !isTime) ||
      findDate(after, language) ||
      /\b(?:from|since|ab|dès)\W*$/i.test(before)
    ) {
      return undefined;
    }
  } else if (options.range && /\b(?:until|till|through|ends?|bis)\W*$|\d\D{0,20}[–~〜]\D{0,20}$/i.test(before)) return undefined;
  const next = findDate(after, language);
  return { date: first, rest: `${before} ${after.slice(0, next?.index).replace(/^T/, "")}`, spansDays: false };
}

/** The first date in a text, as `yyyy-mm-dd`. Nothing when there is none, when the day does not exist, or when it could be read two ways. */
export function readDate(text: string, options: DateOptions = {}): string | undefined {
  return locateDate(text, options)?.date;
}
