import { memoByText } from "../../dom/memo.ts";
import { plainCharacters } from "./characters.ts";
import { COMMON_LANGUAGES, isEnglish, isPlainEnglish } from "./language.ts";

const CURRENCY_WORDS = String.raw`[Kk]r|zł|Kč|Ft|lei|Rs|Rp|RM|S?[Ff]r|TL|руб|грн|лв|đ|[Ee]uros?|[Dd]ollars?`;

/** A regex for a currency's sign, code or short name. It needs the `u` flag. */
export const CURRENCY: string = String.raw`(?:(?:(?<!\p{L})[A-Z]{1,3})?\p{Sc}(?:[A-Z]{2,3}(?!\p{L}))?|[円元원]|(?<!\p{L})(?:${Intl.supportedValuesOf("currency").join("|")}|(?:${CURRENCY_WORDS})\.?)(?!\p{L}))`;

/** Units that a page swaps for another as the amount or the reader changes. The first spelling is the unit's name. */
const MEASURES: readonly (readonly string[])[] = [
  "% percent pct",
  "‰",
  "°C ℃",
  "°F ℉",
  "°",
  "ms",
  "sec s secs second seconds",
  "min mins minute minutes",
  "h hr hrs hour hours",
  "days day",
  "weeks week wk wks",
  "months month mo mos",
  "years year yr yrs",
  "mg",
  "g gr gram grams",
  "kg kgs kilo kilos kilogram kilograms",
  "oz ounce ounces",
  "lb lbs pound pounds",
  "ml",
  "cl",
  "l litre litres liter liters",
  "mm",
  "cm",
  "m metre metres meter meters",
  "km",
  "inch inches",
  "ft feet foot",
  "miles mile",
  "m² m2 sqm",
  "ft² sqft",
  "acres acre",
  "ha",
  "kB",
  "MB",
  "GB",
  "TB",
  "kcal cal calories",
  "kJ",
  "kW",
  "MHz",
  "GHz",
].map((spellings) => spellings.split(" "));

const measureBySpelling = new Map(MEASURES.flatMap((spellings) => spellings.map((spelling) => [spelling.toLowerCase(), spellings])));

/** The name of the unit of measure that a word spells, if it is one. */
export function measureOf(word: string): string | undefined {
  return measureBySpelling.get(word.toLowerCase())?.[0];
}

/** Every spelling of a unit. One that is no known measure has only its own. */
export function spellingsOf(unit: string): readonly string[] {
  return measureBySpelling.get(unit.toLowerCase()) ?? [unit];
}

/** Words that multiply a number, by their power of ten. `null` is for a word whose size depends on the language. */
type Scales = ReadonlyMap<string, number | null>;

function scalesFrom(wordsByPower: Readonly<Record<number, string>>): Scales {
  return new Map(Object.entries(wordsByPower).flatMap(([power, words]) => words.split(" ").map((word) => [word, Number(power)])));
}

/** These mean the same on any page, unless its own language says otherwise. */
const COMMON_SCALES: Scales = scalesFrom({
  2: "hundred 百",
  3: "k thousand thousands tsd tys тыс тис 千 천",
  4: "万 萬 만",
  5: "lakh lakhs lac lacs",
  6: "m mn mln mio mill million millions млн",
  7: "cr crore crores",
  8: "億 亿 억",
  9: "b bn bln mrd mld billion billions млрд",
  12: "tn trn trillion trillions 兆 조",
});

/** Beside the common languages, these shorten numbers with words that others use for another size. */
const SCALE_LANGUAGES = [...COMMON_LANGUAGES, "vi", "th", "ms", "hr", "sl", "sr", "lt", "lv", "et", "fa", "bn"];
/** Each takes another plural form in some language. */
const PLURAL_SAMPLES = [1, 1.5, 2, 3, 5];

function addScale(scales: Map<string, number | null>, word: string, power: number | null): void {
  scales.set(word, scales.has(word) && scales.get(word) !== power ? null : power);
}

/** What `Intl` writes for large numbers in a language, word by word. */
const scalesOfLanguage = memoByText((language): Scales => {
  const scales = new Map<string, number | null>();
  for (const compactDisplay of ["short", "long"] as const) {
    const format = new Intl.NumberFormat(language, { notation: "compact", compactDisplay, numberingSystem: "latn", useGrouping: false });
    for (let power = 3; power <= 14; power++) {
      for (const sample of PLURAL_SAMPLES) {
        const parts = format.formatToParts(sample * 10 ** power);
        const digits = parts.find(({ type }) => type === "integer")?.value;
        const words = parts.filter(({ type }) => type === "compact").map(({ value }) => plainCharacters(value).toLowerCase());
        const phrase = words.join(" ").replaceAll(".", "");
        if (phrase !== "" && digits !== undefined) addScale(scales, phrase, power + 1 - digits.length);
      }
    }
  }
  return scales;
});

let scalesOfAll: Scales | undefined;

/** On a page of no known language, a short Latin word may as well be a unit, so it has no size. */
function scalesOfAnyLanguage(): Scales {
  const scales = new Map<string, number | null>();
  for (const language of SCALE_LANGUAGES) {
    for (const [word, power] of scalesOfLanguage(language)) addScale(scales, word, /^[a-z]{1,3}$/.test(word) ? null : power);
  }
  return scales;
}

/** Words that are a scale in some languages and something else in English, and the many forms of "million" and its like. */
const DOUBTFUL_SCALES = /^(?:mil|t|(?:m|b|tr)il{1,2}(?:i|j|h|ij|y)(?:[oóõã]|ar[dt])\p{L}*)$/u;

/** The power of ten that a phrase stands for: `null` if it is a scale of unknown size, and nothing if it is none. */
export function scaleOf(phrase: string, language: string | undefined): number | null | undefined {
  const key = phrase.toLowerCase().replaceAll(".", "");
  const own = language === undefined || isEnglish(language) ? undefined : scalesOfLanguage(language).get(key);
  if (own !== undefined) return own;
  if (COMMON_SCALES.has(key)) return COMMON_SCALES.get(key);
  if (DOUBTFUL_SCALES.test(key)) return null;
  if (language === undefined) return (scalesOfAll ??= scalesOfAnyLanguage()).get(key);
  return isEnglish(language) && !isPlainEnglish(language) ? scalesOfLanguage(language).get(key) : undefined;
}
