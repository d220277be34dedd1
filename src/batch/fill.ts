import { groupBy } from "../common/collections.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { DataEntry } from "../output/formats.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";

export interface FieldFill {
  /** In how many pages or records the field has a value, and of how many. */
  filled: number;
  of: number;
}

export interface SampleRow {
  readonly page: string;
  readonly cells: ReadonlyMap<string, string>;
}

/** Pages that have something in common: how many, and the first. */
export interface PageCount {
  readonly first: string;
  readonly pages: number;
}

/** Tables and dictionaries take their keys from the page, so there may be no end to them. */
const MAX_FIELDS = 200;
const LIST_PAGE_FIELDS = 5;
const SAMPLE_ROWS = 5;
const CELL_LENGTH = 120;

function isEmpty(value: Json): boolean {
  return value === null || value === "" || (typeof value === "object" && Object.values(value).length === 0);
}

function isRecords(value: Json): value is readonly Json[] {
  return isList(value) && value.some(isRecord);
}

function below(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}

function leaves(value: Json, path: string): [string, Json][] {
  return isRecord(value) ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, below(path, key))) : [[path, value]];
}

function textOf(value: Json): string {
  if (isList(value)) return value.slice(0, CELL_LENGTH).map(cell).join(" · ");
  return isRecord(value) ? JSON.stringify(value) : String(value ?? "");
}

function cell(value: Json): string {
  const text = textOf(value);
  // Joining the characters makes a copy; a slice would keep the whole value alive.
  const characters = Array.from(text.slice(0, CELL_LENGTH * 2)).slice(0, CELL_LENGTH);
  return characters.join("") + (text.length > CELL_LENGTH ? "…" : "");
}

/** The records that a list page is about. A page with many fields of its own is about one thing, whatever it lists beside it. */
function mainList(fields: readonly [string, Json][]): [string, readonly Json[]] | undefined {
  return fields.length > LIST_PAGE_FIELDS ? undefined : fields.find((field): field is [string, readonly Json[]] => isRecords(field[1]));
}

/** What a group's data looks like: how often each field is filled, and the first rows. Its size does not grow with the pages. */
export class Fill {
  readonly #filled = new Map<string, { filled: number; scope: string }>();
  /** How many pages (under the empty path) and records of each list there were. */
  readonly #totals = new Map<string, number>();
  readonly samples: SampleRow[] = [];
  /** The records of list pages; any other page is one row. */
  rows = 0;

  /** The pages on which no field has a value. */
  empty: PageCount | undefined;
  /** The first warning of each code on the other pages. */
  readonly warnings: Map<string, PageCount & Diagnostic> = new Map();

  add({ page, data, warnings = [] }: DataEntry): void {
    if (isEmptyValue(data)) this.empty = { first: page, ...this.empty, pages: (this.empty?.pages ?? 0) + 1 };
    else {
      for (const [code, [found]] of groupBy(warnings, (warning) => warning.code)) {
        const earlier = this.warnings.get(code);
        if (found) this.warnings.set(code, { ...found, first: page, ...earlier, pages: (earlier?.pages ?? 0) + 1 });
      }
    }
    this.#count(data, "");
    const fields = leaves(data, "");
    const [path, records] = mainList(fields) ?? ["", [null]];
    this.rows += records.length;
    for (const record of records.slice(0, SAMPLE_ROWS - this.samples.length)) {
      const cells = fields.flatMap((field) => (field[1] === records ? leaves(record, `${path}[]`) : [field]));
      this.samples.push({ page, cells: new Map(cells.slice(0, MAX_FIELDS).map(([name, value]) => [name || "value", cell(value)])) });
    }
  }

  /** By path, such as `title` or `teas[].price`. */
  fields(): Map<string, FieldFill> {
    return new Map([...this.#filled].map(([path, { filled, scope }]) => [path || "value", { filled, of: this.#totals.get(scope)! }]));
  }

  #count(record: Json, scope: string): void {
    this.#totals.set(scope, (this.#totals.get(scope) ?? 0) + 1);
    for (const [path, value] of leaves(record, scope)) {
      const name = isList(value) ? `${path}[]` : path;
      if (!this.#filled.has(name) && this.#filled.size >= MAX_FIELDS) continue;
      this.#filled.set(name, { filled: (this.#filled.get(name)?.filled ?? 0) + Number(!isEmpty(value)), scope });
      if (isRecords(value)) for (const inner of value) this.#count(inner, name);
    }
  }
}
