/** Enough for a gzip header with a file name, and the start of what it packs. */
const START_BYTES = 2048;

/** The first bytes of a stream, and the whole stream again. */
export async function peek(stream: AsyncIterable<Buffer>): Promise<{ start: Buffer; chunks: AsyncIterable<Buffer> }> {
  const rest = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < START_BYTES) {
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

/** Whether bytes are the start of a WARC file, gzipped or not. */
export async function opensWarc(bytes: Uint8Array): Promise<boolean> {
  const isWarc = (plain: Uint8Array): boolean => String.fromCharCode(...plain.subarray(0, 7)) === "WARC/1.";
  if (bytes[0] !== 0x1f) return isWarc(bytes);
  const { constants, gunzipSync } = await import("node:zlib");
  try {
    return isWarc(gunzipSync(bytes.subarray(0, START_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }));
  } catch {
    return false;
  }
}
