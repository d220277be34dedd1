import { share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace, textAfter } from "../dom/text.ts";
import { ancestors, childElements, contains, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { hasText, lineOf, linkShare, ownSize, sizeOf } from "./content.ts";
import { hasRole, roleWords, signatureOf } from "./markup.ts";
import { isWorded, textMark, typeOf } from "./values.ts";

/** A value with the label that the page gives it. */
export interface Fact {
  readonly label: string;
  readonly labelElement: Element;
  readonly mark: Mark;
}

const MAX_LABEL = 40;
const MAX_VALUE = 400;
/** No fact sheet is longer, and the search for one ends here. */
const MAX_FACTS = 500;
const LABEL_WORDS = /^(label|key|term)$/;
const SHEET_WORDS = /^(specs?|specifications?|attributes|properties|facts|characteristics|infobox)$/;

export function readsAsLabel(element: Element): boolean {
  if (sizeOf(element) > MAX_LABEL) return false;
  return /^[^\p{L}\p{N}]?\p{L}[^:：]*[:：]?$/u.test(lineOf(element)) && lineOf(element).split(" ").length <= 5;
}

function filledChildren(element: Element): Element[] {
  return childElements(element).filter(hasText);
}

/** Rows of two, where the left names the right. A list of names and prices has one type of value all the way down. */
const isFactSheet: (holder: Element) => boolean = memo((holder) => {
  const rows = filledChildren(holder)
    .map(filledChildren)
    .filter(({ length }) => length > 1);
  const named = [holder, ...ancestors(holder).slice(0, 2)].flatMap(roleWords).some((word) => SHEET_WORDS.test(word));
  if (rows.length < 2 || !(named || (holder.tag === "tbody" && holder.previous?.tag !== "thead"))) return false;
  const isLabelled = (row: readonly Element[]): boolean =>
    row.length === 2 && readsAsLabel(row[0]!) && linkShare(row[0]!) === 0 && row[1]!.tag !== "th";
  if (!rows.every(isLabelled) || new Set(rows.map(([label]) => lineOf(label!))).size < rows.length) return false;
  // The first row may be a header.
  const values = rows.slice(Number(rows.length > 3)).map(([, value]) => lineOf(value!));
  const types = new Set(values.map((value) => typeOf(value) ?? value.replace(/\d[\d.,]*/g, "0")));
  return named || (types.size > 1 && share(rows, (row) => linkShare(row[1]!) > 0) < 0.8);
});

function isLabel(element: Element): boolean {
  const { parent, tag } = element;
  if (!parent?.parent || !readsAsLabel(element) || sizeOf(parent) === sizeOf(element)) return false;
  if (tag === "dt" || /[:：]$/.test(lineOf(element)) || (/^(b|strong)$/.test(tag) && /^\s*[:：]/.test(textAfter(element)))) return true;
  if (hasRole(element, LABEL_WORDS) && element.next && signatureOf(element.next) !== signatureOf(element)) return true;
  if (element.position > 2 || parent.children.length > 9) return false;
  const [first, second, third] = filledChildren(parent);
  return first === element && !third && second !== undefined && ((tag === "th" && second.tag === "td") || isFactSheet(parent.parent));
}

function valueAfter(label: Element): Mark | undefined {
  const line = normalizeSpace(textAfter(label)).replace(/^[:：] ?/, "");
  let next = label.next;
  while (next && sizeOf(next) === 0 && next.tag !== label.tag && !/^(br|dd|td)$/.test(next.tag)) next = next.next;
  const runsOn = ownSize(label.parent!) > 0 || (!label.previous && sizeOf(label.parent!) <= sizeOf(label) + line.length);
  if (isWorded(line) && runsOn && (!next || line !== lineOf(next))) return textMark(label.parent!, line);
  return next && !/[:：]$/.test(lineOf(next)) && !/^(ul|ol|table|dl|dt)$/.test(next.tag) ? textMark(next) : undefined;
}

const pageFacts: (page: Page) => readonly Fact[] = memo((page) => findFacts(page.document));

const INLINE_LABEL = /^(\p{L}[^:：.,]{1,29})(?:: |：)/u;

/** An element's line or, where a remark follows a break, as in `Price: 6.86<br>(Save 14%)`, what stands before it. */
function factLine(element: Element, opening: string): string {
  const next = element.children[1];
  const remark = lineOf(element).slice(opening.length).trim();
  return next?.type === "element" && next.tag === "br" && /^\(.*\)$/.test(remark) ? opening : lineOf(element);
}

/** A fact whose label has no element of its own, as in `<li>Weight: 310 g</li>`. */
export function inlineFact(element: Element): Fact | undefined {
  const [first] = element.children;
  if (first?.type !== "text" || !/^(li|p|div|span|td|time)$/.test(element.tag) || sizeOf(element) >= 90) return undefined;
  const opening = normalizeSpace(first.data);
  const [prefix, label] = INLINE_LABEL.exec(`${opening} `) ?? [];
  if (!prefix || !label || label.split(" ").length > 4 || lineOf(element).split(/: |：/).length !== 2) return undefined;
  const mark = textMark(element, factLine(element, opening).slice(prefix.length));
  return mark && { label, labelElement: element, mark };
}

export function inlineFacts(page: Page): Fact[] {
  return page.elements.flatMap((element) => inlineFact(element) ?? []);
}

/** Whether elements are the rows of one fact sheet, each with a label of its own, and so not records. */
export function areFactRows(rows: readonly Element[]): boolean {
  const facts = rows.map(factsIn);
  return share(facts, ({ length }) => length === 1) > 0.7 && new Set(facts.flat().map(({ label }) => label)).size > 0.7 * rows.length;
}

export function factsIn(root: Element): readonly Fact[] {
  return root.parent ? findFacts(root) : pageFacts(root.page);
}

/** The labelled values within an element: table rows, definition lists, and text after a label. */
function findFacts(root: Element): Fact[] {
  const facts: Fact[] = [];
  for (let at = root.index + 1; at < root.end && facts.length < MAX_FACTS; at++) {
    const element = root.page.elements[at]!;
    if (sizeOf(element) === 0) at = element.end - 1;
    else if (isLabel(element)) {
      const mark = valueAfter(element);
      if (mark && `${mark.value}`.length <= MAX_VALUE) facts.push({ label: lineOf(element), labelElement: element, mark });
    }
  }
  // A label whose value holds more labels is a heading.
  return facts.filter(
    ({ labelElement, mark }, at) =>
      mark.element === labelElement.parent || !facts[at + 1] || !contains(mark.element, facts[at + 1]!.labelElement),
  );
}
