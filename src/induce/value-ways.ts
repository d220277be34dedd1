import { childElements, contains, type Element } from "../dom/tree.ts";
import { printOps } from "../schema/print.ts";
import { explore } from "../search/explore.ts";
import { fullPath } from "../search/full-path.ts";
import { pathMatches } from "../search/match.ts";
import { pathFeatures, type Path } from "../search/path.ts";
import type { Vocabulary } from "../search/vocabulary.ts";
import type { Reader } from "../locate/reader.ts";
import { locate } from "../locate/spots.ts";
import { captionOrigins } from "./captions.ts";
import { cachedRead } from "./evidence.ts";
import { findingOne, isPortablePath, labelOf } from "./finding.ts";
import { moveTo, originsOf, type Origin } from "./origins.ts";
import { likeliest } from "./placement.ts";
import { pays, type Lesson, type Way } from "./rule.ts";
import { ValueJudge } from "./value-judge.ts";
import { valueSeeds, type ValueSearch, type ValueSeed, type ValueTask } from "./value-seeds.ts";
import { costOf, feature, type Feature } from "../weights/features.ts";

const SLACK = 10;
/** A whole value that can be had for less than this leaves no chance to one that has to be cut from a longer text. */
const SETTLED = 8;

function wayOf(
  { origin, start, lesson }: ValueSearch,
  goal: Element,
  path: Path | undefined,
  features: readonly Feature[],
  reader: Reader,
): Way {
  const { selector = "", finding = [] } = path ? findingOne(path, start, lesson) : {};
  return {
    selector: [origin.words ?? printOps(origin.ops), selector].filter(Boolean).join(" ") || ":scope",
    finding: [...origin.ops, ...finding],
    reading: reader.ops,
    features,
    cost: costOf(features),
    paths: path ? [path] : [],
    goal,
  };
}

/** `moved` is where the origin leads in each scope, if anywhere. */
async function searchWays(search: ValueSearch, moved: readonly (Element | undefined)[]): Promise<Way[]> {
  const { task, lesson, origin, start } = search;
  const judge = new ValueJudge(search);
  const seeds = valueSeeds(search);
  const inner = seeds.filter(({ goal }) => goal !== start);
  // A page's last element holds nothing, and so stands for a scope that the origin does not find.
  const scopes = moved.map((scope) => scope ?? start.page.elements.at(-1)!);

  const unsearched = (seed: ValueSeed, path: Path | undefined, features: readonly Feature[]): Way[] => {
    const verdict = judge.verdict(
      path ? scopes.map((scope) => pathMatches(path, scope)) : moved.map((scope) => (scope ? [scope] : [])),
      seed,
    );
    return typeof verdict === "string"
      ? []
      : [wayOf(search, seed.goal, path, [...features, ...seed.features, ...verdict.features], verdict.result)];
  };
  const byFullPath = (seed: ValueSeed): Way[] => {
    const path = fullPath(seed.goal, start);
    return unsearched(seed, path, [...pathFeatures(path), feature("unanchored")]);
  };

  const found = await explore({
    seeds: inner,
    scopes,
    vocabulary: lesson.vocabulary(task.name),
    labels: true,
    judge: (matches, seed) => judge.verdict(matches, seed),
    // In a row, a bare `td` is the first cell without saying so.
    allows: (path) => (start.tag !== "tr" || path.steps[0]!.compound.css !== "td") && (!lesson.portable || isPortablePath(path)),
    slack: SLACK,
    signal: lesson.signal,
  });
  return [
    ...seeds
      .filter(({ goal }) => goal === start)
      .flatMap((seed) => unsearched(seed, undefined, origin.named ? [] : [feature("recordItself")])),
    ...(found.length > 0
      ? found.map(({ seed, path, features, result }) => wayOf(search, seed.goal, path, features, result))
      : inner.flatMap(byFullPath)),
  ];
}

/** Whether a list goes on, on the same page, in a table without the heading. */
function outrunsHeading(origin: Origin, { shown, others }: ValueTask): boolean {
  const model = shown[0]!.scope;
  const isUnheaded = (row: Element): boolean =>
    row.page === model.page && !moveTo(origin, row) && childElements(row).length === childElements(model).length;
  return origin.ops[0]?.name === "cell" && others.some(isUnheaded);
}

async function waysFrom(given: Origin, task: ValueTask, partial: boolean, lesson: Lesson): Promise<Way[]> {
  const origin = outrunsHeading(given, task) ? { ...given, features: [...given.features, feature("unheadedRows")] } : given;
  const moved = [...task.shown.map(({ scope }) => scope), ...task.others].map((scope) => moveTo(origin, scope));
  const [start] = moved;
  const spots = task.shown.map(({ data }, at) => (data === null || !moved[at] ? [] : locate(data, moved[at], lesson.site)));
  const serves = (found: ValueSearch["spots"]): boolean =>
    task.shown.every(({ data }, at) => data === null || (partial && at > 0) || found[at]!.length > 0);
  if (!start || !serves(spots)) return [];
  const search: ValueSearch = { task, lesson, origin, start, spots, partial, read: cachedRead(lesson) };
  const whole = spots.map((found) => found.filter((spot) => spot.whole));
  const quick = serves(whole) && whole[0]!.length < spots[0]!.length ? await searchWays({ ...search, spots: whole }, moved) : [];
  return quick.some((way) => way.cost < SETTLED && !pays(way, "unnamed")) ? quick : searchWays(search, moved);
}

/** A short value stands under several labels by chance. Where one of them says the field's name, the others are something else. */
function withMisnaming(ways: readonly Way[], vocabulary: Vocabulary): Way[] {
  const isNamed = ({ paths }: Way): boolean => paths.some((path) => vocabulary.named(labelOf(path)?.text ?? "").length > 0);
  const labelled = ways.filter(isNamed).map(({ goal }) => goal);
  const isElsewhere = (way: Way): boolean =>
    labelled.length > 0 && labelled.every((goal) => !contains(goal, way.goal) && !contains(way.goal, goal));
  return ways.map((way) =>
    isElsewhere(way) && pays(way, "unnamed")
      ? { ...way, features: [...way.features, feature("misnamed")], cost: way.cost + costOf([feature("misnamed")]) }
      : way,
  );
}

/** The ways to one value in each scope, cheapest first. The task's first example must show a value. */
export async function valueWays(task: ValueTask, lesson: Lesson, partial: boolean): Promise<Way[]> {
  const heir = task.shown.find(({ data, scope }) => data !== null && scope.parent && locate(data, scope, lesson.site).length === 0);
  const { scope, data } = (partial ? undefined : heir) ?? task.shown[0]!;
  const ways: Way[] = [];
  const vocabulary = lesson.vocabulary(task.name);
  const places = lesson.portable ? [] : likeliest(locate(data!, scope, lesson.site), scope).map(({ element }) => element);
  for (const origin of [...originsOf(scope, data!, heir !== undefined, lesson, vocabulary), ...captionOrigins(scope, places, vocabulary)]) {
    ways.push(...(await waysFrom(origin, task, partial, lesson)));
  }
  return withMisnaming(ways, vocabulary).sort((a, b) => a.cost - b.cost);
}
