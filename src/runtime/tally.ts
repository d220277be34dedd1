import { error, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isJsonArray } from "../schema/json.ts";
import type { FieldPath } from "../schema/outline.ts";
import { shapeOf, type Shape } from "../schema/shape.ts";
import type { Json, Literal } from "../schema/tree.ts";
import { isEmptyValue } from "./empty.ts";
import type { Reading } from "./program.ts";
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
    } else if (
      typeof value !== "boolean" &&
      (caught || (this.field.nests && isJsonArray(value) ? value.length === 0 : isEmptyValue(value)))
    )
      counts.empty++;
    else {
      counts.matched += Number(this.lastMatched !== pageNumber);
      this.lastMatched = pageNumber;
      if (!this.field.nests) for (const item of isJsonArray(value) ? value : [value]) this.addShape(item, page);
    }
  }

  private addShape(value: Json, page: string): void {
    if (typeof value === "object" || isEmptyValue(value)) return;
    const shape = shapeOf(value);
    const seen = this.shapes.get(shape) ?? this.shapes.set(shape, { count: 0, values: [] }).get(shape)!;
    if (seen.count++ < SHOWN_VALUES) seen.values.push({ page, value });
  }

  oddities(): { odd: number; oddValues: OddValue[]; total: number; usual: Shape[] } {
    const seen = [...this.shapes];
    const total = seen.reduce((sum, [, { count }]) => sum + count, 0);
    const usual =
      this.expected.size > 0
        ? [...this.expected]
        : seen.flatMap(([shape, { count }]) => (shape !== "text" && count >= USUAL_SHARE * total ? shape : []));
    const others = usual.length === 0 ? [] : seen.filter(([shape]) => !usual.includes(shape)).map(([, tally]) => tally);
    return {
      odd: others.reduce((sum, { count }) => sum + count, 0),
      oddValues: others.flatMap(({ values }) => values).slice(0, SHOWN_VALUES),
      total,
      usual,
    };
  }

  /** The worst thing to say about the field, if anything. */
  verdict(pages: number): Diagnostic | undefined {
    const { path, field } = this.field;
    const { matched, readings, failures, laterLinks } = this.counts;
    const {
      odd,
      oddValues: [first],
      total,
      usual,
    } = this.oddities();
    const details = { ...field?.span, field: path, hint: REPAIR };
    const strange =
      first &&
      `${odd} of the ${total} values of ${path} are not ${usual.map((shape) => SHAPE_NAMES[shape]).join(" or ")}, such as ${quote(first.value)} on ${first.page}`;
    if (this.mismatch)
      return error(
        "example-differs",
        `${path} gives ${quote(this.mismatch.got)} on ${this.mismatch.page}, where the example has ${quote(this.mismatch.wanted)}`,
        details,
      );
    if (failures > 0)
      return error("field-broken", `${path} fails ${failures} of ${readings} times, first on ${this.failedOn}`, {
        ...details,
        hint: `If it may be absent, end it with a fallback. ${REPAIR}`,
      });
    if (pages > 0 && matched === 0) return error("field-broken", `${path} is empty on every page`, details);
    if (strange)
      return odd * 2 > total
        ? error("field-broken", strange, details)
        : warning("field-odd", strange, { ...details, hint: "Look at that page." });
    if (laterLinks > 0 && laterLinks === readings)
      return warning("field-later-link", `the first choice of ${path} never matches; a later one stands in`, details);
    return undefined;
  }
}
