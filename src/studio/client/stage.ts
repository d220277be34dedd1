import type { State, SuggestionView, ViewNode } from "../protocol.ts";
import { ask } from "./api.ts";
import { byId, byKey, fill, h } from "./dom.ts";
import { describe, PageFrame } from "./frame.ts";
import { intentOf, type Intent } from "./intent.ts";
import type { Store } from "./store.ts";

const MAX_CRUMBS = 7;
const CURSOR_HUES = { mark: 250, reject: 25 };

function elementAround({ commonAncestorContainer: node }: Range): Element | null {
  return node.nodeType === Node.ELEMENT_NODE ? (node as Element) : node.parentElement;
}

/** The saved page's side of the studio: the frame, the cursor on it, and what pointing does. */
export class Stage {
  readonly #store: Store;
  readonly #onKey: (event: KeyboardEvent) => void;
  #frame: PageFrame | undefined;
  #cursor: Element | undefined;
  #shift = false;

  constructor(store: Store, onKey: (event: KeyboardEvent) => void) {
    this.#store = store;
    this.#onKey = onKey;
    store.addEventListener("change", () => this.#paint());
    for (const id of ["styled", "remote"]) byId(id).addEventListener("change", () => this.show(store.screen.state.page));
  }

  show(page: number): void {
    const store = this.#store;
    if (store.screen.state.pages[page] === undefined) return;
    store.enqueue(async () => {
      const [styled, remote] = ["styled", "remote"].map((id) => byId<HTMLInputElement>(id).checked) as [boolean, boolean];
      const [state, nodes] = await Promise.all([ask<State>("state", { page }), ask<ViewNode[]>("view", { page, styled, remote })]);
      this.#frame = await PageFrame.open(byId("frame"), `${state.frames}${page}/?remote=${remote}`, nodes);
      this.#listen(this.#frame);
      this.#point(undefined);
      store.update({ state, suggestions: [] });
    });
    store.enqueue(async () => store.update({ suggestions: await ask<SuggestionView[]>("suggestions", { page }) }));
  }

  focus(): void {
    byId<HTMLIFrameElement>("frame").contentWindow!.focus();
  }

  /** Outlines elements for as long as the pointer is on a suggestion or a hit. */
  preview(ids: readonly number[]): void {
    this.#frame?.unlight("suggested");
    this.#frame?.light("suggested", ids);
    if (ids[0] !== undefined) this.#frame?.element(ids[0])?.scrollIntoView({ block: "nearest" });
  }

  /** Marks a value that was found by its text, where a click may not reach it. */
  markHit(node: number, attribute?: string): void {
    this.#store.enqueue(() => this.#mark({ node, attribute, name: this.#store.screen.aimed }));
  }

  /** Moves the cursor or acts on it, and says whether the key was one of the stage's. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const [frame, cursor] = [this.#frame, this.#cursor];
    if (key === "Enter" && cursor) this.#act(cursor, shiftKey);
    else if (key === "ArrowDown" || key === "ArrowUp") this.#reveal(frame?.step(cursor, key === "ArrowDown" ? 1 : -1));
    else if (key === "ArrowLeft") this.#reveal(cursor?.parentElement);
    else if (key === "ArrowRight") this.#reveal([...(cursor?.children ?? [])].find((child) => child.checkVisibility()));
    else return false;
    return true;
  }

  #listen(frame: PageFrame): void {
    const { document } = frame;
    let last = "";
    document.addEventListener("mousemove", (event) => {
      // Scrolling under a resting mouse fires this too, and must not take the cursor from the keyboard.
      const place = `${event.screenX} ${event.screenY}`;
      if (place === last) return;
      last = place;
      this.#shift = event.shiftKey;
      this.#point(frame.at(event.clientX, event.clientY));
    });
    document.addEventListener("mousedown", (event) => {
      // Shift would extend a selection, and a control would open or take the keyboard.
      if (event.shiftKey || (event.target as Element).closest("select, input, textarea, button")) event.preventDefault();
      document.getSelection()?.removeAllRanges();
      this.focus();
    });
    document.addEventListener("mouseup", (event) => this.#release(frame, event));
    document.addEventListener("scroll", () => this.#drawCursor(), true);
    document.addEventListener("keydown", this.#onKey);
    for (const type of ["keydown", "keyup"] as const) {
      document.addEventListener(type, (event) => {
        this.#shift = event.shiftKey;
        this.#drawCursor();
      });
    }
    document.defaultView!.addEventListener("resize", () => this.#drawCursor());
  }

  #release(frame: PageFrame, event: MouseEvent): void {
    const selection = frame.document.getSelection()!;
    const part = selection.toString() && selection.getRangeAt(0).toString().trim();
    const element = part ? elementAround(selection.getRangeAt(0)) : frame.at(event.clientX, event.clientY);
    selection.removeAllRanges();
    // The second click of a double click would take back the first. A scroll bar belongs to the root.
    if (event.button !== 0 || event.detail > 1 || !element || element === frame.document.documentElement) return;
    this.#act(element, event.shiftKey, part || undefined);
  }

  #intent(element: Element, forceNew: boolean, partial = false): Intent {
    const { state, aimed } = this.#store.screen;
    return intentOf(this.#frame!, state.groups, { element, aimed, forceNew, partial });
  }

  #act(element: Element, forceNew: boolean, part?: string): void {
    this.#store.enqueue(async () => {
      if (element.ownerDocument !== this.#frame?.document) return;
      const intent = this.#intent(element, forceNew, part !== undefined);
      const node = this.#frame.id(intent.element);
      if (intent.do === "mark") await this.#mark({ node, name: intent.name, part });
      else await this.#store.send({ do: "reject", node, name: intent.name! });
    });
  }

  async #mark(mark: { node: number; name?: string; part?: string; attribute?: string }): Promise<void> {
    const known = new Set(this.#store.fields.map(({ name }) => name));
    await this.#store.send({ do: "mark", ...mark });
    const added = this.#store.fields.find(({ name }) => !known.has(name));
    const input = added && (byKey(`name ${added.name}`) as HTMLInputElement);
    input?.focus();
    input?.select();
  }

  #reveal(element: Element | null | undefined): void {
    element?.scrollIntoView({ block: "nearest" });
    if (element) this.#point(element);
  }

  #point(element: Element | undefined): void {
    if (element && element === this.#cursor) return this.#drawCursor();
    this.#cursor = element;
    this.#drawCursor();
    const path: Element[] = [];
    for (let at: Element | null | undefined = element; at && path.length < MAX_CRUMBS; at = at.parentElement) path.unshift(at);
    const crumbs = path.map((at) => h("code", {}, describe(at)));
    fill(byId("crumbs"), ...(element ? crumbs : ["Click a value to mark it, or move through the page with the arrow keys."]));
  }

  #drawCursor(): void {
    const cursor = byId("cursor");
    cursor.hidden = !this.#cursor;
    if (!this.#cursor) return;
    const intent = this.#intent(this.#cursor, this.#shift);
    const { left, top, width, height } = intent.element.getBoundingClientRect();
    Object.assign(cursor.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    const hue = intent.do === "mark" && intent.name !== undefined ? this.#store.hue(intent.name) : CURSOR_HUES[intent.do];
    cursor.style.setProperty("--hue", String(hue));
    cursor.classList.toggle("below", top < 26);
    cursor.classList.toggle("leftward", left > byId("viewport").clientWidth - 220);
    fill(byId("cursor-label"), h("strong", {}, intent.label), describe(intent.element));
  }

  #paint(): void {
    const frame = this.#frame;
    if (!frame) return;
    frame.unlight("match", "mark", "rejected", "record", "suggested");
    for (const { records } of this.#store.screen.state.groups) frame.light("record", records?.matches ?? []);
    for (const { name, matches, marks, rejected } of this.#store.fields) {
      frame.light("match", matches, this.#store.hue(name));
      frame.light("mark", marks, this.#store.hue(name));
      frame.light("rejected", rejected);
    }
    this.#drawCursor();
  }
}
