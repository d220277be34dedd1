import { share, spread, sum } from "../common/collections.ts";
import { lineOf, linkShare, sizeOf } from "../discover/content.ts";
import { headlineOf } from "../discover/frame.ts";
import { typeOf } from "../discover/values.ts";
import { memo } from "../dom/memo.ts";
import { regionOf } from "../page/boilerplate.ts";
import { attribute, childElements, contains, descendants, type Element } from "../dom/tree.ts";
import { shapeOf } from "../schema/shape.ts";
import { wordsOf } from "../page/names.ts";
import { rangeOf } from "../page/text-index.ts";
import { gistOf, massOf, textsOf, type Model } from "./model.ts";
import { innermost } from "./nodes.ts";
import { isResave, isRestyled } from "./pages.ts";
import type { Sighting, Wanted } from "./sightings.ts";
import { traitsOf, type Traits } from "./traits.ts";
import { CLUES, type Clue, type Degrees } from "./weights.ts";

const MAX_COMPARED = 4000;
/** So many characters from the headline count as beside it. */
const NEAR = 500;

const trigramsOf = memo((sighting: Sighting) => {
  const text = gistOf(sighting).slice(0, MAX_COMPARED);
  return new Set(Array.from({ length: Math.max(1, text.length - 2) }, (_, at) => text.slice(at, at + 3)));
});

function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return (2 * [...one].filter((part) => other.has(part)).length) / Math.max(1, one.size + other.size);
}

/** 1 for equal sizes, 0 when one is three times the other, and less beyond. */
function closeness(one: number, other: number): number {
  return 1 - Math.abs(Math.log((one + 4) / (other + 4))) / Math.log(3);
}

/** A long text may have been edited since. A short one must be the same, and may be so by chance. */
function oldValue(sighting: Sighting, { sightings, wanted }: Model): number {
  const own = gistOf(sighting);
  const earlier = sightings.filter(({ scope }) => isResave(scope.page, sighting.scope.page));
  if (earlier.some((old) => gistOf(old) === own)) return Math.min(1, 0.3 + own.length / 10);
  const edited =
    sighting.scope.parent || wanted.link || own.length < 16 ? [] : earlier.filter((old) => closeness(gistOf(old).length, own.length) > 0);
  return Math.max(0, ...edited.map((old) => 1.6 * (overlap(trigramsOf(old), trigramsOf(sighting)) - 0.45)));
}

function named({ words, outerWords, label }: Traits, { vocabulary, isList }: Wanted): number {
  const fading = isList ? 0.9 : 0.6;
  // `author` says more than `author-bio-link` does.
  const own = (vocabulary.coverage(words) ?? 0) * (0.75 + 0.25 * share(words, (word) => vocabulary.named(word).length > 0));
  return Math.max(
    own,
    vocabulary.coverage([label ?? ""]) ?? 0,
    ...outerWords.map((outer, at) => (vocabulary.coverage(outer) ?? 0) * fading ** (at + 1)),
  );
}

function sameWords(own: Traits, old: Traits): number {
  const all = ({ words, outerWords }: Traits): Set<string> => new Set([...words, ...outerWords.flat()]);
  return Math.min(1, 0.8 * overlap(new Set(own.words), new Set(old.words)) + 0.6 * overlap(all(own), all(old)));
}

/** Levels of heading below the first are changed freely. */
function rankOf(tag: string): string {
  return tag.replace(/^h[2-6]$/, "h");
}

function labelDegrees(sighting: Sighting, { hasOldLabel }: Survey, model: Model): Degrees {
  const [own, old] = [traitsOf(sighting).label, traitsOf(model.sightings[0]!).label];
  if (own === undefined || old === undefined) return {};
  const likeness = overlap(new Set(wordsOf(own)), new Set(wordsOf(old)));
  // A heading stands above much else than its list.
  if (sighting.isList) return { sameLabel: 0.55 * likeness };
  // `Weight with trailer` may be the new name of `Weight`, but not while that is still there.
  const isOther = hasOldLabel ? own !== old : likeness === 0 && !model.wanted.vocabulary.coverage([own]);
  return isOther ? { otherLabel: true } : { sameLabel: likeness };
}

/** The words of a page's own link, such as that to the next page. */
function linkWords({ scope, elements, attribute: source }: Sighting): string | undefined {
  return (!scope.parent && source === "href" && elements.length === 1 && lineOf(elements[0]!)) || undefined;
}

function hasOldWords(sighting: Sighting, { sightings }: Model): boolean {
  const words = linkWords(sighting);
  return words !== undefined && sightings.some((old) => linkWords(old) === words);
}

