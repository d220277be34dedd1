import { Pool } from "../system/pool.ts";
import { faultOf, type Job, type Reply, type Runner } from "./jobs.ts";

/** Enough that no thread waits while the oldest job is a slow one. */
const JOBS_PER_THREAD = 16;

/** Runs jobs on this machine's worker threads. They start with the first job, so a batch with nothing left to do starts none. */
export function threadRunner(threads: number): Runner {
  let pool: Pool<Job, Reply> | undefined;
  return {
    width: threads * JOBS_PER_THREAD,
    run: (job) => (pool ??= new Pool("batch", threads)).run(job, job.pages[0]!.name).catch((cause: unknown) => ({ error: faultOf(cause) })),
    close: async () => pool?.close(),
  };
}
