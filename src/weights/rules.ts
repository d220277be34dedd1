import type { Weight } from "./weight.ts";

/** What is added to the cost of a whole rule, where one rule is chosen among several. */
export const RULE_WEIGHTS = {
  furtherLayout: { weight: 4, because: "one selector for all of a site's layouts is more likely to hold than one for each" },
  failure: { weight: 100, because: "a choice of records that explains every field beats any other, whatever its selectors" },
} as const satisfies Record<string, Weight>;
