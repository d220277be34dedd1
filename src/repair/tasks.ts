import { spread } from "../common/collections.ts";
import { contains, type Element } from "../dom/tree.ts";
import { isAbsent, isList, isRecord, leavesOf, memberPath, mismatches } from "../induce/data.ts";
import type { InductionContext, Labelled, Task } from "../induce/rule.ts";
import type { ExampleData } from "../induce/types.ts";
import { Mark } from "../locate/mark.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import { isBare, isSpecial, special, type Field, type Json, type Op, type Struct } from "../schema/tree.ts";
import { locate } from "../locate/occurrences.ts";
import { elementsOf, isNothing, stepsOf, type Run } from "./run.ts";

export const MAX_OTHERS = 24;

/** Whether a struct has named fields, and gives the form of output that the examples show. */
export function fits(struct: Struct, { examples: shown }: Task): boolean {
  const values = shown.map(({ data }) => data).filter((data) => !isAbsent(data));
  if (isBare(struct)) return false;
  if (struct.kind === "list") return values.every((data) => isList(data) && data.every(isRecord));
  return (struct.kind === "item" || struct.kind === "table") && values.every(isRecord);
}

/** The task for one key of the records that a task shows. */
export function memberTask({ path, examples: shown, unlabelled: others }: Task, key: string): Task {
  const own = shown.flatMap(({ scope, data }) => (isRecord(data) && Object.hasOwn(data, key) ? { scope, data: data[key]! } : []));
  return {
    path: memberPath(path, key),
    name: key,
    examples: own,
    unlabelled: [...shown.map(({ scope }) => scope).filter((scope) => !own.some((example) => example.scope === scope)), ...others],
  };
}

function holds({ scope, data }: Labelled, { site }: InductionContext): boolean {
  return isAbsent(data) || leavesOf(data).some((leaf) => locate(leaf, scope, site).length > 0);
}

/** The task in the elements that some operations lead to, if the examples' values are there. */
export function innerTask(task: Task, steps: readonly Op[], run: Run, lesson: InductionContext): Task | undefined {
  const read = (scope: Element): Element[] => elementsOf(steps, scope, run);
  const shown = task.examples.flatMap(({ scope, data }) =>
    read(scope)
      .slice(0, 1)
      .map((inner) => ({ scope: inner, data })),
  );
  if (shown.length < task.examples.length || !shown.every((each) => holds(each, lesson))) return undefined;
  return { ...task, examples: shown, unlabelled: spread(task.unlabelled.flatMap(read), MAX_OTHERS) };
}

/** Marks say which record an item is: the innermost that holds them all. */
function isMarkedElsewhere(item: ExampleData, record: Element, records: readonly Element[]): boolean {
  const marks = leavesOf(item).filter((leaf) => leaf instanceof Mark);
  const holdsAll = (scope: Element): boolean => marks.every(({ element }) => contains(scope, element));
  return marks.length > 0 && (!holdsAll(record) || records.findLast(holdsAll) !== record);
}

/** The task in a list's own records, if those hold the examples' items. A record that is skipped as empty must stay so. */
export function recordTask(task: Task, struct: Struct, run: Run, lesson: InductionContext): Task | undefined {
  const read = (scope: Element): Element[] => elementsOf(stepsOf(special(struct, "@split-doc")!), scope, run);
  const isSkipped = (record: Element): boolean =>
    struct.props?.["skip-empty"] === true &&
    struct.fields.every((field) => isSpecial(field) || isEmptyValue(run(field.ops, record).value as Json));
  const shown: Labelled[] = [];
  const others: Element[] = [];
  for (const { scope, data } of task.examples) {
    const items = isList(data) ? data.filter(isRecord) : [];
    const blank = Object.fromEntries(items.flatMap(Object.keys).map((key) => [key, null]));
    const records = read(scope);
    for (const record of records) {
      if (!items[0] || isMarkedElsewhere(items[0], record, records)) others.push(record);
      else shown.push({ scope: record, data: isSkipped(record) ? blank : items.shift()! });
    }
    if (items.length > 0) return undefined;
  }
  if (!shown.every((each) => holds(each, lesson))) return undefined;
  return {
    ...task,
    path: `${task.path}[]`,
    examples: shown,
    unlabelled: spread([...others, ...task.unlabelled.flatMap(read)], MAX_OTHERS),
  };
}

/** Whether a field already gives the examples, and a value on each sample page. */
export function serves({ ops }: Field, { examples: shown, unlabelled: others }: Task, run: Run): boolean {
  const isRight = shown.every(({ scope, data }) => mismatches(data, run(ops, scope).value).length === 0);
  return isRight && others.every((scope) => scope.parent !== undefined || !isNothing(run(ops, scope).value));
}
