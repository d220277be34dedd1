import { draft, type Draft } from "../adapter.ts";
import { isCell } from "../table.ts";
import { childElements, indexTree, type Element, type Node, type Page } from "../tree.ts";

/** What goes into one cell: a cell of the page, or any nodes. */
export type CellContent = readonly Node[];

/** Records that a page does not write as rows, sorted into rows and cells. */
export interface Sheet {
  readonly headings: readonly CellContent[];
  readonly rows: readonly (readonly CellContent[])[];
}

const sources = new WeakMap<Element, Element>();

/** The page's own element, for one in a row that `rowsOf` built. */
export function sourceOf(element: Element): Element {
  return sources.get(element) ?? element;
}

function append(parent: Draft, tag: string, source: Element): Draft {
  const child = draft(tag);
  sources.set(child, source);
  parent.children.push(child);
  return child;
}

function copyInto(target: Draft, nodes: readonly Node[]): void {
  const pending = [{ parent: target, nodes }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { parent } = next;
    for (const node of next.nodes) {
      if (node.type === "element") {
        const copy = Object.assign(append(parent, node.tag, node), { namespace: node.namespace, attrs: [...node.attrs] });
        pending.push({ parent: copy, nodes: node.children });
      } else parent.children.push({ ...node, parent });
    }
  }
}

/** These place a cell in the page's table, and would misplace it in another. */
const PLACING = /^(?:(?:aria-)?(?:col|row)span|headers|scope|role)$/;

function appendRow(section: Draft, cells: readonly CellContent[], box: Element): Draft {
  const elements = cells.flat().filter((node) => node.type === "element");
  const row = append(section, "tr", elements[0] ?? box);
  for (const content of cells) {
    const [first] = content;
    const own = content.length === 1 && first?.type === "element" && isCell(first) ? first : undefined;
    const cell = append(row, own?.tag === "th" ? "th" : "td", own ?? content.find((node) => node.type === "element") ?? box);
    cell.attrs = own?.attrs.filter(({ name }) => !PLACING.test(name)) ?? [];
    copyInto(cell, own?.children ?? content);
    // Words in neighbouring cells stay apart in the row's text.
    row.children.push({ type: "text", data: " ", parent: row });
  }
  return row;
}

/** The rows of a new table that holds a copy of the sheet, which was read from `box`. The page itself never changes. */
export function rowsOf({ headings, rows }: Sheet, box: Element): Element[] {
  const document = draft("#document");
  // The copy's links resolve as the page's do.
  const head = box.page.elements.find(({ tag }) => tag === "head");
  copyInto(append(document, "head", box), head ? childElements(head).filter(({ tag }) => /^(?:base|link|meta)$/.test(tag)) : []);
  const table = append(document, "table", box);
  appendRow(append(table, "thead", box), headings, box);
  const body = append(table, "tbody", box);
  const built = rows.map((cells) => appendRow(body, cells, box));
  const elements: Element[] = [];
  const page: Page = { ...box.page, document, elements };
  indexTree(document, page, elements);
  return built;
}
