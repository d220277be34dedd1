import { sum } from "../../common/collections.ts";
import type { Page } from "../../dom/tree.ts";
import { mismatches } from "../../induce/data.ts";
import type { Example } from "../../induce/types.ts";
import { withProperties } from "../../locate/readers/reader.ts";
import { Program } from "../../runtime/program.ts";
import type { Trace } from "../../runtime/trace.ts";
import { printOps } from "../../schema/print.ts";
import { allOps, op, type Op } from "../../schema/tree.ts";
import { numberPattern } from "../../schema/values/number-pattern.ts";
import type { NumberOptions } from "../../schema/values/number.ts";
import { releasedNumbers, type ReleasedNumber } from "../../schema/values/released-number.ts";
import { SchemaEditor } from "../edit/editor.ts";
import type { Edit } from "../edit/source.ts";

/** The old regex took any unit and any brackets. The strictest setting that changes the fewest values takes its place. */
const SETTINGS: readonly NumberOptions[] = [{}, { unit: "any" }, { brackets: "plain" }, { unit: "any", brackets: "plain" }];

function replacement({ decimal }: ReleasedNumber, setting: NumberOptions, isPortable: boolean): Op[] {
  const options = { decimal, ...setting };
  return (isPortable ? numberPattern(options, true) : undefined) ?? [withProperties(op("to-number"), options)];
}

/** Plain `text` runs raised cents into the figures before any regex sees them. */
function figureEdits(runs: readonly ReleasedNumber[], editor: SchemaEditor): Edit[] {
  const { defines, structs } = editor.program.schema;
  const holdsRun = (ops: unknown): boolean => Array.isArray(ops) && runs.some(({ first }) => ops[0] === first);
  const names = new Set(defines.filter(({ value }) => holdsRun(value)).map(({ name }) => name));
  const pipelines = structs.flatMap(({ fields }) => fields.map(({ ops }) => ops));
  return [...pipelines, ...allOps(pipelines.flat()).map(({ children = [] }) => children)].flatMap((ops) => {
    const at = ops.findIndex(({ name, args }) => name === "text" && args.length === 0);
    const [text, spaces, ...rest] = at < 0 ? [] : ops.slice(at);
    const converts = names.has(rest.find(({ name }) => name !== "assert")?.name ?? "");
    return text && spaces?.name === "normalize-space" && converts && !editor.importedFrom(text)
      ? editor.source.replace(text, spaces, "text figures")
      : [];
  });
}

function valuesOf(traces: readonly Trace[]): string[] {
  return traces.flatMap(({ readings }) =>
    [...readings.values()].flat().map(({ value }) => (typeof value === "object" && value !== null ? "" : String(value))),
  );
}

/** How many of the examples' values a schema does not give. */
function misses(examples: readonly Example[], editor: SchemaEditor, program: Program): number {
  return sum(examples, ({ page, data }) => {
    const [trace] = editor.traces([page], program);
    return mismatches(data, trace?.value).length;
  });
}

/** The schema with `to-number` in place of the regex that selby 0.1 wrote, unless that would lose an example. */
export async function withNumberOperation(
  editor: SchemaEditor,
  examples: readonly Example[],
  pages: readonly Page[],
): Promise<SchemaEditor> {
  const runs = releasedNumbers(editor.program.schema).filter(({ first }) => !editor.importedFrom(first));
  if (runs.length === 0) return editor;
  const before = valuesOf(editor.traces(pages));
  const figures = editor.isPortable ? [] : figureEdits(runs, editor);
  let best: { edits: Edit[]; changes: number } | undefined;
  for (const setting of SETTINGS) {
    const printed = (run: ReleasedNumber): string =>
      replacement(run, setting, editor.isPortable)
        .map((step) => printOps([step]))
        .join("\n");
    const edits = [...figures, ...runs.map((run) => editor.source.replace(run.first, run.last, printed(run)))];
    const { program } = await editor.edited(edits);
    if (!program || misses(examples, editor, program) > misses(examples, editor, editor.program)) continue;
    // A value that is now read otherwise was misread; one that is now null may be a loss.
    const changes = valuesOf(editor.traces(pages, program)).filter((value, at) => value === "null" && before[at] !== "null").length;
    if (!best || changes < best.changes) best = { edits, changes };
  }
  return editor.after(best?.edits ?? []);
}
