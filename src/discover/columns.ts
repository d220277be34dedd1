import { commonest, groupBy, ranked, share } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, attribute, descendants, elementsWithin, type Element } from "../dom/tree.ts";
import { means } from "../lexicon/index.ts";
import { Mark } from "../locate/mark.ts";
import { alignChildren, positionsIn, type Series, type Slot } from "../page/alignment.ts";
import { isHidden } from "../page/boilerplate.ts";
import { hasText, isWorded, lineOf, outermost, ownLine, ownSize, sizeOf, withWrappers } from "../page/content.ts";
import { shownLine } from "../page/headline.ts";
import { isMarkedLabel, labelledValuesIn, type LabelledValue } from "../page/labels.ts";
import { roleNames } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { isBare } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH, SHARE } from "../weights/discovery.ts";
import { distinctValues, fieldOf, marksOf, textsOf, type Field } from "./field.ts";
import { addressMark, attributeMark, imageMark, silentMark, textMark } from "./marks.ts";
import { priceFields } from "./prices.ts";
import { isValueList, leadOf, readingOf } from "./reading.ts";

const MAX_COLUMNS = 20;

/** Brackets round every text are taken off, and so is a `Label:` that all start with. */
function textColumn(slot: Slot, read: (element: Element) => string): Field[] {
  const filled = [...slot].filter(([, element]) => read(element) !== "");
  const texts = filled.map(([, element]) => read(element));
  const cut = (label: string | undefined, from: number, to?: number): Field[] =>
    fieldOf({ kind: "text", label }, filled, (element) => textMark(element, read(element).slice(from, to).trim()));
  const prefix = /^\p{L}[^:：]{0,30}(?:: |：)/u.exec(texts[0] ?? "")?.[0];
  if (prefix && texts.length > 1 && texts.every((text) => text.startsWith(prefix))) return cut(prefix, prefix.length);
  if (texts.every((text) => /^\(.*\)$/.test(text) && typeOf(text) !== "count")) return cut(undefined, 1, -1);
  const lead = filled[1] && leadOf(filled[1][1]);
  const label = lead !== undefined && filled.every(([, element]) => leadOf(element) === lead) ? lead : undefined;
  // A dash that stands for nothing is still what a selector reads there.
  return fieldOf({ kind: "text", label }, filled, (element) => new Mark(element, read(element)));
}

/** The text of elements that hold nothing else. Where it is cut short, or says "2 days ago", an attribute may have it whole. */
function leafColumns(slot: Slot): Field[] {
  const elements = [...slot.values()];
  const inAttribute = (name: string, role?: string): Field[] =>
    elements.every((element) => attribute(element, name)) ? fieldOf({ kind: "text", role }, slot, (own) => attributeMark(own, name)) : [];
  const uncut = elements.some((element) => /(?:\.\.\.|…)$/.test(lineOf(element))) ? inAttribute("title") : [];
  const lacksYear = elements.some((element) => element.tag === "time" && !/\d{4}/.test(lineOf(element)));
  return [...(uncut.length > 0 ? uncut : textColumn(slot, shownLine)), ...(lacksYear ? inAttribute("datetime", "datetime") : [])];
}

function linkMark(element: Element): Mark | undefined {
  return element.tag === "a" ? addressMark(element, "href") : undefined;
}

/** The first link in each element, if most have one. */
function linksWithin(slot: Slot, label?: string): Field[] {
  const linkIn = (element: Element): Mark | undefined =>
    ranked(
      elementsWithin(element).flatMap((inner) => linkMark(inner) ?? []),
      (mark) => Number(hasText(mark.element)),
    )[0];
  const filled = [...slot.values()].filter(hasText);
  return fieldOf({ kind: "link", label }, slot, linkIn).filter(({ marks }) => marks.size > SHARE.half * filled.length);
}

/** What elements say in attributes alone. */
function attributeColumns(slot: Slot): Field[] {
  const showsFigure = [...slot.values()].some((element) => sizeOf(element) <= LENGTH.phrase && /\d/.test(lineOf(element)));
  return [
    ...fieldOf({ kind: "link" }, slot, linkMark),
    ...fieldOf({ kind: "image" }, slot, imageMark),
    ...(showsFigure ? [] : fieldOf({ kind: "text" }, slot, silentMark)),
  ];
}

