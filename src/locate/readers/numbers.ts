import { straighten } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import type { Page } from "../../dom/tree.ts";
import { textIndex } from "../../page/text-index.ts";
import { applyOps } from "../../schema/apply.ts";
import { op } from "../../schema/tree.ts";
import { amountOf, tokensIn, wordAfter, type Token } from "../../schema/values/amounts.ts";
import { plainCharacters } from "../../schema/values/characters.ts";
import { readDuration, SECONDS_IN, type TimeUnit } from "../../schema/values/duration.ts";
import { ambiguousMark, plainFigures, type Convention } from "../../schema/values/figures.ts";
import { languageOf, type DecimalMark } from "../../schema/values/language.ts";
import { readNumber, stemsOf, type NumberOptions } from "../../schema/values/number.ts";
import { measureOf } from "../../schema/values/units.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { thousandsMarkOn } from "./conventions.ts";
import { cutsAt } from "./parts.ts";
import { evidencePages, joined, reader, withProperties, type ReadContext, type Reader, type TextToRead } from "./reader.ts";
import { containsAny, MARKUP, NAME_WORDS } from "../../lexicon/index.ts";

/** A way to say which of a text's numbers is meant, and its features. */
interface Choice {
  readonly options: Omit<NumberOptions, "language">;
  readonly features: readonly Feature[];
}

const MAX_CUTS = 3;
const MAX_TOKENS = 8;
/** A text with this many letters beside its number is a sentence. */
const SENTENCE_LETTERS = 48;
/** A number with whatever is glued to it, so that a cut cannot drop a sign, a point or a scale. */
const WHOLE_TOKEN = String.raw`[-−]?[$€£]?\.?\d+(?:[.,]\d+)*[\w¢]*`;

