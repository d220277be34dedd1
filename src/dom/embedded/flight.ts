import { Buffer } from "node:buffer";
import { isList, isRecord, member, type Json } from "../../common/json.ts";
import { jsonValues } from "./json.ts";
import { keysOf, MAX_DATA_DEPTH, setMember } from "./values.ts";

/** A row starts with its number. The rows of text and of bytes give their length, in bytes, in place of a line end. */
const ROW_START = /^([\da-f]*):(?:([TAOoUSsLlGgMmV])([\da-f]+),)?/;
const FIRST_ROW = /^[\da-f]*:(?:[A-Z]{0,2}["[{]|T[\da-f]+,|null\n)/;
const REFERENCE = /^\$[L@QW]?([\da-f]+)((?::[^:]*)*)$/;

/** The text that a value adds to a stream: Next.js pushes `[1, "text"]`. */
function chunkOf(value: Json): string {
  if (isList(value) && value.length === 2 && value[0] === 1 && typeof value[1] === "string") return value[1];
  return typeof value === "string" ? value : "";
}

/** Whether a value is what Next.js pushes on to its stream, or starts as a row does. */
export function isFlightChunk(value: Json): boolean {
  return isList(value) ? chunkOf(value) !== "" : FIRST_ROW.test(chunkOf(value));
}

function rowsOf(stream: string): Map<string, { isText: boolean; value: Json }> {
  const bytes = Buffer.from(stream);
  const rows: ReturnType<typeof rowsOf> = new Map();
  for (let at = 0; at < bytes.length;) {
    const [head = "", id = "", tag, length] = ROW_START.exec(bytes.toString("latin1", at, at + 32)) ?? [];
    const start = at + head.length;
    const end = length === undefined ? bytes.indexOf("\n", start) : start + Number.parseInt(length, 16);
    const text = bytes.toString("utf8", start, end < 0 ? bytes.length : Math.min(end, bytes.length));
    // Other rows start with a letter, and name modules and style sheets.
    const value = tag === undefined && /^["[{]/.test(text) ? member(jsonValues(`[${text}]`, true)[0], "0") : undefined;
    if (tag === "T" && end <= bytes.length) rows.set(id, { isText: true, value: text });
    else if (head !== "" && (value !== undefined || !rows.has(id))) rows.set(id, { isText: false, value: value ?? null });
    at = end < 0 ? bytes.length : end + Number(length === undefined);
  }
  return rows;
}

/**
 * The data in a stream of React Server Components ("flight"), or nothing if the values are not the chunks of one.
 * References between rows are followed, and an element becomes `{type, key, props}`. Only the outermost rows are given.
 */
export function flightData(values: readonly Json[]): Json[] | undefined {
  const stream = values.map(chunkOf).join("");
  if (!FIRST_ROW.test(stream)) return undefined;
  const rows = rowsOf(stream);
  const decoded = new Map<string, Json>();
  const inner = new Set<string>();

  const row = (id: string, depth: number): Json => {
    const found = rows.get(id);
    if (found && !decoded.has(id)) {
      // A row may refer to its own earlier parts, so each is stored before it is filled.
      const store = (value: Json): void => void decoded.set(id, value);
      store(null);
      store(found.isText ? found.value : decode(found.value, id, depth + 1, store));
    }
    return decoded.get(id) ?? null;
  };

  const special = (text: string, within: string, depth: number): Json => {
    const [, id, path] = REFERENCE.exec(text) ?? [];
    if (/^\$[$Dn]/.test(text)) return text.slice(text[1] === "$" ? 1 : 2);
    // React doubles the sign of a price, but streams that others write in its format may not.
    if (id === undefined || path === undefined || !rows.has(id)) return /^\$\d[\d.,]*(?: |$)/.test(text) ? text : null;
    if (path === "" && id !== within && !decoded.has(id)) inner.add(id);
    return path.split(":").slice(1).reduce(member, row(id, depth)) ?? null;
  };

  const decode = (value: Json, within: string, depth: number, store?: (made: Json) => void): Json => {
    if (depth > MAX_DATA_DEPTH) return null;
    if (typeof value === "string") return value.startsWith("$") ? special(value, within, depth) : value;
    if (isList(value) && value[0] === "$") {
      return decode({ type: value[1] ?? null, key: value[2] ?? null, props: value[3] ?? null }, within, depth, store);
    }
    if (isList(value)) {
      const list: Json[] = [];
      store?.(list);
      for (const [at, item] of value.entries()) list[at] = decode(item, within, depth + 1, (made) => (list[at] = made));
      return list;
    }
    if (!isRecord(value)) return value;
    const object: Record<string, Json> = {};
    store?.(object);
    for (const key of keysOf(value)) {
      const set = (made: Json): void => setMember(object, key, made);
      set(decode(value[key] ?? null, within, depth + 1, set));
    }
    return object;
  };

  // A row is often sent before the one that uses it, so the root, row 0, is read first and the rest from the last.
  for (const id of ["0", ...[...rows.keys()].toReversed()]) row(id, 0);
  return [...rows.keys()].filter((id) => !inner.has(id)).flatMap((id) => [row(id, 0)].filter((value) => value !== null));
}
