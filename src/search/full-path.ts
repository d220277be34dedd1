import { memo } from "../dom/memo.ts";
import { attribute, childElements, lineage, type Element } from "../dom/tree.ts";
import { cssAttribute, cssName } from "../selector/print.ts";
import { positionOfType } from "../selector/query.ts";
import { mayBeImplied, tagAtom, type Atom } from "./atom.ts";
import { compound, type Path, type Step } from "./path.ts";
import { tokenKind } from "../page/names.ts";

export interface FullPathOptions {
  /** Attributes that stand in for a position, where they tell an element from its siblings. */
  readonly idAttributes?: readonly string[];
  /** Keep a `tbody` that the parser may have implied. */
  readonly implied?: boolean;
  /** Whether the step at a depth, from 0, may stay without its position. */
  readonly isOpen?: (depth: number) => boolean;
}

/** How many of an element's children have each tag, and each tag with an attribute's value. */
const census = memo((parent: Element): ReadonlyMap<string, number> => {
  const counts = new Map<string, number>();
  for (const { tag, attrs } of childElements(parent)) {
    for (const key of [tag, ...attrs.map(({ name, value }) => `${tag} ${name}=${value}`.toLowerCase())]) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return counts;
});

function countAmongSiblings({ parent }: Element, key: string): number {
  return (parent && census(parent).get(key)) ?? 0;
}

function identity(element: Element, idAttributes: readonly string[]): Atom | undefined {
  for (const name of idAttributes) {
    const value = attribute(element, name);
    if (!value || countAmongSiblings(element, `${element.tag} ${name}=${value}`.toLowerCase()) !== 1) continue;
    const kind = tokenKind(value);
    const css = name === "id" ? `#${cssName(value)}` : cssAttribute(name, "=", value);
    return { css, kind: kind === "generated" || kind === "perPage" ? kind : "wordId", key: `[${name}` };
  }
  return undefined;
}

/** Every step from the scope down to an element, with positions or identifying attributes wherever a tag is not enough. */
export function fullPath(element: Element, scope: Element, { idAttributes = [], implied = false, isOpen }: FullPathOptions = {}): Path {
  const line = lineage(element, scope);
  const isSkipped = (step: Element | undefined): boolean => !implied && step !== undefined && step !== element && mayBeImplied(step);
  const steps = line.flatMap((step, depth): Step[] => {
    if (isSkipped(step)) return [];
    const place: Atom | undefined =
      countAmongSiblings(step, step.tag) > 1 ? { css: `:nth-of-type(${positionOfType(step)})`, kind: "position" } : undefined;
    const mark = isOpen?.(depth) ? undefined : (identity(step, idAttributes) ?? place);
    return [{ compound: compound(tagAtom(step), ...(mark ? [mark] : [])), combinator: isSkipped(line[depth + 1]) ? " " : ">" }];
  });
  return { steps, rooted: scope.parent !== undefined && !isSkipped(line[0]) };
}
