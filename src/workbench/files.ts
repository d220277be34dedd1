import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { counted } from "../common/words.ts";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import type { PageOptions, PageRef } from "../input/pages.ts";
import { fileLoader } from "../input/schema-file.ts";
import { replaceWith } from "../output/replace.ts";
import { WholeFile } from "../output/write.ts";
import { isRecord, type Json } from "../schema/tree.ts";
import { parseJsonValues } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { readFileBytes, textOfFile } from "../system/read.ts";
import { adopted } from "./adoption.ts";
import { open } from "./edits.ts";
import { revised } from "./learning.ts";
import { digest, PageStore } from "./pages.ts";
import { requireSchema, resultOf, type Moment } from "./result.ts";
import { entriesOn, parseWork, Restoration, savedKeys, savedWork, WORK_VERSION, type SavedWork } from "./saved.ts";
import { allKeys, NO_WORK, type Work } from "./work.ts";
import { attempt, type Workbench } from "./workbench.ts";

export function stemOf(file: string): string {
  return file.replace(/\.(kdl|examples\.json)$/i, "");
}

export function examplesFileOf(schemaFile: string): string {
  return `${stemOf(schemaFile)}.examples.json`;
}

/** A file's text, or nothing if there is no such file. */
export function textIn(file: string): string | undefined {
  return existsSync(file) ? textOfFile(file, readFileBytes(file, { bytes: LIMITS.entriesBytes, code: "limit-file-size" })) : undefined;
}

/** A file of examples: the saved work in it, and the entries that did not come from that work as it was saved. */
function readExamples(file: string): { saved?: SavedWork; own: readonly Json[] } {
  const [first, ...rest] = existsSync(file) ? parseJsonValues(textIn(file) ?? "", file).map(({ value }) => value) : [];
  if (!isRecord(first) || first.work === undefined) return { own: first === undefined ? [] : [first, ...rest] };
  const { work, ...entry } = first;
  const [saved, entries] = [parseWork(work, file), [entry, ...rest]];
  // Once the entries have been edited, they are all the user's.
  return { saved, own: digest(JSON.stringify(entries)) === saved.entries ? entries.slice(0, saved.kept ?? 0) : entries };
}

/** A workbench's dealings with the disk: opening pages, saving, and opening a schema with what was saved beside it. */
export class WorkFiles {
  readonly pages: PageStore;
  readonly #bench: Workbench;
  /** By path, the digest of a text that this work read or wrote. Nothing else is replaced without asking. */
  readonly #known = new Map<string, string>();
  /** By the path of a file of examples, the entries in it that the user wrote. */
  readonly #kept = new Map<string, readonly Json[]>();

  constructor(bench: Workbench, options: PageOptions) {
    this.#bench = bench;
    this.pages = new PageStore(options);
  }

  async #opened(named: readonly Page[], signal: AbortSignal): Promise<readonly Page[]> {
    const fresh = [...new Set(named)].filter((page) => !this.#bench.work.pages.includes(page));
    if (fresh.length > 0) await this.#bench.apply(open(fresh), signal);
    return named;
  }

  /** Opens the pages that PAGE arguments name, except those that are open already, and gives all that they name. */
  async open(args: readonly string[], signal: AbortSignal, options: PageOptions = {}): Promise<readonly Page[]> {
    return this.#opened(await this.pages.named(args, this.#bench.work.pages, options, signal), signal);
  }

  /** As `open`, for pages that are listed already. */
  async add(refs: AsyncIterable<PageRef> | Iterable<PageRef>, signal: AbortSignal, options: PageOptions = {}): Promise<readonly Page[]> {
    return this.#opened(await this.pages.load(refs, this.#bench.work.pages, options, signal), signal);
  }

  /** The work as a file in `folder` holds it. Pages without a file are said to be in `copies`. */
  savedWork(folder: string, copies: string): SavedWork {
    const { work, result } = this.#bench;
    const pages = work.pages.map((page) => this.pages.savedPage(page, folder, copies));
    // Parsing puts the keys in one order, so the same work gives the same bytes.
    return savedWork.parse({ version: WORK_VERSION, schema: digest(result.kdl), entries: "", pages, keys: savedKeys(work) });
  }

