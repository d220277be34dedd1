import { sum } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { overlaps, type Element } from "../../dom/tree.ts";
import { valueOf } from "../../locate/occurrences/occurrences.ts";
import { representatives } from "../../page/representatives.ts";
import { kindOf } from "../../page/similarity.ts";
import { textLength } from "../../page/text-index.ts";
import { maskOf, patternDistanceTo } from "../../page/value-pattern.ts";
import { applyOps } from "../../schema/apply.ts";
import { textArgument } from "../../schema/operations/rule.ts";
import { shapeOf } from "../../schema/shape.ts";
import { selectAll } from "../../selector/query.ts";
import { DOUBT_WEIGHTS, PRIOR_WEIGHTS } from "../../weights/doubts.ts";
import { amountOf, riskOf } from "../../weights/features.ts";
import { isAbsent, leavesOf } from "../data.ts";
import { elementsOf, firingIn, resultKey, resultOf } from "../results.ts";
import { hasFeature, type Candidate } from "../candidate.ts";
import type { FieldRule, ValueRule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import { odditiesOf } from "./list-oddities.ts";
import { TEMPERATURE } from "./rank.ts";

export type DoubtName = keyof typeof DOUBT_WEIGHTS;
/** How strongly each sign shows, from 0 to 1. */
export type Signals<Name extends string = DoubtName> = Partial<Record<Name, number>>;

/** A candidate other than the schema's, and how likely it is beside the best one, from 0 to 1. */
export interface Rival {
  readonly candidate: Candidate;
  readonly support: number;
}

const MAX_RIVALS = 12;
/** Rivals are only run on so many of a page's records. */
const MAX_COMPARED = 16;
/** A candidate with this much risk counts as wholly risky. */
const FULL_RISK = 30;

export function rivalsOf({ candidates, alternatives }: FieldRule): Rival[] {
  const best = candidates[0]?.cost ?? 0;
  return candidates
    .filter((candidate) => candidate !== alternatives[0])
    .slice(0, MAX_RIVALS)
    .map((candidate) => ({ candidate, support: Math.min(1, Math.exp((best - candidate.cost) / TEMPERATURE)) }));
}

function ownKey(rule: FieldRule, scope: Element, context: InductionContext): string {
  const candidate = firingIn(scope, rule.alternatives, context);
  return candidate ? resultKey(candidate, scope, context) : "";
}

function countOf(candidate: Candidate | undefined, scope: Element, context: InductionContext): number {
  const result = candidate && resultOf(candidate, scope, context);
  return Array.isArray(result) ? result.length : 0;
}

function rivalSignals(rule: FieldRule, scopes: readonly Element[], context: InductionContext): Signals {
  const rivals = rivalsOf(rule);
  const total = 1 + sum(rivals, ({ support }) => support);
  const supportOf = (differs: (candidate: Candidate, scope: Element) => boolean): number =>
    sum(rivals, ({ candidate, support }) =>
      scopes.some((scope) => resultKey(candidate, scope, context) !== "" && differs(candidate, scope)) ? support : 0,
    ) / total;

  const isGap = (scope: Element): boolean => ownKey(rule, scope, context) === "";
  const hasOtherCount = (candidate: Candidate, scope: Element): boolean =>
    countOf(candidate, scope, context) !== countOf(firingIn(scope, rule.alternatives, context), scope, context);
  const otherCount = supportOf((candidate, scope) => !isGap(scope) && hasOtherCount(candidate, scope));
  // Records of the same number are the same records, whichever of their wrappers is taken.
  const otherValue = supportOf(
    (candidate, scope) =>
      rule.kind !== "records" &&
      !isGap(scope) &&
      !hasOtherCount(candidate, scope) &&
      resultKey(candidate, scope, context) !== ownKey(rule, scope, context),
  );
  return {
    otherValue,
    otherCount,
    anyOtherValue: Number(otherValue + otherCount > 0),
    filledGaps: Math.sqrt(supportOf((_, scope) => isGap(scope))),
  };
}

/** What a field's examples look like, worked out once. */
const exampleTraits = memo((rule: ValueRule) =>
  memo((context: InductionContext) => {
    const values = rule.task.examples.flatMap(({ data }) => leavesOf(data).map(valueOf));
    const elements = rule.task.examples.flatMap(({ scope }) => elementsOf(rule, scope, context));
    return {
      distance: patternDistanceTo(values),
      masks: new Set(values.map((value) => maskOf(String(value)))),
      kinds: new Set(elements.map(kindOf)),
      // A long text, such as an article, has other parts on every page.
      parts: elements.some(({ index, end }) => end - index > MAX_PARTS) ? undefined : new Set(elements.flatMap(innerKinds)),
      hasOneMatch: !rule.alternatives.some((candidate) => hasFeature(candidate, "crowded") || hasFeature(candidate, "crowdedInRecord")),
    };
  }),
);

const MAX_PARTS = 30;

function innerKinds(element: Element): string[] {
  return element.page.elements
    .slice(element.index + 1, Math.min(element.end, element.index + MAX_PARTS))
    .filter((part) => part.tag === "br" || textLength(part) > 0)
    .map(kindOf);
}

function hasSeveralMatches(candidate: Candidate, scope: Element): boolean {
  const [find, ...rest] = candidate.findOps;
  if (find?.name !== "css" || rest.length > 0) return false;
  const matches = selectAll(scope, textArgument(find)).slice(0, MAX_PARTS);
  return new Set(matches.map((match) => applyOps(candidate.readOps, match)).filter((value) => !isAbsent(value))).size > 1;
}

function valueSignals(rule: ValueRule, scopes: readonly Element[], context: InductionContext): Signals {
  const { distance, masks, kinds, parts, hasOneMatch } = exampleTraits(rule)(context);
  const fired = scopes.flatMap((scope) => {
    const candidate = firingIn(scope, rule.alternatives, context);
    return candidate ? { scope, candidate } : [];
  });
  const values = fired.flatMap(({ scope, candidate }) => resultOf(candidate, scope, context));
  const elements = scopes.flatMap((scope) => elementsOf(rule, scope, context));
  const goesOn = (value: unknown): boolean => {
    const mask = maskOf(String(value));
    return !masks.has(mask) && [...masks].some((known) => known.includes("9") && known.length < MAX_PARTS && mask.startsWith(known));
  };
  return {
    otherPattern: values.reduce<number>((most, value) => Math.max(most, distance(value)), 0),
    moreText: Number(
      rule.kind === "value" && values.some((value) => typeof value === "string" && shapeOf(value) !== "url" && goesOn(value)),
    ),
    otherMarkup: Number(elements.some((element) => !kinds.has(kindOf(element)))),
    newParts: Number(rule.kind === "value" && elements.some((element) => innerKinds(element).some((part) => parts?.has(part) === false))),
    severalMatches: Number(hasOneMatch && fired.slice(0, MAX_COMPARED).some(({ scope, candidate }) => hasSeveralMatches(candidate, scope))),
    fallback: Number(fired.some(({ candidate }) => candidate !== rule.alternatives[0])),
  };
}

function listSignals(rule: FieldRule, scopes: readonly Element[], context: InductionContext): Signals {
  const found = scopes.map((scope) => odditiesOf(rule, scope, context));
  return {
    lookAlikes: Number(found.some(({ lookAlikes }) => lookAlikes.length > 0)),
    oddItems: Number(found.some(({ odd }) => odd.length > 0)),
    moreBoxes: Number(found.some(({ hasMoreBoxes }) => hasMoreBoxes)),
    longerList: Math.min(
      1,
      amountOf(rule.alternatives[0]?.features ?? [], "shorter") + amountOf(rule.alternatives[0]?.features ?? [], "missedShare"),
    ),
    headings: Number(found.some(({ headings }) => headings.length > 0)),
  };
}

/** What is known of a field before any page is seen. */
export function priorSignals(rule: FieldRule): Required<Signals<keyof typeof PRIOR_WEIGHTS>> {
  const [best] = rule.alternatives;
  const rivals = rivalsOf(rule);
  const isElsewhere = ({ goal }: Candidate): boolean => best !== undefined && !overlaps(goal, best.goal);
  return {
    always: 1,
    valueList: Number(rule.kind === "values"),
    risky: Math.min(1, riskOf(best?.features.filter(({ name }) => name !== "missing") ?? []) / FULL_RISK),
    otherElement:
      sum(rivals, ({ candidate, support }) => (isElsewhere(candidate) ? support : 0)) / (1 + sum(rivals, ({ support }) => support)),
  };
}

/** The signs that a field is wrong on one page. `scopes` are the page itself, or its records. */
export function signalsOf(rule: FieldRule, scopes: readonly Element[], context: InductionContext): Signals {
  const gaps = rule.kind === "flag" ? [] : scopes.filter((scope) => ownKey(rule, scope, context) === "");
  const isRequired = rule.task.examples.every(({ data }) => !isAbsent(data));
  const compared = [...new Set([...gaps.slice(0, MAX_COMPARED / 4), ...representatives(scopes, MAX_COMPARED, (scope) => scope)])];
  const { always, valueList, risky } = priorSignals(rule);
  return {
    always,
    valueList,
    risky,
    empty: Number(isRequired && gaps.length === scopes.length),
    gaps: Number(isRequired && gaps.length > 0 && gaps.length < scopes.length),
    ...rivalSignals(rule, compared, context),
    ...(rule.kind !== "records" && valueSignals(rule, scopes, context)),
    ...((rule.kind === "records" || rule.kind === "values") && listSignals(rule, compared, context)),
  };
}
