import { SelbyError } from "../diagnostics/diagnostic.ts";
import { matchesOf, NOTHING, resultOf, type Result } from "./result.ts";
import type { Edit, Group, Work } from "./work.ts";

interface Moment {
  readonly work: Work;
  readonly result: Result;
}

/** One interactive piece of work, with its history. A step that fails or is cancelled changes nothing. */
export class Workbench {
  #now: Moment = { work: { pages: [], groups: [] }, result: NOTHING };
  #past: Moment[] = [];
  #undone: Moment[] = [];
  #saved: readonly Group[] = [];

  get work(): Work {
    return this.#now.work;
  }

  get result(): Result {
    return this.#now.result;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Whether leaving now would lose marks. */
  get unsaved(): boolean {
    return this.work.groups !== this.#saved && this.work.groups.length > 0;
  }

  noteSaved(): void {
    this.#saved = this.work.groups;
  }

  /** Makes the present the start, so that undo does not close the pages that a command was started with. */
  forgetPast(): void {
    this.#past = [];
  }

  async apply(edit: Edit, signal?: AbortSignal): Promise<void> {
    const work = edit(this.work, matchesOf(this.work, this.result));
    const result = await resultOf(work, signal);
    signal?.throwIfAborted();
    this.#past.push(this.#now);
    this.#undone = [];
    this.#now = { work, result };
  }

  undo(): void {
    this.#travel(this.#past, this.#undone, "undo");
  }

  redo(): void {
    this.#travel(this.#undone, this.#past, "redo");
  }

  #travel(from: Moment[], to: Moment[], verb: string): void {
    const moment = from.pop();
    if (!moment) throw new SelbyError("history-empty", `there is nothing to ${verb}`);
    to.push(this.#now);
    this.#now = moment;
  }
}
