import { lineage, type Element, type Page } from "../dom/tree.ts";
import { selectAll } from "../selector/query.ts";
import { toXPath } from "../selector/xpath/from-css.ts";
import { searchPaths, type Matches, type Verdict } from "./search.ts";
import { fullPath, type FullPathOptions } from "./full-path.ts";
import { exclusionAtoms } from "./narrowing.ts";
import { atomsOf, isAnchored, pathFeatures, pathCss, type Path } from "./path.ts";
import { vocabularyOf } from "../page/vocabulary.ts";
import { costOf, feature, reasonsOf, type Feature } from "../weights/features.ts";

export type Family = "absolute" | "id-anchored" | "relative";

export interface RankedSelector {
  readonly family: Family;
  readonly css: string;
  readonly xpath: string;
  /** Lower lasts longer. */
  readonly cost: number;
  readonly reasons: readonly string[];
}

export interface SelectorQuery {
  /** On one page or several. Each candidate selects exactly these on their pages. */
  readonly goals: readonly Element[];
  /** Unlabelled pages of the same site: a candidate that fails there costs more. */
  readonly samples?: readonly Page[];
  /** Elements that no candidate may select. */
  readonly exclude?: readonly Element[];
  readonly idAttributes?: readonly string[];
  readonly signal?: AbortSignal | undefined;
}

/** A selector list, with what it costs. */
interface Draft {
  readonly css: string;
  readonly features: readonly Feature[];
}

type Goals = readonly [Element, ...Element[]];

const MAX_RELATIVE = 5;
const SLACK = 10;

/** Past this many goals, a search for each takes too long; past the second, nobody would use a full path for each. */
const MAX_UNION = 8;
const MAX_PATHS = 500;

function union(drafts: readonly Draft[]): Draft {
  const distinct = [...new Map(drafts.map((draft) => [draft.css, draft])).values()];
  return { css: distinct.map(({ css }) => css).join(", "), features: distinct.flatMap(({ features }) => features) };
}

function drafted(path: Path): Draft {
  return { css: pathCss(path), features: [...pathFeatures(path), ...(isAnchored(path) ? [] : [feature("unanchored")])] };
}

/** One path for all goals, open at the depths where they differ; then one path for each. */
function* fullPaths(goals: Goals, idAttributes: readonly string[]): Generator<Draft> {
  for (const implied of [false, true]) {
    const pathOf = (goal: Element, options?: FullPathOptions): Path =>
      fullPath(goal, goal.page.document, { idAttributes, implied, ...options });
    const isIdentified = (path: Path): boolean => idAttributes.length === 0 || atomsOf(path).some(({ key }) => key?.startsWith("["));
    const lines = goals.map((goal) => lineage(goal, goal.page.document));
    const marks = (step: Element | undefined): string | undefined => step?.parent && pathCss(fullPath(step, step.parent, { idAttributes }));
    const isOpen = (depth: number): boolean => {
      const first = marks(lines[0]?.[depth]);
      return [...new Set(lines.map((line) => line[depth]))].some((step) => marks(step) !== first);
    };
    const shared = pathOf(goals[0], { isOpen });
    if (isIdentified(shared)) yield drafted(shared);
    const each = goals.length > MAX_PATHS ? [] : goals.map((goal) => pathOf(goal));
    if (each.some(isIdentified)) yield union(each.map(drafted));
  }
}

/** A single goal should match once on a sample; several, at least once. */
function sampleFeatures(matches: Matches, single: boolean): Feature[] {
  if (matches.length === 0) return [];
  const failed = matches.filter(({ length }) => length === 0 || (single && length > 1)).length;
  return [feature("failsOnSamples", failed / matches.length)];
}

