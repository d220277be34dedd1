import { availableParallelism } from "node:os";
import { join } from "node:path";
import { indexOf, runBatch } from "../../batch/batch.ts";
import { INDEX, REPORT } from "../../batch/folder.ts";
import type { Runner } from "../../batch/jobs.ts";
import { ThreadRunner } from "../../batch/threads.ts";
import type { BatchOptions, BatchResult, Progress } from "../../batch/types.ts";
import { sum } from "../../common/collections.ts";
import { counted } from "../../common/words.ts";
import { error, SelbyError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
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
  if (redis === undefined) return new ThreadRunner(workers);
  const { QueueRunner } = await import("../../batch/queue/runner.ts");
  return QueueRunner.open(redis, (diagnostic) => progress.warn(diagnostic));
}

function summaryOf({ groups, failed, jobs }: BatchResult, folder: string, terminal: Terminal): string {
  const rows = groups
    .slice(0, GROUPS_SHOWN)
    .map(({ name, pages, fill, origin }) => [name, pages.length, fill.rows, fill.fields().size, origin]);
  const pages = sum(groups, (group) => group.pages.length);
  const kept = failed.filter((failure) => failure.kept).length;
  const sentences = [
    `${counted(pages, "page")} in ${counted(groups.length, "group")}.`,
    failed.length > 0 && `${counted(failed.length, "page")} failed${kept > 0 ? `; the earlier data of ${kept} was kept` : ""}.`,
    jobs.reused > 0 && `${jobs.reused} of ${counted(jobs.reused + jobs.run, "job")} had been done before.`,
    `See ${printable(join(folder, REPORT))}`,
  ];
  const table = renderTable(terminal, ["group", "pages", "rows", "fields", "schema"], rows);
  return `${table}${groups.length > GROUPS_SHOWN ? "…\n" : ""}${sentences.filter(Boolean).join(" ")}\n`;
}

function diagnosticsOf({ groups, failed }: BatchResult, folder: string): Diagnostic[] {
  if (failed.length === 0 && groups.length === 0) return [error("no-pages", "there is no page to work on")];
  const hint =
    groups.length > 0 && failed.length > FAILURES_SHOWN ? `${join(folder, INDEX)} lists all ${failed.length} failed pages.` : undefined;
  return failed
    .slice(0, FAILURES_SHOWN)
    .map(({ page, error: { code, message } }, at) =>
      error(code, message, { file: page, hint: at === FAILURES_SHOWN - 1 ? hint : undefined }),
    );
}

export async function action(args: string[], options: Options, context: Context): Promise<Outcome> {
  if (args.length === 0 && options.pages === undefined) {
    throw new SelbyError("usage", "name the pages to work on, or give --pages", { hint: "See selby batch --help." });
  }
  const examples = options.examples === undefined ? [] : await readEntries(options.examples, "examples");
  const progress = new ProgressBar((diagnostic) => context.report(diagnostic));
  const runner = await runnerFor(options, progress);
  context.onInterrupt(() => options.redis !== undefined && runner.close());
  try {
    const result = await runBatch({ named: args, pages: listPages(args, options), examples }, options, runner, progress);
    return {
      json: { ...indexOf(result), jobs: result.jobs },
      summary: result.groups.length > 0 ? summaryOf(result, options.output, context.stderr) : undefined,
      diagnostics: diagnosticsOf(result, options.output),
    };
  } finally {
    progress.stop();
    await runner.close();
  }
}
