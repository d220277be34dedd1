import type { ExtractorWeight } from "./weight.ts";

/** Which of a value's occurrences is read, and what the unlabelled pages and records say of the choice. */
export const VALUE_WEIGHTS = {
  // The occurrence.
  boilerplate: { weight: 6, risk: "medium", because: "it is in navigation, a sidebar or a footer" },
  unseen: { weight: 6, risk: "medium", because: "metadata often words a text differently from the page" },
  hidden: { weight: 6, risk: "medium", because: "it is not shown on the page" },
  remote: { weight: 4, risk: "low", because: "it is far from the page's main heading" },
  box: { weight: 2, risk: "slight", because: "its element holds other things beside the value" },
  aroundHeading: { weight: 4, risk: "slight", because: "it reads the box round a heading, which may hold more on other pages" },
  claimed: { weight: 9, risk: "high", because: "another field reads the same thing" },
  misnamed: { weight: 8, risk: "medium", because: "the same value also stands under a label that is the field's name" },

  // The selector's other matches.
  crowded: { weight: 7, risk: "medium", because: "it also matches other values, which would take the place of a missing one" },
  crowdedInRecord: {
    weight: 10,
    risk: "high",
    because: "it takes the first of several values in a record, which is as fragile as a position",
  },
  crowdedElsewhere: { weight: 2, risk: "slight", because: "it matches more than once on some pages or records" },
  borrowing: { weight: 10, risk: "high", because: "a record that lacks the value would take that of a record inside it" },
  unserved: { weight: 10, risk: "high", because: "it finds nothing on some of the examples" },

  // Unlabelled pages and records.
  missing: { weight: 14, risk: "high", because: "it finds nothing on some of the other pages or records" },
  fairAbsence: { weight: -10, risk: "none", because: "it uses the field's name, so where it finds nothing the value is probably absent" },

  unreadable: { weight: 14, risk: "high", because: "elsewhere it finds an element, but no value in it" },
  onlyReduced: { weight: 12, risk: "high", because: "it finds a price only beside a struck one, and so none where there is no sale" },
  needlessGaps: { weight: 6, risk: "medium", because: "another selector reads the same values, and also finds one where this finds none" },
  unfaithfulCopy: {
    weight: 10,
    risk: "high",
    because: "it reads a hidden copy, which in some records differs from the text that is shown",
  },
  rare: { weight: 10, risk: "high", because: "every example has the value, but it finds one on few other pages or records" },
  neighbour: { weight: 20, risk: "severe", because: "in records that lack the value, it reads a neighbour's" },
  stray: { weight: 20, risk: "severe", because: "on pages that lack the value, it reads one from a teaser or a sidebar" },
  unlikeValues: { weight: 24, risk: "severe", because: "elsewhere it reads values unlike the examples" },
  unlikeValue: { weight: 4, risk: "low", because: "somewhere it reads a value unlike the examples" },
  gluedWords: { weight: 1, risk: "slight", because: "elsewhere it joins the words on both sides of a line break" },
  outgrownLink: { weight: 3, risk: "low", because: "elsewhere it holds more than the link that the examples show" },
  badgedLink: { weight: 7, risk: "medium", because: "elsewhere a badge stands beside the link" },
} as const satisfies Record<string, ExtractorWeight>;

/** The factors by which some of these features count less. */
export const VALUE_FACTORS = {
  /** A page may well lack a field, so finding nothing there says little against a candidate. */
  gapOnPage: 1 / 4,
  gapInRecord: 1 / 2,
  /** An example has shown that the field is absent at times. */
  optionalGap: 1 / 4,
  /** One or two examples show little of how pages word a value, so an odd one there is rather a doubt to ask about. */
  oddityOnPage: 1 / 5,
  /** How odd a value is for standing in an element with other names than the example's. */
  otherLooks: 0.4,
} as const;
