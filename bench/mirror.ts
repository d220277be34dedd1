import { JSDOM, type DomDocument, type DomNode } from "jsdom";
import type { Element, Page } from "../src/dom/tree.ts";
import { cssName } from "../src/selector/print.ts";

/** Names that the HTML parser accepts and the DOM's methods refuse. No selector generator could use them. */
const ODD_NAME = /^(?![a-z_][\w.:-]*$)/i;

function twinOf({ tag, namespace, attrs }: Element, document: DomDocument): DomNode {
  const name = ODD_NAME.test(tag) ? "odd-name" : tag;
  const twin = namespace.endsWith("xhtml") || name.includes(":") ? document.createElement(name) : document.createElementNS(namespace, name);
  for (const attr of attrs) if (!ODD_NAME.test(attr.name)) twin.setAttribute(attr.name, attr.value);
  return twin;
}

/**
 * Makes a page the global `document`, as code written for browsers expects, and gives each element's node in it.
 * The DOM is built from selby's tree, element by element, so no second parser can make the two differ.
 */
export function mirror(page: Page): Map<Element, DomNode> {
  const { document, Node, NodeList, HTMLCollection } = new JSDOM(page.quirks ? "" : "<!doctype html>").window;
  Object.assign(globalThis, { document, Node, NodeList, HTMLCollection, CSS: { escape: cssName } });
  const twins = new Map(page.elements.map((element) => [element, twinOf(element, document)]));
  for (const [{ children }, twin] of [...twins].reverse()) {
    for (const child of children) if (child.type !== "comment") twin.append(child.type === "element" ? twins.get(child)! : child.data);
  }
  document.documentElement.remove();
  document.append(twins.get(page.elements[0]!)!);
  return twins;
}
