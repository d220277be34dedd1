import { commonest, groupBy, ranked, share } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, attribute, descendants, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";
import { alignChildren, positionsIn, type Series, type Slot } from "../page/alignment.ts";
import { isHidden } from "../page/boilerplate.ts";
import { hasText, isWorded, lineOf, outermost, ownLine, ownSize, sizeOf, withWrappers } from "../page/content.ts";
import { shownLine } from "../page/headline.ts";
import { isMarkedLabel, labelledValuesIn, readsAsLabel, type LabelledValue } from "../page/labels.ts";
import { means } from "../lexicon/index.ts";
import { roleNames } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { isBare, kindOf } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { addressMark, attributeMark, imageMark, ratingMark, textMark } from "./marks.ts";
import { offerAmong, pricesOf } from "./prices.ts";
import { isValueList, MAX_TAG, MIN_FILL, readingOf } from "./reading.ts";

/** The values at one place of some records. */
export interface Column {
  readonly reads: "text" | "link" | "image" | "list";
  /** By record number. Only a list has more than one mark in a record. */
  readonly marks: ReadonlyMap<number, readonly Mark[]>;
  /** What the page calls it, or what it is known to be. */
  readonly label?: string | undefined;
}

interface Context {
  readonly records: number;
  /** Whether an element is no part of any column, or is read apart from its place, as prices and labelled values are. */
  readonly skips: (element: Element) => boolean;
  /** The ancestors of what is read apart. Their whole text would say it again. */
  readonly opened: ReadonlySet<Element>;
  readonly apart: ReadonlySet<Element>;
}

const MAX_COLUMNS = 20;

export function valuesOf({ marks }: Column): string[] {
  return [...marks.values()].map((cell) => cell.map(({ value }) => value).join("\n"));
}

export function firstMarks({ marks }: Column): Mark[] {
  return [...marks.values()].flatMap((cell) => cell.slice(0, 1));
}

function columnOf<T>(reads: Column["reads"], cells: Iterable<readonly [number, T]>, read: (cell: T) => Mark | Mark[] | undefined): Column {
  const marks = [...cells].map(([record, cell]) => [record, [read(cell) ?? []].flat()] as const);
  return { reads, marks: new Map(marks.filter(([, found]) => found.length > 0)) };
}

/** The label that stands alone before the value in every record, such as "by". */
function labelBefore(elements: readonly Element[]): string | undefined {
  const labels = elements.map((element) => {
    const { previous, next, parent } = outermost(element);
    if (next || !parent) return "";
    return previous && !previous.previous && sizeOf(previous) < MAX_TAG ? lineOf(previous) : ownLine(parent);
  });
  const [label = ""] = labels;
  return labels.length > 1 && readsAsLabel(label) && labels.every((other) => other === label) ? label : undefined;
}

/** Brackets round every text are taken off, and so is a `Label:` that all start with. */
function textColumn(slot: Slot, read: (element: Element) => string): Column {
  // A dash that stands for nothing is still what a selector reads there.
  const texts = columnOf("text", slot, (element) => (read(element) === "" ? undefined : new Mark(element, read(element))));
  const values = valuesOf(texts);
  const cut = (from: number, to?: number): Column =>
    columnOf("text", slot, (element) => textMark(element, read(element).slice(from, to).trim()));
  const label = /^\p{L}[^:：]{0,30}(?:: |：)/u.exec(values[0] ?? "")?.[0];
  if (label && values.length > 1 && values.every((value) => value.startsWith(label))) return { ...cut(label.length), label };
  if (values.every((value) => /^\(.*\)$/.test(value) && typeOf(value) !== "count")) return cut(1, -1);
  return { ...texts, label: labelBefore(firstMarks(texts).map(({ element }) => element)) };
}

/** The text of elements that hold nothing else. Where it is cut short, or says "2 days ago", an attribute may have it whole. */
function leafColumns(slot: Slot): Column[] {
  const elements = [...slot.values()];
  const inAttribute = (name: string): Column[] =>
    elements.every((element) => attribute(element, name)) ? [columnOf("text", slot, (element) => attributeMark(element, name))] : [];
  const [uncut] = elements.some((element) => /(?:\.\.\.|…)$/.test(lineOf(element))) ? inAttribute("title") : [];
  const lacksYear = elements.some((element) => element.tag === "time" && !/\d{4}/.test(lineOf(element)));
  const exact = lacksYear ? inAttribute("datetime").map((column) => ({ ...column, label: "datetime" })) : [];
  return [uncut ?? textColumn(slot, shownLine), ...exact];
}

/** The first link in each element, if most have one. */
function linksWithin(slot: Slot): Column[] {
  const linksIn = (element: Element): Mark[] =>
    [element, ...descendants(element)].flatMap((inner) => (inner.tag === "a" && addressMark(inner, "href")) || []);
  const links = columnOf("link", slot, (element) => ranked(linksIn(element), (mark) => Number(hasText(mark.element)))[0]);
  return links.marks.size >= 0.6 * [...slot.values()].filter(hasText).length ? [links] : [];
}

