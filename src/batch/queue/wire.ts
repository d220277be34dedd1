/*
 * What a batch and its workers agree on. BullMQ hands out small tickets. A job's pages and its reply lie in keys of their own,
 * which expire: BullMQ's own data never does, and its stream of events forgets replies that a paused batch has yet to read.
 */
import { VERSION } from "../../system/version.ts";
import type { Job, JobPage } from "../jobs.ts";

/** Another version could give other results, so it listens elsewhere. */
export const QUEUE: string = `selby-${VERSION}`;
/** How long pages and replies stay after their batch was last heard of. A batch that comes back later sends the jobs again. */
export const KEEP_SECONDS = 600;

/** Names a job. Its id is BullMQ's too. */
export interface Ticket {
  readonly batch: string;
  readonly id: string;
}

export function jobKey(id: string): string {
  return `${QUEUE}:job:${id}`;
}

/** A hash, from a job's id to its reply. */
export function repliesKey(batch: string): string {
  return `${QUEUE}:replies:${batch}`;
}

type WireJob = Omit<Job, "pages"> & { readonly pages: readonly (Omit<JobPage, "bytes"> & { readonly bytes: string })[] };

export function packJob(job: Job): string {
  return JSON.stringify({ ...job, pages: job.pages.map((page) => ({ ...page, bytes: Buffer.from(page.bytes).toString("base64") })) });
}

export function unpackJob(packed: string): Job {
  const job = JSON.parse(packed) as WireJob;
  return { ...job, pages: job.pages.map((page) => ({ ...page, bytes: Buffer.from(page.bytes, "base64") })) } as Job;
}
