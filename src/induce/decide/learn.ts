import { pause } from "../../common/pause.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { classNames, type Element } from "../../dom/tree.ts";
import { fieldNames } from "../../schema/keys.ts";
import { locate } from "../../locate/occurrences.ts";
import { isAbsent, isList, isRecord, memberPath } from "../data.ts";
import { noSelector } from "./failures.ts";
import { learnFlag } from "../candidates/flag.ts";
import { learnRecords } from "./records.ts";
import { failure, type InductionContext, type Rule, type Labelled, type Task } from "../rule.ts";
import type { ExampleData } from "../types.ts";
import { learnValue } from "./value.ts";
import { learnValueList } from "./value-list.ts";

const MAX_SILENT = 24;

function formOf(data: ExampleData): string {
  if (isList(data)) return "a list";
  if (isRecord(data)) return "a record";
  return typeof data === "boolean" ? "true or false" : "one value";
}

/** The one form that the values have, or a failure that names two of them. */
function commonForm(task: Task, values: readonly ExampleData[]): string | Rule {
  const [form, other] = new Set(values.map(formOf));
  if (other) {
    return failure(
      task,
      "examples-disagree",
      `it is ${form} in one example and ${other} in another`,
      "Give it the same form in every example.",
    );
  }
  return form ?? failure(task, "example-empty", "no example shows a value", "Add an example of a page, or a record, that has one.");
}

/** Where several fields show the same value in every example, the elements of the others: by order if there is one for each. */
function claimedFrom(task: Task, key: string, learnt: ReadonlyMap<string, Rule>, context: InductionContext): Element[] {
  const records = task.examples.flatMap(({ data }) => (isRecord(data) ? [data] : []));
  const value = records[0]![key];
  if ((typeof value !== "string" && typeof value !== "number") || !isRecord(task.examples[0]!.data)) return [];
  const twins = Object.keys(records[0]!).filter((other) => records.every((record) => record[other] === record[key]));
  if (twins.length < 2) return [];
  const occurrences = locate(value, task.examples[0]!.scope, context.site).filter(
    ({ element, source, whole }) => source === "text" && whole && regionOf(element) === "content",
  );
  const places = occurrences
    .map(({ element }) => element)
    .filter((element) => !occurrences.some((occurrence) => occurrence.element.parent === element));
  const isNamed = (element: Element): boolean => twins.some((twin) => (context.vocabulary(twin).coverage(classNames(element)) ?? 0) > 0);
  if (places.length === twins.length && !places.some(isNamed)) return places.toSpliced(twins.indexOf(key), 1);
  return twins.flatMap((twin) => learnt.get(twin) ?? []).flatMap((rule) => (rule.kind === "value" ? rule.alternatives[0]!.goal : []));
}

/** The task of learning one key. A record that leaves the key out says nothing of it, and so counts as unlabelled. */
function memberTask(task: Task, key: string): Task {
  const isSilent = ({ data }: Labelled): boolean => isRecord(data) && !Object.hasOwn(data, key);
  const shown = task.examples
    .filter((example) => !isSilent(example))
    .map(({ scope, data }) => ({ scope, data: isRecord(data) ? data[key]! : null }));
  const silent = task.examples.filter(isSilent).slice(0, MAX_SILENT);
  return {
    path: memberPath(task.path, key),
    name: key,
    examples: shown,
    unlabelled: [...silent.map(({ scope }) => scope), ...task.unlabelled],
  };
}

async function learnObject(task: Task, context: InductionContext): Promise<Rule> {
  const keys = [...new Set(task.examples.flatMap(({ data }) => (isRecord(data) ? Object.keys(data) : [])))];
  const members = new Map<string, Rule>();
  for (const [at, { name, key: renamed }] of fieldNames(keys).entries()) {
    const key = keys[at]!;
    const member = { ...memberTask(task, key), claimed: claimedFrom(task, key, members, context) };
    const isUnnameable = context.portable && renamed !== undefined;
    members.set(
      key,
      isUnnameable
        ? failure(member, "field-not-portable", "ssc-gen cannot give this key", `Name the field ${name}, or leave out --portable.`)
        : await learn(member, context),
    );
  }
  const sum = (rules: readonly Rule[]): number => rules.reduce((all, { cost }) => all + cost, 0);
  const rules = [...members.values()];
  return { kind: "object", task, members, cost: sum(rules.filter(({ kind }) => kind === "failure")) + sum(rules) / rules.length };
}

function learnList(given: Task, context: InductionContext): Promise<Rule> | Rule {
  // Blank records, such as a spreadsheet's empty rows, cannot be found on a page.
  const lists = given.examples.map(({ scope, data }) => ({ scope, data: isList(data) ? data.filter((item) => !isAbsent(item)) : [] }));
  const task = {
    ...given,
    path: `${given.path}[]`,
    examples: lists.toSorted((a, b) => Math.min(2, b.data.length) - Math.min(2, a.data.length)),
  };
  const form = commonForm(
    task,
    lists.flatMap(({ data }) => data),
  );
  if (typeof form !== "string") return form;
  if (context.portable && (form === "a list" || (form === "one value" && given.name === undefined))) {
    return noSelector(task, "a list without a name", context);
  }
  if (form === "true or false") {
    return failure(task, "examples-disagree", "a list cannot hold true or false alone", "Make each item a record with a named flag.");
  }
  return form === "one value" ? learnValueList(task, context) : learnRecords(task, context, learn);
}

/** The form of the examples decides what is learnt: a value, a flag, an object, a list of values or a list of records. */
export async function learn(task: Task, context: InductionContext): Promise<Rule> {
  await pause(context.signal);
  const values = task.examples.map(({ data }) => data);
  const shown = values.filter((data) => !isAbsent(data));
  // A record of nulls still names its fields, and each of them gets its own message.
  const form = commonForm(task, shown.length > 0 ? shown : values.filter((data) => isRecord(data) && Object.keys(data).length > 0));
  if (typeof form !== "string") return form;
  if (task.name === undefined && task.path === "" && form !== "a list" && form !== "a record") {
    return failure(task, "examples-disagree", "the data is one bare value", 'Give it a name, as in {"title": "…"}.');
  }
  if (form === "a list") return learnList(task, context);
  if (form === "a record") return learnObject(task, context);
  return form === "one value" ? learnValue(task, context) : learnFlag(task, context);
}
