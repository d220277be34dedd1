import { sum } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import { memo } from "../dom/memo.ts";
import { isStandIn, type Element } from "../dom/tree.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { costOf, riskOf, riskOfKind, type Feature } from "../weights/features.ts";
import { ANY_TAG, isAnchor, type Atom } from "./atom.ts";
import { Compounds, type PathExtension } from "./compounds.ts";
import { compoundMatches, narrowerFor } from "./match.ts";
import { atomsOf, compound, lackFeatures, pathCss, pathFeatures, pathOf, type Compound, type Path, type Step } from "./path.ts";
import { RiskQueue } from "./queue.ts";

/** An element to build selectors for. */
export interface Seed {
  readonly goal: Element;
  readonly scope: Element;
  /** What choosing this element brings with it, before any selector. */
  readonly features: readonly Feature[];
  /** The least risk that the judge will add. The search takes seeds in a fairer order when it knows this. */
  readonly expectedRisk?: number;
  /** Further atoms to try on the goal. */
  readonly narrowing?: readonly Atom[];
  /** Whether the wanted elements differ in their tags. */
  readonly mixed?: boolean;
  /** Whether the scope already says what the value is, as a column does, so that the path need not. */
  readonly named?: boolean;
}

/** What a path selects in each scope. */
export type Matches = readonly (readonly Element[])[];

/** A further step only narrows a path: it can mend one that is `too-wide`, but never one that is `too-narrow`. */
export type Verdict<T> = "too-narrow" | "too-wide" | { readonly features: readonly Feature[]; readonly result: T };

export interface SearchProblem<S extends Seed, T> {
  readonly seeds: readonly S[];
  readonly scopes: readonly Element[];
  readonly vocabulary: Vocabulary;
  /** Whether a selector may rely on the page's text. */
  readonly labels: boolean;
  /** Its verdict must depend on the matches alone. */
  readonly judge: (matches: Matches, seed: S) => Verdict<T>;
  readonly allows?: (path: Path) => boolean;
  /** How much riskier than the safest a path may be and still be wanted. */
  readonly slack: number;
  /** The share of the usual budget that the search may spend. */
  readonly effort?: number;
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
  readonly count: number;
  readonly print: number;
  readonly risk: number;
  /** The risk of having no anchor or name yet, which a further step can take away. */
  readonly lack: number;
  readonly extensions: readonly PathExtension[];
}

/** A path to try. */
interface Attempt<S> {
  readonly risk: number;
  readonly seed: S;
  readonly path: Path;
  /** The element that the path's first step describes. */
  readonly from: Element;
  readonly parent?: PartialSelector<S>;
}

/** A lone target, or a partial selector with the next of its extensions. */
type FrontierEntry<S> = Attempt<S> | { readonly risk: number; readonly partial: PartialSelector<S>; readonly next: number };

const MAX_STEPS = 4;
/** Budgets count attempts, not seconds, so that the same input gives the same selectors. */
const ATTEMPTS = { untilFound: 6000, whileRisky: 2000, otherwise: 800 };
const RISKY = 18;
/** An attempt's work is the number of elements that it tests, which on a large page matters more than the count of attempts. */
const BASE_WORK = 400_000;
const WORK_PER_ELEMENT = 40;
const MAX_FOUND = 300;
const ATTEMPTS_PER_PAUSE = 500;
/** Paths that select the same elements from the same anchor grow alike, so only the first few do. */
const MAX_EQUIVALENT = 2;

/** Two hashes of 32 bits, cut to the 53 that a number holds, so that different matches as good as never share a key. */
function matchesKey(matches: Matches): number {
  let [one, other] = [1, 1];
  for (const list of matches) {
    one = Math.imul(one + list.length, 0x9e3779b1) + 1;
    for (const { index } of list) {
      one = Math.imul(one ^ (one >>> 15) ^ index, 0x85ebca6b);
      other = Math.imul(other ^ (other >>> 13) ^ index, 0xc2b2ae35);
    }
  }
  return (one | 0) * 2 ** 21 + (other >>> 11);
}

function size(matches: Matches): number {
  return sum(matches, ({ length }) => length);
}

