import type { Edit, Placed } from "./edit/source.ts";

export interface Mend {
  readonly edits: readonly Edit[];
  /** How the field is found now, for people. */
  readonly selector: string;
  readonly evidence: readonly string[];
  /** Why the mend may be wrong all the same. */
  readonly doubt?: string;
}

/** Why repair makes no edit, as a clause that can follow "and". */
export type Refusal = string;

/** What was found out about one field that is not plainly healthy. */
export interface Finding {
  readonly path: string;
  /** Where it is written. */
  readonly at: Placed;
  readonly symptom: string;
  /** Whether the new pages may simply lack the field. */
  readonly mayBeAbsent?: boolean;
  readonly mend: Mend | Refusal;
}

export const GUARD = "@guard";
export const EMPTY = "it is empty on the new pages";
export const NO_SELECTOR: Refusal = "a likely value was found, but no selector reads it";

export function isRefusal(result: object | Refusal): result is Refusal {
  return typeof result === "string";
}

export function editsOf(findings: readonly Finding[]): Edit[] {
  // The fields of a table share the edits to its layout.
  return [...new Set(findings.flatMap(({ mend }) => (isRefusal(mend) ? [] : mend.edits)))];
}
