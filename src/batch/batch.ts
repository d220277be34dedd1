import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { DataEntry } from "../output/formats.ts";
import { LIMITS } from "../system/limits.ts";
import { reasonOf } from "../system/reason.ts";
import { Dispatcher } from "./dispatch.ts";
import { earlierRows } from "./earlier-rows.ts";
import { Fill } from "./fill.ts";
import { BatchFolder, dataFile, INDEX, REPORT, schemaFile } from "./folder.ts";
import { Inventory } from "./inventory.ts";
import type { Runner } from "./jobs.ts";
import { batchReport } from "./report.ts";
import { learnSchemas, originOf, schemaTree } from "./schemas.ts";
import { survey } from "./survey.ts";
import type { BatchInput, BatchOptions, BatchResult, Group, GroupResult, PlacedFailure, Progress, Row, Run } from "./types.ts";

const INDEX_VERSION = 1;

/** Runs each group's schema on its pages, and gives the rows by group. */
async function extractPages(groups: readonly Group[], run: Run): Promise<Map<string, Row[]>> {
  const { dispatcher, progress, fail } = run;
  const extractions: { group: Group; schema: string; rows: Row[] }[] = [];
  for (const group of groups) {
    const { tree, diagnostics } = await schemaTree(group.name, run);
    for (const diagnostic of diagnostics) progress.warn(diagnostic);
    extractions.push({ group, schema: tree, rows: [] });
  }
  const work = extractions.flatMap(({ group, schema, rows }) => group.pages.map((page) => ({ page, schema, rows })));
  const done = dispatcher.all(work, ({ schema, page }) => ({ task: { kind: "extract", schema }, pages: [page] }));
  progress.start("Extracting", "pages", work.length);
  for await (const [{ page, rows }, { key, reply }] of done) {
    if ("value" in reply) rows.push({ name: page.name, place: page.place, key });
    else fail(page, reply.error);
    progress.step();
  }
  return new Map(extractions.map(({ group, rows }) => [group.name, rows]));
}

async function writeData(name: string, unsorted: readonly Row[], folder: BatchFolder): Promise<GroupResult> {
  const rows = unsorted.toSorted((a, b) => a.place - b.place);
  const fill = new Fill();
  function* lines(): Generator<string> {
    for (const { key } of rows) {
      const entry = folder.work.get(key) as DataEntry;
      fill.add(entry);
      yield `${JSON.stringify(entry)}\n`;
    }
  }
  await folder.write(dataFile(name), lines());
  const origin = await originOf(name, folder);
  return { name, schema: schemaFile(name), data: dataFile(name), pages: rows.map((row) => row.name), origin, fill };
}

/** What `index.json` and `--json` both hold. */
export function indexOf({ groups, failed }: BatchResult): object {
  return { groups: groups.map(({ name, schema, data, pages }) => ({ name, schema, data, pages })), failed };
}

async function fillFolder(input: BatchInput, options: BatchOptions, runner: Runner, progress: Progress): Promise<BatchResult> {
  const folder = await BatchFolder.open(options.output, (diagnostic) => progress.warn(diagnostic));
  folder.claim([INDEX, REPORT]);
  const failures: PlacedFailure[] = [];
  const run: Run = {
    options,
    folder,
    progress,
    inventory: new Inventory(folder.temporary(), options),
    dispatcher: new Dispatcher(runner, folder.work, options.pageTimeout ?? LIMITS.pageSeconds),
    fail: ({ name, place }, error) => failures.push({ page: name, place, error }),
  };
  const found = await survey(input, run);
  folder.claim(found.map(({ name }) => dataFile(name)));
  await learnSchemas(found, run);
  const rowsByGroup = await extractPages(found, run);
  run.inventory.close();

  failures.sort((a, b) => a.place - b.place);
  const { jobs } = run.dispatcher;
  const kept = await earlierRows(failures, [...rowsByGroup.values()].flat(), run);
  const keptPages = new Set([...kept.values()].flat().map(({ name }) => name));
  const failed = failures.map(({ page, error }) => ({ page, error, ...(keptPages.has(page) && { kept: true as const }) }));
  for (const [name, rows] of kept) rowsByGroup.set(name, [...(rowsByGroup.get(name) ?? []), ...rows]);
  // A run that has nothing to show must not wipe out the results of an earlier one.
  if (folder.hasResults && [...rowsByGroup.values()].every((rows) => rows.length === 0)) return { groups: [], failed, jobs };

  const groups: GroupResult[] = [];
  for (const [name, rows] of rowsByGroup) groups.push(await writeData(name, rows, folder));
  const result = { groups: groups.sort((a, b) => b.pages.length - a.pages.length), failed, jobs };
  await folder.write(REPORT, [batchReport(result)]);
  await folder.write(INDEX, [`${JSON.stringify({ version: INDEX_VERSION, ...indexOf(result) }, null, 2)}\n`]);
  await folder.finish();
  return result;
}

/** Groups pages by template, and writes a schema and the data for each group. `docs/batch.md` describes the folder. */
export async function runBatch(input: BatchInput, options: BatchOptions, runner: Runner, progress: Progress): Promise<BatchResult> {
  try {
    return await fillFolder(input, options, runner, progress);
  } catch (cause) {
    // Pages and schemas report their own faults, so a failed system call was one on the folder.
    if ((cause as NodeJS.ErrnoException).syscall === undefined) throw cause;
    throw new SelbyError("file-unwritable", `cannot write to ${options.output}: ${reasonOf(cause)}`, { file: options.output });
  }
}
