import { commonest, groupBy } from "../../common/collections.ts";
import { isHeadingLike } from "../../dom/heading.ts";
import { isBlock } from "../../dom/text.ts";
import { ancestors, commonAncestor, descendants, isStandIn, type Element } from "../../dom/tree.ts";
import { valueOf } from "../../locate/occurrences/occurrences.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { innermost, lineOf, outermost, withinAny } from "../../page/content.ts";
import { headingsBefore } from "../../page/headline.ts";
import { withoutNested } from "../../page/repeats.ts";
import { kindOf, similarity } from "../../page/similarity.ts";
import { textLength } from "../../page/text-index.ts";
import { patternDistanceTo } from "../../page/value-pattern.ts";
import { inside } from "../../search/match.ts";
import { LIST_THRESHOLDS } from "../../weights/lists.ts";
import { leavesOf } from "../data.ts";
import { likelyAlike, type Likeness } from "../features/look-alikes.ts";
import { elementsOf, fillOf, firingIn, readItems } from "../results.ts";
import type { Candidate } from "../candidate.ts";
import type { FieldRule, RecordsRule, ValueRule } from "../rule.ts";
import type { InductionContext } from "../task.ts";

/** What stands out in a list on one page. Each part is a doubt, and also an edit that a question can offer. */
export interface ListOddities {
  readonly members: readonly Element[];
  /** Members that are unlike the others. */
  readonly odd: readonly Element[];
  /** Elements like the members that are left out. */
  readonly lookAlikes: readonly Element[];
  /** Headings that stand among the members, or just before them, and are left out. */
  readonly headings: readonly Element[];
  /** The members by the box that holds them, and whether there are more boxes than on the examples' pages. */
  readonly boxes: readonly (readonly Element[])[];
  readonly hasMoreBoxes: boolean;
}

function placeOf(element: Element): string {
  return [element, ...ancestors(element).slice(0, 2)].map(({ tag }) => tag).join();
}

/** For each example, as many of the list's first elements as it shows items. */
function exampleItems(rule: ValueRule, context: InductionContext): Element[][] {
  return rule.task.examples.map(({ scope, data }) => elementsOf(rule, scope, context).slice(0, leavesOf(data).length));
}

function boxesOf(members: readonly Element[]): Element[][] {
  return [...groupBy(members, (member) => outermost(member).parent).values()];
}

function oddValues(rule: ValueRule, candidate: Candidate, members: readonly Element[], context: InductionContext): Element[] {
  const examples = rule.task.examples.flatMap(({ data }) => leavesOf(data).map(valueOf));
  const distance = patternDistanceTo(examples);
  const onExamples = rule.task.examples.flatMap(({ scope }) => elementsOf(rule, scope, context));
  const places = new Set([...onExamples, ...members.slice(0, 1)].map(placeOf));
  const wrappers = new Set(
    exampleItems(rule, context)
      .flat()
      .map((element) => kindOf(innermost(element))),
  );
  const [first] = members;
  return members.filter(
    (member) =>
      (isHeadingLike(member) && !onExamples.some(isHeadingLike)) ||
      !places.has(placeOf(member)) ||
      (!wrappers.has(kindOf(innermost(member))) && innermost(member).tag !== "a") ||
      (first !== undefined && member.tag === first.tag && similarity(member, first) < 0) ||
      distance(readItems(candidate, [member], context)[0]) >= LIST_THRESHOLDS.unlikeValue,
  );
}

/** The share of a record's fields that have a value. */
function fillShare({ item }: RecordsRule, record: Element, context: InductionContext): number {
  const [filled, fields] = fillOf(item, record, context);
  return fields === 0 ? 1 : filled / fields;
}

function sparseRecords(rule: RecordsRule, members: readonly Element[], context: InductionContext): Element[] {
  const usual = commonest(members.map((record) => fillShare(rule, record, context))) ?? 0;
  return members.filter((record) => fillShare(rule, record, context) <= LIST_THRESHOLDS.sparse * usual);
}

/** The look-alikes that are no members. Records are compared by the fields that were learnt, which the search for them did not know. */
function leftOut(rule: FieldRule, members: readonly Element[], scope: Element, context: InductionContext): Element[] {
  const [first] = members;
  if (!first || isStandIn(first)) return [];
  const isTaken = withinAny(first.page, members);
  const likeness: Likeness = (element, model, floor) => {
    if (isTaken(element) || textLength(element) === 0 || inside(members, element).length > 0) return 0;
    if (rule.kind !== "records") return isHeadingLike(element) ? 0 : similarity(element, model);
    const fill = (): number => fillShare(rule, element, context);
    const isBuiltAlike = regionOf(element) === regionOf(model) && kindOf(element) === kindOf(model) && fill() > LIST_THRESHOLDS.sparse;
    return isBuiltAlike ? 1 : similarity(element, model, fill, floor);
  };
  return withoutNested(likelyAlike(likeness, first, scope));
}

/** Headings between the members, and one of the same kind before the first. */
function headingsAmong(members: readonly Element[]): Element[] {
  const [first, last] = [members[0], members.at(-1)];
  if (!first || !last) return [];
  const isTaken = withinAny(first.page, members);
  const isLeftOut = (element: Element): boolean =>
    !isTaken(element) && isBlock(element) && isHeadingLike(element) && inside(members, element).length === 0;
  const box = commonAncestor([first, last]);
  const headings = withoutNested(descendants(box.parent && box === first ? box.parent : box).filter(isLeftOut));
  const between = headings.filter(({ index }) => index > first.index && index < last.index);
  const opening = headingsBefore(box.parent && box !== first ? box : first).at(-1);
  const inner = headings.findLast(({ index }) => index < first.index) ?? opening;
  const isSubheading = (heading: Element): boolean =>
    heading.tag === first.tag || /^h[4-6]$/.test(heading.tag) || /[:：]$/.test(lineOf(heading));
  const opensGroup = inner && !isTaken(inner) && (isSubheading(inner) || between.some((other) => kindOf(other) === kindOf(inner)));
  return opensGroup ? [inner, ...between] : between;
}

/** The headings among a list's items, but for those that the examples pass over. */
function newHeadings(rule: ValueRule, members: readonly Element[], context: InductionContext): Element[] {
  const passed = new Set(exampleItems(rule, context).flatMap(headingsAmong).map(lineOf));
  return headingsAmong(members).filter((heading) => !passed.has(lineOf(heading)));
}

export function odditiesOf(rule: FieldRule, scope: Element, context: InductionContext): ListOddities {
  const candidate = firingIn(scope, rule.alternatives, context);
  const members = elementsOf(rule, scope, context);
  if (!candidate || members.length === 0) return { members, odd: [], lookAlikes: [], headings: [], boxes: [], hasMoreBoxes: false };
  const lookAlikes = leftOut(rule, members, scope, context);
  const usual = Math.max(...rule.task.examples.map((example) => boxesOf(elementsOf(rule, example.scope, context)).length));
  const boxes = boxesOf(members);
  const common = { members, lookAlikes, boxes, hasMoreBoxes: boxes.length > usual };
  return rule.kind === "records"
    ? { ...common, odd: sparseRecords(rule, members, context), headings: [] }
    : { ...common, odd: oddValues(rule, candidate, members, context), headings: newHeadings(rule, members, context) };
}
