import { isInsideWord, squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { isBlock } from "../../dom/text.ts";
import { childElements, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { piecesIn, rangeOf, squashedText, textLength, type Piece } from "../../page/text-index.ts";
import type { Feature } from "../../weights/features.ts";

/** A place where a value seems to stand. A reader has yet to prove it. */
export interface Occurrence {
  readonly element: Element;
  /**
   * `pruned` is the element's text without that of `removed`, and `after` the bare text that follows it. `chosen` is a form
   * control's choice, `formatted` the content as HTML or Markdown, and `icons` the number of filled icons. `article` is a long text
   * without its adverts and other inserts.
   */
  readonly source: "text" | "pruned" | "article" | "after" | "attribute" | "chosen" | "formatted" | "icons";
  readonly attribute?: string;
  readonly removed?: readonly Element[];
  /** Whether the value is all there is, or a part of something longer. */
  readonly whole: boolean;
  /** What speaks against this place, whatever reads it. */
  readonly features?: readonly Feature[];
}

/** A short value can stand inside thousands of longer texts, and only the first so many of those are kept. */
export const MAX_PARTS = 300;
const MAX_SKIPPED_PIECES = 200;
const MAX_BROKEN = 8;

/** Where a part of a text starts and ends. */
export type Place = readonly [number, number];

/** Each place of a text or of a global regex, also those that overlap. */
export function placesOf(text: string, pattern: string | RegExp): Place[] {
  const places: Place[] = [];
  if (typeof pattern === "string") {
    for (let at = text.indexOf(pattern); at >= 0 && pattern; at = text.indexOf(pattern, at + 1)) places.push([at, at + pattern.length]);
    return places;
  }
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    places.push([match.index, pattern.lastIndex]);
    pattern.lastIndex = match.index + 1;
  }
  return places;
}

/** For each character of a piece, its word. One piece may be a whole listing, in which a value stands thousands of times. */
const wordsIn = memo((piece: Piece) => {
  const words: { readonly text: string; readonly start: number }[] = [];
  for (const [raw] of piece.raw.matchAll(/\S+/g)) {
    const word = { text: squash(raw), start: words.length };
    for (let left = word.text.length; left > 0; left--) words.push(word);
  }
  return words;
});

/** Whether a value that starts or ends here would cut a word or a number in two. */
function cutsWord(piece: Piece, place: number): boolean {
  if (place === piece.start || place === piece.end) return false;
  const offset = place - piece.start;
  const word = wordsIn(piece)[offset];
  return word !== undefined && offset > word.start && isInsideWord(word.text, offset - word.start);
}

/** The largest elements inside `holder` that have text, but none of the kept pieces. */
function leftOut(holder: Element, kept: readonly Piece[]): Element[] {
  const onPath = new Set([holder]);
  for (const { owner } of kept) for (let step = owner; !onPath.has(step); step = step.parent ?? holder) onPath.add(step);
  return [...onPath].flatMap(childElements).filter((child) => !onPath.has(child) && textLength(child) > 0);
}

/** An element, and the wrappers round it that add no text. */
export function withSameText(element: Element, scope: Element): Element[] {
  const wraps = (above: Element): boolean => above.tag !== "body" && contains(scope, above) && textLength(above) === textLength(element);
  const found = [element];
  for (let above = element.parent; above?.parent && wraps(above); above = above.parent) found.push(above);
  return found;
}

function occurrencesAt(scope: Element, start: number, end: number): Occurrence[] {
  const covered = piecesIn(scope.page, start, end);
  const [first, last] = [covered[0], covered.at(-1)];
  if (!first || !last || cutsWord(first, start) || cutsWord(last, end)) return [];
  const holder = commonAncestor([first.owner, last.owner]);
  const whole = textLength(holder) === end - start;
  const inRun = !contains(scope, holder);
  const occurrences = (inRun ? [scope] : withSameText(holder, scope)).map((element): Occurrence => ({ element, source: "text", whole }));
  if (whole) return occurrences;
  const onPieces = first.start === start && last.end === end;
  const removed = inRun ? [] : leftOut(holder, covered);
  if (removed.length > 0 && removed.length <= MAX_SKIPPED_PIECES) {
    occurrences.push({ element: holder, source: "pruned", removed, whole: onPieces });
  }
  let label = first.owner === holder ? first.after : childElements(holder).find((child) => contains(child, first.owner))?.previous;
  if (label && isBlock(label) && label.tag !== "br" && first.owner !== holder) label = undefined;
  if (label && contains(scope, label)) occurrences.push({ element: label, source: "after", whole: onPieces });
  return occurrences;
}

/** The places of a squashed text or a regex in a scope's text, however the markup cuts them. */
export function textOccurrences(scope: Element, pattern: string | RegExp): Occurrence[] {
  const [from] = rangeOf(scope);
  let parts = 0;
  return placesOf(squashedText(scope), pattern).flatMap(([start, end]) => {
    const [first] = piecesIn(scope.page, from + start, from + end);
    if (parts >= MAX_PARTS && (first?.start !== from + start || first.end > from + end)) return [];
    const found = occurrencesAt(scope, from + start, from + end);
    if (found[0]?.whole === false) parts++;
    return found;
  });
}

/** The value as a run of text nodes with others between them that the user left out. */
export function brokenOccurrences(scope: Element, wanted: string): Occurrence[] {
  const pieces = piecesIn(scope.page, ...rangeOf(scope));
  const occurrences: Occurrence[] = [];
  for (let first = 0; first < pieces.length && occurrences.length < MAX_BROKEN; first++) {
    const kept: Piece[] = [];
    let [done, skipped] = [0, 0];
    for (let at = first; at < pieces.length && done < wanted.length && skipped <= (done === 0 ? 0 : MAX_SKIPPED_PIECES); at++) {
      const piece = pieces[at];
      if (piece && wanted.startsWith(piece.text, done)) {
        kept.push(piece);
        done += piece.text.length;
      } else skipped++;
    }
    const holder = done === wanted.length ? commonAncestor(kept.map(({ owner }) => owner)) : undefined;
    if (holder && contains(scope, holder)) {
      occurrences.push({ element: holder, source: "pruned", removed: leftOut(holder, kept), whole: true });
    }
  }
  return occurrences;
}
