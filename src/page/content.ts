import { memo } from "../dom/memo.ts";
import { blockText, isSilent, normalizeSpace, ownText } from "../dom/text.ts";
import { childElements, isStandIn, type Element, type Page } from "../dom/tree.ts";

const UNREAD_TAGS = new Set(["head", "svg", "select", "textarea", "dialog"]);

/** How many characters a reader sees in an element, not counting white space. */
interface Sizes {
  readonly all: number;
  /** Those that stand directly in it, and those in links. */
  readonly own: number;
  readonly linked: number;
}

const EMPTY: Sizes = { all: 0, own: 0, linked: 0 };

function isUnread(element: Element): boolean {
  return isSilent(element) || UNREAD_TAGS.has(element.tag);
}

function measure(element: Element, known: readonly Sizes[]): Sizes {
  let [all, own, linked] = [0, 0, 0];
  for (const child of element.children) {
    if (child.type === "text") own += child.data.replace(/\s+/g, "").length;
    const inner = (child.type === "element" && known[child.index]) || EMPTY;
    all += inner.all;
    linked += inner.linked;
  }
  all += own;
  return all === 0 || isUnread(element) ? EMPTY : { all, own, linked: element.tag === "a" ? all : linked };
}

/** By element index. */
const sizesOn = memo(({ elements }: Page): readonly Sizes[] => {
  const known = elements.map(() => EMPTY);
  for (const element of elements.toReversed()) known[element.index] = measure(element, known);
  return known;
});

function sizesOf(element: Element): Sizes {
  const known = sizesOn(element.page);
  return isStandIn(element) ? measure(element, known) : (known[element.index] ?? EMPTY);
}

/** How much text stands directly in an element. */
export function ownSize(element: Element): number {
  return sizesOf(element).own;
}

/** How much text a reader sees in an element. */
export function sizeOf(element: Element): number {
  return sizesOf(element).all;
}

export function hasText(element: Element): boolean {
  return sizeOf(element) > 0;
}

/** The part of an element's text that is in links, from 0 to 1. */
export function linkShare(element: Element): number {
  return sizesOf(element).linked / Math.max(1, sizeOf(element));
}

export function visibleChildren(element: Element): Element[] {
  return childElements(element).filter((child) => !isUnread(child));
}

export function childrenWithText(element: Element): Element[] {
  return childElements(element).filter(hasText);
}

/** The text as a reader sees it, on one line. */
export const lineOf: (element: Element) => string = memo((element) => normalizeSpace(blockText(element)));

/** The text that stands directly in an element, without the separators that its children leave behind. */
export function ownLine(element: Element): string {
  return normalizeSpace(ownText(element)).replace(/^(?:[|·•»–—,:-] )+|(?: [|·•»–—,-])+$/g, "");
}

/** Whether a text says anything, as a lone bullet or dash does not. */
export function isWorded(text: string): boolean {
  return /[\p{L}\p{N}★]/u.test(text);
}

export function isHeading({ tag }: Element): boolean {
  return /^h[1-6]$/.test(tag);
}

/** The element and the wrappers that hold no other text, from the inside out, short of `root`. */
export function withWrappers(element: Element, root?: Element): Element[] {
  const wraps = (above: Element): boolean => sizeOf(above) === sizeOf(element) && above.index > (root?.index ?? 0);
  const chain = [element];
  for (let above = element.parent; above?.parent && wraps(above); above = above.parent) chain.push(above);
  return chain;
}

/** The largest element that holds an element's text and no other, short of `root`. */
export function outermost(element: Element, root?: Element): Element {
  return withWrappers(element, root).at(-1) ?? element;
}

/** The smallest element that holds all of an element's text. */
export function innermost(element: Element): Element {
  let inner = element;
  for (let [only] = childrenWithText(inner); only && sizeOf(only) === sizeOf(element); [only] = childrenWithText(inner)) inner = only;
  return inner;
}

/** A test, in constant time, for whether an element lies within any of the given ones. */
export function withinAny(page: Page, roots: readonly Element[]): (element: Element) => boolean {
  const covered = new Uint8Array(page.elements.length);
  for (const root of roots) {
    const start = root.index + Number(isStandIn(root));
    if (!covered[start]) covered.fill(1, start, root.end);
  }
  return ({ index }) => covered[index] === 1;
}
