import { setImmediate } from "node:timers/promises";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { Disagreement, FieldReport } from "../induce/types.ts";
import { isList, isRecord } from "../io/json.ts";
import { withTimeLimit } from "../io/time-limit.ts";
import { programOf, type Program, type Reading } from "../runtime/program.ts";
import { keyOf as outputKey } from "../schema/keys.ts";
import { printSchema } from "../schema/print.ts";
import type { Json, Schema, Struct } from "../schema/tree.ts";
import { constraintsOf, examplesOf } from "./examples.ts";
import { hasRecords, keyOf, lookUp, namesOf, pathOf, type Field, type Group, type Matches, type Work } from "./work.ts";

/** What the schema gives on one page. */
export interface Extraction {
  readonly page: Page;
  readonly data: Json;
  /** By path, the elements that were read. */
  readonly reads: ReadonlyMap<string, readonly Element[]>;
}

/** All that follows from a piece of work. */
export interface Result {
  /** Empty until a field has been learnt. */
  readonly kdl: string;
  readonly reports: readonly FieldReport[];
  readonly diagnostics: readonly Diagnostic[];
  /** One for each open page, once there is a schema. */
  readonly extractions: readonly Extraction[];
}

export const NOTHING: Result = { kdl: "", reports: [], diagnostics: [], extractions: [] };

/** More samples than this seldom change the choice, and would slow down every step. */
const MAX_SAMPLES = 12;

export function samplesOf({ pages }: Work, marked: readonly Page[]): Page[] {
  return pages.filter((page) => !marked.includes(page)).slice(0, MAX_SAMPLES);
}

/** The inducer orders fields as the examples first show them, but a record may be marked in part. Special fields stay first. */
function inOrder(schema: Schema, names: readonly string[]): Schema {
  const sorted = (struct: Struct): Struct => ({ ...struct, fields: struct.fields.toSorted((a, b) => names.indexOf(outputKey(a)) - names.indexOf(outputKey(b))) });
  return { ...schema, structs: schema.structs.map(sorted) };
}

function extract(program: Program, page: Page): Extraction {
  const reads = new Map<string, Element[]>();
  const trace = ({ path, value, elements }: Reading): void => {
    const read = reads.get(path) ?? reads.set(path, []).get(path)!;
    if (value !== null) for (const element of elements) read.push(element);
  };
  return { page, data: program.run(page, { trace }).value, reads };
}

/** Learns the schema from the marks, and runs it on every open page. */
export async function resultOf(work: Work, signal?: AbortSignal): Promise<Result> {
  const examples = examplesOf(work);
  if (examples.length === 0) return NOTHING;
  const samples = samplesOf(work, examples.map(({ page }) => page));
  const { schema, fields: reports, diagnostics: all } = await induce(examples, { samples, ...constraintsOf(work), signal });
  // The reports hold disagreements too, and only one of them is put to the user.
  const diagnostics = all.filter(({ code }) => code !== "candidates-disagree");
  if (!schema) return { ...NOTHING, reports, diagnostics };
  const program = programOf(inOrder(schema, namesOf(work))).program!;
  const extractions: Extraction[] = [];
  for (const page of work.pages) {
    await setImmediate();
    signal?.throwIfAborted();
    extractions.push(withTimeLimit(page.name, () => extract(program, page)));
  }
  return { kdl: printSchema(program.schema), reports, diagnostics, extractions };
}

export function requireSchema({ kdl }: Result): string {
  if (kdl === "") throw new SelbyError("schema-unlearnt", "there is no schema yet", { hint: "Mark a node first." });
  return kdl;
}

export function extractionOf({ extractions }: Result, page: Page): Extraction | undefined {
  return extractions.find((extraction) => extraction.page === page);
}

export function readsOf(result: Result, path: string, page: Page): readonly Element[] {
  return extractionOf(result, page)?.reads.get(path) ?? [];
}

/** A list's items on a page, and one element for each. Records that span siblings have none of their own, so the leading field's stand in. */
export function itemsOf(group: Group, extraction: Extraction | undefined): { items: readonly Json[]; elements: readonly Element[] } {
  const value = valueAt(extraction?.data, keyOf(group));
  const items = isList(value) ? value : [];
  const read = (field?: Field): readonly Element[] => extraction?.reads.get(pathOf(group, field)) ?? [];
  return { items, elements: read().length === items.length ? read() : read(group.fields.find(({ name }) => name === group.list?.lead)) };
}

export function matchesOf(work: Work, result: Result): Matches {
  return (lead, page) => itemsOf(lookUp(work, lead).group, extractionOf(result, page)).elements;
}

export function reportOf({ reports }: Result, path: string): FieldReport | undefined {
  return reports.find((report) => report.path === path);
}

/** Each field, and before them the records of each list, with its name and its path. */
export function pathsOf({ groups }: Work): { name: string; path: string }[] {
  return groups.flatMap((group) => [
    ...(hasRecords(group) ? [{ name: keyOf(group), path: pathOf(group) }] : []),
    ...group.fields.map((field) => ({ name: field.name, path: pathOf(group, field) })),
  ]);
}

/** The one question that is most worth the user's next mark. */
export function disagreementOf(work: Work, result: Result): (Disagreement & { name: string }) | undefined {
  for (const { name, path } of pathsOf(work)) {
    const disagreement = reportOf(result, path)?.disagreement;
    if (disagreement) return { ...disagreement, name };
  }
  return undefined;
}

export function valueAt(data: Json | undefined, key: string): Json {
  return isRecord(data) && Object.hasOwn(data, key) ? data[key]! : null;
}

export interface Table {
  readonly fields: readonly Field[];
  readonly rows: readonly { readonly page: Page; readonly cells: readonly Json[] }[];
}

/** A table of the single fields, with a row for each page, and one for each list, with a row for each item. */
export function tablesOf({ groups }: Work, { extractions }: Result): Table[] {
  const singles = groups.filter(({ list }) => !list).flatMap(({ fields }) => fields);
  const cellsOf = (fields: readonly Field[], data: Json): Json[] => fields.map(({ name }) => valueAt(data, name));
  const listTable = (group: Group): Table => ({
    fields: group.fields,
    rows: extractions.flatMap((extraction) =>
      itemsOf(group, extraction).items.map((item) => ({ page: extraction.page, cells: hasRecords(group) ? cellsOf(group.fields, item) : [item] }))),
  });
  const singleTable: Table = { fields: singles, rows: extractions.map(({ page, data }) => ({ page, cells: cellsOf(singles, data) })) };
  return [...(singles.length > 0 ? [singleTable] : []), ...groups.filter(({ list }) => list).map(listTable)];
}

/** A value as a table shows it. */
export function cellText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
