import { contains, overlaps, type Element } from "../../dom/tree.ts";
import { locate } from "../../locate/occurrences/occurrences.ts";
import { applyOps } from "../../schema/apply.ts";
import { feature } from "../../weights/features.ts";
import { headingsAbove, sectionsAround, type Section } from "../candidates/sections.ts";
import { isAbsent, leavesOf } from "../data.ts";
import { admits } from "../portable.ts";
import { elementsOf } from "../results.ts";
import { failuresIn, type Rule } from "../rule.ts";
import type { InductionContext, ListTask } from "../task.ts";
import { entered } from "./hidden-markup.ts";

const MAX_CHECKED_VALUES = 24;

/** The innermost section that has the list's name for its title, holds the example's items, and ends before the rule's list on some page. */
function overrunSection(rule: Rule, { examples: [example], unlabelled, name }: ListTask, context: InductionContext): Section | undefined {
  if (!example || (rule.kind !== "values" && rule.kind !== "records")) return undefined;
  const vocabulary = context.vocabulary(name);
  const members = elementsOf(rule, example.scope, context);
  const all = leavesOf(example.data);
  const values = [...all.slice(0, MAX_CHECKED_VALUES), ...all.slice(-1)];
  const [first] = values;
  const start = first === undefined ? undefined : members.find((member) => locate(first, member, context.site).length > 0);
  const isNamed = (title: string): boolean => vocabulary.coverage([title]) === 1;
  const [section] = start?.page === example.scope.page ? sectionsAround(start, example.scope, vocabulary, isNamed) : [];
  if (!section || !values.every((value) => locate(value, section.run, context.site).length > 0)) return undefined;
  const overruns = (scope: Element, run: Element | undefined): boolean => {
    if (!run) return false;
    const isUnderName = (member: Element): boolean =>
      headingsAbove(member, scope, vocabulary, isNamed).some((heading) => !overlaps(heading, run));
    const outside = elementsOf(rule, scope, context).filter((member) => !contains(run, member));
    return outside.length > 0 && !outside.slice(0, 3).some(isUnderName);
  };
  const onSample = (scope: Element): boolean => overruns(scope, applyOps(section.ops, scope) as Element | undefined);
  return overruns(example.scope, section.run) || unlabelled.some(onSample) ? section : undefined;
}

/** Learns a list with `learn`. Where a heading names it and like items stand under other headings too, it is learnt again under its own. */
export async function withinSection(task: ListTask, context: InductionContext, learn: (task: ListTask) => Promise<Rule>): Promise<Rule> {
  const whole = await learn(task);
  const section = overrunSection(whole, task, context);
  if (!section || !admits(section.ops, context)) return whole;
  const enter = (scope: Element): Element | undefined => applyOps(section.ops, scope) as Element | undefined;
  if (task.examples.some(({ scope, data }) => !isAbsent(data) && !enter(scope))) return whole;
  const examples = task.examples.flatMap((example) => [enter(example.scope) ?? []].flat().map((scope) => ({ ...example, scope })));
  // The heading has the name, so no selector under it needs to.
  const inner = await learn({ ...task, name: undefined, examples, unlabelled: task.unlabelled.flatMap((scope) => enter(scope) ?? []) });
  if (failuresIn(inner).length > 0) return whole;
  const label = `under ${JSON.stringify(section.title)}:`;
  return { ...entered(inner, { ops: section.ops, label, features: [feature("label", 1, section.title)] }), task };
}
