import type { Element } from "../dom/tree.ts";
import type { InductionContext } from "../induce/rule.ts";
import type { Run } from "./run.ts";
import type { Edit, Placed } from "./source.ts";
import type { Workpiece } from "./workpiece.ts";

/** What was found out about one field that is not plainly healthy. */
export interface Finding {
  readonly path: string;
  /** Where it is written. */
  readonly at: Placed;
  /** What is wrong. */
  readonly symptom: string;
  /** Whether the field may also be rightly as it is. */
  readonly excusable?: boolean;
  /** A mend, or why there is none. */
  readonly mend: Mend | string;
}

export interface Mend {
  readonly edits: readonly Edit[];
  readonly selector: string;
  readonly evidence: readonly string[];
}

/** What one repair works with throughout. */
export interface Job {
  readonly work: Workpiece;
  readonly lesson: InductionContext;
}

/** The inputs of one struct's fields: pages, records or the elements that a field hands on. */
export interface Stage extends Job {
  readonly run: Run;
  readonly path: string;
  readonly old: readonly Element[];
  readonly fresh: readonly Element[];
}

export const NO_SELECTOR = "a likely node was found, but no selector for it";

export function isOpen(finding: Finding): finding is Finding & { readonly mend: string } {
  return typeof finding.mend === "string";
}

export function editsOf(findings: readonly Finding[]): Edit[] {
  // The fields of a table share the edits to its layout.
  return [...new Set(findings.flatMap(({ mend }) => (typeof mend === "string" ? [] : mend.edits)))];
}
