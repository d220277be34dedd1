import { textMark } from "../../discover/marks.ts";
import { memo } from "../../dom/memo.ts";
import { descendants, type Element } from "../../dom/tree.ts";
import { learn } from "../../induce/decide/learn.ts";
import type { Candidate } from "../../induce/candidate.ts";
import { hasText, lineOf, sizeOf } from "../../page/content.ts";
import { keyOf } from "../../schema/keys.ts";
import type { Field } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { isRedesigned } from "../diagnose/pages.ts";
import { emptiness } from "../diagnose/symptoms.ts";
import { stepsOf } from "../edit/runner.ts";
import { NO_SELECTOR, type Finding } from "../finding.ts";
import { studied } from "../match/match.ts";
import { editStart } from "./start.ts";

export function isFlag(field: Field): boolean {
  return stepsOf(field).at(-1)?.name === "to-bool";
}

/** A flag that is false everywhere may be right. It is broken if the text that made it true, such as "Sold out", is on the new pages. */
export async function mendFlag(field: Field, path: string, context: StructContext): Promise<Finding[]> {
  const { oldScopes, newScopes, run } = context;
  const start = stepsOf(field).slice(0, -1);
  const isOn = (scope: Element): boolean => run(stepsOf(field), scope).value === true;
  const off = emptiness((scope) => !isOn(scope), context)?.scopes ?? [];
  if (start.length === 0 || off.length === 0 || !oldScopes.some(isOn)) return [];

  const texts = oldScopes.filter(isOn).flatMap((scope) => run(start, scope).elements.slice(0, 1).map(lineOf));
  const isBadge = (element: Element): boolean =>
    hasText(element) && texts.some((text) => sizeOf(element) <= text.length && lineOf(element) === text);
  const badgeIn = memo((scope: Element) => descendants(scope).find(isBadge));
  const [badged, plain] = [off.filter(badgeIn), off.filter((scope) => !badgeIn(scope))];
  if (badged.length === 0 || oldScopes.some((scope) => badgeIn(scope) && !isOn(scope))) {
    if (newScopes.some((scope) => isOn(scope) || !isRedesigned(scope.page, oldScopes))) return [];
    return [
      { path, at: field, symptom: "it is false on every new page", mend: "no text there shows where it should be true", mayBeAbsent: true },
    ];
  }

  const examples = [...studied(badged), ...studied(plain)].map((scope) => {
    const badge = badgeIn(scope);
    return { scope, data: (badge && textMark(badge)) ?? null };
  });
  const rule = await learn({ path, name: keyOf(field), examples, unlabelled: [] }, context.induction);
  // An element that is there but blank reads as null, and would still make the flag true.
  const tellsApart = ({ findOps }: Candidate): boolean =>
    findOps.length === 1 && off.every((scope) => badged.includes(scope) === (run(findOps, scope).value !== undefined));
  const found = rule.kind === "value" && start.length === 1 ? rule.candidates.find(tellsApart) : undefined;
  const evidence = ["it has the text that made the flag true on the old pages"];
  const mend = found ? { edits: [editStart(start, found.findOps, off, context)], selector: found.selector, evidence } : NO_SELECTOR;
  return [{ path, at: field, symptom: "it is false where the page shows the text that made it true", mend }];
}
