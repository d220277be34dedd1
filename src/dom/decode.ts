import { isUtf8 } from "node:buffer";
import { decodeBuffer } from "encoding-sniffer";

function bufferOf({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** A page's text, as a browser would read it. `charset` is that of the HTTP response. */
export function decodePage(bytes: Uint8Array, charset?: string): string {
  // A browser also heeds a late `meta`. That is worth the search only where the bytes need it.
  const undeclared = isUtf8(bytes) ? { defaultEncoding: "utf-8" } : { defaultEncoding: "windows-1252", maxBytes: Infinity };
  return decodeBuffer(bufferOf(bytes), { transportLayerEncodingLabel: charset, ...undeclared });
}

/** A text that is not a page: in the encoding of its byte order mark, else UTF-8, else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return decodeBuffer(bufferOf(bytes), { transportLayerEncodingLabel: isUtf8(bytes) ? "utf-8" : "windows-1252" });
}
