import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Program } from "../runtime/program.ts";
import { extractWithin, failure, type ExtractOptions, type PageResult, type Shift } from "./extract-page.ts";
import { inOrder } from "../system/in-order.ts";
import { LIMITS } from "../system/limits.ts";
import { inMemory, type PageRef } from "../input/pages.ts";
import type { Pool } from "../system/pool.ts";
import { tookTooLong } from "../system/time-limit.ts";

/**
 * Pages get a first try in groups, with little time. What is not done by then starts over alone on a worker,
 * so a runaway page neither holds up signals on the main thread nor takes its neighbours with it.
 */
const GROUP_PAGES = 12;
const FIRST_TRY_SECONDS = 0.5;
/** Unless `workers` says otherwise, threads start only after this much work: a small job is done before they would be up. */
const WARM_UP_MS = 500;
const MOST_DEFAULT_THREADS = 8;
/** So that one slow group does not leave the other threads idle. */
const GROUPS_PER_THREAD = 3;
const DOWNLOADS = 4;

export type Extraction = readonly [ref: PageRef, result: PageResult];

/** A URL is a group of its own, since it takes long to arrive. */
async function* groupsOf(refs: AsyncIterable<PageRef>): AsyncGenerator<PageRef[]> {
  let group: PageRef[] = [];
  for await (const ref of refs) {
    if (group.length === GROUP_PAGES || (group[0] && [group[0].kind, ref.kind].includes("url"))) {
      yield group;
      group = [];
    }
    group.push(ref);
  }
  if (group.length > 0) yield group;
}

/** Decides where each page is worked on. */
class Extractor {
  readonly #program: Program;
  readonly #options: ExtractOptions;
  readonly #threads: number;
  readonly #pageSeconds: number;
  #pool: Promise<Pool<Shift, PageResult[]>> | undefined;
  #busyMs = 0;

  constructor(program: Program, options: ExtractOptions) {
    this.#program = program;
    this.#options = options;
    this.#threads = options.workers ?? Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
    this.#pageSeconds = options.pageTimeout ?? LIMITS.pageSeconds;
  }

  widthAt([first]: readonly PageRef[]): number {
    if (first?.kind === "url") return DOWNLOADS;
    return this.#pooled ? this.#threads * GROUPS_PER_THREAD : 1;
  }

  async extract(group: readonly PageRef[]): Promise<Extraction[]> {
    const refs = await Promise.all(group.map(async (ref) => (ref.kind === "url" ? inMemory(ref, this.#options) : ref)));
    const shift = { refs, seconds: Math.min(FIRST_TRY_SECONDS, this.#pageSeconds) };
    const results = this.#pooled ? await this.#onWorker(shift).catch((): PageResult[] => []) : await this.#onMainThread(shift);
    const late = await Promise.all(refs.slice(results.length).map((ref) => this.#alone(ref)));
    return [...results, ...late].map((result, at) => [group[at]!, result]);
  }

  async close(): Promise<void> {
    await (await this.#pool)?.close();
  }

  get #pooled(): boolean {
    return this.#threads > 1 && (this.#options.workers !== undefined || this.#busyMs > WARM_UP_MS);
  }

  async #alone(ref: PageRef): Promise<PageResult> {
    try {
      const [result] = await this.#onWorker({ refs: [ref], seconds: this.#pageSeconds });
      return result ?? failure(ref.name, tookTooLong(ref.name, this.#pageSeconds));
    } catch (thrown) {
      return failure(ref.name, thrown);
    }
  }

  async #onMainThread(shift: Shift): Promise<PageResult[]> {
    // Signals and a closed pipe are noticed only between turns of the event loop.
    await nextTurn();
    const start = performance.now();
    const results = await extractWithin(this.#program, shift, this.#options);
    this.#busyMs += performance.now() - start;
    return results;
  }

  async #onWorker(shift: Shift): Promise<PageResult[]> {
    const shared = { schema: this.#program.schema, options: this.#options };
    this.#pool ??= import("../system/pool.ts").then(({ Pool }) => new Pool("extract", this.#threads, shared));
    return (await this.#pool).run(shift, shift.refs[0]!.name);
  }
}

/** Runs a program on pages, and gives the results in the pages' order. Whatever goes wrong with a page is that page's result. */
export async function* extractAll(program: Program, refs: AsyncIterable<PageRef>, options: ExtractOptions): AsyncGenerator<Extraction> {
  const extractor = new Extractor(program, options);
  const extracted = inOrder(
    groupsOf(refs),
    (group) => extractor.widthAt(group),
    (group) => extractor.extract(group),
  );
  try {
    for await (const group of extracted) yield* group;
  } finally {
    await extractor.close();
  }
}
