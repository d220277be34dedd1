import type { ExtractorWeight } from "./weight.ts";

/** What a selector relies on. Lower outlives more redesigns; saves of the same sites, years apart, are the evidence. */
export const SELECTOR_WEIGHTS = {
  // Atoms: one thing said about an element.
  heading: { weight: 0, risk: "none", because: "the main heading stays the main heading" },
  openGraph: { weight: 1, risk: "slight", because: "written for crawlers, so restyling leaves it alone" },
  metadata: { weight: 2, risk: "slight", because: "written for crawlers, so restyling leaves it alone" },
  microdata: { weight: 3, risk: "low", because: "often dropped, but seldom moved to another value" },
  commonProperty: { weight: 5, risk: "low", because: "many things on one page have this property" },
  testId: { weight: 3, risk: "low", because: "put there to be found by programs" },
  landmark: { weight: 3, risk: "low", because: "the tag says what its content is" },
  label: { weight: 3, risk: "low", because: "a label stays with its value when rows move" },
  wordClass: { weight: 4, risk: "low", because: "names a role, and lasts as long as the theme" },
  relation: { weight: 4, risk: "low", because: "says what the link is for" },
  linkPath: { weight: 4, risk: "low", because: "addresses outlast designs" },
  dataAttribute: { weight: 5, risk: "low", because: "a worded attribute that the site's scripts rely on" },
  wordId: { weight: 5, risk: "low", because: "names one part of the template" },
  stem: { weight: 6, risk: "medium", because: "the readable part of a name survives when the rest is rebuilt" },
  layoutClass: { weight: 7, risk: "medium", because: "names a box in the layout, not what is in it" },
  tag: { weight: 5, risk: "low", because: "a plain tag says little" },
  itemTag: { weight: 2, risk: "slight", because: "the usual tag for an item" },
  has: { weight: 3, risk: "low", because: "known by what it holds" },
  not: { weight: 4, risk: "low", because: "leaves out look-alikes" },
  icon: { weight: 5, risk: "low", because: "an icon says what the line means" },
  notHas: { weight: 6, risk: "medium", because: "leaves out look-alikes by what they hold" },
  free: { weight: 0, risk: "none", because: "the tag is only there for the reader" },
  ending: { weight: 7.5, risk: "medium", because: "the end of a name survives a change of its prefix" },
  word: { weight: 7, risk: "medium", because: "any class with this word matches, also after a renaming" },
  looseLabel: { weight: 9, risk: "high", because: "these words may be data and not a label" },
  attribute: { weight: 10, risk: "high", because: "an attribute that is about looks or behaviour" },
  utilityClass: { weight: 10, risk: "high", because: "describes looks, which a redesign changes" },
  position: { weight: 12, risk: "high", because: "still matches after a change, and so fails silently" },
  stateClass: { weight: 14, risk: "high", because: "describes a passing state, not a role" },
  generated: { weight: 14, risk: "high", because: "generated, so the next build may change it" },
  perPage: { weight: 24, risk: "severe", because: "names this page, not its template" },

  // The selector as a whole.
  step: { weight: 1, risk: "slight", because: "each step is one more thing to change" },
  child: { weight: 1, risk: "slight", because: "a new wrapper breaks a child step" },
  sibling: { weight: 5, risk: "low", because: "an inserted element breaks a sibling step" },
  unanchored: { weight: 8, risk: "medium", because: "tags alone keep matching after a change, often something else" },
  unnamed: { weight: 3, risk: "low", because: "nothing in it resembles the field's name" },
  unnamedMetadata: { weight: 3, risk: "low", because: "metadata with another name than the field's may hold the value by chance" },
  failsOnSamples: { weight: 16, risk: "severe", because: "it matches nothing, or too much, on some of the samples" },

  // Steps that CSS cannot take.
  column: { weight: 5, risk: "low", because: "a column stays under its heading when columns move" },
  inherited: { weight: 6, risk: "medium", because: "it is read from outside the record" },
  otherGroup: { weight: 8, risk: "medium", because: "it may take the value of another group of records" },
  unheadedRows: { weight: 20, risk: "severe", because: "similar rows on the same page stand under no such heading" },
  recordItself: { weight: 4, risk: "low", because: "it is read from the record itself" },
} as const satisfies Record<string, ExtractorWeight>;
