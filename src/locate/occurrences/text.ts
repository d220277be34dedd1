import { isInsideWord, squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { isBlock } from "../../dom/text.ts";
import { childElements, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { pieceAt, rangeOf, textIndex, textLength, type Piece } from "../../page/text-index.ts";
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
const MAX_PRICE_BOX = 100;
const MAX_SKIPPED_PIECES = 200;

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
  const onPath = new Set<Element>();
  for (const { owner } of kept) for (let step = owner; step !== holder && !onPath.has(step); step = step.parent!) onPath.add(step);
  return [holder, ...onPath].flatMap(childElements).filter((child) => !onPath.has(child) && textLength(child) > 0);
}

/** An element, and the wrappers round it that add no text. */
export function withSameText(element: Element, scope: Element): Element[] {
  const found = [element];
  const length = textLength(element);
  for (
    let above = element.parent;
    above?.parent && above.tag !== "body" && contains(scope, above) && textLength(above) === length;
    above = above.parent
  ) {
    found.push(above);
  }
  return found;
}

/** A sale price stands beside the struck-out one. The box round both is what holds the price when there is no sale. */
function besideStruck({ parent }: Element, scope: Element, kept: readonly Piece[]): Occurrence[] {
  const isPriceBox = parent && contains(scope, parent) && textLength(parent) <= MAX_PRICE_BOX;
  const removed = isPriceBox ? leftOut(parent, kept) : [];
  return isPriceBox && removed.some(isStruck) ? [{ element: parent, source: "pruned", removed, whole: true }] : [];
}

/** The same box, for a number. It is read with `text figures`, which leaves out what is struck. */
export function priceBoxAround({ element, source }: Occurrence, scope: Element): Occurrence[] {
  const own = withSameText(element, scope).at(-1) ?? element;
  const box = source === "text" && !isStruck(own) ? own.parent : undefined;
  const isPriceBox = box && contains(scope, box) && textLength(box) <= MAX_PRICE_BOX && childElements(box).some(isStruck);
  return isPriceBox ? [{ element: box, source: "text", whole: true }] : [];
}

function occurrencesOfRange(scope: Element, start: number, end: number): Occurrence[] {
  const { pieces } = textIndex(scope.page);
  const covered = pieces.slice(pieceAt(scope.page, start), pieceAt(scope.page, end - 1) + 1);
  const [first, last] = [covered[0], covered.at(-1)];
  if (!first || !last || cutsWord(first, start) || cutsWord(last, end)) return [];
  const holder = commonAncestor([first.owner, last.owner]);
  const whole = textLength(holder) === end - start;
  const inRun = !contains(scope, holder);
  const occurrences = (inRun ? [scope] : withSameText(holder, scope)).map((element): Occurrence => ({ element, source: "text", whole }));
  if (whole) return [...occurrences, ...besideStruck(occurrences.at(-1)?.element ?? holder, scope, covered)];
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

export function textOccurrences(scope: Element, pattern: string | RegExp): Occurrence[] {
  const [from, to] = rangeOf(scope);
  const text = textIndex(scope.page).text.slice(from, to);
  const occurrences: Occurrence[] = [];
  let parts = 0;
  for (let at = 0; at < text.length; at++) {
    if (typeof pattern !== "string") pattern.lastIndex = at;
    const match = typeof pattern === "string" ? undefined : pattern.exec(text);
    at = typeof pattern === "string" ? text.indexOf(pattern, at) : (match?.index ?? -1);
    if (at < 0) break;
    const length = typeof pattern === "string" ? pattern.length : match![0].length;
    const { start, end } = textIndex(scope.page).pieces[pieceAt(scope.page, from + at)]!;
    if (parts >= MAX_PARTS && (start !== from + at || end > from + at + length)) continue;
    const found = occurrencesOfRange(scope, from + at, from + at + length);
    if (found[0]?.whole === false) parts++;
    occurrences.push(...found);
  }
  return occurrences;
}

/** The value as a run of text nodes with others between them that the user left out. */
export function brokenOccurrences(scope: Element, wanted: string): Occurrence[] {
  const { pieces, text } = textIndex(scope.page);
  const [from, to] = rangeOf(scope);
  const occurrences: Occurrence[] = [];
  for (let first = pieceAt(scope.page, from); (pieces[first]?.end ?? Infinity) <= to && occurrences.length < 8; first++) {
    const kept: Piece[] = [];
    let [done, skipped] = [0, 0];
    for (let at = first; at < pieces.length && done < wanted.length && skipped <= (done === 0 ? 0 : MAX_SKIPPED_PIECES); at++) {
      const piece = pieces[at]!;
      if (wanted.startsWith(text.slice(piece.start, piece.end), done)) {
        kept.push(piece);
        done += piece.end - piece.start;
      } else skipped++;
    }
    const holder = done === wanted.length ? commonAncestor(kept.map(({ owner }) => owner)) : undefined;
    if (holder && contains(scope, holder)) {
      occurrences.push({ element: holder, source: "pruned", removed: leftOut(holder, kept), whole: true });
    }
  }
  return occurrences;
}
