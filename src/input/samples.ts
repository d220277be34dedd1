import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { LIMITS } from "../system/limits.ts";
import { listPages } from "./listing.ts";
import { loadPage, type PageOptions, type PageRef } from "./pages.ts";

interface Listener {
  readonly signal?: AbortSignal;
  report(diagnostic: Diagnostic): void;
}

/** An even spread of the pages, however many there turn out to be. */
async function spreadOf(all: AsyncIterable<PageRef>): Promise<PageRef[]> {
  let refs: PageRef[] = [];
  let [seen, stride] = [0, 1];
  for await (const ref of all) {
    if (seen++ % stride === 0) refs.push(ref);
    if (refs.length <= LIMITS.samples) continue;
    refs = refs.filter((_, at) => at % 2 === 0);
    stride *= 2;
  }
  return refs;
}

/** The same entries in an order that is an even spread wherever it is cut off: of eight, 0, 4, 2, 6, 1, 3, 5, 7. */
function coarseToFine<T>(items: readonly T[]): [at: number, item: T][] {
  const stride = (at: number): number => (at === 0 ? items.length : at & -at);
  return [...items.entries()].sort(([a], [b]) => stride(b) - stride(a));
}

/**
 * An even spread of unlabelled pages, up to limits in number and size, since all stay in memory together.
 * One that cannot be read is left out with a warning, unless none can. One that is among the `parsed` pages is not parsed again.
 */
export async function loadSamples(
  args: readonly string[],
  options: PageOptions,
  listener: Listener,
  parsed?: readonly Page[],
): Promise<Page[]> {
  if (args.length === 0 && options.pages === undefined) return [];
  const refs = await spreadOf(listPages(args, options));
  const loaded: (Page | SelbyError | undefined)[] = [];
  let [length, elements] = [0, 0];
  for (const [at, ref] of coarseToFine(refs)) {
    listener.signal?.throwIfAborted();
    if (length >= LIMITS.sampleBytes || elements >= LIMITS.sampleElements) {
      const used = loaded.filter(Boolean).length;
      listener.report(warning("samples-limited", `the samples are large, so only ${used} of them are used, spread evenly over all`));
      break;
    }
    try {
      const page = (loaded[at] = await loadPage(ref, options, parsed));
      length += page.source.length;
      elements += page.elements.length;
    } catch (cause) {
      // A name that leads to no file is a slip of whoever gave it, not a bad page.
      if (!(cause instanceof SelbyError) || ["file-not-found", "path-outside"].includes(cause.code)) throw cause;
      loaded[at] = cause;
    }
  }
  const faults = loaded.filter((result) => result instanceof SelbyError);
  const pages = loaded.filter((result): result is Page => result !== undefined && !(result instanceof SelbyError));
  if (pages.length === 0 && faults[0]) throw faults[0];
  for (const { diagnostic } of faults) listener.report({ ...diagnostic, level: "warning" });
  return pages;
}
