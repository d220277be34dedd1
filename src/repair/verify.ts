import type { Page } from "../dom/tree.ts";
import type { Finding } from "./finding.ts";
import { isFlag } from "./flags.ts";
import type { Edit } from "./source.ts";
import { isFilled, isWithin, tryOn, valuesAt, type Trial } from "./trial.ts";
import type { Workpiece } from "./workpiece.ts";

export function editsOf(findings: readonly Finding[]): Edit[] {
  // The fields of a table share the edits to its layout.
  return [...new Set(findings.flatMap(({ mend }) => (typeof mend === "string" ? [] : mend.edits)))];
}

/** The first field without a finding whose values differ between two runs. */
function disturbed(
  findings: readonly Finding[],
  before: readonly Trial[],
  after: readonly Trial[],
  { program, main }: Workpiece,
): string | undefined {
  const differs = (path: string): boolean =>
    before.some(
      (trial, at) =>
        valuesAt(path, trial).length > 0 && JSON.stringify(valuesAt(path, trial)) !== JSON.stringify(valuesAt(path, after[at]!)),
    );
  return program
    .fields(main.name)
    .find(({ path, nests }) => !nests && !findings.some((finding) => isWithin(path, finding.path)) && differs(path))?.path;
}

/** Takes on the mends one by one. One that cannot be written, or that harms another field, gives way to the reason. */
export async function admitted(findings: readonly Finding[], pages: readonly Page[], work: Workpiece): Promise<Finding[]> {
  const before = tryOn(pages, work.program, work.main.name);
  const kept: Finding[] = [];
  const judged = async (finding: Finding): Promise<Finding["mend"]> => {
    const { mend, at } = finding;
    if (typeof mend === "string") return mend;
    if (work.importedFrom(at) !== undefined)
      return `it is now at ${mend.selector}, but it is written in the imported file ${work.importedFrom(at)}`;
    // A struct that two fields share is edited once, and the final run shows whether that serves both.
    if (kept.some((other) => other.at === at && typeof other.mend !== "string")) return { ...mend, edits: [] };
    const { program, diagnostics } = await work.edited(editsOf([...kept, finding]));
    if (!program)
      return `${mend.selector} does not fit its other operations (${diagnostics.find(({ level }) => level === "error")!.message})`;
    const harmed = disturbed(findings, before, tryOn(pages, program, work.main.name), work);
    return harmed === undefined ? mend : `reading ${mend.selector} would change ${harmed}`;
  };
  for (const finding of findings) kept.push({ ...finding, mend: await judged(finding) });
  return kept;
}

/** The findings with what the final run adds: mends that give nothing, and faults in parts that repair does not look into. */
export function verified(findings: readonly Finding[], old: readonly Trial[], fresh: readonly Trial[], work: Workpiece): Finding[] {
  const all = new Map(findings.map((finding) => [finding.path, finding]));
  const isOpen = (path: string): boolean => typeof all.get(path)?.mend === "string";
  const add = (path: string, at: Finding["at"], symptom: string): unknown =>
    all.set(path, { path, at, symptom, mend: "repair found no edit that mends it" });
  for (const { page, fault } of fresh.filter((trial) => trial.fault)) {
    const { field: path = "", file, line, col } = fault!.diagnostic;
    if (isOpen(path)) all.set(path, { ...all.get(path)!, excusable: false });
    else add(path, line === undefined ? work.main : { span: { file, line, col: col! } }, `it fails on ${page.name}`);
  }
  for (const { path, field } of work.program.fields(work.main.name)) {
    const isExplained = [...all.keys()].some(
      (other) => isOpen(other) && (other === "@guard" || isWithin(path, other) || isWithin(other, path)),
    );
    if (isExplained || isFilled(path, fresh) || (field && isFlag(field))) continue;
    const [at, symptom] = [field ?? work.main, "it is empty on the new pages"];
    if (all.has(path) || old.every((trial) => isFilled(path, [trial]))) add(path, at, symptom);
    else all.set(path, { path, at, symptom, excusable: true, mend: "the old pages do not always have it either" });
  }
  return [...all.values()];
}
