import { statSync, type Stats } from "node:fs";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { admit, fencedWalk, type Fenced } from "./fence.ts";
import type { NetworkOptions } from "./http.ts";
import { LIMITS } from "./limits.ts";
import { opensWarc, peek } from "./peek.ts";
import { collect, readBytes, STDIN, streamOf, tooLarge, unreadable, type SizeLimit } from "./read.ts";

/** A page that has not been read yet, as plain data that can be sent to a worker thread. */
export type PageRef = {
  /** The page as the user gave it. */
  readonly name: string;
  /** The address that the user gave. */
  readonly url?: string;
} & (
  | { readonly kind: "file"; readonly path: string }
  | { readonly kind: "url"; readonly address: string }
  | { readonly kind: "bytes"; readonly bytes: Uint8Array; readonly charset?: string }
  /** A source that gave no page. Loading it throws, so it fails in its turn like any other page. */
  | { readonly kind: "failed"; readonly fault: Diagnostic }
);

/** The options that say which pages to read and how, named as the command line's flags are. */
export interface PageOptions extends NetworkOptions, Fenced {
  /** A file of entries. */
  readonly pages?: string;
  readonly url?: string;
  readonly maxPageSize?: number;
}

export interface PageBytes {
  readonly bytes: Uint8Array;
  readonly url?: string;
  readonly charset?: string;
}

const PAGE_FILE = /\.(html?|xhtml|warc)(\.gz)?$/i;
const WARC_FILE = /\.warc(\.gz)?$/i;
/** What macOS leaves beside each file on a foreign disk or in an archive. */
const RESOURCE_FORKS = "**/._*";

