import { isCell, rowCells, tableOf } from "../dom/table.ts";
import { ancestors, contains, type Element, type Page } from "../dom/tree.ts";
import { withLikePart } from "./reading.ts";
import { leadOf, marksOf, spotsOn, type Group, type Matches, type Spot } from "./work.ts";

/** The elements of one record, as a range of indexes into the page's elements. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** For each element, in page order, its largest ancestor that holds none of the others. */
function separateAncestors(elements: readonly Element[]): Element[] {
  const sorted = elements.toSorted((a, b) => a.index - b.index);
  if (sorted.length < 2) return sorted;
  return sorted.map((element, place) => {
    const neighbours = [sorted[place - 1], sorted[place + 1]];
    let top = element;
    while (!neighbours.some((other) => other && contains(top.parent!, other))) top = top.parent!;
    return top;
  });
}

/** Where siblings stand between all the heads, as a `dd` does between each two `dt`, they belong to the head before them. */
function extentsOf(heads: readonly Element[]): Extent[] {
  const gaps = heads
    .slice(1)
    .flatMap((head, place) => (head.parent === heads[place]!.parent ? [head.position - heads[place]!.position - 1] : []));
  const trailing = gaps.reduce((least, gap) => Math.min(least, gap), gaps[0] ?? 0);
  return heads.map((head) => {
    let last = head;
    for (let step = 0; step < trailing && last.next; step++) last = last.next;
    return { start: head.index, end: last.end };
  });
}

function cellOf(element: Element): Element | undefined {
  return [element, ...ancestors(element)].find(isCell);
}

function columnOf(cell: Element): number {
  return rowCells(cell.parent!).indexOf(cell);
}

/** Under row spans no selector gives one column, so a list matches the cells beside its marks too. Those are no records of their own. */
function inColumnOf(marks: readonly Element[], matched: readonly Element[]): readonly Element[] {
  const [first, ...others] = new Set(marks.map(cellOf));
  if (!first || others.length === 0 || !others.every((cell) => cell && columnOf(cell) === columnOf(first))) return matched;
  const isBeside = (cell: Element | undefined): boolean =>
    cell !== undefined && tableOf(cell.parent!) === tableOf(first.parent!) && columnOf(cell) !== columnOf(first);
  return matched.filter((match) => !isBeside(cellOf(match)));
}

/** The records of a list on a page: the largest separate ancestors of its matches and of its leading field's marks. */
export function recordsOn(page: Page, group: Group, matches: Matches): Extent[] {
  const lead = leadOf(group);
  const marks = spotsOn(page, lead.spots).map(({ element }) => element);
  // A match that holds two marks was several records.
  const single = matches(lead.name, page).filter((match) => marks.filter((mark) => contains(match, mark)).length < 2);
  const matched = inColumnOf(marks, single);
  const unmatched = marks.filter((mark) => !matched.some((match) => contains(match, mark) || contains(mark, match)));
  return extentsOf(separateAncestors([...new Set([...matched, ...unmatched])]));
}

/** The place of the record that holds an element, or -1. */
export function recordOf(records: readonly Extent[], { index }: Element): number {
  return records.findLastIndex(({ start, end }) => start <= index && index < end);
}

/** Numbers a list's spots on a page by their records. Spots that lie in none keep their company. */
export function regroup(group: Group, page: Page, records: readonly Extent[]): Group {
  const numbers = new Map<string, number>();
  const place = (spot: Spot): Spot => {
    if (spot.element.page !== page) return spot;
    const found = recordOf(records, spot.element);
    const company = spot.record === undefined ? `at ${spot.element.index}` : `with ${spot.record}`;
    const key = found >= 0 ? `in ${found}` : company;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return { ...spot, record: numbers.get(key) };
  };
  return {
    ...group,
    fields: group.fields.map((field) => ({ ...field, spots: field.spots.map(place), rejected: field.rejected.map(place) })),
  };
}

/**
 * Sorts a list's spots on a page into the records that were matched. A mark in a later sibling does not show where its record
 * starts, so there the leading field's match becomes a mark too.
 */
export function settle(group: Group, page: Page, matches: Matches): Group {
  const records = recordsOn(page, group, matches);
  const lead = leadOf(group);
  const placesOf = (spots: readonly Spot[]): number[] => spotsOn(page, spots).map(({ element }) => recordOf(records, element));
  const led = placesOf(lead.spots);
  const headless = new Set(placesOf(marksOf(group.fields)).filter((place) => place >= 0 && !led.includes(place)));
  const heads = [...headless].flatMap((place): Spot[] => {
    const { start, end } = records[place]!;
    const element =
      page.elements[start]!.end < end ? matches(lead.name, page).find(({ index }) => start <= index && index < end) : undefined;
    return element ? [withLikePart({ element }, lead.attribute, lead.spots.at(-1))] : [];
  });
  const fields = group.fields.map((field) => (field === lead ? { ...lead, spots: [...heads, ...lead.spots] } : field));
  return regroup({ ...group, fields }, page, records);
}
