import { isList, isRecord, member, membersOf, type Json, type JsonObject } from "../../common/json.ts";
import { memo } from "../memo.ts";
import { normalizeSpace, textOf } from "../text.ts";
import { addressOf } from "../address.ts";
import { attribute, type Element, type Page } from "../tree.ts";
import { jsonDocuments } from "./json.ts";
import { childrenOf, keysOf } from "./values.ts";

/** The properties that lead from a thing to other things of its kind, which the page is not about. */
const ASIDES = new Set([
  "isRelatedTo",
  "isSimilarTo",
  "isAccessoryOrSparePartFor",
  "isConsumableFor",
  "relatedLink",
  "citation",
  "mentions",
]);
/** The types that are found nowhere but in a list. */
const LIST_PARTS = /Item$|^HowTo/;
/** What these hold is as much the page's subject as what holds them. */
const WRAPPERS = new Set(["@graph", "mainEntity"]);

/** The types that one site uses in turn for pages of one kind. */
const FAMILIES = [/Article$|^(?:Live)?BlogPosting$/, /^(?:Movie|TV(?:Series|Season|Episode))$/, /Event$|^Festival$/, /^Product(?:Group)?$/];

/** The types that mostly stand for a property of the subject, such as its author. */
const SUPPORTING = /^(?:Person|\w*Organization|Brand|ImageObject|Place|PostalAddress|WebSite)$/;

/** For the properties that sites write as a text, a thing or an array as they like: the step that reads them all. */
const IMPLIED_STEPS: Readonly<Record<string, readonly string[]>> = {
  name: "author creator contributor editor publisher brand manufacturer seller provider director actor performer byArtist organizer hiringOrganization location".split(
    " ",
  ),
  url: ["image", "logo"],
  text: ["recipeInstructions"],
  0: ["recipeYield", "recipeCategory", "recipeCuisine", "articleSection", "genre", "employmentType", "thumbnailUrl"],
};

export function impliedStep(key: string): string | undefined {
  return Object.keys(IMPLIED_STEPS).find((step) => IMPLIED_STEPS[step]?.includes(key));
}

export function isSupporting(type: string): boolean {
  return SUPPORTING.test(localName(type));
}

/** Whether a property leads away from the subject, to related things or to the members of a list. */
export function isAside(key: string): boolean {
  return ASIDES.has(localName(key)) || localName(key) === "itemListElement";
}

/** `Product` for `schema:Product` and for `https://schema.org/Product`. */
export function localName(name: string): string {
  return name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf(":"), name.lastIndexOf("#")) + 1);
}

export function typesOf(value: Json | undefined): string[] {
  return membersOf(member(value, "@type")).filter((type) => typeof type === "string");
}

export function isLinkedDataScript(element: Element): boolean {
  return element.tag === "script" && /ld\+json/i.test(attribute(element, "type") ?? "");
}

