import type { Json } from "../common/json.ts";
import type { Page } from "../dom/tree.ts";
import { addedUp } from "../induce/entries.ts";
import type { Example } from "../induce/types.ts";
import { HealthCheck, type HealthReport } from "../runtime/health.ts";
import type { Program } from "../runtime/program.ts";
import type { Question } from "./questions.ts";

export interface HealthResult extends HealthReport {
  /** With examples: what one more of them would settle, the most useful first. */
  readonly questions?: readonly Question[];
}

/** Reads one page within the time limit, and hands it to `work`. */
export type PageSource = (work: (page: Page) => void) => Promise<void>;

export interface HealthJob {
  readonly check: HealthCheck;
  readonly program: Program;
  readonly examples: readonly { readonly source: PageSource; readonly data: Json; readonly complete?: boolean }[];
  readonly pages: AsyncIterable<PageSource>;
  readonly signal?: AbortSignal;
}

/** Replays the examples, then takes the pages one at a time. A page that cannot be read is counted, and ends nothing. */
export async function checkHealth({ check, program, examples, pages, signal }: HealthJob): Promise<HealthResult> {
  const take = (source: PageSource, work: (page: Page) => void): Promise<void> =>
    source(work).catch((cause: unknown) => check.addFailure(cause));
  const entries: Example[] = [];
  for (const { source, data, complete } of examples) await take(source, (page) => entries.push({ page, data, complete }));
  for (const { page, data } of addedUp(entries)) check.addExample(page, data as Json);

  const finder = entries.length > 0 ? await (await import("./questions.ts")).QuestionFinder.open(program, entries, signal) : undefined;
  for await (const source of pages) {
    const read: Page[] = [];
    await take(source, (page) => {
      check.add(page);
      read.push(page);
    });
    for (const page of read) await finder?.add(page);
  }
  return { ...check.report(), ...(finder && { questions: await finder.questions() }) };
}
