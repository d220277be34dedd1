import { isInsideWord } from "../../dom/fold.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { applyOps } from "../../schema/apply.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { op } from "../../schema/tree.ts";
import { feature, type Feature, type FeatureName } from "../../weights/features.ts";
import type { Place } from "../occurrences/text.ts";
import { cheapestFirst, joined, reader, type ReadContext, type Reader } from "./reader.ts";

/** A piece of the regex that cuts a value out of a longer text. It quotes what stands round the value, never the value. */
interface Fragment {
  readonly regex: string;
  readonly features: readonly Feature[];
}

const MAX_CUTS = 8;
const MAX_OCCURRENCES = 3;
const DELIMITER = /[|•·–—:;,/()[\]-]/;

const OPEN_EDGE = fragment("", "cutOpenEdge");

function fragment(regex: string, ...names: FeatureName[]): Fragment {
  return { regex, features: names.map((name) => feature(name)) };
}

/** A word beside the value is likely to be the template's when it is a small word or a label, and data when it is a name. */
function wordKind(word: string, isLabel: boolean): FeatureName {
  return isLabel || !/^\p{Lu}/u.test(word) ? "cutAtWord" : "cutAtProperName";
}

function leftEdges(before: string, vocabulary: Vocabulary): Fragment[] {
  if (before === "") return [fragment("^")];
  const [, word = "", gap = ""] = /([\p{L}\p{M}]*)([^\p{L}\p{M}\p{N}]*)$/u.exec(before.slice(-40)) ?? [];
  const edges: Fragment[] = [];
  if (word && !vocabulary.quotes(word)) {
    const kind = vocabulary.named(word).length > 0 ? "cutAtFieldName" : wordKind(word, /[:：.#=]/.test(gap) || before === word + gap);
    edges.push(fragment((/^[a-z]/i.test(word) && word.length < 4 ? "\\b" : "") + escapeRegex(word + gap), kind));
  }
  if (gap.trim()) edges.push(fragment(escapeRegex(gap), "cutAtSign"), fragment(`.*${escapeRegex(gap)}`, "cutAtSign", "cutAtLastSign"));
  if (/^\S+ $/.test(before)) edges.push(fragment("^\\S+ ", "cutByWordCount"));
  const [, afterDigits] = /^\d+([^\p{L}\p{N}]+)$/u.exec(before) ?? [];
  return afterDigits === undefined ? edges : [...edges, fragment(`^\\d+${escapeRegex(afterDigits)}`, "cutAtWord")];
}

function rightEdges(after: string, vocabulary: Vocabulary): Fragment[] {
  if (after === "") return [fragment("$")];
  const [, gap = "", word = ""] = /^([^\p{L}\p{M}\p{N}]*)([\p{L}\p{M}]*)/u.exec(after.slice(0, 40)) ?? [];
  const edges: Fragment[] = [];
  // A unit may be singular on the next page.
  const stem =
    word.length > 3 ? escapeRegex(gap + word.replace(/e?s$/, "")) : `${escapeRegex(gap + word)}${/[a-z]$/i.test(word) ? "\\b" : ""}`;
  if (word && !vocabulary.quotes(word)) {
    const kind = wordKind(word, /^[:：]/.test(after.slice(gap.length + word.length)));
    edges.push(DELIMITER.test(gap) ? fragment(stem, kind, "cutAtSign") : fragment(stem, kind));
  }
  if (gap.trim()) edges.push(fragment(escapeRegex(gap.replace(/(?<=[,;:]) $/, "")), "cutAtSign"));
  // What follows a delimiter may open with another sign on the next page.
  const [delimiter] = /^ [|•·–—/-] (?=\S)/.exec(gap) ?? [];
  if (delimiter) edges.push(fragment(escapeRegex(delimiter), "cutAtDelimiter"));
  if (/^ \S+$/.test(after)) edges.push(fragment(" \\S+$", "cutByWordCount"));
  if (/^ \d/.test(after)) edges.push(fragment(" \\d", "cutAtNumber"));
  return edges;
}

/** What values of this kind look like: `\d+/\d+/\d+` for a date. An amount, even a small one, may have separators on the next page. */
function kindPatterns(value: string): Fragment[] {
  if (!/\d/.test(value) || value.length > 40) return [];
  const kind: FeatureName[] = /\p{L}/u.test(value) ? ["cutLetterPattern"] : [];
  const literal = value.replace(/(\d+)|([\p{L}\p{M}]+)|[^ ]/gsu, (part, digits?: string, letters?: string) => {
    if (letters) return /^[a-z]+$/i.test(letters) ? "[A-Za-z]+" : "[^\\W\\d]+";
    return digits ? "\\d+" : escapeRegex(part);
  });
  const [, before, after = ""] = /^([^\p{L}\p{N}]*)\d[\d.,]*(?<=\d)( ?[^\p{N}\s]{0,5})$/u.exec(value) ?? [];
  // The next code may go on after such letters and digits, and a part of a code is a wrong one.
  const rest = /[a-z]\d+$|\d[a-z]+$/i.test(value) ? "[A-Za-z\\d]*" : "";
  if (before === undefined || /\d\.\d+\.\d/.test(value)) return [fragment(literal + rest, ...kind)];
  const amount = fragment(`${escapeRegex(before)}\\d+(?:[.,]\\d+)*${escapeRegex(after)}`, ...kind);
  return /^\d+$/.test(value) ? [amount, fragment(literal, "cutDigitsOnly")] : [amount];
}

function affixes(before: string, after: string, vocabulary: Vocabulary): Reader[] {
  const isFixed = (affix: string, words: number): boolean =>
    !/\d/.test(affix) && affix.trim().split(" ").length <= words && !vocabulary.quotes(affix);
  if (after === "" && isFixed(before, /[:：] ?$/.test(before) ? 4 : 1)) {
    return [reader([feature(/[:：] ?$|^\W+$/.test(before) ? "cutLabel" : "cutFirstWord")], op("rm-prefix", before))];
  }
  return before === "" && /^[^\p{L}\p{N}]+$/u.test(after) ? [reader([feature("cutLabel")], op("rm-suffix", after))] : [];
}

/** What may stand between two edges. */
function captures(left: Fragment, right: Fragment, [before, value, after]: readonly [string, string, string]): Fragment[] {
  // All that follows a lone label, up to a delimiter, is the value, whatever it looks like: "Rated 15" may next be "Rated PG".
  const found = /^$|^ [|•·–—-] /.test(after) && /^\p{L}+:? $/u.test(before) && /^\d{1,3}$/.test(value) ? [] : kindPatterns(value);
  if (!value.includes(" ") && (left !== OPEN_EDGE || right !== OPEN_EDGE)) {
    found.push(fragment("\\S+", /\d/.test(value) ? "cutCode" : "cutOneWord"));
  }
  if (left === OPEN_EDGE || right === OPEN_EDGE) return found;
  if (before.endsWith("(") && after.startsWith(")")) found.push(fragment("[^()]+", "cutBrackets"));
  found.push(fragment(".+", "cutLongest"));
  // A page's title ends in the site's name, and may hold the same delimiter itself.
  if (after !== "") found.push(/ [|–—-] /.test(after.slice(0, 3)) ? fragment(".+?", "cutAtFirstDelimiter") : fragment(".+?"));
  return found;
}

/** The ways to cut the part from `start` to `end` out of texts like this one. Not all of them will give it back. */
function cutsOf(text: string, start: number, end: number, vocabulary: Vocabulary, capture: string | undefined): Reader[] {
  const parts = [text.slice(0, start), text.slice(start, end), text.slice(end)] as const;
  const [before, , after] = parts;
  // Whatever follows a number may change its size, so a given capture needs an edge there.
  const rights = [...rightEdges(after, vocabulary), ...(capture === undefined ? [OPEN_EDGE] : [])];
  const cuts = [...leftEdges(before, vocabulary), OPEN_EDGE].flatMap((left) =>
    rights.flatMap((right) =>
      (capture === undefined ? captures(left, right, parts) : [fragment(capture)]).map(({ regex, features }) =>
        reader([...left.features, ...right.features, ...features], op("re", `${left.regex}(${regex})${right.regex}`)),
      ),
    ),
  );
  return cheapestFirst([...(capture === undefined ? affixes(before, after, vocabulary) : []), ...cuts]);
}

/** Cuts that give back what stands at each of the first few places of a text. `capture` is a regex for the value, where its kind is known. */
export function cutsAt(text: string, places: readonly Place[], { vocabulary }: ReadContext, capture?: string): Reader[] {
  const whole = places.filter(([start, end]) => !isInsideWord(text, start) && !isInsideWord(text, end));
  return whole.slice(0, MAX_OCCURRENCES).flatMap(([start, end]) => {
    const proven: Reader[] = [];
    // Each try compiles a regex, so the search stops at the first few.
    for (const cut of cutsOf(text, start, end, vocabulary, capture)) {
      if (applyOps(cut.ops, text) === text.slice(start, end)) proven.push(cut);
      if (proven.length === MAX_CUTS) break;
    }
    // The longer the rest of the text, the less likely that it is the template's.
    const surroundings = feature("cutSurroundings", Math.min(1, (text.length - (end - start)) / 320));
    return proven.map((cut) => joined(reader([feature("cut"), surroundings]), cut));
  });
}
