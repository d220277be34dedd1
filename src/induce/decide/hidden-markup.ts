import { holdsMarkup, type MarkupKind } from "../../dom/embedded/markup.ts";
import { originOf, revealedKinds } from "../../dom/embedded/reveal.ts";
import type { Element } from "../../dom/tree.ts";
import { hiddenMarkupOn, isStreamed, kindsHolding, revealing, scopeBehind } from "../../locate/embedded/hidden-markup.ts";
import { isWeak, jsonOccurrences, mayHold } from "../../locate/embedded/json-occurrences.ts";
import { routesTo } from "../../locate/embedded/json-routes.ts";
import { nodesOf, recordSource } from "../../locate/embedded/json-sources.ts";
import { cheapest, labelOf, wildcardsIn, type Route } from "../../locate/embedded/route.ts";
import { Mark } from "../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { joined } from "../../locate/readers/reader.ts";
import { op } from "../../schema/tree.ts";
import { costOf } from "../../weights/features.ts";
import { withFeatures, type Candidate } from "../candidate.ts";
import { sourcesFor } from "../candidates/embedded/embedded.ts";
import { anchorsOf } from "../candidates/embedded/json-lists.ts";
import { isExampleList, isExampleRecord, leavesOf, mapMarks, modelOf, withoutMarks } from "../data.ts";
import { admits } from "../portable.ts";
import { failuresIn, type Learner, type Rule } from "../rule.ts";
import { scopesOf, type InductionContext, type Labelled, type Task } from "../task.ts";
import type { ExampleData } from "../types.ts";

const MAX_VALUES = 24;
const MAX_STRINGS = 3;

/** The example for a revealed scope. A mark on a host only says that the value is somewhere in it, so it counts as typed. */
function dataIn(scope: Element, data: ExampleData): ExampleData {
  const kinds = revealedKinds(scope.page);
  const moved = mapMarks(data, (mark) => {
    const origin = originOf(mark.element);
    const isOwn = mark.element.page === scope.page;
    const element =
      isOwn || origin?.kind || kinds.length === 0 ? mark.element : scopeBehind(origin?.host ?? mark.element, revealing(kinds));
    return element ? new Mark(element, mark.value, mark.attribute) : mark;
  });
  const isExact = (leaf: ExampleValue): boolean =>
    !(leaf instanceof Mark) ||
    (leaf.element.page === scope.page &&
      !leaf.element.isOpen &&
      locate(leaf, scope).some(({ element }) => originOf(element)?.kind === originOf(leaf.element)?.kind));
  return leavesOf(moved).slice(0, MAX_VALUES).every(isExact) ? moved : withoutMarks(data);
}

/** A rule that was learnt inside hidden markup, as it runs from outside. */
export function entered(rule: Rule, { ops, label, features }: Route & { readonly label: string }): Rule {
  if (rule.kind === "failure" || rule.kind === "object") return rule;
  const from = (candidate: Candidate): Candidate =>
    withFeatures({ ...candidate, selector: `${label} ${candidate.selector}`, findOps: [...ops, ...candidate.findOps] }, features);
  const [candidates, alternatives] = [rule.candidates.map(from), rule.alternatives.slice(0, 1).map(from)];
  // Alternatives are kept where the examples need them, and dropped where they were only a safeguard.
  const needed = rule.candidates.length === 1 ? rule.alternatives.map(from) : alternatives;
  return { ...rule, candidates, alternatives: needed, cost: rule.cost + costOf(features) };
}

/** How surely a value stands in a scope: 1 where it is whole, a half as a part of a text, and else 0. */
function presence(value: ExampleValue, scope: Element | undefined, { site }: InductionContext): number {
  const found = scope ? locate(value, scope, site) : [];
  if (found.some(({ whole }) => whole || value instanceof Mark)) return 1;
  return found.some(({ source }) => source !== "attribute") ? 1 / 2 : 0;
}

/** The routes into the strings of JSON whose markup has all of an example's values. `value` is the one that they are found by. */
function intoStrings({ scope, data }: Labelled, value: string | number, context: InductionContext): Route[] {
  const routes = sourcesFor(scope, [value], (text) => /<|\\u003c|\\x3c/i.test(text)).flatMap((source) => {
    const occurrences = jsonOccurrences(nodesOf(source), value, scope.page, context.site);
    const strings = occurrences.filter(({ text }) => holdsMarkup(text)).slice(0, MAX_STRINGS);
    // A record that has the value under a key of its own needs no markup.
    if (source.store && occurrences.some(({ text, whole }) => whole && !holdsMarkup(text))) return [];
    const paths = strings.flatMap(({ node }) => {
      // The items of a list may each have a string of their own.
      const isItem = isExampleList(data) && (typeof node.step === "number" || typeof node.parent?.step === "number");
      const several = isItem ? routesTo(source, node, true).filter(({ ops }) => !wildcardsIn(ops).includes("{*}")) : [];
      return several.length > 0 ? several : routesTo(source, node, false);
    });
    return paths.map((path) => joined(joined(source.route, path), { ops: [op("parse-html")], features: [] }));
  });
  const holdsAll = (route: Route): boolean =>
    leavesOf(data)
      .slice(0, MAX_VALUES)
      .every((leaf) => presence(valueOf(leaf), scopeBehind(scope, route), context) > 0);
  return cheapest(routes, 2 * MAX_STRINGS)
    .filter(holdsAll)
    .slice(0, 2);
}

