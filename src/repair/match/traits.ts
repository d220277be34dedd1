import { ranked, share, spread, sum } from "../../common/collections.ts";
import { brief } from "../../common/words.ts";
import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { ancestors, attribute, contains, descendants, type Element } from "../../dom/tree.ts";
import { MARKUP, mentions } from "../../lexicon/index.ts";
import type { Mark } from "../../locate/mark.ts";
import { inBoilerplate, regionOf } from "../../page/boilerplate.ts";
import { hasText, isHeading, lineOf, linkShare, outermost, ownSize, sizeOf } from "../../page/content.ts";
import { headlineOf } from "../../page/headline.ts";
import { roleWords } from "../../page/names.ts";
import { kindOf } from "../../page/similarity.ts";
import { rangeOf } from "../../page/text-index.ts";
import { REPAIR_SHARES, TRAIT_WEIGHTS, type MatchWeight } from "../../weights/repair.ts";
import type { OldField } from "../diagnose/old-field.ts";
import type { PageValue } from "../page-value.ts";
import { boxesOf, holdersOf } from "./setting.ts";

/** Something that a value is, whatever the design, and that the values of one field have in common. */
export type Trait = keyof typeof TRAIT_WEIGHTS;

const MAX_ITEMS = 10;
/** The words in a box this small speak of the amount in it. */
const MAX_PHRASE = 70;

/** A record's first heading, or else its link with the most text. */
export const recordHeadline: (record: Element) => Element | undefined = memo((record) => {
  const parts = [record, ...descendants(record)].filter(hasText);
  const links = parts.filter(({ tag }) => tag === "a");
  return parts.find(isHeading) ?? ranked(links, sizeOf)[0];
});

/** Whether a value is the text of its page's or its record's headline, or the address that a record's headline links to. */
export function isHeadline({ scope, element, attribute: source }: PageValue): boolean {
  const headline = scope.parent ? recordHeadline(scope) : headlineOf(scope.page);
  if (!headline) return false;
  if (source === undefined) return contains(headline, element) && 2 * sizeOf(element) > sizeOf(headline);
  const link = [headline, ...descendants(headline), ...ancestors(headline)].find(({ tag }) => tag === "a");
  return source === "href" && link !== undefined && attribute(link, "href") === attribute(element, "href");
}

/** Whether a value is a part of a larger link, or a title that is a link and not the headline. */
function isTeaser(element: Element, value: PageValue, { vocabulary }: OldField): boolean {
  const link = [element, ...ancestors(element)].find(({ tag }) => tag === "a");
  if (!link) return false;
  return sizeOf(link) > 2 * sizeOf(element) + 10 || (Boolean(vocabulary.coverage(["title"])) && !isHeadline(value));
}

/** Whether what leads up to an amount, as in "4 × $12" and "Save $5", or a period after it, as in "$12/mo", says that it is no price. */
function isOtherAmount(element: Element): boolean {
  if (!hasText(element) || sizeOf(element) > MAX_PHRASE) return false;
  const { parent } = outermost(element);
  const text = lineOf(element);
  const phrase = parent && ownSize(parent) > 0 && sizeOf(parent) < MAX_PHRASE ? lineOf(parent) : text;
  const start = Math.max(0, phrase.indexOf(text));
  const [lead = "", amount] = (phrase.slice(0, start).replace(/^.*\p{Sc}/u, "") + phrase.slice(start)).split(/\p{Sc}/u);
  const period = /^[\d., ]*\/ ?(\p{L}+)/u.exec(amount ?? "")?.[1] ?? "";
  const isMultiple = /(?<![\d.,])\d\d? ?[\p{L}×]/u.test(lead);
  return amount !== undefined && /\d/.test(text) && (isMultiple || mentions(`${lead} ${period}`, "otherAmount"));
}

/** Whether an item's class calls it the heading of the unlike ones after it. */
function headsGroup(item: Element): boolean {
  const isShort = sizeOf(item) < MAX_PHRASE && item.next !== undefined && kindOf(item.next) !== kindOf(item);
  return isShort && MARKUP.groupHeading.has(roleWords(item).at(-1) ?? "");
}

const isScattered = memo(({ element, marks, texts }: PageValue): boolean => {
  const span = rangeOf(marks.at(-1)?.element ?? element)[1] - rangeOf(element)[0];
  return sum(texts, ({ length }) => length) < REPAIR_SHARES.scattered * span;
});

/** The traits of a single value, or of one item of a list. */
function traitsOfItem({ element }: Mark, value: PageValue, field: OldField): Trait[] {
  const { scope } = value;
  const [holders, boxes] = [holdersOf(element, scope), boxesOf(element, scope)];
  const near = [...holders, ...boxes.slice(0, 1)];
  const isText = value.attribute === undefined && regionOf(element) !== "head";
  const isPageText = !scope.parent && !field.isLink;
  const struck = near.some(isStruck) || value.role === "old_price";
  const linked = linkShare(element) > 0.8 || element.parent?.tag === "a";
  const isCaption = (box: Element): boolean => box.tag === "figcaption" || roleWords(box).includes("caption");
  const traits: Record<Trait, boolean> = {
    struck,
    notStruck: !struck,
    otherAmount: isText && isOtherAmount(element),
    caption: isPageText && (near.some(isCaption) || boxes.slice(0, 2).some(({ tag }) => tag === "figure")),
    teaser: isPageText && isTeaser(element, value, field),
    scattered: isText && value.isList && isScattered(value),
    boilerplate: regionOf(element) !== "head" && inBoilerplate(element) && !inBoilerplate(scope),
    hidden: regionOf(element) === "hidden" && regionOf(scope) !== "hidden",
    heading: !field.isLink && (holders.some(isHeading) || (value.isList && headsGroup(element))) && element !== headlineOf(scope.page),
    linked: isText && linked,
    notLinked: isText && !linked,
  };
  return (Object.keys(traits) as Trait[]).filter((trait) => traits[trait]);
}

/** The traits that most items of one of some values have. */
export function traitsOf(values: readonly PageValue[], field: OldField): Trait[] {
  return values.flatMap((value) => {
    const items = spread(value.marks, MAX_ITEMS).map((mark) => traitsOfItem(mark, value, field));
    return [...new Set(items.flat())].filter((trait) => share(items, (own) => own.includes(trait)) > 0.5);
  });
}

const oldTraits = memo(
  (field: OldField) => new Set(field.oldValues.flatMap((old) => old.marks.flatMap((mark) => traitsOfItem(mark, old, field)))),
);

/** The rows of the weights' table for those traits of an item that no old item had. */
function newTraits(mark: Mark, value: PageValue, field: OldField): MatchWeight[] {
  return traitsOfItem(mark, value, field).flatMap((trait) => (oldTraits(field).has(trait) ? [] : TRAIT_WEIGHTS[trait]));
}

/** The few items of a list that do not belong to it, such as a group's heading or the lines of a newsletter box. */
export function intrudersIn(value: PageValue, field: OldField): Mark[] {
  const odd = value.marks.length > 2 ? value.marks.filter((mark) => newTraits(mark, value, field).some(({ intrudes }) => intrudes)) : [];
  return odd.length < value.marks.length / 2 ? odd : [];
}

/** Why a value cannot be a field's, if something rules it out. */
export function exclusionOf(value: PageValue, field: OldField): string | undefined {
  const [intruder] = intrudersIn(value, field);
  if (intruder) return `its item ${brief(intruder.value)} does not belong to it`;
  const [first] = value.marks;
  return first && newTraits(first, value, field).find(({ excludes }) => excludes)?.because;
}
