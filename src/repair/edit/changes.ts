import { diffArrays } from "diff";

/** A run of lines that differ. */
export interface Change {
  /** The first of them in the old text, from 1. */
  readonly line: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

export function changesBetween(before: string, after: string): Change[] {
  const changes = new Map<number, Change>();
  let [line, start] = [1, 1];
  for (const { value, added, removed } of diffArrays(before.split(/\r?\n/), after.split(/\r?\n/))) {
    if (!added) line += value.length;
    if (!added && !removed) start = line;
    else changes.set(start, { line: start, removed: [], added: [], ...changes.get(start), [added ? "added" : "removed"]: value });
  }
  return [...changes.values()];
}
