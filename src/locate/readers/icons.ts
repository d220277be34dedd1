import { memo } from "../../dom/memo.ts";
import { textOf } from "../../dom/text.ts";
import { childElements, classNames, descendants, elementsWithin, type Element } from "../../dom/tree.ts";
import { containsAny, MARKUP } from "../../lexicon/index.ts";
import { tokenKind } from "../../page/names.ts";
import { textLength } from "../../page/text-index.ts";
import { op } from "../../schema/tree.ts";
import { countIcons } from "../../schema/values/icons.ts";
import { classAtom } from "../../search/atom.ts";
import { feature } from "../../weights/features.ts";
import { peersOf } from "./peers.ts";
import { reader, type ReadContext, type Reader } from "./reader.ts";

const MAX_ICONS = 10;
/** Room in a row of icons for a count of reviews. */
const MAX_ROW_TEXT = 20;
const MAX_SELECTORS = 16;

function mentionsRating(element: Element): boolean {
  return element.attrs.some(({ value }) => containsAny(value.slice(0, 200), MARKUP.scale));
}

function iconsIn(row: Element): Element[] {
  return childElements(row).filter((child) => textLength(child) <= 1 && child.tag !== "br" && child.tag !== "meta");
}

/** Whether an element looks like a rating: a few icons of one tag that are named as one or differ as full and empty do, or signs such as ★. */
export const isIconRow: (element: Element) => boolean = memo((row) => {
  if (textLength(row) > MAX_ROW_TEXT || row.end - row.index > 5 * MAX_ICONS || row.tag === "svg") return false;
  if (textLength(row) > 0 && countIcons(row) !== undefined) return true;
  const icons = iconsIn(row);
  const [tag, otherTag] = new Set(icons.map((icon) => icon.tag));
  if (tag === undefined || otherTag !== undefined || icons.length > MAX_ICONS || /\d/.test(icons.map(textOf).join(""))) return false;
  if (elementsWithin(row).some(mentionsRating)) return true;
  return icons.length >= 3 && /^(?:i|img|svg)$/.test(tag) && new Set(icons.map(({ attrs }) => JSON.stringify(attrs))).size <= 2;
});

/** Selectors for what sets an icon apart: a class, its picture's file, or another short attribute. */
function iconSelectors(icon: Element): string[] {
  const names = classNames(icon).filter((name) => tokenKind(name) !== "perPage");
  const others = icon.attrs.flatMap(({ name, value }) => {
    if (name === "src" || name === "href") {
      const [file] = /[/#]?[\w.-]+(?=$|\?)/.exec(value) ?? [];
      return file === undefined ? [] : `[${name}*="${file}"]`;
    }
    return /^(?:alt|fill|title|aria-label|data-[\w-]+)$/.test(name) && /^[\p{L}\p{N}#✓✔✗✘ -]{1,24}$/u.test(value)
      ? `[${name}="${value}"]`
      : [];
  });
  return [...names.map((name) => classAtom(name).css), ...others];
}

/** The readers that count a row's filled icons. Those of other records show which names tell filled from empty. */
export function iconReaders(row: Element, context: ReadContext): Reader[] {
  const rows = [row, ...peersOf(row, context).filter(isIconRow)];
  const looksOf = (icon: Element): string => elementsWithin(icon).flatMap(iconSelectors).join();
  const iconsDiffer = new Set(rows.flatMap(iconsIn).map(looksOf)).size > 1;
  const tag = iconsIn(row)[0]?.tag;
  const selectors = [...new Set(rows.flatMap(descendants).flatMap(iconSelectors))]
    .filter((css) => !/half/i.test(css))
    .slice(0, MAX_SELECTORS);
  const tries = [
    ...selectors.filter((css) => !containsAny(css, MARKUP.unfilled) && !css.endsWith("-o")).map((css) => ({ css, features: [] })),
    ...(tag === undefined ? [] : selectors.map((css) => ({ css: `${tag}:not(${css})`, features: [feature("iconByAbsence")] }))),
    ...(tag === undefined ? [] : [{ css: tag, features: [feature("iconByAbsence")] }]),
  ];
  const counting = tries.map(({ css, features }) => {
    const takesAll = rows.every((each) => (countIcons(each, css) ?? 0) >= iconsIn(each).length - 0.5);
    return reader([feature("iconCount"), ...features, ...(takesAll && iconsDiffer ? [feature("everyIcon")] : [])], op("count-icons", css));
  });
  // Signs that are all alike in the text may be told apart by their classes.
  return [reader([feature("iconCount"), ...(iconsDiffer ? [feature("everyIcon")] : [])], op("count-icons")), ...counting];
}
