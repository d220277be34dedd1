import type { TreeAdapter } from "parse5";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { DraftTypes } from "./adapter.ts";

const MAX_OPEN_ELEMENTS = 512;
const MAX_ELEMENTS = 500_000;
const MAX_ATTRIBUTES = 2_000_000;

/**
 * Makes an adapter refuse a page whose tree outgrows the limits. Size alone is no guard:
 * the parser reopens unclosed formatting tags in every paragraph, so 17 KB can make a million elements.
 */
export function limited(adapter: TreeAdapter<DraftTypes>, name: string, sourceLength: number): TreeAdapter<DraftTypes> {
  const mostElements = Math.min(MAX_ELEMENTS, 1000 + Math.floor(sourceLength / 2));
  const details = { file: name, hint: "Look for tags that are never closed, or split the page." };
  let [open, elements, attributes] = [0, 0, 0];
  return {
    ...adapter,
    createElement(tag, namespace, attrs) {
      attributes += attrs.length;
      if (++elements > mostElements) throw new SelbyError("limit-elements", `${name} makes more than ${mostElements} elements`, details);
      if (attributes > MAX_ATTRIBUTES) {
        throw new SelbyError("limit-attributes", `${name} makes more than ${MAX_ATTRIBUTES} attributes`, details);
      }
      return adapter.createElement(tag, namespace, attrs);
    },
    onItemPush() {
      if (++open > MAX_OPEN_ELEMENTS) {
        throw new SelbyError("limit-depth", `${name} nests elements more than ${MAX_OPEN_ELEMENTS} deep`, details);
      }
    },
    onItemPop() {
      open--;
    },
  };
}
