import { holdsMarkup } from "../../dom/embedded/markup.ts";
import { isAbsoluteLink, isSameValue } from "../../dom/fold.ts";
import type { Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { op } from "../../schema/tree.ts";
import { DAY_FORMAT } from "../../schema/values/moment.ts";
import { feature } from "../../weights/features.ts";
import { momentFormatOf } from "../readers/dates.ts";
import { RESOLVED } from "../readers/links.ts";
import { joined, reader, type ReadContext, type Reader } from "../readers/reader.ts";
import { textReaders } from "../readers/readers.ts";
import type { JsonNode } from "./json-nodes.ts";
import type { TextFilter } from "./json-sources.ts";

/** A string or a number in JSON that may hold a value, in some spelling. */
export interface JsonOccurrence {
  readonly node: JsonNode;
  readonly text: string;
  /** The reader by which it is the value, whole. */
  readonly whole: Reader | undefined;
}

const MAX_CUT_LENGTH = 2000;
/** A store repeats a value in many places. */
const MAX_SUREST = 60;
const ESCAPES = /\\u|\\x|&#?\w+;|%[\dA-F]{2}/;
const DURATION = /\bPT?\d[\d.]*[YMWDHS]/;

const AS_IT_IS = reader([]);
const NORMALIZED = reader([], op("normalize-space"));
const UNESCAPED = reader([feature("respelt")], op("unescape", "entities"), op("normalize-space"));
export const WITHOUT_TAGS = reader([feature("respelt", 2)], op("parse-html"), op("text", "block"), op("normalize-space"));
const AS_DAY = reader([], op("to-date"));
const AS_NUMBER = reader([], op("to-float"));
const FROM_CENTS = reader([feature("minorUnits")], op("fmt", "{{}}e-2"), op("to-float"));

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
    return (text) => digits === "0" || text.includes(digits) || DURATION.test(text) || text.includes("atob(");
  }
  // A relative link may lack all but the last part of the address.
  const own = isAbsoluteLink(value) ? value.replace(/^.*\/(?=[^/]*\w)|%../g, " ") : value;
  const [plain, other] = [/[a-z\d]+/gi, /[\p{L}\p{N}]+/gu].map((word) => own.match(word)?.sort((a, b) => b.length - a.length)[0]);
  const isPlain = plain !== undefined && (plain.length >= 3 || plain === other);
  const word = new RegExp((isPlain ? plain : other) ?? "", "i");
  return (text) => word.test(text) || (!isPlain && ESCAPES.test(text)) || text.includes("atob(");
}

function likelyReaders(text: string, wanted: string | number): Reader[] {
  if (typeof wanted === "number") {
    if (Number(text) === wanted) return [AS_NUMBER];
    return /^\d{3,}$/.test(text) && Number(`${text}e-2`) === wanted ? [FROM_CENTS] : [];
  }
  if (text.startsWith(wanted) && momentFormatOf(wanted) === DAY_FORMAT) return [AS_DAY];
  if (text === wanted) return [AS_IT_IS];
  if (isAbsoluteLink(wanted)) return text.length > 1 && /[/.]/.test(text) && wanted.endsWith(text.replace(/^[./]+/, "")) ? [RESOLVED] : [];
  if (text.length * 2 + 10 < wanted.length) return [];
  if (text.length > 2 * wanted.length + 20) return holdsMarkup(text) && text.length < 6 * wanted.length + 200 ? [WITHOUT_TAGS] : [];
  return [NORMALIZED, ...(text.includes("&") ? [UNESCAPED] : []), ...(holdsMarkup(text) ? [WITHOUT_TAGS] : [])];
}

/** The places of a value among some nodes of a page's JSON. A string that is JSON itself is a source of its own. */
export function jsonOccurrences(nodes: readonly JsonNode[], wanted: string | number, page: Page, site?: string): JsonOccurrence[] {
  const holds = mayHold(wanted);
  const found: JsonOccurrence[] = [];
  for (const node of nodes) {
    const text = typeof node.value === "string" || typeof node.value === "number" ? String(node.value) : "";
    if (text === "" || !holds(text)) continue;
    const whole = likelyReaders(text, wanted).find(({ ops }) => isSameValue(applyOps(ops, text, { page, site }), wanted));
    if (whole || !/^\s*[{[]/.test(text)) found.push({ node, text, whole });
  }
  return found;
}

/** How surely a value stands at some places: 1 where it is whole, a half where it is spelt out in a longer text, and else 0. */
export function presenceAt(occurrences: readonly JsonOccurrence[], wanted: string | number): number {
  if (occurrences.some(({ whole }) => whole)) return 1;
  return occurrences.some(({ node, text }) => node.value === text && text.includes(String(wanted))) ? 1 / 2 : 0;
}

/** The first nodes at which a value is whole or, failing those, spelt out. */
export function surest(occurrences: readonly JsonOccurrence[], wanted: string | number): JsonNode[] {
  const best = Math.max(1 / 2, presenceAt(occurrences, wanted));
  const found = occurrences.filter((one) => presenceAt([one], wanted) === best);
  return found.slice(0, MAX_SUREST).map(({ node }) => node);
}

/** The readers that get the wanted value out of a JSON value as they would out of an element's text: "£12.50", or a part of it. */
export function partReaders(text: string, wanted: string | number, page: Page, context: ReadContext): Reader[] {
  if (text.length > MAX_CUT_LENGTH) return [];
  const tidying = holdsMarkup(text) ? WITHOUT_TAGS : NORMALIZED;
  const readers = textReaders(String(applyOps(tidying.ops, text, { page })), wanted, page, context);
  return readers.slice(0, 2).map((found) => joined(tidying, found));
}
