import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { FieldReport } from "../induce/types.ts";
import { adopted } from "./adoption.ts";
import { lessonOf } from "./examples.ts";
import { learn, revised } from "./learning.ts";
import { withMarks } from "./spots.ts";
import { NO_RESULT, resultOf, type Edit, type Moment, type Result } from "./result.ts";
import { NO_WORK, pathOf, requireKey, type Work } from "./work.ts";

/** Each earlier moment holds the results of every open page. */
const MAX_UNDOS = 200;

/** Makes an edit, and learns what it changes. Throws if that cannot be learnt. */
export async function advanced(from: Moment, edit: Edit, signal?: AbortSignal): Promise<Moment> {
  const work = edit(from);
  const { kdl, refusals } = await revised(from, work, signal);
  if (refusals[0]) throw refusals[0];
  const result = await resultOf(kdl, work, signal);
  signal?.throwIfAborted();
  return { work, result };
}

/** The moment that an edit leads to, with what could not be learnt left out, and a refusal for each such key. */
export async function attempt(from: Moment, work: Work, signal?: AbortSignal): Promise<Moment & { refusals: readonly SelbyError[] }> {
  const { kdl, refusals } = await revised(from, work, signal);
  return { ...(await adopted(work, kdl, signal)), refusals };
}

/** One interactive piece of work, with its history. A step that fails or is cancelled changes nothing. */
export class Workbench implements Moment {
  #now: Moment = { work: NO_WORK, result: NO_RESULT };
  #past: Moment[] = [];
  #undone: Moment[] = [];
  #saved: Moment = this.#now;

  get now(): Moment {
    return this.#now;
  }

  get work(): Work {
    return this.#now.work;
  }

  get result(): Result {
    return this.#now.result;
  }

  /** The moment that was last saved or loaded. */
  get saved(): Moment {
    return this.#saved;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Whether the fields differ from the saved ones. */
  get unsaved(): boolean {
    const [now, saved] = [this.work.keys, this.#saved.work.keys];
    return now !== saved && now.length + saved.length > 0;
  }

  noteSaved(moment: Moment = this.#now): void {
    this.#saved = moment;
  }

  /** Makes the present the start, so that undo does not close the pages that a command was started with. */
  forgetPast(): void {
    this.#past = [];
    this.#undone = [];
  }

  /** Goes on from another moment, as one step. */
  goTo({ work, result }: Moment): void {
    this.#past = [...this.#past.slice(1 - MAX_UNDOS), this.#now];
    this.#undone = [];
    this.#now = { work, result };
  }

  async apply(edit: Edit, signal?: AbortSignal): Promise<void> {
    this.goTo(await advanced(this.#now, edit, signal));
  }

  /** Makes an edit that adds several fields, and keeps those that can be learnt. Gives the refusals of the others. */
  async applyWhatFits(edit: Edit, signal?: AbortSignal): Promise<readonly SelbyError[]> {
    const { refusals, ...moment } = await attempt(this.#now, edit(this.#now), signal);
    signal?.throwIfAborted();
    if (refusals[0] && moment.result.kdl === this.result.kdl) throw refusals[0];
    this.goTo(moment);
    return refusals;
  }

  /** The candidates that the inducer has for a field, or for a list's records. Nothing changes. */
  async explain(id: number, signal?: AbortSignal): Promise<FieldReport | undefined> {
    const work = withMarks(this.#now, id);
    const located = requireKey(work, id);
    const lesson = lessonOf({ key: located.list ?? located.key, changed: new Set([id]), pages: work.pages, earlier: this.result });
    const { reports } = lesson.examples.length > 0 ? await learn(this.result.kdl, work, lesson, signal) : { reports: [] };
    return reports.find(({ path }) => path === pathOf(located));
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
