import { childElements, contains, type Element } from "../../dom/tree.ts";
import { printOps } from "../../schema/print.ts";
import { searchPaths } from "../../search/search.ts";
import { fullPath } from "../../search/full-path.ts";
import { pathMatches } from "../../search/match.ts";
import { pathFeatures, type Path } from "../../search/path.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import type { Reader } from "../../locate/reader.ts";
import { locate } from "../../locate/occurrences.ts";
import { captionOrigins } from "./captions.ts";
import { cachedRead } from "../features/unlabelled.ts";
import { locatorOfFirst, isPortablePath, labelOf } from "./locator.ts";
import { moveTo, originsOf, type Origin } from "./starts.ts";
import { likeliest } from "../features/occurrence.ts";
import { hasFeature, type InductionContext, type Candidate } from "../rule.ts";
import { ValueJudge } from "../features/value.ts";
import { valueSeeds, type ValueSearch, type ValueSeed, type ValueTask } from "./value-seeds.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";

const SLACK = 10;
/** A whole value that can be had for less than this leaves no chance to one that has to be cut from a longer text. */
const SETTLED = 8;

function candidateOf(
  { origin, start, context }: ValueSearch,
  goal: Element,
  path: Path | undefined,
  features: readonly Feature[],
  reader: Reader,
): Candidate {
  const { selector = "", findOps: findOps = [] } = path ? locatorOfFirst(path, start, context) : {};
  return {
    selector: [origin.words ?? printOps(origin.ops), selector].filter(Boolean).join(" ") || ":scope",
    findOps: [...origin.ops, ...findOps],
    readOps: reader.ops,
    features,
    cost: costOf(features),
    paths: path ? [path] : [],
    goal,
  };
}

/** `moved` is where the origin leads in each scope, if anywhere. */
async function searchCandidates(search: ValueSearch, moved: readonly (Element | undefined)[]): Promise<Candidate[]> {
  const { task, context, origin, start } = search;
  const judge = new ValueJudge(search);
  const seeds = valueSeeds(search);
  const inner = seeds.filter(({ goal }) => goal !== start);
  // A page's last element holds nothing, and so stands for a scope that the origin does not find.
  const scopes = moved.map((scope) => scope ?? start.page.elements.at(-1)!);

  const unsearched = (seed: ValueSeed, path: Path | undefined, features: readonly Feature[]): Candidate[] => {
    const verdict = judge.verdict(
      path ? scopes.map((scope) => pathMatches(path, scope)) : moved.map((scope) => (scope ? [scope] : [])),
      seed,
    );
    return typeof verdict === "string"
      ? []
      : [candidateOf(search, seed.goal, path, [...features, ...seed.features, ...verdict.features], verdict.result)];
  };
  const byFullPath = (seed: ValueSeed): Candidate[] => {
    const path = fullPath(seed.goal, start);
    return unsearched(seed, path, [...pathFeatures(path), feature("unanchored")]);
  };

  const found = await searchPaths({
    seeds: inner,
    scopes,
    vocabulary: context.vocabulary(task.name),
    labels: true,
    judge: (matches, seed) => judge.verdict(matches, seed),
    // In a row, a bare `td` is the first cell without saying so.
    allows: (path) => (start.tag !== "tr" || path.steps[0]!.compound.css !== "td") && (!context.portable || isPortablePath(path)),
    slack: SLACK,
    signal: context.signal,
  });
  return [
    ...seeds
      .filter(({ goal }) => goal === start)
      .flatMap((seed) => unsearched(seed, undefined, origin.named ? [] : [feature("recordItself")])),
    ...(found.length > 0
      ? found.map(({ seed, path, features, result }) => candidateOf(search, seed.goal, path, features, result))
      : inner.flatMap(byFullPath)),
  ];
}

/** Whether a list goes on, on the same page, in a table without the heading. */
function outrunsHeading(origin: Origin, { examples: shown, unlabelled: others }: ValueTask): boolean {
  const model = shown[0]!.scope;
  const isUnheaded = (row: Element): boolean =>
    row.page === model.page && !moveTo(origin, row) && childElements(row).length === childElements(model).length;
  return origin.ops[0]?.name === "cell" && others.some(isUnheaded);
}

async function candidatesFrom(given: Origin, task: ValueTask, partial: boolean, context: InductionContext): Promise<Candidate[]> {
  const origin = outrunsHeading(given, task) ? { ...given, features: [...given.features, feature("unheadedRows")] } : given;
  const moved = [...task.examples.map(({ scope }) => scope), ...task.unlabelled].map((scope) => moveTo(origin, scope));
  const [start] = moved;
  const occurrences = task.examples.map(({ data }, at) => (data === null || !moved[at] ? [] : locate(data, moved[at], context.site)));
  const serves = (found: ValueSearch["occurrences"]): boolean =>
    task.examples.every(({ data }, at) => data === null || (partial && at > 0) || found[at]!.length > 0);
  if (!start || !serves(occurrences)) return [];
  const search: ValueSearch = { task, context, origin, start, occurrences, partial, read: cachedRead(context) };
  const whole = occurrences.map((found) => found.filter((occurrence) => occurrence.whole));
  const quick =
    serves(whole) && whole[0]!.length < occurrences[0]!.length ? await searchCandidates({ ...search, occurrences: whole }, moved) : [];
  return quick.some((candidate) => candidate.cost < SETTLED && !hasFeature(candidate, "unnamed")) ? quick : searchCandidates(search, moved);
}

/** A short value stands under several labels by chance. Where one of them says the field's name, the others are something else. */
function withMisnaming(candidates: readonly Candidate[], vocabulary: Vocabulary): Candidate[] {
  const isNamed = ({ paths }: Candidate): boolean => paths.some((path) => vocabulary.named(labelOf(path)?.text ?? "").length > 0);
  const labelled = candidates.filter(isNamed).map(({ goal }) => goal);
  const isElsewhere = (candidate: Candidate): boolean =>
    labelled.length > 0 && labelled.every((goal) => !contains(goal, candidate.goal) && !contains(candidate.goal, goal));
  return candidates.map((candidate) =>
    isElsewhere(candidate) && hasFeature(candidate, "unnamed")
      ? { ...candidate, features: [...candidate.features, feature("misnamed")], cost: candidate.cost + costOf([feature("misnamed")]) }
      : candidate,
  );
}

/** The candidates to one value in each scope, cheapest first. The task's first example must show a value. */
export async function valueCandidates(task: ValueTask, context: InductionContext, partial: boolean): Promise<Candidate[]> {
  const heir = task.examples.find(({ data, scope }) => data !== null && scope.parent && locate(data, scope, context.site).length === 0);
  const { scope, data } = (partial ? undefined : heir) ?? task.examples[0]!;
  const candidates: Candidate[] = [];
  const vocabulary = context.vocabulary(task.name);
  const places = context.portable ? [] : likeliest(locate(data!, scope, context.site), scope).map(({ element }) => element);
  for (const origin of [
    ...originsOf(scope, data!, heir !== undefined, context, vocabulary),
    ...captionOrigins(scope, places, vocabulary),
  ]) {
    candidates.push(...(await candidatesFrom(origin, task, partial, context)));
  }
  return withMisnaming(candidates, vocabulary).sort((a, b) => a.cost - b.cost);
}
