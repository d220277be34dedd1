import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { didYouMean } from "../diagnostics/closest.ts";
import { SelbyError, type Span } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isRecord, type Json } from "../schema/tree.ts";
import { parseJsonValues, type Located } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { isUrl, loadPage, type PageOptions, type PageRef } from "./pages.ts";
import { readText } from "../system/read.ts";

export interface Entry {
  readonly ref: PageRef;
  readonly data: Json | undefined;
  readonly span: Span;
}

export interface LoadedExample {
  readonly page: Page;
  readonly data: Json;
}

type Purpose = "examples" | "pages";

const SHAPE = 'An entry looks like {"page": "a.html", "data": {"title": "…"}}.';

async function valuesIn(text: string, file: string, purpose: Purpose): Promise<Located[]> {
  if (!/\.[ct]sv$/i.test(file) && (/\.json[cl]?$/i.test(file) || /^\s*([[{]|\/[/*])/.test(text))) return parseJsonValues(text, file);
  if (text.startsWith("PK\x03\x04")) {
    throw new SelbyError("csv-invalid", `${file} is a workbook or an archive`, { file, hint: "Save the sheet as CSV." });
  }
  const [{ parseSheet }, { examplesInSheet, pagesInSheet }] = await Promise.all([import("./csv-read.ts"), import("./csv-examples.ts")]);
  const sheet = parseSheet(text, file);
  if (sheet) return purpose === "examples" ? examplesInSheet(sheet) : pagesInSheet(sheet);
  const lines = text.split(/\r\n?|\n/).map((line, at) => ({ value: line.trim(), span: { file, line: at + 1, col: 1 } }));
  if (purpose === "pages" || text.trim() === "") return lines.filter(({ value }) => value !== "");
  throw new SelbyError("csv-invalid", `${file} is neither JSON nor a table with a "page" column`, {
    file,
    hint: 'Give it a column headed "page", with the file that each row was copied from.',
  });
}

function pathOf(page: string, folder: string): string {
  const path = resolve(folder, page);
  return page.includes("\\") && !existsSync(path) ? resolve(folder, page.replaceAll("\\", "/")) : path;
}

function entryOf({ value, span }: Located, folder: string, purpose: Purpose): Entry {
  const fields = isRecord(value) ? value : { page: value };
  const missing = (key: string, message: string): SelbyError => {
    const hints = Object.keys(fields).map((typed) => (typed === key ? undefined : didYouMean(typed, [key])));
    return new SelbyError("entry-invalid", message, { ...span, hint: hints.find(Boolean) ?? SHAPE });
  };
  const { page: name, url = null, data } = fields;
  if (typeof name !== "string" || name === "") throw missing("page", "this entry names no page");
  if (purpose === "examples" && data === undefined) throw missing("data", `the entry for ${name} has no "data"`);
  if (url !== null && (typeof url !== "string" || !URL.canParse(url))) {
    throw new SelbyError("entry-invalid", `the "url" of ${name} is not a whole address`, { ...span, hint: "Start it with https://." });
  }
  const source = isUrl(name) ? ({ kind: "url", address: name } as const) : ({ kind: "file", path: pathOf(name, folder) } as const);
  return { ref: { ...source, name, url: url ?? undefined }, data, span };
}

/** Reads examples, or a list of pages, from JSON, JSON Lines, CSV or TSV. A list of pages may also be one path a line. */
export async function readEntries(file: string, purpose: Purpose): Promise<Entry[]> {
  const text = await readText(file, { bytes: LIMITS.entriesBytes, code: "limit-file-size", hint: "Split the file." });
  const values = await valuesIn(text, file, purpose);
  if (values.length === 0) throw new SelbyError("entry-invalid", `${file} has no entries`, { file, hint: SHAPE });
  return values.map((value) => entryOf(value, dirname(file), purpose));
}

/** Reads a file of examples and the pages that it names. */
export async function loadExamples(file: string, options: PageOptions = {}): Promise<LoadedExample[]> {
  const examples: LoadedExample[] = [];
  for (const { ref, data, span } of await readEntries(file, "examples")) {
    try {
      examples.push({ page: await loadPage({ ...ref, url: ref.url ?? options.url }, options), data: data ?? null });
    } catch (cause) {
      if (!(cause instanceof SelbyError) || cause.code !== "file-not-found") throw cause;
      throw new SelbyError(cause.code, cause.message, { ...span, hint: `A page's path starts from the folder of ${file}.` });
    }
  }
  return examples;
}
