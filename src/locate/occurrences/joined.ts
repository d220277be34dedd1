import { elementsWithin, type Element } from "../../dom/tree.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { lineOf } from "../../page/content.ts";
import { textLength } from "../../page/text-index.ts";
import { DAY_FORMAT } from "../../schema/values/moment.ts";
import { readTime } from "../../schema/values/time.ts";
import { momentFormatOf, momentOptions } from "../readers/dates.ts";
import { locate } from "./occurrences.ts";

/** A value that the page shows in several places: the texts to join, and what turns the joined text into the value. */
interface Joining {
  readonly parts: readonly Part[];
  /** What stands before each part after the first. */
  readonly separators: readonly string[];
  readonly isDate: boolean;
}

interface Part {
  /** The whole text of some element. */
  readonly text: string;
  /** Whether only the year in it is wanted. */
  readonly onlyYear?: boolean;
}

const SEPARATOR = /, | [-–—|/·] |: | |(?<=^\p{Sc})(?=\d)/gu;
export const YEAR_IN_TEXT = /(?<!\d)((?:19|20)\d\d)(?!\d)/;
const MAX_PARTS = 4;
const MAX_LENGTH = 160;
const MAX_DATE_PART = 40;
const MAX_TRIED = 30;

function standsWhole(text: string, scope: Element): boolean {
  return locate(text, scope).some(({ source, whole }) => whole && source === "text");
}

/** The fewest parts into which a text falls, each of them an element's whole text. */
function textParts(text: string, scope: Element, most: number): Joining | undefined {
  if (standsWhole(text, scope)) return { parts: [{ text }], separators: [], isDate: false };
  for (const { index, 0: separator } of most > 1 ? [...text.matchAll(SEPARATOR)].reverse() : []) {
    const head = text.slice(0, index);
    const rest = standsWhole(head, scope) ? textParts(text.slice(index + separator.length), scope, most - 1) : undefined;
    if (rest) return { parts: [{ text: head }, ...rest.parts], separators: [separator, ...rest.separators], isDate: false };
  }
  return undefined;
}

export function joinedText({ parts, separators }: Joining): string {
  const texts = parts.map(({ text, onlyYear }) => (onlyYear ? YEAR_IN_TEXT.exec(text)?.[0] : text));
  return texts.map((text = "", at) => (separators[at - 1] ?? "") + text).join("");
}

function shortTexts(elements: readonly Element[], holds: (text: string) => boolean): string[] {
  const texts = elements.filter((element) => textLength(element) > 0 && textLength(element) <= MAX_DATE_PART).map(lineOf);
  return [...new Set(texts.filter(holds))].slice(0, MAX_TRIED);
}

/** A day whose year, or month and year, stand elsewhere, or a time of day whose date does. */
function dateParts(value: string, scope: Element): Joining | undefined {
  const [year, day, minutes] = [value.slice(0, 4), String(Number(value.slice(8, 10))), value.slice(14, 16)];
  const isOwn = (text: string): boolean =>
    !text.includes(year) &&
    (minutes === "" ? new RegExp(`(?<!\\d)0?${day}(?!\\d)`).test(text) : readTime(text)?.minute === Number(minutes));
  const own = shortTexts(elementsWithin(scope), isOwn).sort((a, b) => a.length - b.length);
  if (own.length === 0) return undefined;
  // The nearest heading above a record comes first.
  const around = scope.parent ? scope.page.elements.slice(0, scope.end).reverse() : scope.page.elements;
  const content = around.filter((element) => regionOf(element) === "content");
  const others = shortTexts(content, (text) => text.includes(year));
  const joining = (first: Part, separator: string, last: Part): Joining => ({
    parts: [first, last],
    separators: [separator],
    isDate: true,
  });
  const joiningsOf = (text: string, other: string): Joining[] => {
    if (minutes !== "") return [joining({ text: other }, " ", { text })];
    const withYear = [" ", "/"].map((separator) => joining({ text }, separator, { text: other, onlyYear: true }));
    return [...withYear, joining({ text }, " ", { text: other })];
  };
  const joinings = own.flatMap((text) => others.flatMap((other) => joiningsOf(text, other)));
  return joinings.find((each) => momentOptions(joinedText(each), value, scope.page).length > 0);
}

/** How a value that stands nowhere in one piece can be put together in a scope, if it can. */
export function joiningOf(value: string, scope: Element): Joining | undefined {
  if (value.length > MAX_LENGTH) return undefined;
  if (momentFormatOf(value)?.startsWith(DAY_FORMAT)) return dateParts(value, scope);
  const joining = textParts(value, scope, MAX_PARTS) ?? (scope.parent ? textParts(value, scope.page.document, 2) : undefined);
  return joining && joining.parts.length > 1 ? joining : undefined;
}

/** The parts of such a value that belong to its own record. A date's year or day is often a heading's. */
export function ownParts(value: string, scope: Element): string[] {
  const { parts = [], isDate = false } = joiningOf(value, scope) ?? {};
  return parts.map(({ text }) => text).filter((text) => !isDate || !text.includes(value.slice(0, 4)));
}
