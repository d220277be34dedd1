import { spread } from "../../common/collections.ts";
import { brief } from "../../common/words.ts";
import { error, SelbyError, warning, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Page } from "../../dom/tree.ts";
import { contextOf } from "../../induce/context.ts";
import { mismatches } from "../../induce/data.ts";
import { reportOf } from "../../induce/emit/report.ts";
import type { Example, ExampleData, FieldReport, InduceOptions } from "../../induce/types.ts";
import { isFilled, isWithin, type Trace } from "../../runtime/trace.ts";
import { isBare, type Struct } from "../../schema/tree.ts";
import { SchemaEditor, type Editable } from "../edit/editor.ts";
import { editsOf } from "../finding.ts";
import { isStopped, mendGuard } from "../mend/guard.ts";
import { harmOf } from "../verify.ts";
import { Extension } from "./extension.ts";
import { fits, MAX_UNLABELLED } from "./tasks.ts";

export interface Extending extends Pick<InduceOptions, "rejected" | "signs" | "chosen" | "signal"> {
  /** The paths to learn again even if they give the examples already. A list's own path stands for its records alone. */
  readonly relearn?: ReadonlySet<string>;
}

export interface Extended {
  readonly schema: string;
  /** The fields that were added or learnt again. */
  readonly fields: readonly FieldReport[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A warning if the edited schema fails on an example's page, or an error if a field that it has learnt gives another value. */
function faultsOf({ page, value, fault }: Trace, data: ExampleData, isLearnt: (path: string) => boolean): Diagnostic[] {
  if (fault) return [{ ...fault.diagnostic, level: "warning" }];
  const mismatch = mismatches(data, value).find(({ path }) => isLearnt(path));
  if (!mismatch) return [];
  const { path, wanted, got } = mismatch;
  return [
    error("example-not-reproduced", `${path}: the schema gives ${brief(got)} and not ${brief(wanted)} on ${page.name}`, { field: path }),
  ];
}

/** A warning for each field that had no records to run in, and is empty in those that have now been learnt. */
function emptyColumns(before: SchemaEditor, after: SchemaEditor, pages: readonly Page[]): Diagnostic[] {
  const isRun = (path: string, { trace }: SchemaEditor): boolean => pages.some((page) => trace(page).readings.get(path)?.length);
  const hint = "Show its value too, from any record that has one, with selby infer --into.";
  return before.outputs.flatMap(({ path, nests }) => {
    const isLeft = !nests && !isRun(path, before) && isRun(path, after) && !pages.some((page) => isFilled(path, after.trace(page)));
    return isLeft ? warning("field-missing", `${path} is empty in all the new records`, { field: path, hint }) : [];
  });
}

function misfit(main: Struct): SelbyError {
  const hint = isBare(main)
    ? "It gives a bare @value, and so has no fields to add to. Learn a new schema, without --into."
    : "Give the values in the form of the schema's output, as selby run prints it.";
  return new SelbyError("into-misfit", `the examples have another form than the ${main.kind} struct ${main.name}`, { ...main.span, hint });
}

function changesField(path: string, page: Page): SelbyError {
  return new SelbyError("into-changes-field", `learning these values would also change what ${path} gives on ${page.name}`, {
    field: path,
    hint: `Check that the values stand in the list's records. If its records should change, give an example of ${path} too.`,
  });
}

/** Adds the examples' fields to a schema, or learns them again. All else stays as it is written. Throws the schema's own faults. */
export async function extendSchema(
  schema: Editable & Extending,
  examples: readonly Example[],
  samples: readonly Page[],
): Promise<Extended> {
  const editor = await SchemaEditor.open(schema);
  const induction = contextOf(examples, schema);
  const unlabelled = spread(samples, MAX_UNLABELLED);
  const task = {
    path: "",
    name: undefined,
    examples: examples.map(({ page, data, complete }) => ({ scope: page.document, data, complete })),
    unlabelled: unlabelled.map(({ document }) => document),
  };
  if (!fits(editor.main, task)) throw misfit(editor.main);
  const extension = new Extension(editor, induction, schema.relearn);
  await extension.extend(editor.main, task);
  const shown = examples.map(({ page }) => page);
  const stopped = shown.filter((page) => isStopped(page, editor));
  const guard = stopped.length > 0 ? await mendGuard(stopped, [], extension.edits, { editor, induction }) : [];
  const edited = await editor.after([...extension.edits, ...editsOf(guard)]);

  const { rules } = extension;
  const isLearnt = (path: string): boolean =>
    rules.some((rule) => isWithin(path, rule.task.path)) && !extension.diagnostics.some(({ field = "" }) => isWithin(path, field));
  const faults = examples.flatMap(({ page, data }) => faultsOf(edited.trace(page), data, isLearnt));
  const missed = faults.find(({ level }) => level === "error");
  if (missed) throw new SelbyError(missed.code, missed.message, missed, faults);
  const pages = [...new Set([...shown, ...unlabelled])];
  const harm = harmOf(editor, edited, [...extension.shown, ...(schema.relearn ?? [])], pages);
  if (harm) throw changesField(...harm);

  const fields = rules
    .filter((rule) => isLearnt(rule.task.path))
    .map((rule) => reportOf(rule, samples, (path, page) => isFilled(path, edited.trace(page))));
  const { text } = await edited.expecting(pages, isLearnt);
  return { schema: text, fields, diagnostics: [...extension.diagnostics, ...faults, ...emptyColumns(editor, edited, shown)] };
}
