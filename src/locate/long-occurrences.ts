import { sum } from "../common/collections.ts";
import { isMarkup, isSameValue, openingOf, squash } from "../dom/fold.ts";
import { parsePage } from "../dom/parse.ts";
import { isBlock, textOf } from "../dom/text.ts";
import { attribute, childElements, elementsWithin, type Element } from "../dom/tree.ts";
import { lineOf } from "../page/content.ts";
import { rangeOf, textIndex, textLength } from "../page/text-index.ts";
import { feature } from "../weights/features.ts";
import { textOccurrences, type Occurrence } from "./text-occurrences.ts";

const MARKDOWN = /\*\*\S|\]\(\S+\)|^ *(?:#{1,6}|[-*>]|\d+\.) \S|(?<!\w)[*_`]\S[^\n]*[*_`](?!\w)/m;
const PROSE_TAG = /^(?:p|h[2-6]|ul|ol|blockquote|pre|figure|table)$/;

function wholeTexts(scope: Element, text: string): Occurrence[] {
  const wanted = squash(text);
  return wanted === "" ? [] : textOccurrences(scope, wanted).filter(({ source, whole }) => source === "text" && whole);
}

function withoutMarkdown(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\]\([^)]*\)/g, "")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/^[|: -]+$|^ *```.*$/gm, "")
    .replace(/^ *(?:(?:#{1,6}|[-*>]|\d+\.) +)+/gm, "")
    .replace(/\\(.)|\\$|[*`|]|~~|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gmu, "$1");
}

/** The elements whose text starts with these words: the first paragraph, and the boxes round it that add only more prose. */
function openedElements(scope: Element, start: string, end: string): Occurrence[] {
  const [opening, closing] = [squash(start), squash(end)];
  const { text } = textIndex(scope.page);
  const fits = (element: Element): boolean => textLength(element) > opening.length && text.startsWith(opening, rangeOf(element)[0]);
  const opened =
    opening === "" ? [] : elementsWithin(scope).filter((element) => element.tag !== "body" && element.tag !== "html" && fits(element));
  const closes = (element: Element): boolean => text.slice(...rangeOf(element)).endsWith(closing);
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
    return prose.length > 1 && sum(prose, textLength) >= 0.7 * textLength(box);
  };
  const candidates = opened.filter((element) => closes(element) && (closing !== "" || isProse(element)));
  const longest = Math.max(...candidates.map(textLength));
  return candidates.map((element) => ({
    element,
    source: "text",
    whole: true,
    features: textLength(element) < longest ? [feature("firstParagraph")] : [],
  }));
}

/** The places of a value that the page does not spell as it was typed: opening words, HTML, Markdown, or a text with emoji. */
export function respeltOccurrences(scope: Element, value: string): Occurrence[] {
  const opening = openingOf(value);
  const find = (plain: (text: string) => string): Occurrence[] => {
    const whole = wholeTexts(scope, plain(value));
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
