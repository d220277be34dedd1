import { share, spread, sum } from "../common/collections.ts";
import { linkShare, sizeOf } from "../discover/content.ts";
import { headlineOf } from "../discover/frame.ts";
import { typeOf } from "../discover/values.ts";
import { memo } from "../dom/memo.ts";
import { regionOf } from "../dom/prominence.ts";
import { attribute, childElements, commonAncestor } from "../dom/tree.ts";
import { shapeOf } from "../schema/shape.ts";
import { wordsOf } from "../search/tokens.ts";
import { rangeOf } from "../values/text-index.ts";
import { gistOf, massOf, type Model } from "./model.ts";
import { isResave, isRestyled } from "./pages.ts";
import type { Sighting } from "./sightings.ts";
import { traitsOf, type Traits } from "./traits.ts";

/** A reason to think that a node is the field, or with a negative weight that it is not. */
export interface Clue {
  readonly weight: number;
  readonly because: string;
  /** Whether it says which field a node is. Tags, lengths and places fit many nodes, and are never enough alone. */
  readonly identifies?: true;
}

/** What each clue weighs at most. The drift suite is the judge. */
const CLUES = {
  oldValue: { weight: 9, identifies: true, because: "the page was saved before, and this was its value" },
  samePlace: { weight: 5, identifies: true, because: "this place held the value on the old page too" },
  sameLabel: { weight: 6, identifies: true, because: "it has the same label" },
  named: { weight: 4, identifies: true, because: "its markup or label resembles the field's name" },
  sameWords: { weight: 3, identifies: true, because: "its markup shares words with the old node's" },
  sameTag: { weight: 1.5, because: "it has the same tag" },
  headline: { weight: 4, identifies: true, because: "it is the page's headline, as the old node was" },
  samePattern: { weight: 3, identifies: true, because: "its value has the same pattern" },
  sameTarget: { weight: 3, identifies: true, because: "it links to the same kind of address" },
  sameLength: { weight: 2, because: "its value is about as long" },
  largest: { weight: 4, identifies: true, because: "it is the page's largest list, as the old one was" },
  near: { weight: 1.5, because: "it stands at about the same place" },
  otherPlace: { weight: -7, because: "this place held something else on the old page" },
  otherText: { weight: -4, because: "this text was something else on the old page" },
  otherLabel: { weight: -7, because: "it has another label" },
  otherShape: { weight: -7, because: "its value has another shape" },
  otherCount: { weight: -6, because: "it has far more or far fewer items" },
  otherRank: { weight: -5, because: "it is a heading, and the old node was not" },
  otherLinking: { weight: -2, because: "one is a link and the other is not" },
  part: { weight: -2, because: "it is only a part of a longer list" },
  aside: { weight: -4, because: "it stands outside the content" },
  hidden: { weight: -2, because: "it is hidden" },
  struck: { weight: -7, because: "only one of the two is struck out" },
} as const satisfies Record<string, Clue>;

/** How far each clue holds, from 0 to 1. */
type Degrees = Partial<Record<keyof typeof CLUES, number | boolean>>;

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

