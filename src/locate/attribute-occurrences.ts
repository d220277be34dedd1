import { squash } from "../dom/fold.ts";
import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { elementsWithin, MAX_PARTS, type Occurrence } from "./text-occurrences.ts";

const MAX_ATTRIBUTE_LENGTH = 4000;

const squashedAttributes = memo((page: Page) =>
  page.elements.map(({ attrs }) => attrs.map(({ value }) => (value.length > MAX_ATTRIBUTE_LENGTH ? "" : squash(value)))),
);

/** The attributes in a scope that a test accepts, as the whole value or as a part. */
export function attributeOccurrences(
  scope: Element,
  test: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined,
): Occurrence[] {
  const squashed = squashedAttributes(scope.page);
  const occurrences: Occurrence[] = [];
  let parts = 0;
  for (const element of elementsWithin(scope)) {
    element.attrs.forEach(({ name, value }, at) => {
      const fit = test(squashed[element.index]![at]!, value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS)) {
        occurrences.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
      }
    });
  }
  return occurrences;
}
