import { spread } from "../common/collections.ts";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { mismatches } from "../induce/data.ts";
import { contextOf } from "../induce/context.ts";
import { reportOf } from "../induce/emit/report.ts";
import type { Example, ExampleData, FieldReport, InduceOptions } from "../induce/types.ts";
import { isBare } from "../schema/tree.ts";
import { Extension } from "./extension.ts";
import { editsOf } from "./finding.ts";
import { isGuarded, openGuard } from "./guard.ts";
import { fits, MAX_OTHERS } from "./tasks.ts";
import { isFilled, isWithin, tryOn, type Trial } from "./trial.ts";
import { Workpiece, type Editable } from "./workpiece.ts";

export interface Extending extends Pick<InduceOptions, "rejected" | "chosen" | "signal"> {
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
function faultsOf({ page, value, fault }: Trial, data: ExampleData, isOwn: (path: string) => boolean): Diagnostic[] {
  if (fault) return [{ ...fault.diagnostic, level: "warning" }];
  const mismatch = mismatches(data, value).find(({ path }) => isOwn(path));
  if (!mismatch) return [];
  const { path, wanted, got } = mismatch;
  const message = `${path}: the schema gives ${JSON.stringify(got)} and not ${JSON.stringify(wanted)} on ${page.name}`;
  return [error("example-not-reproduced", message, { field: path })];
}

/** Adds the examples' fields to a schema, or learns them again. All else stays as it is written. Throws the schema's own faults. */
export async function extendSchema(
  schema: Editable & Extending,
  examples: readonly Example[],
  samples: readonly Page[],
): Promise<Extended> {
  const work = await Workpiece.open(schema);
  const lesson = contextOf(examples, schema);
  const extension = new Extension(work, lesson, schema.relearn);
  const shown = examples.map(({ page, data }) => ({ scope: page.document, data }));
  const task = { path: "", name: undefined, examples: shown, unlabelled: spread(samples, MAX_OTHERS).map(({ document }) => document) };
  if (!fits(work.main, task)) {
    const hint = isBare(work.main)
      ? "It gives a bare @value, and so has no fields to add to. Learn a new schema, without --into."
      : "Give the values in the form of the schema's output, as selby run prints it.";
    throw new SelbyError("into-misfit", `the examples have another form than the ${work.main.kind} struct ${work.main.name}`, {
      ...work.main.span,
      hint,
    });
  }
  await extension.struct(work.main, task);
  const guarded = examples.map(({ page }) => page).filter((page) => isGuarded(page, work));
  const guard = guarded.length > 0 ? [await openGuard(guarded, [], extension.edits, { work, lesson })] : [];
  const { text, program } = await work.finished([...extension.edits, ...editsOf(guard)]);

  const learnt = extension.rules.flatMap((rule) => (rule.kind === "object" || rule.kind === "failure" ? [] : rule));
  const isOwn = (path: string): boolean =>
    learnt.some(({ task: own }) => isWithin(path, own.path)) && !extension.diagnostics.some(({ field }) => isWithin(path, field ?? ""));
  const faults = examples.flatMap(({ page, data }) => faultsOf(tryOn(page, program, work.main.name), data, isOwn));
  const missed = faults.find(({ level }) => level === "error");
  if (missed) throw new SelbyError(missed.code, missed.message, missed, faults);
  const trialsOn = memo((page: Page) => work.trials([page], program));
  const fields = learnt
    .filter(({ task: own }) => isOwn(own.path))
    .map((rule) => reportOf(rule, samples, (path, page) => isFilled(path, trialsOn(page)), lesson));
  return { schema: text, fields, diagnostics: [...extension.diagnostics, ...faults] };
}
