/** How surely an element belongs to the same list as an example, from 1 to -1. */
export const SIMILARITY = {
  /** By how its names compare with the example's. */
  own: { bare: 1, same: 1, wider: 0.7, oneBare: -0.2, other: -0.5 },
  /** It is no more alike than the least alike of the boxes round it. */
  box: { bare: 1, same: 1, wider: 0.7, oneBare: 0.1, other: -0.6 },
  /** The class of a record's box may only stripe the rows. */
  stripedBox: 0.3,
  /** Nothing but tags speaks for it. */
  allBare: 0.5,
  /** At another depth, or under other tags, with names that agree and with names that do not. */
  elsewhere: { agreeing: 0.5, differing: -0.4 },
  /** A record by the share of the example's fields that it holds. It needs fewer if it has the example's very names. */
  record: { same: { perFill: 2, base: -0.6 }, other: { perFill: 2.5, base: -1.5 } },
  otherSection: -0.9,
} as const;

/** The similarity from which an element probably belongs to an example's list, and the one from which it surely does. */
export const LIKELY_ALIKE = 0.5;
export const SURELY_ALIKE = 0.7;

/** The overlap of their structures from which two elements are of one sort, and the one from which they are built alike. */
export const ONE_SORT = 0.45;
export const BUILT_ALIKE = 0.7;

/** How unlike the examples a value is, from 0 for the same pattern to 1 for another kind of thing. */
export const DISTANCES = {
  otherShape: 0.8,
  /** A code's shape depends on its letters, so it changes easily. */
  otherShapeOfCode: 0.4,
  otherLength: 0.5,
  otherLengthSameMask: 0.3,
  otherMaskOfCode: 0.2,
  /** These add up for a link. */
  link: { ending: 0.5, absolute: 0.6, query: 0.2 },
} as const;
