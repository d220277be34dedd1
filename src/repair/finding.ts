import type { Element } from "../dom/tree.ts";
import type { Lesson } from "../induce/rule.ts";
import type { Op } from "../schema/tree.ts";
import { readAlike, restart, type Keeping } from "./rewrite.ts";
import type { Edit, Placed } from "./source.ts";
import { isNothing } from "./subject.ts";
import type { Run, Workpiece } from "./workpiece.ts";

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

/** The inputs of one struct's fields: pages, records or the elements that a field hands on. */
export interface Stage {
  readonly work: Workpiece;
  readonly lesson: Lesson;
  readonly run: Run;
  readonly path: string;
  readonly old: readonly Element[];
  readonly fresh: readonly Element[];
}

export function symptomOfEmpty(suspects: readonly Element[], { fresh }: Stage): string {
  const pages = new Set(suspects.map(({ page }) => page.name));
  return suspects.length === fresh.length
    ? "it is empty on the new pages"
    : `it is empty on ${[...pages][0]}${pages.size > 1 ? ` and ${pages.size - 1} more` : ""}`;
}

function keyOf(ops: readonly Op[], scope: Element, run: Run): string {
  const { value, elements } = run(ops, scope);
  return isNothing(value)
    ? ""
    : JSON.stringify([value].flat().some((item) => typeof item === "object") ? elements.map(({ index }) => index) : value).replace(
        /\s|\\[nrt]/g,
        "",
      );
}

/** Whether a new start gives nothing, or what the old one gives, wherever the old one is right. */
export function spares(start: readonly Op[], fresh: readonly Op[], suspects: readonly Element[], stage: Stage): boolean {
  const sound = [...stage.old, ...stage.fresh.filter((scope) => !suspects.includes(scope))];
  return sound.every((scope) => ["", keyOf(start, scope, stage.run)].includes(keyOf(fresh, scope, stage.run)));
}

/** The edit that gives a pipeline a new start. The old one stays where it cannot give a wrong value, and goes first where only it is right. */
export function restarted(start: readonly Op[], fresh: readonly Op[], suspects: readonly Element[], stage: Stage): Edit {
  const isHarmless = suspects.every((scope) => keyOf(start, scope, stage.run) === "");
  const canShare = !stage.lesson.portable || readAlike(start, fresh);
  const keeping: Keeping = !isHarmless || !canShare ? "dropped" : spares(start, fresh, suspects, stage) ? "after" : "before";
  return restart(stage.work.sourceOf(start[0]!), start, fresh, keeping);
}
