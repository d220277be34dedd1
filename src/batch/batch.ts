import { SelbyError, warning } from "../diagnostics/diagnostic.ts";
import type { DataEntry } from "../output/formats.ts";
import { LIMITS } from "../system/limits.ts";
import type { PageOptions, PageRef } from "../input/pages.ts";
import { reasonOf } from "../system/reason.ts";
import { loadProgram, type SchemaOptions } from "../input/schema-file.ts";
import { withoutSpans } from "../schema/tree.ts";
import { Dispatcher, type Order } from "./dispatch.ts";
import { Fill } from "./fill.ts";
import { BatchFolder, dataFile, INDEX, REPORT, schemaFile } from "./folder.ts";
import { Inventory } from "./inventory.ts";
import { titleOnly, type Runner } from "./jobs.ts";
import { batchReport } from "./report.ts";
import { survey } from "./survey.ts";
import type { BatchResult, Failure, Group, GroupResult, LabelledRef, Progress, Run } from "./types.ts";

export interface BatchOptions extends PageOptions, SchemaOptions {
  readonly output: string;
}

export interface BatchInput {
  readonly pages: AsyncIterable<PageRef>;
  readonly examples: readonly LabelledRef[];
}

interface LearntGroup extends Group {
  readonly origin: GroupResult["origin"];
  /** The checked tree, as JSON. */
  readonly schema: string;
  /** For each page that was extracted, its name and its key in the journal. */
  readonly extracted: { readonly name: string; readonly key: string }[];
}

const INDEX_VERSION = 1;
const MAX_SAMPLES = 8;
const MAX_LABELLED = 32;
/** A parsed page takes over ten times its size, and a worker holds all the samples at once. */
const MAX_SAMPLE_BYTES = 16 << 20;

/** Taking the lowest digests is a fair draw that depends on no order, and seldom changes when a few pages are added. */
function lessonOf({ pages, labelled }: Group): Order<"learn"> {
  const drawn = [...new Map(pages.map((page) => [page.digest, page])).values()].sort((a, b) => (a.digest < b.digest ? -1 : 1));
  let bytes = 0;
  const samples = drawn.slice(0, MAX_SAMPLES).filter(({ size }, at) => (bytes += size) <= MAX_SAMPLE_BYTES || at === 0);
  const shown = labelled.slice(0, MAX_LABELLED);
  return { task: { kind: "learn", labels: shown.map(({ label }) => label) }, pages: [...shown, ...samples] };
}

/** Writes the schema of each group whose file is not the user's. */
async function learnSchemas(groups: readonly Group[], { folder, dispatcher, progress }: Run): Promise<Map<Group, GroupResult["origin"]>> {
  const unedited: Group[] = [];
  for (const group of groups) {
    const file = schemaFile(group.name);
    if (!(await folder.isEdited(file))) unedited.push(group);
    else if (group.labelled.length > 0) {
      progress.warn(warning("batch-example-unused", `${folder.path(file)} is edited, and is used in place of its examples`));
    }
  }
  const origins = new Map<Group, GroupResult["origin"]>();
  progress.start("Learning", "groups", unedited.length);
  for await (const [group, { reply }] of dispatcher.all(unedited, lessonOf)) {
    const { kdl, origin, warnings } = "value" in reply ? reply.value : titleOnly([warning(reply.error.code, reply.error.message)]);
    for (const found of warnings) progress.warn({ ...found, message: `${group.name}: ${found.message}` });
    progress.step();
    // It may have been edited since the first look.
    if (await folder.isEdited(schemaFile(group.name))) continue;
    await folder.write(schemaFile(group.name), [kdl]);
    origins.set(group, origin);
  }
  return origins;
}

/** Without its spans, a tree stays the same when only its comments or its folder change, and so do the keys of its jobs. */
async function schemaJson(path: string, options: SchemaOptions, progress: Progress): Promise<string> {
  const { program, diagnostics } = await loadProgram(path, options);
  for (const diagnostic of diagnostics) progress.warn(diagnostic);
  return JSON.stringify(program.schema, withoutSpans);
}

async function extractPages(groups: readonly LearntGroup[], { dispatcher, progress, fail }: Run): Promise<void> {
  const work = groups.flatMap((group) => group.pages.map((page) => ({ group, page })));
  const done = dispatcher.all(work, ({ group: { schema }, page }) => ({ task: { kind: "extract", schema }, pages: [page] }));
  progress.start("Extracting", "pages", work.length);
  for await (const [{ group, page }, { key, reply }] of done) {
    if ("value" in reply) group.extracted.push({ name: page.name, key });
    else fail(page, reply.error);
    progress.step();
  }
}

async function writeData({ name, origin, extracted }: LearntGroup, folder: BatchFolder): Promise<GroupResult> {
  const fill = new Fill();
  function* lines(): Generator<string> {
    for (const { key } of extracted) {
      const entry = folder.work.get(key) as DataEntry;
      fill.add(entry.data);
      yield `${JSON.stringify(entry)}\n`;
    }
  }
  await folder.write(dataFile(name), lines());
  return { name, schema: schemaFile(name), data: dataFile(name), pages: extracted.map((page) => page.name), origin, fill };
}

function indexText({ groups, failed }: BatchResult): string {
  const listed = groups.map(({ name, schema, data, pages }) => ({ name, schema, data, pages }));
  return `${JSON.stringify({ version: INDEX_VERSION, groups: listed, failed }, null, 2)}\n`;
}

async function learnAndExtract(groups: readonly Group[], options: SchemaOptions, run: Run): Promise<GroupResult[]> {
  run.folder.claim(groups.map(({ name }) => dataFile(name)));
  const origins = await learnSchemas(groups, run);
  const learnt: LearntGroup[] = [];
  for (const group of groups) {
    const schema = await schemaJson(run.folder.path(schemaFile(group.name)), options, run.progress);
    learnt.push({ ...group, schema, origin: origins.get(group) ?? "edited", extracted: [] });
  }
  await extractPages(learnt, run);
  const results: GroupResult[] = [];
  for (const group of learnt) results.push(await writeData(group, run.folder));
  return results;
}

async function fillFolder(input: BatchInput, options: BatchOptions, runner: Runner, progress: Progress): Promise<BatchResult> {
  const folder = await BatchFolder.open(options.output, (diagnostic) => progress.warn(diagnostic));
  folder.claim([INDEX, REPORT]);
  const failures = new Map<number, Failure>();
  const run: Run = {
    folder,
    progress,
    inventory: new Inventory(folder.temporary(), options),
    dispatcher: new Dispatcher(runner, folder.work, options.pageTimeout ?? LIMITS.pageSeconds),
    fail: ({ name, place }, error) => failures.set(place, { page: name, error }),
  };
  const groups = await learnAndExtract(await survey(input.pages, input.examples, run), options, run);
  run.inventory.close();
  const result = { groups, failed: [...failures].sort(([a], [b]) => a - b).map(([, failure]) => failure), jobs: run.dispatcher.jobs };
  // A mistyped path must not wipe out the results of an earlier run.
  if (groups.length === 0 && folder.hasResults) return result;
  await folder.write(REPORT, [batchReport(result)]);
  await folder.write(INDEX, [indexText(result)]);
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
