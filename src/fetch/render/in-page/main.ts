// Runs in a rendered page, before the page's own scripts.
import type { PageTools } from "../page-tools.ts";

const attachShadow = Element.prototype.attachShadow;
// A closed root would hide what the page shows.
Element.prototype.attachShadow = function (init) {
  return attachShadow.call(this, { ...init, mode: "open" });
};

/** Every element, with those in shadow roots. */
function* elementsIn(root: ParentNode): Generator<Element> {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
  }
}

/** The children that a reader sees. A host's scripts stay, since they may hold its data. */
function shownChildren(node: Node): Node[] {
  if (node instanceof Element && node.shadowRoot) return [...node.shadowRoot.childNodes, ...node.querySelectorAll(":scope > script")];
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...node.childNodes];
}

/** Copies a node with each shadow root in its host's place, and each slot replaced by what fills it. */
function flattened(node: Node, target: Document): Node[] {
  if (node instanceof HTMLTemplateElement) return [target.importNode(node, true)];
  const children = shownChildren(node).flatMap((child) => flattened(child, target));
  if (node instanceof HTMLSlotElement) return children;
  const copy = target.importNode(node);
  for (const child of children) copy.appendChild(child);
  return [copy];
}

const tools: PageTools = {
  measure() {
    const elements = [...elementsIn(document)];
    const shadowed = elements.reduce((sum, { shadowRoot }) => sum + (shadowRoot?.textContent?.length ?? 0), 0);
    return { elements: elements.length, text: (document.body?.innerText.length ?? 0) + shadowed };
  },

  async scrollToEnd() {
    const scrolls = (element: Element): boolean =>
      element.scrollHeight > element.clientHeight &&
      (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));
    const panes = [...elementsIn(document)].filter(scrolls);
    // It goes a screen at a time from just above where it stood, since a page loads more only when its marker comes into view anew.
    const steps = panes.map(async (pane) => {
      const end = pane.scrollHeight;
      const step = Math.max(pane.clientHeight, (end - pane.scrollTop) / 20);
      for (let top = pane.scrollTop - step; top < end; top += step) {
        pane.scrollTo({ top, behavior: "instant" });
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      }
    });
    await Promise.all(steps);
  },

  markup() {
    const hasShadows = [...document.querySelectorAll("*")].some(({ shadowRoot }) => shadowRoot);
    // In a document without a window, a copy runs no constructor and loads nothing.
    const [root] = hasShadows
      ? flattened(document.documentElement, document.implementation.createHTMLDocument())
      : [document.documentElement];
    const doctype = document.compatMode === "BackCompat" ? "" : "<!DOCTYPE html>\n";
    return doctype + (root instanceof Element ? root.outerHTML : "");
  },
};

Object.defineProperty(window, "selbyTools", { value: tools });
