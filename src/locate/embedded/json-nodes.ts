import { share } from "../../common/collections.ts";
import { isList, isRecord, member, type Json } from "../../common/json.ts";
import type { References } from "../../dom/embedded/references.ts";
import { childrenOf, keysOf, MAX_DATA_DEPTH } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { tokenKind } from "../../page/names.ts";

/** A value somewhere in embedded JSON, and the way down to it. */
export interface JsonNode {
  readonly value: Json;
  readonly parent?: JsonNode;
  /** Its key or its index. Missing at a root, and where `lookUp` leads to it. */
  readonly step?: string | number;
  /** The collection in which its parent, an id, was looked up. */
  readonly lookUp?: string;
  /** How many references were followed on the way to it. */
  readonly hops: number;
}

const MAX_NODES = 200_000;
const MAX_HOPS = 3;

/** From the root down to a node. */
export function lineTo(node: JsonNode): JsonNode[] {
  const line = node.parent ? lineTo(node.parent) : [];
  line.push(node);
  return line;
}

/** The key that a node stands under, past any arrays. */
export function keyAbove({ step, parent }: JsonNode): string {
  if (typeof step === "string") return step;
  return parent ? keyAbove(parent) : "";
}

/** The nodes, and every value below them, breadth first. What a reference leads to also stands below the reference. */
export function nodesFrom(starts: readonly JsonNode[], references: References): JsonNode[] {
  const nodes = [...starts];
  const referred: JsonNode[] = [];
  // A script's data may share its parts, or hold itself.
  for (let level = starts, depth = 0; level.length > 0 && depth < MAX_DATA_DEPTH; depth++) {
    const first = nodes.length;
    for (const parent of level) {
      const { value, hops } = parent;
      if (nodes.length >= MAX_NODES) return nodes;
      if (isList(value)) value.forEach((item, step) => nodes.push({ value: item, parent, step, hops }));
      if (!isRecord(value)) continue;
      for (const step of keysOf(value)) nodes.push({ value: value[step] ?? null, parent, step, hops });
      const target = hops < MAX_HOPS && referred.length < MAX_NODES ? references.target(value) : undefined;
      for (const [step, more] of Object.entries(target ?? {})) {
        if (!Object.hasOwn(value, step)) referred.push({ value: more, parent, step, hops: hops + 1 });
      }
    }
    // References come last, so that the limit never costs a value its own place.
    if (nodes.length === first) for (const node of referred.splice(0)) nodes.push(node);
    level = nodes.slice(first);
  }
  return nodes;
}

/** A member of a collection, once more below each of the ids that lead to it. */
export function lookedUp({ value, parent }: JsonNode, ids: readonly JsonNode[], references: References): JsonNode[] {
  const lookUp = parent?.step;
  if (typeof lookUp !== "string") return [];
  return ids.filter((id) => references.lookUp(lookUp, id.value) === value).map((id) => ({ value, parent: id, lookUp, hops: 0 }));
}

/** Whether a key is made for one record or one page, and is not the name of a field. */
export function isId(key: string): boolean {
  // Nuxt names a page's data after its route, as in `product-12` or `/teas/sencha`.
  if (/^\d+$|^\/|\p{L}{3}[-:/]\d|[({]/u.test(key)) return true;
  return /\d/.test(key) && tokenKind(key) !== "word" && !/^[a-z_]+\d{1,2}$/i.test(key);
}

/** Whether an object's keys are ids and not the names of fields: its values are alike, or each repeats its own key. */
export const isMap: (value: Json & object) => boolean = memo((value) => {
  const keys = isRecord(value) ? keysOf(value).slice(0, 20) : [];
  const [first] = keys.map((key) => member(value, key));
  const names = isRecord(first) ? keysOf(first) : [];
  const isAlike = (key: string): boolean =>
    names.length > 1 && share(names, (name) => member(member(value, key), name) !== undefined) > 0.6;
  const repeatsKey = (key: string): boolean => childrenOf(member(value, key) ?? null).includes(key);
  return share(keys, isId) > 0.6 || share(keys, repeatsKey) > 0.6 || (keys.length > 2 && keys.every(isAlike));
});

export function isCollection(value: Json | undefined): boolean {
  return isList(value) || (isRecord(value) && isMap(value));
}
