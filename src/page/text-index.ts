import { memo } from "../dom/memo.ts";
import { isSilent } from "../dom/text.ts";
import { childElements, type Element, type Node, type Page } from "../dom/tree.ts";
import { squash } from "../dom/fold.ts";

/** A text node that holds more than white space. */
export interface Piece {
  readonly start: number;
  readonly end: number;
  readonly raw: string;
  /** Squashed. */
  readonly text: string;
  readonly owner: Element;
  /** The element sibling before it. */
  readonly after: Element | undefined;
}

/** A page's whole text, squashed, so that one `indexOf` finds a value however the markup cuts it. */
interface TextIndex {
  readonly text: string;
  readonly pieces: readonly Piece[];
  /** By element index, where its text starts and ends. */
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

export const textIndex: (page: Page) => TextIndex = memo((page) => {
  const [starts, ends] = [new Uint32Array(page.elements.length), new Uint32Array(page.elements.length)];
  const pieces: Piece[] = [];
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
      const text = squash(node.data);
      if (text) pieces.push({ start: length, end: (length += text.length), raw: node.data, text, owner: top.element, after: top.last });
    }
  }
  return { text: pieces.map(({ text }) => text).join(""), pieces, starts, ends };
});

/** The pieces that hold some of the index from one place up to another. */
export function piecesIn(page: Page, start: number, end: number): Piece[] {
  const { pieces } = textIndex(page);
  const numberAt = (place: number): number => {
    let [low, high] = [0, pieces.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((pieces[middle]?.end ?? Infinity) <= place) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return start < end ? pieces.slice(numberAt(start), numberAt(end - 1) + 1) : [];
}

/** Where an element's text, or a stand-in's, starts and ends in the index. */
export function rangeOf(element: Element): readonly [number, number] {
  const { text, starts, ends } = textIndex(element.page);
  if (!element.parent) return [0, text.length];
  const last = element.tag === "#run" ? childElements(element).at(-1) : undefined;
  if (!last) return [starts[element.index] ?? 0, ends[element.index] ?? 0];
  // A run takes in the bare text after its last element.
  const end = ends[last.index] ?? 0;
  const trailing = piecesIn(element.page, end, starts[last.end] ?? text.length).filter(({ after }) => after === last);
  return [starts[element.index + 1] ?? 0, trailing.at(-1)?.end ?? end];
}

/** An element's text in lower case and without white space. */
export function squashedText(element: Element): string {
  return textIndex(element.page).text.slice(...rangeOf(element));
}

/** How much text an element holds, not counting white space. */
export function textLength(element: Element): number {
  const range = rangeOf(element);
  return range[1] - range[0];
}
