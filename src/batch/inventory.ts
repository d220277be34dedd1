import { statSync } from "node:fs";
import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { readPage, type PageBytes, type PageOptions, type PageRef } from "../input/pages.ts";
import { AppendFile } from "./append-file.ts";
import { digestOf } from "./digest.ts";
import type { JobPage } from "./jobs.ts";

/** A page that was read once and can be read again. Its body is not held. */
export interface StoredPage {
  readonly name: string;
  /** Of all that decides how the page is read, except its name. */
  readonly digest: string;
  readonly size: number;
  load(): Promise<JobPage>;
}

function pageDigest({ bytes, url, charset }: PageBytes): string {
  return digestOf([url, charset], bytes);
}

/** A batch reads each page up to three times. Files are read where they are; a download, a pipe or a WARC record is kept in a spool. */
export class Inventory {
  readonly #spool: AppendFile;
  readonly #options: PageOptions;

  constructor(spool: string, options: PageOptions) {
    this.#spool = new AppendFile(spool);
    this.#options = options;
  }

  async add(ref: PageRef): Promise<StoredPage> {
    const page = await readPage(ref, this.#options);
    const digest = pageDigest(page);
    const load = ref.kind === "file" && statSync(ref.path).isFile() ? this.#rereader(ref, digest) : await this.#spooled(ref.name, page);
    return { name: ref.name, digest, size: page.bytes.length, load };
  }

  close(): void {
    this.#spool.close();
  }

  #rereader(ref: PageRef, digest: string): StoredPage["load"] {
    return async () => {
      const page = await readPage(ref, this.#options);
      if (pageDigest(page) === digest) return { ...page, name: ref.name };
      throw new SelbyError("page-changed", `${ref.name} changed while the batch ran`, { file: ref.name, hint: "Run the batch again." });
    };
  }

  async #spooled(name: string, { bytes, ...about }: PageBytes): Promise<StoredPage["load"]> {
    const extent = this.#spool.append(await promisify(deflateRaw)(bytes, { level: 1 }));
    return async () => ({ ...about, name, bytes: await promisify(inflateRaw)(this.#spool.read(extent)) });
  }
}
