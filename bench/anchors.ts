// Usage: npm run bench:anchors -- CORPUS...
// How each kind of anchor of the cost table fares: for each field, the cheapest selector that leans on that kind and on plain tags alone.
import type { Element } from "../src/dom/tree.ts";
import { selectorCells } from "../src/robustness/cases.ts";
import type { Cell } from "../src/robustness/score.ts";
import { sharesOf } from "../src/robustness/shares.ts";
import { matchesOn, type Target } from "../src/robustness/targets.ts";
import { append } from "../src/robustness/truth.ts";
import { Compounds } from "../src/search/compounds.ts";
import { atomsOf, pathFeatures, pathCss, type Path } from "../src/search/path.ts";
import { vocabularyOf, type Vocabulary } from "../src/page/vocabulary.ts";
import { areSame, corpora, holdersOf, learntCases, triple } from "./labelled.ts";
import { printTable } from "./measure.ts";
import { costOf, WEIGHTS } from "../src/weights/features.ts";
import type { AtomKind } from "../src/search/atom.ts";

const MAX_HOLDERS = 12;
const PLAIN: ReadonlySet<AtomKind> = new Set(["tag", "itemTag", "free"]);

/** The one kind that a path leans on, `tag` for tags alone, or nothing for a mixture. */
function kindOf(path: Path): AtomKind | undefined {
  const kinds = new Set(
    atomsOf(path)
      .map(({ kind }) => kind)
      .filter((kind) => !PLAIN.has(kind)),
  );
  return kinds.size > 1 ? undefined : ([...kinds][0] ?? "tag");
}

/** The search's own paths to an element, with at most one anchor to its left. */
function pathsTo(goal: Element, vocabulary: Vocabulary): Path[] {
  const source = new Compounds(vocabulary, true);
  const lefts = [[], ...source.extensions(goal, goal.page.document).map(({ steps }) => steps)];
  return source
    .targets(goal, [])
    .flatMap((compound) => lefts.map((left): Path => ({ steps: [...left, { compound, combinator: " " }], rooted: false })));
}

function fits(css: string, { goals, isList }: Target): boolean {
  return areSame(matchesOn(goals[0]!.page, css, isList), goals);
}

function cheapestByKind(targets: readonly Target[], vocabulary: Vocabulary): Map<AtomKind, { css: string; target: Target }> {
  const candidates = targets
    .flatMap((target) => pathsTo(target.goals[0]!, vocabulary).map((path) => ({ target, path, kind: kindOf(path) })))
    .flatMap(({ target, path, kind }) => (kind ? { target, kind, css: pathCss(path), cost: costOf(pathFeatures(path)) } : []))
    .sort((a, b) => a.cost - b.cost);
  const best = new Map<AtomKind, { css: string; target: Target }>();
  for (const { kind, css, target } of candidates) if (!best.has(kind) && fits(css, target)) best.set(kind, { css, target });
  return best;
}

/** For each case and kind, the cells of each field that has such a selector. */
async function measure(corpus: string): Promise<Map<AtomKind, Cell[][]>[]> {
  const cases: Map<AtomKind, Cell[][]>[] = [];
  for await (const [{ examples, expected }, { columns, targets }] of learntCases(corpus)) {
    const example = examples[0]!;
    const cells = new Map<AtomKind, Cell[][]>();
    const values = [...columns.values()]
      .map((column) => column(example.data))
      .flat()
      .filter((value) => typeof value === "string");
    for (const [field, column] of columns) {
      const holders = [...holdersOf(field, column, example).slice(0, MAX_HOLDERS), ...targets.filter((target) => target.field === field)];
      const vocabulary = vocabularyOf(field.replace(/\[\]/g, "").split(".").at(-1), values);
      for (const [kind, { css, target }] of cheapestByKind(holders, vocabulary)) {
        append(cells, kind, selectorCells(css, target, column, expected));
      }
    }
    cases.push(cells);
  }
  return cases;
}

const suites: [string, Map<AtomKind, Cell[][]>[]][] = [];
for (const [name, corpus] of corpora()) suites.push([name, await measure(corpus)]);
const kinds = [...new Set(suites.flatMap(([, cases]) => cases.flatMap((cells) => [...cells.keys()])))].sort(
  (a, b) => WEIGHTS[a].weight - WEIGHTS[b].weight || a.localeCompare(b),
);
const rows = kinds.map((kind) => [
  kind,
  WEIGHTS[kind].weight,
  ...suites.flatMap(([, cases]) => {
    const own = cases.map((cells) => cells.get(kind) ?? []);
    return [own.flat().length, triple(sharesOf(own.map((fields) => fields.flat())))];
  }),
]);
printTable("Right / wrong / missing, in percent", ["anchor", "cost", ...suites.flatMap(([name]) => ["fields", name])], rows);
