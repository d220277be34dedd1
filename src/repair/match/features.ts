import { ranked, share, spread, sum } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { ancestors, attribute, contains, descendants, type Element } from "../../dom/tree.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { hasText, innermost, isHeading, linkShare, sizeOf } from "../../page/content.ts";
import { headlineOf } from "../../page/headline.ts";
import { wordsOf } from "../../page/names.ts";
import { overlap } from "../../page/similarity.ts";
import { rangeOf } from "../../page/text-index.ts";
import { patternOf, typeOf } from "../../page/value-types.ts";
import { shapeOf } from "../../schema/shape.ts";
import type { Amounts } from "../../weights/discovery.ts";
import type { MATCH_WEIGHTS } from "../../weights/repair.ts";
import { isRedesigned } from "../diagnose/pages.ts";
import { foldedText, lengthOf, type PageValue } from "../page-value.ts";
import type { Profile } from "./profile.ts";
import { surroundingsOf, type Surroundings } from "./surroundings.ts";

/** How far each feature holds, from 0 to 1. One that says nothing of a value is left out. */
export type MatchFeatures = Amounts<typeof MATCH_WEIGHTS>;

/** What a value is measured against, among all the candidates of its scope. */
export interface Rivals {
  /** The length of the largest list. */
  readonly largest: number;
  readonly hasOldLabel: boolean;
  readonly hasOldValue: boolean;
}

/** So many characters from the headline count as beside it. */
const NEAR_HEADLINE = 500;
const MAX_ITEMS = 10;
const LONG_LIST = 30;
/** A list whose items have less than this share of the text from its first to its last is spread over other things. */
const SPARSE = 0.1;

export function rivalsAmong(values: readonly PageValue[], { model, cut }: Profile): Rivals {
  const content = values.filter((value) => !surroundingsOf(value).isBoilerplate);
  return {
    largest: content.reduce((most, value) => (value.texts.length > 1 ? Math.max(most, lengthOf(value)) : most), 1),
    hasOldValue: content.some((value) => cut.oldValues.some((old) => foldedText(old) === foldedText(value))),
    hasOldLabel: content.some((value) => surroundingsOf(value).label === surroundingsOf(model).label),
  };
}

/** The overlap of two sets of words, raised so that half of them in common counts for two thirds. */
function sharedWords(one: Iterable<string>, other: Iterable<string>): number {
  const common = overlap(new Set(one), new Set(other));
  return (2 * common) / (1 + common);
}

/** 1 for equal sizes, 0 when one is three times the other, and less beyond. */
function closeness(one: number, other: number): number {
  return 1 - Math.abs(Math.log((one + 4) / (other + 4))) / Math.log(3);
}

const wordsIn = memo(({ texts }: PageValue) => new Set(texts.flatMap(wordsOf)));

/**
 * A short value must be the same, and may be so by chance. A long text may have been edited since, unless it is still there as it was.
 * The records of a list come back on any page, but a page's own values only when it is saved again.
 */
function oldValue(value: PageValue, { hasOldValue }: Rivals, { cut, sort }: Profile): number | undefined {
  const text = foldedText(value);
  const inRecord = value.scope.parent !== undefined;
  const earlier = cut.oldValues.filter(({ scope }) => inRecord || cut.context.isSamePage(scope.page, value.scope.page));
  if (earlier.length === 0) return undefined;
  if (earlier.some((old) => foldedText(old) === text)) return Math.min(1, 0.3 + text.length / 10);
  if (hasOldValue || inRecord || sort.link || text.length < 16) return 0;
  const alike = earlier.filter((old) => closeness(foldedText(old).length, text.length) > 0);
  return Math.max(0, ...alike.map((old) => 1.6 * (sharedWords(wordsIn(old), wordsIn(value)) - 0.45)));
}

