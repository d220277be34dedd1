import { memoByText } from "../dom/memo.ts";
import { findDate } from "../schema/dates.ts";
import { CURRENCY } from "../schema/values/units.ts";
import { means, mentions, wordsOf } from "../lexicon/index.ts";

type ValueType = "price" | "date" | "time" | "email" | "phone" | "rating" | "count" | "number" | "availability";

const MAX_TYPED = 60;
const MAX_TIME = 20;
const AMOUNT = String.raw`\d[\d.,'\s]*`;
const MONEY = `(?:${CURRENCY} ?${AMOUNT}(?:[A-Z]{3})?|${AMOUNT}(?:,-)? ?${CURRENCY})`;
/** An amount or a range of amounts, with a few words before it and a short one after it. */
const PRICE = new RegExp(`^((?:\\p{L}+:? ){0,3}?)${MONEY}(?: ?[-–] ?(?:${MONEY}|${AMOUNT}))?(?: ?\\*| [A-Z]{2,3})?$`, "u");

function isPrice(text: string): boolean {
  const lead = /\d/.test(text) ? PRICE.exec(text)?.[1] : undefined;
  const concepts = ["price", "beforePrice", "oldPrice", "otherAmount"] as const;
  return lead !== undefined && (lead === "" || concepts.some((concept) => mentions(lead, concept)));
}

/** A date with no more round it than a weekday or a label, and a time of day. */
function isDate(text: string): boolean {
  const date = /^\d+$/.test(text) ? undefined : findDate(text);
  if (!date) return false;
  return wordsOf(text.slice(0, date.index)).length < 3 && text.length - date.index - date[0].length < MAX_TIME;
}

function isCount(text: string): boolean {
  const noun = /^\(?\d[\d.,]*[kK]? (\p{L}+)\)?$/u.exec(text)?.[1];
  return noun === undefined ? /^\(\d[\d.,]*\)$/.test(text) && !/^\((?:19|20)\d\d\)$/.test(text) : means(noun, "counted");
}

/** The first test that a text passes gives its type. */
const TESTS: readonly (readonly [ValueType, (text: string) => boolean])[] = [
  ["price", isPrice],
  // A leading zero or many digits make a code.
  ["number", (text) => /^[-+−]?(?:0|[1-9]\d{0,4}|[1-9]\d{0,2}(?:[.,]\d{3})+)(?:[.,]\d{1,2})?$/.test(text)],
  ["time", (text) => /^(?:[01]?\d|2[0-3]):[0-5]\d(?: ?[ap]\.?m\.?)?$/i.test(text)],
  ["date", (text) => isDate(text) || (/^(?:\p{L}+ ){0,3}\d+ \p{L}+(?: \p{L}+)?$/u.test(text) && mentions(text, "ago"))],
  ["email", (text) => /^[^\s@]+@[^\s@]+\.\p{L}+$/u.test(text)],
  ["phone", (text) => /^(?:\+\d|\(\d{2,4}\))[\d ().-]{7,18}$/.test(text)],
  ["rating", (text) => /^[★☆]+$|^(?:\p{L}+:? )?\d(?:[.,]\d+)? ?(?:\/ ?|out of |von |sur |de |su |van )(?:5|10)\b/u.test(text)],
  ["count", isCount],
  ["availability", (text) => means(text, "inStock") || means(text, "outOfStock")],
];

/** What a text is, where it shows that by itself. */
export const typeOf: (text: string) => ValueType | undefined = memoByText((text) =>
  text.length > MAX_TYPED ? undefined : TESTS.find(([, test]) => test(text))?.[0],
);

/** What values of one field have in common: their type, else the words round their figures, as in `9 room` for "4 rooms". */
export function patternOf(text: string): string | undefined {
  if (text.length > MAX_TYPED || !/\d/.test(text)) return typeOf(text);
  return typeOf(text) ?? text.replace(/\d+(?:[.,]\d+)*/g, "9").replace(/(?<=\p{L}{3})s\b/gu, "");
}
