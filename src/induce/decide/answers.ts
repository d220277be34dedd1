import type { Candidate } from "../candidate.ts";
import { isAbsent, isExampleList, isExampleRecord, leavesOf, mismatches } from "../data.ts";
import { elementsOf, outputOf, recordsIn } from "../results.ts";
import { failuresIn, type FieldRule, type RecordsRule, type Rule } from "../rule.ts";
import type { InductionContext, Labelled, Task } from "../task.ts";
import { learnFields } from "./fields.ts";
import { learn } from "./learn.ts";

/** The records that the answers list, each with its data. Nothing unless the rule finds just as many. */
function answeredRecords(rule: RecordsRule, { examples }: Task, context: InductionContext): Labelled[] | undefined {
  const answered: Labelled[][] = [];
  for (const { scope, data } of examples.filter(({ complete }) => complete)) {
    const elements = elementsOf(rule, scope, context);
    const records = elements.filter((record) => !isAbsent(outputOf(rule.item, record, context)));
    const isInJson = elements.length < recordsIn(scope, rule.alternatives, context).length;
    if (isInJson || !isExampleList(data) || data.length !== records.length) return undefined;
    answered.push(records.map((record, at) => ({ scope: record, data: data[at] ?? null, complete: true })));
  }
  return answered.flat();
}

/** A rule that is kept takes the answers as examples, and loses the rivals that they have shown to be wrong. */
function confirmed<R extends FieldRule>(rule: R, { examples, unlabelled }: Task, fits: (rival: Candidate) => boolean): R {
  const candidates = rule.candidates.filter((candidate) => rule.alternatives.includes(candidate) || fits(candidate));
  return { ...rule, task: { ...rule.task, examples, unlabelled }, candidates };
}

async function revisedRecords(rule: RecordsRule, task: Task, context: InductionContext): Promise<Rule | undefined> {
  const answered = answeredRecords(rule, task, context);
  if (!answered) return undefined;
  const settled = new Set(answered.map(({ scope }) => scope));
  const earlier = rule.item.task;
  const examples = [...earlier.examples.filter(({ scope }) => !settled.has(scope)), ...answered];
  const unlabelled = earlier.unlabelled.filter((scope) => !settled.has(scope));
  const item = await revised(rule.item, { path: rule.task.path, name: task.name, examples, unlabelled }, context);
  if (item.kind !== rule.item.kind || failuresIn(item).length > 0) return undefined;

  const findsAsMany = (rival: Candidate): boolean =>
    task.examples.every(
      ({ scope, complete }) =>
        !complete || recordsIn(scope, [rival], context).length === recordsIn(scope, rule.alternatives, context).length,
    );
  return confirmed({ ...rule, item }, task, findsAsMany);
}

/** Whether a rule gives every example back. An answer must also get its type: one that says "1.10" is not met by the number 1.1. */
function gives(rule: Rule, { examples }: Task, context: InductionContext): boolean {
  return examples.every(({ scope, data, complete }) => {
    const output = outputOf(rule, scope, context);
    return mismatches(data, output, "", complete).length === 0 && (!complete || typeof leavesOf(data)[0] === typeof leavesOf(output)[0]);
  });
}

/** The rule with as little learnt again as the answers need. Nothing if all of it has to be. */
async function kept(rule: Rule, task: Task, context: InductionContext): Promise<Rule | undefined> {
  if (rule.kind === "failure") return undefined;
  if (rule.kind === "records") return revisedRecords(rule, task, context);
  if (rule.kind !== "object") {
    const fits = (alternatives: readonly Candidate[]): boolean => gives({ ...rule, alternatives }, task, context);
    return fits(rule.alternatives) ? confirmed(rule, task, (rival) => fits([rival])) : undefined;
  }
  if (!task.examples.every(({ data }) => isExampleRecord(data))) return undefined;
  return learnFields(task, context, (field) => {
    const earlier = field.claimed ? undefined : rule.members.get(field.name ?? "");
    return earlier ? revised(earlier, field, context) : learn(field, context);
  });
}

/**
 * Brings a rule in line with a task that has gained some answers. Only the fields that an answer contradicts are learnt again,
 * so an answer is quick, and changes nothing else in the schema.
 */
export async function revised(rule: Rule, task: Task, context: InductionContext): Promise<Rule> {
  return (await kept(rule, task, context)) ?? learn(task, context);
}
