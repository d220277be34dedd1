/**
 * What each thing that a selector leans on costs. Costs add, and lower outlives more redesigns.
 * Saves of the same sites, years apart, are the evidence; `docs/benchmarks.md` has the figures.
 */
export const COSTS = {
  heading: { cost: 0, because: "the main heading stays the main heading" },
  openGraph: { cost: 1, because: "written for crawlers, so restyling leaves it alone" },
  metadata: { cost: 2, because: "written for crawlers, so restyling leaves it alone" },
  microdata: { cost: 3, because: "often dropped, but seldom moved to another value" },
  commonProperty: { cost: 5, because: "many things on one page have this property" },
  testId: { cost: 3, because: "put there to be found by programs" },
  landmark: { cost: 3, because: "the tag says what its content is" },
  label: { cost: 3, because: "a label stays with its value when rows move" },
  wordClass: { cost: 4, because: "names a role, and lasts as long as the theme" },
  relation: { cost: 4, because: "says what the link is for" },
  linkPath: { cost: 4, because: "addresses outlast designs" },
  dataAttribute: { cost: 5, because: "a worded attribute that the site's scripts rely on" },
  wordId: { cost: 5, because: "names one part of the template" },
  stem: { cost: 6, because: "the readable part of a name survives when the rest is rebuilt" },
  layoutClass: { cost: 7, because: "names a box in the layout, not what is in it" },
  tag: { cost: 5, because: "a plain tag says little" },
  itemTag: { cost: 2, because: "the usual tag for an item" },
  has: { cost: 3, because: "known by what it holds" },
  not: { cost: 4, because: "leaves out look-alikes" },
  icon: { cost: 5, because: "an icon says what the line means" },
  notHas: { cost: 6, because: "leaves out look-alikes by what they hold" },
  free: { cost: 0, because: "" },
  ending: { cost: 7.5, because: "the end of a name survives a change of its prefix" },
  word: { cost: 7, because: "any class with this word matches, also after a renaming" },
  looseLabel: { cost: 9, because: "these words may be data and not a label" },
  attribute: { cost: 10, because: "an attribute that is about looks or behaviour" },
  utilityClass: { cost: 10, because: "describes looks, which a redesign changes" },
  position: { cost: 12, because: "still matches after a change, and so fails silently" },
  stateClass: { cost: 14, because: "describes a passing state, not a role" },
  generated: { cost: 14, because: "generated, so the next build may change it" },
  perPage: { cost: 24, because: "names this page, not its template" },

  step: { cost: 1, because: "each step is one more thing to change" },
  child: { cost: 1, because: "a new wrapper breaks a child step" },
  sibling: { cost: 5, because: "an inserted element breaks a sibling step" },
  unanchored: { cost: 8, because: "tags alone keep matching after a change, often something else" },
  unnamed: { cost: 3, because: "nothing in it resembles the field's name" },
  crowded: { cost: 7, because: "also matches other values, which would stand in for a missing one" },
  frame: { cost: 6, because: "stands in navigation, a sidebar or a footer" },
  unseen: { cost: 6, because: "metadata often words a text differently from the page" },
  hidden: { cost: 6, because: "is not shown on the page" },
} as const satisfies Record<string, { cost: number; because: string }>;

export type CostKind = keyof typeof COSTS;

/** One line of a candidate's bill. */
export interface Charge {
  readonly cost: number;
  readonly reason: string;
}

export function charge(kind: CostKind, subject?: string): Charge {
  const { cost, because } = COSTS[kind];
  return { cost, reason: subject === undefined || because === "" ? because : `${subject}: ${because}` };
}

export function total(charges: readonly Charge[]): number {
  let sum = 0;
  for (const { cost } of charges) sum += cost;
  return sum;
}

export function reasons(charges: readonly Charge[]): string[] {
  return [...new Set(charges.map(({ reason }) => reason).filter(Boolean))];
}
