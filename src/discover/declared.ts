import { groupBy, ranked } from "../common/collections.ts";
import { jsonValues } from "../dom/embedded/json.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, type Element, type Page } from "../dom/tree.ts";
import { jsonSources, nodesOf } from "../locate/embedded/json-sources.ts";
import { isMap } from "../locate/embedded/json-nodes.ts";
import { Mark } from "../locate/mark.ts";
import type { Json } from "../schema/tree.ts";
import { addressMark, attributeMark } from "./marks.ts";
import { pageField, type Field } from "./field.ts";
import { snakeCase } from "./names.ts";
import { isRecord, membersOf, type JsonObject } from "../common/json.ts";
import { containsAny, MARKUP } from "../lexicon/index.ts";

type DeclaredField = readonly [name: string, value: Mark | readonly Mark[]];

/** Types that describe the site rather than the page's subject. */
const SITE_TYPES =
  /^(WebSite|WebPage|CollectionPage|SearchResultsPage|Organization|BreadcrumbList|ImageObject|SiteNavigationElement|Person|ItemList)$/;
/** Properties that are there for crawlers, and say nothing about the subject. */
export const PLUMBING =
  /^(@.*|__.*|mainEntityOfPage|isPartOf|potentialAction|publisher|inLanguage|thumbnailUrl|review|comment|video|url|bestRating|worstRating|priceValidUntil|interactionType|representativeOfPage)$/;
/** The keys of which one stands for a nested thing: an author is its name, a step is its text. */
const PRINCIPAL = ["text", "name", "url"];
const MAX_KEYS = 20;

function markOf(value: Json, script: Element): Mark | undefined {
  const plain = isRecord(value) ? PRINCIPAL.map((key) => value[key]).find(Boolean) : value;
  const scalar = typeof plain === "string" ? normalizeSpace(plain) : plain;
  return typeof scalar === "number" || (typeof scalar === "string" && scalar !== "") ? new Mark(script, scalar) : undefined;
}

/** A thing's values, with those of its offer, rating and the like beside them. */
function fieldsOf(thing: JsonObject, script: Element, depth = 0): DeclaredField[] {
  return Object.entries(thing).flatMap(([key, value]): DeclaredField[] => {
    const name = snakeCase(key);
    const items = membersOf(value);
    const [first] = items;
    if (!name || PLUMBING.test(key) || items.some((item) => isRecord(item) && "itemListElement" in item)) return [];
    if (isRecord(first) && (key === "offers" || !markOf(first, script))) return depth > 0 ? [] : fieldsOf(first, script, depth + 1);
    const marks = items.flatMap((item) => markOf(item, script) ?? []);
    const [mark] = marks;
    if (!mark || (depth > 0 && key === "name")) return [];
    return [[name, marks.length > 1 && key !== "image" ? marks : mark]];
  });
}

/** The properties of the page's subject in JSON-LD. */
export const linkedDataFields: (page: Page) => readonly DeclaredField[] = memo((page) => {
  const scripts = page.elements.filter((element) => element.tag === "script" && /ld\+json/i.test(attribute(element, "type") ?? ""));
  const subjects = scripts.flatMap((script) => {
    const tops = jsonValues(ownText(script)).flatMap(membersOf).filter(isRecord);
    const things = tops.flatMap((top) => [top, top["@graph"], top.mainEntity].flatMap(membersOf)).filter(isRecord);
    return things
      .filter((thing) => membersOf(thing["@type"]).some((type) => typeof type === "string" && !SITE_TYPES.test(type)))
      .map((thing) => fieldsOf(thing, script));
  });
  // Many things of a like size are the entries of a list, and none of them is the subject.
  const [fullest = [], , third = []] = ranked(subjects, ({ length }) => length);
  return third.length < 0.7 * fullest.length ? fullest : [];
});

