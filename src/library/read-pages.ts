import { decodePage } from "../dom/decode.ts";
import type { NetworkOptions } from "../fetch/options.ts";
import { listPages } from "../input/listing.ts";
import { readPage } from "../input/pages.ts";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { requireLists } from "./page.ts";

export interface ReadPagesOptions extends NetworkOptions {
  /** A file that lists more pages. */
  readonly pages?: string;
  /** The address of pages that have none of their own. */
  readonly url?: string;
  /** Which files of a folder or an archive to read. */
  readonly pageType?: "html" | "xml" | "json";
  /** In bytes, unpacked. */
  readonly maxPageSize?: number;
  readonly signal?: AbortSignal;
  /** Hears which files a folder or an archive left out. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** A page that any other function of the library takes as it is, or the reason why it could not be read. */
export type ReadPage =
  | { readonly name: string; readonly url?: string; readonly html: string | Uint8Array; readonly error?: undefined }
  | { readonly name: string; readonly error: SelbyError };

/** Reads pages as the command line does: from files, folders, globs, archives and URLs. It holds one page at a time. */
export async function* readPages(
  sources: readonly string[],
  { signal, onDiagnostic, ...options }: ReadPagesOptions = {},
): AsyncGenerator<ReadPage> {
  requireLists({ sources });
  for await (const ref of listPages(sources, options, onDiagnostic)) {
    signal?.throwIfAborted();
    const { name } = ref;
    try {
      const { bytes, url, charset } = await readPage(ref, options);
      // The charset of an HTTP response is not in the bytes, so it has to be applied here.
      yield { name, url, html: (charset === undefined ? undefined : decodePage(bytes, charset)?.text) ?? bytes };
    } catch (error) {
      if (!(error instanceof SelbyError)) throw error;
      yield { name, error };
    }
  }
}
