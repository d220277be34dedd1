import type { ExtractorWeight } from "./weight.ts";

/** Which elements make up a list. A list must be right as a whole, so one missed or extra member already costs much. */
export const LIST_WEIGHTS = {
  // The members.
  missedMember: { weight: 11, risk: "high", because: "it leaves out an element that looks like the examples" },
  missedShare: { weight: 14, risk: "high", because: "it leaves out many elements that look like the examples" },
  extraMember: { weight: 16, risk: "severe", because: "it includes an element that looks unlike the examples" },
  extraShare: { weight: 14, risk: "high", because: "it includes many elements that look unlike the examples" },
  shorter: { weight: 6, risk: "medium", because: "a longer list starts in the same way" },
  hiddenCopy: { weight: 8, risk: "medium", because: "the page also shows a list that starts in the same way" },
  unreadableItems: { weight: 30, risk: "severe", because: "some items cannot be read" },

  otherColumns: { weight: 20, risk: "severe", because: "it includes other columns besides the marked one" },

  // The selector.
  underHeading: { weight: 3, risk: "low", because: "what follows a heading may be only the first part of the list" },
  ignoresName: { weight: 3, risk: "low", because: "the items have a class that other elements with their tag lack" },
  wideAnchor: { weight: 4, risk: "low", because: "the container that it starts from holds much more than the list" },
  namedSection: { weight: 0, risk: "none", because: "it stays under the heading that has the field's name" },
  anyColumn: { weight: 1, risk: "none", because: "it ignores the column's heading, and so would also read a title or pager row" },
  union: { weight: 7, risk: "medium", because: "the items come in more than one kind of markup" },

  // The element that is taken for an item or a record.
  inlineItem: { weight: 4, risk: "low", because: "an item's inline wrapper often covers only part of it" },
  containerItem: { weight: 6, risk: "medium", because: "it looks like the list itself, with one item in it" },
  innerRecord: { weight: 1, risk: "slight", because: "an outer element may also hold fields that the examples lack" },
  mixedTags: { weight: 3, risk: "low", because: "the example records have different tags" },
  siblingRecords: { weight: 6, risk: "medium", because: "a record has no element of its own, and ends where the next begins" },
  inheritingRecords: { weight: 6, risk: "medium", because: "some values stand outside the records" },
  builtRows: { weight: 6, risk: "medium", because: "the records are columns, groups of cells or lines, and are first made into rows" },
  filteredRecords: { weight: 4, risk: "low", because: "it tells totals and repeated headings from the records by their words" },

  // One way to divide a page into records, against the others.
  fewerRecords: {
    weight: 9,
    risk: "medium",
    because: "another way to split the page fits the examples too, and gives twice as many records",
  },
  mergedRecords: { weight: 30, risk: "severe", because: "some of its records hold several entries, of which it reads only the first" },
} as const satisfies Record<string, ExtractorWeight>;
