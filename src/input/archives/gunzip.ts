import { createGunzip } from "node:zlib";

const MEMBER_START = Buffer.of(0x1f, 0x8b, 0x08);
/** Stands in the output where bytes were lost, so that whoever reads it finds the damage. */
const GAP = Buffer.from("\n\0\n");

/** A gunzip stream that is fed by hand, because a piped one drops what it has already unpacked when it fails. */
class Inflater {
  readonly output: Buffer[] = [];
  readonly #stream = createGunzip({ chunkSize: 1 << 16 });
  #settle: (sound: boolean) => void = () => {};

  constructor() {
    this.#stream.on("data", (bytes: Buffer) => this.output.push(bytes));
    this.#stream.on("error", () => this.#settle(false)).on("end", () => this.#settle(true));
  }

  /** Whether the bytes were sound. Without bytes, whether the input may end here. */
  feed(bytes?: Buffer): Promise<boolean> {
    if (this.#stream.readableEnded) return Promise.resolve(bytes?.every((byte) => byte === 0) ?? true);
    return new Promise((settle) => {
      this.#settle = settle;
      if (bytes) this.#stream.write(bytes, (fault) => settle(!fault));
      else this.#stream.end();
    });
  }
}

/** Cuts before everything that may be the start of a member, so that a fault in one costs no other. */
function* pieces(chunk: Buffer): Generator<Buffer> {
  for (let from = 0, to = 0; to >= 0; from = to) {
    to = chunk.indexOf(MEMBER_START, from + 1);
    yield chunk.subarray(from, to < 0 ? undefined : to);
  }
}

async function* unpack(inflater: Inflater, bytes?: Buffer): AsyncGenerator<Buffer, Inflater | undefined> {
  const sound = await inflater.feed(bytes);
  yield* inflater.output.splice(0);
  if (sound) return inflater;
  yield GAP;
  return undefined;
}

/** Unpacks a series of gzip members, and goes on with the next one after damage. A stream that is not gzip passes as it is. */
export async function* gunzipMembers(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let packed: boolean | undefined;
  let inflater: Inflater | undefined;
  for await (const chunk of chunks) {
    packed ??= chunk.indexOf(MEMBER_START) === 0;
    if (!packed) yield chunk;
    for (const piece of packed ? pieces(chunk) : []) {
      if (inflater) inflater = yield* unpack(inflater, piece);
      if (!inflater && piece.indexOf(MEMBER_START) === 0) inflater = yield* unpack(new Inflater(), piece);
    }
  }
  if (inflater) yield* unpack(inflater);
}
