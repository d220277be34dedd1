import { extname } from "node:path";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import type { Json } from "../schema/tree.ts";
import type { Terminal } from "./terminal.ts";

export const FORMATS = ["value", "jsonl", "json", "csv", "xlsx"] as const;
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

export interface Destination {
  /** Whether the output goes to a file, which a spreadsheet may open, rather than to another program. */
  readonly toFile?: boolean;
  readonly warn?: (diagnostic: Diagnostic) => void;
}

/** The format that a file's name asks for. JSON comes in three, so its name does not decide. */
export function formatOfFile(file: string): Format | undefined {
  return (["csv", "xlsx"] as const).find((format) => extname(file).toLowerCase() === `.${format}`);
}

async function* jsonArray(entries: Entries): AsyncGenerator<string> {
  let before = "[\n";
  for await (const entry of entries) {
    yield before + JSON.stringify([entry], null, 2).slice(2, -2);
    before = ",\n";
  }
  yield before === "[\n" ? "[]\n" : "\n]\n";
}

async function* table(entries: Entries, format: "csv" | "xlsx", destination: Destination): AsyncGenerator<string | Uint8Array> {
  const { toFile = false, warn = () => {} } = destination;
  const spool = await (await import("./spool.ts")).TableSpool.open();
  try {
    for await (const entry of entries) if ("data" in entry) await spool.add(entry.page, entry.data);
    if (format === "csv") yield* (await import("./csv-write.ts")).csvOf(spool.table(), toFile);
    else yield* (await import("./xlsx-write.ts")).xlsxOf(spool.table(), warn);
  } finally {
    await spool.close();
  }
}

/** Entries in a format, piece by piece. Only `json` and `jsonl` have a place for a page that failed; the others leave it out. */
export async function* formatEntries(entries: Entries, format: Format, destination: Destination = {}): AsyncGenerator<string | Uint8Array> {
  if (format === "json") return yield* jsonArray(entries);
  if (format === "csv" || format === "xlsx") return yield* table(entries, format, destination);
  for await (const entry of entries) {
    if (format === "jsonl") yield `${JSON.stringify(entry)}\n`;
    else if ("data" in entry) yield `${JSON.stringify(entry.data, null, 2)}\n`;
  }
}

/** The flags `--format` and `-o`. */
export interface OutputOptions {
  readonly format?: Format;
  readonly output?: string;
}

/** Where a command's result goes. */
export interface Sink {
  readonly stdout: Terminal;
  write(piece: string | Uint8Array): Promise<void>;
  report(diagnostic: Diagnostic): void;
}

/** What a command returns after it has written its entries. */
export interface Written {
  /** Nothing is left to write. It is missing if every page failed, and then no file is made or replaced. */
  readonly output?: "";
  /** No page gave a value. */
  readonly empty: boolean;
}

/** Writes a command's entries in the format that `--format` names, else in the one that `-o` asks for, else in the usual one. */
export async function writeEntries(entries: Entries, { format, output = "-" }: OutputOptions, usual: Format, sink: Sink): Promise<Written> {
  const chosen = format ?? formatOfFile(output) ?? usual;
  if (chosen === "xlsx" && Number.isFinite(sink.stdout.width)) {
    throw new SelbyError("usage", "a spreadsheet cannot be shown in a terminal", { hint: "Name a file for it: -o data.xlsx" });
  }
  let written: Written = { empty: true };
  async function* watched(): AsyncGenerator<ResultEntry> {
    for await (const entry of entries) {
      // The answer of `run --check` is a value, also when it is false.
      if ("data" in entry && written.empty) written = { output: "", empty: entry.data !== false && isEmptyValue(entry.data) };
      yield entry;
    }
  }
  const destination = { toFile: output !== "-", warn: (diagnostic: Diagnostic) => sink.report(diagnostic) };
  for await (const piece of formatEntries(watched(), chosen, destination)) await sink.write(piece);
  return written;
}
