import { error, SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { lessonOf } from "../induce/lesson.ts";
import type { Lesson } from "../induce/rule.ts";
import type { Example } from "../induce/types.ts";
import { special, type Json } from "../schema/tree.ts";
import { changesOf, type Change } from "./changes.ts";
import type { Finding } from "./finding.ts";
import { isGuarded, mendGuard, wronglyGuarded } from "./guard.ts";
import { isFilled, isWithin, tryOn, valuesAt, type Trial } from "./trial.ts";
import { admitted, editsOf, verified } from "./verify.ts";
import { mendMain } from "./walk.ts";
import { Workpiece, type Editable } from "./workpiece.ts";

export interface FieldRepair {
  /** `title`, `steps[]`, `teas[]` for the records of a list, `teas[].name`, or `@guard`. */
  readonly path: string;
  /** A `doubtful` field was not changed, and may be rightly absent. */
  readonly status: "healthy" | "mended" | "doubtful" | "broken";
  /** What was wrong. */
  readonly symptom?: string;
  /** How a mended field is found now. */
  readonly selector?: string;
  /** Why that is the field, or why nothing was changed. */
  readonly evidence: readonly string[];
  /** The first value that a mended field gives on the new pages. */
  readonly value?: Json;
}

export interface Repair {
  /** The schema with all that could be mended. It has been checked, and run on the new pages. */
  readonly schema: string;
  readonly fields: readonly FieldRepair[];
  readonly changes: readonly Change[];
  /** An error for each field that stays broken, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
}

function repairOf(path: string, finding: Finding | undefined, trials: readonly Trial[], nests: boolean): FieldRepair {
  if (!finding) return { path, status: "healthy", evidence: [] };
  const { symptom, mend, excusable } = finding;
  if (typeof mend === "string") return { path, status: excusable ? "doubtful" : "broken", symptom, evidence: [mend] };
  const [value] = nests ? [] : trials.flatMap((trial) => valuesAt(path, trial).slice(0, 1));
  return { path, status: "mended", symptom, selector: mend.selector, evidence: mend.evidence, ...(value !== undefined && { value }) };
}

function diagnosticOf({ path, at, symptom, mend, excusable }: Finding, work: Workpiece): Diagnostic[] {
  if (typeof mend !== "string") return [];
  const message = `${path || work.main.name}: ${symptom}, and ${mend}`;
  const details = { ...at.span, ...(path !== "" && { field: path }) };
  if (excusable)
    return [warning("repair-doubtful", message, { ...details, hint: "It was left as it is, since it may be rightly absent." })];
  const hint = work.importedFrom(at)
    ? "Edit that file; repair writes only the one that it is given."
    : "Show its value on a new page: selby infer PAGE --field NAME=VALUE --into SCHEMA.";
  return [error("repair-failed", message, { ...details, hint })];
}

/** The findings on the new pages, and which of those pages are of the examples' kind. */
async function examined(
  oldPages: readonly Page[],
  pages: readonly Page[],
  work: Workpiece,
  lesson: Lesson,
): Promise<{ findings: Finding[]; real: Page[] }> {
  const guarded = pages.filter((page) => isGuarded(page, work));
  const freed = await wronglyGuarded(guarded, oldPages, work, lesson);
  const real = pages.filter((page) => !guarded.includes(page) || freed.includes(page));
  if (real.length === 0) {
    return {
      real,
      findings: [
        {
          path: "@guard",
          at: special(work.main, "@guard")!,
          symptom: "it takes every new page for one of another kind",
          mend: "the fields are not on them",
        },
      ],
    };
  }
  const proposed = await mendMain(
    oldPages.map(({ document }) => document),
    real.map(({ document }) => document),
    { work, lesson },
  );
  const findings = await admitted(proposed, real, work);
  if (freed.length > 0)
    findings.unshift(
      await mendGuard(
        freed,
        pages.filter((page) => !real.includes(page)),
        editsOf(findings),
        work,
        lesson,
      ),
    );
  return { findings, real };
}

/** Mends the fields of a schema that the new pages have broken. Throws the schema's own faults. */
export async function repairSchema(schema: Editable, examples: readonly Example[], pages: readonly Page[]): Promise<Repair> {
  const work = await Workpiece.open(schema);
  const { name } = work.main;
  const old = tryOn([...new Set(examples.map(({ page }) => page))], work.program, name).filter((trial) => isFilled("", [trial]));
  if (old.length === 0) {
    const hint =
      "Give the examples that this schema was learnt from, with their old pages. To learn from a new page, use selby infer --into.";
    throw new SelbyError("repair-examples-unfit", "the schema reads nothing on the examples' pages", { file: schema.file, hint });
  }
  // Repair marks every item of a list that it finds.
  const { findings: found, real } = await examined(
    old.map(({ page }) => page),
    pages,
    work,
    { ...lessonOf(examples, schema), complete: true },
  );
  const { text, program } = await work.finished(editsOf(found));
  const trials = tryOn(real, program, name);
  const findings = real.length > 0 ? verified(found, old, trials, work) : found;

  const outputs = new Map(real.length > 0 ? work.program.fields(name).map(({ path, nests }) => [path, nests]) : []);
  const paths = new Set([...findings.map(({ path }) => path).filter((path) => !outputs.has(path)), ...outputs.keys()]);
  const findingFor = (path: string): Finding | undefined =>
    findings.find((finding) => finding.path === path) ??
    findings.find((finding) => typeof finding.mend === "string" && isWithin(path, finding.path));
  const leftOut = real.length > 0 ? pages.filter((page) => !real.includes(page)) : [];
  return {
    schema: text,
    fields: [...paths].map((path) => repairOf(path, findingFor(path), trials, outputs.get(path) ?? false)),
    changes: changesOf(work.source.text, editsOf(found)),
    diagnostics: [
      ...leftOut.map((page) =>
        warning("other-page-kind", `${page.name} is taken for a page of another kind, and was left out`, { file: page.name }),
      ),
      ...findings.flatMap((finding) => diagnosticOf(finding, work)),
    ],
  };
}
