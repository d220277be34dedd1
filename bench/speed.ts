// Usage: npx tsx bench/speed.ts CASES [--every N] [--rounds N] [--only infer|discover|answer|run] [--list] [--python PATH] [--cli FILE]
// CASES is a folder of labelled cases. Commands are timed as whole processes, which take turns with what they are compared to.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ranked, sum } from "../src/common/collections.ts";
import { caseFolders, loadCase } from "../src/input/cases.ts";
import { readPage } from "../src/input/pages.ts";
import { inferrer } from "../src/library/inference.ts";
import { answerTo } from "./accuracy/answers.ts";
import { samplesOf } from "./accuracy/modes.ts";
import { measure, medianCost, printTable, scratchFolder, SELBY, type Cost } from "./measure.ts";

const RUN_PAGES = 2000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: "string", default: "1" },
    rounds: { type: "string", default: "3" },
    only: { type: "string" },
    list: { type: "boolean" },
    python: { type: "string", default: "/usr/bin/python3" },
    cli: { type: "string" },
  },
});
const [corpus] = positionals;
if (!corpus) throw new Error("Name a folder of labelled cases.");
const every = Number(options.every);
const cases = caseFolders(corpus).filter((_, at) => at % every === 0);
const selby = options.cli === undefined ? SELBY : [process.execPath, options.cli];
const scratch = scratchFolder();

function beside(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

function pageFiles(folder: string): string[] {
  const entries = ["examples.json", "expected.json"].flatMap(
    (name) => JSON.parse(readFileSync(join(folder, name), "utf8")) as { page: string }[],
  );
  return [...new Set(entries.map(({ page }) => resolve(folder, page)))];
}

/** Prints the median and the slowest of the cases, or with `--list` all of them. */
function printTimes(title: string, times: readonly { readonly folder: string; readonly cost: Cost }[], unit: Cost): void {
  const row = (name: string, { cpu, wall }: Cost): string[] => [name, (cpu / unit.cpu).toFixed(1), (wall / unit.wall).toFixed(1)];
  const slowest = ranked(times, ({ cost }) => cost.cpu).slice(0, options.list ? undefined : 1);
  printTable(
    title,
    ["case", "CPU", "clock"],
    [
      row(`median of ${times.length}`, medianCost(times.map(({ cost }) => cost))),
      ...slowest.map(({ folder, cost }, at) => row(`${at === 0 ? "slowest: " : ""}${basename(folder)}`, cost)),
    ],
  );
}

function benchInfer(title: string, argumentsFor: (folder: string) => string[]): void {
  const starts: Cost[] = [];
  const times = cases.map((folder) => {
    starts.push(measure([process.execPath, "-e", "0"]));
    // A case in which nothing is learnt has taken its time all the same.
    return { folder, cost: measure([...selby, "infer", ...argumentsFor(folder)], "/dev/null", [0, 1]) };
  });
  const start = medianCost(starts);
  printTimes(`${title}, in empty Node starts of ${(start.cpu * 1000).toFixed(0)} ms of CPU time`, times, start);
}

/** The time from the answer to a case's first question until the new schema and its questions, with the pages already parsed. */
async function timeOfAnswer(folder: string): Promise<Cost | undefined> {
  const { examples, expected } = await loadCase(folder);
  const samples = samplesOf(expected);
  const infer = inferrer(samples, { partial: true });
  const [question] = (await infer(examples)).questions;
  const answer = question && answerTo(question, expected);
  if (!answer) return undefined;
  const page = [...examples.map((example) => example.page), ...samples].find(({ name }) => name === question.page) ?? answer.page;
  const [started, used] = [performance.now(), process.cpuUsage()];
  await infer([...examples, { ...answer, page }]);
  const { user, system } = process.cpuUsage(used);
  return { wall: (performance.now() - started) / 1000, cpu: (user + system) / 1e6 };
}

async function benchAnswers(): Promise<void> {
  const times: { folder: string; cost: Cost }[] = [];
  for (const folder of cases) {
    const cost = await timeOfAnswer(folder);
    if (cost) times.push({ folder, cost });
  }
  if (times.length === 0) console.log("No case has a question.");
  else printTimes("An answer until the new result, in ms", times, { cpu: 0.001, wall: 0.001 });
}

/** How many links and items a run found, to show that both sides did the same job. */
function valuesFound(output: string): number {
  const entries = readFileSync(output, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as { data: { links: string[]; items: string[] } });
  return sum(entries, ({ data }) => data.links.length + data.items.length);
}

function compareRun(title: string, folder: string, count: number): void {
  const sides = [
    { name: "lxml", command: [options.python, beside("speed-lxml.py"), folder] },
    ...["1", "2"].map((workers) => ({
      name: `run --workers ${workers}`,
      command: [...selby, "run", beside("speed.kdl"), folder, "--workers", workers],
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

/** Runs on a folder of unpacked files, in which the cases' pages repeat. */
async function benchRun(): Promise<void> {
  const pages = await Promise.all(cases.flatMap(pageFiles).map((path) => readPage({ kind: "file", name: path, path })));
  const folder = join(scratch, "pages");
  mkdirSync(folder);
  const copies = Array.from({ length: Math.ceil(RUN_PAGES / every / pages.length) }, () => pages).flat();
  for (const [at, { bytes }] of copies.entries()) writeFileSync(join(folder, `${String(at).padStart(5, "0")}.html`), bytes);
  const kilobytes = Math.round(sum(pages, ({ bytes }) => bytes.length) / pages.length / 1000);
  compareRun(`${copies.length} pages (${pages.length} different ones, ${kilobytes} KB on average)`, folder, copies.length);
}

function labelledArguments(folder: string): string[] {
  return ["--examples", join(folder, "examples.json"), "--partial", ...pageFiles(folder).flatMap((file) => ["--sample", file])];
}

const PARTS: Readonly<Record<string, () => void | Promise<void>>> = {
  infer: () => benchInfer("infer with examples and all pages as samples", labelledArguments),
  discover: () => benchInfer("infer with no examples", pageFiles),
  answer: benchAnswers,
  run: benchRun,
};
for (const [name, part] of Object.entries(PARTS)) if ((options.only ?? name) === name) await part();
