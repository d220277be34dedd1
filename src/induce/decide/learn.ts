import { pause } from "../../common/pause.ts";
import { recordSource } from "../../locate/embedded/json-sources.ts";
import { learnFlag } from "./flag.ts";
import { isAbsent, isExampleList, isExampleRecord } from "../data.ts";
import { failure, type Rule } from "../rule.ts";
import type { InductionContext, Task } from "../task.ts";
import type { ExampleData } from "../types.ts";
import { learnFields } from "./fields.ts";
import { withEmbedded } from "./hidden-markup.ts";
import { learnInJson } from "./json-records.ts";
import { learnRecords } from "./records.ts";
import { withinSection } from "./sections.ts";
import { learnValueList } from "./value-list.ts";
import { learnValue } from "./value.ts";

function formOf(data: ExampleData): string {
  if (isExampleList(data)) return "a list";
  if (isExampleRecord(data)) return "a record";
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

function learnList(given: Task, context: InductionContext): Promise<Rule> | Rule {
  // Blank records, such as a spreadsheet's empty rows, cannot be found on a page.
  const lists = given.examples.map(({ scope, data, complete }) => ({
    scope,
    complete,
    data: isExampleList(data) ? data.filter((item) => !isAbsent(item)) : [],
  }));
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

  if (form === "true or false") {
    return failure(task, "examples-disagree", "a list cannot hold true or false alone", "Make each item a record with a named flag.");
  }
  return withinSection(task, context, (list) =>
    form === "one value" ? learnValueList(list, context) : learnRecords(list, context, learn),
  );
}

/** The form of the examples decides what is learnt: a value, a flag, an object, a list of values or a list of records. */
async function learnByForm(task: Task, context: InductionContext): Promise<Rule> {
  if (task.path !== "") context.onStep?.(`learning ${task.path}`);
  await pause(context.signal);
  const values = task.examples.map(({ data }) => data);
  const present = values.filter((data) => !isAbsent(data));
  // A record of nulls still names its fields, and each of them gets its own message.
  const form = commonForm(
    task,
    present.length > 0 ? present : values.filter((data) => isExampleRecord(data) && Object.keys(data).length > 0),
  );
  if (typeof form !== "string") return form;
  if (task.name === undefined && task.path === "" && form !== "a list" && form !== "a record") {
    return failure(
      task,
      "examples-disagree",
      "the data is a single value, not an object or a list",
      'Give it a name, as in {"title": "…"}.',
    );
  }
  if (form === "a record") return learnFields(task, context, learn);
  if (task.examples.some(({ scope }) => recordSource(scope))) return learnInJson(task, context, learn);
  if (form === "a list") return learnList(task, context);
  if (form !== "one value") return learnFlag(task, context);
  // A spreadsheet, and selby's own CSV, have a flag as the text "true" or "false".
  const isFlagText = present.every((data) => typeof data === "string" && /^(?:true|false)$/i.test(data));
  const value = await learnValue(task, context);
  if (value.kind !== "failure" || !isFlagText) return value;
  const flags = task.examples.map((example) => ({ ...example, data: typeof example.data === "string" && /^t/i.test(example.data) }));
  return learn({ ...task, examples: flags }, context);
}

/** Learns one part of the output, from the page's tree or from what the page embeds. */
export function learn(task: Task, context: InductionContext): Promise<Rule> {
  return withEmbedded(task, context, learnByForm);
}
