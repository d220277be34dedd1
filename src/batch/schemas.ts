import { existsSync, readFileSync } from "node:fs";
import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { loadProgram } from "../input/schema-file.ts";
import { withoutSpans } from "../schema/tree.ts";
import { digestOf } from "./digest.ts";
import type { Order } from "./dispatch.ts";
import { schemaFile, type BatchFolder } from "./folder.ts";
import { titleOnly, type Learnt } from "./jobs.ts";
import type { Group, Origin, Run } from "./types.ts";

const MAX_SAMPLES = 8;
const MAX_LABELLED = 32;
/** A parsed page takes over ten times its size, and a worker holds all the samples at once. */
const MAX_SAMPLE_BYTES = 16 << 20;

/** How the first line of a schema starts. It tells the user, and the next run, where the schema came from. */
const HEADINGS: Readonly<Record<Learnt["origin"], string>> = {
  discovered: "// Discovered by selby batch.",
  examples: "// Learnt by selby batch from examples.",
  title: "// No fields were found on these pages.",
};

/** Taking the lowest digests is a fair draw that depends on no order. */
function learningOrder({ pages, labelled }: Group): Order<"learn"> {
  const drawn = [...new Map(pages.map((page) => [page.digest, page])).values()].sort((a, b) => (a.digest < b.digest ? -1 : 1));
  let bytes = 0;
  const samples = drawn.slice(0, MAX_SAMPLES).filter(({ size }, at) => (bytes += size) <= MAX_SAMPLE_BYTES || at === 0);
  const shown = labelled.slice(0, MAX_LABELLED);
  const examples = [...new Map(shown.map((page) => [page.name, page])).values()];
  const labels = shown.map(({ name, label }) => ({ ...label, page: examples.findIndex((page) => page.name === name) }));
  return { task: { kind: "learn", labels }, pages: [...examples, ...samples] };
}

/** Names a group's examples by their pages' names and their values. A page that has only been fetched again is no new request. */
function examplesMark({ labelled }: Group): string {
  return labelled.length === 0 ? "" : ` (examples ${digestOf(labelled.map(({ name, label }) => [name, label])).slice(0, 8)})`;
}

function headingOf(name: string, folder: BatchFolder): string {
  const path = folder.path(schemaFile(name));
  return existsSync(path) ? readFileSync(path, "utf8").replace(/\r?\n[^]*/, "") : "";
}

export async function originOf(name: string, folder: BatchFolder): Promise<Origin> {
  if (await folder.isEdited(schemaFile(name))) return "edited";
  const heading = headingOf(name, folder);
  return (["examples", "title"] as const).find((origin) => heading.startsWith(HEADINGS[origin])) ?? "discovered";
}

/** A schema stays, so that its columns keep their meaning, until the user deletes it, gives other examples, or asks with `--relearn`. */
async function needsLearning(group: Group, { folder, options, progress }: Run): Promise<boolean> {
  const file = folder.path(schemaFile(group.name));
  if (!existsSync(file)) return true;
  const hasNewExamples = !headingOf(group.name, folder).endsWith(examplesMark(group));
  const origin = await originOf(group.name, folder);
  if (origin !== "edited") return hasNewExamples || origin === "title" || options.relearn === true;
  if (hasNewExamples) {
    const hint = "Delete the file to learn it from the examples.";
    progress.warn(warning("batch-example-unused", `${file} has been edited, so it is used in place of its examples`, { file, hint }));
  }
  return false;
}

/** Writes a schema for each group that needs one. */
export async function learnSchemas(groups: readonly Group[], run: Run): Promise<void> {
  const { folder, dispatcher, progress } = run;
  const wanted: Group[] = [];
  for (const group of groups) if (await needsLearning(group, run)) wanted.push(group);
  progress.start("Learning", "groups", wanted.length);
  for await (const [group, { reply }] of dispatcher.all(wanted, learningOrder)) {
    const file = schemaFile(group.name);
    const { kdl, origin, warnings } = "value" in reply ? reply.value : titleOnly([warning(reply.error.code, reply.error.message)]);
    for (const found of warnings) progress.warn({ ...found, message: `${group.name}: ${found.message}` });
    progress.step();
    // A failure to learn replaces no schema, and the user may have edited this one meanwhile.
    if ((origin === "title" && existsSync(folder.path(file))) || (await folder.isEdited(file))) continue;
    await folder.write(file, [`${HEADINGS[origin]}${examplesMark(group)}\n\n${kdl}`]);
  }
}

/** A group's checked schema as JSON. Without its spans it stays the same when only comments change, and so do the keys of its jobs. */
export async function schemaTree(name: string, { folder, options }: Run): Promise<{ tree: string; diagnostics: readonly Diagnostic[] }> {
  const { program, diagnostics } = await loadProgram(folder.path(schemaFile(name)), options);
  return { tree: JSON.stringify(program.schema, withoutSpans), diagnostics };
}
