import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { readEntries } from "../../input/entries.ts";
import { listPages } from "../../input/listing.ts";
import { withPage, type PageOptions, type PageRef } from "../../input/pages.ts";
import { loadProgram, type SchemaOptions } from "../../input/schema-file.ts";
import { checkHealth, type PageSource } from "../../library/health.ts";
import { listQuestions } from "../../output/question.ts";
import { renderTable, type Cell, type Terminal } from "../../output/terminal.ts";
import { HealthCheck, type HealthReport } from "../../runtime/health.ts";
import { parseJsonValues } from "../../system/json.ts";
import { readText, SMALL_FILE } from "../../system/read.ts";
import type { Context, Outcome } from "../command.ts";

interface Options extends PageOptions, SchemaOptions {
  readonly examples?: string;
  readonly baseline?: string;
}

const STYLES = { ok: "green", doubtful: "yellow", broken: "red" } as const;

function renderReport(terminal: Terminal, { pages, fields }: Omit<HealthReport, "diagnostics">): string {
  const rows = fields.map(({ path, status, matched, readings, empty, fallbacks, laterLinks, odd, oddValues }): Cell[] => [
    path,
    { text: status, style: STYLES[status] },
    `${matched}/${pages}`,
    `${empty}/${readings}`,
    fallbacks,
    laterLinks,
    odd === 0 ? "" : `${odd}, such as ${JSON.stringify(oddValues[0]!.value).slice(0, 60)}`,
  ]);
  return renderTable(terminal, ["field", "status", "pages", "empty", "fallback value", "fallback selector", "odd values"], rows);
}

export async function action([schema, ...pages]: string[], options: Options, { stdout, onStep }: Context): Promise<Outcome> {
  if (pages.length === 0 && options.pages === undefined && options.examples === undefined) {
    throw new SelbyError("usage", "name a page, or give --pages or --examples", { hint: "See selby health --help." });
  }
  const { program, struct, diagnostics: warnings } = await loadProgram(schema!, options);
  const check = new HealthCheck(program, struct);
  if (options.baseline !== undefined) {
    const [report] = parseJsonValues(await readText(options.baseline, SMALL_FILE), options.baseline);
    check.setBaseline(report?.value, options.baseline);
  }
  const sourceOf =
    (ref: PageRef): PageSource =>
    (work) => {
      onStep?.(`checking ${ref.name}`);
      return withPage(ref, options, work);
    };
  async function* sources(): AsyncGenerator<PageSource> {
    for await (const ref of listPages(pages, options)) yield sourceOf(ref);
  }
  const entries = options.examples === undefined ? [] : await readEntries(options.examples, "examples");
  const examples = entries.map(({ ref, data = null, complete }) => ({ source: sourceOf(ref), data, complete }));
  const { diagnostics, ...json } = await checkHealth({ check, program, examples, pages: sources() });
  const summary = listQuestions(json.questions ?? [], "To answer, run selby infer with these examples, and these pages as samples.");
  return { display: renderReport(stdout, json), json, summary, incomplete: json.pages === 0, diagnostics: [...warnings, ...diagnostics] };
}
