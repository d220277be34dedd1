import { isUtf8 } from "node:buffer";
import { decodeBuffer } from "encoding-sniffer";
import { html } from "parse5";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { createAdapter } from "./adapter.ts";
import { limited } from "./limits.ts";
import { parseDocument } from "./tokenizer.ts";
import { indexTree, type Element, type Page } from "./tree.ts";

export interface ParseOptions {
  /** What to call the page in messages. */
  readonly name?: string;
  readonly url?: string;
  /** The charset of the HTTP response that brought the bytes. */
  readonly charset?: string;
}

/** Bytes to text, as a browser would read them. */
export function decode(bytes: Uint8Array, charset?: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // A browser also heeds a late `meta`. That is worth the search only where the bytes need it.
  const undeclared = isUtf8(buffer) ? { defaultEncoding: "utf-8" } : { defaultEncoding: "windows-1252", maxBytes: Infinity };
  return decodeBuffer(buffer, { transportLayerEncodingLabel: charset, ...undeclared });
}

/** Other things that a browser's Save command makes. Read as HTML, they would give garbled values. */
const NOT_HTML: Readonly<Record<string, RegExp>> = {
  "an MHTML archive": /^(?=From:|MIME-Version:|Subject:)[^]{0,1000}^Content-Type: multipart\/related/my,
  "a Safari web archive": /^bplist00/,
  "a PDF file": /^%PDF-/,
};

function sourceOf(bytes: Uint8Array, name: string, charset?: string): string {
  let source: string;
  try {
    source = decode(bytes, charset);
  } catch {
    throw new SelbyError("page-unsupported", `${name} declares an encoding that browsers refuse`, {
      file: name,
      hint: "Convert it to UTF-8.",
    });
  }
  const kind = Object.keys(NOT_HTML).find((key) => source.search(NOT_HTML[key]!) === 0);
  if (kind) throw new SelbyError("page-unsupported", `${name} is ${kind}`, { file: name, hint: "Save the page as HTML." });
  return source;
}

/** Builds the tree that a browser would build. Throws a `SelbyError` for a page past the limits. */
export function parsePage(input: string | Uint8Array, { name = "page", url, charset }: ParseOptions = {}): Page {
  const source = typeof input === "string" ? input : sourceOf(input, name, charset);
  const treeAdapter = limited(createAdapter(), name, source.length);
  const document = parseDocument(source, treeAdapter);
  const elements: Element[] = [];
  const page: Page = { name, url, source, document, elements, quirks: treeAdapter.getDocumentMode(document) === html.DOCUMENT_MODE.QUIRKS };
  indexTree(document, page, elements);
  return page;
}

/** A text that is not a page: in the encoding of its byte order mark, else UTF-8, else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}
