import { block, op, type Op } from "../../schema/tree.ts";
import { admitsSkippingEmpty } from "../portable.ts";
import { fillOf, resultOf } from "../results.ts";
import { opsOf, readAlike, type Candidate } from "../candidate.ts";
import { rulesIn, type FieldRule, type RecordsRule, type ValueRule } from "../rule.ts";
import { scopesOf, type InductionContext } from "../task.ts";

const NULL_ON_FAILURE = op("fallback", null);
const EMPTY_ON_FAILURE = block("fallback");
const FAIL_ON_BLANK = op("re", "(.+)");

/** The operations for selectors that are read alike. Several share a block of selectors, which is plain dialect. */
function groupOps([first, ...rest]: readonly [Candidate, ...Candidate[]]): Op[] {
  const [find] = first.findOps;
  if (!find || rest.length === 0) return opsOf(first);
  const selectors = [first, ...rest].map(({ findOps }) => op(String(findOps[0]?.args[0])));
  return [block(find.name, ...selectors), ...first.readOps];
}

/** The operations that try some candidates in order. */
function firstOfOps(alternatives: readonly Candidate[]): Op[] {
  const groups: [Candidate, ...Candidate[]][] = [];
  for (const candidate of alternatives) {
    const group = groups.at(-1);
    if (group && readAlike(group[0], candidate)) group.push(candidate);
    else groups.push([candidate]);
  }
  const pipelines = groups.map(groupOps);
  return pipelines.length === 1 ? pipelines.flat() : [block("first-of", ...pipelines.map((ops) => block("try", ...ops)))];
}

/** Operations that give a list whatever the page holds. */
const NEVER_FAIL = new Set(["css-all", "filter", "text", "normalize-space", "trim", "attr", "with-siblings", "json-get-all"]);

function listOps(alternatives: readonly Candidate[]): Op[] {
  const mayFail = alternatives.flatMap(opsOf).some(({ name }) => !NEVER_FAIL.has(name));
  return [...firstOfOps(alternatives), ...(mayFail ? [EMPTY_ON_FAILURE] : [])];
}

/** The operations that end a value's pipeline. A text that was seen with spaces round it is trimmed, and one seen blank gives null. */
export function valueEnding({ alternatives, task }: ValueRule, context: InductionContext): Op[] {
  const results = scopesOf(task).flatMap((scope) => alternatives.map((candidate) => resultOf(candidate, scope, context)));
  const texts = results.filter((result) => typeof result === "string");
  return [
    ...(texts.some((text) => text !== text.trim()) ? [op("trim")] : []),
    ...(texts.some((text) => text.trim() === "") ? [FAIL_ON_BLANK] : []),
    NULL_ON_FAILURE,
  ];
}

/** Where a list was seen to take in an empty record, or its fields go by headings, which a title or pager row has none of. */
export function skipsEmpty({ item }: RecordsRule, context: InductionContext): boolean {
  const byHeading = rulesIn(item).some((rule) => rule.kind === "value" && rule.alternatives[0]?.findOps[0]?.name === "cell");
  return (
    admitsSkippingEmpty(context) &&
    item.kind === "object" &&
    (byHeading || item.task.unlabelled.some((scope) => fillOf(item, scope, context)[0] === 0))
  );
}

/** A field's whole pipeline. It never fails: what is absent is null, `[]` or false. */
export function pipelineOf(rule: FieldRule, context: InductionContext): Op[] {
  if (rule.kind === "records" || rule.kind === "values") return listOps(rule.alternatives);
  if (rule.kind === "flag") return [...firstOfOps(rule.alternatives), op("fallback", false)];
  return [...firstOfOps(rule.alternatives), ...valueEnding(rule, context)];
}
