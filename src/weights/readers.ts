import type { ExtractorWeight } from "./weight.ts";

/** How a value is read from its element. */
export const READER_WEIGHTS = {
  // Where the text comes from.
  blockText: { weight: 0.5, risk: "slight", because: "line breaks are read as spaces" },
  ownText: { weight: 4, risk: "low", because: "only the element's own text is read" },
  paragraphs: { weight: 2.5, risk: "low", because: "only the element's paragraphs are read" },
  removedPart: { weight: 1, risk: "slight", because: "parts of the element are left out" },
  withoutStruck: { weight: 1, risk: "slight", because: "struck-out figures are left out" },
  priceWithoutStruck: { weight: -0.5, risk: "none", because: "a struck-out price is left out, should the next page show one" },
  textAfter: { weight: 2, risk: "slight", because: "the value has no element of its own" },
  separatorTrimmed: { weight: -0.5, risk: "none", because: "the sign that separates the facts on a line is left out" },
  labelledLine: { weight: 5, risk: "low", because: "the line that a label opens is read" },
  namedLine: { weight: 3, risk: "low", because: "the line that the field's name opens is read" },
  outerLine: { weight: 7, risk: "medium", because: "the first or last line of a longer text is read" },
  markupRegex: { weight: 8, risk: "medium", because: "it is read from the markup by a regex" },
  copyAttribute: { weight: 4, risk: "low", because: "the attribute only repeats a value, and may stop doing so" },
  unusualAttribute: { weight: 6, risk: "medium", because: "the attribute is not meant to hold a value" },
  eagerImage: { weight: 3, risk: "low", because: "other images on the page load lazily" },

  // What is done to the text.
  respelt: { weight: 1, risk: "slight", because: "the page spells it a little differently" },
  letterCase: { weight: 5, risk: "low", because: "the page spells it in another letter case" },
  cut: { weight: 8, risk: "medium", because: "it is cut from a longer text, whose wording may change" },
  cutPattern: { weight: 1, risk: "slight", because: "the cut relies on the words round the value" },
  cutSurroundings: { weight: 8, risk: "medium", because: "much other text stands round the value" },
  split: { weight: 6, risk: "medium", because: "the items are cut out of one text" },

  // Links.
  resolved: { weight: 0.5, risk: "slight", because: "a relative link is resolved" },
  writtenOrigin: { weight: 1, risk: "slight", because: "the site's address is written into the schema" },
  writtenFolder: { weight: 2, risk: "slight", because: "the example page's folder is written into the schema" },
  backgroundImage: { weight: -4, risk: "none", because: "a background image has no other place than the style attribute" },
  srcsetEnd: { weight: 3, risk: "low", because: "the first or last of several sizes is read" },

  // Numbers and dates.
  numberInText: { weight: 6, risk: "medium", because: "it is the number in a longer text" },
  numberInAttribute: { weight: 10, risk: "high", because: "it is a number inside an attribute" },
  firstNumber: { weight: 6, risk: "medium", because: "the first of several numbers is read" },
  anyUnit: { weight: 8, risk: "medium", because: "the number is read whatever its unit" },
  unusualConvention: { weight: 0.5, risk: "slight", because: "the page's language usually writes numbers another way" },
  date: { weight: 1, risk: "slight", because: "the date is converted" },
  dateInLink: { weight: 12, risk: "high", because: "a date inside an address need not be the one that the page shows" },
  unorderedDate: { weight: 0.5, risk: "slight", because: "the order of day and month is left open" },
} as const satisfies Record<string, ExtractorWeight>;
