import { closeSync, openSync, readSync } from "node:fs";
import { bufferOf, decodePage } from "../dom/decode.ts";
import { START_LENGTH } from "../dom/formats/unsupported.ts";

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The first bytes of a stream, and the whole stream again. */
export async function peek(stream: AsyncIterable<Buffer>): Promise<{ start: Buffer; chunks: AsyncIterable<Buffer> }> {
  const rest = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < START_LENGTH) {
    const next = await rest.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { start, chunks: chunks() };
}

/** The start of a file as text, unpacked if it is gzipped. It is empty where the bytes are damaged. */
export async function startOf(bytes: Uint8Array): Promise<string> {
  let start = bufferOf(bytes).subarray(0, START_LENGTH);
  try {
    if (isGzip(start)) {
      const { constants, gunzipSync } = await import("node:zlib");
      start = gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).subarray(0, START_LENGTH);
    }
    // Only the ASCII of a start matters, so there is no need to find its true encoding.
    return decodePage(start, "windows-1252")?.text ?? "";
  } catch {
    return "";
  }
}

export async function startOfFile(path: string): Promise<string> {
  const bytes = Buffer.alloc(START_LENGTH);
  const file = openSync(path, "r");
  try {
    return await startOf(bytes.subarray(0, readSync(file, bytes)));
  } finally {
    closeSync(file);
  }
}
