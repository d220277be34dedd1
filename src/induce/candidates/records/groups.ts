// A day with its events looks like one record for as long as the examples have one event a day.
import { isCell, isRow } from "../../../dom/table.ts";
import { ancestors, contains, type Element } from "../../../dom/tree.ts";
import { fieldNamedBy, wordsOf } from "../../../lexicon/index.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { hasText } from "../../../page/content.ts";
import { areBuiltAlike, hasRecordTag, isBare, kindOf } from "../../../page/similarity.ts";
import { typeOf } from "../../../page/value-types.ts";
import { inside, withTag } from "../../../search/match.ts";
import { isExampleList, isExampleRecord } from "../../data.ts";
import { haveSamePath } from "../../features/look-alikes.ts";
import type { LocatedList, LocatedValue } from "./located.ts";
import { placementsIn, PLAIN, type Segmentation } from "./segmentation.ts";

function areTwins(one: Element, other: Element): boolean {
  return kindOf(one) === kindOf(other) && areBuiltAlike(one, other);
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

/** Whether, in some of the `scopes`, a group has several of the entries that the example's groups have one of. */
export function splitsGroups(segmentation: Segmentation, list: LocatedList, scopes: readonly Element[]): boolean {
  const [[shown], [values = []]] = [list.data, list.records];
  const heading = values.filter(({ key }) => segmentation.inherited.includes(key));
  const isFlat = isExampleRecord(shown) && !Object.values(shown).some((value) => isExampleList(value) || isExampleRecord(value));
  const [placement] = placementsIn(list, segmentation);
  if (!isFlat || !placement || heading.length === 0 || segmentation.form !== "element") return false;

  const holdsHeading = (box: Element): boolean => heading.some(({ elements }) => elements.some((part) => contains(box, part)));
  const boxes = [placement[0].first, ...ancestors(placement[0].first)].filter((box) => !holdsHeading(box));
  const item = boxes.find(hasRecordTag);
  // A title with two authors is still one record. A date, or a heading above a run of items, heads a group.
  const headsRun = placementsIn(list, PLAIN).length === 0 && (item !== undefined || values.length - heading.length > 1);
  if (!headsRun && !heading.every(isDay)) return false;

  const isShown = (entry: Element): boolean => entry.page === list.scope.page && placement.some(({ first }) => contains(entry, first));
  return (item ? [item] : boxes.filter(standsAlone)).some((entry) => {
    const all = scopes.flatMap((scope) => inside(withTag(scope.page, entry.tag), scope));
    const followed = all.filter((other) => haveSamePath(other, entry) && areTwins(other, entry) && isFollowedByItsLike(other));
    return followed.length > 0 && !followed.some(isShown);
  });
}
