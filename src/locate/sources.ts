import { memo } from "../dom/memo.ts";
import { isStruck } from "../dom/struck.ts";
import { isBlock, isSilent, ownText, textOf } from "../dom/text.ts";
import { classNames, descendants, type Element, type Page } from "../dom/tree.ts";
import { tokenKind } from "../page/names.ts";
import { textLength } from "../page/text-index.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { classAtom, tagAtom } from "../search/atom.ts";
import { feature, type Feature } from "../weights/features.ts";
import { reader, type Reader } from "./reader.ts";
import type { Occurrence } from "./text-occurrences.ts";

export const NORMALIZE = op("normalize-space");

/** Attributes that exist to hold a value. Others repeat one, for now. */
const VALUE_ATTRIBUTES = new Set(["href", "src", "content", "datetime", "value", "srcset", "poster", "action"]);
const LAZY_ATTRIBUTE = /^data-(?:lazy-?)?(?:src|original|lazy|url|image|img|echo)(?:-?(?:src|url))?$/;

/** Where the page's images keep their address until a script loads them. */
const lazyAttributes = memo((page: Page): string[] => {
  const names = page.elements.flatMap(({ tag, attrs }) => (tag === "img" ? attrs.map(({ name }) => name) : []));
  return [...new Set(names)].filter((name) => LAZY_ATTRIBUTE.test(name)).slice(0, 3);
});

function attributeSources(element: Element, name: string): Reader[] {
  const repeating = /^(?:data-|alt$|title$|aria-label$)/.test(name) ? "copyAttribute" : "unusualAttribute";
  const features = VALUE_ATTRIBUTES.has(name) || LAZY_ATTRIBUTE.test(name) ? [] : [feature(repeating, 1, name)];
  const isLink = /(?:^|-)(?:href|src|srcset|url|poster|action|original|lazy)$/.test(name);
  const plain = reader(features, op("attr", name), isLink ? op("trim") : NORMALIZE);
  const lazy = element.tag === "img" && (name === "src" || LAZY_ATTRIBUTE.test(name)) ? lazyAttributes(element.page) : [];
  if (lazy.length === 0) return [plain];
  return [reader([], op("attr", ...lazy, "src"), op("first"), op("trim")), { ...plain, features: [feature("eagerImage")] }];
}

function nameOf(element: Element, fits: (name: string) => boolean): string | undefined {
  const name = classNames(element).find(fits);
  return name === undefined ? undefined : classAtom(name).css;
}

/** A selector for the page's struck-out figures, if it has any. */
const struckSelector = memo((page: Page): string => {
  const struck = page.elements.filter((element) => isStruck(element) && textLength(element) > 0 && textLength(element) < 40);
  const names = struck.map(
    (element) => nameOf(element, (name) => isStruck({ ...element, tag: "span", attrs: [{ name: "class", value: name }] })) ?? element.tag,
  );
  return [...new Set(names)].slice(0, 3).join(", ");
});

function texts(features: readonly Feature[], ...before: Op[]): Reader[] {
  return [
    reader(features, ...before, op("text"), NORMALIZE),
    reader([...features, feature("blockText")], ...before, op("text", "block"), NORMALIZE),
  ];
}

function prunedSources(removed: readonly Element[]): Reader[] {
  const worded = removed.map((element) => nameOf(element, (name) => tokenKind(name) === "word"));
  const names = [...new Set(removed.map((element, at) => worded[at] ?? tagAtom(element).css))];
  const perName = worded.every(Boolean) ? 2 : 4;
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

/** The ways to get, from an occurrence's element, a string that holds the value. */
export function sourcesOf({ element, source, attribute, removed }: Occurrence, hasDigits: boolean): Reader[] {
  if (source === "attribute") return attributeSources(element, attribute!);
  if (source === "after") return afterSources(element);
  if (source === "pruned") return prunedSources(removed!);
  // The box of a price that is not on sale here may also hold a struck-out one on the next page.
  const isPriceBox = /\p{Sc}/u.test(textOf(element).slice(0, 40)) && (element.end - element.index > 1 || isBlock(element));
  const struck = hasDigits ? struckSelector(element.page) || (isPriceBox ? "del, s" : "") : "";
  const unstruck = feature(isPriceBox ? "priceWithoutStruck" : "withoutStruck");
  return [...texts([]), ...(struck && !isStruck(element) ? texts([unstruck], op("css-remove", struck)).slice(0, 1) : [])];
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
  return [reader([feature("markupRegex")], op("raw"), op("re", "(?s)^(.*>)"), op("re-sub", dropped, " "), ...STRIP_TAGS)];
}
