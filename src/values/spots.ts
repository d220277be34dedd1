import { resolveLink } from "../dom/address.ts";
import { memo } from "../dom/memo.ts";
import { isBlock, normalizeSpace, textOf } from "../dom/text.ts";
import { childElements, commonAncestor, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { readDate } from "../schema/dates.ts";
import { isAbsoluteLink, isInsideWord, spellings, squash } from "./fold.ts";
import { Mark } from "./mark.ts";
import { numberPattern, unitOf } from "./numbers.ts";
import { pieceAt, rangeOf, textIndex, textLength, type Piece } from "./text-index.ts";

/** A place where a value seems to stand. A reader has yet to prove it. */
export interface Spot {
  readonly element: Element;
  /** `pruned` is the element's text without that of `removed`; `after` is the bare text that follows it. */
  readonly source: "text" | "pruned" | "after" | "attribute";
  readonly attribute?: string;
  readonly removed?: readonly Element[];
  /** Whether the value is all there is, or a part of something longer. */
  readonly whole: boolean;
  /** Whether it is a number without the unit that stands beside it. */
  readonly bare?: boolean;
}

export type Wanted = string | number | Mark;

export function valueOf(wanted: Wanted): string | number {
  return wanted instanceof Mark ? wanted.value : wanted;
}

export const DATE_ORDERS = [undefined, "dmy", "mdy", "ymd"] as const;

export function isIsoDate(value: string | number): value is string {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
}

/** A short value can stand in thousands of places. Examples are the first items, so the first places are kept. */
const MAX_PARTS = 300;
const MAX_ATTRIBUTE_LENGTH = 4000;
const MAX_UNIT_LENGTH = 12;
const MAX_DATE_LENGTH = 160;
const MAX_SKIPPED_PIECES = 200;

/** Whether a value that starts or ends here would cut a word or a number in two. */
function cutsWord(piece: Piece, place: number): boolean {
  if (place === piece.start || place === piece.end) return false;
  let seen = 0;
  for (const [word] of piece.raw.matchAll(/\S+/g)) {
    const squashed = squash(word);
    const offset = place - piece.start - seen;
    if (offset < squashed.length) return offset > 0 && isInsideWord(squashed, offset);
    seen += squashed.length;
  }
  return false;
}

/** The largest elements inside `holder` that have text, but none of the kept pieces. */
function leftOut(holder: Element, kept: readonly Piece[]): Element[] {
  const onPath = new Set<Element>();
  for (const { owner } of kept) for (let step = owner; step !== holder && !onPath.has(step); step = step.parent!) onPath.add(step);
  return [holder, ...onPath].flatMap(childElements).filter((child) => !onPath.has(child) && textLength(child) > 0);
}

/** An element, and the wrappers round it that add no text. */
function withWrappers(element: Element, scope: Element): Element[] {
  const found = [element];
  const length = textLength(element);
  for (
    let above = element.parent;
    above?.parent && above.tag !== "body" && contains(scope, above) && textLength(above) === length;
    above = above.parent
  )
    found.push(above);
  return found;
}

function spotsOfRange(scope: Element, start: number, end: number): Spot[] {
  const { pieces } = textIndex(scope.page);
  const [first, last] = [pieceAt(scope.page, start), pieceAt(scope.page, end - 1)];
  if (cutsWord(pieces[first]!, start) || cutsWord(pieces[last]!, end)) return [];
  const holder = commonAncestor([pieces[first]!.owner, pieces[last]!.owner]);
  const whole = textLength(holder) === end - start;
  const inRun = !contains(scope, holder);
  const spots = (inRun ? [scope] : withWrappers(holder, scope)).map((element): Spot => ({ element, source: "text", whole }));
  if (whole) return spots;
  const onPieces = pieces[first]!.start === start && pieces[last]!.end === end;
  const removed = inRun ? [] : leftOut(holder, pieces.slice(first, last + 1));
  if (removed.length > 0 && removed.length <= MAX_SKIPPED_PIECES)
    spots.push({ element: holder, source: "pruned", removed, whole: onPieces });
  let label =
    pieces[first]!.owner === holder
      ? pieces[first]!.after
      : childElements(holder).find((child) => contains(child, pieces[first]!.owner))?.previous;
  if (label && isBlock(label) && label.tag !== "br" && pieces[first]!.owner !== holder) label = undefined;
  if (label && contains(scope, label)) spots.push({ element: label, source: "after", whole: onPieces });
  return spots;
}

function textSpots(scope: Element, pattern: string | RegExp): Spot[] {
  const [from, to] = rangeOf(scope);
  const text = textIndex(scope.page).text.slice(from, to);
  const spots: Spot[] = [];
  let parts = 0;
  for (let at = 0; at < text.length; at++) {
    if (typeof pattern !== "string") pattern.lastIndex = at;
    const match = typeof pattern === "string" ? undefined : pattern.exec(text);
    at = typeof pattern === "string" ? text.indexOf(pattern, at) : (match?.index ?? -1);
    if (at < 0) break;
    const length = typeof pattern === "string" ? pattern.length : match![0].length;
    const { start, end } = textIndex(scope.page).pieces[pieceAt(scope.page, from + at)]!;
    if (parts >= MAX_PARTS && (start !== from + at || end > from + at + length)) continue;
    const found = spotsOfRange(scope, from + at, from + at + length);
    if (found[0]?.whole === false) parts++;
    spots.push(...found);
  }
  return spots;
}

/** The value as a run of text nodes with others between them that the user left out. */
function brokenSpots(scope: Element, wanted: string): Spot[] {
  const { pieces, text } = textIndex(scope.page);
  const [from, to] = rangeOf(scope);
  const spots: Spot[] = [];
  for (let first = pieceAt(scope.page, from); first < pieces.length && pieces[first]!.end <= to && spots.length < 8; first++) {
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
    if (holder && contains(scope, holder)) spots.push({ element: holder, source: "pruned", removed: leftOut(holder, kept), whole: true });
  }
  return spots;
}

function elementsOf(scope: Element): readonly Element[] {
  return scope.page.elements.slice(scope.index + Number(isStandIn(scope)), scope.end);
}

const squashedAttributes = memo((page: Page) =>
  page.elements.map(({ attrs }) => attrs.map(({ value }) => (value.length > MAX_ATTRIBUTE_LENGTH ? "" : squash(value)))),
);

function attributeSpots(scope: Element, test: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined): Spot[] {
  const squashed = squashedAttributes(scope.page);
  const spots: Spot[] = [];
  let parts = 0;
  for (const element of elementsOf(scope)) {
    element.attrs.forEach(({ name, value }, at) => {
      const fit = test(squashed[element.index]![at]!, value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS))
        spots.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
    });
  }
  return spots;
}

