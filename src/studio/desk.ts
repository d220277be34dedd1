import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import type { PageOptions } from "../input/pages.ts";
import { Draft } from "../workbench/draft.ts";
import { examplesFileOf, textIn, WorkFiles } from "../workbench/files.ts";
import { suggestionsFor, type Suggestion } from "../workbench/suggestions.ts";
import { Workbench } from "../workbench/workbench.ts";
import type { Saving } from "./protocol.ts";

/** The work on one schema: its workbench, its file and its draft. */
export class Desk {
  readonly bench: Workbench = new Workbench();
  readonly files: WorkFiles;
  #file: string | undefined;
  #draft: Draft;
  /** The text of an edit to the file that could not be taken in. */
  #conflict: string | undefined;
  readonly #suggestions = new WeakMap<Page, Promise<Suggestion[]>>();

  /** Without a file, `subject` is what the draft is kept under. */
  constructor(options: PageOptions, file: string | undefined, subject: string) {
    this.files = new WorkFiles(this.bench, options);
    this.#file = file;
    this.#draft = new Draft(this.bench, this.files, file === undefined ? subject : resolve(file));
  }

  /** The schema file that saving writes. */
  get file(): string | undefined {
    return this.#file;
  }

  get saving(): Saving {
    const { unsaved, result } = this.bench;
    if (this.#conflict !== undefined) return { state: "conflict", file: this.#file };
    const isRemoved = result.kdl !== "" && this.#file !== undefined && !existsSync(this.#file);
    if (unsaved || isRemoved) return { state: "unsaved", file: this.#file };
    return { state: result.kdl === "" ? "empty" : "saved", file: this.#file };
  }

  /** Takes up what is in the file, and then the draft. Gives what there is to say of them. */
  async resume(signal: AbortSignal): Promise<Diagnostic[]> {
    const file = this.#file;
    const isThere = file !== undefined && (existsSync(file) || this.files.hasMarks(examplesFileOf(file)));
    const { warnings = [] } = isThere ? await this.files.load(file, true, signal) : {};
    this.bench.forgetPast();
    return [...warnings, ...(await this.#draft.recover(signal))];
  }

  keepDraft(): Diagnostic | undefined {
    return this.#draft.keep();
  }

  save(file: string, force: boolean): Diagnostic[] {
    const warnings = this.files.save(file, force);
    this.#conflict = undefined;
    if (file !== this.#file) this.rename(file);
    return warnings;
  }

  /** Gives the work a file, under which its draft is kept from now on. */
  rename(file: string): void {
    this.#draft.discard();
    this.#file = file;
    this.#draft = new Draft(this.bench, this.files, resolve(file));
  }

  /** Goes back to what is in the file. */
  async revert(signal: AbortSignal): Promise<readonly Diagnostic[]> {
    if (this.#file === undefined) throw new SelbyError("request-invalid", "there is no file to go back to");
    const { warnings } = await this.files.load(this.#file, true, signal);
    this.#conflict = undefined;
    return warnings;
  }

  /** Takes in an edit that someone has made to the file. Gives what to tell the user, if there was one. */
  async noticeEdit(): Promise<Diagnostic | undefined> {
    const file = this.#file;
    if (file === undefined) return undefined;
    try {
      const text = this.files.isForeign(file) ? textIn(file) : undefined;
      if (text === this.#conflict) return undefined;
      this.#conflict = text;
      if (text !== undefined) await this.files.takeEdit(file);
      this.#conflict = undefined;
      return warning("schema-edited", `the file ${file} was edited outside the studio, and its changes are now shown here`);
    } catch (thrown) {
      if (!(thrown instanceof SelbyError)) throw thrown;
      const { message, line } = thrown.diagnostic;
      const hint = `${line === undefined ? "" : `Line ${line}: `}${message}.`;
      return warning("schema-edited", `the file ${file} was edited outside the studio, but the edit cannot be taken in`, { hint });
    }
  }

  /** What discovery finds on a page. It is worked out once. */
  suggestions(page: Page): Promise<Suggestion[]> {
    const found = this.#suggestions.get(page) ?? suggestionsFor(page, this.bench.work.pages);
    this.#suggestions.set(page, found);
    return found;
  }
}