/** Such a link is known by its words, not by its place or address: the Previous of one page leads where the Next of another did. */
function linkDegrees(sighting: Sighting, { hasOldLink }: Survey, model: Model): Degrees {
  if (linkWords(sighting) === undefined) return {};
  if (hasOldWords(sighting, model)) return { sameLabel: true, otherPlace: false, otherText: false };
  const mayBeReworded = !hasOldLink && isRestyled(model.sightings[0]!.scope.page)(sighting.scope.page);
  return mayBeReworded ? {} : { otherLabel: true, oldValue: 0 };
}

function tagDegrees(sighting: Sighting, model: Model): Degrees {
  const { tags } = traitsOf(sighting);
  const ranks = tags.map(rankOf);
  const twinTags = model.twins.flatMap((twin) => traitsOf(twin).tags);
  const sharesTag = traitsOf(model.sightings[0]!).tags.some((tag) => ranks.includes(rankOf(tag)) && !/^(?:div|span)$/.test(tag));
  const headline = headlineOf(sighting.scope.page);
  const inHeadline = headline !== undefined && contains(headline, sighting.elements[0]!);
  return {
    sameTag: sharesTag && sighting.attribute === model.wanted.attribute && (sighting.isList ? 1.6 : 1),
    headline: tags.includes("h1") && twinTags.includes("h1") && (inHeadline ? 1 : 0.4),
    otherRank: ranks.includes("h") && !twinTags.some((tag) => /^h\d$/.test(tag)) && (sighting.isList ? 1 : 0.2),
  };
}

function markupDegrees(sighting: Sighting, model: Model): Degrees {
  const [own, old] = [traitsOf(sighting), traitsOf(model.sightings[0]!)];
  return {
    named: Math.max(named(own, model.wanted), (model.wanted.vocabulary.coverage([typeOf(sighting.texts[0]!) ?? ""]) ?? 0) / 2),
    sameWords: Math.max(...model.twins.map((twin) => sameWords(own, traitsOf(twin)))),
    aside: own.aside && !old.aside,
    hidden: own.hidden && !old.hidden,
    struck: own.struck !== old.struck,
  };
}

function patternOf(text: string): string | undefined {
  const [type, shape] = [typeOf(text), shapeOf(text)];
  if (type !== undefined || shape === "date") return type ?? shape;
  if (shape === "url") return text.replace(/[^/]*\/?$/, "").replace(/\d+/g, "9");
  return text.length <= 40 && /\d/.test(text) ? text.replace(/\d+(?:[.,]\d+)*/g, "9").replace(/\s/g, "") : undefined;
}

