import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Program } from "../runtime/program.ts";
import { extractPage, failure, type ExtractOptions, type PageResult } from "./extract-page.ts";
import { inOrder } from "./in-order.ts";
import { LIMITS } from "./limits.ts";
import { readPage, type PageBytes, type PageRef } from "./pages.ts";
import type { Pool } from "./pool.ts";

/** How long one page may hold the main thread. After that it starts over on a worker, which leaves signals free and has a heap limit. */
const MAIN_THREAD_SECONDS = 0.5;
/** Unless `workers` says otherwise, threads start only after this much work: a small job is done before they would be up. */
const WARM_UP_MS = 500;
const MOST_DEFAULT_THREADS = 8;
/** How many pages are under way for each thread, so that one slow page does not leave the others idle. */
const PAGES_PER_THREAD = 8;
const DOWNLOADS = 4;

/** Decides where each page is worked on. */
class Extractor {
  readonly #program: Program;
  readonly #options: ExtractOptions;
  readonly #threads: number;
  #pool: Promise<Pool<PageRef, PageResult>> | undefined;
  #busyMs = 0;

  constructor(program: Program, options: ExtractOptions) {
    this.#program = program;
    this.#options = options;
    this.#threads = options.workers ?? Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
  }

  get pooled(): boolean {
    return this.#threads > 1 && (this.#options.workers !== undefined || this.#busyMs > WARM_UP_MS);
  }

  widthAt(ref: PageRef): number {
    return ref.kind === "url" ? DOWNLOADS : this.pooled ? this.#threads * PAGES_PER_THREAD : 1;
  }

  async extract(ref: PageRef): Promise<PageResult> {
    try {
      if (this.pooled && ref.kind !== "url") return await this.#onWorker(ref);
      const page = await readPage(ref, this.#options);
      const result = this.pooled ? undefined : await this.#onMainThread(ref.name, page);
      return result ?? (await this.#onWorker({ kind: "bytes", name: ref.name, ...page }));
    } catch (thrown) {
      return failure(ref.name, thrown);
    }
  }

  async close(): Promise<void> {
    await (await this.#pool)?.close();
  }

  async #onMainThread(name: string, page: PageBytes): Promise<PageResult | undefined> {
    await nextTurn();
    const start = performance.now();
    const pageTimeout = Math.min(this.#options.pageTimeout ?? LIMITS.pageSeconds, MAIN_THREAD_SECONDS);
    const result = extractPage(this.#program, name, page, { ...this.#options, pageTimeout });
    this.#busyMs += performance.now() - start;
    return "fault" in result && result.fault.code === "limit-time" ? undefined : result;
  }

  async #onWorker(ref: PageRef): Promise<PageResult> {
    const shared = { schema: this.#program.schema, options: this.#options };
    this.#pool ??= import("./pool.ts").then(({ Pool }) => new Pool("extract", this.#threads, shared));
    return (await this.#pool).run(ref, ref.name);
  }
}

/** Runs a program on pages, and gives the results in the pages' order. Whatever goes wrong with a page is that page's result. */
export async function* extractAll(program: Program, refs: AsyncIterable<PageRef>, options: ExtractOptions): AsyncGenerator<[PageRef, PageResult]> {
  const extractor = new Extractor(program, options);
  try {
    yield* inOrder(refs, (ref) => extractor.widthAt(ref), async (ref): Promise<[PageRef, PageResult]> => [ref, await extractor.extract(ref)]);
  } finally {
    await extractor.close();
  }
}
