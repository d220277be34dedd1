import type { html, Token } from "parse5";
import { memoByText } from "./memo.ts";

export interface Text {
  readonly type: "text" | "comment";
  readonly data: string;
}

/**
 * An element, or one of two stand-ins that hold elements but match no selector:
 * the document (`#document`) and a run of siblings (`#run`).
 */
export interface Element {
  readonly type: "element";
  /** As parse5 gives it: lower case, except in SVG. */
  readonly tag: string;
  readonly namespace: html.NS;
  readonly attrs: readonly Token.Attribute[];
  readonly children: readonly Node[];
  /** What a `template` holds. It is never searched. */
  readonly content: Element | undefined;
  /** In a revealed page: it hid its content, which is now its children and counts as text. */
  readonly isOpen?: true;
  readonly parent: Element | undefined;
  /** The neighbouring element siblings. */
  readonly previous: Element | undefined;
  readonly next: Element | undefined;
  /** The place among element siblings, from 1. */
  readonly position: number;
  /** The descendants are `page.elements` from `index + 1` up to, but not including, `end`. */
  readonly index: number;
  readonly end: number;
  readonly page: Page;
}

export type Node = Element | Text;

export interface Page {
  /** What the user called the page; it appears in messages. */
  readonly name: string;
  /** The address that the user gave, else the one that the page was downloaded or saved from. */
  readonly url: string | undefined;
  readonly source: string;
  /** The encoding that its bytes were in, by its name in the Encoding standard. */
  readonly encoding?: string;
  readonly quirks: boolean;
  readonly document: Element;
  /** Every element, in document order. */
  readonly elements: readonly Element[];
}

export type Writable<T> = { -readonly [K in keyof T]: T[K] };

export function isStandIn(element: Element): boolean {
  return element.tag[0] === "#";
}

/** The value of an attribute, named in lower case. */
export function attribute(element: Element, name: string): string | undefined {
  const inHtml = element.namespace === "http://www.w3.org/1999/xhtml";
  // This is the most called function of all, and until it is optimised an iterator would cost more than the search.
  for (let at = 0; at < element.attrs.length; at++) {
    const attr = element.attrs[at];
    if (attr && (inHtml ? attr.name : attr.name.toLowerCase()) === name) return attr.value;
  }
  return undefined;
}

const namesIn = memoByText((value): readonly string[] => value.match(/\S+/g) ?? []);

export function classNames(element: Element): readonly string[] {
  return namesIn(attribute(element, "class") ?? "");
}

export function childElements(element: Element): Element[] {
  return element.children.filter((child) => child.type === "element");
}

export function descendants(element: Element): Element[] {
  return element.page.elements.slice(element.index + 1, element.end);
}

/** A scope's descendants, after the scope itself unless it is a stand-in. */
export function elementsWithin(scope: Element): readonly Element[] {
  return scope.page.elements.slice(scope.index + Number(isStandIn(scope)), scope.end);
}

/** From the parent up to `html`. */
export function ancestors(element: Element): Element[] {
  const found: Element[] = [];
  for (let above = element.parent; above?.parent; above = above.parent) found.push(above);
  return found;
}

/** The element and its ancestors inside `scope`, outermost first. */
export function lineage(element: Element, scope: Element): Element[] {
  const line: Element[] = [];
  for (let step: Element | undefined = element; step && step.index > scope.index; step = step.parent) line.push(step);
  return line.reverse();
}

/** Whether `inner` is `outer` or lies inside it. */
export function contains(outer: Element, inner: Element): boolean {
  return outer === inner || (outer.index < inner.index && inner.index < outer.end);
}

/** Whether two elements, or runs of siblings, have an element in common. */
export function overlaps(one: Element, other: Element): boolean {
  return one.page === other.page && one.index < other.end && other.index < one.end;
}

/** The smallest element that contains all the given ones. */
export function commonAncestor(elements: readonly Element[]): Element {
  let common = elements[0]!;
  for (const element of elements) while (common.parent && !contains(common, element)) common = common.parent;
  return common;
}

/** Links an element's children to it and to each other, and gives the first. */
function linkChildren(parent: Element): Writable<Element> | undefined {
  let first: Writable<Element> | undefined;
  let last: Writable<Element> | undefined;
  for (const child of parent.children as readonly Writable<Node>[]) {
    if (child.type !== "element") continue;
    child.page = parent.page;
    child.parent = parent;
    child.previous = last;
    child.next = undefined;
    child.position = (last?.position ?? 0) + 1;
    if (last) last.next = child;
    else first = child;
    last = child;
  }
  return first;
}

/** Numbers and links the elements below `root`, and appends them to `elements`. */
export function indexTree(root: Writable<Element>, page: Page, elements: Element[]): void {
  root.page = page;
  root.index = elements.length - 1;
  let current = root;
  for (;;) {
    let next = linkChildren(current);
    while (!next) {
      current.end = elements.length;
      if (current === root || !current.parent) return;
      next = current.next;
      current = current.parent;
    }
    next.index = elements.push(next) - 1;
    current = next;
  }
}
