import { op, type Op } from "../../schema/tree.ts";
import { numberPattern } from "../../schema/values/number-pattern.ts";
import type { NumberOptions } from "../../schema/values/number.ts";
import { refuse } from "./nodes.ts";

/** What takes the place of an operation that scrape-kdl lacks, and how the result differs. */
export interface StandIn {
  readonly ops: readonly Op[];
  readonly difference?: string;
}

const NORMALIZE = op("normalize-space");
/** Struck prices go, and raised figures are set apart, so that 24 and a raised 97 fail and are not read as 2497. */
const FIGURES_FROM_MARKUP = [
  op("raw", "inner"),
  op("re-sub", "(?s)<(?:del|s|strike)(?: [^>]*)?>.*?</(?:del|s|strike)>", ""),
  op("re-sub", String.raw`(\d)\s*(?:<[^>]*>\s*)+(\d)`, String.raw`\1; \2`),
  op("re-sub", "<[^>]*>", ""),
  op("repl", "&nbsp;", " "),
  NORMALIZE,
];

export function standInFor(step: Op): StandIn | undefined {
  if (step.name === "to-number") {
    const pattern =
      numberPattern((step.props ?? {}) as NumberOptions, true) ??
      refuse("scrape-kdl reads a number only where it stands alone, in figures");

    return {
      ops: [NORMALIZE, ...pattern],
      difference: "regexes take the place of to-number, and give null for rarer spellings such as 1.2k and 99¢",
    };
  }
  if (step.name === "text" && step.args[0] === "figures") return { ops: FIGURES_FROM_MARKUP };
  if (step.name === "image-url") {
    return { ops: [op("attr", "src"), op("trim")], difference: "src is read, which is a placeholder where an image loads lazily" };
  }
  if (step.name === "text" && step.args[0] === "clean") {
    return { ops: [op("text", "block"), NORMALIZE], difference: "the whole text is read, with any struck price, badge or footnote mark" };
  }
  return undefined;
}
