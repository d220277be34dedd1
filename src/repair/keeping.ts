import type { Element } from "../dom/tree.ts";
import type { Op } from "../schema/tree.ts";
import type { Stage } from "./finding.ts";
import { readAlike, restart, type Keeping } from "./rewrite.ts";
import { isNothing, type Run } from "./run.ts";
import type { Edit } from "./source.ts";

/** What some operations give in a scope, in a form that two ways of reading it share. */
function outcomeKey(ops: readonly Op[], scope: Element, run: Run): string {
  const { value, elements } = run(ops, scope);
  if (isNothing(value)) return "";
  const givesElements = [value].flat().some((item) => typeof item === "object");
  return JSON.stringify(givesElements ? elements.map(({ index }) => index) : value).replace(/\s|\\[nrt]/g, "");
}

/** Whether a new start gives nothing, or what the old one gives, wherever the old one is right. */
export function spares(start: readonly Op[], fresh: readonly Op[], suspects: readonly Element[], stage: Stage): boolean {
  const sound = [...stage.old, ...stage.fresh.filter((scope) => !suspects.includes(scope))];
  return sound.every((scope) => ["", outcomeKey(start, scope, stage.run)].includes(outcomeKey(fresh, scope, stage.run)));
}

/** The old start stays where it cannot give a wrong value, and goes first where only it is right. */
function keepingOf(start: readonly Op[], fresh: readonly Op[], suspects: readonly Element[], stage: Stage): Keeping {
  const isHarmless = suspects.every((scope) => outcomeKey(start, scope, stage.run) === "");
  if (!isHarmless || (stage.lesson.portable && !readAlike(start, fresh))) return "dropped";
  return spares(start, fresh, suspects, stage) ? "after" : "before";
}

/** The edit that gives a pipeline a new start. */
export function restarted(start: readonly Op[], fresh: readonly Op[], suspects: readonly Element[], stage: Stage): Edit {
  return restart(stage.work.sourceOf(start[0]!), start, fresh, keepingOf(start, fresh, suspects, stage));
}
