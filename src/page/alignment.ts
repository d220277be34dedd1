import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { isCell, rowCells } from "../dom/table.ts";
import { attribute, childElements, contains, descendants, lineage, type Element } from "../dom/tree.ts";
import { hasText, lineOf, ownSize, sizeOf, visibleChildren } from "./content.ts";
import { tokenKind } from "./names.ts";
import { isBare, isOtherPart, signatureOf, structureOf } from "./similarity.ts";
import { patternOf } from "./value-types.ts";

/** One place of a template: by record number, the element that stands there. */
export type Slot = ReadonlyMap<number, Element>;

/** Like siblings: by record number, the one or more that the record has. */
export type Series = ReadonlyMap<number, readonly Element[]>;

interface Child {
  readonly record: number;
  readonly element: Element;
  readonly key: string;
}

const MAX_VARIANTS = 48;
/** No template has more like siblings that each mean something else. */
const MAX_POSITIONS = 12;
/** A sibling that fewer records have is an accident of their content. */
const MIN_FILL = 0.1;
const MEANINGFUL_TAGS = /^(?:del|s|strike|time|tr|td|th|li|h[1-6]|header|footer)$/;

function isPlainWrapper(element: Element): boolean {
  return isBare(element) && ownSize(element) === 0 && !MEANINGFUL_TAGS.test(element.tag) && attribute(element, "href") === undefined;
}

/** Steps through wrappers that say nothing, because editors and templates add them to some records only. */
function unwrapped(element: Element): Element {
  if (!isPlainWrapper(element)) return element;
  const [only, other] = visibleChildren(element).filter(({ tag }) => tag !== "br");
  return only && !other ? unwrapped(only) : element;
}

/** Editors leave empty links behind, but one with a class may be laid over its card. */
function carriesValue(element: Element): boolean {
  return hasText(element) || element.tag === "img" || !isBare(element) || childElements(element).some(({ tag }) => tag !== "br");
}

/** An element's kind without the modifiers of its classes, so that `tag tag--new` is a `tag`. */
const baseKindOf = memo((element: Element): string => {
  const names = signatureOf(element);
  return [element.tag, ...names.filter((name) => !/.--/.test(name) || !names.includes(name.replace(/--.*/, ""))).sort()].join(".");
});

function childrenOf(parent: Element, record: number): Child[] {
  if (parent.tag === "tr") {
    const cells = rowCells(parent);
    return cells.flatMap((element, column) => (element && element !== cells[column - 1] ? { record, element, key: `${column}` } : []));
  }
  const children = visibleChildren(parent).filter(carriesValue).map(unwrapped);
  return children.map((element) => ({ record, element, key: baseKindOf(element) }));
}

/** Opens the bare wrappers that some records put round what the others have directly. */
function withoutWrappers(children: readonly Child[]): readonly Child[] {
  const recordsWith = new Map(
    [...groupBy(children, ({ key }) => key)].map(([key, alike]) => [key, new Set(alike.map(({ record }) => record))]),
  );
  return children.flatMap((child) => {
    const { element, record, key } = child;
    if (!isPlainWrapper(element)) return child;
    const inner = childrenOf(element, record);
    const standsFor = (other: Child): boolean => {
      const [direct] = recordsWith.get(other.key) ?? [];
      return direct !== undefined && !recordsWith.get(other.key)?.has(record) && !recordsWith.get(key)?.has(direct);
    };
    return inner.some(standsFor) ? inner : child;
  });
}

/** Whether two elements can be one thing in two states, as `price` and `price price--sale` are. */
function areVariants(one: Element, other: Element): boolean {
  if (isCell(one) || attribute(one, "itemprop") !== attribute(other, "itemprop")) return false;
  const [ours, theirs] = [signatureOf(one), signatureOf(other)];
  const extendsOther = (name: string, other: string): boolean => `${name}-`.startsWith(`${other}-`);
  const shared = ours.filter((name) => theirs.some((other) => extendsOther(name, other) || extendsOther(other, name)));
  return one.tag === other.tag ? isBare(one) || isBare(other) || shared.length > 0 : shared.some((name) => tokenKind(name) === "word");
}

/** Lines up the children of a slot's elements across the records. Variants that no record has side by side are one series. */
export function alignChildren(slot: Slot, skips: (child: Element) => boolean = () => false): Series[] {
  const children = withoutWrappers([...slot].flatMap(([record, parent]) => childrenOf(parent, record))).filter(
    ({ element }) => !skips(element),
  );
  const joined: { model: Element; series: Map<number, Element[]> }[] = [];
  for (const alike of ranked([...groupBy(children, ({ key }) => key).values()], ({ length }) => length)) {
    const model = alike[0].element;
    const variant = joined
      .slice(0, MAX_VARIANTS)
      .find((known) => areVariants(known.model, model) && !alike.some(({ record }) => known.series.has(record)));
    const series = variant?.series ?? new Map<number, Element[]>();
    if (!variant) joined.push({ model, series });
    for (const [record, own] of groupBy(alike, (child) => child.record)) {
      series.set(
        record,
        own.map(({ element }) => element),
      );
    }
  }
  return joined.map(({ series }) => new Map([...series].sort(([a], [b]) => a - b)));
}

