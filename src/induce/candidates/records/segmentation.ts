import { sum } from "../../../common/collections.ts";
import { contains, type Element } from "../../../dom/tree.ts";
import { Mark } from "../../../locate/mark.ts";
import { LIKELY_ALIKE, similarity } from "../../../page/similarity.ts";
import { inside, withTag } from "../../../search/match.ts";
import { feature, type Feature } from "../../../weights/features.ts";
import { extentSize, extentsOf, placementsOf, type LocatedList, type LocatedRecord, type Placement, type RecordForm } from "./extents.ts";

/** One way to divide a page into records: their form, and which of their keys stand outside them. */
export interface Segmentation {
  readonly form: RecordForm;
  readonly inherited: readonly string[];
}

/** Each record has an element that holds all its values. */
export const PLAIN: Segmentation = { form: "element", inherited: [] };

const MAX_INHERITED = 3;
const MAX_MEASURED = 4;
/** Smaller records inside the plain ones are only worth a look if there are this many times more of them. */
const CLEARLY_MORE = 1.2;

export function segmentationFeatures({ form, inherited }: Segmentation): Feature[] {
  return [...(inherited.length > 0 ? [feature("inheritingRecords")] : []), ...(form === "siblings" ? [feature("siblingRecords")] : [])];
}

/** A record without the values that stand outside it. */
export function ownValues(record: LocatedRecord, inherited: readonly string[]): LocatedRecord {
  return record.filter(({ key }) => !inherited.includes(key));
}

export function placementsIn({ records, scope }: LocatedList, { form, inherited }: Segmentation): Placement[] {
  const own = records.map((record) => ownValues(record, inherited));
  return placementsOf(own, scope, form);
}

function countLike(model: Element, scope: Element): number {
  return inside(withTag(model.page, model.tag), scope).filter((element) => similarity(element, model) >= LIKELY_ALIKE).length;
}

/** How many elements the first few records take up, without some of their keys. */
function sizeWithout(keys: readonly string[], { records, scope }: LocatedList): number {
  return sum(records.slice(0, MAX_MEASURED), (record) =>
    Math.min(scope.end - scope.index, ...extentsOf(ownValues(record, keys), scope, "element").map(extentSize)),
  );
}

/** The key without which the records are tightest, if dropping one makes them tighter at all. */
function outlyingKey(list: LocatedList, inherited: readonly string[]): string | undefined {
  const [first = [], second = []] = list.records;
  const keys = ownValues(first, inherited)
    .filter((value) => first.find(({ key }) => key === value.key) === value)
    .map(({ key, wanted, elements }) => ({
      key,
      place: elements[0]?.index ?? 0,
      isMarked: wanted instanceof Mark,
      isShared: wanted === second.find((other) => other.key === key)?.wanted,
    }));
  if (keys.length < 2) return undefined;
  const shared = keys.filter(({ isShared }) => isShared).map(({ key }) => key);
  const present = sizeWithout(inherited, list);
  // One mark does not show that records share its value. If it follows the rest of its record, it is that record's own.
  const possible = keys.filter(({ isMarked, place }) => !(isMarked && keys.some((other) => other.place < place)));
  const measured = possible.map((each) => {
    // Two inherited values may stand side by side, so that dropping just one of them gains nothing.
    const dropped = each.isShared && shared.length < keys.length ? shared : [each.key];
    return { ...each, size: sizeWithout([...inherited, ...dropped], list) };
  });
  return measured
    .filter(({ size }) => size < present)
    .sort((a, b) => Number(b.isShared) - Number(a.isShared) || a.size - b.size || a.place - b.place)[0]?.key;
}

/** The plain segmentation, and others where it fails or would put several records into one. */
export function segmentationsOf(list: LocatedList): Segmentation[] {
  const firstRecord = (segmentation: Segmentation): Element | undefined => placementsIn(list, segmentation)[0]?.[0].first;
  const plain = firstRecord(PLAIN);
  if (plain?.tag === "tr") return [PLAIN];
  const count = plain ? countLike(plain, list.scope) : 0;
  const isPromising = (segmentation: Segmentation): boolean => {
    const record = firstRecord(segmentation);
    return record !== undefined && (!plain || !contains(plain, record) || countLike(record, list.scope) > CLEARLY_MORE * count);
  };
  const others: Segmentation[] = [];
  const consider = (segmentation: Segmentation): void => {
    if (isPromising(segmentation)) others.push(segmentation);
  };
  consider({ form: "siblings", inherited: [] });
  for (let inherited: string[] = []; inherited.length < MAX_INHERITED;) {
    const key = outlyingKey(list, inherited);
    if (key === undefined) break;
    inherited = [...inherited, key];
    consider({ form: "element", inherited });
    if (others.length === 0) consider({ form: "siblings", inherited });
    if (!plain && others.length > 0) break;
  }
  return [PLAIN, ...others];
}