function named(value: PageValue, { sort: { vocabulary, isList } }: Profile): number {
  const { words, outerWords, label } = surroundingsOf(value);
  const covered = (tokens: readonly string[]): number => vocabulary.coverage(tokens) ?? 0;
  // A list's name stands on the box round it, and a single value's on the element itself.
  const fading = isList ? 0.9 : 0.6;
  return Math.max(
    // `author` says more than `author-bio-link` does.
    covered(words) * (0.75 + 0.25 * share(words, (word) => vocabulary.named(word).length > 0)),
    covered([label ?? ""]),
    covered([typeOf(value.texts[0] ?? "") ?? ""]) / 2,
    ...outerWords.map((outer, level) => covered(outer) * fading ** (level + 1)),
  );
}

/** Whether discovery calls a value what it called the old one, or by a word for the field. */
function hasDiscoveredName({ role }: PageValue, profile: Profile): boolean {
  // Discovery falls back on these names where it knows none.
  if (role === undefined || /^(?:text|number)(?:_\d+)?$/.test(role)) return false;
  const { vocabulary } = profile.sort;
  return role === profile.role || (wordsOf(role).length === vocabulary.named(role).length && (vocabulary.coverage([role]) ?? 0) > 0.8);
}

function sameWords(own: Surroundings, old: Surroundings): number {
  const all = ({ words, outerWords }: Surroundings): string[] => [...words, ...outerWords.flat()];
  return Math.min(1, 0.8 * sharedWords(own.words, old.words) + 0.6 * sharedWords(all(own), all(old)));
}

function labelFeatures(value: PageValue, { hasOldLabel }: Rivals, { model, sort }: Profile): MatchFeatures {
  const [own, old] = [surroundingsOf(value).label, surroundingsOf(model).label];
  if (old === undefined) return {};
  if (own === undefined) return { otherLabel: sort.attribute === "href" && !value.scope.parent };
  const likeness = sharedWords(wordsOf(own), wordsOf(old));
  if (value.isList) return { sameHeading: likeness };
  // `Weight with trailer` may be the new name of `Weight`, but not while that is still there.
  const isOther = hasOldLabel ? own !== old : likeness === 0 && !sort.vocabulary.coverage([own]);
  // A redesign often renames a table's columns, but a sheet of labelled values only gains and loses rows.
  if (isOther) return !hasOldLabel && value.scope.parent ? { renamedColumn: true } : { otherLabel: true };
  return { sameLabel: likeness };
}

/** A record's first heading, or else its link with the most text. */
const recordHeadline = memo((record: Element): Element | undefined => {
  const parts = [record, ...descendants(record)].filter(hasText);
  const links = parts.filter(({ tag }) => tag === "a");
  return parts.find(isHeading) ?? ranked(links, sizeOf)[0];
});

/** Whether a value is the text of its page's or its record's headline, or the address that a record's headline links to. */
function isHeadline({ scope, element, attribute: source }: PageValue): boolean {
  const headline = scope.parent ? recordHeadline(scope) : headlineOf(scope.page);
  if (!headline) return false;
  if (source === undefined) return contains(headline, element) && 2 * sizeOf(element) > sizeOf(headline);
  const link = [headline, ...descendants(headline), ...ancestors(headline)].find(({ tag }) => tag === "a");
  return source === "href" && link !== undefined && attribute(link, "href") === attribute(element, "href");
}

/** Whether a page's value belongs to a teaser: it is part of a larger link, or a title that is a link and not the headline. */
function isTeaser(value: PageValue, { sort }: Profile): boolean {
  const { scope, element } = value;
  const link = scope.parent ? undefined : [element, ...ancestors(element)].find(({ tag }) => tag === "a");
  if (!link || sort.link) return false;
  return sizeOf(link) > 2 * sizeOf(element) + 10 || (Boolean(sort.vocabulary.coverage(["title"])) && !isHeadline(value));
}

function isFormerPrice(value: PageValue, role: string | undefined): boolean {
  return surroundingsOf(value).isStruck || role === "old_price";
}

