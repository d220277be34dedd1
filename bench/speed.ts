// Usage: npx tsx bench/speed.ts CORPUS [--rounds N] [--only run|infer] [--python PATH]
// CORPUS holds the suites `recipes` and `lists`. Every figure is a ratio of two commands that take turns in this one run.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { filesIn } from "../src/input/folders.ts";
import { readPage } from "../src/input/pages.ts";
import { measure, median, medianCost, printTable, scratchFolder, SELBY, type Cost } from "./measure.ts";

const PAGES = 2000;
const SCRIPT_PAGES = 1000;
const SCRIPT_BYTES = 300_000;
/** Smaller pages are the ones written for tests. */
const LEAST_REAL_BYTES = 10_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, only: { type: "string" }, python: { type: "string", default: "/usr/bin/python3" } },
});
const [corpus] = positionals;
if (!corpus) throw new Error("Name the corpus folder.");
const scratch = scratchFolder();

function beside(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** A folder of `count` files, in which the pages repeat as often as that takes. */
function pageSet(name: string, pages: readonly Uint8Array[], count: number): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (let at = 0; at < count; at++) writeFileSync(join(folder, `${String(at).padStart(5, "0")}.html`), pages[at % pages.length]!);
  return folder;
}

/** Puts real minified JavaScript at the end of a page, as live pages have it. */
function withScript(page: Uint8Array): Uint8Array {
  const library = readFileSync(createRequire(import.meta.url).resolve("papaparse/papaparse.min.js"), "utf8").replace(/[^\n -~]/g, "");
  return Buffer.concat([page, Buffer.from(`<script>${library}</script>\n`.repeat(Math.round(SCRIPT_BYTES / library.length)))]);
}

/** How many links and items a run found, to show that both sides did the same job. */
function valuesFound(output: string): number {
  const entries = readFileSync(output, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as { data: { links: string[]; items: string[] } });
  return entries.reduce((sum, { data }) => sum + data.links.length + data.items.length, 0);
}

function compareRun(title: string, folder: string, count: number): void {
  const sides = [
    { name: "lxml", command: [options.python, beside("speed-lxml.py"), folder] },
    ...["1", "2"].map((workers) => ({
      name: `run --workers ${workers}`,
      command: [...SELBY, "run", beside("speed.kdl"), folder, "--workers", workers],
    })),
  ].map((side, at) => ({ ...side, output: join(scratch, `${at}.jsonl`) }));
  const rounds = Array.from({ length: Number(options.rounds) }, () => sides.map(({ command, output }) => measure(command, output)));
  const costs = sides.map((_, at) => medianCost(rounds.map((round) => round[at]!)));
  const rows = costs.map(({ wall, cpu }, at) => [
    sides[at]!.name,
    (count / wall).toFixed(0),
    (costs[0]!.wall / wall).toFixed(2),
    (costs[0]!.cpu / cpu).toFixed(2),
    String(valuesFound(sides[at]!.output)),
  ]);
  printTable(title, ["command", "pages/s", "x lxml, clock", "x lxml, CPU", "values"], rows);
}

async function benchRun(folder: string): Promise<void> {
  const files = await filesIn(folder, /\.html(\.gz)?$/);
  const read = await Promise.all(files.map((path) => readPage({ kind: "file", name: path, path })));
  const pages = read.map(({ bytes }) => bytes).filter(({ length }) => length >= LEAST_REAL_BYTES);
  const kilobytes = Math.round(pages.reduce((sum, { length }) => sum + length, 0) / pages.length / 1000);
  compareRun(`${PAGES} pages (${pages.length} different ones, ${kilobytes} KB on average)`, pageSet("plain", pages, PAGES), PAGES);
  compareRun(
    `${SCRIPT_PAGES} of them with ${SCRIPT_BYTES / 1000} KB of script each`,
    pageSet("scripts", pages.map(withScript), SCRIPT_PAGES),
    SCRIPT_PAGES,
  );
}

function longestList(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  return Math.max(Array.isArray(value) ? value.length : 0, ...Object.values(value).map(longestList));
}

function benchInfer(folder: string): void {
  const cases = (suite: string): string[] => readdirSync(join(folder, suite)).map((name) => join(folder, suite, name));
  const starts: Cost[] = [];
  const infer = (dir: string): Cost => {
    starts.push(measure([process.execPath, "-e", "0"]));
    return measure([...SELBY, "infer", "--examples", join(dir, "examples.json"), "--partial"]);
  };
  const recipes = cases("recipes").map(infer);
  const lists = cases("lists").map((dir) => ({ dir, records: longestList(JSON.parse(readFileSync(join(dir, "expected.json"), "utf8"))) }));
  const longest = lists.reduce((best, next) => (next.records > best.records ? next : best));
  const list = Array.from({ length: Number(options.rounds) }, () => infer(longest.dir));
  const start = medianCost(starts);
  const row = (name: string, costs: Cost[], pick: (values: number[]) => number): string[] => [
    name,
    ...(["wall", "cpu"] as const).map((kind) => (pick(costs.map((cost) => cost[kind])) / start[kind]).toFixed(1)),
  ];
  printTable(
    `infer, in empty Node starts of ${(start.wall * 1000).toFixed(0)} ms`,
    ["case", "clock", "CPU"],
    [
      row(`median of ${recipes.length} recipes`, recipes, median),
      row("slowest recipe", recipes, (values) => Math.max(...values)),
      row(`a list of ${longest.records} records`, list, median),
    ],
  );
}

if (options.only !== "infer") await benchRun(corpus);
if (options.only !== "run") benchInfer(corpus);
