import { brief } from "../common/words.ts";
import { error, SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { outdatedPatternWarnings } from "../schema/outdated.ts";
import { shapeOf } from "../schema/shape.ts";
import { isList, type Json } from "../schema/tree.ts";
import { baselineOf, dropOf, type FieldFigures } from "./baseline.ts";
import { SHAPE_NAMES } from "./expectations.ts";
import type { Program } from "./program.ts";
import type { Reading } from "./reading.ts";
import { replay, type Replayed } from "./replay.ts";
import { Tally, type OddValue } from "./tally.ts";

export interface FieldHealth extends FieldFigures {
  /** A field is `broken` if there is an error about it, and `doubtful` if there is a warning. */
  readonly status: "ok" | "doubtful" | "broken";
  /** On how many pages it has a value. */
  readonly matched: number;
  /** How often its `fallback` value stood in. */
  readonly fallbacks: number;
  /** How often a selector block or a `first-of` had to go past its first choice. */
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

/** The report judges these over all the pages, and so leaves out what each page says of them. */
const JUDGED_OVER_ALL_PAGES = new Set(["field-odd", "field-later-link", "field-missing"]);
const STATUSES = { error: "broken", warning: "doubtful" } as const;
const REPAIR = "If the site has changed, selby repair can find the field again, from the old examples.";

/** The path of the struct that holds a field. */
function holderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(".")));
}

/** Takes pages one at a time, and says how each field of a program fares on them. */
export class HealthCheck {
  readonly #program: Program;
  readonly #struct: string | undefined;
  readonly #tallies = new Map<string, Tally>();
  readonly #faults: Diagnostic[] = [];
  /** The first of each warning that pages give, and how many give it. */
  readonly #warnings = new Map<string, { first: Diagnostic; page: string; count: number }>();
  /** The examples' values by path, and the first that each field does not give back. */
  readonly #shown = new Map<string, Json[]>();
  readonly #mismatches = new Map<string, Replayed & { page: string }>();
  #baseline = new Map<string, FieldFigures>();
  #pages = 0;

