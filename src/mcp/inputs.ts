import { z } from "zod";
import { failureOf, SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { loadExamples, type LoadedExample } from "../input/entries.ts";
import { admit } from "../input/fence.ts";
import { parseJsonValues } from "../system/json.ts";
import { listPages } from "../input/listing.ts";
import { loadPage, type PageRef } from "../input/pages.ts";
import { STDIN } from "../system/read.ts";
import { loadSamples } from "../input/samples.ts";
import { fileLoader, readEditable } from "../input/schema-file.ts";
import type { Editable } from "../repair/edit/editor.ts";
import { compileSchema, type Program } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";
import type { Call } from "./tool.ts";

export const path = z.string().min(1).max(4096);
export const page = path.describe("An HTML file, or an http(s) URL.");
export const pages = z.array(path).min(1).describe("Files, folders, globs, archives (zip, HAR, WARC, WACZ) or http(s) URLs.");
export const samples = z
  .array(path)
  .default([])
  .describe("Other pages of the same kind, to test the selectors on: files, folders, globs or URLs.");
export const url = z
  .url({ protocol: /^https?$/ })
  .optional()
  .describe("The saved page's URL, for its relative links.");
export const portable = z.boolean().optional().describe("Use none of selby's extensions, so that the schema also runs in ssc-gen.");
export const output = path.optional().describe("A .kdl file to save the schema in.");
export const overwrite = z.boolean().optional().describe("Let output replace another schema.");

const data = z
  .unknown()
  .refine((value) => typeof value === "object" && value !== null, "expected an object or a list")
  .meta({
    anyOf: [{ type: "object" }, { type: "array", items: {} }],
    description:
      "The output wanted from this page, with its keys and types. A list shows one or more of its items, in order. null says that a field is absent.",
  });
const complete = z.boolean().optional().describe("The lists in data have all their items. Set it when data is an option of a question.");
export const examples = z
  .union([z.array(z.strictObject({ page, url, data, complete })).min(1), path])
  .describe("Pages with their values, or the path of a JSON, JSON Lines or CSV file of them.");

/** The two ways to give a schema. */
export const schemaSource = {
  schema: path.optional().describe("A .kdl file. FILE:Struct chooses a struct; the default is the last."),
  kdl: z.string().optional().describe("The schema's text, in place of a file."),
};

export function misuse(message: string, hint: string): SelbyError {
  return new SelbyError("usage", message, { hint });
}

export async function onePage(name: string, { settings }: Call, address?: string): Promise<Page> {
  const refs: PageRef[] = [];
  for await (const ref of listPages([name], { ...settings, url: address })) {
    if (refs.push(ref) > 1) throw misuse(`${name} is several pages`, `Name one, such as ${refs[0]!.name}.`);
  }
  return loadPage(refs[0]!, settings);
}

export function samplePages(names: readonly string[], call: Call): Promise<Page[]> {
  return loadSamples(names, call.settings, call);
}

export async function examplesOf(given: z.output<typeof examples> = [], call: Call): Promise<LoadedExample[]> {
  if (typeof given === "string") {
    admit(given, call.settings);
    return loadExamples(given, call.settings);
  }
  // Data in a call is held to the limits of data in a file.
  const values = parseJsonValues(JSON.stringify(given.map((example) => example.data)), "examples").map(({ value }): Json => value);
  const loaded: LoadedExample[] = [];
  const opened = new Map<string, Page>();
  for (const [at, { page: name, url: address, complete: isWhole }] of given.entries()) {
    // Entries for one page add up, which the inducer sees by their sharing it.
    const known = opened.get(name) ?? (await onePage(name, call, address));
    opened.set(name, known);
    loaded.push({ page: known, data: values[at] ?? null, complete: isWhole });
  }
  return loaded;
}

interface SchemaSource {
  readonly schema?: string;
  readonly kdl?: string;
  readonly portable?: boolean;
}

export async function editableOf({ schema, kdl, portable: isPortable }: SchemaSource, { settings }: Call): Promise<Editable> {
  if ((schema === undefined) === (kdl === undefined)) {
    throw misuse("give either schema or kdl", "schema is a file's path, and kdl is a schema's text.");
  }
  if (kdl !== undefined) return { source: kdl, loader: fileLoader(STDIN, settings), portable: isPortable };
  return readEditable(schema!, { ...settings, portable: isPortable });
}

/** Throws the schema's faults, if it has any. */
export async function programOf(editable: Editable, call: Call): Promise<Program> {
  const { program, diagnostics } = await compileSchema(editable.source, editable);
  if (!program) throw failureOf(diagnostics);
  program.struct(editable.struct);
  call.report(...diagnostics);
  return program;
}
