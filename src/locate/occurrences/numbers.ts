import { memo, memoByText } from "../../dom/memo.ts";
import { textOf } from "../../dom/text.ts";
import { childElements, contains, elementsWithin, type Element, type Page } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { rangeOf, textIndex, textLength } from "../../page/text-index.ts";
import { applyOps } from "../../schema/apply.ts";
import { amountOf, tokensIn } from "../../schema/values/amounts.ts";
import { plainCharacters } from "../../schema/values/characters.ts";
import { figuresText } from "../../schema/values/clean-text.ts";
import { readDuration, SECONDS_IN } from "../../schema/values/duration.ts";
import { countIcons } from "../../schema/values/icons.ts";
import { languageOf } from "../../schema/values/language.ts";
import { numberWordsFor } from "../../schema/values/number-words.ts";
import { readNumber } from "../../schema/values/number.ts";
import { feature } from "../../weights/features.ts";
import { attributeOccurrences } from "./attributes.ts";
import { momentOptions } from "../readers/dates.ts";
import { isIconRow } from "../readers/icons.ts";
import { classRatingSteps, figuresPattern, measureIn } from "../readers/numbers.ts";
import { priceBoxAround, textOccurrences, withSameText, type Occurrence } from "./text.ts";

const MAX_UNIT_LENGTH = 12;
const MAX_NUMBER_TEXT = 60;
const MAX_DATE_LENGTH = 160;
const MAX_RATING = 10;
/** Their small numbers equal a rank or a count only by chance. */
const LAYOUT_ATTRIBUTE = /^(?:colspan|rowspan|tabindex|border|cellpadding|cellspacing)$/;
const NUMBER_ATTRIBUTE = /^(?:class|content|title|alt|aria-.*|data-.*|href|style)$/;

/** The innermost of the elements that pass a test, each with the wrappers that add no text. */
function innermostTexts(scope: Element, longest: number, holds: (element: Element) => boolean): Occurrence[] {
  const holders = elementsWithin(scope).filter((element) => textLength(element) > 0 && textLength(element) <= longest && holds(element));
  const innermost = holders.filter((element, at) => (holders[at + 1]?.index ?? Infinity) >= element.end);
  return innermost.flatMap((holder) => withSameText(holder, scope)).map((element) => ({ element, source: "text", whole: true }));
}

/** An element's text in lower case and without spaces, from the page's index. */
function squashedText(element: Element): string {
  return textIndex(element.page).text.slice(...rangeOf(element));
}

/** A number whose unit or cents stand in a neighbouring element is read with them, so that others are noticed. */
function withNeighbours(occurrence: Occurrence, scope: Element): Occurrence[] {
  const { element, source, whole } = occurrence;
  const outer = source === "text" && whole ? withSameText(element, scope).at(-1)?.parent : undefined;
  if (!outer?.parent || !contains(scope, outer) || textLength(outer) > textLength(element) + MAX_UNIT_LENGTH) return [occurrence];
  const text = figuresText(outer);
  const digitsIn = (holder: Element): number => squashedText(holder).replace(/\D/g, "").length;
  const hasCents = digitsIn(outer) > digitsIn(element) && /\d(?:[.,]0|⁰)/.test(text);
  if (tokensIn(text).length !== 1 || (measureIn(text) === undefined && !hasCents)) return [occurrence];
  const boxes = withSameText(outer, scope).map((box): Occurrence => ({ element: box, source, whole }));
  return [{ ...occurrence, features: [feature("anyUnit")] }, ...boxes];
}

/** The numbers that a text may stand for, other than by spelling them: with a scale, in cents, as a range's end or as a length of time. */
function convertedNumbers(text: string, page: Page): number[] {
  const language = languageOf(page);
  const tokens = tokensIn(plainCharacters(text));
  if (tokens.length === 0 || tokens.length > 4) return [];
  const settings = [{ thousands: "," }, { thousands: "." }, { decimal: "." }, { decimal: "," }] as const;
  const marks = /\d[.,]\d{3}/.test(text) ? settings : [{}];
  const amounts = tokens.flatMap((token) => marks.map((mark) => amountOf(token, { ...mark, unit: "money", language }).value));
  const wholes = tokens.length === 1 ? [] : ([undefined, "start"] as const).map((range) => readNumber(text, { range, language }));
  const seconds = (["h:mm", "m:ss"] as const).flatMap((clock) => readDuration(text, "seconds", { clock, language }) ?? []);
  const lengths = seconds.flatMap((each) => Object.values(SECONDS_IN).map((unit) => Number((each / unit).toPrecision(12))));
  return [...amounts, ...wholes, ...lengths].filter((value) => value !== undefined).map(Math.abs);
}

/** Plain figures are found by their spelling, so only a text with something else about it is worth converting. */
const MAY_CONVERT = /\d[\p{L}¢:]|(?!\d)\p{N}|\d[^\d\p{L}]?\d/u;
const numbersOn = memo((page: Page) => memoByText((text) => convertedNumbers(text, page)));
const numbersAt = memo((element: Element) =>
  MAY_CONVERT.test(squashedText(element)) ? numbersOn(element.page)(figuresText(element)) : [],
);