/** What elements say in attributes alone: a link, a picture, microdata, or a rating drawn as stars. */
function attributeColumns(slot: Slot): Column[] {
  const elements = [...slot.values()];
  const isSilentProperty = (element: Element): boolean => attribute(element, "itemprop") !== undefined && !hasText(element);
  const columns = [
    columnOf("link", slot, (element) => (element.tag === "a" ? addressMark(element, "href") : undefined)),
    columnOf("image", slot, imageMark),
    columnOf("text", slot, (element) => (isSilentProperty(element) ? attributeMark(element, "content") : undefined)),
  ];
  const isDrawn = elements.every((element) => sizeOf(element) > MAX_TAG || !/\d/.test(lineOf(element)));
  if (isDrawn) columns.push({ ...columnOf("text", slot, ratingMark), label: "rating" });
  return columns.filter(({ marks }) => marks.size > 0);
}

function seriesColumns(series: Series, context: Context): Column[] {
  // A named part that few records have may be the variant of a column that the others fill.
  if (series.size < MIN_FILL * context.records && [...series.values()].flat().every(isBare)) return [];
  if (!isValueList(series)) return positionsIn(series).flatMap((slot) => columnsAt(slot, context));
  return [columnOf("list", series, (items) => items.flatMap((item) => textMark(item) ?? []))];
}

function columnsAt(slot: Slot, context: Context, isRoot = false): Column[] {
  const filled = [...slot.values()].filter(hasText);
  const series = alignChildren(slot, context.skips);
  const attributes = attributeColumns(slot);
  const parts = (): Column[] => [...attributes, ...series.flatMap((child) => seriesColumns(child, context))];
  const children = series.filter((child) => [...child.values()].flat().some(hasText));
  const hasOwnText = filled.some((element) => isWorded(ownLine(element)) && !context.apart.has(outermost(element)));
  const isOpened = filled.some((element) => context.opened.has(element));
  if (children.length === 0 && !isOpened) {
    return filled.some((element) => ownSize(element) > 0) ? [...leafColumns(slot), ...parts()] : parts();
  }
  const reading = isOpened || (isRoot && filled[0]?.tag !== "a") ? "own" : readingOf(filled, children);
  if (reading === "whole") return [textColumn(slot, lineOf), ...(attributes.length > 0 ? attributes : linksWithin(slot))];
  return reading === "own" && hasOwnText ? [textColumn(slot, ownLine), ...parts()] : parts();
}

/** A record on sale has other markup than the rest, so prices are found by what they are. A table's columns name their own. */
function priceColumns(spans: readonly Element[]): Column[] {
  const offers = spans.map((span) => offerAmong(descendants(span)));
  // Of two amounts that nothing tells apart, the price is the one that every record has.
  const places = groupBy(
    offers.flatMap(({ current }) => [...new Set(current.map(({ element }) => kindOf(element)))]),
    (kind) => kind,
  );
  const prices = offers.map((offer) => pricesOf(offer, ({ element }) => places.get(kindOf(element))?.length ?? 0));
  const price = { ...columnOf("text", prices.entries(), (found) => found.price), label: "price" };
  const old = { ...columnOf("text", prices.entries(), (found) => found.oldPrice), label: "old price" };
  const isTable = spans.some((span) => firstOf(span).tag === "tr");
  return price.marks.size >= spans.length / 2 && (old.marks.size > 0 || !isTable) ? [price, old] : [];
}

/** Values that have the same label in many records, wherever in the record it stands. */
function labelledColumns(spans: readonly Element[], isRead: (element: Element) => boolean): { columns: Column[]; labels: Element[] } {
  const values = spans.flatMap((span, record) =>
    labelledValuesIn(span).flatMap((value) =>
      isHidden(value.element) || (isCell(value.labelElement) && value.labelElement === value.element) ? [] : { ...value, record },
    ),
  );
  const byLabel = groupBy(values, ({ label }) => label);
  // Any two texts side by side look like a label and its value. They are so if the same few labels recur.
  const isPaired = ({ labelElement, element }: LabelledValue): boolean =>
    labelElement !== element && labelElement.parent === element.parent && !isMarkedLabel(labelElement);
  const paired = values.filter(isPaired);
  const arePairsLabelled = share(paired, ({ label }) => (byLabel.get(label)?.length ?? 0) >= spans.length / 2) > 0.7;
  const common = [...byLabel]
    .filter(([, group]) => arePairsLabelled || !group.some(isPaired))
    .map(([label, group]) => ({ label, cells: new Map(group.toReversed().map((value) => [value.record, value])) }))
    .filter(({ cells }) => cells.size >= Math.max(2, 0.35 * spans.length));
  const columns = common.flatMap(({ label, cells }) => {
    const unread = [...cells].filter(([, { element }]) => !isRead(element)).reverse();
    const apart = unread.filter(([, { element, labelElement }]) => element !== labelElement.parent);
    const links = linksWithin(new Map(apart.map(([record, { element }]) => [record, element])));
    return [columnOf("text", unread, ({ element, text }) => textMark(element, text)), ...links].map((column) => ({ ...column, label }));
  });
  return { columns, labels: common.flatMap(({ cells }) => [...cells.values()].map(({ labelElement }) => labelElement)) };
}

