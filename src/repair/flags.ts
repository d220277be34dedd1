import { lineOf, sizeOf } from "../discover/content.ts";
import { textMark } from "../discover/values.ts";
import { memo } from "../dom/memo.ts";
import { descendants, type Element } from "../dom/tree.ts";
import { learn } from "../induce/decide/learn.ts";
import type { Candidate } from "../induce/rule.ts";
import { keyOf } from "../schema/keys.ts";
import type { Field, Op } from "../schema/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { NO_SELECTOR, type Finding, type Stage } from "./finding.ts";
import { restarted } from "./keeping.ts";
import { isNewDesign } from "./pages.ts";
import { studied } from "./relocate.ts";
import { stepsOf, type Run } from "./run.ts";
import { emptiness } from "./symptoms.ts";

export function isFlag(field: Field): boolean {
  return stepsOf(field).at(-1)?.name === "to-bool";
}

/** Finds the words that turned a flag on in the old scopes. */
function signFinder(start: readonly Op[], on: readonly Element[], run: Run): (scope: Element) => Mark | undefined {
  const signs = new Set(on.flatMap((scope) => run(start, scope).elements.slice(0, 1).map(lineOf)));
  const longest = Math.max(0, ...[...signs].map(({ length }) => length));
  return memo((scope: Element) => {
    const sign = descendants(scope).find((element) => sizeOf(element) > 0 && sizeOf(element) <= longest && signs.has(lineOf(element)));
    return sign && textMark(sign);
  });
}

/** A flag that is off everywhere may be right. It is broken if the words that were its sign are there all the same. */
export async function mendFlag(field: Field, path: string, stage: Stage): Promise<Finding[]> {
  const { old, run } = stage;
  const start = stepsOf(field).slice(0, -1);
  const isOn = (scope: Element): boolean => run(stepsOf(field), scope).value === true;
  const suspects = emptiness((scope) => !isOn(scope), stage)?.scopes ?? [];
  if (start.length === 0 || suspects.length === 0 || !old.some(isOn)) return [];
  const signIn = signFinder(start, old.filter(isOn), run);
  const hasSign = (scope: Element): boolean => signIn(scope) !== undefined;
  if (old.some((scope) => hasSign(scope) && !isOn(scope)) || !suspects.some(hasSign)) {
    const doubt = { path, at: field, symptom: "it is false all over the new design", mend: "no words tell where it is true" };
    return stage.fresh.every((scope) => !isOn(scope) && isNewDesign(scope.page, old)) ? [{ ...doubt, excusable: true }] : [];
  }
  const scopes = [...studied(suspects.filter(hasSign)), ...studied(suspects.filter((scope) => !hasSign(scope)))];
  const shown = scopes.map((scope) => ({ scope, data: signIn(scope) ?? null }));
  const rule = await learn({ path, name: keyOf(field), examples: shown, unlabelled: [] }, stage.lesson);
  // An element that is there, but blank, reads as null and would still turn the flag on.
  const tellsApart = ({ findOps: finding }: Candidate): boolean =>
    finding.length === 1 && suspects.every((scope) => hasSign(scope) === (run(finding, scope).value !== undefined));
  const way = rule.kind === "value" && start.length === 1 ? rule.candidates.find(tellsApart) : undefined;
  const finding = { path, at: field, symptom: "it is false where the page has its words" };
  if (!way) return [{ ...finding, mend: NO_SELECTOR }];
  const edits = [restarted(start, way.findOps, suspects, stage)];
  return [{ ...finding, mend: { edits, selector: way.selector, evidence: ["it has the same words as the old sign"] } }];
}
