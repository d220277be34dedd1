import { sum } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { inOrder } from "../system/in-order.ts";
import { VERSION } from "../system/version.ts";
import { digestOf } from "./digest.ts";
import type { StoredPage } from "./inventory.ts";
import { faultOf, type Reply, type Results, type Runner, type Task } from "./jobs.ts";
import type { Journal } from "./journal.ts";

/** A job whose pages are still on disk. */
export interface Order<K extends Task["kind"]> {
  readonly task: Task & { readonly kind: K };
  readonly pages: readonly StoredPage[];
}

export interface Done<K extends Task["kind"]> {
  readonly reply: Reply<Results[K]>;
  /** Where the journal has the result. */
  readonly key: string;
}

/** No further job is started while those under way hold this much. */
const MAX_BYTES_OUT = 64 << 20;

/** Has each job done once: a result in the journal is not worked out again, in this run or a later one. A failure is tried anew. */
export class Dispatcher {
  readonly #runner: Runner;
  readonly #journal: Journal;
  readonly #seconds: number;
  #bytesOut = 0;
  /** How many jobs were run, and how many were found finished. */
  readonly jobs = { run: 0, reused: 0 };

  constructor(runner: Runner, journal: Journal, secondsPerPage: number) {
    this.#runner = runner;
    this.#journal = journal;
    this.#seconds = secondsPerPage;
  }

  /** A job for each item. The replies come in the items' order, whoever finishes first. */
  all<T, K extends Task["kind"]>(items: Iterable<T>, orderOf: (item: T) => Order<K>): AsyncGenerator<[T, Done<K>]> {
    const width = (): number => (this.#bytesOut > MAX_BYTES_OUT ? 1 : this.#runner.width);
    return inOrder(items, width, async (item) => {
      const order = orderOf(item);
      const key = digestOf([VERSION, order.task, order.pages.map(({ name, digest }) => [name, digest])]);
      return [item, { key, reply: (await this.#reply(order, key)) as Reply<Results[K]> }];
    });
  }

  async #reply(order: Order<Task["kind"]>, key: string): Promise<Reply> {
    const value = this.#journal.get(key);
    this.jobs[value === undefined ? "run" : "reused"]++;
    if (value !== undefined) return { value };
    const bytes = sum(order.pages, ({ size }) => size);
    this.#bytesOut += bytes;
    const reply = await this.#run(order);
    this.#bytesOut -= bytes;
    // A learnt schema is kept as its file, and is learnt anew only when the user asks.
    if ("value" in reply && order.task.kind !== "learn") this.#journal.set(key, reply.value);
    return reply;
  }

  #run({ task, pages }: Order<Task["kind"]>): Promise<Reply> {
    return Promise.all(pages.map((page) => page.load())).then(
      (loaded) => this.#runner.run({ ...task, pages: loaded, seconds: this.#seconds }),
      (cause: unknown) => (cause instanceof SelbyError ? { error: faultOf(cause) } : Promise.reject(cause)),
    );
  }
}
