import { memo, memoByText } from "../dom/memo.ts";
import { ancestors, attribute, childElements, classNames, descendants, type Element } from "../dom/tree.ts";
import { BUILT_ALIKE, SIMILARITY } from "../weights/similarity.ts";
import { advertClasses, regionOf } from "./boilerplate.ts";
import { isHeading, lineOf, visibleChildren } from "./content.ts";
import { mentions, wordsOf } from "../lexicon/index.ts";
import { stemOf, tokenKind } from "./names.ts";

/** The names that an element shares with others of its kind. */
type Signature = readonly string[];

/** A class without what differs among the items of one list: their state, their number, their stripe. */
const sharedPart = memoByText((name) => {
  const kind = tokenKind(name);
  if (kind === "state") return undefined;
  return kind === "perPage" ? stemOf(name) : name.replace(/(?<=^[a-z]+)\d$/i, "");
});

/** Equal signatures are one object, so that what follows from them is worked out once. */
const signatureNamed = memoByText((names): Signature => JSON.parse(names) as Signature);

/** On one page, hashed and utility classes count too. */
export const signatureOf: (element: Element) => Signature = memo((element) => {
  const id = attribute(element, "id");
  const classes = classNames(element).flatMap((name) => sharedPart(name) ?? []);
  const roles = ["itemprop", "data-testid", "data-test", ...(element.tag === "meta" ? ["name", "property"] : [])].flatMap(
    (name) => attribute(element, name)?.replace(/\d+/g, "") ?? [],
  );
  const ids = id && classes.length === 0 && !/\d/.test(id) && tokenKind(id) === "word" ? [id] : [];
  return signatureNamed(JSON.stringify([...classes, ...roles, ...ids]));
});

/** An element's tag and signature as one key, which is equal for elements that a template writes at one place. */
export const kindOf: (element: Element) => string = memo((element) => [element.tag, ...signatureOf(element).toSorted()].join("."));

/** Whether a tag is all that tells the element from others. */
export function isBare(element: Element): boolean {
  return signatureOf(element).length === 0;
}

const STRUCTURE_DEPTH = 3;

/** What an element is made of: its signature, and the tags and signatures on the first levels below it. */
export const structureOf: (element: Element) => ReadonlySet<string> = memo((element) => {
  const parts = new Set(["", ...signatureOf(element)]);
  const visit = (parent: Element, path: string, depth: number): void => {
    for (const child of visibleChildren(parent)) {
      if (child.tag === "br") continue;
      const here = `${path}>${child.tag}`;
      parts.add(here);
      for (const name of signatureOf(child)) parts.add(`${here}.${name}`);
      if (depth < STRUCTURE_DEPTH) visit(child, here, depth + 1);
    }
  };
  visit(element, "", 1);
  return parts;
});

/** The share of their members that two sets have in common (Jaccard), from 0 to 1. */
export function overlap<T>(one: ReadonlySet<T>, other: ReadonlySet<T>): number {
  let common = 0;
  for (const member of one) if (other.has(member)) common++;
  return common / Math.max(1, one.size + other.size - common);
}

/** Whether two elements have mostly the same structure. */
export function areBuiltAlike(one: Element, other: Element): boolean {
  return overlap(structureOf(one), structureOf(other)) >= BUILT_ALIKE;
}

/** Whether an element has one of the tags that are made for the records of a list. */
export function hasRecordTag({ tag }: Element): boolean {
  return tag === "li" || tag === "tr" || tag === "article";
}

const MAX_LOOKED_INTO = 200;

/** The signatures of an element and of what it holds. */
export const signatureWithin = memo(
  (element: Element): ReadonlySet<string> =>
    new Set(element.page.elements.slice(element.index, Math.min(element.end, element.index + MAX_LOOKED_INTO)).flatMap(signatureOf)),
);

type Resemblance = "bare" | "same" | "wider" | "oneBare" | "other";

