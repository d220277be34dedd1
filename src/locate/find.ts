import { fold, spellings, squash, straighten } from "../dom/fold.ts";
import { parsePage } from "../dom/parse.ts";
import { blockText, isSilent, normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, classNames, type Element, type Page } from "../dom/tree.ts";
import { regionOf } from "../page/boilerplate.ts";
import { textIndex, textLength } from "../page/text-index.ts";
import { embeddedHits, type Embedding } from "./embedded/hits.ts";
import { locate } from "./occurrences/occurrences.ts";
import type { Occurrence } from "./occurrences/text.ts";

export interface Hit {
  readonly element: Element;
  /** The attribute that holds the text, when the element's own text does not. */
  readonly attribute?: string;
  /** The whole text, or attribute value, that the hit stands in. */
  readonly value: string;
  /** The hit with a little of what surrounds it. */
  readonly context: string;
  /** Where the element hides the text, as data or as markup. Its `value` is then not in the element's own text. */
  readonly embedded?: Embedding;
}

const CONTEXT_LENGTH = 40;
const REGION_RANKS = { content: 0, boilerplate: 1, head: 2, hidden: 3 } as const;

export function around(value: string, text: string): string {
  const at = Math.max(0, straighten(value).toLowerCase().indexOf(fold(text).toLowerCase()));
  const [start, end] = [Math.max(0, at - CONTEXT_LENGTH), at + text.length + CONTEXT_LENGTH];
  return (start > 0 ? "…" : "") + value.slice(start, end) + (end < value.length ? "…" : "");
}

/** Text nodes that hold the text inside a word, which is no value but is worth showing to someone who searches. */
function insideWords(page: Page, text: string): Occurrence[] {
  const wanted = fold(text).toLowerCase();
  const pieces = wanted === "" ? [] : textIndex(page).pieces.filter(({ raw }) => fold(raw).toLowerCase().includes(wanted));
  return pieces.map(({ owner }) => ({ element: owner, source: "text", whole: false }));
}

function findInTree(page: Page, text: string): Hit[] {
  const all = locate(text, page.document);
  const isBroken = !all.some(({ source, whole }) => source === "text" && whole);
  const located = all.filter(
    ({ source, whole }) => source === "text" || source === "attribute" || (source === "pruned" && whole && isBroken),
  );
  const occurrences = located.some(({ source }) => source !== "attribute") ? located : [...insideWords(page, text), ...located];
  const holders = new Map(occurrences.filter(({ source }) => source !== "attribute").map((occurrence) => [occurrence.element, occurrence]));
  const wrappers = new Set(
    [...holders.keys()].flatMap((element) => (element.parent && textLength(element.parent) === textLength(element) ? element.parent : [])),
  );
  const hits = [
    ...[...holders.values()].filter(({ element }) => !wrappers.has(element)),
    ...occurrences.filter(({ source }) => source === "attribute"),
  ].map((occurrence) => {
    const { element, attribute: name, whole } = occurrence;
    const value = normalizeSpace(name === undefined ? blockText(element) || textOf(element) : (attribute(element, name) ?? ""));
    const region = regionOf(element);
    const otherCase = !spellings(text).some((spelling) => fold(value).includes(fold(spelling)));
    const rank =
      32 * Number(name !== undefined) +
      16 * Number(region === "head" || region === "hidden") +
      8 * Number(!whole) +
      2 * REGION_RANKS[region] +
      Number(otherCase);
    return { rank, hit: { element, ...(name !== undefined && { attribute: name }), value, context: around(value, text) } };
  });
  return hits.sort((a, b) => a.rank - b.rank || a.hit.element.index - b.hit.element.index).map(({ hit }) => hit);
}

/**
 * The deepest elements that hold a text, in their text or an attribute. Visible, whole and main-content hits come first,
 * and those in what the page embeds come last.
 */
export function findText(page: Page, text: string): Hit[] {
  const embedded = embeddedHits(page, text, (view) => findInTree(view, text));
  return [...findInTree(page, text), ...embedded.map((hit) => ({ ...hit, context: around(hit.value, text) }))];
}

/** The elements that an HTML fragment shows: the same tag, at least its attributes and classes, and its text if it has any. */
export function findFragment(page: Page, html: string): Element[] {
  // Inside a template, a lone cell or row keeps its tag.
  const content = parsePage(`<template>${html}`).elements.find(({ tag }) => tag === "template")?.content;
  const model = content?.children.find((child) => child.type === "element");
  if (!model) return [];
  const text = squash(textOf(model));
  const hasAttributes = (element: Element): boolean =>
    model.attrs.every(({ name, value }) =>
      name === "class"
        ? classNames(model).every((token) => classNames(element).includes(token))
        : attribute(element, name.toLowerCase()) === value,
    );
  const found = page.elements.filter(
    (element) =>
      element.tag === model.tag &&
      hasAttributes(element) &&
      (text === "" || ((isSilent(element) || textLength(element) === text.length) && squash(textOf(element)) === text)),
  );
  const innermost = found.filter((element, at) => text === "" || (found[at + 1]?.index ?? Infinity) >= element.end);
  return innermost.sort((a, b) => REGION_RANKS[regionOf(a)] - REGION_RANKS[regionOf(b)]);
}
