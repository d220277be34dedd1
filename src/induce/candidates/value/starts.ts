import { cellUnder, columnHeadings, isCell, isRow, rowCells, tableOf } from "../../../dom/table.ts";
import { ancestors, attribute, childElements, commonAncestor, contains, descendants, type Element } from "../../../dom/tree.ts";
import { locate, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import { lineOf, outermost, withWrappers } from "../../../page/content.ts";
import { isMarkedLabel, labelledValuesOn } from "../../../page/labels.ts";
import { firstOf } from "../../../page/repeats.ts";
import { similarity } from "../../../page/similarity.ts";
import { SURELY_ALIKE } from "../../../weights/similarity.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { applyOps } from "../../../schema/apply.ts";
import { op, type Op } from "../../../schema/tree.ts";
import { isAnchor, tagAtom } from "../../../search/atom.ts";
import { withTag } from "../../../search/match.ts";
import { nameAtoms } from "../../../search/names.ts";
import { cssName } from "../../../selector/print.ts";
import { amountOf, feature, isAtLeast, type Feature } from "../../../weights/features.ts";
import type { InductionContext } from "../../task.ts";
import { sectionsAround } from "../sections.ts";

/** A step to another element, from which a selector goes on: a cell, an ancestor, a heading or a captioned value. */
export interface Start {
  readonly ops: readonly Op[];
  /** The operations in short, where they are too long to show. */
  readonly words?: string;
  readonly features: readonly Feature[];
  /** Whether the step already says what the value is. */
  readonly named: boolean;
}

const HERE: Start = { ops: [], features: [], named: false };
const FILL_DOWN = op("fill-down");
/** So many of a value's places are looked at. */
const MAX_PLACES = 3;

export function moveTo({ ops }: Start, scope: Element): Element | undefined {
  return ops.length === 0 ? scope : (applyOps(ops, scope) as Element | undefined);
}

function hasSpans(row: Element): boolean {
  const table = tableOf(row);
  return table !== undefined && descendants(table).some((cell) => isCell(cell) && Number(attribute(cell, "rowspan")) > 1);
}

/** Steps to the cells that hold a value or, with `fills`, to the blank ones below a cell that does. */
function cellStarts(row: Element, wanted: ExampleValue, fills: boolean, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const cells = rowCells(row);
  return cells.flatMap((cell, column) => {
    if (!cell || cells[column - 1] === cell) return [];
    const source = fills ? (applyOps([FILL_DOWN], cell) as Element | undefined) : cell;
    if (!source || (fills && source === cell) || locate(wanted, source, context.site).length === 0) return [];
    const above = (columnHeadings(row)[column] ?? []).filter(
      (heading) => heading.length <= 60 && /[\p{L}#%]/u.test(heading) && !vocabulary.quotes(heading),
    );
    const isRepeated = columnHeadings(row).some((other, at) => other.at(-1) === above.at(-1) && cells[at] !== cell);
    const headings = [isRepeated ? above : above.slice(-1), above].find((names) => names.length > 0 && cellUnder(row, names) === cell);
    const unnamed = vocabulary.coverage(headings ?? []) === 0 ? [feature("unnamed")] : [];
    // A heading with digits is often a year or a week, which the next page changes.
    const dated = headings?.some((heading) => /\d/.test(heading)) ? [feature("looseLabel")] : [];
    const onward = fills ? [FILL_DOWN] : [];
    return [
      ...(headings
        ? [{ ops: [op("cell", ...headings), ...onward], features: [feature("column"), ...unnamed, ...dated], named: true }]
        : []),
      ...(fills || hasSpans(row)
        ? [{ ops: [op("cell", column + 1), ...onward], features: [feature("position", 1, `column ${column + 1}`)], named: true }]
        : []),
    ];
  });
}

/** The cheapest selectors with which a step from the scope arrives at `target`. */
function stepsTo(target: Element, name: string, isApt: boolean, scope: Element, vocabulary: Vocabulary): Start[] {
  const tag = tagAtom(target);
  const atoms = [tag, ...nameAtoms(target, vocabulary).filter(({ kind }) => kind === "utilityClass" || !isAtLeast(kind, "high"))];
  return atoms
    .map((atom): Start => {
      const isHeading = name === "preceding" && /^h\d$/.test(target.tag);
      const unanchored = isAnchor(atom) || isHeading ? [] : [feature("unanchored")];
      return {
        ops: [op(name, atom.css)],
        features: [feature("inherited"), feature(atom.kind, 1, atom.css), ...unanchored, ...(isApt ? [] : [feature("otherGroup")])],
        named: name !== "closest",
      };
    })
    .filter((start) => moveTo(start, scope) === target)
    .slice(0, 3);
}

/** Whether an element belongs to another record, and so is no heading: below their common ancestor, its box is built like the record's. */
function inOtherRecord(element: Element, record: Element): boolean {
  const shared = commonAncestor([element, record]);
  const [other, own] = [element, record].map((inner) => [inner, ...ancestors(inner)].find(({ parent }) => parent === shared));
  const build = (box: Element): string => [box, ...childElements(box)].map(({ tag }) => tag).join();
  return (
    other !== undefined &&
    own !== undefined &&
    other.end - other.index > 1 &&
    build(other) === build(own) &&
    similarity(other, own) >= SURELY_ALIKE
  );
}

function outerStarts(scope: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const outside = locate(wanted, scope.page.document, context.site).filter(
    ({ element }) => !contains(scope, element) && !inOtherRecord(element, scope),
  );
  const distance = ({ element }: { element: Element }): number =>
    Math.abs(element.index - scope.index) * (element.index < scope.index ? 1 : 4);
  const nearest = [...new Set(outside.sort((a, b) => distance(a) - distance(b)).map(({ element }) => element))].slice(0, MAX_PLACES);
  const starts = nearest.flatMap((element) => {
    const shared = commonAncestor([element, scope]);
    const before = [element, ...ancestors(element)]
      .filter((holder) => holder.end <= scope.index + 1 && !contains(holder, scope))
      .slice(0, 3);
    // An entry holds its own values, and one that lacks a value must not take another's. A heading holds until the next.
    const isEntry =
      shared.tag === "li" ||
      shared.tag === "article" ||
      [shared.previous, shared.next].some((other) => other && similarity(other, shared) >= SURELY_ALIKE);
    return [
      ...(shared.tag === "html" || shared.tag === "body" || !shared.parent ? [] : stepsTo(shared, "closest", isEntry, scope, vocabulary)),
      ...before.flatMap((holder) => stepsTo(holder, "preceding", !isEntry, scope, vocabulary)),
    ];
  });
  return [...new Map(starts.map((start) => [JSON.stringify(start.ops), start])).values()];
}

/** Where only the first record of a group shows a value, steps to it from the records below. */
function fillStarts(scope: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const earlier = locate(wanted, scope.page.document, context.site).findLast(({ element }) => element.index < scope.index)?.element;
  if (!earlier || !inOtherRecord(earlier, scope)) return [];
  return [earlier, ...ancestors(earlier).slice(0, 1)]
    .filter((holder) => !contains(holder, scope))
    .flatMap((holder) => stepsTo(holder, "fill-down", true, scope, vocabulary));
}

/** The other places on the page that have the same label as a value, or the same short text before them. */
function labelledAlike(place: Element): { label: string; rivals: Element[] } | undefined {
  const labelled = labelledValuesOn(place.page);
  const own = labelled.findLast(({ element }) => contains(element, place));
  if (own) {
    const others = labelled.filter((other) => other !== own && other.label === own.label);
    return { label: own.label, rivals: others.map(({ labelElement }) => labelElement) };
  }
  const before = outermost(place).previous;
  if (!before || !isMarkedLabel(before)) return undefined;
  const label = lineOf(before);
  return { label, rivals: withTag(place.page, before.tag).filter((other) => other !== before && lineOf(other) === label) };
}

/** Where the same label stands in several sections, steps to the value's own section. */
function sectionStarts(scope: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const places = locate(wanted, scope, context.site).slice(0, MAX_PLACES);
  return [...new Set(places.map(({ element }) => element))]
    .flatMap((place) => {
      const { label, rivals = [] } = labelledAlike(place) ?? {};
      if (rivals.length === 0) return [];
      const isOwn = (title: string): boolean => title !== label && !vocabulary.repeatsValue(title);
      const sections = sectionsAround(place, scope, vocabulary, isOwn);
      return sections.filter(({ run }) => !rivals.some((rival) => contains(run, rival))).slice(0, 1);
    })
    .map(({ ops, title }) => ({
      ops,
      words: `under ${JSON.stringify(title)}:`,
      features: [feature(vocabulary.named(title).length > 0 ? "namedSection" : "label", 1, title)],
      named: false,
    }));
}

/** A wrapper that holds nothing but the record may carry one of its values, such as its id, in an attribute. */
function wrapperStarts(scope: Element, wanted: ExampleValue, context: InductionContext): Start[] {
  return withWrappers(scope)
    .slice(1)
    .flatMap((wrapper) => locate(wanted, wrapper, context.site).filter(({ element, whole }) => element === wrapper && whole))
    .flatMap(({ attribute: name }) =>
      name === undefined ? [] : { ops: [op("closest", `[${cssName(name)}]`)], features: [feature("wrapper")], named: false },
    );
}

/** Where to start looking for a value of this scope. `inherited` says that some record does not hold its own. */
export function startsOf(
  scope: Element,
  wanted: ExampleValue,
  inherited: boolean,
  context: InductionContext,
  vocabulary: Vocabulary,
): Start[] {
  if (!scope.parent) return [HERE, ...sectionStarts(scope, wanted, context, vocabulary)];
  const row = firstOf(scope);
  const cells = (fills: boolean): Start[] => (isRow(row) ? cellStarts(row, wanted, fills, context, vocabulary) : []);
  const ownCells = cells(false);
  const isHeaded = ownCells.some(({ features }) => amountOf(features, "column") > 0);
  const own = [isHeaded ? { ...HERE, features: [feature("anyColumn")] } : HERE, ...ownCells, ...wrapperStarts(scope, wanted, context)];
  if (!inherited) return own;
  return [...own, ...cells(true), ...fillStarts(scope, wanted, context, vocabulary), ...outerStarts(scope, wanted, context, vocabulary)];
}
