import { format, type Node } from "kdljs";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { escapeUnprintable } from "../../schema/print.ts";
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

/** kdljs leaves some characters bare that KDL forbids, and writes `0.0` as `0`, which scrape-kdl takes for an integer. */
export function print(root: Node): string {
  const text = format([root]).split("\n").map(escapeUnprintable).join("\n");
  return text.replace(/^( *field "\w+" default=-?\d+)(?= type="float")/gm, "$1.0");
}