function named({ words, outerWords, label }: Traits, { vocabulary, wanted }: Model): number {
  const fading = wanted.isList ? 0.9 : 0.6;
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

function markupDegrees(sighting: Sighting, model: Model): Degrees {
  const own = traitsOf(sighting);
  const [old, twins] = [traitsOf(model.sightings[0]!), model.twins.map(traitsOf)];
  const sameLabel =
    own.label === undefined || old.label === undefined ? undefined : overlap(new Set(wordsOf(own.label)), new Set(wordsOf(old.label)));
  const level = (tag: string): string => tag.replace(/^h[2-6]$/, "h");
  const isHeadline = ({ tags }: Traits): boolean => tags.includes("h1");
  const headline = headlineOf(sighting.scope.page);
  return {
    // Bare tags are alike all over a site.
    samePlace: twins.some(({ place }) => place === own.place) && (/^meta |\./.test(own.place) ? 1 : 0.3),
    // A heading stands above much else than its list.
    sameLabel: sameLabel !== undefined && sameLabel * (sighting.isList ? 0.55 : 1),
    otherLabel: sameLabel === 0 && !sighting.isList && !model.vocabulary.coverage([own.label!]),
    named: Math.max(named(own, model), (model.vocabulary.coverage([typeOf(sighting.texts[0]!) ?? ""]) ?? 0) / 2),
    sameWords: Math.max(...twins.map((twin) => sameWords(own, twin))),
    sameTag:
      sighting.attribute === model.wanted.attribute &&
      old.tags.some((tag) => own.tags.map(level).includes(level(tag)) && !/^(?:div|span)$/.test(tag)) &&
      (sighting.isList ? 1.6 : 1),
    headline:
      isHeadline(own) &&
      twins.some(isHeadline) &&
      (headline !== undefined && commonAncestor([headline, sighting.elements[0]!]) === headline ? 1 : 0.4),
    otherRank:
      own.tags.map(level).includes("h") && !twins.some(({ tags }) => tags.some((tag) => /^h\d$/.test(tag))) && (sighting.isList ? 1 : 0.2),
    aside: own.aside && !old.aside,
    hidden: own.hidden && !old.hidden,
    struck: own.struck !== old.struck,
  };
}

function patternOf(text: string): string | undefined {
  const shape = shapeOf(text);
  const unit = text.length <= 40 && /\d/.test(text) ? text.replace(/\d+(?:[.,]\d+)*/g, "9").replace(/\s/g, "") : undefined;
  return typeOf(text) ?? (shape === "date" ? shape : shape === "url" ? text.replace(/[^/]*\/?$/, "").replace(/\d+/g, "9") : unit);
}

/** The folder that a linked text leads into. */
function targetOf({ elements: [element] }: Sighting): string | undefined {
  const link = [element!, element!.parent!, ...childElements(element!).slice(0, 1)].find(
    (near) => near?.tag === "a" && sizeOf(near) === sizeOf(element!),
  );
  return /^(?:https?:\/\/[^/]+)?(\/[^/?#]+\/)./.exec((link && attribute(link, "href")) ?? "")?.[1];
}

const factsAbout = memo(({ sightings }: Model) => {
  const texts = spread(
    sightings.flatMap((sighting) => sighting.texts),
    40,
  );
  return {
    // A pattern that only a stray item had says nothing.
    patterns: new Set(share(texts, (text) => patternOf(text) !== undefined) > 0.5 ? texts.map(patternOf) : []),
    length: sum(texts, ({ length }) => length) / texts.length,
    count: sum(sightings, (sighting) => sighting.texts.length) / sightings.length,
    linking: linkingOf(sightings[0]!),
    targets: new Set(sightings.map(targetOf)),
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
  return {
    samePattern: share(texts, (text) => patternOf(text) !== undefined && old.patterns.has(patternOf(text))),
    otherShape: sum(texts, model.oddness) / texts.length,
    // Lists differ in size from page to page, but their items do not.
    sameLength: !model.wanted.link && Math.max(-2, sighting.isList ? (length + size) / 2 + 2 * Math.min(0, length) : length),
    otherCount: Math.min(
      1,
      Math.max(0, Math.abs(Math.log2(sighting.texts.length / old.count)) - 2) + Number(sighting.texts.length === 1 && old.count > 2),
    ),
    // A page has many links into one folder, and a record has few.
    sameTarget: sighting.scope.parent !== undefined && sighting.attribute === undefined && old.targets.has(targetOf(sighting) ?? ""),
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

/** What speaks for and against a sighting. `largest` is the mass of the largest list in its scope. */
export function cluesFor(sighting: Sighting, place: string, largest: number, model: Model): Clue[] {
  const old = model.sightings[0]!;
  const [here, there] = [positionOf(sighting), positionOf(old)];
  const value = oldValue(sighting, model);
  const isTelling =
    /^meta |^h1 |\./.test(place) || traitsOf(sighting).label !== undefined || !isRestyled(old.scope.page)(sighting.scope.page);
  const degrees: Degrees = {
    ...markupDegrees(sighting, model),
    ...valueDegrees(sighting, model),
    oldValue: value,
    part: sighting.isPart === true && model.isWhole,
    near: here !== undefined && there !== undefined && Math.max(0, 1 - 2 * Math.abs(here - there)),
    largest: model.wasLargest && sighting.texts.length > 1 && Math.min(1, massOf(sighting) / largest),
    otherPlace: isTelling && model.otherPlaces.has(place),
    otherText: value === 0 && model.otherTexts.has(gistOf(sighting)),
  };
  return Object.entries(CLUES).flatMap(([name, clue]) => {
    const degree = Number(degrees[name as keyof Degrees] ?? 0);
    return degree === 0 ? [] : { ...clue, weight: clue.weight * degree };
  });
}
