import { mkdtempSync, rmSync } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Json } from "../schema/tree.ts";
import { reasonOf } from "../system/reason.ts";

export const FORMATS = ["value", "jsonl", "json", "csv"] as const;
export type Format = (typeof FORMATS)[number];

export interface DataEntry {
  readonly page: string;
  readonly url?: string;
  readonly data: Json;
  readonly warnings?: readonly Diagnostic[];
}

/** One page's result. */
export type ResultEntry = DataEntry | { readonly page: string; readonly error: { readonly code: string; readonly message: string } };

type Entries = AsyncIterable<ResultEntry> | Iterable<ResultEntry>;

async function* jsonArray(entries: Entries): AsyncGenerator<string> {
  let before = "[\n";
  for await (const entry of entries) {
    yield before + JSON.stringify([entry], null, 2).slice(2, -2);
    before = ",\n";
  }
  yield before === "[\n" ? "[]\n" : "\n]\n";
}

/** Node's line reader also breaks at U+2028 and U+2029, which JSON leaves as they are. */
function spoolLine({ page, data }: DataEntry): string {
  return JSON.stringify([page, data]).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

async function openSpool(): Promise<FileHandle> {
  const folder = mkdtempSync(join(tmpdir(), "selby-"));
  const spool = await open(join(folder, "entries.jsonl"), "w+");
  // Without a name, the file goes when it is closed, however the process ends.
  rmSync(folder, { recursive: true });
  return spool;
}

function spoolFailed(cause: unknown): never {
  throw new SelbyError("file-unwritable", `cannot write to the temporary folder ${tmpdir()}: ${reasonOf(cause)}`, {
    hint: "CSV waits there until its header is known. TMPDIR names another folder.",
  });
}

/** The header depends on every page, so the entries wait in a temporary file rather than in memory. */
async function* csv(entries: Entries): AsyncGenerator<string> {
  const { CsvPlanner } = await import("./csv-write.ts");
  const planner = new CsvPlanner();
  const spool = await openSpool().catch(spoolFailed);
  try {
    for await (const entry of entries) {
      if (!("data" in entry)) continue;
      planner.add(entry.data);
      await spool.appendFile(`${spoolLine(entry)}\n`).catch(spoolFailed);
    }
    const layout = planner.layout();
    yield layout.header;
    for await (const line of spool.readLines({ start: 0, autoClose: false })) yield layout.rows(...(JSON.parse(line) as [string, Json]));
  } finally {
    await spool.close();
  }
}

/** Entries as text, piece by piece. `value` and `csv` have no place for a page that failed, and leave it out. */
export async function* formatEntries(entries: Entries, format: Format): AsyncGenerator<string> {
  if (format === "json") return yield* jsonArray(entries);
  if (format === "csv") return yield* csv(entries);
  for await (const entry of entries) {
    if (format === "jsonl") yield `${JSON.stringify(entry)}\n`;
    else if ("data" in entry) yield `${JSON.stringify(entry.data, null, 2)}\n`;
  }
}
