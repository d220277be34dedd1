import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { isAbsent, isExampleList } from "../../induce/data.ts";
import { isElement, type Value } from "../../schema/operations/rule.ts";
import { splitAtFallback, type Field, type Op } from "../../schema/tree.ts";

export interface Result {
  /** Missing if the pipeline failed. */
  readonly value: Value | undefined;
  /** The last elements that it held. */
  readonly elements: readonly Element[];
}

/** Runs a part of a pipeline, as it is written, in a scope of one struct. The input is the scope, unless one is given. */
export type Run = (ops: readonly Op[], scope: Element, input?: Value) => Result;

/** The elements that some operations give. */
export function elementsGiven(ops: readonly Op[], scope: Element, run: Run): Element[] {
  return [run(ops, scope).value].flat().filter(isElement);
}

/** A field's operations before its fallback. */
export const stepsOf: (field: Field) => readonly Op[] = memo(({ ops }) => splitAtFallback(ops).steps);

export function isNothing(value: Value | undefined): boolean {
  return !isElement(value) && !(isExampleList(value) && isElement(value[0])) && isAbsent(value);
}
