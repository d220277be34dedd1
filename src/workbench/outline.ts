import { isSilent } from "../dom/text.ts";
import { ancestors, attribute, childElements, classNames, type Element } from "../dom/tree.ts";
import { wholeText } from "./reading.ts";

const MAX_ALIKE = 2;
const MAX_TEXT = 160;

/** An element as a selector would name it. */
export function describe(element: Element): string {
  const id = attribute(element, "id");
  if (id) return `${element.tag}#${id}`;
  return [element.tag, ...classNames(element).slice(0, 2)].join(".");
}

export function excerpt(text: string): string {
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

/** Where an element stands: its nearest ancestors that have a name, else its parent. */
export function surroundings(element: Element): string {
  const above = ancestors(element);
  const named = above.filter((ancestor) => describe(ancestor) !== ancestor.tag).slice(0, 2);
  return (named.length > 0 ? named : above.slice(0, 1)).reverse().map(describe).join(" ");
}

function isWorthShowing(element: Element): boolean {
  if (isSilent(element) || element.tag === "svg") return false;
  return element.tag === "img" || wholeText(element) !== "" || childElements(element).some(isWorthShowing);
}

export function kindOf(element: Element): string {
  return [element.tag, ...classNames(element).slice(0, 1)].join(".");
}

/** The children that an outline shows: none that is empty, and the first two of those that look alike. Notes count the rest. */
export function branchesOf(element: Element, lookOf: (child: Element) => string = kindOf): { shown: Element[]; skipped: string[] } {
  const seen = new Map<string, number>();
  const skipped = new Map<string, number>();
  const count = (counts: Map<string, number>, key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;
  const shown: Element[] = [];
  for (const child of childElements(element).filter(isWorthShowing)) {
    // Cells look alike, but each is another column.
    if (element.tag === "tr" || count(seen, lookOf(child)) <= MAX_ALIKE) shown.push(child);
    else count(skipped, kindOf(child));
  }
  return { shown, skipped: [...skipped].map(([kind, more]) => `… ${more} more ${kind}`) };
}
