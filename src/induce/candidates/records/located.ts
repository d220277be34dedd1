// Where the values of the example records stand.
import { isCell, rowCells } from "../../../dom/table.ts";
import { ancestors, type Element } from "../../../dom/tree.ts";
import { ownParts } from "../../../locate/occurrences/joined.ts";
import { locate, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import type { Occurrence } from "../../../locate/occurrences/text.ts";
import { isExampleRecord, leavesOf } from "../../data.ts";
import type { InductionContext, Labelled, ListTask } from "../../task.ts";
import type { ExampleData } from "../../types.ts";

/** One value of an example record, and the places where it stands, in document order. */
export interface LocatedValue {
  readonly key: string;
  readonly wanted: ExampleValue;
  readonly occurrences: readonly Occurrence[];
  /** The occurrences' elements, and the later rows that a cell with the value spans. */
  readonly elements: readonly Element[];
}

/** Those of an example record's values that stand in its list's scope. */
export type LocatedRecord = readonly LocatedValue[];

/** One example of a list, with the places of its records' values. */
export interface LocatedList extends Labelled<readonly ExampleData[]> {
  readonly records: readonly LocatedRecord[];
}

/** A list's task, with the places of its examples' values. */
export interface RecordsTask extends ListTask {
  readonly examples: readonly LocatedList[];
}

const MAX_VALUES_PER_KEY = 3;

function rowsBelow(element: Element): Element[] {
  const cell = [element, ...ancestors(element)].find(isCell);
  const rows: Element[] = [];
  for (let row = cell?.parent?.next; row && cell && rowCells(row).includes(cell); row = row.next) rows.push(row);
  return rows;
}

function placesOf(occurrences: readonly Occurrence[]): Element[] {
  return [...new Set(occurrences.flatMap(({ element }) => [element, ...rowsBelow(element)]))].sort((a, b) => a.index - b.index);
}

function locateRecord(record: ExampleData, scope: Element, { site }: InductionContext): LocatedRecord {
  const entries: [string, ExampleData][] = isExampleRecord(record) ? Object.entries(record) : [["", record]];
  const located = (key: string, wanted: ExampleValue): LocatedRecord => {
    const occurrences = locate(wanted, scope, site)
      .filter(({ element }) => element !== scope)
      .sort((a, b) => a.element.index - b.element.index);
    if (occurrences.length > 0) return [{ key, wanted, occurrences, elements: placesOf(occurrences) }];
    // A value that stands nowhere in one piece may be joined from several.
    return typeof wanted === "string" ? ownParts(wanted, scope).flatMap((part) => located(key, part)) : [];
  };
  return entries.flatMap(([key, value]) =>
    leavesOf(value)
      .slice(0, MAX_VALUES_PER_KEY)
      .flatMap((wanted) => located(key, wanted)),
  );
}

/** Finds the values of each example's records, or of the first `most` of a list that is complete. */
export function located(task: ListTask, context: InductionContext, most = Infinity): RecordsTask {
  const examples = task.examples.map((example) => {
    const { scope, data, complete } = example;
    return { ...example, records: data.slice(0, complete ? most : Infinity).map((record) => locateRecord(record, scope, context)) };
  });
  return { ...task, examples };
}
