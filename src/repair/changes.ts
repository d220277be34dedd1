import type { Edit } from "./source.ts";

/** A run of lines that differ. */
export interface Change {
  /** The first of them in the old text, from 1. */
  readonly line: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

function trimmed(line: number, before: string, after: string): Change {
  const [removed, added] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  let skipped = 0;
  while (skipped < removed.length && removed[skipped] === added[skipped]) skipped++;
  const [gone, come] = [removed.slice(skipped), added.slice(skipped)];
  while (gone.length > 0 && gone.at(-1) === come.at(-1)) {
    gone.pop();
    come.pop();
  }
  return { line: line + skipped, removed: gone, added: come };
}

/** The text after edits that do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [edited, done] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    edited += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return edited + text.slice(done);
}

/** The lines that edits change. */
export function changesOf(text: string, edits: readonly Edit[]): Change[] {
  const runs: { from: number; to: number; edits: Edit[] }[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [text.slice(0, edit.start).lastIndexOf("\n") + 1, edit.end + text.slice(edit.end).search(/\r?\n|$/)];
    if (from > (runs.at(-1)?.to ?? -1)) runs.push({ from, to, edits: [] });
    const run = runs.at(-1)!;
    run.to = to;
    run.edits.push({ start: edit.start - run.from, end: edit.end - run.from, text: edit.text });
  }
  return runs.map((run) =>
    trimmed(text.slice(0, run.from).split("\n").length, text.slice(run.from, run.to), applyEdits(text.slice(run.from, run.to), run.edits)),
  );
}
