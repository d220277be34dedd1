import { html } from "parse5";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { createAdapter } from "./adapter.ts";
import { decodePage } from "./decode.ts";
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

/** Other things that a browser's Save command makes. Read as HTML, they would give garbled values. */
const NOT_HTML: Readonly<Record<string, RegExp>> = {
  "an MHTML archive": /^(?=From:|MIME-Version:|Subject:)[^]{0,1000}^Content-Type: multipart\/related/my,
  "a Safari web archive": /^bplist00/,
  "a PDF file": /^%PDF-/,
};

function sourceOf(bytes: Uint8Array, name: string, charset?: string): string {
  let source: string;
  try {
    source = decodePage(bytes, charset);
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
