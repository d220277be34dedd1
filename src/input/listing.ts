import { error } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { admit, fencedWalk, type Fenced } from "./fence.ts";
import { isUrl, loadPage, pageSizeLimit, type PageOptions, type PageRef } from "./pages.ts";
import { opensWarc, peek } from "./peek.ts";
import { collect, STDIN, streamOf, unreadable } from "../system/read.ts";
import { statOf } from "../system/stat.ts";

export const PAGE_FILE = /\.(html?|xhtml|warc)(\.gz)?$/i;
const WARC_FILE = /\.warc(\.gz)?$/i;
const GLOB = /[*?[{]/;
/** What macOS leaves beside each file on a foreign disk or in an archive. */
const RESOURCE_FORKS = "**/._*";

/** Whether a PAGE argument names one page by itself, as a folder, a glob and a WARC file do not. */
export function isSinglePage(argument: string): boolean {
  if (argument === STDIN || isUrl(argument)) return true;
  const stats = statOf(argument);
  return (stats ? !stats.isDirectory() : !GLOB.test(argument)) && !WARC_FILE.test(argument);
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

async function filesNamed(name: string, fenced: Fenced): Promise<string[]> {
  const stats = statOf(name);
  if (stats?.isDirectory()) return filesIn(name, PAGE_FILE, fenced);
  return !stats && GLOB.test(name) ? filesMatching(name, fenced) : [name];
}

/** The pages that one file holds. */
async function* pagesInFile(ref: PageRef & { kind: "file" }, options: PageOptions): AsyncGenerator<PageRef> {
  if (!WARC_FILE.test(ref.path)) return yield ref;
  admit(ref.path, options, ref.name);
  const { pagesInWarc } = await import("./warc.ts");
  yield* pagesInWarc(streamOf(ref.path), ref.name, pageSizeLimit(options));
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
  const paths = await filesNamed(name, options);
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

/** Every page that the arguments name, for work that needs them all at once. The first bad one throws. */
export async function loadPages(args: readonly string[], options: PageOptions = {}): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const ref of listPages(args, options)) pages.push(await loadPage(ref, options));
  return pages;
}
