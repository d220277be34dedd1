// Where the example records stand: from the places of their values to the elements that could be each record.
import { isCell } from "../../../dom/table.ts";
import { ancestors, childElements, contains, isStandIn, type Element } from "../../../dom/tree.ts";
import { Mark } from "../../../locate/mark.ts";
import { ownSize } from "../../../page/content.ts";
import { areBuiltAlike, hasRecordTag, isBare, kindOf, signatureOf } from "../../../page/similarity.ts";
import { inside } from "../../../search/match.ts";
import { haveSamePath } from "../../features/look-alikes.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import type { LocatedRecord, LocatedValue } from "./located.ts";

/** The least markup that holds a record's values: one element, or a run of siblings. */
export interface Extent {
  readonly first: Element;
  readonly last: Element;
}

/** A record has an `element` of its own, or is a run of `siblings` that is known by its first. */
export type RecordForm = "element" | "siblings";

const MAX_EXTENTS = 60;
const MAX_PLACEMENTS = 6;
const MAX_RUN = 12;
/** With one record to go by, how far above its values its element may be. */
const MAX_LONE_LEVELS = 4;
const NEVER_A_RECORD = new Set("html body main head tbody thead".split(" "));
const CONTAINERS = new Set("ul ol table".split(" "));

function holds({ first, last }: Extent, { elements }: LocatedValue): boolean {
  return inside(elements, { ...first, index: first.index - 1, end: last.end }).length > 0;
}

function extentOf(element: Element): Extent {
  return { first: element, last: element };
}

/** How many elements an extent has. */
function extentSize({ first, last }: Extent): number {
  return last.end - first.index;
}

/** For each place of a record's rarest value, the smallest element round it that holds all the values. That may be the scope. */
export function holdersOf(record: LocatedRecord, scope: Element): Element[] {
  const [rarest] = record.toSorted((a, b) => a.elements.length - b.elements.length);
  const holdsAll = (element: Element): boolean => record.every((value) => holds(extentOf(element), value));
  const holders = (rarest?.elements ?? []).slice(0, MAX_EXTENTS).map((place) => {
    let holder = place;
    while (holder.parent && holder.index > scope.index && !holdsAll(holder)) holder = holder.parent;
    return holder;
  });
  return [...new Set(holders)].sort((a, b) => a.index - b.index);
}

/** The shortest runs of an element's children that hold every value. */
function runsIn(parent: Element, record: LocatedRecord): Extent[] {
  const children = childElements(parent);
  const runs = children.flatMap((first, at) => {
    if (!record.some((value) => holds(extentOf(first), value))) return [];
    const last = children.slice(at, at + MAX_RUN).find((end) => record.every((value) => holds({ first, last: end }, value)));
    return last ? { first, last } : [];
  });
  return runs.filter(({ last }, at) => runs[at + 1]?.last !== last);
}

/** The reply that an element stands in: its nearest ancestor that nests in one like itself. */
function replyAround(element: Element): Element[] {
  const above = ancestors(element);
  return above.filter((inner, at) => above.slice(at + 1).some((outer) => nestsIn(inner, outer))).slice(0, 1);
}

/** The extent of a record that its marks name, in the one form that it has. */
function knownExtents(record: Element, form: RecordForm): Extent[] {
  if (!isStandIn(record)) return form === "element" ? [extentOf(record)] : [];
  const [first, ...rest] = childElements(record);
  return first && form === "siblings" ? [{ first, last: rest.at(-1) ?? first }] : [];
}

/** The places where a record could stand. */
function extentsOf(record: LocatedRecord, scope: Element, form: RecordForm): Extent[] {
  const [known] = record.flatMap(({ wanted }) => (wanted instanceof Mark && wanted.record) || []);
  if (known && known.index > scope.index) return knownExtents(known, form);
  const alone = (element: Element): Extent[] =>
    element.index > scope.index && !NEVER_A_RECORD.has(element.tag) ? [extentOf(element)] : [];
  const all = holdersOf(record, scope);
  // The parent of all runs also holds any later record that quotes this one.
  const holders = form === "siblings" ? all : all.filter((holder) => !all.some((other) => other !== holder && contains(holder, other)));
  // A user marks only some of a record's values, so the record may reach beyond the element that holds them.
  const marked = record.every(({ wanted }) => wanted instanceof Mark) ? holders.slice(0, 1) : [];
  if (form === "element") return [...holders, ...(record.length === 1 ? marked.flatMap(replyAround) : [])].flatMap(alone);
  const above = marked.flatMap((holder) => [holder, ...ancestors(holder)]).filter((first) => !isCell(first));
  if (marked.length > 0 && record.length === 1) return above.flatMap(alone);
  // Cells are never a run, but a record whose later rows are bare is a run of one row.
  const runs = holders.flatMap((holder) => {
    const row = isCell(holder) ? holder.parent : holder;
    const inner = holder.tag === "tr" ? [] : runsIn(holder, record);
    return row?.tag === "tr" ? [extentOf(row), ...inner] : inner;
  });
  return [...runs, ...above.filter((first) => !runs.some((run) => run.first === first)).flatMap(alone)];
}

