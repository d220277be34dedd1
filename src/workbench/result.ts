import { pause } from "../common/pause.ts";
import { failureOf, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isStandIn, type Element, type Page } from "../dom/tree.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import { compileSchema, type Program } from "../runtime/program.ts";
import type { Reading } from "../runtime/reading.ts";
import { traceOn, type Trace } from "../runtime/trace.ts";
import { isList, type Json } from "../schema/tree.ts";
import { withTimeLimit } from "../system/time-limit.ts";
import { wholeText } from "./reading.ts";
import { pathOf, type Field, type Key, type List, type Work } from "./work.ts";

/** One value, and the elements that it was read from. */
export interface Cell {
  readonly value: Json;
  readonly elements: readonly Element[];
}

/** A record of a list, an item of a list of values, or a single field's value on a page. */
export interface Row {
  /** The record's or the item's own elements. */
  readonly elements: readonly Element[];
  /** By the id of the field. */
  readonly cells: ReadonlyMap<number, Cell>;
}

/** What the schema gives on one page. */
export interface Extraction {
  readonly page: Page;
  readonly data: Json;
  /** By the id of the top-level key. */
  readonly rows: ReadonlyMap<number, readonly Row[]>;
  /** The run's warnings, or the error that failed the page. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A schema, and what it extracts from the open pages. */
export interface Result {
  /** Empty while there is no field. */
  readonly kdl: string;
  readonly program?: Program;
  readonly extractions: ReadonlyMap<Page, Extraction>;
}

export const NO_RESULT: Result = { kdl: "", extractions: new Map() };

/** A piece of work with its result. */
export interface Moment {
  readonly work: Work;
  readonly result: Result;
}

/** A step of the user's. It may look at what the schema gives so far. */
export type Edit = (moment: Moment) => Work;

type Readings = Trace["readings"];

/** Null, an empty list and a flag that is false all say that nothing was found. */
export function isBlank(value: Json): boolean {
  return value === false || isEmptyValue(value);
}

function cellOf(field: Field, reading: Reading | undefined): Cell {
  const value = reading?.value ?? null;
  const read = reading && !isBlank(value) ? reading.elements.filter((element) => !isStandIn(element)) : [];
  // A list drops its blank items after it has selected them.
  const hasBlanks = isList(value) && value.length < read.length;
  return { value, elements: hasBlanks ? read.filter((element) => wholeText(element, field.attribute) !== "") : read };
}

function recordRows(list: List, readings: Readings): Row[] {
  const columns = list.fields.map((field) => ({ field, read: readings.get(pathOf({ key: field, list })) ?? [] }));
  return (columns[0]?.read ?? []).map(({ within }, at) => ({
    elements: within,
    cells: new Map(columns.map(({ field, read }) => [field.id, cellOf(field, read[at])])),
  }));
}

function valueRows(field: Field, readings: Readings, data: Json): Row[] {
  const cell = field.name === "" ? { value: data, elements: [] } : cellOf(field, readings.get(pathOf({ key: field }))?.[0]);
  if (!field.many) return [{ elements: [], cells: new Map([[field.id, cell]]) }];
  const items = isList(cell.value) ? cell.value : [];
  // Items that are cut out of one text, or out of embedded data, share their element.
  const hasOwn = cell.elements.length === items.length;
  return items.map((value, at) => ({
    elements: hasOwn ? cell.elements.slice(at, at + 1) : [],
    cells: new Map([[field.id, { value, elements: hasOwn ? cell.elements.slice(at, at + 1) : cell.elements.slice(0, 1) }]]),
  }));
}

/** A page that takes too long fails like any other. */
function traceOf(program: Program, page: Page, struct: string | undefined): Trace {
  try {
    return withTimeLimit(page.name, () => traceOn(page, program, struct));
  } catch (thrown) {
    if (thrown instanceof SelbyError) return { page, readings: new Map(), fault: thrown };
    throw thrown;
  }
}

function extract(program: Program, page: Page, { keys, origin }: Work): Extraction {
  const { value: data = null, warnings = [], fault, readings } = traceOf(program, page, origin.struct);
  const rowsOfKey = (key: Key): Row[] => (key.kind === "list" ? recordRows(key, readings) : valueRows(key, readings, data));
  return { page, data, diagnostics: fault ? [fault.diagnostic] : warnings, rows: new Map(keys.map((key) => [key.id, rowsOfKey(key)])) };
}

/** Throws the schema's faults. */
export async function programOf(kdl: string, { origin }: Work): Promise<Program> {
  const { program, diagnostics } = await compileSchema(kdl, origin);
  if (!program) throw failureOf(diagnostics);
  return program;
}

/** Runs a schema on every open page. A page on which it fails gives no data. */
export async function resultOf(kdl: string, work: Work, signal?: AbortSignal): Promise<Result> {
  if (kdl === "") return NO_RESULT;
  const program = await programOf(kdl, work);
  const extractions = new Map<Page, Extraction>();
  for (const page of work.pages) {
    await pause(signal);
    extractions.set(page, extract(program, page, work));
  }
  return { kdl, program, extractions };
}

export function requireSchema({ kdl }: Result): string {
  if (kdl === "") throw new SelbyError("schema-unlearnt", "there are no fields yet", { hint: "Mark a value first." });
  return kdl;
}

/** The rows of a top-level key on a page. */
export function rowsOf({ extractions }: Result, key: Key, page: Page): readonly Row[] {
  return extractions.get(page)?.rows.get(key.id) ?? [];
}

/** A field's cells on a page, one for each row of its list. */
export function cellsOf(result: Result, field: Field, list: List | undefined, page: Page): Cell[] {
  return rowsOf(result, list ?? field, page).flatMap(({ cells }) => cells.get(field.id) ?? []);
}

/** The elements that a field reads on a page, or those of a list's records. */
export function matchesOf(result: Result, { key, list }: { key: Key; list?: List }, page: Page): Element[] {
  const read = key.kind === "list" ? rowsOf(result, key, page) : cellsOf(result, key, list, page);
  return [...new Set(read.flatMap(({ elements }) => elements))];
}

/** What the schema gives on the open pages, as `run` writes it. */
export function entriesOf({ extractions }: Result): { page: string; data: Json }[] {
  return [...extractions.values()].map(({ page, data }) => ({ page: page.name, data }));
}
