import { pause } from "../common/pause.ts";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { FieldReport } from "../induce/types.ts";
import { withTimeLimit } from "../system/time-limit.ts";
import { programOf, type Program } from "../runtime/program.ts";
import type { Reading } from "../runtime/reading.ts";
import { keyOf as outputKey } from "../schema/keys.ts";
import { printSchema } from "../schema/print.ts";
import { isList, isRecord, type Json, type Schema, type Struct } from "../schema/tree.ts";
import { constraintsOf, examplesOf } from "./examples.ts";
import { wholeText } from "./reading.ts";
import { keyOf, leadOf, lookUp, namesOf, pathOf, type Field, type Group, type Matches, type Work } from "./work.ts";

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

/** The open pages that hold none of the given elements or examples. */
export function samplesOf({ pages }: Work, marked: readonly { readonly page: Page }[]): Page[] {
  return pages.filter((open) => !marked.some(({ page }) => page === open)).slice(0, MAX_SAMPLES);
}

/** The inducer orders fields as the examples first show them, but a record may be marked in part. Special fields stay first. */
function inOrder(schema: Schema, names: readonly string[]): Schema {
  const sorted = (struct: Struct): Struct => ({
    ...struct,
    fields: struct.fields.toSorted((a, b) => names.indexOf(outputKey(a)) - names.indexOf(outputKey(b))),
  });
  return { ...schema, structs: schema.structs.map(sorted) };
}

function extract(program: Program, page: Page, fields: ReadonlyMap<string, Field>): Extraction {
  const reads = new Map<string, Element[]>();
  const trace = ({ path, value, elements }: Reading): void => {
    const field = fields.get(path);
    const read = reads.get(path) ?? reads.set(path, []).get(path)!;
    // A list drops its blank items after it has selected them.
    const hasBlanks = field && isList(value) && value.length < elements.length;
    if (value !== null) for (const element of elements) if (!hasBlanks || wholeText(element, field.attribute) !== "") read.push(element);
  };
  return { page, data: program.run(page, { trace }).value, reads };
}

/** Learns the schema from the marks, and runs it on every open page. */
export async function resultOf(work: Work, signal?: AbortSignal): Promise<Result> {
  const examples = examplesOf(work);
  if (examples.length === 0) return NOTHING;
  const samples = samplesOf(work, examples);
  const { schema, fields: reports, diagnostics: all } = await induce(examples, { samples, ...constraintsOf(work), signal });
  // The reports hold disagreements too, and only one of them is put to the user.
  const diagnostics = all.filter(({ code }) => code !== "candidates-disagree");
  if (!schema) return { ...NOTHING, reports, diagnostics };
  const program = programOf(inOrder(schema, namesOf(work))).program!;
  const fields = new Map(work.groups.flatMap((group) => group.fields.map((field) => [pathOf(group, field), field] as const)));
  const extractions: Extraction[] = [];
  for (const page of work.pages) {
    await pause(signal);
    extractions.push(withTimeLimit(page.name, () => extract(program, page, fields)));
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
  return { items, elements: read().length === items.length ? read() : read(leadOf(group)) };
}

export function matchesOf(work: Work, result: Result): Matches {
  return (lead, page) => itemsOf(lookUp(work, lead).group, extractionOf(result, page)).elements;
}

export function reportOf({ reports }: Result, path: string): FieldReport | undefined {
  return reports.find((report) => report.path === path);
}

export function valueAt(data: Json | undefined, key: string): Json {
  return isRecord(data) && Object.hasOwn(data, key) ? data[key]! : null;
}
