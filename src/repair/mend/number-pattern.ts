import { ranked, sum } from "../../common/collections.ts";
import type { Page } from "../../dom/tree.ts";
import { mismatches } from "../../induce/data.ts";
import type { Example } from "../../induce/types.ts";
import { withProperties } from "../../locate/readers/reader.ts";
import { valuesAt } from "../../runtime/trace.ts";
import { allOps, op, type Op } from "../../schema/tree.ts";
import { numberPattern } from "../../schema/values/number-pattern.ts";
import type { NumberOptions } from "../../schema/values/number.ts";
import { releasedNumbers, type ReleasedNumber } from "../../schema/values/released-number.ts";
import type { SchemaEditor } from "../edit/editor.ts";
import { replaceOps } from "../edit/operations.ts";
import type { Edit } from "../edit/source.ts";

/** The old regex took any unit and any brackets. The strictest setting that loses the fewest values takes its place. */
const SETTINGS: readonly NumberOptions[] = [{}, { unit: "any" }, { brackets: "plain" }, { unit: "any", brackets: "plain" }];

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
    const isPlain = text && spaces?.name === "normalize-space" && converts && !editor.importedFrom(text);
    return isPlain ? editor.source.replace(text, spaces, "text figures") : [];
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
  const conversion = (options: NumberOptions): readonly Op[] =>
    (editor.options.portable ? numberPattern(options, true) : undefined) ?? [withProperties(op("to-number"), { ...options })];
  const misses = (schema: SchemaEditor): number => sum(examples, ({ page, data }) => mismatches(data, schema.trace(page).value).length);
  const filled = (schema: SchemaEditor): number =>
    sum(pages, (page) => sum(schema.outputs, ({ path }) => valuesAt(path, schema.trace(page)).length));
  const versions: SchemaEditor[] = [];
  for (const setting of SETTINGS) {
    const edits = runs.flatMap(({ first, last, decimal }) => replaceOps(editor.source, [first, last], conversion({ decimal, ...setting })));
    const version = await editor.attempt([...(editor.options.portable ? [] : figureEdits(runs, editor)), ...edits]);
    if (typeof version !== "string" && misses(version) <= misses(editor)) versions.push(version);
  }
  return ranked(versions, filled)[0] ?? editor;
}
