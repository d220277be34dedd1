import { innermost, withWrappers } from "../../page/content.ts";
import { sum } from "../../common/collections.ts";
import type { Element } from "../../dom/tree.ts";
import { isExampleRecord, memberPath } from "../data.ts";
import { elementsRead, firingIn, resultKey } from "../results.ts";
import type { Learner, ObjectRule, Rule } from "../rule.ts";
import { scopesOf, type InductionContext, type Labelled, type Task } from "../task.ts";

const MAX_SILENT = 24;

/** The task of learning one key. A record that leaves the key out says nothing of it, and so counts as unlabelled. */
export function fieldTask(task: Task, key: string): Task {
  const examples: Labelled[] = [];
  const silent = new Set<Element>();
  for (const { scope, data, complete } of task.examples) {
    if (!isExampleRecord(data)) examples.push({ scope, data: null, complete });
    else if (Object.hasOwn(data, key)) examples.push({ scope, data: data[key] ?? null, complete });
    else silent.add(scope);
  }
  for (const { scope } of examples) silent.delete(scope);
  return { path: memberPath(task.path, key), name: key, examples, unlabelled: [...[...silent].slice(0, MAX_SILENT), ...task.unlabelled] };
}

/** By element, the value that a field reads from it, in all of its scopes. */
function readings(rule: Rule, context: InductionContext): Map<Element, string> {
  if (rule.kind !== "value" && rule.kind !== "values") return new Map();
  return new Map(
    scopesOf(rule.task).flatMap((scope) => {
      const candidate = firingIn(scope, rule.alternatives, context);
      if (!candidate || candidate.paths.length === 0) return [];
      const source = candidate.readOps.find(({ name }) => name === "attr")?.args.join() ?? "text";
      // Two values may be cut from one text, but no element is an item of two lists.
      const value = rule.kind === "value" ? `${source} ${resultKey(candidate, scope, context)}` : source;
      const elements = elementsRead(candidate, scope).flatMap((element) =>
        rule.kind === "value" ? element : withWrappers(innermost(element)),
      );
      return elements.map((element) => [element, value] as const);
    }),
  );
}

/** Where two fields read the same thing, the one that is less sure of it looks again, knowing what the other reads. */
async function withoutClashes(fields: Map<string, Rule>, context: InductionContext, learn: Learner): Promise<void> {
  const claimed = new Map<Element, Set<string>>();
  for (const [key, first] of [...fields].sort(([, a], [, b]) => a.cost - b.cost)) {
    const clashes = [...readings(first, context)].filter(([element, value]) => claimed.get(element)?.has(value));
    const task = { ...first.task, path: first.task.path.replace(/\[\]$/, ""), claimed: clashes.map(([element]) => element) };
    const again = clashes.length > 0 ? await learn(task, context) : first;
    const rule = again.kind === "failure" ? first : again;
    fields.set(key, rule);
    for (const [element, value] of readings(rule, context)) claimed.set(element, (claimed.get(element) ?? new Set()).add(value));
  }
}

/** Learns the fields of one struct, together. */
export async function learnFields(task: Task, context: InductionContext, learn: Learner): Promise<ObjectRule> {
  const members = new Map<string, Rule>();
  for (const key of new Set(task.examples.flatMap(({ data }) => (isExampleRecord(data) ? Object.keys(data) : [])))) {
    members.set(key, await learn(fieldTask(task, key), context));
  }
  await withoutClashes(members, context, learn);
  // A failure counts in full, so that a choice of records that explains every field wins.
  const rules = [...members.values()];
  const cost = sum(rules, (rule) => rule.cost / rules.length + (rule.kind === "failure" ? rule.cost : 0));
  return { kind: "object", task, members, cost };
}
