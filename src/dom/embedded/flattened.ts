import { isList, isRecord, type Json } from "../../common/json.ts";
import { childrenOf, keysOf, MAX_DATA_DEPTH, setMember } from "./values.ts";

/** The tags whose next member is the value itself, and not its place. The single letters are turbo-stream's. */
const INLINE_TAGS = new Set(["Date", "BigInt", "RegExp", "Object", "URL", "D", "B", "U", "R"]);
const SET_TAGS = new Set(["Set", "S"]);
const MAP_TAGS = new Set(["Map", "M", "null"]);

function isDigits(value: Json | undefined): value is string {
  return typeof value === "string" && /^\d+$/.test(value);
}

/** An array such as `["Date", "2024-03-05"]` or `["Reactive", 4]`. */
function tagOf(value: Json): string | undefined {
  return isList(value) && typeof value[0] === "string" && !isDigits(value[0]) ? value[0] : undefined;
}

/** flatted writes places as strings, and leaves numbers where they are. The others write places as numbers. */
function hasQuotedPlaces([root = null]: readonly Json[]): boolean {
  return childrenOf(root).some(isDigits);
}

/** Whether an array is a flattened payload: its objects and arrays hold places in it where they would hold values. */
export function isFlattened(payload: Json | undefined): payload is readonly Json[] {
  if (!isList(payload) || childrenOf(payload[0] ?? null).length === 0 || !payload.some((item) => typeof item !== "object")) return false;
  const quoted = hasQuotedPlaces(payload);
  const fits = (value: Json): boolean => {
    if (!quoted) return Number.isInteger(value) && Number(value) < payload.length;
    return typeof value === "string" ? isDigits(value) && Number(value) < payload.length : typeof value !== "object" || value === null;
  };
  return payload.every((item) => tagOf(item) !== undefined || childrenOf(item).every(fits));
}

/** The data in a payload of devalue (Nuxt, SvelteKit), turbo-stream (React Router) or flatted. Its parts may be shared. */
export function unflatten(payload: readonly Json[]): Json {
  const quoted = hasQuotedPlaces(payload);
  const made = new Map<number, Json>();

  const valueAt = (place: Json | undefined, depth: number): Json => {
    if (quoted && typeof place !== "string") return place ?? null;
    // Negative places stand for undefined, NaN and the like.
    const at = Number(place ?? -1);
    const item = payload[at] ?? null;
    if (typeof item !== "object" || item === null) return item;
    if (!made.has(at) && depth < MAX_DATA_DEPTH) fill(at, item, depth + 1);
    return made.get(at) ?? null;
  };

  const fillObject = (at: number, pairs: readonly (readonly [key: Json, place: Json | undefined])[], depth: number): void => {
    const object: Record<string, Json> = {};
    made.set(at, object);
    for (const [key, place] of pairs) if (typeof key !== "object") setMember(object, String(key), valueAt(place, depth));
  };

  const fill = (at: number, item: Json, depth: number): void => {
    made.set(at, null);
    const tag = tagOf(item);
    const places = childrenOf(item).slice(tag === undefined ? 0 : 1);
    if (isRecord(item)) {
      // turbo-stream stores the keys too, and writes `_4` for the key in place 4.
      const keyOf = (key: string): Json => (/^_\d+$/.test(key) && !quoted ? valueAt(Number(key.slice(1)), depth) : key);
      fillObject(
        at,
        keysOf(item).map((key) => [keyOf(key), item[key]]),
        depth,
      );
    } else if (tag === undefined || SET_TAGS.has(tag)) {
      const list: Json[] = [];
      made.set(at, list);
      for (const place of places) list.push(valueAt(place, depth));
    } else if (MAP_TAGS.has(tag)) {
      const keys = places.filter((_, index) => index % 2 === 0).map((key) => (tag === "null" ? key : valueAt(key, depth)));
      fillObject(
        at,
        keys.map((key, index) => [key, places[2 * index + 1]]),
        depth,
      );
    } else made.set(at, INLINE_TAGS.has(tag) ? (places[0] ?? null) : valueAt(places[0], depth));
  };

  return valueAt(quoted ? "0" : 0, 0);
}
