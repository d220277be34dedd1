import { error, SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isJsonArray } from "../schema/json.ts";
import type { FieldPath } from "../schema/outline.ts";
import { shapeOf, type Shape } from "../schema/shape.ts";
import type { Json, Literal } from "../schema/tree.ts";
import { isEmptyValue, type Program, type Reading } from "./program.ts";
import { replay, type Replayed } from "./replay.ts";

export interface OddValue {
  readonly page: string;
  readonly value: Literal;
}

export interface FieldHealth {
  readonly path: string;
  /** `broken`: always empty, mostly of the wrong shape, failing, or not giving an example back. */
  readonly status: "ok" | "doubtful" | "broken";
  /** On how many pages it has a value. */
  readonly matched: number;
  /** How often it was read: once for each page, or for each record. */
  readonly readings: number;
  readonly empty: number;
  readonly fallbacks: number;
  /** How often a selector block or a `first-of` had to go past its first link. */
  readonly laterLinks: number;
  readonly failures: number;
  /** How many values are not of the shape of its examples or, without any, of nearly all its other values. */
  readonly odd: number;
  readonly oddValues: readonly OddValue[];
}

export interface HealthReport {
  readonly pages: number;
  readonly fields: readonly FieldHealth[];
  /** An error for each broken field and each page that could not be read, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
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
class Tally {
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
    } else if (typeof value !== "boolean" && (caught || (this.field.nests && isJsonArray(value) ? value.length === 0 : isEmptyValue(value)))) counts.empty++;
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
    const usual = this.expected.size > 0 ? [...this.expected] : seen.flatMap(([shape, { count }]) => (shape !== "text" && count >= USUAL_SHARE * total ? shape : []));
    const others = usual.length === 0 ? [] : seen.filter(([shape]) => !usual.includes(shape)).map(([, tally]) => tally);
    return { odd: others.reduce((sum, { count }) => sum + count, 0), oddValues: others.flatMap(({ values }) => values).slice(0, SHOWN_VALUES), total, usual };
  }

  /** The worst thing to say about the field, if anything. */
  verdict(pages: number): Diagnostic | undefined {
    const { path, field } = this.field;
    const { matched, readings, failures, laterLinks } = this.counts;
    const { odd, oddValues: [first], total, usual } = this.oddities();
    const details = { ...field?.span, field: path, hint: REPAIR };
    const strange = first && `${odd} of the ${total} values of ${path} are not ${usual.map((shape) => SHAPE_NAMES[shape]).join(" or ")}, such as ${quote(first.value)} on ${first.page}`;
    if (this.mismatch) return error("example-differs", `${path} gives ${quote(this.mismatch.got)} on ${this.mismatch.page}, where the example has ${quote(this.mismatch.wanted)}`, details);
    if (failures > 0) return error("field-broken", `${path} fails ${failures} of ${readings} times, first on ${this.failedOn}`, { ...details, hint: `If it may be absent, end it with a fallback. ${REPAIR}` });
    if (pages > 0 && matched === 0) return error("field-broken", `${path} is empty on every page`, details);
    if (strange) return odd * 2 > total ? error("field-broken", strange, details) : warning("field-odd", strange, { ...details, hint: "Look at that page." });
    if (laterLinks > 0 && laterLinks === readings) return warning("field-later-link", `the first choice of ${path} never matches; a later one stands in`, details);
    return undefined;
  }
}

/** Takes pages one at a time, and says how each field of a program fares on them. */
export class HealthCheck {
  private readonly program: Program;
  private readonly struct: string | undefined;
  private readonly tallies = new Map<string, Tally>();
  private readonly faults: Diagnostic[] = [];
  /** The first of each warning that pages give, and how many give it. */
  private readonly warnings = new Map<string, { first: Diagnostic; page: string; count: number }>();
  private pages = 0;

  constructor(program: Program, struct?: string) {
    this.program = program;
    this.struct = struct;
    for (const field of program.fields(struct)) if (!this.tallies.has(field.path)) this.tallies.set(field.path, new Tally(field));
  }

  add(page: Page): void {
    const readings: Reading[] = [];
    try {
      for (const first of this.program.run(page, { struct: this.struct, trace: (reading) => readings.push(reading) }).warnings) {
        const key = `${first.code} ${first.field}`;
        this.warnings.set(key, { first, page: page.name, ...this.warnings.get(key), count: (this.warnings.get(key)?.count ?? 0) + 1 });
      }
    } catch (cause) {
      // A field's own failure is told once, with its count.
      const told = cause instanceof SelbyError && this.tallies.get(cause.diagnostic.field ?? "")?.field.nests === false;
      if (!told) this.addFailure(cause);
    }
    this.pages++;
    for (const reading of readings) {
      const tally = this.tallies.get(reading.path);
      // A struct that fails does so in one of its fields; its records were still found.
      tally?.add(reading.value === undefined && tally.field.nests ? { ...reading, value: reading.elements.map(() => true) } : reading, page.name, this.pages);
    }
  }

  /** Replays an example, and learns the shapes of its values. Its page is not counted, since it may be from before a change. */
  addExample(page: Page, data: Json): void {
    let value: Json | undefined;
    try {
      ({ value } = this.program.run(page, { struct: this.struct }));
    } catch (cause) {
      this.addFailure(cause);
    }
    // Rows of a spreadsheet cannot say whether one row is a record or the first of a list.
    const wanted = isJsonArray(value) && !isJsonArray(data) ? [data] : data;
    const unknown = new Set<string>();
    for (const replayed of replay(wanted, value ?? null)) {
      const tally = this.tallies.get(replayed.path) ?? this.tallies.get(`${replayed.path}[]`);
      if (replayed.wanted !== null && replayed.wanted !== "") tally?.expected.add(shapeOf(replayed.wanted));
      if (replayed.agrees || value === undefined) continue;
      if (tally) tally.mismatch ??= { ...replayed, page: page.name };
      else unknown.add(replayed.path);
    }
    for (const field of unknown) this.faults.push(error("example-differs", `the schema does not give the example's ${field} on ${page.name}`, { field, hint: "selby infer --into adds a field." }));
  }

  /** Notes a page that could not be read or run. Anything but a `SelbyError` is thrown on. */
  addFailure(cause: unknown): void {
    if (!(cause instanceof SelbyError)) throw cause;
    this.faults.push(cause.diagnostic);
  }

  report(): HealthReport {
    const diagnostics = [...this.faults];
    const missing: string[] = [];
    const fields = Array.from(this.tallies, ([path, tally]): FieldHealth => {
      const verdict = tally.verdict(this.pages);
      // That the fields of a list without records are empty goes without saying.
      if (verdict && !missing.some((list) => path.startsWith(`${list}.`))) diagnostics.push(verdict);
      if (verdict?.level === "error" && tally.field.nests && tally.counts.matched === 0) missing.push(path);
      const { odd, oddValues } = tally.oddities();
      return { path, status: !verdict ? "ok" : verdict.level === "error" ? "broken" : "doubtful", ...tally.counts, odd, oddValues };
    });
    for (const { first, page, count } of this.warnings.values()) diagnostics.push({ ...first, message: `${page}${count > 1 ? ` and ${count - 1} more` : ""}: ${first.message}` });
    return { pages: this.pages, fields, diagnostics };
  }
}
