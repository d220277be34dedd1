import type { Weight } from "./weight.ts";

/** How likely an edit of a list is to be the answer to a question, from 0 to 1. It orders the question's options. */
export const LIST_EDIT_WEIGHTS = {
  withHeadings: { weight: 1, because: "the headings among the items may be items too" },
  withoutOdd: { weight: 1, because: "items unlike the others may not belong" },
  withLookAlikes: { weight: 0.8, because: "elements like the items may belong" },
  wordedAlike: { weight: 0.8, because: "another list on the page is worded like the examples" },
  earlyEnd: { weight: 0.7, because: "the list may end with one of its boxes" },
} as const satisfies Record<string, Weight>;
