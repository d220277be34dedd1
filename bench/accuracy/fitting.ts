import { sum } from "../../src/common/collections.ts";
import { hash } from "../../src/common/hash.ts";

export type Weights = Record<string, number>;

/** A site's cases stay in one fold, whichever suite or kind of page they are of: `shop-x.com_list` and `x.com` are one site. */
export function foldOf(caseName: string, folds: number): number {
  return hash(caseName.replace(/^[a-z]+-(?=.*\.)/, "").replace(/_[a-z]+$/, "")) % folds;
}

export function dot(amounts: Readonly<Partial<Weights>>, weights: Weights): number {
  return sum(Object.entries(amounts), ([name, amount = 0]) => amount * (weights[name] ?? 0));
}

const STEPS = 400;
const RATE = 0.6;

/** Gradient descent with a step size for each weight (AdaGrad). `pull` draws the weights towards where they start. */
export function descend(start: Weights, gradientOf: (weights: Weights) => Weights, pull: number, floor: (name: string) => number): Weights {
  const weights = { ...start };
  const squares: Weights = {};
  for (let step = 0; step < STEPS; step++) {
    const gradient = gradientOf(weights);
    for (const [name, weight] of Object.entries(weights)) {
      const slope = (gradient[name] ?? 0) + pull * (weight - (start[name] ?? 0));
      squares[name] = (squares[name] ?? 1e-9) + slope ** 2;
      weights[name] = Math.max(floor(name), weight - (RATE * slope) / Math.sqrt(squares[name]));
    }
  }
  return weights;
}

export function addTo(gradient: Weights, amounts: Readonly<Partial<Weights>>, factor: number): void {
  for (const [name, amount = 0] of Object.entries(amounts)) gradient[name] = (gradient[name] ?? 0) + factor * amount;
}
