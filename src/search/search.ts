import { pause } from "../common/pause.ts";
import { memo } from "../dom/memo.ts";
import { isStandIn, type Element } from "../dom/tree.ts";
import { ANY_TAG, isAnchor, type Atom } from "./atom.ts";
import { Compounds, type Extension } from "./compounds.ts";
import { compoundMatches, narrow } from "./match.ts";
import { atomsOf, compound, lackFeatures, pathFeatures, pathCss, type Compound, type Path } from "./path.ts";
import { CostQueue } from "./queue.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { costOf, WEIGHTS, type Feature } from "../weights/features.ts";

/** An element to build selectors for. */
export interface Seed {
  readonly goal: Element;
  readonly scope: Element;
  /** What choosing this element costs, before any selector. */
  readonly features: readonly Feature[];
  /** Further atoms to try on the goal. */
  readonly narrowing?: readonly Atom[];
  /** Whether the wanted elements differ in their tags. */
  readonly mixed?: boolean;
  /** Whether the scope already says what the value is, as a column does, so that the path need not. */
  readonly named?: boolean;
}

/** What a path selects in each scope. */
export type Matches = readonly (readonly Element[])[];

/** `hopeless`: it has lost a goal, and no further step brings it back. `loose`: it still selects too much. */
export type Verdict<T> = "hopeless" | "loose" | { readonly features: readonly Feature[]; readonly result: T };

export interface SearchProblem<S extends Seed, T> {
  readonly seeds: readonly S[];
  readonly scopes: readonly Element[];
  readonly vocabulary: Vocabulary;
  /** Whether a selector may lean on the page's text. */
  readonly labels: boolean;
  /** Its verdict must depend on the matches alone. */
  readonly judge: (matches: Matches, seed: S) => Verdict<T>;
  readonly allows?: (path: Path) => boolean;
  /** How much dearer than the best a path may be and still be wanted. */
  readonly slack: number;
  readonly signal?: AbortSignal | undefined;
}

export interface Found<S extends Seed, T> {
  readonly seed: S;
  readonly path: Path;
  readonly matches: Matches;
  readonly features: readonly Feature[];
  readonly cost: number;
  readonly result: T;
}

/** A path that has been tried, and may grow to the left. */
interface PartialSelector<S> {
  readonly seed: S;
  readonly path: Path;
  readonly matches: Matches;
  readonly cost: number;
  readonly lack: number;
  readonly extensions: readonly Extension[];
}

/** A path to try: a lone target, or a stem with its next cheapest extension. */
type FrontierEntry<S> = { readonly cost: number } & (
  { readonly seed: S; readonly path: Path } | { readonly stem: PartialSelector<S>; readonly rank: number }
);

const MAX_STEPS = 4;
/** Budgets count steps, not seconds, so that the same input gives the same selectors. */
const TRIALS = { untilFound: 6000, whileDoubtful: 2000, otherwise: 800 };
const DOUBTFUL = 18;
/** A trial's work is the number of elements that it tests, which on a large page matters more than the count of trials. */
const BASE_WORK = 400_000;
const WORK_PER_ELEMENT = 40;
const MAX_FOUND = 300;
const TRIALS_PER_PAUSE = 500;
/** Paths that select the same elements from the same anchor grow alike, so only the cheapest few do. */
const MAX_TWINS = 2;

function fingerprint(matches: Matches): number {
  let hash = 0;
  for (const list of matches) {
    for (const { index } of list) hash = (hash * 31 + index + 1) % 281_474_976_710_597;
    hash = (hash * 31) % 281_474_976_710_597;
  }
  return hash;
}

function size(matches: Matches): number {
  return matches.reduce((sum, { length }) => sum + length, 0);
}

/** Whether one of the atoms alone selects the same, and says as much. */
function isPadded({ atoms }: Compound, count: number, scopes: readonly Element[]): boolean {
  if (atoms.length === 1 || atoms[0]!.kind === "free") return false;
  const alone = atoms.filter((atom) => atom.key && (isAnchor(atom) || !atoms.some(isAnchor)));
  return alone.some((atom) => size(scopes.map((scope) => compoundMatches(compound(atom), scope))) === count);
}

/** A run's members are counted from their parent's first child, so a position names a member of one run only. */
function countsFromOutside({ steps }: Path, from: Element, scope: Element): boolean {
  return scope.tag === "#run" && from.parent === scope.parent && steps[0]!.compound.atoms.some(({ kind }) => kind === "position");
}

function canExtend({ steps }: Path, extension: Extension): boolean {
  const joined = [...extension.steps, ...steps];
  const count = (test: (step: (typeof joined)[number]) => boolean): number => joined.filter(test).length;
  return (
    joined.length <= MAX_STEPS &&
    count(({ combinator }) => combinator === "~" || combinator === "+") <= 1 &&
    count((step) => step.compound.atoms.some(({ label }) => label)) <= 1
  );
}

/** Leaves out each path that only adds atoms to a cheaper one with the same matches. */
function withoutPadding<S extends Seed, T>(found: readonly Found<S, T>[]): Found<S, T>[] {
  const facts = found.map(({ path, matches }) => ({ print: fingerprint(matches), atoms: atomsOf(path).map(({ css }) => css) }));
  return found.filter((_, at) => {
    const { print, atoms } = facts[at]!;
    return !facts.slice(0, at).some((cheaper) => cheaper.print === print && cheaper.atoms.every((css) => atoms.includes(css)));
  });
}

