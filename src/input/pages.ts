import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { admit, type Fenced } from "./fence.ts";
import type { NetworkOptions } from "../fetch/http.ts";
import { LIMITS } from "../system/limits.ts";
import { HTML_NAME, isArchive, typeOfContent, type ArchiveFormat, type PageType } from "./page-types.ts";
import { isGzip, startOfFile } from "./peek.ts";
import { readBytes, tooLarge, type SizeLimit } from "../system/read.ts";
import { statOf } from "../system/stat.ts";
import { withTimeLimit } from "../system/time-limit.ts";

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

export type FileRef = PageRef & { readonly kind: "file" };

/** The options that say which pages to read and how, named as the command line's flags are. */
export interface PageOptions extends NetworkOptions, Fenced {
  /** A file of entries. */
  readonly pages?: string;
  readonly url?: string;
  /** Which files of a folder or an archive are its pages. */
  readonly pageType?: PageType;
  readonly maxPageSize?: number;
  /** Seconds for the work on one page. */
  readonly pageTimeout?: number;
}

export interface PageBytes {
  readonly bytes: Uint8Array;
  readonly url?: string;
  readonly charset?: string;
}

/** An archive that is damaged at its start is still known by its name. */
const ARCHIVE_ENDINGS: readonly [RegExp, ArchiveFormat][] = [
  [/\.warc(\.gz)?$/i, "warc"],
  [/\.har(\.gz)?$/i, "har"],
  [/\.(zip|wacz)$/i, "zip"],
];

export function isUrl(argument: string): boolean {
  return /^https?:\/\//i.test(argument);
}

export function pageSizeLimit({ maxPageSize = LIMITS.pageBytes }: PageOptions): SizeLimit {
  return { bytes: maxPageSize, code: "limit-page-size", hint: "--max-page-size raises the limit, up to 32 MiB." };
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

async function gunzipped(bytes: Uint8Array, name: string, limit: SizeLimit): Promise<Uint8Array> {
  if (!isGzip(bytes)) return bytes;
  const { gunzipSync } = await import("node:zlib");
  try {
    return gunzipSync(bytes, { maxOutputLength: limit.bytes });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(name, limit);
    throw new SelbyError("file-unreadable", `cannot unpack ${name}: ${(cause as Error).message}`, { file: name });
  }
}

/** The format of a file that holds many pages. Whatever keeps the file from being read is left for reading it to report. */
export async function archiveFormatOf({ path, name }: FileRef, options: PageOptions): Promise<ArchiveFormat | undefined> {
  if (HTML_NAME.test(path)) return undefined;
  try {
    admit(path, options, name);
    if (!statOf(path)?.isFile()) return undefined;
    const type = typeOfContent(await startOfFile(path), true);
    return isArchive(type) ? type : ARCHIVE_ENDINGS.find(([ending]) => ending.test(path))?.[1];
  } catch {
    return undefined;
  }
}

/** An example may name an archive, or a file inside a zip file. */
async function archivedPage(ref: FileRef, options: PageOptions): Promise<PageRef | undefined> {
  const format = await archiveFormatOf(ref, options);
  const zip = /^.*?\.zip(?=[/\\])/is.exec(ref.path)?.[0];
  const isZipped = zip !== undefined && statOf(zip)?.isFile();
  if (!format && !isZipped) return undefined;
  const { archiveOf, fileSource, pageInArchive, pageInZip } = await import("./archives/open.ts");
  if (format) return pageInArchive(archiveOf(format, fileSource(ref.path, ref.name), options), ref.url, options);
  return zip === undefined ? undefined : pageInZip(zip, ref, options);
}

/** A page's bytes as they are stored or served. */
export async function rawBytes(ref: PageRef, options: PageOptions): Promise<PageBytes> {
  if (ref.kind === "failed") throw new SelbyError(ref.fault.code, ref.fault.message, ref.fault);
  if (ref.kind === "bytes") return ref;
  if (ref.kind === "file") {
    admit(ref.path, options, ref.name);
    const archived = await archivedPage(ref, options);
    return archived ? rawBytes(archived, options) : { bytes: await readBytes(ref.path, pageSizeLimit(options), ref.name) };
  }
  const { download } = await import("../fetch/http.ts");
  return download(ref.address, { ...options, maxBody: options.maxBody ?? options.maxPageSize });
}

/** Reads or downloads a page, and unpacks it if it is gzipped. */
export async function readPage(ref: PageRef, options: PageOptions = {}): Promise<PageBytes> {
  const { bytes, url, charset } = await rawBytes(ref, options);
  return { bytes: await gunzipped(bytes, ref.name, pageSizeLimit(options)), url: ref.url ?? url, charset };
}

export async function loadPage(ref: PageRef, options: PageOptions = {}, parsed?: readonly Page[]): Promise<Page> {
  const { bytes, url, charset } = await readPage(ref, options);
  return parsePage(bytes, { name: ref.name, url, charset, parsed });
}

/** Reads a page, then parses it and works on it within the time limit for one page. */
export async function withPage<T>(ref: PageRef, options: PageOptions, work: (page: Page) => T): Promise<T> {
  const { bytes, url = options.url, charset } = await readPage(ref, options);
  return withTimeLimit(ref.name, () => work(parsePage(bytes, { name: ref.name, url, charset })), options.pageTimeout);
}
