import { normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, type Element, type Page } from "../dom/tree.ts";
import { Mark } from "../values/mark.ts";
import { snakeCase } from "./names.ts";
import { ranked } from "./tally.ts";
import { addressMark, attributeMark } from "./values.ts";

export type Field = readonly [name: string, value: Mark | readonly Mark[]];

/** Meta elements about the page itself, and the field that each gives. Of several for one field, the first that is there counts. */
const META: readonly (readonly [string, readonly string[]])[] = [
  ["title", ["og:title", "twitter:title"]],
  ["description", ["description", "og:description", "twitter:description"]],
  ["image", ["og:image", "twitter:image"]],
  ["author", ["author", "article:author"]],
  ["published", ["article:published_time"]],
  ["modified", ["article:modified_time"]],
  ["section", ["article:section"]],
  ["price", ["product:price:amount", "og:price:amount"]],
  ["currency", ["product:price:currency", "og:price:currency"]],
  ["site_name", ["og:site_name"]],
];

export function metaFields(page: Page): Field[] {
  const metas = page.elements.filter(({ tag }) => tag === "meta");
  return META.flatMap(([name, keys]): Field[] => {
    const found = keys.flatMap((key) => metas.filter((meta) => [attribute(meta, "property"), attribute(meta, "name")].some((given) => given?.toLowerCase() === key)));
    const marks = found.flatMap((meta) => (name === "image" ? addressMark(meta, "content") : attributeMark(meta, "content")) ?? []);
    const mark = marks.find(({ value }) => name === "image" || !/^https?:/.test(`${value}`));
    return mark ? [[name, mark]] : [];
  });
}

/** Whether a page says of itself that it is about one thing. */
export function declaresSubject(page: Page): boolean {
  const isTyped = (meta: Element): boolean => attribute(meta, "property") === "og:type" && /article|product|recipe|book|video/i.test(attribute(meta, "content") ?? "");
  return page.elements.some(isTyped) || linkedDataFields(page).length > 2;
}

type Thing = Readonly<Record<string, unknown>>;

/** Types that describe the site and its furniture rather than the page's subject. */
const FURNITURE = /^(WebSite|WebPage|CollectionPage|Organization|BreadcrumbList|ImageObject|SiteNavigationElement|Person|ItemList)$/;
/** Properties that are there for crawlers, and say nothing about the subject. */
export const PLUMBING = /^(@.*|mainEntityOfPage|isPartOf|potentialAction|publisher|inLanguage|thumbnailUrl|review|comment|video|url|bestRating|worstRating|priceValidUntil|interactionType|representativeOfPage)$/;
/** The keys of which one stands for a nested thing: an author is its name, a step is its text. */
const PRINCIPAL = ["text", "name", "url"];

function isThing(value: unknown): value is Thing {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function thingsIn(script: Element): Thing[] {
  try {
    const top = [JSON.parse(ownText(script)) as unknown].flat().filter(isThing);
    return top.flatMap((thing) => [thing, thing["@graph"], thing.mainEntity].flat()).filter(isThing);
  } catch {
    return []; // Broken JSON-LD is common, and the visible page still has its data.
  }
}

function scalarOf(value: unknown): string | number | undefined {
  const plain = isThing(value) ? PRINCIPAL.map((key) => value[key]).find(Boolean) : value;
  return typeof plain === "number" ? plain : (typeof plain === "string" && normalizeSpace(plain)) || undefined;
}

function fieldsOfThing(thing: Thing, script: Element, nested = false): Field[] {
  return Object.entries(thing).flatMap(([key, value]): Field[] => {
    const name = snakeCase(key);
    const items: unknown[] = [value].flat();
    if (!name || PLUMBING.test(key) || items.some((item) => isThing(item) && "itemListElement" in item)) return [];
    if (isThing(items[0]) && (key === "offers" || scalarOf(items[0]) === undefined)) return nested ? [] : fieldsOfThing(items[0], script, true);
    const marks = items.map(scalarOf).flatMap((scalar) => (scalar === undefined ? [] : [new Mark(script, scalar)]));
    if (marks.length === 0 || (nested && key === "name")) return [];
    return [[name, marks.length > 1 && key !== "image" ? marks : marks[0]!]];
  });
}

/** The properties of the page's subject in JSON-LD, with those of its offer, rating and the like beside them. */
export function linkedDataFields(page: Page): Field[] {
  const scripts = page.elements.filter((element) => element.tag === "script" && /ld\+json/i.test(attribute(element, "type") ?? ""));
  const subjects = scripts.flatMap((script) =>
    thingsIn(script).filter((thing) => [thing["@type"]].flat().some((type) => typeof type === "string" && !FURNITURE.test(type))).map((thing) => fieldsOfThing(thing, script)));
  // Many things of a like size are the entries of a list, and none of them is the subject.
  const [fullest = [], , third = []] = ranked(subjects, ({ length }) => length);
  return third.length < 0.7 * fullest.length ? fullest : [];
}
