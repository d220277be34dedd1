import { straighten } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import type { Page } from "../../dom/tree.ts";
import { textIndex } from "../../page/text-index.ts";
import { applyOps } from "../../schema/apply.ts";
import { op, type Op } from "../../schema/tree.ts";
import { amountOf, tokensIn, wordAfter, type Token } from "../../schema/values/amounts.ts";
import { plainCharacters } from "../../schema/values/characters.ts";
import { readDuration, SECONDS_IN, type TimeUnit } from "../../schema/values/duration.ts";
import { ambiguousMark, plainFigures, type Convention } from "../../schema/values/figures.ts";
import { languageOf, type DecimalMark } from "../../schema/values/language.ts";
import { numberPattern } from "../../schema/values/number-pattern.ts";
import { readNumber, stemsOf, type NumberOptions } from "../../schema/values/number.ts";
import { measureOf } from "../../schema/values/units.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { thousandsMarkOn } from "./conventions.ts";
import { cutsAt } from "./parts.ts";
import { evidencePages, joined, reader, withProperties, type ReadContext, type Reader } from "./reader.ts";
import { containsAny, MARKUP, NAME_WORDS } from "../../lexicon/index.ts";

/** A text in which a number is looked for. */
export interface NumberText {
  readonly text: string;
  readonly page: Page;
  /** `attribute` is a text that is no place for a value, as a class is not; `machine` is one that is written for programs. */
  readonly kind: "prose" | "attribute" | "machine";
}

/** A setting of `to-number`, and its features. */
interface Setting {
  readonly options: Omit<NumberOptions, "language">;
  readonly features: readonly Feature[];
}

const MAX_CUTS = 3;
const MAX_TOKENS = 8;
/** A text with this many letters beside its number is a sentence. */
const SENTENCE_LETTERS = 48;
/** A number with whatever is glued to it, so that a cut cannot drop a sign, a point or a scale. */
const WHOLE_TOKEN = String.raw`[-−]?[$€£]?\.?\d+(?:[.,]\d+)*[\w¢]*`;

/** Writes a number without an exponent. */
let inFull: Intl.NumberFormat | undefined;

/** A regex for the ways a page may spell a number's size, under either decimal mark and with any grouping. */
export function figuresPattern(value: number): string {
  inFull ??= new Intl.NumberFormat("en", { useGrouping: false, maximumFractionDigits: 20 });
  const [whole = "", fraction] = inFull.format(Math.abs(value)).split(".");
  const digits = Array.from(whole).join("[.,' ]?");
  return fraction === undefined ? `${digits}(?:[.,]0+)?` : `${whole === "0" ? "0?" : digits}[.,]${fraction}0*`;
}

/** The unit of measure that follows the first number in a text, if there is one. */
export function measureIn(text: string): string | undefined {
  return measureOf(wordAfter(tokensIn(plainCharacters(text))[0]?.after ?? "") ?? "");
}

/** What the example's own figures show of the convention, or else what the site's pages show. */
function conventionsFor({ figures }: Token, page: Page, context: ReadContext): Convention[] {
  const ambiguous = ambiguousMark(figures);
  if (ambiguous) return [{ thousands: ambiguous }, { decimal: ambiguous }];
  const mark = /[.,](?=\d+$)/.exec(figures)?.[0] as DecimalMark | undefined;
  if (mark) return [plainFigures(figures, {})?.includes(".") ? { decimal: mark } : { thousands: mark }];
  return [{ thousands: thousandsMarkOn(evidencePages(page, context)) }];
}

const shortensCounts = memo((page: Page) => textIndex(page).pieces.some(({ raw }) => /\d[kK]\b/.test(raw)));

/** The units to try, the most telling first. */
function unitsFor(token: Token, page: Page): (string | undefined)[] {
  const word = wordAfter(token.after) ?? /^ ?\S/u.exec(token.after)?.[0].trim();
  const named = word === undefined ? [] : [measureOf(word) ?? word];
  if (amountOf(token, { language: languageOf(page) }).isMoney || /^[⁰¹²³⁴-⁹]{2}/.test(token.after)) return ["money", undefined, ...named];
  const plain = shortensCounts(page) ? ["count", undefined] : [undefined, "count"];
  return [...plain, ...named, ...(/% ?$/.test(token.before) ? ["%"] : []), "money"];
}

