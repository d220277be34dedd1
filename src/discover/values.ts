import { resolveLink } from "../dom/address.ts";
import { normalizeSpace } from "../dom/text.ts";
import { attribute, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";
import { lineOf, sizeOf } from "./content.ts";

const AMOUNT = String.raw`\d[\d.,'\s]*`;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Ft|руб\.?|円|元)`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const MONTH = String.raw`\p{L}{3,9}\.?`;
const DATES = [
  String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`,
  String.raw`\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)`,
  String.raw`${MONTH}[ -]${DAY},?[ -]\d{4}`,
  String.raw`${DAY}[ -]${MONTH},?[ -](?:\d{4}|\d\d)`,
];

/** Kinds of value that name a field when the markup does not. */
const TYPES: readonly (readonly [string, RegExp])[] = [
  ["price", new RegExp(`^(?:\\p{L}+ )?(?:${CURRENCY} ?${AMOUNT}(?:[A-Z]{3})?|${AMOUNT}(?:,-)? ?${CURRENCY})$`, "u")],
  ["date", new RegExp(`^(?:\\p{L}+,? )?(?:${DATES.join("|")})(?![\\d-]).{0,14}$`, "u")],
  ["email", /^[^\s@]+@[^\s@]+\.\p{L}+$/u],
  ["rating", /^[★☆]+$|^\d(?:[.,]\d+)? ?(?:\/ ?|out of )(?:5|10)\b/],
  ["availability", /^(?:in stock|out of stock|sold out)$/i],
];

export function typeOf(text: string): string | undefined {
  return text.length > 60 ? undefined : TYPES.find(([, pattern]) => pattern.test(text))?.[0];
}

export function isPrice(element: Element): boolean {
  return sizeOf(element) < 30 && typeOf(lineOf(element)) === "price";
}

/** Whether a text says anything: a lone bullet or dash does not. */
export function isWorded(text: string): boolean {
  return /[\p{L}\p{N}★]/u.test(text);
}

export function textMark(element: Element, text = lineOf(element)): Mark | undefined {
  return isWorded(text) ? new Mark(element, text) : undefined;
}

export function attributeMark(element: Element, name: string): Mark | undefined {
  const value = normalizeSpace(attribute(element, name) ?? "");
  return isWorded(value) ? new Mark(element, value, name) : undefined;
}

/** The address in an attribute, absolute where the page says enough to make it so. */
export function addressMark(element: Element, name: string): Mark | undefined {
  const link = attribute(element, name)?.trim();
  return link && !/^(#$|javascript:|data:)/i.test(link) ? new Mark(element, resolveLink(link, element.page) ?? link, name) : undefined;
}

/** A lazy image keeps a placeholder in `src`. Icons and tracking pixels are no one's data. */
export function imageMark(image: Element): Mark | undefined {
  if (Number.parseInt(attribute(image, "width") ?? "", 10) <= 32) return undefined;
  return ["data-src", "data-lazy-src", "data-original", "src"].map((name) => addressMark(image, name)).find(Boolean);
}

export function backgroundMark(element: Element): Mark | undefined {
  const link = /background[^;]*url\(\s*['"]?(?!data:)([^'"()\s]+)/i.exec(attribute(element, "style") ?? "")?.[1];
  return link === undefined ? undefined : new Mark(element, resolveLink(link, element.page) ?? link, "style");
}

const RATING_ATTRIBUTE = /^(aria-label|title|data-(rating|score|value|stars))$/;
const RATING_IN_CLASS = /(?:stars?|rating)[-_ ]+(\d\d?|one|two|three|four|five)(?:\s|$)/i;

/** A rating that is drawn as stars keeps its number in an attribute, or at the end of a class. */
export function ratingMark(element: Element): Mark | undefined {
  const classes = attribute(element, "class") ?? "";
  if (!/rating|\bstars?\b/i.test(classes) && !/\bstars?\b|\d out of 5\b/i.test(attribute(element, "aria-label") ?? "")) return undefined;
  const holder = element.attrs.find(({ name, value }) => RATING_ATTRIBUTE.test(name) && /\d/.test(value));
  if (holder) return attributeMark(element, holder.name);
  const inClass = RATING_IN_CLASS.exec(classes)?.[1];
  return inClass === undefined ? undefined : new Mark(element, inClass, "class");
}
