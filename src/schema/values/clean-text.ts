import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { isBlock, isSilent, normalizeSpace, textOf } from "../../dom/text.ts";
import { attribute, childElements, classNames, type Element, type Node } from "../../dom/tree.ts";
import { raise, RAISED_DIGITS } from "./characters.ts";

const FOOTNOTE_CLASS = /(?:^|[-_])(?:footnote|fn|note|ref|reference|cite|citation)s?(?:$|[-_])/i;
const BADGE_CLASS = /(?:^|[-_])(?:badge|pill|ribbon|sticker|lozenge)(?:$|[-_])|[a-z]Badge/;
/** Unlike a struck price, one with such a class may be the only price. */
const LIST_PRICE_CLASS =
  /(?:^|[-_])(?:msrp|rrp|uvp)(?:$|[-_])|(?:original|list|regular|retail)[-_]*price|price[-_]*(?:original|regular|retail)/i;
const SCREEN_READER_CLASS = /(?:^|[-_])(?:sr-only|visually-?hidden|screen-?reader)/i;
const CENTS_CLASS = /cents?\b|frac|decimal|minor|pence|penny/i;
const EMOJI = /^(?:\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier}|\u200d|\ufe0f)+$/u;
/** Soft hyphens and the other marks that only steer line breaks and direction. The joiners stay, since they change how letters look. */
const INVISIBLE_MARKS = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const MAX_LINE_LENGTH = 200;
const RAISED_CENTS = new RegExp(`\\d[${RAISED_DIGITS}]{2}`);
const CUT_END = / ?(?:\.\.\.?|…)$/;

/** A raised link or bracket, or a link named as a note. A bare raised digit may be a power, as in `m²`. */
function isFootnoteMark(element: Element): boolean {
  if (element.tag !== "sup" && element.tag !== "a" && element.tag !== "span") return false;
  const isNamed = classNames(element).some((name) => FOOTNOTE_CLASS.test(name)) || attribute(element, "role") === "doc-noteref";
  const isAnchor = (link: Element): boolean => link.tag === "a" && (attribute(link, "href") ?? "").startsWith("#");
  const isRaisedLink =
    element.tag === "sup" ? childElements(element).some(isAnchor) : isAnchor(element) && childElements(element)[0]?.tag === "sup";
  if (element.tag !== "sup" && !isNamed && !isRaisedLink) return false;
  const text = normalizeSpace(textOf(element));
  if (/^(?:\[[^\]]{1,20}\]|[†‡§]+)$/.test(text)) return true;
  // Outside a table, a bare star often belongs to the words, as in "Free*".
  if (/^\*+$/.test(text)) return isNamed || isRaisedLink || /^t[dh]$/.test(element.parent?.tag ?? "");
  return (isNamed || isRaisedLink) && /^\(?(?:\d{1,3}|[a-z])\)?$/.test(text);
}

export function isBadge(element: Element): boolean {
  return classNames(element).some((name) => BADGE_CLASS.test(name)) && textOf(element).trim().length <= 30;
}

/** Whether an element stands beside a value without being a part of it: a former price, a badge, or a label for screen readers. */
const isAside = memo((element: Element): boolean => {
  const names = classNames(element);
  const isSpokenLabel = names.some((name) => SCREEN_READER_CLASS.test(name)) && /^\D{0,24}$/.test(textOf(element).trim());
  return isStruck(element) || isBadge(element) || isSpokenLabel || names.some((name) => LIST_PRICE_CLASS.test(name));
});

/** The character, or the code such as `:wave:`, that a picture stands for. */
function emojiOf(element: Element): string | undefined {
  const alt = element.tag === "img" ? attribute(element, "alt")?.trim() : undefined;
  return alt !== undefined && (EMOJI.test(alt) || /^:\w[\w+-]*:$/.test(alt)) ? alt : undefined;
}

/** A text node, or the edge of a block, which has no owner. */
interface Piece {
  readonly text: string;
  readonly owner?: Element;
}

function piecesOf(root: Element, isLeftOut: (element: Element) => boolean): Piece[] {
  const pieces: Piece[] = [];
  const pending: (readonly [Node | undefined, Element])[] = root.children.map((child) => [child, root] as const).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, owner] = next;
    if (node === undefined) pieces.push({ text: " " });
    else if (node.type === "text") pieces.push({ text: node.data, owner });
    else if (node.type === "element" && !isSilent(node) && node.tag !== "svg" && !isLeftOut(node)) {
      const emoji = emojiOf(node);
      if (emoji !== undefined) pieces.push({ text: emoji, owner });
      if (isBlock(node)) {
        pieces.push({ text: " " });
        pending.push([undefined, node]);
      }
      for (const child of node.children.toReversed()) pending.push([child, node]);
    }
  }
  return pieces;
}

