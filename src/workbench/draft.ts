import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { writeWhole } from "../output/write.ts";
import { reasonOf } from "../system/reason.ts";
import { statePath } from "../system/state.ts";
import { textIn, type WorkFiles } from "./files.ts";
import { digest } from "./pages.ts";
import { parseWork } from "./saved.ts";
import type { Workbench } from "./workbench.ts";

/** `base` is the digest of the schema that the unsaved changes were made to. */
const stored = z.object({ kdl: z.string(), base: z.string(), work: z.unknown() });

/** Unsaved work, written after every step, so that the end of the command loses nothing. */
export class Draft {
  readonly #bench: Workbench;
  readonly #files: WorkFiles;
  readonly #folder: string;
  readonly #file: string;

  /** A command that is started with the same `subject` finds the draft again. */
  constructor(bench: Workbench, files: WorkFiles, subject: string) {
    this.#bench = bench;
    this.#files = files;
    this.#folder = statePath("drafts", digest(subject));
    this.#file = join(this.#folder, "draft.json");
  }

  #write(): void {
    const { work, result, saved } = this.#bench;
    // The pages may have been fetched with the user's session.
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const copies = join(this.#folder, "pages");
    this.#files.pages.copy(work.pages, copies);
    const draft = { kdl: result.kdl, base: digest(saved.result.kdl), work: this.#files.savedWork(this.#folder, copies) };
    writeWhole(this.#file, JSON.stringify(draft));
  }

  discard(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Writes the draft, or removes it if all is saved. Gives a warning if it cannot. */
  keep(): Diagnostic | undefined {
    try {
      if (this.#bench.unsaved) this.#write();
      else this.discard();
      return undefined;
    } catch (cause) {
      const why = cause instanceof SelbyError ? cause.message : reasonOf(cause);
      return warning("draft-unwritable", `no draft can be kept (${why})`, { hint: "Save before you leave." });
    }
  }

  /**
   * Takes up the draft, as a step that can be undone, and gives what there is to say. If the schema has been changed
   * since the draft was made, it stays as it is, and the draft is the step that redo takes.
   */
  async recover(signal?: AbortSignal): Promise<readonly Diagnostic[]> {
    try {
      const text = textIn(this.#file);
      if (text === undefined) return [];
      const { kdl, base, work } = stored.parse(JSON.parse(text));
      const { pages } = this.#bench.work;
      const { kdl: present } = this.#bench.result;
      const isOutdated = present !== "" && base !== digest(present);
      const { moment, warnings } = await this.#files.restored(parseWork(work, this.#file), kdl, this.#file, this.#bench.work, signal);
      this.#bench.goTo(await this.#files.withPages(moment, pages, signal));
      if (!isOutdated) {
        return [warning("draft-recovered", "your unsaved work from last time is back", { hint: "Undo discards it." }), ...warnings];
      }
      this.#bench.undo();
      const hint = "Redo brings the unsaved work back in its place. Any other change discards it.";
      return [warning("draft-recovered", "there is unsaved work from last time, but the schema has been changed since", { hint })];
    } catch (cause) {
      signal?.throwIfAborted();
      return [warning("work-invalid", `the draft ${this.#file} cannot be read (${reasonOf(cause)})`)];
    }
  }
}
