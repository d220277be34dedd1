import type { Element } from "../dom/tree.ts";
import { chainOf } from "./chain.ts";
import { isAbsent, isMarked, leavesOf } from "./data.ts";
import { embeddedRecords } from "./embedded.ts";
import { noSelector, notFound } from "./failures.ts";
import { layouts } from "./layouts.ts";
import { fillOf } from "./pipeline.ts";
import { leavesOfTask, plansOf, type Leaves } from "./plans.ts";
import { resultKey, resultOf, shortlist, vote } from "./ranking.ts";
import { recordWays, type RecordWay } from "./record-ways.ts";
import { rulesIn, type Learner, type Lesson, type ListTask, type RecordsRule, type Rule, type Shown, type Task, type Way } from "./rule.ts";
import { spread } from "./spread.ts";

const MAX_OTHERS = 48;
/** When a field cannot be learnt inside the best records, this many other choices of record are tried. */
const MAX_ATTEMPTS = 3;
/** Of two readings that both explain the examples, the one that gives more records has not merged any. */
const PER_DOUBLING = 9;

function recordsOf(chain: readonly Way[], scope: Element, lesson: Lesson): readonly Element[] {
  return chain.map((way) => (resultOf(way, scope, lesson) ?? []) as readonly Element[]).find(({ length }) => length > 0) ?? [];
}

/** The task of learning one record: the examples' records are its examples, and all the others are unlabelled. */
function itemTask(task: ListTask, chain: readonly Way[], seats: RecordWay["seats"], lesson: Lesson): Task | undefined {
  const shown: Shown[] = [];
  const others: Element[] = [];
  for (const [at, { scope, data }] of task.shown.entries()) {
    const anywhere = isMarked(data);
    let place = 0;
    for (const record of recordsOf(chain, scope, lesson)) {
      const head = record.tag === "#run" ? record.page.elements[record.index + 1]! : record;
      if (place < data.length && (!anywhere || seats[at]![place]!.has(head))) shown.push({ scope: record, data: data[place++]! });
      else others.push(record);
    }
    if (place < data.length) return undefined;
  }
  const all = [...others, ...task.others.flatMap((scope) => recordsOf(chain, scope, lesson))];
  return { path: task.path, name: task.name, shown, others: spread(all, MAX_OTHERS, (scope) => scope) };
}

/** How many records a rule gives, where one that lacks fields counts for less. */
function yieldOf({ chain, item }: RecordsRule, scope: Element, lesson: Lesson): number {
  const records = recordsOf(chain, scope, lesson);
  const shares = spread(records, MAX_OTHERS, (record) => record)
    .map((record) => fillOf(item, record, lesson))
    .map(([filled, fields]) => (fields === 0 ? 1 : (filled / fields) ** 4));
  return Math.max(1, (records.length * shares.reduce((sum, share) => sum + share, 0)) / shares.length);
}

function hasFailure(rule: Rule): boolean {
  return rulesIn(rule).some(({ kind }) => kind === "failure");
}

async function bestOf(
  task: ListTask,
  found: readonly RecordWay[],
  unfound: number,
  lesson: Lesson,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const likely = shortlist(found, () => true);
  const ways = vote(likely, task, lesson) as RecordWay[];
  const tried = new Set<string>();
  let best: RecordsRule | undefined;
  for (const way of ways) {
    const key = task.shown.map(({ scope }) => resultKey(way, scope, lesson)).join("\n");
    const item = tried.has(key) || tried.size >= MAX_ATTEMPTS ? undefined : itemTask(task, [way], way.seats, lesson);
    if (!item) continue;
    tried.add(key);
    const rule = await learn(item, lesson);
    const ranked = [way, ...ways.filter((other) => other !== way)];
    if (!best || way.cost + rule.cost < best.cost) {
      best = { kind: "records", task, ways: ranked, chain: chainOf(ranked, task, lesson), item: rule, cost: way.cost + rule.cost };
    }
    if (rulesIn(rule).filter(({ kind }) => kind === "failure").length <= unfound) break;
  }
  return best;
}

/** Pages of several layouts, each with its own selector for the records. */
async function inLayouts(task: ListTask, leaves: Leaves, lesson: Lesson, learn: Learner): Promise<RecordsRule | undefined> {
  const leavesFor = (part: ListTask): Leaves => part.shown.map((example) => leaves[task.shown.indexOf(example)]!);
  const search = (part: ListTask): Promise<RecordWay[]> =>
    recordWays(part, leavesFor(part), plansOf(part, leavesFor(part), lesson)[0]!, true, lesson);
  const chain = await layouts(task, lesson, search, (way, { scope, data }) => isAbsent(resultOf(way, scope, lesson)) === isAbsent(data));
  const item = chain.length > 1 && !isMarked(task.shown[0]!.data) ? itemTask(task, chain, [], lesson) : undefined;
  const rule = item && (await learn(item, lesson));
  if (!rule) return undefined;
  const cost = Math.max(...chain.map((way) => way.cost)) + rule.cost;
  return { kind: "records", task, ways: chain.slice(0, 1), chain, item: rule, cost };
}

/** How many keys have a value that is nowhere on the page. No other choice of records will mend those. */
function unfoundKeys(task: ListTask, leaves: Leaves): number {
  const keys = task.shown[0]!.data.flatMap((record, at) => {
    const found = leaves[0]![at]!;
    return leavesOf(record).length > found.length ? Object.keys(record!).filter((key) => !found.some((leaf) => leaf.key === key)) : [];
  });
  return new Set(keys).size;
}

/** Learns a list of records, or of lists. Its first example must show an item. */
export async function learnRecords(task: ListTask, lesson: Lesson, learn: Learner): Promise<Rule> {
  const leaves = leavesOfTask(task, lesson);
  const { scope } = task.shown[0]!;
  const unfound = unfoundKeys(task, leaves);
  const rules: { rule: RecordsRule; score: number }[] = [];
  for (const plan of leaves[0]![0]!.length > 0 ? plansOf(task, leaves, lesson) : []) {
    const rule = await bestOf(task, await recordWays(task, leaves, plan, false, lesson), unfound, lesson, learn);
    if (rule) rules.push({ rule, score: rule.cost - PER_DOUBLING * Math.log2(yieldOf(rule, scope, lesson)) });
  }
  const best =
    rules.sort((a, b) => a.score - b.score)[0]?.rule ??
    (task.shown.length > 1 && !lesson.portable ? await inLayouts(task, leaves, lesson, learn) : undefined);
  const embedded = !best || hasFailure(best) ? embeddedRecords(task, lesson) : undefined;
  const rule = embedded && (!best || embedded.cost < best.cost) ? embedded : best;
  if (rule) return rule;
  const values = task.shown.flatMap((example) =>
    leavesOf(example.data)
      .slice(0, 50)
      .map((leaf) => ({ scope: example.scope, data: leaf })),
  );
  return notFound(task, values, lesson) ?? noSelector(task, "a list that starts with these records", lesson);
}
