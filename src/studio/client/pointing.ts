import { signal, type Signal } from "@preact/signals";
import type { OfferView, Place } from "../protocol.ts";
import { post } from "./api.ts";
import type { PageFrame } from "./frame.ts";
import { filter, inTurn, preview, report, send, tab } from "./store.ts";

/** The menu of what can be done at a place. It opens at once and takes keys, though its offers come from the server. */
export interface Menu {
  readonly page: number;
  readonly place: Place;
  /** What it stands beside, in the window's coordinates. */
  readonly anchor: DOMRect;
  readonly offers: Signal<readonly OfferView[] | undefined>;
  /** The name for a new field, once the user has typed one. */
  readonly name: Signal<string | undefined>;
  /** The offer that Enter takes, once the user has moved to one. */
  readonly chosen: Signal<string | undefined>;
}

/** The page that is shown, once it has been built. */
export const frame: Signal<PageFrame | undefined> = signal();
/** The element under the pointer, or that the arrow keys have reached. */
export const cursor: Signal<Element | undefined> = signal();
export const menu: Signal<Menu | undefined> = signal();

export function focusPage(): void {
  frame.value?.document.defaultView?.focus();
}

/** An element's box in the studio's own window. */
export function boxOf(element: Element): DOMRect {
  const { x, y, width, height } = element.getBoundingClientRect();
  const outer = element.ownerDocument.defaultView?.frameElement?.getBoundingClientRect();
  return new DOMRect(x + (outer?.x ?? 0), y + (outer?.y ?? 0), width, height);
}

/** The offer that Enter takes: the one that the user moved to, else the likeliest. A typed name asks for a new field. */
export function currentOffer({ offers, name, chosen }: Menu): OfferView | undefined {
  const all = offers.value ?? [];
  return all.find(({ id }) => id === chosen.value) ?? all.find(({ kind }) => !name.value || kind === "start");
}

export function closeMenu(): void {
  menu.value = undefined;
  preview.value = { nodes: [] };
}

/** Takes an offer of the open menu. Before the offers are there, the server takes the likeliest. */
export function take(offer?: OfferView): void {
  if (!menu.value) return;
  const { page, place, name } = menu.value;
  // The results turn to a new field.
  if (typeof tab.value === "number" && !filter.value && (offer ?? currentOffer(menu.value))?.kind === "start") tab.value = undefined;
  send({ do: "take", place, offer: (offer ?? currentOffer(menu.value))?.id, name: name.value?.trim() || undefined }, "Learning", page);
  closeMenu();
}

/** Closes the menu because the user has gone on to something else. A name that was typed is not lost: its field is made. */
export function leaveMenu(): void {
  if (menu.value?.name.value?.trim()) take();
  else if (menu.value) closeMenu();
}

export function openMenu(page: number, place: Place, anchor: DOMRect): void {
  leaveMenu();
  const opened: Menu = { page, place, anchor, offers: signal(), name: signal(), chosen: signal() };
  menu.value = opened;
  inTurn("Looking", async () => {
    if (menu.peek() === opened) opened.offers.value = await post<OfferView[]>("offers", { page }, place);
  }).catch(report);
}

/** Opens the menu at an element of the page that is shown. A large element has it where the pointer is. */
export function openMenuAt(element: Element, { part, point }: { part?: string; point?: { x: number; y: number } } = {}): void {
  const node = frame.value?.id(element);
  if (!frame.value || node === undefined) return;
  const [box, own] = [boxOf(element), element.getBoundingClientRect()];
  const isLarge = box.height > 80 || box.width > 360;
  const anchor = point && isLarge ? new DOMRect(point.x + box.x - own.x - 16, point.y + box.y - own.y - 12, 32, 24) : box;
  cursor.value = element;
  openMenu(frame.value.page, { node, part }, anchor);
}

function moveCursor(element: Element | null | undefined): void {
  element?.scrollIntoView({ block: "nearest" });
  if (element) cursor.value = element;
}

/** Moves the cursor or opens the menu at it, and says whether the key was one of the page's. */
export function pressOnPage({ key }: KeyboardEvent): boolean {
  const at = cursor.value;
  if (key === "Enter" && at) openMenuAt(at);
  else if (key === "ArrowDown" || key === "ArrowUp") moveCursor(frame.value?.step(at, key === "ArrowDown" ? 1 : -1));
  else if (key === "ArrowLeft") moveCursor(at?.parentElement);
  else if (key === "ArrowRight") moveCursor([...(at?.children ?? [])].find((child) => child.checkVisibility()));
  else return false;
  return true;
}

function elementAround({ commonAncestorContainer: node }: Range): Element | null {
  return node.nodeType === Node.ELEMENT_NODE ? (node as Element) : node.parentElement;
}

function release(page: PageFrame, event: MouseEvent): void {
  if (event.button !== 0) return;
  const selection = page.document.getSelection();
  const range = selection?.toString().trim() ? selection.getRangeAt(0) : undefined;
  const [part, element] = range ? [range.toString().trim(), elementAround(range)] : [undefined, page.at(event.clientX, event.clientY)];
  selection?.removeAllRanges();
  // A scroll bar belongs to the root.
  if (!element || element === page.document.documentElement) return;
  if (event.detail === 1 || menu.value?.place.node !== page.id(element)) {
    // Two presses on different values may count as a double click, and a third press adds nothing to one.
    if (event.detail < 3 || element !== cursor.value) openMenuAt(element, { part, point: { x: event.clientX, y: event.clientY } });
    return;
  }
  // A double click takes the likeliest offer.
  take();
}

/** Makes the mouse work on a page. */
export function listenTo(page: PageFrame): void {
  const { document } = page;
  let last = "";
  document.addEventListener("mousemove", (event) => {
    // Scrolling under a resting mouse fires this too, and must not take the cursor from the keyboard.
    const place = `${event.screenX} ${event.screenY}`;
    if (place !== last && !menu.value) cursor.value = page.at(event.clientX, event.clientY);
    last = place;
  });
  document.addEventListener("mousedown", (event) => {
    // A double click would select text, and a control would open or take the keyboard.
    if (event.detail > 1 || (event.target as Element).closest("select, input, textarea, button")) event.preventDefault();
    document.getSelection()?.removeAllRanges();
    if (event.detail < 2) leaveMenu();
    focusPage();
  });
  document.addEventListener("mouseup", (event) => release(page, event));
  document.addEventListener("wheel", leaveMenu, { passive: true });
}
