import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { allOps, type Schema } from "./tree.ts";
import { releasedNumberWarnings } from "./values/released-number.ts";

/** The regexes with which selby 0.1 took the last and the first image of a `srcset`, and the size that each mostly meant. */
const RELEASED_PATTERNS = new Map([
  [String.raw`(\S+)\s+[\d.]+[wx]$`, "largest"],
  [String.raw`^(\S+?),?(?:\s|$)`, "smallest"],
]);

function srcsetWarnings({ structs }: Schema): Diagnostic[] {
  return allOps(structs.flatMap(({ fields }) => fields.flatMap(({ ops }) => ops))).flatMap(({ name, args, span }) => {
    const size = name === "re" ? RELEASED_PATTERNS.get(String(args[0])) : undefined;
    const message = "this regex, which selby 0.1 wrote, misreads a srcset whose images are in another order or have no space between them";
    return size ? warning("srcset-pattern-outdated", message, { ...span, hint: `Put srcset ${size} in its place.` }) : [];
  });
}

/** A warning for each regex that selby 0.1 wrote, and that is known to misread. */
export function outdatedPatternWarnings(schema: Schema): Diagnostic[] {
  return [...releasedNumberWarnings(schema), ...srcsetWarnings(schema)];
}
