import { commonest, share, spread, sum } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { descendants, overlaps, type Element } from "../../dom/tree.ts";
import { inBoilerplate, regionOf } from "../../page/boilerplate.ts";
import { innermost, sizeOf } from "../../page/content.ts";
import { headlineOf } from "../../page/headline.ts";
import { wordsOf } from "../../lexicon/index.ts";
import { overlap } from "../../page/similarity.ts";
import { rangeOf } from "../../page/text-index.ts";
import { patternOf, typeOf } from "../../page/value-types.ts";
import { MATCH_AMOUNTS, REPAIR_SHARES, type MATCH_WEIGHTS } from "../../weights/repair.ts";
import { earlierValues, type OldField } from "../diagnose/old-field.ts";
import { isRedesigned } from "../diagnose/pages.ts";
import { foldedText, isSameText, isVariant, type PageValue } from "../page-value.ts";
import { candidatesIn, withRole } from "./candidates.ts";
import { holdersOf, placeOf, shownLabel, wordsRound } from "./setting.ts";
import { isHeadline, traitsOf } from "./traits.ts";
import { givesOldNumber, LEAST_TELLING } from "./twins.ts";

/** How far each feature holds, from 0 to 1. One that says nothing of a value is left out. */
export type MatchFeatures = Partial<Record<keyof typeof MATCH_WEIGHTS, number | boolean | undefined>>;

/** The features of one value. `key` is its place among the candidates. */
export type Scorer = (value: PageValue, key?: string) => MatchFeatures;

const MAX_STUDIED = 4;
const MAX_COPIES = 12;
const MAX_ITEMS = 10;
/** So many characters from the headline count as beside it. */
const NEAR_HEADLINE = 500;
/** Lists from this length on come in any length. */
const LONG_LIST = 20;

function lengthOf({ texts }: PageValue): number {
  return sum(texts, ({ length }) => length);
}

function isContent({ element, scope }: PageValue): boolean {
  return !inBoilerplate(element) || inBoilerplate(scope);
}

function largestList(values: readonly PageValue[]): number {
  return values.reduce((most, value) => (value.texts.length > 1 && isContent(value) ? Math.max(most, lengthOf(value)) : most), 1);
}

/** What else the old scopes held. Studying them takes time, which a healthy field does not need. */
const pastOf = memo((field: OldField) => {
  const { oldScopes } = field.context;
  const olds = field.oldValues.map((old) => withRole(old, oldScopes));
  const studied = spread(olds, MAX_STUDIED);
  const beside = studied.flatMap((old) => [...candidatesIn(old.scope, oldScopes, field)].map(([key, value]) => ({ old, key, value })));
  const related = beside.filter(
    ({ old, value }) => isVariant(old, value) || (old.isList && old.marks.some(({ element }) => overlaps(element, value.element))),
  );
  const relatedKeys = new Set(related.map(({ key }) => key));
  const others = beside.filter(({ key }) => !relatedKeys.has(key) && !key.startsWith("column "));
  const copies = related.flatMap(({ old, value }) => (isSameText(old, value) && foldedText(old).length >= LEAST_TELLING ? value : []));
  return {
    /** A few old values, and the other elements that held the same text. */
    copies: [...studied, ...copies.slice(0, MAX_COPIES)],
    otherKeys: new Set(others.map(({ key }) => key)),
    otherTexts: new Set(others.map(({ value }) => foldedText(value))),
    role: commonest(olds.map(({ role }) => role)),
    traits: new Set(traitsOf(olds, field)),
    slots: new Set(olds.map(slotOf)),
    wasLargest: others.every(({ old, value }) => largestList([value]) * REPAIR_SHARES.largest < lengthOf(old)),
    wasPart: copies.some(({ isPart }) => isPart),
  };
});

/** The overlap of two sets of words, raised so that half of them in common counts for two thirds. */
function sharedWords(one: readonly string[], other: readonly string[]): number {
  const common = overlap(new Set(one), new Set(other));
  return (2 * common) / (1 + common);
}

/** 1 for equal sizes, 0 when one is three times the other, and less beyond. */
function closeness(one: number, other: number): number {
  return 1 - Math.abs(Math.log((one + 4) / (other + 4))) / Math.log(3);
}

/**
 * A short value must be the same, and may be so by chance. A long text may have been edited since, unless it is still there as it was.
 * The records of a list come back on any page, but a page's own values only when it is saved again.
 */
