import { contains, type Element } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { op, type Json, type Op } from "../../schema/tree.ts";
import { tokenKind } from "../../page/names.ts";
import { castTo, jsonSources, nodesOf, type JsonNode } from "../../locate/embedded.ts";
import { Mark } from "../../locate/mark.ts";
import { valueOf, type ExampleValue } from "../../locate/occurrences.ts";
import { isAbsent, isList, isRecord, leavesOf, memberPath, mismatches } from "../data.ts";
import { missingFeatures } from "../features/unlabelled.ts";
import { failure, opsOf, type InductionContext, type RecordsRule, type Rule, type Task, type Candidate } from "../rule.ts";
import type { ExampleData } from "../types.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";

const MAX_HITS = 8;

/** Where some JSON is to be had: a script of the page, or the record that a list's `json-get-all` gave. */
interface Supply {
  readonly goal: Element;
  readonly selector: string;
  readonly findOps: readonly Op[];
  readonly features: readonly Feature[];
  readonly nodes: readonly JsonNode[];
}

/** An example, and what the operations that are learnt for it will be given. */
interface Case {
  readonly input: Element | string;
  readonly data: ExampleData;
}

function suppliesIn({ scope, data }: Task["examples"][number], context: InductionContext): Supply[] {
  const [mark] = leavesOf(data);
  const sources = context.portable
    ? []
    : jsonSources(scope.page).filter(({ element }) => contains(scope, element) && (!(mark instanceof Mark) || mark.element === element));
  return sources.map(({ element, isLinkedData, ...source }) => ({
    ...source,
    goal: element,
    features: [isLinkedData ? feature("linkedData") : feature("scriptData")],
  }));
}

function lineTo(node: JsonNode): JsonNode[] {
  const line: JsonNode[] = [];
  for (let step: JsonNode | undefined = node; step; step = step.parent) line.push(step);
  return line.reverse();
}

function typeOf({ value }: JsonNode): string | undefined {
  const [type] = isRecord(value) ? [value["@type"]].flat() : [];
  return typeof type === "string" ? type : undefined;
}

/** The `json-get` steps that lead to a node: from the top and from each typed object, with and without places in arrays. */
function routesTo(node: JsonNode, many: boolean, name: string | undefined, context: InductionContext): { step: Op; features: Feature[] }[] {
  const line = lineTo(node);
  const starts = [...line.keys()].filter(
    (at) => (at === 0 && !line.some(typeOf)) || (typeOf(line[at]!) && (at < line.length - 1 || !many)),
  );
  return starts.flatMap((start, nesting) => {
    const steps = line.slice(start + 1).map(({ step }) => step!);
    const keys = steps.filter((step) => typeof step === "string");
    const spell = (place: (step: number, at: number) => string[]): string =>
      steps.flatMap((step, at) => (typeof step === "string" ? step.replace(/[.*\\]/g, "\\$&") : place(step, at))).join(".");
    const arrays = [...steps.keys()].filter((at) => typeof steps[at] === "number");
    const paths = many
      ? [
          spell(() => ["*"]),
          ...arrays.flatMap((list) => [
            spell((_, at) => (at === list ? ["*"] : [])),
            spell((step, at) => [at === list ? "*" : String(step)]),
          ]),
        ]
      : [spell((step, at) => (at === steps.length - 1 ? [String(step)] : [])), spell((step) => [String(step)])];
    const type = typeOf(line[start]!);
    return [...new Set(paths)].map((path) => ({
      step: { ...op(many ? "json-get-all" : "json-get", path), ...(type && { props: { type } }) },
      features: [
        feature("jsonKey", keys.length),
        feature("innerSubject", nesting),
        ...(context.vocabulary(name).coverage(keys.slice(-2)) === 0 ? [feature("unnamed")] : []),
        ...(/(?:^|\.)[1-9]\d*(?:\.|$)/.test(path) ? [feature("position", 1, path)] : []),
        ...(keys.some((key) => /\d/.test(key) && tokenKind(key) !== "word" && !/^[a-z]+\d{1,2}$/i.test(key))
          ? [feature("perPage", 1, path)]
          : []),
      ],
    }));
  });
}

function candidateOf(supply: Supply, { step, features }: { step: Op; features: Feature[] }, cast: readonly Op[]): Candidate {
  const all = [...supply.features, ...features];
  const selector = [supply.selector, step.props?.type, step.args[0]].filter(Boolean).join(" ");
  return { selector, findOps: supply.findOps, readOps: [step, ...cast], features: all, cost: costOf(all), paths: [], goal: supply.goal };
}

function holdersOf(wanted: ExampleValue, { nodes }: Supply): JsonNode[] {
  return nodes.filter(({ value }) => castTo(value, valueOf(wanted))).slice(0, MAX_HITS);
}