/** The fewest kinds of hidden markup that show a value more surely than its scope does. */
function kindsShowing(value: string | number, scope: Element, shown: number, context: InductionContext): readonly MarkupKind[] {
  const likely = kindsHolding(scope.page, mayHold(value), shown === 0 && !isWeak(value));
  const tries = [...likely.map((kinds) => kinds.slice(0, 1)), ...likely.filter(({ length }) => length > 1)];
  return tries.find((kinds) => presence(value, scopeBehind(scope, revealing(kinds)), context) > shown) ?? [];
}

/** The routes into markup in which some of an example's values stand more surely than in its scope. */
function routesIntoMarkup(model: Labelled, task: Task, context: InductionContext): Route[] {
  const { scope, data } = model;
  const leaves = leavesOf(data).slice(0, MAX_VALUES);
  const [anchor] = anchorsOf(data);
  if (anchor === undefined) return [];
  if (recordSource(scope)) return intoStrings(model, anchor, context);
  if (revealedKinds(scope.page).length > 0) return [];
  const marked = leaves.flatMap((leaf) =>
    leaf instanceof Mark && leaf.element.page !== scope.page ? revealedKinds(leaf.element.page) : [],
  );
  if (marked.length > 0) return [revealing(marked)];

  const lacking = leaves.flatMap((leaf) => {
    const [value, holds] = [valueOf(leaf), mayHold(valueOf(leaf))];
    const shown = hiddenMarkupOn(scope.page).some(({ text }) => holds(text)) ? presence(leaf, scope, context) : 1;
    // Revealing changes which records a list has, so a short value that the page shows in some way is no reason for it.
    return shown === 1 || (shown > 0 && isWeak(value) && isExampleList(data)) ? [] : { value, shown };
  });
  const kinds = lacking.flatMap(({ value, shown }) => kindsShowing(value, scope, shown, context));
  // A short value is taken to be in a string only where it is the one value that is asked for.
  const absent = lacking.find(({ value, shown }) => shown === 0 && (!isWeak(value) || leaves.length === 1));
  const strings = absent && kinds.every((kind) => kind === "script") ? intoStrings(model, absent.value, context) : [];
  if (isExampleList(data) && !scope.parent && scopesOf(task).some(({ page }) => isStreamed(page))) kinds.push("stream");
  return kinds.length > 0 ? [...strings, revealing(kinds)] : strings;
}

async function learnBehind(route: Route, task: Task, context: InductionContext, learn: Learner): Promise<Rule | undefined> {
  const examples = task.examples.flatMap((example) => {
    const scope = scopeBehind(example.scope, route);
    return scope ? { ...example, scope, data: dataIn(scope, example.data) } : [];
  });
  if (!modelOf(examples)) return undefined;
  const unlabelled = task.unlabelled.flatMap((scope) => scopeBehind(scope, route) ?? []);
  const inner = await learn({ ...task, examples, unlabelled, claimed: undefined }, context);
  // The rule now starts at the outer scopes. Its task keeps the path that the learner gave it.
  return inner.kind === "failure"
    ? inner
    : { ...entered(inner, { ...route, label: labelOf(route.ops) }), task: { ...task, path: inner.task.path } };
}

function failureCount(rule: Rule): number {
  return rule.kind === "failure" ? Infinity : failuresIn(rule).length;
}

/** Learns a field with `learn`: from its scopes as they stand or, where its values are there, from the markup that they hide. */
export async function withEmbedded(given: Task, context: InductionContext, learn: Learner): Promise<Rule> {
  const model = modelOf(given.examples);
  if (!model || isExampleRecord(model.data) || !admits([op("parse-html")], context)) return learn(given, context);
  const rules: Rule[] = [];
  for (const route of routesIntoMarkup(model, given, context)) {
    const rule = await learnBehind(route, given, context, learn);
    if (rule) rules.push(rule);
    if (!rule || failureCount(rule) > 0) continue;
    // One value may also be in the page's data, or in a longer text, and the cheaper rule is taken.
    if (isExampleList(model.data) && "candidates" in rule && rule.candidates.some(({ paths }) => paths.length > 0)) return rule;
    break;
  }
  const isRevealed = revealedKinds(model.scope.page).length > 0;
  const examples = given.examples.map((example) => (isRevealed ? { ...example, data: dataIn(example.scope, example.data) } : example));
  const plain = await learn({ ...given, examples }, context);
  return [plain, ...rules].sort((a, b) => failureCount(a) - failureCount(b) || a.cost - b.cost)[0] ?? plain;
}
