import { isCell } from "../../dom/table.ts";
import { ancestors, childElements, contains, isStandIn, type Element } from "../../dom/tree.ts";
import { inside } from "../../search/match.ts";
import { Mark } from "../../locate/mark.ts";
import { locate, type ExampleValue } from "../../locate/occurrences.ts";
import type { Occurrence } from "../../locate/text-occurrences.ts";
import { isRecord, leavesOf } from "../data.ts";
import { signatureOf } from "../../page/similarity.ts";
import { placeFeatures } from "../features/occurrence.ts";
import type { InductionContext } from "../rule.ts";
import type { ExampleData } from "../types.ts";

/** One value of an example record, and the places where it stands, in document order. */
export interface Leaf {
  readonly key: string;
  readonly wanted: ExampleValue;
  readonly occurrences: readonly Occurrence[];
  readonly elements: readonly Element[];
}

/** The least markup that holds a record's values: one element, or a run of siblings. */
export interface Core {
  readonly first: Element;
  readonly last: Element;
}

/** `wrapped` records have an element each; `siblings` are known by the first of a run. */
export type Layout = "wrapped" | "siblings";

const MAX_LEAVES_PER_KEY = 3;
const MAX_CORES = 60;
const MAX_SEQUENCES = 6;
const MAX_RUN = 12;
/** With one record to go by, how far above its values its element may be. */
const MAX_LONE_LEVELS = 4;
const NEVER_A_RECORD = new Set("html body main head tbody thead".split(" "));
const CONTAINERS = new Set("ul ol table".split(" "));

export function leavesOfRecord(record: ExampleData, scope: Element, context: InductionContext): Leaf[] {
  const entries: [string, ExampleData][] = isRecord(record) ? Object.entries(record) : [["", record]];
  return entries.flatMap(([key, value]) =>
    leavesOf(value)
      .slice(0, MAX_LEAVES_PER_KEY)
      .flatMap((wanted) => {
        const occurrences = locate(wanted, scope, context.site)
          .filter(({ element }) => element !== scope)
          .sort((a, b) => a.element.index - b.element.index);
        return occurrences.length > 0 ? { key, wanted, occurrences, elements: occurrences.map(({ element }) => element) } : [];
      }),
  );
}

function holds(first: Element, last: Element, { elements }: Leaf): boolean {
  return inside(elements, { ...first, index: first.index - 1, end: last.end }).length > 0;
}

export function sizeOf({ first, last }: Core): number {
  return last.end - first.index;
}

/** The smallest elements inside the scope, or the scope itself, that hold every leaf. */
function holdersOf(leaves: readonly Leaf[], scope: Element, layout: Layout): Element[] {
  const [rarest] = leaves.toSorted((a, b) => a.elements.length - b.elements.length);
  const holders = new Set<Element>();
  for (const start of rarest?.elements.slice(0, MAX_CORES) ?? []) {
    let holder = start;
    while (holder.index > scope.index && !leaves.every((leaf) => holds(holder, holder, leaf))) holder = holder.parent!;
    holders.add(holder);
  }
  const all = [...holders].sort((a, b) => a.index - b.index);
  // The parent of all runs also holds any later record that quotes this one.
  return all.filter((holder) => layout === "siblings" || !all.some((other) => other !== holder && contains(holder, other)));
}

/** The shortest runs of an element's children that hold every leaf. */
function runsIn(parent: Element, leaves: readonly Leaf[]): Core[] {
  const children = childElements(parent);
  const runs = children.flatMap((first, at) => {
    if (!leaves.some((leaf) => holds(first, first, leaf))) return [];
    const last = children.slice(at, at + MAX_RUN).find((end) => leaves.every((leaf) => holds(first, end, leaf)));
    return last ? { first, last } : [];
  });
  return runs.filter(({ last }, at) => runs[at + 1]?.last !== last);
}

/** The reply that an element stands in: its nearest ancestor that nests in one like itself. */
function replyAround(element: Element): Element[] {
  const above = ancestors(element);
  return above.filter((inner, at) => above.slice(at + 1).some((outer) => nestsIn(inner, outer))).slice(0, 1);
}

/** The core of a record that its marks name, in the one layout that it has. */
function knownCores(record: Element, layout: Layout): Core[] {
  if (!isStandIn(record)) return layout === "wrapped" ? [{ first: record, last: record }] : [];
  const [first, ...rest] = childElements(record);
  return first && layout === "siblings" ? [{ first, last: rest.at(-1) ?? first }] : [];
}

