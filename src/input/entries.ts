import { dirname, resolve } from "node:path";
import { didYouMean } from "../diagnostics/closest.ts";
import { SelbyError, type Span } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isRecord, type Json } from "../schema/tree.ts";
import { parseJsonValues, type Located } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { isUrl, loadPage, type PageOptions, type PageRef } from "./pages.ts";
import { readBytes, textOfFile } from "../system/read.ts";
import { pathAsMeant, statOf } from "../system/stat.ts";
import { opensEntries } from "./page-types.ts";
import { startOfFile } from "./peek.ts";
import type { Sheet } from "./csv-read.ts";

export interface Entry {
  readonly ref: PageRef;
  readonly data: Json | undefined;
  /** The lists in `data` are whole. */
  readonly complete?: boolean;
  readonly span: Span;
}

export interface LoadedExample {
  readonly page: Page;
  readonly data: Json;
  readonly complete?: boolean;
}

type Purpose = "examples" | "pages";

/** The start of a zip file, as .xlsx is, or of the old .xls. */
const WORKBOOK = /^(PK\x03\x04|\xd0\xcf\x11\xe0)/;
/** What is copied out of a chat or a README often comes with its Markdown fence. The lines stay, so that their numbers hold. */
const CODE_FENCE = /^(\s*)```[\w-]*(.*)```\s*$/s;
const SHAPE = 'An entry looks like {"page": "a.html", "data": {"title": "…"}}.';

async function valuesInSheet(sheet: Sheet, purpose: Purpose): Promise<Located[]> {
  const { examplesInSheet, pagesInSheet } = await import("./csv-examples.ts");
  return purpose === "examples" ? examplesInSheet(sheet) : pagesInSheet(sheet);
}

/** One path or address a line. Windows puts quotes round a path that is copied, and `#` starts a comment. */
function valuesInLines(text: string, file: string): Located[] {
  return text.split(/\r\n?|\n/).flatMap((raw, at) => {
    const line = raw.replaceAll("\x1a", "").trim();
    return line === "" || line.startsWith("#") ? [] : { value: line.replace(/^(["'])(.*)\1$/, "$2"), span: { file, line: at + 1, col: 1 } };
  });
}

async function valuesIn(bytes: Buffer, file: string, purpose: Purpose): Promise<Located[]> {
  const pageHeadings = purpose === "examples" ? ["page"] : ["page", "url"];
  const noColumn = (is: string): SelbyError =>
    new SelbyError("csv-invalid", `${file} ${is} with a "page" column`, {
      file,
      hint: 'Give it a column headed "page", with the file or the address of each row.',
    });
  if (WORKBOOK.test(bytes.toString("latin1", 0, 4))) {
    const sheet = await (await import("./workbook.ts")).sheetInWorkbook(bytes, file, pageHeadings);
    if (sheet) return valuesInSheet(sheet, purpose);
    throw noColumn("has no sheet");
  }
  const text = textOfFile(file, bytes).replace(CODE_FENCE, "$1$2");
  if (!/\.[ct]sv$/i.test(file) && (/\.json[cl]?$/i.test(file) || /^\s*([[{]|\/[/*])/.test(text))) return parseJsonValues(text, file);
  const { parseSheet } = await import("./csv-read.ts");
  const sheet = pageHeadings.reduce<Sheet | undefined>((found, heading) => found ?? parseSheet(text, file, heading), undefined);
  if (sheet) return valuesInSheet(sheet, purpose);
  if (purpose === "pages" || text.trim() === "") return valuesInLines(text, file);
  throw noColumn("is neither JSON nor a table");
}

function entryOf({ value, span }: Located, folder: string, purpose: Purpose): Entry {
  const fields = isRecord(value) ? value : { page: value };
  const missing = (key: string, message: string): SelbyError => {
    const hints = Object.keys(fields).map((typed) => (typed === key ? undefined : didYouMean(typed, [key])));
    return new SelbyError("entry-invalid", message, { ...span, hint: hints.find(Boolean) ?? SHAPE });
  };
  const { page: name, url = null, data, complete = null } = fields;
  if (typeof name !== "string" || name === "") throw missing("page", 'this entry has no "page" that names a file or an address');
  if (purpose === "examples" && data === undefined) throw missing("data", `the entry for ${name} has no "data"`);
  if (url !== null && (typeof url !== "string" || !URL.canParse(url))) {
    throw new SelbyError("entry-invalid", `the "url" of ${name} is not a full URL`, { ...span, hint: "Start it with https://." });
  }
  if (complete !== null && typeof complete !== "boolean") {
    throw new SelbyError("entry-invalid", `"complete" is neither true nor false`, { ...span, hint: "Write it without quotes." });
  }
  const source = isUrl(name)
    ? ({ kind: "url", address: name } as const)
    : ({ kind: "file", path: resolve(pathAsMeant(resolve(folder, name))) } as const);
  return { ref: { ...source, name, url: url ?? undefined }, data, ...(complete && { complete }), span };
}

/** Reads examples, or a list of pages, from JSON, JSON Lines, CSV, TSV or .xlsx. A list of pages may also be one path a line. */
export async function readEntries(file: string, purpose: Purpose): Promise<Entry[]> {
  const bytes = await readBytes(file, { bytes: LIMITS.entriesBytes, code: "limit-file-size", hint: "Split the file." });
  const values = await valuesIn(bytes, file, purpose);
  if (values.length === 0) throw new SelbyError("entry-invalid", `${file} has no entries`, { file, hint: SHAPE });
  return values.map((value) => entryOf(value, dirname(file), purpose));
}

/** Tells selby's own JSON from JSON that is a page. */
export async function isEntriesFile(path: string): Promise<boolean> {
  return /\.json[cl]?$/i.test(path) && statOf(path)?.isFile() === true && opensEntries(await startOfFile(path).catch(() => ""));
}

function placeOf(ref: PageRef): string {
  return ref.kind === "file" ? ref.path : ref.name;
}

/** Reads a file of examples and the pages that it names. Entries for one page stay apart, in order, and share one `Page`. */
export async function loadExamples(file: string, options: PageOptions = {}): Promise<LoadedExample[]> {
  const entries = await readEntries(file, "examples");
  // An answer that was added later does not repeat its page's address.
  const addresses = new Map(entries.flatMap(({ ref }) => (ref.url === undefined ? [] : [[placeOf(ref), ref.url] as const])));
  const pages = new Map<string, Page>();
  const examples: LoadedExample[] = [];
  for (const { ref, data = null, complete, span } of entries) {
    const url = ref.url ?? addresses.get(placeOf(ref)) ?? options.url;
    const key = JSON.stringify([placeOf(ref), url]);
    try {
      const page = pages.get(key) ?? (await loadPage({ ...ref, url }, options));
      pages.set(key, page);
      examples.push({ page, data, ...(complete && { complete }) });
    } catch (cause) {
      if (!(cause instanceof SelbyError) || cause.code !== "file-not-found") throw cause;
      throw new SelbyError(cause.code, cause.message, { ...span, hint: `A page's path starts from the folder of ${file}.` });
    }
  }
  return examples;
}
