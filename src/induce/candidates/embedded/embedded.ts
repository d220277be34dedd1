import { contains, type Element } from "../../../dom/tree.ts";
import { jsonSourcesIn, type JsonSource, type TextFilter } from "../../../locate/embedded/json-sources.ts";
import { isWeak, mayHold } from "../../../locate/embedded/json-readers.ts";
import { Mark } from "../../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import { sourceCuts } from "../../../locate/embedded/source-text.ts";
import { singular, wordsOf } from "../../../lexicon/index.ts";
import { op } from "../../../schema/tree.ts";
import { costOf } from "../../../weights/features.ts";
import { isAbsent, isExampleList, leavesOf, modelOf } from "../../data.ts";
import { missingFeatures } from "../../features/unlabelled.ts";
import { admits } from "../../portable.ts";
import { opsOf, withFeatures, type Candidate } from "../../candidate.ts";
import { ruleOfFirst, type ValueRule } from "../../rule.ts";
import type { InductionContext, Task } from "../../task.ts";
import { flagsInJson } from "./json-flags.ts";
import { resultIn, valuesInJson, type JsonInput, type JsonTask } from "./json-values.ts";

export function jsonTask(task: Task): JsonTask {
  const inputOf = (scope: Element): JsonInput => ({ input: scope, page: scope.page });
  const examples = task.examples.map(({ scope, data, complete }) => ({ ...inputOf(scope), data, complete }));
  return { task, examples, unlabelled: task.unlabelled.map(inputOf), inRecord: false };
}

/** Passes the texts that have a word of a field's name. */
function naming(name: string | undefined): TextFilter {
  const words = wordsOf(name ?? "").filter(({ length }) => length > 2);
  const pattern = words.length > 0 ? new RegExp(words.map((word) => singular(word).replace(/y$/, "")).join("|"), "i") : undefined;
  return (text) => pattern?.test(text) ?? false;
}

/** The JSON in a scope that may hold some values. A mark says which element holds it. */
export function sourcesFor(
  scope: Element,
  values: readonly ExampleValue[],
  readsCode: boolean | TextFilter,
  context: InductionContext,
): JsonSource[] {
  const marked = values.filter((value) => value instanceof Mark).map(({ element }) => element);
  const hosts = marked.filter(({ tag, attrs }) => tag === "script" || attrs.some(({ value }) => /[{[(]/.test(value)));
  if (!admits([op("json-get", "")], context) || (marked.length > 0 && hosts.length === 0)) return [];
  const all = values.map(valueOf);
  const telling = all.filter((value) => !isWeak(value));
  // A variable of small numbers beside one of labels is in the same script.
  const filters = (telling.length > 0 ? telling : all).map(mayHold);
  const holds: TextFilter = (text) =>
    filters.some((filter) => filter(text)) || (text.length < 2000 && all.some((value) => text.includes(String(value))));
  const sources = jsonSourcesIn(scope, holds, typeof readsCode === "boolean" ? () => readsCode : readsCode);
  return sources.filter(({ element }) => hosts.length === 0 || hosts.some((host) => contains(host, element)));
}

/** Candidates for a value, or a list of values, in the data that a page embeds. */
export function embeddedCandidates(task: Task, context: InductionContext): Candidate[] {
  const given = jsonTask(task);
  const [model, example] = [modelOf(given.examples), modelOf(task.examples)];
  const [leaf] = leavesOf(example?.data ?? null);
  if (!model || !example || leaf === undefined) return [];
  // What the page shows is read from the page, or from its strict JSON. Only a small number may be there by chance.
  const isShown = locate(leaf, example.scope, context.site).some(({ whole, source }) => whole || source !== "attribute");
  const readsCode = isShown ? isWeak(valueOf(leaf)) && naming(task.name) : true;
  const inJson = valuesInJson(sourcesFor(example.scope, [leaf], readsCode, context), model, !isShown, given, context);
  const cuts =
    inJson.length > 0 || isShown || isExampleList(example.data)
      ? []
      : sourceCuts(example.scope, valueOf(leaf), context.vocabulary(task.name));
  const candidates = [...inJson, ...cuts.map((cut) => ({ ...cut, cost: costOf(cut.features), paths: [] }))];
  return candidates.map((candidate) => {
    const missing = given.unlabelled.filter((input) => isAbsent(resultIn(opsOf(candidate), input, context))).length;
    return withFeatures(candidate, missingFeatures(missing, given.unlabelled.length, 1 / 2));
  });
}

/** A flag that a JSON value says. */
export function embeddedFlag(task: Task, context: InductionContext): ValueRule | undefined {
  const given = jsonTask(task);
  const [model, example] = [modelOf(given.examples), modelOf(task.examples)];
  if (!model || !example) return undefined;
  const isNamed = naming(task.name);
  const sources = jsonSourcesIn(example.scope, (text) => isNamed(text) || text.includes("schema.org") || /^\s*[{[]/.test(text), isNamed);
  const candidates = flagsInJson(sources, model, given, context);
  return ruleOfFirst("flag", task, candidates);
}
