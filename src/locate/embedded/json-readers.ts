import type { Json } from "../../common/json.ts";
import { holdsMarkup } from "../../dom/embedded/markup.ts";
import { isAbsoluteLink, isSameValue } from "../../dom/fold.ts";
import type { Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { op } from "../../schema/tree.ts";
import { DAY_FORMAT } from "../../schema/values/moment.ts";
import { feature } from "../../weights/features.ts";
import { momentFormatOf } from "../readers/dates.ts";
import type { TextFilter } from "./json-sources.ts";
import { joined, reader, type ReadContext, type Reader } from "../readers/reader.ts";
import { textReaders } from "../readers/readers.ts";

const MAX_CUT_LENGTH = 2000;
const ESCAPES = /\\u|\\x|&#?\w+;|%[\dA-F]{2}/;

/** Whether a value is so short that it stands in most scripts by chance. */
export function isWeak(value: string | number): boolean {
  return String(value).length < 4;
}

/** A quick test for the texts that could hold a value in any spelling, so that the others are never parsed. */
export function mayHold(value: string | number): TextFilter {
  const written = String(value);
  if (momentFormatOf(written)?.startsWith(DAY_FORMAT)) return (text) => text.includes(written.slice(2, 4)) || /\d{10}/.test(text);
  if (typeof value === "number") {
    // Digits may be grouped in threes, and a number of minutes may be written as a duration.
    const digits = String(Math.trunc(Math.abs(value))).slice(-3);
    return (text) => digits === "0" || text.includes(digits) || /PT?\d/.test(text) || text.includes("atob(");
  }
  const own = isAbsoluteLink(value) ? value.replace(/^\w+:\/\/[^/]*(?=\/.)|%../g, " ") : value;
  const [plain, other] = [/[a-z\d]+/gi, /[\p{L}\p{N}]+/gu].map((word) => own.match(word)?.sort((a, b) => b.length - a.length)[0]);
  const isPlain = plain !== undefined && (plain.length >= 3 || plain === other);
  const word = new RegExp((isPlain ? plain : other) ?? "", "i");
  return (text) => word.test(text) || (!isPlain && ESCAPES.test(text)) || text.includes("atob(");
}

export const AS_IT_IS = reader([]);
const NORMALIZED = reader([], op("normalize-space"));
const UNESCAPED = reader([feature("respelt")], op("unescape", "entities"), op("normalize-space"));
export const WITHOUT_TAGS = reader([feature("respelt", 2)], op("parse-html"), op("text", "block"), op("normalize-space"));
const RESOLVED = reader([feature("resolved")], op("resolve-url"));
const AS_NUMBER = reader([], op("to-float"));
const FROM_CENTS = reader([feature("minorUnits")], op("fmt", "{{}}e-2"), op("to-float"));

function likelyReaders(text: string, wanted: string | number): Reader[] {
  if (typeof wanted === "number") {
    if (text !== "" && Number(text) === wanted) return [AS_NUMBER];
    return /^\d{3,}$/.test(text) && Number(`${text}e-2`) === wanted ? [FROM_CENTS] : [];
  }
  if (momentFormatOf(wanted) === DAY_FORMAT && text.startsWith(wanted)) return [reader([], op("to-date"))];
  if (text === wanted) return [AS_IT_IS];
  if (isAbsoluteLink(wanted)) return text.length > 1 && /[/.]/.test(text) && wanted.endsWith(text.replace(/^[./]+/, "")) ? [RESOLVED] : [];
  if (text.length * 2 + 10 < wanted.length) return [];
  if (text.length > 2 * wanted.length + 20) return holdsMarkup(text) && text.length < 6 * wanted.length + 200 ? [WITHOUT_TAGS] : [];
  return [NORMALIZED, ...(text.includes("&") ? [UNESCAPED] : []), ...(holdsMarkup(text) ? [WITHOUT_TAGS] : [])];
}

/** The reader, after `json-get`, for which a JSON value is the wanted one, whole. */
export function wholeReader(value: Json, wanted: string | number, page: Page, site?: string): Reader | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const text = String(value);
  return likelyReaders(text, wanted).find(
    (likely) => likely === AS_IT_IS || isSameValue(likely === NORMALIZED ? text : applyOps(likely.ops, text, { page, site }), wanted),
  );
}

/** The readers that get the wanted value out of a JSON value as they would out of an element's text: "£12.50", or a part of it. */
export function partReaders(value: Json, wanted: string | number, page: Page, context: ReadContext): Reader[] {
  const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
  if (text === "" || text.length > MAX_CUT_LENGTH || /^\s*[{[]/.test(text)) return [];
  const isMarkup = holdsMarkup(text);
  const tidying = isMarkup ? WITHOUT_TAGS : NORMALIZED;
  const plain = String(applyOps(tidying.ops, text, { page }));
  return textReaders(plain, wanted, page, context)
    .slice(0, 2)
    .map((found) => joined(tidying, found));
}
