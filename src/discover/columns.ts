import { commonest, groupBy, ranked, share } from "../common/collections.ts";
import { attribute, descendants, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";
import { columnOf, firstMarks, valuesOf, type Column } from "./column.ts";
import { hasText, lineOf, ownLine, ownSize, sizeOf, withWrappers } from "./content.ts";
import { factsIn, readsAsLabel } from "./facts.ts";
import { shownLine } from "./frame.ts";
import { isBare, signatureOf } from "./markup.ts";
import { salePrices } from "./prices.ts";
import { readingOf } from "./reading.ts";
import { nthOf, placesIn, type Series, type Slot } from "./slots.ts";
import { addressMark, attributeMark, backgroundMark, imageMark, ratingMark, textMark, typeOf } from "./values.ts";

interface Context {
  readonly records: number;
  /** What is read apart from the rest: labels, their values, sale prices, and records within records. */
  readonly taken: ReadonlySet<Element>;
  /** The parents of those, whose whole text would say it all again. */
  readonly opened: ReadonlySet<Element | undefined>;
}

/** A place that fewer records fill is an accident of their content. */
const MIN_FILL = 0.1;

/** The label that stands alone before the value in every record. */
function labelBefore(elements: readonly Element[]): string | undefined {
  const labels = elements
    .map((element) => withWrappers(element).at(-1)!)
    .map(({ previous, next }) => (previous && !previous.previous && !next ? previous : undefined));
  const [first] = labels;
  if (!first || !readsAsLabel(first) || labels.length < 2) return undefined;
  return labels.every((label) => label && lineOf(label) === lineOf(first)) ? lineOf(first) : undefined;
}

/** A `Label:` that every text starts with is taken off, and names the column. */
function textColumn(slot: Slot, read: (element: Element) => string = lineOf): Column {
  // A dash that stands for nothing is still what a selector reads there.
  const texts = columnOf("text", slot, (element) => (read(element) === "" ? undefined : new Mark(element, read(element))));
  const values = valuesOf(texts);
  const label = /^\p{L}[^:：]{0,30}(?:: |：)/u.exec(values[0] ?? "")?.[0];
  if (!label || values.length < 2 || !values.every((value) => value.startsWith(label))) {
    return { ...texts, label: labelBefore(firstMarks(texts).map(({ element }) => element)) };
  }
  return { ...columnOf("text", slot, (element) => textMark(element, read(element).slice(label.length))), label };
}

/** The text of elements that hold nothing else; where it is cut short or says "2 days ago", the attribute that has it whole. */
function leafColumn(slot: Slot): Column {
  const elements = [...slot.values()];
  const isCut = elements.some((element) => /(\.\.\.|…)$/.test(lineOf(element)));
  const isVague = elements[0]!.tag === "time" && share(elements, (element) => typeOf(lineOf(element)) === "date") < 0.5;
  const name = isCut ? "title" : "datetime";
  if (!(isCut || isVague) || !elements.every((element) => attribute(element, name))) return textColumn(slot, shownLine);
  return columnOf("text", slot, (element) => attributeMark(element, name));
}

/** The first link in each element, if most have one. */
function linksWithin(slot: Slot): Column[] {
  const linksIn = (element: Element): Mark[] =>
    [element, ...descendants(element)].flatMap((inner) => (inner.tag === "a" ? (addressMark(inner, "href") ?? []) : []));
  const links = columnOf("link", slot, (element) => ranked(linksIn(element), (mark) => Number(hasText(mark.element)))[0]);
  return links.marks.size >= 0.6 * [...slot.values()].filter(hasText).length ? [links] : [];
}

/** What elements say in attributes alone: a link, a picture, microdata, or a rating drawn as stars. */
function attributeColumns(slot: Slot): Column[] {
  const first = [...slot.values()][0]!;
  if (first.tag === "a") return [columnOf("link", slot, (element) => addressMark(element, "href"))];
  if (first.tag === "img") return [columnOf("image", slot, imageMark)];
  if ([...slot.values()].some(backgroundMark)) return [columnOf("image", slot, backgroundMark)];
  if (attribute(first, "itemprop") && attribute(first, "content") && !hasText(first)) {
    return [columnOf("text", slot, (element) => attributeMark(element, "content"))];
  }
  return ratingMark(first) && !/\d/.test(lineOf(first)) ? [{ ...columnOf("text", slot, ratingMark), label: "rating" }] : [];
}

/** Tags and bullet points are a list within the record. Of anything else that repeats, the first speaks for all. */
function seriesColumns(series: Series, context: Context): Column[] {
  const items = [...series.values()].flat();
  const isTag = (item: Element): boolean =>
    hasText(item) && sizeOf(item) < 40 && item.end - item.index <= 2 && (!isBare(item) || /tags/.test(signatureOf(item.parent!)));
  if (items[0]!.tag !== "li" && share(items, isTag) < 0.9) return columnsAt(nthOf(series, 0), context);
  const marks = new Map(
    [...series]
      .map(([record, elements]) => [record, elements.flatMap((element) => textMark(element) ?? [])] as const)
      .filter(([, found]) => found.length > 0),
  );
  return marks.size < MIN_FILL * context.records ? [] : [{ reads: "list", marks }];
}

function columnsAt(slot: Slot, context: Context, isRoot = false): Column[] {
  if (slot.size < MIN_FILL * context.records) return [];
  const filled = [...slot.values()].filter(hasText);
  const { slots, series } = placesIn(slot, (element) => context.taken.has(element));
  const attributes = attributeColumns(slot);
  const parts = (): Column[] => [
    ...attributes,
    ...slots.flatMap((child) => columnsAt(child, context)),
    ...series.flatMap((child) => seriesColumns(child, context)),
  ];
  if (filled.length === 0 || filled.some((element) => context.opened.has(element))) return parts();
  const children = slots.filter((child) => [...child.values()].some(hasText));
  if (children.length + series.length === 0) {
    return filled.some((element) => ownSize(element) > 0) ? [leafColumn(slot), ...parts()] : parts();
  }
  const reading = readingOf(filled, children, series);
  if (reading === "parts") return parts();
  if (reading === "own" || (isRoot && filled[0]!.tag !== "a")) return [textColumn(slot, ownLine), ...parts()];
  return [textColumn(slot), ...(attributes.length > 0 ? attributes : linksWithin(slot))];
}

/** Values that follow the same label in many records, wherever in the record it stands. */
function labelledColumns(roots: readonly Element[]): { columns: Column[]; labels: Element[] } {
  const facts = roots.flatMap((root, record) => factsIn(root).map((fact) => ({ ...fact, record })));
  const common = [...groupBy(facts, ({ label }) => label).values()]
    .map((group) => [...groupBy(group, ({ record }) => record).values()].map(([first]) => first!))
    .filter(({ length }) => length >= Math.max(2, 0.3 * roots.length));
  const columns = common.flatMap((group) => {
    const texts: Column = { reads: "text", marks: new Map(group.map(({ record, mark }) => [record, [mark]])) };
    const holders = new Map(
      group.filter(({ mark, labelElement }) => mark.element !== labelElement.parent).map(({ record, mark }) => [record, mark.element]),
    );
    return [texts, ...linksWithin(holders)].map((column) => ({ ...column, label: group[0]!.label }));
  });
  return { columns, labels: common.flat().map(({ labelElement }) => labelElement) };
}

/** Every column of some records, in page order. Many say nothing, or the same as another. */
export function columnsOf(roots: readonly Element[]): Column[] {
  // A record's own values end where a record within it, such as a reply, begins.
  const spans = roots.map((root, at) => ({ ...root, end: Math.min(root.end, (roots[at + 1]?.index ?? Infinity) + 1) }));
  const prices = Object.entries(salePrices(spans) ?? {}).map(([label, marks]): Column => ({ reads: "text", marks, label }));
  const { columns: labelled, labels } = labelledColumns(spans);
  const values = [...prices, ...labelled].flatMap(firstMarks).map(({ element }) => element);
  const apart = [...labels, ...values].map((element) => withWrappers(element).at(-1)!);
  const opened = new Set(apart.map(({ parent }) => parent));
  const taken = new Set([
    ...roots,
    ...apart.filter((element) => !opened.has(element)).flatMap((element) => [element, ...descendants(element)]),
  ]);
  const placed = columnsAt(new Map(roots.entries()), { records: roots.length, taken, opened }, true);
  const startOf = ({ marks }: Column): number =>
    commonest([...marks].slice(0, 20).map(([record, [mark]]) => mark!.element.index - roots[record]!.index))!;
  const filled = [...prices, ...labelled, ...placed].filter(({ marks }) => marks.size > 0);
  return ranked(filled, (column) => -startOf(column));
}
