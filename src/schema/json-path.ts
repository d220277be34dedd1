import { isList, isRecord, member, membersOf, type Json } from "../common/json.ts";
import { localName, property, unwrapped } from "../dom/embedded/linked-data.ts";
import { isReference, type References } from "../dom/embedded/references.ts";
import { fitsPattern, keysOf, objectsIn } from "../dom/embedded/values.ts";
import { memo } from "../dom/memo.ts";

/** One step of a path. `text` is the step as a plain key, which it is for an object that has such a key. */
export type JsonStep = { readonly text: string } & (
  | { readonly kind: "key" | "members" | "descendants" | "names" }
  | { readonly kind: "keys"; readonly parts: readonly string[] }
  | { readonly kind: "filter"; readonly key: string; readonly value: string }
  | { readonly kind: "look-up"; readonly collection: string }
);

/** What a path is followed in. */
export interface JsonContext {
  readonly references: References;
  /** Whether the rules of JSON-LD hold. */
  readonly isLinkedData: boolean;
}

function unescaped(text: string): string {
  return text.replace(/\\([^])/g, "$1");
}

/** The parts between the separators that have no backslash before them. */
function splitAt(text: string, separator: string): string[] {
  const parts = [""];
  for (const [piece] of text.matchAll(/\\[^]|[^]/g)) parts.push(piece === separator ? "" : `${parts.pop()}${piece}`);
  return parts;
}

function parseStep(written: string): JsonStep {
  const text = unescaped(written);
  if (written === "*") return { text, kind: "members" };
  if (written === "**") return { text, kind: "descendants" };
  if (written === "{key}") return { text, kind: "names" };
  if (written === "{*}") return { text, kind: "keys", parts: ["", ""] };
  if (/^>./.test(written)) return { text, kind: "look-up", collection: text.slice(1) };
  const [key = "", ...value] = /^\[.+\]$/s.test(written) ? splitAt(written.slice(1, -1), "=").map(unescaped) : [];
  if (value.length > 0) return { text, kind: "filter", key, value: value.join("=") };
  const parts = splitAt(written, "*").map(unescaped);
  return parts.length > 1 ? { text, kind: "keys", parts } : { text, kind: "key" };
}

export function parseJsonPath(path: string): JsonStep[] {
  return path === "" ? [] : splitAt(path, ".").map(parseStep);
}

/** A key, written so that a path takes it as it is. */
export function escapeKey(key: string): string {
  return key.replace(/[.*\\]|^[[>]/g, "\\$&");
}

function memberOf(value: Json, key: string, { references, isLinkedData }: JsonContext): Json | undefined {
  const read = isLinkedData ? property : member;
  if (isList(value)) return member(value, key);
  // In JSON-LD, a node's id may stand where the node would.
  const named = isLinkedData && typeof value === "string" && /^(?:#|_:|https?:)/.test(value) ? references.node(value) : undefined;
  return (named && read(named, key)) ?? read(value, key) ?? read(references.target(value) ?? null, key);
}

/** JSON-LD writes one value or an array of them as it likes, so a key takes both. */
function underKey(value: Json, key: string, context: JsonContext): Json | undefined {
  if (/^\d+$/.test(key)) return member(value, key) ?? (key === "0" && !isList(value) ? value : undefined);
  for (const item of membersOf(value)) {
    const found = memberOf(item, key, context) ?? null;
    if (found !== null) return found;
  }
  return undefined;
}

function hasValue(item: Json, { key, value }: { key: string; value: string }, context: JsonContext): boolean {
  return membersOf(memberOf(item, key, context)).some((own) => {
    return typeof own !== "object" && (key === "@type" ? localName(String(own)) : String(own).trim()) === value;
  });
}

/** Every field and every candidate that starts with `**` walks the same data. */
const descendantsOf = memo((value: Json & object) => objectsIn(value).filter((object) => object === value || !isReference(object)));

function follow(value: Json, step: JsonStep, context: JsonContext): readonly Json[] {
  const items = membersOf(member(value, "@list") ?? value);
  if (step.kind === "members") return items;
  const own = member(value, step.text);
  if (own !== undefined) return [own];
  if (step.kind === "descendants") return typeof value === "object" && value !== null ? descendantsOf(value) : [];
  if (step.kind === "filter") return items.filter((item) => hasValue(item, step, context));
  if (step.kind === "look-up") return items.map((id) => context.references.lookUp(step.collection, id) ?? null);
  if (step.kind === "names") return items.filter(isRecord).flatMap(keysOf);
  if (step.kind !== "keys") return [];
  return items
    .filter(isRecord)
    .flatMap((object) => keysOf(object).flatMap((key) => (fitsPattern(key, step.parts) ? [object[key] ?? null] : [])));
}

/** What a path leads to. A member that is null, or that lacks the rest of the path, gives null, so the others keep their places. */
export function followPath(root: Json, path: readonly JsonStep[], context: JsonContext): Json[] {
  let values = [root];
  for (const step of path) {
    const found =
      step.kind === "key"
        ? values.map((value) => (value === null ? null : (underKey(value, step.text, context) ?? null)))
        : values.flatMap((value) => (value === null ? [] : follow(value, step, context)));
    // A second `**` would come to each object once for each of its ancestors.
    values = step.kind === "descendants" ? [...new Set(found)] : found;
  }
  return context.isLinkedData ? values.map(unwrapped) : values;
}
