import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { kindOf, signatureOf } from "../../page/similarity.ts";
import { LIKELY_ALIKE } from "../../weights/similarity.ts";
import { inside, withTag } from "../../search/match.ts";

/** How surely an element belongs to the same list as one that does, from 1 to -1. Results up to `floor` need not be exact. */
export type Likeness = (element: Element, model: Element, floor?: number) => number;

/** Whether the same tags lead from the root to each of two elements. */
export function haveSamePath(one: Element | undefined, other: Element | undefined): boolean {
  return one === other || (one?.tag === other?.tag && haveSamePath(one?.parent, other?.parent));
}

/** Most elements of a page share neither a path nor a name with the model, and this is quick to see. */
function mayResemble(element: Element, model: Element): boolean {
  const names = signatureOf(model);
  return haveSamePath(element, model) || kindOf(element) === kindOf(model) || signatureOf(element).some((name) => names.includes(name));
}

/** The elements of a scope that could be in one list with a model, each with its likeness. */
export const lookAlikes = memo((likeness: Likeness) =>
  memo((model: Element) =>
    memo((scope: Element): ReadonlyMap<Element, number> => {
      const resembling = inside(withTag(model.page, model.tag), scope).filter((element) => mayResemble(element, model));
      return new Map(resembling.map((element) => [element, likeness(element, model, 0)] as const).filter(([, amount]) => amount > 0));
    }),
  ),
);

/** Those look-alikes that probably are in the model's list. */
export function likelyAlike(likeness: Likeness, model: Element, scope: Element): Element[] {
  return [...lookAlikes(likeness)(model)(scope)].flatMap(([element, amount]) => (amount >= LIKELY_ALIKE ? element : []));
}
