import { resolveLink } from "../../dom/address.ts";
import { isInsideWord, isSameValue, squash } from "../../dom/fold.ts";
import { memo, memoByText } from "../../dom/memo.ts";
import { textOf } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { applyOps } from "../../schema/apply.ts";
import { amountOf, tokensIn } from "../../schema/values/amounts.ts";
import { plainCharacters } from "../../schema/values/characters.ts";
import { figuresText } from "../../schema/values/clean-text.ts";
import { readDuration, SECONDS_IN } from "../../schema/values/duration.ts";
import { languageOf } from "../../schema/values/language.ts";
import { numberWordsFor } from "../../schema/values/number-words.ts";
import { readNumber } from "../../schema/values/number.ts";
import { carriedAddresses } from "../../schema/values/redirects.ts";
import { momentOptions } from "../readers/dates.ts";
import { classRatingSteps, figuresPattern } from "../readers/numbers.ts";
import { attributesOn, MAX_CONVERTED_LENGTH, type Spelling } from "./scan.ts";

export const MAX_RATING = 10;
const MAX_NUMBER_TEXT = 60;
/** Their small numbers equal a rank or a count only by chance. */
const LAYOUT_ATTRIBUTE = /^(?:colspan|rowspan|tabindex|border|cellpadding|cellspacing)$/;
const NUMBER_ATTRIBUTE = /^(?:class|content|title|alt|aria-.*|data-.*|href|style)$/;
/** Plain figures are found by their spelling, so only a text with something else about it is worth converting. */
const MAY_CONVERT = /\d[\p{L}¢:]|(?!\d)\p{N}|\d[^\d\p{L}]?\d/u;

export function textSpelling(value: string, scope: Element): Spelling {
  const literal = squash(value);
  const hasWord = (text: string): boolean => {
    const at = text.indexOf(literal);
    return at >= 0 && !isInsideWord(text, at) && !isInsideWord(text, at + literal.length);
  };
  const inAttribute: Spelling["inAttribute"] = (squashed, raw) => {
    if (squashed === literal) return "whole";
    return squashed.includes(literal) && (literal.length > 3 || hasWord(squashed) || hasWord(raw.toLowerCase())) ? "part" : undefined;
  };
  return scope.parent || attributesOn(scope.page).includes(literal) ? { literal, inAttribute } : { literal };
}

/** An address may be written as a relative link, or inside a redirect, a style or a script. */
export function linkSpelling(value: string, page: Page, site: string | undefined): Spelling {
  const [literal, { href, pathname, search, hash }] = [squash(value), new URL(value)];
  // Resolving every attribute would be slow; a link that leads there holds the address's last word.
  const lastWord = /[\w-]+(?=[^\w-]*$)/.exec((pathname + search + hash).replace(/%../g, " "))?.[0].toLowerCase() ?? "";
  return {
    literal,
    inAttribute(squashed, raw, name) {
      // A redirect may carry the address in Base64.
      if (raw === "" || !(squashed.includes(lastWord) || raw.includes("aHR0c"))) return undefined;
      if (squashed === literal || carriedAddresses(raw.trim()).some(({ address }) => isSameValue(address, value))) return "whole";
      if ((name === "href" || /[/.]/.test(raw)) && resolveLink(raw, page, site) === href) return "whole";
      return squashed.includes(literal) || (lastWord !== "" && /srcset$|^style$|^onclick$/.test(name)) ? "part" : undefined;
    },
  };
}

/** A number in figures, with any grouping. */
export function figuresSpelling(value: number): Spelling {
  const alone = new RegExp(`(?<![\\d.,])${figuresPattern(value)}(?!\\d)`);
  const isRating = (classes: string): boolean =>
    value <= MAX_RATING && /\d/.test(classes) && classRatingSteps(classes).some(({ ops }) => applyOps(ops, classes) === value);
  return {
    literal: new RegExp(figuresPattern(value), "g"),
    inAttribute(squashed, raw, name) {
      if (squashed !== "" && Number(squashed) === value) return LAYOUT_ATTRIBUTE.test(name) ? undefined : "whole";
      // The digits of a URL's escapes, as in `%E2%80%93`, are no numbers.
      const text = name === "href" ? raw.replace(/%[\da-f]{2}/gi, " ") : raw;
      return (name === "class" && isRating(raw)) || (NUMBER_ATTRIBUTE.test(name) && alone.test(text)) ? "part" : undefined;
    },
  };
}

