import { attribute, childElements, type Element } from "../dom/tree.ts";
import { cssAttribute, cssName } from "../selector/print.ts";
import { positionOfType } from "../selector/query.ts";
import { mayBeImplied, tagAtom, type Atom } from "./atom.ts";
import { compound, type Path, type Step } from "./path.ts";
import { tokenKind } from "./tokens.ts";

export interface FullPathOptions {
  /** Attributes that stand in for a position, where they tell an element from its siblings. */
  readonly idAttributes?: readonly string[];
  /** Keep a `tbody` that the parser may have implied. */
  readonly implied?: boolean;
  /** Whether the step at a depth, from 0, may stay without its position. */
  readonly isOpen?: (depth: number) => boolean;
}

function identity(element: Element, twins: readonly Element[], idAttributes: readonly string[]): Atom | undefined {
  for (const name of idAttributes) {
    const value = attribute(element, name);
    const isShared = (twin: Element): boolean => attribute(twin, name)?.toLowerCase() === value?.toLowerCase();
    if (!value || twins.some(isShared)) continue;
    const kind = tokenKind(value);
    const css = name === "id" ? `#${cssName(value)}` : cssAttribute(name, "=", value);
    return { css, kind: kind === "generated" || kind === "perPage" ? kind : "wordId", key: `[${name}` };
  }
  return undefined;
}

/** The element and its ancestors inside `scope`, outermost first. */
export function lineage(element: Element, scope: Element): Element[] {
  const line: Element[] = [];
  for (let step: Element | undefined = element; step && step.index > scope.index; step = step.parent) line.push(step);
  return line.reverse();
}

/** Every step from the scope down to an element, with positions or identifying attributes wherever a tag is not enough. */
export function fullPath(element: Element, scope: Element, { idAttributes = [], implied = false, isOpen }: FullPathOptions = {}): Path {
  const line = lineage(element, scope);
  const isSkipped = (step: Element | undefined): boolean => !implied && step !== undefined && step !== element && mayBeImplied(step);
  const steps = line.flatMap((step, depth): Step[] => {
    if (isSkipped(step)) return [];
    const twins = childElements(step.parent!).filter((other) => other !== step && other.tag === step.tag);
    const place: Atom | undefined = twins.length > 0 ? { css: `:nth-of-type(${positionOfType(step)})`, kind: "position" } : undefined;
    const mark = isOpen?.(depth) ? undefined : (identity(step, twins, idAttributes) ?? place);
    return [{ compound: compound(tagAtom(step), ...(mark ? [mark] : [])), combinator: isSkipped(line[depth + 1]) ? " " : ">" }];
  });
  return { steps, rooted: scope.parent !== undefined && !isSkipped(line[0]) };
}
