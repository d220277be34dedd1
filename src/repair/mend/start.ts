import type { Element } from "../../dom/tree.ts";
import type { Op } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { differInSelector, replaceStart } from "../edit/operations.ts";
import { isNothing, type Run } from "../edit/runner.ts";
import type { Edit } from "../edit/source.ts";
import { isRefusal, type Mend, type Refusal } from "../finding.ts";

/** The operations that find a field now, before they are written into its pipeline. */
export interface Start extends Omit<Mend, "edits"> {
  readonly ops: readonly Op[];
}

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

/**
 * The edits that give a pipeline a new start, because the old one fails in the `broken` scopes. An imported one gets none.
 * The old start stays as a fallback where it cannot give a wrong value, and goes first where only it is right.
 */
export function editStart(old: readonly Op[], start: readonly Op[], broken: readonly Element[], context: StructContext): Edit[] {
  const { editor, run } = context;
  if (old.some((step) => editor.importedFrom(step))) return [];
  const canStay = broken.every((scope) => textKey(old, scope, run) === "") && (!editor.options.portable || differInSelector(old, start));
  const place = misreadsOldPages(old, start, broken, context) ? "first" : "fallback";
  return replaceStart(editor.source, old, start, canStay ? place : "dropped");
}

export function mendStart(old: readonly Op[], start: Start | Refusal, broken: readonly Element[], context: StructContext): Mend | Refusal {
  return isRefusal(start) ? start : { ...start, edits: editStart(old, start.ops, broken, context) };
}
