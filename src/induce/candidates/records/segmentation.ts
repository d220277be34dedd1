import { groupBy } from "../../../common/collections.ts";
import { isHeadingLike } from "../../../dom/heading.ts";
import { memo } from "../../../dom/memo.ts";
import { isRow } from "../../../dom/table.ts";
import { childElements, contains, type Element } from "../../../dom/tree.ts";
import { similarity } from "../../../page/similarity.ts";
import { likelyAlike, type Likeness } from "../../features/look-alikes.ts";
import { holdersOf, placementsOf, type Placement, type RecordForm } from "./extents.ts";
import type { LocatedList, LocatedRecord, LocatedValue } from "./located.ts";

/** One way to divide a page into records: their form, and which of their keys stand outside them. */
export interface Segmentation {
  readonly form: RecordForm;
  readonly inherited: readonly string[];
}

/** Each record has an element that holds all its values. */
export const PLAIN: Segmentation = { form: "element", inherited: [] };
const RUNS: Segmentation = { form: "siblings", inherited: [] };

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

/** The ways to divide the page that can hold the example's records, the plainest first. */
export function segmentationsOf(list: LocatedList): Segmentation[] {
  const inheriting = inheritableKeys(list).flatMap((inherited) => [PLAIN, RUNS].map(({ form }) => ({ form, inherited })));
  return [PLAIN, RUNS, ...inheriting].filter((segmentation) => firstRecord(list, segmentation) !== undefined);
}

const byMarkup: Likeness = (element, model) => similarity(element, model);

/** Roughly the records that a segmentation gives. None, if a value that they would inherit stands in a peer, as one fact among others does. */
export function likelyRecords(list: LocatedList, segmentation: Segmentation): Element[] {
  const record = firstRecord(list, segmentation);
  // A table's row that holds all of a record's values is that record.
  if (!record || firstRecord(list, PLAIN)?.tag === "tr") return [];
  const alike = likelyAlike(byMarkup, record, list.scope);
  // A title row has fewer cells than the rows that it heads.
  const isTitle = (other: Element): boolean =>
    isHeadingLike(other) || (isRow(other) && childElements(other).length < childElements(record).length);
  const peers = alike.filter((other) => other.end <= record.index && !isTitle(other));
  const isInPeer = ({ key, elements }: LocatedValue): boolean =>
    segmentation.inherited.includes(key) && elements.some((element) => peers.some((peer) => contains(peer, element)));
  return list.records[0]?.some(isInPeer) ? [] : alike;
}
