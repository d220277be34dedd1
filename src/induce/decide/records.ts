import type { Element } from "../../dom/tree.ts";
import { firstOf } from "../../page/repeats.ts";
import { representatives } from "../../page/representatives.ts";
import { itemsAmong } from "../candidates/members.ts";
import { leavesOfTask, plansOf, type Leaves } from "../candidates/record-layouts.ts";
import { recordCandidates, type RecordCandidate } from "../candidates/records.ts";
import { isAbsent, isMarked, leavesOf } from "../data.ts";
import { admits } from "../portable.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { fillOf, recordsIn, resultKey, resultOf } from "../results.ts";
import {
  hasFeature,
  opsOf,
  rulesIn,
  type Candidate,
  type InductionContext,
  type Labelled,
  type Learner,
  type ListTask,
  type RecordsRule,
  type Rule,
  type Task,
} from "../rule.ts";
import { noSelector, notFound } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { embeddedRecords } from "./json-records.ts";
import { layouts } from "./layouts.ts";

const MAX_OTHERS = 48;
/** When a field cannot be learnt inside the best records, this many other choices of record are tried. */
const MAX_ATTEMPTS = 3;
/** Of two readings that both explain the examples, the one that gives more records has not merged any. */
const PER_DOUBLING = 9;

/** The task of learning one record: the examples' records are its examples, and all the others are unlabelled. */
function itemTask(
  task: ListTask,
  alternatives: readonly Candidate[],
  holders: RecordCandidate["holders"],
  context: InductionContext,
): Task | undefined {
  const shown: Labelled[] = [];
  const others: Element[] = [];
  for (const [at, { scope, data, complete }] of task.examples.entries()) {
    const records = recordsIn(scope, alternatives, context);
    const tests = (holders[at] ?? []).map((elements) => ({ has: (record: Element) => elements.has(firstOf(record)) }));
    const items = tests.length > 0 ? itemsAmong(records, tests) : records.slice(0, data.length);
    if (items?.length !== data.length) return undefined;
    items.forEach((record, place) => shown.push({ scope: record, data: data[place] ?? null, complete }));
    const labelled = new Set(items);
    for (const record of records) if (!labelled.has(record)) others.push(record);
  }
  const all = [...others, ...task.unlabelled.flatMap((scope) => recordsIn(scope, alternatives, context))];
  return { path: task.path, name: task.name, examples: shown, unlabelled: representatives(all, MAX_OTHERS, (scope) => scope) };
}

/** How many records a rule gives, where one that lacks fields counts for less. */
function yieldOf({ alternatives, item }: RecordsRule, scope: Element, context: InductionContext): number {
  const records = recordsIn(scope, alternatives, context);
  const shares = representatives(records, MAX_OTHERS, (record) => record)
    .map((record) => fillOf(item, record, context))
    .map(([filled, fields]) => (fields === 0 ? 1 : (filled / fields) ** 4));
  return Math.max(1, (records.length * shares.reduce((sum, share) => sum + share, 0)) / shares.length);
}

function hasFailure(rule: Rule): boolean {
  return rulesIn(rule).some(({ kind }) => kind === "failure");
}

async function bestOf(
  task: ListTask,
  found: readonly RecordCandidate[],
  unfound: number,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const likely = shortlist(found, (candidate) => admits(opsOf(candidate), context));
  const candidates = rank(likely, task, context);
  const tried = new Set<string>();
  let best: RecordsRule | undefined;
  for (const candidate of candidates) {
    const key = task.examples.map(({ scope }) => resultKey(candidate, scope, context)).join("\n");
    const item = tried.has(key) || tried.size >= MAX_ATTEMPTS ? undefined : itemTask(task, [candidate], candidate.holders, context);
    if (!item) continue;
    tried.add(key);
    const rule = await learn(item, context);
    const ranked = [candidate, ...candidates.filter((other) => other !== candidate)];
    if (!best || candidate.cost + rule.cost < best.cost) {
      best = {
        kind: "records",
        task,
        candidates: ranked,
        alternatives: withFallbacks(ranked, task, context),
        item: rule,
        cost: candidate.cost + rule.cost,
      };
    }
    // A field that few other records have may stand in a wider element.
    const isThin = (field: Rule): boolean =>
      field.kind === "value" && field.alternatives.some((one) => hasFeature(one, "rare") && !hasFeature(one, "fairAbsence"));
    if (rulesIn(rule).filter((field) => field.kind === "failure" || isThin(field)).length <= unfound) break;
  }
  return best;
}

/** Pages of several layouts, each with its own selector for the records. */
async function inLayouts(task: ListTask, leaves: Leaves, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  const leavesFor = (part: ListTask): Leaves => part.examples.map((example) => leaves[task.examples.indexOf(example)]!);
  const search = (part: ListTask): Promise<RecordCandidate[]> =>
    recordCandidates(part, leavesFor(part), plansOf(part, leavesFor(part))[0]!, true, context);
  const alternatives = await layouts(
    task,
    context,
    search,
    (candidate, { scope, data }) => isAbsent(resultOf(candidate, scope, context)) === isAbsent(data),
  );
  const item = alternatives.length > 1 && !isMarked(task.examples[0]!.data) ? itemTask(task, alternatives, [], context) : undefined;
  const rule = item && (await learn(item, context));
  if (!rule) return undefined;
  const cost = Math.max(...alternatives.map((candidate) => candidate.cost)) + rule.cost;
  return { kind: "records", task, candidates: alternatives.slice(0, 1), alternatives, item: rule, cost };
}

/** How many keys have a value that is nowhere on the page. No other choice of records will mend those. */
function unfoundKeys(task: ListTask, leaves: Leaves): number {
  const keys = task.examples[0]!.data.flatMap((record, at) => {
    const found = leaves[0]![at]!;
    return leavesOf(record).length > found.length ? Object.keys(record!).filter((key) => !found.some((leaf) => leaf.key === key)) : [];
  });
  return new Set(keys).size;
}

/** Learns a list of records, or of lists. Its first example must show an item. */
export async function learnRecords(task: ListTask, context: InductionContext, learn: Learner): Promise<Rule> {
  const leaves = leavesOfTask(task, context);
  const { scope } = task.examples[0]!;
  const unfound = unfoundKeys(task, leaves);
  const rules: { rule: RecordsRule; score: number }[] = [];
  for (const plan of leaves[0]![0]!.length > 0 ? plansOf(task, leaves) : []) {
    const rule = await bestOf(task, await recordCandidates(task, leaves, plan, false, context), unfound, context, learn);
    if (rule) rules.push({ rule, score: rule.cost - PER_DOUBLING * Math.log2(yieldOf(rule, scope, context)) });
  }
  const best =
    rules.sort((a, b) => a.score - b.score)[0]?.rule ??
    (task.examples.length > 1 ? await inLayouts(task, leaves, context, learn) : undefined);
  const embedded = !best || hasFailure(best) ? await embeddedRecords(task, context, learn) : undefined;
  const rule = embedded && (!best || embedded.cost < best.cost) ? embedded : best;
  if (rule) return rule;
  const values = task.examples.flatMap((example) =>
    leavesOf(example.data)
      .slice(0, 50)
      .map((leaf) => ({ scope: example.scope, data: leaf })),
  );
  return notFound(task, values, context) ?? noSelector(task, "a list that holds these records", context);
}
