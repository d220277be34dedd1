import type { Element } from "../../dom/tree.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import type { Label } from "../../search/atom.ts";
import { labelPattern } from "../../search/labels.ts";
import { compound, pathCss, stepsCss, type Path } from "../../search/path.ts";
import { admitsPath } from "../portable.ts";
import type { InductionContext } from "../rule.ts";

/** The operations that find what a path selects, and the same in words. */
export interface Locator {
  readonly selector: string;
  readonly findOps: readonly Op[];
}

/** Some of ssc-gen's backends let a selector match the record itself, and others let it name the record's ancestors. */
function scoped(css: string, prefixed: boolean): string {
  return prefixed && !css.startsWith(":scope") ? `:scope ${css}` : css;
}

export function labelStep({ steps }: Path): number {
  return steps.findIndex((step) => step.compound.atoms.some(({ label }) => label));
}

/** The steps that lead to the labelled element, without the label. */
export function labelledElements(path: Path): Path {
  const at = labelStep(path);
  const bare = compound(...path.steps[at]!.compound.atoms.filter(({ label }) => !label));
  return { ...path, steps: [...path.steps.slice(0, at), { compound: bare, combinator: " " }] };
}

export function labelOf(path: Path): Label | undefined {
  return path.steps[labelStep(path)]?.compound.atoms.find(({ label }) => label)?.label;
}

/** A filter tells `Weight` from `Shipping weight`, which `:contains` cannot. */
export function firstWithText(css: string, pattern: string): Op[] {
  return [op("css-all", css), block("filter", op("text-re", pattern)), op("first")];
}

function byLabel(path: Path, scope: Element, portable: boolean): Locator {
  const at = labelStep(path);
  const [label, { combinator }, rest] = [labelOf(path)!, path.steps[at]!, stepsCss(path.steps.slice(at + 1))];
  const holders = pathCss(labelledElements(path));
  const onward = combinator === " " ? scoped(rest, portable) : `:scope ${combinator} ${rest}`;
  return {
    selector: `${holders} ${JSON.stringify(label.text)}${rest && `${combinator === " " ? "" : ` ${combinator}`} ${rest}`}`,
    findOps: [
      ...firstWithText(scoped(holders, portable && scope.parent !== undefined), labelPattern(label)),
      ...(rest ? [op("css", onward)] : []),
    ],
  };
}

function needsContains(path: Path, portable: boolean): boolean {
  return portable && /[+~]/.test(path.steps[labelStep(path)]!.combinator);
}

export function locatorOfFirst(path: Path, scope: Element, { portable }: Pick<InductionContext, "portable">): Locator {
  if (labelStep(path) >= 0 && !needsContains(path, portable)) return byLabel(path, scope, portable);
  return { selector: pathCss(path), findOps: [op("css", scoped(pathCss(path), portable && scope.parent !== undefined))] };
}

export function locatorOfAll(paths: readonly Path[], scope: Element, { portable }: Pick<InductionContext, "portable">): Locator {
  return {
    selector: paths.map(pathCss).join(", "),
    findOps: [op("css-all", paths.map((path) => scoped(pathCss(path), portable && scope.parent !== undefined)).join(", "))],
  };
}

export function isPortablePath(path: Path): boolean {
  return admitsPath(path, { portable: true });
}
