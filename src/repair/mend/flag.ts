import { memo } from "../../dom/memo.ts";
import { descendants, type Element } from "../../dom/tree.ts";
import { opsOf, type Candidate } from "../../induce/candidate.ts";
import { learn } from "../../induce/decide/learn.ts";
import { hasText, lineOf, sizeOf } from "../../page/content.ts";
import { keyOf } from "../../schema/keys.ts";
import { printOps } from "../../schema/print.ts";
import type { Field } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { emptiness } from "../diagnose/diagnose.ts";
import { isRedesigned } from "../diagnose/pages.ts";
import { stepsOf } from "../edit/runner.ts";
import { NO_SELECTOR, type Finding } from "../finding.ts";
import { studied } from "../match/match.ts";
import { mendStart } from "./start.ts";

export function isFlag(field: Field): boolean {
  return stepsOf(field).at(-1)?.name === "to-bool";
}

/** A flag that is false everywhere may be right. It is broken if the text that made it true, such as "Sold out", is on the new pages. */
export async function mendFlag(field: Field, path: string, context: StructContext): Promise<Finding[]> {
  const { oldScopes, newScopes, run, induction } = context;
  const old = stepsOf(field).slice(0, -1);
  const isOn = (scope: Element): boolean => run(stepsOf(field), scope).value === true;
  const off = emptiness((scope) => !isOn(scope), context)?.scopes ?? [];
  if (old.length === 0 || off.length === 0 || !oldScopes.some(isOn)) return [];

  const texts = oldScopes.filter(isOn).flatMap((scope) => run(old, scope).elements.slice(0, 1).map(lineOf));
  const isBadge = (element: Element): boolean =>
    hasText(element) && texts.some((text) => sizeOf(element) <= text.length && lineOf(element) === text);
  const badgesIn = memo((scope: Element) => descendants(scope).filter(isBadge));
  const isBadged = (scope: Element): boolean => badgesIn(scope).length > 0;
  if (!off.some(isBadged) || oldScopes.some((scope) => isBadged(scope) && !isOn(scope))) {
    if (newScopes.some((scope) => isOn(scope) || !isRedesigned(scope.page, oldScopes))) return [];
    const mend = "no text there shows where it should be true";
    return [{ path, at: field, symptom: "it is false on every new page", mend, mayBeAbsent: true }];
  }

  const examples = [true, false].flatMap((data) =>
    studied(off.filter((scope) => isBadged(scope) === data)).map((scope) => ({ scope, data })),
  );
  const rule = await learn(
    { path, name: keyOf(field), examples, unlabelled: [] },
    { ...induction, signs: new Map([[path, off.flatMap(badgesIn)]]) },
  );
  const tellsApart = (candidate: Candidate): boolean =>
    printOps(candidate.readOps) === "to-bool" && off.every((scope) => isBadged(scope) === (run(opsOf(candidate), scope).value === true));
  const found = rule.kind === "flag" ? rule.candidates.find(tellsApart) : undefined;
  const start = found && {
    ops: found.findOps,
    selector: found.selector,
    evidence: ["it has the text that made the flag true on the old pages"],
  };
  const mend = mendStart(old, start ?? NO_SELECTOR, off, context);
  return [{ path, at: field, symptom: "it is false where the page shows the text that made it true", mend }];
}
