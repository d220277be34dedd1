import { RAISED_DIGITS } from "./characters.ts";
import { ambiguousMark, exactly, FIGURES, plainFigures, type Convention } from "./figures.ts";
import { CURRENCY, measureOf, scaleOf, spellingsOf } from "./units.ts";

export interface AmountOptions extends Convention {
  /** `money`, `count`, `any`, or the word or sign that must follow the number. Without it, a number with a unit of measure is refused. */
  readonly unit?: string | undefined;
}

/** One number in a text, with its sign, currency, scale and unit. */
export interface Amount {
  /** Nothing if some character beside the figures cannot be accounted for. */
  readonly value: number | undefined;
  readonly isMoney: boolean;
  /** The power of ten of its scale, such as 3 for `k`. */
  readonly power: number;
  /** What is left of the text between it and its neighbours. */
  readonly before: string;
  readonly after: string;
}

/** Figures, and the text between them and the figures on either side. */
export interface Token {
  readonly before: string;
  readonly figures: string;
  readonly after: string;
}

const ALL_FIGURES = new RegExp(FIGURES, "gu");
const HYPHEN = "[-‐‑‒–—−]";
const LEAD = new RegExp(`(?<outer>(?:${HYPHEN}|\\+|− ))?(?:(?<currency>${CURRENCY}) ?(?<inner>${HYPHEN} ?|\\+)?)?$`, "u");
/** What changes a number's meaning when it stands just before it: a bound, an arrow, a name that it ends, or a sign further off. */
const UNACCOUNTED_BEFORE = new RegExp(
  `[<>≤≥±▲△▼▽↑↓] ?$|[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}_/]$|(?:^| ),$|^${HYPHEN} $|(?:^|[ (])${HYPHEN}\\S+ ?$|^${HYPHEN} \\S{1,4} ?$`,
  "u",
);
const LONE_HYPHEN = new RegExp(`^${HYPHEN}(?:$| )`);
const RAISED = new RegExp(`^[${RAISED_DIGITS}]+`);
const CURRENCY_AFTER = new RegExp(`^ ?${CURRENCY}`, "u");
const MINOR_UNIT = /^ ?(?:¢|cents?\b|pence\b)/i;
/** These are a minor unit only where money is expected. */
const SHORT_MINOR_UNIT = /^ ?(?:[cp]|ct)(?![\p{L}/])/u;
const WORD = /^[ -]?(°? ?[\p{L}\p{M}॰]+[²³]?|[%‰°℃℉])\.?/u;
const EASTERN_SCALE = /^ ?[百千万萬億亿兆천만억조]/;
const ORDINAL = /^(?:st|nd|rd|th|x)$/i;
const MAX_SCALE_WORDS = 3;

/** Whether a `unit` is a word of the page, and not one of the kinds of number. */
export function isUnitName(unit: string | undefined): unit is string {
  return unit !== undefined && unit !== "money" && unit !== "count" && unit !== "any";
}

export function tokensIn(text: string): Token[] {
  // `matchAll` would copy the regex for each text.
  const found: RegExpExecArray[] = [];
  ALL_FIGURES.lastIndex = 0;
  for (let match = ALL_FIGURES.exec(text); match; match = ALL_FIGURES.exec(text)) found.push(match);
  return found.map(({ index, 0: figures }, at) => {
    const previous = found[at - 1];
    const before = text.slice(previous ? previous.index + previous[0].length : 0, index);
    return { before, figures, after: text.slice(index + figures.length, found[at + 1]?.index) };
  });
}

/** The word or sign that follows a number. */
export function wordAfter(after: string): string | undefined {
  return after === "" ? undefined : WORD.exec(after)?.[1]?.replace(" ", "");
}

function hasUnit(after: string, unit: string): boolean {
  const word = wordAfter(after)?.toLowerCase();
  const isSpelt = (spelling: string): boolean =>
    /^\p{L}+$/u.test(spelling)
      ? word?.replace(/(?<=...)s$/, "") === spelling.replace(/(?<=...)s$/, "")
      : after.trim().toLowerCase().startsWith(spelling);
  return spellingsOf(unit).some((spelling) => word === spelling.toLowerCase() || (spelling !== "°" && isSpelt(spelling.toLowerCase())));
}

/** The longest scale that opens a text, such as `mil millones`. Its power is `null` if its size is unknown. */
function openingScale(text: string, language: string | undefined): { power: number | null; length: number } | undefined {
  let longest: ReturnType<typeof openingScale>;
  for (let [words, length] = [0, 0]; words < MAX_SCALE_WORDS; words++) {
    const [word] = EASTERN_SCALE.exec(text.slice(length)) ?? WORD.exec(text.slice(length)) ?? [];
    if (word === undefined) break;
    length += word.length;
    const power = scaleOf(text.slice(0, length).replace(/^[ -]/, ""), language);
    if (power !== undefined) longest = { power, length };
  }
  return longest;
}

