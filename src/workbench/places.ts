import { isStruck } from "../dom/struck.ts";
import { isCell, rowCells } from "../dom/table.ts";
import { ancestors, contains, type Element } from "../dom/tree.ts";
import { seriesOf, slotOf } from "../page/alignment.ts";
import { isAdvert } from "../page/boilerplate.ts";
import { childrenWithText, hasText, innermost, outermost } from "../page/content.ts";
import { firstOf, recordsAround, repeatsHolding } from "../page/repeats.ts";
import { kindOf, similarity } from "../page/similarity.ts";
import type { Row } from "./result.ts";

/** For each of several elements, its member of the widest repeat that holds most of them, and no two in one member. */
export function membersAround(anchors: readonly Element[]): (Element | undefined)[] {
  const repeats = anchors[1] ? repeatsHolding(anchors[1]) : [];
  const seatings = repeats.map((repeat) => anchors.map((anchor) => repeat.find((member) => contains(member, anchor))));
  const isApart = (members: readonly (Element | undefined)[]): boolean => {
    const found = members.filter(Boolean);
    return found.length > anchors.length / 2 && new Set(found).size === found.length;
  };
  return seatings.findLast(isApart) ?? [];
}

/** The whole records in which some elements stand, one in each. A repeat knows of siblings that come first, as a `dt` does. */
function extentsOf(anchors: readonly Element[]): Element[] {
  const [separate, widest] = [recordsAround(anchors), membersAround(anchors)];
  const sizeOf = ({ index, end }: Element): number => end - index;
  return separate.map((own, at) => {
    const member = widest[at];
    return member && sizeOf(member) > sizeOf(own) ? member : own;
  });
}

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
    return (this.#extents ??= extentsOf(this.rows.flatMap(({ elements }) => elements.slice(0, 1))));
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

/** Whether two counterparts are surely the same thing, and not one thing in two states, such as a price and a struck one. */
export function isTwin(a: Element, b: Element): boolean {
  const isCrossedOut = (element: Element): boolean => [element, ...ancestors(element).slice(0, 2)].some(isStruck);
  return kindOf(a) === kindOf(b) && isCrossedOut(a) === isCrossedOut(b);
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

export interface Siblings {
  /** An element and its like siblings in its own record. */
  readonly own: readonly Element[];
  /** Those of every record. */
  readonly all: readonly Element[];
  /** Records have different numbers of the items of a list, but the same number of fields that only look alike. */
  readonly isList: boolean;
}

export function siblingsIn(records: readonly Element[], element: Element): Siblings {
  const series = [...seriesOf(element, records).values()];
  const own = series.find((items) => items.includes(element)) ?? [element];
  const record = records.findLast((root) => contains(root, element));
  // The item that repeats may be a wrapper, as an `li` is round a link.
  const wrapper = own.length === 1 && record && hasText(element) ? outermost(element, record) : element;
  if (wrapper !== element) return siblingsIn(records, wrapper);
  return { own, all: series.flat(), isList: new Set(series.map(({ length }) => length)).size > 1 };
}

/** The lists that an element could be an item of, from the inside out. */
export function listsThrough(element: Element): Element[][] {
  // Plain cells are the columns of a row, but cells that each hold several values are the cards of a grid.
  const isColumn = (member: Element): boolean => isCell(firstOf(member)) && childrenWithText(innermost(member)).length < 2;
  const repeats = repeatsHolding(element).filter((repeat) => !repeat.some(isColumn));
  return repeats.map((repeat) => counterpartsIn(repeat, element)).filter(({ length }) => length > 1);
}
