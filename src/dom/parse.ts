import { isUtf8 } from "node:buffer";
import { decodeBuffer } from "encoding-sniffer";
import { html, parse } from "parse5";
import { createAdapter } from "./adapter.ts";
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
  return decodeBuffer(buffer, { transportLayerEncodingLabel: charset, defaultEncoding: isUtf8(buffer) ? "utf-8" : "windows-1252" });
}

/** Builds the tree that a browser would build. */
export function parsePage(input: string | Uint8Array, { name = "page", url, charset }: ParseOptions = {}): Page {
  const source = typeof input === "string" ? input : decode(input, charset);
  const treeAdapter = createAdapter();
  const document = parse(source, { treeAdapter });
  const elements: Element[] = [];
  const page: Page = { name, url, source, document, elements, quirks: treeAdapter.getDocumentMode(document) === html.DOCUMENT_MODE.QUIRKS };
  indexTree(document, page, elements);
  return page;
}
