import { groupBy, ranked } from "../../../common/collections.ts";
import { normalizeSpace, textOf } from "../../../dom/text.ts";
import { childElements, overlaps, type Element } from "../../../dom/tree.ts";
import { locate } from "../../../locate/occurrences/occurrences.ts";
import { printOps } from "../../../schema/print.ts";
import { fullPath } from "../../../search/full-path.ts";
import { pathMatches } from "../../../search/match.ts";
import { isPositional, pathFeatures, type Path } from "../../../search/path.ts";
import { searchPaths, type Matches, type SearchProblem } from "../../../search/search.ts";
import { costOf, feature, type Feature } from "../../../weights/features.ts";
import { likeliest } from "../../features/occurrence.ts";
import { cachedRead } from "../../features/unlabelled.ts";
import { admitsPath } from "../../portable.ts";
import { hasFeature, type Candidate } from "../../candidate.ts";
import { scopesOf, type InductionContext } from "../../task.ts";
import { captionStarts } from "./captions.ts";
import { locatorOfAll, locatorOfFirst, type Locator } from "../locator.ts";
import { pickersFor, type MatchPicker } from "./picks.ts";
import { moveTo, startsOf, type Start } from "./starts.ts";
import { ValueJudge, type FittingReaders } from "./judge.ts";
import { valueSeeds, type ValueSearch, type ValueSeed, type ValueTask } from "./seeds.ts";

const SLACK = 10;

/** A candidate for each of a selector's readers. `features` hold those of the first reader. */
function candidatesOf(
  { start }: ValueSearch,
  goal: Element,
  locator: Locator,
  features: readonly Feature[],
  readers: FittingReaders,
  paths: Path[],
): Candidate[] {
  const shared = features.filter((each) => !readers[0].features.includes(each));
  const selector = [start.words ?? printOps(start.ops), locator.selector].filter(Boolean).join(" ") || ":scope";
  const findOps = [...start.ops, ...locator.findOps];
  return readers.map(({ reader, features: own }) => {
    const all = [...shared, ...own];
    return { selector, findOps, readOps: reader.ops, features: all, cost: costOf(all), paths, goal };
  });
}

/** Whether a candidate finds its element by its place among others, and so reads another when one is absent. */
function reliesOnPlace(candidate: Candidate): boolean {
  return candidate.paths.some(isPositional) || hasFeature(candidate, "crowded") || hasFeature(candidate, "crowdedInRecord");
}

/** `scopes` are where the start leads from each of the task's scopes, if anywhere. */
async function searchCandidates(search: ValueSearch, scopes: readonly (Element | undefined)[]): Promise<Candidate[]> {
  const { task, context, start, scope, occurrences } = search;
  const judge = new ValueJudge(search);
  const seeds = valueSeeds(search);
  // A page's last element holds nothing, and so stands for a scope that the start does not find.
  const searched = scopes.map((each) => each ?? scope.page.elements.at(-1) ?? scope);
  const problem: SearchProblem<ValueSeed, FittingReaders> = {
    seeds: seeds.filter(({ goal }) => goal !== scope),
    scopes: searched,
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: (matches, seed) => judge.verdict(matches, seed),
    // In a row, a bare `td` is the first cell without saying so.
    allows: (path) => (scope.tag !== "tr" || path.steps[0]?.compound.css !== "td") && admitsPath(path, context),
    slack: SLACK,
    effort: context.effort,
    signal: context.signal,
  };

  const judged = (seed: ValueSeed, matches: Matches, features: readonly Feature[], path?: Path): Candidate[] => {
    const verdict = judge.verdict(matches, seed);
    if (typeof verdict === "string") return [];
    const locator = path ? locatorOfFirst(path, scope, context) : { selector: "", findOps: [] };
    return candidatesOf(
      search,
      seed.goal,
      locator,
      [...features, ...seed.features, ...verdict.features],
      verdict.result,
      path ? [path] : [],
    );
  };
  const itself = (seed: ValueSeed): Candidate[] =>
    judged(
      seed,
      scopes.map((each) => (each ? [each] : [])),
      start.named ? [] : [feature("recordItself")],
    );
  const byFullPath = (seed: ValueSeed): Candidate[] => {
    const path = fullPath(seed.goal, scope);
    return judged(
      seed,
      searched.map((each) => pathMatches(path, each)),
      [...pathFeatures(path), feature("unanchored")],
      path,
    );
  };
  const picked = async (picker: MatchPicker, goal: Element | undefined): Promise<Candidate[]> => {
    const found = await searchPaths({
      ...problem,
      seeds: problem.seeds.filter((seed) => goal === undefined || overlaps(seed.goal, goal)),
      labels: false,
      judge: (matches, seed) => {
        // A narrower selector may bring the goal to the end.
        const verdict = judge.verdict(matches.map(picker.arrange), seed);
        return verdict === "too-narrow" && judge.verdict(matches, seed) !== "too-narrow" ? "too-wide" : verdict;
      },
      allows: (path) => !isPositional(path) && path.steps.length <= 2 && admitsPath(path, context),
      slack: 2,
    });
    return found.flatMap(({ seed, path, features, result }) => {
      const { selector, findOps } = locatorOfAll([path], scope, context);
      const locator = { selector: `${selector} ${printOps(picker.ops.slice(0, 1))}`, findOps: [...findOps, ...picker.ops] };
      return candidatesOf(search, seed.goal, locator, [...features, picker.feature], result, [path]);
    });
  };

  const candidates = (await searchPaths(problem)).flatMap(({ seed, path, features, result }) =>
    candidatesOf(search, seed.goal, locatorOfFirst(path, scope, context), features, result, [path]),
  );
  const [best] = candidates;
  if (start.ops.length === 0 && scope.tag !== "tr" && (!best || reliesOnPlace(best))) {
    const texts = occurrences.flatMap((found) =>
      found.filter(({ source, element }) => source === "text" && (!best || element.tag === best.goal.tag)).slice(0, 1),
    );
    for (const picker of pickersFor(texts.map(({ element }) => normalizeSpace(textOf(element))))) {
      candidates.push(...(await picked(picker, best?.goal)));
    }
  }
  return [...seeds.filter(({ goal }) => goal === scope).flatMap(itself), ...(best ? [] : problem.seeds.flatMap(byFullPath)), ...candidates];
}

