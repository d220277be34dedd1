export type Child = Node | string | false | undefined;
type Props = Readonly<Record<string, string | boolean | undefined | ((event: never) => unknown)>>;

/** Builds an element. Strings become text and never markup; a prop that is a function listens for the event of its name. */
export function h<K extends keyof HTMLElementTagNameMap>(tag: K, props: Props = {}, ...children: Child[]): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function present(children: readonly Child[]): (Node | string)[] {
  return children.filter((child) => child !== undefined && child !== false);
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export function byKey(key: string): HTMLElement | null {
  return document.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/** Replaces an element's content. The control with the same `data-key` keeps the focus, and what was being typed into it. */
export function fill(element: HTMLElement, ...children: Child[]): void {
  const old = element.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
  element.replaceChildren(...present(children));
  const twin = old?.dataset.key === undefined ? null : byKey(old.dataset.key);
  twin?.focus({ preventScroll: true });
  if (old instanceof HTMLInputElement && twin instanceof HTMLInputElement && old.type === "text") {
    if (old.value !== old.defaultValue) twin.value = old.value;
    twin.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

const ICONS = {
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  open: "M6 9l6 6 6-6",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 000 12h3",
  aim: "M12 2v5M12 17v5M2 12h5M17 12h5M19 12a7 7 0 11-14 0 7 7 0 0114 0",
  parent: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  help: "M9.5 9.5a2.5 2.5 0 114 2c-.9.6-1.5 1-1.5 2M12 17v.1M22 12a10 10 0 11-20 0 10 10 0 0120 0",
  plus: "M12 5v14M5 12h14",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
} as const;

export function icon(name: keyof typeof ICONS): SVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  return svg;
}

export function iconButton(name: keyof typeof ICONS, label: string, props: Props): HTMLButtonElement {
  return h("button", { class: "quiet", title: label, "aria-label": label, "data-key": label, ...props }, icon(name));
}

export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement | HTMLSelectElement).value;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
