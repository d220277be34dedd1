import { regionOf } from "../dom/prominence.ts";
import { isBlock, normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, childElements, descendants, type Element } from "../dom/tree.ts";
import { branchesOf, describe, excerpt, kindOf } from "../workbench/outline.ts";
import { wholeText } from "../workbench/reading.ts";

const VALUE_ATTRIBUTES = ["href", "src", "data-src", "alt", "datetime", "content"];
const FOLDED_LENGTH = 60;
const MAX_INLINE_LINKS = 3;

/** Sections of a page often share a tag and a class, so siblings count as repeats only if their insides and headings agree too. */
function lookOf(element: Element): string {
  const children = childElements(element);
  const inside = children.flatMap((child) => [child, ...childElements(child)]).filter(isBlock).map(kindOf);
  return [kindOf(element), ...new Set(inside), /^h[1-6]$/.test(element.tag) ? wholeText(element) : ""].join(" ");
}

function label(element: Element): string {
  const values = VALUE_ATTRIBUTES.flatMap((name) => {
    const value = wholeText(element, name);
    return value === "" || value.startsWith("data:") ? [] : ` @${name}=${excerpt(value)}`;
  });
  return describe(element) + values.join("");
}

function holdsHeadline(element: Element): boolean {
  return descendants(element).some(({ tag }) => tag === "h1" || tag === "main");
}

function* linesOf(element: Element, depth: number, root: Element): Generator<string> {
  const line = (text: string): string => " ".repeat(depth) + label(element) + text;
  const region = regionOf(element);
  if (region !== regionOf(root) && region !== "content" && !holdsHeadline(element)) {
    return yield line(` (${region}, folded): ${wholeText(element).slice(0, FOLDED_LENGTH)}`);
  }
  const { shown, skipped } = branchesOf(element, lookOf);
  const own = normalizeSpace(ownText(element));
  if (own !== "" && !shown.some(isBlock)) {
    yield line(`: ${excerpt(wholeText(element))}`);
    const links = descendants(element).filter((inner) => attribute(inner, "href") !== undefined);
    for (const link of links.slice(0, MAX_INLINE_LINKS)) yield* linesOf(link, depth + 1, root);
    return;
  }
  const isWrapper = element !== root && own === "" && shown.length === 1 && label(element) === describe(element) && !/^(h[1-6]|li|t[rdh]|d[td])$/.test(element.tag);
  if (isWrapper) return yield* linesOf(shown[0]!, depth, root);
  yield line(own && `: ${excerpt(own)}`);
  for (const child of shown) yield* linesOf(child, depth + 1, root);
  for (const note of skipped) yield " ".repeat(depth + 1) + note;
}

/** An outline for a reader who is after values: wrappers are passed over, running text is one line, and navigation is folded. */
export function sketch(root: Element): string[] {
  return [...linesOf(root, 0, root)];
}