function oldValue(value: PageValue, field: OldField, isStillThere: boolean): number | undefined {
  const { length } = foldedText(value);
  const earlier = value.scope.parent ? field.oldValues : earlierValues(field, value.scope);
  if (earlier.length === 0) return undefined;
  if (givesOldNumber(value, field)) return 1;
  const { least, fullLength } = MATCH_AMOUNTS.sameText;
  if (earlier.some((old) => isSameText(old, value))) return Math.min(1, least + length / fullLength);
  if (isStillThere || value.scope.parent || field.isLink || length < 16) return 0;
  const alike = earlier.filter((old) => closeness(foldedText(old).length, length) > 0);
  const { byChance, gain } = MATCH_AMOUNTS.reworded;
  return Math.max(0, ...alike.map((old) => gain * (sharedWords(old.texts.flatMap(wordsOf), value.texts.flatMap(wordsOf)) - byChance)));
}

function labelFeatures(value: PageValue, { oldValues: [model], vocabulary }: OldField, isStillThere: boolean): MatchFeatures {
  const [own, old] = [shownLabel(value), shownLabel(model)];
  if (old === undefined) return {};
  if (own === undefined) return { otherLabel: model.attribute === "href" && !value.scope.parent };
  const likeness = sharedWords(wordsOf(own), wordsOf(old));
  // `Weight with trailer` may be the new name of `Weight`, but not while that is still there.
  const isOther = isStillThere ? own !== old : likeness === 0 && !vocabulary.coverage([own]);
  if (value.isList || !isOther) return { sameLabel: likeness };
  // A redesign often renames a table's columns, but a sheet of labelled values only gains and loses rows.
  return !isStillThere && value.scope.parent ? { renamedColumn: true } : { otherLabel: true };
}

/** What the names that the markup and discovery give a value say. */
function nameFeatures(value: PageValue, field: OldField): MatchFeatures {
  const { copies, role } = pastOf(field);
  const [words, ...outer] = wordsRound(value);
  const covered = (tokens: readonly string[]): number => field.vocabulary.coverage(tokens) ?? 0;
  const purity = (tokens: readonly string[]): number => share(tokens, (token) => covered([token]) > 0);
  const fading = value.isList ? REPAIR_SHARES.boxOfList : REPAIR_SHARES.boxOfValue;
  const named = Math.max(
    // `author` says more than `author-bio-link` does.
    covered(words) * (1 - MATCH_AMOUNTS.purity + MATCH_AMOUNTS.purity * purity(words)),
    covered([shownLabel(value) ?? ""]),
    covered([typeOf(value.texts[0] ?? "") ?? ""]) / 2,
    ...outer.map((tokens, level) => covered(tokens) * fading ** (level + 1)),
  );
  // Discovery falls back on `text` and `number` where it knows no name.
  const own = value.role?.replace(/^(?:text|number)(?:_\d+)?$/, "") ?? "";
  const hasRole = own !== "" && (own === role || (purity(wordsOf(own)) === 1 && covered([own]) > 0.8));
  const likeness = (old: PageValue): number =>
    MATCH_AMOUNTS.sameNames.own * sharedWords(words, wordsRound(old)[0]) +
    MATCH_AMOUNTS.sameNames.all * sharedWords(wordsRound(value).flat(), wordsRound(old).flat());
  return {
    named,
    // On a page, discovery takes the first of several elements with a fitting name, which is no further evidence.
    sameRole: hasRole && (value.scope.parent || value.isList ? 1 : 1 - named),
    sameWords: Math.min(1, Math.max(...copies.map(likeness))),
  };
}

