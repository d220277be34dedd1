import type { Page } from "../dom/tree.ts";
import { editsOf, isOpen, type Finding } from "./finding.ts";
import { isFlag } from "./flags.ts";
import { GUARD } from "./guard.ts";
import { EMPTY } from "./symptoms.ts";
import { isFilled, isWithin, valuesAt, type Trial } from "./trial.ts";
import type { Workpiece } from "./workpiece.ts";

/** The first field without a finding whose values differ between two runs. */
function disturbed(findings: readonly Finding[], before: readonly Trial[], after: readonly Trial[], work: Workpiece): string | undefined {
  const differs = (path: string): boolean =>
    before.some((trial, at) => {
      const values = valuesAt(path, trial);
      return values.length > 0 && JSON.stringify(values) !== JSON.stringify(valuesAt(path, after[at]!));
    });
  return work.outputs.find(({ path, nests }) => !nests && !findings.some((finding) => isWithin(path, finding.path)) && differs(path))?.path;
}

/** Takes on the mends one by one. One that cannot be written, or that harms another field, gives way to the reason. */
export async function admitted(findings: readonly Finding[], pages: readonly Page[], work: Workpiece): Promise<Finding[]> {
  const before = work.trials(pages);
  const kept: Finding[] = [];
  const judged = async (finding: Finding): Promise<Finding["mend"]> => {
    const { mend, at } = finding;
    if (typeof mend === "string") return mend;
    const file = work.importedFrom(at);
    if (file !== undefined) return `it is now at ${mend.selector}, but it is written in the imported file ${file}`;
    // A struct that two fields share is edited once, and the final run shows whether that serves both.
    if (kept.some((other) => other.at === at && !isOpen(other))) return { ...mend, edits: [] };
    const { program, diagnostics } = await work.edited(editsOf([...kept, finding]));
    const fault = diagnostics.find(({ level }) => level === "error");
    if (!program) return `${mend.selector} does not fit its other operations (${fault!.message})`;
    const harmed = disturbed(findings, before, work.trials(pages, program), work);
    return harmed === undefined ? mend : `reading ${mend.selector} would change ${harmed}`;
  };
  for (const finding of findings) kept.push({ ...finding, mend: await judged(finding) });
  return kept;
}

const NO_EDIT = "repair found no edit that mends it";

/** The findings with what the final run adds: mends that give nothing, and faults in parts that repair does not look into. */
export function verified(findings: readonly Finding[], old: readonly Trial[], fresh: readonly Trial[], work: Workpiece): Finding[] {
  const all = new Map(findings.map((finding) => [finding.path, finding]));
  for (const { page, fault } of fresh) {
    if (!fault) continue;
    const { field: path = "", file, line, col } = fault.diagnostic;
    const known = all.get(path);
    const at = line === undefined ? work.main : { span: { file, line, col: col! } };
    all.set(
      path,
      known && isOpen(known) ? { ...known, excusable: false } : { path, at, symptom: `it fails on ${page.name}`, mend: NO_EDIT },
    );
  }
  for (const { path, field } of work.outputs) {
    const explains = (other: Finding): boolean =>
      other.path === GUARD ? !other.excusable : isWithin(path, other.path) || isWithin(other.path, path);
    if ([...all.values()].filter(isOpen).some(explains) || isFilled(path, fresh) || (field && isFlag(field))) continue;
    const excusable = !isFilled(path, old);
    const mend = excusable ? "the old pages do not have it either" : NO_EDIT;
    all.set(path, { path, at: field ?? work.main, symptom: EMPTY, excusable, mend });
  }
  return [...all.values()];
}
