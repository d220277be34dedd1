import { ranked, sum } from "../../common/collections.ts";
import { isStandIn, type Element, type Page } from "../../dom/tree.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { lineOf } from "../../page/content.ts";
import { wordsOf } from "../../lexicon/index.ts";
import { repeatsOn } from "../../page/repeats.ts";
import { overlap } from "../../page/similarity.ts";
import { textLength } from "../../page/text-index.ts";
import { op, type Json } from "../../schema/tree.ts";
import { LIST_EDIT_WEIGHTS } from "../../weights/decisions.ts";
import { odditiesOf, type ListOddities } from "../rank/list-oddities.ts";
import { rivalsOf } from "../rank/signals.ts";
import { elementsRead, firingIn, outputOf, ownResult, readItems, resultOf, type Reading } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { FieldRule, ValueRule } from "../rule.ts";
import { inRecords, type InductionContext } from "../task.ts";

/** Another way to read one field on a page. */
export interface Variant extends Reading {
  /** How likely it is, beside the field's other variants. */
  readonly support: number;
  /** Whether a known candidate gives it. An edit of a list is only offered once a schema has been learnt for it. */
  readonly isCandidate: boolean;
  elements(scope: Element): readonly Element[];
}

export function candidateVariant(rule: FieldRule, candidate: Candidate, support: number, context: InductionContext): Variant {
  return {
    rule,
    support,
    isCandidate: true,
    result: (scope) => resultOf(candidate, scope, context),
    elements: (scope) => elementsRead(candidate, scope),
  };
}

function candidateVariants(rule: FieldRule, context: InductionContext): Variant[] {
  return rivalsOf(rule).flatMap(({ candidate, support }) => {
    const rival = candidateVariant(rule, candidate, support, context);
    if (rule.kind !== "value" || !inRecords(rule.task)) return rival;
    const inGaps = (scope: Element): unknown => ownResult(rule, scope, context) ?? rival.result(scope);
    return [{ ...rival, result: inGaps }, rival];
  });
}

function wordSet(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap((text) => wordsOf(text).map((word) => (/^\d/.test(word) ? "0" : word))));
}

const MAX_RUN_LENGTH = 100;
const MAX_BOXES = 12;

/** For a list that finds nothing: the repeats of the page's content that are worded most like the list's items on the examples. */
function runsWordedAlike(rule: ValueRule, page: Page, context: InductionContext): (readonly Element[])[] {
  const items = rule.task.examples.flatMap(({ scope }) => (outputOf(rule, scope, context) as Json[]).map(String));
  const words = wordSet(items);
  const length = sum(items, (item) => item.length) / items.length;
  const likeness = (run: readonly Element[]): number => {
    const texts = run.map(lineOf);
    const ratio = sum(texts, (text) => text.length) / texts.length / length;
    return overlap(words, wordSet(texts)) * Math.min(ratio, 1 / ratio);
  };
  const isUsable = (run: readonly Element[]): boolean =>
    run.length <= MAX_RUN_LENGTH && run.every((member) => !isStandIn(member) && regionOf(member) === "content");
  return ranked(repeatsOn(page).filter(isUsable), likeness).slice(0, 2);
}

/** Where a list that runs over several boxes may end early: first where the items after the cut are least like those before it. */
function earlyEnds(boxes: ListOddities["boxes"]): Element[][] {
  const meanLength = (items: readonly Element[]): number => 1 + sum(items, textLength) / items.length;
  const cuts = boxes.slice(1, MAX_BOXES).map((_, at) => ({ kept: boxes.slice(0, at + 1).flat(), rest: boxes.slice(at + 1).flat() }));
  const likeliest = ranked(
    cuts,
    ({ kept, rest }) => Math.abs(Math.log(meanLength(kept) / meanLength(rest))) * Math.sqrt(Math.min(kept.length, rest.length)),
  );
  return likeliest.slice(0, 2).map(({ kept }) => kept);
}

function listEdits(rule: FieldRule, page: Page, context: InductionContext): Variant[] {
  const [best] = rule.alternatives;
  if (!best || inRecords(rule.task)) return [];
  const edit = (support: number, elements: readonly Element[], candidate: Pick<Candidate, "readOps">): Variant => {
    const inOrder = elements.toSorted((a, b) => a.index - b.index);
    const result = rule.kind === "records" ? inOrder : readItems(candidate, inOrder, context);
    return { rule, support, isCandidate: false, result: () => result, elements: () => inOrder };
  };
  const { members, odd, lookAlikes, headings, boxes } = odditiesOf(rule, page.document, context);
  const candidate = firingIn(page.document, rule.alternatives, context) ?? best;
  const plainText = { readOps: [op("text"), op("normalize-space")] };
  const runs = rule.kind === "values" && members.length < 2 ? runsWordedAlike(rule, page, context) : [];
  const usual = members.filter((member) => !odd.includes(member));
  const { withHeadings, withoutOdd, withLookAlikes, earlyEnd, wordedAlike } = LIST_EDIT_WEIGHTS;
  return [
    ...(headings.length > 0 ? [edit(withHeadings.weight, [...members, ...headings], candidate)] : []),
    ...(odd.length > 0 ? [edit(withoutOdd.weight, usual, candidate)] : []),
    ...(lookAlikes.length > 0 ? [edit(withLookAlikes.weight, [...members, ...lookAlikes], candidate)] : []),
    ...earlyEnds(boxes).map((kept, at) => edit(earlyEnd.weight / (at + 1), kept, candidate)),
    ...runs.map((run, at) => edit(wordedAlike.weight / (at + 1), run, plainText)),
  ];
}

/** The readings of a field that a question can offer. */
export function variantsOf(rule: FieldRule, page: Page, context: InductionContext): Variant[] {
  const edits = rule.kind === "records" || rule.kind === "values" ? listEdits(rule, page, context) : [];
  return [...edits, ...candidateVariants(rule, context)];
}
