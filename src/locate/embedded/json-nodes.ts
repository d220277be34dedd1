import { isList, isRecord, type Json } from "../../common/json.ts";
import type { References } from "../../dom/embedded/references.ts";
import { keysOf } from "../../dom/embedded/values.ts";

/** A value somewhere in embedded JSON, and the way down to it. */
export interface JsonNode {
  readonly value: Json;
  readonly parent?: JsonNode;
  /** Its key or its index. Missing where `lookUp` leads to it. */
  readonly step?: string | number;
  /** The collection in which its parent, an id, was looked up. */
  readonly lookUp?: string;
  /** How many references were followed on the way to it. */
  readonly hops?: number;
}

const MAX_NODES = 200_000;
const MAX_REFERENCES = 3;

function entriesOf(value: Json): (readonly [string | number, Json])[] {
  if (isList(value)) return [...value.entries()];
  return isRecord(value) ? keysOf(value).map((key) => [key, value[key] ?? null] as const) : [];
}

/** From the root down to a node. */
export function lineTo(node: JsonNode): JsonNode[] {
  const line: JsonNode[] = [];
  for (let step: JsonNode | undefined = node; step; step = step.parent) line.push(step);
  return line.reverse();
}

/** The nodes, and every value below them, breadth first. What a reference leads to also stands below the reference. */
export function nodesFrom(starts: readonly JsonNode[], references?: References): JsonNode[] {
  const nodes = [...starts];
  let waiting: JsonNode[] = [];
  const add = (parent: JsonNode, entries: ReturnType<typeof entriesOf>, hops: number | undefined): void => {
    for (const [step, value] of entries) nodes.push({ value, parent, step, ...(hops && { hops }) });
  };
  // References come last, so that the limit never costs a value its own place.
  for (let at = 0; at < nodes.length && nodes.length < MAX_NODES; at++) {
    const parent = nodes[at];
    if (parent && typeof parent.value === "object") {
      add(parent, entriesOf(parent.value), parent.hops);
      if (references && isRecord(parent.value) && (parent.hops ?? 0) < MAX_REFERENCES) waiting.push(parent);
    }
    if (at < nodes.length - 1) continue;
    for (const node of waiting) {
      const own = node.value;
      const more = isRecord(own) && nodes.length < MAX_NODES ? entriesOf(references?.target(own) ?? null) : [];
      add(
        node,
        more.filter(([key]) => isRecord(own) && !Object.hasOwn(own, key)),
        (node.hops ?? 0) + 1,
      );
    }
    waiting = [];
  }
  return nodes;
}

export function nodesOf(roots: readonly Json[], references?: References): JsonNode[] {
  return nodesFrom(
    roots.map((value) => ({ value })),
    references,
  );
}

/** The key that a node stands under, past any arrays. */
export function keyAbove(node: JsonNode): string | undefined {
  let at: JsonNode | undefined = node;
  while (at && typeof at.step !== "string") at = at.parent;
  return typeof at?.step === "string" ? at.step : undefined;
}
