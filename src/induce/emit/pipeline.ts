import { block, op, type Op } from "../../schema/tree.ts";
import { fillOf, resultOf } from "../results.ts";
import { opsOf, readAlike, rulesIn, type Candidate, type InductionContext, type RecordsRule, type ValueRule } from "../rule.ts";

const NULL_ON_FAILURE = op("fallback", null);
const EMPTY_ON_FAILURE = block("fallback");
const FAIL_ON_BLANK = op("re", "(.+)");

/** Links that read alike share a block of selectors, which is plain dialect. Others become alternatives. */
function chainOps(alternatives: readonly Candidate[]): Op[] {
  const groups: Candidate[][] = [];
  for (const candidate of alternatives) {
    const model = groups.at(-1)?.[0];
    if (model && readAlike(model, candidate)) groups.at(-1)!.push(candidate);
    else groups.push([candidate]);
  }
  const pipelines = groups.map(([first, ...rest]) =>
    rest.length === 0
      ? opsOf(first!)
      : [block(first!.findOps[0]!.name, ...[first!, ...rest].map(({ findOps }) => op(String(findOps[0]!.args[0])))), ...first!.readOps],
  );
  return pipelines.length === 1 ? pipelines[0]! : [block("first-of", ...pipelines.map((ops) => block("try", ...ops)))];
}

/** Operations that give a list whatever the page holds. */
const NEVER_FAIL = new Set(["css-all", "filter", "text", "normalize-space", "trim", "attr", "with-siblings", "json-get-all"]);

function listOps(alternatives: readonly Candidate[]): Op[] {
  const mayFail = alternatives.flatMap(opsOf).some(({ name }) => !NEVER_FAIL.has(name));
  return [...chainOps(alternatives), ...(mayFail ? [EMPTY_ON_FAILURE] : [])];
}

/** Whether an element was seen to be there with nothing in it, which must give null and not an empty string. */
export function givesBlanks({ alternatives, task }: ValueRule, context: InductionContext): boolean {
  return [...task.examples.map(({ scope }) => scope), ...task.unlabelled].some((scope) =>
    alternatives.some((candidate) => resultOf(candidate, scope, context) === ""),
  );
}

/** Where a list was seen to take in an empty record, or its fields go by headings, which a title or pager row has none of. */
export function skipsEmpty({ item }: RecordsRule, context: InductionContext): boolean {
  const byHeading = rulesIn(item).some((rule) => rule.kind === "value" && rule.alternatives[0]!.findOps[0]?.name === "cell");
  return (
    !context.portable &&
    item.kind === "object" &&
    (byHeading || item.task.unlabelled.some((scope) => fillOf(item, scope, context)[0] === 0))
  );
}

/** A field's whole pipeline. It never fails: what is absent is null, `[]` or false. */
export function pipelineOf(rule: ValueRule | RecordsRule, context: InductionContext): Op[] {
  if (rule.kind === "records" || rule.kind === "values") return listOps(rule.alternatives);
  if (rule.kind === "flag") return [...chainOps(rule.alternatives), op("fallback", false)];
  return [...chainOps(rule.alternatives), ...(givesBlanks(rule, context) ? [FAIL_ON_BLANK] : []), NULL_ON_FAILURE];
}
