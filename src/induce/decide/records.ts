import type { Element } from "../../dom/tree.ts";
import { withFallbacks } from "./fallbacks.ts";
import { isAbsent, isMarked, leavesOf } from "../data.ts";
import { embeddedRecords } from "../candidates/embedded.ts";
import { noSelector, notFound } from "./failures.ts";
import { layouts } from "./layouts.ts";
import { fillOf } from "../emit/pipeline.ts";
import { leavesOfTask, plansOf, type Leaves } from "../candidates/record-layouts.ts";
import { resultKey, resultOf, shortlist, vote } from "../rank/rank.ts";
import { recordCandidates, type RecordCandidate } from "../candidates/records.ts";
import {
  rulesIn,
  type Learner,
  type InductionContext,
  type ListTask,
  type RecordsRule,
  type Rule,
  type Labelled,
  type Task,
  type Candidate,
} from "../rule.ts";
import { representatives } from "../../page/representatives.ts";

const MAX_OTHERS = 48;
/** When a field cannot be learnt inside the best records, this many other choices of record are tried. */
const MAX_ATTEMPTS = 3;
/** Of two readings that both explain the examples, the one that gives more records has not merged any. */
const PER_DOUBLING = 9;

function recordsOf(alternatives: readonly Candidate[], scope: Element, context: InductionContext): readonly Element[] {
  return (
    alternatives.map((candidate) => (resultOf(candidate, scope, context) ?? []) as readonly Element[]).find(({ length }) => length > 0) ??
    []
  );
}

/** The task of learning one record: the examples' records are its examples, and all the others are unlabelled. */
function itemTask(
  task: ListTask,
  alternatives: readonly Candidate[],
  seats: RecordCandidate["seats"],
  context: InductionContext,
): Task | undefined {
  const shown: Labelled[] = [];
  const others: Element[] = [];
  for (const [at, { scope, data }] of task.examples.entries()) {
    const anywhere = isMarked(data);
    let place = 0;
    for (const record of recordsOf(alternatives, scope, context)) {
      const head = record.tag === "#run" ? record.page.elements[record.index + 1]! : record;
      if (place < data.length && (!anywhere || seats[at]![place]!.has(head))) shown.push({ scope: record, data: data[place++]! });
      else others.push(record);
    }
    if (place < data.length) return undefined;
  }
  const all = [...others, ...task.unlabelled.flatMap((scope) => recordsOf(alternatives, scope, context))];
  return { path: task.path, name: task.name, examples: shown, unlabelled: representatives(all, MAX_OTHERS, (scope) => scope) };
}

/** How many records a rule gives, where one that lacks fields counts for less. */
function yieldOf({ alternatives, item }: RecordsRule, scope: Element, context: InductionContext): number {
  const records = recordsOf(alternatives, scope, context);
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
  const likely = shortlist(found, () => true);
  const candidates = vote(likely, task, context) as RecordCandidate[];
  const tried = new Set<string>();
  let best: RecordsRule | undefined;
  for (const candidate of candidates) {
    const key = task.examples.map(({ scope }) => resultKey(candidate, scope, context)).join("\n");
    const item = tried.has(key) || tried.size >= MAX_ATTEMPTS ? undefined : itemTask(task, [candidate], candidate.seats, context);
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
    if (rulesIn(rule).filter(({ kind }) => kind === "failure").length <= unfound) break;
  }
  return best;
}

/** Pages of several layouts, each with its own selector for the records. */
async function inLayouts(task: ListTask, leaves: Leaves, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  const leavesFor = (part: ListTask): Leaves => part.examples.map((example) => leaves[task.examples.indexOf(example)]!);
  const search = (part: ListTask): Promise<RecordCandidate[]> =>
    recordCandidates(part, leavesFor(part), plansOf(part, leavesFor(part), context)[0]!, true, context);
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
  for (const plan of leaves[0]![0]!.length > 0 ? plansOf(task, leaves, context) : []) {
    const rule = await bestOf(task, await recordCandidates(task, leaves, plan, false, context), unfound, context, learn);
    if (rule) rules.push({ rule, score: rule.cost - PER_DOUBLING * Math.log2(yieldOf(rule, scope, context)) });
  }
  const best =
    rules.sort((a, b) => a.score - b.score)[0]?.rule ??
    (task.examples.length > 1 && !context.portable ? await inLayouts(task, leaves, context, learn) : undefined);
  const embedded = !best || hasFailure(best) ? embeddedRecords(task, context) : undefined;
  const rule = embedded && (!best || embedded.cost < best.cost) ? embedded : best;
  if (rule) return rule;
  const values = task.examples.flatMap((example) =>
    leavesOf(example.data)
      .slice(0, 50)
      .map((leaf) => ({ scope: example.scope, data: leaf })),
  );
  return notFound(task, values, context) ?? noSelector(task, "a list that starts with these records", context);
}
