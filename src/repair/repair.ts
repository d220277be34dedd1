import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { contextOf } from "../induce/context.ts";
import type { OpenQuestion } from "../induce/decide/questions.ts";
import type { Example } from "../induce/types.ts";
import { isFilled } from "../runtime/trace.ts";
import { outdatedPatternWarnings } from "../schema/outdated.ts";
import { special } from "../schema/tree.ts";
import type { RepairContext } from "./context.ts";
import { isOtherSite, samePageTest } from "./diagnose/pages.ts";
import { doubtWarnings, reviewMends } from "./doubts.ts";
import { changesBetween, type Change } from "./edit/changes.ts";
import { SchemaEditor, type Editable } from "./edit/editor.ts";
import { editsOf, GUARD, isRefusal, type Finding } from "./finding.ts";
import { isStopped, mendGuard } from "./mend/guard.ts";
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

/** So many pages that the guard stops are looked into. The others are left out of the repair. */
const MAX_TRIED = 6;

/** The new pages that are of the examples' kind. One that the guard stops must be an old page saved again, or have most of the lost fields. */
async function pagesOfKind(pages: readonly Page[], old: readonly Page[], context: RepairContext): Promise<Page[]> {
  const others = new Set(pages.filter((page) => isStopped(page, context.editor)));
  for (const page of [...others].slice(0, MAX_TRIED)) {
    const findings = (await mendMain(old, [page], context)).filter(({ mayBeAbsent }) => !mayBeAbsent);
    const lost = findings.filter(({ mend }) => isRefusal(mend)).length;
    // An error page has a headline too, so one field alone shows nothing.
    const hasFields = context.editor.outputs.length - lost > 1 && (lost === 0 || lost < findings.length / 2);
    if (hasFields || old.some((before) => context.isSamePage(before, page))) others.delete(page);
  }
  return pages.filter((page) => !others.has(page));
}

/** The result when the guard is right about every new page. */
function allStopped(pages: readonly Page[], editor: SchemaEditor): Repaired {
  const symptom = "it rejects every new page as a page of another kind";
  const findings = [{ path: GUARD, at: special(editor.main, GUARD) ?? editor.main, symptom, mend: "the fields are not on them" }];
  const diagnostics = diagnosticsOf(findings, [], pages.slice(0, 1).map(editor.trace), editor);
  return { schema: editor.text, fields: fieldRepairs(findings, [], []), changes: [], questions: [], diagnostics };
}

/** Every site has titles, dates and links, so a likeness on another one shows nothing. */
function refusedAsForeign(finding: Finding): Finding {
  return { ...finding, mend: "the new pages belong to another site than the examples" };
}

/** Mends the fields of a schema that the new pages have broken. Throws the schema's own faults. */
export async function repairSchema(schema: Editable, examples: readonly Example[], given: readonly Page[]): Promise<Repaired> {
  const editor = await SchemaEditor.open(schema);
  const oldPages = [...new Set(examples.map(({ page }) => page))].filter((page) => isFilled("", editor.trace(page)));
  if (oldPages.length === 0) {
    const hint =
      "Give the examples that this schema was learnt from, with their old pages. To learn from a new page, use selby infer --into.";
    throw new SelbyError("repair-examples-unfit", "the schema reads nothing on the examples' pages", { file: schema.file, hint });
  }
  const old = oldPages.map(editor.trace);
  const context = { editor, induction: contextOf(examples, schema), isSamePage: samePageTest(old, given) };
  const ofSite = given.filter((page) => !oldPages.every((before) => isOtherSite(page, before)));
  const pages = await pagesOfKind(ofSite.length > 0 ? ofSite : given, oldPages, context);
  if (pages.length === 0) return allStopped(given, editor);

  const others = given.filter((page) => !pages.includes(page));
  const proposed = await mendMain(oldPages, pages, context);
  const mends = ofSite.length > 0 ? await withoutHarm(proposed, [...oldPages, ...pages], editor) : proposed.map(refusedAsForeign);
  const found = [...(await mendGuard(pages, others, editsOf(mends), context)), ...mends];
  const edited = await editor.after(editsOf(found));
  const now = pages.map(edited.trace);
  const findings = afterFinalRun(found, old, now, editor);
  const mended = findings.filter(({ path, mend }) => path !== GUARD && !isRefusal(mend)).map(({ path }) => path);
  const relaxed = await edited.expecting(pages, (path) => mended.includes(path));
  const { text, program } = await withNumberOperation(relaxed, examples, [...oldPages, ...pages]);
  const review = await reviewMends(mended, now, edited.program, schema.signal);
  const leftOut = others.map(({ name }) =>
    warning("other-page-kind", `${name} seems to be a page of another kind or site, and was left out`, { file: name }),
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