async function relativePaths(goals: Goals, query: SelectorQuery, single: boolean): Promise<Draft[]> {
  const { samples = [], exclude = [], signal } = query;
  const pages = [...new Set(query.goals.map(({ page }) => page))];
  const [wanted, allowed, excluded] = [new Set(goals), new Set(query.goals), new Set(exclude)];
  const judge = (matches: Matches): Verdict<undefined> => {
    const own = matches.slice(0, pages.length).flat();
    if (own.filter((element) => wanted.has(element)).length < wanted.size) return "too-narrow";
    const elsewhere = matches.slice(pages.length);
    if (own.some((element) => !allowed.has(element)) || elsewhere.flat().some((element) => excluded.has(element))) return "too-wide";
    return { features: sampleFeatures(elsewhere, single), result: undefined };
  };
  const vocabulary = vocabularyOf(undefined, []);
  const [goal] = goals;
  const seeds = [{ goal, scope: goal.page.document, features: [], narrowing: exclusionAtoms(goal, exclude.slice(0, 8), vocabulary) }];
  const scopes = [...pages, ...samples].map(({ document }) => document);
  const found = await searchPaths({ seeds, scopes, vocabulary, labels: false, judge, slack: SLACK, signal });
  return found.map(({ path, features }) => ({ css: pathCss(path), features }));
}

/** The shortest end of the goal's full path that is enough. */
function* pathEnds(goal: Element): Generator<Draft> {
  for (const implied of [false, true]) {
    const { steps } = fullPath(goal, goal.page.document, { implied });
    for (let from = steps.length - 1; from > 0; from--) yield drafted({ steps: steps.slice(from), rooted: false });
  }
}

function firstThat<T>(items: Iterable<T>, test: (item: T) => boolean): T[] {
  for (const item of items) if (test(item)) return [item];
  return [];
}

function candidate(family: Family, { css, features }: Draft): RankedSelector {
  return { family, css, xpath: toXPath(css), cost: Math.round(costOf(features) * 10) / 10, reasons: reasonsOf(features) };
}

/** Selectors that select exactly the goals, best first, from every family that has one. */
export async function searchSelectors(query: SelectorQuery): Promise<RankedSelector[]> {
  const { samples = [], exclude = [], idAttributes = ["id"] } = query;
  const [first, ...others] = new Set(query.goals);
  if (!first) return [];
  const goals: Goals = [first, ...others];
  const [wanted, excluded] = [new Set(goals), new Set(exclude)];
  const pages = [...new Set(goals.map(({ page }) => page))];
  const single = pages.length === goals.length;
  if (goals.some((goal) => excluded.has(goal))) return [];

  const selected = (css: string, from: readonly Page[]): Element[] => from.flatMap(({ document }) => selectAll(document, css));
  const isClean = ({ css }: Draft): boolean =>
    selected(css, pages).every((element) => wanted.has(element)) && !selected(css, samples).some((element) => excluded.has(element));
  const isExact = (draft: Draft): boolean => isClean(draft) && selected(draft.css, pages).length === goals.length;
  const sampled = ({ css, features }: Draft): Draft => {
    const matches = samples.map(({ document }) => selectAll(document, css));
    return { css, features: [...features, ...sampleFeatures(matches, single)] };
  };

  let relative = await relativePaths(goals, query, single);
  if (relative.length === 0 && goals.length <= MAX_UNION) {
    const parts: Draft[] = [];
    for (const goal of goals) {
      if (parts.some(({ css }) => selected(css, [goal.page]).includes(goal))) continue;
      const searched = goals.length > 1 ? await relativePaths([goal], { ...query, samples: [] }, single) : [];
      parts.push(...(searched.length > 0 ? searched.slice(0, 1) : firstThat(pathEnds(goal), isClean)));
    }
    relative = parts.length > 0 ? [sampled(union(parts))] : [];
  }
  const identifying = idAttributes.map((name) => name.toLowerCase());
  const idAnchored = identifying.length > 0 ? firstThat(fullPaths(goals, identifying), isExact) : [];
  return [
    ...relative
      .slice(0, MAX_RELATIVE)
      .filter(isExact)
      .map((draft) => candidate("relative", draft)),
    ...idAnchored.map((draft) => candidate("id-anchored", sampled(draft))),
    ...firstThat(fullPaths(goals, []), isExact).map((draft) => candidate("absolute", sampled(draft))),
  ].sort((a, b) => a.cost - b.cost);
}
