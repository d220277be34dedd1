import { isCell } from "../dom/table.ts";
import { isBlock, normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, descendants, type Element } from "../dom/tree.ts";
import { Mark } from "../values/mark.ts";
import { lineOf, ownSize, sizeOf } from "./content.ts";
import { factsIn } from "./facts.ts";
import { nthOf, placesIn, type Series, type Slot } from "./slots.ts";
import { commonest, groupBy, share, sum } from "./tally.ts";
import { addressMark, attributeMark, imageMark, isWorded, textMark, typeOf } from "./values.ts";
import { signatureOf, wordsOf } from "./words.ts";

export interface Column {
  readonly reads: "text" | "link" | "image" | "list";
  /** By record number. Only a list has more than one mark in a record. */
  readonly marks: ReadonlyMap<number, readonly Mark[]>;
  readonly label?: string;
}

interface Context {
  readonly records: number;
  /** Labels and their values, which are read apart from the rest. */
  readonly taken: ReadonlySet<Element>;
  /** Elements whose own text is read after labels. */
  readonly labelled: ReadonlySet<Element>;
}

/** A slot that fewer records fill is an accident of their content. */
const MIN_FILL = 0.1;
const EMPHASIS = /^(b|i|u|em|strong|mark|sup|sub|font|code|span)$/;

function column(reads: Column["reads"], slot: Slot, read: (element: Element) => Mark | undefined): Column {
  const marks = new Map<number, Mark[]>();
  for (const [record, element] of slot) {
    const mark = read(element);
    if (mark) marks.set(record, [mark]);
  }
  return { reads, marks };
}

export function valuesOf({ marks }: Column): string[] {
  return [...marks.values()].map((cell) => cell.map(({ value }) => value).join("\n"));
}

/** Takes off a `Label:` that every value starts with, and keeps it as the column's name. */
function withoutLabel(texts: Column): Column {
  const values = valuesOf(texts);
  const label = /^\p{L}[^:：]{0,30}[:：] ?(?!\/\/)/u.exec(values[0] ?? "")?.[0];
  if (!label || values.length < 2 || !values.every((value) => value.startsWith(label) && value !== label)) return texts;
  return { ...texts, label, marks: new Map([...texts.marks].map(([record, [mark]]) => [record, [new Mark(mark!.element, `${mark!.value}`.slice(label.length))]])) };
}

function textColumn(slot: Slot): Column {
  return withoutLabel(column("text", slot, (element) => textMark(element)));
}

function ownLine(element: Element): string {
  return normalizeSpace(ownText(element)).replace(/^[|·•»–—,:-]+ | [|·•»–—,-]+$/g, "");
}

/** The first link in each element, if most have one. */
function linksWithin(slot: Slot): Column[] {
  const links = column("link", slot, (element) => [element, ...descendants(element)].map((inner) => (inner.tag === "a" ? addressMark(inner, "href") : undefined)).find(Boolean));
  return links.marks.size >= 0.6 * [...slot.values()].filter((element) => sizeOf(element) > 0).length ? [links] : [];
}

/** What an element says in attributes alone: a link, a picture, microdata, or a rating drawn as stars. */
function attributeColumns(slot: Slot): Column[] {
  const [first] = slot.values();
  if (first!.tag === "a") return [column("link", slot, (element) => addressMark(element, "href"))];
  if (first!.tag === "img") return [column("image", slot, imageMark)];
  if (attribute(first!, "itemprop") && sizeOf(first!) === 0) return [column("text", slot, (element) => attributeMark(element, "content"))];
  if (!wordsOf(first!).some((word) => /^(rating|stars?)$/.test(word)) || /\d/.test(lineOf(first!))) return [];
  const name = first!.attrs.find(({ name, value }) => /^(aria-label|title|data-(rating|score|value|stars))$/.test(name) && /\d/.test(value))?.name;
  return name ? [column("text", slot, (element) => attributeMark(element, name))] : [];
}

function seriesColumns(series: Series, context: Context): Column[] {
  const items = [...series.values()].flat();
  if (series.size < MIN_FILL * context.records) return [];
  const isList = items[0]!.tag === "li" || (share(items, (item) => sizeOf(item) > 0 && sizeOf(item) < 40 && item.end - item.index <= 2) > 0.9 && signatureOf(items[0]!) !== items[0]!.tag);
  if (!isList) return columnsAt(nthOf(series, 0), context);
  return [{ reads: "list", marks: new Map([...series].map(([record, elements]) => [record, elements.flatMap((element) => textMark(element) ?? [])] as const).filter(([, marks]) => marks.length > 0)) }];
}

function varies(texts: readonly string[]): boolean {
  return new Set(texts.filter(isWorded)).size > 1;
}