function isControl(element: Element): boolean {
  if (sizeOf(element) > LENGTH.phrase) return false;
  return element.tag === "button" ? !/\d/.test(lineOf(element)) : element.tag === "a" && means(lineOf(element), "control");
}

/** The columns that the records' elements fall into by their place. `read` are those that were found in another way. */
function alignedColumns(roots: readonly Element[], read: readonly Element[]): Field[] {
  const apart = new Set(read.map((element) => outermost(element)));
  // The whole text of these would say again what was read apart.
  const opened = new Set([...apart].flatMap(ancestors));
  const records = new Set(roots);
  const skips = (element: Element): boolean =>
    (apart.has(outermost(element)) && !opened.has(element)) || records.has(element) || isHidden(element) || isControl(element);

  function inSeries(series: Series): Field[] {
    // A named part that few records have may be the variant of a column that the others fill.
    if (series.size < SHARE.few * roots.length && [...series.values()].flat().every(isBare)) return [];
    if (!isValueList(series)) return positionsIn(series).flatMap(inSlot);
    return fieldOf({ kind: "list" }, series, (items) => items.flatMap((item) => textMark(item) ?? []));
  }

  function inSlot(slot: Slot): Field[] {
    const filled = [...slot.values()].filter(hasText);
    const series = alignChildren(slot, skips);
    const attributes = attributeColumns(slot);
    const parts = (): Field[] => [...attributes, ...series.flatMap(inSeries)];
    const children = series.filter((child) => [...child.values()].flat().some(hasText));
    const isOpened = filled.some((element) => opened.has(element));
    if (children.length === 0 && !isOpened) return [...(filled.some(ownSize) ? leafColumns(slot) : []), ...parts()];
    const isRecord = filled.some((element) => records.has(element) && element.tag !== "a");
    const reading = isOpened || isRecord ? "own" : readingOf(filled, children);
    if (reading === "whole") return [...textColumn(slot, lineOf), ...(attributes.length > 0 ? attributes : linksWithin(slot))];
    const hasOwnText = reading === "own" && filled.some((element) => isWorded(ownLine(element)) && !apart.has(outermost(element)));
    return [...(hasOwnText ? textColumn(slot, ownLine) : []), ...parts()];
  }

  return inSlot(new Map(roots.entries()));
}

/** A record's own values end where the next record begins, which may be within it, as a reply is. */
function precedes(element: Element, next: Element | undefined): boolean {
  return !next || element.index < firstOf(next).index;
}

/** By label, the values that have it in many records, wherever in the record it stands. */
function commonLabels(roots: readonly Element[]): [label: string, values: Map<number, LabelledValue>][] {
  const isShown = ({ element, labelElement }: LabelledValue): boolean =>
    !isHidden(element) && !(isCell(element) && labelElement === element);
  const values = roots.flatMap((root, record) =>
    labelledValuesIn(root).flatMap((value) => (isShown(value) && precedes(value.element, roots[record + 1]) ? { ...value, record } : [])),
  );
  const byLabel = groupBy(values, ({ label }) => label);
  // Any two texts side by side look like a label and its value. They are so if the same few labels recur.
  const isPaired = ({ labelElement, element }: LabelledValue): boolean =>
    labelElement !== element && labelElement.parent === element.parent && !isMarkedLabel(labelElement);
  const recurs = ({ label }: LabelledValue): boolean => (byLabel.get(label)?.length ?? 0) >= SHARE.half * roots.length;
  const arePairsLabelled = share(values.filter(isPaired), recurs) > SHARE.most;
  return [...byLabel].flatMap(([label, group]) => {
    const cells = new Map(group.filter(({ record }, at) => record !== group[at - 1]?.record).map((value) => [value.record, value]));
    const isCommon = cells.size > Math.max(1, SHARE.some * roots.length) && (arePairsLabelled || !group.some(isPaired));
    return isCommon ? [[label, cells]] : [];
  });
}

