import { parameterOf } from "../../common/mime.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { decodeText } from "../../dom/decode.ts";
import { damaged, START_LENGTH } from "../../dom/formats/unsupported.ts";
import { isList, isRecord, type Json } from "../../schema/tree.ts";
import { collect, type SizeLimit } from "../../system/read.ts";
import type { Member } from "../members.ts";
import { typeOfContent, typeOfMedia } from "../page-types.ts";
import { HELD_ARCHIVE, type ArchiveSource } from "./archive.ts";
import { gunzipMembers } from "./gunzip.ts";
import { memberOfResponse } from "./response.ts";

function member(value: Json | undefined, key: string): Json | undefined {
  return isRecord(value) ? value[key] : undefined;
}

function textAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = path.reduce(member, value);
  return typeof found === "string" ? found : undefined;
}

function entriesIn(bytes: Buffer, name: string): readonly Json[] {
  try {
    const entries = ["log", "entries"].reduce(member, JSON.parse(decodeText(bytes)) as Json | undefined);
    if (isList(entries)) return entries;
  } catch {
    // The same error serves for bad JSON and for JSON of another shape.
  }
  throw damaged(name, "is a HAR file that is cut short or has no list of entries");
}

function memberOf(entry: Json, file: string, limit: SizeLimit): Member | undefined {
  const name = textAt(entry, "request", "url") ?? file;
  const response = member(entry, "response");
  const status = Number(member(response, "status"));
  const [text, mimeType] = [textAt(response, "content", "text"), textAt(response, "content", "mimeType")];
  const isBase64 = textAt(response, "content", "encoding") === "base64";
  const body = (): Buffer => {
    if (status === 206) throw damaged(name, "was recorded only in part");
    if (text) return Buffer.from(text, isBase64 ? "base64" : "utf8");
    const hint = "Export the HAR file with its content, before you leave the page: a browser forgets the bodies of earlier pages.";
    throw new SelbyError("page-damaged", `${file} does not hold the body of ${name}`, { file: name, hint });
  };
  // A browser asks a server for permission with OPTIONS. The answer may name a type, but has no body.
  if (/^(OPTIONS|HEAD)$/.test(textAt(entry, "request", "method") ?? "")) return undefined;
  const type = mimeType ? typeOfMedia(mimeType) : typeOfContent(text?.slice(0, START_LENGTH) ?? "", true);
  // The browser has decoded plain text already, whatever its charset was.
  const charset = isBase64 ? parameterOf(mimeType, "charset") : "utf-8";
  return memberOfResponse({ name, status, type, charset, body }, limit);
}

/** The responses in a browser's network log, each named by its address. */
export async function* membersOfHar(source: ArchiveSource, limit: SizeLimit): AsyncGenerator<Member> {
  const { name } = source;
  for (const entry of entriesIn(await collect(gunzipMembers(source.open()), name, HELD_ARCHIVE), name)) {
    const found = memberOf(entry, name, limit);
    if (found) yield found;
  }
}