export function coresOf(leaves: readonly Leaf[], scope: Element, layout: Layout): Core[] {
  const [known] = leaves.flatMap(({ wanted }) => (wanted instanceof Mark && wanted.record) || []);
  if (known && known.index > scope.index) return knownCores(known, layout);
  const holders = holdersOf(leaves, scope, layout);
  // A user marks only some of a record's values, so the record may reach beyond the element that holds them.
  const marked = leaves.every(({ wanted }) => wanted instanceof Mark) ? holders.slice(0, 1) : [];
  const alone = (first: Element): Core[] => (first.index > scope.index && !NEVER_A_RECORD.has(first.tag) ? [{ first, last: first }] : []);
  if (layout === "wrapped") return [...holders, ...(leaves.length === 1 ? marked.flatMap(replyAround) : [])].flatMap(alone);
  const above = marked.flatMap((holder) => [holder, ...ancestors(holder)]).filter((first) => !isCell(first));
  if (marked.length > 0 && leaves.length === 1) return above.flatMap(alone);
  // Cells are never a run, but a record whose later rows are bare is a run of one row.
  const runs = holders.flatMap((holder) => {
    const row = isCell(holder) ? holder.parent! : holder;
    const inner = holder.tag === "tr" ? [] : runsIn(holder, leaves);
    return row.tag === "tr" ? [{ first: row, last: row }, ...inner] : inner;
  });
  return [...runs, ...above.filter((first) => !runs.some((run) => run.first === first)).flatMap(alone)];
}

function tagLine(element: Element): string {
  return element.parent ? `${tagLine(element.parent)} ${element.tag}` : "";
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

/** For each likely core of the first record, the cores of the others that follow it and are most like it. */
export function sequencesOf(cores: readonly (readonly Core[])[], scope: Element): Core[][] {
  const rank = (core: Core): number => Math.log(sizeOf(core)) + placeFeatures(core.first, scope).length;
  const starts = (cores[0] ?? []).toSorted((a, b) => rank(a) - rank(b));
  const sequences = starts.flatMap((start) => {
    const line = tagLine(start.first);
    const sequence = [start];
    for (const options of cores.slice(1)) {
      const before = sequence.at(-1)!;
      const later = options.filter(
        ({ first }) => first.index >= before.last.end || (before.first === before.last && nestsIn(first, before.first)),
      );
      const next = later.find(({ first }) => tagLine(first) === line) ?? later[0];
      if (!next) return [];
      sequence.push(next);
    }
    return [sequence];
  });
  const isEven = (sequence: readonly Core[]): boolean =>
    sequence.slice(1, 2).every(({ first }) => tagLine(first) === tagLine(sequence[0]!.first));
  return sequences.sort((a, b) => Number(isEven(b)) - Number(isEven(a))).slice(0, MAX_SEQUENCES);
}

/** Whether a sibling has the same names and the same parts: then the parent is a row of records, and no record. */
function hasTwin(element: Element): boolean {
  const build = (box: Element): string => [box, ...childElements(box)].map((part) => `${part.tag}.${signatureOf(part).join(".")}`).join();
  const isRecordLike = signatureOf(element).length > 0 && childElements(element).length > 1;
  return isRecordLike && [element.previous, element.next].some((other) => other && build(other) === build(element));
}

/** The elements that could be a record: its core, and each ancestor that holds no neighbouring record. Innermost first. */
export function rootsOf(sequence: readonly Core[], at: number, scope: Element, layout: Layout): Element[] {
  const { first } = sequence[at]!;
  const neighbours = [sequence[at - 1], sequence[at + 1]].flatMap((core) => (core && !contains(first, core.first) ? core.first : []));
  const roots = [first];
  for (
    let above = first.parent!;
    layout === "wrapped" && above.index > scope.index && above.tag !== "body" && above.tag !== "main";
    above = above.parent!
  ) {
    if (neighbours.some((neighbour) => contains(above, neighbour)) || hasTwin(roots.at(-1)!)) break;
    if (sequence.length === 1 && (roots.length > MAX_LONE_LEVELS || CONTAINERS.has(above.tag))) break;
    if (!NEVER_A_RECORD.has(above.tag)) roots.push(above);
  }
  return roots;
}
