import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Program } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";
import type { ResultEntry } from "../output/formats.ts";
import { LIMITS } from "../system/limits.ts";
import { readPage, type PageBytes, type PageOptions, type PageRef } from "../input/pages.ts";
import { tookTooLong, withTimeLimit } from "../system/time-limit.ts";

export interface ExtractOptions extends PageOptions {
  readonly struct?: string;
  /** The `@check` to run in place of the fields. */
  readonly check?: string;
  readonly workers?: number;
}

/** Some pages, and the time that they have together. */
export interface Shift {
  readonly refs: readonly PageRef[];
  readonly seconds: number;
}

/** The data travels as JSON text, whose size can be checked before it leaves a worker thread. */
export type PageResult = { readonly json: string; readonly warnings: readonly Diagnostic[] } | { readonly fault: Diagnostic };

function resultTooLarge(page: string): SelbyError {
  return new SelbyError("limit-result-size", `the result for ${page} is too large`, {
    file: page,
    hint: "Look for a field that reads the same text many times.",
  });
}

/** Whatever went wrong with one page, as its result. */
export function failure(page: string, thrown: unknown): { fault: Diagnostic } {
  if (thrown instanceof SelbyError) return { fault: thrown.diagnostic };
  if (thrown instanceof RangeError && /^Invalid (string|array) length/.test(thrown.message)) {
    return { fault: resultTooLarge(page).diagnostic };
  }
  return { fault: error("internal", `${page}: ${String(thrown)}`, { file: page, hint: "This is a bug in selby." }) };
}

export function entryOf({ name: page, url }: Pick<PageRef, "name" | "url">, result: PageResult): ResultEntry {
  if ("fault" in result) return { page, error: { code: result.fault.code, message: result.fault.message } };
  const { json, warnings } = result;
  return {
    page,
    ...(url !== undefined && url !== page && { url }),
    data: JSON.parse(json) as Json,
    ...(warnings.length > 0 && { warnings }),
  };
}

/** Parses a page and runs a program on it, with no time limit. */
export function extractPage(
  program: Program,
  name: string,
  { bytes, url, charset }: PageBytes,
  { struct, check }: ExtractOptions,
): PageResult {
  try {
    // Only copies of the page's texts leave this function: the JSON, and clones of the diagnostics.
    const page = parsePage(bytes, { name, url, charset, sharesSource: true });
    const { value, warnings } =
      check === undefined ? program.run(page, { struct }) : { value: program.check(page, check, { struct }), warnings: [] };
    const json = JSON.stringify(value);
    return json.length > LIMITS.resultLength ? failure(name, resultTooLarge(name)) : { json, warnings: structuredClone(warnings) };
  } catch (thrown) {
    return structuredClone(failure(name, thrown));
  }
}

/** Gives the results of the pages that are done when the time is up. They share one timer, since each timer is a thread of its own. */
export async function extractWithin(program: Program, { refs, seconds }: Shift, options: ExtractOptions): Promise<PageResult[]> {
  const pages = await Promise.allSettled(refs.map((ref) => readPage(ref, options)));
  const results: PageResult[] = [];
  const work = (): void => {
    for (const [at, page] of pages.entries()) {
      const { name } = refs[at]!;
      results.push(page.status === "fulfilled" ? extractPage(program, name, page.value, options) : failure(name, page.reason));
    }
  };
  try {
    withTimeLimit(refs[0]!.name, work, seconds);
  } catch (thrown) {
    if (!(thrown instanceof SelbyError)) throw thrown;
  }
  return results;
}

/** Runs a program on one page, on this thread, within the time limit. Whatever goes wrong is the page's result. */
export async function extractOne(program: Program, ref: PageRef, options: ExtractOptions): Promise<PageResult> {
  const seconds = options.pageTimeout ?? LIMITS.pageSeconds;
  const [result] = await extractWithin(program, { refs: [ref], seconds }, options);
  return result ?? failure(ref.name, tookTooLong(ref.name, seconds));
}
