import { groupBy, ranked, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { ancestors, attribute, contains, overlaps, type Element, type Page } from "../dom/tree.ts";
import { fieldNamedBy, means, wordsFor, wordsOf } from "../lexicon/index.ts";
import type { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText, regionOf } from "../page/boilerplate.ts";
import { isHeading, lineOf, linkShare, withWrappers } from "../page/content.ts";
import { headlineOf, titlesOf } from "../page/headline.ts";
import { labelledValuesOn, type LabelledValue } from "../page/labels.ts";
import { hasRole } from "../page/names.ts";
import { overlap } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { FIELD_WEIGHTS, LENGTH, scoreBy, SHARE } from "../weights/discovery.ts";
import { metaFields, PLUMBING } from "./declared.ts";
import { pageField, type Field } from "./field.ts";
import { classWords, isRoleWord, microdataName } from "./names.ts";
import { isByline, namesOf } from "./naming.ts";
import { atPlaceOf, counterpartOn, MAX_ALIKE, valuesOn } from "./places.ts";
import { leadOf } from "./reading.ts";

const MAX_CANDIDATES = 200;
const MAX_LABELLED = 40;
const MIN_UNLABELLED = 3;
/** The best value for each of these is kept, however many others score higher. */
const USUAL_FIELDS = ["title", "author", "description", "date"];
const MIN_FIGURE_WIDTH = 200;

/** A later heading with the class of a title that shares some of its words with the headline. */
function echoOf(headline: Element): Element | undefined {
  const wordsIn = (heading: Element): Set<string> => new Set(wordsOf(lineOf(heading)));
  const isTitle = (element: Element): boolean =>
    isHeading(element) && hasRole(element, wordsFor("title")) && !inBoilerplate(element) && linkShare(element) === 0;
  return headline.page.elements
    .slice(headline.end)
    .find((later) => isTitle(later) && overlap(wordsIn(headline), wordsIn(later)) >= SHARE.some);
}

function isPlumbing(element: Element): boolean {
  const property = attribute(element, "itemprop");
  const owner = property && ancestors(element).flatMap((above) => attribute(above, "itemtype") ?? [])[0];
  return property !== undefined && (PLUMBING.test(property) || /(?:Image|Video)Object|ListItem/.test(owner ?? ""));
}

/** What holds a labelled value together with its neighbours. */
function sheetOf({ labelElement, element }: LabelledValue): Element | undefined {
  const isOneLine = labelElement === element || (contains(element, labelElement) && element.tag === "p");
  return isOneLine ? labelElement.parent : labelElement.parent?.parent;
}

/** A label is the template's if other pages have it, or some of its neighbours. With one page, a lone colon is too little to go by. */
function labelTest(page: Page, others: readonly Page[]): (value: LabelledValue) => boolean {
  const known = new Set(others.flatMap(labelledValuesOn).map(({ label }) => label));
  const sheets = groupBy(labelledValuesOn(page), sheetOf);
  return (value) => {
    const { label, labelElement, element, text, isSure } = value;
    const sheet = sheets.get(sheetOf(value)) ?? [];
    if (others.length > 0) return known.has(label) || share(sheet, (other) => known.has(other.label)) > SHARE.some;
    // A bold lead-in to a paragraph or a tip is the writer's.
    const isLeadIn = contains(element, labelElement) && text.length > LENGTH.line / 2;
    return labelElement === element ? sheet.length > 1 : isSure && !isLeadIn;
  };
}

/** The values of a page that could be fields, best first. */
function candidatesOn(page: Page, others: readonly Page[], skips: (element: Element) => boolean): Field[] {
  const values = valuesOn(page).filter(({ mark }) => !skips(mark.element) && !isPlumbing(mark.element));
  const shown = values.filter(({ mark }) => regionOf(mark.element) === "content");
  const headline = headlineOf(page);
  // A card further down, such as a recipe's, starts with the subject's name again.
  const echo = headline && echoOf(headline);
  const starts = [headline, echo ?? headline].map((start) => shown.filter(({ mark }) => mark.element.index < (start?.index ?? 0)).length);
  const summary = [...titlesOf(page), metaFields(page).find(({ role }) => role === "description")?.first.value].join("\n");
  const isLabel = labelTest(page, others);
  let rank = 0;

  const scored = values.flatMap((value) => {
    const { mark, labelled, isImage = false } = value;
    const { element } = mark;
    const text = String(mark.value);
    const type = typeOf(text);
    if (shown[rank] === value) rank++;
    const alike = atPlaceOf(value, page);
    const rivals = alike
      .slice(0, MAX_LABELLED)
      .filter(({ mark: other }) => !labelled || !(skips(other.element) || inBoilerplate(other.element)));
    if (rivals.length > MAX_ALIKE && !(isImage && alike[0] === value)) return [];
    const label = labelled && isLabel(labelled) ? labelled.label : undefined;
    if (labelled && label === undefined && contains(element, labelled.labelElement) && type === undefined) return [];
    const counterparts = others.flatMap((other) => counterpartOn(other, value)?.mark ?? []);
    const isShared = (test: (other: Mark) => boolean): boolean => counterparts.length > 0 && counterparts.every(test);
    const fixed = isShared((other) => other.value === mark.value) || isTemplateText(text, others);
    const lead = labelled || mark.attribute !== undefined || type === "price" ? undefined : leadOf(element);
    const isLed = lead !== undefined && (means(lead, "by") || (!fixed && isShared((other) => leadOf(other.element) === lead)));
    const [word] = classWords(withWrappers(element));
    const isRole = word?.split("_").some((part) => isRoleWord(part) && !wordsFor("title").has(part)) === true;
    const around = [element, ...ancestors(element).slice(0, 3)];
    return pageField(mark, { kind: isImage ? "image" : "text", label: isLed ? lead : label }).map((field) => ({
      field,
      score: scoreBy(FIELD_WEIGHTS, {
        base: true,
        labelled: label !== undefined,
        led: isLed,
        microdata: withWrappers(element).some((above) => microdataName(above) !== undefined),
        typed: (type !== undefined && type !== "number") || (mark.attribute !== undefined && !isImage),
        number: type === "number" && mark.attribute === undefined,
        role: !isImage && (isRole || element === echo || isByline(field)),
        named: word !== undefined,
        inTitle: !fixed && text.length > 2 && summary.includes(text),
        picture: isImage,
        figure: isImage && (Number(attribute(element, "width")) > MIN_FIGURE_WIDTH || around.some(({ tag }) => tag === "figure")),
        varies: !fixed && counterparts.length / Math.max(1, others.length),
        alone: others.length === 0,
        // Two pages may well share an author or a section.
        fixed: fixed && (label === undefined ? others.length / (others.length + 1) : SHARE.some),
        unmatched: others.length > 0 && counterparts.length === 0,
        distance: Math.log2(1 + Math.min(...starts.map((start) => Math.max(rank - start, 3 * (start - rank)))) / 4),
        repeated: Math.max(0, rivals.length - 1),
        caption: withWrappers(element).some(isHeading) && counterparts.length === 0,
        hidden: regionOf(element) === "hidden",
        boilerplate: inBoilerplate(element) && (fixed || counterparts.length === 0 ? 2 : 1),
        control: around.slice(0, 3).some(({ tag }) => tag === "button" || tag === "label"),
      }),
    }));
  });
  return ranked(scored, ({ score }) => score).flatMap(({ field, score }) => (score > 0 ? field : []));
}

/** Whether two values have one label or, failing labels, one says what the other does. */
function clash(one: Field, other: Field): boolean {
  if (one.label !== undefined && other.label !== undefined) return one.label === other.label;
  const [ours, theirs] = [String(one.first.value), String(other.first.value)];
  return ours === theirs || (overlaps(one.first.element, other.first.element) && (ours.includes(theirs) || theirs.includes(ours)));
}

/**
 * The single values of a page, best first: its picture, its logo, those with a label, and as many others as there is `room` for.
 * `others` are pages of its template, and `skips` says what is read apart.
 */
export function pageValues(page: Page, others: readonly Page[], skips: (element: Element) => boolean, room: number): Field[] {
  const values: Field[] = [];
  for (const value of candidatesOn(page, others, skips).slice(0, MAX_CANDIDATES)) {
    if (!values.some((better) => clash(value, better))) values.push(value);
  }
  const nameOf = memo((value: Field) => namesOf(value)[0] ?? "");
  const pictures = ["image", "logo"].flatMap((name) => values.find((value) => value.kind === "image" && nameOf(value) === name) ?? []);
  const labelled = values.filter(({ label }) => label !== undefined).slice(0, MAX_LABELLED);
  // An amount that is neither the price nor labelled is an instalment, a saving or another thing's price.
  const rest = values.filter(({ kind, label, first }) => kind === "text" && label === undefined && typeOf(String(first.value)) !== "price");
  const usual = USUAL_FIELDS.flatMap(
    (name) => rest.find((value) => wordsOf(nameOf(value)).some((word) => fieldNamedBy(word) === name)) ?? [],
  );
  const kept = new Set([...pictures, ...labelled, ...usual, ...rest.slice(0, Math.max(MIN_UNLABELLED, room - labelled.length))]);
  return values.filter((value) => kept.has(value));
}
