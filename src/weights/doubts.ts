// The weights in this file are fitted by bench/confidence.ts. They add up to the log-odds that a field is not right on a page.
import type { Weight } from "./weight.ts";

/** Signs of a wrong value on a page that selby has seen. Each reason is worded as the reason for a question. */
export const DOUBT_WEIGHTS = {
  always: { weight: -5.1, because: "Only one page shows what this field should be." },
  empty: { weight: 5.2, because: "Nothing is found here, though every example has a value." },
  otherValue: { weight: 3.6, because: "Other selectors that fit the examples read something else here." },
  anyOtherValue: { weight: 1.7, because: "Another selector that fits the examples reads something else here." },
  otherCount: { weight: 0.2, because: "Other selectors that fit the examples find more or fewer items here." },
  gaps: { weight: 1.4, because: "Some records have no value, though every example has one." },
  filledGaps: { weight: 3.9, because: "Another selector finds a value where this one finds none." },
  otherPattern: { weight: 0.3, because: "A value is not written as the examples are." },
  moreText: { weight: 0.9, because: "A value has more text after the part that looks like the examples." },
  otherMarkup: { weight: 0.6, because: "The value has different markup from the examples." },
  newParts: { weight: 2, because: "Here the value's element contains markup that it did not have in the examples." },
  severalMatches: { weight: 2.4, because: "The selector matches several values here, and only one in the examples." },
  fallback: { weight: 1.6, because: "The first selector finds nothing here, so a fallback is used." },
  lookAlikes: { weight: 0.9, because: "Items that look like the others are left out." },
  longerList: { weight: 0.6, because: "A longer list may start with the same items." },
  moreBoxes: { weight: 0, because: "The items are in more separate groups than on the example's page." },
  oddItems: { weight: 1.5, because: "Some items do not look like the others." },
  headings: { weight: 1.6, because: "Some of the items look like headings." },
  valueList: { weight: 1.3, because: "The examples do not show where this list ends." },
  risky: { weight: 0.8, because: "The field has no reliable class, id or label to select it by." },
} as const satisfies Record<string, Weight>;

/** Signs that a field will be wrong on a page that selby has not seen. */
export const PRIOR_WEIGHTS = {
  always: { weight: -3.6, because: "Pages of one site differ in ways that an example cannot show." },
  valueList: { weight: 1.8, because: "The examples do not show where this list ends." },
  risky: { weight: 1.7, because: "The field has no reliable class, id or label to select it by." },
  otherElement: { weight: 0.3, because: "The example's value appears in several places, which may differ on other pages." },
} as const satisfies Record<string, Weight>;
