import { sum } from "../../common/collections.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { withinAny } from "../../page/content.ts";
import { firstOf, withoutNested } from "../../page/repeats.ts";
import { representatives } from "../../page/representatives.ts";
import { costOf, feature } from "../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../weights/lists.ts";
import { hasFeature, opsOf, type Candidate } from "../candidate.ts";
import { itemsAmong } from "../candidates/lists/judge.ts";
import type { ListCandidate } from "../candidates/lists/members.ts";
import { splitsGroups } from "../candidates/records/groups.ts";
import { located, type LocatedList, type RecordsTask } from "../candidates/records/located.ts";
import { recordCandidates } from "../candidates/records/records.ts";
import { builtRowCandidates } from "../candidates/records/rows.ts";
import { likelyRecords, PLAIN, segmentationsOf } from "../candidates/records/segmentation.ts";
import { isAbsent, isExampleRecord, isMarked, leavesOf, withoutMarks } from "../data.ts";
import { admits } from "../portable.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { fillOf, recordsIn, resultKey, resultOf } from "../results.ts";
import { failuresIn, rulesIn, type Learner, type RecordsRule, type Rule } from "../rule.ts";
import { scopesOf, type InductionContext, type Labelled, type ListTask, type Task } from "../task.ts";
import { noSelector, notFound } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { orInJson } from "./json-records.ts";
import { layouts } from "./layouts.ts";

const MAX_UNLABELLED = 48;
/** When a field cannot be learnt inside the best records, this many other choices of record are tried. */
const MAX_ATTEMPTS = 3;
/** Each typed value is looked for on the whole page, so finding all the records of a longer list would take quadratic time. */
const MAX_LOCATED = 200;
/** So many records, with the count of all, stand for such a list. */
const OPENING = 40;

/** The task of learning one record: the examples' records are its examples, and all the others are unlabelled. */
function itemTask(
  task: RecordsTask,
  alternatives: readonly Candidate[],
  isExampleItem: ListCandidate["isExampleItem"],
  context: InductionContext,
): Task | undefined {
  const examples: Labelled[] = [];
  const others: (readonly Element[])[] = [];
  for (const [at, { scope, data, complete, records: found }] of task.examples.entries()) {
    const records = recordsIn(scope, alternatives, context);
    const isTakenWhole = found.length < data.length && records.length === data.length;
    const items = isTakenWhole ? records : (itemsAmong(records, data.length, (record, item) => isExampleItem(record, at, item)) ?? []);
    if (items.length < data.length) return undefined;
    for (const [place, record] of items.entries()) {
      const own = data[place] ?? null;
      // A mark points into the page, and a built row is a copy.
      examples.push({ scope: record, data: record.page === scope.page ? own : withoutMarks(own), complete });
    }
    const labelled = new Set(items);
    others.push(records.filter((record) => !labelled.has(record)));
  }
  const all = [...others, ...task.unlabelled.map((scope) => recordsIn(scope, alternatives, context))].flat();
  return { path: task.path, name: task.name, examples, unlabelled: representatives(all, MAX_UNLABELLED, (scope) => scope) };
}

/** A field that was not learnt, or that few other records have, may stand in a wider element. */
function isUnsettled(field: Rule): boolean {
  if (field.kind !== "value") return field.kind === "failure";
  return field.alternatives.some((one) => hasFeature(one, "rare") && !hasFeature(one, "fairAbsence"));
}

/** How many keys have a value that is nowhere on the page. No other choice of records will mend those. */
function unfoundKeys({ data, records }: LocatedList): number {
  const keys = records.flatMap((found, at) => {
    const record = data[at];
    const isIncomplete = isExampleRecord(record) && leavesOf(record).length > found.length;
    return isIncomplete ? Object.keys(record).filter((key) => !found.some((value) => value.key === key)) : [];
  });
  return new Set(keys).size;
}

/** Learns the fields inside the best few choices of record, and gives the choice that costs least with its fields. */
async function bestOf(
  found: readonly ListCandidate[],
  task: RecordsTask,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const likely = shortlist(found, (candidate) => admits(opsOf(candidate), context));
  const candidates = rank(likely, task, context);
  const unfound = sum(task.examples.slice(0, 1), unfoundKeys);
  const tried = new Set<string>();
  let best: RecordsRule | undefined;
  for (const candidate of candidates) {
    // Fields only add to the cost.
    if (tried.size >= MAX_ATTEMPTS * (context.effort ?? 1) || (best && candidate.cost >= best.cost)) break;
    const key = task.examples.map(({ scope }) => resultKey(candidate, scope, context)).join("\n");
    const inner = tried.has(key) ? undefined : itemTask(task, [candidate], candidate.isExampleItem, context);
    if (!inner) continue;
    tried.add(key);
    const item = await learn(inner, context);
    const cost = candidate.cost + item.cost;
    if (!best || cost < best.cost) {
      const inOrder = [candidate, ...candidates.filter((other) => other !== candidate)];
      best = { kind: "records", task, candidates: inOrder, alternatives: withFallbacks(inOrder, task, context), item, cost };
    }
    if (rulesIn(item).filter(isUnsettled).length <= unfound) break;
  }
  return best;
}

