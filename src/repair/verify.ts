import type { Page } from "../dom/tree.ts";
import { isFilled, isWithin, valuesAt, type Trace } from "../runtime/trace.ts";
import type { SchemaEditor } from "./edit/editor.ts";
import { editsOf, EMPTY, GUARD, isRefusal, type Finding, type Mend, type Refusal } from "./finding.ts";
import { isFlag } from "./mend/flag.ts";

const NO_EDIT = "repair found no edit that fixes it";

/**
 * The first field outside the `edited` paths that gives something else after an edit than before it, and the page where it does.
 * Whole columns are compared, so that a lost or added record shows. A field that gave nothing may start to give values.
 */
export function harmOf(
  before: SchemaEditor,
  after: SchemaEditor,
  edited: readonly string[],
  pages: readonly Page[],
): [string, Page] | undefined {
  const others = before.outputs.filter(({ path, nests }) => !nests && !edited.some((outer) => isWithin(path, outer)));
  const hasChanged = ([path, page]: [string, Page]): boolean => {
    const [old, now] = [before, after].map((schema) =>
      JSON.stringify(
        schema
          .trace(page)
          .readings.get(path)
          ?.map(({ value }) => value),
      ),
    );
    return valuesAt(path, before.trace(page)).length > 0 && old !== now;
  };
  return pages.flatMap((page) => others.map(({ path }): [string, Page] => [path, page])).find(hasChanged);
}

/** Takes on the mends one by one. One that cannot be written, or that changes a healthy field on any of the pages, is refused. */
export async function withoutHarm(findings: readonly Finding[], pages: readonly Page[], editor: SchemaEditor): Promise<Finding[]> {
  const ailing = findings.map(({ path }) => path);
  const kept: Finding[] = [];
  const checked = async (mend: Mend, finding: Finding): Promise<Mend | Refusal> => {
    const file = editor.importedFrom(finding.at);
    if (file !== undefined) return `it is now at ${mend.selector}, but it is written in the imported file ${file}`;
    // A struct that two fields share is edited once, and the final run shows whether that serves both.
    if (kept.some((other) => other.at === finding.at && !isRefusal(other.mend))) return { ...mend, edits: [] };
    const edited = await editor.attempt(editsOf([...kept, finding]));
    if (isRefusal(edited)) return `${mend.selector} does not fit its other operations (${edited})`;
    const harm = harmOf(editor, edited, ailing, pages);
    return harm ? `reading ${mend.selector} would change ${harm[0]} on ${harm[1].name}` : mend;
  };
  for (const finding of findings) kept.push(isRefusal(finding.mend) ? finding : { ...finding, mend: await checked(finding.mend, finding) });
  return kept;
}

/** The findings with what the edited schema's run adds: mends that give nothing, and faults in parts that repair does not look into. */
export function afterFinalRun(findings: readonly Finding[], old: readonly Trace[], now: readonly Trace[], editor: SchemaEditor): Finding[] {
  const all = new Map(findings.map((finding) => [finding.path, finding]));
  for (const { page, fault } of now) {
    if (!fault) continue;
    const { field: path = "", file, line, col = 1 } = fault.diagnostic;
    const known = all.get(path);
    const at = line === undefined ? editor.main : { span: { file, line, col } };
    const failing = known && isRefusal(known.mend) ? known : { path, at, symptom: `it fails on ${page.name}`, mend: NO_EDIT };
    all.set(path, { ...failing, mayBeAbsent: false });
  }
  for (const { path, field } of editor.outputs) {
    const explains = (other: Finding): boolean =>
      isRefusal(other.mend) && (other.path === GUARD ? !other.mayBeAbsent : isWithin(path, other.path) || isWithin(other.path, path));
    if ([...all.values()].some(explains) || now.some((trace) => isFilled(path, trace)) || (field && isFlag(field))) continue;
    const mayBeAbsent = !old.some((trace) => isFilled(path, trace));
    const mend = mayBeAbsent ? "the old pages do not have it either" : NO_EDIT;
    all.set(path, { path, at: field ?? editor.main, symptom: EMPTY, mayBeAbsent, mend });
  }
  return [...all.values()];
}
