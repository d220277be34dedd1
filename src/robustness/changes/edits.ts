import { draft, type Draft } from "../../dom/adapter.ts";
import { outerHtml } from "../../dom/html.ts";
import { indexTree, type Element, type Node, type Page } from "../../dom/tree.ts";

/** What is to differ in a copy of a page. Every edit names the page's own elements, so any number of changes add up. */
export class Edits {
  readonly tags = new Map<Element, string>();
  /** `undefined` removes the attribute. */
  readonly attributes = new Map<Element, Map<string, string | undefined>>();
  /** An empty element to put round it. */
  readonly wrappers = new Map<Element, Draft>();
  /** New elements to put before it. */
  readonly inserted = new Map<Element, Draft[]>();
  /** Its children, in their new order. */
  readonly orders = new Map<Element, readonly Node[]>();
  /** What stands in its place, if anything. */
  readonly removed = new Map<Element, Draft | undefined>();

  get count(): number {
    return this.tags.size + this.attributes.size + this.wrappers.size + this.inserted.size + this.orders.size + this.removed.size;
  }

  setAttribute(element: Element, name: string, value: string | undefined): void {
    this.attributes.set(element, (this.attributes.get(element) ?? new Map<string, string | undefined>()).set(name, value));
  }
}

export interface ChangedPage {
  readonly page: Page;
  /** From each element of the old page that is still there, to itself on the new one. */
  readonly twins: ReadonlyMap<Element, Element>;
}

/** A new element, for a change to insert. */
export function make(tag: string, attributes: Readonly<Record<string, string>> = {}, ...children: (Draft | string)[]): Draft {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  const element = draft(tag, undefined, attrs);
  element.children = children.map((child) => (typeof child === "string" ? { type: "text", data: child, parent: element } : child));
  return element;
}

function twinOf(element: Element, { tags, attributes }: Edits): Draft {
  const values = attributes.get(element);
  const attrs = element.attrs.flatMap((attr) => {
    const value = values?.has(attr.name) ? values.get(attr.name) : attr.value;
    return value === undefined ? [] : { ...attr, value };
  });
  return { ...draft(tags.get(element) ?? element.tag, element.namespace, attrs), content: element.content as Draft | undefined };
}

/** Builds the changed page from the old tree, not from HTML: that is how each element is known again. */
export function applyEdits(old: Page, edits: Edits): ChangedPage {
  const document = draft("#document");
  const twins = new Map<Element, Draft>([[old.document, document]]);
  const place = (node: Node): Node[] => {
    if (node.type !== "element") return [node];
    const before = edits.inserted.get(node) ?? [];
    if (edits.removed.has(node)) return [...before, edits.removed.get(node) ?? []].flat();
    const twin = twinOf(node, edits);
    twins.set(node, twin);
    const wrapper = edits.wrappers.get(node);
    return [...before, wrapper ? { ...wrapper, children: [twin] } : twin];
  };
  // The map grows while it is walked, a level at a time.
  for (const [element, twin] of twins) twin.children = (edits.orders.get(element) ?? element.children).flatMap(place) as Draft["children"];

  const elements: Element[] = [];
  let source: string | undefined;
  const page: Page = {
    ...old,
    document,
    elements,
    get source(): string {
      return (source ??= (old.quirks ? "" : "<!DOCTYPE html>") + outerHtml(document));
    },
  };
  indexTree(document, page, elements);
  return { page, twins };
}