function wordOccurrences(scope: Element, value: number): Occurrence[] {
  const language = languageOf(scope.page);
  const words = numberWordsFor(Math.floor(value), language);
  const says = (squashed: string, text: () => string): boolean =>
    words.some((word) => squashed.includes(word)) && readNumber(text(), { words: true, language }) === value;
  if (words.length === 0) return [];
  return [
    ...innermostTexts(scope, MAX_NUMBER_TEXT / 2, (element) => says(squashedText(element), () => figuresText(element))),
    ...attributeOccurrences(scope, (squashed, raw, name) =>
      NUMBER_ATTRIBUTE.test(name) && name !== "href" && raw.length <= MAX_NUMBER_TEXT && says(squashed, () => raw) ? "whole" : undefined,
    ),
  ];
}

function iconOccurrences(scope: Element, value: number): Occurrence[] {
  if (value < 0 || value > MAX_RATING || !Number.isInteger(2 * value)) return [];
  const mayShow = (row: Element): boolean => countIcons(row) === value || childElements(row).length >= value;
  return elementsWithin(scope)
    .filter((element) => isIconRow(element) && mayShow(element))
    .map((element) => ({ element, source: "icons", whole: false }));
}

/** The places where a number is spelt in figures. */
export function figureOccurrences(scope: Element, value: number): Occurrence[] {
  const pattern = figuresPattern(value);
  const alone = new RegExp(`(?<![\\d.,])${pattern}(?!\\d)`);
  const inAttributes = attributeOccurrences(scope, (squashed, raw, name) => {
    if (LAYOUT_ATTRIBUTE.test(name)) return undefined;
    if (squashed !== "" && Number(squashed) === value) return "whole";
    const isRating =
      name === "class" && value <= MAX_RATING && /\d/.test(raw) && classRatingSteps(raw).some(({ ops }) => applyOps(ops, raw) === value);
    // The digits of a URL's escapes, as in `%E2%80%93`, are no numbers.
    const text = name === "href" ? raw.replace(/%[\da-f]{2}/gi, " ") : raw;
    return isRating || (NUMBER_ATTRIBUTE.test(name) && alone.test(text)) ? "part" : undefined;
  });
  return [...textOccurrences(scope, new RegExp(pattern, "g")).flatMap((occurrence) => withNeighbours(occurrence, scope)), ...inAttributes];
}

export function numberOccurrences(scope: Element, value: number): Occurrence[] {
  const spelt = figureOccurrences(scope, value);
  const known = new Set(spelt.map(({ element, source }) => (source === "text" ? element : undefined)));
  const converted = innermostTexts(scope, MAX_NUMBER_TEXT, (element) => numbersAt(element).includes(Math.abs(value)));
  const durations = attributeOccurrences(scope, (squashed, raw) =>
    /^pt?\d/.test(squashed) && convertedNumbers(raw, scope.page).includes(value) ? "whole" : undefined,
  );
  const others = [...converted.filter(({ element }) => !known.has(element)), ...durations, ...wordOccurrences(scope, value)];
  return [...spelt, ...spelt.flatMap((occurrence) => priceBoxAround(occurrence, scope)), ...others, ...iconOccurrences(scope, value)];
}

/** The places of a date, a time of day or both, however the page writes them. */
export function momentOccurrences(scope: Element, value: string): Occurrence[] {
  // A time in UTC may fall on another day than the page's.
  const day = /^\d{4}-/.test(value) && !value.endsWith("Z") ? String(Number(value.slice(8, 10))) : "";
  const mayHold = (text: string): boolean =>
    value.includes("-") ? text.includes(day) && /\d\d/.test(text) : /\d(?:[:.]\d\d|[aphu時时])/.test(text);
  const holds = memoByText((text) => momentOptions(text, value, scope.page).length > 0);
  const year = value.includes("-") ? value.slice(2, 4) : "";
  const isNear = (text: string): boolean => mayHold(text) && (text.includes(year) || (/[-–]/.test(text) && /20\d\d/.test(text)));
  const inText = innermostTexts(
    scope,
    MAX_DATE_LENGTH,
    (element) => isNear(squashedText(element)) && (holds(lineOf(element)) || holds(textOf(element))),
  );
  const afterLabels = inText
    .flatMap(({ element }) => childElements(element))
    .map((element): Occurrence => ({ element, source: "after", whole: false }));
  const inAttributes = attributeOccurrences(scope, (squashed, raw) =>
    raw.length <= MAX_DATE_LENGTH && (/^\d{9,13}(?:\.\d+)?$/.test(squashed) || isNear(squashed)) && holds(raw.trim()) ? "whole" : undefined,
  );
  const unix = innermostTexts(scope, 13, (element) => /^\d{9,13}$/.test(squashedText(element)) && holds(squashedText(element)));
  return [...inText, ...unix, ...afterLabels, ...inAttributes];
}
