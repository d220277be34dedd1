import { isAscii, isUtf8, transcode } from "node:buffer";
import { decodeBuffer } from "encoding-sniffer";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import { guessEncoding } from "./formats/guess-encoding.ts";

export interface Decoded {
  readonly text: string;
  /** Its name in the Encoding standard, such as `windows-1251`. */
  readonly encoding: string;
}

const ESCAPE = 0x1b;

export function bufferOf({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** What a byte order mark or the HTTP response says. UTF-16 with no mark shows in the zero byte beside the first `<`. */
function announced(bytes: Buffer, charset: string | undefined): string | undefined {
  const sniffer = new Sniffer({ transportLayerEncodingLabel: charset });
  sniffer.write(bytes.subarray(0, 3));
  if (sniffer.resultType <= ResultType.PASSED) return sniffer.encoding;
  const start = bytes.toString("latin1", 0, 64);
  if (/^(\s\0)*<\0/.test(start)) return "UTF-16LE";
  return /^(\0\s)*\0</.test(start) ? "UTF-16BE" : undefined;
}

/** The first usable `meta` charset or XML declaration, however late it comes. One inside a script or a comment is only text. */
function declared(bytes: Buffer): string | undefined {
  const tags = /<!--.*?(?:-->|$)|<script\b.*?(?:<\/script|$)|(^<\?xml[^<>]*>|<meta\b[^<>]*>)/gis;
  for (const [, tag] of bytes.toString("latin1").matchAll(tags)) {
    if (tag === undefined) continue;
    const sniffer = new Sniffer();
    sniffer.write(Buffer.from(tag, "latin1"));
    if (sniffer.resultType !== ResultType.DEFAULT) return sniffer.encoding;
  }
  return undefined;
}

/** UTF-8 with a stray byte or a cut character, as opposed to another encoding. */
function isMostlyUtf8(bytes: Buffer): boolean {
  const wide = bytes.toString().replace(/[\0-\x7f]+/g, "");
  return wide.replaceAll("\ufffd", "").length * 2 >= wide.length;
}

function encodingOfContent(bytes: Buffer): string | undefined {
  // ISO-2022-JP is all ASCII bytes. Without its escapes, the choice only decides how a link's query is encoded.
  if (isAscii(bytes)) return declared(bytes.includes(ESCAPE) ? bytes : bytes.subarray(0, 2048)) ?? "UTF-8";
  // Other encodings hardly ever make valid UTF-8, but a page that was saved again often keeps its old `meta`.
  if (isUtf8(bytes)) return "UTF-8";
  const encoding = declared(bytes) ?? "UTF-8";
  return encoding !== "UTF-8" || isMostlyUtf8(bytes) ? encoding : guessEncoding(bytes);
}

/** Node decodes UTF-8 as browsers do, so most pages need no tables. */
function decodeAs(encoding: string, bytes: Buffer): string {
  if (encoding !== "UTF-8") return decodeBuffer(bytes, { userEncoding: encoding, maxBytes: 0 });
  // Before Node 24, `toString` is slow on anything but ASCII. `transcode` refuses a stray byte.
  const text = isAscii(bytes) || !isUtf8(bytes) ? bytes.toString() : transcode(bytes, "utf8", "utf16le").toString("utf16le");
  return text.replace(/^\ufeff/, "");
}

/** A page's text, or nothing if its encoding cannot be told or is one that browsers refuse. `charset` is that of the HTTP response. */
export function decodePage(input: Uint8Array, charset?: string): Decoded | undefined {
  const bytes = bufferOf(input);
  const encoding = announced(bytes, charset) ?? encodingOfContent(bytes);
  if (encoding === undefined || encoding === "replacement") return undefined;
  return { text: decodeAs(encoding, bytes), encoding };
}

/** A text that is not a page: in the encoding of its byte order mark, else UTF-8, else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return decodeAs("UTF-8", bufferOf(bytes));
  return decodeBuffer(bufferOf(bytes), { transportLayerEncodingLabel: "windows-1252" });
}
