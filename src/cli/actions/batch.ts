import { availableParallelism } from "node:os";
import { join } from "node:path";
import { runBatch, type BatchOptions } from "../../batch/batch.ts";
import { INDEX, REPORT } from "../../batch/folder.ts";
import type { Runner } from "../../batch/jobs.ts";
import { threadRunner } from "../../batch/threads.ts";
import type { BatchResult, Progress } from "../../batch/types.ts";
import { sum } from "../../common/collections.ts";
import { error, SelbyError, warning, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { readEntries } from "../../input/entries.ts";
import { listPages } from "../../input/listing.ts";
import { printable, renderTable, type Terminal } from "../../output/terminal.ts";
import type { Context, Outcome } from "../command.ts";
import { ProgressBar } from "../progress.ts";

interface Options extends BatchOptions {
  readonly examples?: string;
  readonly workers?: number;
  readonly redis?: string;
}

const GROUPS_SHOWN = 20;
const FAILURES_SHOWN = 5;

async function runnerFor({ redis, workers = availableParallelism() }: Options, progress: Progress): Promise<Runner> {
  if (redis === undefined) return threadRunner(workers);
  const { queueRunner } = await import("../../batch/queue.ts");
  const hint = "Start selby worker, of this version, with the same --redis.";
  return queueRunner(redis, () => progress.warn(warning("queue-no-worker", "waiting for a worker", { hint })));
}

function summaryOf({ groups, failed, jobs }: BatchResult, folder: string, terminal: Terminal): string {
  const rows = groups
    .slice(0, GROUPS_SHOWN)
    .map(({ name, pages, fill, origin }) => [name, pages.length, fill.rows, fill.fields().size, origin]);
  const pages = sum(groups, (group) => group.pages.length);
  const reused = jobs.reused > 0 ? `, jobs already done: ${jobs.reused} of ${jobs.reused + jobs.run}` : "";
  const totals = `Pages: ${pages}, groups: ${groups.length}, failed: ${failed.length}${reused}. See ${printable(join(folder, REPORT))}\n`;
  return `${renderTable(terminal, ["group", "pages", "rows", "fields", "schema"], rows)}${groups.length > GROUPS_SHOWN ? "…\n" : ""}${totals}`;
}

/** Failed pages are part of a batch's result. They fail the command only when no page is left. */
function diagnosticsOf({ groups, failed }: BatchResult, folder: string): Diagnostic[] {
  const hasPages = groups.some(({ pages }) => pages.length > 0);
  if (failed.length === 0 && !hasPages) return [error("no-pages", "there is no page to work on")];
  const diagnose = hasPages ? warning : error;
  const shown = failed.slice(0, FAILURES_SHOWN).map(({ page, error: { code, message } }) => diagnose(code, message, { file: page }));
  if (groups.length === 0 || failed.length === shown.length) return shown;
  return shown.with(-1, { ...shown.at(-1)!, hint: `${join(folder, INDEX)} lists all ${failed.length} failed pages.` });
}

export async function action(args: string[], options: Options, context: Context): Promise<Outcome> {
  if (args.length === 0 && options.pages === undefined) {
    throw new SelbyError("usage", "name the pages", { hint: "See selby batch --help." });
  }
  const examples = options.examples === undefined ? [] : await readEntries(options.examples, "examples");
  const progress = new ProgressBar((diagnostic) => context.report(diagnostic));
  const runner = await runnerFor(options, progress);
  try {
    const result = await runBatch({ pages: listPages(args, options), examples }, options, runner, progress);
    const groups = result.groups.map(({ name, schema, data, pages }) => ({ name, schema, data, pages }));
    return {
      json: { groups, failed: result.failed, jobs: result.jobs },
      summary: groups.length > 0 ? summaryOf(result, options.output, context.stderr) : undefined,
      diagnostics: diagnosticsOf(result, options.output),
    };
  } finally {
    progress.stop();
    await runner.close();
  }
}