export function isUrl(argument: string): boolean {
  return /^https?:\/\//i.test(argument);
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a PAGE argument names one page by itself, as a folder, a glob and a WARC file do not. */
export function isSinglePage(argument: string): boolean {
  if (argument === STDIN || isUrl(argument)) return true;
  const stats = statOf(argument);
  return (stats ? !stats.isDirectory() : !/[*?[{]/.test(argument)) && !WARC_FILE.test(argument);
}

export function pageSizeLimit({ maxPageSize = LIMITS.pageBytes }: PageOptions): SizeLimit {
  return { bytes: maxPageSize, code: "limit-page-size", hint: "--max-page-size raises the limit, up to 32 MiB." };
}

/** The files below a folder whose names fit, sorted, with the folder in front as it was given. */
export async function filesIn(folder: string, names: RegExp, fenced: Fenced = {}): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const found = await glob("**", { cwd: folder, dot: true, ignore: RESOURCE_FORKS, ...fencedWalk(fenced) });
  const prefix = /[/\\]$/.test(folder) ? folder : `${folder}/`;
  return found
    .filter((file) => names.test(file))
    .sort()
    .map((file) => prefix + file);
}

async function filesMatching(pattern: string, fenced: Fenced): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const found = await glob(pattern, {
    onlyFiles: false,
    expandDirectories: false,
    absolute: pattern.startsWith("/"),
    ...fencedWalk(fenced),
  });
  const files = await Promise.all(found.sort().map(async (path) => (path.endsWith("/") ? filesIn(path, PAGE_FILE, fenced) : [path])));
  return [...new Set(files.flat())];
}

/** The pages that one file holds. */
async function* pagesInFile(ref: PageRef & { kind: "file" }, options: PageOptions): AsyncGenerator<PageRef> {
  if (!WARC_FILE.test(ref.path)) return yield ref;
  admit(ref.path, options, ref.name);
  const { pagesInWarc } = await import("./warc.ts");
  yield* pagesInWarc(streamOf(ref.path), ref.name, pageSizeLimit(options));
}

/** Reads a page now, for a source that must be read only once, such as a URL. */
export async function inMemory(ref: PageRef, options: PageOptions): Promise<PageRef> {
  try {
    return { kind: "bytes", name: ref.name, ...(await readPage(ref, options)) };
  } catch (thrown) {
    if (!(thrown instanceof SelbyError) || thrown.code === "usage") throw thrown;
    return { kind: "failed", name: ref.name, fault: thrown.diagnostic };
  }
}

/** A pipe has no name to tell a WARC file by, and can be read only once. */
async function* pagesInPipe(name: string, options: PageOptions): AsyncGenerator<PageRef> {
  const stream = streamOf(name);
  const limit = pageSizeLimit(options);
  try {
    const { start, chunks } = await peek(stream);
    if (await opensWarc(start)) yield* (await import("./warc.ts")).pagesInWarc(chunks, name, limit);
    else yield { kind: "bytes", name, url: options.url, bytes: await collect(chunks, name, limit) };
  } catch (cause) {
    yield { kind: "failed", name, fault: unreadable(name, cause).diagnostic };
  }
}

async function* pagesOfArgument(name: string, options: PageOptions): AsyncGenerator<PageRef> {
  const { url } = options;
  if (isUrl(name)) return yield { kind: "url", name, url, address: name };
  admit(name, options);
  const stats = statOf(name);
  if (name === STDIN || stats?.isFIFO() || stats?.isCharacterDevice()) return yield* pagesInPipe(name, options);
  const paths = stats?.isDirectory()
    ? await filesIn(name, PAGE_FILE, options)
    : !stats && /[*?[{]/.test(name)
      ? await filesMatching(name, options)
      : [name];
  if (paths.length === 0) {
    const message = stats ? `${name} holds no .html, .htm, .xhtml or .warc file` : `no file matches ${name}`;
    yield { kind: "failed", name, fault: error("no-pages", message, { file: name }) };
  }
  for (const path of paths) yield* pagesInFile({ kind: "file", name: path, url, path }, options);
}

/** The pages that PAGE arguments and `--pages` name, in order. Nothing is read until it is asked for. */
export async function* listPages(args: readonly string[], options: PageOptions = {}): AsyncGenerator<PageRef> {
  for (const argument of args) yield* pagesOfArgument(argument, options);
  if (options.pages === undefined) return;
  const { readEntries } = await import("./entries.ts");
  for (const { ref } of await readEntries(options.pages, "pages")) {
    const addressed = { ...ref, url: ref.url ?? options.url };
    if (addressed.kind === "file") yield* pagesInFile(addressed, options);
    else yield addressed;
  }
}

async function gunzipped(bytes: Uint8Array, name: string, limit: SizeLimit): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const { gunzipSync } = await import("node:zlib");
  try {
    return gunzipSync(bytes, { maxOutputLength: limit.bytes });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(name, limit);
    throw new SelbyError("file-unreadable", `cannot unpack ${name}: ${(cause as Error).message}`, { file: name });
  }
}

async function rawBytes(ref: PageRef, options: PageOptions): Promise<PageBytes> {
  if (ref.kind === "failed") throw new SelbyError(ref.fault.code, ref.fault.message, ref.fault);
  if (ref.kind === "bytes") return ref;
  if (ref.kind === "file") {
    admit(ref.path, options, ref.name);
    return { bytes: await readBytes(ref.path, pageSizeLimit(options), ref.name) };
  }
  const { download } = await import("./http.ts");
  return download(ref.address, { ...options, maxBody: options.maxBody ?? options.maxPageSize });
}

/** Reads or downloads a page, and unpacks it if it is gzipped. */
export async function readPage(ref: PageRef, options: PageOptions = {}): Promise<PageBytes> {
  const { bytes, url, charset } = await rawBytes(ref, options);
  const plain = await gunzipped(bytes, ref.name, pageSizeLimit(options));
  if (await opensWarc(plain)) {
    throw new SelbyError("file-unreadable", `${ref.name} is a WARC file, not one page`, {
      file: ref.name,
      hint: "Save it under a name that ends in .warc or .warc.gz, or pipe it in.",
    });
  }
  return { bytes: plain, url: ref.url ?? url, charset };
}

export async function loadPage(ref: PageRef, options: PageOptions = {}): Promise<Page> {
  const { bytes, url, charset } = await readPage(ref, options);
  return parsePage(bytes, { name: ref.name, url, charset });
}

/** Every page that the arguments name, for work that needs them all at once. The first bad one throws. */
export async function loadPages(args: readonly string[], options: PageOptions = {}): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const ref of listPages(args, options)) pages.push(await loadPage(ref, options));
  return pages;
}
