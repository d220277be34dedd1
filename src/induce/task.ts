import type { Element } from "../dom/tree.ts";
import type { ReadContext } from "../locate/readers/reader.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { admits } from "./portable.ts";
import type { ExampleData, InduceOptions } from "./types.ts";

/** What one induction knows throughout. */
export interface InductionContext
  extends Pick<ReadContext, "site">, Pick<InduceOptions, "rejected" | "signs" | "chosen" | "effort" | "signal" | "onStep"> {
  /** Whether only what ssc-gen runs the same may be used. */
  readonly portable: boolean;
  vocabulary(name: string | undefined): Vocabulary;
}

/** The wanted data of one page, or of one record. */
export interface Labelled<Data = ExampleData> {
  readonly scope: Element;
  readonly data: Data;
  /** Its lists show all their items. */
  readonly complete?: boolean | undefined;
}

/** One part of the output to learn: a field, a list or a record. */
export interface Task<Data = ExampleData> {
  readonly path: string;
  readonly name: string | undefined;
  readonly examples: readonly Labelled<Data>[];
  /** Scopes of the same kind that nobody labelled: sample pages, and a list's other records. */
  readonly unlabelled: readonly Element[];
  /** Elements from which another field of the struct reads the same. */
  readonly claimed?: readonly Element[];
}

export type ListTask = Task<readonly ExampleData[]>;

/** What the readers of a task's values need to know. */
export function readContext({ name, examples, unlabelled }: Task<unknown>, context: InductionContext): ReadContext {
  return {
    site: context.site,
    admits: (ops) => admits(ops, context),
    vocabulary: context.vocabulary(name),
    pages: [...new Set([...examples.map(({ scope }) => scope.page), ...unlabelled.map(({ page }) => page)])],
    showsCutText: examples.some(({ data }) => typeof data === "string" && /(?:\.\.\.|…)$/.test(data)),
    nullScopes: examples.filter(({ data }) => data === null).map(({ scope }) => scope),
  };
}

export function inRecords({ examples }: Task<unknown>): boolean {
  return examples[0]?.scope.parent !== undefined;
}

/** The examples' scopes, then the unlabelled ones. */
export function scopesOf({ examples, unlabelled }: Task<unknown>): Element[] {
  return [...examples.map(({ scope }) => scope), ...unlabelled];
}
