import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { listPages } from "./listing.ts";
import { loadPage, type PageOptions, type PageRef } from "./pages.ts";

interface Listener {
  readonly signal?: AbortSignal;
  report(diagnostic: Diagnostic): void;
}

/** More pages than this teach nothing more, and would all have to stay in memory. */
const MAX_SAMPLES = 50;

/** An even spread of unlabelled pages. One that cannot be read is left out with a warning, unless none can. */
export async function loadSamples(args: readonly string[], options: PageOptions, listener: Listener): Promise<Page[]> {
  if (args.length === 0 && options.pages === undefined) return [];
  let refs: PageRef[] = [];
  let [seen, stride] = [0, 1];
  for await (const ref of listPages(args, options)) {
    if (seen++ % stride === 0) refs.push(ref);
    if (refs.length <= MAX_SAMPLES) continue;
    refs = refs.filter((_, at) => at % 2 === 0);
    stride *= 2;
  }
  const pages: Page[] = [];
  const faults: SelbyError[] = [];
  for (const ref of refs) {
    listener.signal?.throwIfAborted();
    try {
      pages.push(await loadPage(ref, options));
    } catch (cause) {
      // A name that leads to no file is a slip of whoever gave it, not a bad page.
      if (!(cause instanceof SelbyError) || ["file-not-found", "path-outside"].includes(cause.code)) throw cause;
      faults.push(cause);
    }
  }
  if (pages.length === 0 && faults[0]) throw faults[0];
  for (const { diagnostic } of faults) listener.report({ ...diagnostic, level: "warning" });
  return pages;
}
