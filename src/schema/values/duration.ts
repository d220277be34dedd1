import { memoByText } from "../../dom/memo.ts";
import { tokensIn } from "./amounts.ts";
import { plainCharacters } from "./characters.ts";
import { plainFigures } from "./figures.ts";
import { COMMON_LANGUAGES, isEnglish } from "./language.ts";

export const SECONDS_IN = { seconds: 1, minutes: 60, hours: 3600, days: 86_400, weeks: 604_800 } as const;
export type TimeUnit = keyof typeof SECONDS_IN;

export interface DurationOptions {
  /** What a time with one colon means. Without it, `3:45` is refused. */
  readonly clock?: "h:mm" | "m:ss" | undefined;
  readonly language?: string | undefined;
}

const MAX_LENGTH = 200;
const TIME_UNITS = Object.keys(SECONDS_IN) as TimeUnit[];

const COMMON_WORDS: Readonly<Record<TimeUnit, string>> = {
  seconds: 's sec secs second seconds 秒 초 "',
  minutes: "m mn min mins minute minutes 分 分钟 分鐘 분 '",
  hours: "h hr hrs hour hours std 時間 小时 小時 시간",
  days: "d day days",
  weeks: "w wk wks week weeks",
};

const commonUnits = new Map(TIME_UNITS.flatMap((unit) => COMMON_WORDS[unit].split(" ").map((word) => [word, unit])));

/** What `Intl` writes for each unit in a language. A word that stands for two units, or for months or years, is `null`. */
const unitsOfLanguage = memoByText((language) => {
  const units = new Map<string, TimeUnit | null>();
  for (const unit of [...TIME_UNITS, "months", "years"] as const) {
    for (const unitDisplay of ["long", "short", "narrow"] as const) {
      const format = new Intl.NumberFormat(language, { style: "unit", unit: unit.slice(0, -1), unitDisplay });
      for (const sample of [1, 1.5, 2, 5, 21]) {
        const spelt = format.formatToParts(sample).find(({ type }) => type === "unit")?.value ?? "";
        const word = spelt.toLowerCase().replace(/^de |\.$/g, "");
        const isFixed = unit !== "months" && unit !== "years";
        units.set(word, isFixed && (units.get(word) ?? unit) === unit && units.get(word) !== null ? unit : null);
      }
    }
  }
  return units;
});

function unitOfWord(word: string, language: string | undefined): TimeUnit | undefined {
  const own = language === undefined || isEnglish(language) ? undefined : unitsOfLanguage(language).get(word);
  if (own !== undefined) return own ?? undefined;
  if (commonUnits.has(word) || language !== undefined || word.length < 3) return commonUnits.get(word);
  return COMMON_LANGUAGES.map((other) => unitsOfLanguage(other).get(word)).find(Boolean) ?? undefined;
}

const ISO = /^P(?=.*\d)(?:0+Y)?(?:0+M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/i;

function isoSeconds(text: string): number | undefined {
  const counts = ISO.exec(text)?.slice(1);
  return counts && TIME_UNITS.toReversed().reduce((sum, unit, at) => sum + Number(counts[at] ?? 0) * SECONDS_IN[unit], 0);
}

function clockSeconds(text: string, clock: DurationOptions["clock"]): number | undefined {
  const [, first, second, third] = /^[^\d]*(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?! ?[ap]\.?m\b)\D*$/i.exec(text) ?? [];
  if (first === undefined || (third === undefined && clock === undefined)) return undefined;
  const sixtieths = Number(first) * 60 + Number(second);
  return third === undefined && clock === "m:ss" ? sixtieths : sixtieths * 60 + Number(third ?? 0);
}

/** Whether the words beside the numbers are a sign, a bound, or a part without figures: "an hour and 10 minutes". */
function changesLength(before: string, language: string | undefined): boolean {
  const words = before.includes(":") ? [] : before.toLowerCase().trim().split(" ");
  return /[-−<>] ?$/.test(before) || words.some((word) => word.length > 2 && unitOfWord(word, language ?? "en") !== undefined);
}

/** Each number needs a unit, smaller than the one before. Only the minutes of `1 h 30` may go without. */
function wordedSeconds(text: string, language: string | undefined): number | undefined {
  const tokens = tokensIn(text.replace(/\b(\d+) 1\/2\b/, "$1½").replace(/\b1\/2\b/, "½"));
  let sum = 0;
  let previous: TimeUnit | undefined;
  for (const [at, { before, figures, after }] of tokens.entries()) {
    const [, word, rest = ""] = /^[ -]?(?:de )?([\p{L}\p{M}]+|['"])\.?(.*)$/u.exec(after) ?? [];
    const implied = previous === "hours" && after === "" ? "minutes" : undefined;
    const unit: TimeUnit | undefined = word === undefined ? implied : unitOfWord(word.toLowerCase(), language);
    const count = plainFigures(figures, { language: language ?? "en" });
    if (!unit || count === undefined || (previous && SECONDS_IN[unit] >= SECONDS_IN[previous])) return undefined;
    // Between the parts stands at most a word such as "and".
    const isJoined =
      at === tokens.length - 1
        ? !/\bhalf\b/i.test(rest) && !changesLength(rest.split(/[(,;]/)[0] ?? "", language)
        : /^,? ?(?:[\p{L}&]{1,3} )?$/u.test(rest) && !/\b(?:to|or|bis|à|a|o)\b/.test(rest);
    if (!isJoined || (at === 0 && changesLength(before, language))) return undefined;
    sum += Number(count) * SECONDS_IN[unit];
    previous = unit;
  }
  return previous && sum;
}

/** The length of time that a text states, in a unit. Nothing for a range, or for months and years, whose length varies. */
export function readDuration(given: string, unit: TimeUnit, { clock, language }: DurationOptions = {}): number | undefined {
  const text = plainCharacters(given);
  if (text.length > MAX_LENGTH) return undefined;
  const seconds = isoSeconds(text) ?? (/\d:\d/.test(text) ? clockSeconds(text, clock) : wordedSeconds(text, language));
  // Twelve digits drop the noise of binary fractions, as in 1.1 hours.
  return seconds === undefined || !(seconds < 1e12) ? undefined : Number((seconds / SECONDS_IN[unit]).toPrecision(12));
}
