import { parseFields } from "../../common/mime.ts";

/** The first line of a WARC record or an HTTP message, and the fields below it by lower-case name. */
export interface Head {
  readonly line: string;
  readonly fields: ReadonlyMap<string, string>;
  /** In bytes, with the empty line that ends it. */
  readonly length: number;
}

/** A record, or with no fields a stretch of bytes that is none. */
export interface WarcRecord {
  readonly fields: ReadonlyMap<string, string>;
  /** Of a record that is too large, only the start. */
  readonly block: Buffer;
  readonly state: "whole" | "damaged" | "too-large";
}

export const MAX_HEAD_BYTES = 1 << 16;
const RECORD_START = "WARC/1.";
const EMPTY = Buffer.alloc(0);

export function parseHead(bytes: Buffer): Head | undefined {
  const ends = ["\n\r\n", "\n\n"].map((end) => bytes.subarray(0, MAX_HEAD_BYTES).indexOf(end) + end.length).filter((length) => length > 3);
  if (ends.length === 0) return undefined;
  const length = Math.min(...ends);
  const text = bytes.toString("utf8", 0, length);
  const lineEnd = text.indexOf("\n");
  return { line: text.slice(0, lineEnd), fields: parseFields(text.slice(lineEnd + 1)), length };
}

/** A stream of bytes that can be looked at before it is consumed. */
class Lookahead {
  readonly #chunks: AsyncIterator<Buffer>;
  #buffer: Buffer = EMPTY;

  constructor(chunks: AsyncIterator<Buffer>) {
    this.#chunks = chunks;
  }

  /** The next bytes; fewer than asked for only at the end. */
  async peek(count: number): Promise<Buffer> {
    const parts = [this.#buffer];
    for (let size = this.#buffer.length; size < count;) {
      const next = await this.#chunks.next();
      if (next.done) break;
      parts.push(next.value);
      size += next.value.length;
    }
    if (parts.length > 1) this.#buffer = Buffer.concat(parts);
    return this.#buffer.subarray(0, count);
  }

  /** Whether there were that many bytes. */
  async skip(count: number): Promise<boolean> {
    for (let left = count; left > 0;) {
      const { length } = await this.peek(Math.min(left, Math.max(this.#buffer.length, 1)));
      if (length === 0) return false;
      this.#buffer = this.#buffer.subarray(length);
      left -= length;
    }
    return true;
  }

  /** Skips to the next record or the end. Whether only white space lay between. */
  async skipToRecord(): Promise<boolean> {
    for (let blank = true; ;) {
      const window = await this.peek(MAX_HEAD_BYTES);
      const found = window.indexOf(RECORD_START);
      const isLast = window.length < MAX_HEAD_BYTES;
      // The start of a record may straddle the window's end.
      const searched = isLast ? window.length : window.length - RECORD_START.length;
      const count = found >= 0 ? found : searched;
      blank &&= window.toString("latin1", 0, count).trim() === "";
      await this.skip(count);
      if (found >= 0 || isLast) return blank;
    }
  }
}

const STRAY_BYTES: WarcRecord = { fields: new Map(), block: EMPTY, state: "damaged" };
/** What follows a block whose length was right. Some writers put fewer line ends than the two that the standard asks for. */
const AFTER_BLOCK = /^(\r\n\r\n|\s*$|\s*WARC\/)/;

async function nextRecord(input: Lookahead, maxBlock: number): Promise<WarcRecord> {
  const head = parseHead(await input.peek(MAX_HEAD_BYTES));
  await input.skip(head?.length ?? RECORD_START.length);
  if (!head || !/^\d+$/.test(head.fields.get("content-length") ?? "")) return STRAY_BYTES;
  const { fields } = head;
  const length = Number(fields.get("content-length"));
  if (length > maxBlock) {
    const block = await input.peek(MAX_HEAD_BYTES);
    return { fields, block, state: (await input.skip(length)) ? "too-large" : "damaged" };
  }
  const bytes = await input.peek(length + 12);
  const block = bytes.subarray(0, length);
  // A damaged block stays unread: if it was cut short, the next record starts inside it.
  if (block.length < length || !AFTER_BLOCK.test(bytes.toString("latin1", length))) return { fields, block, state: "damaged" };
  await input.skip(length);
  return { fields, block, state: "whole" };
}

/** Cuts a stream into records, and finds the next one after damage. It holds one block of at most `maxBlock` bytes at a time. */
export async function* warcRecords(chunks: AsyncGenerator<Buffer>, maxBlock: number): AsyncGenerator<WarcRecord> {
  const input = new Lookahead(chunks);
  try {
    for (let last: WarcRecord | undefined; ;) {
      if (!(await input.skipToRecord()) && last?.state !== "damaged") yield STRAY_BYTES;
      if ((await input.peek(1)).length === 0) return;
      yield (last = await nextRecord(input, maxBlock));
    }
  } finally {
    await chunks.return(undefined);
  }
}
