import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { failureOf, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { entryOf, extractWithin, failure } from "../../extract/extract-page.ts";
import { formatEntries, formatOfFile, type ResultEntry } from "../../output/formats.ts";
import { LIMITS } from "../../system/limits.ts";
import { listPages } from "../../input/listing.ts";
import { withPage } from "../../input/pages.ts";
import { tookTooLong, withTimeLimit } from "../../system/time-limit.ts";
import { HealthCheck } from "../../runtime/health.ts";
import { compileSchema } from "../../runtime/program.ts";
import * as inputs from "../inputs.ts";
import { count, texts, tool } from "../tool.ts";

export const check = tool({
  name: "check",
  title: "Check a schema",
  description:
    "Checks a schema's syntax, names and types without a page, and lists its fields. Use it after editing one by hand. Faults come with a line and a hint.",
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

async function contentOf(entries: readonly ResultEntry[], file: string, warn: (diagnostic: Diagnostic) => void): Promise<Buffer> {
  const format = formatOfFile(file) ?? (extname(file).toLowerCase() === ".json" ? "json" : "jsonl");
  return buffer(formatEntries(entries, format, { toFile: true, warn }));
}

export const run = tool({
  name: "run",
  title: "Extract data",
  description: `Runs a schema on pages. The result shows the first pages and the first items of each list, and cut gives the full counts; \
output saves all the data in a new file. A page that fails does not stop the others.`,
  input: z.strictObject({
    ...inputs.schemaSource,
    pages: inputs.pages,
    url: inputs.url,
    maxItems: z.int().min(0).max(200).default(5).describe("How many pages to show, and how many items of each list."),
    output: inputs.path
      .regex(/\.(jsonl?|csv|xlsx)$/i)
      .optional()
      .describe("A new .json, .jsonl, .csv or .xlsx file for all the data."),
  }),
  output: z.object({
    pages: count,
    failed: count,
    saved: z.string().optional(),
    entries: z.array(
      z.object({ page: z.string(), data: z.unknown().optional(), error: z.object({ code: z.string(), message: z.string() }).optional() }),
    ),
  }),
  writes: "creates",
  async perform(given, call) {
    const editable = await inputs.editableOf(given, call);
    const program = await inputs.programOf(editable, call);
    const options = { ...call.settings, url: given.url, struct: editable.struct };
    const seconds = options.pageTimeout ?? LIMITS.pageSeconds;
    const entries: ResultEntry[] = [];
    const faults: Diagnostic[] = [];
    for await (const ref of listPages(given.pages, options)) {
      const [result = failure(ref.name, tookTooLong(ref.name, seconds))] = await extractWithin(program, { refs: [ref], seconds }, options);
      if ("fault" in result) faults.push(result.fault);
      for (const found of "fault" in result ? [result.fault] : result.warnings) call.report({ file: ref.name, ...found });
      entries.push(entryOf(ref, result));
    }
    if (faults.length === entries.length) throw failureOf(faults);
    if (given.output !== undefined) call.save({ file: given.output, content: await contentOf(entries, given.output, call.report) });
    const shown = entries.map((entry) => ("data" in entry ? { page: entry.page, data: entry.data } : entry));
    return { pages: entries.length, failed: faults.length, saved: given.output, entries: shown };
  },
});

export const health = tool({
  name: "health",
  title: "Check a schema on pages",
  description: `Says how each field fares on many pages, without their data: ok, doubtful or broken. Use it to test a new schema, \
or to notice a redesign. With examples, it also replays them and expects values of their shapes.`,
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
  }),
  async perform(given, call) {
    const { settings } = call;
    const editable = await inputs.editableOf(given, call);
    const tally = new HealthCheck(await inputs.programOf(editable, call), editable.struct);
    for (const { page, data } of await inputs.examplesOf(given.examples, call)) {
      withTimeLimit(page.name, () => tally.addExample(page, data), settings.pageTimeout);
    }
    for await (const ref of listPages(given.pages, settings)) {
      await withPage(ref, settings, (page) => tally.add(page)).catch((cause: unknown) => tally.addFailure(cause));
    }
    const { pages, fields, diagnostics } = tally.report();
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
    };
  },
});
