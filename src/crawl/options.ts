import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { NetworkOptions } from "../fetch/options.ts";

/** A field whose values are links to detail pages. */
export interface Follow<Schema> {
  /** Such as `teas[].url`. The last key alone serves if no other field has it. */
  readonly path: string;
  /** For the detail pages. Without it, one is discovered. */
  readonly schema?: Schema;
  /** The key that holds a detail page's data, beside its link. Default: `details`. */
  readonly as?: string;
}

/** A schema that the crawl has discovered, or has found in its folder. */
export interface FoundSchema {
  /** `list`, or the key of the detail pages' data. */
  readonly name: string;
  /** KDL text. */
  readonly source: string;
  readonly fields: readonly string[];
  /** Where it lies, with `keep`. */
  readonly file?: string;
  /** False if an earlier crawl left it there. */
  readonly isNew: boolean;
}

/** What a crawl does, named as the command line's flags are. */
export interface CrawlOptions<Schema> extends NetworkOptions {
  /** For the list pages. Without it, one is discovered. */
  readonly schema?: Schema;
  /** The field that holds the next page's address. Default: `next_page`, if there is one. */
  readonly next?: string;
  readonly follow?: readonly Follow<Schema>[];
  /** A folder for the pages and the discovered schemas. A crawl fetches nothing that the folder has. */
  readonly keep?: string;
  /** The most list pages. Without it, at most 1,000 next-page links are followed. */
  readonly maxPages?: number;
  /** Seconds between requests to one origin. Default: 0.25. */
  readonly delay?: number;
  /** The most requests at once. Default: 4. */
  readonly concurrency?: number;
  readonly ignoreRobots?: boolean;
  /** Addresses of more sites that the crawl may enter. */
  readonly site?: readonly string[];
  /** Seconds for running a schema on one page. Default: 10. */
  readonly pageTimeout?: number;
  readonly signal?: AbortSignal;
  /** Hears of each page when it has arrived, or has been found in the folder. */
  readonly onPage?: (address: string, wasKept: boolean) => void;
  readonly onSchema?: (schema: FoundSchema) => void;
  /** Hears of each page that failed, as an error, and of each link that was not followed, as a warning. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

export const CRAWL_DEFAULTS = { delay: 0.25, concurrency: 4, next: "next_page", details: "details" } as const;