function isControl(element: Element): boolean {
  if (sizeOf(element) > MAX_TAG) return false;
  return element.tag === "button" ? !/\d/.test(lineOf(element)) : element.tag === "a" && means(lineOf(element), "control");
}

function allColumns(roots: readonly Element[]): Column[] {
  // A record's own values end where a record within it, such as a reply, begins.
  const spans = roots.map((root, at) => ({ ...root, end: Math.min(root.end, (roots[at + 1]?.index ?? Infinity) + 1) }));
  const prices = priceColumns(spans);
  const priced = new Set(prices.flatMap(firstMarks).map(({ element }) => outermost(element)));
  const { columns: labelled, labels } = labelledColumns(spans, (element) => priced.has(outermost(element)));
  const read = [...labels, ...labelled.flatMap(firstMarks).map(({ element }) => element)];
  const apart = new Set([...priced, ...read.map((element) => outermost(element))]);
  const opened = new Set([...apart].flatMap(ancestors));
  const records = new Set(roots);
  const isApart = (element: Element): boolean => apart.has(outermost(element)) && !opened.has(element);
  const skips = (element: Element): boolean => isApart(element) || records.has(element) || isHidden(element) || isControl(element);
  return [...prices, ...labelled, ...columnsAt(new Map(roots.entries()), { records: roots.length, skips, opened, apart }, true)];
}

/** Joins the columns that elements of one name fill in different records, under different wrappers. */
function joinVariants(columns: readonly Column[]): Column[] {
  const nameOf = (column: Column): string | Column => {
    const element = firstMarks(column)[0]?.element;
    const name = element && withWrappers(element).slice(0, 2).flatMap(roleNames)[0];
    return name === undefined && column.reads !== "image" ? column : `${column.reads} ${column.label} ${name}`;
  };
  return [...groupBy(columns, nameOf).values()].flatMap((variants) => {
    const joined: Column[] = [];
    for (const column of ranked(variants, ({ marks }) => marks.size)) {
      const at = joined.findIndex(({ marks }) => [...column.marks.keys()].every((record) => !marks.has(record)));
      const marks = new Map([...(joined[at]?.marks ?? []), ...column.marks].sort(([a], [b]) => a - b));
      joined[at < 0 ? joined.length : at] = { ...column, marks };
    }
    return joined;
  });
}

/** A table's cell is data even when all rows agree. Elsewhere such a text is a label or a button, unless few records have it. */
function informs(column: Column, records: number): boolean {
  const values = valuesOf(column);
  const [first] = firstMarks(column);
  if (!first || !values.some(isWorded) || (values.length < MIN_FILL * records && column.label !== "old price")) return false;
  // A text that few records have, and that neither a label nor a class names, is an accident of their content.
  if (
    values.length < 0.25 * records &&
    column.label === undefined &&
    withWrappers(first.element).every((above) => isBare(above) && !isCell(above))
  ) {
    return false;
  }
  if (new Set(values).size > 1) return true;
  const around = [first.element, ...descendants(outermost(first.element)), outermost(first.element)];
  const isLink = around.some(({ tag }) => tag === "a" || tag === "button");
  const isData = around.some(isCell) || values.length <= 0.7 * records || /\d/.test(String(first.value));
  return column.reads === "text" && (column.label !== undefined || (isData && !isLink));
}

function agreement(column: Column, other: Column): number {
  return share([...column.marks], ([record, [mark]]) => other.marks.get(record)?.[0]?.value === mark?.value);
}

/** The columns of some records that say something, each once, in page order. */
export function columnsOf(roots: readonly Element[]): Column[] {
  const all = joinVariants(allColumns(roots)).filter((column) => informs(column, roots.length));
  const kept: Column[] = [];
  for (const column of ranked(all, ({ marks }) => marks.size)) {
    const isCopy = kept.some((other) => (other.reads === "list") === (column.reads === "list") && agreement(column, other) >= 0.9);
    if (!isCopy && kept.length < MAX_COLUMNS) kept.push(column);
  }
  const startOf = ({ marks }: Column): number =>
    commonest([...marks].slice(0, 20).map(([record, [mark]]) => (mark?.element.index ?? 0) - (roots[record]?.index ?? 0))) ?? 0;
  return ranked(kept, (column) => -startOf(column));
}
