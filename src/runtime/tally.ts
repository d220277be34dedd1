import { sum } from "../common/collections.ts";
import { error, warning, type Diagnostic, type DiagnosticDetails } from "../diagnostics/diagnostic.ts";
import type { FieldPath } from "../schema/outline.ts";
import { shapeOf, type Shape } from "../schema/shape.ts";
import { isList, type Json, type Literal } from "../schema/tree.ts";
import { isEmptyValue } from "./empty.ts";
import type { Reading } from "./reading.ts";
import type { Replayed } from "./replay.ts";

export interface OddValue {
  readonly page: string;
  readonly value: Literal;
}

const SHOWN_VALUES = 3;
const SHOWN_LENGTH = 80;
/** With no example to go by, a shape is the field's own when this share of its values has it. */
const USUAL_SHARE = 0.8;
const SHAPE_NAMES: Readonly<Record<Shape, string>> = { url: "addresses", date: "dates", number: "numbers", text: "plain text" };
const REPAIR = "If the site has changed, selby repair can mend it from the old examples.";

function quote(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
}

/** What has been seen of one field. Its size does not grow with the pages. */
export class Tally {
  readonly counts = { matched: 0, readings: 0, empty: 0, fallbacks: 0, laterLinks: 0, failures: 0 };
  readonly expected = new Set<Shape>();
  mismatch: (Replayed & { page: string }) | undefined;
  readonly field: FieldPath;
  private readonly shapes = new Map<Shape, { count: number; values: OddValue[] }>();
  private lastMatched = 0;
  private failedOn: string | undefined;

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
    } else if (typeof value !== "boolean" && (caught || this.isEmpty(value))) counts.empty++;
    else {
      counts.matched += Number(this.lastMatched !== pageNumber);
      this.lastMatched = pageNumber;
      if (!this.field.nests) for (const item of isList(value) ? value : [value]) this.addShape(item, page);
    }
  }

  /** A list of records that are all blank still has records. */
  private isEmpty(value: Json): boolean {
    return this.field.nests && isList(value) ? value.length === 0 : isEmptyValue(value);
  }

  private addShape(value: Json, page: string): void {
    if (typeof value === "object" || isEmptyValue(value)) return;
    const shape = shapeOf(value);
    const seen = this.shapes.get(shape) ?? this.shapes.set(shape, { count: 0, values: [] }).get(shape)!;
    if (seen.count++ < SHOWN_VALUES) seen.values.push({ page, value });
  }

  private usualShapes(total: number): Shape[] {
    if (this.expected.size > 0) return [...this.expected];
    return [...this.shapes].flatMap(([shape, { count }]) => (shape !== "text" && count >= USUAL_SHARE * total ? shape : []));
  }

  oddities(): { odd: number; oddValues: OddValue[]; total: number; usual: Shape[] } {
    const total = sum([...this.shapes.values()], ({ count }) => count);
    const usual = this.usualShapes(total);
    const others = usual.length === 0 ? [] : [...this.shapes].flatMap(([shape, seen]) => (usual.includes(shape) ? [] : seen));
    const oddValues = others.flatMap(({ values }) => values).slice(0, SHOWN_VALUES);
    return { odd: sum(others, ({ count }) => count), oddValues, total, usual };
  }

  private shapeVerdict(details: DiagnosticDetails): Diagnostic | undefined {
    const { odd, oddValues, total, usual } = this.oddities();
    const [first] = oddValues;
    if (!first) return undefined;
    const shapes = usual.map((shape) => SHAPE_NAMES[shape]).join(" or ");
    const message = `${odd} of the ${total} values of ${this.field.path} are not ${shapes}, such as ${quote(first.value)} on ${first.page}`;
    if (odd * 2 > total) return error("field-broken", message, details);
    return warning("field-odd", message, { ...details, hint: "Look at that page." });
  }

  /** The worst thing to say about the field, if anything. */
  verdict(pages: number): Diagnostic | undefined {
    const { path, field } = this.field;
    const { matched, readings, failures, laterLinks } = this.counts;
    const details = { ...field?.span, field: path, hint: REPAIR };
    if (this.mismatch) {
      const { got, wanted, page } = this.mismatch;
      return error("example-differs", `${path} gives ${quote(got)} on ${page}, where the example has ${quote(wanted)}`, details);
    }
    if (failures > 0) {
      const hint = `If it may be absent, end it with a fallback. ${REPAIR}`;
      return error("field-broken", `${path} fails ${failures} of ${readings} times, first on ${this.failedOn}`, { ...details, hint });
    }
    if (pages > 0 && matched === 0) return error("field-broken", `${path} is empty on every page`, details);
    const odd = this.shapeVerdict(details);
    if (odd || laterLinks === 0 || laterLinks < readings) return odd;
    return warning("field-later-link", `the first choice of ${path} never matches; a later one stands in`, details);
  }
}
