import type { Weight } from "./weight.ts";

/** What is added to the cost of a whole rule, where one rule is chosen among several. */
export const RULE_WEIGHTS = {
  furtherLayout: { weight: 4, because: "one selector for all of a site's layouts is more likely to hold than one for each" },
  failure: { weight: 100, because: "a choice of records that explains every field beats any other, whatever its selectors" },
} as const satisfies Record<string, Weight>;

/** What is added to a candidate's cost when it is to stand in for a better one. Lower is better. */
export const FALLBACK_WEIGHTS = {
  sameTheme: { weight: 6, because: "a redesign changes all the class names at once, so a second class adds little" },
  partOfWord: { weight: 4, because: "a whole word of a class is more likely to last than its ending" },
} as const satisfies Record<string, Weight>;

/** How likely an edit of a list is to be the answer to a question, from 0 to 1. It orders the question's options. */
export const LIST_EDIT_WEIGHTS = {
  withHeadings: { weight: 1, because: "the headings among the items may be items too" },
  withoutOdd: { weight: 1, because: "items unlike the others may not belong" },
  withLookAlikes: { weight: 0.8, because: "elements like the items may belong" },
  wordedAlike: { weight: 0.8, because: "another list on the page is worded like the examples" },
  earlyEnd: { weight: 0.7, because: "the list may end with one of its boxes" },
} as const satisfies Record<string, Weight>;

/** The share of a search's usual budget that is spent on checking that one of a question's options can be learnt. */
export const OPTION_EFFORT = 0.25;
