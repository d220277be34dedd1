import { ranked, sum } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Shape } from "../schema/shape.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { SHAPE_NAMES } from "./expectations.ts";

/** The figures of one field that a later run is compared with. */
export interface FieldFigures {
  readonly path: string;
  /** How often it was read: once for each page, or for each record. */
  readonly readings: number;
  readonly empty: number;
  /** How many values it gave; for a list, how many items or records. */
  readonly values: number;
  /** How many of its values have each shape. */
  readonly shapes: Partial<Record<Shape, number>>;
  /** Whether it gave two different values. */
  readonly varies: boolean;
  /** The field whose values it repeats. */
  readonly copyOf?: string;
  /** On how many pages it had several matches with different values. */
  readonly ambiguous: number;
}

/** An earlier health report. */
export interface Baseline {
  readonly fields: readonly FieldFigures[];
}

/** A list has clearly shrunk when it keeps at most this share of its length. Lengths differ much from page to page. */
const KEPT_LENGTH = 2 / 3;
/** A rate has clearly dropped when it keeps at most this share of itself. */
const KEPT_RATE = 0.8;
/** One value less may always be chance. */
const LEAST_LOST = 2;
/** A shape was the field's own when this share of its values had it. */
const USUAL_SHARE = 0.8;

function isFigures(field: Json): boolean {
  if (!isRecord(field) || typeof field.path !== "string" || !isRecord(field.shapes ?? null)) return false;
  return [field.readings, field.empty, field.values].every((count) => typeof count === "number");
}

/** Throws `baseline-invalid` unless the value is a health report with one of these fields. */
export function baselineOf(report: unknown, paths: readonly string[], file?: string): Baseline {
  const invalid = (fault: string): SelbyError =>
    new SelbyError("baseline-invalid", `${file ?? "the baseline"} ${fault}`, {
      file,
      hint: "Make it with selby health SCHEMA PAGE... --json, on pages that the schema reads well.",
    });
  const { fields = null, pages } = (report ?? {}) as { fields?: Json; pages?: Json };
  if (!isList(fields) || !fields.every(isFigures)) throw invalid("is not a report of this version's health --json");
  const baseline = report as Baseline;
  if (!pages) throw invalid("reports on no pages");
  if (!baseline.fields.some(({ path }) => paths.includes(path))) throw invalid("has none of this schema's fields");
  return baseline;
}

/** Whether `count` of `total` is far below an earlier rate: by a clear share, and by two standard deviations. */
function hasDropped(rate: number, count: number, total: number): boolean {
  const expected = rate * total;
  return count <= KEPT_RATE * expected && expected - count >= Math.max(LEAST_LOST, 2 * Math.sqrt(expected * (1 - rate)));
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

function lengthDrop(before: FieldFigures, now: FieldFigures): string | undefined {
  const [was, is] = [before.values / before.readings, now.values / now.readings];
  if (!now.path.endsWith("[]") || !(is <= KEPT_LENGTH * was && (was - is) * now.readings >= LEAST_LOST)) return undefined;
  return `has ${Number(is.toFixed(1))} items on average, against ${Number(was.toFixed(1))}`;
}

function fillDrop(before: FieldFigures, now: FieldFigures): string | undefined {
  const [rate, filled] = [1 - before.empty / before.readings, now.readings - now.empty];
  if (!hasDropped(rate, filled, now.readings)) return undefined;
  return `has a value ${percent(filled / now.readings)} of the time, against ${percent(rate)}`;
}

function shapeDrop(before: FieldFigures, now: FieldFigures): string | undefined {
  const totalOf = ({ shapes }: FieldFigures): number => sum(Object.values(shapes), (count) => count);
  const [shape] = ranked(Object.keys(SHAPE_NAMES) as Shape[], (each) => before.shapes[each] ?? 0) as [Shape];
  const [rate, count] = [(before.shapes[shape] ?? 0) / totalOf(before), now.shapes[shape] ?? 0];
  if (!(rate >= USUAL_SHARE) || !hasDropped(rate, count, totalOf(now))) return undefined;
  return `looks like ${SHAPE_NAMES[shape]} ${percent(count / totalOf(now))} of the time, against ${percent(rate)}`;
}

/** How a field has clearly got worse, as the middle of a sentence that ends "in the baseline". */
export function dropOf(before: FieldFigures, now: FieldFigures): string | undefined {
  return lengthDrop(before, now) ?? fillDrop(before, now) ?? shapeDrop(before, now);
}
