import { memo } from "../dom/memo.ts";
import { isCell, rowCells } from "../dom/table.ts";
import { ancestors, childElements, commonAncestor, type Element } from "../dom/tree.ts";
import { similarity } from "./similarity.ts";

const childrenOf = memo(childElements);

/** The path from an element's row down to it, when rows are `depth` levels below the root. */
function pathFromRow(element: Element, depth: number): Element[] {
  return [element, ...ancestors(element)].reverse().slice(depth);
}

/** A cell's column, which row spans may shift, or another element's place among its siblings. From 0. */
function placeOf(element: Element): number {
  return element.parent && isCell(element) ? rowCells(element.parent).indexOf(element) : element.position - 1;
}

/** What stands in a row where `path` leads in its own. */
function counterpart(row: Element | undefined, path: readonly Element[]): Element | undefined {
  return path
    .slice(1)
    .reduce<Element | undefined>((above, step) => above && (isCell(step) ? rowCells(above) : childrenOf(above))[placeOf(step)], row);
}

/**
 * Marks may be any items of a list, so unlike typed ones they do not show that nothing lies between them. But two marks at the
 * same place in two rows mean a column. The test says whether an element stands beside the column that `model` is in.
 */
export function besideColumn([first, second]: readonly Element[]): (element: Element, model: Element) => boolean {
  if (!first || !second) return () => false;
  const depth = ancestors(commonAncestor([first, second])).length + 1;
  const pathTo = memo((element: Element) => pathFromRow(element, depth));
  if (counterpart(pathTo(second)[0], pathTo(first)) !== second) return () => false;
  return (element, model) => {
    const [own, wanted] = [pathTo(element), pathTo(model)];
    const parting = own.find((step, level) => level > 0 && (!wanted[level] || placeOf(step) !== placeOf(wanted[level])));
    // The first items of two lists are no column.
    if (!parting || parting.tag === "li") return false;
    const rival = counterpart(own[0], wanted);
    return rival?.tag === element.tag && rival !== element && similarity(rival, model) >= similarity(element, model);
  };
}
