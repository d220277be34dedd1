import { isList, isRecord, type Json, type JsonObject } from "../../common/json.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";

/** Deeper data is passed over: walking it would overflow the stack. */
export const MAX_DATA_DEPTH = 512;
/** Data that shares its parts may grow this many times when it is written out, plus a fixed allowance. */
const MAX_GROWTH = 16;
const ALLOWANCE = 1_000_000;

/** JavaScript sorts keys that are numbers. A map from ids to records must keep the page's order, so it is noted here. */
const keyOrders = new WeakMap<JsonObject, string[]>();

export function keysOf(object: JsonObject): readonly string[] {
  return keyOrders.get(object) ?? Object.keys(object);
}

/** Sets a member, whatever its key: `__proto__` is a key like any other. */
export function setMember(object: Record<string, Json>, key: string, value: Json): void {
  if (!Object.hasOwn(object, key)) {
    if (!keyOrders.has(object) && /^\d+$/.test(key)) keyOrders.set(object, Object.keys(object));
    keyOrders.get(object)?.push(key);
  }
  if (key === "__proto__") Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/** An array's members, or an object's values, in the page's order. */
export function childrenOf(value: Json): readonly Json[] {
  if (isList(value)) return value;
  return isRecord(value) ? keysOf(value).map((key) => value[key] ?? null) : [];
}

/** Every object in some JSON, in the page's order. */
export function objectsIn(root: Json): JsonObject[] {
  const seen = new Set<Json>();
  const pending = [root];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    // A script's data may hold itself.
    if (seen.has(value)) continue;
    seen.add(value);
    for (const child of childrenOf(value).toReversed()) if (typeof child === "object" && child !== null) pending.push(child);
  }
  return [...seen].filter(isRecord);
}

/** Several fields, and many candidates for one field, ask for the same records. */
const texts = new WeakMap<object, string>();

/**
 * Writes values as JSON, keys in the page's order. A value inside itself is null. Shared parts can make a few bytes
 * into gigabytes, so the writer throws once it has written far more than the length of the source.
 * `isPlain` says that the values are as `JSON.parse` made them, which the built-in writer is quicker at.
 */
export function jsonWriter(sourceLength: number, isPlain = false): (value: Json) => string {
  const most = ALLOWANCE + MAX_GROWTH * sourceLength;
  const open = new Set<Json>();
  let written = 0;
  const counted = (text: string): string => {
    written += text.length + 1;
    if (written <= most) return text;
    throw new SelbyError("limit-embedded-data", `data of ${sourceLength} characters expands to more than ${most}`, {
      hint: "Its parts refer to each other over and over. Take the values from the page as a browser renders it.",
    });
  };
  const write = (value: Json): string => {
    if (typeof value !== "object" || value === null) return counted(JSON.stringify(value));
    if (open.has(value) || open.size >= MAX_DATA_DEPTH - 1) return counted("null");
    open.add(value);
    counted("[]");
    const text = isList(value)
      ? `[${value.map(write).join(",")}]`
      : `{${keysOf(value)
          .map((key) => `${counted(JSON.stringify(key))}:${write(value[key] ?? null)}`)
          .join(",")}}`;
    open.delete(value);
    return text;
  };
  return (value) => {
    if (typeof value !== "object" || value === null) return write(value);
    const known = texts.get(value) ?? (isPlain ? JSON.stringify(value) : undefined);
    const text = known === undefined ? write(value) : counted(known);
    texts.set(value, text);
    return text;
  };
}

/** A text with `*` for any run of characters, given as the parts between its stars. */
export function fitsPattern(text: string, parts: readonly string[]): boolean {
  const [first = "", ...rest] = parts;
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}
