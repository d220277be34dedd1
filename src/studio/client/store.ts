import type { FieldView, State, Step, SuggestionView } from "../protocol.ts";
import { ask, Refusal } from "./api.ts";
import { byId, fill, h } from "./dom.ts";
import { hueOf } from "./frame.ts";

/** What the client shows: the server's state, and the choices that are the screen's alone. */
export interface Screen {
  readonly state: State;
  readonly suggestions: readonly SuggestionView[];
  readonly tab: "results" | "schema";
  /** The field that takes every click. */
  readonly aimed?: string;
  /** The field or list whose details are open. */
  readonly expanded?: string;
}

let toastTimer: number | undefined;

export function toast(message: string, hint?: string, kind: "note" | "error" = "note"): void {
  const box = byId("toast");
  fill(box, h("div", { class: kind }, h("strong", {}, message), hint !== undefined && h("span", {}, hint)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), kind === "error" ? 7000 : 2500);
}

export class Store extends EventTarget {
  screen: Screen;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(state: State) {
    super();
    this.screen = { state, suggestions: [], tab: "results" };
  }

  get fields(): FieldView[] {
    return this.screen.state.groups.flatMap(({ fields }) => fields);
  }

  hue(name: string): number {
    const place = this.fields.findIndex((field) => field.name === name);
    return hueOf(Math.max(0, place));
  }

  update(change: Partial<Screen>): void {
    this.screen = { ...this.screen, ...change };
    if (!this.fields.some(({ name }) => name === this.screen.aimed)) this.screen = { ...this.screen, aimed: undefined };
    this.dispatchEvent(new Event("change"));
  }

  /** Runs jobs one at a time, in the order of the user's actions, so that each sees what the one before it left. */
  enqueue(job: () => Promise<unknown>): void {
    this.#setWaiting(1);
    this.#queue = this.#queue
      .then(job)
      .catch((cause: unknown) => {
        toast(cause instanceof Error ? cause.message : String(cause), cause instanceof Refusal ? cause.problem.hint : undefined, "error");
        // A control may still show the change that was refused.
        this.update({});
      })
      .finally(() => this.#setWaiting(-1));
  }

  #setWaiting(by: number): void {
    this.#waiting += by;
    document.body.ariaBusy = String(this.#waiting > 0);
  }

  /** Sends a step at once. Only a job in the queue may call this. */
  async send(step: Step): Promise<void> {
    const state = await ask<State>("step", { page: this.screen.state.page }, step);
    const follow = (name?: string): string | undefined => (step.do === "rename" && step.name === name ? step.to : name);
    this.update({ state, aimed: follow(this.screen.aimed), expanded: follow(this.screen.expanded) });
  }

  step(step: Step): void {
    this.enqueue(() => this.send(step));
  }
}
