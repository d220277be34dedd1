import { groupBy, ranked, share } from "../common/collections.ts";
import { isBlock } from "../dom/text.ts";
import { ancestors, attribute, contains, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText, regionOf } from "../page/boilerplate.ts";
import { childrenWithText, isHeading, lineOf, linkShare, ownSize, sizeOf, withWrappers } from "../page/content.ts";
import { headlineOf, titlesOf } from "../page/headline.ts";
import { labelledValuesOn, type LabelledValue } from "../page/labels.ts";
import { means, wordsFor, wordsOf } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { isBare, overlap } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { FIELD_WEIGHTS, scoreBy } from "../weights/discovery.ts";
import { metaFields, PLUMBING } from "./declared.ts";
import { classWord, isRoleWord, microdataName, namesFor, snakeCase } from "./names.ts";
import { counterpartOn, MAX_ALIKE, MAX_LINE, placeOf, placesOn, valuesOn, type Value } from "./shown-values.ts";

export interface SingleValue {
  /** What it might be called, best first. */
  readonly names: readonly string[];
  readonly mark: Mark;
  readonly isImage: boolean;
  readonly label: string | undefined;
  readonly score: number;
}

const MIN_WIDTH = 200;

/** A later heading with the class of a title that shares most of its words with the headline. */
function echoOfHeadline(page: Page): Element | undefined {
  const headline = headlineOf(page);
  const words = new Set(headline ? wordsOf(lineOf(headline)) : []);
  const echoes = (element: Element): boolean =>
    isHeading(element) &&
    hasRole(element, wordsFor("title")) &&
    !inBoilerplate(element) &&
    overlap(words, new Set(wordsOf(lineOf(element)))) >= 0.3;
  return page.elements.slice(headline?.end).find((element) => linkShare(element) === 0 && echoes(element));
}

function isByline({ mark: { element }, lead }: Value): boolean {
  const around = [element, ...ancestors(element).slice(0, 3)].filter((above) => sizeOf(above) < sizeOf(element) + 40);
  const saysSo = (above: Element): boolean =>
    hasRole(above, new Set(["byline", "author"])) || /\bauthors?\b/.test(`${attribute(above, "rel")} ${attribute(above, "href")}`);
  return (
    sizeOf(element) < 50 &&
    !/\d/.test(lineOf(element)) &&
    (means(lead ?? "", "by") || (around.some(saysSo) && !means(lineOf(element), "by")))
  );
}

function namesOf(value: Value, label: string | undefined): string[] {
  const { element, attribute: source } = value.mark;
  if (value.isImage) return [element.attrs.some(({ value: text }) => /logo/i.test(text)) ? "logo" : "image", "other_image"];
  const names = namesFor(element, [String(value.mark.value)]);
  const known = [snakeCase(label ?? ""), microdataName(element), source && !microdataName(element) ? "rating" : undefined];
  const byline =
    isByline(value) && typeOf(String(value.mark.value)) === undefined && !/^(?:author_|role)/.test(names[0] ?? "") ? ["author"] : [];
  return [...known.filter((name) => name !== undefined), ...byline, ...names];
}

function isPlumbing(element: Element): boolean {
  const property = attribute(element, "itemprop");
  const owner =
    property &&
    ancestors(element)
      .map((above) => attribute(above, "itemtype"))
      .find(Boolean);
  return property !== undefined && (PLUMBING.test(property) || /(?:Image|Video)Object|ListItem/.test(owner ?? ""));
}

function isInProse(element: Element): boolean {
  const block = [element, ...ancestors(element).slice(0, 3)].find(isBlock);
  const paragraphs = block?.parent
    ? childrenWithText(block.parent)
        .slice(0, 30)
        .filter((sibling) => sibling.tag === "p" && ownSize(sibling) > MAX_LINE / 2)
    : [];
  return block !== undefined && isBare(block) && paragraphs.length > 1;
}

/** What holds a labelled value together with its neighbours. */
function sheetOf({ labelElement, element }: LabelledValue): Element | undefined {
  return labelElement === element || (contains(element, labelElement) && element.tag === "p")
    ? labelElement.parent
    : labelElement.parent?.parent;
}

/** A bold lead-in to a paragraph or a tip is the writer's. */
function isLeadIn({ labelElement, element, text }: LabelledValue): boolean {
  return isInProse(element) || (contains(element, labelElement) && text.length > MAX_LINE / 2);
}

/** A label is the template's if other pages have it, or some of its neighbours. With one page, a lone colon is too little to go by. */
function labelTest(page: Page, others: readonly Page[]): (value: LabelledValue) => boolean {
  const known = new Set(others.flatMap(labelledValuesOn).map(({ label }) => label));
  const sheets = groupBy(labelledValuesOn(page), sheetOf);
  return (value) => {
    const sheet = sheets.get(sheetOf(value)) ?? [];
    if (others.length > 0) return known.has(value.label) || share(sheet, ({ label }) => known.has(label)) > 0.3;
    return value.labelElement === value.element ? sheet.length > 1 : value.isSure && !isLeadIn(value);
  };
}

