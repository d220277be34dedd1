import type { Node } from "kdljs";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { Literal } from "../../schema/tree.ts";

export function node(name: string, values: Literal[] = [], properties: Record<string, Literal> = {}, children: Node[] = []): Node {
  return { name, values, properties, children, tags: { name: undefined, values: [], properties: {} } };
}

export function apply(transform: string, properties: Record<string, Literal> = {}, ...values: Literal[]): Node {
  return node("apply", [transform, ...values], properties);
}

/** Gives up on the field at hand. The reason follows "cannot be exported: ". */
export function refuse(reason: string): never {
  throw new SelbyError("export-impossible", reason);
}
