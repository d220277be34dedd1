import { memo } from "../dom/memo.ts";
import { normalizeSpace, textAfter } from "../dom/text.ts";
import { ancestors, childElements, type Element } from "../dom/tree.ts";
import type { Mark } from "../values/mark.ts";
import { lineOf, linkShare, ownSize, sizeOf } from "./content.ts";
import { share } from "./tally.ts";
import { isWorded, textMark, typeOf } from "./values.ts";
import { wordsOf } from "./words.ts";

/** A value with the label that the page gives it. */
export interface Fact {
  readonly label: string;
  readonly labelElement: Element;
  readonly mark: Mark;
}

const MAX_LABEL = 40;
const MAX_VALUE = 400;
const LABEL_WORDS = /^(label|key|term)$/;
const SHEET_WORDS = /^(specs?|specifications?|attributes|properties|facts|characteristics|infobox)$/;

export function readsAsLabel(element: Element): boolean {
  return sizeOf(element) <= MAX_LABEL && /^[^\p{L}\p{N}]?\p{L}/u.test(lineOf(element)) && lineOf(element).split(" ").length <= 5;
}

function filledChildren(element: Element): Element[] {
  return childElements(element).filter((child) => sizeOf(child) > 0);
}

/** Rows of two, where the left names the right. A list of names and prices has one type of value all the way down. */
const isFactSheet: (holder: Element) => boolean = memo((holder) => {
  const rows = filledChildren(holder).map(filledChildren).filter(({ length }) => length > 1);
  const named = [holder, ...ancestors(holder).slice(0, 2)].flatMap(wordsOf).some((word) => SHEET_WORDS.test(word));
  if (rows.length < 2 || !(named || (holder.tag === "tbody" && holder.previous?.tag !== "thead"))) return false;
  const labelled = share(rows, (row) => row.length === 2 && readsAsLabel(row[0]!) && linkShare(row[0]!) === 0 && row[1]!.tag !== "th") === 1;
  const types = new Set(rows.map((row) => typeOf(lineOf(row[1]!)) ?? (/^[\d.,]+$/.test(lineOf(row[1]!)) ? "number" : row)));
  return labelled && new Set(rows.map((row) => lineOf(row[0]!))).size === rows.length && (named || (types.size > 1 && share(rows, (row) => linkShare(row[1]!) > 0) < 0.8));
});

function isLabel(element: Element): boolean {
  const { parent, tag } = element;
  if (!parent?.parent || !readsAsLabel(element) || sizeOf(parent) === sizeOf(element)) return false;
  if (tag === "dt" || /[:：]$/.test(lineOf(element)) || wordsOf(element).some((word) => LABEL_WORDS.test(word))) return true;
  if (tag === "b" || tag === "strong") if (/^\s*[:：]/.test(textAfter(element))) return true;
  if (element.position > 2 || parent.children.length > 9) return false;
  const [first, second, third] = filledChildren(parent);
  return first === element && !third && second !== undefined && ((tag === "th" && second.tag === "td") || isFactSheet(parent.parent));
}

function valueAfter(label: Element): Mark | undefined {
  const line = normalizeSpace(textAfter(label)).replace(/^[:：] ?/, "");
  let next = label.next;
  while (next && sizeOf(next) === 0 && next.tag !== label.tag && !/^(br|dd|td)$/.test(next.tag)) next = next.next;
  if (isWorded(line) && ownSize(label.parent!) > 0 && (!next || line !== lineOf(next))) return textMark(label.parent!, line);
  return next && !/[:：]$/.test(lineOf(next)) && !/^(ul|ol|table|dl|dt)$/.test(next.tag) ? textMark(next) : undefined;
}

/** The labelled values within an element: table rows, definition lists, and text after a label. */
export function factsIn(root: Element): Fact[] {
  const facts: Fact[] = [];
  for (let at = root.index + 1; at < root.end; at++) {
    const element = root.page.elements[at]!;
    if (sizeOf(element) === 0) at = element.end - 1;
    else if (isLabel(element)) {
      const mark = valueAfter(element);
      if (mark && `${mark.value}`.length <= MAX_VALUE) facts.push({ label: lineOf(element), labelElement: element, mark });
    }
  }
  return facts;
}
