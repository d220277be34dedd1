import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { digestOf } from "./digest.ts";
import { Journal } from "./journal.ts";
import { takeLock } from "./lock.ts";

export const INDEX = "index.json";
export const REPORT = "report.html";

export function schemaFile(group: string): string {
  return `schemas/${group}.kdl`;
}

export function dataFile(group: string): string {
  return `data/${group}.jsonl`;
}

/** Names a file of the folder together with its present content, which may be too large for memory. */
async function versionOf(file: string, path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return digestOf([file], hash.digest());
}

/**
 * The output folder. It records each version of a file before the file takes its place,
 * so after a kill at any moment it can still tell its own files from the user's.
 */
export class BatchFolder {
  readonly #root: string;
  readonly #warn: (diagnostic: Diagnostic) => void;
  /** From the version of a file to its name. */
  readonly #written: Journal;
  readonly #earlier: ReadonlySet<string>;
  readonly #current = new Set<string>();
  /** The results of finished jobs. */
  readonly work: Journal;
  #temporaries = 0;

  private constructor(root: string, warn: (diagnostic: Diagnostic) => void) {
    this.#root = root;
    this.#warn = warn;
    const clear = (): void => rmSync(this.statePath("tmp"), { recursive: true, force: true });
    clear();
    process.prependListener("exit", clear);
    mkdirSync(this.statePath("tmp"));
    this.work = new Journal(this.statePath("work"));
    this.#written = new Journal(this.statePath("written"));
    this.#earlier = new Set(this.#written.keys().map((version) => String(this.#written.peek(version))));
  }

  static async open(root: string, warn: (diagnostic: Diagnostic) => void): Promise<BatchFolder> {
    mkdirSync(join(root, ".selby"), { recursive: true });
    if (await takeLock(join(root, ".selby/lock"))) return new BatchFolder(root, warn);
    throw new SelbyError("batch-busy", `another selby batch is writing to ${root}`, {
      file: root,
      hint: "Wait for it, or choose another folder.",
    });
  }

  /** Whether an earlier run wrote here. */
  get hasResults(): boolean {
    return this.#earlier.size > 0;
  }

  path(file: string): string {
    return join(this.#root, file);
  }

  statePath(file: string): string {
    return join(this.#root, ".selby", file);
  }

  /** A new path, which is cleared at the end of this run or the start of the next. */
  temporary(): string {
    return this.statePath(`tmp/${this.#temporaries++}`);
  }

  /** Whether the file is there, and not as selby wrote it. */
  async isEdited(file: string): Promise<boolean> {
    return existsSync(this.path(file)) && this.#written.peek(await versionOf(file, this.path(file))) === undefined;
  }

  /** Refuses to go on if one of these names belongs to a file that selby never wrote. */
  claim(files: readonly string[]): void {
    const foreign = files.find((file) => !this.#earlier.has(file) && existsSync(this.path(file)));
    if (foreign === undefined) return;
    const file = this.path(foreign);
    throw new SelbyError("batch-file-in-the-way", `${file} was not written by a batch in this folder`, {
      file,
      hint: "Move it, or choose another folder.",
    });
  }

  /** Writes a file whole or not at all, and leaves it untouched if it would not change. */
  async write(file: string, content: Iterable<string> | AsyncIterable<string>): Promise<void> {
    const [draft, path] = [this.temporary(), this.path(file)];
    await pipeline(content, createWriteStream(draft, { flush: true }));
    const [next, present] = [await versionOf(file, draft), existsSync(path) ? await versionOf(file, path) : undefined];
    if (this.#written.get(next) === undefined) this.#written.set(next, file);
    this.#current.add(file);
    if (next === present) return rmSync(draft);
    if (present !== undefined && this.#written.peek(present) === undefined) this.#setAside(path, present);
    mkdirSync(dirname(path), { recursive: true });
    renameSync(draft, path);
  }

  /** Removes the unedited files of groups that are gone, and all that a later run has no use for. */
  async finish(): Promise<void> {
    for (const file of this.#earlier) {
      if (!this.#current.has(file) && !(await this.isEdited(file))) rmSync(this.path(file), { force: true });
    }
    this.#written.compact(this.temporary());
    this.work.compact(this.temporary());
  }

  #setAside(path: string, version: string): void {
    const kept = this.path(`edited/${version.slice(0, 8)}-${basename(path)}`);
    mkdirSync(dirname(kept), { recursive: true });
    renameSync(path, kept);
    this.#warn(warning("batch-file-edited", `${path} had been edited, and was moved to ${kept}`, { file: path }));
  }
}
