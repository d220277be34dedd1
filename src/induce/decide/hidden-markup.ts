import { holdsMarkup, MARKUP_KINDS, type MarkupKind } from "../../dom/embedded/markup.ts";
import { originOf, revealedKinds } from "../../dom/embedded/reveal.ts";
import type { Element } from "../../dom/tree.ts";
import { applyWithinLimits } from "../../locate/embedded/json-sources.ts";
import { hiddenMarkupOn, isStreamed, kindsHolding, revealWithinLimits } from "../../locate/embedded/hidden-markup.ts";
import { isWeak, mayHold } from "../../locate/embedded/json-readers.ts";
import { Mark } from "../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { reader } from "../../locate/readers/reader.ts";
import { op, type Op } from "../../schema/tree.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";
import { embeddedFlag, sourcesFor } from "../candidates/embedded/embedded.ts";
import { candidateOf, routesIn } from "../candidates/embedded/json-values.ts";
import { isExampleList, isExampleRecord, leavesOf, mapMarks, modelOf, withoutMarks } from "../data.ts";
import { admits } from "../portable.ts";
import { opsOf, withFeatures, type Candidate } from "../candidate.ts";
import { failuresIn, type Learner, type Rule } from "../rule.ts";
import { scopesOf, type InductionContext, type Task } from "../task.ts";
import type { ExampleData } from "../types.ts";

const MAX_VALUES = 24;
const MAX_STRINGS = 3;
const WHOLE = 2;

/** The operations that lead from a scope into markup that it hides. */
interface Entrance {
  readonly ops: readonly Op[];
  readonly label: string;
  readonly features: readonly Feature[];
}

