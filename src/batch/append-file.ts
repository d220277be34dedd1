import { appendFileSync, closeSync, fstatSync, fsyncSync, ftruncateSync, openSync, readSync } from "node:fs";

export interface Extent {
  readonly offset: number;
  readonly length: number;
}

const BLOCK = 1 << 20;

/** A file that grows at its end and is read anywhere. */
export class AppendFile {
  readonly #fd: number;
  #size: number;

  constructor(path: string) {
    this.#fd = openSync(path, "a+");
    this.#size = fstatSync(this.#fd).size;
  }

  append(bytes: Uint8Array): Extent {
    const offset = this.#size;
    appendFileSync(this.#fd, bytes);
    this.#size += bytes.length;
    return { offset, length: bytes.length };
  }

  /** Gives fewer bytes at the end of the file. */
  read({ offset, length }: Extent): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.#fd, bytes, 0, length, offset));
  }

  /** Where each line lies, with its line end. A last line that has none was cut off by a kill, and is removed. */
  *wholeLines(): Generator<Extent> {
    let start = 0;
    for (let offset = 0; offset < this.#size; offset += BLOCK) {
      const block = this.read({ offset, length: BLOCK });
      for (let end = block.indexOf("\n") + 1; end > 0; end = block.indexOf("\n", end) + 1) {
        yield { offset: start, length: offset + end - start };
        start = offset + end;
      }
    }
    if (start < this.#size) ftruncateSync(this.#fd, (this.#size = start));
  }

  flush(): void {
    fsyncSync(this.#fd);
  }

  close(): void {
    closeSync(this.#fd);
  }
}
