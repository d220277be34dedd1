import { commonest, groupBy, ranked, share } from "../common/collections.ts";
import { rowCells } from "../dom/table.ts";
import { attribute, childElements, type Element } from "../dom/tree.ts";
import { ownSize, sizeOf, visibleChildren } from "./content.ts";
import { isEcho, isHidden } from "./frame.ts";
import { isBare, kindClasses, signatureOf } from "./markup.ts";

/** One place of a template: by record number, the element that stands there. */
export type Slot = ReadonlyMap<number, Element>;

/** A place that holds any number of like elements. */
export type Series = ReadonlyMap<number, readonly Element[]>;

interface Placed {
  readonly record: number;
  readonly element: Element;
  readonly key: string;
}

interface Variants {
  readonly members: Placed[];
  readonly records: Set<number>;
}

const MAX_VARIANTS = 48;
/** More like siblings than this are a list, even when every record has as many. */
const MAX_POSITIONS = 12;
const MEANINGFUL = /^(del|s|strike|time|tr|td|th|li|h[1-6]|header|footer)$/;

/** Steps through wrappers that say nothing, because editors and templates add them to some records only. */
function unwrapped(element: Element): Element {
  const children = visibleChildren(element).filter(({ tag }) => tag !== "br");
  const isWrapper =
    children.length === 1 &&
    isBare(element) &&
    !MEANINGFUL.test(element.tag) &&
    attribute(element, "href") === undefined &&
    ownSize(element) === 0;
  return isWrapper ? unwrapped(children[0]!) : element;
}

/** Editors leave empty links behind; one with a class may be laid over its card. */
function carriesValue(element: Element): boolean {
  if (sizeOf(element) > 0 || childElements(element).some(({ tag }) => tag !== "br")) return true;
  return element.tag === "img" || !isBare(element);
}

function placedIn(parent: Element, record: number): Placed[] {
  if (parent.tag === "tr") {
    const cells = rowCells(parent);
    return cells.flatMap((element, column) => (element && element !== cells[column - 1] ? [{ record, element, key: `${column}` }] : []));
  }
  return visibleChildren(parent)
    .filter(carriesValue)
    .map(unwrapped)
    .map((element) => ({ record, element, key: signatureOf(element) }));
}

/** Whether two elements can be one thing in two states, as `price` and `price price--sale` are. */
function areVariants(one: Element, other: Element): boolean {
  const [ours, theirs] = [kindClasses(one), kindClasses(other)];
  const sameRole = one.tag === other.tag && one.tag !== "td" && attribute(one, "itemprop") === attribute(other, "itemprop");
  return sameRole && (ours.length === 0 || theirs.length === 0 || ours.some((name) => theirs.includes(name)));
}

/** Joins variants that no record has side by side. */
function joinVariants(groups: readonly Placed[][]): Placed[][] {
  const joined: Variants[] = [];
  for (const group of ranked(groups, ({ length }) => length)) {
    const takes = ({ members, records }: Variants): boolean =>
      areVariants(members[0]!.element, group[0]!.element) && !group.some(({ record }) => records.has(record));
    const known = joined.slice(0, MAX_VARIANTS).find(takes);
    const home = known ?? { members: [], records: new Set() };
    if (!known) joined.push(home);
    for (const placed of group) {
      home.members.push(placed);
      home.records.add(placed.record);
    }
  }
  return joined.map(({ members }) => members.sort((a, b) => a.record - b.record));
}

export function nthOf(series: Series, position: number): Slot {
  return new Map([...series].flatMap(([record, elements]) => (elements[position] ? [[record, elements[position]] as const] : [])));
}

/** Lines up the children of a slot's elements across the records. */
export function placesIn(slot: Slot, skips: (element: Element) => boolean): { slots: Slot[]; series: Series[] } {
  const placed = [...slot]
    .flatMap(([record, element]) => placedIn(element, record))
    .filter(({ element }) => !skips(element) && !isHidden(element) && !isEcho(element));
  const places = { slots: [] as Slot[], series: [] as Series[] };
  for (const group of joinVariants([...groupBy(placed, ({ key }) => key).values()])) {
    const series: Series = new Map(
      [...groupBy(group, ({ record }) => record)].map(([record, items]) => [record, items.map(({ element }) => element)]),
    );
    const counts = [...series.values()].map(({ length }) => length);
    const usual = commonest(counts)!;
    const steady =
      usual <= MAX_POSITIONS && share(counts, (count) => count === usual) >= 0.7 && share(counts, (count) => count > usual + 1) <= 0.1;
    if (steady) places.slots.push(...Array.from({ length: usual }, (_, position) => nthOf(series, position)));
    else places.series.push(series);
  }
  return places;
}
