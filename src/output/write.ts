import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { reasonOf } from "../system/reason.ts";
import { statOf } from "../system/stat.ts";

const WRITABLE = 0o222;

/** A file that is written piece by piece beside its target, and takes its place in one step. */
export class WholeFile {
  readonly name: string;
  #open: { fd: number; move?: { from: string; to: string } } | undefined;

  constructor(name: string) {
    this.name = name;
  }

  /** Throws if the file could not be written, and leaves nothing behind. */
  check(): void {
    // Opening and closing a named pipe would end its reader.
    if (statOf(this.name)?.isFIFO()) return;
    this.draft();
    this.discard();
  }

  write(text: string | Uint8Array): void {
    this.#attempt(() => writeFileSync(this.#descriptor(), text));
  }

  /** The file that holds what was written so far. There is none for a device or a pipe. */
  draft(): string | undefined {
    this.#attempt(() => this.#descriptor());
    return this.#open?.move?.from;
  }

  commit(): void {
    this.#attempt(() => {
      const fd = this.#descriptor();
      const move = this.#open?.move;
      if (move) {
        fsyncSync(fd);
        renameSync(move.from, move.to);
      }
      this.#open = undefined;
      closeSync(fd);
    });
  }

  /** Leaves the target as it was. After `commit` it does nothing. */
  discard(): void {
    if (!this.#open) return;
    closeSync(this.#open.fd);
    if (this.#open.move) rmSync(this.#open.move.from, { force: true });
    this.#open = undefined;
  }

  #descriptor(): number {
    if (this.#open) return this.#open.fd;
    const old = statSync(this.name, { throwIfNoEntry: false });
    // A device or a pipe cannot be replaced, only written to. Nor may the file that standard output is sent to.
    if (old && (!old.isFile() || /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(this.name))) {
      return (this.#open = { fd: openSync(this.name, "a") }).fd;
    }
    // The system would allow it, as replacing a file changes only its folder.
    if (old && (old.mode & WRITABLE) === 0) throw new Error("it is read-only");
    const to = old ? realpathSync(this.name) : this.name;
    const from = join(dirname(to), `.${basename(to).slice(0, 40)}.${Math.random().toString(36).slice(2)}.tmp`);
    if (old) accessSync(to, constants.W_OK);
    this.#open = { fd: openSync(from, "wx"), move: { from, to } };
    if (old) fchmodSync(this.#open.fd, old.mode);
    return this.#open.fd;
  }

  #attempt(step: () => void): void {
    try {
      step();
    } catch (cause) {
      this.discard();
      throw new SelbyError("file-unwritable", `cannot write ${this.name}: ${reasonOf(cause)}`, { file: this.name });
    }
  }
}

/** Writes a file whole or not at all. An old file's mode is kept, a symbolic link is written through, and a read-only file is refused. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const file = new WholeFile(path);
  file.write(content);
  file.commit();
}
