import type { Element, Page } from "../dom/tree.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import type { Program } from "../runtime/program.ts";
import type { Reading } from "../runtime/reading.ts";
import { traceOn } from "../runtime/trace.ts";
import { allOps, isSpecial } from "../schema/tree.ts";

/** What a schema reads on a page before any change. The changes keep all of it, apart from what they drop on purpose. */
export interface Truth {
  readonly page: Page;
  /** By path, the readings of each field that has a value somewhere on the page. */
  readonly fields: ReadonlyMap<string, readonly Reading[]>;
  /** For each element that is read, as a value or as a record, its readings. */
  readonly readers: ReadonlyMap<Element, readonly Reading[]>;
  /** Whether an element is a value or lies in one, so that its text must stay as it is. */
  isInValue(element: Element): boolean;
  /** Whether it lies in a value that is read as HTML, so that nothing about it may change. */
  isInHtmlValue(element: Element): boolean;
  /** Whether one of its attributes is a value. */
  isData(element: Element, attribute: string): boolean;
  /** How many elements that are read it holds, itself included. */
  countRead(element: Element): number;
}

/** The elements that a field read, in page order. */
export function goalsOf(readings: readonly Reading[]): Element[] {
  return [...new Set(readings.flatMap(({ elements }) => elements))].sort((a, b) => a.index - b.index);
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  (lists.get(key) ?? lists.set(key, []).get(key)!).push(value);
}

/** What a field takes from its elements. */
interface Use {
  readonly isValue: boolean;
  readonly text: boolean;
  readonly html: boolean;
  readonly attributes: readonly string[];
}

function usesOf(program: Program, struct?: string): Map<string, Use> {
  return new Map(
    program.fields(struct).map(({ path, field, nests, struct: owner }) => {
      // A table's `@value` and an `@init` do part of a field's reading for it.
      const shared = program.struct(owner).fields.filter((other) => isSpecial(other) && !nests);
      const ops = allOps([...(field?.ops ?? []), ...shared.flatMap((other) => other.ops)]);
      const has = (wanted: string): boolean => ops.some(({ name }) => name === wanted);
      const attributes = ops.flatMap(({ name, args }) => (name === "attr" ? args.map((arg) => String(arg).toLowerCase()) : []));
      return [path, { isValue: !nests, text: has("text") || has("raw"), html: has("raw"), attributes }];
    }),
  );
}

/** A test for the elements that pass `test`, and for all that lies inside them. */
function within(page: Page, test: (element: Element) => boolean): (element: Element) => boolean {
  const flags: boolean[] = [];
  for (const element of page.elements) flags.push(flags[element.parent!.index] === true || test(element));
  return ({ index }) => flags[index] === true;
}

export function truthOn(page: Page, program: Program, struct?: string): Truth {
  const uses = usesOf(program, struct);
  const readings = [...traceOn(page, program, struct).readings];
  const readers = new Map<Element, Reading[]>();
  for (const reading of readings.flatMap(([, all]) => all)) for (const element of reading.elements) append(readers, element, reading);
  const isUsed = (element: Element, test: (use: Use) => boolean): boolean =>
    readers.get(element)?.some(({ path }) => test(uses.get(path)!)) ?? false;
  const readBefore = [0];
  for (const element of page.elements) readBefore.push(readBefore.at(-1)! + Number(readers.has(element)));
  return {
    page,
    fields: new Map(readings.filter(([path, all]) => uses.get(path)!.isValue && all.some(({ value }) => !isEmptyValue(value)))),
    readers,
    isInValue: within(page, (element) => isUsed(element, ({ text }) => text)),
    isInHtmlValue: within(page, (element) => isUsed(element, ({ html }) => html)),
    isData: (element, name) => isUsed(element, ({ attributes }) => attributes.includes(name)),
    countRead: ({ index, end }) => readBefore[end]! - readBefore[Math.max(index, 0)]!,
  };
}
