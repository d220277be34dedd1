import { contains, type Element } from "../../../dom/tree.ts";
import { singular, wordsOf } from "../../../lexicon/index.ts";
import { isWeak, mayHold } from "../../../locate/embedded/json-occurrences.ts";
import { jsonSourcesIn, recordSource, type JsonSource, type TextFilter } from "../../../locate/embedded/json-sources.ts";
import { NO_ROUTE } from "../../../locate/embedded/route.ts";
import { sourceCuts, sourceTexts, type SourceText } from "../../../locate/embedded/source-text.ts";
import { Mark } from "../../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import { op } from "../../../schema/tree.ts";
import { withFeatures, type Candidate } from "../../candidate.ts";
import { isAbsent, isExampleList, leavesOf, modelOf } from "../../data.ts";
import { missingFeatures } from "../../features/unlabelled.ts";
import { admits } from "../../portable.ts";
import { resultOf } from "../../results.ts";
import type { InductionContext, Labelled, Task } from "../../task.ts";
import { candidateOf, valuesInJson } from "./json-values.ts";

const MAX_CUTS = 6;

/** Passes the texts that have a word of a field's name. */
function naming(name: string | undefined): TextFilter {
  const words = wordsOf(name ?? "").filter(({ length }) => length > 2);
  const pattern = new RegExp(words.map((word) => singular(word).replace(/y$/, "")).join("|"), "i");
  return (text) => words.length > 0 && pattern.test(text);
}

/** The JSON in a scope that may hold some values. A mark says which element holds it. */
export function sourcesFor(scope: Element, values: readonly ExampleValue[], readsCode: TextFilter): JsonSource[] {
  const marked = values.filter((value) => value instanceof Mark).map(({ element }) => element);
  const hosts = marked.filter(({ tag, attrs }) => tag === "script" || attrs.some(({ value }) => /[{[(]/.test(value)));
  if (marked.length > 0 && hosts.length === 0) return [];
  const all = values.map(valueOf);
  const filters = (all.every(isWeak) ? all : all.filter((value) => !isWeak(value))).map(mayHold);
  // A variable of small numbers may have a short script to itself.
  const holds: TextFilter = (text) =>
    filters.some((filter) => filter(text)) || (text.length < 2000 && all.some((value) => text.includes(String(value))));
  return jsonSourcesIn(scope, holds, readsCode).filter(
    ({ element }) => hosts.length === 0 || hosts.some((host) => contains(host, element)),
  );
}

function valueCandidates(model: Labelled, leaf: ExampleValue, task: Task, context: InductionContext): Candidate[] {
  const [{ scope, data }, value, isNamed] = [model, valueOf(leaf), naming(task.name)];
  const isRecord = recordSource(scope) !== undefined;
  // What the page shows is read from the page, or from its strict JSON. Only a small number may be there by chance.
  const isShown = !isRecord && locate(leaf, scope, context.site).some(({ whole, source }) => whole || source !== "attribute");
  const sources = sourcesFor(scope, [leaf], (text) => !isShown || (isWeak(value) && isNamed(text)));
  const inJson = valuesInJson(sources, model, !isShown, task, context);
  if (inJson.length > 0 || isShown || isRecord || isExampleList(data)) return inJson;
  const cutsIn = (text: SourceText): Candidate[] =>
    sourceCuts(text, value, context.vocabulary(task.name)).map((cut) => candidateOf({ element: text.element, route: NO_ROUTE }, cut));
  return sourceTexts(scope).flatMap(cutsIn).slice(0, MAX_CUTS);
}

/** The candidates for a value, a list of values or a flag, in the data that a scope embeds. */
export function embeddedCandidates(task: Task, context: InductionContext): Candidate[] {
  const model = modelOf(task.examples);
  if (!model || !admits([op("json-get", "")], context)) return [];
  const [leaf] = leavesOf(model.data);
  if (leaf === undefined) {
    const isNamed = naming(task.name);
    const mayHoldFlag: TextFilter = (text) => /^\s*[{[]/.test(text) || isNamed(text) || text.includes("schema.org");
    return valuesInJson(jsonSourcesIn(model.scope, mayHoldFlag, isNamed), model, false, task, context);
  }
  return valueCandidates(model, leaf, task, context).map((candidate) => {
    const missing = task.unlabelled.filter((scope) => isAbsent(resultOf(candidate, scope, context)));
    return withFeatures(candidate, missingFeatures(missing.length, task.unlabelled.length, 1 / 2));
  });
}
