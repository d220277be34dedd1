import { resolveLink } from "../dom/address.ts";
import { normalizeSpace } from "../dom/text.ts";
import { attribute, type Element } from "../dom/tree.ts";
import { Mark } from "../locate/mark.ts";
import { hasText, isWorded, lineOf } from "../page/content.ts";
import { MARKUP } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { typeOf } from "../page/value-types.ts";
import { figuresText, withRaisedCents } from "../schema/values/clean-text.ts";
import { imageAddress } from "../schema/values/images.ts";
import { languageOf } from "../schema/values/language.ts";
import { readNumber } from "../schema/values/number.ts";
import { LENGTH } from "../weights/discovery.ts";

/** A picture this narrow is an icon or a tracking pixel. */
const MAX_ICON_WIDTH = 32;
const RATING_ATTRIBUTE = /^(?:aria-label|title|data-(?:rating|score|value|stars))$/;
const RATING_IN_CLASS = /(?:stars?|rating)[-_ ]+(\d\d?|one|two|three|four|five)(?:\s|$)/i;

export function textMark(element: Element, text = lineOf(element)): Mark | undefined {
  return isWorded(text) ? new Mark(element, text) : undefined;
}

/** A price as the page spells it, with its cents kept apart. */
export function spellingOf(price: Mark): Mark {
  const raised = price.attribute === undefined && price.value === lineOf(price.element) ? withRaisedCents(price.element) : undefined;
  return raised === undefined ? price : new Mark(price.element, raised);
}

export function attributeMark(element: Element, name: string): Mark | undefined {
  const value = normalizeSpace(attribute(element, name) ?? "");
  return isWorded(value) ? new Mark(element, value, name) : undefined;
}

/** The address in an attribute, absolute where the page says enough to make it so. */
export function addressMark(element: Element, name: string, link = attribute(element, name)?.trim()): Mark | undefined {
  return link && !/^(?:#$|javascript:|data:)/i.test(link) ? new Mark(element, resolveLink(link, element.page) ?? link, name) : undefined;
}

/** The picture that an image or a background shows. */
export function imageMark(element: Element): Mark | undefined {
  if (element.tag !== "img") {
    const background = /background[^;]*url\(\s*['"]?([^'"()\s]+)/i.exec(attribute(element, "style") ?? "")?.[1];
    return background === undefined ? undefined : addressMark(element, "style", background);
  }
  const isIcon = Number(/^(\d+)(?:px)?$/.exec(attribute(element, "width") ?? "")?.[1]) <= MAX_ICON_WIDTH || hasRole(element, MARKUP.icon);
  const link = isIcon ? undefined : imageAddress(element);
  const holder = link && element.attrs.find(({ value }) => value.includes(link));
  return holder ? addressMark(element, holder.name, link) : undefined;
}

/** A rating that is drawn as stars keeps its number in an attribute, or at the end of a class. */
function ratingMark(element: Element): Mark | undefined {
  const classes = attribute(element, "class") ?? "";
  const label = attribute(element, "aria-label") ?? attribute(element, "title") ?? "";
  if (!/rating|\bstars?\b/i.test(classes) && typeOf(label) !== "rating" && !/\d stars?\b/i.test(label)) return undefined;
  const holder = element.attrs.find(({ name, value }) => RATING_ATTRIBUTE.test(name) && /\d/.test(value));
  if (holder) return attributeMark(element, holder.name);
  const inClass = RATING_IN_CLASS.exec(classes)?.[1];
  return inClass === undefined ? undefined : new Mark(element, inClass, "class");
}

/** A value that an element has in an attribute alone: microdata, or a rating drawn as stars. */
export function silentMark(element: Element): Mark | undefined {
  if (attribute(element, "itemprop") === undefined || hasText(element)) return ratingMark(element);
  return element.tag === "link" ? addressMark(element, "href") : (attributeMark(element, "content") ?? ratingMark(element));
}

/** The mark of a price, a rating, a count or a bare number, as a number. Nothing for another text, or one that could be misread. */
export function numberMark({ element, value, attribute: source }: Mark, type = typeOf(String(value))): Mark | undefined {
  if (typeof value === "number") return new Mark(element, value, source);
  if (value.length > LENGTH.phrase) return undefined;
  const language = languageOf(element.page);
  const text = source === undefined && value === lineOf(element) ? figuresText(element) : value;
  let number: number | undefined;
  if (type === "price") number = readNumber(text, { language, unit: "money" });
  if (type === "count") number = readNumber(text, { language, unit: "count", brackets: "plain" });
  if (type === "number") number = readNumber(text, { language });
  if (type === "rating") number = readNumber(/\d+(?:[.,]\d+)?/.exec(text)?.[0] ?? text, { language, words: true });
  return number === undefined ? undefined : new Mark(element, number, source);
}