/** The folder that a linked text leads into. */
function targetOf({ elements: [element] }: Sighting): string | undefined {
  const link = [element!, element!.parent!, ...childElements(element!).slice(0, 1)].find(
    (near) => near?.tag === "a" && sizeOf(near) === sizeOf(element!),
  );
  return /^(?:https?:\/\/[^/]+)?(\/[^/?#]+\/)./.exec((link && attribute(link, "href")) ?? "")?.[1];
}

/** How a record's elements nest, whatever their tags and names. */
const buildOf = memo((record: Element) =>
  descendants(record)
    .map(({ index, end }) => end - index)
    .join(),
);

/** A node's place in a record of one build. */
function slotOf({ scope, elements, attribute: source }: Sighting): string | undefined {
  return scope.parent && `${buildOf(scope)} ${innermost(elements[0]!).index - scope.index} ${source ?? ""}`;
}

const factsAbout = memo(({ sightings }: Model) => {
  const texts = textsOf(sightings, 40);
  return {
    // A pattern that only a stray item had says nothing.
    patterns: new Set(share(texts, (text) => patternOf(text) !== undefined) > 0.5 ? texts.map(patternOf) : []),
    length: sum(texts, ({ length }) => length) / texts.length,
    count: sum(sightings, (sighting) => sighting.texts.length) / sightings.length,
    linking: linkingOf(sightings[0]!),
    targets: new Set(sightings.map(targetOf)),
    slots: new Set(sightings.map(slotOf)),
  };
});

function linkingOf({ elements }: Sighting): number {
  return share(spread(elements, 10), (element) => linkShare(element) > 0.8 || element.parent?.tag === "a");
}

function valueDegrees(sighting: Sighting, model: Model): Degrees {
  const old = factsAbout(model);
  const texts = spread(sighting.texts, 10);
  const length = closeness(massOf(sighting) / sighting.texts.length, old.length);
  const size = Math.min(1, 0.4 + closeness(3 * sighting.texts.length, 3 * old.count));
  const countOff = Math.max(0, Math.abs(Math.log2(sighting.texts.length / old.count)) - 2);
  // A page has many links into one folder, and a record has few.
  const inRecord = sighting.scope.parent !== undefined;
  const isPatternTelling = inRecord || sighting.attribute !== "href";
  return {
    samePattern: isPatternTelling && share(texts, (text) => patternOf(text) !== undefined && old.patterns.has(patternOf(text))),
    otherShape: sum(texts, model.oddness) / texts.length,
    // Lists differ in size from page to page, but their items do not.
    sameLength: !model.wanted.link && Math.max(-2, sighting.isList ? (length + size) / 2 + 2 * Math.min(0, length) : length),
    otherCount: sighting.texts.length === 1 && old.count > 2 ? 1 : Math.min(1, countOff),
    sameTarget: inRecord && sighting.attribute === undefined && old.targets.has(targetOf(sighting) ?? ""),
    otherLinking:
      sighting.attribute === undefined &&
      model.wanted.attribute === undefined &&
      Math.abs(linkingOf(sighting) - old.linking) * (sighting.isList ? 1 : 0.4),
  };
}

/** In a record, how far through its text a node stands. In a page, whether it is beside the headline. */
function positionOf({ scope, elements: [element] }: Sighting): number | undefined {
  if (scope.parent) return (rangeOf(element!)[0] - rangeOf(scope)[0]) / Math.max(1, sizeOf(scope));
  const headline = headlineOf(scope.page);
  return headline && regionOf(element!) !== "head" && Math.abs(rangeOf(element!)[0] - rangeOf(headline)[0]) < NEAR ? 0 : undefined;
}

/** `place` is the sighting's place with its number. */
function placeDegrees(sighting: Sighting, place: string, model: Model): Degrees {
  const [own, old] = [traitsOf(sighting), model.sightings[0]!];
  const [here, there] = [positionOf(sighting), positionOf(old)];
  // Bare tags are alike all over a site.
  const isNamed = /^meta |\./.test(own.place);
  const isTelling = isNamed || place.startsWith("h1 ") || own.label !== undefined || !isRestyled(old.scope.page)(sighting.scope.page);
  // A place that a page has many of, such as a link in a menu, does not say which one held the value.
  const isOneOfMany = !sighting.scope.parent && [0, 1].some((at) => model.otherPlaces.has(`${own.place} #${at}`));
  return {
    samePlace: !isOneOfMany && model.twins.some((twin) => traitsOf(twin).place === own.place) && (isNamed ? 1 : 0.3),
    otherPlace: isTelling && model.otherPlaces.has(place),
    sameSlot: factsAbout(model).slots.has(slotOf(sighting) ?? ""),
    near: here !== undefined && there !== undefined && Math.max(0, 1 - 2 * Math.abs(here - there)),
  };
}

/** What a sighting is measured against, among all those of its scope. */
export interface Survey {
  /** The mass of the largest list. */
  readonly largest: number;
  readonly hasOldLabel: boolean;
  readonly hasOldLink: boolean;
}

export function surveyOf(sightings: readonly Sighting[], model: Model): Survey {
  const { label } = traitsOf(model.sightings[0]!);
  const content = sightings.filter((sighting) => !traitsOf(sighting).aside);
  return {
    largest: content.reduce((most, sighting) => (sighting.texts.length > 1 ? Math.max(most, massOf(sighting)) : most), 1),
    hasOldLabel: content.some((sighting) => traitsOf(sighting).label === label),
    hasOldLink: sightings.some((sighting) => hasOldWords(sighting, model)),
  };
}

/** What speaks for and against a sighting. */
export function cluesFor(sighting: Sighting, place: string, survey: Survey, model: Model): Clue[] {
  const value = oldValue(sighting, model);
  const degrees: Degrees = {
    ...labelDegrees(sighting, survey, model),
    ...tagDegrees(sighting, model),
    ...markupDegrees(sighting, model),
    ...valueDegrees(sighting, model),
    ...placeDegrees(sighting, place, model),
    oldValue: value,
    otherText: value === 0 && model.otherTexts.has(gistOf(sighting)),
    part: sighting.isPart === true && model.isWhole,
    joined: !model.isWhole && sighting.elements.some(({ parent }) => parent !== sighting.elements[0]!.parent),
    largest: model.wasLargest && sighting.texts.length > 1 && Math.min(1, massOf(sighting) / survey.largest),
    ...linkDegrees(sighting, survey, model),
  };
  return Object.entries(CLUES).flatMap(([name, clue]) => {
    const degree = Number(degrees[name as keyof Degrees] ?? 0);
    return degree === 0 ? [] : { ...clue, weight: clue.weight * degree };
  });
}
