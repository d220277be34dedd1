/**
 * How many marks a list with three fields takes, and how long each one takes to answer.
 *
 *     npx tsx bench/marks.ts CORPUS [--list]
 *
 * A scripted user knows the expected values of each case's first page. It marks one field in the first two records and two
 * more fields once each. If the table is not right then, it spends a fifth step on the first wrong row.
 */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { normalizeSpace } from "../src/dom/text.ts";
import { ancestors, type Element, type Page } from "../src/dom/tree.ts";
import { loadExamples } from "../src/input/entries.ts";
import { showField } from "../src/repl/report.ts";
import { Session } from "../src/repl/session.ts";
import { isList, isRecord } from "../src/schema/tree.ts";
import { stateOf } from "../src/studio/state.ts";
import { findText } from "../src/locate/find.ts";
import { open } from "../src/workbench/edits.ts";
import { mark, reject, type Marking } from "../src/workbench/marking.ts";
import { recordOf, recordsOn } from "../src/workbench/records.ts";
import { matchesOf, valueAt } from "../src/workbench/result.ts";
import { cellText, tablesOf } from "../src/workbench/views.ts";
import { lookUp, type Edit } from "../src/workbench/work.ts";
import { median } from "./measure.ts";

interface Task {
  readonly pages: readonly Page[];
  readonly names: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const FIELDS = 3;
/** Milliseconds from a step to its answer. */
const times: Record<"studio" | "repl", number[]> = { studio: [], repl: [] };

/** Where a value can be clicked or selected. */
function placesOf(page: Page, name: string, value: string): Marking[] {
  const hits = findText(page, value).filter((hit) => hit.attribute === undefined && !hit.embedded && hit.value.includes(value));
  const whole = hits.filter((hit) => hit.value === value);
  return (whole.length > 0 ? whole : hits)
    .map(({ element }) => ({ element, name, part: whole.length > 0 ? undefined : value }))
    .sort((a, b) => a.element.index - b.element.index);
}

/** The first three fields whose first two values are visible text, if the case has a list of records with so many. */
async function taskOf(folder: string): Promise<Task | undefined> {
  const examples = await loadExamples(join(folder, "expected.json"));
  const { page, data } = examples[0]!;
  const records = (isRecord(data) ? Object.values(data) : [data]).find((value) => isList(value) && value.length > 2 && isRecord(value[0]));
  if (!isList(records)) return undefined;
  const textAt = (row: number, name: string): string => normalizeSpace(cellText(valueAt(records[row], name) ?? ""));
  const isVisible = (name: string): boolean =>
    [0, 1].every((row) => textAt(row, name) !== "" && placesOf(page, name, textAt(row, name)).length > 0);
  const isOwn = (name: string): number => Number(textAt(0, name) !== textAt(1, name));
  const names = Object.keys(records[0]!)
    .filter(isVisible)
    .slice(0, FIELDS)
    .sort((a, b) => isOwn(b) - isOwn(a));
  const rows = records.map((_, row) => names.map((name) => textAt(row, name)));
  return names.length < FIELDS ? undefined : { pages: examples.map((example) => example.page), names, rows };
}

/** Whether a place could be the same value in a later record. */
function follows({ element }: Marking, { element: first }: Marking): boolean {
  const [own, wanted] = [element, first].map((each) => [each, ...ancestors(each)].map(({ tag }) => tag).join());
  return element.index >= first.end && own === wanted;
}

async function cpuTime(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The scripted user at one task. */
class User {
  readonly #task: Task;
  readonly #page: Page;
  readonly #session = new Session({ terminal: { width: 120, colour: false }, write: () => {}, warn: () => {} }, {});
  readonly #bench = this.#session.bench;

  constructor(task: Task) {
    this.#task = task;
    this.#page = task.pages[0]!;
  }

  /** The number of steps after which the first page's table is right, if five are enough. */
  async work(): Promise<number | undefined> {
    await this.#bench.apply(open(this.#task.pages));
    const seconds = this.#places(1, 0);
    const first = this.#places(0, 0).find((place) => seconds.some((second) => follows(second, place)));
    if (!first) return undefined;
    for (const marking of [first, seconds.find((second) => follows(second, first))!]) await this.#step(mark(marking), marking.name);
    for (let column = 1; column < FIELDS; column++) {
      const marking = this.#inRecordOf(first.element, this.#places(0, column)) ?? this.#places(0, column)[0]!;
      await this.#step(mark(marking), marking.name);
    }
    if (this.#firstWrong() === undefined) return 4;
    await this.#mend(this.#firstWrong()!, first);
    return this.#firstWrong() === undefined ? 5 : undefined;
  }

  async #step(edit: Edit, name: string): Promise<void> {
    const learning = await cpuTime(() => this.#bench.apply(edit));
    times.studio.push(learning + (await cpuTime(() => JSON.stringify(stateOf(this.#bench, this.#page)))));
    times.repl.push(learning + (await cpuTime(() => showField(this.#session, name, new AbortController().signal))));
  }

  /** Rejects a row that should not be there, or marks the value that it should have. */
  async #mend(row: number, first: Marking): Promise<void> {
    const { rows, names } = this.#task;
    const [got, record] = [this.#table(), matchesOf(this.#bench.work, this.#bench.result)(first.name, this.#page)[row]];
    if (record && got.length > rows.length && !rows.some(([lead]) => lead === got[row]?.[0])) {
      return this.#step(reject(first.name, record), first.name);
    }
    const column = rows[row]?.findIndex((cell, at) => cell !== got[row]?.[at]) ?? -1;
    const places = column < 0 ? [] : this.#places(row, column);
    const marking = (record && this.#inRecordOf(record, places)) ?? places.find((place) => follows(place, first));
    if (marking) await this.#step(mark(marking), names[column]!);
  }

  #places(row: number, column: number): Marking[] {
    return placesOf(this.#page, this.#task.names[column]!, this.#task.rows[row]![column]!);
  }

  #inRecordOf(anchor: Element, places: readonly Marking[]): Marking | undefined {
    const { work, result } = this.#bench;
    const records = recordsOn(this.#page, lookUp(work, this.#task.names[0]!).group, matchesOf(work, result));
    return places.find(({ element }) => recordOf(records, element) === recordOf(records, anchor));
  }

  #table(): string[][] {
    const { rows } = tablesOf(this.#bench.work, this.#bench.result).at(-1)!;
    return rows.filter(({ page }) => page === this.#page).map(({ cells }) => cells.map((cell) => cellText(cell ?? "")));
  }

  #firstWrong(): number | undefined {
    const [got, { rows }] = [this.#table(), this.#task];
    return [...rows.keys(), rows.length].find((row) => JSON.stringify(rows[row]) !== JSON.stringify(got[row]));
  }
}

const corpus = process.argv[2] ?? "corpus";
const outcomes: (number | undefined)[] = [];
for (const name of readdirSync(corpus).filter((entry) => existsSync(join(corpus, entry, "expected.json")))) {
  const task = await taskOf(join(corpus, name));
  if (!task) continue;
  outcomes.push(await new User(task).work().catch((cause: unknown) => (cause instanceof SelbyError ? undefined : Promise.reject(cause))));
  if (process.argv.includes("--list")) console.log(`${name}: ${outcomes.at(-1) ?? "more"}`);
}
const within = (most: number): number => outcomes.filter((steps) => steps !== undefined && steps <= most).length;
console.log(`${outcomes.length} lists: ${within(4)} right after four marks, ${within(5)} within five steps`);
for (const [surface, all] of Object.entries(times)) {
  const slow = all.toSorted((a, b) => a - b)[Math.floor(all.length * 0.9)]!;
  console.log(`${surface}, CPU time of ${all.length} steps: median ${median(all).toFixed(0)} ms, 90th percentile ${slow.toFixed(0)} ms`);
}
