import { sum } from "../../common/collections.ts";
import { isMarkup, isSameValue, openingOf, squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { parsePage } from "../../dom/parse.ts";
import { isBlock, textOf } from "../../dom/text.ts";
import { attribute, childElements, classNames, elementsWithin, type Element } from "../../dom/tree.ts";
import { advertClasses, inBoilerplate } from "../../page/boilerplate.ts";
import { lineOf, linkShare } from "../../page/content.ts";
import { rangeOf, textIndex, textLength } from "../../page/text-index.ts";
import { feature } from "../../weights/features.ts";
import { textOccurrences, type Occurrence } from "./text.ts";

const MARKDOWN = /\*\*\S|\]\(\S+\)|^ *(?:#{1,6}|[-*>]|\d+\.) \S|(?<!\w)[*_`]\S[^\n]*[*_`](?!\w)/m;
const PROSE_TAG = /^(?:p|h[2-6]|ul|ol|blockquote|pre|figure|table)$/;

function withoutMarkdown(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\]\([^)]*\)/g, "")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/^[|: -]+$|^ *```.*$/gm, "")
    .replace(/^ *(?:(?:#{1,6}|[-*>]|\d+\.) +)+/gm, "")
    .replace(/\\(.)|\\$|[*`|]|~~|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gmu, "$1");
}

/** What a site puts among an article's paragraphs: a bar of share links, an advert, a sign-up form or a box of teasers. */
export const insertsIn: (box: Element) => Element[] = memo((box) => {
  const parts = childElements(box);
  if (parts.filter(({ tag }) => tag === "p").length < 2 || inBoilerplate(box)) return [];
  const isLinkBar = (part: Element): boolean => !PROSE_TAG.test(part.tag) && classNames(part).length > 0 && linkShare(part) > 0.8;
  return parts.filter((part) => textLength(part) > 0 && (inBoilerplate(part) || advertClasses(part).length > 0 || isLinkBar(part)));
});

/** An element's squashed text, without the inserts at its edges. */
function proseOf(box: Element): string {
  let [start, end] = rangeOf(box);
  const ranges = insertsIn(box).map(rangeOf);
  for (const [from, to] of ranges) if (from === start) start = to;
  for (const [from, to] of ranges.toReversed()) if (to === end) end = from;
  return textIndex(box.page).text.slice(start, end);
}

/** The elements whose text starts with these words: the first paragraph, and the boxes round it that add only more prose. */
function openedElements(scope: Element, start: string, end: string): Occurrence[] {
  const [opening, closing] = [squash(start), squash(end)];
  const fits = (element: Element): boolean => textLength(element) > opening.length && proseOf(element).startsWith(opening);
  const opened =
    opening === "" ? [] : elementsWithin(scope).filter((element) => element.tag !== "body" && element.tag !== "html" && fits(element));
  const isProse = (box: Element): boolean => {
    const parts = childElements(box).filter((child) => textLength(child) > 0);
    const inner = opened.find(({ parent }) => parent === box);
    if (inner && !isProse(inner)) return false;
    if (!inner || !isBlock(inner) || parts.length === 1) return true;
    const isLike = (part: Element): boolean =>
      PROSE_TAG.test(part.tag) || (part.tag === inner.tag && attribute(part, "class") === attribute(inner, "class"));
    // A line with a class of its own, such as a price or a date, is not the text's next paragraph.
    const prose = parts.filter(
      (part) => isLike(part) && (attribute(part, "class") ?? attribute(inner, "class")) === attribute(inner, "class"),
    );
    return prose.length > 1 && sum(prose, textLength) >= 0.7 * (textLength(box) - sum(insertsIn(box), textLength));
  };
  const candidates = opened.filter((element) => proseOf(element).endsWith(closing) && (closing !== "" || isProse(element)));
  const longest = Math.max(...candidates.map(textLength));
  return candidates.map((element) => ({
    element,
    source: insertsIn(element).length > 0 ? "article" : "text",
    removed: insertsIn(element),
    whole: true,
    features: textLength(element) < longest ? [feature("firstParagraph")] : [],
  }));
}

/** The places of a value that the page does not spell as it was typed: opening words, HTML, Markdown, or a text with emoji. */
export function respeltOccurrences(scope: Element, value: string): Occurrence[] {
  const opening = openingOf(value);
  const find = (plain: (text: string) => string): Occurrence[] => {
    const whole = textOccurrences(scope, squash(plain(value))).filter((found) => found.source === "text" && found.whole);
    const typedStart = value.slice(0, value.search(/\[?(?:\.\.\.|…)/));
    return whole.length > 0 || !opening ? whole : openedElements(scope, plain(typedStart), plain(opening.end));
  };
  const formatted = (occurrence: Occurrence): Occurrence => ({ ...occurrence, source: "formatted" });
  if (isMarkup(value)) return find((markup) => textOf(parsePage(markup).document)).map(formatted);
  const asText = find((text) =>
    text.replace(/\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier}|\ufe0f|:\w[\w+-]*:/gu, ""),
  );
  return asText.length === 0 && MARKDOWN.test(value) ? find(withoutMarkdown).map(formatted) : asText;
}

/** Words typed without an ellipsis may open a long text too. The test of equality decides whether they do. */
export function openedOccurrences(scope: Element, value: string): Occurrence[] {
  return openedElements(scope, value, "").filter(({ element }) => isSameValue(lineOf(element), value));
}
