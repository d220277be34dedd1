import { SelbyError } from "../diagnostics/diagnostic.ts";
import { Pool } from "../system/pool.ts";
import { faultOf, type Job, type Reply, type Runner } from "./jobs.ts";

/** Enough that no thread waits while the oldest job is a slow one. */
const JOBS_PER_THREAD = 16;
/** Learning a group may take as long as so many pages. */
const LEARNING_PAGES = 30;

/** Runs jobs on this machine's worker threads. They start with the first job, so a batch with nothing left to do starts none. */
export class ThreadRunner implements Runner {
  readonly width: number;
  readonly #threads: number;
  readonly #waitingToLearn: (() => void)[] = [];
  #learning = 0;
  #pool: Pool<Job, Reply> | undefined;

  constructor(threads: number) {
    this.#threads = threads;
    this.width = threads * JOBS_PER_THREAD;
  }

  run(job: Job): Promise<Reply> {
    return (job.kind === "learn" ? this.#learn(job) : this.#start(job)).catch((cause: unknown) => ({ error: faultOf(cause) }));
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  #start(job: Job, signal?: AbortSignal): Promise<Reply> {
    return (this.#pool ??= new Pool("batch", this.#threads)).run(job, job.pages[0]?.name ?? job.kind, signal);
  }

  /** The time limit ends the job's thread, wherever its work stands. It starts only when a thread is free, so that waiting does not count. */
  async #learn(job: Job): Promise<Reply> {
    if (this.#learning++ >= this.#threads) await new Promise<void>((start) => this.#waitingToLearn.push(start));
    const seconds = job.seconds * LEARNING_PAGES;
    const deadline = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
    try {
      return await this.#start(job, deadline);
    } catch (cause) {
      throw deadline.aborted ? new SelbyError("limit-time", `learning took longer than ${Number(seconds.toFixed(3))} s`) : cause;
    } finally {
      this.#learning--;
      this.#waitingToLearn.shift()?.();
    }
  }
}
