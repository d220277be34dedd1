import { isHeadingLike } from "../../../dom/heading.ts";
import { descendants, type Element } from "../../../dom/tree.ts";
import { hasText } from "../../../page/content.ts";
import { firstOf } from "../../../page/repeats.ts";
import { hasRecordTag, similarity } from "../../../page/similarity.ts";
import { op } from "../../../schema/tree.ts";
import { costOf, feature } from "../../../weights/features.ts";
import { isMarked } from "../../data.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import { admitsSkippingEmpty } from "../../portable.ts";
import type { Candidate } from "../../candidate.ts";
import type { InductionContext, ListTask } from "../../task.ts";
import { excludingAtoms } from "../lists/exclusions.ts";
import { locatorOfAll } from "../locator.ts";
import { findMembers, type MemberSeed } from "../lists/members.ts";
import { isInnerRow, nonRecordFilter, nonRecordTest, outermostAtoms } from "./non-records.ts";
import { rootsOf, type Extent, type LocatedList, type Placement } from "./extents.ts";
import { probesOf } from "./probes.ts";
import { ownValues, placementsIn, segmentationFeatures, type Segmentation } from "./segmentation.ts";

const MAX_SEEDS = 12;
const MAX_INNER_LEVELS = 3;
const SLIGHTLY_UNLIKE = -0.3;

/** A list's task, with the places of its examples' values. */
export interface RecordsTask extends ListTask {
  readonly examples: readonly LocatedList[];
}

/** A candidate for the records of a list. */
export interface RecordCandidate extends Candidate {
  /** Whether one of its records can be the given item of the given example. */
  isExampleItem(record: Element, example: number, item: number): boolean;
}

/** Whether an element goes on with a run of siblings, and so cannot begin one: an example has it inside, or its runs begin with headings. */
function continuesRun(element: Element, model: Element, placement: Placement): boolean {
  const isInside = ({ first, last }: Extent): boolean =>
    element.page === first.page && element.index >= first.end && element.index < last.end;
  return placement.some(isInside) || (isHeadingLike(model) && element.tag === "li" && !isHeadingLike(element));
}

function isEmptySlot(element: Element): boolean {
  return !hasText(element) && !descendants(element).some(({ tag }) => tag === "a" || tag === "img");
}

function seedsOf(task: RecordsTask, segmentation: Segmentation, context: InductionContext): MemberSeed[] {
  const { form, inherited } = segmentation;
  const lists = task.examples.map((list) => ({ ...list, placements: placementsIn(list, segmentation) }));
  const holders = lists.map(({ scope, records, placements }) =>
    records.map((_, at) => new Set(placements.flatMap((placement) => rootsOf(placement, at, scope, form)))),
  );
  const [list] = lists;
  if (!list) return [];
  const { scope, data, records, placements } = list;
  const seeds = new Map<Element, MemberSeed>();
  for (const placement of placements) {
    const roots = rootsOf(placement, 0, scope, form);
    const secondTags = rootsOf(placement, 1, scope, form).map(({ tag }) => tag);
    for (const [level, goal] of roots.entries()) {
      if (seeds.has(goal) || seeds.size >= MAX_SEEDS) continue;
      const { fill, atoms } = probesOf(goal, ownValues(records[0] ?? [], inherited), context);
      // The outermost element also holds the fields that the examples happen to lack. One typed record does not say where that is.
      const isLone = placement.length === 1 && !isMarked(data);
      const loneDepth = hasRecordTag(goal) ? 0 : level + 1;
      const depth = isLone ? loneDepth : Math.min(MAX_INNER_LEVELS, roots.length - 1 - level);
      const hasMixedTags = secondTags.length > 0 && !secondTags.includes(goal.tag);
      seeds.set(goal, {
        goal,
        scope,
        holders,
        mixed: form === "element" && hasMixedTags,
        features: [
          ...segmentationFeatures(segmentation),
          ...placeFeatures(goal, scope),
          feature("innerRecord", depth),
          ...(hasMixedTags ? [feature("mixedTags")] : []),
        ],
        narrowing: [...outermostAtoms(goal), ...atoms, ...excludingAtoms(goal, holders, task, context)],
        likeness(element, model, floor) {
          if (isInnerRow(element, model) || (form === "siblings" && continuesRun(element, model, placement))) return -1;
          const likeness = similarity(element, model, fill && (() => fill(element)), floor);
          // An empty slot, as one for an advert is, gives no value and so no record.
          return form === "element" && admitsSkippingEmpty(context) && isEmptySlot(element)
            ? Math.max(likeness, SLIGHTLY_UNLIKE)
            : likeness;
        },
        size: () => 1,
        spansGroups: inherited.length > 0,
        drops: form === "element" ? nonRecordTest(goal, holders.flat()) : () => false,
        memberFeatures: () => [],
      });
    }
  }
  return [...seeds.values()];
}

/**
 * Candidates for records that one selector finds, cheapest first.
 * With `partial`, a candidate may find nothing on the examples after the first.
 * With `isLenient`, it may keep an unlike element that the examples pass over, unless that is an advert or a heading.
 */
export async function recordCandidates(
  task: RecordsTask,
  segmentation: Segmentation,
  context: InductionContext,
  { partial = false, isLenient = false } = {},
): Promise<RecordCandidate[]> {
  const seeds = seedsOf(task, segmentation, context);
  const found = await findMembers(task, isLenient ? seeds.map((seed) => ({ ...seed, isLenient })) : seeds, partial, context);
  return found.map(({ seed, path, matches, features: own }) => {
    const filter = nonRecordFilter(matches.flat(), (member) => seed.drops(member));
    const features = [...own, ...(filter.length > 0 ? [feature("filteredRecords")] : [])];
    return {
      ...locatorOfAll([path], seed.scope, context),
      readOps: segmentation.form === "siblings" ? [op("with-siblings")] : filter,
      features,
      cost: costOf(features),
      paths: [path],
      goal: seed.goal,
      isExampleItem: (record, example, item) => seed.holders[example]?.[item]?.has(firstOf(record)) === true,
    };
  });
}
