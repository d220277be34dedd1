import { mkdtempSync, rmSync } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Json } from "../schema/tree.ts";
import { reasonOf } from "../system/reason.ts";
import { ColumnPlanner, type Cell, type Table } from "./rows.ts";

function failed(cause: unknown): never {
  throw new SelbyError("file-unwritable", `cannot write to the temporary folder ${tmpdir()}: ${reasonOf(cause)}`, {
    hint: "The rows wait there until all columns are known. Set TMPDIR to use another folder.",
  });
}

async function namelessFile(): Promise<FileHandle> {
  const folder = mkdtempSync(join(tmpdir(), "selby-"));
  const file = await open(join(folder, "entries.jsonl"), "w+");
  // Without a name, the file goes when it is closed, however the process ends.
  rmSync(folder, { recursive: true });
  return file;
}

/** A table's header depends on every page, so the pages' data waits in a temporary file rather than in memory. */
export class TableSpool {
  readonly #file: FileHandle;
  readonly #planner = new ColumnPlanner();
  /** The length in bytes of each page's data. */
  readonly #lengths: number[] = [];

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async open(): Promise<TableSpool> {
    return new TableSpool(await namelessFile().catch(failed));
  }

  async add(page: string, data: Json): Promise<void> {
    const bytes = Buffer.from(JSON.stringify([page, data]));
    this.#planner.add(data);
    this.#lengths.push(bytes.length);
    await this.#file.appendFile(bytes).catch(failed);
  }

  /** The table of the pages that were added. It can be read until the spool is closed. */
  table(): Table {
    const layout = this.#planner.layout();
    const [file, lengths] = [this.#file, this.#lengths];
    async function* pages(): AsyncGenerator<Cell[][]> {
      let position = 0;
      for (const length of lengths) {
        const { buffer } = await file.read(Buffer.alloc(length), 0, length, position);
        position += length;
        yield layout.rows(...(JSON.parse(buffer.toString()) as [string, Json]));
      }
    }
    return { header: layout.header, pages };
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
