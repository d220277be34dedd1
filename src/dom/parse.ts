import { html, type TreeAdapter } from "parse5";
import { createAdapter, type Draft, type DraftTypes } from "./adapter.ts";
import { bufferOf, decodePage } from "./decode.ts";
import { documentOfJson, jsonIn } from "./formats/json.ts";
import { isMhtml, pageInMhtml } from "./formats/mhtml.ts";
import { savedAddress } from "./formats/saved.ts";
import { isBinary, refuseBinaryFormats, refuseOtherTexts, START_LENGTH, unsupported } from "./formats/unsupported.ts";
import { parseXml, xmlKindOf } from "./formats/xml.ts";
import { limited } from "./limits.ts";
import { parseDocument } from "./tokenizer.ts";
import { indexTree, type Element, type Page } from "./tree.ts";

export interface ParseOptions {
  /** What to call the page in messages. */
  readonly name?: string;
  readonly url?: string;
  /** The charset of the HTTP response that brought the bytes. */
  readonly charset?: string;
  /** The tree's texts may share the source's memory. That is quicker, but each text that outlives the page keeps all of the source. */
  readonly sharesSource?: boolean;
  /** Pages that are parsed already. One with the same source is given back, under its own name. */
  readonly parsed?: readonly Page[];
}

interface Source {
  readonly text: string;
  readonly encoding?: string;
  readonly url?: string;
}

function decoded(bytes: Uint8Array, name: string, charset: string | undefined): Source {
  const source = decodePage(bytes, charset);
  if (source) return source;
  const hint = "Convert it to UTF-8, as in: iconv -f windows-1251 -t utf-8. Or name its encoding in a meta charset tag.";
  throw unsupported(name, "in an encoding that it does not name, or in one that browsers refuse", hint);
}

/** A page's text, taken out of its MHTML file if it is in one. */
function sourceOf(input: string | Uint8Array, name: string, charset: string | undefined): Source {
  if (typeof input === "string") {
    const text = input.replace(/^\ufeff/, "");
    return isMhtml(text.slice(0, START_LENGTH)) ? sourceOf(Buffer.from(text), name, undefined) : { text };
  }
  const bytes = bufferOf(input);
  if (isMhtml(bytes.toString("latin1", 0, START_LENGTH))) {
    const saved = pageInMhtml(bytes, name);
    return { ...decoded(saved.bytes, name, saved.charset), url: saved.url };
  }
  refuseBinaryFormats(bytes, name);
  const source = decoded(bytes, name, charset);
  if (isBinary(source.text)) {
    throw unsupported(name, "a binary file", "selby reads HTML, MHTML, XML and JSON, and zip, HAR and WARC files.");
  }
  return source;
}

type Facts = Pick<Page, "name" | "url" | "source" | "encoding">;

function adapterFor({ name, source }: Facts): TreeAdapter<DraftTypes> {
  return limited(createAdapter(), name, source.length);
}

function pageOf(document: Draft, facts: Facts, quirks = false): Page {
  const elements: Element[] = [];
  const page: Page = { ...facts, document, elements, quirks };
  indexTree(document, page, elements);
  return page;
}

function htmlPage(facts: Facts, sharesSource = false): Page {
  const adapter = adapterFor(facts);
  const document = parseDocument(facts.source, adapter, sharesSource);
  return pageOf(document, facts, adapter.getDocumentMode(document) === html.DOCUMENT_MODE.QUIRKS);
}

/** Parses markup as HTML, whatever it looks like. It is for markup that comes out of a page, such as a value with tags in it. */
export function parseHtml(source: string, { name = "page", url }: ParseOptions = {}): Page {
  return htmlPage({ name, url, source });
}

/** Builds the tree that a browser would build from HTML, MHTML, XML or JSON. Throws a `SelbyError` for anything else, or past the limits. */
export function parsePage(input: string | Uint8Array, { name = "page", url, charset, sharesSource, parsed }: ParseOptions = {}): Page {
  const { text, encoding, url: archived } = sourceOf(input, name, charset);
  const same = parsed?.find(({ source }) => source === text);
  if (same) return same;
  refuseOtherTexts(text, name);
  const json = jsonIn(text, name);
  const saved = [archived, json === undefined ? savedAddress(text) : undefined].find((address) => /^https?:\/\//i.test(address ?? ""));
  const facts = { name, url: url ?? saved, source: text, encoding };
  if (json !== undefined) return pageOf(documentOfJson(json, adapterFor(facts)), facts);
  const kind = xmlKindOf(text, name);
  const xml = kind && parseXml(text, adapterFor(facts), name);
  // XHTML that is not well-formed can only have been served as HTML.
  return xml && (kind === "xml" || xml.isWellFormed) ? pageOf(xml.document, facts) : htmlPage(facts, sharesSource);
}
