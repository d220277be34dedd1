import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { counted } from "../../common/words.ts";
import { warning, type Diagnostic, type SelbyError } from "../../diagnostics/diagnostic.ts";
import { VERSION } from "../../system/version.ts";
import type { Job, Reply, Runner } from "../jobs.ts";
import { connect, CONNECT_MS, queueFault } from "./redis.ts";
import { jobKey, KEEP_SECONDS, packJob, QUEUE, repliesKey, type Ticket } from "./wire.ts";

/** Jobs that one batch keeps in the queue. */
const WIDTH = 512;
/** How often the batch looks for replies, and how often for lost jobs and absent workers. */
const POLL_MS = 20;
const REVIEW_MS = 2000;
/** After so many reviews with no reply, the batch says that it waits, even if there are workers. */
const PATIENT_REVIEWS = 15;
/** BullMQ gives a job up when a second worker dies with it, so this is six workers. */
const MOST_SENDS = 3;
const CLEAN_UP_MS = 1500;

interface Pending {
  readonly job: Job;
  sends: number;
  /** Whether Redis has confirmed the last sending. */
  queued: boolean;
  resolve(reply: Reply): void;
  reject(fault: SelbyError): void;
}

/** Runs jobs on `selby worker` processes. It holds each job until its reply is in, so Redis may forget anything at any time. */
export class QueueRunner implements Runner {
  readonly width: number = WIDTH;
  readonly #url: string;
  readonly #redis: Redis;
  readonly #queue: Queue<Ticket>;
  readonly #warn: (diagnostic: Diagnostic) => void;
  readonly #batch = randomUUID();
  readonly #pending = new Map<string, Pending>();
  #sent = 0;
  #quietReviews = 0;
  /** What the user has been told of the present wait. */
  #told: string | undefined;
  #fault: SelbyError | undefined;
  #closing: Promise<void> | undefined;

  private constructor(url: string, redis: Redis, warn: (diagnostic: Diagnostic) => void) {
    [this.#url, this.#redis, this.#warn] = [url, redis, warn];
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.#queue = new Queue<Ticket>(QUEUE, { connection: redis, defaultJobOptions, streams: { events: { maxLen: 100 } } });
    // A command that fails throws, and a broken connection is dealt with below.
    this.#queue.on("error", () => {});
    let outage: NodeJS.Timeout | undefined;
    redis.on("close", () => (outage ??= setTimeout(() => this.#giveUp("the connection was lost"), CONNECT_MS).unref()));
    redis.on("ready", () => {
      clearTimeout(outage);
      outage = undefined;
    });
  }

  static async open(url: string, warn: (diagnostic: Diagnostic) => void): Promise<QueueRunner> {
    const runner = new QueueRunner(url, await connect(url), warn);
    runner.#watch().catch(({ message }: Error) => runner.#giveUp(message));
    return runner;
  }

  run(job: Job): Promise<Reply> {
    const id = `${this.#batch}-${this.#sent++}`;
    return new Promise<Reply>((resolve, reject) => {
      if (this.#fault) return reject(this.#fault);
      if (this.#closing) return;
      const pending = { job, sends: 0, queued: false, resolve, reject };
      this.#pending.set(id, pending);
      this.#send(id, pending).catch(({ message }: Error) => this.#giveUp(message));
    });
  }

  /** Takes this batch's jobs and replies out of Redis, if it can be reached. */
  close(): Promise<void> {
    const ids = [...this.#pending.keys()];
    const remove = (): Promise<unknown> =>
      Promise.allSettled([this.#redis.del(...ids.map(jobKey), repliesKey(this.#batch)), ...ids.map((id) => this.#queue.remove(id))]);
    return (this.#closing ??= Promise.race([remove(), sleep(CLEAN_UP_MS)]).then(() => this.#redis.disconnect()));
  }

  async #send(id: string, pending: Pending): Promise<void> {
    pending.sends++;
    pending.queued = false;
    // One connection keeps the order, so the pages are there before their ticket.
    await Promise.all([
      this.#redis.set(jobKey(id), packJob(pending.job), "EX", KEEP_SECONDS),
      this.#queue.add(pending.job.kind, { batch: this.#batch, id }, { jobId: id }),
    ]);
    pending.queued = true;
  }

  #settle(id: string, reply: Reply): void {
    this.#pending.get(id)?.resolve(reply);
    this.#pending.delete(id);
    [this.#quietReviews, this.#told] = [0, undefined];
  }

  async #watch(): Promise<void> {
    await this.#explainWait();
    for (let reviewed = performance.now(); !this.#closing && !this.#fault; await sleep(POLL_MS)) {
      if (this.#pending.size === 0) continue;
      await this.#collect();
      if (performance.now() - reviewed < REVIEW_MS) continue;
      await this.#resendLost();
      if (this.#quietReviews++ > 0) await this.#explainWait();
      reviewed = performance.now();
    }
  }

  async #collect(): Promise<void> {
    const replies = Object.entries(await this.#redis.hgetall(repliesKey(this.#batch)));
    for (const [id, reply] of replies) this.#settle(id, JSON.parse(reply) as Reply);
    if (replies.length > 0) await this.#redis.hdel(repliesKey(this.#batch), ...replies.map(([id]) => id));
  }

  /** A job is lost if its ticket is gone and there is no reply: Redis was emptied, the pages expired, or its workers died. */
  async #resendLost(): Promise<void> {
    const queued = [...this.#pending].filter(([, pending]) => pending.queued);
    const tickets = await Promise.all(queued.map(([id]) => this.#redis.exists(this.#queue.toKey(id))));
    await Promise.all(queued.map(([id]) => this.#redis.expire(jobKey(id), KEEP_SECONDS)));
    // A worker replies before it gives the ticket back.
    await this.#collect();
    for (const [at, [id, pending]] of queued.entries()) {
      if (tickets[at] || !this.#pending.has(id) || this.#closing) continue;
      if (pending.sends < MOST_SENDS) await this.#send(id, pending);
      else {
        await this.#redis.del(jobKey(id));
        const message = `the job for ${pending.job.pages[0]?.name} was lost ${MOST_SENDS} times, perhaps because it kills its workers`;
        this.#settle(id, { error: { code: "queue-job-lost", message } });
      }
    }
  }

  async #explainWait(): Promise<void> {
    // Some hosted servers do not list their clients.
    const workers = await this.#queue.getWorkersCount().catch(() => 1);
    if (workers === 0) {
      const hint = `Start selby worker, version ${VERSION}, with the same --redis.`;
      this.#tell(warning("queue-no-worker", "no worker is connected, so the batch is waiting for one", { hint }));
    } else if (this.#quietReviews >= PATIENT_REVIEWS) {
      const hint = "They may be learning a large group, be busy with another batch, or be suspended.";
      this.#tell(
        warning("queue-waiting", `the batch is still waiting for the workers to answer ${counted(this.#pending.size, "job")}`, { hint }),
      );
    }
  }

  #tell(diagnostic: Diagnostic): void {
    if (this.#told !== diagnostic.code) this.#warn(diagnostic);
    this.#told = diagnostic.code;
  }

  #giveUp(reason: string): void {
    if (this.#closing) return;
    this.#fault ??= queueFault(this.#url, reason);
    for (const { reject } of this.#pending.values()) reject(this.#fault);
  }
}
