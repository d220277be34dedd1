import { error, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isFilled, isWithin, valuesAt, type Trace } from "../runtime/trace.ts";
import type { FieldPath } from "../schema/outline.ts";
import type { Json } from "../schema/tree.ts";
import type { SchemaEditor } from "./edit/editor.ts";
import { GUARD, isRefusal, type Finding } from "./finding.ts";

export interface FieldRepair {
  /** `title`, `steps[]`, `teas[]` for the records of a list, `teas[].name`, or `@guard`. */
  readonly path: string;
  /** A `doubtful` field was not changed, since the new pages may simply lack it. */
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

function firstValue(path: string, traces: readonly Trace[]): Json | undefined {
  return traces.flatMap((trace) => valuesAt(path, trace).slice(0, 1))[0];
}

function repairOf(path: string, finding: Finding | undefined, value: Json | undefined): FieldRepair {
  if (!finding) return { path, status: "healthy", evidence: [] };
  const { symptom, mend, mayBeAbsent } = finding;
  if (isRefusal(mend)) return { path, status: mayBeAbsent ? "doubtful" : "broken", symptom, evidence: [mend] };
  return { path, status: "mended", symptom, selector: mend.selector, evidence: mend.evidence, ...(value !== undefined && { value }) };
}

/** A row for each finding and each output. A field inside one that stays broken is broken too. */
export function fieldRepairs(findings: readonly Finding[], outputs: readonly FieldPath[], now: readonly Trace[]): FieldRepair[] {
  const nests = new Map(outputs.map((output) => [output.path, output.nests]));
  const paths = [...findings.map(({ path }) => path).filter((path) => !nests.has(path)), ...nests.keys()];
  return paths.map((path) => {
    const finding =
      findings.find((own) => own.path === path) ?? findings.find((outer) => isRefusal(outer.mend) && isWithin(path, outer.path));
    return repairOf(path, finding, nests.get(path) ? undefined : firstValue(path, now));
  });
}

function shellWord(text: string): string {
  return /^[\w./=:-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

const TYPED_VALUES: Readonly<Record<string, string>> = { number: ":=NUMBER", boolean: ":=true" };

/** How to settle a field or, for a list or a struct, all the fields in it. Any one field settles the guard. */
function hintFor({ path }: Finding, old: readonly Trace[], now: readonly Trace[], editor: SchemaEditor): string {
  const values = editor.outputs.filter(({ nests }) => !nests).map((output) => output.path);
  const inner = values.filter((value) => isWithin(value, path));
  const [field = values[0] ?? "NAME", ...others] = inner;
  const page = (now.find((trace) => !isFilled(field, trace)) ?? now[0])?.page.name ?? "PAGE";
  const examples = [field, ...others].flatMap((own) => [
    "--field",
    own + (TYPED_VALUES[typeof [firstValue(own, old)].flat()[0]] ?? "=VALUE"),
  ]);
  const schema = editor.options.file ?? "SCHEMA";
  const command = ["selby", "infer", page, ...examples, "--into", schema, "-o", schema].map(shellWord).join(" ");
  if (others.length === 0) return `Show its value on a new page: ${command}`;
  return `Show the values of one record on a new page (a field that you leave out may stay empty): ${command}`;
}

/** An error for each field that stays broken, and a warning for each that is doubtful. */
export function diagnosticsOf(
  findings: readonly Finding[],
  old: readonly Trace[],
  now: readonly Trace[],
  editor: SchemaEditor,
): Diagnostic[] {
  return findings.flatMap((finding) => {
    const { path, at, symptom, mend, mayBeAbsent } = finding;
    if (!isRefusal(mend)) return [];
    const details = { ...at.span, ...(path !== "" && { field: path }) };
    const unresolved = now.flatMap(({ warnings = [] }) => warnings).find(({ code, field }) => code === "url-unresolved" && field === path);
    if (unresolved && !mayBeAbsent) {
      const cause = `${path}: ${symptom}, because its links are relative and those pages have no URL`;
      return error("repair-failed", cause, { ...details, hint: unresolved.hint });
    }
    const message = `${path || editor.main.name}: ${symptom}, and ${mend}`;
    if (mayBeAbsent) {
      const why = path === GUARD ? "It will not stop an error page of the new design." : "These pages may simply not have it.";
      return warning("repair-doubtful", message, { ...details, hint: `It was left as it is. ${why}` });
    }
    const hint = editor.importedFrom(at)
      ? "Edit that file; repair writes only the one that it is given."
      : hintFor(finding, old, now, editor);
    return error("repair-failed", message, { ...details, hint });
  });
}