/** A regex for the ways a page may spell a number's size, under either decimal mark and with any grouping. */
export function figuresPattern(value: number): string {
  const size = Math.abs(value);
  // `Intl` is slow to start, and needed only to spell out an exponent.
  const inFull = String(size).includes("e") ? size.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }) : String(size);
  const [whole = "", fraction] = inFull.split(".");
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
function choicesFor(tokens: readonly Token[], token: Token, { vocabulary }: ReadContext): Choice[] {
  const ends = (["start", "end"] as const).flatMap((range) => {
    const isNamed = NAME_WORDS.numberRange[range].some((word) => vocabulary.isOwnWord(word));
    return isNamed || tokens.length > 1 ? { options: { range }, features: [feature(isNamed ? "namedRangeEnd" : "rangeEnd")] } : [];
  });
  if (tokens.length === 1) return [{ options: {}, features: [] }, ...ends];
  const byWord = (side: "before" | "after", word: string | undefined): Choice[] =>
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

/** For each way to choose the number, the first setting of `to-number` that gives the value. */
function conversions({ text, page }: TextToRead, value: number, context: ReadContext): Reader[] {
  const language = languageOf(page);
  const gives = (options: NumberOptions): boolean => readNumber(text, { ...options, language }) === value;
  const tokens = tokensIn(plainCharacters(text));
  const brackets = /\(|\d-$/.test(text) ? ([undefined, "minus", "plain"] as const) : [undefined];
  const [firstDigit = ""] = /[1-9]/.exec(String(value)) ?? [];
  const likely = tokens.slice(0, MAX_TOKENS).filter(({ figures }) => figures.includes(firstDigit) || /\D$/.test(figures));
  const found = likely.flatMap((token) => {
    const conventions = conventionsFor(token, page, context);
    const settings = unitsFor(token, page).flatMap((unit) =>
      conventions.flatMap((convention) => brackets.map((each) => ({ ...convention, unit, brackets: each }))),
    );
    return choicesFor(tokens, token, context).flatMap(({ options, features }) => {
      const fit = settings.find((setting) => gives({ ...setting, ...options }));
      return fit ? reader(features, withProperties(op("to-number"), { ...fit, ...options })) : [];
    });
  });
  const inWords = found.length === 0 && gives({ words: true });
  return inWords ? [reader([feature("numberWord")], withProperties(op("to-number"), { words: true }))] : found;
}

/** The number that a text shows, in whatever unit, for someone who marks it and types no value. */
export function numberShown(text: string, page: Page): number | undefined {
  const [token] = tokensIn(plainCharacters(text));
  const options = { thousands: thousandsMarkOn([page]), brackets: "plain", language: languageOf(page) } as const;
  const readings = token ? unitsFor(token, page).map((unit) => readNumber(text, { ...options, unit })) : [];
  return readings.find((value) => value !== undefined);
}

function durationSteps({ text, page }: TextToRead, value: number): Reader[] {
  const clocks = /^[^:]*\d:\d\d[^:]*$/.test(text) ? (["h:mm", "m:ss"] as const) : [undefined];
  const units = Object.keys(SECONDS_IN) as TimeUnit[];
  const settings = units.flatMap((unit) => clocks.map((clock) => ({ unit, clock })));
  const fitting = settings.filter(({ unit, clock }) => readDuration(text, unit, { clock, language: languageOf(page) }) === value);
  return fitting.map(({ unit, clock }) => {
    const isPlain = new RegExp(`^\\D*${figuresPattern(value)}\\D*$`).test(text);
    // One letter after a number may as well be metres or a size.
    const isDoubtful = isPlain ? /\d ?(?:\p{L}(?!\p{L})|['"])/u.test(text) && !/^P|[分秒]/.test(text) : !/\d\D+\d|^P/.test(text);
    return reader([feature(isDoubtful ? "doubtfulDuration" : "duration")], withProperties(op("to-duration", unit), { clock }));
  });
}

/** Regexes that cut the number out first: from a class or a link, or from beside a unit that may vary. */
function numberCuts({ text, kind }: TextToRead, value: number, around: Feature, context: ReadContext): Reader[] {
  const [token, other] = tokensIn(text);
  if (token && !other && kind !== "attribute" && measureIn(text) !== undefined) {
    // A unit that is a field of its own may vary.
    const unitVaries = context.vocabulary.repeatsValue(wordAfter(token.after) ?? "");
    return [reader([around, feature(unitVaries ? "ownUnit" : "anyUnit")], op("re", String.raw`^(\D*\d(?:[\d.,]*\d)?)\D*$`))];
  }
  const spelt = new RegExp(`${value < 0 ? "[-−][$€£]?" : ""}${kind === "attribute" ? "" : "[$€£]?"}${figuresPattern(value)}`, "g");
  const places = [...straighten(text).matchAll(spelt)].map(({ index, 0: found }) => [index, index + found.length] as const);
  return cutsAt(text, places, context, kind === "attribute" ? undefined : WHOLE_TOKEN).slice(0, MAX_CUTS);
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

/** The steps that may turn a text into a number. */
export function numberSteps(source: TextToRead, value: number, context: ReadContext): Reader[] {
  const { text, kind, attribute } = source;
  const bare = text !== "" && Number(text) === value ? [reader([], op("to-float"))] : [];
  // A bare number that is written for machines has a decimal point, whatever the page's language.
  if (kind !== "prose" && bare.length > 0) return bare;
  const letters = text.replace(/\P{L}/gu, "").length;
  const around = kind === "attribute" ? feature("numberInAttribute") : feature("numberInText", Math.min(1, letters / SENTENCE_LETTERS));
  // A word in a class, or an ISO duration, is no number that happens to stand in an attribute.
  const isMeant = ({ ops }: Reader): boolean =>
    ops[0]?.name === "to-duration" ? text.startsWith("P") : kind === "attribute" && ops[0]?.props?.words === true;
  const whole = [...conversions(source, value, context), ...durationSteps(source, value)];
  const cut = numberCuts(source, value, around, context).flatMap((each) => {
    const part = applyOps(each.ops, text);
    const [conversion] = typeof part === "string" ? conversions({ ...source, text: part }, value, context) : [];
    return conversion ? reader(each.features, ...each.ops, ...conversion.ops) : [];
  });
  return [
    ...(attribute === "class" ? classRatingSteps(text) : []),
    // `to-number` refuses three decimals on a page whose language groups with a point.
    ...(whole.length === 0 ? bare : whole.map((step) => (isMeant(step) ? step : joined(reader([around]), step)))),
    ...cut,
  ];
}
