import { memo } from "../../dom/memo.ts";
import type { Element, Page } from "../../dom/tree.ts";
import type { Axis } from "./syntax.ts";

/** A text, a comment or an attribute. Our tree gives them no parent and no place, and XPath needs both. */
export interface Leaf {
  readonly type: "text" | "comment" | "attribute";
  readonly name: string;
  readonly data: string;
  readonly parent: Element;
  /** The index of the first element that starts after it. */
  readonly before: number;
  /** Its place in its parent. Attributes count up from below zero. */
  readonly at: number;
}

export type XNode = Element | Leaf;

const childrenOf = memo((parent: Element): readonly XNode[] => {
  let before = parent.index + 1;
  return parent.children.map((child, at) => {
    if (child.type !== "element") return { type: child.type, name: "", data: child.data, parent, before, at };
    before = child.end;
    return child;
  });
});

const attributesOf = memo((parent: Element): readonly Leaf[] =>
  parent.attrs.map(({ prefix, name, value }, at) => ({
    type: "attribute",
    name: prefix ? `${prefix}:${name}` : name,
    data: value,
    parent,
    before: parent.index + 1,
    at: at - parent.attrs.length,
  })),
);

const placesIn = memo((parent: Element) => new Map(childrenOf(parent).map((child, at) => [child, at])));

export function inDocumentOrder(a: XNode, b: XNode): number {
  if (a.type === "element") return b.type === "element" ? a.index - b.index : -inDocumentOrder(b, a);
  if (b.type === "element") return a.before <= b.index ? -1 : 1;
  // Of two leaves between the same elements, the deeper one is in an element that has yet to close.
  return a.before - b.before || b.parent.index - a.parent.index || a.at - b.at;
}

export function rootOf(node: XNode): Element {
  let root = node.type === "element" ? node : node.parent;
  while (root.parent) root = root.parent;
  return root;
}

export function nameOf(node: XNode): string {
  if (node.type !== "element") return node.name;
  return node.tag.startsWith("#") ? "" : node.tag;
}

/** XPath's string value. Unlike the `text` operation, it includes what is in scripts and styles. */
export function stringOf(node: XNode): string {
  if (node.type !== "element") return node.data;
  let text = "";
  const pending = node.children.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.type === "text") text += next.data;
    else if (next.type === "element") for (const child of next.children.toReversed()) pending.push(child);
  }
  return text;
}

/** Walks an axis from a node, nearest first. With `elementsOnly` it may pass over the other nodes. */
type Walk = (node: XNode, elementsOnly: boolean) => Iterable<XNode>;

function* ancestors(node: XNode): Generator<XNode> {
  for (let above = node.parent; above; above = above.parent) yield above;
}

function* descendants(node: XNode, elementsOnly: boolean): Generator<XNode> {
  if (node.type !== "element") return;
  if (elementsOnly) return yield* node.page.elements.slice(node.index + 1, node.end);
  const pending = childrenOf(node).toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    if (next.type === "element") for (const child of childrenOf(next).toReversed()) pending.push(child);
  }
}

function* siblings(node: XNode, direction: 1 | -1): Generator<XNode> {
  if (node.type === "attribute" || !node.parent) return;
  const all = childrenOf(node.parent);
  let at = placesIn(node.parent).get(node) ?? NaN;
  for (let sibling = all[(at += direction)]; sibling; sibling = all[(at += direction)]) yield sibling;
}

function orSelf(walk: Walk): Walk {
  return function* (node, elementsOnly) {
    yield node;
    yield* walk(node, elementsOnly);
  };
}

const ancestorsOrSelf = orSelf(ancestors);
const descendantsOrSelf = orSelf(descendants);

function* following(node: XNode, elementsOnly: boolean): Generator<XNode> {
  for (const above of ancestorsOrSelf(node, elementsOnly)) {
    for (const sibling of siblings(above, 1)) yield* descendantsOrSelf(sibling, elementsOnly);
  }
}

function* preceding(node: XNode, elementsOnly: boolean): Generator<XNode> {
  for (const above of ancestorsOrSelf(node, elementsOnly)) {
    for (const sibling of siblings(above, -1)) yield* [...descendantsOrSelf(sibling, elementsOnly)].reverse();
  }
}

const impliesBodies = memo(
  (page: Page) => (page.source.match(/<tbody/gi)?.length ?? 0) < page.document.page.elements.filter(({ tag }) => tag === "tbody").length,
);

/** XPath is mostly written against lxml, whose parser adds no `tbody`. So `table/tr` reaches the rows in one that our parser added. */
export function childrenWithRows(node: XNode): readonly XNode[] {
  if (node.type !== "element") return [];
  if (node.tag !== "table" || !impliesBodies(node.page)) return childrenOf(node);
  const isImplied = (child: XNode): child is Element => child.type === "element" && child.tag === "tbody" && child.attrs.length === 0;
  return childrenOf(node).flatMap((child) => (isImplied(child) ? childrenOf(child) : child));
}

export const WALKS: Readonly<Record<Axis, Walk>> = {
  ancestor: ancestors,
  "ancestor-or-self": ancestorsOrSelf,
  attribute: (node) => (node.type === "element" ? attributesOf(node) : []),
  child: (node) => (node.type === "element" ? childrenOf(node) : []),
  descendant: descendants,
  "descendant-or-self": descendantsOrSelf,
  following,
  "following-sibling": (node) => siblings(node, 1),
  parent: ({ parent }) => (parent ? [parent] : []),
  preceding,
  "preceding-sibling": (node) => siblings(node, -1),
  self: (node) => [node],
};
