import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { formatEntries, formatOfFile, type ResultEntry } from "../../output/formats.ts";
import { path } from "../inputs.ts";
import type { Call } from "../tool.ts";

export const maxItems = z.int().min(0).max(200).default(5).describe("How many pages to show, and how many items of each list.");

export const dataFile = path
  .regex(/\.(jsonl?|csv|xlsx)$/i)
  .optional()
  .describe("A new .json, .jsonl, .csv or .xlsx file for all the data.");

export const shownEntries = z.array(
  z.object({ page: z.string(), data: z.unknown().optional(), error: z.object({ code: z.string(), message: z.string() }).optional() }),
);

/** An entry without its warnings, which the result lists as diagnostics. */
export function shownEntry(entry: ResultEntry): ResultEntry {
  return "data" in entry ? { page: entry.page, data: entry.data } : entry;
}

/** Saves entries in the format that the file's name asks for. */
export async function saveEntries(entries: readonly ResultEntry[], file: string, call: Call): Promise<void> {
  const format = formatOfFile(file) ?? (extname(file).toLowerCase() === ".json" ? "json" : "jsonl");
  call.save({ file, content: await buffer(formatEntries(entries, format, { toFile: true, warn: call.report })) });
}