/** Whether a list goes on, on the same page, in a table without the heading. */
function outrunsHeading(start: Start, { examples: [first], unlabelled }: ValueTask): boolean {
  if (!first || start.ops[0]?.name !== "cell") return false;
  const columns = childElements(first.scope).length;
  return unlabelled.some((row) => row.page === first.scope.page && !moveTo(start, row) && childElements(row).length === columns);
}

/** A start, with where it leads from each of the task's scopes, if anywhere. */
interface Move {
  readonly start: Start;
  readonly scopes: readonly (Element | undefined)[];
}

/** Of the starts that lead to the same elements in every scope, only the cheapest is worth a search. */
function distinctMoves(starts: readonly Start[], task: ValueTask): Move[] {
  const moves = starts.map((given): Move => {
    const start = outrunsHeading(given, task) ? { ...given, features: [...given.features, feature("unheadedRows")] } : given;
    return { start, scopes: scopesOf(task).map((scope) => moveTo(start, scope)) };
  });
  const alike = groupBy(moves, ({ start, scopes }) => [start.named, ...scopes.map((scope) => scope?.index)].join());
  return [...alike.values()].flatMap((same) => ranked(same, ({ start }) => -costOf(start.features)).slice(0, 1));
}

/**
 * The candidates for one value in each scope, cheapest first. The task's first example must show a value.
 * With `partial`, a candidate may find nothing on the examples after the first.
 */
export async function valueCandidates(task: ValueTask, context: InductionContext, partial: boolean): Promise<Candidate[]> {
  const inheriting = task.examples.find(
    ({ data, scope }) => data !== null && scope.parent && locate(data, scope, context.site).length === 0,
  );
  const model = (partial ? undefined : inheriting) ?? task.examples[0];
  if (!model || model.data === null) return [];
  const vocabulary = context.vocabulary(task.name);
  const places = likeliest(locate(model.data, model.scope, context.site), model.scope).map(({ element }) => element);
  const starts = [
    ...startsOf(model.scope, model.data, inheriting !== undefined, context, vocabulary),
    ...captionStarts(model.scope, places, vocabulary),
  ];
  const read = cachedRead(context);
  const candidates: Candidate[] = [];
  for (const { start, scopes } of distinctMoves(starts, task)) {
    const [scope] = scopes;
    const occurrences = task.examples.map(({ data }, at) => (data !== null && scopes[at] ? locate(data, scopes[at], context.site) : []));
    const servesAll = task.examples.every(({ data }, at) => data === null || (partial && at > 0) || occurrences[at]?.length !== 0);
    if (!scope || !servesAll) continue;
    candidates.push(...(await searchCandidates({ task, context, start, scope, occurrences, partial, read }, scopes)));
  }
  return candidates.sort((a, b) => a.cost - b.cost);
}