/** What follows the figures, as far as it belongs to the number. */
interface Tail {
  readonly power: number | null;
  readonly isMoney: boolean;
  readonly rest: string;
}

function tailOf(after: string, hasCurrency: boolean, { unit, language }: AmountOptions): Tail {
  if (after === "") return { power: 0, isMoney: hasCurrency, rest: "" };
  const minor = MINOR_UNIT.exec(after) ?? (unit === "money" && !hasCurrency ? SHORT_MINOR_UNIT.exec(after) : null);
  if (minor) return { power: hasCurrency ? null : -2, isMoney: true, rest: after.slice(minor[0].length) };
  let [power, rest] = [0, after];
  for (let scale = openingScale(rest, language); scale; scale = EASTERN_SCALE.test(rest) ? openingScale(rest, language) : undefined) {
    if (scale.power === null) return { power: null, isMoney: hasCurrency, rest };
    power += scale.power;
    rest = rest.slice(scale.length);
  }
  const [currency = ""] = CURRENCY_AFTER.exec(rest) ?? [];
  const isMoney = hasCurrency || currency !== "";
  // A bare `5m` may be metres or minutes.
  const mayBeMeasure = power !== 0 && measureOf(wordAfter(after) ?? "") !== undefined && !/^ ?M/.test(after);
  const isScaled = isMoney || unit === "money" || unit === "count";
  return { power: mayBeMeasure && !isScaled ? null : power, isMoney, rest: rest.slice(currency.length) };
}

/** Whether what is left after a number says nothing about its size. */
function isHarmless(rest: string, isMoney: boolean): boolean {
  if (LONE_HYPHEN.test(rest)) return false;
  const word = wordAfter(rest);
  if (word === undefined || ORDINAL.test(word)) return true;
  if (/^\p{Script=Latin}{1,3}$/u.test(word) && rest.startsWith(word) && !/^ea$/.test(word)) return false;
  return isMoney ? !/^[%‰]/.test(word) : measureOf(word) === undefined;
}

/** Money has no third decimal, so in `$1,250` the mark parts thousands unless it is known as the decimal mark. */
function moneyFigures(figures: string, currencyLeads: boolean, options: AmountOptions): string | undefined {
  const mark = ambiguousMark(figures);
  if (mark === undefined) return plainFigures(figures, options);
  if (mark === options.decimal) return (mark === ".") === currencyLeads ? plainFigures(figures, options) : undefined;
  // `$3.499` is a price of fuel and `1,799 €` another, so the currency's side must agree.
  return plainFigures(figures, options) ?? ((mark === ",") === currencyLeads ? figures.replace(mark, "") : undefined);
}

/** Accounts for every character beside a token's figures. */
export function amountOf({ before, figures, after }: Token, options: AmountOptions): Amount {
  const { unit } = options;
  const lead = before === "" ? null : LEAD.exec(before);
  const { outer = "", currency, inner = "" } = lead?.groups ?? {};
  const opening = before.slice(0, lead?.index);
  const [raised = ""] = RAISED.exec(after) ?? [];
  const following = after.slice(raised.length).replace(/^[.,][-–—]{1,2}/, "");
  const namesUnit = isUnitName(unit);
  const tail: Tail = namesUnit ? { power: 0, isMoney: false, rest: following } : tailOf(following, currency !== undefined, options);
  const isMoney = tail.isMoney || currency !== undefined;
  const amount = { value: undefined, isMoney, power: tail.power ?? 0, before: opening, after: tail.rest };

  let plain = isMoney && tail.power === 0 ? moneyFigures(figures, currency !== undefined, options) : plainFigures(figures, options);
  // Two raised digits are cents, and one is a footnote's mark or, after 10, a power.
  if (raised.length === 2 && (isMoney || unit === "money") && !plain?.includes(".")) plain &&= `${plain}.${raised.normalize("NFKC")}`;
  else if (raised.length > 1 || (raised !== "" && figures === "10")) return amount;

  const isAccounted =
    !(outer && inner) &&
    !(UNACCOUNTED_BEFORE.test(opening) && (outer !== "" || currency === undefined || !/\p{L}$/u.test(opening))) &&
    !hasScaleBefore(opening, options) &&
    (namesUnit
      ? hasUnit(following, unit) || (plain === "0" && following === "")
      : (unit === "any" && wordAfter(tail.rest) !== undefined) || isHarmless(tail.rest, isMoney));
  const size = isAccounted && plain !== undefined && tail.power !== null ? exactly(plain, tail.power) : undefined;
  const isNegative = /^[^+]/.test(outer + inner);
  return { ...amount, value: isNegative && size ? -size : size };
}

/** Turkish writes `%50`, and Swahili its scales before the figures. */
function hasScaleBefore(opening: string, { language, unit }: AmountOptions): boolean {
  if (/[%‰] ?$/.test(opening)) return unit !== "%";
  const [word] = /[\p{L}\p{M}]+(?= ?$)/u.exec(opening.slice(-20)) ?? [];
  return word !== undefined && language !== undefined && scaleOf(word, language) !== undefined;
}
