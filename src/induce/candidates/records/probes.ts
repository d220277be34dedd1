// What an example record holds, as a quick test for other records before their fields are learnt.
import { sum } from "../../../common/collections.ts";
import { memo } from "../../../dom/memo.ts";
import { columnHeadings, isRow } from "../../../dom/table.ts";
import { attribute, childElements, classNames, contains, descendants, lineage, type Element } from "../../../dom/tree.ts";
import { containsAny, MARKUP } from "../../../lexicon/index.ts";
import type { Occurrence } from "../../../locate/occurrences/text.ts";
import { counterparts } from "../../../page/alignment.ts";
import { isAdvert } from "../../../page/boilerplate.ts";
import { childrenWithText, lineOf } from "../../../page/content.ts";
import { tokenKind } from "../../../page/names.ts";
import { kindOf } from "../../../page/similarity.ts";
import { patternDistanceTo } from "../../../page/value-pattern.ts";
import { typeOf } from "../../../page/value-types.ts";
import { classAtom, tagAtom, type Atom } from "../../../search/atom.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import type { LocatedRecord } from "./located.ts";

const MAX_ATOMS = 8;
const MIN_CUT_TEXT = 3;

/** What an element shows where a probe shows its value: an attribute, or its text. */
function shownBy(element: Element, probe: Occurrence): string {
  if (probe.attribute !== undefined) return attribute(element, probe.attribute) ?? "";
  return lineOf((probe.source === "after" ? element.parent : undefined) ?? element);
}

/** For each value of a record, its innermost place in `root`; a whole one if there is any. */
export function probesIn(root: Element, values: LocatedRecord): Occurrence[] {
  return values.flatMap(({ occurrences }) => {
    const within = occurrences.filter((occurrence) => contains(root, occurrence.element) && shownBy(occurrence.element, occurrence) !== "");
    return within.findLast(({ whole }) => whole) ?? within.at(-1) ?? [];
  });
}

/** `:has()` atoms for records that hold what the probes stand in. */
export function holdingAtoms(root: Element, probes: readonly Occurrence[]): Atom[] {
  const selectors = probes.flatMap(({ element }) => {
    const line = element === root ? [] : lineage(element, root);
    const [child] = line;
    if (!child) return [];
    const name = line.flatMap((step) => classNames(step).find((each) => tokenKind(each) === "word") ?? []).at(-1);
    const cells = element.tag === "td" || child.tag === "td" ? ["> td + td"] : [];
    return [...(name === undefined ? [] : [classAtom(name).css]), tagAtom(element).css, `> ${tagAtom(child).css}`, ...cells];
  });
  return [...new Set(selectors)].slice(0, MAX_ATOMS).map((css) => ({ css: `:has(${css})`, kind: "has" }));
}

/** Whether a row has most of the model's cells, stands under the same headings, and fills more than one of them. */
function isDataRow(row: Element, model: Element): boolean {
  const isHeadedAlike = columnHeadings(row).length > 0 && columnHeadings(row) === columnHeadings(model);
  return isHeadedAlike && childElements(row).length > childElements(model).length / 2 && childrenWithText(row).length > 1;
}

/** A product that is promoted still has a price. A card that is marked as a promotion and has none only borrows the products' markup. */
function isPromotion(card: Element, model: Element): boolean {
  const isMarked = (each: Element): boolean => classNames(each).some((name) => containsAny(name, MARKUP.promotion)) || isAdvert(each);
  const hasPrice = (each: Element): boolean => descendants(each).some((inner) => typeOf(lineOf(inner)) === "price");
  return isMarked(card) && !isMarked(model) && hasPrice(model) && !hasPrice(card);
}

/** A measure of the share of the probes for which an element has something of the same kind in the same place. */
export function fillMeasure(root: Element, probes: readonly Occurrence[]): (record: Element) => number {
  const { unlikeValue, unlikeFill, namedCard, dataRow } = LIST_THRESHOLDS;
  const scorers = probes.map((probe) => {
    const own = shownBy(probe.element, probe);
    const distance = patternDistanceTo([own]);
    // A value that is cut from a text cannot be cut from a mere letter or figure.
    const shortest = probe.whole ? 0 : Math.min(own.length, MIN_CUT_TEXT);
    const isAlike = (text: string): boolean => text.length >= shortest && distance(text) < unlikeValue;
    return (record: Element): number => {
      const texts = counterparts(probe.element, root, record).flatMap((element) => shownBy(element, probe) || []);
      return texts.some(isAlike) ? 1 : unlikeFill * Number(texts.length > 0);
    };
  });
  return memo((record) => {
    const scores = scorers.map((scoreOf) => scoreOf(record));
    const fill = sum(scores, Number) / scores.length;
    if (fill === 1) return 1;
    if (isPromotion(record, root)) return 0;
    // A banner among the records has a picture and a link as they do, but none of their texts.
    const texts = scores.filter((_, at) => probes[at]?.attribute === undefined);
    if (texts.length > 0 && !texts.includes(1) && kindOf(record) !== kindOf(root)) return fill / 2;
    // A card may lack everything but its name. A row with one cell filled is more likely a title.
    const isNamed = scores[0] === 1 || scores.filter((score) => score === 1).length > 1;
    return isNamed ? Math.max(fill, isRow(record) ? Number(isDataRow(record, root)) * dataRow : namedCard) : fill;
  });
}
