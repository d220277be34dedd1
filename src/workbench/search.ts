import { attribute } from "../dom/tree.ts";
import type { Hit } from "../locate/find.ts";
import { describe, surroundings } from "./outline.ts";
import type { Pointing } from "./reading.ts";

/** A hit of a search, as something to mark. */
export function pointingAt({ element, attribute: name }: Hit): Pointing {
  return { element, attribute: name };
}

/** Where a hit stands, in words that tell it from the others. */
export function whereIs({ element, attribute: name }: Hit): string {
  const property = ["property", "name", "itemprop"].map((key) => attribute(element, key)).find(Boolean);
  const own = element.tag === "meta" && property ? `meta ${property}` : `${surroundings(element)} ${describe(element)}`.trim();
  return name === undefined ? own : `${own} @${name}`;
}
