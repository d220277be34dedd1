import { hash } from "../../common/hash.ts";
import { isBlock, isSilent, normalizeSpace, ownText } from "../../dom/text.ts";
import { attribute, classNames, type Element, type Page } from "../../dom/tree.ts";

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

/** The style sheet or script that an element loads, without its host and version. */
function assetOf(element: Element): string | undefined {
  const isSheet = element.tag === "link" && attribute(element, "rel") === "stylesheet";
  if (!isSheet && element.tag !== "script") return undefined;
  const link = attribute(element, isSheet ? "href" : "src");
  return link && withoutNumbers(link.replace(/^(\w+:)?\/\/[^/]*|[?#].*/gs, ""));
}

function namesOf(element: Element): string[] {
  const id = attribute(element, "id");
  const asset = assetOf(element);
  const names = classNames(element)
    .slice(0, MAX_CLASSES)
    .map((name) => `.${withoutNumbers(name)}`);
  if (id) names.push(`#${withoutNumbers(id)}`);
  if (asset) names.push(asset);
  if (element.tag === "meta") names.push(attribute(element, "name") ?? attribute(element, "property") ?? "");
  names.push(element.attrs.map(({ name }) => withoutNumbers(name)).join(" "));
  return names;
}

interface Place {
  /** The tags from the root down. */
  readonly path: number;
  /** The path to the nearest block, and the nearest class name. Inline markup does not change it. */
  readonly slot: number;
  readonly name: string;
  readonly inFrame: boolean;
}

const ROOT: Place = { path: 0, slot: 0, name: "", inFrame: false };
/** Breadcrumbs and links to other pages vary from page to page, but stand on every kind of page. */
const FRAME = new Set(["nav", "footer"]);

function placeOf(element: Element, parent: Place): Place {
  const path = hash(element.tag, parent.path);
  const own = element.tag === "body" || element.tag === "html" ? undefined : classNames(element)[0];
  const name = own === undefined ? parent.name : withoutNumbers(own);
  const slot = own !== undefined || isBlock(element) ? hash(name, path) : parent.slot;
  return { path, slot, name, inFrame: parent.inFrame || FRAME.has(element.tag) };
}

export function fingerprint(page: Page): Fingerprint {
  const features = new Set<number>();
  const slots = new Map<number, { text: number; length: number }>();
  const places: Place[] = [];
  for (let at = 0; at < page.elements.length;) {
    const element = page.elements[at]!;
    const place = (places[at] = placeOf(element, places[element.parent!.index] ?? ROOT));
    features.add(place.path);
    for (const name of namesOf(element)) features.add(hash(name, place.path));
    const opaque = isSilent(element) || element.tag === "svg" || element.tag === "title";
    const text = opaque || place.inFrame ? "" : normalizeSpace(ownText(element));
    if (text) {
      const before = slots.get(place.slot);
      slots.set(place.slot, { text: hash(text, before?.text), length: (before?.length ?? 0) + text.length });
    }
    at = opaque ? element.end : at + 1;
  }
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
  const start = 2 + words[1]!;
  const count = (words.length - start) / 3;
  const column = (nth: number): Uint32Array => words.subarray(start + nth * count, start + (nth + 1) * count);
  return { size: words[0]!, features: words.subarray(2, start), slots: column(0), texts: column(1), lengths: column(2) };
}
