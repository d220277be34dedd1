// `--portable` is a filter: every stage offers all that it can, and what ssc-gen would not run the same is turned away here.
import { isPortable } from "../schema/portable.ts";
import type { Op } from "../schema/tree.ts";
import { pathCss, type Path } from "../search/path.ts";
import { isPortableSelector } from "../selector/portable.ts";
import type { InductionContext } from "./task.ts";

export type Dialect = Pick<InductionContext, "portable">;

export function admits(ops: readonly Op[], { portable }: Dialect): boolean {
  return !portable || isPortable(ops);
}

/** Whether selectors that are read in different ways may share a field, which needs `first-of`. */
export function admitsFirstOf({ portable }: Dialect): boolean {
  return !portable;
}

/** Whether a list may leave out the records in which no field has a value. */
export function admitsSkippingEmpty({ portable }: Dialect): boolean {
  return !portable;
}

/** Whether a label may be found by its whole text, with a step to a sibling after it. If not, `:contains` has to do. */
export function admitsSiblingOfMatch({ portable }: Dialect): boolean {
  return !portable;
}

/** A selector that starts at an element. Some of ssc-gen's back ends would let it match that element, and others name its ancestors. */
export function scopedCss(css: string, { portable }: Dialect): string {
  return portable && !css.startsWith(":scope") ? `:scope ${css}` : css;
}

/** The search asks this, so that a selector that will be turned away does not end it early. */
export function admitsPath(path: Path, { portable }: Dialect): boolean {
  return !portable || isPortableSelector(pathCss(path));
}
