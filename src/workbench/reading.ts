import { SelbyError } from "../diagnostics/diagnostic.ts";
import { resolveLink } from "../dom/address.ts";
import { blockText, normalizeSpace } from "../dom/text.ts";
import { ancestors, attribute, descendants, type Element } from "../dom/tree.ts";
import { dateOrderOn } from "../locate/readers/conventions.ts";
import { Mark } from "../locate/mark.ts";
import { numberShown } from "../locate/readers/numbers.ts";
import { readDate } from "../schema/dates.ts";
import type { Json } from "../schema/tree.ts";
import { figuresText } from "../schema/values/clean-text.ts";
import { languageOf } from "../schema/values/language.ts";
import { readDuration } from "../schema/values/duration.ts";
import { markdownOf } from "../schema/values/markdown.ts";
import { DAY_FORMAT, readMoment } from "../schema/values/moment.ts";
import type { Field, Spot } from "./work.ts";

export type Reading = Pick<Field, "type" | "attribute">;

/** What the user points at. */
export interface Pointing {
  readonly element: Element;
  /** The attribute that is meant, if it is not the text. */
  readonly attribute?: string;
  /** A part of the text or the attribute. */
  readonly part?: string;
  /** A value in the data or the markup that the element embeds. */
  readonly value?: string;
  /** Whether selby points there for the user. */
  readonly implied?: boolean;
}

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
export function readingOf({ element, attribute: given, value }: Pointing): Reading {
  const hasOwn = value !== undefined || wholeText(element) !== "";
  const name = given ?? (hasOwn ? undefined : VALUE_ATTRIBUTES.find((candidate) => wholeText(element, candidate) !== ""));
  const holder = holderOf(element, name);
  const isLink = holder && LINK_ATTRIBUTE.test(name ?? "") && resolveLink(wholeText(holder, name), element.page) !== undefined;
  return { type: isLink ? "url" : "text", attribute: name };
}

type Conversion = (text: string, element: Element) => string | number | undefined;

