import { renameSync } from "node:fs";
import { AppendFile, type Extent } from "./append-file.ts";
import { DIGEST_LENGTH } from "./digest.ts";

/** JSON values by digest, a line each, on disk as soon as they are set. Only their places are kept in memory. */
export class Journal {
  readonly #path: string;
  readonly #file: AppendFile;
  readonly #places = new Map<string, Extent>();
  readonly #used = new Set<string>();
  #grown = false;

  constructor(path: string) {
    this.#path = path;
    this.#file = new AppendFile(path);
    for (const line of this.#file.wholeLines()) this.#places.set(this.#file.read({ ...line, length: DIGEST_LENGTH }).toString(), line);
  }

  keys(): string[] {
    return [...this.#places.keys()];
  }

  /** Gives nothing for a line that a power cut has damaged, too. */
  peek(key: string): unknown {
    const place = this.#places.get(key);
    try {
      return place && JSON.parse(this.#file.read(place).toString("utf8", DIGEST_LENGTH));
    } catch {
      return undefined;
    }
  }

  /** As `peek`, and keeps the value for the next run. */
  get(key: string): unknown {
    const value = this.peek(key);
    if (value !== undefined) this.#used.add(key);
    return value;
  }

  set(key: string, value: unknown): void {
    this.#places.set(key, this.#file.append(Buffer.from(`${key} ${JSON.stringify(value)}\n`)));
    this.#used.add(key);
    this.#grown = true;
  }

  /** Keeps only what this run got or set, sorted, so that the file does not show in which order the work was done. */
  compact(temporary: string): void {
    const keys = [...this.#used].sort();
    const before = this.keys();
    if (!this.#grown && keys.length === before.length && keys.every((key, at) => key === before[at])) return;
    const copy = new AppendFile(temporary);
    for (const key of keys) copy.append(this.#file.read(this.#places.get(key)!));
    copy.flush();
    copy.close();
    renameSync(temporary, this.#path);
  }
}
