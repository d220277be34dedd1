import { jsonValues } from "./json.ts";
import { isList, isRecord, type Json } from "./tree.ts";

export function member(value: Json | undefined, key: string): Json | undefined {
  if (isList(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** A key or an index; `null` is `*`. */
export type JsonStep = string | null;

export function parseJsonPath(path: string): JsonStep[] {
  const steps = path === "" ? [] : [...`${path}.`.matchAll(/((?:\\[^]|[^.])*)\./g)];
  return steps.map(([, step]) => (step === "*" ? null : step!.replace(/\\([^])/g, "$1")));
}

/** JSON-LD writes one value or an array of them as it likes, so each step takes both. */
function follow(value: Json, step: JsonStep): readonly Json[] {
  if (step === null) return isList(value) ? value : [value];
  const holder = isList(value) && !/^\d+$/.test(step) ? value.find((item) => (member(item, step) ?? null) !== null) : value;
  let found = member(holder, step);
  if (!isList(value) && step === "0") found ??= value;
  return found === undefined ? [] : [found];
}

function firstOfType(root: Json, type: string): Json | undefined {
  const queue = [root];
  for (const value of queue) {
    const types = follow(member(value, "@type") ?? null, null);
    if (types.some((name) => name === type || (typeof name === "string" && name.endsWith(`/${type}`)))) return value;
    if (typeof value === "object" && value !== null) {
      for (const child of Object.values(value)) if (typeof child === "object") queue.push(child);
    }
  }
  return undefined;
}

/** What a path leads to in the first literal that has it. Scalars come as strings, the rest as JSON text, and null not at all. */
export function jsonGetAll(text: string, path: readonly JsonStep[], type?: string): string[] {
  for (const literal of jsonValues(text)) {
    const root = type === undefined ? literal : (firstOfType(literal, type) ?? null);
    const found = path
      .reduce<readonly Json[]>((values, step) => values.flatMap((value) => follow(value, step)), [root])
      .filter((value) => value !== null);
    if (found.length > 0) return found.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  }
  return [];
}
