import { lineOf, sizeOf } from "../discover/content.ts";
import { textMark } from "../discover/values.ts";
import { descendants, type Element } from "../dom/tree.ts";
import { learn } from "../induce/learn.ts";
import type { Way } from "../induce/rule.ts";
import { keyOf } from "../schema/keys.ts";
import type { Field } from "../schema/tree.ts";
import type { Mark } from "../values/mark.ts";
import { restarted, type Finding, type Stage } from "./finding.ts";
import { emptiness } from "./symptoms.ts";
import { NO_SELECTOR, studied } from "./values.ts";
import { stepsOf } from "./workpiece.ts";

export function isFlag(field: Field): boolean {
  return stepsOf(field).at(-1)?.name === "to-bool";
}

/** A flag that is off everywhere may be right. It is broken if the words that were its sign are there all the same. */
export async function mendFlag(field: Field, path: string, stage: Stage): Promise<Finding[]> {
  const steps = stepsOf(field);
  const start = steps.slice(0, -1);
  const isOn = (scope: Element): boolean => stage.run(steps, scope).value === true;
  const signs = new Set(
    stage.old
      .filter(isOn)
      .flatMap((scope) => stage.run(start, scope).elements.slice(0, 1).map(lineOf))
      .filter(Boolean),
  );
  const longest = Math.max(0, ...[...signs].map(({ length }) => length));
  const signIn = (scope: Element): Mark | undefined =>
    descendants(scope)
      .filter((element) => sizeOf(element) <= longest && signs.has(lineOf(element)))
      .map((element) => textMark(element))[0];
  const hasSign = (scope: Element): boolean => signIn(scope) !== undefined;
  const suspects = emptiness((scope) => !isOn(scope), stage)?.scopes ?? [];
  if (start.length === 0 || stage.old.some((scope) => hasSign(scope) && !isOn(scope)) || !suspects.some(hasSign)) return [];
  const shown = [...studied(suspects.filter(hasSign)), ...studied(suspects.filter((scope) => !hasSign(scope)))].map((scope) => ({
    scope,
    data: signIn(scope) ?? null,
  }));
  const rule = await learn({ path, name: keyOf(field), shown, others: [] }, stage.lesson);
  // An element that is there, but blank, reads as null and would still turn the flag on.
  const tellsApart = ({ finding }: Way): boolean =>
    finding.length === 1 && suspects.every((scope) => hasSign(scope) === (stage.run(finding, scope).value !== undefined));
  const way = rule.kind === "value" ? rule.ways.find(tellsApart) : undefined;
  const mend = way &&
    start.length === 1 && {
      edits: [restarted(start, way.finding, suspects, stage)],
      selector: way.selector,
      evidence: ["it has the same words as the old sign"],
    };
  return [{ path, at: field, symptom: "it is false where the page has its words", mend: mend || NO_SELECTOR }];
}
