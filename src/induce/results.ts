import { addressOf } from "../dom/address.ts";
import { fold } from "../dom/fold.ts";
import { memo, memoByText } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { applyWithinLimits } from "../locate/embedded/route.ts";
import { applyOps } from "../schema/apply.ts";
import { isElement, type Value } from "../schema/operations/rule.ts";
import { block, op, type Json, type Op } from "../schema/tree.ts";
import { isAbsent, mismatches } from "./data.ts";
import { admits } from "./portable.ts";
import { opsOf, type Candidate } from "./candidate.ts";
import type { FieldRule, Rule } from "./rule.ts";
import type { InductionContext, Labelled } from "./task.ts";

/** Candidates with the same operations share what those gave. Adding a feature to a candidate keeps both of its lists. */
const results = memo((findOps: readonly Op[]) =>
  memo((readOps: readonly Op[]) => ({
    ops: [...findOps, ...readOps],
    byScope: new Map<Element, unknown>(),
    keys: new Map<Element, string>(),
  })),
);

const addressed = memo((page: Page) => memoByText((url): Page => ({ ...page, url })));

/** Whether some operations resolve links on a page whose address is not known. */
export function lacksAddress(ops: readonly Op[], page: Page): boolean {
  return ops.some(({ name }) => name === "resolve-url") && addressOf(page) === undefined;
}

/** Runs operations on an element. On a page with no URL, links are resolved against the example's, so that they still count as found. */
export function readIn(element: Element, ops: readonly Op[], site: string | undefined): unknown {
  // The scope of a record in JSON is its text, which has no page.
  const page: Page | undefined = element.page;
  return applyWithinLimits(
    ops,
    element,
    page && site !== undefined && lacksAddress(ops, page) ? { site, page: addressed(page)(site) } : { site },
  );
}

/** What a candidate gives in a scope, through the runtime's own operations. */
export function resultOf({ findOps, readOps }: Candidate, scope: Element, { site }: InductionContext): unknown {
  const { ops, byScope } = results(findOps)(readOps);
  if (!byScope.has(scope)) byScope.set(scope, readIn(scope, ops, site));
  return byScope.get(scope);
}

function elementsIn(value: unknown): Element[] {
  return ([value].flat() as Value[]).filter(isElement);
}

function keyOfResult(result: unknown): string {
  if (Array.isArray(result) && isElement(result[0])) {
    return elementsIn(result)
      .map(({ index }) => index)
      .join();
  }
  return isAbsent(result) ? "" : JSON.stringify([result].flat().map((value) => (typeof value === "string" ? fold(value) : value)));
}

/** A result as a string that is the same for the same result, and empty for none. */
export function resultKey(candidate: Candidate, scope: Element, context: InductionContext): string {
  const { keys } = results(candidate.findOps)(candidate.readOps);
  let key = keys.get(scope);
  if (key === undefined) keys.set(scope, (key = keyOfResult(resultOf(candidate, scope, context))));
  return key;
}

/** The first of some alternatives that gives anything in a scope. */
export function firingIn(scope: Element, alternatives: readonly Candidate[], context: InductionContext): Candidate | undefined {
  return alternatives.find((candidate) => resultKey(candidate, scope, context) !== "");
}

/** What the first of a field's alternatives that finds anything gives. */
export function ownResult(rule: FieldRule, scope: Element, context: InductionContext): unknown {
  const candidate = firingIn(scope, rule.alternatives, context);
  return candidate && resultOf(candidate, scope, context);
}

/** A way to read one field other than by its alternatives. */
export interface Reading {
  readonly rule: FieldRule;
  /** In the form of a candidate's result: a value, a list of values, or the elements of records. */
  result(scope: Element): unknown;
}

/** What a rule gives in a scope, perhaps with one field read in another way. */
export function outputOf(rule: Rule, scope: Element, context: InductionContext, other?: Reading): Json {
  if (rule.kind === "failure") return null;
  if (rule.kind === "object") {
    return Object.fromEntries([...rule.members].map(([key, member]) => [key, outputOf(member, scope, context, other)]));
  }
  const result = other?.rule === rule ? other.result(scope) : ownResult(rule, scope, context);
  if (rule.kind === "flag") return result === true;
  if (rule.kind === "value") return isAbsent(result) ? null : (result as Json);
  if (rule.kind !== "records") return (result ?? []) as Json;
  const records = ((result ?? []) as readonly Element[]).map((record) => outputOf(rule.item, record, context, other));
  return records.filter((record) => !isAbsent(record));
}

const found = memo((findOps: readonly Op[]) => memo((scope: Element) => elementsIn(findOps.length > 0 ? applyOps(findOps, scope) : scope)));

/** The elements that a candidate reads in a scope. */
export function elementsRead({ findOps }: Candidate, scope: Element): readonly Element[] {
  return found(findOps)(scope);
}

/** The records that a list's alternatives give in a scope: elements, or the texts of JSON objects. */
export function recordsIn(scope: Element, alternatives: readonly Candidate[], context: InductionContext): readonly Element[] {
  for (const candidate of alternatives) {
    const records = (resultOf(candidate, scope, context) ?? []) as readonly Element[];
    if (records.length > 0) return records;
  }
  return [];
}

/** Whether a candidate gives what an example shows, in a form that the schema may use. */
export function isRight(candidate: Candidate, { scope, data, complete }: Labelled, context: InductionContext): boolean {
  return admits(opsOf(candidate), context) && mismatches(data, resultOf(candidate, scope, context), "", complete).length === 0;
}

/** The elements that give a field's value, its items or its records in a scope. Data in a script has none. */
export function elementsOf(rule: FieldRule, scope: Element, context: InductionContext): readonly Element[] {
  const candidate = firingIn(scope, rule.alternatives, context);
  if (!candidate || candidate.readOps.some(({ name }) => name.startsWith("json-"))) return [];
  if (rule.kind === "records") return elementsIn(resultOf(candidate, scope, context));
  const elements = elementsRead(candidate, scope);
  return rule.kind === "value" || candidate.findOps.at(-1)?.name !== "css-all"
    ? elements
    : elements.filter((element) => !isAbsent(applyOps(candidate.readOps, [element], context)));
}

/** The items that a list's reader gives for some elements, headings included. */
export function readItems({ readOps }: Pick<Candidate, "readOps">, elements: readonly Element[], context: InductionContext): unknown[] {
  const items = applyOps(readOps[0] === WITHOUT_HEADINGS ? readOps.slice(1) : readOps, elements, context);
  return Array.isArray(items) ? items : [];
}

/** How many of a record's fields have a value in a scope, and how many it has. */
export function fillOf(item: Rule, scope: Element, context: InductionContext): [filled: number, fields: number] {
  const fields = item.kind === "object" ? [...item.members.values()].filter((member) => "alternatives" in member) : [];
  return [fields.filter(({ alternatives }) => firingIn(scope, alternatives, context)).length, fields.length];
}

/** The filter that leaves out the headings among a list's items. */
export const WITHOUT_HEADINGS: Op = block("filter", block("not", op("is-heading")));
