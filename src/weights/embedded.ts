import type { ExtractorWeight } from "./weight.ts";

/** Data that a page embeds. */
export const EMBEDDED_WEIGHTS = {
  linkedData: { weight: 5, risk: "low", because: "JSON-LD is written for crawlers, so restyling leaves it alone" },
  scriptData: { weight: 10, risk: "high", because: "a script's own data changes with the site's code" },
  scriptSyntax: { weight: 1, risk: "slight", because: "the script is read as JavaScript, which is slower than JSON" },
  madeName: { weight: 5, risk: "medium", because: "a minifier may give the variable another name" },
  sourceText: { weight: 20, risk: "high", because: "it is cut from a comment or from code, whose wording may change" },
  hiddenMarkup: { weight: 3, risk: "low", because: "it stands in markup that the page does not show" },

  // The path.
  jsonKey: { weight: 0.5, risk: "slight", because: "each key is one more thing to change" },
  innerSubject: { weight: 1, risk: "slight", because: "it is read from an object inside another" },
  supportingThing: { weight: 3, risk: "low", because: "it takes the first object of a type that pages often have several of" },
  anywhere: { weight: 2, risk: "slight", because: "it takes the key wherever it stands" },
  looseKey: { weight: 1.5, risk: "slight", because: "a short path may also fit other data" },
  jsonLabel: { weight: 1, risk: "slight", because: "it goes by a label that is not the field's name" },
  firstOfSeveral: { weight: 4, risk: "medium", because: "it takes the first of several values that are alike" },

  // What the other records and pages have on that path.
  constantKey: { weight: 12, risk: "high", because: "it is the same everywhere, so it may match the examples by chance" },
  lossyCopy: { weight: 10, risk: "high", because: "elsewhere it is a copy of the value that is cut short or rounded" },
  minorUnits: { weight: 3, risk: "low", because: "it is taken to be in hundredths" },
  otherFlag: { weight: 6, risk: "medium", because: "the flag is read from a value with another name than the field's" },

  // Lists.
  listedIds: { weight: -4, risk: "none", because: "it takes the records that the page lists by id, in that order" },
  joinedLists: { weight: 7, risk: "medium", because: "it joins lists that may be about different things" },
  parallelArrays: { weight: 0.5, risk: "slight", because: "its columns are separate arrays, which pair up by position" },
  laterRecords: { weight: 2, risk: "slight", because: "the examples are not its first records" },
  moreRecords: { weight: -1.5, risk: "none", because: "it gives more records, where a shorter list may be a teaser of this one" },
  repeatedRecords: { weight: 12, risk: "high", because: "it gives some records more than once" },

  // Images.
  otherSize: { weight: 0.5, risk: "none", because: "people mostly want the largest of an image's sizes" },
} as const satisfies Record<string, ExtractorWeight>;

/** Once a list holds all the examples, one that costs this much more is not looked into. */
export const LIST_MARGIN = 6;
