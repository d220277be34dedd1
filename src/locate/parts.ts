import { applyOps } from "../schema/apply.ts";
import { escapeRegex } from "../schema/regex.ts";
import { op, type Op } from "../schema/tree.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { isInsideWord } from "../dom/fold.ts";
import { reader, type ReadContext, type Reader } from "./reader.ts";
import { feature } from "../weights/features.ts";

/** Operations that cut a value out of a longer text. They quote what stands round it, never the value. */
interface Cut {
  readonly ops: readonly Op[];
  readonly cost: number;
}

interface Fragment {
  readonly regex: string;
  readonly cost: number;
}

const MAX_CUTS = 8;
const MAX_OCCURRENCES = 3;
/** What a cut saves when the word before the value is the field's own name. */
const NAMED = -2;
const DELIMITER = /[|•·–—:;,/()[\]-]/;

/** A word beside the value is likely to be the template's when it is a small word or a label, and data when it is a name. */
function wordCost(word: string, isLabel: boolean): number {
  return isLabel || !/^\p{Lu}/u.test(word) ? 0.5 : 3;
}

function leftEdges(before: string, vocabulary: Vocabulary): Fragment[] {
  if (before === "") return [{ regex: "^", cost: 0 }];
  const [, word = "", gap = ""] = /([\p{L}\p{M}]*)([^\p{L}\p{M}\p{N}]*)$/u.exec(before.slice(-40))!;
  const edges: Fragment[] = [];
  if (word && !vocabulary.quotes(word)) {
    const cost = vocabulary.named(word).length > 0 ? NAMED : wordCost(word, /[:：.#=]/.test(gap) || before === word + gap);
    edges.push({ regex: (/^[a-z]/i.test(word) && word.length < 4 ? "\\b" : "") + escapeRegex(word + gap), cost });
  }
  if (gap.trim()) edges.push({ regex: escapeRegex(gap), cost: 1 }, { regex: `.*${escapeRegex(gap)}`, cost: 1.5 });
  if (/^\S+ $/.test(before)) edges.push({ regex: "^\\S+ ", cost: 2.5 });
  const digits = /^\d+([^\p{L}\p{N}]+)$/u.exec(before);
  return digits ? [...edges, { regex: `^\\d+${escapeRegex(digits[1]!)}`, cost: 0.5 }] : edges;
}

function rightEdges(after: string, vocabulary: Vocabulary): Fragment[] {
  if (after === "") return [{ regex: "$", cost: 0 }];
  const [, gap = "", word = ""] = /^([^\p{L}\p{M}\p{N}]*)([\p{L}\p{M}]*)/u.exec(after.slice(0, 40))!;
  const edges: Fragment[] = [];
  // A unit may be singular on the next page.
  const stem =
    word.length > 3 ? escapeRegex(gap + word.replace(/e?s$/, "")) : `${escapeRegex(gap + word)}${/[a-z]$/i.test(word) ? "\\b" : ""}`;
  if (word && !vocabulary.quotes(word)) {
    edges.push({ regex: stem, cost: wordCost(word, /^[:：]/.test(after.slice(gap.length + word.length))) + Number(DELIMITER.test(gap)) });
  }
  if (gap.trim()) edges.push({ regex: escapeRegex(gap.replace(/(?<=[,;:]) $/, "")), cost: 1 });
  if (/^ \S+$/.test(after)) edges.push({ regex: " \\S+$", cost: 2.5 });
  if (/^ \d/.test(after)) edges.push({ regex: " \\d", cost: 3 });
  return edges;
}

/** What values of this kind look like: `\d+/\d+/\d+` for a date. An amount, even a small one, may have separators on the next page. */
function kindPatterns(value: string): Fragment[] {
  if (!/\d/.test(value) || value.length > 40) return [];
  const cost = /\p{L}/u.test(value) ? 1.5 : 0;
  const literal = value.replace(/(\d+)|([\p{L}\p{M}]+)|[^ ]/gsu, (part, digits?: string, letters?: string) => {
    if (letters) return /^[a-z]+$/i.test(letters) ? "[A-Za-z]+" : "[^\\W\\d]+";
    return digits ? "\\d+" : escapeRegex(part);
  });
  const [, before, after] = /^([^\p{L}\p{N}]*)\d[\d.,]*(?<=\d)( ?[^\p{N}\s]{0,5})$/u.exec(value) ?? [];
  if (before === undefined || /\d\.\d+\.\d/.test(value)) return [{ regex: literal, cost }];
  const amount = { regex: `${escapeRegex(before)}\\d+(?:[.,]\\d+)*${escapeRegex(after!)}`, cost };
  return /^\d+$/.test(value) ? [amount, { regex: literal, cost: 1.25 }] : [amount];
}

function affixes(before: string, after: string, vocabulary: Vocabulary): Cut[] {
  const isFixed = (affix: string, words: number): boolean =>
    !/\d/.test(affix) && affix.trim().split(" ").length <= words && !vocabulary.quotes(affix);
  if (after === "" && isFixed(before, /[:：] ?$/.test(before) ? 4 : 1)) {
    return [{ ops: [op("rm-prefix", before)], cost: /[:：] ?$|^\W+$/.test(before) ? -3 : -1 }];
  }
  return before === "" && /^[^\p{L}\p{N}]+$/u.test(after) ? [{ ops: [op("rm-suffix", after)], cost: -3 }] : [];
}

/** The ways to cut the part from `start` to `end` out of texts like this one. Not all of them will give it back. */
function cutsOf(text: string, start: number, end: number, vocabulary: Vocabulary): Cut[] {
  const [before, value, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const [lefts, rights] = [leftEdges(before, vocabulary), rightEdges(after, vocabulary)];
  const open: Fragment = { regex: "", cost: 1 };
  const kinds = kindPatterns(value);
  const cuts: Cut[] = affixes(before, after, vocabulary);
  const add = (left: Fragment, capture: string, right: Fragment, cost: number): void => {
    cuts.push({ ops: [op("re", `${left.regex}(${capture})${right.regex}`)], cost: left.cost + right.cost + cost });
  };
  for (const left of [...lefts, open]) {
    for (const right of [...rights, open]) {
      for (const { regex, cost } of kinds) add(left, regex, right, cost);
      if (!value.includes(" ") && (left !== open || right !== open)) add(left, "\\S+", right, /\d/.test(value) ? 1 : 2.5);
      if (left === open || right === open) continue;
      if (before.endsWith("(") && after.startsWith(")")) add(left, "[^()]+", right, -0.25);
      // A page's title ends in the site's name, and may hold the same delimiter itself.
      add(left, ".+", right, 0.25);
      if (after !== "") add(left, ".+?", right, / [|–—-] /.test(after.slice(0, 3)) ? 0.5 : 0);
    }
  }
  return cuts.sort((a, b) => a.cost - b.cost);
}

/** Cuts that give back what stands at each of the first few places of a text. */
export function cutsAt(text: string, places: readonly (readonly [number, number])[], { vocabulary }: ReadContext): Reader[] {
  const whole = places.filter(([start, end]) => !isInsideWord(text, start) && !isInsideWord(text, end));
  return whole.slice(0, MAX_OCCURRENCES).flatMap(([start, end]) => {
    const proven = cutsOf(text, start, end, vocabulary).filter(({ ops }) => applyOps(ops, text) === text.slice(start, end));
    // The longer the rest of the text, the less likely that it is the template's.
    const surroundings = feature("cutSurroundings", Math.min(1, (text.length - (end - start)) / 320));
    return proven.slice(0, MAX_CUTS).map(({ ops, cost }) => reader([feature("cut"), feature("cutPattern", cost), surroundings], ...ops));
  });
}
