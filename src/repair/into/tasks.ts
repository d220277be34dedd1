import { spread } from "../../common/collections.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { isAbsent, isExampleList, isExampleRecord, leavesOf, mismatches, type ExampleRecord } from "../../induce/data.ts";
import type { InductionContext, Labelled, Task } from "../../induce/task.ts";
import type { ExampleData } from "../../induce/types.ts";
import { hides } from "../../locate/embedded/hidden-markup.ts";
import { Mark } from "../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { isEmptyValue } from "../../runtime/empty.ts";
import { keyOf } from "../../schema/keys.ts";
import { isBare, isSpecial, type Field, type Json, type Op, type Struct } from "../../schema/tree.ts";
import { elementsGiven, isNothing, stepsOf, type Run } from "../edit/runner.ts";

export const MAX_UNLABELLED = 24;

export function fieldFor(key: string, { fields }: Struct): Field | undefined {
  return fields.find((field) => !isSpecial(field) && keyOf(field) === key);
}

/** Whether a struct has named fields, and gives the form of output that the examples show. */
export function fits(struct: Struct, { examples }: Task): boolean {
  const values = examples.map(({ data }) => data).filter((data) => !isAbsent(data));
  if (isBare(struct)) return false;
  if (struct.kind === "list") return values.every((data) => isExampleList(data) && data.every(isExampleRecord));
  return (struct.kind === "item" || struct.kind === "table") && values.every(isExampleRecord);
}

/** The task for some keys, with the struct's other fields that give the same values: those must be told apart from the new ones. */
export function jointTask(task: Task, keys: readonly string[], struct: Struct, run: Run): Task {
  const others = struct.kind === "table" ? [] : struct.fields.filter((field) => !isSpecial(field) && !keys.includes(keyOf(field)));
  const examples = task.examples.map(({ scope, data, complete }) => {
    const own = Object.entries(isExampleRecord(data) ? data : {}).filter(([key]) => keys.includes(key));
    const twins = others.flatMap((field) => {
      const { value } = run(field.ops, scope);
      const twin = own.find(([, wanted]) => typeof wanted !== "object" && mismatches(wanted, value).length === 0);
      return twin ? [[keyOf(field), twin[1]] as const] : [];
    });
    return { scope, complete, data: Object.fromEntries([...twins, ...own]) };
  });
  return { ...task, examples };
}

/** How many of an example's values stand in a scope. */
function countIn(scope: Element, data: ExampleData, { site }: InductionContext): number {
  const isThere = (leaf: ExampleValue): boolean => {
    if (leaf instanceof Mark && leaf.element.page === scope.page) return contains(scope, leaf.element);
    return locate(valueOf(leaf), scope, site).length > 0 || hides(scope, valueOf(leaf), site);
  };
  return leavesOf(data).filter(isThere).length;
}

/** The task in the elements that some operations lead to, if the examples' values are there. */
export function innerTask(task: Task, steps: readonly Op[], run: Run, induction: InductionContext): Task | undefined {
  const read = (scope: Element): Element[] => elementsGiven(steps, scope, run);
  const examples: Labelled[] = [];
  for (const { scope, data, complete } of task.examples) {
    const [inner] = read(scope);
    if (!inner || !(isAbsent(data) || countIn(inner, data, induction) > 0)) return undefined;
    examples.push({ scope: inner, data, complete });
  }
  return { ...task, examples, unlabelled: spread(task.unlabelled.flatMap(read), MAX_UNLABELLED) };
}

/**
 * Which of some records an item is: the first that holds most of its values or, for marks, the innermost.
 * An item with no value in any record, such as a flag or a heading above them, is the first, unless it shows a field that they have.
 */
function placeOf(item: ExampleRecord, records: readonly Element[], struct: Struct, induction: InductionContext): number {
  const leaves = leavesOf(item);
  const counts: number[] = [];
  const isMarked = leaves.some((leaf) => leaf instanceof Mark && leaf.element.page === records[0]?.page);
  for (const record of records) {
    counts.push(countIn(record, item, induction));
    if (counts.at(-1) === leaves.length && !isMarked) break;
  }
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  if (most > 0) return isMarked ? counts.lastIndexOf(most) : counts.indexOf(most);
  const isNew = !isMarked && Object.keys(item).every((key) => !fieldFor(key, struct));
  return records.length > 0 && (leaves.length === 0 || isNew) ? 0 : -1;
}

/** The task in a list's own records, if those hold the examples' items. A record that is skipped as empty must stay so. */
export function recordTask(task: Task, struct: Struct, split: Field, run: Run, induction: InductionContext): Task | undefined {
  const read = (scope: Element): Element[] => elementsGiven(stepsOf(split), scope, run);
  const isSkipped = (record: Element): boolean =>
    struct.props?.["skip-empty"] === true &&
    struct.fields.every((field) => isSpecial(field) || isEmptyValue(run(field.ops, record).value as Json));
  const examples: Labelled[] = [];
  const unlabelled: Element[] = [];
  for (const { scope, data } of task.examples) {
    const items = isExampleList(data) ? data.filter(isExampleRecord) : [];
    const records = read(scope);
    const skipped = new Set(records.filter(isSkipped));
    let later = records.filter((record) => !skipped.has(record));
    for (const item of items) {
      const place = placeOf(item, later, struct, induction);
      const record = later[place];
      if (!record) return undefined;
      examples.push({ scope: record, data: item });
      unlabelled.push(...later.slice(0, place));
      later = later.slice(place + 1);
    }
    const blank = Object.fromEntries(items.flatMap(Object.keys).map((key) => [key, null]));
    examples.push(...spread([...skipped], MAX_UNLABELLED).map((record) => ({ scope: record, data: blank })));
    unlabelled.push(...spread(later, MAX_UNLABELLED));
  }
  return {
    ...task,
    path: `${task.path}[]`,
    examples,
    unlabelled: spread([...unlabelled, ...task.unlabelled.flatMap(read)], MAX_UNLABELLED),
  };
}

/** Whether a field already gives the examples, and a value on each sample page. */
export function serves({ ops }: Field, { examples, unlabelled }: Task, run: Run): boolean {
  const isRight = examples.every(({ scope, data }) => mismatches(data, run(ops, scope).value).length === 0);
  return isRight && unlabelled.every((scope) => scope.parent !== undefined || !isNothing(run(ops, scope).value));
}

/** Whether a field of a list's struct already gives what the examples' records show under a key. */
export function servesRecords(field: Field, key: string, split: Field, { examples }: Task, run: Run): boolean {
  return examples.every(({ scope, data }) => {
    const shown = (isExampleList(data) ? data : []).flatMap((item) =>
      isExampleRecord(item) && Object.hasOwn(item, key) ? [item[key] ?? null] : [],
    );
    const column = [run(stepsOf(split), scope).value ?? []].flat().map((record) => run(field.ops, scope, record).value ?? null);
    return shown.length === 0 || mismatches(shown, column).length === 0;
  });
}
