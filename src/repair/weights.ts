import { sum } from "../common/collections.ts";

/** A reason to think that a node is the field, or with a negative weight that it is not. */
export interface Clue {
  readonly weight: number;
  readonly because: string;
  /** Whether it says which field a node is. Tags, lengths and places fit many nodes, and are never enough alone. */
  readonly identifies?: true;
}

export function total(clues: readonly Clue[]): number {
  return sum(clues, ({ weight }) => weight);
}

/** What each clue weighs at most. The drift suite is the judge. */
export const CLUES = {
  oldValue: { weight: 9, identifies: true, because: "the page was saved before, and this was its value" },
  samePlace: { weight: 5, identifies: true, because: "this place held the value on the old page too" },
  sameSlot: { weight: 4, identifies: true, because: "its record is built as the old ones were, and it has the same place there" },
  sameLabel: { weight: 6, identifies: true, because: "it has the same label" },
  named: { weight: 4, identifies: true, because: "its markup or label resembles the field's name" },
  sameWords: { weight: 3, identifies: true, because: "its markup shares words with the old node's" },
  sameTag: { weight: 1.5, because: "it has the same tag" },
  headline: { weight: 4, identifies: true, because: "it is the page's headline, as the old node was" },
  samePattern: { weight: 3, identifies: true, because: "its value has the same pattern" },
  sameTarget: { weight: 3, identifies: true, because: "it links to the same kind of address" },
  sameLength: { weight: 2, because: "its value is about as long" },
  largest: { weight: 4, identifies: true, because: "it is the page's largest list, as the old one was" },
  near: { weight: 1.5, because: "it stands at about the same place" },
  otherPlace: { weight: -7, because: "this place held something else on the old page" },
  otherText: { weight: -4, because: "this text was something else on the old page" },
  otherLabel: { weight: -7, because: "it has another label" },
  otherShape: { weight: -7, because: "its value has another shape" },
  otherCount: { weight: -6, because: "it has far more or far fewer items" },
  otherRank: { weight: -5, because: "it is a heading, and the old node was not" },
  otherLinking: { weight: -2, because: "one is a link and the other is not" },
  part: { weight: -2, because: "it is only a part of a longer list" },
  joined: { weight: -6, because: "it joins several like lists, and the old one kept to one of them" },
  aside: { weight: -4, because: "it stands outside the content" },
  hidden: { weight: -2, because: "it is hidden" },
  struck: { weight: -7, because: "only one of the two is struck out" },
} as const satisfies Record<string, Clue>;

/** How far each clue holds, from 0 to 1. */
export type Degrees = Partial<Record<keyof typeof CLUES, number | boolean>>;
