import { memo } from "../dom/memo.ts";
import { isSilent } from "../dom/text.ts";
import type { Element, Node, Page } from "../dom/tree.ts";
import { squash } from "../dom/fold.ts";

/** A text node that holds more than white space. */
export interface Piece {
  readonly start: number;
  readonly end: number;
  readonly raw: string;
  readonly owner: Element;
  /** The element sibling before it. */
  readonly after: Element | undefined;
}

/** A page's whole text, squashed, so that one `indexOf` finds a value however the markup cuts it. */
export interface TextIndex {
  readonly text: string;
  readonly pieces: readonly Piece[];
  /** By element index, where its text starts and ends. */
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

export const textIndex: (page: Page) => TextIndex = memo((page) => {
  const [starts, ends] = [new Uint32Array(page.elements.length), new Uint32Array(page.elements.length)];
  const pieces: Piece[] = [];
  const parts: string[] = [];
  const open: { element: Element; child: number; last?: Element; silent: boolean }[] = [
    { element: page.document, child: 0, silent: false },
  ];
  let length = 0;
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const node: Node | undefined = top.element.children[top.child++];
    if (node === undefined) {
      if (top.element.parent) ends[top.element.index] = length;
      open.pop();
    } else if (node.type === "element") {
      starts[node.index] = length;
      top.last = node;
      open.push({ element: node, child: 0, silent: top.silent || isSilent(node) });
    } else if (node.type === "text" && !top.silent && /\S/.test(node.data)) {
      const part = squash(node.data);
      if (part) pieces.push({ start: length, end: (length += part.length), raw: node.data, owner: top.element, after: top.last });
      parts.push(part);
    }
  }
  return { text: parts.join(""), pieces, starts, ends };
});

/** Where an element's text, or a stand-in's, starts and ends in the index. */
export function rangeOf(element: Element): readonly [number, number] {
  const { text, starts, ends, pieces } = textIndex(element.page);
  if (!element.parent) return [0, text.length];
  if (element.tag !== "#run") return [starts[element.index]!, ends[element.index]!];
  const start = starts[element.index + 1]!;
  const last = element.children.findLast((child) => child.type === "element")!;
  let end = ends[last.index]!;
  for (let at = pieceAt(element.page, end); pieces[at]?.after === last && pieces[at]!.start === end; at++) end = pieces[at]!.end;
  return [start, end];
}

/** How much text an element holds, not counting white space. */
export function textLength(element: Element): number {
  const range = rangeOf(element);
  return range[1] - range[0];
}

/** The number of the piece that holds a place in the index. */
export function pieceAt(page: Page, place: number): number {
  const { pieces } = textIndex(page);
  let low = 0;
  let high = pieces.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (pieces[middle]!.end <= place) low = middle + 1;
    else high = middle;
  }
  return low;
}
