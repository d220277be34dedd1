// Usage: npm run bench:compare -- CORPUS...
// selby's best selector against those of @medv/finder and css-selector-generator, for the same nodes, read in the same way.
import { finder } from "@medv/finder";
import { getCssSelector } from "css-selector-generator";
import type { DomNode } from "jsdom";
import type { Element } from "../src/dom/tree.ts";
import { withTimeLimit } from "../src/system/time-limit.ts";
import { schemaCells, selectorCells } from "../src/robustness/cases.ts";
import type { Cell } from "../src/robustness/score.ts";
import { sharesOf } from "../src/robustness/shares.ts";
import { append } from "../src/robustness/truth.ts";
import { searchSelectors } from "../src/search/select.ts";
import { selectAll } from "../src/selector/query.ts";
import { areSame, corpora, holdersOf, learntCases, triple } from "./labelled.ts";
import { printTable } from "./measure.ts";
import { mirror } from "./mirror.ts";

/** Ten times finder's own limit, since jsdom is slower than a browser. */
const SECONDS = 10;
const TOOLS = ["selby select", "@medv/finder", "css-selector-generator", "selby infer"] as const;
type Tool = (typeof TOOLS)[number];

/** css-selector-generator does not end on some pages without these two limits, and avoids hashed classes only when asked. */
const GENERATOR_OPTIONS = { maxCombinations: 100, maxCandidates: 100, ignoreGeneratedClassNames: true };

/** Nothing, if the tool fails, or takes too long. */
function attempt(generate: () => string): string | undefined {
  try {
    return withTimeLimit("a selector", generate, 3 * SECONDS);
  } catch {
    return undefined;
  }
}

async function selectorsFor(
  goals: readonly Element[],
  isList: boolean,
  twins: ReadonlyMap<Element, DomNode>,
): Promise<Map<Tool, string | undefined>> {
  const nodes = goals.map((goal) => twins.get(goal)!);
  const selectors = new Map<Tool, string | undefined>([
    ["selby select", (await searchSelectors({ goals }))[0]?.css],
    ["css-selector-generator", attempt(() => getCssSelector(nodes, GENERATOR_OPTIONS))],
  ]);
  // finder takes one node only.
  if (isList) return selectors;
  const found = attempt(() => finder(nodes[0], { timeoutMs: 1000 * SECONDS }));
  return selectors.set("@medv/finder", found);
}

function isExact(css: string | undefined, goals: readonly Element[]): boolean {
  return css !== undefined && areSame(selectAll(goals[0]!.page.document, css), goals);
}

async function compare(name: string, corpus: string): Promise<void> {
  const cases: Map<string, Cell[]>[] = [];
  const fields = { single: 0, list: 0 };
  const leftOut: string[] = [];
  for await (const [{ name: site, examples, expected }, learnt] of learntCases(corpus)) {
    const example = examples[0]!;
    const [twins, inferred, cells] = [mirror(example.page), schemaCells(learnt, expected), new Map<string, Cell[]>()];
    // A single value's node is the one that a person would point at, not the one that selby would choose.
    const singles = [...learnt.columns].flatMap(([field, column]) => holdersOf(field, column, example).slice(0, 1));
    for (const target of [...singles, ...learnt.targets.filter(({ field }) => field.includes("[]"))]) {
      const { field, goals, isList } = target;
      const selectors = await selectorsFor(goals, isList, twins);
      const failed = [...selectors].filter(([, css]) => !isExact(css, goals)).map(([tool]) => tool);
      if (failed.length > 0) {
        leftOut.push(`${site} ${field} (${failed.join(", ")})`);
        continue;
      }
      const kind = isList ? "list" : "single";
      fields[kind]++;
      for (const [tool, css] of selectors) {
        for (const cell of selectorCells(css!, target, learnt.columns.get(field)!, expected)) append(cells, `${kind} ${tool}`, cell);
      }
      for (const cell of inferred.get(field)!) append(cells, `${kind} selby infer`, cell);
    }
    cases.push(cells);
  }
  const rows = TOOLS.map((tool) => [
    tool,
    ...Object.keys(fields).map((kind) => triple(sharesOf(cases.map((cells) => cells.get(`${kind} ${tool}`) ?? [])))),
  ]);
  printTable(`${name}: right / wrong / missing, in percent`, ["tool", `${fields.single} single values`, `${fields.list} lists`], rows);
  if (leftOut.length > 0) {
    console.log(`Left out for all, as a tool had no exact selector on the example page:\n  ${leftOut.join("\n  ")}\n`);
  }
}

for (const [name, corpus] of corpora()) await compare(name, corpus);
