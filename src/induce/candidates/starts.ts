import { ancestors, attribute, childElements, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { locate, type ExampleValue } from "../../locate/occurrences.ts";
import { withWrappers } from "../../page/content.ts";
import { similarity } from "../../page/similarity.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { applyOps } from "../../schema/apply.ts";
import { op, type Op } from "../../schema/tree.ts";
import { isAnchor, tagAtom } from "../../search/atom.ts";
import { nameAtoms } from "../../search/names.ts";
import { cssName } from "../../selector/print.ts";
import { feature, isAtLeast, type Feature } from "../../weights/features.ts";
import type { InductionContext } from "../rule.ts";
import { cellUnder, columnHeadings, isCell, isRow, rowCells, tableOf } from "../../dom/table.ts";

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

export function moveTo({ ops }: Start, scope: Element): Element | undefined {
  return ops.length === 0 ? scope : (applyOps(ops, scope) as Element | undefined);
}

function hasSpans(row: Element): boolean {
  const table = tableOf(row)!;
  return table.page.elements.slice(table.index, table.end).some((cell) => isCell(cell) && Number(attribute(cell, "rowspan")) > 1);
}

function cellStarts(row: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const cells = rowCells(row);
  return cells.flatMap((cell, column) => {
    if (!cell || cells[column - 1] === cell || locate(wanted, cell, context.site).length === 0) return [];
    const above = (columnHeadings(row)[column] ?? []).filter(
      (heading) => heading.length <= 60 && /[\p{L}#%]/u.test(heading) && !vocabulary.quotes(heading),
    );
    const isRepeated = columnHeadings(row).some((other, at) => other.at(-1) === above.at(-1) && cells[at] !== cell);
    const headings = [isRepeated ? above : above.slice(-1), above].find((names) => names.length > 0 && cellUnder(row, names) === cell);
    const unnamed = vocabulary.coverage(headings ?? []) === 0 ? [feature("unnamed")] : [];
    // A heading with digits is often a year or a week, which the next page changes.
    const dated = headings?.some((heading) => /\d/.test(heading)) ? [feature("looseLabel")] : [];
    return [
      ...(headings ? [{ ops: [op("cell", ...headings)], features: [feature("column"), ...unnamed, ...dated], named: true }] : []),
      ...(hasSpans(row)
        ? [{ ops: [op("cell", column + 1)], features: [feature("position", 1, `column ${column + 1}`)], named: true }]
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
        named: name === "preceding",
      };
    })
    .filter((start) => moveTo(start, scope) === target)
    .slice(0, 3);
}

/** Whether, where the two part, the element's side is built like the record's: then it belongs to another record, and is no heading. */
function inOtherRecord(element: Element, record: Element): boolean {
  const shared = commonAncestor([element, record]);
  const [other, own] = [element, record].map((inner) => [inner, ...ancestors(inner)].find(({ parent }) => parent === shared));
  const build = (box: Element): string => [box, ...childElements(box)].map(({ tag }) => tag).join();
  return (
    other !== undefined && own !== undefined && other.end - other.index > 1 && build(other) === build(own) && similarity(other, own) >= 0.7
  );
}

function outerStarts(scope: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Start[] {
  const outside = locate(wanted, scope.page.document, context.site).filter(
    ({ element }) => !contains(scope, element) && !inOtherRecord(element, scope),
  );
  const distance = ({ element }: { element: Element }): number =>
    Math.abs(element.index - scope.index) * (element.index < scope.index ? 1 : 4);
  const nearest = [...new Set(outside.sort((a, b) => distance(a) - distance(b)).map(({ element }) => element))].slice(0, 3);
  const starts = nearest.flatMap((element) => {
    const shared = commonAncestor([element, scope]);
    const before = [element, ...ancestors(element)]
      .filter((holder) => holder.end <= scope.index + 1 && !contains(holder, scope))
      .slice(0, 3);
    // An entry holds its own values, and one that lacks a value must not take another's. A heading holds until the next.
    const isEntry =
      shared.tag === "li" ||
      shared.tag === "article" ||
      [shared.previous, shared.next].some((other) => other && similarity(other, shared) >= 0.7);
    return [
      ...(shared.tag === "html" || shared.tag === "body" || !shared.parent ? [] : stepsTo(shared, "closest", isEntry, scope, vocabulary)),
      ...before.flatMap((holder) => stepsTo(holder, "preceding", !isEntry, scope, vocabulary)),
    ];
  });
  return [...new Map(starts.map((start) => [JSON.stringify(start.ops), start])).values()];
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
  if (!scope.parent) return [HERE];
  const row = scope.tag === "#run" ? scope.page.elements[scope.index + 1]! : scope;
  const cells = isRow(row) ? cellStarts(row, wanted, context, vocabulary) : [];
  return [HERE, ...cells, ...wrapperStarts(scope, wanted, context), ...(inherited ? outerStarts(scope, wanted, context, vocabulary) : [])];
}
