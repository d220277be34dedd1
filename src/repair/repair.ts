import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { contextOf } from "../induce/context.ts";
import type { OpenQuestion } from "../induce/decide/questions.ts";
import type { Example } from "../induce/types.ts";
import { isFilled } from "../runtime/trace.ts";
import { outdatedPatternWarnings } from "../schema/outdated.ts";
import { special } from "../schema/tree.ts";
import { samePageTest } from "./diagnose/pages.ts";
import { doubtWarnings, reviewMends } from "./doubts.ts";
import { changesBetween, type Change } from "./edit/changes.ts";
import { SchemaEditor, type Editable } from "./edit/editor.ts";
import { editsOf, isRefusal } from "./finding.ts";
import { GUARD, mendGuard, pagesOfKind } from "./mend/guard.ts";
import { withNumberOperation } from "./mend/number-pattern.ts";
import { mendMain } from "./mend/struct.ts";
import { diagnosticsOf, fieldRepairs, type FieldRepair } from "./report.ts";
import { afterFinalRun, withoutHarm } from "./verify.ts";

export interface Repaired {
  /** The schema with all that could be mended. It has been checked, and run on the old and the new pages. */
  readonly schema: string;
  readonly fields: readonly FieldRepair[];
  readonly changes: readonly Change[];
  /** About the mended fields. */
  readonly questions: readonly OpenQuestion[];
  /** An error for each field that stays broken, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The result when the guard is right about every new page. */
function allStopped(pages: readonly Page[], editor: SchemaEditor): Repaired {
  const symptom = "it rejects every new page as a page of another kind";
  const findings = [{ path: GUARD, at: special(editor.main, GUARD) ?? editor.main, symptom, mend: "the fields are not on them" }];
  const diagnostics = diagnosticsOf(findings, [], editor.traces(pages.slice(0, 1)), editor);
  return { schema: editor.text, fields: fieldRepairs(findings, [], []), changes: [], questions: [], diagnostics };
}

/** Mends the fields of a schema that the new pages have broken. Throws the schema's own faults. */
export async function repairSchema(schema: Editable, examples: readonly Example[], given: readonly Page[]): Promise<Repaired> {
  const editor = await SchemaEditor.open(schema);
  const old = editor.traces([...new Set(examples.map(({ page }) => page))]).filter((trace) => isFilled("", trace));
  if (old.length === 0) {
    const hint =
      "Give the examples that this schema was learnt from, with their old pages. To learn from a new page, use selby infer --into.";
    throw new SelbyError("repair-examples-unfit", "the schema reads nothing on the examples' pages", { file: schema.file, hint });
  }
  const context = { editor, induction: contextOf(examples, schema), isSamePage: samePageTest(old, given) };
  const oldPages = old.map(({ page }) => page);
  const pages = await pagesOfKind(given, oldPages, context);
  if (pages.length === 0) return allStopped(given, editor);

  const others = given.filter((page) => !pages.includes(page));
  const mends = await withoutHarm(await mendMain(oldPages, pages, context), [...oldPages, ...pages], editor);
  const found = [...(await mendGuard(pages, others, editsOf(mends), context)), ...mends];
  const edited = await editor.after(editsOf(found));
  const now = edited.traces(pages);
  const findings = afterFinalRun(found, old, now, editor);
  const mended = findings.filter(({ path, mend }) => path !== GUARD && !isRefusal(mend)).map(({ path }) => path);
  const relaxed = await edited.expecting(now, (path) => mended.includes(path));
  const { text, program } = await withNumberOperation(relaxed, examples, [...oldPages, ...pages]);
  const review = await reviewMends(mended, now, edited.program, schema.signal);
  const leftOut = others.map(({ name }) =>
    warning("other-page-kind", `${name} seems to be a page of another kind, and was left out`, { file: name }),
  );
  return {
    schema: text,
    fields: fieldRepairs(findings, editor.outputs, now),
    changes: changesBetween(editor.text, text),
    questions: review.questions,
    diagnostics: [
      ...leftOut,
      ...diagnosticsOf(findings, old, now, editor),
      ...doubtWarnings(findings, review),
      ...outdatedPatternWarnings(program.schema),
    ],
  };
}
