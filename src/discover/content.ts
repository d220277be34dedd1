import { memo } from "../dom/memo.ts";
import { blockText, isBlock, isSilent, normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, childElements, classNames, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { namesOf, splitWords } from "./words.ts";

const CONTROLS = new Set(["head", "svg", "select", "textarea", "dialog"]);
const FRAME_TAGS = new Set(["nav", "aside", "footer", "menu", "button", "label"]);
const FRAME_ROLES = /^(navigation|banner|contentinfo|complementary|menu|menubar|dialog|search)$/;
const FRAME_WORDS = new Set(
  `nav navbar navigation menu megamenu submenu dropdown sidebar footer masthead breadcrumb breadcrumbs pagination pager cookie cookies consent
   modal popup newsletter share sharing social related recommended recommendations similar upsell upsells facet facets filters`.split(/\s+/),
);

interface Measures {
  /** By element index: the characters that a reader sees, without white space. */
  readonly size: Uint32Array;
  /** Those of them that are in links. */
  readonly linked: Uint32Array;
}

function isUnseen(element: Element): boolean {
  return isSilent(element) || CONTROLS.has(element.tag);
}

export function ownSize(element: Element): number {
  return element.children.reduce((sum, child) => sum + (child.type === "text" ? child.data.replace(/\s+/g, "").length : 0), 0);
}

const measuresOf: (page: Page) => Measures = memo(({ elements }) => {
  const size = new Uint32Array(elements.length);
  const linked = new Uint32Array(elements.length);
  for (const element of elements.toReversed()) {
    const { index, parent } = element;
    size[index] = isUnseen(element) ? 0 : size[index]! + ownSize(element);
    if (element.tag === "a" || size[index] === 0) linked[index] = size[index];
    if (!parent?.parent) continue;
    size[parent.index]! += size[index];
    linked[parent.index]! += linked[index]!;
  }
  return { size, linked };
});

export function sizeOf(element: Element): number {
  if (isStandIn(element)) return childElements(element).reduce((sum, child) => sum + sizeOf(child), ownSize(element));
  return measuresOf(element.page).size[element.index] ?? 0;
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
  const chain = [element];
  for (let above = element.parent; above?.parent && sizeOf(above) === sizeOf(element) && above.index > (root?.index ?? 0); above = above.parent) chain.push(above);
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

/** Whether a reader never sees the element: it is for screen readers, or switched off by its own style. */
export function isHidden(element: Element): boolean {
  return classNames(element).some((name) => /^(sr-only|visually-?hidden|screen-reader-text)$/.test(name)) || /display:\s*none/i.test(attribute(element, "style") ?? "");
}

function looksLikeFrame(element: Element): boolean {
  if (FRAME_TAGS.has(element.tag) || FRAME_ROLES.test(attribute(element, "role") ?? "")) return true;
  const names = namesOf(element).map(splitWords).filter((words) => !words.some((word) => /^(no|has|with|without|tag|category)$/.test(word)));
  return isBlock(element) && names.flat().some((word) => FRAME_WORDS.has(word));
}

const frameOf: (page: Page) => Uint8Array = memo((page) => {
  const frame = new Uint8Array(page.elements.length);
  const unlinked = (element: Element): number => sizeOf(element) * (1 - linkShare(element));
  const landmarks = page.elements.filter(({ tag }) => tag === "main" || tag === "h1").slice(0, 4);
  for (const element of page.elements) {
    if (frame[element.index]) continue;
    // Layout wrappers carry names such as `has-sidebar`, and hold the content all the same.
    const holdsContent = (): boolean =>
      linkShare(element) < 0.7 && (unlinked(element) > 0.6 * unlinked(page.elements[0]!) + 200 || landmarks.some((landmark) => contains(element, landmark)));
    if (isUnseen(element) || (element.index > 0 && element.tag !== "body" && looksLikeFrame(element) && !holdsContent())) frame.fill(1, element.index, element.end);
  }
  return frame;
});

/** Whether an element is part of what a site puts round every page: menus, sidebars, footers and teasers. */
export function inFrame(element: Element): boolean {
  return frameOf(element.page)[element.index] === 1;
}
