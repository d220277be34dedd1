import { attribute, contains, type Element } from "../dom/tree.ts";
import { embeddedOutline, type OutlineEntry } from "../locate/embedded/outline.ts";
import type { Hit } from "../locate/find.ts";
import { describe, surroundings } from "./outline.ts";
import type { Pointing } from "./reading.ts";

/** A hit of a search, as something to mark. */
export function pointingAt({ element, attribute: name, value, embedded }: Hit): Pointing {
  return embedded ? { element, value } : { element, attribute: name };
}

/** Where a hit stands, in words that tell it from the others. */
export function whereIs({ element, attribute: name, embedded }: Hit): string {
  const property = ["property", "name", "itemprop"].map((key) => attribute(element, key)).find(Boolean);
  const own = element.tag === "meta" && property ? `meta ${property}` : `${surroundings(element)} ${describe(element)}`.trim();
  if (embedded) return `${own} (${embedded.path ?? embedded.kind})`;
  return name === undefined ? own : `${own} @${name}`;
}

/** What an element, or the whole page, holds outside its tree, for the end of an outline. */
export function embeddedBelow(root: Element): OutlineEntry[] {
  return embeddedOutline(root.page).filter(({ element }) => root.tag === "body" || contains(root, element));
}
