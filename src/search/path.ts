import { isAnchor, type Atom } from "./atom.ts";
import { charge, COSTS, type Charge } from "./costs.ts";
import type { Vocabulary } from "./vocabulary.ts";

export type Combinator = " " | ">" | "+" | "~";

/** Atoms that hold of one element. */
export interface Compound {
  readonly atoms: readonly Atom[];
  readonly css: string;
  readonly cost: number;
}

export interface Step {
  readonly compound: Compound;
  /** How the next step relates to this one. The last step's is unused. */
  readonly combinator: Combinator;
}

/** A selector, as the search builds it: from the target leftwards. */
export interface Path {
  readonly steps: readonly Step[];
  /** Whether the first step must be a child of the scope. */
  readonly rooted: boolean;
}

export function compound(...atoms: Atom[]): Compound {
  return { atoms, css: atoms.map(({ css }) => css).join(""), cost: atoms.reduce((sum, { kind }) => sum + COSTS[kind].cost, 0) };
}

export function atomsOf({ steps }: Path): Atom[] {
  return steps.flatMap((step) => step.compound.atoms);
}

export function isAnchored(path: Path): boolean {
  return path.steps.some((step) => step.compound.atoms.some(isAnchor));
}

/** Whether it finds its target by counting, or by what happens to stand before it. */
export function isPositional({ steps }: Path): boolean {
  return steps.some(
    ({ combinator, compound: { atoms } }) =>
      atoms.some(({ kind }) => kind === "position") || (combinator === "+" && !atoms.some(({ label }) => label)),
  );
}

export function stepsCss(steps: readonly Step[]): string {
  const joint = ({ combinator }: Step): string => (combinator === " " ? " " : ` ${combinator} `);
  return steps.map((step, at) => step.compound.css + (at < steps.length - 1 ? joint(step) : "")).join("");
}

export function pathCss({ steps, rooted }: Path): string {
  return (rooted ? ":scope > " : "") + stepsCss(steps);
}

export function combinatorCost(combinator: Combinator): number {
  if (combinator === " ") return COSTS.step.cost;
  return COSTS.step.cost + COSTS[combinator === ">" ? "child" : "sibling"].cost;
}

/** A label's neighbour moves with it, so that step costs nothing extra. */
export function stepCost({ compound: { cost, atoms }, combinator }: Step): number {
  return cost + (combinator === "+" && atoms.some(({ kind }) => kind === "label") ? 0 : combinatorCost(combinator));
}

/** What the path's atoms and steps cost, with a reason for each. */
export function pathCharges(path: Path): Charge[] {
  const joints = path.steps.slice(0, -1).map((step) => ({
    cost: stepCost(step) - step.compound.cost,
    reason:
      step.combinator === " " || stepCost(step) === step.compound.cost ? "" : COSTS[step.combinator === ">" ? "child" : "sibling"].because,
  }));
  const atoms = atomsOf(path).map(({ kind, css, label }) => charge(kind, label ? JSON.stringify(label.text) : css));
  return [...atoms, ...joints, ...(path.rooted ? [charge("child")] : [])];
}

/** What the path lacks as a whole. A further step can mend these, so they are not part of its running cost. */
export function lackCharges(path: Path, vocabulary: Vocabulary, inRecord: boolean): Charge[] {
  const charges: Charge[] = [];
  // A record is an anchor itself.
  if (!isAnchored(path)) charges.push({ ...charge("unanchored"), ...(inRecord && { cost: COSTS.unanchored.cost / 2 }) });
  const covered = vocabulary.coverage(atomsOf(path).flatMap(({ token }) => token ?? [])) ?? 1;
  // Metadata always has a name, so one unlike the field's holds the value by chance.
  if (covered === 0 && path.steps.at(-1)!.compound.atoms.some(({ kind }) => kind === "metadata")) charges.push(charge("unnamed"));
  if (covered < 1) charges.push({ cost: COSTS.unnamed.cost * (1 - covered), reason: covered === 0 ? COSTS.unnamed.because : "" });
  return charges;
}