function markupFeatures(value: PageValue, profile: Profile): MatchFeatures {
  const { model, copies, sort } = profile;
  const [own, old] = [surroundingsOf(value), surroundingsOf(model)];
  // Levels of heading below the first are changed freely.
  const tagsOf = ({ tags }: Surroundings): string[] => tags.map((tag) => tag.replace(/^h[2-6]$/, "h"));
  const sharesTag = tagsOf(old).some((tag) => tag !== "div" && tag !== "span" && tagsOf(own).includes(tag));
  const naming = named(value, profile);
  const wasHeading = copies.some((copy) => surroundingsOf(copy).tags.some((tag) => /^h\d$/.test(tag)));
  return {
    named: naming,
    // On a page, discovery takes the first of several elements with a fitting name, which is no further evidence.
    sameRole: hasDiscoveredName(value, profile) && (value.scope.parent || value.isList ? 1 : 1 - naming),
    sameWords: Math.max(...copies.map((copy) => sameWords(own, surroundingsOf(copy)))),
    [value.isList ? "sameItemTag" : "sameTag"]: sharesTag && value.attribute === sort.attribute,
    headline: isHeadline(value) && copies.some(isHeadline),
    [value.isList ? "headings" : "heading"]: tagsOf(own).includes("h") && !wasHeading && !sort.link,
    caption: own.isCaption && !old.isCaption && !value.scope.parent && !sort.link,
    teaser: isTeaser(value, profile) && !isTeaser(model, profile),
    boilerplate: own.isBoilerplate && !old.isBoilerplate,
    hidden: own.isHidden && !old.isHidden,
    struck: isFormerPrice(value, value.role) !== isFormerPrice(model, profile.role),
  };
}

