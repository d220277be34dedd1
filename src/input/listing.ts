import { Readable } from "node:stream";
import { error } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { notify, type Report } from "../system/notices.ts";
import { collect, STDIN, streamOf } from "../system/read.ts";
import { pathAsMeant, statOf } from "../system/stat.ts";
import { archiveOf, fileSource } from "./archives/open.ts";
import { admit } from "./fence.ts";
import { folderOf, pathsMatching } from "./folders.ts";
import { failed, pagesOf, type Collection } from "./members.ts";
import { ARCHIVE_NAME, assetsTest, isArchive, typeOfContent, type FileType } from "./page-types.ts";
import { archiveFormatOf, isUrl, loadPage, pageSizeLimit, rawBytes, type FileRef, type PageOptions, type PageRef } from "./pages.ts";
import { peek, startOf } from "./peek.ts";

const GLOB = /[*?[{]/;

/** Whether a PAGE argument names one page by itself, as a folder, a glob and an archive do not. */
export function isSinglePage(argument: string): boolean {
  if (argument === STDIN || isUrl(argument)) return true;
  const stats = statOf(argument);
  return (stats ? !stats.isDirectory() : !GLOB.test(argument)) && !ARCHIVE_NAME.test(argument);
}

/** Turns PAGE arguments into pages. */
class Lister {
  readonly #options: PageOptions;
  readonly #report: Report;

  constructor(options: PageOptions, report: Report) {
    this.#options = options;
    this.#report = report;
  }

  async *argument(name: string): AsyncGenerator<PageRef> {
    const { url } = this.#options;
    if (isUrl(name)) return yield* this.entry({ kind: "url", name, url, address: name });
    const path = pathAsMeant(name);
    admit(path, this.#options, name);
    const stats = statOf(path);
    if (name === STDIN || stats?.isFIFO() || stats?.isCharacterDevice()) yield* this.#pipe(name);
    else if (!stats && GLOB.test(name)) yield* this.#glob(name);
    else yield* this.entry({ kind: "file", name, url, path });
  }

  /** The pages behind one path or address, which may turn out to be a folder or an archive. */
  async *entry(ref: PageRef): AsyncGenerator<PageRef> {
    if (ref.kind === "url" && ARCHIVE_NAME.test(ref.address.replace(/[?#].*/s, ""))) return yield* this.#download(ref);
    if (ref.kind !== "file") return yield ref;
    if (statOf(ref.path)?.isDirectory()) return yield* this.#folder(ref.path);
    yield* this.#file(ref, (await archiveFormatOf(ref, this.#options)) ?? "other");
  }

  #pagesOf(collection: Collection): AsyncGenerator<PageRef> {
    return pagesOf(collection, this.#options, this.#report);
  }

  async *#file(ref: FileRef, type: FileType): AsyncGenerator<PageRef> {
    if (!isArchive(type)) return yield ref;
    admit(ref.path, this.#options, ref.name);
    yield* this.#pagesOf(archiveOf(type, fileSource(ref.path, ref.name), this.#options));
  }

  #folder(folder: string): AsyncGenerator<PageRef> {
    const { url } = this.#options;
    const files = folderOf(folder, this.#options, (path, type) => this.#file({ kind: "file", name: path, url, path }, type));
    return this.#pagesOf(files);
  }

  async *#glob(pattern: string): AsyncGenerator<PageRef> {
    const found = await pathsMatching(pattern, this.#options);
    if (found.size === 0) {
      yield { kind: "failed", name: pattern, fault: error("no-pages", `no file matches ${pattern}`, { file: pattern }) };
    }
    const isAsset = assetsTest([...found.keys()]);
    // A pattern such as `pages/**` matches a folder and then everything in it.
    let folder: string | undefined;
    for (const [path, fault] of found) {
      if (isAsset(path) || (folder !== undefined && path.startsWith(folder))) continue;
      if (path.endsWith("/")) folder = path;
      if (fault) yield failed(path, fault);
      else yield* this.entry({ kind: "file", name: path, url: this.#options.url, path });
    }
  }

  /** A pipe has no name to tell an archive by, and can be read only once. */
  async *#pipe(name: string): AsyncGenerator<PageRef> {
    const options = this.#options;
    const stream = streamOf(name);
    try {
      const { start, chunks } = await peek(stream);
      const type = typeOfContent(await startOf(start), true);
      if (isArchive(type)) yield* this.#pagesOf(archiveOf(type, { name, open: () => chunks }, options, true));
      else yield { kind: "bytes", name, url: options.url, bytes: await collect(chunks, name, pageSizeLimit(options)) };
    } catch (cause) {
      yield failed(name, cause);
    }
  }

  /** An address that ends like an archive's name is downloaded at once, to see whether it is one. */
  async *#download(ref: PageRef): AsyncGenerator<PageRef> {
    const { name } = ref;
    const options = this.#options;
    try {
      const body = await rawBytes(ref, options);
      const type = typeOfContent(await startOf(body.bytes), true);
      const open = (): AsyncIterable<Buffer> => Readable.from([Buffer.from(body.bytes)]);
      if (isArchive(type)) yield* this.#pagesOf(archiveOf(type, { name, open }, options));
      else yield { ...body, kind: "bytes", name, url: ref.url ?? body.url };
    } catch (cause) {
      yield failed(name, cause);
    }
  }
}

/** The pages that PAGE arguments and `--pages` name, in order. Nothing is read until it is asked for. `report` hears of files left out. */
export async function* listPages(args: readonly string[], options: PageOptions = {}, report: Report = notify): AsyncGenerator<PageRef> {
  const lister = new Lister(options, report);
  // The shell turns `saved/*` into each page and its folder of images and frames.
  const isAsset = assetsTest(args);
  for (const argument of args) if (isUrl(argument) || !isAsset(argument)) yield* lister.argument(argument);
  if (options.pages === undefined) return;
  const { readEntries } = await import("./entries.ts");
  for (const { ref } of await readEntries(options.pages, "pages")) yield* lister.entry({ ...ref, url: ref.url ?? options.url });
}

/** Every page that the arguments name, for work that needs them all at once. The first bad one throws. */
export async function loadPages(args: readonly string[], options: PageOptions = {}): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const ref of listPages(args, options)) pages.push(await loadPage(ref, options));
  return pages;
}
