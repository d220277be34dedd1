import type { Element } from "../../dom/tree.ts";
import { block, type Field, type Op } from "../../schema/tree.ts";
import { elementsGiven, stepsOf, type Result, type Run } from "./runner.ts";

export const PARTS = ["@table", "@rows", "@match", "@value"] as const;

/** The pipelines that read a table's rows. */
export type TableLayout = Readonly<Record<(typeof PARTS)[number], readonly Op[]>>;

export function layoutOf(fields: readonly Field[]): TableLayout {
  return Object.fromEntries(fields.map((field) => [field.name, stepsOf(field)])) as TableLayout;
}

/** Operations that select nothing have read the row itself. */
function runOnRow(ops: readonly Op[], row: Element, scope: Element, run: Run): Result {
  const { value, elements } = run(ops, scope, row);
  return { value, elements: elements[0] === scope ? [row] : elements };
}

/** The rows that have a label, each with the elements that `@value` reads in it. */
export function rowsOf(layout: TableLayout, scope: Element, run: Run): { row: Element; label: string; cells: readonly Element[] }[] {
  return elementsGiven([...layout["@table"], ...layout["@rows"]], scope, run).flatMap((row) => {
    const label = run(layout["@match"], scope, row).value;
    return typeof label === "string" ? { row, label, cells: runOnRow(layout["@value"], row, scope, run).elements } : [];
  });
}

/** Whether a field's `match` takes a label. */
export function takesLabel({ children = [] }: Op, label: string, scope: Element, run: Run): boolean {
  return run([block("assert", ...children)], scope, label).value !== undefined;
}

/** A table's field as a pipeline of its own, which only a run `withRows` knows. */
export function rowSteps(field: Field, layout: TableLayout): readonly Op[] {
  return stepsOf(field).toSpliced(1, 0, ...layout["@value"]);
}

/** A run in which `match` finds its row. */
export function withRows(layout: TableLayout, run: Run): Run {
  return (ops, scope, input) => {
    const [first, ...rest] = ops;
    if (first?.name !== "match") return run(ops, scope, input);
    const found = rowsOf(layout, scope, run).find(({ label }) => takesLabel(first, label, scope, run));
    return found ? runOnRow(rest, found.row, scope, run) : { value: undefined, elements: [] };
  };
}
