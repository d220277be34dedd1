import { EventEmitter } from "node:events";
import { existsSync, watchFile, type Stats } from "node:fs";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import type { PageOptions } from "../input/pages.ts";
import { WholeFile } from "../output/write.ts";
import { diagnosticsOf } from "../system/faults.ts";
import { stemOf } from "../workbench/files.ts";
import { requireSchema } from "../workbench/result.ts";
import { Desk } from "./desk.ts";
import type { State } from "./protocol.ts";

const WATCH_MS = 500;
const MAX_NEWS = 5;

export interface StudioOptions extends PageOptions {
  /** The schema to open, and to save in. */
  readonly output?: string;
}

/** The schema of the records' own pages lies beside that of the list. */
export function detailFileOf(file: string): string {
  return `${stemOf(file)}_details.kdl`;
}

/** All that the studio's tabs share. It emits `change` whenever they should look again. */
export class Studio extends EventEmitter<{ change: [] }> {
  readonly options: StudioOptions;
  /** The schema that the studio was started for, and that of its records' own pages. */
  readonly main: Desk;
  readonly detail: Desk;
  /** Whether pages are loaded in a browser: as the command was told, or as the user chose for the last address. */
  render: boolean;
  #revision = 0;
  #news: State["news"] = [];
  #turn: Promise<unknown> = Promise.resolve();
  readonly #ids = new WeakMap<Page, number>();
  #lastId = 0;
  readonly #watched = new Set<string>();

  private constructor(options: StudioOptions, subject: string) {
    super();
    this.setMaxListeners(0);
    this.options = options;
    this.render = options.render === true;
    this.main = new Desk(options, options.output, subject);
    this.detail = new Desk(options, options.output && detailFileOf(options.output), `${subject}\ndetails`);
  }

  /** Opens the pages, the schema and the draft. Throws at once if the schema could never be saved. */
  static async open(args: readonly string[], options: StudioOptions, signal: AbortSignal): Promise<Studio> {
    if (options.output !== undefined && !existsSync(options.output)) new WholeFile(options.output).check();
    const studio = new Studio(options, JSON.stringify([process.cwd(), args, options.pages]));
    if (args.length > 0 || options.pages !== undefined) await studio.main.files.open(args, signal, { pages: options.pages });
    for (const desk of studio.desks) studio.#tell(...(await desk.resume(signal)));
    studio.#watch();
    return studio;
  }

  get desks(): readonly Desk[] {
    return [this.main, this.detail];
  }

  get revision(): number {
    return this.#revision;
  }

  get news(): State["news"] {
    return this.#news;
  }

  /** A page keeps its id while others are opened and closed. */
  idOf(page: Page): number {
    const id = this.#ids.get(page) ?? this.#lastId++;
    this.#ids.set(page, id);
    return id;
  }

  /** The open page with an id, and the desk that has it. Without such a page, the first of the main desk. */
  find(id: number | undefined): { desk: Desk; page?: Page } {
    const all = this.desks.flatMap((desk) => desk.bench.work.pages.map((page) => ({ desk, page, id: this.idOf(page) })));
    return all.find((open) => open.id === id) ?? { desk: this.main, page: this.main.bench.work.pages[0] };
  }

  /** Runs a job when those before it are done, whichever tab they came from. */
  inTurn<T>(job: () => T | Promise<T>): Promise<T> {
    const done = this.#turn.then(job);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Runs a job that changes the work, keeps the draft, and tells the tabs. */
  change<T>(job: () => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.#noticeEdits();
      const before = this.desks.map(({ bench }) => [bench.now, bench.saved]);
      try {
        return await job();
      } finally {
        const changed = this.desks.filter(({ bench }, at) => bench.now !== before[at]?.[0] || bench.saved !== before[at][1]);
        if (changed.length > 0) this.#changed(changed);
      }
    });
  }

  /** Saves both schemas. The tab must have shown what is saved. */
  save({ revision, force, file = this.main.file }: { revision: number; force: boolean; file?: string }): Diagnostic[] {
    requireSchema(this.main.bench.result);
    if (file === undefined) throw new SelbyError("file-unnamed", "the schema has no file name yet");
    if (revision !== this.#revision) {
      throw new SelbyError("work-stale", "the work has just changed in another tab or in its file, so nothing was saved", {
        hint: "This tab now shows it. Look it over, and save again.",
      });
    }
    const warnings = this.main.save(file, force);
    if (this.detail.bench.result.kdl !== "") warnings.push(...this.detail.save(detailFileOf(file), force));
    else if (this.detail.file === undefined) this.detail.rename(detailFileOf(file));
    this.#watch();
    return warnings;
  }

  #tell(...diagnostics: readonly (Diagnostic | undefined)[]): void {
    for (const { code, level, message, hint } of diagnostics.flatMap((each) => each ?? [])) {
      const id = (this.#news.at(-1)?.id ?? 0) + 1;
      this.#news = [...this.#news, { id, code, level, message, hint }].slice(-MAX_NEWS);
    }
  }

  #changed(desks: readonly Desk[]): void {
    const fault = desks.map((desk) => desk.keepDraft()).find(Boolean);
    if (!this.#news.some(({ code }) => code === fault?.code)) this.#tell(fault);
    this.#revision++;
    this.emit("change");
  }

  async #noticeEdits(): Promise<void> {
    for (const desk of this.desks) {
      const notice = await desk.noticeEdit();
      this.#tell(notice);
      if (notice) this.#changed([desk]);
    }
  }

  /** Looks out for edits of the files, and for their removal, after which the work is no longer saved. */
  #watch(): void {
    const look = (now: Stats, before: Stats): void => {
      const job = (): Promise<void> | void => (now.isFile() || !before.isFile() ? this.#noticeEdits() : this.#changed([]));
      this.inTurn(job).catch((thrown: unknown) => this.#tell(...diagnosticsOf(thrown)));
    };
    for (const file of this.desks.flatMap((desk) => desk.file ?? [])) {
      if (!this.#watched.has(file)) watchFile(file, { interval: WATCH_MS, persistent: false }, look);
      this.#watched.add(file);
    }
  }
}
