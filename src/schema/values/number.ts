import { anyOf, wordsFor } from "../../lexicon/index.ts";
import { amountOf, tokensIn, wordAfter, type Amount, type AmountOptions, type Token } from "./amounts.ts";
import { lazyRegex, plainCharacters, raise } from "./characters.ts";
import { withFigures } from "./number-words.ts";
import { CURRENCY } from "./units.ts";

export type RangeEnd = "start" | "end";

export interface NumberOptions extends AmountOptions {
  /** What brackets round a bare number mean. Without it, such a number is refused. */
  readonly brackets?: "minus" | "plain" | undefined;
  /** Which end of a range to take. Without it, a range is refused. */
  readonly range?: RangeEnd | undefined;
  /** Of several numbers, the one that stands before this word, the one after this word, or the one at this place from 0. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  readonly index?: number | undefined;
  /** Whether words such as `Three` count as numbers. */
  readonly words?: boolean | undefined;
}

/** A longer text is prose, and no number's own. */
const MAX_LENGTH = 400;
const FOOTNOTE_MARK = /(?<=\d.*)\[(?:\d{1,3}|[a-z]|(?:note|nb|n) ?\d{1,3})\]|[*†‡]+/g;

/** Rarer spellings as the usual ones: number words, the French `12€99`, and an accountant's `310.00-`. */
function respelt(text: string, { words, language, brackets }: NumberOptions): string {
  const withCents = text.replace(/^(\d[\d ]*?) ?€(\d\d)$/, (_, euros: string, cents: string) => `${euros}${raise(cents)} €`);
  const signed = brackets === "minus" ? withCents.replace(/^([^-]*\d)-$/, "($1)") : withCents;
  return words ? withFigures(signed, language) : signed;
}

/** The number in a text, or nothing if there is none, there are several, or something beside it may change its size. */
export function readNumber(given: string, options: NumberOptions = {}): number | undefined {
  const plain = plainCharacters(given);
  if (plain.length > MAX_LENGTH) return undefined;
  const text = respelt(plain.replace(FOOTNOTE_MARK, ""), options);
  const tokens = tokensIn(text);
  if (options.range) return rangeEnd(tokens, options.range, options);
  const amounts = chosenTokens(tokens, options).map((token) => amountOf(token, options));
  const amount = options.unit === "money" ? currentPrice(amounts) : onlyAmount(amounts);
  if (amount?.value === undefined || !isBareInBrackets(text, amount, options)) return amount?.value;
  if (options.brackets === "plain") return amount.value;
  return options.brackets === "minus" && amount.value >= 0 ? 0 - amount.value : undefined;
}

/** The words of a text in lower case, without a plural's ending. */
export function stemsOf(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []).map((word) => word.replace(/(?<=...)s$/, ""));
}

/** A scale or a currency may stand between a number and its word, as in `1.2k views` and `Price: USD 5`. */
function chosenTokens(tokens: readonly Token[], { before, after, index }: NumberOptions): readonly Token[] {
  if (index !== undefined) return tokens.slice(index).slice(0, 1);
  const isAmong = (stems: readonly string[], word: string | undefined): boolean =>
    word === undefined || stems.includes(stemsOf(word).join());
  return tokens.filter((token) => isAmong(stemsOf(token.after).slice(0, 2), before) && isAmong(stemsOf(token.before).slice(-2), after));
}

/** Whether a text is a price and little else. */
export function isMoney(text: string): boolean {
  const [token, other] = tokensIn(plainCharacters(text));
  const amount = token && !other ? amountOf(token, { language: "en" }) : undefined;
  return amount !== undefined && amount.isMoney && amount.before.length + amount.after.length <= 12;
}

/** Accountants write a loss as `(640)`, and shops a count of reviews. `(12 reviews)` is no loss. */
function isBareInBrackets(text: string, { before, after }: Amount, { brackets }: NumberOptions): boolean {
  const isEnclosed =
    /^\([^()]*\)\S*$/.test(text) || (/^[^\s\d]{1,4} ?\([^()]*\)$/.test(text) && new RegExp(`^${CURRENCY}`, "u").test(text));
  return (isEnclosed || /^\([^()]*\) \S{1,4}$/.test(text)) && (brackets === "minus" || !/\p{L}{4}|[件条개]/u.test(before + after));
}

