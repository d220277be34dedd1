import { share, sum } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { isBlock } from "../dom/text.ts";
import { descendants, type Element } from "../dom/tree.ts";
import { hasText, ownLine, ownSize, sizeOf } from "./content.ts";
import { hasRole, isBare, signatureOf } from "./markup.ts";
import type { Series, Slot } from "./slots.ts";
import { isPrice, isWorded } from "./values.ts";

function isAtEdge(element: Element): boolean {
  const siblings = element.parent!.children.filter((node) =>
    node.type === "element" ? hasText(node) : node.type === "text" && isWorded(node.data),
  );
  return siblings[0] === element || siblings.at(-1) === element;
}

/** Whether a child is a value of its own, rather than words that are stressed or linked within a sentence or a title. */
function standsApart(child: Slot, parents: readonly Element[]): boolean {
  const elements = [...child.values()].filter(hasText);
  const first = elements[0]!;
  if (hasRole(first, /^(badge|flag|tag|pill)$/)) return true;
  if (elements.length < 0.8 * parents.length || (/^(a|h[1-6])$/.test(parents[0]!.tag) && !isBlock(first))) return false;
  return !/^(b|i|u|em|strong|mark|sup|sub|font|code|span)$/.test(signatureOf(first)) || elements.every(isAtEdge);
}

function isParagraph(element: Element): boolean {
  return isBare(element) ? element.tag !== "li" && !descendants(element).some(isBlock) : element.tag === "p";
}

/** How elements with text in their children are read: as one value, by their children, or by those and their own text. */
export function readingOf(parents: readonly Element[], children: readonly Slot[], series: readonly Series[]): "whole" | "parts" | "own" {
  if (share(parents, isPrice) > 0.9) return "whole";
  const own = parents.map(ownLine).filter(isWorded);
  const isRemark = own.length < 0.3 * parents.length && children.some(({ size }) => size >= parents.length);
  const isLabel = new Set(own).size === 1 && parents.every((element) => sizeOf(element) > ownSize(element));
  if (own.length > 0 && !isRemark && !isLabel) {
    const isApart = series.length === 0 && own.length > 0.8 * parents.length && children.every((child) => standsApart(child, parents));
    return isApart ? "own" : "whole";
  }
  const prose = series.flatMap((child) => [...child.values()].flat()).filter(isParagraph);
  if (sum(prose, sizeOf) > 0.5 * sum(parents, sizeOf)) return "whole";
  const isUneven =
    children.filter(({ size }) => size >= 0.9 * parents.length).length < 2 && children.every(({ size }) => size < parents.length);
  return isUneven && isCell(parents[0]!) && parents[0]!.end - parents[0]!.index < 12 ? "whole" : "parts";
}