/** Whether one of the atoms alone selects the same, and says as much. */
function isPadded({ atoms }: Compound, count: number, scopes: readonly Element[]): boolean {
  if (atoms.length === 1 || atoms[0]?.kind === "free") return false;
  const alone = atoms.filter((atom) => atom.key && (isAnchor(atom) || !atoms.some(isAnchor)));
  return alone.some((atom) => size(scopes.map((scope) => compoundMatches(compound(atom), scope))) === count);
}

/** A run's members are counted from their parent's first child, so a position names a member of one run only. */
function countsFromOutside(first: Compound, from: Element, scope: Element): boolean {
  return scope.tag === "#run" && from.parent === scope.parent && first.atoms.some(({ kind }) => kind === "position");
}

function isSimpleEnough(steps: readonly Step[]): boolean {
  const siblingSteps = steps.filter(({ combinator }) => combinator === "~" || combinator === "+");
  const labelSteps = steps.filter((step) => step.compound.atoms.some(({ label }) => label));
  return steps.length <= MAX_STEPS && siblingSteps.length <= 1 && labelSteps.length <= 1;
}

/** Leaves out each path that only adds atoms to an earlier one with the same matches. */
function withoutPadding<S extends Seed, T>(found: readonly Found<S, T>[]): Found<S, T>[] {
  const earlier = new Map<number, string[][]>();
  return found.filter(({ path, matches }) => {
    const print = matchesKey(matches);
    const atoms = atomsOf(path).map(({ css }) => css);
    const others = earlier.get(print) ?? [];
    earlier.set(print, [...others, atoms]);
    return !others.some((other) => other.every((css) => atoms.includes(css)));
  });
}