/** The values of a page that could be fields, best first. `others` are pages of its template, and `skips` says what is read apart. */
export function singleValues(page: Page, others: readonly Page[], skips: (element: Element) => boolean): SingleValue[] {
  const values = valuesOn(page).filter(({ mark }) => !skips(mark.element) && !isPlumbing(mark.element));
  const headline = headlineOf(page)?.index ?? 0;
  const echo = echoOfHeadline(page);
  const shown = values.filter(({ mark }) => regionOf(mark.element) === "content");
  // A card further down, such as a recipe's, starts with the subject's name again.
  const starts = [headline, ...(echo ? [echo.index] : [])].map((index) => shown.filter(({ mark }) => mark.element.index < index).length);
  const summary = [
    ...titlesOf(page),
    ...metaFields(page).flatMap(([name, mark]) => (name === "description" ? [mark].flat().map(({ value }) => value) : [])),
  ].join("\n");
  const isLabel = labelTest(page, others);
  let rank = 0;

  const scored = values.flatMap((value): SingleValue[] => {
    const { mark, labelled, lead, isImage = false } = value;
    const { element } = mark;
    const text = String(mark.value);
    if (shown[rank] === value) rank++;
    const alike = placesOn(page).get(placeOf(value)) ?? [];
    const count = labelled
      ? alike.slice(0, 50).filter((other) => !skips(other.mark.element) && !inBoilerplate(other.mark.element)).length
      : alike.length;
    if (count > MAX_ALIKE && !(isImage && alike[0] === value)) return [];
    const counterparts = others.flatMap((other) => counterpartOn(other, value) ?? []);
    const recurs = counterparts.length > 0 && counterparts.every((other) => other.lead === lead);
    const label = labelled && isLabel(labelled) ? labelled.label : undefined;
    const leadLabel = lead !== undefined && recurs && !means(lead, "by") ? lead : undefined;
    if (labelled && label === undefined && contains(element, labelled.labelElement) && typeOf(text) === undefined) return [];
    const isFixed = counterparts.length > 0 && counterparts.every((other) => other.mark.value === mark.value);
    const fixed = isFixed || isTemplateText(text, others);
    const word = classWord(withWrappers(element));
    const type = typeOf(text);
    const score = scoreBy(FIELD_WEIGHTS, {
      base: true,
      labelled: label !== undefined || (leadLabel !== undefined && 0.6),
      microdata: withWrappers(element).some((above) => microdataName(above) !== undefined),
      typed: (type !== undefined && (type === "number" ? 0.3 : 1)) || (mark.attribute !== undefined && !isImage),
      role:
        !isImage &&
        (isByline(value) || word?.split("_").some((part) => isRoleWord(part) && !wordsFor("title").has(part)) === true || element === echo),
      named: word !== undefined,
      inTitle: !fixed && text.length > 2 && summary.includes(text),
      picture: isImage,
      figure:
        isImage &&
        (Number(attribute(element, "width")) > MIN_WIDTH ||
          ancestors(element)
            .slice(0, 3)
            .some(({ tag }) => tag === "figure")),
      varies: !fixed && counterparts.length / Math.max(1, others.length),
      alone: others.length === 0,
      // Two pages may well share an author or a section.
      fixed: fixed && (label === undefined ? others.length / (others.length + 1) : 0.3),
      unmatched: others.length > 0 && counterparts.length === 0,
      distance: Math.log2(1 + Math.min(...starts.map((start) => (rank >= start ? rank - start : 3 * (start - rank)))) / 4),
      repeated: count > 1 && (count - 1) / 2,
      caption: withWrappers(element).some(isHeading) && (others.length === 0 || counterparts.length === 0),
      prose: isInProse(element),
      hidden: regionOf(element) === "hidden",
      boilerplate: inBoilerplate(element) && (fixed || counterparts.length === 0 ? 2 : 1),
      control: [element, ...ancestors(element).slice(0, 2)].some(({ tag }) => tag === "button" || tag === "label"),
    });
    return score > 0 ? [{ names: namesOf(value, label ?? leadLabel), mark, isImage, label, score }] : [];
  });

  const kept: SingleValue[] = [];
  for (const value of ranked(scored, ({ score }) => score).slice(0, 200)) {
    const { element, value: text } = value.mark;
    const clashes = ({ mark, label }: SingleValue): boolean =>
      label !== undefined && value.label !== undefined
        ? label === value.label
        : mark.value === text ||
          ((contains(element, mark.element) || contains(mark.element, element)) &&
            (String(text).includes(String(mark.value)) || String(mark.value).includes(String(text))));
    if (!kept.some(clashes)) kept.push(value);
  }
  return kept;
}
