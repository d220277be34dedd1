import { decodeHTML } from "entities/decode";
import { SPACE } from "../dom/text.ts";

const IS_SPACE = new RegExp(`[${SPACE}]`);

/** Python's `strip`, `lstrip` and `rstrip`. Without `characters` it strips white space. */
export function strip(text: string, ends: "both" | "left" | "right", characters?: string): string {
  const units = characters === undefined ? text : Array.from(text);
  const strips = (unit: string): boolean => characters?.includes(unit) ?? IS_SPACE.test(unit);
  let [start, end] = [0, units.length];
  if (ends !== "right") while (start < end && strips(units[start]!)) start++;
  if (ends !== "left") while (start < end && strips(units[end - 1]!)) end--;
  return typeof units === "string" ? units.slice(start, end) : units.slice(start, end).join("");
}

const IS_DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a run of ten from its zero, and some runs adjoin. */
function digitValue(digit: string): string {
  const point = digit.codePointAt(0)!;
  let zero = point;
  while (IS_DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((point - zero) % 10);
}

/** The text with the digits of every script as 0 to 9. */
export function asciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, digitValue);
}

function readNumber(text: string, form: RegExp): number {
  const plain = asciiDigits(strip(text, "both")).replace(/(?<=\d)_(?=\d)/g, "");
  // Adding zero turns -0 into 0.
  return form.test(plain) ? Number(plain) + 0 : NaN;
}

/** Python's `int`, but for integers that a JavaScript number would round. */
export function toInt(text: string): number | undefined {
  const number = readNumber(text, /^[+-]?\d+$/);
  return Number.isSafeInteger(number) ? number : undefined;
}

/** Python's `float`, but for `nan` and `inf`, which JSON cannot hold, and for whole numbers that would be rounded. */
export function toFloat(text: string): number | undefined {
  const number = readNumber(text, /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/);
  const isRounded = Math.abs(number) > Number.MAX_SAFE_INTEGER && !/e/i.test(text);
  return Number.isFinite(number) && !isRounded ? number : undefined;
}

const BACKSLASH_FORMS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

export function unescapeText(text: string): string {
  const fromHex = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return decodeHTML(text)
    .replace(/&#x[\da-f]+;/gi, (entity) => decodeHTML(entity))
    .replace(/\\u([\da-fA-F]{4})/g, fromHex)
    .replace(/\\x([\da-fA-F]{2})/g, fromHex)
    .replace(/\\([bfnrt])/g, (_, letter: string) => BACKSLASH_FORMS[letter]!);
}

/** The text before and after the `{{}}` of a `fmt` template; nothing if it has none, or has a lone brace. */
export function templateParts(template: string): [before: string, after: string] | undefined {
  const at = template.indexOf("{{}}");
  const parts = [template.slice(0, at), template.slice(at + 4)];
  if (at < 0 || parts.some((part) => /[{}]/.test(part.replace(/\{\{|\}\}/g, "")))) return undefined;
  return parts.map((part) => part.replace(/([{}])\1/g, "$1")) as [string, string];
}