  /** The text of the examples that belong beside a schema file. */
  examplesText(schemaFile: string): string {
    const saved = this.savedWork(dirname(schemaFile), `${stemOf(schemaFile)}.pages`);
    const kept = this.#kept.get(resolve(examplesFileOf(schemaFile))) ?? [];
    const placeOf = (at: number): string => saved.pages[at]?.page ?? "";
    const marked = this.#bench.work.pages.flatMap((page, at) =>
      entriesOn(this.#bench, page).map((entry) => ({ page: placeOf(at), url: page.url, ...entry })),
    );
    const entries = kept.length + marked.length > 0 ? [...kept, ...marked] : [{ page: placeOf(0), data: {} }];
    const work = savedWork.parse({ ...saved, entries: digest(JSON.stringify(entries)), kept: kept.length || undefined });
    return `${JSON.stringify([Object.assign({}, entries[0], { work }), ...entries.slice(1)], null, 2)}\n`;
  }

  /** Whether a file of examples holds saved work. */
  hasMarks(examplesFile: string): boolean {
    return readExamples(examplesFile).saved !== undefined;
  }

  /** Whether a file holds something that this work has neither read nor written. */
  isForeign(file: string): boolean {
    const text = textIn(file);
    return text !== undefined && text.trim() !== "" && digest(text) !== this.#known.get(resolve(file));
  }

