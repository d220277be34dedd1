/**
 * How many marks a list with three fields takes, and how long each one takes to answer.
 *
 *     npx tsx bench/marks.ts CORPUS [--list]
 *
 * A scripted user knows the expected values of each case's first page. It marks one field in the first two records and two
 * more fields once each. If the table is not right then, it spends a fifth step on the first wrong row.
 */
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { normalizeSpace } from "../src/dom/text.ts";
import { ancestors, type Element, type Page } from "../src/dom/tree.ts";
import { loadExamples } from "../src/io/entries.ts";
import { isList, isRecord } from "../src/io/json.ts";
import { stateOf } from "../src/studio/state.ts";
import { findText } from "../src/values/find.ts";
import { open } from "../src/workbench/edits.ts";
import { mark, reject, type Marking } from "../src/workbench/marking.ts";
import { recordOf, recordsOn } from "../src/workbench/records.ts";
import { matchesOf, readsOf, valueAt } from "../src/workbench/result.ts";
import { cellText, tablesOf } from "../src/workbench/views.ts";
import { lookUp, pathOf, type Edit } from "../src/workbench/work.ts";
import { Workbench } from "../src/workbench/workbench.ts";
import { median } from "./measure.ts";

interface Task {
  readonly pages: readonly Page[];
  readonly names: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const FIELDS = 3;
const milliseconds: number[] = [];

/** Where a value can be clicked or selected. */
function placesOf(page: Page, name: string, value: string): Marking[] {
  const hits = findText(page, value).filter((hit) => hit.attribute === undefined && hit.value.includes(value));
  const whole = hits.filter((hit) => hit.value === value);
  return (whole.length > 0 ? whole : hits).map(({ element }) => ({ element, name, part: whole.length > 0 ? undefined : value })).sort((a, b) => a.element.index - b.element.index);
}

/** The first three fields whose first two values are visible text, if the case has a list of records with so many. */
async function taskOf(folder: string): Promise<Task | undefined> {
  const examples = await loadExamples(join(folder, "expected.json"));
  const { page, data } = examples[0]!;
  const records = (isRecord(data) ? Object.values(data) : [data]).find((value) => isList(value) && value.length > 2 && isRecord(value[0]));
  if (!isList(records)) return undefined;
  const textAt = (row: number, name: string): string => normalizeSpace(cellText(valueAt(records[row], name) ?? ""));
  const isVisible = (name: string): boolean => [0, 1].every((row) => textAt(row, name) !== "" && placesOf(page, name, textAt(row, name)).length > 0);
  const isOwn = (name: string): number => Number(textAt(0, name) !== textAt(1, name));
  const names = Object.keys(records[0]!).filter(isVisible).slice(0, FIELDS).sort((a, b) => isOwn(b) - isOwn(a));
  const rows = records.map((_, row) => names.map((name) => textAt(row, name)));
  return names.length < FIELDS ? undefined : { pages: examples.map((example) => example.page), names, rows };
}

function tagPath(element: Element): string {
  return [element, ...ancestors(element)].map(({ tag }) => tag).join(" ");
}

/** The number of steps after which the first page's table is right, if five are enough. */
async function stepsFor({ pages, names, rows }: Task): Promise<number | undefined> {
  const page = pages[0]!;
  const bench = new Workbench();
  await bench.apply(open(pages));
  const step = async (edit: Edit): Promise<void> => {
    const start = process.cpuUsage();
    await bench.apply(edit);
    JSON.stringify(stateOf(bench, page));
    const { user, system } = process.cpuUsage(start);
    milliseconds.push((user + system) / 1000);
  };
  const places = (row: number, column: number): Marking[] => placesOf(page, names[column]!, rows[row]![column]!);
  const lead = (): ReturnType<typeof lookUp> => lookUp(bench.work, names[0]!);
  const inRecordOf = (anchor: Element | undefined, candidates: readonly Marking[]): Marking | undefined => {
    const records = recordsOn(page, lead().group, matchesOf(bench.work, bench.result));
    return candidates.find(({ element }) => anchor && recordOf(records, element) === recordOf(records, anchor));
  };
  const table = (): string[][] => (tablesOf(bench.work, bench.result).at(-1)?.rows ?? []).filter((row) => row.page === page).map(({ cells }) => cells.map((cell) => cellText(cell ?? "")));
  const isRight = (): boolean => JSON.stringify(table()) === JSON.stringify(rows);

  const seconds = places(1, 0);
  const follows = (first: Marking) => ({ element }: Marking): boolean => element.index >= first.element.end && tagPath(element) === tagPath(first.element);
  const first = places(0, 0).find((place) => seconds.some(follows(place)));
  if (!first) return undefined;
  for (const marking of [first, seconds.find(follows(first))!]) await step(mark(marking));
  for (let column = 1; column < FIELDS; column++) await step(mark(inRecordOf(first.element, places(0, column)) ?? places(0, column)[0]!));
  if (isRight()) return 4;

  const got = table();
  const wrong = rows.findIndex((cells, row) => String(cells) !== String(got[row]));
  const row = wrong < 0 ? rows.length : wrong;
  const match = readsOf(bench.result, pathOf(lead().group, lead().field), page)[row];
  const column = rows[row]?.findIndex((cell, at) => cell !== got[row]?.[at]) ?? 0;
  const isExtra = column === 0 && match && !rows.some(([name]) => name === got[row]?.[0]) && got.length > rows.length;
  const mend = isExtra || !rows[row] ? undefined : (inRecordOf(match, places(row, column)) ?? places(row, column).find(follows(first)));
  if (isExtra || mend) await step(mend ? mark(mend) : reject(names[0]!, match!));
  if (process.argv.includes("--list") && !isRight()) console.log(`  row ${row + 1} of ${rows.length} (got ${got.length}): ${JSON.stringify(rows[row])} was ${JSON.stringify(got[row])}`);
  return isRight() ? 5 : undefined;
}

const corpus = process.argv[2] ?? "corpus";
const folders = readdirSync(corpus).map((name) => join(corpus, name)).filter((folder) => statSync(folder).isDirectory());
const outcomes: (number | undefined)[] = [];
for (const folder of folders) {
  const task = await taskOf(folder);
  if (!task) continue;
  const from = milliseconds.length;
  const steps = await stepsFor(task).catch((cause: unknown) => (cause instanceof SelbyError ? undefined : Promise.reject(cause)));
  outcomes.push(steps);
  if (process.argv.includes("--list")) console.log(`${basename(folder)}: ${steps ?? "more"}; ms ${milliseconds.slice(from).map(Math.round).join(" ")}`);
}
const within = (most: number): number => outcomes.filter((steps) => steps !== undefined && steps <= most).length;
const slow = milliseconds.toSorted((a, b) => a - b)[Math.floor(milliseconds.length * 0.9)]!;
console.log(`${outcomes.length} lists: ${within(4)} right after four marks, ${within(5)} within five steps`);
console.log(`CPU time of ${milliseconds.length} steps: median ${median(milliseconds).toFixed(0)} ms, 90th percentile ${slow.toFixed(0)} ms`);
