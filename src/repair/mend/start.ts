import type { Element } from "../../dom/tree.ts";
import type { Op } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { differInSelector, replaceStart, type OldStart } from "../edit/operations.ts";
import { isNothing, type Run } from "../edit/runner.ts";
import type { Edit } from "../edit/source.ts";

/** What some operations give in a scope, in a form that two ways of reading it share. It is empty if they give nothing. */
export function textKey(ops: readonly Op[], scope: Element, run: Run): string {
  const { value, elements } = run(ops, scope);
  if (isNothing(value)) return "";
  const givesElements = [value].flat().some((item) => typeof item === "object");
  return JSON.stringify(givesElements ? elements.map(({ index }) => index) : value).replace(/\s|\\[nrt]/g, "");
}

/** Whether a new start gives another value than the old one in a scope where the old one is right. */
export function misreadsOldPages(old: readonly Op[], start: readonly Op[], broken: readonly Element[], context: StructContext): boolean {
  const { oldScopes, newScopes, run } = context;
  const sound = [...oldScopes, ...newScopes.filter((scope) => !broken.includes(scope))];
  return sound.some((scope) => !["", textKey(old, scope, run)].includes(textKey(start, scope, run)));
}

/** The old start stays as a fallback where it cannot give a wrong value, and goes first where only it is right. */
function fateOf(old: readonly Op[], start: readonly Op[], broken: readonly Element[], context: StructContext): OldStart {
  const isHarmless = broken.every((scope) => textKey(old, scope, context.run) === "");
  if (!isHarmless || (context.editor.isPortable && !differInSelector(old, start))) return "dropped";
  return misreadsOldPages(old, start, broken, context) ? "first" : "fallback";
}

/** The edit that gives a pipeline a new start, because the old one fails in the `broken` scopes. */
export function editStart(old: readonly Op[], start: readonly Op[], broken: readonly Element[], context: StructContext): Edit {
  return replaceStart(context.editor.sourceOf(old[0]), old, start, fateOf(old, start, broken, context));
}
