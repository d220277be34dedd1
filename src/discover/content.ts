import { sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { blockText, isSilent, normalizeSpace, ownText } from "../dom/text.ts";
import { childElements, isStandIn, type Element, type Page } from "../dom/tree.ts";

const CONTROLS = new Set(["head", "svg", "select", "textarea", "dialog"]);

interface Measures {
  /** By element index: the characters that a reader sees, without white space. */
  readonly size: Uint32Array;
  /** Those of them that stand directly in the element. */
  readonly own: Uint32Array;
  /** Those of them that are in links. */
  readonly linked: Uint32Array;
}

function isUnseen(element: Element): boolean {
  return isSilent(element) || CONTROLS.has(element.tag);
}

function countOwn(element: Element): number {
  return sum(element.children, (child) => (child.type === "text" ? child.data.replace(/\s+/g, "").length : 0));
}

const measuresOf: (page: Page) => Measures = memo(({ elements }) => {
  const size = new Uint32Array(elements.length);
  const own = Uint32Array.from(elements, (element) => (isUnseen(element) ? 0 : countOwn(element)));
  const linked = new Uint32Array(elements.length);
  for (const element of elements.toReversed()) {
    const { index, parent } = element;
    size[index] = isUnseen(element) ? 0 : size[index]! + own[index]!;
    if (element.tag === "a" || size[index] === 0) linked[index] = size[index];
    if (!parent?.parent) continue;
    size[parent.index]! += size[index];
    linked[parent.index]! += linked[index]!;
  }
  return { size, own, linked };
});

export function ownSize(element: Element): number {
  return isStandIn(element) ? countOwn(element) : measuresOf(element.page).own[element.index]!;
}

export function sizeOf(element: Element): number {
  if (isStandIn(element)) return sum(childElements(element), sizeOf) + ownSize(element);
  return measuresOf(element.page).size[element.index]!;
}

export function hasText(element: Element): boolean {
  return sizeOf(element) > 0;
}

/** The part of an element's text that is in links, from 0 to 1. */
export function linkShare(element: Element): number {
  return (measuresOf(element.page).linked[element.index] ?? 0) / Math.max(1, sizeOf(element));
}

export function visibleChildren(element: Element): Element[] {
  return childElements(element).filter((child) => !isUnseen(child));
}

/** The text as a reader sees it, on one line. */
export const lineOf: (element: Element) => string = memo((element) => normalizeSpace(blockText(element)));

/** The text that stands directly in an element, without the separators that its children leave behind. */
export function ownLine(element: Element): string {
  return normalizeSpace(ownText(element)).replace(/^(?:[|·•»–—,:-] )+|(?: [|·•»–—,-])+$/g, "");
}

/** The element and the wrappers that hold no other text, from the inside out, short of `root`. */
export function withWrappers(element: Element, root?: Element): Element[] {
  const wraps = (above: Element): boolean => sizeOf(above) === sizeOf(element) && above.index > (root?.index ?? 0);
  const chain = [element];
  for (let above = element.parent; above?.parent && wraps(above); above = above.parent) chain.push(above);
  return chain;
}

/** Whether an element lies within any of the given ones, in constant time. */
export function withinAny(page: Page, roots: readonly Element[]): (element: Element) => boolean {
  const covered = new Uint8Array(page.elements.length);
  for (const root of roots) {
    const start = root.index + Number(isStandIn(root));
    if (!covered[start]) covered.fill(1, start, root.end);
  }
  return ({ index }) => covered[index] === 1;
}
