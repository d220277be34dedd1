import type { Element } from "../../dom/tree.ts";
import { block, type Field, type Op } from "../../schema/tree.ts";
import { elementsGiven, stepsOf, type Result, type Run } from "./runner.ts";

export const PARTS = ["@table", "@rows", "@match", "@value"] as const;

/** The pipelines that read a table's rows. */
export type TableLayout = Readonly<Record<(typeof PARTS)[number], readonly Op[]>>;

export function layoutOf(fields: readonly Field[]): TableLayout {
  return Object.fromEntries(PARTS.map((part) => [part, stepsOf(fields.find(({ name }) => name === part)!)])) as TableLayout;
}

export function rowsOf(layout: TableLayout, scope: Element, run: Run): { row: Element; label: string }[] {
  return elementsGiven([...layout["@table"], ...layout["@rows"]], scope, run).flatMap((row) => {
    const label = run(layout["@match"], scope, row).value;
    return typeof label === "string" ? { row, label } : [];
  });
}

/** Operations that select nothing have read the row itself. */
export function runOnRow(ops: readonly Op[], row: Element, scope: Element, run: Run): Result {
  const { value, elements } = run(ops, scope, row);
  return { value, elements: elements[0] === scope ? [row] : elements };
}

/** Whether a field's `match` takes a label. */
export function takesLabel(match: Op, label: string, scope: Element, run: Run): boolean {
  return run([block("assert", ...match.children!)], scope, label).value !== undefined;
}

/** Stands for a table's search for a field's row, so that the field can be studied as a pipeline of its own. */
const ROW = "row of";

/** A table's field as a pipeline of its own, which only a run `withRows` knows. */
export function rowSteps(field: Field, layout: TableLayout): Op[] {
  return [block(ROW, ...field.ops[0]!.children!), ...layout["@value"], ...stepsOf(field).slice(1)];
}

export function withRows(layout: TableLayout, run: Run): Run {
  return (ops, scope, input) => {
    const [first] = ops;
    if (first?.name !== ROW) return run(ops, scope, input);
    const found = rowsOf(layout, scope, run).find(({ label }) => takesLabel(first, label, scope, run));
    if (!found) return { value: undefined, elements: [] };
    return runOnRow(ops.slice(1), found.row, scope, run);
  };
}