/** A reply sits inside the comment that it answers, in markup like the comment's own. */
function nestsIn(inner: Element, outer: Element): boolean {
  return (
    inner !== outer &&
    contains(outer, inner) &&
    inner.tag === outer.tag &&
    (inner.tag === "li" || signatureOf(inner).some((name) => signatureOf(outer).includes(name)))
  );
}

/** One extent for each of an example's records, in order. */
export type Placement = readonly [Extent, ...Extent[]];

/** From one extent of the first record, the extents of the others that follow it and are most like it. */
function placementFrom(start: Extent, others: readonly (readonly Extent[])[]): Placement | undefined {
  const placed: Extent[] = [];
  for (const extents of others) {
    const before = placed.at(-1) ?? start;
    const later = extents.filter(
      ({ first }) => first.index >= before.last.end || (before.first === before.last && nestsIn(first, before.first)),
    );
    const even = later.filter(({ first }) => haveSamePath(first, start.first));
    const next = even.find(({ first }) => kindOf(first) === kindOf(start.first)) ?? even[0] ?? later[0];
    if (!next) return undefined;
    placed.push(next);
  }
  return [start, ...placed];
}

/** The likeliest placements of an example's records: those whose first two are alike, then the tightest. */
export function placementsOf(records: readonly LocatedRecord[], scope: Element, form: RecordForm): Placement[] {
  const [starts = [], ...others] = records.map((record) => extentsOf(record, scope, form));
  const looseness = (extent: Extent): number => Math.log(extentSize(extent)) + placeFeatures(extent.first, scope).length;
  const isEven = ([first, second = first]: Placement): boolean => haveSamePath(first.first, second.first);
  return starts
    .toSorted((a, b) => looseness(a) - looseness(b))
    .map((start) => placementFrom(start, others))
    .filter((placement) => placement !== undefined)
    .sort((a, b) => Number(isEven(b)) - Number(isEven(a)))
    .slice(0, MAX_PLACEMENTS);
}

/** Whether an element has a sibling like itself. Then its parent is a row of records, though examples from far apart do not show that. */
function hasTwin(element: Element, extent: Element): boolean {
  const parts = (box: Element): string[] => [box, ...childElements(box)].map(kindOf);
  const [opening, second] = childElements(element);
  const isItem = (hasRecordTag(element) || element.tag === "td") && childElements(extent).length + Number(ownSize(extent) > 0) > 1;
  const isTwin = (other: Element): boolean => {
    if (isItem && other.tag === element.tag && areBuiltAlike(other, element)) return true;
    if (!opening || !second) return false;
    // The cells of a calendar all open with a day, and only some go on.
    const opensAlike = isCell(element) && !isBare(opening) && parts(other)[1] === kindOf(opening);
    return opensAlike || (!isBare(element) && parts(other).join() === parts(element).join());
  };
  return [element.previous, element.next].some((other) => other && isTwin(other));
}

/** The elements that could be a record: the first of its extent, and each ancestor that holds no neighbouring record. Innermost first. */
export function rootsOf(placement: Placement, at: number, scope: Element, form: RecordForm): Element[] {
  const first = placement[at]?.first;
  if (!first || form === "siblings") return first ? [first] : [];
  const neighbours = [placement[at - 1], placement[at + 1]].flatMap((other) => (other && !contains(first, other.first) ? other.first : []));
  const isInReply = (neighbour: Element, comment: Element): boolean =>
    ancestors(neighbour).some((reply) => nestsIn(reply, comment) && !contains(reply, first)) &&
    !ancestors(first).some((own) => nestsIn(own, comment));
  const roots = [first];
  for (const above of ancestors(first)) {
    if (above.index <= scope.index || above.tag === "body" || above.tag === "main") break;
    const root = roots.at(-1) ?? first;
    const holdsReply = !isBare(above) && childElements(above).length > 1 && roots.some((inner) => kindOf(inner) === kindOf(above));
    const holdsNeighbour = neighbours.some((neighbour) => contains(above, neighbour) && !isInReply(neighbour, above));
    if (holdsNeighbour || holdsReply || hasTwin(root, first)) break;
    if (placement.length === 1 && (roots.length > MAX_LONE_LEVELS || CONTAINERS.has(above.tag))) break;
    if (!NEVER_A_RECORD.has(above.tag)) roots.push(above);
  }
  // A cell of bare text is a value of its row.
  return roots.length > 1 && isCell(first) && childElements(first).length === 0 ? roots.slice(1) : roots;
}