/** What ways to divide a page are compared by; lower is better. More records make up for some cost, but much less if they lack fields. */
function scoreOf({ alternatives, item, cost }: RecordsRule, scope: Element, context: InductionContext): number {
  const records = recordsIn(scope, alternatives, context);
  const fills = representatives(records, MAX_UNLABELLED, (record) => record).map((record) => fillOf(item, record, context));
  const fullness = sum(fills, ([filled, fields]) => (fields === 0 ? 1 : (filled / fields) ** 4)) / Math.max(1, fills.length);
  return cost - costOf([feature("fewerRecords", Math.log2(Math.max(1, records.length * fullness)))]);
}

/** Whether some records are clearly more than the known ones. Those that the known ones leave out do not count, unless all are elsewhere. */
function divides(records: readonly Element[], known: readonly Element[]): boolean {
  const within = known[0] ? withoutNested(records.map(firstOf).filter(withinAny(known[0].page, known))) : [];
  return (within.length || records.length) > LIST_THRESHOLDS.clearlyMore * known.length;
}

/** The best rule of each way to divide the page into records, and of those the best. */
async function inOneLayout(task: RecordsTask, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  const [list] = task.examples;
  if (!list?.records[0]?.length) return undefined;
  const segmentations = segmentationsOf(list);
  const grouped = segmentations.find((segmentation) => splitsGroups(segmentation, list, scopesOf(task)));
  const entries = grouped && (await bestOf(await recordCandidates(task, grouped, context), task, context, learn));
  if (entries && failuresIn(entries).length === 0) return entries;

  const better = (rule: RecordsRule | undefined, other: RecordsRule | undefined): RecordsRule | undefined =>
    !rule || (other && scoreOf(other, list.scope, context) < scoreOf(rule, list.scope, context)) ? other : rule;
  let best: RecordsRule | undefined;
  for (const segmentation of segmentations) {
    // A more involved segmentation is only searched, and its fields only learnt, if it divides the records that are known.
    const isSound = best?.alternatives.some(
      (candidate) => !hasFeature(candidate, "passedMember") && !hasFeature(candidate, "missedMember"),
    );
    const known = best && isSound ? recordsIn(list.scope, best.alternatives, context) : undefined;
    if (known && !divides(likelyRecords(list, segmentation), known)) continue;
    const found = await recordCandidates(task, segmentation, context);
    const finer = found.filter((candidate) => !known || divides(recordsIn(list.scope, [candidate], context), known));
    best = better(best, await bestOf(finer, task, context, learn));
  }
  return better(best, await bestOf(await builtRowCandidates(task, context), task, context, learn));
}

/** Pages of several layouts, each with its own selector for the records. */
async function inLayouts(task: RecordsTask, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  if (task.examples.length < 2 || task.examples.some(({ data }) => isMarked(data))) return undefined;
  const search = (part: ListTask): Promise<Candidate[]> => recordCandidates(located(part, context), PLAIN, context, true);
  const fits = (candidate: Candidate, { scope, data }: Labelled): boolean =>
    isAbsent(resultOf(candidate, scope, context)) === isAbsent(data);
  const alternatives = await layouts(task, context, search, fits);
  const holdsValues = (record: Element, example: number, item: number): boolean =>
    task.examples[example]?.records[item]?.every(({ elements }) => elements.some((element) => contains(record, element))) === true;
  const inner = alternatives.length > 1 ? itemTask(task, alternatives, holdsValues, context) : undefined;
  if (!inner) return undefined;
  const item = await learn(inner, context);
  const cost = Math.max(...alternatives.map((candidate) => candidate.cost)) + item.cost;
  return { kind: "records", task, candidates: alternatives.slice(0, 1), alternatives, item, cost };
}

/** Learns a list of records, or of lists. Its first example must show an item. */
export async function learnRecords(given: ListTask, context: InductionContext, learn: Learner): Promise<Rule> {
  const isLong = given.examples.some(({ data, complete }) => complete && data.length > MAX_LOCATED && !isMarked(data));
  const fromOpenings = isLong ? await inOneLayout(located(given, context, OPENING), context, learn) : undefined;
  if (fromOpenings && failuresIn(fromOpenings).length === 0) return fromOpenings;

  const task = located(given, context);
  const visible = (await inOneLayout(task, context, learn)) ?? (await inLayouts(task, context, learn));
  const rule = await orInJson(visible, given, context, learn);
  if (rule) return rule;
  const values = task.examples.flatMap(({ scope, data }) => leavesOf(data).map((value) => ({ scope, data: value })));
  return notFound(task, values, context) ?? noSelector(task, "a list that holds these records", context);
}
