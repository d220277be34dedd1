import type { Element } from "../../dom/tree.ts";
import type { Records } from "../places.ts";
import type { Pointing } from "../reading.ts";
import type { Edit, Moment, Row } from "../result.ts";
import type { Suggestion } from "../suggestions.ts";
import type { Key } from "../work.ts";
import type { Check } from "./checks.ts";

/** The record of a list in which the user points. */
export interface Home {
  readonly key: Key;
  readonly records: Records;
  readonly row: Row;
}

/** What the user points at, and all that bears on what it means. */
export interface Place {
  readonly moment: Moment;
  readonly pointing: Pointing;
  readonly home?: Home;
  /** Discovery's for the page. They lend their names, and tell a list from a single value. */
  readonly suggestions: readonly Suggestion[];
}

/** One thing that can be done at a place. */
export interface Offer {
  /** Tells it from the other offers at the same place. */
  readonly id: string;
  readonly kind: "start" | "add" | "reject";
  readonly rank: Rank;
  readonly label: string;
  /** The value that it would take, or what else it would do. */
  readonly detail?: string;
  /** The id of the field or the list that it changes. */
  readonly key?: number;
  /** The name proposed for the field that it starts. */
  readonly name?: string;
  /** What it is about, to be lit on the page. */
  readonly elements: readonly Element[];
  /** The ways to make it, the best first. All but the last lean on marks that the user did not make. */
  readonly edits: (name: string) => readonly [Edit, ...Edit[]];
  readonly check?: Check;
}

/** Why an offer is made, from the likeliest meaning of a click to the least likely. */
export const RANKS = [
  /** The user rejected this place before. */
  "undoing",
  /** The place is where a field's value belongs, and the field does not read it. */
  "missed",
  /** The place is in a record that is unlike the others. */
  "objection",
  "likeliestStart",
  /** A field reads the place, although the user did not mark it. */
  "dispute",
  /** The place is near a field's value. */
  "correction",
  "start",
  "lateObjection",
  /** Nothing speaks for it. It is there for the user who knows better. */
  "unlikely",
] as const;

export type Rank = (typeof RANKS)[number];

export function rankIf(isLikely: boolean, rank: Rank): Rank {
  return isLikely ? rank : "unlikely";
}
