import { createReadStream } from "node:fs";
import { counted } from "../common/words.ts";
import { warning } from "../diagnostics/diagnostic.ts";
import type { DataEntry } from "../output/formats.ts";
import { isRecord, type Json } from "../schema/tree.ts";
import { digestOf } from "./digest.ts";
import { dataFile } from "./folder.ts";
import type { PlacedFailure, Row, Run } from "./types.ts";

/** Node's line reader would also break at U+2028 and U+2029, which JSON leaves as they are. */
async function* linesIn(path: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(path, "utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

/** The user may have edited the file, so a line can hold anything. */
function entryIn(line: string): DataEntry | undefined {
  try {
    const entry = JSON.parse(line) as Json;
    return isRecord(entry) && typeof entry.page === "string" && "data" in entry ? (entry as unknown as DataEntry) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Finds, by group, the rows that earlier runs wrote for the pages that have failed now. What failed may also have stood for other pages,
 * as an archive or a folder does. So a data file with rows for pages that this run never saw is copied before it is replaced.
 */
export async function earlierRows(failures: readonly PlacedFailure[], fresh: readonly Row[], run: Run): Promise<Map<string, Row[]>> {
  const { folder, progress } = run;
  const kept = new Map<string, Row[]>();
  if (failures.length === 0) return kept;
  const seen = new Set(fresh.map(({ name }) => name));
  const places = new Map(failures.filter(({ page }) => !seen.has(page)).map(({ page, place }) => [page, place]));
  for (const group of folder.earlierGroups()) {
    const rows: Row[] = [];
    let dropped = 0;
    for await (const line of linesIn(folder.path(dataFile(group)))) {
      const entry = entryIn(line);
      if (!entry || seen.has(entry.page)) continue;
      const place = places.get(entry.page);
      if (place === undefined) {
        dropped++;
        continue;
      }
      const key = digestOf(["kept", line]);
      if (folder.work.get(key) === undefined) folder.work.set(key, entry);
      seen.add(entry.page);
      rows.push({ name: entry.page, place, key });
    }
    if (rows.length > 0) kept.set(group, rows);
    if (dropped === 0) continue;
    const [file, copy] = [folder.path(dataFile(group)), await folder.keepCopy(dataFile(group))];
    const message = `${file} had rows for ${counted(dropped, "page")} that this run did not find, so it was copied to ${copy}`;
    progress.warn(warning("batch-rows-dropped", message, { file }));
  }
  return kept;
}
