import type { Page } from "../dom/tree.ts";
import { isFilled, isWithin, type Trace } from "../runtime/trace.ts";
import { EMPTY } from "./diagnose/symptoms.ts";
import type { SchemaEditor } from "./edit/editor.ts";
import { harmOf } from "./edit/harm.ts";
import { editsOf, isRefusal, type Finding } from "./finding.ts";
import { isFlag } from "./mend/flag.ts";
import { GUARD } from "./mend/guard.ts";

const NO_EDIT = "repair found no edit that fixes it";

/** Takes on the mends one by one. One that cannot be written, or that changes a healthy field on any of the pages, is refused. */
export async function withoutHarm(findings: readonly Finding[], pages: readonly Page[], editor: SchemaEditor): Promise<Finding[]> {
  const before = editor.traces(pages);
  const kept: Finding[] = [];
  const checked = async (finding: Finding): Promise<Finding["mend"]> => {
    const { mend, at } = finding;
    if (isRefusal(mend)) return mend;
    const file = editor.importedFrom(at);
    if (file !== undefined) return `it is now at ${mend.selector}, but it is written in the imported file ${file}`;
    // A struct that two fields share is edited once, and the final run shows whether that serves both.
    if (kept.some((other) => other.at === at && !isRefusal(other.mend))) return { ...mend, edits: [] };
    const { program, diagnostics } = await editor.edited(editsOf([...kept, finding]));
    const fault = diagnostics.find(({ level }) => level === "error");
    if (!program) return `${mend.selector} does not fit its other operations (${fault?.message})`;
    const harm = harmOf(
      editor.outputs,
      findings.map(({ path }) => path),
      before,
      editor.traces(pages, program),
    );
    return harm ? `reading ${mend.selector} would change ${harm.path} on ${harm.page}` : mend;
  };
  for (const finding of findings) kept.push({ ...finding, mend: await checked(finding) });
  return kept;
}

/** The findings with what the final run adds: mends that give nothing, and faults in parts that repair does not look into. */
export function afterFinalRun(findings: readonly Finding[], old: readonly Trace[], now: readonly Trace[], editor: SchemaEditor): Finding[] {
  const all = new Map(findings.map((finding) => [finding.path, finding]));
  for (const { page, fault } of now) {
    if (!fault) continue;
    const { field: path = "", file, line, col = 1 } = fault.diagnostic;
    const known = all.get(path);
    const at = line === undefined ? editor.main : { span: { file, line, col } };
    all.set(
      path,
      known && isRefusal(known.mend) ? { ...known, mayBeAbsent: false } : { path, at, symptom: `it fails on ${page.name}`, mend: NO_EDIT },
    );
  }
  for (const { path, field } of editor.outputs) {
    const explains = (other: Finding): boolean =>
      isRefusal(other.mend) && (other.path === GUARD ? !other.mayBeAbsent : isWithin(path, other.path) || isWithin(other.path, path));
    if ([...all.values()].some(explains) || now.some((trace) => isFilled(path, trace)) || (field && isFlag(field))) continue;
    const mayBeAbsent = !old.some((trace) => isFilled(path, trace));
    all.set(path, {
      path,
      at: field ?? editor.main,
      symptom: EMPTY,
      mayBeAbsent,
      mend: mayBeAbsent ? "the old pages do not have it either" : NO_EDIT,
    });
  }
  return [...all.values()];
}
