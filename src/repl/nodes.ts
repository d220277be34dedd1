import type { Element } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { branchesOf, describe, excerpt } from "../workbench/outline.ts";
import { wholeText, type Pointing } from "../workbench/reading.ts";

/** A node that has a number at the prompt. */
export interface Listed extends Pointing {
  /** The id of the field or the list that it is a match of. */
  readonly key?: number;
}

export function nodeCells({ element, attribute: name }: Listed, text: string = wholeText(element, name), indent = 0): Cell[] {
  return [{ text: "  ".repeat(indent) + describe(element) + (name === undefined ? "" : ` @${name}`), style: "cyan" }, excerpt(text)];
}

type OutlineLine = { readonly depth: number } & ({ readonly element: Element } | { readonly skipped: string });

/** The tree below an element, without what is empty or repeats. */
export function* outline(element: Element, depth = 0): Generator<OutlineLine> {
  yield { depth, element };
  const { shown, skipped } = branchesOf(element);
  for (const child of shown) yield* outline(child, depth + 1);
  for (const note of skipped) yield { depth: depth + 1, skipped: note };
}
