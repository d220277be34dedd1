import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import type { Context } from "./functions.ts";
import { childrenWithRows, inDocumentOrder, nameOf, WALKS, type XNode } from "./nodes.ts";
import type { Axis, NodeTest } from "./syntax.ts";

export interface Predicate {
  /** Whether it depends on a node's position among the others, and on their number. */
  readonly usesPosition: boolean;
  readonly usesSize: boolean;
  /** No node past this position passes. */
  readonly reach: number;
  holds(context: Context): boolean;
}

export interface CompiledStep {
  readonly axis: Axis;
  readonly test: NodeTest;
  readonly predicates: readonly Predicate[];
}

/** On these axes, a walk that meets a node which an earlier walk has met finds nothing new after it. */
const CONVERGING: ReadonlySet<Axis> = new Set(["ancestor", "ancestor-or-self", "following", "following-sibling", "preceding-sibling"]);

export function isPositional({ predicates }: CompiledStep): boolean {
  return predicates.some(({ usesPosition, usesSize }) => usesPosition || usesSize);
}

function passes(node: XNode, { axis, test }: CompiledStep): boolean {
  if (test.type !== "name") return test.type === "node" || test.type === node.type;
  if (node.type !== (axis === "attribute" ? "attribute" : "element")) return false;
  const name = nameOf(node);
  return test.name === "*" ? name !== "" : name.length === test.name.length && name.toLowerCase() === test.name;
}

function walk(node: XNode, { axis, test }: CompiledStep): Iterable<XNode> {
  return axis === "child" && test.type === "name" && test.name === "tr" ? childrenWithRows(node) : WALKS[axis](node, test.type === "name");
}

/** It is lazy, so `following-sibling::li[1]` looks at one sibling and not at all of them. */
export function* filtered(nodes: Iterable<XNode>, predicate: Predicate): Generator<XNode> {
  const all = predicate.usesSize ? [...nodes] : undefined;
  let position = 0;
  for (const node of all ?? nodes) {
    if (predicate.holds({ node, position: ++position, size: all?.length ?? NaN })) yield node;
    if (position >= predicate.reach) return;
  }
}

function* tested(nodes: Iterable<XNode>, step: CompiledStep): Generator<XNode> {
  for (const node of nodes) if (passes(node, step)) yield node;
}

function selected(nodes: Iterable<XNode>, step: CompiledStep): Iterable<XNode> {
  return step.predicates.reduce<Iterable<XNode>>(filtered, tested(nodes, step));
}

/** What a step reaches from any of the nodes. Where positions do not matter, no node is visited twice. */
function* reached(nodes: readonly XNode[], step: CompiledStep): Generator<XNode> {
  const seen = new Set<XNode>();
  // Whatever precedes one of the nodes also precedes the last.
  for (const from of step.axis === "preceding" ? nodes.slice(-1) : nodes) {
    if (step.axis.startsWith("descendant") && seen.has(from)) continue;
    for (const node of walk(from, step)) {
      if (!seen.has(node)) yield node;
      else if (CONVERGING.has(step.axis)) break;
      if (nodes.length > 1) seen.add(node);
    }
  }
}

/** The nodes of a step, one at a time and in no fixed order. */
export function* stepFrom(nodes: readonly XNode[], step: CompiledStep): Generator<XNode> {
  if (!isPositional(step)) return yield* selected(reached(nodes, step), step);
  for (const from of nodes) yield* selected(walk(from, step), step);
}

export function nodeSet(nodes: Iterable<XNode>): XNode[] {
  return [...new Set(nodes)].sort(inDocumentOrder);
}

/** Counts the siblings that a step selects from one pass over their parent. It is how XPath says `:nth-child`, once for each element. */
export function siblingCounter(step: CompiledStep): ((node: XNode) => number) | undefined {
  if (!step.axis.endsWith("-sibling") || isPositional(step)) return undefined;
  const countsIn = memo((parent: Element) => {
    const children = [...WALKS.child(parent, false)];
    const chosen = new Set(selected(children, step));
    const counts = new Map<XNode, number>();
    let count = 0;
    for (const child of step.axis === "preceding-sibling" ? children : children.reverse()) {
      counts.set(child, count);
      count += Number(chosen.has(child));
    }
    return counts;
  });
  return (node) => (node.parent ? (countsIn(node.parent).get(node) ?? 0) : 0);
}
