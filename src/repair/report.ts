import { error, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { FieldPath } from "../schema/outline.ts";
import type { Json } from "../schema/tree.ts";
import { isOpen, type Finding } from "./finding.ts";
import { GUARD } from "./guard.ts";
import { firstValue, isFilled, isWithin, type Trial } from "./trial.ts";
import type { Workpiece } from "./workpiece.ts";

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

function repairOf(path: string, finding: Finding | undefined, value: Json | undefined): FieldRepair {
  if (!finding) return { path, status: "healthy", evidence: [] };
  const { symptom, mend, excusable } = finding;
  if (typeof mend === "string") return { path, status: excusable ? "doubtful" : "broken", symptom, evidence: [mend] };
  return { path, status: "mended", symptom, selector: mend.selector, evidence: mend.evidence, ...(value !== undefined && { value }) };
}

/** A row for each finding and each output. A field inside one that stays broken shares its fate. */
export function fieldRepairs(findings: readonly Finding[], outputs: readonly FieldPath[], fresh: readonly Trial[]): FieldRepair[] {
  const nests = new Map(outputs.map((output) => [output.path, output.nests]));
  const paths = [...findings.map(({ path }) => path).filter((path) => !nests.has(path)), ...nests.keys()];
  return paths.map((path) => {
    const finding = findings.find((own) => own.path === path) ?? findings.find((outer) => isOpen(outer) && isWithin(path, outer.path));
    return repairOf(path, finding, nests.get(path) ? undefined : firstValue(path, fresh));
  });
}

function shellWord(text: string): string {
  return /^[\w./=:-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The command that settles a field or, for a list or the guard, the first field in it. */
function commandFor({ path }: Finding, old: readonly Trial[], fresh: readonly Trial[], work: Workpiece): string {
  const values = work.outputs.filter(({ nests }) => !nests).map((output) => output.path);
  const field = values.find((inner) => isWithin(inner, path)) ?? values[0]!;
  const { page } = fresh.find((trial) => !isFilled(field, [trial])) ?? fresh[0]!;
  const [value] = [firstValue(field, old)].flat();
  const example = typeof value === "number" ? `${field}:=NUMBER` : `${field}=VALUE`;
  const schema = work.file ?? "SCHEMA";
  return ["selby", "infer", page.name, "--field", example, "--into", schema, "-o", schema].map(shellWord).join(" ");
}

/** An error for each field that stays broken, and a warning for each that is doubtful. */
export function diagnosticsOf(findings: readonly Finding[], old: readonly Trial[], fresh: readonly Trial[], work: Workpiece): Diagnostic[] {
  return findings.filter(isOpen).map((finding) => {
    const { path, at, symptom, mend, excusable } = finding;
    const message = `${path || work.main.name}: ${symptom}, and ${mend}`;
    const details = { ...at.span, ...(path !== "" && { field: path }) };
    if (excusable) {
      const why = path === GUARD ? "and will not stop an error page of the new design" : "since it may be rightly absent";
      return warning("repair-doubtful", message, { ...details, hint: `It was left as it is, ${why}.` });
    }
    const hint = work.importedFrom(at)
      ? "Edit that file; repair writes only the one that it is given."
      : `Show its value on a new page: ${commandFor(finding, old, fresh, work)}`;
    return error("repair-failed", message, { ...details, hint });
  });
}
