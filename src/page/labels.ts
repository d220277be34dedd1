import { commonest, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { columnHeadings, isCell, rowCells } from "../dom/table.ts";
import { normalizeSpace, textAfter } from "../dom/text.ts";
import { contains, descendants, type Element, type Page } from "../dom/tree.ts";
import { isHidden } from "./boilerplate.ts";
import { childrenWithText, hasText, innermost, isWorded, lineOf, linkShare, outermost, ownSize, sizeOf, withWrappers } from "./content.ts";
import { MARKUP, wordsOf } from "../lexicon/index.ts";
import { roleNames } from "./names.ts";
import { kindOf } from "./similarity.ts";
import { patternOf } from "./value-types.ts";

/** A value with the label that the page gives it. */
export interface LabelledValue {
  /** Without its colon. */
  readonly label: string;
  /** It is `element` itself where the label has no element of its own. */
  readonly labelElement: Element;
  /** The element whose text is the value, or holds it. */
  readonly element: Element;
  readonly text: string;
  /** Whether the page alone shows that this is a label. If not, it is one only if other pages or records have it too. */
  readonly isSure: boolean;
}

const MAX_LABEL = 40;
const MAX_LABEL_WORDS = 5;
const MAX_VALUE = 400;
const MAX_LINE = 90;
const LABEL_TAGS = new Set(["th", "dt", "label", "legend", "caption", "summary"]);
const CLOSING_COLON = / ?[:：]$/;

/** Whether a text is short and worded enough to be a label. */
export function readsAsLabel(text: string): boolean {
  return text.length <= MAX_LABEL && /^[^\p{L}\p{N}]?\p{L}[^:：]*[:：]?$/u.test(text) && text.split(" ").length <= MAX_LABEL_WORDS;
}

function couldBeLabel(element: Element): boolean {
  return sizeOf(element) <= MAX_LABEL && readsAsLabel(lineOf(element));
}

/** A row of chips or tags is data, whatever its class is called. */
function isNamedLabel(element: Element): boolean {
  const hasTwin = [element.previous, element.next].some((other) => other && kindOf(other) === kindOf(element));
  return !hasTwin && roleNames(element).some((name) => MARKUP.label.has(wordsOf(name).at(-1) ?? ""));
}

/** Whether a tag, a class or a colon says that an element is a label. */
export function isMarkedLabel(element: Element): boolean {
  if ((LABEL_TAGS.has(element.tag) && (element.tag !== "dt" || linkShare(element) < 1)) || CLOSING_COLON.test(lineOf(element))) return true;
  return isNamedLabel(element) || (/^(?:b|strong)$/.test(element.tag) && /^\s*[:：]/.test(textAfter(element)));
}

type Pair = readonly [Element, Element];

function pairIn(row: Element): Pair | undefined {
  if (sizeOf(row) > MAX_LABEL + MAX_VALUE) return undefined;
  const inner = innermost(row);
  const [first, second, third] = childrenWithText(inner);
  if (!first || !second || third || ownSize(inner) > 0) return undefined;
  // A card and a list of two have two parts as well.
  return withWrappers(inner).some(({ tag }) => tag === "a") || /^(?:li|ul|ol)$/.test(second.tag) || holdsInput(second)
    ? undefined
    : [first, second];
}

function areLabels(elements: readonly Element[]): boolean {
  const isLabel = (element: Element): boolean =>
    couldBeLabel(element) && linkShare(element) === 0 && !/ \d+$|\p{L}{4}[.!]$/u.test(lineOf(element));
  return share(elements, isLabel) > 0.75 && new Set(elements.map(lineOf)).size === elements.length;
}

/** Rows of two parts, of which one names the other: a table of properties, or tiles with a caption under each figure. By label. */
const sheetIn = memo((holder: Element): ReadonlyMap<Element, LabelledValue> => {
  const rows = childrenWithText(holder);
  const pairs = rows.map(pairIn).filter((pair) => pair !== undefined);
  if (pairs.length < Math.max(2, 0.5 * rows.length) || holder.previous?.tag === "thead") return new Map();
  const isLabelFirst = areLabels(pairs.map(([first]) => first));
  if (!isLabelFirst && !areLabels(pairs.map(([, second]) => second))) return new Map();
  const ordered = pairs.map(([first, second]): Pair => (isLabelFirst ? [first, second] : [second, first]));
  // A list of names and prices has one type of value all the way down, below its header.
  const values = ordered.slice(Number(pairs.length > 3)).map(([, value]) => value);
  const patterns = values.map((value) => patternOf(lineOf(value)));
  const usual = commonest(patterns);
  const isMixed = usual === undefined || share(patterns, (pattern) => pattern === usual) < 0.7;
  const isSure = isLabelFirst && isMixed && share(values, (value) => linkShare(value) > 0) < 0.8;
  const labelled = ordered.filter(([label]) => couldBeLabel(label));
  return new Map(labelled.map(([label, value]) => [label, labelledValue(label, value, lineOf(value), isSure)]));
});

function labelledValue(labelElement: Element, element: Element, text: string, isSure = true): LabelledValue {
  return { label: lineOf(labelElement).replace(CLOSING_COLON, ""), labelElement, element, text, isSure };
}

/** The label of a form's field is not that of a value. */
function holdsInput(element: Element): boolean {
  return descendants(element).some((inner) => inner.tag === "select" || (inner.tag === "input" && !isHidden(inner)));
}

/** The bare text that follows a marked label, or else the next element. */
function valueAfter(label: Element, parent: Element): LabelledValue | undefined {
  const line = normalizeSpace(textAfter(label)).replace(/^[:：] ?/, "");
  let next = label.next;
  while (next && !hasText(next) && next.tag !== label.tag && !/^(?:br|dd|td)$/.test(next.tag)) next = next.next;
  const runsOn = ownSize(parent) > 0 || (!label.previous && sizeOf(parent) <= sizeOf(label) + line.length);
  if (isWorded(line) && runsOn && (!next || line !== lineOf(next))) return labelledValue(label, parent, line);
  const shown = next && ownSize(next) === 0 ? childrenWithText(next).filter((child) => !isHidden(child)) : [];
  if (next && shown.length === 1 && childrenWithText(next).length > 1) [next] = shown;
  if (!next || !hasText(next) || sizeOf(next) > MAX_VALUE || CLOSING_COLON.test(lineOf(next))) return undefined;
  return /^(?:ul|ol|table|dl|dt|th)$/.test(next.tag) || holdsInput(next) ? undefined : labelledValue(label, next, lineOf(next));
}

/** A label that has no element of its own, as in `<li>Weight: 310 g</li>`. A remark in brackets on a second line is left out. */
function inlineValue(element: Element): LabelledValue | undefined {
  const [first, second] = element.children;
  if (first?.type !== "text" || sizeOf(element) >= MAX_LINE || !/^(?:li|p|div|span|td|time)$/.test(element.tag)) return undefined;
  const opening = normalizeSpace(first.data);
  const [prefix, label] = /^(\p{L}[^:：.,]{1,29}?) ?(?:: |： ?)/u.exec(`${opening} `) ?? [];
  if (!prefix || !label || !readsAsLabel(label) || lineOf(element).split(/: |：/).length !== 2) return undefined;
  const found = { label, labelElement: element, isSure: false };
  const child = second?.type === "element" ? second : undefined;
  const rest = lineOf(element).slice(opening.length).trim();
  if (child && hasText(child) && prefix.trim() === opening && ownSize(element) < opening.length + 2 && child.next?.tag !== child.tag) {
    return { ...found, element: child, text: lineOf(child) };
  }
  const line = child?.tag === "br" && /^\(.*\)$/.test(rest) ? opening : lineOf(element);
  return { ...found, element, text: line.slice(prefix.trim().length).trim() };
}

/** The value that an element is the label of. */
const labelledBy = memo((element: Element): LabelledValue | undefined => {
  const { parent } = element;
  if (!parent?.parent || !couldBeLabel(element) || sizeOf(parent) === sizeOf(element)) return inlineValue(element);
  const holder = outermost(parent).parent;
  const inSheet = holder && sheetIn(holder).get(element);
  const isCaption = inSheet !== undefined && inSheet.element.index < element.index;
  const isRowOfHeadings = element.tag === "th" && childrenWithText(parent).length > 2;
  if (isCaption || isRowOfHeadings || !isMarkedLabel(element)) return inSheet ?? inlineValue(element);
  return valueAfter(element, parent);
});

/** The labelled values within an element, in page order. */
export function labelledValuesIn(root: Element): LabelledValue[] {
  const found: LabelledValue[] = [];
  const pending = childrenWithText(root).reverse();
  for (let element = pending.pop(); element; element = pending.pop()) {
    const value = labelledBy(element);
    if (value && value.text.length <= MAX_VALUE && isWorded(value.text)) found.push(value);
    for (const child of childrenWithText(element).reverse()) pending.push(child);
  }
  // A label whose value holds more labels is a heading.
  return found.filter(({ labelElement, element }, at) => {
    const next = found[at + 1];
    return !next || contains(element, labelElement) || !contains(element, next.labelElement);
  });
}

export const labelledValuesOn: (page: Page) => readonly LabelledValue[] = memo((page) => labelledValuesIn(page.document));

const labelsOn = memo((page: Page) => new Map(labelledValuesOn(page).map(({ element, label }) => [element, label])));

/** The texts of the header cells above a table's cell, outermost first. */
export function headingsOver(cell: Element): readonly string[] {
  const row = isCell(cell) ? cell.parent : undefined;
  return (row && columnHeadings(row)[rowCells(row).indexOf(cell)]) ?? [];
}

/** What the page calls an element's text: its label, or the heading of its column. */
export function labelOf(element: Element): string | undefined {
  return labelsOn(element.page).get(element) ?? headingsOver(element).findLast(readsAsLabel);
}

/** Where the arrow on a link says that it leads, in any language. */
export function directionOf(text: string): "next" | "previous" | undefined {
  if (text.length > MAX_LABEL || /\d/.test(text)) return undefined;
  if (/[›→⟩❯>»]$/.test(text)) return "next";
  return /^[‹←⟨❮<«]/.test(text) ? "previous" : undefined;
}

const MAX_ICON_NAME = 200;
const ARROW_ICON = /(?:chevron|arrow|angle|caret)(s?[-_]?(?:double[-_]?)?)(?:(right|forward|next)|left|back|prev)/i;

/** The arrow that a link without text shows as an icon, by the icon's name, such as `chevron-right`. */
export function arrowIconOf(link: Element): { readonly direction: "next" | "previous"; readonly isDouble: boolean } | undefined {
  const names = link.tag !== "a" || hasText(link) ? [] : descendants(link).flatMap(({ attrs }) => attrs.map(({ value }) => value));
  const [icon] = names.flatMap((name) => (name.length < MAX_ICON_NAME ? [ARROW_ICON.exec(name)] : [])).filter((found) => found !== null);
  return icon && { direction: icon[2] ? "next" : "previous", isDouble: /s|double/i.test(icon[1] ?? "") };
}
