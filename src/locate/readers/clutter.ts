import { groupBy } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import { attribute, childElements, classNames, type Element, type Page } from "../../dom/tree.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { lineOf } from "../../page/content.ts";
import { containsAny, MARKUP, means } from "../../lexicon/index.ts";
import { hasRole, tokenKind } from "../../page/names.ts";
import { rangeOf, textLength } from "../../page/text-index.ts";
import { op } from "../../schema/tree.ts";
import { cleanText, isBadge } from "../../schema/values/clean-text.ts";
import { isMoney } from "../../schema/values/number.ts";
import { classAtom } from "../../search/atom.ts";
import { selectFirst } from "../../selector/query.ts";
import { feature } from "../../weights/features.ts";
import { peersOf } from "./peers.ts";
import { reader, type ReadContext, type Reader } from "./reader.ts";

const MAX_BADGE_LENGTH = 30;
/** A longer text is no title, and what stands at its start is no badge. */
const MAX_TITLE_LENGTH = 300;
const CLEAN = reader([feature("cleanText")], op("text", "clean"));

/** A search page marks the words that were looked for, which are the same in every title and a part of it. */
function isHighlight(part: Element): boolean {
  return classNames(part).some((name) => name === "hl" || containsAny(name, MARKUP.highlight));
}

const isCluttered = memo((element: Element) => textLength(element) <= 20 * MAX_TITLE_LENGTH && cleanText(element) !== lineOf(element));
const hasSoftHyphens = memo((page: Page) => /\u00ad|&shy;|&#173;/.test(page.source));

/** A page that repeats a short text in a `title` does so because it cuts the long ones. */
function mayBeCut(element: Element): boolean {
  const near = [element, ...childElements(element).slice(0, 2)];
  return near.some((each) => normalizeSpace(attribute(each, "title") ?? "") === lineOf(element));
}

/** Whether `text clean` is known, or likely, to matter where the next record or page has an element like this one. */
function expectsClutter(element: Element, context: ReadContext): boolean {
  if (context.showsCutText) return false;
  const isPrice = textLength(element) <= MAX_BADGE_LENGTH && isMoney(lineOf(element));
  return isPrice || mayBeCut(element) || hasSoftHyphens(element.page) || peersOf(element, context).some(isCluttered);
}

/** The short children with which an element's text starts or ends, where it has more. */
const edgeChildren = memo((element: Element): Element[] =>
  childElements(element).filter((child) => {
    const [[start, end], [from, to]] = [rangeOf(element), rangeOf(child)];
    return (from === start) !== (to === end) && to > from && to - from <= MAX_BADGE_LENGTH && end - start <= MAX_TITLE_LENGTH;
  }),
);

function badgeSelector(badge: Element): string {
  const name = classNames(badge).find((each) => tokenKind(each) === "word") ?? classNames(badge)[0];
  return name === undefined ? badge.tag : classAtom(name).css;
}

/** Badges that have no telling class: parts that only some of the like elements have, with the same words in several. */
function badgeSelectors(element: Element, context: ReadContext): string[] {
  if (textLength(element) > MAX_TITLE_LENGTH || element.tag === "td" || (element.tag === "li" && classNames(element).length === 0)) {
    return [];
  }
  const parts = peersOf(element, context)
    .filter((peer) => peer.parent?.tag === element.parent?.tag && edgeChildren(peer).length > 0 && regionOf(peer) === regionOf(element))
    .flatMap(edgeChildren)
    .filter((part) => !isBadge(part) && !/^(?:a|mark|su[bp]|abbr)$/.test(part.tag) && !isHighlight(part));
  const areBadges = (alike: readonly Element[]): boolean => {
    const texts = alike.map(lineOf);
    const isStyled = alike.every(
      (part) => classNames(part).length > 0 || /^(?:span|small)$/.test(part.tag) || /^\[|:$|^[A-Z ]{5,}$/.test(lineOf(part)),
    );
    // Such a class may also name a part of the value, so it counts only where the example lacks that part.
    const isNamed = alike.every((part) => hasRole(part, MARKUP.maybeBadge));
    const isRepeated = isStyled && new Set(texts).size < texts.length;
    return texts.every((text) => /\p{L}{2}/u.test(text)) && (isNamed || isRepeated || texts.some((text) => means(text, "badge")));
  };
  return [...groupBy(parts, badgeSelector)].filter(([css, alike]) => areBadges(alike) && !selectFirst(element, css)).map(([css]) => css);
}

/** The readers that leave out of an element's text what other records show to be no part of the value. */
export function cleanSources(element: Element, context: ReadContext): Reader[] {
  const badges = badgeSelectors(element, context).slice(0, 3);
  const unbadged = reader([feature("badgeElsewhere")], op("css-remove", badges.join(", ")), ...CLEAN.ops);
  return [...(expectsClutter(element, context) ? [CLEAN] : []), ...(badges.length > 0 ? [unbadged] : [])];
}