/** What is left out is put back where nothing else is left, as in a title that is all badge. A struck price never is. */
function keptPieces(element: Element, isEnough: RegExp): Piece[] {
  // In prose, struck words and the like are the writer's own.
  if (normalizeSpace(textOf(element)).length > MAX_LINE_LENGTH) return piecesOf(element, isFootnoteMark);
  const pieces = piecesOf(element, (inner) => isFootnoteMark(inner) || isAside(inner));
  return pieces.some(({ text }) => isEnough.test(text)) ? pieces : piecesOf(element, (inner) => isFootnoteMark(inner) || isStruck(inner));
}

function joined(pieces: readonly Piece[]): string {
  return normalizeSpace(
    pieces
      .map(({ text }) => text)
      .join("")
      .replace(INVISIBLE_MARKS, ""),
  );
}

/** The whole of a text that ends in an ellipsis, from a `title` or a like attribute on the element or close to it. */
function uncut(text: string, element: Element): string {
  const start = text.replace(CUT_END, "");
  if (start === text || start === "") return text;
  const near = [element, ...childElements(element), ...(element.parent ? [element.parent] : [])];
  const labels = near.flatMap(({ attrs }) => attrs.filter(({ name }) => /^(?:title|aria-label|alt|data-.*)$/.test(name)));
  return labels.map(({ value }) => normalizeSpace(value)).find((label) => label.startsWith(start) && label.length > start.length) ?? text;
}

/** An element's text on one line, without struck parts, badges, footnote marks and soft hyphens, with its emoji, and whole if the page cut it. */
export const cleanText: (element: Element) => string = memo((element) => {
  const isMoney = /\p{Sc}/u.test(textOf(element));
  // In a price, words such as "Price:" are not enough without its figures.
  const text = joined(keptPieces(element, isMoney ? /\p{N}/u : /\S/));
  return (isMoney ? withRaisedCents(element) : undefined) ?? uncut(text, element);
});

/** A price whose cents only their markup sets apart, as `$9⁹⁹`. Its plain text would say $999. */
export function withRaisedCents(element: Element): string | undefined {
  const text = textOf(element);
  return text.length <= MAX_LINE_LENGTH && !RAISED_CENTS.test(text) && RAISED_CENTS.test(figuresText(element))
    ? figuresText(element)
    : undefined;
}

function isRaised({ owner }: Piece): boolean {
  return owner !== undefined && (owner.tag === "sup" || owner.parent?.tag === "sup");
}

function mayBeCents(piece: Piece): boolean {
  const { owner } = piece;
  return owner !== undefined && (isRaised(piece) || /^(?:small|sub)$/.test(owner.tag) || CENTS_CLASS.test(attribute(owner, "class") ?? ""));
}

/**
 * An element's text for `to-number`. Markup often parts a price's figures: a mark in an element of its own is closed up
 * with its digits, and cents that have no mark become raised digits, so that `24` and `97` are not read as 2497.
 */
export const figuresText: (element: Element) => string = memo((element) => {
  let text = "";
  for (const piece of keptPieces(element, /\p{N}/u)) {
    const own = piece.text.replace(INVISIBLE_MARKS, "").trim();
    const [tail, sofar] = [text.slice(-8), text.slice(-40).trimEnd()];
    const [digits = ""] = /^\d+/.exec(own) ?? [];
    const touches = /\d$/.test(tail) && piece.text.startsWith(digits);
    const isSplit = /\d$/.test(sofar) && digits !== "" && (touches || mayBeCents(piece));
    if (/\d$/.test(sofar) && /^[.,](?:$|\d)/.test(own)) text = text.trimEnd() + own;
    else if (/\d[.,]$/.test(sofar) && /^\d\d(?!\d)/.test(own) && own.length <= 4) text = text.trimEnd() + own;
    else if (isSplit && (isRaised(piece) || /^\d\d(?![\d.,])/.test(own))) text = text.trimEnd() + raise(digits) + own.slice(digits.length);
    // Digits that merely touch, as in a price beside a count, are two numbers. Only a counter shows each digit by itself.
    else text += isSplit && (digits.length > 1 || own.length > 1) ? `; ${piece.text}` : piece.text;
  }
  return normalizeSpace(text);
});