const CONVERSIONS: Readonly<Partial<Record<Field["type"], Conversion>>> = {
  number: (text, element) => numberShown(text === wholeText(element) ? figuresText(element) : text, element.page),
  date: (text, { page }) => readDate(text, { language: languageOf(page) }) ?? readDate(text, { order: dateOrderOn([page]) }),
  datetime: (text, { page }) => {
    const options = { format: `${DAY_FORMAT}T%H:%M`, language: languageOf(page) };
    return readMoment(text, options) ?? readMoment(text, { ...options, order: dateOrderOn([page]) });
  },
  duration: (text, { page }) => readDuration(text, "minutes", { clock: "h:mm", language: languageOf(page) }),
  // An example without any formatting would teach the inducer to read plain text.
  markdown: (text, element) =>
    [markdownOf(element, { address: (link) => link })].find(
      (markdown) => /[*_`[]|^(#|-|>|1\.) ?/m.test(markdown) && normalizeSpace(markdown) !== text,
    ),
  url: (text, { page }) => resolveLink(text, page),
};

const TYPE_HINTS: Readonly<Partial<Record<Field["type"], string>>> = {
  url: "If it is a relative link, give the page's address with --url.",
  markdown: "Mark a value that has some formatting, such as a link, a list or bold text.",
};

/** The value that a field should give at a spot, if the spot has one of the field's type. */
export function valueAt({ type, attribute: name }: Reading, { element, part, value }: Spot): string | number | undefined {
  if (value !== undefined) return value;
  const text = part ?? wholeText(element, name);
  const convert = CONVERSIONS[type];
  if (text === "") return undefined;
  return convert ? convert(text, element) : text;
}

/** The example value at a spot. Throws when the spot has none of the field's type. */
export function markOf(reading: Reading, spot: Spot): Mark {
  const [{ type, attribute: name }, { element, part }] = [reading, spot];
  const value = valueAt(reading, spot);
  if (value !== undefined) return new Mark(element, value, name);
  const text = part ?? wholeText(element, name);
  if (text === "") {
    const hint = name === undefined ? "Mark its parent, or take an attribute." : undefined;
    throw new SelbyError("mark-empty", `this <${element.tag}> has no ${name === undefined ? "text" : `${name} attribute`}`, { hint });
  }
  const hint = TYPE_HINTS[type] ?? `Take only the part that is the ${type}, or keep the field as text.`;
  throw new SelbyError(
    "mark-type",
    `the text ${JSON.stringify(text.slice(0, 60))} cannot be read as ${type === "markdown" ? "Markdown" : `a ${type}`}`,
    { hint },
  );
}

/** The spot at which a field would read a value from an element. */
export function spotReading(reading: Reading, element: Element, value: Json): Spot {
  if (typeof value !== "string" && typeof value !== "number") return { element };
  if (valueAt(reading, { element }) === value) return { element };
  const whole = wholeText(element, reading.attribute);
  // A host of embedded data shows no text of its own.
  const spot = whole === "" || whole.includes(String(value)) ? { element, part: String(value) } : { element };
  return valueAt(reading, spot) === value ? spot : { ...spot, value };
}

/** A spot that takes a part of its text. The whole text is no part. */
export function withPart(spot: Spot, name: string | undefined, typed: string): Spot {
  const [whole, part] = [wholeText(spot.element, name), normalizeSpace(typed)];
  if (part !== "" && whole.includes(part)) return { ...spot, value: undefined, part: part === whole ? undefined : part };
  throw new SelbyError("mark-part-missing", `the text ${JSON.stringify(part)} is not a part of ${JSON.stringify(whole.slice(0, 80))}`);
}

/** The part of a text that stands between the same labels or signs as the model's part does, if it has those. */
function partBetween(text: string, before: string, after: string): string | undefined {
  // What stands next to a part is a sign, such as " (", or else a word with its sign, such as "Weight: ".
  const [opening = ""] = /\p{L}*[^\p{L}\p{N}]*$/u.exec(before) ?? [];
  const [closing = ""] = /^(?:\s*[^\p{L}\p{N}\s]|\s*\p{L}*)/u.exec(after) ?? [];
  const leads = before === "" ? [""] : [opening, opening.replace(/^\p{L}+/u, "")].filter((lead) => lead.trim() !== "");
  const lead = leads.find((each) => text.includes(each));
  if (lead === undefined || (after !== "" && closing.trim() === "")) return undefined;
  const rest = text.slice(text.indexOf(lead) + lead.length);
  const end = after === "" ? rest.length : rest.indexOf(closing);
  return end > 0 ? rest.slice(0, end).trim() : undefined;
}

/** The part of a text that lies as many words from its ends as the model's part does. */
function partAtWords(text: string, before: string, after: string): string {
  const [wordsBefore, wordsAfter, words] = [before.split(" "), after.split(" "), text.split(" ")];
  const kept = words.slice(wordsBefore.length - 1, words.length - wordsAfter.length + 1).join(" ");
  const [glued = "", trailing = ""] = [wordsBefore.at(-1), wordsAfter[0]];
  return kept.slice(kept.startsWith(glued) ? glued.length : 0, kept.length - (kept.endsWith(trailing) ? trailing.length : 0));
}

/** A spot that takes the part which answers to that of `model`. */
export function withLikePart(spot: Spot, name: string | undefined, model: Spot | undefined): Spot {
  const [whole, text] = [model ? wholeText(model.element, name) : "", wholeText(spot.element, name)];
  const start = model?.part === undefined ? -1 : whole.indexOf(model.part);
  if (start < 0) return { ...spot, part: undefined };
  const [before, after] = [whole.slice(0, start), whole.slice(start + (model?.part?.length ?? 0))];
  const isFramed = text.startsWith(before) && text.endsWith(after);
  const part = isFramed
    ? text.slice(before.length, text.length - after.length).trim()
    : (partBetween(text, before, after) ?? partAtWords(text, before, after));
  return { ...spot, value: undefined, part: part || undefined };
}
