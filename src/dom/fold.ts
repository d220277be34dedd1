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

/** The number that a text spells as a spreadsheet or a CSV file writes one: `8`, `-12.5` or `19,5`, but not `007` or `1,250`. */
export function typedNumber(text: string): number | undefined {
  const isNumber = /^-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9]|,\d?[1-9])?$/.test(text);
  return isNumber ? Number(text.replace(",", ".")) : undefined;
}

export function isMarkup(text: string): boolean {
  return /<([a-z][a-z\d]*)\b[^<>]*>[^]*<\/\1>|<br ?\/?>|^<(?:p|div|h\d|[uo]l)\b[^<>]*>/i.test(text);
}

function foldMarkup(markup: string): string {
  return fold(decodeHTMLStrict(markup)).replace(/ ?(<[^<>]*?) ?\/?> ?/g, "$1>");
}

/** The first and last words of a text that was typed with an ellipsis for the rest. */
export function openingOf(typed: string): { readonly start: string; readonly end: string } | undefined {
  const [, start, end = ""] = /^(.{10,}?) ?(?:\[\.\.\.\]|\.\.\.) ?((?:(?!\.\.\.).)*)$/.exec(fold(typed)) ?? [];
  return start === undefined ? undefined : { start, end };
}

const MIN_OPENING_WORDS = 6;
const MIN_LONG_TEXT = 100;

/** Without an ellipsis, words open a text only if it is far longer and they stop in the middle of a sentence. */
function opens(text: string, typed: string): boolean {
  const opening = /\.\.\.|…/.test(typed) ? openingOf(typed) : undefined;
  if (opening) {
    // Markdown puts a mark before a first paragraph in italics, which nobody would type.
    const starts = text.startsWith(opening.start) || (/^[*_]/.test(text) && text.startsWith(opening.start, 1));
    return starts && text.endsWith(opening.end) && text.length > opening.start.length + opening.end.length;
  }
  if (text.length < Math.max(MIN_LONG_TEXT, 2 * typed.length)) return false;
  const start = fold(typed);
  const stopsShort = /\p{L}$/u.test(start) && /^,? \p{Ll}/u.test(text.slice(start.length));
  return stopsShort && text.startsWith(start) && start.split(" ").length >= MIN_OPENING_WORDS;
}

/** Whether what was read from a page is the value that the user gave. Learning, `health` and `repair` all ask this. */
export function isSameValue(read: unknown, wanted: string | number | boolean): boolean {
  if (read === wanted) return true;
  if (typeof wanted !== "string") return false;
  // A spreadsheet of examples has only strings.
  if (typeof read === "number") return read === (typedNumber(wanted) ?? (wanted.trim() === "" ? undefined : Number(wanted)));
  if (typeof read === "boolean") return String(read) === wanted.toLowerCase();
  if (typeof read !== "string") return false;
  const folded = fold(read);
  const isSpelt = (spelling: string): boolean => fold(spelling) === folded || (isAbsoluteLink(spelling) && new URL(spelling).href === read);
  return (
    spellings(wanted).some(isSpelt) ||
    opens(folded, wanted) ||
    (read.includes("<") && isMarkup(wanted) && foldMarkup(read) === foldMarkup(wanted))
  );
}

/** Whether a place in a text lies inside a word, or inside a number such as `8.00` or `1,250`. */
export function isInsideWord(text: string, at: number): boolean {
  if (at <= 0) return false;
  const pair = text.slice(at - 1, at + 1);
  if (/^(?:\d\d|[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{2})$/u.test(pair)) return true;
  if (!/^(?:\d[.,]|[.,]\d)$/.test(pair)) return false;
  const [head = ""] = /[\d.,]*$/.exec(text.slice(Math.max(0, at - 24), at)) ?? [];
  const [tail = ""] = /^[\d.,]*\d/.exec(text.slice(at, at + 24)) ?? [];
  return /\d/.test(head) && tail !== "" && /^[.,]?\d+(?:[.,]\d{3})*[.,]\d+$/.test(head + tail);
}