/** Prices are found by what they are, labelled values by their label, and the rest by their place. */
function allColumns(roots: readonly Element[]): Field[] {
  const [price, old] = priceFields(roots.map((root, at) => descendants(root).filter((inner) => precedes(inner, roots[at + 1]))));
  // A table's columns name their own amounts.
  const isPriced = price && price.marks.size >= SHARE.half * roots.length && (old || roots.every((root) => firstOf(root).tag !== "tr"));
  const prices = isPriced ? [price, old ?? []].flat() : [];
  const priced = new Set(prices.flatMap(marksOf).map(({ element }) => outermost(element)));
  const labels = commonLabels(roots);
  const labelled = labels.flatMap(([label, values]) => {
    const unread = [...values].filter(([, { element }]) => !priced.has(outermost(element)));
    const slot = new Map(
      unread.flatMap(([record, { element, labelElement }]) => (element === labelElement.parent ? [] : [[record, element]])),
    );
    return [...fieldOf({ kind: "text", label }, unread, ({ element, text }) => textMark(element, text)), ...linksWithin(slot, label)];
  });
  const read = labels.flatMap(([, values]) => [...values.values()].flatMap(({ labelElement, element }) => [labelElement, element]));
  return [...prices, ...labelled, ...alignedColumns(roots, [...priced, ...read])];
}

/** Joins the columns that elements of one name fill in different records, under different wrappers. */
function joinVariants(columns: readonly Field[]): Field[] {
  const keyOf = (column: Field): string | Field => {
    const [name] = withWrappers(column.first.element).slice(0, 2).flatMap(roleNames);
    return name === undefined && column.kind !== "image" ? column : `${column.kind} ${column.label ?? column.role} ${name}`;
  };
  return [...groupBy(columns, keyOf).values()].flatMap((variants) => {
    const joined: Field[] = [];
    for (const column of ranked(variants, ({ marks }) => marks.size)) {
      const at = joined.findIndex(({ marks }) => [...column.marks.keys()].every((record) => !marks.has(record)));
      const cells = [...(joined[at]?.marks ?? []), ...column.marks].sort(([a], [b]) => a - b);
      joined.splice(at < 0 ? joined.length : at, 1, ...fieldOf(column, cells, (marks) => marks));
    }
    return joined;
  });
}

/** A table's cell is data even when all rows agree. Elsewhere such a text is a label or a button, unless few records have it. */
function informs(column: Field, records: number): boolean {
  const { element, value, attribute: source } = column.first;
  const fill = column.marks.size / records;
  const isNamed = (column.label ?? column.role ?? (column.kind === "text" ? source : undefined)) !== undefined;
  if (!textsOf(column).some(isWorded) || (fill < SHARE.few && column.role !== "old_price")) return false;
  if (distinctValues(column) > 1) return true;
  const around = elementsWithin(outermost(element));
  const isLink = around.some(({ tag }) => tag === "a" || tag === "button");
  const isData = around.some(isCell) || fill <= SHARE.most || /\d/.test(String(value));
  return column.kind === "text" && (isNamed || (isData && !isLink));
}

function isCopy(column: Field, other: Field): boolean {
  const agreement = share([...column.marks], ([record, [mark]]) => other.marks.get(record)?.[0]?.value === mark?.value);
  return (other.kind === "list") === (column.kind === "list") && agreement >= SHARE.nearlyAll;
}

/** The columns of some records that say something, each once, in page order. */
export function columnsOf(roots: readonly Element[]): Field[] {
  const all = joinVariants(allColumns(roots)).filter((column) => informs(column, roots.length));
  const kept: Field[] = [];
  for (const column of ranked(all, ({ marks }) => marks.size)) {
    if (kept.length < MAX_COLUMNS && !kept.some((other) => isCopy(column, other))) kept.push(column);
  }
  const startOf = ({ marks }: Field): number =>
    commonest([...marks].map(([record, [mark]]) => (mark?.element.index ?? 0) - (roots[record]?.index ?? 0))) ?? 0;
  return ranked(kept, (column) => -startOf(column));
}