function stringSpots(scope: Element, value: string, site: string | undefined): Spot[] {
  const wanted = squash(value);
  if (wanted === "") return [];
  const address = isAbsoluteLink(value) ? new URL(value) : undefined;
  // Resolving every attribute would be slow; a link that leads there holds the address's last word.
  const lastWord =
    address &&
    (/[\w-]+(?=[^\w-]*$)/.exec((address.pathname + address.search + address.hash).replace(/%../g, " "))?.[0].toLowerCase() ?? "");
  const inAttributes = attributeSpots(scope, (squashed, raw, name) => {
    if (squashed === wanted) return "whole";
    if (lastWord !== undefined && squashed.includes(lastWord)) {
      if (raw !== "" && resolveLink(raw, scope.page, site) === address!.href && (name === "href" || /[/.]/.test(raw))) return "whole";
      if (/srcset$|^style$|^onclick$/.test(name) && lastWord !== "") return "part";
    }
    const at = squashed.indexOf(wanted);
    return at >= 0 && (wanted.length > 3 || (!isInsideWord(squashed, at) && !isInsideWord(squashed, at + wanted.length)))
      ? "part"
      : undefined;
  });
  const inText = textSpots(scope, wanted);
  return [...inText, ...(inText.length === 0 && !address ? brokenSpots(scope, wanted) : []), ...inAttributes];
}

