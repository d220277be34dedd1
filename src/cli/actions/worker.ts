import { once } from "node:events";
import { availableParallelism } from "node:os";
import { serveQueue } from "../../batch/queue/serve.ts";
import { ThreadRunner } from "../../batch/threads.ts";
import { counted } from "../../common/words.ts";
import type { Context, Outcome } from "../command.ts";

interface Options {
  readonly redis: string;
  readonly workers?: number;
}

export async function action(_args: string[], { redis, workers = availableParallelism() }: Options, context: Context): Promise<Outcome> {
  // A second job for each thread hides the trip to Redis.
  const stop = await serveQueue(redis, new ThreadRunner(workers), workers * 2, ({ diagnostic }) =>
    context.report({ ...diagnostic, level: "warning" }),
  );
  context.onInterrupt(stop);
  if (!context.json) process.stderr.write(`Taking jobs on ${counted(workers, "thread")}.\n`);
  await once(context.signal, "abort");
  return {};
}
