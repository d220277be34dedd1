import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { Program } from "../runtime/program.ts";
import type { Literal, Op, Schema } from "../schema/tree.ts";
import type { Review, ReviewOptions } from "./review.ts";

/**
 * The wanted output. A list shows one or more of its items, in order, from anywhere in it.
 * `null` says that a field is absent; a key that is left out says nothing.
 */
export type ExampleData = Literal | Mark | readonly ExampleData[] | { readonly [key: string]: ExampleData };

export interface Example {
  readonly page: Page;
  readonly data: ExampleData;
  /** Its lists show all their items. */
  readonly complete?: boolean;
}

export interface InduceOptions {
  /** Unlabelled pages of the same site. */
  readonly samples?: readonly Page[];
  /** Write only what ssc-gen runs the same. */
  readonly portable?: boolean;
  /** The main struct's name. */
  readonly name?: string;
  /** By path, elements that a field must not read, or that no record of a list (`teas[]`) may hold. */
  readonly rejected?: ReadonlyMap<string, readonly Element[]>;
  /** By path, elements that show a flag to be true. Without them, the flag's name has to tell. */
  readonly signs?: ReadonlyMap<string, readonly Element[]>;
  /** By path, the `selector` of the candidate to take in place of the best one. */
  readonly chosen?: ReadonlyMap<string, string>;
  /** The share of their usual budgets that the searches for selectors may spend. */
  readonly effort?: number;
  readonly signal?: AbortSignal;
  /** Hears of each step as it begins, such as `learning price`. */
  readonly onStep?: (step: string) => void;
}

/** A candidate that fits every example, as it is reported. */
export interface Choice {
  /** How the element is found, for people: a CSS selector, or the steps to a label or a column. */
  readonly selector: string;
  readonly ops: readonly Op[];
  readonly cost: number;
  readonly reasons: readonly string[];
}

export interface FieldReport {
  /** `title`, `steps[]`, `teas[]` for the records of a list, `teas[].name`; a top-level list is `[]`. */
  readonly path: string;
  /** The one in the schema comes first. */
  readonly choices: readonly Choice[];
  /** On how many of the samples the field has a value. */
  readonly matched: number;
  readonly risks: readonly string[];
}

export interface Induction {
  /** The fields that were learnt, if any. It has been run on every example, and gives them back. */
  readonly schema?: Schema;
  readonly fields: readonly FieldReport[];
  /** An error for each field that was not learnt, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
  /** How sure selby is of each field, and what it would ask: about the learnt schema, or about another for the same examples. */
  review?(program?: Program, options?: ReviewOptions): Promise<Review>;
}
