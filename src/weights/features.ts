import { EMBEDDED_WEIGHTS } from "./embedded.ts";
import { LIST_WEIGHTS } from "./lists.ts";
import { READER_WEIGHTS } from "./readers.ts";
import { SELECTOR_WEIGHTS } from "./selectors.ts";
import { VALUE_WEIGHTS } from "./values.ts";
import type { Risk } from "./weight.ts";

/** Every feature that an extractor can have. */
export const WEIGHTS = { ...SELECTOR_WEIGHTS, ...READER_WEIGHTS, ...EMBEDDED_WEIGHTS, ...VALUE_WEIGHTS, ...LIST_WEIGHTS };

export type FeatureName = keyof typeof WEIGHTS;

/** One fact about a candidate. */
export interface Feature {
  readonly name: FeatureName;
  /** How much of it there is: 1 for a plain fact, or a count or a share. */
  readonly amount: number;
  /** The part of the candidate that it is about, such as a class. */
  readonly subject?: string;
}

export function feature(name: FeatureName, amount = 1, subject?: string): Feature {
  return { name, amount, subject };
}

export function scaled(features: readonly Feature[], factor: number): Feature[] {
  return features.map((each) => ({ ...each, amount: each.amount * factor }));
}

/** The sum of a feature's amounts. */
export function amountOf(features: readonly Feature[], name: FeatureName): number {
  let sum = 0;
  for (const each of features) if (each.name === name) sum += each.amount;
  return sum;
}

/** What candidates are ranked by. Lower is better. */
export function costOf(features: readonly Feature[]): number {
  let sum = 0;
  for (const { name, amount } of features) sum += WEIGHTS[name].weight * amount;
  return sum;
}

/** The search and every threshold go by these few levels, so that changing a weight changes the ranking and nothing else. */
const RISKS: Readonly<Record<Risk, number>> = { none: 0, slight: 1.5, low: 4, medium: 7, high: 12, severe: 22 };

export function riskOfKind(name: FeatureName): number {
  return RISKS[WEIGHTS[name].risk];
}

export function riskOf(features: readonly Feature[]): number {
  let sum = 0;
  for (const { name, amount } of features) sum += riskOfKind(name) * amount;
  return sum;
}

/** Whether a feature's risk is at this level or above it. */
export function isAtLeast(name: FeatureName, level: Risk): boolean {
  return riskOfKind(name) >= RISKS[level];
}

/** A feature that costs less than this is not worth telling, unless it is about a part of the selector. */
const WORTH_TELLING = 2;

/** The features in words. */
export function reasonsOf(features: readonly Feature[]): string[] {
  const told = features.filter((each) => each.name !== "free" && (each.subject !== undefined || costOf([each]) >= WORTH_TELLING));
  return [...new Set(told.map(({ name, subject }) => (subject === undefined ? "" : `${subject}: `) + WEIGHTS[name].because))];
}
