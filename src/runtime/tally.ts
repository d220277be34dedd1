import { sum } from "../common/collections.ts";
import { hash } from "../common/hash.ts";
import type { FieldPath } from "../schema/outline.ts";
import { shapeOf, type Shape } from "../schema/shape.ts";
import { isList, type Json, type Literal } from "../schema/tree.ts";
import { isEmptyValue } from "./empty.ts";
import type { Reading } from "./reading.ts";

export interface OddValue {
  readonly page: string;
  readonly value: Literal;
}

const SHOWN_VALUES = 3;
/** With no example to go by, a shape is the field's own when this share of its values has it. */
const USUAL_SHARE = 0.8;
/** Fewer values than this may all be equal, or equal another field's, by chance. */
const LEAST_VALUES = 3;

/** What has been seen of one field. Its size does not grow with the pages. */
export class Tally {
  readonly field: FieldPath;
  readonly counts = { matched: 0, readings: 0, empty: 0, values: 0, fallbacks: 0, laterLinks: 0, failures: 0 };
  /** The shapes that the schema and the examples give the field. */
  readonly expected = new Set<Shape>();
  /** The first page on which the field failed. */
  failedOn: string | undefined;
  /** Whether it has given two different values. */
  varies = false;
  #first: Json | undefined;
  /** A hash of all its values in order, which a copy of the field shares. */
  #digest = 0;
  #lastMatched = 0;
  readonly #shapes = new Map<Shape, { count: number; values: OddValue[] }>();

  constructor(field: FieldPath) {
    this.field = field;
    const shape = field.field?.props?.shape;
    if (shape) this.expected.add(shape as Shape);
  }

  add({ value, link = 0, caught }: Reading, page: string, pageNumber: number): void {
    const { counts } = this;
    counts.readings++;
    counts.fallbacks += Number(caught);
    counts.laterLinks += Number(link > 0);
    if (value === undefined) {
      counts.failures++;
      this.failedOn ??= page;
    } else if (typeof value !== "boolean" && (caught || this.#isEmpty(value))) counts.empty++;
    else {
      counts.matched += Number(this.#lastMatched !== pageNumber);
      counts.values += isList(value) ? value.length : 1;
      this.#lastMatched = pageNumber;
      if (!this.field.nests && typeof value !== "boolean") this.#addValue(value, page);
    }
  }

  /** A list of records that are all blank still has records. */
  #isEmpty(value: Json): boolean {
    return this.field.nests && isList(value) ? value.length === 0 : isEmptyValue(value);
  }

  #addValue(value: Json, page: string): void {
    const text = JSON.stringify(value);
    this.#first ??= value;
    this.varies ||= text !== JSON.stringify(this.#first);
    this.#digest = hash(`${this.counts.readings} ${text}`, this.#digest);
    for (const item of isList(value) ? value : [value]) {
      if (typeof item === "object" || isEmptyValue(item)) continue;
      const shape = shapeOf(item);
      const seen = this.#shapes.get(shape) ?? { count: 0, values: [] };
      this.#shapes.set(shape, seen);
      if (seen.count++ < SHOWN_VALUES) seen.values.push({ page, value: item });
    }
  }

  get #hasEnoughValues(): boolean {
    return this.counts.readings - this.counts.empty - this.counts.failures >= LEAST_VALUES;
  }

  /** The one value that the field gives in every record of every page, if it does. */
  get constant(): Json | undefined {
    return this.#hasEnoughValues && !this.varies && this.counts.empty === 0 ? this.#first : undefined;
  }

  isCopyOf(other: Tally): boolean {
    return this.#hasEnoughValues && this.varies && this.#digest === other.#digest;
  }

  /** How many of its values have each shape. */
  get shapes(): Partial<Record<Shape, number>> {
    return Object.fromEntries(Array.from(this.#shapes, ([shape, { count }]) => [shape, count]));
  }

  /** The shapes that the field should have, and its values that have another. */
  oddities(): { odd: number; oddValues: OddValue[]; total: number; usual: Shape[] } {
    const seen = [...this.#shapes];
    const total = sum(seen, ([, { count }]) => count);
    const common = seen.filter(([shape, { count }]) => shape !== "text" && count >= USUAL_SHARE * total).map(([shape]) => shape);
    const usual = this.expected.size > 0 ? [...this.expected] : common;
    const others = seen.filter(([shape]) => usual.length > 0 && !usual.includes(shape)).map(([, each]) => each);
    const oddValues = others.flatMap(({ values }) => values).slice(0, SHOWN_VALUES);
    return { odd: sum(others, ({ count }) => count), oddValues, total, usual };
  }
}
