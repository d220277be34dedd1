import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { shapeOf } from "../schema/shape.ts";
import { isList, type Json } from "../schema/tree.ts";
import type { Program } from "./program.ts";
import type { Reading } from "./reading.ts";
import { replay } from "./replay.ts";
import { Tally, type OddValue } from "./tally.ts";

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

const STATUSES = { error: "broken", warning: "doubtful" } as const;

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
      const { warnings } = this.program.run(page, { struct: this.struct, trace: (reading) => readings.push(reading) });
      for (const warning of warnings) this.addWarning(warning, page.name);
    } catch (cause) {
      // A field's own failure is told once, with its count.
      const told = cause instanceof SelbyError && this.tallies.get(cause.diagnostic.field ?? "")?.field.nests === false;
      if (!told) this.addFailure(cause);
    }
    this.pages++;
    for (const reading of readings) {
      const tally = this.tallies.get(reading.path);
      // A struct that fails does so in one of its fields; its records were still found.
      const value = reading.value === undefined && tally?.field.nests ? reading.elements.map(() => true) : reading.value;
      tally?.add({ ...reading, value }, page.name, this.pages);
    }
  }

  private addWarning(warning: Diagnostic, page: string): void {
    const key = `${warning.code} ${warning.field}`;
    const seen = this.warnings.get(key) ?? { first: warning, page, count: 0 };
    this.warnings.set(key, { ...seen, count: seen.count + 1 });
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
    const wanted = isList(value) && !isList(data) ? [data] : data;
    const unknown = new Set<string>();
    for (const replayed of replay(wanted, value ?? null)) {
      const tally = this.tallies.get(replayed.path) ?? this.tallies.get(`${replayed.path}[]`);
      if (replayed.wanted !== null && replayed.wanted !== "") tally?.expected.add(shapeOf(replayed.wanted));
      if (replayed.agrees || value === undefined) continue;
      if (tally) tally.mismatch ??= { ...replayed, page: page.name };
      else unknown.add(replayed.path);
    }
    for (const field of unknown) {
      const message = `the schema does not give the example's ${field} on ${page.name}`;
      this.faults.push(error("example-differs", message, { field, hint: "selby infer --into adds a field." }));
    }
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
      return { path, status: verdict ? STATUSES[verdict.level] : "ok", ...tally.counts, odd, oddValues };
    });
    for (const { first, page, count } of this.warnings.values()) {
      diagnostics.push({ ...first, message: `${page}${count > 1 ? ` and ${count - 1} more` : ""}: ${first.message}` });
    }
    return { pages: this.pages, fields, diagnostics };
  }
}
