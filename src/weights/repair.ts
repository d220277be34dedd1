import type { Weight } from "./weight.ts";

export interface MatchWeight extends Weight {
  /** Its weight for a list of values, where that is another. */
  readonly inList?: number;
  /** Whether it says which field a value is. Tags, lengths and positions fit many values, and are never enough alone. */
  readonly identifies?: true;
  /** Whether a field must never read such a value, however much else speaks for it. */
  readonly excludes?: true;
  /** Whether a few such items among the others are no part of a list. */
  readonly intrudes?: true;
}

/** What counts against a value on a new page if no old value of the field was so. */
export const TRAIT_WEIGHTS = {
  struck: { weight: -7, excludes: true, because: "it is a struck-out price, and the old value was not" },
  notStruck: { weight: -7, because: "the old value was a struck-out price, and it is not" },
  otherAmount: { weight: -7, excludes: true, because: "it is an instalment, a saving or a fee, and the old value was not" },
  caption: { weight: -8, intrudes: true, because: "it is a picture's caption, and the old value was not" },
  teaser: { weight: -7, because: "it stands in a link to another page, and the old value did not" },
  scattered: { weight: -6, because: "its items stand far apart, as in teasers, and the old ones stood together" },
  boilerplate: { weight: -4, intrudes: true, because: "it stands outside the page's content" },
  hidden: { weight: -2, because: "it is hidden" },
  heading: { weight: -1, inList: -5, intrudes: true, because: "it is a heading, and the old value was not" },
  linked: { weight: -0.8, inList: -2, because: "it is a link, and the old value was not" },
  notLinked: { weight: -0.8, inList: -2, because: "the old value was a link, and it is not" },
} as const satisfies Record<string, MatchWeight>;

/** What speaks for a value on a new page being an old field, and with a negative weight against it. Higher is better. */
export const MATCH_WEIGHTS = {
  oldValue: { weight: 9, identifies: true, because: "this was its value on the old pages" },
  samePlace: { weight: 5, identifies: true, because: "an element with the same tag and class held the value on the old page" },
  sameBarePlace: { weight: 1.5, identifies: true, because: "the same tags held the value on the old page" },
  sameSlot: { weight: 4, identifies: true, because: "its record's elements nest as before, and this one held the old value" },
  sameLabel: { weight: 6, inList: 3.3, identifies: true, because: "it has the same label or heading" },
  sameRole: { weight: 4, identifies: true, because: "it looks like the same kind of field as before, such as a title or a price" },
  named: { weight: 4, identifies: true, because: "its class, attribute or label resembles the field's name" },
  sameWords: { weight: 3, identifies: true, because: "its class or attribute names share words with the old element's" },
  headline: { weight: 3, identifies: true, because: "it is the headline of its page or record, as the old value was" },
  samePattern: { weight: 3, identifies: true, because: "its value is written like the old ones" },
  largest: { weight: 4, identifies: true, because: "it is the page's largest list, as the old one was" },
  sameTag: { weight: 1.5, inList: 2.4, because: "it has the same HTML tag as the old element" },
  sameLength: { weight: 2, because: "its value is about as long as the old ones" },
  near: { weight: 1.5, because: "it comes about as early in its record, or as close to the page's headline, as the old value did" },
  confirmed: { weight: 2, because: "other elements that could be the field hold the same value" },

  ...TRAIT_WEIGHTS,
  otherPlace: { weight: -7, because: "an element with the same tag and class held something else on the old page" },
  otherText: { weight: -4, because: "this text was something else on the old page" },
  otherLabel: { weight: -7, because: "it has another label" },
  renamedColumn: { weight: -2.1, because: "its column has another heading, and no column has the old one" },
  otherShape: { weight: -7, because: "its value is of another type" },
  otherCount: { weight: -6, because: "it has far more or far fewer items" },
  part: { weight: -2, because: "it is only a part of a longer list" },
  joined: { weight: -6, because: "it joins several lists, and the old field kept to one" },
  constant: { weight: -5, because: "it is the same everywhere, and the old values were not" },
  absent: { weight: -4, because: "it is missing more often than the old value was" },
  taken: { weight: -6, because: "another field reads it, or a part of it" },
} as const satisfies Record<string, MatchWeight>;

