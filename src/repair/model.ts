import { groupBy, spread, sum } from "../common/collections.ts";
import { lineOf, ownLine } from "../discover/content.ts";
import { memo } from "../dom/memo.ts";
import { shapeOf } from "../schema/shape.ts";
import { vocabularyOf, type Vocabulary } from "../page/vocabulary.ts";
import { isAbsoluteLink, squash } from "../dom/fold.ts";
import { patternDistanceTo, type PatternDistance } from "../page/value-pattern.ts";
import { overlaps } from "./nodes.ts";
import { sightingsIn, type Sighting, type Wanted } from "./sightings.ts";
import { traitsOf } from "./traits.ts";

/** All that the old pages tell of one field. */
export interface Model {
  /** What the field read. There is at least one. */
  readonly sightings: readonly Sighting[];
  readonly wanted: Wanted;
  readonly oddness: PatternDistance;
  /** The first few sightings, and the other nodes that held the same values. */
  readonly twins: readonly Sighting[];
  /** The places that held something else. */
  readonly otherPlaces: ReadonlySet<string>;
  /** The texts that were not its value. */
  readonly otherTexts: ReadonlySet<string>;
  /** Whether no other list had more text. */
  readonly wasLargest: boolean;
  /** Whether the field took all of its like elements, and not those of one parent alone. */
  readonly isWhole: boolean;
  /** Whether the field's own operations give something for a sighting. */
  accepts(sighting: Sighting): boolean;
}

const MAX_STUDIED = 4;
const MAX_ITEMS = 20;
const BYLINE = /^(?:[Ww]ritten )?(?:[Bb]y|BY|[Vv]on|[Pp]ar|[Pp]or):? (?=\p{Lu})/u;
const BULLET = /^(?:[·•▢▪] ?|[–*-] )/;

/** A sighting's values in a form that two spellings of them share. */
export const gistOf: (sighting: Sighting) => string = memo(({ texts }) => texts.map(squash).join(""));

export function massOf({ texts }: Sighting): number {
  return sum(texts, ({ length }) => length);
}

/** At most so many of the sightings' texts. */
export function textsOf(sightings: readonly Sighting[], most: number): readonly string[] {
  const all = sightings.flatMap(({ texts }) => texts);
  return spread(all, most);
}

/** Whether one is the other with a little more, as a title is with the site's name after it, or a list with one more item. */
export function isVariant(one: Sighting, other: Sighting): boolean {
  const [short, long] = [gistOf(one), gistOf(other)].sort((a, b) => a.length - b.length) as [string, string];
  if (short === long) return true;
  if (!one.isList) return short.length > 5 && short.length > 0.4 * long.length && long.includes(short);
  const [fewer, more] = massOf(one) < massOf(other) ? [one, other] : [other, one];
  return (
    short.length > 0.8 * long.length &&
    fewer.texts.length > 0.7 * more.texts.length &&
    fewer.texts.slice(0, MAX_ITEMS).every((text) => long.includes(squash(text)))
  );
}

/** Sightings by place, numbered where several share one. */
export function byPlace(sightings: readonly Sighting[]): Map<string, Sighting> {
  const places = groupBy(sightings, (sighting) => traitsOf(sighting).place);
  return new Map([...places].flatMap(([place, same]) => same.map((sighting, at) => [`${place} #${at}`, sighting] as const)));
}

function linkKind(source: string | undefined, texts: readonly string[]): Wanted["link"] {
  const isLink = source !== undefined && (/^(?:href|src)$/.test(source) || texts.every((text) => shapeOf(text) === "url"));
  if (!isLink) return undefined;
  return texts.every(isAbsoluteLink) ? "absolute" : "relative";
}

function readsOwnText({ elements, texts }: Sighting): boolean {
  return elements.some((element, at) => texts[at] === ownLine(element) && texts[at] !== lineOf(element));
}

function wantedFor(sightings: readonly Sighting[], texts: readonly string[], vocabulary: Vocabulary): Wanted {
  const { isList, attribute, scope } = sightings[0]!;
  const leadIn = vocabulary.coverage(["author"]) ? BYLINE : BULLET;
  return {
    isList,
    attribute,
    vocabulary,
    link: linkKind(attribute, texts),
    longest: 6 * Math.max(...texts.map(({ length }) => length)) + 80,
    ownOnly: isList && sightings.some(readsOwnText),
    leadIn: texts.some((text) => leadIn.test(text)) ? undefined : leadIn,
    known: isList || scope.parent ? [] : texts.filter(({ length }) => length > 5),
  };
}

export function modelOf(name: string | undefined, sightings: readonly Sighting[], accepts: Model["accepts"]): Model {
  const texts = textsOf(sightings, 200);
  const wanted = wantedFor(sightings, texts, vocabularyOf(name, []));
  const studied = spread(sightings, MAX_STUDIED);
  const beside = studied.flatMap((own) =>
    [...byPlace(sightingsIn(own.scope, wanted))].map(([place, sighting]) => ({ own, place, sighting })),
  );
  const isRelated = ({ own, sighting }: { own: Sighting; sighting: Sighting }): boolean =>
    isVariant(own, sighting) || (own.isList && own.elements.some((element) => overlaps(element, sighting.elements[0]!)));
  const related = new Set(beside.filter(isRelated).map(({ place }) => place));
  const others = beside.filter(({ place }) => !related.has(place));
  // Short values agree by chance, as a width and a height do.
  const twins = beside
    .filter(({ own, sighting }) => gistOf(own) === gistOf(sighting) && gistOf(own).length > 4)
    .map(({ sighting }) => sighting);
  return {
    sightings,
    wanted,
    oddness: patternDistanceTo(texts),
    twins: [...studied, ...twins.slice(0, 12)],
    otherPlaces: new Set(others.map(({ place }) => place)),
    otherTexts: new Set(others.map(({ sighting }) => gistOf(sighting))),
    wasLargest:
      wanted.isList &&
      others.every(({ own, sighting }) => traitsOf(sighting).aside || massOf(sighting) < 1.5 * massOf(own) || sighting.texts.length < 2),
    isWhole: !twins.some(({ isPart }) => isPart),
    accepts,
  };
}
