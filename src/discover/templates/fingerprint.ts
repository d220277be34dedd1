import { hash } from "../../common/hash.ts";
import { isBlock, isSilent, normalizeSpace, ownText } from "../../dom/text.ts";
import { attribute, childElements, classNames, type Element, type Page } from "../../dom/tree.ts";

/** What grouping needs to know of a page: a few kilobytes at most, however large the page is. */
export interface Fingerprint {
  /** How many distinct structural features the page has. */
  readonly size: number;
  /** The smallest hashes of the page's structural features, ascending: a fair sample of them. */
  readonly features: Uint32Array;
  /** The places in the markup that hold text, ascending. */
  readonly slots: Uint32Array;
  /** For each slot, a hash of its text. */
  readonly texts: Uint32Array;
  /** For each slot, the length of its text. */
  readonly lengths: Uint32Array;
}

export const MAX_FEATURES = 128;
const MAX_SLOTS = 128;
/** Further classes are mostly tags, states and utilities. */
const MAX_CLASSES = 4;

/** `post-481` and `post-77` play the same part. */
function withoutNumbers(name: string): string {
  return name.replace(/\d+/g, "0");
}

/** What names an element: its first classes, its id, its attributes, and the style sheet or script that it loads without host and version. */
function namesOf(element: Element): string[] {
  const isSheet = element.tag === "link" && attribute(element, "rel") === "stylesheet";
  const link = isSheet || element.tag === "script" ? attribute(element, isSheet ? "href" : "src") : undefined;
  const [id, asset] = [attribute(element, "id"), link?.replace(/^(\w+:)?\/\/[^/]*|[?#].*/gs, "")];
  const classes = classNames(element).slice(0, MAX_CLASSES);
  const names = [...classes.map((name) => `.${name}`), ...(id ? [`#${id}`] : []), ...(asset ? [asset] : [])];
  const key = element.tag === "meta" ? [attribute(element, "name") ?? attribute(element, "property") ?? ""] : [];
  return [...[...names, element.attrs.map(({ name }) => name).join(" ")].map(withoutNumbers), ...key];
}

interface Place {
  /** The tags from the root down. */
  readonly path: number;
  /** The path to the nearest block, and the nearest class name. Inline markup does not change it. */
  readonly slot: number;
  readonly name: string;
  readonly inBoilerplate: boolean;
}

const ROOT: Place = { path: 0, slot: 0, name: "", inBoilerplate: false };
/** Breadcrumbs and links to other pages vary from page to page, but stand on every kind of page. */
const BOILERPLATE_TAGS = new Set(["nav", "footer"]);

function placeOf(element: Element, parent: Place): Place {
  const path = hash(element.tag, parent.path);
  const own = element.tag === "body" || element.tag === "html" ? undefined : classNames(element)[0];
  const name = own === undefined ? parent.name : withoutNumbers(own);
  const slot = own !== undefined || isBlock(element) ? hash(name, path) : parent.slot;
  return { path, slot, name, inBoilerplate: parent.inBoilerplate || BOILERPLATE_TAGS.has(element.tag) };
}

export function fingerprint(page: Page): Fingerprint {
  const features = new Set<number>();
  const slots = new Map<number, { text: number; length: number }>();
  const visit = (element: Element, outer: Place): void => {
    const place = placeOf(element, outer);
    features.add(place.path);
    for (const name of namesOf(element)) features.add(hash(name, place.path));
    if (isSilent(element) || element.tag === "svg" || element.tag === "title") return;
    const text = place.inBoilerplate ? "" : normalizeSpace(ownText(element));
    const before = slots.get(place.slot);
    if (text) slots.set(place.slot, { text: hash(text, before?.text), length: (before?.length ?? 0) + text.length });
    for (const child of childElements(element)) visit(child, place);
  };
  for (const root of childElements(page.document)) visit(root, ROOT);
  const kept = [...slots]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_SLOTS)
    .sort(([a], [b]) => a - b);
  return {
    size: features.size,
    features: Uint32Array.from(features).sort().slice(0, MAX_FEATURES),
    slots: Uint32Array.from(kept, ([slot]) => slot),
    texts: Uint32Array.from(kept, ([, { text }]) => text),
    lengths: Uint32Array.from(kept, ([, { length }]) => length),
  };
}

/** A fingerprint as text, for a queue or a file. */
export function packFingerprint({ size, features, slots, texts, lengths }: Fingerprint): string {
  return Buffer.from(Uint32Array.of(size, features.length, ...features, ...slots, ...texts, ...lengths).buffer).toString("base64");
}

export function unpackFingerprint(packed: string): Fingerprint {
  const words = new Uint32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);
  const [size = 0, sampled = 0] = words;
  const start = 2 + sampled;
  const count = (words.length - start) / 3;
  const column = (nth: number): Uint32Array => words.subarray(start + nth * count, start + (nth + 1) * count);
  return { size, features: words.subarray(2, start), slots: column(0), texts: column(1), lengths: column(2) };
}