/** Candidates to a value, or to a list of values, that fit every case. */
function plainCandidates(
  cases: readonly Case[],
  supplies: readonly Supply[],
  name: string | undefined,
  context: InductionContext,
): Candidate[] {
  const { data } = cases.find((example) => !isAbsent(example.data))!;
  const [first] = leavesOf(data);
  const candidates =
    first === undefined
      ? []
      : supplies.flatMap((supply) =>
          holdersOf(first, supply).flatMap((node) =>
            routesTo(node, isList(data), name, context).map((route) => candidateOf(supply, route, castTo(node.value, valueOf(first))!)),
          ),
        );
  return candidates
    .filter((candidate) =>
      cases.every((example) => mismatches(example.data, applyOps(opsOf(candidate), example.input, context)).length === 0),
    )
    .sort((a, b) => a.cost - b.cost);
}

/** What a record of JSON gives: its fields are learnt from its own text alone. */
function ruleWithin(path: string, name: string | undefined, cases: readonly Case[], goal: Element, context: InductionContext): Rule {
  const task: Task = { path, name, examples: [], unlabelled: [] };
  const model = cases.find(({ data }) => !isAbsent(data));
  if (isRecord(model?.data)) {
    const keys = new Set(cases.flatMap(({ data }) => (isRecord(data) ? Object.keys(data) : [])));
    const casesOf = (key: string): Case[] =>
      cases.flatMap(({ input, data }) => (isRecord(data) && Object.hasOwn(data, key) ? { input, data: data[key]! } : []));
    const members = new Map([...keys].map((key) => [key, ruleWithin(memberPath(path, key), key, casesOf(key), goal, context)]));
    return { kind: "object", task, members, cost: [...members.values()].reduce((sum, { cost }) => sum + cost, 0) };
  }
  const supplies = model
    ? [{ goal, selector: "", findOps: [], features: [], nodes: nodesOf([JSON.parse(model.input as string) as Json]) }]
    : [];
  const listed = { ...task, path: isList(model?.data) ? `${path}[]` : path };
  const records = isList(model?.data) && isRecord(model.data[0]) ? recordsFrom(listed, cases, supplies, context) : undefined;
  const candidates = model && !records ? plainCandidates(cases, supplies, name, context).slice(0, 3) : [];
  if (candidates[0]) {
    return {
      kind: isList(model!.data) ? "values" : "value",
      task: listed,
      candidates,
      alternatives: candidates.slice(0, 1),
      cost: candidates[0].cost,
    };
  }
  return (
    records ??
    failure(
      listed,
      "value-not-found",
      "the JSON that holds the records does not hold this value",
      "Correct the example, or leave the field out.",
      goal,
    )
  );
}

function recordsFrom(task: Task, cases: readonly Case[], supplies: readonly Supply[], context: InductionContext): RecordsRule | undefined {
  const [record] = cases.find(({ data }) => !isAbsent(data))!.data as ExampleData[];
  const candidates = supplies.flatMap((supply) => {
    const holders = leavesOf(record!)
      .slice(0, 3)
      .flatMap((leaf) => holdersOf(leaf, supply));
    const items = new Set(holders.flatMap(lineTo).filter(({ step, value }) => typeof step === "number" && isRecord(value)));
    return [...items].flatMap((item) => routesTo(item, true, task.name, context).map((route) => candidateOf(supply, route, [])));
  });
  const distinct = [...new Map(candidates.map((candidate) => [candidate.selector, candidate])).values()].sort((a, b) => a.cost - b.cost);
  const rules = distinct.slice(0, MAX_HITS).flatMap((candidate): RecordsRule[] => {
    const lists = cases.map(({ input, data }) => ({
      texts: (applyOps(opsOf(candidate), input) ?? []) as string[],
      records: isList(data) ? data : [],
    }));
    if (lists.some(({ texts, records }) => texts.length < records.length || texts.some((text) => !text.startsWith("{")))) return [];
    const inner = lists.flatMap(({ texts, records }) => records.map((data, at) => ({ input: texts[at]!, data })));
    const item = ruleWithin(task.path, task.name, inner, candidate.goal, context);
    return [{ kind: "records", task, candidates: [candidate], alternatives: [candidate], item, cost: candidate.cost + item.cost }];
  });
  return rules.sort((a, b) => a.cost - b.cost)[0];
}

function casesOf({ examples: shown }: Task): Case[] {
  return shown.map(({ scope, data }) => ({ input: scope, data }));
}

/** Candidates to a value, or a list of values, in the JSON that a page embeds. The task's first example must show one. */
export function embeddedCandidates(task: Task, context: InductionContext): Candidate[] {
  return plainCandidates(casesOf(task), suppliesIn(task.examples[0]!, context), task.name, context)
    .slice(0, MAX_HITS)
    .map((candidate) => {
      const missing = task.unlabelled.filter((scope) => isAbsent(applyOps(opsOf(candidate), scope, context))).length;
      const features = [...candidate.features, ...missingFeatures(missing, task.unlabelled.length, 1)];
      return { ...candidate, features, cost: costOf(features) };
    });
}

/** A list of records that stands in embedded JSON. */
export function embeddedRecords(task: Task, context: InductionContext): RecordsRule | undefined {
  return recordsFrom(task, casesOf(task), suppliesIn(task.examples[0]!, context), context);
}