/** The numbers that a text may stand for, other than by spelling them: with a scale, in cents, as a range's end or as a length of time. */
function convertedNumbers(text: string, language: string | undefined): number[] {
  const tokens = tokensIn(plainCharacters(text));
  if (tokens.length === 0 || tokens.length > 4) return [];
  const settings = [{ thousands: "," }, { thousands: "." }, { decimal: "." }, { decimal: "," }] as const;
  const marks = /\d[.,]\d{3}/.test(text) ? settings : [{}];
  const amounts = tokens.flatMap((token) => marks.map((mark) => amountOf(token, { ...mark, unit: "money", language }).value));
  const wholes = tokens.length === 1 ? [] : ([undefined, "start"] as const).map((range) => readNumber(text, { range, language }));
  const clocks = text.includes(":") ? (["h:mm", "m:ss"] as const) : [undefined];
  const seconds = clocks.flatMap((clock) => readDuration(text, "seconds", { clock, language }) ?? []);
  const lengths = seconds.flatMap((each) => Object.values(SECONDS_IN).map((unit) => Number((each / unit).toPrecision(12))));
  return [...amounts, ...wholes, ...lengths].filter((value) => value !== undefined).map(Math.abs);
}

const numbersOn = memo((page: Page) => memoByText((text) => convertedNumbers(text, languageOf(page))));

/** A number in figures, in words, or in another scale or unit. */
export function numberSpelling(value: number, page: Page): Spelling {
  const [figures, language] = [figuresSpelling(value), languageOf(page)];
  const words = numberWordsFor(Math.floor(value), language);
  const hasWord = (squashed: string): boolean => words.some((word) => squashed.includes(word));
  const says = (text: string): boolean => readNumber(text, { words: true, language }) === value;
  const convertsTo = (text: string): boolean => numbersOn(page)(text).includes(Math.abs(value));
  return {
    ...figures,
    converts: (squashed, element) =>
      (squashed.length <= MAX_NUMBER_TEXT && MAY_CONVERT.test(squashed) && convertsTo(figuresText(element))) ||
      (squashed.length <= MAX_NUMBER_TEXT / 2 && hasWord(squashed) && says(figuresText(element))),
    inAttribute(squashed, raw, name) {
      const isWorded = raw.length <= MAX_NUMBER_TEXT && hasWord(squashed) && NUMBER_ATTRIBUTE.test(name) && name !== "href" && says(raw);
      return isWorded || (/^pt?\d/.test(squashed) && convertsTo(raw)) ? "whole" : figures.inAttribute?.(squashed, raw, name);
    },
  };
}

/** A date, a time of day or both, given in the ISO form, in any form that `to-date` reads. */
export function momentSpelling(value: string, page: Page): Spelling {
  const [, year, day] = /^\d\d(\d\d)-\d\d-0?(\d+)/.exec(value) ?? [];
  const mayHold = (squashed: string): boolean => {
    if (/^\d{9,13}(?:\.\d+)?$/.test(squashed)) return true;
    if (year === undefined || day === undefined) return /\d(?:[:.]\d\d|[aphu時时])/.test(squashed);
    // A time in UTC may fall on another day than the page's, and the start of a range in another year than its end.
    return (
      (value.endsWith("Z") || squashed.includes(day)) && (squashed.includes(year) || (/[-–]/.test(squashed) && /20\d\d/.test(squashed)))
    );
  };
  const holds = memoByText((text) => momentOptions(text, value, page).length > 0);
  return {
    converts: (squashed, element) => mayHold(squashed) && (holds(lineOf(element)) || holds(textOf(element))),
    inAttribute: (squashed, raw) => (raw.length <= MAX_CONVERTED_LENGTH && mayHold(squashed) && holds(raw.trim()) ? "whole" : undefined),
  };
}
