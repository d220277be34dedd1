import type { Element } from "../dom/tree.ts";
import type { Op } from "../schema/tree.ts";
import type { Path } from "../search/path.ts";
import { amountOf, costOf, type Feature, type FeatureName } from "../weights/features.ts";

/** An extractor that fits the examples: of a value, a list of values or the records of a list. */
export interface Candidate {
  /** How the elements are found, for people. */
  readonly selector: string;
  /** The operations that find the elements, then those that read them. */
  readonly findOps: readonly Op[];
  readonly readOps: readonly Op[];
  readonly features: readonly Feature[];
  readonly cost: number;
  /** The selectors that `findOps` is made of. */
  readonly paths: readonly Path[];
  /** The element that it reads on the first example. */
  readonly goal: Element;
}

export function opsOf({ findOps, readOps }: Candidate): Op[] {
  return [...findOps, ...readOps];
}

export function withFeatures<C extends Candidate>(candidate: C, added: readonly Feature[]): C {
  return { ...candidate, features: [...candidate.features, ...added], cost: candidate.cost + costOf(added) };
}

export function hasFeature({ features }: Candidate, name: FeatureName): boolean {
  return amountOf(features, name) >= 1;
}

export function isOneSelector({ findOps }: Candidate): boolean {
  return findOps.length === 1 && findOps.every(({ name }) => name.startsWith("css"));
}

/** Whether two candidates differ only in their one selector, and so can share a block of selectors. */
export function readAlike(candidate: Candidate, other: Candidate): boolean {
  return (
    isOneSelector(candidate) &&
    isOneSelector(other) &&
    candidate.findOps[0]?.name === other.findOps[0]?.name &&
    JSON.stringify(candidate.readOps) === JSON.stringify(other.readOps)
  );
}
