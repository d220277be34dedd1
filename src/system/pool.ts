import { Piscina } from "piscina";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { builtFile } from "./built.ts";
import { LIMITS } from "./limits.ts";

/**
 * Worker threads that each run one job at a time, so that a job that exhausts its thread's heap fails alone.
 * The worker is a `NAME.worker.ts` whose default export takes a job. It should return bad input as data: a thrown error loses its code.
 */
export class Pool<Job, Result> {
  readonly #threads: Piscina<Job, Result>;

  /** `shared` is copied once to each thread, where it is piscina's `workerData`. */
  constructor(name: string, threads: number, shared?: unknown) {
    this.#threads = new Piscina({
      filename: builtFile(`${name}.worker.cjs`),
      minThreads: threads,
      maxThreads: threads,
      workerData: shared,
      recordTiming: false,
      // With room for several pages in the young generation, their trees die there and are never copied.
      resourceLimits: { maxOldGenerationSizeMb: LIMITS.workerHeapMib, maxYoungGenerationSizeMb: 96 },
    });
  }

  /** Throws `limit-memory`, naming `subject`, if the job runs out of heap. A signal ends the job's thread, which is replaced. */
  async run(job: Job, subject: string, signal?: AbortSignal): Promise<Result> {
    try {
      return await this.#threads.run(job, { signal });
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw cause;
      throw new SelbyError("limit-memory", `${subject} needs more than ${LIMITS.workerHeapMib} MiB of memory`, { file: subject });
    }
  }

  close(): Promise<void> {
    return this.#threads.destroy();
  }
}
