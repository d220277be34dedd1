import { memo, memoByText } from "../../dom/memo.ts";
import { rowsOf, type Sheet } from "../../dom/rows/build.ts";
import { columnSheet, groupSheet } from "../../dom/rows/grids.ts";
import { lineSheet } from "../../dom/rows/lines.ts";
import { columnHeadings, isCell, rowCells } from "../../dom/table.ts";
import { normalizeSpace, textOf } from "../../dom/text.ts";
import { childElements, descendants, type Element, type Page } from "../../dom/tree.ts";
import { original } from "../../dom/views.ts";
import { selectAll } from "../../selector/query.ts";
import type { Op } from "../tree.ts";
import { isElement, isList, textArgument, textProperty, type Operation } from "./rule.ts";

function sheetOf(op: Op, box: Element): Sheet {
  const { labels, width, down } = op.props ?? {};
  if (textArgument(op) === "columns") return columnSheet(box, labels !== false);
  return textArgument(op) === "groups" ? groupSheet(box, Number(width), down === true) : lineSheet(box, textProperty(op, "separator"));
}

const PROPERTIES: Readonly<Record<string, readonly string[]>> = { columns: ["labels"], groups: ["width", "down"], lines: ["separator"] };

function faultOfRows(op: Op): string | undefined {
  const form = textArgument(op);
  const stray = Object.keys(op.props ?? {}).find((name) => !PROPERTIES[form]?.includes(name));
  if (stray !== undefined) return `${form} takes no ${stray}`;
  return form === "groups" && !(Number(op.props?.width) > 0) ? "groups needs a width of 1 or more" : undefined;
}

/** Whether an element shows nothing, or only a ditto mark. */
export function repeatsAbove(element: Element): boolean {
  const text = normalizeSpace(textOf(element));
  return text === "" ? !descendants(element).some(({ tag }) => tag === "img") : /^(?:["“”„″〃]|''|,,|-"-|ditto|do\.|idem)$/i.test(text);
}

function rowAbove(row: Element): Element | undefined {
  const section = row.parent?.previous;
  return row.previous ?? (section?.tag === "tbody" ? childElements(section).at(-1) : undefined);
}

/** The first row of a table without `th` cells passes for its headings, unless it has a figure. */
function holdsHeadings(row: Element): boolean {
  const isPlain = row.parent?.tag !== "thead" && childElements(row).some(({ tag }) => tag === "td");
  return columnHeadings(row).length === 0 && !(isPlain && /\d/.test(textOf(row)));
}

/** What was found for blank cells, so that a long run of them is walked once. */
const filledCells = new WeakMap<Element, Element | undefined>();

function filledAbove(cell: Element, start: Element): Element | undefined {
  const column = rowCells(start).indexOf(cell);
  for (let row = rowAbove(start); row; row = rowAbove(row)) {
    const cells = rowCells(row);
    const above = cells[column];
    // A title starts the table anew, and a heading is no value.
    if (!above || cells[0] === cells.at(-1) || holdsHeadings(row)) return undefined;
    if (!repeatsAbove(above)) return above;
    if (filledCells.has(above)) return filledCells.get(above);
  }
  return undefined;
}

function filledCell(cell: Element): Element | undefined {
  if (!repeatsAbove(cell)) return cell;
  if (cell.parent && isCell(cell) && !filledCells.has(cell)) filledCells.set(cell, filledAbove(cell, cell.parent));
  return filledCells.get(cell);
}

const filledMatches = memo((page: Page) =>
  memoByText((css) => {
    const filled = new Set(selectAll(page.document, css).filter((match) => !repeatsAbove(match)));
    let last: Element | undefined;
    return page.elements.map((element) => (last = filled.has(element) ? element : last));
  }),
);

export const ROW_OPERATIONS: Readonly<Record<string, Operation>> = {
  "as-rows": {
    usage: 'as-rows columns labels=#false, as-rows groups width=2 down=#true, as-rows lines separator="|"',
    summary:
      "[Table rows](#records-that-are-not-rows-ext) made from a table's columns, from groups of cells in its rows, or from lines of text.",
    args: [Object.keys(PROPERTIES)],
    props: { labels: "boolean", width: "integer", down: "boolean", separator: "string" },
    takes: ["element", "element[]"],
    gives: "element[]",
    extension: true,
    fault: faultOfRows,
    compile: (op) => (input) => {
      const boxes = isList(input) ? input : [input];
      return boxes.every(isElement) ? (boxes as Element[]).flatMap((box) => rowsOf(sheetOf(op, box), box)) : undefined;
    },
  },
  "fill-down": {
    usage: 'fill-down, fill-down "selector"',
    summary:
      "For a blank cell or a ditto mark, the nearest filled cell above it. With a selector: its last filled match in this record or, if there is none, before it.",
    args: ["selector"],
    required: 0,
    takes: ["element"],
    gives: "element",
    extension: true,
    compile: (op) => (input) => {
      if (!isElement(input)) return undefined;
      const element = original(input);
      return op.args.length === 0 ? filledCell(element) : filledMatches(element.page)(textArgument(op))[element.end - 1];
    },
  },
};
