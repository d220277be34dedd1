import { createHash } from "node:crypto";
import {
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { digestOf } from "./digest.ts";
import { Journal } from "./journal.ts";
import { holdsLock, takeLock } from "./lock.ts";

export const INDEX = "index.json";
export const REPORT = "report.html";

export function schemaFile(group: string): string {
  return `schemas/${group}.kdl`;
}

export function dataFile(group: string): string {
  return `data/${group}.jsonl`;
}

/** The paths that a batch writes. */
const OWN_PATHS =
  /^(index\.json$|report\.html$|\.selby\/|schemas\/.*\.(kdl|json)$|(data|edited|replaced)\/.*(\.jsonl|index\.json|report\.html)$)/;
const LOCK = ".selby/lock";

function busy(root: string): SelbyError {
  return new SelbyError("batch-busy", `another selby batch is writing to ${root}`, {
    file: root,
    hint: "Wait for it to end, or choose another folder. A batch that was suspended with Ctrl-Z still holds its folder.",
  });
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
    if (await takeLock(join(root, LOCK))) return new BatchFolder(root, warn);
    throw busy(root);
  }

  /** Whether an earlier run wrote here. */
  get hasResults(): boolean {
    return this.#earlier.size > 0;
  }

  path(file: string): string {
    return join(this.#root, file);
  }

  /** Whether a path is one of the batch's own files, which are no pages even if the folder lies among the input. */
  holds(path: string): boolean {
    return OWN_PATHS.test(relative(this.#root, path).replaceAll(sep, "/"));
  }

  /** The names of all the schemas in the folder, whoever wrote them. */
  schemaNames(): string[] {
    const files = existsSync(this.path("schemas")) ? readdirSync(this.path("schemas")) : [];
    return files.flatMap((file) => /^(.+)\.kdl$/.exec(file)?.[1] ?? []).sort();
  }

  /** The groups that still have a data file from an earlier run. */
  earlierGroups(): string[] {
    const files = [...this.#earlier].filter((file) => existsSync(this.path(file)));
    return files.flatMap((file) => /^data\/(.+)\.jsonl$/.exec(file)?.[1] ?? []).sort();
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
    if (!holdsLock(this.path(LOCK))) throw busy(this.#root);
    const [next, present] = [await versionOf(file, draft), existsSync(path) ? await versionOf(file, path) : undefined];
    if (this.#written.get(next) === undefined) this.#written.set(next, file);
    this.#current.add(file);
    if (next === present) return rmSync(draft);
    if (present !== undefined && this.#written.peek(present) === undefined) {
      const kept = this.#moveTo("edited", path, file, present);
      this.#warn(warning("batch-file-edited", `${path} had been edited, so your version was moved to ${kept}`, { file: path }));
    }
    mkdirSync(dirname(path), { recursive: true });
    renameSync(draft, path);
  }

  /** Writes a small file that is selby's alone, whole or not at all, if it has changed. */
  writeState(file: string, text: string): void {
    const [draft, path] = [this.temporary(), this.path(file)];
    if (existsSync(path) && readFileSync(path, "utf8") === text) return;
    writeFileSync(draft, text, { flush: true });
    mkdirSync(dirname(path), { recursive: true });
    renameSync(draft, path);
  }

  /** Copies a file into `replaced/`, and gives the copy's path. */
  async keepCopy(file: string): Promise<string> {
    const draft = this.temporary();
    copyFileSync(this.path(file), draft);
    return this.#moveTo("replaced", draft, file, await versionOf(file, draft));
  }

  /** Removes the unedited data of groups that are gone, and all that a later run has no use for. Every schema stays. */
  async finish(): Promise<void> {
    for (const file of this.#earlier) {
      if (this.#current.has(file) || !existsSync(this.path(file))) continue;
      // Getting a schema's record keeps it, so that the file still counts as unedited.
      if (file.startsWith("schemas/")) this.#written.get(await versionOf(file, this.path(file)));
      else if (!(await this.isEdited(file))) rmSync(this.path(file));
    }
    this.#written.compact(this.temporary());
    this.work.compact(this.temporary());
  }

  #moveTo(subfolder: string, from: string, file: string, version: string): string {
    const kept = this.path(`${subfolder}/${version.slice(0, 8)}-${basename(file)}`);
    mkdirSync(dirname(kept), { recursive: true });
    renameSync(from, kept);
    return kept;
  }
}
