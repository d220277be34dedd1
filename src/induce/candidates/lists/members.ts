// Lists of values and lists of records are found alike: by a selector whose matches hold the examples' items, and end where their like do.
import type { Element } from "../../../dom/tree.ts";
import { regionOf } from "../../../page/boilerplate.ts";
import { firstOf } from "../../../page/repeats.ts";
import type { Op } from "../../../schema/tree.ts";
import { pathCss, type Path } from "../../../search/path.ts";
import { searchPaths, type Matches, type Seed } from "../../../search/search.ts";
import { selectAll } from "../../../selector/query.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import type { Candidate } from "../../candidate.ts";
import { listSelectorFeatures } from "../../features/list-selector.ts";
import type { Likeness } from "../../features/look-alikes.ts";
import { admitsPath } from "../../portable.ts";
import { scopesOf, type InductionContext, type ListTask } from "../../task.ts";
import { labelStepOf, locatorOfAll } from "../locator.ts";
import { excludingAtoms } from "./exclusions.ts";
import { ListJudge } from "./judge.ts";

/** One guess at what a list's members are. */
export interface MemberSeed extends Seed {
  /** For each example, and each item that it shows, the elements that could be that item. */
  readonly holders: readonly (readonly ReadonlySet<Element>[])[];
  readonly likeness: Likeness;
  /** Whether the items take a value from their group, which shows that the list goes through all the groups. */
  readonly spansGroups?: boolean;
  /** The operations that follow a selector with these matches. */
  readOps(matches: Matches): readonly Op[];
  /** Whether those operations drop an element, as they do a blank one. */
  drops?(element: Element): boolean;
  /** How much of the list an element is, if not one: the length of its text. */
  size?(element: Element): number;
  /** What the values of the members say against the guess. */
  memberFeatures?(members: readonly Element[]): Feature[];
}

export interface ListCandidate extends Candidate {
  /** Whether one of its members can be the given item of the given example. */
  isExampleItem(member: Element, example: number, item: number): boolean;
}

/** A list's label is written as `:contains`, which also holds of every box round the label: only a heading is safe. */
function isHeadedSafely(path: Path): boolean {
  const step = labelStepOf(path);
  const tag = step?.compound.atoms[0]?.css ?? "";
  return !step || (step.at < path.steps.length - 1 && /^(?:h[2-6]|dt|th|b|strong|span|p|label|legend|li|tr)$/.test(tag));
}

/**
 * Candidates for a list that holds the examples' items. Cheapest first.
 * With `partial`, a candidate may find nothing on the examples after the first.
 */
export async function listCandidates(
  task: ListTask,
  seeds: readonly MemberSeed[],
  context: InductionContext,
  partial = false,
): Promise<ListCandidate[]> {
  if (seeds.length === 0) return [];
  const narrowed = seeds.map((seed) => ({ ...seed, narrowing: [...(seed.narrowing ?? []), ...excludingAtoms(seed, task, context)] }));
  const judge = new ListJudge(task, narrowed, partial, context);
  const found = await searchPaths({
    seeds: narrowed,
    scopes: scopesOf(task),
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: (matches, seed) => judge.verdict(matches, seed),
    allows: (path) => isHeadedSafely(path) && admitsPath(path, context),
    slack: LIST_THRESHOLDS.slack,
    signal: context.signal,
  });
  const hasVisible = found.some(({ seed }) => regionOf(seed.goal) !== "hidden");
  // Where elements with a label's tag nest, `:contains` selects more than the search saw.
  const isFaithful = ({ path, seed, matches }: (typeof found)[number]): boolean =>
    !labelStepOf(path) || selectAll(seed.scope, pathCss(path)).length <= (matches[0]?.length ?? 0);
  const candidates = found.filter(isFaithful).map(({ seed, path, matches, features: own }): ListCandidate => {
    const features = [
      ...own,
      ...listSelectorFeatures(path, seed.goal, matches[0] ?? []),
      ...(hasVisible && regionOf(seed.goal) === "hidden" ? [feature("hiddenCopy")] : []),
    ];
    return {
      ...locatorOfAll([path], seed.scope, context),
      readOps: seed.readOps(matches),
      features,
      cost: costOf(features),
      paths: [path],
      goal: seed.goal,
      isExampleItem: (member, example, item) => seed.holders[example]?.[item]?.has(firstOf(member)) === true,
    };
  });
  return candidates.sort((a, b) => a.cost - b.cost);
}