/** For an address, its folder and the type of its file. */
function patternsOf(text: string, { sort }: Profile): string[] {
  if (!sort.link) return [patternOf(text) ?? []].flat();
  const [path = ""] = text.replace(/^(?:https?:)?\/\/[^/]+/, "").split(/[?#]/);
  return [/^\/[^/]+\/(?=.)/.exec(path)?.[0], /\.(?!html?$|php$)\w{3,4}$/.exec(path)?.[0]].flatMap((part) => part ?? []);
}

/** A pattern that only a stray item had says nothing. */
const oldPatterns = memo((profile: Profile) => {
  const patterns = profile.texts.map((text) => patternsOf(text, profile));
  return new Set(share(patterns, ({ length }) => length > 0) > 0.5 ? patterns.flat() : []);
});

function linkedShare({ elements }: PageValue): number {
  return share(spread(elements, MAX_ITEMS), (element) => linkShare(element) > 0.8 || element.parent?.tag === "a");
}

function isPicture({ element, texts, role }: PageValue): boolean {
  return element.tag === "img" || role === "image" || texts.some((text) => /\.(?:jpe?g|png|gif|webp|avif)\b/i.test(text));
}

/** A redesign often changes how addresses are spelt, but a picture stays a picture. */
function isOtherLink(value: PageValue, model: PageValue): boolean {
  const isAddress = value.attribute === "href" || value.element.tag === "img" || value.texts.every((text) => shapeOf(text) === "url");
  return !isAddress || isPicture(value) !== isPicture(model) || value.texts.some((text) => /^(?:#|javascript:|data:)/.test(text));
}

function densityOf(value: PageValue): number {
  const span = rangeOf(value.elements.at(-1) ?? value.element)[1] - rangeOf(value.element)[0];
  return value.attribute === undefined ? Math.min(1, lengthOf(value) / span) : 1;
}

function textFeatures(value: PageValue, profile: Profile): MatchFeatures {
  const { sort, model, meanLength, meanCount, distance } = profile;
  const [texts, count] = [spread(value.texts, MAX_ITEMS), value.texts.length];
  const length = closeness(lengthOf(value) / count, meanLength);
  // Lists differ in size from page to page, but their items do not.
  const listLength = (length + Math.min(1, 0.4 + closeness(3 * count, 3 * meanCount))) / 2 + 2 * Math.min(0, length);
  // Long lists come in any length.
  const countGap = Math.min(1, Math.max(0, Math.abs(Math.log2(Math.min(count, LONG_LIST) / Math.min(meanCount, LONG_LIST))) - 2));
  // A page has many links into one folder, and a record has few.
  const isPatternTelling = value.scope.parent !== undefined || value.attribute !== "href";
  const hasOldPattern = (text: string): boolean => patternsOf(text, profile).some((pattern) => oldPatterns(profile).has(pattern));
  const isText = value.attribute === undefined && sort.attribute === undefined;
  return {
    samePattern: isPatternTelling && share(texts, hasOldPattern),
    otherShape: sort.link
      ? isOtherLink(value, model)
      : sum(texts, (text) => distance(text) * (hasOldPattern(text) ? 0.5 : 1)) / texts.length,
    sameLength: !sort.link && Math.max(-2, value.isList ? listLength : length),
    otherCount: count === 1 && meanCount > 2 ? 1 : countGap,
    scattered: densityOf(value) < SPARSE && densityOf(model) > 3 * SPARSE,
    [value.isList ? "otherItemLinking" : "otherLinking"]: isText && Math.abs(linkedShare(value) - linkedShare(model)),
  };
}

/** How a record's elements nest, whatever their tags and names. */
const nestingOf = memo((record: Element) =>
  descendants(record)
    .map(({ index, end }) => end - index)
    .join(),
);

function slotKey({ scope, element, attribute: source }: PageValue): string {
  return `${nestingOf(scope)} ${innermost(element).index - scope.index} ${source}`;
}

const oldSlots = memo(({ cut }: Profile) => new Set(cut.oldValues.map(slotKey)));

/** In a record, how far through its text a value stands. In a page, 0 if it is beside the headline. */
function positionOf({ scope, element }: PageValue): number | undefined {
  const [start] = rangeOf(element);
  if (scope.parent) return (start - rangeOf(scope)[0]) / Math.max(1, sizeOf(scope));
  const headline = headlineOf(scope.page);
  return headline && regionOf(element) !== "head" && Math.abs(start - rangeOf(headline)[0]) < NEAR_HEADLINE ? 0 : undefined;
}

function placeFeatures(value: PageValue, key: string, profile: Profile): MatchFeatures {
  const { model, copies, otherPlaces } = profile;
  const { place, label } = surroundingsOf(value);
  const [here, there] = [positionOf(value), positionOf(model)];
  // Bare tags are alike all over a site, and from one design to the next.
  const isNamed = /^meta |\./.test(place);
  const isTelling = isNamed || place === "h1" || label !== undefined || !isRedesigned(value.scope.page, [model.scope]);
  // A place that a page has many of, such as a link in a menu, does not say which one held the value.
  const isOneOfMany = !value.scope.parent && [0, 1].some((at) => otherPlaces.has(`${place} #${at}`));
  return {
    [isNamed ? "samePlace" : "sameBarePlace"]: !isOneOfMany && copies.some((copy) => surroundingsOf(copy).place === place),
    otherPlace: isTelling && otherPlaces.has(key),
    sameSlot: value.scope.parent !== undefined && oldSlots(profile).has(slotKey(value)),
    near: here !== undefined && there !== undefined && Math.max(0, 1 - 2 * Math.abs(here - there)),
  };
}

/** What speaks for and against one value being the old field. `key` is its place among the candidates. */
export function featuresOf(value: PageValue, key: string, rivals: Rivals, profile: Profile): MatchFeatures {
  const old = oldValue(value, rivals, profile);
  return {
    oldValue: old,
    otherText: !old && value.attribute !== "href" && profile.otherTexts.has(foldedText(value)),
    ...labelFeatures(value, rivals, profile),
    ...markupFeatures(value, profile),
    ...textFeatures(value, profile),
    ...placeFeatures(value, key, profile),
    largest: profile.wasLargest && value.texts.length > 1 && Math.min(1, lengthOf(value) / rivals.largest),
    part: value.isPart === true && profile.wasWhole,
    joined: !profile.wasWhole && value.elements.some(({ parent }) => parent !== value.element.parent),
  };
}