  /** Writes the schema and, beside it, its examples. A page that has no file of its own is copied beside them. Gives warnings. */
  save(schemaFile: string, force: boolean): Diagnostic[] {
    const files = [
      { file: schemaFile, text: requireSchema(this.#bench.result) },
      { file: examplesFileOf(schemaFile), text: this.examplesText(schemaFile) },
    ].map((each) => ({
      ...each,
      draft: new WholeFile(each.file),
      isForeign: this.isForeign(each.file) && textIn(each.file) !== each.text,
    }));
    const { file: foreign } = files.find(({ isForeign }) => isForeign) ?? {};
    if (foreign !== undefined && !force) {
      const why = this.#known.has(resolve(foreign))
        ? "has changed since selby read it"
        : "exists, and holds something other than this work";
      const hint = "Save under another name, or add --force to replace it.";
      throw new SelbyError("save-would-overwrite", `the file ${foreign} ${why}`, { file: foreign, hint });
    }
    try {
      for (const { draft, text } of files) draft.write(text);
      this.pages.copy(this.#bench.work.pages, `${stemOf(schemaFile)}.pages`);
      const warnings = files.flatMap(({ file, draft, isForeign }) => replaceWith(draft, isForeign ? {} : { edited: file }));
      for (const { file, text } of files) this.#known.set(resolve(file), digest(text));
      this.#bench.noteSaved();
      return warnings;
    } finally {
      for (const { draft } of files) draft.discard();
    }
  }

  /**
   * Saved marks on their pages, with a schema. A page that has moved is looked for among the `open` ones, and one that has
   * changed or gone costs only the marks that find no place. The schema is never learnt again, except where it lacks a marked field.
   */
  async restored(saved: SavedWork, kdl: string | undefined, file: string, base: Work, signal?: AbortSignal): Promise<Restored> {
    const found = await Promise.all(saved.pages.map((page) => this.pages.reopen(page, dirname(file), base.pages)));
    const restoration = new Restoration(found);
    const keys = restoration.keys(saved.keys);
    const pages = [...new Set(found.flatMap((each) => each?.page ?? []))];
    const work = { ...base, pages, keys, lastId: Math.max(base.lastId, ...allKeys({ keys }).map(({ key }) => key.id)) };
    const warnings = [...restoration.lost].map(([at, count]) => {
      const [{ page = "" } = {}, why] = [saved.pages[at], found[at] ? "has changed" : "was not found"];
      const hint = `The fields are as they were saved.${found[at] ? "" : " If the page has moved, open it from its new place first."}`;
      return warning("work-stale", `the page ${page} ${why}, so ${counted(count, "mark")} on it had to be dropped`, { file, hint });
    });
    const moment = await adopted(work, kdl ?? "", signal);
    const isEdited = kdl !== undefined && digest(kdl) !== saved.schema;
    if (isEdited || allKeys(moment.work).length === allKeys(work).length) return { moment, warnings };
    const { refusals, ...learnt } = await attempt(moment, work, signal);
    return {
      moment: learnt,
      warnings: [...warnings, ...refusals.map(({ diagnostic }): Diagnostic => ({ ...diagnostic, level: "warning" }))],
    };
  }

  /** A moment with more pages: those that it has neither themselves nor by their files. */
  async withPages(moment: Moment, pages: readonly Page[], signal?: AbortSignal): Promise<Moment> {
    const paths = new Set(moment.work.pages.map((page) => this.pages.pathOf(page) ?? page));
    const work = open(pages.filter((page) => !paths.has(this.pages.pathOf(page) ?? page)))(moment);
    return work.pages.length === moment.work.pages.length ? moment : { work, result: await resultOf(moment.result.kdl, work, signal) };
  }

  /**
   * Takes up a schema, named by its own file or by its examples, in place of the present work. It may be written by hand or by
   * another command. The open pages stay if `keepsPages`, or if the schema has none of its own.
   */
  async load(named: string, keepsPages: boolean, signal?: AbortSignal): Promise<{ file: string; warnings: readonly Diagnostic[] }> {
    const examplesFile = examplesFileOf(named);
    const file = named !== examplesFile && existsSync(named) ? named : `${stemOf(named)}.kdl`;
    const [kdl, { saved, own }] = [textIn(file), readExamples(examplesFile)];
    if (kdl === undefined && !saved) {
      const hint = own.length > 0 ? `selby infer --examples ${examplesFile} learns one.` : undefined;
      throw new SelbyError("file-not-found", `there is no schema ${file}`, { file, hint });
    }
    const { pages, lastId } = this.#bench.work;
    const base: Work = { ...NO_WORK, pages, lastId, origin: { file, loader: fileLoader(file) } };
    const { moment, warnings } = saved
      ? await this.restored(saved, kdl, examplesFile, base, signal)
      : { moment: await adopted(base, kdl ?? "", signal), warnings: [] };
    this.#bench.goTo(keepsPages || moment.work.pages.length === 0 ? await this.withPages(moment, pages, signal) : moment);
    this.#bench.noteSaved();
    this.#kept.set(resolve(examplesFile), own);
    // A file without a struct is not taken in, so it is not replaced without asking.
    this.#known.set(resolve(file), digest(moment.result.kdl === "" ? "" : (kdl ?? "")));
    this.#known.set(resolve(examplesFile), digest(textIn(examplesFile) ?? ""));
    return { file, warnings };
  }

  /**
   * Takes in what someone else has written to the schema's file, and makes the unsaved changes again on top of it.
   * Throws, and changes nothing, if the file has a fault or a change does not fit it.
   */
  async takeEdit(file: string, signal?: AbortSignal): Promise<void> {
    const kdl = textIn(file) ?? "";
    const { saved, work, unsaved } = this.#bench;
    const origin = { file, loader: fileLoader(file) };
    const before = { ...work, origin, keys: saved.work.keys };
    const theirs = await adopted(before, kdl, signal);
    if (theirs.result.kdl === "") throw new SelbyError("struct-unknown", "it has no struct", { file });
    const from = { work: before, result: await resultOf(kdl, before, signal) };
    const { kdl: merged, refusals } = await revised(from, { ...work, origin }, signal);
    if (refusals[0]) throw refusals[0];
    const keys = [...work.keys, ...theirs.work.keys];
    this.#bench.goTo(unsaved ? await adopted({ ...theirs.work, keys }, merged, signal) : theirs);
    this.#bench.noteSaved(theirs);
    this.#known.set(resolve(file), digest(kdl));
  }
}

export interface Restored {
  readonly moment: Moment;
  readonly warnings: readonly Diagnostic[];
}
