import type { ExtractorWeight } from "./weight.ts";

/** Which elements make up a list. A list must be right as a whole, so one missed or extra member already costs much. */
export const LIST_WEIGHTS = {
  // The members.
  missedMember: { weight: 11, risk: "high", because: "it leaves out an element that looks like the examples" },
  missedShare: { weight: 14, risk: "high", because: "it leaves out many elements that look like the examples" },
  extraMember: { weight: 16, risk: "severe", because: "it includes an element that looks unlike the examples" },
  extraShare: { weight: 14, risk: "high", because: "it includes many elements that look unlike the examples" },
  passedMember: { weight: 24, risk: "severe", because: "it includes an element that an example passes over" },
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
} as const satisfies Record<string, ExtractorWeight>;

/** The shares and limits by which lists are judged. A likeness runs from 1 to -1, and a share from 0 to 1. */
export const LIST_THRESHOLDS = {
  /** How much riskier than the safest a list's selector may be. */
  slack: 9,
  /** From this likeness, a sibling between an example's items is one that it skipped. */
  skippedItem: 0.2,
  /** A comment also holds its replies, so it shares only this much of its structure with one that has none. */
  reply: 0.4,
  /** What is left of the certainty of a look-alike in a later box, where an earlier box was passed over. */
  laterBox: 1 / 3,

  /** How much an error on the samples counts, beside one on an example. */
  onSamples: 1 / 2,
  /** Plain items vary much from page to page, so an odd one there says less than an odd record does. */
  oddValueOnSamples: 1 / 8,
  /** A record, or a page of another layout, often lacks a list. */
  emptyRecord: 1 / 4,
  /** A list's items differ among themselves more than one field's values do. */
  unlikeItems: 1 / 3,

  /** From this distance to the examples' pattern, a value is another kind of thing. */
  unlikeValue: 0.8,
  /** How much such a value fills its place in a record. */
  unlikeFill: 0.25,
  /** The fill of a card that has the example's name and nothing else, and of a row under the example's headings. */
  namedCard: 0.7,
  dataRow: 0.9,
  /** The least likeness of an empty slot, which gives no value and so no record. */
  emptySlot: -0.3,
  /** A record with no more than this share of the fields that the others have may be something else. */
  sparse: 0.5,
  /** Another way to divide a page is only worth a look if it gives this many times more records. */
  clearlyMore: 1.2,
} as const;
