import { isMarkup, typedNumber } from "../../dom/fold.ts";
import { isStruck } from "../../dom/struck.ts";
import { blockText, normalizeSpace, ownText } from "../../dom/text.ts";
import { classNames, type Element } from "../../dom/tree.ts";
import { tokenKind } from "../../page/names.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { LAZY_ATTRIBUTE } from "../../schema/values/images.ts";
import { classAtom, tagAtom } from "../../search/atom.ts";
import { feature, type Feature, type FeatureName } from "../../weights/features.ts";
import { cleanSources } from "./clutter.ts";
import { insertsIn } from "../occurrences/long-texts.ts";
import { peersOf } from "./peers.ts";
import { reader, withProperties, type ReadContext, type Reader } from "./reader.ts";
import type { Occurrence } from "../occurrences/text.ts";

export const NORMALIZE = op("normalize-space");
/** The text for a conversion, in which markup does not run figures together. */
export const FIGURES = reader([], op("text", "figures"));
const MAX_LINES = 50;

/** Whether an operation gives an element's text with its spaces normalised, and without struck parts and other clutter. */
export function isTidyText({ name, args }: Op): boolean {
  return name === "text" && (args[0] === "clean" || args[0] === "figures");
}

/** Attributes that exist to hold a value. Any other only repeats a value, and may stop doing so. */
const VALUE_ATTRIBUTES = new Set(["href", "src", "content", "datetime", "value", "poster", "action"]);

function attributeSources(element: Element, name: string): Reader[] {
  const repeating = /^(?:data-|alt$|title$|aria-label$)/.test(name) ? "copyAttribute" : "unusualAttribute";
  const features = VALUE_ATTRIBUTES.has(name) || LAZY_ATTRIBUTE.test(name) ? [] : [feature(repeating, 1, name)];
  const isLink = /(?:^|-)(?:href|src|srcset|url|poster|action|original|lazy)$/.test(name);
  const plain = reader(features, op("attr", name), isLink ? op("trim") : NORMALIZE);
  if (element.tag !== "img" || (name !== "src" && !LAZY_ATTRIBUTE.test(name))) return [plain];
  return [reader([], op("image-url")), { ...plain, features: [feature("eagerImage")] }];
}

function texts(features: readonly Feature[], ...before: Op[]): Reader[] {
  return [
    reader(features, ...before, op("text"), NORMALIZE),
    reader([...features, feature("blockText")], ...before, op("text", "block"), NORMALIZE),
  ];
}

function wordClassOf(element: Element): string | undefined {
  return classNames(element).find((name) => tokenKind(name) === "word");
}

function selectorsOf(parts: readonly Element[]): string[] {
  const selectorOf = (part: Element, name = wordClassOf(part)): string => (name === undefined ? tagAtom(part) : classAtom(name)).css;
  return [...new Set(parts.map((part) => selectorOf(part)))];
}

/** The step that takes the inserts out of an article: its own, and those of the same box on the other pages. */
function withoutInserts({ element, removed = [] }: Occurrence, context: ReadContext): Op[] {
  const inserts = [...removed, ...peersOf(element, context).flatMap(insertsIn)];
  // A bare `div` may as well hold a part of the article.
  const named = inserts.filter((part) => part.tag !== "div" || wordClassOf(part) !== undefined);
  return named.length > 0 ? [op("css-remove", selectorsOf(named).join(", "))] : [];
}

function prunedSources(removed: readonly Element[]): Reader[] {
  const names = selectorsOf(removed);
  const perName = removed.every(wordClassOf) ? 2 : 4;
  const amount = removed.some(isStruck) ? names.length : names.length + perName;
  return [
    ...(names.length <= 6 ? texts([feature("removedPart", amount)], op("css-remove", names.join(", "))) : []),
    reader([feature("ownText")], op("text", "own"), NORMALIZE),
    reader([feature("paragraphs")], op("css-all", ":scope > p"), op("text"), op("join", " "), NORMALIZE),
  ];
}

