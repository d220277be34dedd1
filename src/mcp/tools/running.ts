import { z } from "zod";
import { failureOf, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { entryOf, extractOne } from "../../extract/extract-page.ts";
import type { ResultEntry } from "../../output/formats.ts";
import { listPages } from "../../input/listing.ts";
import { withPage } from "../../input/pages.ts";
import { withTimeLimit } from "../../system/time-limit.ts";
import { checkHealth, type PageSource } from "../../library/health.ts";
import { HealthCheck } from "../../runtime/health.ts";
import { compileSchema } from "../../runtime/program.ts";
import * as inputs from "../inputs.ts";
import { count, questions, texts, tool } from "../tool.ts";
import { dataFile, maxItems, saveEntries, shownEntries, shownEntry } from "./entries.ts";

export const check = tool({
  name: "check",
  title: "Check a schema",
  description:
    "Checks a schema's syntax, names and types without a page, and lists its fields. Use it after editing one by hand. Errors come with a line and a hint.",
  input: z.strictObject({ ...inputs.schemaSource, portable: inputs.portable }),
  output: z.object({ fields: texts }),
  offline: true,
  async perform(given, call) {
    const editable = await inputs.editableOf(given, call);
    const { program, diagnostics } = await compileSchema(editable.source, editable);
    call.report(...diagnostics);
    return { fields: program?.fields(editable.struct).map(({ path }) => path) ?? [] };
  },
});

export const run = tool({
  name: "run",
  title: "Extract data",
  description: `Runs a schema on pages. The result shows the first pages and the first items of each list, and cut gives the full counts; \
output saves all the data in a new file. A page that fails does not stop the others.`,
  input: z.strictObject({
    ...inputs.schemaSource,
    pages: inputs.pages,
    url: inputs.url,
    maxItems,
    output: dataFile,
  }),
  output: z.object({
    pages: count,
    failed: count,
    saved: z.string().optional(),
    entries: shownEntries,
  }),
  writes: "creates",
  async perform(given, call) {
    const editable = await inputs.editableOf(given, call);
    const program = await inputs.programOf(editable, call);
    const options = { ...call.settings, url: given.url, struct: editable.struct };
    const entries: ResultEntry[] = [];
    const faults: Diagnostic[] = [];
    for await (const ref of listPages(given.pages, options)) {
      const result = await extractOne(program, ref, options);
      if ("fault" in result) faults.push(result.fault);
      for (const found of "fault" in result ? [result.fault] : result.warnings) call.report({ file: ref.name, ...found });
      entries.push(entryOf(ref, result));
    }
    if (faults.length === entries.length) throw failureOf(faults);
    if (given.output !== undefined) await saveEntries(entries, given.output, call);
    return { pages: entries.length, failed: faults.length, saved: given.output, entries: entries.map(shownEntry) };
  },
});

export const health = tool({
  name: "health",
  title: "Check a schema on pages",
  description: `Gives each field's status on many pages, without their data: ok, doubtful or broken. Use it to test a new schema, \
or to notice a redesign. With examples, it also checks that they still hold and that new values look like them, and gives questions.`,
  input: z.strictObject({ ...inputs.schemaSource, pages: inputs.pages, examples: inputs.examples.optional() }),
  output: z.object({
    pages: count,
    fields: z.array(
      z.object({
        path: z.string(),
        status: z.enum(["ok", "doubtful", "broken"]),
        matched: count.describe("On how many pages it has a value."),
        readings: count.describe("How often it was read: once for each page, or for each record."),
        empty: count.describe("How many of the readings gave nothing."),
        odd: z
          .array(z.object({ page: z.string(), value: z.unknown() }))
          .optional()
          .describe("Some values of an unexpected shape."),
      }),
    ),
    questions,
  }),
  async perform(given, call) {
    const { settings } = call;
    const editable = await inputs.editableOf(given, call);
    const program = await inputs.programOf(editable, call);
    const examples = (await inputs.examplesOf(given.examples, call)).map(({ page, data, complete }) => {
      const source: PageSource = async (work) => withTimeLimit(page.name, () => work(page), settings.pageTimeout);
      return { source, data, complete };
    });
    async function* sources(): AsyncGenerator<PageSource> {
      for await (const ref of listPages(given.pages, settings)) yield (work) => withPage(ref, settings, work);
    }
    const check = new HealthCheck(program, editable.struct);
    const { pages, fields, diagnostics, questions: open } = await checkHealth({ check, program, examples, pages: sources() });
    call.report(...diagnostics);
    return {
      pages,
      fields: fields.map(({ path, status, matched, readings, empty, oddValues }) => ({
        path,
        status,
        matched,
        readings,
        empty,
        odd: oddValues.length > 0 ? oddValues.map(({ page, value }) => ({ page, value })) : undefined,
      })),
      questions: open?.length ? open : undefined,
    };
  },
});
