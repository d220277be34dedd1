import { randomUUID } from "node:crypto";
import { Queue, QueueEvents, Worker } from "bullmq";
import { Redis } from "ioredis";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { VERSION } from "../system/version.ts";
import type { Job, JobPage, Reply, Runner } from "./jobs.ts";

/** Another version could give other results, so it listens elsewhere. */
const QUEUE = `selby-${VERSION}`;
/** Jobs that one batch keeps in the queue. BullMQ keeps the last 10,000 events, and each job makes four. */
const WIDTH = 512;
/** A dead worker's jobs go to another about this long after its last sign of life. */
const LOCK_MS = 5000;
const CONNECT_MS = 10_000;

type WireJob = Omit<Job, "pages"> & { readonly pages: readonly (Omit<JobPage, "bytes"> & { readonly bytes: string })[] };

function toWire(job: Job): WireJob {
  return { ...job, pages: job.pages.map((page) => ({ ...page, bytes: Buffer.from(page.bytes).toString("base64") })) };
}

function fromWire(job: WireJob): Job {
  return { ...job, pages: job.pages.map((page) => ({ ...page, bytes: Buffer.from(page.bytes, "base64") })) } as Job;
}

/** Names the server without its password. */
function queueFault(url: string, reason: string): SelbyError {
  return new SelbyError("queue-unavailable", `cannot use Redis at ${new URL(url).host}: ${reason}`, {
    hint: "Check the server and its address, then run the command again. Finished work is kept.",
  });
}

/** Fails at once if there is no server, but outlasts a later gap. */
async function connect(url: string): Promise<Redis> {
  // The message leaves the address out, as it may hold a password.
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) throw new SelbyError("usage", "--redis needs an address such as redis://host:6379");
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  const refused = new Promise<never>((_, reject) => {
    redis.on("error", reject);
    setTimeout(() => reject(new Error("no answer")), CONNECT_MS).unref();
  });
  try {
    await Promise.race([redis.connect(), refused]);
    return redis;
  } catch (cause) {
    redis.disconnect();
    throw queueFault(url, (cause as Error).message || String((cause as NodeJS.ErrnoException).code));
  }
}

/** Runs jobs on `selby worker` processes. A job carries its pages, and its reply comes back as an event. */
export async function queueRunner(url: string, onNoWorker: () => void): Promise<Runner> {
  const connection = await connect(url);
  const queue = new Queue<WireJob, Reply>(QUEUE, { connection, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } });
  // Listening from the start of the stream, no reply is missed that comes before the first read.
  const events = new QueueEvents<Reply>(QUEUE, { connection, lastEventId: "0" });
  const waiting = new Map<string, { resolve(reply: Reply): void; reject(fault: SelbyError): void }>();
  let lost: SelbyError | undefined;
  // A server that comes back may have forgotten the jobs, and waiting for them would never end.
  const giveUp = (reason: string): void => {
    lost ??= queueFault(url, reason);
    for (const { reject } of waiting.values()) reject(lost);
  };
  connection.on("close", () => giveUp("the connection was lost"));
  queue.on("error", ({ message }) => giveUp(message));
  events.on("error", ({ message }) => giveUp(message));
  events.on("completed", ({ jobId, returnvalue }) => waiting.get(jobId)?.resolve(returnvalue));
  events.on("failed", ({ jobId, failedReason }) =>
    waiting.get(jobId)?.resolve({ error: { code: "queue-job-lost", message: failedReason } }),
  );
  // Some hosted servers do not list their clients.
  if ((await queue.getWorkersCount().catch(() => 1)) === 0) onNoWorker();
  return {
    width: WIDTH,
    run(job: Job): Promise<Reply> {
      const jobId = randomUUID();
      return new Promise<Reply>((resolve, reject) => {
        if (lost) return reject(lost);
        waiting.set(jobId, { resolve, reject });
        queue.add(job.kind, toWire(job), { jobId }).catch(({ message }: Error) => giveUp(message));
      }).finally(() => waiting.delete(jobId));
    },
    async close(): Promise<void> {
      if (!lost) await events.close();
      connection.disconnect();
    },
  };
}

/** Takes jobs from the queue and gives them to `runner`. The result stops that, once the jobs in hand are done. */
export async function serveQueue(
  url: string,
  runner: Runner,
  concurrency: number,
  onFault: (fault: SelbyError) => void,
): Promise<() => Promise<void>> {
  const connection = await connect(url);
  const options = { connection, concurrency, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 2, maxStalledCount: 5 };
  const worker = new Worker<WireJob, Reply>(QUEUE, ({ data }) => runner.run(fromWire(data)), options);
  let troubled = false;
  worker.on("completed", () => (troubled = false));
  worker.on("error", ({ message }) => {
    if (!troubled) onFault(queueFault(url, message));
    troubled = true;
  });
  await worker.waitUntilReady();
  return () => worker.close();
}
