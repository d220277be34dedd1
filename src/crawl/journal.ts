import { deflateRawSync, inflateRawSync } from "node:zlib";
import { AppendFile, type Extent } from "../batch/append-file.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Download } from "../fetch/options.ts";
import { writing } from "./writing.ts";

export const JOURNAL_VERSION = 1;

/** One line of the file. */
interface Line extends Omit<Download, "bytes"> {
  readonly version: number;
  /** The address that was asked for. */
  readonly address: string;
  /** How the page was fetched, such as in a browser. A page that was fetched in another manner is not this crawl's. */
  readonly manner: string;
  /** The page's copy in the crawl's folder. */
  readonly file?: string;
  /** Deflated, in Base64. An address that redirects to a page that the journal has already gets none. */
  readonly body?: string;
}

export type Recorded = Pick<Line, "address" | "url" | "file">;

function lineIn(bytes: Buffer): Line | undefined {
  try {
    return JSON.parse(bytes.toString()) as Line;
  } catch {
    // After a power cut a line may be noise. Its page is fetched again.
    return undefined;
  }
}

/** The answers that a crawl has had, exactly as they came, in a file of JSON lines. Memory holds only where each one lies. */
export class Journal {
  readonly #path: string;
  readonly #manner: string;
  readonly #file: AppendFile;
  readonly #extents = new Map<string, Extent>();

  /** `isWanted` hears of each page that the file already has, and may leave it out. */
  constructor(path: string, manner: string, isWanted: (page: Recorded) => boolean = () => true) {
    this.#path = path;
    this.#manner = manner;
    this.#file = writing(path, () => new AppendFile(path));
    for (const extent of this.#file.wholeLines()) {
      const line = lineIn(this.#file.read(extent));
      if (line && line.version > JOURNAL_VERSION) {
        throw new SelbyError("crawl-folder", `${path} was written by a later selby`, {
          hint: "Upgrade selby, or give --keep another folder.",
        });
      }
      if (line?.version === JOURNAL_VERSION && isWanted(line) && line.manner === manner) this.#index(line, extent);
    }
  }

  has(address: string): boolean {
    return this.#extents.has(address);
  }

  /** The page that was asked for at this address, or whose redirects ended there. */
  get(address: string): Download | undefined {
    const extent = this.#extents.get(address);
    const line = extent && lineIn(this.#file.read(extent));
    if (!line) return undefined;
    const { url, type, charset, body } = line;
    return body === undefined ? this.get(url) : { url, type, charset, bytes: inflateRawSync(Buffer.from(body, "base64")) };
  }

  put(address: string, { bytes, ...answer }: Download, file?: string): void {
    const body = address !== answer.url && this.has(answer.url) ? undefined : deflateRawSync(bytes, { level: 1 }).toString("base64");
    const line: Line = { version: JOURNAL_VERSION, address, ...answer, manner: this.#manner, file, body };
    const extent = writing(this.#path, () => this.#file.append(Buffer.from(`${JSON.stringify(line)}\n`)));
    this.#index(line, extent);
  }

  close(): void {
    this.#file.close();
  }

  #index({ address, url, body }: Line, extent: Extent): void {
    if (body !== undefined) this.#extents.set(address, extent).set(url, extent);
    else if (this.has(url) && !this.has(address)) this.#extents.set(address, extent);
  }
}