function compare(own: Signature, wanted: Signature): Resemblance {
  if (own.length === 0 || wanted.length === 0) return own.length === wanted.length ? "bare" : "oneBare";
  const extra = own.filter((name) => !wanted.includes(name));
  const lacking = wanted.filter((name) => !own.includes(name));
  if (extra.length === 0 && lacking.length === 0) return "same";
  const isWorded = (names: readonly string[]): boolean => names.some((name) => tokenKind(name) === "word" && !/--/.test(name));
  // Modifiers such as `card--wide` and `card--small` say that both are a `card`, whatever else they are called.
  const modifies = (names: readonly string[], base: string): boolean => names.some((name) => name.startsWith(`${base}--`));
  const areVariants = own.some((name) => wanted.includes(name) && modifies(own, name) && modifies(wanted, name));
  return extra.length === own.length || (isWorded(extra) && isWorded(lacking) && !areVariants) ? "other" : "wider";
}

const comparedWith = memo((wanted: Signature) => memo((own: Signature) => compare(own, wanted)));

function resemblance(element: Element, model: Element): Resemblance {
  return comparedWith(signatureOf(model))(signatureOf(element));
}

/** Whether two elements each have a name that the other lacks, or share none. */
export function hasOtherSignature(element: Element, model: Element): boolean {
  return element.page === model.page && resemblance(element, model) === "other";
}

const signatureWords = memo((signature: Signature) => signature.flatMap(wordsOf));

/** Whether two elements have names, and not one word of them in common. */
export function isOtherPart(element: Element, model: Element): boolean {
  const own = signatureWords(signatureOf(element));
  const wanted = signatureWords(signatureOf(model));
  return own.length > 0 && wanted.length > 0 && !own.some((word) => wanted.includes(word));
}