/** What speaks for a repeat on a new page being an old list's records. */
export const LIST_MATCH_WEIGHTS = {
  fieldsFound: { weight: 14, because: "its fields were found in these records" },
  mainList: { weight: 3, because: "they are the page's main list, as the old records were" },
  doublings: { weight: 0.5, because: "there are many of them" },
} as const satisfies Record<string, Weight>;

/** What repair adds to the inducer's cost of a selector. Lower is better. */
export const SELECTOR_COSTS = {
  misreadsOldPages: { weight: 5, because: "it reads something else on the old pages, so the old selector has to go first" },
  strays: { weight: 40, because: "on some new pages it reads something else" },
} as const satisfies Record<string, Weight>;

/** The scores at which repair acts. A refusal is better than a wrong mend. */
export const MATCH_THRESHOLDS = {
  /** What the features that identify a field must come to. */
  identified: 2.5,
  /** From this score on, a value confirms others with the same text. */
  likely: 3,
  value: 6,
  /** A list must be right as a whole. */
  list: 7.5,
  /** How far the best match must be ahead of any that reads something else. */
  margin: 2,
  /** Below this score or this margin, a mend is made, but named as a doubt. */
  sure: 7,
  sureMargin: 4,
  /** A field that scores this much in some records is surely found. More must not make up for the lack of others. */
  certain: 14,
  recordsMargin: 1.5,
  /** How much better a match must be than what a field reads now, if it still reads something. */
  move: 5,
  /** A field that still reads something is broken if that scores little, and has one feature that counts this much against it. */
  objection: -6,
} as const;

/** The shares, from 0 to 1, at which repair acts. */
export const REPAIR_SHARES = {
  /** A page of the same design keeps so many of an old page's class names. */
  sameDesign: 0.6,
  /** Two pages of one site share so many of their links' texts. */
  sameSite: 0.1,
  /** A page shows a symptom when so many of its records do. */
  symptom: 0.6,
  /** A value at this distance from the old values' pattern is another kind of thing. */
  otherKind: 0.8,
  /** Records that keep fewer of their values may be other elements than before. */
  hollow: 0.6,
  /** What is left of a name's weight with each box round a value. A list's name stands on its box, and a single value's on itself. */
  boxOfValue: 0.6,
  boxOfList: 0.9,
  /** A list with so much of the text of the page's largest counts as the largest. */
  largest: 0.67,
  /** A column must have so many of the values that the old field had. */
  fill: 0.4,
  /** A list whose items have less of the text from its first to its last is spread over other things. */
  scattered: 0.1,
  /** An item that is this much shorter than the median one is a stub. */
  stub: 0.2,
  /** A selector may read other things than the match in so many of the scopes. */
  strays: 0.25,
  /** A list that shows so many of the old records again is the old list, however few of its fields are found. */
  sameRecords: 0.8,
  /** How nearly a selector must give as many records as were found. */
  records: 0.9,
} as const;

/** How much of a match's feature there is, from the measures that it is made of. */
export const MATCH_AMOUNTS = {
  /** A short text equals an old one by chance more often than a long one. */
  sameText: { least: 0.3, fullLength: 10 },
  /** Any two texts of one site share some words. */
  reworded: { byChance: 0.45, gain: 1.6 },
  /** The part of a name's worth that depends on its having no other words. */
  purity: 0.25,
  /** The names of the element itself, and those of the boxes round it too. */
  sameNames: { own: 0.8, all: 0.6 },
  /** Lists differ in size from page to page, so any number of items gets this much. */
  anyCount: 0.4,
  /** A text with a pattern of the old ones, such as a date's, is less odd than its shape says. */
  oldPattern: 0.5,
} as const;