/** What tells one of several like siblings from the others: what it is made of, and how its text looks. */
const traitsOf = memo((element: Element): readonly string[] => {
  const text = sizeOf(element) < 60 ? lineOf(element) : "";
  return [[...structureOf(element)].join(), `pattern ${patternOf(text)}`, `digits ${/\d/.test(text)}`, `text ${text}`];
});

/** Pairs each of the few in turn with the best of the many that keeps their order and leaves room for the rest. */
function pairedInOrder<A, B>(few: readonly A[], many: readonly B[], fit: (one: A, other: B) => number): [A, B][] {
  let from = 0;
  return few.flatMap((one, at) => {
    const open = many.slice(from, many.length - few.length + at + 1);
    const [best] = open.length > 1 ? ranked(open, (other) => fit(one, other)) : open;
    if (best === undefined) return [];
    from += open.indexOf(best) + 1;
    return [[one, best]];
  });
}

/** A slot for each position in a series. Where a record has fewer or more siblings than the others, they go where they look at home. */
export function positionsIn(series: Series): Slot[] {
  const rows = [...series.values()];
  const counts = [...new Set(rows.map(({ length }) => length))].sort((a, b) => b - a);
  const width = counts.find((count) => share(rows, ({ length }) => length >= count) > MIN_FILL) ?? 0;
  const models = counts.length > 1 ? rows.filter(({ length }) => length === width) : [];
  const positions = Array.from({ length: Math.min(width, MAX_POSITIONS) }, (_, at) => {
    const traits = models.flatMap((row) => row[at] ?? []).flatMap(traitsOf);
    return { slot: new Map<number, Element>(), seen: groupBy(traits, (trait) => trait) };
  });
  const fit = ({ seen }: (typeof positions)[number], item: Element): number => sum(traitsOf(item), (trait) => seen.get(trait)?.length ?? 0);
  for (const [record, all] of series) {
    const row = all.slice(0, MAX_POSITIONS);
    if (row.length > positions.length) for (const [{ slot }, item] of pairedInOrder(positions, row, fit)) slot.set(record, item);
    else for (const [item, { slot }] of pairedInOrder(row, positions, (one, position) => fit(position, one))) slot.set(record, item);
  }
  return positions.map(({ slot }) => slot);
}

/** The like siblings of an element within its record, and those that stand at the same place in the other records. */
export function seriesOf(element: Element, records: readonly Element[]): Series {
  const record = records.findLastIndex((root) => contains(root, element));
  let series: Series = new Map(record < 0 ? [] : records.map((root, at) => [at, [root]]));
  const holds = (other: Element | undefined): boolean => other !== undefined && contains(other, element);
  for (;;) {
    const slot = positionsIn(series).find((position) => holds(position.get(record)));
    const inner = slot && slot.get(record) !== element && alignChildren(slot).find((next) => next.get(record)?.some(holds));
    if (!inner) {
      const isFound = slot?.get(record) === element || series.get(record)?.includes(element);
      return isFound ? series : withSamePath(element, slot, record);
    }
    series = inner;
  }
}

/** A wrapper that alignment stepped through has its counterparts by the path that leads to it. */
function withSamePath(element: Element, slot: Slot | undefined, record: number): Series {
  const model = slot?.get(record);
  const found = model ? [...(slot ?? [])].map(([at, other]) => [at, counterparts(element, model, other)] as const) : [];
  return new Map(found.filter(([, elements]) => elements.length > 0));
}

/** An element of one record, and what stands at its place in each of the others. */
export function slotOf(element: Element, records: readonly Element[]): Slot {
  return positionsIn(seriesOf(element, records)).find((slot) => [...slot.values()].includes(element)) ?? new Map();
}

const MAX_COUNTERPARTS = 20;
const MAX_SEARCHED = 400;

/** The cell of a row in the model's column. One that spans more columns than the model is a heading or a note. */
function cellsLike(model: Element, row: Element): Element[] {
  const [cells, models] = [rowCells(row), rowCells(model.parent ?? row)];
  const column = models.indexOf(model);
  const cell = cells[column];
  const isWider = cells[column - 1] === cell || (cells[column + 1] === cell && models[column + 1] !== model);
  return cell?.tag === model.tag && !isWider ? [cell] : [];
}

function childrenLike(model: Element, parent: Element): Element[] {
  return parent.children.filter(
    (child): child is Element => child.type === "element" && child.tag === model.tag && !isOtherPart(child, model),
  );
}

/** With only two records to go by: the elements of `other` that could stand where `element` does in `record`. */
export function counterparts(element: Element, record: Element, other: Element): Element[] {
  let found = [other];
  for (const step of lineage(element, record)) {
    if (found.length === 0) break;
    const next = found.flatMap((parent) => (isCell(step) ? cellsLike(step, parent) : childrenLike(step, parent)));
    // Inline markup round a value comes and goes.
    if (next.length > 0 || !/^(?:b|i|em|strong|font|span|u|p)$/.test(step.tag) || !isBare(step)) found = next.slice(0, MAX_COUNTERPARTS);
  }
  const name = signatureOf(element).find((token) => tokenKind(token) === "word");
  if (found.length > 0 || name === undefined || other.end - other.index > MAX_SEARCHED) return found;
  return descendants(other).filter((inner) => signatureOf(inner).includes(name));
}
