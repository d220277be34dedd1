import { squash } from "../../dom/fold.ts";
import { memo, memoByText } from "../../dom/memo.ts";
import { elementsWithin, type Element, type Page } from "../../dom/tree.ts";
import { MAX_PARTS, type Occurrence } from "./text.ts";

const MAX_ATTRIBUTE_LENGTH = 4000;

/** Most values, such as the names of classes, come many times. */
const squashedValue = memoByText(squash);

const squashedAttributes = memo((page: Page) =>
  page.elements.map(({ attrs }) => attrs.map(({ value }) => (value.length > MAX_ATTRIBUTE_LENGTH ? "" : squashedValue(value)))),
);

const allAttributes = memo((page: Page) => [...new Set(squashedAttributes(page).flat())].join(" "));

/** Whether a squashed text may stand in an attribute within a scope. For a whole page, one search of a string tells. */
export function mayBeInAttribute(scope: Element, squashed: string): boolean {
  return scope.parent !== undefined || allAttributes(scope.page).includes(squashed);
}

/** The attributes in a scope that a test accepts, as the whole value or as a part. */
export function attributeOccurrences(
  scope: Element,
  test: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined,
): Occurrence[] {
  const squashed = squashedAttributes(scope.page);
  const occurrences: Occurrence[] = [];
  let parts = 0;
  for (const element of elementsWithin(scope)) {
    let at = 0;
    for (const { name, value } of element.attrs) {
      const fit = test(squashed[element.index]?.[at++] ?? "", value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS)) {
        occurrences.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
      }
    }
  }
  return occurrences;
}
