import { SelbyError } from "../diagnostics/diagnostic.ts";
import { resolveLink } from "../dom/address.ts";
import { blockText, normalizeSpace } from "../dom/text.ts";
import { ancestors, attribute, descendants, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { readDate } from "../schema/dates.ts";
import { Mark } from "../locate/mark.ts";
import { NUMBER_READINGS, usualNumberReading } from "../locate/numbers.ts";
import { DATE_ORDERS } from "../locate/occurrences.ts";
import type { Field, Spot, ValueType } from "./work.ts";

export type Reading = Pick<Field, "type" | "attribute">;

/** Where an element without text keeps its value, likeliest first. */
const VALUE_ATTRIBUTES = ["content", "data-src", "src", "href", "value", "datetime", "aria-label", "title"];
const LINK_ATTRIBUTE = /^(href|(data-)?src)$/;

/** The element's text as a reader sees it, or one of its attributes. */
export function wholeText(element: Element, name?: string): string {
  return normalizeSpace(name === undefined ? blockText(element) : (attribute(element, name) ?? ""));
}

/** The element that has an attribute. A click lands on a link's words or a picture's frame, so addresses are looked for nearby. */
export function holderOf(element: Element, name: string | undefined): Element | undefined {
  if (name === undefined || attribute(element, name) !== undefined) return element;
  if (!LINK_ATTRIBUTE.test(name)) return undefined;
  return [...descendants(element), ...ancestors(element)].find((near) => attribute(near, name) !== undefined);
}

/** How a new field reads its first mark. Links become absolute where the page's address is known. */
export function readingOf(element: Element, given?: string): Reading {
  const name =
    given ?? (wholeText(element) === "" ? VALUE_ATTRIBUTES.find((candidate) => wholeText(element, candidate) !== "") : undefined);
  const holder = holderOf(element, name);
  const isLink = holder && LINK_ATTRIBUTE.test(name ?? "") && resolveLink(wholeText(holder, name), element.page) !== undefined;
  return { type: isLink ? "url" : "text", attribute: name };
}

function numberIn(text: string, { page }: Element): number | undefined {
  const readings = [usualNumberReading(page), ...Object.values(NUMBER_READINGS)];
  return readings.map((ops) => applyOps(ops, text)).find((value) => typeof value === "number");
}

const CONVERSIONS: Readonly<Record<ValueType, (text: string, element: Element) => string | number | undefined>> = {
  text: (text) => text,
  number: numberIn,
  date: (text) => DATE_ORDERS.map((order) => readDate(text, { order })).find((value) => typeof value === "string"),
  url: (text, { page }) => resolveLink(text, page),
};

/** The example value at a spot. Throws when the spot has none of the field's type. */
export function markOf({ type, attribute: name }: Reading, { element, part }: Spot): Mark {
  const text = part ?? wholeText(element, name);
  if (text === "") {
    const hint = name === undefined ? "Mark its parent, or take an attribute." : undefined;
    throw new SelbyError("mark-empty", `this <${element.tag}> has no ${name === undefined ? "text" : `${name} attribute`}`, { hint });
  }
  const value = CONVERSIONS[type](text, element);
  if (value !== undefined) return new Mark(element, value, name);
  const hint =
    type === "url" ? "Give the page's address with --url." : `Take only the part that is the ${type}, or keep the field as text.`;
  throw new SelbyError("mark-type", `${JSON.stringify(text.slice(0, 60))} cannot be read as a ${type}`, { hint });
}

/** A spot that takes a part of its text. The whole text is no part. */
export function withPart(spot: Spot, name: string | undefined, typed: string): Spot {
  const [whole, part] = [wholeText(spot.element, name), normalizeSpace(typed)];
  if (part !== "" && whole.includes(part)) return { ...spot, part: part === whole ? undefined : part };
  throw new SelbyError("mark-part-missing", `${JSON.stringify(part)} is not a part of ${JSON.stringify(whole.slice(0, 80))}`);
}

/** A spot that takes the part which answers to that of `model`: between the same texts, or else at the same words. */
export function withLikePart(spot: Spot, name: string | undefined, model: Spot | undefined): Spot {
  if (model?.part === undefined) return { ...spot, part: undefined };
  const [whole, text] = [wholeText(model.element, name), wholeText(spot.element, name)];
  const start = whole.indexOf(model.part);
  const [before, after] = [whole.slice(0, start), whole.slice(start + model.part.length)];
  if (text.startsWith(before) && text.endsWith(after)) {
    return { ...spot, part: text.slice(before.length, text.length - after.length).trim() || undefined };
  }
  const [wordsBefore, wordsAfter] = [before.split(" "), after.split(" ")];
  const words = text.split(" ");
  const kept = words.slice(wordsBefore.length - 1, words.length - wordsAfter.length + 1).join(" ");
  const [glued, trailing] = [wordsBefore.at(-1)!, wordsAfter[0]!];
  const part = kept.slice(kept.startsWith(glued) ? glued.length : 0, kept.length - (kept.endsWith(trailing) ? trailing.length : 0));
  return { ...spot, part: part || undefined };
}
