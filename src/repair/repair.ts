import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { contextOf } from "../induce/context.ts";
import type { Example } from "../induce/types.ts";
import { special } from "../schema/tree.ts";
import { changesOf, type Change } from "./changes.ts";
import { editsOf, type Finding, type Job } from "./finding.ts";
import { GUARD, isGuarded, openGuard, renewGuard, wronglyGuarded } from "./guard.ts";
import { diagnosticsOf, fieldRepairs, type FieldRepair } from "./report.ts";
import { isFilled } from "./trial.ts";
import { admitted, verified } from "./verify.ts";
import { mendMain } from "./walk.ts";
import { Workpiece, type Editable } from "./workpiece.ts";

export interface Repair {
  /** The schema with all that could be mended. It has been checked, and run on the new pages. */
  readonly schema: string;
  readonly fields: readonly FieldRepair[];
  readonly changes: readonly Change[];
  /** An error for each field that stays broken, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The findings on the new pages, and which of those pages are of the examples' kind. */
async function examined(old: readonly Page[], pages: readonly Page[], job: Job): Promise<{ findings: Finding[]; real: Page[] }> {
  const guarded = pages.filter((page) => isGuarded(page, job.work));
  const freed = await wronglyGuarded(guarded, old, job);
  const others = guarded.filter((page) => !freed.includes(page));
  const real = pages.filter((page) => !others.includes(page));
  const findings = await admitted(await mendMain(old, real, job), real, job.work);
  const guard = freed.length > 0 ? [await openGuard(freed, others, editsOf(findings), job)] : await renewGuard(pages, findings, job);
  return { findings: [...guard, ...findings], real };
}

/** The result when the guard is right about every new page. */
function allGuarded(schema: string, page: Page, work: Workpiece): Repair {
  const symptom = "it takes every new page for one of another kind";
  const findings = [{ path: GUARD, at: special(work.main, GUARD)!, symptom, mend: "the fields are not on them" }];
  return {
    schema,
    fields: fieldRepairs(findings, [], []),
    changes: [],
    diagnostics: diagnosticsOf(findings, [], work.trials([page]), work),
  };
}

/** Mends the fields of a schema that the new pages have broken. Throws the schema's own faults. */
export async function repairSchema(schema: Editable, examples: readonly Example[], pages: readonly Page[]): Promise<Repair> {
  const work = await Workpiece.open(schema);
  const old = work.trials([...new Set(examples.map(({ page }) => page))]).filter((trial) => isFilled("", [trial]));
  if (old.length === 0) {
    const hint =
      "Give the examples that this schema was learnt from, with their old pages. To learn from a new page, use selby infer --into.";
    throw new SelbyError("repair-examples-unfit", "the schema reads nothing on the examples' pages", { file: schema.file, hint });
  }
  const job = { work, lesson: contextOf(examples, schema) };
  const oldPages = old.map(({ page }) => page);
  const { findings: found, real } = await examined(oldPages, pages, job);
  const { text, program } = await work.finished(editsOf(found));
  if (real.length === 0) return allGuarded(text, pages[0]!, work);

  const fresh = work.trials(real, program);
  const findings = verified(found, old, fresh, work);
  const leftOut = pages
    .filter((page) => !real.includes(page))
    .map(({ name }) => warning("other-page-kind", `${name} is taken for a page of another kind, and was left out`, { file: name }));
  return {
    schema: text,
    fields: fieldRepairs(findings, work.outputs, fresh),
    changes: changesOf(work.source.text, editsOf(found)),
    diagnostics: [...leftOut, ...diagnosticsOf(findings, old, fresh, work)],
  };
}
