import { groupBy } from "../../../common/collections.ts";
import { isHeadingLike } from "../../../dom/heading.ts";
import { memo } from "../../../dom/memo.ts";
import { isCell, isRow } from "../../../dom/table.ts";
import { ancestors, childElements, contains, type Element } from "../../../dom/tree.ts";
import { fieldNamedBy, wordsOf } from "../../../lexicon/index.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { hasText } from "../../../page/content.ts";
import { areBuiltAlike, hasRecordTag, isBare, kindOf, similarity } from "../../../page/similarity.ts";
import { typeOf } from "../../../page/value-types.ts";
import { inside, withTag } from "../../../search/match.ts";
import { isExampleList, isExampleRecord } from "../../data.ts";
import { haveSamePath, likelyAlike, type Likeness } from "../../features/look-alikes.ts";
import { holdersOf, placementsOf, type Placement, type RecordForm } from "./extents.ts";
import type { LocatedList, LocatedRecord, LocatedValue } from "./located.ts";

/** One way to divide a page into records: their form, and which of their keys stand outside them. */
export interface Segmentation {
  readonly form: RecordForm;
  readonly inherited: readonly string[];
}

/** Each record has an element that holds all its values. */
export const PLAIN: Segmentation = { form: "element", inherited: [] };

const MAX_INHERITED = 3;

/** A record without the values that stand outside it. */
export function ownValues(record: LocatedRecord, inherited: readonly string[]): LocatedRecord {
  return record.filter(({ key }) => !inherited.includes(key));
}

const placements = memo(({ records, scope }: LocatedList) =>
  memo(({ form, inherited }: Segmentation) =>
    placementsOf(
      records.map((record) => ownValues(record, inherited)),
      scope,
      form,
    ),
  ),
);

export function placementsIn(list: LocatedList, segmentation: Segmentation): readonly Placement[] {
  return placements(list)(segmentation);
}

function firstRecord(list: LocatedList, segmentation: Segmentation): Element | undefined {
  return placementsIn(list, segmentation)[0]?.[0].first;
}

/** Ever larger sets of keys that may stand outside the records: those whose value two records share, then those that come first. */
function inheritableKeys({ records: [first = [], second = []], scope }: LocatedList): string[][] {
  const [holder = scope] = holdersOf(first, scope);
  const placeOf = ({ elements }: LocatedValue): number => elements.find((element) => contains(holder, element))?.index ?? 0;
  const values = [...groupBy(first, ({ key }) => key).values()].flatMap((ofKey) => ofKey.slice(0, 1));
  const keys = values.sort((a, b) => placeOf(a) - placeOf(b)).map(({ key }) => key);
  const shared = values.filter(({ key, wanted }) => wanted === second.find((other) => other.key === key)?.wanted).map(({ key }) => key);
  const sets = Array.from({ length: MAX_INHERITED + 1 }, (_, count) => [...new Set([...shared, ...keys.slice(0, count)])]);
  return sets.filter(({ length }, at) => length > (sets[at - 1]?.length ?? 0) && length < keys.length);
}

/** The ways to divide the page that can hold the example's records, the plainest first. A table's row that holds a record is that record. */
export function segmentationsOf(list: LocatedList): Segmentation[] {
  if (firstRecord(list, PLAIN)?.tag === "tr") return [PLAIN];
  const forms: RecordForm[] = ["element", "siblings"];
  const all = [[], ...inheritableKeys(list)].flatMap((inherited) => forms.map((form) => ({ form, inherited })));
  return all.filter((segmentation) => firstRecord(list, segmentation) !== undefined);
}

function areTwins(one: Element, other: Element): boolean {
  return kindOf(one) === kindOf(other) && areBuiltAlike(one, other);
}

const byMarkup: Likeness = (element, model) => similarity(element, model);

/** Roughly the records that a segmentation gives. None, if a value that they would inherit stands in a peer, as one fact among others does. */
export function likelyRecords(list: LocatedList, segmentation: Segmentation): Element[] {
  const record = firstRecord(list, segmentation);
  if (!record) return [];
  const alike = likelyAlike(byMarkup, record, list.scope);
  // A title row has fewer cells than the rows that it heads.
  const isPeer = (other: Element): boolean => other.end <= record.index && childElements(other).length >= childElements(record).length;
  const peers = alike.filter((other) => isPeer(other) && !isHeadingLike(other));
  const isInPeer = ({ key, elements }: LocatedValue): boolean =>
    segmentation.inherited.includes(key) && elements.some((element) => peers.some((peer) => contains(peer, element)));
  return list.records[0]?.some(isInPeer) ? [] : alike;
}

/** Whether an element can be a record by itself. The links in a table's row are mostly one record's documents. */
function standsAlone(entry: Element): boolean {
  if (entry.tag === "a" && isBare(entry)) return !ancestors(entry).some(isRow);
  return !isCell(entry) && (!isBare(entry) || hasRecordTag(entry) || entry.tag === "dd");
}

function isFollowedByItsLike(entry: Element): boolean {
  let next = entry.next;
  while (next && !hasText(next)) next = next.next;
  return next !== undefined && areTwins(next, entry);
}

function isDay({ key, wanted }: LocatedValue): boolean {
  const text = String(valueOf(wanted));
  const isNamedSo = wordsOf(key).some((word) => word.endsWith("day") || fieldNamedBy(word) === "date");
  return isNamedSo || typeOf(text) === "date" || /^(?:[12]?\d|3[01])$/.test(text);
}

/**
 * A day with its events looks like one record for as long as the examples have one event a day. This is the segmentation into entries, if
 * other days in the `scopes` have several. A title with two authors is still one record: only a date, or a heading above a run of items,
 * heads a group.
 */
export function segmentationOfGroups(list: LocatedList, scopes: readonly Element[]): Segmentation | undefined {
  const [[shown], [first = []]] = [list.data, list.records];
  if (!isExampleRecord(shown) || Object.values(shown).some((value) => isExampleList(value) || isExampleRecord(value))) return undefined;
  const isRun = firstRecord(list, PLAIN) === undefined;
  const holdsSeveral = ({ inherited }: Segmentation): boolean => {
    const heading = first.filter(({ key }) => inherited.includes(key));
    if (!isRun && !heading.every(isDay)) return false;
    const extents = (placementsIn(list, { form: "element", inherited })[0] ?? []).map((extent) => extent.first);
    const isBelowHeading = (box: Element): boolean => !heading.some(({ elements }) => elements.some((part) => contains(box, part)));
    const boxes = extents.slice(0, 1).flatMap((inner) => [inner, ...ancestors(inner)].filter(isBelowHeading));
    const item = boxes.find(hasRecordTag);
    if (!heading.every(isDay) && !item && first.length - heading.length < 2) return false;
    return (item ? [item] : boxes.filter(standsAlone)).some((entry) => {
      const isAlike = (other: Element): boolean => haveSamePath(other, entry) && areTwins(other, entry);
      const followed = scopes
        .flatMap((scope) => inside(withTag(scope.page, entry.tag), scope))
        .filter(isAlike)
        .filter(isFollowedByItsLike);
      const isShown = (other: Element): boolean => other.page === entry.page && extents.some((inner) => contains(other, inner));
      return followed.length > 0 && !followed.some(isShown);
    });
  };
  return inheritableKeys(list)
    .map((inherited): Segmentation => ({ form: "element", inherited }))
    .find(holdsSeveral);
}