/** The ways to say which of a text's numbers is meant. */
function choicesFor(tokens: readonly Token[], token: Token, { vocabulary }: ReadContext): Setting[] {
  const ends = (["start", "end"] as const).flatMap((range) => {
    const isNamed = NAME_WORDS.numberRange[range].some((word) => vocabulary.isOwnWord(word));
    return isNamed || tokens.length > 1 ? { options: { range }, features: [feature(isNamed ? "namedRangeEnd" : "rangeEnd")] } : [];
  });
  if (tokens.length === 1) return [{ options: {}, features: [] }, ...ends];
  const byWord = (side: "before" | "after", word: string | undefined): Setting[] =>
    word === undefined || word.length < 2 || vocabulary.quotes(word)
      ? []
      : [{ options: { [side]: word }, features: [feature(vocabulary.named(word).length > 0 ? "numberByName" : "numberByWord")] }];
  const wordsAfter = /^[^|•·,;()]*/.exec(amountOf(token, { language: "en" }).after)?.[0] ?? "";
  const place = tokens.indexOf(token);
  return [
    { options: {}, features: [feature("priceAmongNumbers")] },
    ...ends,
    ...byWord("before", stemsOf(wordsAfter)[0]),
    ...byWord("after", stemsOf(/[^|•·,;]*$/.exec(token.before)?.[0] ?? "").at(-1)),
    { options: { index: place }, features: [feature("firstNumber", place === 0 && !/\p{L}/u.test(token.before) ? 1 : 2)] },
  ];
}

