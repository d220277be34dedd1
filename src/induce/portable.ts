// `--portable` is a filter: every stage offers all that it can, and what ssc-gen would not run the same is turned away here.
import { isPortable } from "../schema/portable.ts";
import type { Op } from "../schema/tree.ts";
import { pathCss, type Path } from "../search/path.ts";
import { isPortableSelector } from "../selector/portable.ts";
import type { InductionContext } from "./rule.ts";

type Dialect = Pick<InductionContext, "portable">;

export function admits(ops: readonly Op[], { portable }: Dialect): boolean {
  return !portable || isPortable(ops);
}

/** The search asks this, so that a selector that will be turned away does not end it early. */
export function admitsPath(path: Path, { portable }: Dialect): boolean {
  return !portable || isPortableSelector(pathCss(path));
}
