import { memo } from "../dom/memo.ts";
import { blockText, isBlock, normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, childElements, descendants, type Element } from "../dom/tree.ts";
import { regionOf } from "../page/boilerplate.ts";
import { directionOf, isMarkedLabel } from "../page/labels.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { escapeRegex } from "../schema/regex.ts";
import { cssAttribute, cssString } from "../selector/print.ts";
import type { Atom, Label, LabelAtom } from "./atom.ts";

const MAX_LENGTH = 40;
/** An element with more descendants than this is no label and no labelled row. */
const MAX_SIZE = 40;

export const YEAR = /\b(?:19|20)\d\d\b/;

const shortText = memo((element: Element): string => (element.end - element.index > MAX_SIZE ? "" : normalizeSpace(textOf(element))));

/** What may follow a label's words, as a regex. After a `lead`, a small letter would go on with the label: `Cook` and `Cook time`. */
const ENDINGS: Readonly<Record<Label["extent"], string>> = {
  whole: String.raw`[\s:]*$`,
  start: String.raw`\s*:`,
  lead: String.raw`(?!\s*[a-z])`,
};

/** A regex, valid in Python and in JavaScript, for an element's text. A year in a label changes from page to page. */
export function labelPattern({ text, extent }: Label): string {
  const words = text.split(" ").map(escapeRegex).join("\\s+").replace(YEAR, "\\d+");
  const ending = /^[ -~]*$/.test(text) ? ENDINGS[extent] : ENDINGS[extent].replace(":]", ":：]").replace(/:$/, "[:：]");
  return `^\\s*${words}${ending}`;
}

const labelRegex = memo((label: Label) => new RegExp(labelPattern(label)));

export function hasLabel(element: Element, label: Label): boolean {
  return labelRegex(label).test(shortText(element));
}

function labelAtom(label: Label, certain: boolean, vocabulary: Vocabulary): LabelAtom[] {
  const { text } = label;
  const isWorded = text.length <= MAX_LENGTH && /\p{L}/u.test(text) && text.split(" ").length <= 5;
  if (!isWorded || vocabulary.repeatsValue(text) || (!certain && /\d/.test(text.replace(YEAR, "")))) return [];
  const kind = certain || vocabulary.named(text).length > 0 ? "label" : "looseLabel";
  return [{ css: `:contains(${cssString(text)})`, kind, token: text, label }];
}

export function headingLabel(text: string, vocabulary: Vocabulary): LabelAtom[] {
  return labelAtom({ text: text.replace(/ ?[:：]$/, ""), extent: "whole" }, true, vocabulary);
}

/** Whether an element's text stands on several lines or in several cells, and so is more than a label. */
function isParted(element: Element): boolean {
  return (
    descendants(element).filter((inner) => isBlock(inner) && shortText(inner) !== "" && shortText(inner) !== shortText(element)).length > 1
  );
}

/** Among a row's cells, a label opens the only pair, or opens one of several and is bold or says the field's name. */
function opensPair(cell: Element, text: string, vocabulary: Vocabulary): boolean {
  if (!cell.previous && cell.next?.next === undefined) return true;
  const isBold = (element: Element): boolean =>
    childElements(element).some((child) => /^(?:b|strong)$/.test(child.tag) && shortText(child) === shortText(element));
  return cell.position % 2 === 1 && cell.next !== undefined && (vocabulary.coverage([text]) === 1 || (isBold(cell) && !isBold(cell.next)));
}

/** The element's whole text, as the label of what follows it or of its own link. */
export function wholeLabel(element: Element, vocabulary: Vocabulary): LabelAtom[] {
  if (element.tag === "h1" || regionOf(element) === "head") return [];
  const own = shortText(element);
  if (own === "" || own.length > 2 * MAX_LENGTH || isParted(element)) return [];
  const text = own.replace(/ ?[:：]$/, "");
  const certain = isMarkedLabel(element);
  if (element.tag === "td" && !certain && !opensPair(element, text, vocabulary)) return [];
  const label: Label = { text, extent: "whole" };
  const direction = /^(?:a|button|li)$/.test(element.tag) ? directionOf(text) : undefined;
  if (direction && vocabulary.named(direction).length > 0) {
    return [{ css: `:contains(${cssString(text)})`, kind: "label", token: direction, label }];
  }
  return labelAtom(label, certain, vocabulary);
}

/** Bare words before a child element or a figure: `Cook<span>55m</span>`, `Serves 4`. */
function leadingWords({ children }: Element, text: string): string | undefined {
  const [first, second] = children.filter((child) => child.type === "element" || (child.type === "text" && child.data.trim() !== ""));
  const words = /^\p{L}[\p{L}\p{M}]+(?: [\p{L}\p{M}]+){0,2}/u.exec(first?.type === "text" ? normalizeSpace(first.data) : "")?.[0];
  if (words === undefined || first?.type !== "text") return undefined;
  return (second?.type === "element" && normalizeSpace(first.data) === words) || /^ \d/.test(text.slice(words.length)) ? words : undefined;
}

/** The words that open the element's text, as in `Publisher: Tern Books`. */
export function openingLabel(element: Element, vocabulary: Vocabulary): Atom[] {
  const own = shortText(element);
  const text = /^([^:：\d][^:：]*?) ?[:：](?!\/\/)./u.exec(own)?.[1];
  if (text !== undefined) {
    const [firstLine = ""] = blockText(element).trimStart().split("\n", 1);
    const isLabel = normalizeSpace(firstLine).length >= text.length && !vocabulary.opensValue(text);
    return isLabel ? labelAtom({ text, extent: "start" }, true, vocabulary) : [];
  }
  const lead = own === "" ? undefined : leadingWords(element, own);
  return lead === undefined || vocabulary.opensValue(lead) ? [] : labelAtom({ text: lead, extent: "lead" }, false, vocabulary);
}

/** Metadata in numbered pairs, `label1` and `data1`, has its label in the element before it. */
export function slotLabel(slot: Element, vocabulary: Vocabulary): Atom[] {
  const { previous } = slot;
  if (!previous) return [];
  const [own, before] = [slot, previous].map((element) => /\d+$/.exec(attribute(element, "name") ?? "")?.[0]);
  const text = attribute(previous, "content");
  if (own === undefined || own !== before || !text || text.length > MAX_LENGTH || vocabulary.repeatsValue(text)) return [];
  return [{ css: cssAttribute("content", "=", text), kind: "label", key: "[content", token: text }];
}
