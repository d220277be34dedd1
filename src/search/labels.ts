import { regionOf } from "../dom/prominence.ts";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { classNames, type Element } from "../dom/tree.ts";
import { cssString } from "../selector/print.ts";
import type { Atom, Label } from "./atom.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MAX_LENGTH = 40;
/** An element with more descendants than this is no label and no labelled row. */
const MAX_SIZE = 40;
const LABEL_TAGS = new Set(["th", "dt", "label", "legend", "caption", "summary"]);
const LABEL_CLASS = /[-_]label$|^label$|(?:^|[-_])(?:key|term)$|Label$/;

function shortText(element: Element): string {
  return element.end - element.index > MAX_SIZE ? "" : normalizeSpace(textOf(element));
}

export function hasLabel(element: Element, { text, extent }: Label): boolean {
  const own = shortText(element);
  return own.startsWith(text) && (extent === "whole" ? /^ ?[:：]?$/ : /^ ?[:：]/).test(own.slice(text.length));
}

function labelAtom(label: Label, certain: boolean, vocabulary: Vocabulary): Atom[] {
  const { text } = label;
  const isWorded = text.length <= MAX_LENGTH && /\p{L}/u.test(text) && text.split(" ").length <= 5;
  if (!isWorded || vocabulary.quotes(text) || (!certain && /\d/.test(text))) return [];
  const kind = certain || vocabulary.named(text).length > 0 ? "label" : "looseLabel";
  return [{ css: `:contains(${cssString(text)})`, kind, token: text, label }];
}

/** A row of chips or tags is data, whatever its class is called. */
function isRepeated(element: Element): boolean {
  const [name] = classNames(element);
  return [element.previous, element.next].some((other) => other && classNames(other)[0] === name);
}

/** The element's whole text, as the label of what follows it or of its own link. */
export function wholeLabel(element: Element, vocabulary: Vocabulary): Atom[] {
  if (element.tag === "h1" || regionOf(element) === "head") return [];
  const own = shortText(element);
  const text = own.replace(/ ?[:：]$/, "");
  const certain =
    text !== own || LABEL_TAGS.has(element.tag) || (classNames(element).some((name) => LABEL_CLASS.test(name)) && !isRepeated(element));
  const opensPair = element.tag === "td" && !element.previous && element.next?.next === undefined;
  return element.tag === "td" && !certain && !opensPair ? [] : labelAtom({ text, extent: "whole" }, certain, vocabulary);
}

/** The words before a colon at the start of the element's text, as in `Publisher: Tern Books`. */
export function openingLabel(element: Element, vocabulary: Vocabulary): Atom[] {
  const text = /^([^:：\d][^:：]*?) ?[:：](?!\/\/)./u.exec(shortText(element))?.[1];
  return text === undefined || vocabulary.opensValue(text) ? [] : labelAtom({ text, extent: "start" }, true, vocabulary);
}
