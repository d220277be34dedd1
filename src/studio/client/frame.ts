import type { ViewNode } from "../protocol.ts";

/** How the client lights up elements. The server strips these attributes from the page, so it cannot forge them. */
export type Light = "match" | "mark" | "rejected" | "record" | "suggested";

/** In OKLCH, so that all are equally bright. */
const HUES = [280, 160, 55, 345, 225, 110, 315, 190];

export function hueOf(place: number): number {
  return HUES[place % HUES.length]!;
}

// Outlines and inset shadows take no room, so lighting up never moves the page.
const LIGHTS = `
  * { cursor: crosshair !important; user-select: text !important; scroll-behavior: auto !important; transition: none !important; }
  :where(html) { background: white; }
  ${HUES.map((hue) => `[data-selby-match="${hue}"], [data-selby-mark="${hue}"] { --selby-hue: ${hue}; }`).join("\n")}
  [data-selby-record] { outline: 1px dashed oklch(0.6 0.08 280 / 0.8) !important; outline-offset: 2px !important; }
  [data-selby-match]:not(:has(> [data-selby-mark]:only-child), [data-selby-mark]) {
    outline: 1px solid oklch(0.62 0.16 var(--selby-hue) / 0.7) !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax oklch(0.7 0.16 var(--selby-hue) / 0.16) !important;
  }
  [data-selby-mark] {
    outline: 2px solid oklch(0.56 0.18 var(--selby-hue)) !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax oklch(0.7 0.16 var(--selby-hue) / 0.3) !important;
  }
  [data-selby-rejected] { outline: 2px dashed hsl(0 75% 50%) !important; text-decoration: line-through hsl(0 75% 50%) !important; }
  [data-selby-suggested] { outline: 2px dashed hsl(250 85% 60%) !important; box-shadow: inset 0 0 0 100vmax hsl(250 90% 60% / 0.14) !important; }
`;

/** A saved page in the sandboxed frame, with each of its elements tied to its index in the server's tree. */
export class PageFrame {
  readonly document: Document;
  readonly #elements = new Map<number, Element>();
  readonly #ids = new Map<Element, number>();

  private constructor(frame: HTMLIFrameElement, nodes: readonly ViewNode[]) {
    this.document = frame.contentDocument!;
    for (const node of nodes) this.#add(node);
    this.document.documentElement.replaceWith(this.#elements.get(0)!);
    const sheet = new (frame.contentWindow as Window & typeof globalThis).CSSStyleSheet();
    sheet.replaceSync(LIGHTS);
    this.document.adoptedStyleSheets = [sheet];
    for (const type of ["click", "auxclick", "submit", "dragstart"]) {
      this.document.addEventListener(type, (event) => event.preventDefault(), true);
    }
  }

  /** `address` is an empty document whose headers say what the page may load. */
  static async open(frame: HTMLIFrameElement, address: string, nodes: readonly ViewNode[]): Promise<PageFrame> {
    await new Promise((resolve) => {
      frame.addEventListener("load", resolve, { once: true });
      frame.contentWindow!.location.replace(new URL(address, location.href));
    });
    return new PageFrame(frame, nodes);
  }

  #add(node: ViewNode): void {
    const parent = this.#elements.get(node.parent);
    if ("text" in node) return parent?.append(node.text);
    const element = this.document.createElementNS(node.namespace, node.tag);
    for (const [name, value] of node.attributes) element.setAttribute(name, value);
    this.#elements.set(node.id, element);
    this.#ids.set(element, node.id);
    parent?.append(element);
  }

  element(id: number): Element | undefined {
    return this.#elements.get(id);
  }

  id(element: Element): number {
    return this.#ids.get(element)!;
  }

  /** The element under a point. A link that a style stretches over its whole card does not hide what lies beneath. */
  at(x: number, y: number): Element | undefined {
    const covers = (box: DOMRect): boolean => box.left - 1 <= x && x <= box.right + 1 && box.top - 1 <= y && y <= box.bottom + 1;
    const stack = this.document.elementsFromPoint(x, y);
    const found = stack.find((element) => [...element.getClientRects()].some(covers)) ?? stack[0];
    return found?.closest("svg") ?? found;
  }

  /** The next visible element that holds text of its own or is an image; without `from`, the first one on the screen. */
  step(from: Element | undefined, by: 1 | -1): Element | undefined {
    const all = [...this.#elements.values()];
    const showsValue = (element: Element): boolean => holdsValue(element) && element.checkVisibility();
    if (!from) return all.find((element) => showsValue(element) && element.getBoundingClientRect().top >= 0);
    const place = all.indexOf(from);
    return by > 0 ? all.slice(place + 1).find(showsValue) : all.slice(0, place).findLast(showsValue);
  }

  light(kind: Light, ids: readonly number[], hue = 0): void {
    for (const id of ids) this.#elements.get(id)?.setAttribute(`data-selby-${kind}`, String(hue));
  }

  unlight(...kinds: Light[]): void {
    for (const name of kinds.map((kind) => `data-selby-${kind}`)) {
      for (const element of this.document.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
    }
  }
}

function holdsValue(element: Element): boolean {
  return (
    element.localName === "img" ||
    [...element.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.textContent!.trim() !== "")
  );
}

/** An element as a selector would name it, for people. */
export function describe(element: Element): string {
  const id = element.getAttribute("id");
  return id ? `${element.localName}#${id}` : [element.localName, ...element.classList].slice(0, 2).join(".");
}
