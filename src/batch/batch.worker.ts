import { share } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { fingerprint, packFingerprint } from "../discover/templates/fingerprint.ts";
import { addressOf } from "../dom/address.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { entryOf, extractPage } from "../extract/extract-page.ts";
import { withTimeLimit } from "../system/time-limit.ts";
import { programOf, type Program } from "../runtime/program.ts";
import type { Schema } from "../schema/tree.ts";
import { Fill } from "./fill.ts";
import { faultOf, type Job, type JobPage, type Reply, type Results } from "./jobs.ts";
import { learnGroup } from "./learn.ts";

/** Pages come group by group, so the last schema is nearly always the next one too. */
let last: { readonly schema: string; readonly program: Program } | undefined;

function programFor(schema: string): Program {
  if (last?.schema !== schema) last = { schema, program: programOf(JSON.parse(schema) as Schema).program! };
  return last.program;
}

function survey(page: Page): Results["fingerprint"] {
  const address = addressOf(page);
  return { print: packFingerprint(fingerprint(page)), host: address && new URL(address).hostname };
}

function fitOf(program: Program, pages: readonly Page[], seconds: number): number {
  const fill = new Fill();
  for (const page of pages) {
    try {
      fill.add({ page: page.name, data: withTimeLimit(page.name, () => program.run(page).value, seconds) });
    } catch (cause) {
      // A page on which the schema fails has none of its fields.
      if (!(cause instanceof SelbyError)) throw cause;
    }
  }
  return fill.rows === 0 ? 0 : share([...fill.fields().values()], ({ filled }) => filled > 0);
}

async function perform(job: Job): Promise<Reply> {
  const page = job.pages[0]!;
  const parsed = <T>(given: JobPage, work: (page: Page) => T): T =>
    withTimeLimit(given.name, () => work(parsePage(given.bytes, given)), job.seconds);
  switch (job.kind) {
    case "fingerprint":
      return { value: parsed(page, survey) };
    case "learn": {
      const pages = job.pages.map((given) => parsed(given, (tree) => tree));
      const examples = pages.flatMap((tree, at) =>
        job.labels.filter((label) => label.page === at).map((label) => ({ ...label, page: tree })),
      );
      return {
        value: await learnGroup(
          examples,
          pages.filter((tree) => !examples.some((example) => example.page === tree)),
        ),
      };
    }
    case "fit": {
      const pages = job.pages.map((given) => parsed(given, (tree) => tree));
      return { value: job.schemas.map((schema) => fitOf(programFor(schema), pages, job.seconds)) };
    }
    case "extract": {
      const program = programFor(job.schema);
      const result = withTimeLimit(page.name, () => extractPage(program, page.name, page, {}), job.seconds);
      const entry = entryOf(page, result);
      return "error" in entry ? { error: entry.error } : { value: entry };
    }
  }
}

export default function runJob(job: Job): Promise<Reply> {
  return perform(job).catch((cause: unknown) => ({ error: faultOf(cause) }));
}
