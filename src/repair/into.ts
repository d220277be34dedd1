import { spread } from "../common/collections.ts";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { mismatches } from "../induce/data.ts";
import { lessonOf } from "../induce/lesson.ts";
import { reportOf } from "../induce/report.ts";
import type { Example, FieldReport } from "../induce/types.ts";
import { Extension, MAX_OTHERS } from "./extension.ts";
import { isGuarded, mendGuard } from "./guard.ts";
import { isFilled, isWithin, tryOn } from "./trial.ts";
import { editsOf } from "./verify.ts";
import { Workpiece, type Editable } from "./workpiece.ts";

export interface Extended {
  readonly schema: string;
  /** The fields that were added or learnt again. */
  readonly fields: readonly FieldReport[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Adds the examples' fields to a schema, or learns them again. All else stays as it is written. Throws the schema's own faults. */
export async function extendSchema(schema: Editable, examples: readonly Example[], samples: readonly Page[]): Promise<Extended> {
  const work = await Workpiece.open(schema);
  const lesson = lessonOf(examples, schema);
  const extension = new Extension(work, lesson);
  const shown = examples.map(({ page, data }) => ({ scope: page.document, data }));
  const task = { path: "", name: undefined, shown, others: spread(samples, MAX_OTHERS).map(({ document }) => document) };
  if (!extension.fits(work.main, task)) {
    const hint = "Give the values in the form of the schema's output, as selby run prints it.";
    throw new SelbyError("into-misfit", `the examples have another form than the ${work.main.kind} struct ${work.main.name}`, {
      ...work.main.span,
      hint,
    });
  }
  await extension.struct(work.main, task);
  const guarded = examples.map(({ page }) => page).filter((page) => isGuarded(page, work));
  const guard = guarded.length > 0 ? [await mendGuard(guarded, [], extension.edits, work, lesson)] : [];
  const { text, program } = await work.finished([...extension.edits, ...editsOf(guard)]);

  const learnt = extension.rules.flatMap((rule) => (rule.kind === "object" || rule.kind === "failure" ? [] : rule));
  const isOwn = (path: string): boolean =>
    learnt.some(({ task: own }) => isWithin(path, own.path)) && !extension.diagnostics.some(({ field }) => isWithin(path, field ?? ""));
  const faults = examples.flatMap(({ page, data }): Diagnostic[] => {
    const { value, fault } = tryOn([page], program, work.main.name)[0]!;
    if (fault) return [{ ...fault.diagnostic, level: "warning" }];
    return mismatches(data, value)
      .filter(({ path }) => isOwn(path))
      .slice(0, 1)
      .map(({ path, wanted, got }) =>
        error(
          "example-not-reproduced",
          `${path}: the schema gives ${JSON.stringify(got)} and not ${JSON.stringify(wanted)} on ${page.name}`,
          { field: path },
        ),
      );
  });
  const missed = faults.find(({ level }) => level === "error");
  if (missed) throw new SelbyError(missed.code, missed.message, missed, faults);
  const trialsOn = memo((page: Page) => tryOn([page], program, work.main.name));
  const fields = learnt
    .filter(({ task: own }) => isOwn(own.path))
    .map((rule) => reportOf(rule, samples, (path, page) => isFilled(path, trialsOn(page)), lesson));
  return { schema: text, fields, diagnostics: [...extension.diagnostics, ...faults] };
}
