import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { parseJsonValues } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { listPages } from "../input/listing.ts";
import { loadPage, type PageOptions } from "../input/pages.ts";
import { readFileBytes } from "../system/read.ts";
import { WholeFile, writeWhole } from "../output/write.ts";
import { isRecord } from "../schema/tree.ts";
import { open } from "./edits.ts";
import { requireSchema } from "./result.ts";
import { entryData, restoredGroups, savedGroups, savedWork, WORK_VERSION, type SavedWork } from "./saved.ts";
import type { Workbench } from "./workbench.ts";

/** Every step runs the schema on every open page, and all of them stay in memory. */
const MAX_PAGES = 200;

/** Line endings are left out, because a checkout on another system changes them. */
function digest(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 16);
}

function stemOf(file: string): string {
  return file.replace(/\.(kdl|examples\.json)$/i, "");
}

export function examplesFileOf(schemaFile: string): string {
  return `${stemOf(schemaFile)}.examples.json`;
}

function textIn(file: string): string {
  return readFileBytes(file, { bytes: LIMITS.entriesBytes, code: "limit-file-size" })
    .toString()
    .replace(/^\uFEFF/, "");
}

/** The saved work in a file of examples, if it has any, and whether its entries are still as they were written. */
function readSaved(file: string): { saved: SavedWork; intact: boolean } | undefined {
  const [first, ...rest] = parseJsonValues(textIn(file), file).map(({ value }) => value);
  if (!isRecord(first) || first.work === undefined) return undefined;
  const { work, ...entry } = first;
  const { data: saved } = savedWork.safeParse(work);
  if (!saved) throw new SelbyError("work-invalid", `the marks in ${file} are damaged, or not of format version ${WORK_VERSION}`, { file });
  return { saved, intact: digest(JSON.stringify([entry, ...rest])) === saved.entries };
}

/** A workbench's dealings with the disk: opening pages, saving, and reopening what was saved. */
export class WorkFiles {
  readonly #bench: Workbench;
  readonly #options: PageOptions;
  readonly #paths = new WeakMap<Page, string>();
  /** By path, the digest of a text that this work wrote. Nothing else is replaced without asking. */
  readonly #written = new Map<string, string>();

  constructor(bench: Workbench, options: PageOptions) {
    this.#bench = bench;
    this.#options = options;
  }

  /** The file that a page came from, if it came from one. */
  pathOf(page: Page): string | undefined {
    return this.#paths.get(page);
  }