/** For an address, its folder and the type of its file. */
function patternsOf(text: string, { isLink }: OldField): string[] {
  if (!isLink) return [patternOf(text) ?? []].flat();
  const [path = ""] = text.replace(/^(?:https?:)?\/\/[^/]+/, "").split(/[?#]/);
  return [/^\/[^/]+\/(?=.)/.exec(path)?.[0], /\.(?!html?$|php$)\w{3,4}$/.exec(path)?.[0]].flatMap((part) => part ?? []);
}

/** A pattern that only a stray item had says nothing. */
const oldPatterns = memo((field: OldField) => {
  const patterns = field.texts.map((text) => patternsOf(text, field));
  return new Set(share(patterns, ({ length }) => length > 0) > 0.5 ? patterns.flat() : []);
});

function textFeatures(value: PageValue, field: OldField): MatchFeatures {
  const [texts, count] = [spread(value.texts, MAX_ITEMS), value.texts.length];
  const hasOldPattern = (text: string): boolean => patternsOf(text, field).some((pattern) => oldPatterns(field).has(pattern));
  const oldCount = sum(field.oldValues, (old) => old.texts.length) / field.oldValues.length;
  const length = closeness(lengthOf(value) / count, field.texts.join("").length / field.texts.length);
  // Lists differ in size from page to page, but their items do not.
  const listLength = (length + Math.min(1, MATCH_AMOUNTS.anyCount + closeness(3 * count, 3 * oldCount))) / 2 + 2 * Math.min(0, length);
  const countGap = Math.abs(Math.log2(Math.min(count, LONG_LIST) / Math.min(oldCount, LONG_LIST))) - 2;
  return {
    // A page has many links into one folder, and a record has few.
    samePattern: (value.scope.parent !== undefined || value.attribute !== "href") && share(texts, hasOldPattern),
    otherShape: sum(texts, (text) => field.distance(text) * (hasOldPattern(text) ? MATCH_AMOUNTS.oldPattern : 1)) / texts.length,
    sameLength: !field.isLink && Math.max(-2, value.isList ? listLength : length),
    otherCount: (count === 1 && oldCount > 2) || Math.min(1, Math.max(0, countGap)),
  };
}

/** How a record's elements nest, whatever their tags and names. */
const nestingOf = memo((record: Element) => String(descendants(record).map(({ index, end }) => end - index)));

function slotOf({ scope, element, attribute }: PageValue): string | undefined {
  return scope.parent && `${nestingOf(scope)} ${innermost(element).index - scope.index} ${attribute}`;
}

/** In a record, how far through its text a value stands. In a page, 0 if it is beside the headline. */
function positionOf({ scope, element }: PageValue): number | undefined {
  const [start] = rangeOf(element);
  if (scope.parent) return (start - rangeOf(scope)[0]) / Math.max(1, sizeOf(scope));
  const headline = headlineOf(scope.page);
  return headline && regionOf(element) !== "head" && Math.abs(start - rangeOf(headline)[0]) < NEAR_HEADLINE ? 0 : undefined;
}

/** The tags that say something of a value. Levels of heading below the first are changed freely. */
function tagsOf({ element, scope, attribute }: PageValue): string[] {
  const tags = holdersOf(element, scope).flatMap(({ tag }) => (tag === "div" || tag === "span" ? [] : tag.replace(/^h[2-6]$/, "h")));
  return tags.map((tag) => `${tag} ${attribute}`);
}

function placeFeatures(value: PageValue, key: string, field: OldField): MatchFeatures {
  const { copies, otherKeys, slots, wasPart } = pastOf(field);
  const [model] = field.oldValues;
  const place = placeOf(value);
  const [here, there] = [positionOf(value), positionOf(model)];
  // Bare tags are alike all over a site, and from one design to the next.
  const isNamed = /^meta |\./.test(place);
  const isTelling = isNamed || place === "h1" || shownLabel(value) !== undefined || !isRedesigned(value.scope.page, [model.scope]);
  // A place that a page has many of, such as a link in a menu, does not say which one held the value.
  const isOneOfMany = !value.scope.parent && [0, 1].some((at) => otherKeys.has(`${place} #${at}`));
  return {
    [isNamed ? "samePlace" : "sameBarePlace"]: !isOneOfMany && copies.some((copy) => placeOf(copy) === place),
    otherPlace: isTelling && otherKeys.has(key),
    sameSlot: value.scope.parent !== undefined && slots.has(slotOf(value)),
    sameTag: tagsOf(value).some((tag) => tagsOf(model).includes(tag)),
    headline: isHeadline(value) && copies.some(isHeadline),
    near: here !== undefined && there !== undefined && Math.max(0, 1 - 2 * Math.abs(here - there)),
    part: value.isPart === true && !wasPart,
    joined: wasPart && value.marks.some(({ element }) => element.parent !== value.element.parent),
  };
}

/** Says what speaks for and against a value being an old field, among the `rivals` of its scope. */
export function scorerAmong(rivals: readonly PageValue[], field: OldField): Scorer {
  const { otherTexts, traits, wasLargest } = pastOf(field);
  const content = rivals.filter(isContent);
  const hasOldValue = content.some((value) => field.oldValues.some((old) => isSameText(old, value)));
  const hasOldLabel = content.some((value) => shownLabel(value) === shownLabel(field.oldValues[0]));
  const largest = largestList(rivals);
  return (value, key = "") => {
    const old = oldValue(value, field, hasOldValue);
    return {
      oldValue: old,
      otherText: !old && value.attribute !== "href" && otherTexts.has(foldedText(value)),
      largest: wasLargest && value.texts.length > 1 && Math.min(1, lengthOf(value) / largest),
      ...labelFeatures(value, field, hasOldLabel),
      ...nameFeatures(value, field),
      ...textFeatures(value, field),
      ...placeFeatures(value, key, field),
      ...Object.fromEntries(traitsOf([value], field).map((trait) => [trait, !traits.has(trait)])),
    };
  };
}