  constructor(program: Program, struct?: string) {
    this.#program = program;
    this.#struct = struct;
    for (const field of program.fields(struct)) if (!this.#tallies.has(field.path)) this.#tallies.set(field.path, new Tally(field));
  }

  /** Compares the fields with an earlier report. Throws `baseline-invalid`. */
  setBaseline(report: unknown, file?: string): void {
    const { fields } = baselineOf(report, [...this.#tallies.keys()], file);
    this.#baseline = new Map(fields.map((field) => [field.path, field]));
  }

  add(page: Page): void {
    const readings: Reading[] = [];
    try {
      const { warnings } = this.#program.run(page, { struct: this.#struct, trace: (reading) => readings.push(reading) });
      for (const found of warnings) if (!JUDGED_OVER_ALL_PAGES.has(found.code)) this.#addWarning(found, page.name);
    } catch (cause) {
      // A field's own failure is told once, with its count.
      const told = cause instanceof SelbyError && this.#tallies.get(cause.diagnostic.field ?? "")?.field.nests === false;
      if (!told) this.addFailure(cause);
    }
    this.#pages++;
    for (const reading of readings) {
      const tally = this.#tallies.get(reading.path);
      // A struct that fails does so in one of its fields; its records were still found.
      const value = reading.value === undefined && tally?.field.nests ? reading.elements.map(() => true) : reading.value;
      tally?.add({ ...reading, value }, page.name, this.#pages);
    }
  }

  #addWarning(found: Diagnostic, page: string): void {
    const key = `${found.code} ${found.field}`;
    const seen = this.#warnings.get(key) ?? { first: found, page, count: 0 };
    this.#warnings.set(key, { ...seen, count: seen.count + 1 });
  }

  /** Replays an example, and learns the shapes of its values. Its page is not counted, since it may be from before a change. */
  addExample(page: Page, data: Json): void {
    let value: Json | undefined;
    try {
      ({ value } = this.#program.run(page, { struct: this.#struct }));
    } catch (cause) {
      this.addFailure(cause);
    }
    // Rows of a spreadsheet cannot say whether one row is a record or the first of a list.
    const wanted = isList(value) && !isList(data) ? [data] : data;
    const unknown = new Set<string>();
    for (const replayed of replay(wanted, value ?? null)) {
      const tally = this.#tallies.get(replayed.path) ?? this.#tallies.get(`${replayed.path}[]`);
      const path = tally?.field.path ?? replayed.path;
      if (replayed.wanted !== null && replayed.wanted !== "") {
        tally?.expected.add(shapeOf(replayed.wanted));
        this.#shown
          .set(path, this.#shown.get(path) ?? [])
          .get(path)
          ?.push(replayed.wanted);
      }
      if (replayed.agrees || value === undefined) continue;
      if (!tally) unknown.add(path);
      else if (!this.#mismatches.has(path)) this.#mismatches.set(path, { ...replayed, page: page.name });
    }
    for (const field of unknown) {
      const message = `the example for ${page.name} has the field ${field}, and the schema does not`;
      this.#faults.push(error("example-differs", message, { field, hint: "Add the field with selby infer --into." }));
    }
  }

  /** Notes a page that could not be read or run. Anything but a `SelbyError` is thrown on. */
  addFailure(cause: unknown): void {
    if (!(cause instanceof SelbyError)) throw cause;
    this.#faults.push(cause.diagnostic);
  }

  /** The other fields that hold values in the same struct. */
  #siblingsOf(tally: Tally): Tally[] {
    const holder = holderOf(tally.field.path);
    return [...this.#tallies.values()].filter((other) => other !== tally && !other.field.nests && holderOf(other.field.path) === holder);
  }

  #figuresOf(tally: Tally): Omit<FieldHealth, "status"> {
    const { odd, oddValues } = tally.oddities();
    const paths = [...this.#tallies.keys()];
    const { path } = tally.field;
    const original = this.#siblingsOf(tally).find(
      (other) => paths.indexOf(other.field.path) < paths.indexOf(path) && tally.isCopyOf(other),
    );
    const { counts, shapes, varies } = tally;
    const ambiguous = this.#warnings.get(`field-ambiguous ${path}`)?.count ?? 0;
    return { path, ...counts, shapes, varies, ...(original && { copyOf: original.field.path }), ambiguous, odd, oddValues };
  }

  /** What shows that a field is broken, if anything does. */
  #faultOf(tally: Tally, figures: FieldFigures): Diagnostic | undefined {
    const { path, field } = tally.field;
    const { matched, readings, failures } = tally.counts;
    const [mismatch, before] = [this.#mismatches.get(path), this.#baseline.get(path)];
    if (mismatch) {
      const { got, wanted, page } = mismatch;
      return error("example-differs", `${path} gives ${brief(got)} on ${page}, where the example has ${brief(wanted)}`);
    }
    if (failures > 0) {
      const hint = `If some pages lack it, end the field with a fallback. ${REPAIR}`;
      return error("field-broken", `${path} fails ${failures} of ${readings} times, first on ${tally.failedOn}`, { hint });
    }
    if (this.#pages > 0 && matched === 0) {
      // One page without an optional field, such as a last page without its link to the next, shows nothing yet.
      if (readings === 1 && field?.props?.expect === "optional" && !before) {
        return warning("field-missing", `${path} has no value on this page`, { hint: "It is optional. Check more pages to be sure." });
      }
      const unresolved = this.#warnings.get(`url-unresolved ${path}`)?.first;
      const message = `${path} is empty on every page${unresolved ? ", because its links are relative and the pages have no URL" : ""}`;
      return error("field-broken", message, { hint: unresolved?.hint });
    }
    const ambiguity = this.#warnings.get(`field-ambiguous ${path}`);
    if (ambiguity && before?.ambiguous === 0 && ambiguity.count * 2 > this.#pages) {
      const hint = "Give its right value on a new page, with selby infer --into.";
      return error("field-broken", `${ambiguity.first.message}; it had one match in the baseline`, { hint });
    }
    const drop = before && dropOf(before, figures);
    return drop === undefined ? undefined : error("field-dropped", `${path} ${drop} in the baseline`);
  }

  #oddShapes(tally: Tally): Diagnostic | undefined {
    const { odd, oddValues, total, usual } = tally.oddities();
    const [first] = oddValues;
    if (!first) return undefined;
    const shapes = usual.map((shape) => SHAPE_NAMES[shape]).join(" or ");
    const example = `such as ${brief(first.value)} on ${first.page}`;
    const message = `${odd} of the ${total} values of ${tally.field.path} do not look like ${shapes}, ${example}`;
    return odd * 2 > total ? error("field-broken", message) : warning("field-odd", message, { hint: "Look at that page." });
  }

  /** A field may rightly never change, or equal another. It is broken only if the examples or the baseline show that it did not. */
  #sameness(tally: Tally, { path, copyOf }: FieldFigures): Diagnostic | undefined {
    const [before, shown = []] = [this.#baseline.get(path), this.#shown.get(path)];
    const hint = "Check that its selector reads the right element.";
    if (copyOf !== undefined) {
      const others = this.#shown.get(copyOf) ?? [];
      const differed = (before && before.copyOf !== copyOf) || (others.length > 0 && shown.some((value) => !others.includes(value)));
      return (differed ? error : warning)("field-copy", `${path} always has the same value as ${copyOf}`, { hint });
    }
    const siblings = this.#siblingsOf(tally);
    // Where no field changes, the pages may be saves of one page.
    if (tally.constant === undefined || (siblings.length > 0 && !siblings.some(({ varies }) => varies))) return undefined;
    const varied = before?.varies === true || (!path.endsWith("[]") && new Set(shown).size > 1);
    if (before && !varied) return undefined;
    return (varied ? error : warning)("field-constant", `${path} is ${brief(tally.constant)} everywhere`, { hint });
  }

  /** The worst thing to say about a field, if anything. */
  #verdictOf(tally: Tally, figures: FieldFigures): Diagnostic | undefined {
    const { path, field } = tally.field;
    const { readings, laterLinks } = tally.counts;
    const isAlwaysLater = laterLinks > 0 && laterLinks === readings;
    const found = [
      this.#faultOf(tally, figures),
      this.#oddShapes(tally),
      this.#sameness(tally, figures),
      isAlwaysLater
        ? warning("field-later-link", `${path} always comes from a fallback selector: its first selector never matches`)
        : undefined,
    ];
    const worst = found.find((each) => each?.level === "error") ?? found.find(Boolean);
    return worst && { ...worst, hint: worst.hint ?? REPAIR, ...field?.span, field: path };
  }

  report(): HealthReport {
    const diagnostics = [...this.#faults, ...outdatedPatternWarnings(this.#program.schema)];
    const warnings = Array.from(this.#warnings.values(), ({ first, page, count }): Diagnostic => {
      return { ...first, message: `${page}${count > 1 ? ` and ${count - 1} more` : ""}: ${first.message}` };
    });
    const emptyLists: string[] = [];
    const fields = Array.from(this.#tallies.values(), (tally): FieldHealth => {
      const { path, ...figures } = this.#figuresOf(tally);
      const verdict = this.#verdictOf(tally, { path, ...figures });
      // That the fields of a list without records are empty goes without saying.
      if (verdict && !emptyLists.some((list) => path.startsWith(`${list}.`))) diagnostics.push(verdict);
      if (verdict?.level === "error" && tally.field.nests && figures.matched === 0) emptyLists.push(path);
      const worst = verdict ?? warnings.find(({ field }) => field === path);
      return { path, status: worst ? STATUSES[worst.level] : "ok", ...figures };
    });
    return { pages: this.#pages, fields, diagnostics: [...diagnostics, ...warnings] };
  }
}
