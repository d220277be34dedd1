import { decodeHTMLStrict } from "entities/decode";
import { normalizeSpace } from "./text.ts";

/** Straightens quotes and dashes. The length stays the same, so a place in the result is a place in the text. */
export function straighten(text: string): string {
  return text
    .replace(/[‘’‚‛′ʼ]/g, "'")
    .replace(/[“”„‟″]/g, '"')
    .replace(/[‐-―−]/g, "-");
}

function foldCharacters(text: string): string {
  // Most text is ASCII, and needs none of this.
  if (!/[^\t-~]/.test(text)) return text;
  return straighten(text.normalize("NFC"))
    .replace(/[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g, "")
    .replaceAll("…", "...");
}

/** A text without the differences that nobody sees or types: kinds of white space, curly quotes, invisible marks. */
export function fold(text: string): string {
  return normalizeSpace(foldCharacters(text));
}

/** Folded, in lower case and with no white space at all: what two spellings of a value still have in common. */
export function squash(text: string): string {
  return foldCharacters(text)
    .replace(/[\s\x85]+/g, "")
    .toLowerCase();
}

/** What the user may have meant: the value as typed and, if it was copied from the page's source, with its entities decoded. */
export function spellings(typed: string): string[] {
  return typed.includes("&") ? [...new Set([typed, decodeHTMLStrict(typed)])] : [typed];
}

export function isAbsoluteLink(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** Whether what was read from a page is the value that the user gave. */
export function isSameValue(read: unknown, wanted: string | number): boolean {
  if (read === wanted) return true;
  if (typeof read !== "string" || typeof wanted !== "string") return false;
  const folded = fold(read);
  return spellings(wanted).some((spelling) => fold(spelling) === folded || (isAbsoluteLink(spelling) && new URL(spelling).href === read));
}

export function isInsideWord(text: string, at: number): boolean {
  return at > 0 && /^(?:\d\d|[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{2})$/u.test(text.slice(at - 1, at + 1));
}
