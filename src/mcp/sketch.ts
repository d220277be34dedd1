import { regionOf } from "../page/boilerplate.ts";
import { isBlock, normalizeSpace, ownText } from "../dom/text.ts";
import { childElements, descendants, type Element } from "../dom/tree.ts";
import { branchesOf, describe, excerpt, kindOf } from "../workbench/outline.ts";
import { wholeText } from "../workbench/reading.ts";

const VALUE_ATTRIBUTES = ["href", "src", "data-src", "alt", "datetime", "content"];
const FOLDED_LENGTH = 60;
const MAX_INLINE_VALUES = 3;

/** Sections of a page often share a tag and a class, so siblings count as repeats only if their insides and headings agree too. */
function lookOf(element: Element): string {
  const children = childElements(element);
  const inside = children
    .flatMap((child) => [child, ...childElements(child)])
    .filter(isBlock)
    .map(kindOf);
  return [kindOf(element), ...new Set(inside), /^h[1-6]$/.test(element.tag) ? wholeText(element) : ""].join(" ");
}

function label(element: Element): string {
  const values = VALUE_ATTRIBUTES.flatMap((name) => {
    const value = wholeText(element, name);
    return /^($|data:|javascript:|#)/.test(value) ? [] : ` @${name}=${excerpt(value)}`;
  });
  return describe(element) + values.join("");
}

/** Navigation and hidden parts, unless they were asked for or hold the page's content after all. */
function isFolded(element: Element, root: Element): boolean {
  return (
    ![regionOf(root), "content"].includes(regionOf(element)) && !descendants(element).some(({ tag }) => tag === "h1" || tag === "main")
  );
}

/** The first links, images and the like within running text. */
function inlineValues(element: Element): Element[] {
  const valued = descendants(element).filter((each) => label(each) !== describe(each));
  return valued.slice(0, MAX_INLINE_VALUES);
}

/** `wrappers` are the labels of ancestors that hold nothing else, and so share the element's line. */
function* linesOf(element: Element, root: Element, depth = 0, wrappers = ""): Generator<string> {
  const line = (text: string): string => " ".repeat(depth) + wrappers + label(element) + text;
  if (isFolded(element, root)) return yield line(` (${regionOf(element)}, folded): ${wholeText(element).slice(0, FOLDED_LENGTH)}`);
  const { shown, skipped } = branchesOf(element, lookOf);
  const own = normalizeSpace(ownText(element));
  if (own === "" && shown.length === 1) {
    const isTelling = !["div", "span", "tbody"].includes(element.tag) || wrappers === "";
    return yield* linesOf(shown[0]!, root, depth, isTelling ? `${wrappers}${label(element)} ` : wrappers);
  }
  const isRunningText = own !== "" && !shown.some(isBlock);
  yield line(own && `: ${excerpt(isRunningText ? wholeText(element) : own)}`);
  for (const child of isRunningText ? inlineValues(element) : shown) yield* linesOf(child, root, depth + 1);
  if (!isRunningText) for (const note of skipped) yield " ".repeat(depth + 1) + note;
}

/** An outline for a reader who is after values: wrappers share a line, running text is one line, and navigation is folded. */
export function sketch(root: Element): string[] {
  return [...linesOf(root, root)];
}
