import { Worker } from "bullmq";
import type { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { Runner } from "../jobs.ts";
import { connect, queueFault } from "./redis.ts";
import { jobKey, KEEP_SECONDS, QUEUE, repliesKey, unpackJob, type Ticket } from "./wire.ts";

/** A dead worker's jobs go to another about this long after its last sign of life. */
const LOCK_MS = 5000;

/** Puts a reply in its job's place, in one step. A job that is gone was answered already, or its batch has ended. */
const ANSWER = `if redis.call("del", KEYS[1]) == 1 then
  redis.call("hset", KEYS[2], ARGV[1], ARGV[2])
  redis.call("expire", KEYS[2], ${KEEP_SECONDS})
end`;

/** Takes jobs from the queue and gives them to `runner`. The result stops that, once the jobs in hand are done. */
export async function serveQueue(
  url: string,
  runner: Runner,
  concurrency: number,
  onFault: (fault: SelbyError) => void,
): Promise<() => Promise<void>> {
  const connection = await connect(url);
  const perform = async ({ batch, id }: Ticket): Promise<void> => {
    const packed = await connection.get(jobKey(id));
    if (packed === null) return;
    const reply = await runner.run(unpackJob(packed));
    await connection.eval(ANSWER, 2, jobKey(id), repliesKey(batch), id, JSON.stringify(reply));
  };
  const options = { connection, concurrency, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 2, maxStalledCount: 1 };
  const worker = new Worker<Ticket>(QUEUE, ({ data }) => perform(data), options);
  let troubled = false;
  worker.on("completed", () => (troubled = false));
  worker.on("error", ({ message }) => {
    if (!troubled) onFault(queueFault(url, message, "The worker goes on, and connects again if it has to."));
    troubled = true;
  });
  await worker.waitUntilReady();
  return () => worker.close();
}
