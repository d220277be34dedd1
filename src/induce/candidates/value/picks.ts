import { memo } from "../../../dom/memo.ts";
import { textOf } from "../../../dom/text.ts";
import type { Element } from "../../../dom/tree.ts";
import { textLength } from "../../../page/text-index.ts";
import { escapeRegex } from "../../../schema/regex.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { feature, type Feature } from "../../../weights/features.ts";

/** A way to take one of a selector's matches, other than the first. */
export interface MatchPicker {
  /** The operations that follow `css-all`. */
  readonly ops: readonly Op[];
  readonly feature: Feature;
  /** The matches, with the one that is taken first. */
  arrange(matches: readonly Element[]): readonly Element[];
}

const LAST: MatchPicker = { ops: [op("last")], feature: feature("lastMatch"), arrange: (matches) => matches.slice(-1) };
const MAX_WORDS = 2;
const DURATION = String.raw`^\s*\d[\d.,]*\s*(?:h(?:ou)?r|min|h\s*\d)`;
const NUMBER = /\d+(?:[.,]\d+)*/g;

/** A regex for texts that are written as these are, if they all have one form, such as a year or `104 mins`. */
function commonPattern(texts: readonly string[]): string | undefined {
  if (texts.every((text) => /^(?:1[5-9]|20)\d\d$/.test(text))) return String.raw`^\s*\d{4}\s*$`;
  // A length of time may lack its hours or its minutes.
  if (texts.every((text) => new RegExp(DURATION).test(text))) return DURATION;
  // A unit may be singular on the next page.
  const [form, other] = new Set(texts.map((text) => text.replace(NUMBER, "0").replace(/(?<=\p{L}{3})s$/u, "")));
  if (!form?.includes("0") || other !== undefined || (form.match(/\p{L}+/gu)?.length ?? 0) > MAX_WORDS) return undefined;
  const body = escapeRegex(form)
    .replaceAll("0", String.raw`\d[\d.,]*`)
    .replaceAll(" ", String.raw`\s*`);
  return String.raw`^\s*${body}${/\p{L}$/u.test(form) ? "" : String.raw`\s*$`}`;
}

/** Facts without names or labels shift when one is absent, but each keeps its form. */
function byPattern(texts: readonly string[]): MatchPicker[] {
  const pattern = commonPattern(texts);
  if (pattern === undefined) return [];
  const regex = new RegExp(pattern);
  const fits = memo((element: Element) => textLength(element) < 80 && regex.test(textOf(element)));
  const ops = [block("filter", op("text-re", pattern)), op("first")];
  return [{ ops, feature: feature("byPattern"), arrange: (matches) => matches.filter(fits) }];
}

/** `texts` are those of the elements that hold the examples' values. */
export function pickersFor(texts: readonly string[]): MatchPicker[] {
  return [...byPattern(texts), LAST];
}
