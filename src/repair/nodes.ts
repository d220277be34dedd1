import { sizeOf } from "../discover/content.ts";
import { isStruck } from "../page/boilerplate.ts";
import { ancestors, childElements, type Element } from "../dom/tree.ts";

/** Whether two elements, or runs of siblings, have an element in common. */
export function overlaps(one: Element, other: Element): boolean {
  return one.index < other.end && other.index < one.end;
}

/** Whether an element is struck out, or lies in one that is, within a scope. */
export function isStruckIn(scope: Element, element: Element): boolean {
  return [element, ...ancestors(element)].some((holder) => holder.index > scope.index && isStruck(holder));
}

/** The deepest element that holds all the text of another. */
export function innermost(element: Element): Element {
  const inner = childElements(element).find((child) => sizeOf(child) > 0 && sizeOf(child) === sizeOf(element));
  return inner ? innermost(inner) : element;
}