function trialsFor(bestCost: number): number {
  if (bestCost === Infinity) return TRIALS.untilFound;
  return bestCost > DOUBTFUL ? TRIALS.whileDoubtful : TRIALS.otherwise;
}

/** Searches best first, from each goal leftwards, for the selectors that the judge accepts. Cheapest first. */
export async function searchPaths<S extends Seed, T>(quest: SearchProblem<S, T>): Promise<Found<S, T>[]> {
  const { scopes, vocabulary } = quest;
  const source = new Compounds(vocabulary, quest.labels);
  const memory = memo((_: S) => ({ tried: new Set<string>(), verdicts: new Map<number, Verdict<T>>(), twins: new Map<string, number>() }));
  const queue = new CostQueue<FrontierEntry<S>>();
  const found: Found<S, T>[] = [];
  const maxWork = BASE_WORK + WORK_PER_ELEMENT * scopes.reduce((sum, { index, end }) => sum + end - index, 0);
  let [bound, work] = [Infinity, 0];

  const enqueue = (stem: PartialSelector<S>, rank: number): void => {
    const extension = stem.extensions[rank];
    if (extension) queue.push({ cost: stem.cost + extension.cost, stem, rank });
  };

  const visit = (seed: S, path: Path, from: Element, cost: number, stem?: PartialSelector<S>): void => {
    const { tried, verdicts, twins } = memory(seed);
    const css = pathCss(path);
    if (tried.has(css) || quest.allows?.(path) === false || countsFromOutside(path, from, seed.scope)) return;
    tried.add(css);
    work += stem ? size(stem.matches) * path.steps.length : 0;
    const matches = scopes.map((scope, at) =>
      stem ? narrow(stem.matches[at]!, path, scope) : compoundMatches(path.steps[0]!.compound, scope),
    );
    if (!stem && isPadded(path.steps[0]!.compound, size(matches), scopes)) return;
    const narrows = !stem || size(matches) < size(stem.matches);
    const leadsOn = !path.rooted && path.steps[0]!.combinator === ">";
    // A step that excludes nothing here is only worth having as the path's anchor or name, or as a way to a further step.
    const mayMend = stem !== undefined && stem.lack > 0 && path.steps[0]!.compound.atoms.some(isAnchor);
    if (!narrows && !leadsOn && !mayMend) return;
    const lacks = seed.named ? [] : lackFeatures(path, vocabulary, seed.scope.parent !== undefined);
    const useful = narrows || costOf(lacks) < stem.lack;
    if (!useful && !leadsOn) return;

    const print = fingerprint(matches);
    const verdict = verdicts.get(print) ?? quest.judge(matches, seed);
    verdicts.set(print, verdict);
    if (verdict === "hopeless") return;
    if (verdict !== "loose" && useful) {
      const features = [...pathFeatures(path), ...seed.features, ...lacks, ...verdict.features];
      found.push({ seed, path, matches, features, cost: costOf(features), result: verdict.result });
      bound = Math.min(bound, costOf(features) + quest.slack);
    }

    const twin = `${print} ${from.index} ${costOf(lacks)} ${atomsOf(path).some(({ label }) => label)}`;
    twins.set(twin, (twins.get(twin) ?? 0) + 1);
    if (path.rooted || twins.get(twin)! > MAX_TWINS) return;
    // An accepted path that lacks nothing and matches once in each scope has nothing to gain from another step.
    if (verdict !== "loose" && costOf(lacks) === 0 && matches.every(({ length }) => length <= 1)) return;
    const extensions = path.steps.length < MAX_STEPS && cost < bound ? source.extensions(from, seed.scope) : [];
    const grown: PartialSelector<S> = { seed, path, matches, cost, lack: costOf(lacks), extensions };
    enqueue(grown, 0);
    const root = isStandIn(seed.scope) ? seed.scope.parent : seed.scope;
    if (from.parent === root) visit(seed, { ...path, rooted: true }, from, cost + WEIGHTS.child.weight, grown);
  };

  for (const seed of quest.seeds) {
    for (const target of [...source.targets(seed.goal, seed.narrowing ?? []), ...(seed.mixed ? [compound(ANY_TAG)] : [])]) {
      queue.push({
        cost: costOf(seed.features) + target.cost,
        seed,
        path: { steps: [{ compound: target, combinator: " " }], rooted: false },
      });
    }
  }
  for (let trials = 1; trials <= trialsFor(bound - quest.slack); trials++) {
    const trial = queue.pop();
    if (!trial || trial.cost > bound || work > maxWork) break;
    if (trials % TRIALS_PER_PAUSE === 1) await pause(quest.signal);
    if ("seed" in trial) {
      visit(trial.seed, trial.path, trial.seed.goal, trial.cost);
      continue;
    }
    const { stem, rank } = trial;
    const extension = stem.extensions[rank]!;
    enqueue(stem, rank + 1);
    if (canExtend(stem.path, extension)) {
      visit(stem.seed, { steps: [...extension.steps, ...stem.path.steps], rooted: false }, extension.from, trial.cost, stem);
    }
  }
  const wanted = found.filter(({ cost }) => cost <= bound).sort((a, b) => a.cost - b.cost);
  return withoutPadding(wanted.slice(0, MAX_FOUND));
}
