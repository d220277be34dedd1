import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { extractOne, type PageResult } from "../extract/extract-page.ts";
import type { Download } from "../fetch/options.ts";
import type { ResultEntry } from "../output/formats.ts";
import type { Program } from "../runtime/program.ts";
import type { CrawlOptions } from "./options.ts";
import type { PageSource } from "./source.ts";

export interface CrawlSchema {
  readonly program: Program;
  /** By default, the last. */
  readonly struct?: string;
  /** Whether discovery named its fields. */
  readonly isDiscovered?: boolean;
}

/** What the stages of one crawl share. */
export interface Crawl {
  readonly options: CrawlOptions<CrawlSchema>;
  readonly source: PageSource;
  /** How many pages are worked on at once. */
  readonly width: number;
  report(diagnostic: Diagnostic): void;
}

/** A list page's entry, with the address where its redirects ended. */
export interface Listed {
  readonly entry: ResultEntry;
  readonly url: string;
}

/** The paths of the fields that hold values rather than records. */
export function fieldsOf({ program, struct }: CrawlSchema): string[] {
  return [...new Set(program.fields(struct).flatMap(({ path, nests }) => (nests ? [] : path)))];
}

/** Fetches a page and runs a schema on it. */
export async function readWith(
  { program, struct }: CrawlSchema,
  address: string,
  kind: string,
  { source, options }: Crawl,
): Promise<{ result: PageResult; url: string; page?: Download }> {
  const fetched = await source.get(address, kind);
  if ("fault" in fetched) return { result: fetched, url: address };
  const result = await extractOne(program, { kind: "bytes", name: address, ...fetched.page }, { struct, pageTimeout: options.pageTimeout });
  return { result, url: fetched.page.url, page: fetched.page };
}
