import { commonest, groupBy, share, sum } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { isBlock } from "../dom/text.ts";
import { descendants, type Element } from "../dom/tree.ts";
import type { Series } from "../page/alignment.ts";
import { childrenWithText, hasText, innermost, isHeading, isWorded, lineOf, outermost, ownLine, ownSize, sizeOf } from "../page/content.ts";
import { readsAsLabel } from "../page/labels.ts";
import { MARKUP } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { isBare } from "../page/similarity.ts";
import { patternOf, typeOf } from "../page/value-types.ts";
import { LENGTH, SHARE } from "../weights/discovery.ts";
import { pluralAmong } from "./names.ts";
import { showsPrice } from "./prices.ts";

const PROSE_TAGS = /^(?:ul|ol|blockquote|pre|h[2-6])$/;
const STRESSING_TAGS = /^(?:b|i|u|em|strong|mark|sup|sub|font|code|span)$/;

/** Tags, authors and bullet points are a list. Like siblings whose figures keep their pattern from record to record are columns. */
export function isValueList(series: Series): boolean {
  const rows = [...series.values()];
  const items = rows.flat().filter(hasText);
  const [first] = items;
  if (!first?.parent || rows.every(({ length }) => length === 1)) return false;
  const isItem = (item: Element): boolean =>
    item.tag === "li" || (sizeOf(item) < LENGTH.phrase && childrenWithText(innermost(item)).length === 0);
  const isNamed = pluralAmong([first, first.parent], MARKUP.item) !== undefined;
  const isMarkedUp = first.tag === "li" || first.tag === "a" || !isBare(first) || isNamed;
  const patterns = groupBy(items, (item) => (sizeOf(item) < LENGTH.phrase ? patternOf(lineOf(item)) : undefined));
  const hasColumn = [...patterns].some(([pattern, { length }]) => pattern !== undefined && length >= SHARE.most * rows.length);
  const counts = rows.map(({ length }) => length);
  const usual = commonest(counts);
  // Two or three facts, of which the last is optional, are not a list.
  const isUneven = share(counts, (count) => count !== usual) > SHARE.few && (new Set(counts).size > 2 || counts.includes(1));
  const areLinks = items.every(({ tag }) => tag === "a") && ownSize(first.parent) > 0 && !isWorded(ownLine(first.parent));
  const varies = new Set(items.map(lineOf)).size > Math.max(...new Set(counts));
  const inner = commonest(items.map((item) => innermost(item).tag));
  return (
    isMarkedUp &&
    varies &&
    share(items, (item) => isItem(item) && innermost(item).tag === inner) > SHARE.nearlyAll &&
    !hasColumn &&
    (isUneven || isNamed || areLinks)
  );
}

function isTyped(element: Element): boolean {
  const type = sizeOf(element) < LENGTH.phrase ? typeOf(lineOf(element)) : undefined;
  return type !== undefined && type !== "number";
}

function isAtEdge(element: Element): boolean {
  const siblings = element.parent?.children.filter((node) =>
    node.type === "element" ? hasText(node) : node.type === "text" && isWorded(node.data),
  );
  return siblings?.[0] === element || siblings?.at(-1) === element;
}

/** Whether a child is a value of its own, rather than words that are stressed or linked within a sentence or a title. */
function standsApart(child: Series, parents: readonly Element[]): boolean {
  const elements = [...child.values()].flat().filter(hasText);
  if (elements.every((element) => hasRole(element, MARKUP.badge) || (isBlock(element) && !isBare(element)))) return true;
  if (child.size === parents.length && elements.every((element) => isTyped(element) && isAtEdge(element))) return true;
  const isTitle = parents.some((parent) => parent.tag === "a" || isHeading(parent));
  if (child.size < SHARE.most * parents.length || (isTitle && !elements.some(isBlock))) return false;
  return elements.every((element) => isAtEdge(element) || !isBare(element) || !STRESSING_TAGS.test(element.tag));
}

/** Whether like children are a writer's paragraphs, lists and quotations, of which each record has as many as it needs. */
function isProse(child: Series, records: number): boolean {
  const rows = [...child.values()];
  const isUneven = rows.length < records || new Set(rows.map(({ length }) => length)).size > 1;
  const isWritten = (element: Element): boolean =>
    element.tag === "p"
      ? isBare(element) || rows.some(({ length }) => length > 1)
      : isBare(element) &&
        !/^(?:a|li|t[rd]|tbody)$/.test(element.tag) &&
        (PROSE_TAGS.test(element.tag) || !descendants(element).some(isBlock));
  return isUneven && !isValueList(child) && rows.flat().every(isWritten) && !rows.flat().every(isTyped);
}

/** Whether all the parents have the same words of their own, before or after their children, such as "Posted". */
function haveOwnLabel(parents: readonly Element[]): boolean {
  const [label, other] = new Set(parents.map(ownLine).filter(isWorded));
  const standsAtEdge = (parent: Element): boolean =>
    sizeOf(parent) > ownSize(parent) && (ownLine(parent) !== label || lineOf(parent).startsWith(label) || lineOf(parent).endsWith(label));
  return label !== undefined && other === undefined && parents.every(standsAtEdge);
}

/** How elements with text in their children are read: as one value, by their children, or by those and their own text. */
export function readingOf(parents: readonly Element[], children: readonly Series[]): "whole" | "parts" | "own" {
  const isMeasure = (parent: Element): boolean => ownSize(parent) > 0 && sizeOf(parent) < 12 && /^[\d.,]+ ?\S+$/.test(lineOf(parent));
  if (share(parents, (parent) => showsPrice(parent) || isMeasure(parent)) > SHARE.nearlyAll) return "whole";
  const size = sum(parents, sizeOf);
  const worded = share(parents, (parent) => isWorded(ownLine(parent)));
  const isRemark = worded < SHARE.half && children.some((child) => child.size >= parents.length);
  if (worded > 0 && !isRemark && !haveOwnLabel(parents)) {
    if (worded <= SHARE.most || share(parents, isTyped) > SHARE.nearlyAll) return "whole";
    const joinsChildren = sum(parents, ownSize) < SHARE.few * size && children.length > 2;
    return joinsChildren || children.every((child) => standsApart(child, parents)) ? "own" : "whole";
  }
  const prose = children.filter((child) => isProse(child, parents.length)).flatMap((child) => [...child.values()].flat());
  if (sum(prose, sizeOf) > SHARE.half * size) return "whole";
  // An editor's formatting differs from cell to cell.
  const steady = children.filter((child) => child.size >= SHARE.nearlyAll * parents.length);
  const isRagged = steady.length < 2 && steady.every((child) => child.size < parents.length);
  return isRagged && parents.every((parent) => isCell(parent) && parent.end - parent.index < 12) ? "whole" : "parts";
}

/** The words that stand alone before an element in its line, such as "By" or "Item no.". They are its label if other records have them too. */
export function leadOf(element: Element): string | undefined {
  const outer = outermost(element);
  const { previous, next, parent } = outer;
  if (!parent || sizeOf(parent) > LENGTH.passage) return undefined;
  const isPair = previous && !previous.previous && !next && hasText(previous);
  const lead = isPair ? lineOf(previous) : ownLine(parent);
  const isLead = readsAsLabel(lead) && (isPair || childrenWithText(parent)[0] === outer) && lineOf(parent).startsWith(lead);
  return isLead ? lead.replace(/ ?[:：]$/, "") : undefined;
}