/** One best-first search. It goes by risk alone, so the weights have no say in what is found. */
class Search<S extends Seed, T> {
  readonly #problem: SearchProblem<S, T>;
  readonly #compounds: Compounds;
  readonly #frontier = new RiskQueue<FrontierEntry<S>>();
  readonly #found: (Found<S, T> & { readonly risk: number })[] = [];
  readonly #memory = memo((_: S) => ({
    tried: new Set<string>(),
    verdicts: new Map<number, Verdict<T>>(),
    equivalents: new Map<string, number>(),
  }));
  #leastRisk = Infinity;
  #work = 0;

  constructor(problem: SearchProblem<S, T>) {
    this.#problem = problem;
    this.#compounds = new Compounds(problem.vocabulary, problem.labels);
    for (const seed of problem.seeds) {
      const risk = riskOf(seed.features) + (seed.expectedRisk ?? 0);
      const targets = [...this.#compounds.targets(seed.goal, seed.narrowing ?? []), ...(seed.mixed ? [compound(ANY_TAG)] : [])];
      for (const target of targets) this.#frontier.push({ risk: risk + target.risk, seed, path: pathOf(target), from: seed.goal });
    }
  }

  get #bound(): number {
    return this.#leastRisk + this.#problem.slack;
  }

  get #budget(): number {
    const { effort = 1 } = this.#problem;
    if (this.#leastRisk === Infinity) return effort * ATTEMPTS.untilFound;
    return effort * (this.#leastRisk > RISKY ? ATTEMPTS.whileRisky : ATTEMPTS.otherwise);
  }

  async run(): Promise<Found<S, T>[]> {
    const { scopes, effort = 1 } = this.#problem;
    const maxWork = effort * (BASE_WORK + WORK_PER_ELEMENT * sum(scopes, ({ index, end }) => end - index));
    for (let attempts = 0; attempts < this.#budget && this.#work <= maxWork; attempts++) {
      const entry = this.#frontier.pop();
      if (!entry || entry.risk > this.#bound) break;
      if (attempts % ATTEMPTS_PER_PAUSE === 0) await pause(this.#problem.signal);
      if ("partial" in entry) this.#extend(entry.partial, entry.next);
      else this.#try(entry);
    }
    const wanted = this.#found.filter(({ risk }) => risk <= this.#bound).sort((a, b) => a.risk - b.risk);
    return withoutPadding(wanted.slice(0, MAX_FOUND).sort((a, b) => a.cost - b.cost));
  }

  #schedule(partial: PartialSelector<S>, next: number): void {
    const extension = partial.extensions[next];
    if (extension) this.#frontier.push({ risk: partial.risk + extension.risk, partial, next });
  }

  #extend(parent: PartialSelector<S>, at: number): void {
    this.#schedule(parent, at + 1);
    const extension = parent.extensions[at];
    if (!extension) return;
    const path = { steps: [...extension.steps, ...parent.path.steps], rooted: false };
    if (isSimpleEnough(path.steps)) {
      this.#try({ risk: parent.risk + extension.risk, seed: parent.seed, path, from: extension.from, parent });
    }
  }

  /** What a path selects, unless the path is not worth a look. */
  #matchesOf({ seed, path, from, parent }: Attempt<S>, first: Compound): Matches | undefined {
    const { scopes, allows } = this.#problem;
    const { tried } = this.#memory(seed);
    const css = pathCss(path);
    if (tried.has(css) || allows?.(path) === false || countsFromOutside(first, from, seed.scope)) return undefined;
    tried.add(css);
    if (parent) {
      this.#work += parent.count * path.steps.length;
      const narrow = narrowerFor(path);
      return scopes.map((scope, at) => narrow(parent.matches[at] ?? [], scope));
    }
    const matches = scopes.map((scope) => compoundMatches(first, scope));
    return isPadded(first, size(matches), scopes) ? undefined : matches;
  }

  #try(attempt: Attempt<S>): void {
    const { seed, path, from, parent, risk } = attempt;
    const [first] = path.steps;
    const matches = first && this.#matchesOf(attempt, first.compound);
    if (!matches) return;

    // A step that excludes nothing here is only worth having as the path's anchor or name, or on the way to a further step.
    const count = size(matches);
    const narrows = !parent || count < parent.count;
    const leadsOn = !path.rooted && first.combinator === ">";
    if (!narrows && !leadsOn && !(parent.lack > 0 && first.compound.atoms.some(isAnchor))) return;
    const lacks = seed.named ? [] : lackFeatures(path, this.#problem.vocabulary, seed.scope.parent !== undefined);
    const lack = riskOf(lacks);
    const isUseful = narrows || lack < parent.lack;
    if (!isUseful && !leadsOn) return;

    const { verdicts, equivalents } = this.#memory(seed);
    const print = narrows ? matchesKey(matches) : parent.print;
    const verdict = verdicts.get(print) ?? this.#problem.judge(matches, seed);
    verdicts.set(print, verdict);
    if (verdict === "too-narrow") return;
    if (verdict !== "too-wide" && isUseful) {
      const features = [...pathFeatures(path), ...seed.features, ...lacks, ...verdict.features];
      this.#found.push({ seed, path, matches, features, cost: costOf(features), risk: riskOf(features), result: verdict.result });
      this.#leastRisk = Math.min(this.#leastRisk, riskOf(features));
    }

    const kind = `${print} ${from.index} ${lack} ${atomsOf(path).some(({ label }) => label)}`;
    const seen = equivalents.get(kind) ?? 0;
    equivalents.set(kind, seen + 1);
    // An accepted path that lacks nothing and matches once in each scope has nothing to gain from another step.
    const isFinished = verdict !== "too-wide" && lack === 0 && matches.every(({ length }) => length <= 1);
    if (path.rooted || seen >= MAX_EQUIVALENT || isFinished) return;

    const extensions = path.steps.length < MAX_STEPS && risk < this.#bound ? this.#compounds.extensions(from, seed.scope) : [];
    const partial: PartialSelector<S> = { seed, path, matches, count, print, risk, lack, extensions };
    this.#schedule(partial, 0);
    const root = isStandIn(seed.scope) ? seed.scope.parent : seed.scope;
    if (from.parent === root) this.#try({ risk: risk + riskOfKind("child"), seed, path: { ...path, rooted: true }, from, parent: partial });
  }
}

/** Searches from each goal leftwards for the selectors that the judge accepts. Cheapest first. */
export function searchPaths<S extends Seed, T>(problem: SearchProblem<S, T>): Promise<Found<S, T>[]> {
  return new Search(problem).run();
}
