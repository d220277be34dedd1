import { lineOf, ownSize, sizeOf, withWrappers } from "../discover/content.ts";
import { factsIn, readsAsLabel } from "../discover/facts.ts";
import { headingsBefore, inFrame } from "../discover/frame.ts";
import { roleWords, signatureOf } from "../discover/markup.ts";
import { memo } from "../dom/memo.ts";
import { isStruck, regionOf } from "../page/boilerplate.ts";
import { columnHeadings, isCell, isRow, rowCells } from "../dom/table.ts";
import { ancestors, attribute, childElements, type Element, type Page } from "../dom/tree.ts";
import { tokenKind, wordsOf } from "../page/names.ts";
import { innermost } from "./nodes.ts";
import type { Sighting } from "./sightings.ts";

/** What can be said of a node without a selector, and so may outlast a redesign. */
export interface Traits {
  /** The tags of the element and of the wrappers that hold nothing else. */
  readonly tags: readonly string[];
  /** The words in their names. */
  readonly words: readonly string[];
  /** Those of each of the next ancestors, nearest first. */
  readonly outerWords: readonly (readonly string[])[];
  /** Its label, its column's heading or, for a list, the heading above it. In lower case. */
  readonly label: string | undefined;
  /** The same for nodes that one template writes at one place. */
  readonly place: string;
  readonly aside: boolean;
  readonly hidden: boolean;
  readonly struck: boolean;
}

const OUTER_LEVELS = 4;
const MAX_LABEL = 40;
const NAMING_ATTRIBUTES = ["itemprop", "property", "name", "rel", "data-test", "data-qa", "data-field", "data-component"];

function declaredNames(element: Element): string[] {
  return NAMING_ATTRIBUTES.flatMap((name) => attribute(element, name) ?? []);
}

const namesOf = memo((element: Element): string[] => {
  const folder = element.tag === "a" ? /^(?:https?:\/\/[^/]+)?\/([a-z]+)\/./.exec(attribute(element, "href") ?? "")?.[1] : undefined;
  const words = [
    ...roleWords(element),
    ...[...declaredNames(element), folder ?? "", /-|^(?:article|time)$/.test(element.tag) ? element.tag : ""].flatMap(wordsOf),
  ];
  return [...new Set(words)].filter((word) => word.length > 2 && (tokenKind(word) === "word" || /^(?:body|content)$/.test(word)));
});

/** The element, the only children that hold all its text, and its wrappers. */
function lineageOf(element: Element, scope: Element): Element[] {
  return sizeOf(element) === 0 ? [element] : withWrappers(innermost(element), scope);
}

const factLabels = memo((page: Page) => new Map(factsIn(page.document).map(({ mark, label }) => [mark.element, label])));

function isPair(row: Element | undefined): row is Element {
  return row !== undefined && childElements(row).length === 2 && ownSize(row) === 0 && readsAsLabel(childElements(row)[0]!);
}

/** Whether an element opens one of several like rows of two like cells, as in a table made of `div`s. */
function opensGridRow(cell: Element): boolean {
  const row = cell.parent;
  const isGridRow = (other: Element | undefined): boolean => isPair(other) && signatureOf(other) === signatureOf(row!);
  return isPair(row) && signatureOf(cell) === signatureOf(cell.next!) && [row.previous, row.next].some(isGridRow);
}

function isLabel(element: Element, scope: Element): boolean {
  if (sizeOf(element) > MAX_LABEL) return false;
  return /^(?:th|dt|label)$/.test(element.tag) || /[:：]$/.test(lineOf(element)) || (!scope.parent && opensGridRow(element));
}

function labelOf(element: Element, scope: Element): string | undefined {
  const { previous, parent } = element;
  if (previous && isLabel(previous, scope)) return lineOf(previous);
  const heading =
    isCell(element) && parent && isRow(parent) ? columnHeadings(parent)[rowCells(parent).indexOf(element)]?.at(-1) : undefined;
  return factLabels(element.page).get(element) ?? (heading && !/\d/.test(heading) ? heading : undefined);
}

function headingOf(element: Element): string | undefined {
  const heading = headingsBefore(element).findLast(({ tag }) => tag !== "h1");
  return heading && sizeOf(heading) <= MAX_LABEL ? lineOf(heading) : undefined;
}

function placeOf(element: Element, scope: Element): string {
  if (element === scope) return ":scope";
  if (element.tag === "h1" || regionOf(element) === "head") return [element.tag, ...declaredNames(element)].join(" ");
  return `${element.parent!.index > scope.index ? signatureOf(element.parent!) : ""} > ${signatureOf(element)}`;
}

export const traitsOf: (sighting: Sighting) => Traits = memo(({ scope, elements, attribute: source, name, isList }: Sighting) => {
  const element = elements[0]!;
  const lineage = lineageOf(element, scope);
  const inHead = regionOf(element) === "head";
  const outer = inHead
    ? []
    : ancestors(lineage.at(-1)!)
        .filter(({ index, tag }) => index > scope.index && tag !== "body" && tag !== "html")
        .slice(0, OUTER_LEVELS);
  const given = inHead ? undefined : (name ?? [...lineage, ...outer.slice(0, 1)].map((holder) => labelOf(holder, scope)).find(Boolean));
  const label = (given ?? (isList ? headingOf(element) : undefined))?.replace(/\s*[:：]$/, "").toLowerCase();
  const dataWords = source?.startsWith("data-") ? wordsOf(source).slice(1) : [];
  return {
    tags: [...new Set(lineage.map(({ tag }) => tag))],
    words: inHead && name !== undefined ? wordsOf(name) : [...new Set([...lineage.flatMap(namesOf), ...dataWords])],
    outerWords: outer.map(namesOf),
    label,
    place: [placeOf(isList ? element : lineage[0]!, scope), source, given?.toLowerCase() ?? name].filter(Boolean).join(" "),
    aside: !inHead && inFrame(element) && !(scope.parent && inFrame(scope)),
    hidden: regionOf(element) === "hidden" && regionOf(scope) !== "hidden",
    struck: [...lineage, ...outer.slice(0, 1)].some(isStruck),
  };
});