/** Facts that run along one line are parted by a sign, which only the last of them lacks. */
function afterSources(label: Element): Reader[] {
  const [sign] = /(?<= )[|•·](?= )/.exec(label.parent ? ownText(label.parent) : "") ?? [];
  const ops = [op("text", "after"), NORMALIZE];
  const after = feature("textAfter");
  return [reader([after], ...ops), ...(sign ? [reader([after, feature("separatorTrimmed")], ...ops, op("rtrim", ` ${sign}`))] : [])];
}

const MARKDOWN_STYLES = [{}, { bullet: "*" }, { emphasis: "_" }, { bullet: "*", emphasis: "_" }];

function formattedSources(value: string, before: readonly Op[]): Reader[] {
  if (isMarkup(value)) return ["inner", "outer"].map((part) => reader([feature("markup")], ...before, op("raw", part), op("trim")));
  return [true, undefined].flatMap((absolute) =>
    MARKDOWN_STYLES.map((style) =>
      reader(
        [feature("markup"), feature("otherMarkdownStyle", Object.keys(style).length)],
        ...before,
        withProperties(op("markdown"), { ...style, absolute }),
      ),
    ),
  );
}

/** An example with line breaks asks for the text's lines, parted as its own are. */
function lineKeepingSources(value: string): Reader[] {
  const [gap] = /\n+/.exec(value.trim().replaceAll("\r", "")) ?? [];
  const lines = [op("text", "block"), op("split", "\n"), NORMALIZE, block("filter", op("ne", ""))];
  return gap === undefined ? [] : [reader([feature("keptLines")], ...lines, op("join", gap))];
}

/** One line of an element, where `<br>` or a block ends it: the first, the last, or the one that a label opens. */
function lineSources(element: Element, { vocabulary }: ReadContext): Reader[] {
  const lines = blockText(element).split("\n").map(normalizeSpace).filter(Boolean);
  if (lines.length < 2) return [];
  const line = (name: FeatureName, ...cut: Op[]): Reader => reader([feature(name)], op("text", "block"), ...cut, NORMALIZE);
  const labels = lines.slice(0, MAX_LINES).flatMap((each) => /^[^:：\d][^:：]{1,39}(?:(?<!\d)[:：]|[:：](?!\d))/.exec(each)?.[0] ?? []);
  const labelled = labels
    .filter((label) => !vocabulary.repeatsValue(label))
    .map((label) => {
      const cut = op("re", `(?m)^\\s*${label.split(" ").map(escapeRegex).join("\\s+")}(.+)`);
      return line(vocabulary.named(label).length > 0 ? "namedLine" : "labelledLine", cut);
    });
  return [...labelled, ...["^(.+)", "(.+)$"].map((outer) => line("outerLine", op("trim"), op("re", outer)))];
}

/** The ways to get, from an occurrence's element, a string that holds the value. */
export function sourcesOf(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, source, whole, attribute = "", removed = [] } = occurrence;
  const figures = typeof value === "number" || typedNumber(value) !== undefined ? [FIGURES] : [];
  const clean = (): Reader[] => (typeof value === "number" ? [] : cleanSources(element, context));
  switch (source) {
    case "attribute":
      // Where the text is cut short, the attribute may be there for the long texts only.
      return [...attributeSources(element, attribute), ...(attribute === "title" ? clean() : [])];
    case "after":
      return afterSources(element);
    case "pruned":
      return [...figures, ...prunedSources(removed), ...clean()];
    case "chosen":
      return [op("chosen"), op("chosen", "value")].map((step) => reader([feature("chosenOption")], step));
    case "formatted":
      // Only an article that was typed by its opening words has `removed`. One typed whole says by itself what belongs to it.
      return formattedSources(String(value), occurrence.removed ? withoutInserts(occurrence, context) : []);
    case "article":
      return texts([], ...withoutInserts(occurrence, context));
    case "icons":
      return [];
    case "text":
      // Clean text wins a tie by coming first. A lower cost would also favour its element over others.
      return [...figures, ...clean(), ...texts([]), ...(whole ? lineKeepingSources(String(value)) : lineSources(element, context))];
  }
}
