import { cellUnder, columnHeadings, isCell, isRow, rowCells, tableOf } from "../../dom/table.ts";
import { ancestors, attribute, childElements, commonAncestor, contains, type Element } from "../../dom/tree.ts";
import { locate, type ExampleValue } from "../../locate/occurrences.ts";
import { similarity } from "../../page/similarity.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { applyOps } from "../../schema/apply.ts";
import { op, type Op } from "../../schema/tree.ts";
import { isAnchor, tagAtom } from "../../search/atom.ts";
import { nameAtoms } from "../../search/names.ts";
import { feature, isAtLeast, type Feature } from "../../weights/features.ts";
import type { InductionContext } from "../rule.ts";

/** A step to another element, from which a selector goes on: a cell, an ancestor, a heading or a captioned value. */
export interface Origin {
  readonly ops: readonly Op[];
  /** The operations in short, where they are too long to show. */
  readonly words?: string;
  readonly features: readonly Feature[];
  /** Whether the step already says what the value is. */
  readonly named: boolean;
}

const HERE: Origin = { ops: [], features: [], named: false };

export function moveTo({ ops }: Origin, scope: Element): Element | undefined {
  return ops.length === 0 ? scope : (applyOps(ops, scope) as Element | undefined);
}

function hasSpans(row: Element): boolean {
  const table = tableOf(row)!;
  return table.page.elements.slice(table.index, table.end).some((cell) => isCell(cell) && Number(attribute(cell, "rowspan")) > 1);
}

function cellOrigins(row: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Origin[] {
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
function stepsTo(target: Element, name: string, isApt: boolean, scope: Element, vocabulary: Vocabulary): Origin[] {
  const tag = tagAtom(target);
  const atoms = [tag, ...nameAtoms(target, vocabulary).filter(({ kind }) => kind === "utilityClass" || !isAtLeast(kind, "high"))];
  return atoms
    .map((atom): Origin => {
      const isHeading = name === "preceding" && /^h\d$/.test(target.tag);
      const unanchored = isAnchor(atom) || isHeading ? [] : [feature("unanchored")];
      return {
        ops: [op(name, atom.css)],
        features: [feature("inherited"), feature(atom.kind, 1, atom.css), ...unanchored, ...(isApt ? [] : [feature("otherGroup")])],
        named: name === "preceding",
      };
    })
    .filter((origin) => moveTo(origin, scope) === target)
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

function outerOrigins(scope: Element, wanted: ExampleValue, context: InductionContext, vocabulary: Vocabulary): Origin[] {
  const outside = locate(wanted, scope.page.document, context.site).filter(
    ({ element }) => !contains(scope, element) && !inOtherRecord(element, scope),
  );
  const distance = ({ element }: { element: Element }): number =>
    Math.abs(element.index - scope.index) * (element.index < scope.index ? 1 : 4);
  const nearest = [...new Set(outside.sort((a, b) => distance(a) - distance(b)).map(({ element }) => element))].slice(0, 3);
  const origins = nearest.flatMap((element) => {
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
  return [...new Map(origins.map((origin) => [JSON.stringify(origin.ops), origin])).values()];
}

/** Where to start looking for a value of this scope. `inherited` says that some record does not hold its own. */
export function originsOf(
  scope: Element,
  wanted: ExampleValue,
  inherited: boolean,
  context: InductionContext,
  vocabulary: Vocabulary,
): Origin[] {
  if (context.portable || !scope.parent) return [HERE];
  const row = scope.tag === "#run" ? scope.page.elements[scope.index + 1]! : scope;
  const cells = isRow(row) ? cellOrigins(row, wanted, context, vocabulary) : [];
  return [HERE, ...cells, ...(inherited ? outerOrigins(scope, wanted, context, vocabulary) : [])];
}
