import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { admit, type Fenced } from "./fence.ts";
import type { NetworkOptions } from "../fetch/http.ts";
import { LIMITS } from "../system/limits.ts";
import { opensWarc } from "./peek.ts";
import { readBytes, tooLarge, type SizeLimit } from "../system/read.ts";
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

/** The options that say which pages to read and how, named as the command line's flags are. */
export interface PageOptions extends NetworkOptions, Fenced {
  /** A file of entries. */
  readonly pages?: string;
  readonly url?: string;
  readonly maxPageSize?: number;
  /** Seconds for the work on one page. */
  readonly pageTimeout?: number;
}

export interface PageBytes {
  readonly bytes: Uint8Array;
  readonly url?: string;
  readonly charset?: string;
}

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
  const { download } = await import("../fetch/http.ts");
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

/** Reads a page, then parses it and works on it within the time limit for one page. */
export async function withPage<T>(ref: PageRef, options: PageOptions, work: (page: Page) => T): Promise<T> {
  const { bytes, url = options.url, charset } = await readPage(ref, options);
  return withTimeLimit(ref.name, () => work(parsePage(bytes, { name: ref.name, url, charset })), options.pageTimeout);
}