/** Whether a child slot is a value of its own, not a word that is stressed or linked within a sentence. */
function standsApart(child: Slot, filled: number): boolean {
  const elements = [...child.values()].filter((element) => sizeOf(element) > 0);
  const [first] = elements;
  if (!first) return false;
  if (wordsOf(first).some((word) => /^(badge|flag|tag|pill)$/.test(word))) return true;
  return elements.length >= 0.8 * filled && !(EMPHASIS.test(signatureOf(first)) && !elements.every(isAtEdge));
}

function isAtEdge(element: Element): boolean {
  const siblings = element.parent!.children.filter((node) => (node.type === "element" ? sizeOf(node) > 0 : node.type === "text" && isWorded(node.data)));
  return siblings[0] === element || siblings.at(-1) === element;
}

function columnsAt(slot: Slot, context: Context, isRoot = false): Column[] {
  if (slot.size < MIN_FILL * context.records) return [];
  const filled = [...slot.values()].filter((element) => sizeOf(element) > 0);
  const { slots, series } = placesIn(slot, (element) => context.taken.has(element));
  const parts = (): Column[] => [...slots.flatMap((child) => columnsAt(child, context)), ...series.flatMap((child) => seriesColumns(child, context))];
  const attributes = attributeColumns(slot);
  const whole = (): Column[] => [textColumn(slot), ...(attributes.length > 0 ? attributes : linksWithin(slot))];
  if (filled.length === 0 || filled.some((element) => context.labelled.has(element))) return [...attributes, ...parts()];

  const texted = slots.filter((child) => [...child.values()].some((element) => sizeOf(element) > 0));
  if (texted.length + series.length === 0) return [...(filled.some((element) => ownSize(element) > 0) ? [textColumn(slot)] : []), ...attributes, ...parts()];
  if (share(filled, (element) => typeOf(lineOf(element)) === "price") > 0.9) return whole();
  const own = filled.map(ownLine);
  if (varies(own) || (share(own, isWorded) > 0 && share(own, isWorded) < 0.9)) {
    const apart = series.length === 0 && share(own, isWorded) > 0.8 && texted.every((child) => standsApart(child, filled.length));
    if (apart || isRoot) return [withoutLabel(column("text", slot, (element) => textMark(element, ownLine(element)))), ...attributes, ...parts()];
    return whole();
  }
  const loose = sum(series.flatMap((child) => [...child.values()].flat()).filter((element) => isProse(element)), sizeOf);
  if (!isRoot && loose > 0.5 * sum(filled, sizeOf)) return whole();
  const steady = texted.filter((child) => child.size >= 0.9 * filled.length);
  if (isCell(filled[0]!) && (steady.length === 0 || (steady.length === 1 && steady[0]!.size < filled.length)) && filled[0]!.end - filled[0]!.index < 12) return whole();
  return [...attributes, ...parts()];
}

function isProse(element: Element): boolean {
  return signatureOf(element) === element.tag ? element.tag !== "li" && !descendants(element).some(isBlock) : element.tag === "p";
}

function startOf({ marks }: Column, roots: readonly Element[]): number {
  return commonest([...marks].slice(0, 20).map(([record, [mark]]) => mark!.element.index - roots[record]!.index)) ?? 0;
}

/** Every column of some records, in page order. Many say nothing, or the same as another. */
export function columnsOf(roots: readonly Element[]): Column[] {
  const facts = roots.flatMap((root, record) => factsIn(root).map((fact) => ({ ...fact, record })));
  const common = [...groupBy(facts, ({ label }) => label).values()].filter((group) => new Set(group.map(({ record }) => record)).size >= Math.max(2, 0.3 * roots.length));
  const labelled = new Set(common.flat().flatMap(({ labelElement, mark }) => (mark.element === labelElement.parent ? [mark.element] : [])));
  const taken = new Set(common.flat().flatMap(({ labelElement, mark }) => (labelled.has(mark.element) ? [labelElement] : [labelElement, mark.element])));
  const fromFacts = common.flatMap((group): Column[] => {
    const firsts = [...groupBy(group, ({ record }) => record)].map(([record, [fact]]) => [record, fact!.mark] as const);
    const links = linksWithin(new Map(firsts.flatMap(([record, { element }]) => (labelled.has(element) ? [] : [[record, element] as const]))));
    return [{ reads: "text" as const, marks: new Map(firsts.map(([record, mark]) => [record, [mark]])) }, ...links].map((found) => ({ ...found, label: group[0]!.label }));
  });
  const columns = [...fromFacts, ...columnsAt(new Map(roots.entries()), { records: roots.length, taken, labelled }, true)].filter(({ marks }) => marks.size > 0);
  const starts = new Map(columns.map((found) => [found, startOf(found, roots)]));
  return columns.sort((a, b) => starts.get(a)! - starts.get(b)!);
}
