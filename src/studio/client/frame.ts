import type { ViewNode } from "../protocol.ts";
import { HUES } from "./store.ts";

/** How the client lights up elements. The server strips these attributes from the page, so it cannot forge them. */
export type Light = "match" | "mark" | "rejected" | "record" | "suggested";

/** Stands in for an image that does not load, which would else have no size and so could not be clicked. */
const NO_IMAGE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="72" height="72" viewBox="0 0 24 24"><path d="M7 7h10v10H7zM7 15l3-3 2 2 2-3 3 4" fill="none" stroke="#8b93a3" stroke-width=".7" stroke-linejoin="round"/></svg>',
)}`;

// Outlines and inset shadows take no room, so lighting up never moves the page.
const LIGHTS = `
  * { cursor: pointer !important; user-select: text !important; scroll-behavior: auto !important; transition: none !important; }
  :where(html) { background: white; }
  img { opacity: 1 !important; pointer-events: auto !important; }
  img[data-selby-missing] { background: #e6e9ef !important; object-fit: scale-down !important; }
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
  /** The id of the page. */
  readonly page: number;
  readonly document: Document;
  readonly #elements = new Map<number, Element>();
  readonly #ids = new Map<Element, number>();

  private constructor(page: number, view: Window & typeof globalThis, nodes: readonly ViewNode[]) {
    this.page = page;
    this.document = view.document;
    for (const node of nodes) this.#add(node);
    this.document.documentElement.replaceWith(this.#elements.get(0) ?? "");
    const sheet = new view.CSSStyleSheet();
    sheet.replaceSync(LIGHTS);
    this.document.adoptedStyleSheets = [sheet];
    for (const type of ["click", "auxclick", "submit", "dragstart"]) {
      this.document.addEventListener(type, (event) => event.preventDefault(), true);
    }
  }

  /** `address` is an empty document whose headers say what the page may load. */
  static async open(frame: HTMLIFrameElement, page: number, address: string, nodes: readonly ViewNode[]): Promise<PageFrame> {
    const view = frame.contentWindow as Window & typeof globalThis;
    await new Promise((resolve) => {
      frame.addEventListener("load", resolve, { once: true });
      view.location.replace(new URL(address, location.href));
    });
    return new PageFrame(page, view, nodes);
  }

  #add(node: ViewNode): void {
    const parent = this.#elements.get(node.parent);
    if ("text" in node) return parent?.append(node.text);
    const element = this.document.createElementNS(node.namespace, node.tag);
    for (const [name, value] of node.attributes) element.setAttribute(name, value);
    if (node.tag === "img") showIfMissing(element as HTMLImageElement);
    this.#elements.set(node.id, element);
    this.#ids.set(element, node.id);
    parent?.append(element);
  }

  element(id: number): Element | undefined {
    return this.#elements.get(id);
  }

  id(element: Element): number | undefined {
    return this.#ids.get(element);
  }

  /** Scrolls to an element, unless it is in view. */
  reveal(id: number | undefined): void {
    const element = id === undefined ? undefined : this.#elements.get(id);
    const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
    if (top < 0 || bottom > (this.document.defaultView?.innerHeight ?? 0)) element?.scrollIntoView({ block: "center" });
  }

  /** The element under a point. A link that a style stretches over its whole card does not hide what lies beneath. */
  at(x: number, y: number): Element | undefined {
    const covers = (box: DOMRect): boolean => box.left - 1 <= x && x <= box.right + 1 && box.top - 1 <= y && y <= box.bottom + 1;
    const stack = this.document.elementsFromPoint(x, y);
    const boxed = stack.filter((element) => [...element.getClientRects()].some(covers));
    // Nor does an empty layer that lies over a picture.
    const found = boxed.find((element) => element.localName === "img" || element.textContent?.trim()) ?? stack[0];
    const drawing = boxed[0]?.closest("svg");
    return drawing ?? (found && boxed[0] && found.contains(boxed[0]) ? boxed[0] : found);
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

function showIfMissing(image: HTMLImageElement): void {
  const standIn = (): void => {
    image.setAttribute("data-selby-missing", "");
    image.src = NO_IMAGE;
  };
  if (!image.getAttribute("src")) return standIn();
  image.addEventListener("error", standIn, { once: true });
  // A lazy image starts as one dot, which a script that never runs here would replace.
  image.addEventListener("load", () => image.naturalWidth <= 1 && standIn(), { once: true });
}

function holdsValue(element: Element): boolean {
  return (
    element.localName === "img" || [...element.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.textContent?.trim())
  );
}

/** An element as a selector would name it, for people. */
export function describe(element: Element): string {
  const id = element.getAttribute("id");
  return id ? `${element.localName}#${id}` : [element.localName, ...element.classList].slice(0, 2).join(".");
}
