import { validateHeaderName, validateHeaderValue } from "node:http";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { parseJsonValues } from "../system/json.ts";
import { readText, SMALL_FILE } from "../system/read.ts";

export type Headers = Readonly<Record<string, string>>;

interface SessionCookie {
  /** `name=value`. */
  readonly pair: string;
  readonly domain?: string;
  readonly path?: string;
  readonly secure?: boolean;
}

/** What a session file holds. */
export interface Session {
  /** By lower-case name, and without `cookie`. */
  readonly headers: Headers;
  readonly cookies: readonly SessionCookie[];
}

/** Headers copied from a browser's request that describe that one transfer. Sent again, they would bring a part of a page, or none. */
const OF_ONE_TRANSFER = /^(accept-encoding|connection|content-length|host|if-[a-z-]+|range|transfer-encoding)$/;

function text(value: Json | undefined): string {
  if (typeof value !== "string") throw new TypeError("not text");
  return value;
}

function cookieOf(cookie: Json): SessionCookie {
  if (!isRecord(cookie)) throw new TypeError("not a cookie");
  const [name, value] = [text(cookie.name), text(cookie.value)];
  const secure = cookie.secure ?? false;
  if (/[;=]/.test(name) || value.includes(";") || typeof secure !== "boolean") throw new TypeError("not one cookie");
  const domain = text(cookie.domain ?? "").toLowerCase();
  return { pair: `${name}=${value}`, domain: domain.replace(/^\./, ""), path: text(cookie.path ?? ""), secure };
}

function pairsIn(header: string): string[] {
  return header.split(";").flatMap((pair) => pair.trim() || []);
}

function sessionOf(content: Json | undefined): Session {
  if (!isRecord(content)) throw new TypeError("not an object");
  const { headers = {}, cookies = [], ...unknown } = content;
  if (!isRecord(headers) || !isList(cookies) || Object.keys(unknown).length > 0) throw new TypeError("not a session");
  const lines = new Map<string, string[]>();
  for (const [written, given] of Object.entries(headers)) {
    const name = written.toLowerCase();
    const values = (isList(given) ? given : [given]).map(text);
    validateHeaderName(name);
    for (const value of values) validateHeaderValue(name, value);
    if (!OF_ONE_TRANSFER.test(name)) lines.set(name, [...(lines.get(name) ?? []), ...values]);
  }
  const all = [...(lines.get("cookie") ?? []).flatMap(pairsIn).map((pair) => ({ pair })), ...cookies.map(cookieOf)];
  for (const { pair } of all) validateHeaderValue("cookie", pair);
  lines.delete("cookie");
  return { headers: Object.fromEntries([...lines].map(([name, values]) => [name, values.join(", ")])), cookies: all };
}

export async function readSession(file: string): Promise<Session> {
  const content = await readText(file, SMALL_FILE);
  try {
    return sessionOf(parseJsonValues(content, file)[0]?.value);
  } catch {
    // The cause is dropped on purpose: its message or its line could show a secret.
    throw new SelbyError("session-invalid", `${file} is not a session file`, {
      file,
      hint: 'Write {"headers": {"Name": ["value"]}, "cookies": [{"name": "id", "value": "1"}]}, with no line break in a value.',
    });
  }
}

function isFor({ hostname, pathname, protocol }: URL, { domain, path, secure }: SessionCookie): boolean {
  if (secure && protocol !== "https:") return false;
  if (domain && hostname !== domain && !hostname.endsWith(`.${domain}`)) return false;
  return !path || pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`);
}

/** A request's headers, by lower-case name, with the session added. A cookie that the site has set since replaces the session's. */
export function withSession(headers: Headers, session: Session, url: URL): Headers {
  const nameOf = (pair: string): string => pair.slice(0, pair.indexOf("="));
  const served = pairsIn(headers.cookie ?? "");
  const given = session.cookies.filter((cookie) => isFor(url, cookie)).map(({ pair }) => pair);
  const cookie = [...given.filter((pair) => !served.map(nameOf).includes(nameOf(pair))), ...served].join("; ");
  return { ...headers, ...session.headers, ...(cookie && { cookie }) };
}
