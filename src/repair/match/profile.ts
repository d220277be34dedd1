import { commonest, share, spread, sum } from "../../common/collections.ts";
import { isAbsoluteLink } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { lineOf, ownLine } from "../../page/content.ts";
import { patternDistanceTo, type PatternDistance } from "../../page/value-pattern.ts";
import { vocabularyOf } from "../../page/vocabulary.ts";
import { shapeOf } from "../../schema/shape.ts";
import type { Cut } from "../diagnose/old-field.ts";
import { foldedText, isVariant, lengthOf, type PageValue } from "../page-value.ts";
import { overlaps } from "../../dom/tree.ts";
import { candidatesIn, roleOf, withoutLeadIn, type ValueSort } from "./candidates.ts";
import { discoveredIn } from "./discovered.ts";
import { surroundingsOf } from "./surroundings.ts";

/** All that the old pages tell of one field. */
export interface Profile {
  readonly cut: Cut;
  readonly sort: ValueSort;
  /** The first of the old values. */
  readonly model: PageValue;
  /** Some of their texts. */
  readonly texts: readonly string[];
  readonly meanLength: number;
  readonly meanCount: number;
  readonly distance: PatternDistance;
  /** The name that discovery gave them. */
  readonly role: string | undefined;
  /** In what share of the old scopes the field had a value. */
  readonly fill: number;
  /** A few old values, and the other elements that held the same text. */
  readonly copies: readonly PageValue[];
  /** The places that held something else, and what they held. */
  readonly otherPlaces: ReadonlySet<string>;
  readonly otherTexts: ReadonlySet<string>;
  /** Whether no other list had much more text. */
  readonly wasLargest: boolean;
  /** Whether the field took all of its like elements, and not those of one parent alone. */
  readonly wasWhole: boolean;
}

const MAX_STUDIED = 4;
const MAX_TEXTS = 60;
const MAX_COPIES = 12;
/** Shorter values agree by chance, as a width and a height do. */
const LEAST_TELLING = 5;

function sortOf({ name, oldValues }: Cut, texts: readonly string[]): ValueSort {
  const { isList, attribute } = oldValues[0];
  const vocabulary = vocabularyOf(name, []);
  const isLink =
    attribute === "href" ||
    attribute === "src" ||
    texts.every((text) => shapeOf(text) === "url" && (attribute !== undefined || isAbsoluteLink(text)));
  const readsOwnText = ({ elements, texts: own }: PageValue): boolean =>
    elements.some((element, at) => own[at] === ownLine(element) && own[at] !== lineOf(element));
  const spelling = texts.every(isAbsoluteLink) ? "absolute" : "relative";
  return {
    isList,
    attribute,
    vocabulary,
    hasDigits: texts.every((text) => /\d/.test(text)),
    link: isLink ? spelling : undefined,
    longest: 6 * Math.max(...texts.map(({ length }) => length)) + 80,
    isOwnText: isList && oldValues.some(readsOwnText),
    dropsLeadIn: texts.every((text) => withoutLeadIn(text, vocabulary) === text),
  };
}

function isFarLarger(list: PageValue, old: PageValue): boolean {
  return list.texts.length > 1 && !surroundingsOf(list).isBoilerplate && lengthOf(list) >= 1.5 * lengthOf(old);
}

/** Studying the old pages takes time, which a healthy field does not need. */
export const profileOf: (cut: Cut) => Profile = memo((cut) => {
  const { oldValues, context } = cut;
  const texts = spread(
    oldValues.flatMap((old) => old.texts),
    MAX_TEXTS,
  );
  const sort = sortOf(cut, texts);
  const discovered = discoveredIn(context.oldScopes);
  const studied = spread(oldValues, MAX_STUDIED);
  const beside = studied.flatMap((old) => [...candidatesIn(old.scope, sort, [])].map(([place, value]) => ({ old, place, value })));
  const related = beside.filter(
    ({ old, value }) => isVariant(old, value) || (old.isList && old.elements.some((item) => overlaps(item, value.element))),
  );
  const relatedPlaces = new Set(related.map(({ place }) => place));
  const others = beside.filter(({ place }) => !relatedPlaces.has(place));
  const copies = related
    .filter(({ old, value }) => foldedText(old) === foldedText(value) && foldedText(old).length >= LEAST_TELLING)
    .map(({ value }) => value);
  const roles = oldValues.map((old) => {
    const found = discovered.get(old.scope) ?? [];
    return roleOf(old, found) ?? found.find((other) => other.isList === old.isList && isVariant(old, other))?.role;
  });
  return {
    cut,
    sort,
    model: oldValues[0],
    texts,
    meanLength: sum(texts, ({ length }) => length) / texts.length,
    meanCount: sum(oldValues, (old) => old.texts.length) / oldValues.length,
    distance: patternDistanceTo(texts),
    role: commonest(roles),
    fill: share(context.oldScopes, (scope) => cut.valueIn(scope) !== undefined),
    copies: [...studied, ...copies.slice(0, MAX_COPIES)],
    otherPlaces: new Set(others.map(({ place }) => place)),
    otherTexts: new Set(others.map(({ value }) => foldedText(value))),
    wasLargest: sort.isList && !others.some(({ old, value }) => isFarLarger(value, old)),
    wasWhole: !copies.some(({ isPart }) => isPart),
  };
});