/** `1億2000万` is one number, written as a sum of falling scales. */
function onlyAmount(amounts: readonly Amount[]): Amount | undefined {
  const [first, ...rest] = amounts;
  if (!first) return undefined;
  let [sum, previous] = [first.value, first];
  for (const amount of rest) {
    const continues = previous.after === "" && previous.power >= 4 && amount.value !== undefined && amount.value < 10 ** previous.power;
    if (!continues || sum === undefined || sum < 0) return undefined;
    [sum, previous] = [sum + amount.value, amount];
  }
  return { ...previous, before: first.before, value: sum, isMoney: first.isMoney || previous.isMoney };
}

const FORMER_PRICE = String.raw`(?<!\p{L})${anyOf(wordsFor("former"))}(?!\p{L})[^()]{0,12}$`;

/** The amount with a currency. Of several, the one that is not a former price, a saving, or a price by weight in brackets. */
function currentPrice(amounts: readonly Amount[]): Amount | undefined {
  const only = onlyAmount(amounts);
  if (only) return only.isMoney || !/\p{L}{4}/u.test(only.after) ? only : undefined;
  const prices = amounts.filter(({ isMoney: hasCurrency }) => hasCurrency);
  const isAside = ({ before, after }: Amount): boolean =>
    lazyRegex(FORMER_PRICE).test(before) || before.endsWith("(") || /^ off\b/i.test(after);
  const current = prices.length === 1 ? prices : prices.filter((price) => !isAside(price));
  // In `10-20 €` the currency belongs to both ends, and in `$12 99` the second figures may be cents.
  const isPart = (amount: Amount): boolean =>
    [amounts[amounts.indexOf(amount) - 1], amounts[amounts.indexOf(amount) + 1]].some(
      (other, side) => other && !other.isMoney && (side === 0 ? /^ ?(?:[-–—~/]|to) ?$/.test(other.after) : isUnfinished(amount, other)),
    );
  return new Set(current.map(({ value }) => value)).size === 1 && !current.some(isPart) ? current[0] : undefined;
}

/** Whether bare figures after a price may be its cents, or the other end of its range. */
function isUnfinished(price: Amount, next: Amount): boolean {
  return /^ ?(?:[-–—~.,]|to)? ?$/.test(price.after) && wordAfter(next.after) === undefined;
}

const RANGE_JOINT = String.raw`(?: ?[-‐‑‒–—~〜～] ?| (?:${anyOf(wordsFor("to"))}|and) )(?=\D{0,5}$)`;
const UPPER_BOUND = String.raw`(?:(?<!\p{L})${anyOf(wordsFor("upTo"))}|[<≤])[.:]? ?\S{0,4} ?$`;
const LOWER_BOUND = String.raw`(?:(?<!\p{L})${anyOf(wordsFor("atLeast"))}(?: at)?|[>≥])[.:]? ?\S{0,4} ?$`;

function rangeEnd(tokens: readonly Token[], end: RangeEnd, options: NumberOptions): number | undefined {
  const [first, second, third] = tokens;
  if (!first) return undefined;
  const joint = second && lazyRegex(RANGE_JOINT).exec(first.after);
  if (!second || !joint) return second ? undefined : bound(first, end, options);
  // A third number may be a bonus or a period, but never the end of a longer range.
  if (third && /^ ?[-–—/] ?\S{0,4}$/.test(second.after)) return undefined;
  const high = amountOf({ ...second, before: first.after.slice(joint.index + joint[0].length) }, options);
  const own = amountOf({ ...first, after: first.after.slice(0, joint.index) }, options);
  // `28-33k` and `5-7 kg` name their scale or unit once.
  const shared = joint.index === 0 ? amountOf({ ...first, after: second.after }, options) : own;
  const low = [shared, own].find(({ value }) => value !== undefined && high.value !== undefined && value <= high.value);
  if (!low || (options.unit === "money" && !low.isMoney && !high.isMoney && wordAfter(high.after) !== undefined)) return undefined;
  return end === "start" ? low.value : high.value;
}

/** One number is both ends of its range, unless its words leave one end open. */
function bound(token: Token, end: RangeEnd, options: NumberOptions): number | undefined {
  const isUpper = lazyRegex(UPPER_BOUND).test(token.before) || /\bor (?:less|under|below)\b|以下/i.test(token.after);
  const isLower =
    lazyRegex(LOWER_BOUND).test(token.before) ||
    /^\S{0,3} ?\+(?! \p{L})|^\S{0,3}\+|\b(?:or more|and (?:up|over|above))\b|以上|[〜～~]$/iu.test(token.after);
  if (end === "start" ? isUpper : isLower) return undefined;
  const amount = amountOf({ ...token, before: token.before.replace(/[<>≤≥]/g, "") }, options);
  return (options.unit === "money" ? currentPrice([amount]) : amount)?.value;
}
