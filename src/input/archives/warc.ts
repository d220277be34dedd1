import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { isBinary, START_LENGTH } from "../../dom/formats/unsupported.ts";
import { contentTypeOf, unpack } from "../../fetch/body.ts";
import { tooLarge, type SizeLimit } from "../../system/read.ts";
import { faulty, type Member } from "../members.ts";
import { typeOfContent, typeOfMedia, type FileType } from "../page-types.ts";
import { startOf } from "../peek.ts";
import type { ArchiveSource } from "./archive.ts";
import { gunzipMembers } from "./gunzip.ts";
import { memberOfResponse } from "./response.ts";
import { MAX_HEAD_BYTES, parseHead, warcRecords, type WarcRecord } from "./warc-records.ts";

interface Response {
  readonly status: number;
  readonly fields: ReadonlyMap<string, string>;
  readonly body: Buffer;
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

async function decompress(body: Buffer, coding: string, name: string, limit: SizeLimit): Promise<Buffer> {
  // Many crawlers unpack the body and keep the header, too.
  if (!isBinary(body.toString("latin1", 0, START_LENGTH))) return body;
  try {
    return await unpack(body, coding, limit);
  } catch (cause) {
    throw (cause as SelbyError).code === limit.code ? tooLarge(name, limit) : damaged(name, `cannot be unpacked as ${coding}`);
  }
}

async function decodeBody({ fields, body }: Response, name: string, limit: SizeLimit): Promise<Buffer> {
  const codings = `${fields.get("content-encoding") ?? ""},${fields.get("transfer-encoding") ?? ""}`.toLowerCase().match(/[\w-]+/g) ?? [];
  if (codings.length === 0 && parseInt(fields.get("content-length") ?? "") > body.length) throw damaged(name, "is cut short");
  let bytes = body;
  for (const coding of codings.reverse()) {
    bytes = coding === "chunked" ? dechunk(bytes, name) : await decompress(bytes, coding, name, limit);
  }
  return bytes;
}

/** An HTTP response, past any interim ones such as 103 Early Hints. */
function parseResponse(block: Buffer): Response | undefined {
  for (let rest = block, head = parseHead(rest); head; head = parseHead(rest)) {
    const status = Number(/^HTTP\/\S+ +(\d{3})/.exec(head.line)?.[1]);
    if (Number.isNaN(status)) break;
    rest = rest.subarray(head.length);
    if (status >= 200) return { status, fields: head.fields, body: rest };
  }
  return undefined;
}

/** What was served, if the record is of a kind that holds it. Crawlers keep their own logs as resources with other schemes. */
function responseIn({ fields, block }: WarcRecord, name: string): Response | undefined {
  const type = fields.get("warc-type");
  if (type === "response" || type === "revisit") return parseResponse(block);
  const isServed = /^https?:/i.test(name) || typeOfMedia(fields.get("content-type") ?? "") === "html";
  return type === "resource" && isServed ? { status: 200, fields, body: block } : undefined;
}

async function typeOf(response: Response, name: string, limit: SizeLimit): Promise<FileType> {
  const { type } = contentTypeOf([response.fields.get("content-type") ?? ""]);
  if (type) return typeOfMedia(type);
  try {
    return typeOfContent(await startOf(await decodeBody(response, name, limit)), true);
  } catch {
    // It may be a page, so it fails as one when it is read.
    return "html";
  }
}

function bodyOf(record: WarcRecord, response: Response, name: string, limit: SizeLimit): Promise<Buffer> {
  if (record.state === "too-large") throw tooLarge(name, limit);
  if (record.state === "damaged") throw damaged(name, "is cut short or damaged in the archive");
  if (record.fields.has("warc-truncated") || response.status === 206) throw damaged(name, "was archived only in part");
  return decodeBody(response, name, limit);
}

async function memberOf(record: WarcRecord, file: string, limit: SizeLimit): Promise<Member | undefined> {
  const name = record.fields.get("warc-target-uri")?.replace(/^<(.*)>$/, "$1") ?? file;
  const response = responseIn(record, name);
  const type = response ? await typeOf(response, name, limit) : "other";
  if (record.state === "damaged" && type !== "html") {
    return faulty(file, damaged(file, "has a part that is cut short, damaged or not WARC"));
  }
  if (record.fields.get("warc-type") === "revisit") {
    return response && type === "other" ? undefined : { name, type: "revisit", pages: () => [] };
  }
  if (!response || response.status === 304) return undefined;
  const { charset } = contentTypeOf([response.fields.get("content-type") ?? ""]);
  return memberOfResponse({ name, type, status: response.status, charset, body: () => bodyOf(record, response, name, limit) }, limit);
}

/** The responses of a WARC file, gzipped or not, each named by its address. One that is damaged fails in its turn. */
export async function* membersOfWarc(source: ArchiveSource, limit: SizeLimit): AsyncGenerator<Member> {
  for await (const record of warcRecords(gunzipMembers(source.open()), limit.bytes + MAX_HEAD_BYTES)) {
    const member = await memberOf(record, source.name, limit);
    if (member) yield member;
  }
}
