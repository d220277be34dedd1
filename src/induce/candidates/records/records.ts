import { isHeadingLike } from "../../../dom/heading.ts";
import { descendants, type Element } from "../../../dom/tree.ts";
import { hasText } from "../../../page/content.ts";
import { hasRecordTag, similarity } from "../../../page/similarity.ts";
import { op } from "../../../schema/tree.ts";
import { feature, type Feature } from "../../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import { withFeatures } from "../../candidate.ts";
import { isMarked } from "../../data.ts";
import type { Likeness } from "../../features/look-alikes.ts";
import { placeFeatures } from "../../features/occurrence.ts";
import { admitsSkippingEmpty } from "../../portable.ts";
import type { InductionContext } from "../../task.ts";
import { listCandidates, type ListCandidate, type MemberSeed } from "../lists/members.ts";
import { rootsOf, type Extent, type Placement } from "./extents.ts";
import type { RecordsTask } from "./located.ts";
import { isInnerRow, nonRecordFilter, nonRecordTest, outermostAtoms } from "./non-records.ts";
import { fillMeasure, holdingAtoms, probesIn } from "./probes.ts";
import { ownValues, placementsIn, type Segmentation } from "./segmentation.ts";

const MAX_SEEDS = 12;
const MAX_INNER_LEVELS = 3;
const WITH_SIBLINGS = [op("with-siblings")];

/** Whether an element goes on with a run of siblings, and so cannot begin one: an example has it inside, or its runs begin with headings. */
function continuesRun(element: Element, model: Element, placement: Placement): boolean {
  const isInside = ({ first, last }: Extent): boolean =>
    element.page === first.page && element.index >= first.end && element.index < last.end;
  return placement.some(isInside) || (isHeadingLike(model) && element.tag === "li" && !isHeadingLike(element));
}

function isEmptySlot(element: Element): boolean {
  return !hasText(element) && !descendants(element).some(({ tag }) => tag === "a" || tag === "img");
}

/** A seed of a record that is a run of siblings, and is selected by the first of them. */
function asRun(seed: MemberSeed, placement: Placement): MemberSeed {
  return {
    ...seed,
    features: [feature("siblingRecords"), ...seed.features],
    likeness: (element, model, floor) => (continuesRun(element, model, placement) ? -1 : seed.likeness(element, model, floor)),
    readOps: () => WITH_SIBLINGS,
  };
}

/** A seed of a record that has an element of its own. Totals are filtered out, and an empty slot for an advert gives no record. */
function asElement(seed: MemberSeed, mixed: boolean, context: InductionContext): MemberSeed {
  const drops = nonRecordTest(seed.goal, seed.holders.flat());
  const likeness: Likeness = (element, model, floor) => {
    const amount = seed.likeness(element, model, floor);
    return amount < LIST_THRESHOLDS.emptySlot && admitsSkippingEmpty(context) && isEmptySlot(element) ? LIST_THRESHOLDS.emptySlot : amount;
  };
  return { ...seed, mixed, likeness, drops, readOps: (matches) => nonRecordFilter(matches.flat(), drops) };
}

/** A seed for each element that could be the first example's first record. */
function recordSeeds(task: RecordsTask, segmentation: Segmentation, context: InductionContext): MemberSeed[] {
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
      const probes = probesIn(goal, ownValues(records[0] ?? [], inherited));
      const fill = probes.length > 0 ? fillMeasure(goal, probes) : undefined;
      // The outermost element also holds the fields that the examples happen to lack. One typed record does not say where that is.
      const isLone = placement.length === 1 && !isMarked(data);
      const loneDepth = hasRecordTag(goal) ? 0 : level + 1;
      const hasMixedTags = secondTags.length > 0 && !secondTags.includes(goal.tag);
      const features: Feature[] = [
        ...(inherited.length > 0 ? [feature("inheritingRecords")] : []),
        ...placeFeatures(goal, scope),
        feature("innerRecord", isLone ? loneDepth : Math.min(MAX_INNER_LEVELS, roots.length - 1 - level)),
        ...(hasMixedTags ? [feature("mixedTags")] : []),
      ];
      const seed: MemberSeed = {
        goal,
        scope,
        holders,
        features,
        narrowing: [...outermostAtoms(goal), ...holdingAtoms(goal, probes)],
        likeness: (element, model, floor) =>
          isInnerRow(element, model) ? -1 : similarity(element, model, fill && (() => fill(element)), floor),
        spansGroups: inherited.length > 0,
        readOps: () => [],
      };
      seeds.set(goal, form === "siblings" ? asRun(seed, placement) : asElement(seed, hasMixedTags, context));
    }
  }
  return [...seeds.values()];
}

/** Candidates for records that one selector finds. With `partial`, a candidate may find nothing on the examples after the first. */
export async function recordCandidates(
  task: RecordsTask,
  segmentation: Segmentation,
  context: InductionContext,
  partial = false,
): Promise<ListCandidate[]> {
  const found = await listCandidates(task, recordSeeds(task, segmentation, context), context, partial);
  return found.map((candidate) => withFeatures(candidate, candidate.readOps[0]?.name === "filter" ? [feature("filteredRecords")] : []));
}
