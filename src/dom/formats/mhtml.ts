import { parameterOf, parseFields } from "../../common/mime.ts";
import { damaged, unsupported } from "./unsupported.ts";

export interface SavedPage {
  readonly bytes: Buffer;
  readonly charset: string | undefined;
  readonly url: string | undefined;
}

interface Part {
  readonly fields: ReadonlyMap<string, string>;
  readonly body: string;
}

/** Whether a text starts with the header of an MHTML file. */
export function isMhtml(start: string): boolean {
  return /^(\ufeff|\xef\xbb\xbf)?[\w-]+:/.test(start) && /^Content-Type:\s*multipart\/related/im.test(start.split(/\n\r?\n/, 1).join());
}

function partOf(text: string): Part {
  const gap = /\n\r?\n/.exec(text);
  return { fields: parseFields(text.slice(0, gap?.index)), body: gap ? text.slice(gap.index + gap[0].length) : "" };
}

function bytesOf({ fields, body }: Part): Buffer {
  const encoding = fields.get("content-transfer-encoding")?.toLowerCase();
  if (encoding === "base64") return Buffer.from(body, "base64");
  if (encoding !== "quoted-printable") return Buffer.from(body, "latin1");
  const unquote = (_: string, hex?: string): string => (hex ? String.fromCharCode(parseInt(hex, 16)) : "");
  return Buffer.from(body.replace(/=(?:([\da-f]{2})|[ \t]*\r?\n)/gi, unquote), "latin1");
}

/** The page of an MHTML file, without the frames, styles and images that are stored after it. */
export function pageInMhtml(file: Buffer, name: string): SavedPage {
  const { fields, body } = partOf(file.toString("latin1"));
  const type = fields.get("content-type");
  const parts = `\n${body}`
    .split(`\n--${parameterOf(type, "boundary")}`)
    .slice(1)
    .map(partOf);
  const start = parameterOf(type, "start");
  const root =
    parts.find((part) => start !== undefined && part.fields.get("content-id") === start) ??
    parts.find((part) => /html/i.test(part.fields.get("content-type") ?? ""));
  // A part ends where the next boundary is, so the last piece is either empty or cut short.
  if (parts.length === 0 || root === parts.at(-1)) throw damaged(name, "is an MHTML file that is cut short");
  if (!root) throw unsupported(name, "an MHTML file with no HTML page in it", "Open the page in a browser and save it as HTML.");
  const location = root.fields.get("content-location") ?? fields.get("snapshot-content-location");
  return {
    bytes: bytesOf(root),
    charset: parameterOf(root.fields.get("content-type"), "charset"),
    url: location && Buffer.from(location, "latin1").toString(),
  };
}
