import { memoByText } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import { asciiDigits } from "../strings.ts";

const FULL_WIDTH = /[！-～￠-￦]/g;

/** A text with ASCII digits and plain spaces, and without invisible marks. Raised digits and fractions stay as they are. */
export function plainCharacters(text: string): string {
  if (!/[^\t-~]/.test(text)) return normalizeSpace(text);
  const visible = text.replace(/\p{Cf}/gu, "").replace(FULL_WIDTH, (character) => character.normalize("NFKC"));
  return normalizeSpace(asciiDigits(visible));
}

export const RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function raise(digits: string): string {
  return digits.replace(/\d/g, (digit) => RAISED_DIGITS.charAt(Number(digit)));
}

/** A regex that ignores case, made when it is first needed. One with Unicode classes takes long to make, and most runs need few. */
export const lazyRegex: (source: string) => RegExp = memoByText((source) => new RegExp(source, "iu"));
