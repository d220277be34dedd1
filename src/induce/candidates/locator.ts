import type { Element } from "../../dom/tree.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import type { Label } from "../../search/atom.ts";
import { labelPattern } from "../../search/labels.ts";
import { compound, pathCss, stepsCss, type Path, type Step } from "../../search/path.ts";
import { admitsSiblingOfMatch, scopedCss, type Dialect } from "../portable.ts";

/** The operations that find what a path selects, and the same in words. */
export interface Locator {
  readonly selector: string;
  readonly findOps: readonly Op[];
}

/** The step of a path that goes by a label. */
export interface LabelStep extends Step {
  readonly at: number;
  readonly label: Label;
}

export function labelStepOf({ steps }: Path): LabelStep | undefined {
  for (const [at, step] of steps.entries()) {
    const label = step.compound.atoms.find((atom) => atom.label)?.label;
    if (label) return { ...step, at, label };
  }
  return undefined;
}

/** A filter tells `Weight` from `Shipping weight`, which `:contains` cannot. */
export function firstWithText(css: string, pattern: string): Op[] {
  return [op("css-all", css), block("filter", op("text-re", pattern)), op("first")];
}

function cssIn(scope: Element, path: Path, dialect: Dialect): string {
  return scope.parent ? scopedCss(pathCss(path), dialect) : pathCss(path);
}

function byLabel(path: Path, step: LabelStep, scope: Element, dialect: Dialect): Locator {
  const { at, label, combinator } = step;
  const unlabelled = compound(...step.compound.atoms.filter((atom) => !atom.label));
  const holders: Path = { ...path, steps: [...path.steps.slice(0, at), { compound: unlabelled, combinator: " " }] };
  const selector = `${pathCss(holders)} ${JSON.stringify(label.text)}`;
  const findOps = firstWithText(cssIn(scope, holders, dialect), labelPattern(label));

  const rest = stepsCss(path.steps.slice(at + 1));
  if (rest === "") return { selector, findOps };
  if (combinator === " ") return { selector: `${selector} ${rest}`, findOps: [...findOps, op("css", scopedCss(rest, dialect))] };
  return { selector: `${selector} ${combinator} ${rest}`, findOps: [...findOps, op("css", `:scope ${combinator} ${rest}`)] };
}

export function locatorOfFirst(path: Path, scope: Element, dialect: Dialect): Locator {
  const step = labelStepOf(path);
  if (step && (admitsSiblingOfMatch(dialect) || !/[+~]/.test(step.combinator))) return byLabel(path, step, scope, dialect);
  return { selector: pathCss(path), findOps: [op("css", cssIn(scope, path, dialect))] };
}

export function locatorOfAll(paths: readonly Path[], scope: Element, dialect: Dialect): Locator {
  return {
    selector: paths.map(pathCss).join(", "),
    findOps: [op("css-all", paths.map((path) => cssIn(scope, path, dialect)).join(", "))],
  };
}