/** For each way to choose the number, the first setting that gives the value. */
function settingsFor({ text, page }: NumberText, value: number, context: ReadContext): Setting[] {
  const language = languageOf(page);
  const tokens = tokensIn(plainCharacters(text));
  const brackets = /\(|\d-$/.test(text) ? ([undefined, "minus", "plain"] as const) : [undefined];
  const digits = String(Math.abs(value))
    .replace(/\D/g, "")
    .replace(/^0+|0+$/g, "")
    .slice(0, 1);
  const likely = tokens.slice(0, MAX_TOKENS).filter(({ figures }) => figures.includes(digits) || /\D$/.test(figures));
  const settings = likely.flatMap((token) => {
    const variants = unitsFor(token, page).flatMap((unit) =>
      conventionsFor(token, page, context).flatMap((convention) => brackets.map((each) => ({ ...convention, unit, brackets: each }))),
    );
    return choicesFor(tokens, token, context).flatMap(({ options, features }) => {
      const fit = variants.find((variant) => readNumber(text, { ...variant, ...options, language }) === value);
      return fit ? { options: { ...fit, ...options }, features } : [];
    });
  });
  const inWords = readNumber(text, { words: true, language }) === value && settings.length === 0;
  return inWords ? [{ options: { words: true }, features: [feature("numberWord")] }] : settings;
}

/** The number that a text shows, in whatever unit, for someone who marks it and types no value. */
export function numberShown(text: string, page: Page): number | undefined {
  const [token] = tokensIn(plainCharacters(text));
  const options = { thousands: thousandsMarkOn([page]), brackets: "plain", language: languageOf(page) } as const;
  return (
    token &&
    unitsFor(token, page)
      .map((unit) => readNumber(text, { ...options, unit }))
      .find((value) => value !== undefined)
  );
}

function toNumber({ options }: Setting): Op {
  return withProperties(op("to-number"), options);
}

/** The same reading in the plain dialect, where a word after the number has to be spelt out. */
function plainReaders(text: string, { options, features }: Setting): Reader[] {
  const word = options.unit === undefined || options.unit === "count" ? wordAfter(tokensIn(text)[0]?.after ?? "") : undefined;
  const ops = numberPattern({ ...options, unit: word ?? options.unit }, word === undefined && /\d [A-Za-z]{4}|\d ?\//.test(text));
  return ops ? [reader([...features, feature("plainDialect")], ...ops)] : [];
}

function durationSteps({ text, page }: NumberText, value: number): Reader[] {
  const clocks = /^[^:]*\d:\d\d[^:]*$/.test(text) ? (["h:mm", "m:ss"] as const) : [undefined];
  const isPlain = new RegExp(`^\\D*${figuresPattern(value)}\\D*$`).test(text);
  // One letter after a number may as well be metres or a size.
  const isDoubtful = isPlain ? /\d ?(?:\p{L}(?!\p{L})|['"])/u.test(text) && !/^P|[分秒]/.test(text) : !/\d\D+\d|^P/.test(text);
  return (Object.keys(SECONDS_IN) as TimeUnit[]).flatMap((unit) => {
    const clock = clocks.findIndex((each) => readDuration(text, unit, { clock: each, language: languageOf(page) }) === value);
    const features = [feature(isDoubtful ? "doubtfulDuration" : "duration")];
    return clock < 0 ? [] : reader(features, withProperties(op("to-duration", unit), { clock: clocks[clock] }));
  });
}

function surroundings({ text, kind }: NumberText): Feature {
  const letters = text.replace(/\P{L}/gu, "").length;
  return kind === "attribute" ? feature("numberInAttribute") : feature("numberInText", Math.min(1, letters / SENTENCE_LETTERS));
}

/** The steps that turn a whole text into a number by `to-number`. */
export function toNumberSteps(source: NumberText, value: number, context: ReadContext): Reader[] {
  const { text, kind } = source;
  // A bare number that is written for machines has a decimal point, whatever the page's language.
  if (kind !== "prose" && text !== "" && Number(text) === value) return [reader([], op("to-float"))];
  return settingsFor(source, value, context).map((setting) => {
    const isName = setting.options.words === true && kind === "attribute";
    return reader(isName ? setting.features : [surroundings(source), ...setting.features], toNumber(setting));
  });
}

/** Regexes that cut the number out first: from a class or a link, from beside a unit that may vary, or for the plain dialect. */
function cutSteps(source: NumberText, value: number, context: ReadContext): Reader[] {
  const { text, kind } = source;
  const sign = value < 0 ? "[-−][$€£]?" : "";
  const spelt = new RegExp(kind === "attribute" ? sign + figuresPattern(value) : `${sign}[$€£]?${figuresPattern(value)}`, "g");
  const places = [...straighten(text).matchAll(spelt)].map(({ index, 0: found }) => [index, index + found.length] as const);
  const measure = measureIn(text);
  const isAlone = tokensIn(text).length === 1 && kind !== "attribute";
  // A unit that is a field of its own may vary.
  const unitVaries = context.vocabulary.repeatsValue(wordAfter(tokensIn(text)[0]?.after ?? "") ?? "");
  const anyUnit = reader(
    [surroundings(source), feature(unitVaries ? "ownUnit" : "anyUnit")],
    op("re", String.raw`^(\D*\d(?:[\d.,]*\d)?)\D*$`),
  );
  const cuts =
    isAlone && measure ? [anyUnit] : cutsAt(text, places, context, kind === "attribute" ? undefined : WHOLE_TOKEN).slice(0, MAX_CUTS);
  return cuts.flatMap((cut) => {
    const part = applyOps(cut.ops, text);
    const [setting] = typeof part === "string" ? settingsFor({ ...source, text: part }, value, context) : [];
    const readers = setting ? [reader([], toNumber(setting)), ...plainReaders(String(part), { ...setting, features: [] })] : [];
    return readers.map((conversion) => joined(cut, conversion));
  });
}

/** A class cannot hold a point, so four and a half stars are `stars-4-5` or `stars-45`. */
export function classRatingSteps(classes: string): Reader[] {
  const [, word] =
    /(?:^|[\s_-])([a-z]+)[-_]*\d(?:[-_]?[05])?(?=\s|$)/i.exec(
      classes.split(" ").findLast((name) => containsAny(name, MARKUP.ratingClass) && /\d$/.test(name)) ?? "",
    ) ?? [];
  // Out of ten, `rating-10` is not 1.0, so digits that touch are parted only where an example shows it.
  const gap = /\d\d(?:\s|$)/.test(classes) ? "[-_]?" : "[-_]";
  const ops = [
    op("re", String.raw`${word}[-_]*(\d+(?:[-_]\d)?)(?:\s|$)`),
    op("re-sub", String.raw`^(\d)${gap}(\d)$`, String.raw`\1.\2`),
    op("to-float"),
  ];
  return word === undefined ? [] : [reader([feature("ratingInClass")], ...ops)];
}

/** The other steps that may turn a text into a number. */
export function otherNumberSteps(source: NumberText, value: number, context: ReadContext): Reader[] {
  const { text, kind } = source;
  if (kind !== "prose" && Number(text) === value) return [];
  const around = reader([surroundings(source)]);
  const plain = settingsFor(source, value, context).flatMap((setting) => plainReaders(text, setting));
  // Three decimals on a page whose language groups with a point.
  const bare = plain.length === 0 && Number(text) === value ? [reader([feature("plainDialect")], op("to-float"))] : [];
  const durations = durationSteps(source, value).map((step) => (text.startsWith("P") ? step : joined(around, step)));
  return [...durations, ...plain.map((step) => joined(around, step)), ...bare, ...cutSteps(source, value, context)];
}