/** The single values of an entry. An `ItemList` keeps each of its own under `item`. */
function entryOf(thing: JsonObject, script: Element): Map<string, Mark> {
  const entry = isRecord(thing.item) ? thing.item : thing;
  const url = entry.url === undefined ? undefined : markOf(entry.url, script);
  const singles = new Map(fieldsOf(entry, script).filter((field): field is [string, Mark] => field[1] instanceof Mark));
  return url ? singles.set("url", url) : singles;
}

/** The names that most entries have, with values that differ. */
function sharedNames(entries: readonly ReadonlyMap<string, Mark>[]): string[] {
  const cells = entries.flatMap((entry) => [...entry].map(([name, { value }]) => ({ name, value })));
  return [...groupBy(cells, ({ name }) => name)]
    .filter(([, same]) => same.length >= entries.length / 2 && new Set(same.map(({ value }) => value)).size > 1)
    .map(([name]) => name)
    .slice(0, MAX_KEYS);
}

/** The fullest list of like objects in a page's scripts: what a page that is drawn by its scripts is going to show. */
export function embeddedList(page: Page): { name: string; records: Record<string, Mark | null>[] } | undefined {
  const lists = jsonSources(page)
    .filter(({ element }) => element.tag === "script")
    .flatMap((source) =>
      nodesOf(source).flatMap(({ value, step, parent, hops }) => {
        const things = isRecord(value) && isMap(value) ? Object.values(value) : membersOf(value);
        const isTrail = isRecord(parent?.value) && parent.value["@type"] === "BreadcrumbList";
        if (hops || things.length < 3 || !things.every(isRecord) || step === "@graph" || isTrail) return [];
        const entries = things.map((thing) => entryOf(thing, source.element));
        return { step, entries, names: sharedNames(entries) };
      }),
    );
  const [best] = ranked(
    lists.filter(({ names }) => names.length > 1),
    ({ entries, names }) => Math.min(entries.length, 30) * names.length,
  );
  if (!best) return undefined;
  const name = (typeof best.step === "string" && best.step !== "itemListElement" ? snakeCase(best.step) : undefined) ?? "items";
  return { name, records: best.entries.map((entry) => Object.fromEntries(best.names.map((key) => [key, entry.get(key) ?? null]))) };
}

/** Meta elements about the page itself, and the field that each gives. Of several for one field, the first that is there counts. */
const META: readonly (readonly [string, readonly string[]])[] = [
  ["title", ["og:title", "twitter:title"]],
  ["description", ["description", "og:description", "twitter:description"]],
  ["image", ["og:image", "twitter:image"]],
  ["author", ["author", "article:author"]],
  ["published", ["article:published_time"]],
  ["section", ["article:section"]],
  ["price", ["product:price:amount", "og:price:amount"]],
  ["currency", ["product:price:currency", "og:price:currency"]],
  ["site_name", ["og:site_name"]],
];

export const metaFields: (page: Page) => readonly Field[] = memo((page) => {
  const metas = page.elements.filter(({ tag }) => tag === "meta");
  const hasKey = (meta: Element, key: string): boolean => ["property", "name"].some((name) => attribute(meta, name)?.toLowerCase() === key);
  return META.flatMap(([role, keys]) => {
    const found = keys.flatMap((key) => metas.filter((meta) => hasKey(meta, key)));
    const marks = found.flatMap((meta) => (role === "image" ? addressMark : attributeMark)(meta, "content") ?? []);
    // An author may be given as the address of a profile.
    const mark = marks.find(({ value }) => role === "image" || !/^https?:/.test(`${value}`));
    return pageField(mark, { role });
  });
});

/** Whether a page says of itself that it is about one thing. */
export function isTypedAsSubject(page: Page): boolean {
  const isTyped = (meta: Element): boolean =>
    attribute(meta, "property") === "og:type" && containsAny(attribute(meta, "content") ?? "", MARKUP.subjectType);
  return page.elements.some(isTyped);
}
