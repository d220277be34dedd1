import type { Vocabulary } from "../page/vocabulary.ts";
import { feature, riskOfKind, type Feature } from "../weights/features.ts";
import { isAnchor, type Atom } from "./atom.ts";

export type Combinator = " " | ">" | "+" | "~";

/** Atoms that hold of one element. */
export interface Compound {
  readonly atoms: readonly Atom[];
  readonly css: string;
  readonly risk: number;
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
  return { atoms, css: atoms.map(({ css }) => css).join(""), risk: atoms.reduce((sum, { kind }) => sum + riskOfKind(kind), 0) };
}

/** A path of one step. */
export function pathOf(target: Compound): Path {
  return { steps: [{ compound: target, combinator: " " }], rooted: false };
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

function combinatorRisk(combinator: Combinator): number {
  if (combinator === " ") return riskOfKind("step");
  return riskOfKind("step") + riskOfKind(combinator === ">" ? "child" : "sibling");
}

/** A label's neighbour moves with it, so that step adds no risk. */
export function stepRisk({ compound: { risk, atoms }, combinator }: Step): number {
  return risk + (combinator === "+" && atoms.some(({ kind }) => kind === "label") ? 0 : combinatorRisk(combinator));
}

/** A feature for each of the path's atoms and steps. */
export function pathFeatures(path: Path): Feature[] {
  const joints = path.steps.slice(0, -1).flatMap((step) => {
    if (stepRisk(step) === step.compound.risk) return [];
    return step.combinator === " " ? [feature("step")] : [feature("step"), feature(step.combinator === ">" ? "child" : "sibling")];
  });
  const atoms = atomsOf(path).map(({ kind, css, label }) => feature(kind, 1, label ? JSON.stringify(label.text) : css));
  return [...atoms, ...joints, ...(path.rooted ? [feature("child")] : [])];
}

/** What the path lacks as a whole. A further step can mend these, so they are not part of its running risk. */
export function lackFeatures(path: Path, vocabulary: Vocabulary, inRecord: boolean): Feature[] {
  const features: Feature[] = [];
  // A record is an anchor itself.
  if (!isAnchored(path)) features.push(feature("unanchored", inRecord ? 0.5 : 1));
  const covered = vocabulary.coverage(atomsOf(path).flatMap(({ token }) => token ?? [])) ?? 1;
  // Metadata always has a name, so one unlike the field's holds the value by chance.
  if (covered === 0 && path.steps.at(-1)?.compound.atoms.some(({ kind }) => kind === "metadata")) features.push(feature("unnamedMetadata"));
  if (covered < 1) features.push(feature("unnamed", 1 - covered));
  return features;
}
