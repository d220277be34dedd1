import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync } from "node:zlib";
import { error, SelbyError } from "../diagnostics/diagnostic.ts";
import { gunzipMembers } from "./gunzip.ts";
import type { PageRef } from "./pages.ts";
import { tooLarge, unreadable, type SizeLimit } from "../system/read.ts";
import { MAX_HEAD_BYTES, parseHead, warcRecords, type WarcRecord } from "./warc-records.ts";

interface Response {
  readonly status: number;
  readonly fields: ReadonlyMap<string, string>;
  readonly body: Buffer;
}

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

const DECODERS = new Map<string, Decoder>([
  ["gzip", gunzipSync],
  ["x-gzip", gunzipSync],
  ["br", brotliDecompressSync],
  // Servers send `deflate` both with and without zlib's header.
  ["deflate", (bytes, options) => ((bytes[0] ?? 0) % 16 === 8 ? inflateSync : inflateRawSync)(bytes, options)],
]);

function looksLikeMarkup(body: Buffer): boolean {
  return /^\s*<[!?a-z]/i.test(body.toString("utf8", 0, 1024));
}

function damaged(name: string, problem: string): SelbyError {
  return new SelbyError("warc-damaged", `${name} ${problem}`, { file: name });
}

function dechunk(body: Buffer, name: string): Buffer {
  const chunks: Buffer[] = [];
  for (let at = 0; ;) {
    const start = body.indexOf("\n", at + 2) + 1;
    const size = /^\s*([\da-f]+)\s*(;|$)/i.exec(body.toString("latin1", at, start))?.[1];
    // Many crawlers join the chunks and keep the header.
    if (size === undefined && at === 0) return body;
    if (size === undefined) throw damaged(name, "is cut short");
    if (parseInt(size, 16) === 0) return Buffer.concat(chunks);
    at = start + parseInt(size, 16);
    chunks.push(body.subarray(start, at));
  }
}

function decompress(body: Buffer, coding: string, name: string, limit: SizeLimit): Buffer {
  // Many crawlers unpack the body and keep the header, too.
  if (looksLikeMarkup(body) || coding === "identity") return body;
  const decoder = DECODERS.get(coding);
  if (!decoder) throw damaged(name, `is packed with ${coding}, which selby cannot unpack`);
  try {
    return decoder(body, { maxOutputLength: limit.bytes });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(name, limit);
    throw damaged(name, `cannot be unpacked as ${coding}: ${(cause as Error).message}`);
  }
}

function decodeBody({ fields, body }: Response, name: string, limit: SizeLimit): Buffer {
  const codings = `${fields.get("content-encoding") ?? ""},${fields.get("transfer-encoding") ?? ""}`.toLowerCase().match(/[\w-]+/g) ?? [];
  if (codings.length === 0 && Number(fields.get("content-length")) > body.length) throw damaged(name, "is cut short");
  const undo = (bytes: Buffer, coding: string): Buffer =>
    coding === "chunked" ? dechunk(bytes, name) : decompress(bytes, coding, name, limit);
  return codings.reduceRight(undo, body);
}

/** What was served, if the record is of a kind that holds it. */
function responseIn({ fields, block }: WarcRecord): Response | undefined {
  const type = fields.get("warc-type");
  if (type === "resource") return { status: 200, fields, body: block };
  const head = type === "response" ? parseHead(block) : undefined;
  const status = head && /^HTTP\/\S+ +(\d{3})/.exec(head.line)?.[1];
  return head && status ? { status: Number(status), fields: head.fields, body: block.subarray(head.length) } : undefined;
}

/** Redirects, images, scripts and the like are no pages. An error page is one that failed. */
function isPage({ status, fields, body }: Response): boolean {
  const type = fields.get("content-type");
  const isHtml = type ? /^(text\/html|application\/xhtml\+xml)/i.test(type) : looksLikeMarkup(body);
  return isHtml && status !== 204 && (status < 300 || status >= 400);
}

function pageIn(record: WarcRecord, response: Response, name: string, limit: SizeLimit): PageRef {
  if (response.status >= 400) throw new SelbyError("http-status", `${name} was archived with status ${response.status}`, { file: name });
  if (record.state === "too-large") throw tooLarge(name, limit);
  if (record.state === "damaged") throw damaged(name, "is cut short or damaged in the archive");
  if (record.fields.has("warc-truncated") || response.status === 206) throw damaged(name, "was archived only in part");
  const bytes = decodeBody(response, name, limit);
  if (bytes.length > limit.bytes) throw tooLarge(name, limit);
  const charset = /charset\s*=\s*["']?([\w:.-]+)/i.exec(response.fields.get("content-type") ?? "")?.[1];
  // The copy frees the stream's buffer, all of which would else travel to a worker thread with each page.
  return { kind: "bytes", name, url: /^https?:/i.test(name) ? name : undefined, bytes: new Uint8Array(bytes), charset };
}

function refOf(record: WarcRecord, file: string, limit: SizeLimit): PageRef | undefined {
  const name = record.fields.get("warc-target-uri")?.replace(/^<(.*)>$/, "$1") ?? file;
  const response = responseIn(record);
  try {
    if (response && isPage(response)) return pageIn(record, response, name, limit);
    if (record.state === "damaged") throw damaged(file, "has a part that is cut short, damaged or not WARC");
    return undefined;
  } catch (cause) {
    if (!(cause instanceof SelbyError)) throw cause;
    return { kind: "failed", name: cause.diagnostic.file ?? name, fault: cause.diagnostic };
  }
}

/** The HTML pages of a WARC file, gzipped or not, each named by its address. One that is damaged fails in its turn. */
export async function* pagesInWarc(chunks: AsyncIterable<Buffer>, name: string, limit: SizeLimit): AsyncGenerator<PageRef> {
  let empty = true;
  try {
    for await (const record of warcRecords(gunzipMembers(chunks), limit.bytes + MAX_HEAD_BYTES)) {
      const ref = refOf(record, name, limit);
      empty &&= !ref;
      if (ref) yield ref;
    }
    if (empty) yield { kind: "failed", name, fault: error("no-pages", `${name} holds no HTML page`, { file: name }) };
  } catch (cause) {
    yield { kind: "failed", name, fault: unreadable(name, cause).diagnostic };
  }
}