/** The host that an element's first link names; none for a relative link. */
function linkedHost(element: Element): string | undefined {
  const link = [element, ...descendants(element)].find(({ tag }) => tag === "a");
  return /^(?:https?:)?\/\/([^/?#]+)/i.exec((link && attribute(link, "href")) ?? "")?.[1];
}

/** A record that is paid for is still a record. An advert lacks the records' classes, or leads to another site than they do. */
function isOtherAdvert(element: Element, model: Element): boolean {
  if (advertClasses(element).length === 0 || advertClasses(model).length > 0) return false;
  const hasClasses = !isBare(model) && signatureOf(model).every((name) => signatureOf(element).includes(name));
  return !hasClasses || linkedHost(element) !== linkedHost(model);
}

/** How each level compares, from the two elements up to their common ancestor; nothing when the tags or depths differ. */
function levels(element: Element, model: Element): Resemblance[] | undefined {
  const found: Resemblance[] = [];
  let own: Element | undefined = element;
  let wanted: Element | undefined = model;
  for (; own && wanted && own !== wanted; own = own.parent, wanted = wanted.parent) {
    if (own.tag !== wanted.tag) return undefined;
    found.push(isOtherAdvert(own, wanted) ? "other" : resemblance(own, wanted));
  }
  return own === wanted ? found : undefined;
}

function headingIn(element: Element): Element | undefined {
  if (isHeading(element)) return element;
  return element.end - element.index < 8 ? descendants(element).find(isHeading) : undefined;
}

/** The heading that opens a container, or else the nearest that stands before it or before a box round it. */
const headingAbove = memo((container: Element): Element | undefined => {
  const [first] = childElements(container);
  if (first && isHeading(first)) return first;
  for (const box of [container, ...ancestors(container)]) {
    for (let other = box.previous, seen = 0; other && seen < 6; other = other.previous, seen++) {
      const heading = other.tag === box.tag && resemblance(other, box) === "same" ? undefined : headingIn(other);
      if (heading) return heading;
    }
  }
  return undefined;
});

function isRelated(heading: Element): boolean {
  return mentions(lineOf(heading), "related");
}

/** Whether a list goes on in several later sections, which hold far more of it than its first one does, as on a front page. */
const opensSections = memo((model: Element): boolean => {
  const isLike = (other: Element): boolean => other.tag === model.tag && /^(?:same|wider)$/.test(resemblance(other, model));
  const like = model.page.elements.filter(isLike);
  const headings = like.flatMap((other) => (other.parent && headingAbove(other.parent)) ?? []);
  const later = headings.filter((heading) => heading.index > model.index && !isRelated(heading));
  const firstSection = like.filter(({ index }) => index < (later[0]?.index ?? 0));
  return new Set(later).size > 1 && later.length > 2 * firstSection.length;
});

/** Records right under the page's main heading do not start above it, nor go on under a later one, such as "Recently viewed". */
export function opensOtherSection(element: Element, model: Element): boolean {
  if (element.parent === model.parent) return false;
  const [own, wanted] = [element, model].map(({ parent }) => parent && headingAbove(parent));
  if (wanted?.tag === "h1" && element.index < wanted.index) return true;
  return wanted?.tag === "h1" && own !== undefined && own.index > model.index && (isRelated(own) || !opensSections(model));
}

/** What a record holds says more than its own class, which may only stripe the rows. */
function asRecord(own: Resemblance, filled: number): number {
  const { perFill, base } = SIMILARITY.record[own === "same" ? own : "other"];
  return filled === 0 ? -1 : Math.min(1, perFill * filled + base);
}

/** A breadcrumb trail and the site's menu are two lists, however alike their links are. */
export function isInOtherMenu(element: Element, model: Element): boolean {
  const menuOf = (inner: Element): Element | undefined => ancestors(inner).findLast(({ tag }) => tag === "nav");
  return regionOf(model) === "boilerplate" && menuOf(element) !== menuOf(model);
}

function isInLink(element: Element): boolean {
  return ancestors(element).some(({ tag }) => tag === "a");
}

/** An element at another depth, or under other tags, has only its names to speak for it. */
function asUnrelated(element: Element, model: Element, own: Resemblance, filled: number | undefined): number {
  const { agreeing, differing } = SIMILARITY.elsewhere;
  if (filled === undefined) return (own === "same" || own === "wider") && isInLink(element) === isInLink(model) ? agreeing : differing;
  if (own === "same" || (own === "wider" && filled === 1)) return agreeing;
  return filled < 1 && (own === "other" || own === "wider") ? differing : 0;
}

/**
 * How surely an element belongs to the same list as an example, from 1 to -1, going by the markup round them.
 * `fill` is the share of the example record's fields that it holds too, for lists of records. It takes long to work out,
 * so a caller that has no use for results up to `floor` may get any of those in place of the exact one.
 */
export function similarity(element: Element, model: Element, fill?: () => number, floor: number = -Infinity): number {
  if (element === model) return 1;
  if (regionOf(element) !== regionOf(model) || isOtherAdvert(element, model) || isInOtherMenu(element, model)) return -1;
  if (fill && opensOtherSection(element, model)) return SIMILARITY.otherSection;
  const line = levels(element, model);
  const own = element.tag === model.tag ? resemblance(element, model) : "other";
  const stripes = (level: Resemblance, at: number): number =>
    fill && line && at === line.length - 2 && own === "same"
      ? Math.max(SIMILARITY.stripedBox, SIMILARITY.box[level])
      : SIMILARITY.box[level];
  const ceiling = line ? Math.min(1, ...line.slice(1).map(stripes)) : Number(own === "same" || own === "wider");
  if (ceiling <= floor) return ceiling;
  const filled = fill?.();
  const self = filled === undefined ? SIMILARITY.own[own] : asRecord(own, filled);
  if (!line) return Math.min(self, asUnrelated(element, model, own, filled));
  const isAllBare = line.length > 1 && line.every((level) => level === "bare");
  return Math.min(self, isAllBare && filled === undefined ? SIMILARITY.allBare : 1, ceiling);
}