/** The example for a revealed scope. A mark on a host only says that the value is somewhere in it, so it counts as typed. */
function dataIn(scope: Element, data: ExampleData): ExampleData {
  const kinds = revealedKinds(scope.page);
  const moved = mapMarks(data, (mark) => {
    const origin = originOf(mark.element);
    const isOwn = mark.element.page === scope.page;
    const element = isOwn || origin?.kind || kinds.length === 0 ? mark.element : revealWithinLimits(origin?.host ?? mark.element, kinds);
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
export function entered(rule: Rule, { ops, label, features }: Entrance): Rule {
  if (rule.kind === "failure" || rule.kind === "object") return rule;
  const from = (candidate: Candidate): Candidate =>
    withFeatures({ ...candidate, selector: `${label} ${candidate.selector}`, findOps: [...ops, ...candidate.findOps] }, features);
  const [candidates, alternatives] = [rule.candidates.map(from), rule.alternatives.slice(0, 1).map(from)];
  // Alternatives are kept where the examples need them, and dropped where they were only a safeguard.
  const needed = rule.candidates.length === 1 ? rule.alternatives.map(from) : alternatives;
  return { ...rule, candidates, alternatives: needed, cost: rule.cost + costOf(features) };
}

function revealing(wanted: readonly MarkupKind[]): Entrance {
  const kinds = MARKUP_KINDS.filter((kind) => wanted.includes(kind));
  const unseen = kinds.filter((kind) => kind !== "shadow" && kind !== "stream");
  return { ops: [op("reveal", ...kinds)], label: `(${kinds.join(", ")})`, features: [feature("hiddenMarkup", unseen.length)] };
}

/** The strings of JSON that hold markup with a value in it. */
function parsing(task: Task, scope: Element, value: string | number, many: boolean, context: InductionContext): Entrance[] {
  const holds = mayHold(value);
  const given = { task: { ...task, name: undefined }, examples: [], unlabelled: [], inRecord: false };
  const candidates = sourcesFor(scope, [value], (text) => /<|\\u003c|\\x3c/i.test(text), context).flatMap((source) =>
    source.nodes
      .filter((node) => typeof node.value === "string" && !/^\s*[{[]/.test(node.value) && holds(node.value) && holdsMarkup(node.value))
      .slice(0, MAX_STRINGS)
      .flatMap((node) => {
        // The items of a list may each have a string of their own.
        const isItem = many && (typeof node.step === "number" || typeof node.parent?.step === "number");
        const several = isItem
          ? routesIn(source, node, true, given, context).filter(({ label }) => label.includes("*") && !label.includes("{*}"))
          : [];
        const routes = several.length > 0 ? several : routesIn(source, node, false, given, context);
        return routes.map((route) => candidateOf(source, route, reader([], op("parse-html"))));
      }),
  );
  return candidates
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 2 * MAX_STRINGS)
    .map((candidate) => ({ ops: opsOf(candidate), label: candidate.selector, features: candidate.features }));
}

function scopeBehind(scope: Element, { ops }: Entrance, { site }: InductionContext): Element | undefined {
  return applyWithinLimits(ops, scope, { site }) as Element | undefined;
}

/** How surely a value stands in a scope: whole, as a part of something, or not at all. */
function presence(value: string | number, scope: Element | undefined, { site }: InductionContext): number {
  const found = scope ? locate(value, scope, site) : [];
  if (found.some(({ whole }) => whole)) return WHOLE;
  return Number(found.some(({ source }) => source !== "attribute"));
}

/** A value that its scope does not show whole, and the kinds of hidden markup that show it better, if any do. */
interface Need {
  readonly value: string | number;
  readonly isAbsent: boolean;
  readonly kinds: readonly MarkupKind[];
}

function needOf(leaf: ExampleValue, scope: Element, context: InductionContext): Need | undefined {
  const value = valueOf(leaf);
  const holds = mayHold(value);
  if (!hiddenMarkupOn(scope.page).some(({ text }) => holds(text))) return undefined;
  const onPage = leaf instanceof Mark ? WHOLE * Number(locate(leaf, scope, context.site).length > 0) : presence(value, scope, context);
  if (onPage === WHOLE) return undefined;
  const likely = kindsHolding(scope.page, holds, onPage === 0 && !isWeak(value));
  const tries = [...likely.map((all) => all.slice(0, 1)), ...likely.filter(({ length }) => length > 1)];
  const kinds = tries.find((some) => presence(value, scopeBehind(scope, revealing(some), context), context) > onPage);
  return { value, isAbsent: onPage === 0, kinds: kinds ?? [] };
}

/** The entrances behind which some of an example's values stand more surely than in its scope. */
function entrancesFor(task: Task, context: InductionContext): Entrance[] {
  const model = modelOf(task.examples);
  if (!model) return [];
  const { scope, data } = model;
  const leaves = leavesOf(data).slice(0, MAX_VALUES);
  const marked = leaves.flatMap((leaf) =>
    leaf instanceof Mark && leaf.element.page !== scope.page ? revealedKinds(leaf.element.page) : [],
  );
  if (marked.length > 0) return [revealing(marked)];
  const streams: MarkupKind[] =
    isExampleList(data) && !scope.parent && scopesOf(task).some(({ page }) => isStreamed(page)) ? ["stream"] : [];
  // Revealing changes which records a list has, so a short value that the page shows in some way is no reason for it.
  const isReason = ({ value, isAbsent }: Need): boolean => isAbsent || !isWeak(value) || !isExampleList(data);
  const needs = leaves.flatMap((leaf) => needOf(leaf, scope, context) ?? []).filter(isReason);
  const kinds = needs.flatMap((need) => need.kinds);
  // A short value is taken to be in a string only where it is the one value that is asked for.
  const inString = kinds.every((kind) => kind === "script")
    ? needs.find(({ isAbsent, value }) => isAbsent && (!isWeak(value) || leaves.length === 1))
    : undefined;
  const strings = inString ? parsing(task, scope, inString.value, isExampleList(data), context) : [];
  const holdsAll = (entrance: Entrance): boolean =>
    leaves.every((leaf) => presence(valueOf(leaf), scopeBehind(scope, entrance, context), context) > 0);
  const all = [...streams, ...kinds];
  return [...strings.filter(holdsAll).slice(0, 2), ...(all.length > 0 ? [revealing(all)] : [])];
}

async function learnBehind(entrance: Entrance, task: Task, context: InductionContext, learn: Learner): Promise<Rule | undefined> {
  const examples = task.examples.flatMap((example) => {
    const scope = scopeBehind(example.scope, entrance, context);
    return scope ? { ...example, scope, data: dataIn(scope, example.data) } : [];
  });
  if (!modelOf(examples)) return undefined;
  const unlabelled = task.unlabelled.flatMap((scope) => scopeBehind(scope, entrance, context) ?? []);
  const rule = entered(await learn({ ...task, examples, unlabelled, claimed: undefined }, context), entrance);
  // The rule now starts at the outer scopes. Its task keeps the path that the learner gave it.
  return rule.kind === "failure" ? rule : { ...rule, task: { ...task, path: rule.task.path } };
}

function failureCount(rule: Rule): number {
  return rule.kind === "failure" ? Infinity : failuresIn(rule).length;
}

/** Learns a field with `learn`: from the page as it stands or, where its values are there, from what the page hides. */
export async function withEmbedded(task: Task, context: InductionContext, learn: Learner): Promise<Rule> {
  const model = modelOf(task.examples);
  if (!model || isExampleRecord(model.data) || !admits([op("parse-html")], context)) return learn(task, context);
  if (typeof model.data === "boolean") {
    const [visible, inData] = [await learn(task, context), embeddedFlag(task, context)];
    return inData && inData.cost < visible.cost ? inData : visible;
  }
  if (revealedKinds(model.scope.page).length > 0) {
    return learn(
      { ...task, examples: task.examples.map((example) => ({ ...example, data: dataIn(example.scope, example.data) })) },
      context,
    );
  }
  const rules: Rule[] = [];
  for (const entrance of entrancesFor(task, context)) {
    const rule = await learnBehind(entrance, task, context, learn);
    if (rule) rules.push(rule);
    if (rule && failureCount(rule) === 0) break;
  }
  const behind = rules.at(-1);
  // One value may also be in the page's data, or in a longer text, and the cheaper rule is taken.
  const isInMarkup = behind && "candidates" in behind && behind.candidates.some(({ paths }) => paths.length > 0);
  if (isInMarkup && failureCount(behind) === 0 && isExampleList(model.data)) return behind;
  const plain = await learn(task, context);
  return [plain, ...rules].sort((a, b) => failureCount(a) - failureCount(b) || a.cost - b.cost)[0] ?? plain;
}
