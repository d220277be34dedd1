import { isMarkup } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { isSilent, ownText } from "../../dom/text.ts";
import { classNames, descendants, type Element, type Page } from "../../dom/tree.ts";
import { tokenKind } from "../../page/names.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { LAZY_ATTRIBUTE } from "../../schema/values/images.ts";
import { classAtom, tagAtom } from "../../search/atom.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { cleanSources } from "./clutter.ts";
import { insertsIn } from "../occurrences/long-texts.ts";
import { peersOf } from "./peers.ts";
import { reader, withProperties, type ReadContext, type Reader } from "./reader.ts";
import type { Occurrence } from "../occurrences/text.ts";

export const NORMALIZE = op("normalize-space");

/** Whether an operation gives an element's text with its spaces normalised, and without struck parts and other clutter. */
export function isTidyText({ name, args }: Op): boolean {
  return name === "text" && (args[0] === "clean" || args[0] === "figures");
}

/** Attributes that exist to hold a value. Any other only repeats a value, and may stop doing so. */
const VALUE_ATTRIBUTES = new Set(["href", "src", "content", "datetime", "value", "poster", "action"]);

/** Where the page's images keep their address until a script loads them, or else where most pages' do. */
const lazyAttributes = memo((page: Page): string[] => {
  const names = page.elements.flatMap(({ tag, attrs }) => (tag === "img" ? attrs.map(({ name }) => name) : []));
  return [...new Set([...names.filter((name) => LAZY_ATTRIBUTE.test(name)), "data-src"])].slice(0, 3);
});

function attributeSources(element: Element, name: string): Reader[] {
  const repeating = /^(?:data-|alt$|title$|aria-label$)/.test(name) ? "copyAttribute" : "unusualAttribute";
  const features = VALUE_ATTRIBUTES.has(name) || LAZY_ATTRIBUTE.test(name) ? [] : [feature(repeating, 1, name)];
  const isLink = /(?:^|-)(?:href|src|srcset|url|poster|action|original|lazy)$/.test(name);
  const plain = reader(features, op("attr", name), isLink ? op("trim") : NORMALIZE);
  if (element.tag !== "img" || (name !== "src" && !LAZY_ATTRIBUTE.test(name))) return [plain];
  const firstOfAll = reader([feature("plainDialect")], op("attr", ...lazyAttributes(element.page), "src"), op("first"), op("trim"));
  return [reader([], op("image-url")), firstOfAll, { ...plain, features: [feature("eagerImage")] }];
}

function classSelector(element: Element, fits: (name: string) => boolean): string | undefined {
  const name = classNames(element).find(fits);
  return name === undefined ? undefined : classAtom(name).css;
}

function texts(features: readonly Feature[], ...before: Op[]): Reader[] {
  return [
    reader(features, ...before, op("text"), NORMALIZE),
    reader([...features, feature("blockText")], ...before, op("text", "block"), NORMALIZE),
  ];
}

function wordClassOf(element: Element): string | undefined {
  return classSelector(element, (name) => tokenKind(name) === "word");
}

function selectorsOf(parts: readonly Element[]): string[] {
  return [...new Set(parts.map((part) => wordClassOf(part) ?? tagAtom(part).css))];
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

/** The ways to get, from an occurrence's element, a string that holds the value. */
export function sourcesOf(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, source, attribute = "", removed = [] } = occurrence;
  switch (source) {
    case "attribute":
      // Where the text is cut short, the attribute may be there for the long texts only.
      return [...attributeSources(element, attribute), ...(attribute === "title" ? cleanSources(element, context) : [])];
    case "after":
      return afterSources(element);
    case "pruned":
      return [...prunedSources(removed), ...cleanSources(element, context)];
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
      return [...cleanSources(element, context), ...texts([]), ...(occurrence.whole ? lineKeepingSources(String(value)) : [])];
  }
}

const STRIP_TAGS = [
  op("re-sub", "<[^>]*>", ""),
  block("repl", op("&nbsp;", " "), op("&lt;", "<"), op("&gt;", ">"), op("&amp;", "&")),
  NORMALIZE,
];

/** What the plain dialect can only do by a regex over the markup: put a space at each line's end, and leave a badge out. */
export function markupSources({ element, source, removed = [] }: Occurrence): Reader[] {
  if (source !== "text" && source !== "pruned") return [];
  const tags = [...new Set(removed.map(({ tag }) => tag))];
  if (descendants(element).some(isSilent) || !tags.every((tag) => /^[a-z][a-z\d]*$/.test(tag))) return [];
  const dropped = source === "pruned" ? `(?s)<(${tags.join("|")})\\b.*?</\\1>` : String.raw`<(?:br|/?(?:p|div|li))\b[^>]*>`;
  // One backend adds the text after the element to its markup.
  return [
    reader([feature("markupRegex"), feature("plainDialect")], op("raw"), op("re", "(?s)^(.*>)"), op("re-sub", dropped, " "), ...STRIP_TAGS),
  ];
}
