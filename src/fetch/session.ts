import { validateHeaderName, validateHeaderValue } from "node:http";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { parseJsonValues } from "../system/json.ts";
import { readText, SMALL_FILE } from "../system/read.ts";

function texts(value: Json | undefined): string[] {
  const values = isList(value) ? value : [value];
  if (!values.every((item) => typeof item === "string")) throw new TypeError("not text");
  return [...values];
}

function cookiePair(cookie: Json): string {
  if (!isRecord(cookie)) throw new TypeError("not a cookie");
  const [name, value] = [texts(cookie.name).join(), texts(cookie.value).join()];
  if (/[;=]/.test(name) || value.includes(";")) throw new TypeError("not one cookie");
  return `${name}=${value}`;
}

function headersOf(session: Json | undefined): Record<string, string> {
  if (!isRecord(session)) throw new TypeError("not an object");
  const { headers = {}, cookies = [], ...unknown } = session;
  if (!isRecord(headers) || !isList(cookies) || Object.keys(unknown).length > 0) throw new TypeError("not a session");
  const lines = new Map<string, string[]>();
  const add = (name: string, values: string[]): unknown => lines.set(name, [...(lines.get(name) ?? []), ...values]);
  for (const [name, values] of Object.entries(headers)) add(name.toLowerCase(), texts(values));
  if (cookies.length > 0) add("cookie", cookies.map(cookiePair));
  const pairs = [...lines].map(([name, values]) => [name, values.join(name === "cookie" ? "; " : ", ")] as const);
  for (const [name, value] of pairs) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  return Object.fromEntries(pairs);
}

/** The request headers that a session file stands for, by lower-case name. */
export async function readSession(file: string): Promise<Record<string, string>> {
  const text = await readText(file, SMALL_FILE);
  try {
    return headersOf(parseJsonValues(text, file)[0]?.value);
  } catch {
    // The cause is dropped on purpose: its message or its line could show a secret.
    throw new SelbyError("session-invalid", `${file} is not a session file`, {
      file,
      hint: 'Write {"headers": {"Name": ["value"]}, "cookies": [{"name": "id", "value": "1"}]}, with no line break in a value.',
    });
  }
}