/** A number whose unit stands in a neighbouring element is read with it, so that another unit is noticed. */
function withUnit(spot: Spot, scope: Element): Spot[] {
  const { element, source, whole } = spot;
  const outer = source === "text" && whole ? withWrappers(element, scope).at(-1)!.parent : undefined;
  if (!outer?.parent || !contains(scope, outer) || textLength(outer) > textLength(element) + MAX_UNIT_LENGTH) return [spot];
  const text = normalizeSpace(textOf(outer));
  const isMeasure = unitOf(text) !== undefined && text.match(/\d[\d.,]*/g)!.length === 1;
  return isMeasure
    ? [{ ...spot, bare: true }, ...withWrappers(outer, scope).map((box): Spot => ({ element: box, source, whole }))]
    : [spot];
}

function numberSpots(scope: Element, value: number): Spot[] {
  const pattern = numberPattern(value);
  const alone = new RegExp(`(?<![\\d.,])${pattern}(?!\\d)`);
  const inAttributes = attributeSpots(scope, (squashed, raw, name) => {
    if (squashed !== "" && Number(squashed) === value) return "whole";
    return /^(?:class|content|title|alt|aria-.*|data-.*|href|style)$/.test(name) && alone.test(raw) ? "part" : undefined;
  });
  return [...textSpots(scope, new RegExp(pattern, "g")).flatMap((spot) => withUnit(spot, scope)), ...inAttributes];
}

function dateSpots(scope: Element, iso: string): Spot[] {
  const day = String(Number(iso.slice(8)));
  const isDate = (text: string): boolean =>
    text.length <= MAX_DATE_LENGTH &&
    text.includes(day) &&
    text.includes(iso.slice(2, 4)) &&
    DATE_ORDERS.some((order) => readDate(text, order) === iso);
  const holders = elementsOf(scope).filter(
    (element) => textLength(element) >= 6 && textLength(element) <= MAX_DATE_LENGTH && isDate(normalizeSpace(textOf(element))),
  );
  const innermost = holders.filter((element, at) => !holders[at + 1] || !contains(element, holders[at + 1]!));
  const inText = innermost
    .flatMap((holder) => withWrappers(holder, scope))
    .map((element): Spot => ({ element, source: "text", whole: true }));
  const afterLabels = innermost.flatMap(childElements).map((element): Spot => ({ element, source: "after", whole: false }));
  return [...inText, ...afterLabels, ...attributeSpots(scope, (_, raw) => (isDate(raw) ? "whole" : undefined))];
}

/** A mark's value stands at its element, or at a wrapper or child with the same text. */
function markSpots(mark: Mark, scope: Element, site: string | undefined): Spot[] {
  const { element, attribute, value } = mark;
  if (!contains(scope, element)) return [];
  if (attribute !== undefined) return [{ element, source: "attribute", attribute, whole: true }];
  const spots = locate(value, element, site);
  const inText = spots.filter(({ source }) => source !== "attribute");
  const own = spots.filter((spot) => spot.element === element);
  const outer = own.some(({ source }) => source === "text") ? withWrappers(element, scope).slice(1) : [];
  return inText.length === 0
    ? own
    : [...inText, ...outer.map((wrapper): Spot => ({ element: wrapper, source: "text", whole: own[0]!.whole }))];
}

/** Every place in a scope, the scope itself included, where a value may stand. `site` resolves links that start with `/`. */
export function locate(wanted: Wanted, scope: Element, site?: string): Spot[] {
  if (wanted instanceof Mark) return wanted.element.page === scope.page ? markSpots(wanted, scope, site) : [];
  const spots =
    typeof wanted === "number" ? numberSpots(scope, wanted) : spellings(wanted).flatMap((spelling) => stringSpots(scope, spelling, site));
  const all = isIsoDate(wanted) ? [...spots, ...dateSpots(scope, wanted)] : spots;
  return [...new Map(all.map((spot) => [`${spot.element.index} ${spot.element.tag} ${spot.source} ${spot.attribute}`, spot])).values()];
}