/** A property, by its name or by a prefixed spelling of it. schema.org lets a text stand for the thing that it names. */
export function property(thing: Json, name: string): Json | undefined {
  if (typeof thing === "string") {
    const isAddress = /^(?:https?:\/\/|[/#])\S*$/.test(thing);
    return name === "url" || (!isAddress && (name === "name" || name === "text")) ? thing : undefined;
  }
  if (!isRecord(thing)) return undefined;
  const key = Object.hasOwn(thing, name) ? name : keysOf(thing).find((other) => localName(other) === name && other.includes("schema"));
  return key === undefined ? undefined : thing[key];
}

/** A value without JSON-LD's wrappings: `{"@value": …}`, `{"@list": …}`, an array of one text, or of one text's translations. */
export function unwrapped(value: Json): Json {
  const inner = member(value, "@value") ?? member(value, "@list") ?? member(value, "@set") ?? value;
  if (!isList(inner)) return inner;
  const [first = null] = inner;
  if (inner.length === 1 && typeof first !== "object") return first;
  return (inner.length === 1 || member(first, "@language") !== undefined ? member(first, "@value") : undefined) ?? inner;
}

interface Found {
  readonly thing: JsonObject;
  /** How many things it lies within. */
  readonly depth: number;
  /** The number of its script. */
  readonly script: number;
}

function thingsIn(text: string, script: number, inLists: boolean): Found[] {
  const queue = jsonDocuments(text).map((value) => ({ value, depth: 0 }));
  const found: Found[] = [];
  for (const { value, depth } of queue) {
    const isThing = isRecord(value) && typesOf(value).length > 0;
    if (isThing) found.push({ thing: value, depth, script });
    const keys = isRecord(value) ? keysOf(value) : [];
    childrenOf(value).forEach((child, at) => {
      const key = localName(keys[at] ?? "");
      if (typeof child !== "object" || (inLists ? ASIDES.has(key) : isAside(key))) return;
      queue.push({ value: child, depth: depth + Number(isThing && !WRAPPERS.has(key)) });
    });
  }
  return found;
}

function textAt(thing: JsonObject, ...names: string[]): string | undefined {
  const text = names.map((name) => unwrapped(property(thing, name) ?? null)).find((value) => typeof value === "string" && value !== "");
  return typeof text === "string" ? normalizeSpace(text).toLowerCase() : undefined;
}

function isSameThing(a: JsonObject, b: JsonObject): boolean | undefined {
  const pairs = [["@id"], ["url"], ["sku"], ["name", "headline"]].map((names) => [textAt(a, ...names), textAt(b, ...names)]);
  const known = pairs.filter(([first, second]) => first !== undefined && second !== undefined);
  return known.length === 0 ? undefined : known.some(([first, second]) => first === second);
}

const headingsOf = memo((page: Page): ReadonlySet<string> => {
  const headings = page.elements.filter(({ tag }) => tag === "h1" || tag === "title");
  return new Set(headings.map((heading) => normalizeSpace(textOf(heading)).toLowerCase()));
});

/** Whether the page's address or its heading is the thing's. */
function isPageOf(thing: JsonObject, page: Page): boolean {
  const [name, url] = [textAt(thing, "name", "headline"), textAt(thing, "url", "mainEntityOfPage")];
  return (name !== undefined && headingsOf(page).has(name)) || (url !== undefined && url === addressOf(page)?.toLowerCase());
}

/**
 * The one thing of a type that a page is about, over all its scripts: the outermost, and of several, the one that the page is
 * named for. A member of a list or a related thing is never the subject. It comes as each of the objects that describe it.
 */
export function subjectOf(scripts: readonly string[], type: string, page: Page): JsonObject[] {
  const name = localName(type);
  const things = scripts.flatMap((text, script) => (text.includes("@type") ? thingsIn(text, script, LIST_PARTS.test(name)) : []));
  const having = (fits: (own: string) => boolean): Found[] => things.filter(({ thing }) => typesOf(thing).map(localName).some(fits));
  const exact = having((own) => own.toLowerCase() === name.toLowerCase());
  // schema.org names most subtypes after their type: a `ReportageNewsArticle` is a `NewsArticle`.
  const isKin = (own: string): boolean => own.endsWith(name) || FAMILIES.some((family) => family.test(own) && family.test(name));
  const found = (exact.length > 0 ? exact : having(isKin)).toSorted((a, b) => a.depth - b.depth);
  const outermost = found.filter(({ depth }) => depth === found[0]?.depth);
  const subject = (outermost.length > 1 ? outermost.find(({ thing }) => isPageOf(thing, page)) : undefined) ?? found[0];
  if (!subject) return [];
  // A reviews widget often adds its own script for the same product, with no name in it.
  const others = found.filter(({ thing, script, depth }) => {
    if (thing === subject.thing) return false;
    const isApart = script !== subject.script;
    return (isApart || depth === 0) && (isSameThing(thing, subject.thing) ?? (isApart && depth === subject.depth));
  });
  return [subject, ...others].map(({ thing }) => thing);
}
