// Usage: npm run bench:accuracy -- [--mode MODE] [--swap] [--only REGEX] [--list] [--hindsight] [--fit] [--keep DIR] [--against DIR] [--shared FOLDER] SUITE...
// Scores labelled cases in one process. A SUITE is a folder of cases, or one case.
//   --mode     examples (the default), samples, ask, portable, repair or discover; or middle and middle-one, whose examples are two
//              records, or one, from the middle of each list
//   --swap     learn from each case's last other page, and score the rest
//   --only     only the cases whose names match
//   --list     print each cell that is not right
//   --hindsight  also run every candidate, and say of each miss whether a right one was absent or outranked
//   --fit      fit the ranking weights with folds by site, and compare them with the shipped ones
//   --keep     write each case's schema and cells there
//   --against  print the cases whose score differs from the one that an earlier run kept there
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { share, sum } from "../src/common/collections.ts";
import { caseFolders, loadCase } from "../src/input/cases.ts";
import { columnsOf, scoreOf } from "../src/robustness/score.ts";
import { askingFigures, type Asked } from "./accuracy/asking.ts";
import { reportFit, tryCandidates, withHindsight, type TriedField } from "./accuracy/hindsight.ts";
import { attempt, MODES, outputOf, type Attempt } from "./accuracy/modes.ts";
import { loadScorer, type Cell } from "./accuracy/scorer.ts";
import { swapped } from "./accuracy/swapped.ts";

const { values: options, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: {
    mode: { type: "string", default: "examples" },
    only: { type: "string", default: "" },
    swap: { type: "boolean" },
    list: { type: "boolean" },
    hindsight: { type: "boolean" },
    fit: { type: "boolean" },
    keep: { type: "string" },
    against: { type: "string" },
    shared: { type: "string", default: fileURLToPath(new URL("../../shared", import.meta.url)) },
  },
});
const mode = MODES.find((known) => known === options.mode);
if (!mode || suites.length === 0) throw new Error(`Name one or more suites. The modes are ${MODES.join(", ")}.`);
const score = await loadScorer(options.shared);

function brief(value: unknown): string {
  return JSON.stringify(value).slice(0, 160);
}

/** A long list is shown from its first difference. */
function describe({ page, field, verdict, wanted, got }: Cell): string {
  const heading = `  ${basename(page)} ${field}: ${verdict}`;
  if (!Array.isArray(wanted) || !Array.isArray(got)) return `${heading}\n    wanted ${brief(wanted)}\n    got    ${brief(got)}`;
  const differing = wanted.findIndex((item, at) => JSON.stringify(item) !== JSON.stringify(got[at]));
  const from = differing < 0 ? wanted.length : differing;
  const counts = `${wanted.length} wanted, ${got.length} got, from item ${from + 1}`;
  return `${heading} (${counts})\n    wanted ${brief(wanted.slice(from))}\n    got    ${brief(got.slice(from))}`;
}

function figures(cells: readonly Cell[]): string {
  const percent = (wanted: string): string => (100 * share(cells, ({ verdict }) => verdict === wanted)).toFixed(0);
  return `${percent("right")} / ${percent("wrong")}`;
}

function compare(name: string, cells: readonly Cell[], file: string): void {
  const earlier = existsSync(file) ? figures(JSON.parse(readFileSync(file, "utf8")) as Cell[]) : undefined;
  if (earlier !== undefined && earlier !== figures(cells)) console.log(`changed ${name}: ${earlier} -> ${figures(cells)}`);
}

const tried: TriedField[] = [];
const report: Record<string, object> = {};
for (const suite of suites) {
  const results: { cells: Cell[]; columns: number }[] = [];
  const ceiling: Cell[][] = [];
  const answered: Asked[] = [];
  const started = process.cpuUsage();
  for (const folder of caseFolders(suite).filter((path) => new RegExp(options.only).test(basename(path)))) {
    const given = await loadCase(folder);
    const labelled = options.swap ? swapped(given) : given;
    if (!labelled?.expected.length) continue;
    const name = join(basename(resolve(folder, "..")), labelled.name);
    const { schema, messages, asked } = await attempt(labelled, mode).catch((fault: unknown): Attempt => {
      console.log(`${name} threw`, fault);
      return { schema: undefined, messages: [] };
    });
    const output = await outputOf(schema, labelled.expected);
    const cells = score(labelled.examples, labelled.expected, output, mode === "discover");
    results.push({ cells, columns: columnsOf(output.map(({ data }) => data)).size });

    if (asked) {
      const before = score(labelled.examples, labelled.expected, await outputOf(asked.first, labelled.expected));
      answered.push({ ...asked, before, after: cells });
    }

    const fields = options.hindsight || options.fit ? await tryCandidates(labelled, mode === "samples", score) : [];
    const hindsight = options.hindsight ? withHindsight(cells, fields) : { cells, causes: [] };
    tried.push(...fields);
    ceiling.push(hindsight.cells);

    const misses = cells.filter(({ verdict }) => verdict !== "right");
    if (options.list && misses.length > 0) {
      console.log([name, ...[...messages, ...hindsight.causes].map((text) => `  ! ${text}`), ...misses.map(describe)].join("\n"));
    }
    if (options.against) compare(name, cells, join(options.against, `${name}.json`));
    if (options.keep) {
      mkdirSync(join(options.keep, name, ".."), { recursive: true });
      writeFileSync(join(options.keep, `${name}.kdl`), schema ?? "");
      writeFileSync(join(options.keep, `${name}.json`), JSON.stringify(cells));
    }
  }
  if (results.length === 0) continue;
  report[basename(resolve(suite))] = {
    cases: results.length,
    ...scoreOf(results.map(({ cells }) => cells)),
    columns: Math.round(sum(results, ({ columns }) => columns) / results.length),
    ...(mode === "ask" && askingFigures(answered)),
    ...(options.hindsight && { "best candidate": `${scoreOf(ceiling)?.right} / ${scoreOf(ceiling)?.wrong}` }),
    "CPU s": Math.round(process.cpuUsage(started).user / 1e6),
  };
}
console.table(report);
if (options.fit) reportFit(tried);