  /** Opens the pages that PAGE arguments name, except those that are open already, and gives all that they name. */
  async open(args: readonly string[], list: string | undefined, signal: AbortSignal): Promise<Page[]> {
    const known = this.#bench.work.pages;
    const named: Page[] = [];
    const fresh: Page[] = [];
    // A download cannot be stopped, but nobody has to wait for it.
    const cancelled = once(signal, "abort").then(() => Promise.reject(signal.reason));
    cancelled.catch(() => {});
    for await (const ref of listPages(args, { ...this.#options, pages: list })) {
      signal.throwIfAborted();
      const path = ref.kind === "file" ? resolve(ref.path) : undefined;
      const twin = path === undefined ? undefined : [...known, ...fresh].find((page) => this.pathOf(page) === path);
      if (!twin && known.length + fresh.length >= MAX_PAGES) {
        throw new SelbyError("limit-open-pages", `at most ${MAX_PAGES} pages can be open`, {
          hint: "Mark a few, then use selby run for the rest.",
        });
      }
      const page = twin ?? (await Promise.race([loadPage(ref, this.#options), cancelled]));
      if (path !== undefined && statSync(path).isFile()) this.#paths.set(page, path);
      if (!twin) fresh.push(page);
      named.push(page);
    }
    if (fresh.length > 0) await this.#bench.apply(open(fresh), signal);
    return named;
  }

  /** The examples as a file's text. `placeOf` says how the file refers to a page. */
  examplesText(placeOf: (page: Page) => string): string {
    const { work, result } = this.#bench;
    const entries = result.extractions.flatMap((extraction) => {
      const data = entryData(work, extraction);
      return data === undefined ? [] : [{ page: placeOf(extraction.page), url: extraction.page.url, data }];
    });
    const saved: SavedWork = {
      version: WORK_VERSION,
      schema: digest(result.kdl),
      entries: digest(JSON.stringify(entries)),
      pages: work.pages.map((page) => ({ page: placeOf(page), url: page.url, digest: digest(page.source) })),
      groups: savedGroups(work),
    };
    // Parsing puts the keys in one order, so the same work gives the same bytes.
    return `${JSON.stringify([{ ...entries[0], work: savedWork.parse(saved) }, ...entries.slice(1)], null, 2)}\n`;
  }

  /** Writes the schema and, beside it, its examples. A page that has no file of its own is copied beside them. */
  save(schemaFile: string, force: boolean): void {
    const { work, result } = this.#bench;
    const kdl = requireSchema(result);
    const pathOf = (page: Page): string => this.pathOf(page) ?? resolve(`${stemOf(schemaFile)}.pages`, `${digest(page.source)}.html`);
    const examples = this.examplesText((page) => relative(dirname(schemaFile), pathOf(page)).replaceAll(sep, "/"));
    const texts = [
      [schemaFile, kdl],
      [examplesFileOf(schemaFile), examples],
    ] as const;
    if (!force) for (const [file, text] of texts) this.#checkReplaceable(file, text);
    const drafts = texts.map(([file]) => new WholeFile(file));
    try {
      drafts.forEach((draft, place) => draft.write(texts[place]![1]));
      for (const page of work.pages.filter((each) => !this.pathOf(each))) {
        mkdirSync(dirname(pathOf(page)), { recursive: true });
        // The byte order mark overrules a charset that the page declares.
        writeWhole(pathOf(page), `\uFEFF${page.source}`);
      }
      for (const draft of drafts) draft.commit();
    } finally {
      for (const draft of drafts) draft.discard();
    }
    for (const [file, text] of texts) this.#written.set(resolve(file), digest(text));
    this.#bench.noteSaved();
  }

  #checkReplaceable(file: string, text: string): void {
    const written = this.#written.get(resolve(file));
    if (!existsSync(file) || [written, digest(text)].includes(digest(textIn(file)))) return;
    const why = written === undefined ? "exists, and holds something other than this work" : "was edited after selby wrote it";
    throw new SelbyError("save-would-overwrite", `${file} ${why}`, {
      file,
      hint: "Save under another name, or add --force to replace it.",
    });
  }

  /** Whether `reopen` would find marks beside a schema. */
  hasSavedWork(schemaFile: string): boolean {
    return existsSync(examplesFileOf(schemaFile)) && readSaved(examplesFileOf(schemaFile)) !== undefined;
  }

  /** Takes up saved work, named by its schema or its examples, in place of the present one. Gives the schema's file. */
  async reopen(named: string, signal?: AbortSignal): Promise<string> {
    const file = examplesFileOf(named);
    const found = readSaved(file);
    if (!found) {
      throw new SelbyError("work-invalid", `${file} holds examples, but no marks`, {
        file,
        hint: "selby infer --examples learns from it.",
      });
    }
    const { saved, intact } = found;
    const marked = new Set(
      saved.groups.flatMap(({ fields }) => fields).flatMap(({ spots, rejected }) => [...spots, ...rejected].map(({ page }) => page)),
    );
    const pages = await Promise.all(saved.pages.map((page, place) => this.#reload(page, file, marked.has(place))));
    const work = { pages: pages.filter((page) => page !== undefined), groups: restoredGroups(saved, pages, file) };
    await this.#bench.apply(() => work, signal);
    this.#bench.noteSaved();
    const schemaFile = named !== file && existsSync(named) ? named : `${stemOf(file)}.kdl`;
    this.#written.set(resolve(schemaFile), saved.schema);
    this.#written.set(resolve(file), intact ? digest(textIn(file)) : "");
    return schemaFile;
  }

  /** A page that holds marks must be as it was. Any other may have changed, or gone. */
  async #reload(
    { page: place, url, digest: expected }: SavedWork["pages"][number],
    file: string,
    isMarked: boolean,
  ): Promise<Page | undefined> {
    const path = resolve(dirname(file), place);
    if (!isMarked && !existsSync(path)) return undefined;
    const page = await loadPage({ kind: "file", name: relative(".", path), path, url }, this.#options);
    if (isMarked && digest(page.source) !== expected) {
      throw new SelbyError("work-stale", `${page.name} has changed since it was marked`, {
        file,
        hint: `Put the old page back, or use selby infer --examples ${basename(file)}.`,
      });
    }
    this.#paths.set(page, path);
    return page;
  }
}
