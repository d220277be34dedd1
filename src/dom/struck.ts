import { memoByText } from "./memo.ts";
import { attribute, classNames, type Element } from "./tree.ts";

const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_CLASS =
  /line-?through|strike|(?:^|[-_])(?:was|old|compare-at|struck|crossed|cross-?out)(?:$|[-_])|(?:was|[oO]ld)Price|(?:previous|former|before)[-_]?price|price[-_]*(?:previous|former|before|compare)|compare[-_]?price/;

const isStruckClass = memoByText((name) => STRUCK_CLASS.test(name));

/** Whether the element itself is marked as a value that no longer holds, such as the price before a sale. */
export function isStruck(element: Element): boolean {
  return (
    STRUCK_TAGS.has(element.tag) ||
    classNames(element).some(isStruckClass) ||
    /line-through/i.test(attribute(element, "style") ?? "") ||
    element.attrs.some(({ name, value }) => value === "true" && name.includes("strike"))
  );
}
