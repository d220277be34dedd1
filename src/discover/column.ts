import type { Element } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import type { Slot } from "./slots.ts";

/** One field of a list of records. */
export interface Column {
  readonly reads: "text" | "link" | "image" | "list";
  /** By record number. Only a list has more than one mark in a record. */
  readonly marks: ReadonlyMap<number, readonly Mark[]>;
  /** What the page calls it, or what it is known to be. */
  readonly label?: string;
}

export function columnOf(reads: Column["reads"], slot: Slot, read: (element: Element) => Mark | readonly Mark[] | undefined): Column {
  const cells = [...slot].map(([record, element]) => [record, [read(element) ?? []].flat()] as const);
  return { reads, marks: new Map(cells.filter(([, marks]) => marks.length > 0)) };
}

export function valuesOf({ marks }: Column): string[] {
  return [...marks.values()].map((cell) => cell.map(({ value }) => value).join("\n"));
}

/** The first mark of each record that has one. */
export function firstMarks({ marks }: Column): Mark[] {
  return [...marks.values()].map(([mark]) => mark!);
}
