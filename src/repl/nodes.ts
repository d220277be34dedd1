import { isSilent } from "../dom/text.ts";
import { ancestors, attribute, childElements, classNames, type Element } from "../dom/tree.ts";
import type { Cell } from "../io/terminal.ts";
import { wholeText } from "../workbench/reading.ts";

/** A node that has a number at the prompt. */
export interface Listed {
  readonly element: Element;
  readonly attribute?: string;
  /** The field that it is a match of. */
  readonly field?: string;
}

const MAX_TEXT = 160;

/** An element as a selector would name it. */
export function describe(element: Element): string {
  const id = attribute(element, "id");
  return element.tag + (id ? `#${id}` : classNames(element).slice(0, 2).map((name) => `.${name}`).join(""));
}

export function excerpt(text: string): string {
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

export function nodeCells({ element, attribute: name }: Listed, text: string = wholeText(element, name), indent = 0): Cell[] {
  return [{ text: "  ".repeat(indent) + describe(element) + (name === undefined ? "" : ` @${name}`), style: "cyan" }, excerpt(text)];
}

/** Where an element stands: its nearest ancestors that have a name, else its parent. */
export function surroundings(element: Element): string {
  const above = ancestors(element);
  const named = above.filter((ancestor) => describe(ancestor) !== ancestor.tag).slice(0, 2);
  return (named.length > 0 ? named : above.slice(0, 1)).reverse().map(describe).join(" ");
}

export type OutlineLine = { readonly depth: number } & ({ readonly element: Element } | { readonly skipped: string });

const MAX_ALIKE = 2;

function isWorthShowing(element: Element): boolean {
  return !isSilent(element) && (element.tag === "img" || wholeText(element) !== "");
}

/** The tree below an element, without what is empty. Of siblings that look alike it shows the first two. */
export function* outline(element: Element, depth = 0): Generator<OutlineLine> {
  yield { depth, element };
  const seen = new Map<string, number>();
  // Cells look alike, but each is another column.
  const limit = element.tag === "tr" ? Infinity : MAX_ALIKE;
  for (const child of childElements(element).filter(isWorthShowing)) {
    const kind = [child.tag, ...classNames(child).slice(0, 1)].join(".");
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    if (seen.get(kind)! <= limit) yield* outline(child, depth + 1);
  }
  for (const [kind, count] of seen) if (count > limit) yield { depth: depth + 1, skipped: `… ${count - limit} more ${kind}` };
}
