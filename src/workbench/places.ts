import { isCell, rowCells } from "../dom/table.ts";
import { ancestors, contains, type Element } from "../dom/tree.ts";
import { seriesOf, slotOf } from "../page/alignment.ts";
import { isAdvert } from "../page/boilerplate.ts";
import { hasText, outermost } from "../page/content.ts";
import { firstOf, recordsAround, repeatsHolding } from "../page/repeats.ts";
import { similarity } from "../page/similarity.ts";
import type { Row } from "./result.ts";

/** The records that a schema gives on a page, and the room that the page model finds round each. */
export class Records {
  /** Those that have elements of their own, in page order. */
  readonly rows: readonly Row[];
  #extents: readonly Element[] | undefined;

  constructor(rows: readonly Row[]) {
    const startOf = ({ elements }: Row): number => elements[0]?.index ?? 0;
    this.rows = rows.filter(({ elements }) => elements.length > 0).sort((a, b) => startOf(a) - startOf(b));
  }

  /** For each row, the whole record. It is more than the row's elements where the fields so far lie in a part of it. */
  get extents(): readonly Element[] {
    return (this.#extents ??= recordsAround(this.rows.flatMap(({ elements }) => elements.slice(0, 1))));
  }

  /** The innermost row whose own elements hold an element. */
  holding(element: Element): Row | undefined {
    return this.rows.findLast(({ elements }) => elements.some((own) => own.page === element.page && contains(own, element)));
  }

  /** The row in whose record an element stands. */
  around(element: Element): Row | undefined {
    const isAround = (extent: Element): boolean => extent.page === element.page && contains(extent, element);
    return this.holding(element) ?? this.rows[this.extents.findLastIndex(isAround)];
  }
}

/** Whether two elements show one value, as a cell and the link in it do. */
export function isSameNode(a: Element, b: Element): boolean {
  return a === b || (a.page === b.page && hasText(a) && hasText(b) && outermost(a) === outermost(b));
}

function columnOf(element: Element): number | undefined {
  const cell = [element, ...ancestors(element)].find(isCell);
  return cell?.parent && rowCells(cell.parent).indexOf(cell);
}

/** Whether the page's template writes the same thing at two elements. They may be on different pages. */
export function isSamePlace(element: Element, model: Element): boolean {
  if (columnOf(element) !== columnOf(model)) return false;
  const isAligned = (repeat: readonly Element[]): boolean =>
    [...slotOf(element, repeat).values()].some((other) => isSameNode(other, model));
  if (element.page === model.page && repeatsHolding(element).some(isAligned)) return true;
  const [own, wanted] = hasText(element) && hasText(model) ? [outermost(element), outermost(model)] : [element, model];
  return similarity(own, wanted) > 0 || similarity(element, model) > 0;
}

/** What stands at an element's place in each of the records, the element itself included. Adverts are left out. */
export function counterpartsIn(records: readonly Element[], element: Element): Element[] {
  const slot = [...slotOf(element, records)].filter(([at, other]) => other === element || !isAdvert(firstOf(records[at] ?? other)));
  return slot.map(([, other]) => other).sort((a, b) => a.index - b.index);
}

/** An element with its like siblings in its own record, and their counterparts in the other records. Cells are never alike. */
export function siblingsIn(records: readonly Element[], element: Element): { own: readonly Element[]; all: Element[] } {
  const series = [...seriesOf(element, records).values()];
  const direct = series.find((items) => items.includes(element)) ?? [element];
  if (direct.length > 1) return { own: direct, all: series.flat() };
  // The item that repeats may be a wrapper, as an `li` is round a link.
  const record = records.findLast((root) => contains(root, element));
  const wrapper = hasText(element) && record ? outermost(element, record) : element;
  return wrapper === element ? { own: direct, all: series.flat() } : siblingsIn(records, wrapper);
}

/** The lists that an element could be an item of, from the inside out. */
export function listsThrough(element: Element): Element[][] {
  const repeats = repeatsHolding(element).filter((repeat) => !repeat.some((member) => isCell(firstOf(member))));
  return repeats.map((repeat) => counterpartsIn(repeat, element)).filter(({ length }) => length > 1);
}
