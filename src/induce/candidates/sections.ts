// A section is a heading or a label with the siblings that follow it, up to the next one like it.
import { isHeadingLike } from "../../dom/heading.ts";
import { isRow } from "../../dom/table.ts";
import { ancestors, childElements, classNames, contains, descendants, type Element } from "../../dom/tree.ts";
import { childrenWithText, isHeading, lineOf } from "../../page/content.ts";
import { isMarkedLabel } from "../../page/labels.ts";
import { mentions } from "../../lexicon/index.ts";
import { isBare, kindOf } from "../../page/similarity.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { applyOps } from "../../schema/apply.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { isExact, tagAtom } from "../../search/atom.ts";
import { nameAtoms } from "../../search/names.ts";

export interface Section {
  readonly heading: Element;
  readonly title: string;
  /** The operations that lead to it from a scope. */
  readonly ops: readonly Op[];
  /** The heading and its siblings, as one stand-in. */
  readonly run: Element;
}

const MAX_LEVELS = 6;
const MAX_GAP = 40;
const MAX_TITLE = 60;

/** A row that opens a section may also hold a note, such as the year of its figures. */
function sectionTitle(heading: Element): string {
  return lineOf((isRow(heading) ? childrenWithText(heading)[0] : undefined) ?? heading);
}

function opensSection(element: Element, next: Element, vocabulary: Vocabulary): boolean {
  const title = element.end - element.index > MAX_GAP ? "" : sectionTitle(element);
  if (title === "" || title.length > MAX_TITLE || element.tag === "h1") return false;
  if (isHeading(element) || /^(?:caption|legend|summary|thead)$/.test(element.tag)) return true;
  if (classNames(element).some((name) => mentions(name, "title")) && kindOf(element) !== kindOf(next)) return true;
  // A row with more cells heads columns.
  if (isRow(element) && childrenWithText(element).length > 2) return false;
  if (element.tag !== next.tag) return isHeadingLike(element) || isMarkedLabel(element) || vocabulary.coverage([title]) === 1;
  const isTitleRow = isRow(element) && childrenWithText(element).length === 1 && childrenWithText(next).length > 1;
  const isSetOff = !isBare(element) && kindOf(element) !== kindOf(next) && vocabulary.named(title).length > 0;
  return isTitleRow || isSetOff || isHeadingLike(element);
}

/** Selectors for the headings of this one's kind. */
function headingSelectors(heading: Element, vocabulary: Vocabulary): string[] {
  const { css: tag } = tagAtom(heading);
  const named = nameAtoms(heading, vocabulary).filter(isExact).slice(0, 2);
  const holding = descendants(heading)
    .slice(0, 2)
    .map((inner) => `:has(${tagAtom(inner).css})`);
  const ofRow = isRow(heading) ? [":has(> [colspan])", ":not(:has(td))"] : [];
  return ["", ...named.map(({ css }) => css), ...ofRow, ...holding].map((css) => tag + css);
}

function sectionUnder(heading: Element, place: Element, scope: Element, vocabulary: Vocabulary): Section | undefined {
  const title = sectionTitle(heading).replace(/ ?[:：]$/, "");
  // A count or a year in a heading changes from page to page.
  const words = title.split(" ").map(escapeRegex).join("\\s*");
  for (const pattern of new Set([words.replace(/\d+/g, "\\d+"), words])) {
    for (const css of headingSelectors(heading, vocabulary)) {
      const ops = [op("css-all", css), op("with-siblings"), block("filter", op("text-re", `^\\s*${pattern}`)), op("first")];
      const run = applyOps(ops, scope) as Element | undefined;
      if (run && childElements(run)[0] === heading && contains(run, place)) return { heading, title, ops, run };
    }
  }
  return undefined;
}

/** The headings of a scope under which an element stands, from the inside out, whose titles pass a test. */
export function headingsAbove(place: Element, scope: Element, vocabulary: Vocabulary, isWanted: (title: string) => boolean): Element[] {
  const boxes = [place, ...ancestors(place).slice(0, MAX_LEVELS)].filter(({ index }) => index > scope.index);
  return boxes.flatMap((box) => {
    const fits = (other: Element): boolean => opensSection(other, box, vocabulary) && isWanted(sectionTitle(other));
    let heading = box.previous;
    for (let gap = 0; heading && !fits(heading); gap++) heading = gap < MAX_GAP ? heading.previous : undefined;
    return heading ?? [];
  });
}

/** The sections under those headings, where a schema can find them by their titles. */
export function sectionsAround(place: Element, scope: Element, vocabulary: Vocabulary, isWanted: (title: string) => boolean): Section[] {
  return headingsAbove(place, scope, vocabulary, isWanted).flatMap((heading) => sectionUnder(heading, place, scope, vocabulary) ?? []);
}
