import type { IncomingMessage } from "node:http";
import { MIMEType, promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { collect, tooLarge, type SizeLimit } from "../system/read.ts";
import type { Download } from "./options.ts";

export const ACCEPT_ENCODING = "gzip, deflate, br";

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const GZIP_HEADER_BYTES = 10;

/** Some caches append a comment to a body that is already packed. Browsers ignore it; zlib takes it for a damaged second member. */
async function gunzipBody(bytes: Buffer, options: { maxOutputLength: number }): Promise<Buffer> {
  try {
    return await promisify(gunzip)(bytes, options);
  } catch (cause) {
    const hasPlainHeader = bytes.toString("hex", 0, 4) === "1f8b0800";
    if (!hasPlainHeader || (cause as Error).message !== "incorrect header check") throw cause;
    return promisify(inflateRaw)(bytes.subarray(GZIP_HEADER_BYTES), options);
  }
}

/** Each fails on data that ends early. Those of `fetch` do not, and give the start of the page as if it were all. */
const DECODERS = new Map<string, Decoder>([
  ["gzip", gunzipBody],
  ["x-gzip", gunzipBody],
  ["br", promisify(brotliDecompress)],
  // Servers send `deflate` both with and without zlib's header.
  ["deflate", (bytes, options) => promisify((bytes[0] ?? 0) % 16 === 8 ? inflate : inflateRaw)(bytes, options)],
]);

/** The other registered codings. Any word beside these, such as `none` or `utf-8`, is a server's slip that browsers pass over. */
const UNSUPPORTED = /^(aes128gcm|(x-)?compress|dcb|dcz|exi|pack200-gzip|zstd)$/;

export function bodyLimit(bytes: number): SizeLimit {
  return { bytes, code: "limit-body-size", hint: "--max-body raises the limit, up to 32 MiB." };
}

/** Undoes one `Content-Encoding`. */
export async function unpack(bytes: Buffer, coding: string, limit: SizeLimit): Promise<Buffer> {
  if (UNSUPPORTED.test(coding)) throw new SelbyError("http-body", `the body is packed with ${coding}, which selby did not ask for`);
  try {
    return (await DECODERS.get(coding)?.(bytes, { maxOutputLength: limit.bytes })) ?? bytes;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge("the body", limit);
    throw new SelbyError("http-body", `the ${coding} body is cut short or damaged`);
  }
}

function isPart({ statusCode, headers }: IncomingMessage): boolean {
  const [, last, length] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers["content-range"] ?? "") ?? [];
  return statusCode === 206 && Number(last) + 1 !== Number(length);
}

/** The whole body of a successful answer, unpacked. */
export async function readBody(response: IncomingMessage, limit: SizeLimit): Promise<Buffer> {
  if (isPart(response)) throw new SelbyError("http-body", "the server sent only a part of the page (status 206)");
  let bytes = await collect(response, "the body", limit);
  const codings = response.headers["content-encoding"]?.toLowerCase().match(/[\w-]+/g) ?? [];
  for (const coding of codings.reverse()) bytes = await unpack(bytes, coding, limit);
  return bytes;
}

function mimeTypeOf(text: string): MIMEType | undefined {
  try {
    return new MIMEType(text);
  } catch {
    return undefined;
  }
}

/** As the Fetch standard reads repeated `Content-Type` headers: the last valid one, which inherits a charset from the same type. */
export function contentTypeOf(headers: readonly string[] = []): Pick<Download, "type" | "charset"> {
  let found: Pick<Download, "type" | "charset"> = {};
  for (const value of headers.join().match(/(?:"[^"]*"|[^,])+/g) ?? []) {
    const mime = mimeTypeOf(value);
    if (!mime || mime.essence === "*/*") continue;
    found = { type: mime.essence, charset: mime.params.get("charset") ?? (mime.essence === found.type ? found.charset : undefined) };
  }
  return found;
}
