import { serialize, serializeOuter } from "parse5";
import { createAdapter, type Draft } from "./adapter.ts";
import { isStandIn, type Element } from "./tree.ts";

const treeAdapter = createAdapter();

export function innerHtml(element: Element): string {
  return serialize(element as Draft, { treeAdapter });
}

export function outerHtml(element: Element): string {
  return isStandIn(element) ? innerHtml(element) : serializeOuter(element as Draft, { treeAdapter });
}
