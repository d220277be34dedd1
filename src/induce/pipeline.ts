import type { Element } from "../dom/tree.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { isAbsent } from "./data.ts";
import { resultOf } from "./ranking.ts";
import { opsOf, readAlike, rulesIn, type Lesson, type RecordsRule, type Rule, type ValueRule, type Way } from "./rule.ts";

const NULL_ON_FAILURE = op("fallback", null);
const EMPTY_ON_FAILURE = block("fallback");
const FAIL_ON_BLANK = op("re", "(.+)");

/** Links that read alike share a block of selectors, which is plain dialect. Others become alternatives. */
function chainOps(chain: readonly Way[]): Op[] {
  const groups: Way[][] = [];
  for (const way of chain) {
    const model = groups.at(-1)?.[0];
    if (model && readAlike(model, way)) groups.at(-1)!.push(way);
    else groups.push([way]);
  }
  const pipelines = groups.map(([first, ...rest]) =>
    rest.length === 0
      ? opsOf(first!)
      : [block(first!.finding[0]!.name, ...[first!, ...rest].map(({ finding }) => op(String(finding[0]!.args[0])))), ...first!.reading],
  );
  return pipelines.length === 1 ? pipelines[0]! : [block("first-of", ...pipelines.map((ops) => block("try", ...ops)))];
}

/** Operations that give a list whatever the page holds. */
const NEVER_FAIL = new Set(["css-all", "filter", "text", "normalize-space", "trim", "attr", "with-siblings", "json-get-all"]);

function listOps(chain: readonly Way[]): Op[] {
  const mayFail = chain.flatMap(opsOf).some(({ name }) => !NEVER_FAIL.has(name));
  return [...chainOps(chain), ...(mayFail ? [EMPTY_ON_FAILURE] : [])];
}

/** Whether an element was seen to be there with nothing in it, which must give null and not an empty string. */
export function givesBlanks({ chain, task }: ValueRule, lesson: Lesson): boolean {
  return [...task.shown.map(({ scope }) => scope), ...task.others].some((scope) =>
    chain.some((way) => resultOf(way, scope, lesson) === ""),
  );
}

/** How many of a record's fields have a value in a scope, and how many it has. */
export function fillOf(item: Rule, scope: Element, lesson: Lesson): [filled: number, fields: number] {
  const fields = item.kind === "object" ? [...item.members.values()].filter((member) => "chain" in member) : [];
  return [fields.filter(({ chain }) => chain.some((way) => !isAbsent(resultOf(way, scope, lesson)))).length, fields.length];
}

/** Where a list was seen to take in an empty record, or its fields go by headings, which a title or pager row has none of. */
export function skipsEmpty({ item }: RecordsRule, lesson: Lesson): boolean {
  const byHeading = rulesIn(item).some((rule) => rule.kind === "value" && rule.chain[0]!.finding[0]?.name === "cell");
  return (
    !lesson.portable && item.kind === "object" && (byHeading || item.task.others.some((scope) => fillOf(item, scope, lesson)[0] === 0))
  );
}

/** A field's whole pipeline. It never fails: what is absent is null, `[]` or false. */
export function pipelineOf(rule: ValueRule | RecordsRule, lesson: Lesson): Op[] {
  if (rule.kind === "records" || rule.kind === "values") return listOps(rule.chain);
  if (rule.kind === "flag") return [...chainOps(rule.chain), op("fallback", false)];
  return [...chainOps(rule.chain), ...(givesBlanks(rule, lesson) ? [FAIL_ON_BLANK] : []), NULL_ON_FAILURE];
}
